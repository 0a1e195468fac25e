//! Sorting.

use super::Value;
use crate::base::fault::Result;
use crate::base::meter;

impl Value {
    /// Sorts `items` stably, each by the key at its index, or by itself if there are no keys.
    pub fn sort(mut items: Vec<Self>, keys: Option<Vec<Self>>, reverse: bool) -> Result<Vec<Self>> {
        if keys.is_none() && items.iter().all(|item| matches!(item, Self::Int(_))) {
            meter::spend(items.len() * (items.len() | 1).ilog2() as usize / 2)?;
            items.sort_unstable_by_key(|item| match item {
                Self::Int(small) if reverse => !small,
                Self::Int(small) => *small,
                _ => 0,
            });
            return Ok(items);
        }
        let compared = keys.as_ref().unwrap_or(&items);
        let kind = compared.first().map(std::mem::discriminant);
        let is_simple = |key: &Self| key.has_simple_order() && key.class().is_none();
        if compared.iter().all(|key| Some(std::mem::discriminant(key)) == kind && is_simple(key)) {
            meter::spend(2 * items.len() * (items.len() | 1).ilog2() as usize)?;
            let order =
                |a: &Self, b: &Self| if reverse { b.simple_order(a) } else { a.simple_order(b) };
            let Some(keys) = keys else {
                items.sort_by(order);
                return Ok(items);
            };
            let mut keyed: Vec<_> = keys.into_iter().zip(items).collect();
            keyed.sort_by(|a, b| order(&a.0, &b.0));
            return Ok(keyed.into_iter().map(|(_, item)| item).collect());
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
    meter::spend(8 + 3 * items.len())?;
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
