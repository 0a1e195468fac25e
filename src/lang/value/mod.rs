//! The values of the language, and what can be done with any of them.

mod arithmetic;
mod builtin;
mod class;
mod compare;
mod convert;
mod dict;
mod freeze;
mod function;
mod handle;
mod index;
mod iterate;
pub mod journal;
mod keys;
mod mutable;
mod object;
mod percent;
mod range;
mod selection;
mod sort;
mod string;
mod text;
pub mod truth;
mod tuple;
mod variable;

use std::any::Any;

pub use arithmetic::small_binary;
pub(crate) use builtin::builtins;
pub use builtin::{Args, Argument, Builtin, Given, Meaning, Parameter, Reader, Role, plain_name};
pub use class::{Bound, Class, Descriptor, Field, Instance, Members, Record};
pub use compare::position;
pub use dict::{Dict, Entries};
pub use freeze::Freeze;
pub use function::{Function, Runner, Site, Unit};
pub use handle::Handle;
pub use index::{Bounds, Slice};
pub use iterate::{Iter, Source, Stream};
pub use mutable::{Contents, List, Mutable};
pub use object::{Object, Portable, Recurrence, Worth};
pub use range::Range;
pub use selection::{Rule, Selection};
pub use string::Text;
pub use text::Shown;
pub use truth::{Standing, Truth};
pub use tuple::Tuple;
pub use variable::{Namespace, Variable};

use crate::base::fault::{Fault, Result};
use crate::number::Number;

/// Two words. Every payload is one whole word, which is why there is no `Bool(bool)`. From `Str`
/// on, that word points at a count of holders, so that copying needs no jump over the kinds.
#[derive(Default)]
#[repr(u64)]
pub enum Value {
    #[default]
    None,
    False,
    True,
    Int(i64),
    Builtin(&'static Builtin),
    /// With its sign, 1 or -1.
    Infinity(i64),
    /// In a register or a field that has no value. The author's code never sees it.
    Unset,
    Str(Text),
    /// Any number that is no `Int`.
    Number(Handle<Number>),
    Tuple(Tuple),
    List(Handle<List>),
    Dict(Handle<Dict>),
    Set(Handle<Dict>),
    FrozenSet(Handle<Dict>),
    Range(Handle<Range>),
    Function(Handle<Function>),
    Stream(Handle<Stream>),
    /// True or false, with how that was shown. See [`Value::plain`].
    Truth(Handle<Truth>),
    Object(Handle<Box<dyn Object>>),
    Instance(Handle<Instance>),
    Class(Handle<Class>),
    /// In the register of a variable that a closure captures.
    Cell(Handle<Variable>),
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
        Self::Object(Handle::new(Box::new(object)))
    }

    pub fn downcast<T: Object>(&self) -> Option<&T> {
        let Self::Object(object) = self else { return None };
        let object: &dyn Any = &***object;
        object.downcast_ref()
    }

    #[inline(always)]
    pub fn is_unboxed(&self) -> bool {
        use Value::*;
        matches!(self, None | False | True | Int(_) | Builtin(_) | Infinity(_) | Unset)
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Gives `None` for [`Value::Unset`].
    #[inline(always)]
    pub fn if_set(&self) -> Option<&Self> {
        (!matches!(self, Self::Unset)).then_some(self)
    }

    pub fn meaning(&self) -> Meaning {
        if let Self::Builtin(builtin) = self { builtin.meaning } else { Meaning::Opaque }
    }

    /// The name of its class, or else of its built-in type.
    pub fn type_name(&self) -> &str {
        self.class().map_or_else(|| self.native_name(), |class| &class.name)
    }

    pub fn native_name(&self) -> &'static str {
        match self {
            Self::None | Self::Unset | Self::Cell(_) => "None",
            Self::False | Self::True => "bool",
            Self::Int(_) => "int",
            Self::Infinity(_) => "infinity",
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
            Self::Instance(_) => "object",
            Self::Class(_) => "class",
        }
    }

    /// Its type, as a message names it: `an int`.
    pub fn kind(&self) -> String {
        match self.type_name() {
            "None" => "None".into(),
            name if name.starts_with(|first| "aeiouAEIO".contains(first)) => format!("an {name}"),
            name => format!("a {name}"),
        }
    }

    /// What `if` makes of it. A tested truth is an error.
    #[inline]
    pub fn truthy(&self) -> Result<bool> {
        match self {
            Self::False | Self::None => Ok(false),
            Self::True => Ok(true),
            Self::Int(small) => Ok(*small != 0),
            _ => self.boxed_truthy(),
        }
    }

    fn boxed_truthy(&self) -> Result<bool> {
        if self.class().is_some() {
            if let Some(answer) = self.special("__bool__", &[])? {
                return answer.to_bool("what `__bool__` gives");
            }
            if let Some(length) = self.special("__len__", &[])? {
                return length.truthy();
            }
        }
        Ok(match self {
            Self::Number(number) => number.sign()?.is_ne(),
            Self::Truth(truth) => truth.settled()?,
            Self::Range(range) => range.count()?.truthy()?,
            Self::Instance(instance) => instance.base.is_none() || instance.base.truthy()?,
            Self::Stream(_) => {
                return Err(no_truth(self).help("put `all(…)` or `any(…)` around it"));
            }
            _ if self.is_callable() => return Err(no_truth(self).help("call it, as in `f(n)`")),
            _ => self.known_length() != Some(0),
        })
    }

    /// Whether it is a function or an iterator, which still has to be run to say anything.
    pub fn is_lazy(&self) -> bool {
        matches!(self, Self::Stream(_)) || self.is_callable() && self.class().is_none()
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
