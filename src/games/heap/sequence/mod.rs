//! Long sequences of integers or pairs, which act as lists but are held as machine words.

mod bound;
mod density;
mod methods;
mod questions;
mod terms;
#[cfg(test)]
pub mod tests;

pub use terms::Sequence;
use terms::{Part, Rest, push, term, too_large};

use crate::base::fault::Result;
use crate::lang::value::builtins;
use crate::lang::value::{Args, Object};
use crate::lang::value::{Slice, Value};

builtins! {
    pub static BUILTINS;

    /// A long sequence of integers or of pairs.
    fn sequence(args: Args) { sequence(args) }
}

fn to_term(value: &Value, what: &str) -> Result<i64> {
    match value {
        Value::Int(small) => term((*small).into()),
        _ => term(i128::try_from(value.to_big(what)?).map_err(|_| too_large())?),
    }
}

fn sequence(args: Args) -> Result<Value> {
    let ([terms], [complete]) = args.bind(["terms"], ["complete"])?;
    let complete = complete.map_or(Ok(false), |flag| flag.to_bool("`complete`"))?;
    if terms.downcast::<Sequence>().is_some() && !complete {
        return Ok(terms.clone());
    }
    let (mut numbers, mut pairs) = (Vec::new(), Vec::new());
    terms.for_each(|item| {
        let is_pair = matches!(item, Value::Tuple(_) | Value::List(_));
        if numbers.is_empty() && (is_pair || !pairs.is_empty()) {
            let [a, b] = item.unpack("each term of a sequence of pairs")?;
            push(&mut pairs, [to_term(&a, "each `a`")?, to_term(&b, "each `b`")?])
        } else {
            push(&mut numbers, to_term(&item, "each term of a sequence of numbers")?)
        }
    })?;
    // Terms that have never fallen are taken to be the start of a sequence that never does.
    let rest = |is_sorted: bool, last: Option<i64>| match last {
        _ if complete => Rest::Nothing,
        Some(last) if is_sorted => Rest::AtLeast(last),
        _ => Rest::Unknown,
    };
    Ok(Value::object(if pairs.is_empty() {
        let rest = rest(numbers.is_sorted(), numbers.last().copied());
        Sequence::of_numbers(numbers, rest)
    } else {
        let rest = rest(pairs.is_sorted_by_key(|pair| pair[0]), pairs.last().map(|pair| pair[0]));
        Sequence::of_pairs(pairs, rest)
    }))
}

impl Object for Sequence {
    fn type_name(&self) -> &'static str {
        if self.is_of_pairs() { "sequence of pairs" } else { "sequence of numbers" }
    }

    fn attributes(&self) -> &'static [&'static str] {
        if self.is_of_pairs() { &["a", "b"] } else { &[] }
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok(match name {
            "a" if self.is_of_pairs() => Some(Value::object(self.column(Part::First))),
            "b" if self.is_of_pairs() => Some(Value::object(self.column(Part::Second))),
            _ => None,
        })
    }

    fn methods(&self) -> &'static [&'static str] {
        if self.is_of_pairs() { methods::OF_PAIRS } else { methods::OF_NUMBERS }
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        methods::call(self, args)
    }

    fn len(&self) -> Option<usize> {
        Some(self.count())
    }

    fn item(&self, index: usize) -> Result<Value> {
        let [a, b] = self.pair(index);
        Ok(if self.is_of_pairs() { (a, b).into() } else { self.number(index).into() })
    }

    fn slice(&self, slice: Slice) -> Result<Value> {
        let start = slice.start.max(0) as usize;
        Ok(Value::object(self.every(start, slice.step as isize, slice.count)))
    }

    fn contains(&self, item: &Value) -> Result<Option<bool>> {
        let Some(wanted) = self.as_term(item) else { return Ok(None) };
        Ok(Some(self.positions(wanted)?.next().is_some()))
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        let Some(other) = other.downcast::<Self>() else { return Ok(None) };
        Ok(Some(match (self.is_of_pairs(), other.is_of_pairs()) {
            _ if self.count() != other.count() => false,
            (true, true) => self.pairs()?.eq(other.pairs()?),
            (false, false) => self.numbers()?.eq(other.numbers()?),
            _ => self.count() == 0,
        }))
    }
}

impl Sequence {
    /// `item` as it would be stored, if it is plainly of this sequence's kind.
    fn as_term(&self, item: &Value) -> Option<[i64; 2]> {
        match item {
            &Value::Int(number) if !self.is_of_pairs() => Some([number, 0]),
            Value::Tuple(pair) if self.is_of_pairs() => match pair[..] {
                [Value::Int(a), Value::Int(b)] => Some([a, b]),
                _ => None,
            },
            _ => None,
        }
    }
}
