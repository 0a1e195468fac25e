//! Settles a claim about more choices than can be listed.

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::clauses::Refutation;
use crate::lang::machine::{Engine, Finding, Question};
use crate::lang::value::Selection;
use crate::logic::finite::{self, Bit, Puzzle};
use crate::prove::sat::{self, Answer};

/// About what one conflict takes.
const STEPS_IN_A_CONFLICT: u64 = 5_000;
/// What it is charged, so that `conflicts` is the limit that a single search meets.
const PRICE_OF_A_CONFLICT: u64 = 50;

struct Search<'a> {
    engine: &'a Engine,
    puzzle: Puzzle,
    conflicts: u64,
    is_certified: bool,
}

/// `effort` is the steps that a list would take. If it can be afforded, the search takes no longer.
pub fn search(
    engine: &Engine,
    question: &Question,
    selection: &Selection,
    effort: u64,
) -> Result<Finding> {
    let steps = meter::steps_left().max(0) as u64;
    let allowance = steps.min(effort / 2);
    let (puzzle, left) = meter::with_allowance(allowance, || {
        (finite::lower(engine, question, selection), meter::steps_left().max(0) as u64)
    });
    let mut conflicts = engine.context().limits.conflicts;
    if effort < steps / 2 {
        conflicts = conflicts.min(effort / STEPS_IN_A_CONFLICT);
    }
    let mut search = Search { engine, puzzle: puzzle?, conflicts, is_certified: true };
    let finding = search.settle(selection)?;
    meter::owe(
        allowance - left.min(allowance) + (conflicts - search.conflicts) * PRICE_OF_A_CONFLICT,
    );
    if !matches!(finding, Finding::Decides(_)) {
        let what = format!(
            "a search of all {}, with its proof that none was missed",
            selection.describe()
        );
        engine.rests_on(&what, search.is_certified);
    }
    Ok(finding)
}

impl Search<'_> {
    fn settle(&mut self, selection: &Selection) -> Result<Finding> {
        let Puzzle { circuit, hazards, .. } = &mut self.puzzle;
        let fails = circuit.any(hazards.iter().map(|hazard| hazard.when));
        if let Some(wires) = self.satisfy(fails)? {
            let first = self.puzzle.hazards.iter().find(|hazard| hazard.when.holds(&wires));
            let fault = first.expect("the goal holds").fault.clone();
            let case = selection.tuple(&self.picks(&wires)).brief();
            return Err(if fault.is_unknown() {
                fault
            } else {
                fault.note(format!("this happens at {case}"))
            });
        }
        if let Some(wires) = self.satisfy(self.puzzle.decides)? {
            return Ok(Finding::Decides(self.picks(&wires)));
        }
        Ok(match self.puzzle.has_case {
            Bit::TRUE => Finding::Nothing,
            has_case => {
                Finding::NothingFiltered(self.satisfy(has_case)?.map(|wires| self.picks(&wires)))
            }
        })
    }

    /// The wires at a choice where `goal` holds, if there is one.
    fn satisfy(&mut self, goal: Bit) -> Result<Option<Vec<bool>>> {
        let circuit = &mut self.puzzle.circuit;
        let goal = circuit.all([self.puzzle.is_choice, goal]);
        if goal == Bit::FALSE {
            return Ok(None);
        }
        let clauses = circuit.clauses(goal);
        match self.engine.solve(|context| sat::solve(&clauses, &mut self.conflicts, context))? {
            Answer::Satisfied(values) => {
                let wires = circuit.evaluate(|input| values.get(input) == Some(&true));
                goal.holds(&wires).then_some(Some(wires)).ok_or_else(astray)
            }
            Answer::Refuted(solved) => {
                self.is_certified &= solved.is_certified();
                (*solved == Refutation::of(&clauses)).then_some(None).ok_or_else(astray)
            }
        }
    }

    fn picks(&self, wires: &[bool]) -> Vec<usize> {
        let pick = |bits: &Vec<Bit>| bits.iter().position(|bit| bit.holds(wires));
        self.puzzle.picks.iter().map(|bits| pick(bits).expect("the inputs are a choice")).collect()
    }
}

fn astray() -> Fault {
    Fault::unknown("the solver's answer is not one to the question").note("this is a bug in quod")
}
