//! Selections of items, in Python's order.

use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::value::{Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The ways to choose `r` items.
    #[means(Selection)]
    fn combinations(iterable: &Value, r: usize) { combinations(iterable.to_vec()?, r, 1) }

    /// The ways to choose `r` items, each any number of times.
    #[means(Selection)]
    fn combinations_with_replacement(iterable: &Value, r: usize) {
        combinations(iterable.to_vec()?, r, 0)
    }

    /// The ways to arrange the items, or `r` of them.
    #[means(Selection)]
    fn permutations(iterable: &Value, r: Option<usize>) { Ok(permutations(iterable.to_vec()?, r)) }

    /// The ways to take one item from each collection.
    fn product(iterables: &[Value], repeat: Option<usize>) {
        product(iterables, repeat.unwrap_or(1))
    }
}

/// Gives what `pick` makes of `state`, and of each state that `advance` leads to.
fn selections(
    mut state: Option<Vec<usize>>,
    mut advance: impl FnMut(&mut [usize]) -> Option<()> + 'static,
    pick: impl Fn(&[usize]) -> Value + 'static,
) -> Value {
    Value::stream(move || {
        let Some(indices) = &mut state else { return Ok(None) };
        meter::allocate(indices.len(), size_of::<Value>())?;
        let selection = pick(indices);
        if advance(indices).is_none() {
            state = None;
        }
        Ok(Some(selection))
    })
}

/// Each index exceeds the one before by at least `gap`.
fn combinations(pool: Vec<Value>, count: usize, gap: usize) -> Result<Value> {
    let size = pool.len();
    let is_possible = count == 0 || (count - 1) * gap < size;
    if is_possible {
        meter::allocate(count, size_of::<usize>())?;
    }
    let advance = move |indices: &mut [usize]| {
        let at = (0..count).rfind(|&at| indices[at] + (count - 1 - at) * gap + 1 < size)?;
        indices[at] += 1;
        (at + 1..count).for_each(|next| indices[next] = indices[next - 1] + gap);
        Some(())
    };
    let first = is_possible.then(|| (0..count).map(|at| at * gap).collect());
    Ok(selections(first, advance, move |indices| {
        Value::tuple(indices.iter().map(|&at| pool[at].clone()))
    }))
}

fn permutations(pool: Vec<Value>, count: Option<usize>) -> Value {
    let count = count.unwrap_or(pool.len());
    // Putting the unused tail in falling order makes the next arrangement differ in its head.
    let advance = move |order: &mut [usize]| {
        order[count..].reverse();
        let pivot = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
        let successor = order.iter().rposition(|&index| index > order[pivot])?;
        order.swap(pivot, successor);
        order[pivot + 1..].reverse();
        Some(())
    };
    let first = (count <= pool.len()).then(|| (0..pool.len()).collect());
    selections(first, advance, move |order| {
        Value::tuple(order[..count].iter().map(|&at| pool[at].clone()))
    })
}

fn product(sources: &[Value], repeat: usize) -> Result<Value> {
    let pools: Vec<_> = sources.iter().map(Value::to_vec).collect::<Result<_>>()?;
    let count = pools.len().saturating_mul(repeat);
    meter::allocate(count, size_of::<usize>())?;
    let first = (count == 0 || pools.iter().all(|pool| !pool.is_empty())).then(|| vec![0; count]);
    let sizes: Vec<_> = pools.iter().map(Vec::len).collect();
    let advance = move |indices: &mut [usize]| {
        let at = (0..count).rfind(|&at| indices[at] + 1 < sizes[at % sizes.len()])?;
        indices[at] += 1;
        indices[at + 1..].fill(0);
        Some(())
    };
    Ok(selections(first, advance, move |indices| {
        let mut pools = pools.iter().cycle();
        Value::tuple(
            indices.iter().map(|&at| pools.next().map_or(Value::None, |pool| pool[at].clone())),
        )
    }))
}
