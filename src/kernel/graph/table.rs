//! Tables of labelled positions.
//!
//! A table grows by a region: a new position, and all that it leads to that has no label. Labels
//! for a region are accepted when each is the one that follows from the labels after its moves.
//! Accepted labels never change.

use std::rc::Rc;

use super::{Ending, Expansion, Id, Label, Positions, Rules, View, refusal, stored};
use crate::base::cache::{Cache, Key};
use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::{Cached, Checked, Solved};

/// Among parts, this ends each move. No position has it for an id.
pub const END_OF_MOVE: Id = Id::MAX;

/// The moves of the positions that have no label yet, as the rules gave them. The region's
/// position `at` has the id `first + at`.
pub struct Region {
    pub view: View,
    pub is_misere: bool,
    pub first: usize,
    outcomes: Vec<Option<Ending>>,
    ends: Vec<usize>,
    targets: Vec<Id>,
}

impl Region {
    fn new(view: View, is_misere: bool, first: usize) -> Self {
        Self { view, is_misere, first, outcomes: Vec::new(), ends: vec![0], targets: Vec::new() }
    }

    pub fn size(&self) -> usize {
        self.outcomes.len()
    }

    pub fn outcome(&self, at: usize) -> Option<Ending> {
        self.outcomes[at]
    }

    pub fn moves(&self, at: usize) -> &[Id] {
        &self.targets[self.ends[at]..self.ends[at + 1]]
    }
}

/// The statement that a position of a game has a label.
pub struct Labelled<'a, R: Rules, L> {
    rules: Rc<R>,
    position: &'a R::Position,
    label: L,
}

impl<R: Rules, L: Copy> Labelled<'_, R, L> {
    /// The label, for a caller who names the game and the position that it is about.
    pub fn label_of(&self, rules: &Rc<R>, position: &R::Position) -> Result<L> {
        if Rc::ptr_eq(&self.rules, rules) && self.position == position {
            Ok(self.label)
        } else {
            Err(refusal("it answers another question"))
        }
    }
}

/// In a table, the later one prevails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Checked,
    Cached,
    Assumed,
}

impl Origin {
    pub(super) fn vouch<'a, R: Rules, L>(
        self,
        rules: &Rc<R>,
        position: &'a R::Position,
        label: L,
    ) -> Solved<Labelled<'a, R, L>> {
        let fact = Labelled { rules: rules.clone(), position, label };
        match self {
            Self::Checked => Solved::Certified(Checked(fact)),
            Self::Cached => Solved::Cached(Cached(fact)),
            Self::Assumed => Solved::Uncertified(fact),
        }
    }
}

pub struct Table<R: Rules, L> {
    rules: Rc<R>,
    positions: Positions<R::Position>,
    labels: Vec<L>,
    region: Region,
    origin: Origin,
}

impl<R: Rules, L: Label> Table<R, L> {
    pub fn new(rules: Rc<R>, view: View) -> Self {
        let region = Region::new(view, rules.is_misere(), 0);
        Self {
            rules,
            positions: Positions::default(),
            labels: Vec::new(),
            region,
            origin: Origin::Checked,
        }
    }

    pub fn get<'a>(&self, position: &'a R::Position) -> Option<Solved<Labelled<'a, R, L>>> {
        let label = *self.labels.get(self.positions.find(position)? as usize)?;
        Some(self.origin.vouch(&self.rules, position, label))
    }

    pub fn show(&self, id: Id) -> String {
        self.rules.show(&self.positions.list()[id as usize])
    }

    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    pub fn region(&self) -> &Region {
        &self.region
    }

    fn is_explored(&self) -> bool {
        self.labels.len() + self.region.size() == self.positions.list().len()
    }

    /// Adds a position to the region, and follows moves until it has found over `most`. Says
    /// whether it is complete. A fault empties the region, which may hold half a position's moves.
    pub fn explore(&mut self, start: &R::Position, most: usize) -> Result<bool> {
        self.positions.add(&*self.rules, start.clone())?;
        let result = self.follow_moves(most);
        self.rules.rest();
        result.inspect_err(|_| self.withdraw()).map(|()| self.is_explored())
    }

    fn follow_moves(&mut self, most: usize) -> Result<()> {
        let mut expansion = Expansion::default();
        while !self.is_explored() && self.positions.list().len() - self.region.first <= most {
            let Self { rules, positions, region, .. } = self;
            rules.expand_first(
                &positions.list()[region.first + region.size()..],
                region.view,
                &mut expansion,
            )?;
            meter::spend(expansion.next.len())?;
            for next in expansion.next.drain(..) {
                region
                    .targets
                    .push(next.map_or(Ok(END_OF_MOVE), |next| positions.add(&**rules, next))?);
            }
            region.outcomes.push(expansion.outcome);
            region.ends.push(region.targets.len());
        }
        Ok(())
    }

    /// Forgets the region, and any of its positions that have no label.
    pub fn withdraw(&mut self) {
        self.positions.truncate(self.labels.len());
        self.region = Region::new(self.region.view, self.region.is_misere, self.labels.len());
    }

    /// Gives the region the labels `new`, if they are right.
    pub fn certify(&mut self, new: &[L]) -> Result<()> {
        if !self.is_explored() || new.len() != self.region.size() {
            return Err(refusal("it does not have one value for each position"));
        }
        let first = self.region.first;
        let label_of = |id: Id| {
            self.labels.get(id as usize).copied().unwrap_or_else(|| new[id as usize - first])
        };
        for (at, claimed) in new.iter().enumerate() {
            let required = L::required(&self.region, at, label_of)?;
            if required != *claimed {
                let position = self.show((first + at) as Id);
                return Err(refusal(format!("{position} has {claimed:?}, not {required:?}")));
            }
        }
        self.extend(new, Origin::Checked);
        Ok(())
    }

    /// Takes the labels on trust, for `--no-certify`.
    pub fn assume(&mut self, new: &[L]) {
        self.extend(new, Origin::Assumed);
    }

    fn extend(&mut self, new: &[L], origin: Origin) {
        self.labels.extend_from_slice(new);
        self.origin = self.origin.max(origin);
        self.withdraw();
    }

    /// Keeps the labels from the id `first` on in the cache, if none was assumed.
    pub fn store(&self, cache: &Cache, key: Key, first: usize, steps: i64) {
        if self.origin != Origin::Assumed {
            stored::store(
                cache,
                key,
                steps,
                &self.positions.list()[first..],
                &self.labels[first..],
            );
        }
    }

    /// Labels the region from the cache, which is trusted, and gives the steps that it took.
    pub fn load(&mut self, cache: &Cache, key: Key) -> Result<Option<i64>> {
        let loaded =
            stored::load(cache, key, &*self.rules, &mut self.positions, self.labels.len())?;
        Ok(loaded.map(|(labels, steps)| {
            self.extend(&labels, Origin::Cached);
            steps
        }))
    }
}
