//! Values as keys: their hashes, their sameness, and the order in which a set gives them.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Value;
use crate::base::fault::{Fault, Raised, Result, bail};
use crate::base::meter;
use crate::number::Number;

/// Folds a wide product, so that every bit of the input reaches both ends of the hash.
#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Value {
    /// Fails for a value that cannot be a key.
    #[inline(always)]
    pub fn hash(&self) -> Result<u64> {
        match self {
            Self::Int(small) => Ok(mix(*small as u64)),
            _ => self.boxed_hash(),
        }
    }

    /// What the hash of a tuple takes from this item.
    #[inline(always)]
    pub fn hash_part(&self) -> Result<u64> {
        match self {
            Self::Int(small) => Ok(*small as u64),
            Self::Str(text) if let Some(word) = text.as_word() => Ok(!word as u64),
            _ => self.other_hash_part(),
        }
    }

    fn boxed_hash(&self) -> Result<u64> {
        match self {
            Self::Tuple(items) if items.class().is_none() => hash_of_items(items).map(mix),
            _ => self.hash_part().map(mix),
        }
    }

    fn other_hash_part(&self) -> Result<u64> {
        meter::check_stack()?;
        if let Some(class) = self.class() {
            match class.hashing() {
                Some(Self::None) => return Err(self.unhashable()),
                Some(method) => return method.call(std::slice::from_ref(self))?.hash_part(),
                None => {}
            }
        }
        self.own_hash_part()
    }

    /// What the built-in type would give, whatever its class says.
    pub fn own_hash_part(&self) -> Result<u64> {
        Ok(match self {
            Self::Int(_) => self.hash_part()?,
            Self::Tuple(items) => hash_of_items(items)?,
            Self::Str(text) if text.as_word().is_some() => self.hash_part()?,
            Self::Str(text) => {
                meter::spend(text.len() / 16).map(|()| FxBuildHasher.hash_one(&**text))?
            }
            Self::None => 0x5bd1_e995,
            Self::Infinity(sign) => 314_159u64.wrapping_mul(*sign as u64),
            Self::False | Self::True | Self::Truth(_) => self.truthy()?.into(),
            Self::Number(number) => {
                meter::spend(number.bits() / 64)?;
                match &**number {
                    Number::Int(whole) => FxBuildHasher.hash_one(whole),
                    Number::Ratio(ratio) => FxBuildHasher.hash_one(ratio),
                    Number::Surd(surd) => FxBuildHasher.hash_one(surd.identity()),
                    Number::Real(_) => bail!("an interval cannot be a key, since it is not exact"),
                }
            }
            Self::FrozenSet(members) => {
                let members = members.read();
                meter::spend(members.len() / 2).map(|()| members.hash_of_keys())?
            }
            Self::Range(range) => range.identity()?.hash_part()?,
            Self::Instance(instance) if !instance.base.is_none() => instance.base.hash_part()?,
            Self::Object(object) if let Some(key) = object.key() => key,
            Self::Object(object) if !object.is_hashable() => return Err(self.unhashable()),
            Self::List(_) | Self::Dict(_) | Self::Set(_) => return Err(self.unhashable()),
            _ => self.address().unwrap_or_default() as u64,
        })
    }

    #[cold]
    fn unhashable(&self) -> Fault {
        let message = "is unhashable, so it cannot be a key, a member of a set or a position";
        let help = match self {
            Self::Set(_) => "use a frozenset",
            Self::Instance(_) => "write `@dataclass(frozen=True)`, or give its class a `__hash__`",
            _ => "use a tuple",
        };
        Fault::new(format!("{} {message}", self.kind())).help(help).raising(Raised::Type)
    }

    /// Equality of two values that have both been hashed. `self` may be a table's hole.
    #[inline(always)]
    pub fn same_key(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a == b),
            (Self::Unset, _) => Ok(false),
            _ => self.is_or_equals(other),
        }
    }

    /// Whether it is a small integer, a string, or a plain tuple of small integers.
    pub(super) fn has_simple_order(&self) -> bool {
        match self {
            Self::Tuple(items) => items.iter().all(|item| matches!(item, Self::Int(_))),
            _ => matches!(self, Self::Int(_) | Self::Str(_)),
        }
    }

    /// [`Value::key_order`] for values that have a simple order, which cannot fail.
    #[inline]
    pub(super) fn simple_order(&self, other: &Self) -> Ordering {
        let whole = |item: &Self| if let Self::Int(small) = item { *small } else { 0 };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Str(a), Self::Str(b)) => (**a).cmp(&**b),
            (Self::Tuple(a), Self::Tuple(b)) => a.iter().map(whole).cmp(b.iter().map(whole)),
            _ => self.native_name().cmp(other.native_name()),
        }
    }

    /// The order in which a set iterates. It agrees with `<` on numbers, strings and their tuples.
    pub(super) fn key_order(&self, other: &Self) -> Result<Ordering> {
        meter::check_stack()?;
        let by_items = |left: &[Value], right: &[Value]| {
            for (a, b) in left.iter().zip(right) {
                let order = meter::spend(1).and_then(|()| a.key_order(b))?;
                if order.is_ne() {
                    return Ok(order);
                }
            }
            Ok(left.len().cmp(&right.len()))
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a.cmp(b)),
            (Self::Tuple(a), Self::Tuple(b)) => by_items(a, b),
            (Self::FrozenSet(a), Self::FrozenSet(b)) => by_items(&a.members()?, &b.members()?),
            (Self::Instance(a), Self::Instance(b)) if a.is_value() && a.class.is(&b.class) => {
                by_items(&a.fields.read(), &b.fields.read())
            }
            _ if let (Some(a), Some(b)) = (self.as_str(), other.as_str()) => Ok(a.cmp(b)),
            _ => Ok(match self.numeric_order(other)? {
                Some(order) => order,
                None => {
                    let rank = |value: &Self| (!value.is_numeric(), value.native_name());
                    rank(self).cmp(&rank(other))
                }
            }),
        }
    }
}

#[inline(always)]
fn hash_of_items(items: &[Value]) -> Result<u64> {
    meter::spend(2 + items.len())?;
    let mut hash = !items.len() as u64;
    for item in items {
        hash = (hash.rotate_left(23) ^ item.hash_part()?).wrapping_mul(0xf135_7aea_2e62_a9c5);
    }
    Ok(hash)
}
