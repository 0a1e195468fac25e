//! The solved tables of heap games, shared by all pages and kept on disk.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::job::{Job, beyond_reach};
use super::{grid, scan};
use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::base::meter;
use crate::kernel::heap::{
    Cell, Columns, GrundyTable, LosingCells, Table, check_grundy, check_losing,
};
use crate::kernel::rules::heap::HeapRules;
use crate::kernel::{Failure, Solved, Stored};

/// A table with fewer cells is solved sooner than it is read from disk.
const WORTH_CACHING: u64 = 1 << 14;
/// How many games keep their tables once no page is using them.
const IDLE_GAMES: usize = 16;
/// The bytes that those tables may take.
const IDLE_BYTES: usize = 500_000_000;

pub type Grid = Solved<Table<GrundyTable>>;

/// At least so many columns, and at least so many pairs.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub columns: u64,
    pub pairs: u64,
}

pub struct Tables {
    pub rules: HeapRules,
    columns: Mutex<Vec<Arc<Columns>>>,
    grids: Mutex<Vec<Arc<Grid>>>,
    /// Held while solving, so that a second page waits for the answer instead of finding it too.
    solving: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The games of one build, with the most recently asked for first.
#[derive(Default)]
pub struct Shelf(Mutex<Vec<Arc<Tables>>>);

impl Shelf {
    pub(super) fn tables(&self, rules: HeapRules) -> Arc<Tables> {
        let mut games = lock(&self.0);
        let tables = match games.iter().position(|game| game.rules == rules) {
            Some(known) => games.remove(known),
            None => {
                let (columns, grids, solving) = Default::default();
                Arc::new(Tables { rules, columns, grids, solving })
            }
        };
        games.insert(0, tables.clone());
        let (mut count, mut bytes) = (0, 0);
        games.retain(|game| {
            (count, bytes) = (count + 1, bytes + game.bytes());
            let in_use = Arc::strong_count(game) > 1;
            (count <= IDLE_GAMES && bytes <= IDLE_BYTES) || (in_use && count <= 16 * IDLE_GAMES)
        });
        tables
    }
}

impl Tables {
    fn bytes(&self) -> usize {
        let cells: usize = lock(&self.columns).iter().map(|held| held.table().cells.len()).sum();
        let values: usize = lock(&self.grids).iter().map(|held| held.values.len()).sum();
        cells * size_of::<Cell>() + values * size_of::<u32>()
    }

    /// Only a game that extends Nim can be asked for pairs: in others there may be too few.
    pub fn columns(&self, wanted: Extent, context: &Context) -> Result<Arc<Columns>, Failure> {
        let suffices = |table: &LosingCells| {
            u64::from(table.columns) >= wanted.columns && table.cells.len() as u64 > wanted.pairs
        };
        let held = || lock(&self.columns).iter().find(|held| suffices(held.table())).cloned();
        if let Some(columns) = held() {
            return Ok(columns);
        }
        let _solving = lock(&self.solving);
        if let Some(columns) = held() {
            return Ok(columns);
        }
        // Doubling keeps the work of a long run of growing questions in proportion to the last.
        let doubled = lock(&self.columns).first().map_or(wanted, |held| Extent {
            columns: wanted.columns.max(2 * u64::from(held.table().columns)),
            pairs: wanted.pairs.max(2 * held.table().cells.len() as u64),
        });
        let by_pairs = wanted.pairs > 0;
        let size = |extent: Extent| if by_pairs { extent.pairs } else { extent.columns }.max(64);
        let class = [u32::from(by_pairs), size(wanted).ilog2()];
        let table =
            self.cached(("losing", class), size(wanted), suffices, context, || {
                match self.scan(size(doubled), by_pairs, context) {
                    Err(Failure::TooLarge { .. }) if size(doubled) > size(wanted) => {
                        self.scan(size(wanted), by_pairs, context)
                    }
                    outcome => outcome,
                }
            })?;
        let columns = Arc::new(Columns::new(table));
        *lock(&self.columns) = vec![columns.clone()];
        Ok(columns)
    }

    fn scan(
        &self,
        size: u64,
        by_pairs: bool,
        context: &Context,
    ) -> Result<Solved<Table<LosingCells>>, Failure> {
        // Each pair fills at most two columns, so the n-th starts before column 2n.
        let (width, enough) = match by_pairs {
            true => (size.saturating_mul(2), size.saturating_add(1)),
            // A stored table ends at its last cell, which may be a few columns short.
            false => (size.saturating_add(64), u64::MAX),
        };
        let mut job = Job::new(context, size);
        job.admit(u128::from(size) * size_of::<Cell>() as u128)?;
        let width = u32::try_from(width).map_err(|_| beyond_reach())?;
        let table = scan::scan(&self.rules, width, enough, &mut job)?;
        Job::new(context, size).certify(&self.rules, table, check_losing)
    }

    /// A table that holds `(x, y)`, where `x` should be the larger.
    pub fn grid(&self, x: u64, y: u64, context: &Context) -> Result<Arc<Grid>, Failure> {
        let suffices = |table: &GrundyTable| table.get(x, y).is_some();
        let held = || lock(&self.grids).iter().find(|held| suffices(held)).cloned();
        if let Some(grid) = held() {
            return Ok(grid);
        }
        let _solving = lock(&self.solving);
        if let Some(grid) = held() {
            return Ok(grid);
        }
        let (width, height) = (side_beyond(x)?, side_beyond(y)?);
        let area = u64::from(width) * u64::from(height);
        let grid = self.cached(("grundy", [width, height]), area, suffices, context, || {
            let table = grid::fill(&self.rules, width, height, &mut Job::new(context, 0))?;
            Job::new(context, 0).certify(&self.rules, table, check_grundy)
        })?;
        let (grid, mut grids) = (Arc::new(grid), lock(&self.grids));
        grids.retain(|old| old.height > height || old.get(width.into(), 0).is_some());
        grids.push(grid.clone());
        Ok(grid)
    }

    /// Only certified tables are kept on disk: the solvers alone are about as fast as reading.
    fn cached<T: Stored>(
        &self,
        (kind, class): (&str, [u32; 2]),
        cells: u64,
        suffices: impl Fn(&T) -> bool,
        context: &Context,
        solve: impl FnOnce() -> Result<Solved<Table<T>>, Failure>,
    ) -> Result<Solved<Table<T>>, Failure> {
        // A loop over ever new games must run out of steps, though no single table may cause that.
        // The page hears of it at its next step.
        let _ = meter::spend(cells.saturating_mul(10).min(context.limits.steps / 8) as usize);
        if cells < WORTH_CACHING || !context.certify {
            return solve();
        }
        // With the limits in the key, a warm run is refused whatever a cold one is.
        let Limits { steps, solver_memory, .. } = context.limits;
        let name = format!("{kind} {class:?} {steps} {solver_memory}");
        let kept = Table::<T>::load(&self.rules, &context.cache, &name);
        if let Some(table) = kept.filter(|table| suffices(&table.entries)) {
            return Ok(table);
        }
        let solved = solve()?;
        Table::store(&solved, &context.cache, &name);
        Ok(solved)
    }
}

/// The side of a table that holds `heap`: a power of two, or for large tables one and a half.
fn side_beyond(heap: u64) -> Result<u32, Failure> {
    let power = heap.saturating_add(1).checked_next_power_of_two().ok_or_else(beyond_reach)?;
    let side = if power > 2048 && heap < power / 4 * 3 { power / 4 * 3 } else { power };
    u32::try_from(side).map_err(|_| beyond_reach())
}
