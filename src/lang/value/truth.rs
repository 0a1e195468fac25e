//! Truth values that know how they were shown, and the logic that combines them.

use super::{Handle, Value};
use crate::base::fault::{Fault, Result};
use crate::base::source::Span;
use crate::lang::syntax::Name;

/// In a combination, the later one prevails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Settled by finite computation.
    Computed,
    /// Settled by the prover.
    Proved,
    /// Not settled: `holds` only says how a bounded trial went.
    Tested,
}

#[derive(Clone, Debug)]
pub struct Truth {
    pub holds: bool,
    pub standing: Standing,
    /// How many cases were tried.
    pub cases: Option<u64>,
    /// The case that settled it: a counterexample if it is false, and a witness if it is true.
    pub example: Vec<(Name, Value)>,
    /// What was covered, in words.
    pub ranges: Vec<String>,
    /// What was compared, if it is a comparison that failed.
    pub sides: Option<[String; 2]>,
    /// The places of the bounded trials that have gone into it.
    pub trials: Vec<Span>,
}

impl From<Truth> for Value {
    fn from(truth: Truth) -> Self {
        Self::Truth(Handle::new(truth))
    }
}

impl Truth {
    pub fn new(holds: bool, standing: Standing) -> Self {
        Self {
            holds,
            standing,
            cases: None,
            example: Vec::new(),
            ranges: Vec::new(),
            sides: None,
            trials: Vec::new(),
        }
    }

    /// `None` for a value that is neither true nor false.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Truth(truth) => Some((**truth).clone()),
            _ => Some(Self::new(value.as_bool()?, Standing::Computed)),
        }
    }

    pub fn is_tested(&self) -> bool {
        self.standing == Standing::Tested
    }

    /// The only way from a `Truth` to a `bool` that the author's code can reach.
    pub fn settled(&self) -> Result<bool> {
        if self.is_tested() { Err(laundering()) } else { Ok(self.holds) }
    }

    /// `self`, which decides a combination, with what `other` adds to the record.
    fn joined(mut self, other: &Self) -> Self {
        self.standing = self.standing.max(other.standing);
        self.cases = match (self.cases, other.cases) {
            (Some(a), Some(b)) => Some(a.saturating_add(b)),
            (a, b) => a.or(b),
        };
        self.cover(&other.ranges);
        self.take_in(&other.trials);
        self
    }

    pub fn take_in(&mut self, trials: &[Span]) {
        for trial in trials {
            if !self.trials.contains(trial) {
                self.trials.push(*trial);
            }
        }
    }

    pub fn cover(&mut self, ranges: &[String]) {
        const MOST_RANGES: usize = 8;
        for range in ranges {
            if self.ranges.len() < MOST_RANGES && !self.ranges.contains(range) {
                self.ranges.push(range.clone());
            }
        }
    }
}

fn laundering() -> Fault {
    Fault::new("a tested truth cannot be used as a plain value")
        .note("it was only tried up to a bound, so it is neither known to be true nor to be false")
        .help(
            "combine it with `and`, `or`, `not`, `all` or `any`, or use `range` for a finite claim",
        )
}

pub fn not(value: &Value) -> Result<Value> {
    Ok(match value {
        Value::Truth(truth) => Truth { holds: !truth.holds, ..(**truth).clone() }.into(),
        _ => Value::from(!value.truthy()?),
    })
}

/// Whether `left` settles an `and` or, with `is_or`, an `or`.
pub fn settles(is_or: bool, left: &Value) -> Result<bool> {
    Ok(match left {
        // A search that found nothing settles nothing, so `and` must still look at its other side.
        Value::Truth(first) => first.holds == is_or && (is_or || !first.is_tested()),
        _ => left.truthy()? == is_or,
    })
}

/// The value of an `and` or an `or` that `first` has not settled.
pub fn connect(is_or: bool, first: &Truth, right: Value) -> Result<Value> {
    let Some(second) = Truth::of(&right) else { return first.settled().map(|_| right) };
    let is_refuted = !second.holds && !second.is_tested();
    Ok(match is_or {
        false if is_refuted => second,
        false => Truth { holds: first.holds && second.holds, ..second }.joined(first),
        true if second.holds && !first.is_tested() => second,
        true => second.joined(first),
    }
    .into())
}

/// Gathers the cases of an `all` or an `any`.
pub struct Tally {
    pub is_any: bool,
    pub truth: Truth,
    pub cases: u64,
    pub is_decided: bool,
}

impl Tally {
    pub fn new(is_any: bool) -> Self {
        Self { is_any, truth: Truth::new(!is_any, Standing::Computed), cases: 0, is_decided: false }
    }

    /// Of a value that is no generator written in place.
    pub fn of_items(is_any: bool, items: &Value) -> Result<Self> {
        let mut tally = Self::new(is_any);
        let mut items = items.iterate()?;
        while !tally.is_decided
            && let Some(case) = items.advance()?
        {
            tally.add(&case)?;
            case.discard();
        }
        Ok(tally)
    }

    #[inline]
    pub fn add(&mut self, case: &Value) -> Result<()> {
        self.cases += 1;
        match case {
            Value::Truth(truth) => self.add_truth(truth),
            Value::Tuple(parts)
                if parts.len() > 1 && parts.iter().all(|p| Truth::of(p).is_some()) =>
            {
                return Err(Fault::new("a tuple is no truth value")
                    .help("it would count as true whatever it holds: join the parts with `and`"));
            }
            _ if case.truthy()? == self.is_any => {
                self.truth.holds = self.is_any;
                self.truth.standing = Standing::Computed;
                self.is_decided = true;
            }
            _ => {}
        }
        Ok(())
    }

    fn add_truth(&mut self, case: &Truth) {
        self.truth.cover(&case.ranges);
        self.truth.take_in(&case.trials);
        if case.holds == self.is_any {
            self.truth.holds = self.is_any;
            self.is_decided = self.is_any || !case.is_tested();
        }
        self.truth.standing =
            if self.is_decided { case.standing } else { self.truth.standing.max(case.standing) };
    }

    /// A plain `Bool` where that loses nothing that is wanted.
    pub fn finish(self, wants_detail: bool) -> Value {
        if wants_detail || self.truth.standing != Standing::Computed {
            return self.truth.into();
        }
        Value::from(self.truth.holds)
    }
}
