//! Who wins: from a table if the game is small, and otherwise by a strategy if one can be found.

use std::rc::Rc;

use super::hunt::{Aim, Hunt};
use super::{Answer, MOST_UNAIDED, Named, Solution, Terms, add_position, key_of, settle_up};
use super::{Growing, Solver, grundy, retrograde};
use crate::base::cache::Cache;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::graph::{Bounds, Grundy, Label, Standing, Strategy, View};

/// A game is listed whole if it has no more positions than this. Each game that turns out to have
/// more halves it, so that many large questions do not each pay for the attempt.
const MOST_LISTED: usize = 100_000;
const STEPS_PER_LISTED: u64 = 1000;
/// An attempt that fails must leave steps for the answer, so it costs at most one part in this many.
const ATTEMPTS_AFFORDED: u64 = 64;
/// A hunt asks the rules about a position several times and earns no grants, so this many of its
/// steps count as one.
const HUNT_DISCOUNT: i64 = 4;

pub enum Finding<'a, R: Named, L> {
    Listed(Answer<'a, R, L>),
    Hunted(Answer<'a, R, Bounds>),
}

pub struct Hunting<R: Named> {
    strategy: Strategy<R>,
    /// A hash of the questions so far, which fixes all that is in the strategy.
    questions: blake3::Hasher,
    most_listed: usize,
    /// False once a table has answered what a hunt could not.
    is_promising: bool,
}

impl<R: Named> Solution<R> {
    /// The standing of a class, or bounds on it that decide every aim.
    pub fn value<'a>(
        &mut self,
        class: &'a R::Position,
        aims: &[Aim],
    ) -> Result<Finding<'a, R, Standing>> {
        let Self { hunting, standings, rules, terms, .. } = self;
        hunting.find(standings, rules, terms, class, aims, retrograde::solve)
    }

    /// The Grundy value of a class, or bounds that say whether it is lost.
    pub fn impartial_value<'a>(
        &mut self,
        class: &'a R::Position,
    ) -> Result<Finding<'a, R, Grundy>> {
        let Self { hunting, grundies, rules, terms, .. } = self;
        hunting.find(grundies, rules, terms, class, &[Aim::Draw], grundy::solve)
    }
}

impl<R: Named> Hunting<R> {
    pub fn new(rules: &Rc<R>, view: View) -> Self {
        Self {
            strategy: Strategy::new(rules.clone()),
            questions: blake3::Hasher::new(),
            most_listed: MOST_LISTED,
            // The check of a symmetry visits the whole game anyway.
            is_promising: view == View::Positions,
        }
    }

    fn find<'a, L: Label>(
        &mut self,
        growing: &mut Growing<R, L>,
        rules: &Rc<R>,
        terms: &Terms,
        start: &'a R::Position,
        aims: &[Aim],
        solve: Solver<R, L>,
    ) -> Result<Finding<'a, R, L>> {
        if let Some(known) = growing.table.get(start) {
            return Ok(Finding::Listed(known));
        }
        if self.is_promising && !self.decides(start, aims) && self.most_listed > 0 {
            if let Some(answer) = growing.attempt(rules, start, terms, solve, self.most_listed)? {
                return Ok(Finding::Listed(answer));
            }
            self.most_listed /= 2;
        }
        if self.decides(start, aims)
            || self.is_promising && self.hunt(rules, &terms.cache, start, aims)?
        {
            return Ok(Finding::Hunted(self.strategy.get(start)));
        }
        let answer = growing.label(rules, start, terms, solve)?;
        self.is_promising = false;
        Ok(Finding::Listed(answer))
    }

    fn decides(&self, start: &R::Position, aims: &[Aim]) -> bool {
        let bounds = self.strategy.bounds(start);
        aims.iter().all(|aim| aim.is_met(bounds).is_some())
    }

    /// Says whether it found a strategy. A hunt that meets a loop or a limit costs no steps, which
    /// leaves them for the table.
    fn hunt(
        &mut self,
        rules: &Rc<R>,
        cache: &Cache,
        start: &R::Position,
        aims: &[Aim],
    ) -> Result<bool> {
        let mut question = self.questions.clone();
        question.update(format!("strategy for {} aims", aims.len()).as_bytes());
        add_position(&mut question, start);
        let allowance = meter::limits().steps.saturating_mul(HUNT_DISCOUNT as u64);
        let (found, steps) =
            within(allowance, || self.extend(rules, cache, &question, start, aims));
        rules.relax();
        if found.is_ok() {
            self.questions = question;
        } else {
            self.strategy = Strategy::new(rules.clone());
            self.questions.reset();
        }
        if unless_unknown(&**rules, found)?.is_none() {
            return Ok(false);
        }
        settle_up(meter::steps_left(), steps / HUNT_DISCOUNT)?;
        if !self.decides(start, aims) {
            let message = "the kernel refused this game's strategy: it does not decide the game";
            return Err(Fault::unknown(message).note("this is a bug in quod"));
        }
        Ok(true)
    }

    fn extend(
        &mut self,
        rules: &R,
        cache: &Cache,
        question: &blake3::Hasher,
        start: &R::Position,
        aims: &[Aim],
    ) -> Result<()> {
        let mut hunt = Hunt::new(rules, start, aims);
        let is_small = hunt.advance(&self.strategy, MOST_UNAIDED)?;
        let key = (!is_small).then(|| key_of(rules, &mut question.clone(), start)).flatten();
        let before = meter::steps_left();
        if let Some(steps) = key.map_or(Ok(None), |key| self.strategy.load(cache, key))? {
            return settle_up(before, steps);
        }
        hunt.advance(&self.strategy, usize::MAX)?;
        let list = hunt.into_strategy();
        self.strategy.follow(&list)?;
        if let Some(key) = key.filter(|_| rules.is_as_prepared()) {
            self.strategy.store(cache, key, &list, before - meter::steps_left());
        }
        Ok(())
    }
}

impl<R: Named, L: Label> Growing<R, L> {
    /// Lists the game, unless that takes over `most` new positions or meets a limit.
    fn attempt<'a>(
        &mut self,
        rules: &R,
        start: &'a R::Position,
        terms: &Terms,
        solve: Solver<R, L>,
        most: usize,
    ) -> Result<Option<Answer<'a, R, L>>> {
        let limit = meter::limits().steps;
        let allowance = limit.min((most as u64).saturating_mul(STEPS_PER_LISTED));
        let (listed, steps) =
            within(allowance, || self.label_within(rules, start, terms, solve, most));
        let listed = unless_unknown(rules, listed)?.flatten();
        let most_charged = (limit / ATTEMPTS_AFFORDED) as i64;
        let charge = if listed.is_some() { steps } else { steps.clamp(0, most_charged) };
        settle_up(meter::steps_left(), charge).map(|()| listed)
    }
}

/// Runs `work` on an allowance of its own, and gives the steps that it took.
fn within<T>(allowance: u64, work: impl FnOnce() -> T) -> (T, i64) {
    meter::with_allowance(allowance, || {
        let before = meter::steps_left();
        (work(), before - meter::steps_left())
    })
}

/// A limit only ends one way of answering, but a mistake in the rules ends the question.
fn unless_unknown<T>(rules: &impl Named, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(fault) if fault.is_unknown() => {
            rules.carry_on();
            Ok(None)
        }
        result => result.map(Some),
    }
}
