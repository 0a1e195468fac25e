//! Selections of items.

use crate::base::fault::Result;
use crate::lang::value::{Rule, Selection, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The ways to choose `r` items.
    #[means(Selection)]
    fn combinations(iterable: &Value, r: usize) { select(iterable, Some(r), Rule::Rising { gap: 1 }) }

    /// The ways to choose `r` items, each any number of times.
    #[means(Selection)]
    fn combinations_with_replacement(iterable: &Value, r: usize) {
        select(iterable, Some(r), Rule::Rising { gap: 0 })
    }

    /// The ways to arrange the items, or `r` of them.
    #[means(Selection)]
    fn permutations(iterable: &Value, r: Option<usize>) { select(iterable, r, Rule::Distinct) }

    /// The ways to take one item from each collection.
    fn product(iterables: &[Value], repeat: Option<usize>) {
        let pools: Vec<_> = iterables.iter().map(Value::to_vec).collect::<Result<_>>()?;
        let places = pools.len().saturating_mul(repeat.unwrap_or(1));
        Selection::new(pools, places, Rule::Free).map(Selection::into_stream)
    }
}

fn select(items: &Value, places: Option<usize>, rule: Rule) -> Result<Value> {
    let pool = items.to_vec()?;
    let places = places.unwrap_or(pool.len());
    Selection::new(vec![pool], places, rule).map(Selection::into_stream)
}
