//! Which statements a claim rests on, for its evidence.
//!
//! A statement rests on those that last assigned the names that it read. A change to an older
//! value is filed under the statement that made or last changed it. So whatever can reach a value
//! rests on every change to it, by any route.

use std::sync::Arc;

use super::{Engine, Evidence};
use crate::base::fault::Result;
use crate::base::source::Span;
use crate::lang::code::Purpose;
use crate::lang::value::journal::{self, Statement};

/// How many definitions a claim's own evidence names.
const NEAREST: usize = 24;

/// What a claim rests on.
#[derive(Default)]
pub struct Grounds {
    pub evidence: Evidence,
    pub definitions: Definitions,
}

/// The source of the code that a claim used, in the order that it ran. A page publishes each
/// piece once, so that its size grows with the page and not with its square.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub nearest: Vec<Arc<str>>,
    /// How many came before those.
    pub earlier_count: usize,
    /// Those of the earlier ones that no claim above has used.
    pub first_used: Vec<Arc<str>>,
}

#[derive(Default)]
struct Entry {
    source: Arc<str>,
    is_claim: bool,
    evidence: Evidence,
    /// What it read, and the later code that changed a value of its making.
    leans_on: Vec<Statement>,
    is_published: bool,
    /// The last claim to have come across it.
    seen_by: Statement,
}

pub struct History(Vec<Entry>);

impl Default for History {
    fn default() -> Self {
        Self(vec![Entry::default()])
    }
}

impl Engine {
    /// Runs the page's next piece of code, and files what it read, changed and used.
    pub(super) fn record<T>(
        &self,
        source: &str,
        purpose: Purpose,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Statement)> {
        let statement = self.history.borrow().0.len() as Statement;
        let entry = Entry {
            source: source.trim_end().into(),
            is_claim: purpose == Purpose::Claim,
            ..Entry::default()
        };
        self.history.borrow_mut().0.push(entry);
        let outer_watches = self.watches.take();
        let ((result, evidence), touched) = journal::run_as(statement, || {
            self.apart(|| {
                let result = work();
                let watches = self.watches.replace(outer_watches);
                watches.iter().filter_map(|watch| watch.vacuity()).for_each(|flaw| self.flaw(flaw));
                result
            })
        });
        let History(entries) = &mut *self.history.borrow_mut();
        touched
            .amended
            .iter()
            .for_each(|&earlier| entries[earlier as usize].leans_on.push(statement));
        entries[statement as usize].evidence = evidence;
        entries[statement as usize].leans_on.extend(touched.read);
        result.map(|result| (result, statement))
    }
}

impl History {
    /// Fails if the claim, whose code is at `place`, rests on something that shows nothing.
    pub(super) fn grounds(
        &mut self,
        claim: Statement,
        place: Span,
        is_tested: bool,
    ) -> Result<Grounds> {
        let mut evidence = self.0[claim as usize].evidence.clone();
        if let Some(flaw) = evidence.flaw.take() {
            return Err(flaw);
        }
        let used = self.behind(claim);
        for entry in used.iter().map(|&at| &self.0[at]).filter(|entry| !entry.evidence.is_empty()) {
            let mut own = entry.evidence.clone();
            // Another claim's flaw has failed that claim, and its trials have given it its verdict.
            if entry.is_claim {
                (own.flaw, own.trials) = Default::default();
            }
            if let Some(flaw) = own.flaw {
                return Err(flaw.moved_to(place, "it rests on this"));
            }
            evidence.absorb(&own);
        }
        if let Some(misuse) = evidence.dropped_trial(place).filter(|_| !is_tested) {
            return Err(misuse);
        }
        let (earlier, nearest) = used.split_at(used.len().saturating_sub(NEAREST));
        let mut publish = |&at: &usize| {
            (!std::mem::replace(&mut self.0[at].is_published, true))
                .then(|| self.0[at].source.clone())
        };
        let definitions = Definitions {
            first_used: earlier.iter().filter_map(&mut publish).collect(),
            earlier_count: earlier.len(),
            nearest: nearest.iter().map(|&at| self.0[at].source.clone()).collect(),
        };
        Ok(Grounds { evidence, definitions })
    }

    /// All that a claim leans on, however indirectly, in the order that it ran.
    fn behind(&mut self, claim: Statement) -> Vec<usize> {
        let mut pending = vec![claim];
        let mut found = Vec::new();
        while let Some(statement) = pending.pop() {
            let entry = &mut self.0[statement as usize];
            if std::mem::replace(&mut entry.seen_by, claim) != claim {
                pending.extend(&entry.leans_on);
                found.extend((statement != claim).then_some(statement as usize));
            }
        }
        found.sort();
        found
    }
}
