//! Questions to the solved tables.

use std::sync::Arc;

use super::Table;
use super::bits::subsets;
use crate::kernel::Solved;
use crate::kernel::fox::Totals;
use crate::kernel::rules::fox::{Position, Rules, Side, each};

/// The tables for every flock size from none up to some number of geese.
///
/// A question about a larger flock than that is a bug in the caller.
#[derive(Clone)]
pub struct Solution {
    pub(super) tables: Vec<Arc<Solved<Table>>>,
}

impl Solution {
    pub fn rules(&self) -> &Rules {
        &self.tables[0].rules
    }

    pub fn most_geese(&self) -> usize {
        self.tables.len() - 1
    }

    pub fn totals(&self, geese: usize) -> Totals {
        self.tables[geese].totals
    }

    pub fn census(&self) -> Census {
        Census { tables: self.tables.clone() }
    }

    /// Plies to the trap under best play, or None if the fox can stay free.
    pub fn distance(&self, position: Position) -> Option<u16> {
        let plies = |geese: u64, fox| self.tables[geese.count_ones() as usize].plies(geese, fox);
        if position.to_move == Side::Geese {
            return plies(position.geese, position.fox);
        }
        let mut slowest = Some(0);
        self.rules().fox_moves(position.geese, position.fox, |geese, fox| {
            slowest = slowest.and_then(|slowest| Some(slowest.max(plies(geese, fox)? + 1)));
        });
        slowest
    }

    /// The geese hurry. The fox escapes if it can and otherwise delays, and eats when that costs
    /// nothing. Other ties go to the first of the rules' moves.
    pub fn best_move(&self, position: Position) -> Option<Position> {
        self.rules().moves(position).into_iter().min_by_key(|&next| {
            let plies = self.distance(next).map_or(i32::MAX, i32::from);
            (if position.to_move == Side::Geese { plies } else { -plies }, next.flock_size())
        })
    }

    /// Best play from `start` to the trap, both included, or None if the fox can stay free.
    pub fn line(&self, start: Position) -> Option<Vec<Position>> {
        let length = usize::from(self.distance(start)?) + 1;
        Some(
            std::iter::successors(Some(start), |&last| self.best_move(last)).take(length).collect(),
        )
    }
}

/// How many arrangements the geese win, for every flock size up to some number of geese.
pub struct Census {
    pub(super) tables: Vec<Arc<Solved<Table>>>,
}

impl Census {
    pub fn wins(&self, geese: usize, to_move: Side) -> Option<u64> {
        let totals = self.tables.get(geese)?.totals;
        Some(match to_move {
            Side::Geese => totals.wins_geese_to_move,
            Side::Fox => totals.wins_fox_to_move,
        })
    }
}

/// Every arrangement of this many geese, in a fixed order.
pub fn positions(
    rules: &Rules,
    geese: usize,
    to_move: Side,
) -> impl Iterator<Item = Position> + use<> {
    let points = rules.board().points();
    subsets(rules.board().size(), geese).flat_map(move |geese| {
        each(points & !geese).map(move |fox| Position { geese, fox, to_move })
    })
}
