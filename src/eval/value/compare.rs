//! Equality, order, membership and hashing.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::{Entries, Value};
use crate::budget;
use crate::fault::{Fault, Result, bail};
use crate::number::Number;
use crate::syntax::CompareOp;

/// Bounds the recursion of [`Value::same_key`], which cannot fail.
const DEEPEST_KEY: u32 = 20_000;

impl Value {
    #[inline(always)]
    pub fn compare(&self, op: CompareOp, other: &Self) -> Result<bool> {
        match op {
            CompareOp::Eq => self.equals(other),
            CompareOp::Ne => Ok(!self.equals(other)?),
            CompareOp::Lt => self.precedes(other, false),
            CompareOp::Le => self.precedes(other, true),
            CompareOp::Gt => other.precedes(self, false),
            CompareOp::Ge => other.precedes(self, true),
            CompareOp::In => other.contains(self),
            CompareOp::NotIn => Ok(!other.contains(self)?),
            CompareOp::Is => self.is(other),
            CompareOp::IsNot => Ok(!self.is(other)?),
        }
    }

    #[inline(always)]
    pub fn equals(&self, other: &Self) -> Result<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a == b),
            (Self::Str(a), Self::Str(b)) if a.len() == 1 => {
                Ok(b.len() == 1 && a.as_bytes()[0] == b.as_bytes()[0])
            }
            (Self::Tuple(a), Self::Tuple(b)) => match (&a[..], &b[..]) {
                ([Self::Int(x), Self::Int(y)], [Self::Int(u), Self::Int(v)]) => {
                    Ok((x, y) == (u, v))
                }
                (a, b) => all_equal(a, b),
            },
            _ => self.boxed_equals(other),
        }
    }

    fn boxed_equals(&self, other: &Self) -> Result<bool> {
        budget::check_stack()?;
        Ok(match (self, other) {
            (Self::Str(a), Self::Str(b)) => {
                budget::spend(a.len().min(b.len()) / 32)?;
                a.string == b.string
            }
            (Self::List(a), Self::List(b)) => all_equal(&a.read(), &b.read())?,
            (Self::Truth(_), _) | (_, Self::Truth(_)) => self.plain()?.equals(&other.plain()?)?,
            (Self::Dict(a), Self::Dict(b)) => dicts_equal(&a.read(), &b.read())?,
            (Self::Set(a) | Self::FrozenSet(a), Self::Set(b) | Self::FrozenSet(b)) => {
                a.read().len() == b.read().len() && is_subset(&a.read(), &b.read())?
            }
            (Self::Range(a), Self::Range(b)) => a.identity()?.equals(&b.identity()?)?,
            (Self::Object(object), _) if let Some(answer) = object.equals(other)? => answer,
            (_, Self::Object(object)) if let Some(answer) = object.equals(self)? => answer,
            _ if self.acts_as_list() && other.acts_as_list() => self.same_items(other)?,
            _ => match (self.as_number(), other.as_number()) {
                (Some(a), Some(b)) => a.compare(&b)?.is_eq(),
                _ => self.is(other)?,
            },
        })
    }

    pub fn acts_as_list(&self) -> bool {
        matches!(self, Self::List(_)) || matches!(self, Self::Object(o) if o.len().is_some())
    }

    pub fn acts_as_set(&self) -> bool {
        matches!(self.type_name(), "set" | "frozenset" | "dict_keys" | "dict_items")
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

    fn is(&self, other: &Self) -> Result<bool> {
        Ok(match (self.plain()?, other.plain()?) {
            (Self::None, Self::None) | (Self::False, Self::False) | (Self::True, Self::True) => {
                true
            }
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Str(a), Self::Str(b)) => a.string == b.string,
            // An interval may stand for an integer.
            (Self::Number(_), Self::Int(_)) | (Self::Int(_), Self::Number(_)) => {
                self.equals(other)?
            }
            _ => self.address().is_some() && self.address() == other.address(),
        })
    }

    /// Tells apart the values that live on the heap.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Self::None | Self::False | Self::True | Self::Int(_) => return None,
            Self::Builtin(builtin) => std::ptr::from_ref(*builtin).addr(),
            Self::Number(shared) => Rc::as_ptr(shared).addr(),
            Self::Str(shared) => Rc::as_ptr(shared).addr(),
            Self::Tuple(shared) => Rc::as_ptr(shared).addr(),
            Self::List(shared) => Rc::as_ptr(shared).addr(),
            Self::Dict(shared) | Self::Set(shared) | Self::FrozenSet(shared) => {
                Rc::as_ptr(shared).addr()
            }
            Self::Range(shared) => Rc::as_ptr(shared).addr(),
            Self::Function(shared) => Rc::as_ptr(shared).addr(),
            Self::Stream(shared) => Rc::as_ptr(shared).addr(),
            Self::Truth(shared) => Rc::as_ptr(shared).addr(),
            Self::Object(shared) => Rc::as_ptr(shared).addr(),
        })
    }

    /// `<`, or `<=` with `or_equal`.
    #[inline]
    pub fn precedes(&self, other: &Self, or_equal: bool) -> Result<bool> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(if or_equal { a <= b } else { a < b }),
            _ => self.boxed_precedes(other, or_equal),
        }
    }

    fn boxed_precedes(&self, other: &Self, or_equal: bool) -> Result<bool> {
        budget::check_stack()?;
        let accepts = |order: Ordering| if or_equal { order.is_le() } else { order.is_lt() };
        let in_dictionary_order = |left: &[Value], right: &[Value]| {
            for (a, b) in left.iter().zip(right) {
                budget::spend(1)?;
                match (a, b) {
                    (Self::Int(a), Self::Int(b)) if a != b => return Ok(a < b),
                    _ if !a.equals(b)? => return a.precedes(b, or_equal),
                    _ => {}
                }
            }
            Ok(accepts(left.len().cmp(&right.len())))
        };
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => in_dictionary_order(a, b),
            (Self::List(a), Self::List(b)) => in_dictionary_order(&a.read(), &b.read()),
            (Self::Str(a), Self::Str(b)) => {
                budget::spend(a.len().min(b.len()) / 32)?;
                Ok(accepts(a.string.cmp(&b.string)))
            }
            (Self::Set(a) | Self::FrozenSet(a), Self::Set(b) | Self::FrozenSet(b)) => {
                let (a, b) = (a.read(), b.read());
                Ok(accepts(a.len().cmp(&b.len())) && is_subset(&a, &b)?)
            }
            _ if self.acts_as_set() && other.acts_as_set() => {
                Self::set(self.to_vec()?)?.precedes(&Self::set(other.to_vec()?)?, or_equal)
            }
            _ if self.acts_as_list() && other.acts_as_list() => {
                in_dictionary_order(&self.to_vec()?, &other.to_vec()?)
            }
            _ => match (self.plain()?.as_number(), other.plain()?.as_number()) {
                (Some(a), Some(b)) => Ok(accepts(a.compare(&b)?)),
                _ => bail!("{} and {} cannot be put in order", self.kind(), other.kind()),
            },
        }
    }

    pub fn contains(&self, item: &Self) -> Result<bool> {
        match self {
            Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table) => match item {
                Self::Set(members) => table.read().contains(&Self::FrozenSet(members.clone())),
                _ => table.read().contains(item),
            },
            Self::Tuple(items) => Ok(position(items, item)?.is_some()),
            Self::List(items) => Ok(position(&items.read(), item)?.is_some()),
            Self::Str(text) => {
                budget::spend(text.len() / 8)?;
                Ok(text.contains(item.to_str("what is sought in a string")?))
            }
            Self::Range(range) => Ok(range.position(item)?.is_some()),
            Self::Object(object) if let Some(answer) = object.contains(item)? => Ok(answer),
            _ => {
                let mut candidates = self.iterate()?;
                while let Some(candidate) = candidates.advance()? {
                    if candidate.equals(item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// Fails for a value that cannot be a key.
    #[inline]
    pub fn hash(&self) -> Result<u64> {
        let mut hasher = FxHasher::default();
        self.feed(&mut hasher, 0)?;
        budget::spend(3)?;
        // Keys often differ in a few high bits only, so spread those over the whole word.
        let product = u128::from(hasher.finish()) * 0x9e37_79b9_7f4a_7c15;
        Ok(product as u64 ^ (product >> 64) as u64)
    }

    #[inline]
    fn feed(&self, hasher: &mut FxHasher, depth: u32) -> Result<()> {
        let Self::Int(small) = self else { return self.feed_boxed(hasher, depth) };
        hasher.write_i64(*small);
        Ok(())
    }

    fn feed_boxed(&self, hasher: &mut FxHasher, depth: u32) -> Result<()> {
        if depth > DEEPEST_KEY {
            bail!("a key may be nested at most {DEEPEST_KEY} deep");
        }
        budget::check_stack()?;
        match self {
            Self::Tuple(items) => {
                budget::spend(items.len())?;
                hasher.write_usize(!items.len());
                items.iter().try_for_each(|item| item.feed(hasher, depth + 1))?;
            }
            Self::Str(text) => budget::spend(text.len() / 16).map(|()| text.string.hash(hasher))?,
            Self::None => hasher.write_u64(0x5bd1_e995),
            Self::False | Self::True | Self::Truth(_) => hasher.write_i64(self.truthy()?.into()),
            Self::Number(number) => {
                budget::spend(number.bits() / 64)?;
                match &**number {
                    Number::Int(whole) => whole.hash(hasher),
                    Number::Ratio(ratio) => ratio.hash(hasher),
                    Number::Surd(surd) => surd.identity().hash(hasher),
                    Number::Real(_) => bail!("an interval cannot be a key, since it is not exact"),
                }
            }
            Self::FrozenSet(members) => {
                let mut sum = 0u64;
                for member in members.read().keys() {
                    let mut alone = FxHasher::default();
                    budget::spend(2).and_then(|()| member.feed(&mut alone, depth + 1))?;
                    sum = sum.wrapping_add(alone.finish().wrapping_mul(alone.finish() | 1));
                }
                hasher.write_u64(sum);
            }
            Self::Range(range) => range.identity()?.feed(hasher, depth + 1)?,
            Self::Function(_) | Self::Builtin(_) => self.address().hash(hasher),
            Self::Object(object) if object.is_hashable() => self.address().hash(hasher),
            _ => {
                let twin = if let Self::Set(_) = self { "frozenset" } else { "tuple" };
                let message =
                    "is unhashable, so it cannot be a key, a member of a set or a position";
                return Err(
                    Fault::new(format!("{} {message}", self.kind())).help(format!("use a {twin}"))
                );
            }
        }
        Ok(())
    }

    /// Equality of two values that have both been hashed.
    #[inline]
    pub fn same_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            _ => self.same_boxed_key(other),
        }
    }

    fn same_boxed_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) => {
                Rc::ptr_eq(a, b)
                    || a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.same_key(b))
            }
            (Self::Str(a), Self::Str(b)) => a.string == b.string,
            (Self::None, Self::None) => true,
            (Self::FrozenSet(a), Self::FrozenSet(b)) => a.read().same_members(&b.read()),
            (Self::Range(_), Self::Range(_)) => {
                budget::with_allowance(u64::MAX, || self.equals(other).unwrap_or(false))
            }
            _ => match (self.as_number(), other.as_number()) {
                (Some(Number::Int(a)), Some(Number::Int(b))) => a == b,
                (Some(Number::Ratio(a)), Some(Number::Ratio(b))) => a == b,
                (Some(Number::Surd(a)), Some(Number::Surd(b))) => a.identity() == b.identity(),
                _ => self.address().is_some() && self.address() == other.address(),
            },
        }
    }

    /// The order in which a set iterates. It agrees with `<` on numbers, strings and their tuples.
    pub(super) fn key_order(&self, other: &Self) -> Result<Ordering> {
        budget::check_stack()?;
        let by_items = |left: &[Value], right: &[Value]| {
            for (a, b) in left.iter().zip(right) {
                let order = budget::spend(1).and_then(|()| a.key_order(b))?;
                if order.is_ne() {
                    return Ok(order);
                }
            }
            Ok(left.len().cmp(&right.len()))
        };
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Ok(a.cmp(b)),
            (Self::Str(a), Self::Str(b)) => Ok(a.string.cmp(&b.string)),
            (Self::Tuple(a), Self::Tuple(b)) => by_items(a, b),
            (Self::FrozenSet(_), Self::FrozenSet(_)) => by_items(&self.to_vec()?, &other.to_vec()?),
            _ => Ok(match (self.as_number(), other.as_number()) {
                (Some(a), Some(b)) => a.compare(&b)?,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => self.type_name().cmp(other.type_name()),
            }),
        }
    }

    /// Sorts `items` stably, each by the key at its index, or by itself if there are no keys.
    pub fn sort(mut items: Vec<Self>, keys: Option<Vec<Self>>, reverse: bool) -> Result<Vec<Self>> {
        if keys.is_none() && items.iter().all(|item| matches!(item, Self::Int(_))) {
            budget::spend(items.len() * (items.len() | 1).ilog2() as usize / 2)?;
            items.sort_unstable_by_key(|item| match item {
                Self::Int(small) if reverse => !small,
                Self::Int(small) => *small,
                _ => 0,
            });
            return Ok(items);
        }
        if keys.is_none() {
            let mut less = |a: &Self, b: &Self| {
                if reverse { b.precedes(a, false) } else { a.precedes(b, false) }
            };
            return merge_sort(items, &mut less);
        }
        let keys = keys.unwrap_or_default();
        let order = merge_sort((0..items.len()).collect(), &mut |&a: &usize, &b: &usize| {
            let (a, b) = if reverse { (b, a) } else { (a, b) };
            keys[a].precedes(&keys[b], false)
        })?;
        Ok(order.into_iter().map(|at| std::mem::take(&mut items[at])).collect())
    }
}

/// The standard sort allows no comparison that fails, and may panic on a partial order.
pub(super) fn merge_sort<T>(
    mut items: Vec<T>,
    less: &mut impl FnMut(&T, &T) -> Result<bool>,
) -> Result<Vec<T>> {
    budget::spend(8 + 3 * items.len())?;
    if items.len() <= 8 {
        for next in 1..items.len() {
            let mut at = next;
            while at > 0 && less(&items[at], &items[at - 1])? {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return Ok(items);
    }
    let mut merged = Vec::with_capacity(items.len());
    let mut right = merge_sort(items.split_off(items.len() / 2), less)?.into_iter().peekable();
    for item in merge_sort(items, less)? {
        while let Some(ahead) = right.peek()
            && less(ahead, &item)?
        {
            merged.extend(right.next());
        }
        merged.push(item);
    }
    merged.extend(right);
    Ok(merged)
}

fn all_equal(left: &[Value], right: &[Value]) -> Result<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    budget::check_stack()?;
    for (at, (a, b)) in left.iter().zip(right).enumerate() {
        if !a.equals(b)? {
            return budget::spend(at).map(|()| false);
        }
    }
    budget::spend(left.len()).map(|()| true)
}

pub fn position(items: &[Value], sought: &Value) -> Result<Option<usize>> {
    for (at, item) in items.iter().enumerate() {
        if item.equals(sought)? {
            return budget::spend(at / 2).map(|()| Some(at));
        }
    }
    budget::spend(items.len() / 2).map(|()| None)
}

fn dicts_equal(left: &Entries, right: &Entries) -> Result<bool> {
    for (key, value) in left.iter() {
        if !right.get(key)?.map_or(Ok(false), |other| value.equals(other))? {
            return Ok(false);
        }
    }
    Ok(left.len() == right.len())
}

fn is_subset(part: &Entries, whole: &Entries) -> Result<bool> {
    for member in part.keys() {
        if !whole.contains(member)? {
            return Ok(false);
        }
    }
    Ok(true)
}
