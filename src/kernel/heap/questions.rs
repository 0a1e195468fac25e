//! Questions to the solved tables.
//!
//! Each names its game, and gets `None` from a table that does not settle it. Exchanging the heaps
//! in both a position and the rays changes no value, so a table also serves its game's mirror image.

use super::{Cell, GrundyTable, LosingCells, Table};
use crate::kernel::Solved;
use crate::kernel::rules::heap::HeapRules;

type Position = (u64, u64);

impl<T> Table<T> {
    /// What `read` finds at a position of this table's game that stands for `(x, y)` of `game`.
    fn look_up<V>(
        &self,
        game: &HeapRules,
        (x, y): Position,
        read: impl Fn(u64, u64) -> Option<V>,
    ) -> Option<V> {
        let direct = read(x, y).filter(|_| self.rules == *game);
        direct.or_else(|| read(y, x).filter(|_| self.rules.is_mirror_of(game)))
    }
}

impl Table<GrundyTable> {
    pub fn grundy(&self, game: &HeapRules, position: Position) -> Option<u32> {
        self.look_up(game, position, |x, y| self.get(x, y))
    }
}

/// The losing positions in a game's first columns.
#[derive(Debug)]
pub struct Columns {
    table: Solved<Table<LosingCells>>,
    /// Whether the cells below the diagonal are left out.
    is_folded: bool,
    /// The pairs, unless they are all the cells but (0, 0), as they are in a folded table.
    selected: Option<Vec<Cell>>,
}

impl Columns {
    pub fn new(table: Solved<Table<LosingCells>>) -> Self {
        let is_folded = table.rules.extends_nim();
        let select = || table.cells.iter().copied().filter(|&[x, y]| 0 < x && x <= y).collect();
        Self { is_folded, selected: (!is_folded).then(select), table }
    }

    pub fn table(&self) -> &Solved<Table<LosingCells>> {
        &self.table
    }

    /// The losing cells with `0 < x <= y`, in order.
    pub fn pairs(&self) -> &[Cell] {
        self.selected.as_deref().unwrap_or(&self.table.cells[1..])
    }

    /// No pair after the first `count` starts below this. A folded table has one to a column.
    pub fn floor_after(&self, count: usize) -> u64 {
        let last = self.pairs()[..count].last().map_or(0, |pair| u64::from(pair[0]));
        last + u64::from(self.is_folded)
    }

    pub fn loses(&self, game: &HeapRules, position: Position) -> Option<bool> {
        self.table.look_up(game, position, |x, y| {
            let is_covered = x < self.table.columns.into() && (x <= y || !self.is_folded);
            let order = |&cell: &Cell| widen(cell).cmp(&(x, y));
            is_covered.then(|| self.table.cells.binary_search_by(order).is_ok())
        })
    }

    /// As [`winning_moves`], but in a time that goes by the smaller heap. It takes a folded table.
    pub fn winning_moves(&self, game: &HeapRules, (x, y): Position) -> Option<Vec<Position>> {
        // No move makes a heap larger, so each leads to one of these columns, or to a mirror image.
        let last = x.min(y);
        if !self.is_folded || self.table.rules != *game || last >= self.table.columns.into() {
            return None;
        }
        let near = self.table.cells.iter().copied().map(widen).take_while(|&(a, _)| a <= last);
        let both_ways = near.flat_map(|(a, b)| [(a, b), (b, a)]);
        Some(in_order(both_ways.filter(|&to| game.allows((x, y), to)).collect()))
    }
}

/// The losing positions one move away, in order.
pub fn winning_moves<E>(
    game: &HeapRules,
    (x, y): Position,
    mut loses: impl FnMut(Position) -> Result<bool, E>,
) -> Result<Vec<Position>, E> {
    let mut found = Vec::new();
    for next in game.moves(x, y) {
        if loses(next)? {
            found.push(next);
        }
    }
    Ok(in_order(found))
}

fn widen([x, y]: Cell) -> Position {
    (x.into(), y.into())
}

fn in_order(mut positions: Vec<Position>) -> Vec<Position> {
    positions.sort_unstable();
    positions.dedup();
    positions
}
