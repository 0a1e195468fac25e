//! Values that are shown by a part of a game.
//!
//! A strategy is a list of positions, each after those that it relies on: one good move where its
//! player is to move, and every reply where the opponent is. The kernel asks the rules for the moves
//! of each, and bounds its value by the bounds that it has so far. Of a position that has not been
//! listed it knows nothing, so by induction along the list every bound is true, even among loops.

use std::rc::Rc;

use super::stored::{self, Bytes};
use super::table::{Labelled, Origin};
use super::{Ending, Expansion, Positions, Rules, View};
use crate::base::cache::{Cache, Key};
use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::Solved;

/// The worst and the best that a position may be for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: Ending,
    pub high: Ending,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { low: Ending::Loss, high: Ending::Win };

    pub fn exactly(value: Ending) -> Self {
        Self { low: value, high: value }
    }
}

pub struct Strategy<R: Rules> {
    rules: Rc<R>,
    positions: Positions<R::Position>,
    bounds: Vec<Bounds>,
    origin: Origin,
}

impl<R: Rules> Strategy<R> {
    pub fn new(rules: Rc<R>) -> Self {
        Self { rules, positions: Positions::default(), bounds: Vec::new(), origin: Origin::Checked }
    }

    pub fn bounds(&self, position: &R::Position) -> Bounds {
        self.positions.find(position).map_or(Bounds::UNKNOWN, |id| self.bounds[id as usize])
    }

    pub fn get<'a>(&self, position: &'a R::Position) -> Solved<Labelled<'a, R, Bounds>> {
        self.origin.vouch(&self.rules, position, self.bounds(position))
    }

    /// Learns all that the list shows.
    pub fn follow(&mut self, list: &[R::Position]) -> Result<()> {
        let mut expansion = Expansion::default();
        let result = (0..list.len()).try_for_each(|at| {
            self.rules.expand_first(&list[at..], View::Positions, &mut expansion)?;
            meter::spend(expansion.next.len())?;
            self.record(list[at].clone(), self.implied_by(&expansion))
        });
        self.rules.rest();
        result
    }

    fn implied_by(&self, expansion: &Expansion<R::Position>) -> Bounds {
        match expansion.outcome {
            Some(value) => return Bounds::exactly(value),
            None if expansion.next.is_empty() && self.rules.is_misere() => {
                return Bounds::exactly(Ending::Win);
            }
            None => {}
        }
        let mut best = Bounds::exactly(Ending::Loss);
        for next in expansion.next.iter().flatten() {
            let Bounds { low, high } = self.bounds(next);
            best.low = best.low.max(high.for_opponent());
            best.high = best.high.max(low.for_opponent());
        }
        best
    }

    fn record(&mut self, position: R::Position, bounds: Bounds) -> Result<()> {
        let id = self.positions.add(&*self.rules, position)? as usize;
        self.bounds.resize(self.positions.list().len(), Bounds::UNKNOWN);
        self.bounds[id] = bounds;
        Ok(())
    }

    /// Keeps what is known of the listed positions in the cache, with the steps that it took.
    pub fn store(&self, cache: &Cache, key: Key, list: &[R::Position], steps: i64) {
        let bounds: Vec<_> = list.iter().map(|position| self.bounds(position)).collect();
        stored::store(cache, key, steps, list, &bounds);
    }

    /// Learns from the cache, which is trusted, and gives the steps that it took.
    pub fn load(&mut self, cache: &Cache, key: Key) -> Result<Option<i64>> {
        let Some(entry) = cache.load(key.certified()) else { return Ok(None) };
        let bytes = &mut &entry[..];
        let (steps, count) = i64::read(bytes).zip(usize::read(bytes)).ok_or_else(stored::unfit)?;
        self.origin = Origin::Cached;
        for _ in 0..count {
            let read = R::Position::read(bytes).zip(Bounds::read(bytes));
            let (position, bounds) = read.ok_or_else(stored::unfit)?;
            self.record(position, bounds)?;
        }
        Ok(Some(steps))
    }
}
