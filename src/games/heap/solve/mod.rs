//! Games on two heaps: finds a table that settles each question, and has the kernel read it.

mod bits;
mod grid;
mod job;
mod scan;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use tables::Shelf;
use tables::{Extent, Tables};

use crate::base::context::Context;
use crate::kernel::heap::{Columns, winning_moves};
use crate::kernel::rules::heap::HeapRules;
use crate::kernel::{Failure, Refusal};

/// Up to this area a rectangle is the surest way to an answer, whatever the rays.
const SMALL_AREA: u64 = 1 << 16;
/// The search for pairs always goes this many columns past the last one found.
const PATIENCE: u64 = 1 << 14;

pub struct HeapGame {
    tables: Arc<Tables>,
    /// The same game with its heaps exchanged, since a table is cheaper one way round.
    mirrored: Arc<Tables>,
    extends_nim: bool,
}

impl HeapGame {
    /// Shares its tables with every other game of the same rules on the shelf.
    pub fn new(rules: HeapRules, shelf: &Shelf) -> Self {
        Self {
            extends_nim: rules.extends_nim(),
            mirrored: shelf.tables(rules.mirrored()),
            tables: shelf.tables(rules),
        }
    }

    pub fn rules(&self) -> &HeapRules {
        &self.tables.rules
    }

    pub fn grundy(&self, x: u64, y: u64, context: &Context) -> Result<u32, Failure> {
        let (tables, long, short) =
            if x >= y { (&self.tables, x, y) } else { (&self.mirrored, y, x) };
        tables.grid(long, short, context)?.grundy(self.rules(), (x, y)).ok_or_else(unsettled)
    }

    pub fn losing(&self, x: u64, y: u64, context: &Context) -> Result<bool, Failure> {
        let is_small = x.saturating_add(1).saturating_mul(y.saturating_add(1)) <= SMALL_AREA;
        let by_columns = [(&self.tables, x), (&self.mirrored, y)]
            .into_iter()
            .filter(|(tables, _)| tables.rules.least_vertical().is_some())
            .min_by_key(|&(_, column)| column)
            .filter(|_| self.extends_nim || !is_small);
        let Some((tables, last)) = by_columns else { return Ok(self.grundy(x, y, context)? == 0) };
        let extent = Extent { columns: last.saturating_add(1), pairs: 0 };
        tables.columns(extent, context)?.loses(self.rules(), (x, y)).ok_or_else(unsettled)
    }

    /// The losing positions one move away, in order.
    pub fn winning_moves(
        &self,
        x: u64,
        y: u64,
        context: &Context,
    ) -> Result<Vec<(u64, u64)>, Failure> {
        // Asking this first refuses a position that is too large, and sizes the table once.
        if self.losing(x, y, context)? {
            return Ok(Vec::new());
        }
        if self.extends_nim {
            let extent = Extent { columns: x.min(y) + 1, pairs: 0 };
            let columns = self.tables.columns(extent, context)?;
            return columns.winning_moves(self.rules(), (x, y)).ok_or_else(unsettled);
        }
        let mut job = job::Job::new(context, 0);
        winning_moves(self.rules(), (x, y), |(a, b)| {
            job.spend(20)?;
            self.losing(a, b, context)
        })
    }

    /// A table whose [`Columns::pairs`] has at least `count` entries.
    pub fn pairs(&self, count: u64, context: &Context) -> Result<Arc<Columns>, Failure> {
        if self.extends_nim {
            return self.tables.columns(Extent { columns: 0, pairs: count }, context);
        }
        let Some(per_column) = self.rules().least_vertical() else {
            return Err(Failure::Invalid(
                "this game has no first pairs: without a ray (0, v), one value of a may lose \
                 with infinitely many values of b"
                    .into(),
            ));
        };
        let mut width = count / u64::from(per_column) + 1;
        loop {
            let columns = self.tables.columns(Extent { columns: width, pairs: 0 }, context)?;
            // Go by `width`, not by the table, which another page may have made larger.
            let found = columns.pairs().partition_point(|pair| u64::from(pair[0]) < width);
            if found as u64 >= count {
                return Ok(columns);
            }
            let last = columns.pairs()[..found].last().map_or(0, |pair| u64::from(pair[0]));
            if width > 4 * last + PATIENCE {
                return Err(Failure::Invalid(format!(
                    "{count} pairs were asked for, but this game has {found} with a < {width}, \
                     and may have no more"
                )));
            }
            width *= 2;
        }
    }
}

#[cold]
fn unsettled() -> Failure {
    Failure::Refused(Refusal("its table does not hold this position".into()))
}
