//! Solves Fox and Geese one flock size at a time, and finds again what has been solved.

mod bits;
mod captures;
mod layout;
mod part;
mod retrograde;
mod space;
mod symmetry;
#[cfg(test)]
mod tests;
mod unmoves;
mod wide;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

pub use symmetry::{apply, find as symmetries};

use self::layout::Layout;
use crate::base::cache::Key;
use crate::base::context::Context;
use crate::base::progress::Progress;
use crate::kernel::fox::{Index, Symmetry};
use crate::kernel::rules::fox::Rules;
use crate::kernel::{self, Failure, Solved, Stored};

pub type Census = kernel::fox::Census<Layout>;
pub type Solution = kernel::fox::Solution<Layout>;
type Table = kernel::fox::Table<Layout>;

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
enum Detail {
    Wins,
    Distances,
}

/// Holds a table for as long as some page does. Its lock is held while the table is solved, so
/// that two pages which need it do the work once.
type Shelf = Mutex<Weak<Solved<Table>>>;

static SHELVES: LazyLock<Mutex<HashMap<Key, Arc<Shelf>>>> = LazyLock::new(Mutex::default);

/// Solves every flock size up to `geese`, which is at most the number of points.
pub fn solve(rules: &Rules, geese: usize, context: &Context) -> Result<Solution, Failure> {
    solve_in(rules, geese, Detail::Distances, context)
}

/// Like [`solve`] when only the counts of wins are wanted, which is quicker in a draft build.
pub fn count(rules: &Rules, geese: usize, context: &Context) -> Result<Census, Failure> {
    // The kernel needs the distances, to tell a win from a loop.
    let detail = if context.certify { Detail::Distances } else { Detail::Wins };
    Ok(solve_in(rules, geese, detail, context)?.census())
}

fn solve_in(
    rules: &Rules,
    geese: usize,
    detail: Detail,
    context: &Context,
) -> Result<Solution, Failure> {
    let symmetries = symmetry::find(rules);
    admit(rules, geese, &symmetries, context.limits.solver_memory)?;
    let mut tables = Vec::new();
    for geese in 0..=geese {
        let inputs = serde_json::to_vec(&(rules, geese, detail))
            .map_err(|error| Failure::Invalid(error.to_string()))?;
        let key = Key::new("fox-and-geese/1", &inputs);
        let name = if context.certify { key.certified() } else { key };
        let shelf = Arc::clone(lock(&SHELVES).entry(name).or_default());
        let mut shelf = lock(&shelf);
        let table = match shelf.upgrade() {
            Some(table) => table,
            None => Arc::new(
                Job { rules, symmetries: &symmetries, smaller: &tables, detail, context }
                    .run(key)?,
            ),
        };
        *shelf = Arc::downgrade(&table);
        tables.push(table);
    }
    Solution::new(rules, tables).map_err(Failure::Refused)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Refuses before any work, and whatever the cache holds, so that warm and cold builds agree.
fn admit(rules: &Rules, geese: usize, symmetries: &[Symmetry], limit: u64) -> Result<(), Failure> {
    let points = rules.board().size();
    let (mut kept, mut peak) = (0, 0);
    for geese in 0..=geese {
        let rows = Layout::count_rows(rules, geese, symmetries);
        peak = peak.max(kept + rows * space::bytes_per_row(points) as u128);
        kept += rows * points as u128;
    }
    let megabytes = peak.div_ceil(1_000_000);
    if megabytes <= limit.into() {
        return Ok(());
    }
    let message =
        format!("solving {geese} geese on {points} points needs {megabytes} MB of memory");
    Err(Failure::TooLarge { limit: "solver_memory", message })
}

/// The work on one flock size.
struct Job<'a> {
    rules: &'a Rules,
    symmetries: &'a [Symmetry],
    smaller: &'a [Arc<Solved<Table>>],
    detail: Detail,
    context: &'a Context,
}

impl Job<'_> {
    fn run(&self, key: Key) -> Result<Solved<Table>, Failure> {
        let cache = &self.context.cache;
        if let Some(cached) = Solved::load(cache, key) {
            return Ok(cached);
        }
        let draft = cache.load(key).and_then(Table::from_bytes);
        if !self.context.certify {
            let solve_and_store =
                || self.solve().inspect(|table| cache.store(key, &table.to_bytes()));
            return draft.map_or_else(solve_and_store, Ok).map(Solved::Uncertified);
        }
        // A table from a draft build saves the search, but never the check.
        let checked = match draft.map(|table| self.certify(table)) {
            Some(Ok(checked)) => checked,
            _ => self.certify(self.solve()?)?,
        };
        checked.store(cache, key);
        Ok(checked)
    }

    fn solve(&self) -> Result<Table, Failure> {
        let smaller: Vec<&Table> = self.smaller.iter().map(|table| &***table).collect();
        retrograde::solve(self.rules, self.symmetries, &smaller, self.detail, &self.context.cancel)
    }

    fn certify(&self, table: Table) -> Result<Solved<Table>, Failure> {
        let smaller = Vec::from_iter(self.smaller.iter().map(|table| &**table));
        let label =
            format!("Checking {} geese on {} points", table.geese, self.rules.board().size());
        let progress = Progress::new(label, (kernel::fox::PASSES * table.index.rows()) as u64);
        let cancel = &self.context.cancel;
        let advance = |rows| {
            progress.advance(rows as u64);
            !cancel.is_requested()
        };
        kernel::fox::check(self.rules, table, &smaller, &advance).map_err(|refusal| {
            if cancel.is_requested() { Failure::Cancelled } else { Failure::Refused(refusal) }
        })
    }
}
