//! Values that depend on the choices.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::calls::Closure;
use super::circuit::Bit;
use super::slots::Slot;
use super::streams::Stream;
use super::sums::Sum;
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::value::{Meaning, Value};
use crate::number::Number;

#[derive(Clone)]
pub enum Form {
    /// Nothing in it changes while the lowering runs.
    Known(Value),
    /// One of these, and never two. None is a `Choice` or a `Sum`.
    Choice(Rc<[(Bit, Form)]>),
    Sum(Rc<Sum>),
    /// The contents of a collection. The keys of a set or a dict that are there all differ.
    Items(Kind, Rc<[Entry]>),
    /// A list, a set or a dict that the claim's code made. The slot holds its contents.
    Shared(Rc<Slot>),
    Stream(Rc<Stream>),
    Closure(Rc<Closure>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Str,
    Tuple,
    List,
    Set,
    FrozenSet,
    Dict,
    Counter,
    /// A `defaultdict` of this built-in type.
    Defaults(Meaning),
}

#[derive(Clone)]
pub struct Entry {
    pub is_there: Bit,
    pub item: Form,
    /// What a dict has under the item.
    pub value: Form,
}

impl Kind {
    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Str | Self::Tuple | Self::List)
    }

    pub fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::FrozenSet)
    }

    pub fn is_mapping(self) -> bool {
        self == Self::Dict || self.is_derived()
    }

    /// Whether it is a class of `collections`, which is followed but never handed to the machine.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::Counter | Self::Defaults(_))
    }

    pub fn is_mutable(self) -> bool {
        !matches!(self, Self::Str | Self::Tuple | Self::FrozenSet)
    }
}

impl From<Form> for Entry {
    fn from(item: Form) -> Self {
        Self { is_there: Bit::TRUE, item, value: Form::NONE }
    }
}

impl From<Bit> for Form {
    fn from(bit: Bit) -> Self {
        let side = |holds: bool| Self::Known(holds.into());
        match bit {
            Bit::TRUE | Bit::FALSE => side(bit == Bit::TRUE),
            _ => Self::Choice(Rc::new([(bit, side(true)), (!bit, side(false))])),
        }
    }
}

/// Forms of one identity cannot be told apart, as `1` and `True` can.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Int(i64),
    Written(String),
    Tuple(Vec<Identity>),
    Address(usize),
}

impl Identity {
    fn of(value: &Value) -> Result<Self> {
        meter::check_stack().and_then(|()| meter::spend(2))?;
        let is_exact = match value {
            Value::Number(number) => matches!(**number, Number::Int(_) | Number::Ratio(_)),
            _ => matches!(value, Value::Str(_)),
        };
        Ok(match value {
            Value::Int(small) => Self::Int(*small),
            Value::None => Self::Address(0),
            Value::False => Self::Address(1),
            Value::True => Self::Address(2),
            Value::Unset => Self::Address(3),
            Value::Tuple(items) if value.class().is_none() => {
                Self::Tuple(items.iter().map(Self::of).collect::<Result<_>>()?)
            }
            _ if !is_exact && let Some(address) = value.address() => Self::Address(address),
            _ => Self::Written(value.repr()?),
        })
    }
}

impl Form {
    pub const NONE: Self = Self::Known(Value::None);

    pub fn alternatives(&self) -> Vec<(Bit, Self)> {
        match self {
            Self::Choice(alternatives) => alternatives.to_vec(),
            _ => vec![(Bit::TRUE, self.clone())],
        }
    }

    /// For contents that behave as those of a built-in collection do.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Items(kind, _) => Some(*kind),
            Self::Known(value) if value.class().is_some() => None,
            Self::Known(Value::Str(_)) => Some(Kind::Str),
            Self::Known(Value::Tuple(_)) => Some(Kind::Tuple),
            Self::Known(Value::List(_)) => Some(Kind::List),
            Self::Known(Value::Set(_)) => Some(Kind::Set),
            Self::Known(Value::FrozenSet(_)) => Some(Kind::FrozenSet),
            Self::Known(Value::Dict(_)) => Some(Kind::Dict),
            _ => None,
        }
    }

    /// Whether it is one of some known values, or a sum.
    pub fn is_atomic(&self) -> bool {
        match self {
            Self::Choice(alternatives) => alternatives.iter().all(|(_, form)| form.is_atomic()),
            _ => matches!(self, Self::Known(_) | Self::Sum(_)),
        }
    }

    /// Whether it holds only numbers and text, so that equal ones cannot be told apart. With
    /// `or_truths` it may also hold `True` and `False`, which equal 1 and 0.
    pub fn is_data(&self, or_truths: bool) -> Result<bool> {
        meter::check_stack().and_then(|()| meter::spend(2))?;
        let parts = match self {
            Self::Known(Value::True | Value::False) => return Ok(or_truths),
            Self::Known(Value::Tuple(items)) if self.kind().is_some() => {
                items.iter().cloned().map(Self::Known).collect()
            }
            Self::Known(value) => {
                return Ok(value.is_unboxed() || matches!(value, Value::Str(_) | Value::Number(_)));
            }
            Self::Choice(alternatives) => {
                alternatives.iter().map(|(_, form)| form.clone()).collect()
            }
            Self::Items(_, entries) => entries.iter().map(|entry| entry.item.clone()).collect(),
            Self::Sum(_) => Vec::new(),
            _ => return Ok(false),
        };
        parts.iter().try_fold(true, |so_far, part: &Self| Ok(so_far && part.is_data(or_truths)?))
    }

    fn identity(&self) -> Result<Identity> {
        Ok(Identity::Address(match self {
            Self::Known(value) => return Identity::of(value),
            Self::Choice(alternatives) => Rc::as_ptr(alternatives).addr(),
            Self::Sum(sum) => Rc::as_ptr(sum).addr(),
            Self::Items(_, entries) => Rc::as_ptr(entries).addr(),
            Self::Shared(slot) => Rc::as_ptr(slot).addr(),
            Self::Stream(stream) => Rc::as_ptr(stream).addr(),
            Self::Closure(closure) => Rc::as_ptr(closure).addr(),
        }))
    }
}

impl Lowering {
    /// The form that is each of these where its bit holds. No two of the bits may hold together.
    pub fn choose(&mut self, mut alternatives: Vec<(Bit, Form)>) -> Result<Form> {
        meter::check_stack()?;
        alternatives.retain(|(bit, _)| *bit != Bit::FALSE);
        if let [(_, only)] = &alternatives[..] {
            return Ok(only.clone());
        }
        let alternatives = self.gathered(alternatives)?;
        match &alternatives[..] {
            [] => return Err(beyond("go on where every path has failed")),
            [(_, only)] => return Ok(only.clone()),
            _ if let Some(sum) = self.choose_sum(&alternatives)? => return Ok(sum),
            _ => {}
        }
        let mut flat = Vec::new();
        for (bit, form) in alternatives {
            for (inner, form) in self.spelt_out(&form)?.alternatives() {
                flat.push((self.circuit.all([bit, inner]), form));
            }
        }
        flat.retain(|(bit, _)| *bit != Bit::FALSE);
        let flat = self.collections_merged(flat)?;
        let flat = self.gathered(flat)?;
        Ok(match &flat[..] {
            [] => return Err(beyond("go on where every path has failed")),
            [(_, only)] => only.clone(),
            _ => Form::Choice(flat.into()),
        })
    }

    /// One alternative for each identity.
    fn gathered(&mut self, alternatives: Vec<(Bit, Form)>) -> Result<Vec<(Bit, Form)>> {
        let mut groups = IndexMap::<_, (Vec<Bit>, Form), FxBuildHasher>::default();
        for (bit, form) in alternatives {
            groups.entry(form.identity()?).or_insert((Vec::new(), form)).0.push(bit);
        }
        let mut groups = Vec::from_iter(groups.into_values());
        Ok(match &mut groups[..] {
            [(_, only)] => vec![(Bit::TRUE, only.clone())],
            pair @ [_, _] => {
                pair.sort_by_key(|(bits, _)| bits.len());
                let bit = self.circuit.any(pair[0].0.iter().copied());
                vec![(bit, pair[0].1.clone()), (!bit, pair[1].1.clone())]
            }
            _ => groups.into_iter().map(|(bits, form)| (self.circuit.any(bits), form)).collect(),
        })
    }

    /// Merges `Items` with the other contents of their kind, entry by entry.
    fn collections_merged(&mut self, mut rest: Vec<(Bit, Form)>) -> Result<Vec<(Bit, Form)>> {
        let mut merged = Vec::new();
        while let Some(kind) = rest.iter().find_map(|(_, form)| match form {
            Form::Items(kind, _) => Some(*kind),
            _ => None,
        }) {
            let alike = Vec::from_iter(rest.extract_if(.., |(_, form)| form.kind() == Some(kind)));
            let bit = self.circuit.any(alike.iter().map(|(bit, _)| *bit));
            let lists = alike.iter().map(|(bit, form)| Ok((*bit, self.entries(form)?)));
            let lists = lists.collect::<Result<Vec<_>>>()?;
            merged.push((bit, Form::Items(kind, self.entries_merged(&lists)?)));
        }
        rest.extend(merged);
        Ok(rest)
    }

    pub fn entries_merged(&mut self, lists: &[(Bit, Rc<[Entry]>)]) -> Result<Rc<[Entry]>> {
        let longest = lists.iter().map(|(_, entries)| entries.len()).max().unwrap_or(0);
        let merge = |at: usize| {
            let column = lists.iter().filter_map(|(bit, entries)| Some((*bit, entries.get(at)?)));
            let column = Vec::from_iter(column);
            let first = column[0].1.is_there;
            let is_there = if column.len() == lists.len()
                && column.iter().all(|(_, entry)| entry.is_there == first)
            {
                first
            } else {
                let each = |(bit, entry): &(Bit, &Entry)| self.circuit.all([*bit, entry.is_there]);
                let bits = Vec::from_iter(column.iter().map(each));
                self.circuit.any(bits)
            };
            let part = |of: fn(&Entry) -> &Form| {
                column.iter().map(|(bit, entry)| (*bit, of(entry).clone())).collect()
            };
            let item = self.choose(part(|entry| &entry.item))?;
            Ok(Entry { is_there, item, value: self.choose(part(|entry| &entry.value))? })
        };
        (0..longest).map(merge).collect()
    }

    /// Works on each alternative of a form, with a collection's contents in its place.
    pub fn split(
        &mut self,
        form: &Form,
        mut work: impl FnMut(&mut Self, &Form) -> Result<Form>,
    ) -> Result<Form> {
        let contents = self.contents(form)?;
        self.each(contents.alternatives(), |this, form| work(this, &form))
    }

    /// What a `Shared` holds now. Any other form stands for itself.
    pub fn contents(&mut self, form: &Form) -> Result<Form> {
        let is_shared = |(_, form): &(Bit, Form)| matches!(form, Form::Shared(_));
        match form {
            Form::Shared(slot) => self.read(slot),
            Form::Choice(alternatives) if alternatives.iter().any(is_shared) => {
                let each = alternatives.iter().map(|(bit, form)| Ok((*bit, self.contents(form)?)));
                let each = each.collect::<Result<_>>()?;
                self.choose(each)
            }
            _ => Ok(form.clone()),
        }
    }
}
