//! Lists that are kept in order: Python's `bisect` and `heapq`.

use super::iterators::keyed;
use crate::base::fault::{Raised, Result};
use crate::base::meter;
use crate::lang::value::{Handle, List, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The first place at which a value would keep a list in order.
    fn bisect_left(
        a: &Value,
        x: &Value,
        lo: Option<usize>,
        hi: Option<usize>,
        key: Option<&Value>,
    ) {
        search(a, x, bounds(a, lo, hi)?, key, false)
    }

    /// The last place at which a value would keep a list in order.
    fn bisect_right(
        a: &Value,
        x: &Value,
        lo: Option<usize>,
        hi: Option<usize>,
        key: Option<&Value>,
    ) {
        search(a, x, bounds(a, lo, hi)?, key, true)
    }

    /// Adds an item to a list that is in order.
    fn insort(a: &Value, x: &Value, lo: Option<usize>, hi: Option<usize>, key: Option<&Value>) {
        let place = Value::from(search(a, &keyed(key, x)?, bounds(a, lo, hi)?, key, true)?);
        a.own_set_slice(&[place.clone(), place, Value::None], &Value::tuple([x.clone()]))
    }

    /// Makes a list a heap.
    fn heapify(heap: &Handle<List>) {
        let parents = heap.read().len() / 2;
        (0..parents).rev().try_for_each(|at| sink(heap, at))
    }

    /// Adds an item to a heap.
    fn heappush(heap: &Handle<List>, item: &Value) {
        let end = heap.read().len();
        heap.write()?.push(item.clone());
        rise(heap, end, 0)
    }

    /// Takes out the least item of a heap.
    fn heappop(heap: &Handle<List>) {
        if heap.read().is_empty() {
            return Err(super::collections::empty("heap", Raised::Index));
        }
        let least = heap.write()?.swap_remove(0);
        sink(heap, 0).map(|()| least)
    }

    /// Takes out the least item of a heap, and adds another.
    fn heapreplace(heap: &Handle<List>, item: &Value) {
        let least = heap.write()?.first_mut().map(|first| std::mem::replace(first, item.clone()));
        let least = least.ok_or_else(|| super::collections::empty("heap", Raised::Index))?;
        sink(heap, 0).map(|()| least)
    }
}

fn bounds(items: &Value, low: Option<usize>, high: Option<usize>) -> Result<[usize; 2]> {
    let length =
        items.known_length().ok_or_else(|| items.mismatch("what is searched", "a sorted list"))?;
    Ok([low.unwrap_or(0), high.unwrap_or(length)])
}

fn search(
    items: &Value,
    sought: &Value,
    [mut low, mut high]: [usize; 2],
    key: Option<&Value>,
    after_equals: bool,
) -> Result<usize> {
    while low < high {
        meter::spend(4)?;
        let middle = low + (high - low) / 2;
        if keyed(key, &items.item(&middle.into())?)?.precedes(sought, after_equals)? {
            low = middle + 1
        } else {
            high = middle
        }
    }
    Ok(low)
}

#[inline]
fn is_less(heap: &List, a: usize, b: usize) -> Result<bool> {
    meter::spend(3)?;
    let items = heap.read();
    items[a].precedes(&items[b], false)
}

fn rise(heap: &List, mut at: usize, top: usize) -> Result<()> {
    while at > top && is_less(heap, at, (at - 1) / 2)? {
        heap.write()?.swap(at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
    Ok(())
}

/// Goes down to a leaf and back up, as Python does, so that the lists come out the same.
fn sink(heap: &List, top: usize) -> Result<()> {
    let (length, mut at) = (heap.read().len(), top);
    while 2 * at + 1 < length {
        let left = 2 * at + 1;
        let child = left + usize::from(left + 1 < length && !is_less(heap, left, left + 1)?);
        heap.write()?.swap(at, child);
        at = child;
    }
    rise(heap, at, top)
}
