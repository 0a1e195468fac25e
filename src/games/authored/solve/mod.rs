//! Solves games that an author defines, as far as each question needs.
//!
//! What one question solves is kept for the next. A question that fails leaves nothing behind.

mod grundy;
mod hunt;
mod retrograde;
#[cfg(test)]
mod tests;
mod values;

use std::rc::Rc;

pub use hunt::Aim;
use rustc_hash::FxHashMap;
pub use values::Finding;
use values::Hunting;

use crate::base::cache::{Cache, Key};
use crate::base::context::Context;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::Solved;
use crate::kernel::graph::{
    Bytes, Grundy, Label, Labelled, Rules, Search, Standing, Symmetry, Table, Until, View,
};

/// Searches from other starts are dropped once they hold this many positions in all.
const SEARCHES_KEPT: usize = 1 << 18;
/// A question that needs more positions than this is looked for in the cache, and shared out.
const MOST_UNAIDED: usize = 1000;

/// Rules that may have a name by their content.
pub trait Named: Rules {
    /// Gets ready for a large question. Gives a name for the rules as they then are, if they have one.
    fn prepare(&self) -> Option<blake3::Hash> {
        None
    }

    /// Whether the positions met since then mean the same to all rules of that name.
    fn is_as_prepared(&self) -> bool {
        false
    }

    /// Undoes [`Named::prepare`].
    fn relax(&self) {}

    /// Told that a limit which was reached has not ended the question.
    fn carry_on(&self) {}
}

pub type Answer<'a, R, L> = Solved<Labelled<'a, R, L>>;

/// Everything known about one game.
pub struct Solution<R: Named> {
    rules: Rc<R>,
    terms: Terms,
    view: View,
    standings: Growing<R, Standing>,
    grundies: Growing<R, Grundy>,
    hunting: Hunting<R>,
    symmetry: Symmetry<R::Position>,
    searches: FxHashMap<(R::Position, View), Search<R>>,
    searched: usize,
}

struct Terms {
    certify: bool,
    cache: Cache,
}

/// A table, with a hash of the positions that it has grown from, which fixes all that is in it.
struct Growing<R: Rules, L> {
    table: Table<R, L>,
    starts: blake3::Hasher,
}

impl<R: Named> Solution<R> {
    /// `view` is that of its Grundy values.
    pub fn new(rules: Rc<R>, view: View, context: &Context) -> Self {
        fn growing<R: Rules, L: Label>(rules: &Rc<R>, view: View) -> Growing<R, L> {
            let mut starts = blake3::Hasher::new();
            starts.update(format!("{view:?} {}", std::any::type_name::<L>()).as_bytes());
            Growing { table: Table::new(rules.clone(), view), starts }
        }
        Self {
            terms: Terms { certify: context.certify, cache: context.cache.clone() },
            view,
            standings: growing(&rules, if view == View::Parts { View::Positions } else { view }),
            grundies: growing(&rules, view),
            hunting: Hunting::new(&rules, view),
            symmetry: Symmetry::default(),
            searches: FxHashMap::default(),
            searched: 0,
            rules,
        }
    }

    /// `class` is what [`Solution::class`] gave.
    pub fn standing<'a>(&mut self, class: &'a R::Position) -> Result<Answer<'a, R, Standing>> {
        self.standings.label(&self.rules, class, &self.terms, retrograde::solve)
    }

    /// `class` is what [`Solution::class`] gave.
    pub fn grundy<'a>(&mut self, class: &'a R::Position) -> Result<Answer<'a, R, Grundy>> {
        self.grundies.label(&self.rules, class, &self.terms, grundy::solve)
    }

    /// Searches among real positions, whatever `canonical` says.
    pub fn search(&mut self, start: &R::Position, until: Until<R::Position>) -> Result<&Search<R>> {
        self.resume((start.clone(), View::Positions), until)
    }

    /// The complete search among classes, which are single positions if there is no `canonical`.
    pub fn classes(&mut self, start: &R::Position) -> Result<&Search<R>> {
        let view = if self.view == View::Classes { View::Classes } else { View::Positions };
        let class = self.class(start)?;
        self.resume((class, view), Until::Complete)
    }

    /// The representative of `of`, once the kernel agrees that it may stand for it.
    pub fn class(&mut self, of: &R::Position) -> Result<R::Position> {
        if self.terms.certify && self.view == View::Classes {
            let result = self.symmetry.certify(&*self.rules, of);
            // A name that the rules read may get its first value before the next question.
            self.rules.relax();
            result?;
        }
        self.rules.class(of)
    }

    fn resume(
        &mut self,
        key: (R::Position, View),
        until: Until<R::Position>,
    ) -> Result<&Search<R>> {
        let mut search = match self.searches.remove(&key) {
            Some(search) => {
                self.searched -= search.found().len();
                search
            }
            None => Search::new(self.rules.clone(), key.1, key.0.clone())?,
        };
        if self.searched > SEARCHES_KEPT {
            self.searches.clear();
            self.searched = 0;
        }
        let result = match until {
            Until::Complete => self.complete(&mut search, key.1),
            until => search.advance(until),
        };
        self.rules.relax();
        self.searched += search.found().len();
        let search = self.searches.entry(key).or_insert(search);
        result.map(|()| &*search)
    }

    fn complete(&self, search: &mut Search<R>, view: View) -> Result<()> {
        search.advance(Until::Exceeds(MOST_UNAIDED))?;
        if search.is_complete() {
            return Ok(());
        }
        let mut question = blake3::Hasher::new();
        question.update(format!("{view:?} search from {}", search.found().len()).as_bytes());
        let key = key_of(&*self.rules, &mut question, &search.found()[0]);
        let before = meter::steps_left();
        if let Some(steps) = key.map_or(Ok(None), |key| search.load(&self.terms.cache, key))? {
            return settle_up(before, steps);
        }
        search.advance(Until::Complete)?;
        if let Some(key) = key.filter(|_| self.rules.is_as_prepared()) {
            search.store(&self.terms.cache, key, before - meter::steps_left());
        }
        Ok(())
    }
}

type Solver<R, L> = fn(&Table<R, L>) -> Result<Vec<L>>;

impl<R: Named, L: Label> Growing<R, L> {
    /// Looks `position` up, first solving all that it leads to if it is new.
    fn label<'a>(
        &mut self,
        rules: &R,
        position: &'a R::Position,
        terms: &Terms,
        solve: Solver<R, L>,
    ) -> Result<Answer<'a, R, L>> {
        self.label_within(rules, position, terms, solve, usize::MAX)?
            .ok_or_else(|| Fault::unknown("this position was left unsolved"))
    }

    /// Gives up if that takes over `most` new positions.
    fn label_within<'a>(
        &mut self,
        rules: &R,
        position: &'a R::Position,
        terms: &Terms,
        solve: Solver<R, L>,
        most: usize,
    ) -> Result<Option<Answer<'a, R, L>>> {
        if let Some(known) = self.table.get(position) {
            return Ok(Some(known));
        }
        let result = self.grow(rules, position, terms, solve, most);
        rules.relax();
        self.table.withdraw();
        result?;
        Ok(self.table.get(position).inspect(|_| add_position(&mut self.starts, position)))
    }

    fn grow(
        &mut self,
        rules: &R,
        start: &R::Position,
        Terms { certify, cache }: &Terms,
        solve: Solver<R, L>,
        most: usize,
    ) -> Result<()> {
        let table = &mut self.table;
        let first = table.labels().len();
        let is_small = table.explore(start, MOST_UNAIDED.min(most))?;
        // An attempt must not find in the cache a table that it would itself give up on.
        let key = || key_of(rules, self.starts.clone().update(&most.to_le_bytes()), start);
        let key = (!is_small && most > MOST_UNAIDED).then(key).flatten();
        let before = meter::steps_left();
        if let Some(steps) = key.map_or(Ok(None), |key| table.load(cache, key))? {
            return settle_up(before, steps);
        }
        if !table.explore(start, most)? {
            return Ok(());
        }
        let labels = solve(table)?;
        if *certify {
            table.certify(&labels)?
        } else {
            table.assume(&labels)
        }
        if let Some(key) = key.filter(|_| rules.is_as_prepared()) {
            table.store(cache, key, first, before - meter::steps_left());
        }
        Ok(())
    }
}

fn add_position(hasher: &mut blake3::Hasher, position: &impl Bytes) {
    let mut bytes = Vec::new();
    position.write(&mut bytes);
    hasher.update(&bytes);
}

fn key_of<R: Named>(rules: &R, question: &mut blake3::Hasher, start: &R::Position) -> Option<Key> {
    add_position(question, start);
    question
        .update(rules.prepare()?.as_bytes())
        .update(format!("{:?}", meter::limits()).as_bytes());
    Some(Key::new("game/1", question.finalize().as_bytes()))
}

/// Leaves the meter as solving did, so that no verdict depends on the cache.
fn settle_up(before: i64, steps: i64) -> Result<()> {
    let owed = steps - (before - meter::steps_left());
    meter::grant(owed.min(0).unsigned_abs());
    meter::spend(owed.max(0) as usize)
}
