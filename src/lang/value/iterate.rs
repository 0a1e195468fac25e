//! Going through the items of a value, and generators.

use std::cell::{Cell, RefCell};

use super::journal::Guard;
use super::{Dict, Handle, List, Selection, Tuple, Value};
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::code::Progress;

/// What an iterator draws on.
pub trait Source: 'static {
    fn next(&mut self) -> Result<Option<Value>>;

    /// Gives a generator the value of the `yield` at which it waits.
    fn send(&mut self, _value: Value) -> Result<()> {
        raise!(Attribute, "only a generator can be sent a value")
    }

    /// Fails if ending it here would leave undone what Python does.
    fn admit_closing(&self) -> Result<()> {
        Ok(())
    }

    /// What a generator returned.
    fn result(&mut self) -> Value {
        Value::None
    }

    fn selection(&self) -> Option<&Selection> {
        None
    }
}

impl<F: FnMut() -> Result<Option<Value>> + 'static> Source for F {
    #[inline]
    fn next(&mut self) -> Result<Option<Value>> {
        self()
    }
}

pub enum Iter {
    Range { next: i64, stop: i64, step: i64 },
    Tuple(Tuple, usize),
    List(Handle<List>, usize),
    Stream(Handle<Stream>),
    Other(Box<dyn Source>),
}

/// A generator or other iterator, which gives each item once.
pub struct Stream {
    source: RefCell<Option<Box<dyn Source>>>,
    pub guard: Guard,
    progress: Cell<Progress>,
    result: RefCell<Value>,
}

impl Stream {
    pub fn progress(&self) -> Progress {
        self.progress.get()
    }

    fn source(&self) -> Result<std::cell::RefMut<'_, Option<Box<dyn Source>>>> {
        self.guard.admit("this generator")?;
        let busy = |_| Fault::new("this generator is running already").raising(Raised::Value);
        self.source.try_borrow_mut().map_err(busy)
    }

    #[inline]
    pub fn advance(&self) -> Result<Option<Value>> {
        meter::check_stack()?;
        let mut source = self.source()?;
        let Some(next) = source.as_mut() else { return Ok(None) };
        let item = meter::spend(3).and_then(|()| next.next());
        match &item {
            Ok(Some(_)) => self.progress.set(Progress::Begun),
            Ok(None) => {
                self.result.replace(next.result());
                *source = None;
                if self.progress() == Progress::Begun {
                    self.progress.set(Progress::Finished);
                }
            }
            Err(fault) if fault.raised().is_some() => self.progress.set(Progress::Finished),
            // An item was lost, so what is left must not pass for the whole.
            Err(fault) => {
                let fault = fault.clone();
                *source = Some(Box::new(move || Err(fault.clone())));
            }
        }
        item
    }

    pub fn send(&self, value: Value) -> Result<()> {
        self.source()?.as_mut().map_or(Ok(()), |source| source.send(value))
    }

    pub fn close(&self) -> Result<()> {
        let mut source = self.source()?;
        source.as_ref().map_or(Ok(()), |source| source.admit_closing())?;
        self.progress.set(Progress::Finished);
        *source = None;
        Ok(())
    }

    /// Looks at the selection that it gives the tuples of.
    pub fn selection<T>(&self, look: impl FnOnce(&Selection) -> T) -> Option<T> {
        self.source.try_borrow().ok()?.as_ref()?.selection().map(look)
    }

    /// Whether all of a long selection is still to come.
    pub fn is_long(&self) -> bool {
        self.progress() == Progress::Fresh && self.selection(Selection::is_long) == Some(true)
    }

    /// Makes each later draw fail.
    pub fn spoil(&self, fault: Fault) {
        self.source.replace(Some(Box::new(move || Err(fault.clone()))));
    }

    pub fn result(&self) -> Value {
        self.result.borrow().clone()
    }
}

impl Iter {
    pub fn from_fn(next: impl FnMut() -> Result<Option<Value>> + 'static) -> Self {
        Self::Other(Box::new(next))
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Result<Option<Value>> {
        meter::spend(1)?;
        Ok(match self {
            Self::Range { next, stop, step } => {
                let current = *next;
                *next = current.saturating_add(*step);
                let is_inside = if *step > 0 { current < *stop } else { current > *stop };
                is_inside.then(|| Value::Int(current))
            }
            Self::Tuple(items, at) => {
                *at += 1;
                items.get(*at - 1).cloned()
            }
            Self::List(items, at) => {
                *at += 1;
                items.read().get(*at - 1).cloned()
            }
            Self::Stream(stream) => return stream.advance(),
            Self::Other(source) => return source.next(),
        })
    }

    pub fn into_stream(mut self) -> Value {
        match self {
            Self::Stream(stream) => Value::Stream(stream),
            Self::Other(source) => Value::from_source(source),
            _ => Value::stream(move || self.advance()),
        }
    }
}

impl Value {
    /// A lazy sequence whose items come from `next`.
    pub fn stream(next: impl FnMut() -> Result<Option<Value>> + 'static) -> Self {
        Self::from_source(Box::new(next))
    }

    pub fn from_source(source: Box<dyn Source>) -> Self {
        Self::Stream(Handle::new(Stream {
            source: RefCell::new(Some(source)),
            guard: Guard::default(),
            progress: Progress::Fresh.into(),
            result: RefCell::default(),
        }))
    }

    #[inline]
    pub fn iterate(&self) -> Result<Iter> {
        if self.class().is_some()
            && let Some(items) = self.iterate_by_class()?
        {
            return Ok(items);
        }
        self.own_iterate()
    }

    fn iterate_by_class(&self) -> Result<Option<Iter>> {
        let has =
            |value: &Self, name| value.class().is_some_and(|class| class.find(name).is_some());
        let until = |end: Raised, item: Result<Option<Self>>| match item {
            Err(fault) if fault.raised() == Some(end) => Ok(None),
            item => item,
        };
        Ok(Some(match self.special("__iter__", &[])? {
            Some(Self::Stream(stream)) => Iter::Stream(stream),
            Some(iterator) if has(&iterator, "__next__") => Iter::from_fn(move || {
                until(Raised::StopIteration, iterator.special("__next__", &[]))
            }),
            Some(other) => return Err(other.mismatch("what `__iter__` gives", "an iterator")),
            None if matches!(self, Self::Instance(_)) && has(self, "__getitem__") => {
                let (owner, mut indices) = (self.clone(), 0i64..);
                Iter::from_fn(move || {
                    until(Raised::Index, owner.item(&indices.next().into()).map(Some))
                })
            }
            None => return Ok(None),
        }))
    }

    /// What the built-in type would give, whatever its class says.
    pub fn own_iterate(&self) -> Result<Iter> {
        Ok(match self {
            Self::Tuple(items) => Iter::Tuple(items.clone(), 0),
            Self::List(items) => Iter::List(items.clone(), 0),
            Self::Range(range) => match (&range.start, &range.stop, &range.step) {
                (&Self::Int(next), &Self::Int(stop), &Self::Int(step)) => {
                    Iter::Range { next, stop, step }
                }
                _ => {
                    let count = range.count()?.to_count("a count").unwrap_or(usize::MAX);
                    let range = range.clone();
                    by_index(count, move |index| range.term(&index.into()))
                }
            },
            Self::Str(text) => {
                let (text, mut at) = (text.clone(), 0);
                Iter::from_fn(move || {
                    let letter = text[at..].chars().next();
                    at += letter.map_or(0, char::len_utf8);
                    Ok(letter.map(Self::from))
                })
            }
            Self::Dict(dict) => Dict::entries(dict, |key, _| key.clone()),
            Self::Set(set) | Self::FrozenSet(set) => {
                set.sort_members()?;
                Dict::entries(set, |key, _| key.clone())
            }
            Self::Stream(stream) => Iter::Stream(stream.clone()),
            Self::Object(object) if let Some(items) = object.iterate()? => items,
            Self::Object(object) if let Some(count) = object.len() => {
                let object = object.clone();
                by_index(count, move |index| meter::spend(4).and_then(|()| object.item(index)))
            }
            Self::Instance(instance) if !instance.base.is_none() => instance.base.iterate()?,
            Self::Class(class) if let Some(members @ Self::Tuple(_)) = class.find("_listed_") => {
                members.iterate()?
            }
            _ => {
                let message = format!("{} has no items to go through", self.plain()?.kind());
                let fault = Fault::new(message).raising(Raised::Type);
                let help = "`range(n)` counts from 0 up to n";
                return Err(if let Self::Int(_) = self { fault.help(help) } else { fault });
            }
        })
    }

    /// Visits each item, without holding them all.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        let mut items = self.iterate()?;
        while let Some(item) = items.advance()? {
            visit(item)?;
        }
        Ok(())
    }

    pub fn to_vec(&self) -> Result<Vec<Value>> {
        let expected = self.known_length().unwrap_or(0);
        meter::allocate(expected, size_of::<Value>())?;
        match self {
            _ if self.class().is_some() => {}
            Self::Tuple(tuple) => return Ok(tuple.to_vec()),
            Self::List(list) => return Ok(list.read().clone()),
            Self::Set(set) | Self::FrozenSet(set) => return set.members(),
            _ => {}
        }
        let mut items = Vec::with_capacity(expected);
        self.for_each(|item| {
            items.push(item);
            Ok(())
        })?;
        Ok(items)
    }

    /// What `tuple` makes of it.
    pub fn to_tuple(&self) -> Result<Self> {
        match self {
            Self::Tuple(items) if items.class().is_none() => Ok(self.clone()),
            Self::List(list) if list.is_plain() => {
                let items = list.read();
                meter::allocate(items.len(), size_of::<Self>())?;
                Ok(Self::Tuple(Tuple::joined(&items, &[])))
            }
            _ => self.to_vec().map(Self::tuple_of),
        }
    }

    /// The items of a pair, a triple and so on.
    pub fn unpack<const N: usize>(&self, what: &str) -> Result<[Value; N]> {
        let wrong = || {
            Fault::new(format!("{what} must have {N} items, but it is {}", self.brief()))
                .raising(Raised::Value)
        };
        self.plain()?;
        let mut items = self.iterate().map_err(|fault| {
            if fault.raised() == Some(Raised::Type) { wrong().raising(Raised::Type) } else { fault }
        })?;
        let mut unpacked = [const { Self::None }; N];
        for place in &mut unpacked {
            *place = items.advance()?.ok_or_else(wrong)?;
        }
        if items.advance()?.is_some() { Err(wrong()) } else { Ok(unpacked) }
    }

    /// The length of its built-in type, if it has one.
    #[inline]
    pub fn known_length(&self) -> Option<usize> {
        match self {
            Self::Tuple(items) => Some(items.len()),
            Self::List(items) => Some(items.read().len()),
            Self::Str(text) => Some(text.length()),
            Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table) => {
                Some(table.read().len())
            }
            Self::Range(range) => range.count().ok()?.to_count("a count").ok(),
            Self::Object(object) => object.size(),
            Self::Instance(instance) => instance.base.known_length(),
            Self::Class(class) if let Some(Self::Tuple(members)) = class.find("_listed_") => {
                Some(members.len())
            }
            _ => None,
        }
    }
}

impl Dict {
    pub fn entries(table: &Handle<Self>, pick: fn(&Value, &Value) -> Value) -> Iter {
        let version = table.read().version();
        let (table, mut place) = (table.clone(), 0);
        Iter::from_fn(move || table.next_entry(version, &mut place, pick))
    }

    /// Moves a loop on, unless the table has changed since it was at `version`.
    #[inline(always)]
    pub fn next_entry(
        &self,
        version: u32,
        place: &mut usize,
        pick: impl FnOnce(&Value, &Value) -> Value,
    ) -> Result<Option<Value>> {
        let entries = self.read();
        if entries.version() != version {
            raise!(Runtime, "a dict or set gained or lost an entry while a loop went through it");
        }
        Ok(entries.next_from(place).map(|(key, value)| pick(key, value)))
    }

    /// Those of a set, in order.
    pub fn members(&self) -> Result<Vec<Value>> {
        self.sort_members()?;
        Ok(self.read().keys().cloned().collect())
    }
}

fn by_index(count: usize, item: impl Fn(usize) -> Result<Value> + 'static) -> Iter {
    let mut indices = 0..count;
    Iter::from_fn(move || indices.next().map(&item).transpose())
}
