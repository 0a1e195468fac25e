//! The methods that Python's own types have for its operators, which `super()` leads to, and
//! those of generators.

use super::classes::to_class;
use super::core::{Mark, own_length};
use super::iterators::next_of;
use crate::base::fault::Result;
use crate::lang::machine::set_own_attribute;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Args, Class, Stream, Value, builtins};

builtins! {
    pub static METHODS;

    /// A new instance, which `__init__` has not seen.
    fn __new__(class: &Value, args: Args) { Class::blank(to_class(class)?, args) }

    /// Fills a new list, dict or set.
    fn __init__(this: &Value, args: Args) { this.fill_as_native(args) }

    /// Does nothing for a new class.
    fn __init_subclass__(_args: Args) { Ok(()) }

    /// Sets an attribute, whatever the class says.
    fn __setattr__(this: &Value, name: &str, value: &Value) {
        set_own_attribute(this, &name.into(), value.clone())
    }

    /// As `len`.
    fn __len__(this: &Value) { own_length(this) }

    /// As `iter`.
    fn __iter__(this: &Value) { Ok(this.own_iterate()?.into_stream()) }

    /// As `in`.
    fn __contains__(this: &Value, item: &Value) { this.own_contains(item) }

    /// As `this[index]`.
    fn __getitem__(this: &Value, index: &Value) { this.own_item(index) }

    /// As `this[index] = value`.
    fn __setitem__(this: &Value, index: &Value, value: &Value) {
        this.own_set_item(index, value.clone())
    }

    /// As `del this[index]`.
    fn __delitem__(this: &Value, index: &Value) { this.own_delete_item(index) }

    /// As `==`.
    fn __eq__(this: &Value, other: &Value) { this.own_equals(other) }

    /// As `hash`.
    fn __hash__(this: &Value) { Ok(Value::object(Mark(this.own_hash_part()?))) }

    /// As `+`.
    fn __add__(this: &Value, other: &Value) { this.own_binary(BinaryOp::Add, other) }

    /// As `*`.
    fn __mul__(this: &Value, other: &Value) { this.own_binary(BinaryOp::Mul, other) }

    /// As `repr`.
    fn __repr__(this: &Value) { this.own_repr() }

    /// As `str`.
    fn __str__(this: &Value) { this.as_str().map_or_else(|| this.repr(), |text| Ok(text.into())) }

    /// As a call.
    fn __call__(this: &Value, args: Args) { this.call_with(args) }

    /// As `next`.
    fn __next__(this: &Value) { next_of(this, None) }

    /// Resumes a generator with a value for its `yield`, and gives its next item.
    fn send(this: &Value, value: &Value) {
        generator(this)?.send(value.clone()).and_then(|()| next_of(this, None))
    }

    /// Ends a generator.
    fn close(this: &Value) { generator(this)?.close() }
}

fn generator(this: &Value) -> Result<&Stream> {
    if let Value::Stream(stream) = this {
        Ok(stream)
    } else {
        Err(this.mismatch("this", "a generator"))
    }
}
