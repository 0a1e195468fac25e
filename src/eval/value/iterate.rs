//! Going through the items of a value, and generators.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Dict, List, Tuple, Value};
use crate::budget;
use crate::eval::freeze::Guard;
use crate::fault::{Fault, Result, bail};

type Source = Box<dyn FnMut() -> Result<Option<Value>>>;

pub enum Iter {
    Range { next: i64, stop: i64, step: i64 },
    Tuple(Rc<Tuple>, usize),
    List(Rc<List>, usize),
    Other(Source),
}

/// A generator or other iterator, which gives each item once.
pub struct Stream {
    source: RefCell<Option<Source>>,
    pub guard: Guard,
    progress: Cell<Progress>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Progress {
    Fresh,
    Begun,
    Finished,
}

impl Stream {
    pub fn progress(&self) -> Progress {
        self.progress.get()
    }

    pub fn freeze(&self) {
        self.guard.freeze();
    }

    pub fn advance(&self) -> Result<Option<Value>> {
        budget::check_stack()?;
        self.guard.admit("this generator")?;
        let Ok(mut source) = self.source.try_borrow_mut() else {
            bail!("this generator is running already")
        };
        let Some(next) = source.as_mut() else { return Ok(None) };
        let item = budget::spend(3).and_then(|()| next());
        match &item {
            Ok(Some(_)) => self.progress.set(Progress::Begun),
            Ok(None) => {
                *source = None;
                if self.progress() == Progress::Begun {
                    self.progress.set(Progress::Finished);
                }
            }
            // An item was lost, so what is left must not pass for the whole.
            Err(fault) => {
                let fault = fault.clone();
                *source = Some(Box::new(move || Err(fault.clone())));
            }
        }
        item
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        budget::release(self.source.get_mut().take());
    }
}

impl Iter {
    pub fn from_fn(next: impl FnMut() -> Result<Option<Value>> + 'static) -> Self {
        Self::Other(Box::new(next))
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Result<Option<Value>> {
        budget::spend(1)?;
        Ok(match self {
            Self::Range { next, stop, step } => {
                let current = *next;
                *next = current.saturating_add(*step);
                let is_inside = if *step > 0 { current < *stop } else { current > *stop };
                is_inside.then(|| Value::Int(current))
            }
            Self::Tuple(items, at) => {
                *at += 1;
                items.get(*at - 1).map(Value::copy)
            }
            Self::List(items, at) => {
                *at += 1;
                items.read().get(*at - 1).map(Value::copy)
            }
            Self::Other(next) => return next(),
        })
    }
}

impl Value {
    /// A lazy sequence whose items come from `next`.
    pub fn stream(next: impl FnMut() -> Result<Option<Value>> + 'static) -> Self {
        let source = RefCell::new(Some(Box::new(next) as Source));
        Self::Stream(Rc::new(Stream {
            source,
            guard: Guard::default(),
            progress: Progress::Fresh.into(),
        }))
    }

    pub fn iterate(&self) -> Result<Iter> {
        Ok(match self {
            Self::Tuple(items) => Iter::Tuple(items.clone(), 0),
            Self::List(items) => Iter::List(items.clone(), 0),
            Self::Range(range) => match (&range.start, &range.stop, &range.step) {
                (&Self::Int(next), &Self::Int(stop), &Self::Int(step)) => {
                    Iter::Range { next, stop, step }
                }
                _ => {
                    let (range, count) = (range.clone(), range.count()?);
                    let count = count.to_count("a count").unwrap_or(usize::MAX);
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
            Self::Dict(dict) => dict.entries(|key, _| key.clone()),
            Self::Set(set) | Self::FrozenSet(set) => {
                set.sort_members()?;
                set.entries(|key, _| key.clone())
            }
            Self::Stream(stream) => {
                let stream = stream.clone();
                Iter::from_fn(move || stream.advance())
            }
            Self::Object(object) if let Some(items) = object.iterate()? => items,
            Self::Object(object) if let Some(count) = object.len() => {
                let object = object.clone();
                by_index(count, move |index| budget::spend(4).and_then(|()| object.item(index)))
            }
            _ => {
                let fault =
                    Fault::new(format!("{} has no items to go through", self.plain()?.kind()));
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
        budget::allocate(expected, size_of::<Value>())?;
        match self {
            Self::Tuple(tuple) => return Ok(tuple.iter().map(Self::copy).collect()),
            Self::List(list) => return Ok(list.read().iter().map(Self::copy).collect()),
            _ => {}
        }
        let mut items = Vec::with_capacity(expected);
        self.for_each(|item| {
            items.push(item);
            Ok(())
        })?;
        Ok(items)
    }

    /// The items of a pair, a triple and so on.
    pub fn unpack<const N: usize>(&self, what: &str) -> Result<[Value; N]> {
        let wrong =
            || Fault::new(format!("{what} must have {N} items, but it is {}", self.brief()));
        let mut items = self.iterate().map_err(|_| wrong())?;
        let mut unpacked = [const { Self::None }; N];
        for place in &mut unpacked {
            *place = items.advance()?.ok_or_else(wrong)?;
        }
        if items.advance()?.is_some() { Err(wrong()) } else { Ok(unpacked) }
    }

    #[inline]
    pub fn known_length(&self) -> Option<usize> {
        match self {
            Self::Tuple(items) => Some(items.len()),
            Self::List(items) => Some(items.read().len()),
            Self::Str(text) => Some(text.length),
            Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table) => {
                Some(table.read().len())
            }
            Self::Range(range) => range.count().ok()?.to_count("a count").ok(),
            Self::Object(object) => object.size(),
            _ => None,
        }
    }
}

impl Dict {
    pub fn entries(self: &Rc<Self>, pick: fn(&Value, &Value) -> Value) -> Iter {
        let (table, version, mut place) = (self.clone(), self.read().version(), 0);
        Iter::from_fn(move || {
            let entries = table.read();
            if entries.version() != version {
                bail!("a dict or set gained or lost an entry while a loop went through it");
            }
            Ok(entries.next_from(&mut place)?.map(|(key, value)| pick(key, value)))
        })
    }
}

fn by_index(count: usize, item: impl Fn(usize) -> Result<Value> + 'static) -> Iter {
    let mut indices = 0..count;
    Iter::from_fn(move || indices.next().map(&item).transpose())
}
