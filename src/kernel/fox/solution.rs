//! Questions to the solved tables. They hold the geese's turns, and the rules give the rest.

use std::sync::Arc;

use super::{Index, Table, Totals, require, require_game};
use crate::kernel::rules::fox::{Position, Rules, Side};
use crate::kernel::{Refusal, Solved};

/// The tables of one game, for every flock size from none up to some number of geese.
///
/// A question about a larger flock than that is a bug in the caller.
pub struct Solution<I> {
    tables: Vec<Arc<Solved<Table<I>>>>,
}

impl<I: Index> Solution<I> {
    pub fn new(rules: &Rules, tables: Vec<Arc<Solved<Table<I>>>>) -> Result<Self, Refusal> {
        require(!tables.is_empty(), "there are no tables")?;
        require_game(rules, tables.iter().map(|table| &***table))?;
        Ok(Self { tables })
    }

    #[cfg(test)]
    pub fn tables(&self) -> &[Arc<Solved<Table<I>>>] {
        &self.tables
    }

    pub fn is_certified(&self) -> bool {
        self.tables.iter().all(|table| table.is_certified())
    }

    pub fn rules(&self) -> &Rules {
        &self.tables[0].rules
    }

    pub fn most_geese(&self) -> usize {
        self.tables.len() - 1
    }

    pub fn totals(&self, geese: usize) -> Totals {
        self.tables[geese].totals
    }

    pub fn census(&self) -> Census<I> {
        Census(Self { tables: self.tables.clone() })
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

    pub fn winner(&self, position: Position) -> Side {
        if self.distance(position).is_some() { Side::Geese } else { Side::Fox }
    }

    /// Whether a position has the winner and the distance, of those that are given.
    pub fn has(&self, position: Position, winner: Option<Side>, distance: Option<usize>) -> bool {
        let plies = self.distance(position);
        winner.is_none_or(|side| (side == Side::Geese) == plies.is_some())
            && distance.is_none_or(|distance| plies.map(usize::from) == Some(distance))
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
pub struct Census<I>(Solution<I>);

impl<I: Index> Census<I> {
    pub fn is_certified(&self) -> bool {
        self.0.is_certified()
    }

    pub fn wins(&self, geese: usize, to_move: Side) -> Option<u64> {
        let totals = self.0.tables.get(geese)?.totals;
        Some(match to_move {
            Side::Geese => totals.wins_geese_to_move,
            Side::Fox => totals.wins_fox_to_move,
        })
    }
}
