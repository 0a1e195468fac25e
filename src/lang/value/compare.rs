//! Equality, order and membership.

use std::cmp::Ordering;

use super::{Entries, Value};
use crate::base::fault::{Fault, Result, raise};
use crate::base::meter;
use crate::lang::syntax::CompareOp;

impl Value {
    #[inline]
    pub fn compare(&self, op: CompareOp, other: &Self) -> Result<bool> {
        match op {
            CompareOp::Eq => self.equals(other),
            CompareOp::Ne if let Some(answer) = self.ask_classes(op, other)? => Ok(answer),
            CompareOp::Ne => Ok(!self.equals(other)?),
            CompareOp::In => other.contains(self),
            CompareOp::NotIn => Ok(!other.contains(self)?),
            CompareOp::Is | CompareOp::IsNot => Ok(self.is_surely(other)? == (op == CompareOp::Is)),
            _ => self.in_order(op, other),
        }
    }

    /// The answer of a method such as `__lt__` on the left, or else of its mirror on the right.
    #[inline(always)]
    fn ask_classes(&self, op: CompareOp, other: &Self) -> Result<Option<bool>> {
        const METHODS: [[&str; 2]; 6] = [
            ["__eq__", "__eq__"],
            ["__ne__", "__ne__"],
            ["__lt__", "__gt__"],
            ["__le__", "__ge__"],
            ["__gt__", "__lt__"],
            ["__ge__", "__le__"],
        ];
        if self.class().is_none() && other.class().is_none() {
            return Ok(None);
        }
        self.either_special(METHODS[op as usize], other)?.map(|answer| answer.truthy()).transpose()
    }

    #[inline(always)]
    pub fn equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a == b),
            (Self::Str(a), Self::Str(b)) if a.as_word().is_some() => Ok(a == b),
            (Self::Tuple(a), Self::Tuple(b))
                if let (Some(a), Some(b)) = (a.as_point(), b.as_point()) =>
            {
                Ok(a == b)
            }
            _ => self.boxed_equals(other),
        }
    }

    /// As containers compare their items: an object is the same as itself, whatever its class says.
    #[inline(always)]
    pub fn is_or_equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Instance(a), Self::Instance(b)) if a.is(b) => Ok(true),
            _ => self.equals(other),
        }
    }

    fn boxed_equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) if a.is_flat() && b.is_flat() => {
                Ok(a.is(b) || all_equal(a, b)?)
            }
            (Self::None, Self::None) => Ok(true),
            (Self::None, Self::Int(_) | Self::Str(_))
            | (Self::Int(_) | Self::Str(_), Self::None) => Ok(false),
            _ if let Some(answer) = self.ask_classes(CompareOp::Eq, other)? => Ok(answer),
            _ => self.own_equals(other),
        }
    }

    /// What the built-in types would say, whatever their classes do.
    pub fn own_equals(&self, other: &Self) -> Result<bool> {
        meter::check_stack()?;
        Ok(match (self, other) {
            (Self::Str(a), Self::Str(b)) => {
                meter::spend(a.len().min(b.len()) / 32).map(|()| a == b)?
            }
            (Self::Tuple(a), Self::Tuple(b)) => all_equal(a, b)?,
            (Self::List(a), Self::List(b)) => all_equal(&a.read(), &b.read())?,
            (Self::Truth(_), _) | (_, Self::Truth(_)) => self.plain()?.equals(&other.plain()?)?,
            (Self::Dict(a), Self::Dict(b)) => dicts_equal(&a.read(), &b.read())?,
            (Self::Set(a) | Self::FrozenSet(a), Self::Set(b) | Self::FrozenSet(b)) => {
                a.read().len() == b.read().len() && a.read().is_within(&b.read())?
            }
            (Self::Range(a), Self::Range(b)) => a.identity()?.equals(&b.identity()?)?,
            (Self::Object(object), _) if let Some(answer) = object.equals(other)? => answer,
            (_, Self::Object(object)) if let Some(answer) = object.equals(self)? => answer,
            _ if let Some([a, b]) = self.bases(other) => a.own_equals(b)?,
            _ if self.acts_as_list() && other.acts_as_list() => self.same_items(other)?,
            _ => self
                .numeric_order(other)?
                .map_or_else(|| self.is(other), |order| Ok(order.is_eq()))?,
        })
    }

    pub fn acts_as_list(&self) -> bool {
        matches!(self, Self::List(_)) || matches!(self, Self::Object(o) if o.len().is_some())
    }

    pub fn acts_as_set(&self) -> bool {
        matches!(self.native_name(), "set" | "frozenset" | "dict_keys" | "dict_items")
    }

    fn same_items(&self, other: &Self) -> Result<bool> {
        if self.known_length() != other.known_length() {
            return Ok(false);
        }
        let (mut left, mut right) = (self.iterate()?, other.iterate()?);
        while let (Some(a), Some(b)) = (left.advance()?, right.advance()?) {
            if !a.equals(&b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is(&self, other: &Self) -> Result<bool> {
        Ok(match (self.plain()?, other.plain()?) {
            (Self::None, Self::None) | (Self::False, Self::False) | (Self::True, Self::True) => {
                true
            }
            (Self::Int(a), Self::Int(b)) | (Self::Infinity(a), Self::Infinity(b)) => a == b,
            (Self::Str(a), Self::Str(b)) => a == b,
            // An interval may stand for an integer.
            (Self::Number(_), Self::Int(_)) | (Self::Int(_), Self::Number(_)) => {
                self.equals(other)?
            }
            _ => self.address().is_some() && self.address() == other.address(),
        })
    }

    /// A prover's trial may have been given two copies of one collection.
    fn is_surely(&self, other: &Self) -> Result<bool> {
        let is_same = self.is(other)?;
        let is_collection =
            matches!(self, Self::Tuple(_) | Self::List(_)) || self.as_table().is_some();
        if !is_same && is_collection && super::journal::is_trial() && self.own_equals(other)? {
            return Err(Fault::unknown("the prover cannot use `is` on equal collections"));
        }
        Ok(is_same)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Infinity(_)) || self.as_number().is_some()
    }

    /// `None` unless both are numbers.
    pub(super) fn numeric_order(&self, other: &Self) -> Result<Option<Ordering>> {
        let infinite = |value: &Self| if let Self::Infinity(sign) = value { *sign } else { 0 };
        match (self.as_number(), other.as_number()) {
            (Some(a), Some(b)) => a.compare(&b).map(Some),
            _ if self.is_numeric() && other.is_numeric() => {
                Ok(Some(infinite(self).cmp(&infinite(other))))
            }
            _ => Ok(None),
        }
    }

    /// `<`, or `<=` with `or_equal`.
    #[inline(always)]
    pub fn precedes(&self, other: &Self, or_equal: bool) -> Result<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(if or_equal { a <= b } else { a < b }),
            _ => self.in_order(if or_equal { CompareOp::Le } else { CompareOp::Lt }, other),
        }
    }

    /// `op` is one of the four orders.
    pub fn in_order(&self, op: CompareOp, other: &Self) -> Result<bool> {
        let accepts = |order: Ordering| match op {
            CompareOp::Lt => order.is_lt(),
            CompareOp::Le => order.is_le(),
            CompareOp::Gt => order.is_gt(),
            _ => order.is_ge(),
        };
        let in_dictionary_order = |left: &[Value], right: &[Value]| {
            for (a, b) in left.iter().zip(right) {
                match (a, b) {
                    (Self::Int(a), Self::Int(b)) if a != b => return Ok(accepts(a.cmp(b))),
                    _ if !a.is_or_equals(b)? => {
                        return meter::check_stack().and_then(|()| a.in_order(op, b));
                    }
                    _ => meter::spend(1)?,
                }
            }
            Ok(accepts(left.len().cmp(&right.len())))
        };
        if let Some(answer) = self.ask_classes(op, other)? {
            return Ok(answer);
        }
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(accepts(a.cmp(b))),
            (Self::Int(_), Self::Infinity(sign)) => Ok(accepts(0.cmp(sign))),
            (Self::Infinity(sign), Self::Int(_)) => Ok(accepts(sign.cmp(&0))),
            (Self::Tuple(a), Self::Tuple(b)) => in_dictionary_order(a, b),
            (Self::List(a), Self::List(b)) => in_dictionary_order(&a.read(), &b.read()),
            (Self::Str(a), Self::Str(b)) => {
                meter::spend(a.len().min(b.len()) / 32)?;
                Ok(accepts((**a).cmp(&**b)))
            }
            (Self::Set(a) | Self::FrozenSet(a), Self::Set(b) | Self::FrozenSet(b)) => {
                let (a, b) = (a.read(), b.read());
                let (part, whole) = if accepts(Ordering::Less) { (&a, &b) } else { (&b, &a) };
                Ok(accepts(a.len().cmp(&b.len())) && part.is_within(whole)?)
            }
            _ if let Some([a, b]) = self.bases(other) => a.in_order(op, b),
            _ if self.acts_as_set() && other.acts_as_set() => {
                Self::set(self.to_vec()?)?.in_order(op, &Self::set(other.to_vec()?)?)
            }
            _ if self.acts_as_list() && other.acts_as_list() => {
                in_dictionary_order(&self.to_vec()?, &other.to_vec()?)
            }
            _ => match self.plain()?.numeric_order(&other.plain()?)? {
                Some(order) => Ok(accepts(order)),
                None => raise!(Type, "{} and {} cannot be put in order", self.kind(), other.kind()),
            },
        }
    }

    #[inline]
    pub fn contains(&self, item: &Self) -> Result<bool> {
        if self.class().is_some()
            && let Some(answer) = self.special("__contains__", std::slice::from_ref(item))?
        {
            return answer.truthy();
        }
        self.own_contains(item)
    }

    #[inline]
    pub fn own_contains(&self, item: &Self) -> Result<bool> {
        match (self, item) {
            (Self::Set(table) | Self::FrozenSet(table), Self::Set(members)) => {
                table.read().contains(&Self::FrozenSet(members.clone()))
            }
            (Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table), _) => {
                table.read().contains(item)
            }
            (Self::Tuple(items), _) => Ok(position(items, item)?.is_some()),
            (Self::List(items), _) => Ok(position(&items.read(), item)?.is_some()),
            _ => self.other_contains(item),
        }
    }

    fn other_contains(&self, item: &Self) -> Result<bool> {
        match self {
            _ if let Some(text) = self.as_str() => {
                meter::spend(text.len() / 8)?;
                Ok(match item.to_str("what is sought in a string")?.as_bytes() {
                    [letter] => text.as_bytes().contains(letter),
                    _ => text.contains(item.to_str("this")?),
                })
            }
            Self::Range(range) => Ok(range.position(item)?.is_some()),
            Self::Object(object) if let Some(answer) = object.contains(item)? => Ok(answer),
            _ => {
                let mut candidates = self.iterate()?;
                while let Some(candidate) = candidates.advance()? {
                    if candidate.is_or_equals(item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}

#[inline]
fn all_equal(left: &[Value], right: &[Value]) -> Result<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (at, (a, b)) in left.iter().zip(right).enumerate() {
        if !a.is_or_equals(b)? {
            return meter::spend(at).map(|()| false);
        }
    }
    meter::spend(left.len()).map(|()| true)
}

pub fn position(items: &[Value], sought: &Value) -> Result<Option<usize>> {
    for (at, item) in items.iter().enumerate() {
        if item.is_or_equals(sought)? {
            return meter::spend(at / 2).map(|()| Some(at));
        }
    }
    meter::spend(items.len() / 2).map(|()| None)
}

fn dicts_equal(left: &Entries, right: &Entries) -> Result<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    meter::spend(3 * left.len())?;
    for (key, value) in left.iter() {
        if !right.get(key)?.map_or(Ok(false), |other| value.is_or_equals(other))? {
            return Ok(false);
        }
    }
    Ok(true)
}
