//! What the fox's captures are worth, from the tables for smaller flocks.

use super::Table;
use crate::kernel::fox::Index;
use crate::kernel::rules::fox::{Jump, Point, Points, Rules, contains, each};

/// A jump, as seen from the goose that it takes.
struct Leap {
    from: Point,
    onto: Point,
    ends: Points,
}

pub struct Captures<'a> {
    rules: &'a Rules,
    smaller: &'a [&'a Table],
    over: Vec<Vec<Leap>>,
}

/// The points from which the fox can capture, for one flock.
#[derive(Default)]
pub struct Prospects {
    pub any: Points,
    /// From these, some capture leaves the geese without a win.
    pub escapes: Points,
}

impl<'a> Captures<'a> {
    pub fn new(rules: &'a Rules, smaller: &'a [&'a Table]) -> Self {
        let mut over: Vec<Vec<Leap>> = each(rules.board().points()).map(|_| Vec::new()).collect();
        for from in each(rules.board().points()) {
            for &Jump { over: goose, onto } in &rules.exits(from).jumps {
                over[goose].push(Leap { from, onto, ends: 1 << from | 1 << onto });
            }
        }
        Self { rules, smaller, over }
    }

    /// Tells `lasts` of each capture: where the fox starts, and plies to the trap once it lands.
    #[inline(always)]
    pub fn weigh(&self, flock: Points, mut lasts: impl FnMut(Point, u16)) -> Prospects {
        let mut prospects = Prospects::default();
        let Some(table) = self.smaller.last() else { return prospects };
        let size = self.rules.board().size();
        for goose in each(flock) {
            let rest = flock ^ 1 << goose;
            let (row, symmetry) = table.index.locate(rest);
            let symmetry = &table.symmetries[symmetry];
            for leap in self.over[goose].iter().filter(|leap| leap.ends & flock == 0) {
                let mut plies = table.cells.get(row * size + symmetry[leap.onto]);
                if self.rules.options().chain_jumps && plies != 0 {
                    plies = self.jumping_on(rest, leap.onto, plies).unwrap_or(0);
                }
                prospects.any |= 1 << leap.from;
                prospects.escapes |= Points::from(plies == 0) << leap.from;
                lasts(leap.from, plies);
            }
        }
        prospects
    }

    /// The longest that the fox can last by stopping here or jumping on; None if it escapes.
    fn jumping_on(&self, flock: Points, fox: Point, stopping: u16) -> Option<u16> {
        let mut slowest = stopping;
        for &Jump { over, onto } in &self.rules.exits(fox).jumps {
            if contains(flock, over) && !contains(flock, onto) {
                let rest = flock ^ 1 << over;
                let plies = self.smaller[rest.count_ones() as usize].plies(rest, onto)?;
                slowest = slowest.max(self.jumping_on(rest, onto, plies)?);
            }
        }
        Some(slowest)
    }
}
