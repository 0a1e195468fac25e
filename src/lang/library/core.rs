//! The built-ins that look at any value.

use std::io::Write;

use dashu_int::IBig;

use crate::base::fault::{Fault, Raised, Result, bail, raise};
use crate::base::meter;
use crate::lang::machine::Engine;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::truth::Tally;
use crate::lang::value::{Object, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The number of items.
    #[means(Len)]
    fn len(items: &Value) {
        match items.special("__len__", &[])? {
            Some(length) => length.to_count("what `__len__` gives").map(Value::from),
            None => own_length(items),
        }
    }

    /// Whether every item is true.
    #[means(All)]
    fn all(items: &Value) { Ok(Tally::of_items(false, items)?.finish(false)) }

    /// Whether some item is true.
    #[means(Any)]
    fn any(items: &Value) { Ok(Tally::of_items(true, items)?.finish(false)) }

    /// A value as code.
    fn repr(value: &Value) { value.repr() }

    /// A value as a format spec has it.
    fn format(value: &Value, spec: Option<&str>) { value.format(spec.unwrap_or_default()) }

    /// Whether a value can be called.
    fn callable(value: &Value) { Ok(value.is_callable()) }

    /// An integer in base 2.
    fn bin(integer: IBig) { Value::from(integer).format("#b") }

    /// An integer in base 8.
    fn oct(integer: IBig) { Value::from(integer).format("#o") }

    /// An integer in base 16.
    fn hex(integer: IBig) { Value::from(integer).format("#x") }

    /// The character with a code.
    fn chr(code: &Value) { code.to_char() }

    /// The code of a character.
    fn ord(character: &str) {
        let wrong = |_| Value::from(character).mismatch("what `ord` takes", "one character");
        character.parse::<char>().map(u32::from).map_err(wrong)
    }

    /// A value's hash, for a class's `__hash__` to give.
    fn hash(value: &Value) {
        Ok(if value.as_int().is_some() {
            value.clone()
        } else {
            Value::object(Mark(value.hash_part()?))
        })
    }

    /// What tells an object from all others.
    fn id(value: &Value) {
        let address = value.plain()?.address().map(|address| address as u64);
        Ok(Value::object(Mark(address.map_or_else(|| value.hash(), Ok)?)))
    }

    /// Writes to the author's terminal.
    fn print(
        _engine: &Engine,
        values: &[Value],
        sep: Option<&str>,
        end: Option<&str>,
        flush: Option<bool>,
    ) {
        let texts = values.iter().map(Value::to_text).collect::<Result<Vec<_>>>()?;
        let line = texts.join(sep.unwrap_or(" ")) + end.unwrap_or("\n");
        meter::spend(2_000 + 20 * line.len())?;
        // An essay may not drive the terminal, and a closed one is no fault of its own.
        let line = line
            .replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}");
        _ = (std::io::stderr().write_all(line.as_bytes()), flush);
        Ok(())
    }

    /// What an operator's method gives for operands that it does not know.
    #[means(NotImplemented)]
    fn NotImplemented() { uncallable() }

    /// What `...` means.
    #[means(NotImplemented)]
    fn Ellipsis() { uncallable() }
}

fn uncallable() -> Result<()> {
    raise!(Type, "this cannot be called")
}

pub fn own_length(value: &Value) -> Result<Value> {
    match (value, value.known_length()) {
        (_, Some(length)) => Ok(length.into()),
        (Value::Range(range), None) => range.count(),
        (Value::Stream(_), None) => Err(Fault::new("a generator has no length")
            .help("collect it with `list(…)` first")
            .raising(Raised::Type)),
        _ => raise!(Type, "{} has no length", value.plain()?.kind()),
    }
}

/// A hash or an identity. It may differ from run to run, so it is no number that could be shown.
pub struct Mark(pub u64);

impl Object for Mark {
    fn type_name(&self) -> &'static str {
        "hash"
    }

    fn key(&self) -> Option<u64> {
        Some(self.0)
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        match other.downcast::<Self>() {
            None if other.is_numeric() => bail!("a hash can be compared only with another"),
            other => Ok(other.map(|other| other.0 == self.0)),
        }
    }

    fn binary(&self, op: BinaryOp, other: &Value, _: bool) -> Result<Option<Value>> {
        let other = other.hash_part()?;
        Ok(Some(Value::object(Self(match op {
            BinaryOp::Xor => self.0 ^ other,
            BinaryOp::Add => self.0.wrapping_add(other),
            BinaryOp::Mul => self.0.wrapping_mul(other),
            _ => bail!("a hash can be mixed only with `^`, `+` and `*`"),
        }))))
    }
}
