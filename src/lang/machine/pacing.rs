//! Gives a quantifier the tuples of a long selection, and turns to a search if that is too slow.
//!
//! The search only says which tuple to try next, or that none is left to try. So each example is
//! one that the machine has run, and whatever the search cannot do is listed as before.

use std::rc::Rc;
use std::sync::Arc;

use super::Engine;
use super::quantifiers::{Question, count_unlisted, is_decided};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{Comprehension, Local};
use crate::lang::value::{Handle, Namespace, Selection, Source, Stream, Value};

/// Steps of listing that show what the whole would cost.
const SAMPLE: i64 = 1 << 20;
/// A list that takes fewer steps than this, about a second, is finished.
const LONGEST_LIST: u128 = 200_000_000;

/// What a search found among all the tuples of a selection.
pub enum Finding {
    /// The places in the pools of a tuple that ends the `all` or the `any`.
    Decides(Vec<usize>),
    /// No tuple does, and each passes the filters.
    Nothing,
    /// No tuple does. This one, if any, passes the filters.
    NothingFiltered(Option<Vec<usize>>),
}

enum Stage {
    /// Until so many steps have been spent.
    Sampling(i64),
    /// With why the search was of no use.
    Listing(Fault),
    /// The search's example has been given.
    Refuting,
    Done,
}

pub struct Paced {
    pub engine: Rc<Engine>,
    pub stream: Handle<Stream>,
    pub is_any: bool,
    pub comprehension: Arc<Comprehension>,
    pub clause: usize,
    /// One that a function may change is a cell.
    pub locals: Vec<(Local, Value)>,
    pub namespace: Rc<Namespace>,
    pub tally: Value,
}

struct Pacer {
    paced: Paced,
    size: u64,
    listed: u64,
    steps_at_start: i64,
    stage: Stage,
}

impl Paced {
    pub fn into_stream(self, size: u64) -> Value {
        let steps_at_start = meter::steps_left();
        let stage = Stage::Sampling(SAMPLE.min(steps_at_start / 16));
        Value::from_source(Box::new(Pacer { paced: self, size, listed: 0, steps_at_start, stage }))
    }
}

impl Pacer {
    /// The steps that the rest would take, at the pace so far.
    fn outlook(&self, spent: i64) -> u128 {
        spent.max(0) as u128 * u128::from(self.size - self.listed) / u128::from(self.listed.max(1))
    }

    fn search(&mut self, selection: &Selection, outlook: u128) -> Result<Option<Value>> {
        let Paced { engine, is_any, comprehension, clause, locals, namespace, tally, stream } =
            &self.paced;
        let present = |(local, value): &(Local, Value)| match value {
            Value::Cell(variable) => Some((local.clone(), variable.get()?)),
            _ => Some((local.clone(), value.clone())),
        };
        let question = Question {
            is_any: *is_any,
            comprehension,
            first_clause: *clause,
            locals: locals.iter().filter_map(present).collect(),
            namespace,
        };
        let effort = u64::try_from(outlook).unwrap_or(u64::MAX);
        let finding =
            engine.remembering(|| engine.library().search(engine, &question, selection, effort));
        let is_last = *clause + 1 == comprehension.clauses.len();
        let (picks, unlisted) = match finding {
            Ok(Finding::Decides(picks)) => {
                self.stage = Stage::Refuting;
                stream.spoil(Fault::new("a search has skipped some items of this iterator"));
                count_unlisted(tally, None, None);
                return match selection.has_passed(&picks) {
                    true => self.next(),
                    false => Ok(Some(selection.tuple(&picks))),
                };
            }
            Ok(Finding::Nothing) => {
                (None, (is_last && self.size < u64::MAX).then(|| self.size - self.listed))
            }
            Ok(Finding::NothingFiltered(picks)) => (picks, None),
            Err(fault) => {
                self.stage = Stage::Listing(fault);
                return self.next();
            }
        };
        self.stage = Stage::Done;
        stream.close()?;
        let name = comprehension.clauses[*clause].target.as_var().map(|var| &*var.name);
        let covered = format!(
            "all {}{}",
            selection.describe(),
            name.map_or(String::new(), |name| format!(" of {name}"))
        );
        count_unlisted(tally, unlisted, Some(covered));
        // It is run to show that the claim is not vacuous.
        Ok(picks.filter(|picks| !selection.has_passed(picks)).map(|picks| selection.tuple(&picks)))
    }
}

impl Source for Pacer {
    fn next(&mut self) -> Result<Option<Value>> {
        let left = meter::steps_left();
        let spent = self.steps_at_start - left;
        match &self.stage {
            Stage::Sampling(sample) if spent > *sample && self.listed > 0 => {
                self.stage = Stage::Sampling(spent.saturating_mul(2));
                let outlook = self.outlook(spent);
                let is_slow =
                    outlook > left as u128 || outlook > LONGEST_LIST && self.size > 1 << 16;
                if is_slow && let Some(selection) = self.paced.stream.selection(Selection::clone) {
                    return self.search(&selection, outlook);
                }
            }
            Stage::Listing(fault)
                if left < self.steps_at_start / 64 && self.outlook(spent) > left as u128 =>
            {
                let note =
                    "there are too many cases to list, and this kept a search from settling them";
                return Err(fault.clone().into_unknown().sealed().note(note));
            }
            // A list goes on past a case that decides, only to meet errors, and there are none.
            Stage::Refuting if is_decided(&self.paced.tally) => return Ok(None),
            Stage::Refuting => {
                let fault = Fault::unknown("the search and plain evaluation disagree");
                return Err(fault.note("this is a bug in quod"));
            }
            Stage::Done => return Ok(None),
            _ => {}
        }
        self.listed = self.size.min(self.listed + 1);
        self.paced.stream.advance()
    }
}
