//! How Rust code offers its own kinds of value to the language.

use std::any::Any;

use super::{Args, Freeze, Handle, Iter, Slice, Value, Variable};
use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp;

/// A value that Rust code defines. Only its name is required.
pub trait Object: Any {
    fn type_name(&self) -> &'static str;

    /// The names that [`Object::attribute`] answers to, for suggestions.
    fn attributes(&self) -> &'static [&'static str] {
        &[]
    }

    fn attribute(&self, _name: &str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// The names that [`Object::call_method`] answers to.
    fn methods(&self) -> &'static [&'static str] {
        &[]
    }

    /// Runs the method `args.name`, which is one of [`Object::methods`]. `this` holds `self`.
    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        raise!(Type, "a {} has no method `{}`", self.type_name(), args.name)
    }

    fn is_callable(&self) -> bool {
        false
    }

    fn call(&self, _args: Args) -> Result<Value> {
        raise!(Type, "a {} cannot be called", self.type_name())
    }

    /// With a length and [`Object::item`], it indexes, slices, iterates, prints and compares as a
    /// list.
    fn len(&self) -> Option<usize> {
        None
    }

    /// What `len` gives, for an object that is no list.
    fn size(&self) -> Option<usize> {
        self.len()
    }

    /// `index` is below the length.
    fn item(&self, _index: usize) -> Result<Value> {
        raise!(Type, "a {} cannot be indexed", self.type_name())
    }

    /// What an index gives that is no place in a list, such as a string.
    fn keyed_item(&self, key: &Value) -> Result<Value> {
        raise!(Type, "a {} cannot be indexed by {}", self.type_name(), key.plain()?.kind())
    }

    fn slice(&self, slice: Slice) -> Result<Value> {
        meter::allocate(slice.count, size_of::<Value>())?;
        let item = |at| meter::spend(4).and_then(|()| self.item(at));
        Ok(Value::list(slice.indices().map(item).collect::<Result<Vec<_>>>()?))
    }

    /// Its items, if it has a better way to them than by index.
    fn iterate(&self) -> Result<Option<Iter>> {
        Ok(None)
    }

    /// The answer to `in`, if it has a better way than to go through its items.
    fn contains(&self, _item: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// The answer to `==`, if that is neither identity nor equality as a list.
    fn equals(&self, _other: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// Whether it may be a key. It then equals only itself.
    fn is_hashable(&self) -> bool {
        self.is_callable()
    }

    /// Its hash, if it may be a key that equals others.
    fn key(&self) -> Option<u64> {
        None
    }

    /// `reflected` says that `self` stands to the right of the operator.
    fn binary(&self, _op: BinaryOp, _other: &Value, _reflected: bool) -> Result<Option<Value>> {
        Ok(None)
    }

    fn negated(&self) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Does `+=` or one of its kin in place, if it can.
    fn update(&self, _op: BinaryOp, _other: &Value) -> Result<bool> {
        Ok(false)
    }

    fn set_item(&self, _index: &Value, _value: Value) -> Result<()> {
        raise!(Type, "the items of a {} cannot be changed", self.type_name())
    }

    fn delete_item(&self, _index: &Value) -> Result<()> {
        raise!(Type, "the items of a {} cannot be changed", self.type_name())
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// How it is typeset, if it is a formula.
    fn tex(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// What a block that ends in it displays. The language knows nothing of figures.
    fn exhibit(&self) -> Result<Option<Box<dyn Any>>> {
        Ok(None)
    }

    /// The values inside it that could still change, so that freezing can reach them.
    fn held(&self) -> Vec<Value> {
        Vec::new()
    }

    /// The same for variables.
    fn variables(&self) -> Vec<Handle<Variable>> {
        Vec::new()
    }

    /// Refuses all later changes to it.
    fn freeze(&self) {}

    /// Whether, as a member of a class, it takes the instance as its first argument.
    fn is_method(&self) -> bool {
        false
    }

    /// What keeps the results that it remembers true.
    fn own_freeze(&self) -> Option<&Freeze> {
        None
    }

    /// Forgets the results that it remembers.
    fn forget(&self) {}

    /// How a method of a game follows from its rules, if the prover may read it so.
    fn recurrence(&self, _method: &str) -> Option<Recurrence> {
        None
    }

    /// How another engine can make its like, if it is nothing but what it holds.
    fn portable(&self) -> Option<Portable> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Portable {
    /// Tells this kind of object from all others.
    pub kind: &'static str,
    /// Takes the other engine, and its copies of what [`Object::held`] gave.
    pub make: fn(&Value, &[Value]) -> Result<Value>,
}

impl Portable {
    pub fn new(kind: &'static str, make: fn(&Value, &[Value]) -> Result<Value>) -> Self {
        Self { kind, make }
    }
}

/// What is asked of a position in an impartial game.
#[derive(Clone, Copy, PartialEq)]
pub enum Worth {
    Losing,
    LosingInMisere,
    Grundy,
}

pub struct Recurrence {
    pub moves: Value,
    pub worth: Worth,
    /// `moves` takes one part of a position, and gives tuples of parts.
    pub has_parts: bool,
}
