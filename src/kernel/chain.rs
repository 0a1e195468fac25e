//! Checks answers about a Markov chain that an author defines.
//!
//! No certificate holds a chance of a step: the kernel asks [`Rules`] for them. Write P for their
//! matrix, in which a state where the chain stops leads to itself.

use std::collections::{BTreeMap, HashMap};

use super::Checked;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::number::Number;

/// States with their chances.
pub type Row = Vec<(usize, Number)>;

/// A chain as its author wrote it, with a number for each state.
pub trait Rules {
    /// Empty where the chain stops.
    fn step(&self, state: usize) -> Result<Row>;

    fn show(&self, state: usize) -> String;
}

/// The steps that can happen, once their chances are known to be a distribution.
fn possible_steps(rules: &impl Rules, state: usize) -> Result<Row> {
    let mut row = rules.step(state)?;
    let mut total = Number::from(0);
    for (next, chance) in &row {
        if chance.sign()?.is_lt() {
            let (from, to) = (rules.show(state), rules.show(*next));
            return Err(Fault::new(format!("the chance of going from {from} to {to} is negative")));
        }
        total = total.add(chance)?;
    }
    if !row.is_empty() && !total.compare(&1.into())?.is_eq() {
        let total = crate::lang::value::Value::from(total).brief();
        let message = format!("the chances from {} add up to {total}, not 1", rules.show(state));
        return Err(Fault::new(message).help(
            "a dict keeps one chance for each state, so add up those that lead to the same one; \
             give `{}` where the chain stops",
        ));
    }
    row.retain(|(_, chance)| !chance.is_zero());
    Ok(row)
}

/// Where the chain is after `count` steps. It needs no solver, and the chain may be infinite.
pub fn distribution(rules: &impl Rules, start: usize, count: usize) -> Result<Row> {
    let mut now = BTreeMap::from([(start, Number::from(1))]);
    for _ in 0..count {
        let mut after = BTreeMap::new();
        let mut has_moved = false;
        for (state, weight) in now {
            let mut row = possible_steps(rules, state)?;
            has_moved |= !row.is_empty();
            if row.is_empty() {
                row.push((state, 1.into()));
            }
            for (next, chance) in row {
                let sum = after.entry(next).or_insert_with(|| Number::from(0));
                *sum = sum.add(&weight.mul(&chance)?)?;
            }
        }
        now = after;
        if !has_moved {
            break;
        }
    }
    Ok(now.into_iter().collect())
}

/// All that can be reached from a start, which has place 0.
pub struct Chain {
    states: Vec<usize>,
    /// By place, and leading to places.
    rows: Vec<Row>,
}

/// The long-run share of time at each place, and the total by which the visits exceed that share.
pub struct LongRun {
    pub shares: Vec<Number>,
    pub excess: Vec<Number>,
}

impl Chain {
    /// `admit` is told how many states have been found, and may refuse.
    pub fn explore(
        rules: &impl Rules,
        start: usize,
        admit: impl Fn(usize) -> Result<()>,
    ) -> Result<Self> {
        let mut chain = Self { states: vec![start], rows: Vec::new() };
        let mut places = HashMap::from([(start, 0)]);
        while let Some(&state) = chain.states.get(chain.rows.len()) {
            let mut row = possible_steps(rules, state)?;
            for (next, _) in &mut row {
                *next = *places.entry(*next).or_insert_with(|| {
                    chain.states.push(*next);
                    chain.states.len() - 1
                });
            }
            chain.rows.push(row);
            admit(chain.states.len())?;
        }
        Ok(chain)
    }

    pub fn states(&self) -> &[usize] {
        &self.states
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Accepts expected times to stop that are 0 at each end, and elsewhere one more than their mean
    /// after a step. Among states that lead to no end, the one with the least time would break that
    /// rule. So the chain stops with chance 1, and the equations have just one solution.
    pub fn certify_times(&self, times: Vec<Number>) -> Result<Checked<Row>> {
        self.expect_one_each(&times)?;
        for (row, time) in self.rows.iter().zip(&times) {
            let mut required = Number::from(i64::from(!row.is_empty()));
            for (next, chance) in row {
                required = required.add(&chance.mul(&times[*next])?)?;
            }
            expect_equal(time, &required)?;
        }
        Ok(Checked(self.states.iter().copied().zip(times).collect()))
    }

    /// Accepts shares s and an excess y with sP = s and s + y = e + yP, where e is the start.
    /// Multiply the second by the mean of the first n powers of P: the terms in y cancel but for
    /// two, which shrink like 1/n. So s is the limit of the mean of the first n distributions, and
    /// at an end it is the chance of stopping there.
    pub fn certify_long_run(&self, LongRun { shares, excess }: LongRun) -> Result<Checked<Row>> {
        let (next_shares, next_excess) = (self.after_step(&shares)?, self.after_step(&excess)?);
        for at in 0..self.rows.len() {
            expect_equal(&shares[at], &next_shares[at])?;
            let arrivals = next_excess[at].add(&i64::from(at == 0).into())?;
            expect_equal(&shares[at].add(&excess[at])?, &arrivals)?;
        }
        Ok(Checked(self.states.iter().copied().zip(shares).collect()))
    }

    fn after_step(&self, weights: &[Number]) -> Result<Vec<Number>> {
        self.expect_one_each(weights)?;
        let mut after = vec![Number::from(0); weights.len()];
        for (at, (row, weight)) in self.rows.iter().zip(weights).enumerate() {
            if row.is_empty() {
                after[at] = after[at].add(weight)?;
            }
            for (next, chance) in row {
                after[*next] = after[*next].add(&weight.mul(chance)?)?;
            }
        }
        Ok(after)
    }

    fn expect_one_each(&self, numbers: &[Number]) -> Result<()> {
        meter::spend(numbers.len())?;
        if numbers.len() == self.rows.len() { Ok(()) } else { Err(refusal()) }
    }
}

fn expect_equal(claimed: &Number, required: &Number) -> Result<()> {
    if claimed.compare(required)?.is_eq() { Ok(()) } else { Err(refusal()) }
}

#[cold]
fn refusal() -> Fault {
    Fault::unknown("the kernel refused this chain's solution: it does not agree with `step`")
        .note("this is a bug in quod")
}
