//! The values of the language, and what can be done with any of them.

mod arithmetic;
mod compare;
mod convert;
mod dict;
mod index;
mod iterate;
mod mutable;
mod range;
mod text;
mod tuple;

use std::any::Any;
use std::rc::Rc;

pub use arithmetic::small_binary;
use compact_str::CompactString;
pub use compare::position;
pub use dict::{Dict, Entries};
pub use index::Slice;
pub use iterate::{Iter, Progress, Stream};
pub use mutable::{List, Mutable};
pub use range::Range;
pub use tuple::{Items, Tuple};

use super::function::Function;
use super::native::{Builtin, Object};
use super::truth::Truth;
use crate::budget;
use crate::fault::{Fault, Result};
use crate::number::Number;

/// Two words. Every payload is one whole word, which is why there is no `Bool(bool)`: the compiler
/// then moves tag and payload in two registers, and not through memory.
#[derive(Clone, Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    False,
    True,
    Int(i64),
    Builtin(&'static Builtin),
    /// Any number that is no `Int`.
    Number(Rc<Number>),
    Str(Rc<Text>),
    Tuple(Rc<Tuple>),
    List(Rc<List>),
    Dict(Rc<Dict>),
    Set(Rc<Dict>),
    FrozenSet(Rc<Dict>),
    Range(Rc<Range>),
    Function(Rc<Function>),
    Stream(Rc<Stream>),
    /// True or false, with how that was shown. See [`Value::plain`].
    Truth(Rc<Truth>),
    Object(Rc<Box<dyn Object>>),
}

pub struct Text {
    string: CompactString,
    /// In characters.
    length: usize,
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::List(List::new(items.into_iter().collect()))
    }

    pub fn dict(entries: impl IntoIterator<Item = (Value, Value)>) -> Result<Self> {
        let mut dict = Entries::default();
        entries.into_iter().try_for_each(|(key, value)| dict.insert(key, value))?;
        Ok(Self::Dict(Dict::new(dict)))
    }

    pub fn set(members: impl IntoIterator<Item = Value>) -> Result<Self> {
        Ok(Self::Set(Dict::new(Entries::of_members(members)?)))
    }

    pub fn object(object: impl Object) -> Self {
        Self::Object(Rc::new(Box::new(object)))
    }

    pub fn downcast<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        let object: &dyn Any = &***object;
        object.downcast_ref()
    }

    #[inline(always)]
    pub fn is_unboxed(&self) -> bool {
        matches!(self, Self::None | Self::False | Self::True | Self::Int(_) | Self::Builtin(_))
    }

    /// A clone that spares the commonest values the jump over every kind of value.
    #[inline(always)]
    pub fn copy(&self) -> Self {
        match self {
            Self::Int(small) => Self::Int(*small),
            Self::Tuple(items) => Self::Tuple(items.clone()),
            _ => self.copy_rarer(),
        }
    }

    #[inline(never)]
    fn copy_rarer(&self) -> Self {
        match self {
            Self::Str(text) => Self::Str(text.clone()),
            Self::List(list) => Self::List(list.clone()),
            _ => self.clone(),
        }
    }

    /// A drop that spares integers the call, and the commonest values the jump.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_unboxed() { std::mem::forget(self) } else { self.discard_boxed() }
    }

    #[inline(never)]
    fn discard_boxed(self) {
        match self {
            Self::Tuple(items) => drop(items),
            Self::List(list) => drop(list),
            Self::Str(text) => drop(text),
            _ => drop(self),
        }
    }

    /// Empties the places of a dying tuple or list, on a bounded stack.
    #[inline(always)]
    fn release_all(items: &mut [Self]) {
        for item in items.iter_mut().filter(|item| !item.is_unboxed()) {
            match std::mem::take(item) {
                Self::Tuple(shared) if Rc::strong_count(&shared) > 1 => drop(shared),
                Self::Tuple(last) => budget::release(last),
                other => other.release(),
            }
        }
    }

    #[inline(never)]
    fn release(self) {
        if let Self::Str(text) = self { drop(text) } else { budget::release(self) }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::False | Self::True => "bool",
            Self::Int(_) => "int",
            Self::Number(number) => match **number {
                Number::Int(_) => "int",
                Number::Ratio(_) => "fraction",
                Number::Surd(_) => "surd",
                Number::Real(_) => "interval",
            },
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
            Self::Set(_) => "set",
            Self::FrozenSet(_) => "frozenset",
            Self::Range(_) => "range",
            Self::Function(_) | Self::Builtin(_) => "function",
            Self::Stream(_) => "generator",
            Self::Truth(truth) if truth.is_tested() => "tested truth",
            Self::Truth(_) => "bool",
            Self::Object(object) => object.type_name(),
        }
    }

    /// Its type, as a message names it: `an int`.
    pub fn kind(&self) -> String {
        match self.type_name() {
            "None" => "None".into(),
            name if name.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
            name => format!("a {name}"),
        }
    }

    /// What `if` makes of it. A tested truth is an error.
    #[inline]
    pub fn truthy(&self) -> Result<bool> {
        match self {
            Self::False => Ok(false),
            Self::True => Ok(true),
            Self::Int(small) => Ok(*small != 0),
            _ => self.boxed_truthy(),
        }
    }

    fn boxed_truthy(&self) -> Result<bool> {
        Ok(match self {
            Self::None => false,
            Self::Number(number) => number.sign()?.is_ne(),
            Self::Truth(truth) => truth.settled()?,
            Self::Range(range) => range.count()?.truthy()?,
            Self::Stream(_) => {
                return Err(no_truth(self).help("put `all(…)` or `any(…)` around it"));
            }
            _ if self.is_callable() => return Err(no_truth(self).help("call it, as in `f(n)`")),
            _ => self.known_length() != Some(0),
        })
    }

    /// Whether it is a function or an iterator, which still has to be run to say anything.
    #[inline]
    pub fn is_lazy(&self) -> bool {
        matches!(self, Self::Stream(_)) || self.is_callable()
    }

    /// A settled truth as a `Bool`, and anything else as it is. A tested truth is an error.
    pub fn plain(&self) -> Result<Self> {
        match self {
            Self::Truth(truth) => truth.settled().map(Self::from),
            _ => Ok(self.clone()),
        }
    }
}

#[cold]
fn no_truth(value: &Value) -> Fault {
    Fault::new(format!("{} is no truth value", value.kind())).note("it would always count as true")
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.brief())
    }
}
