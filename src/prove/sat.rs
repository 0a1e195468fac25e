//! Puts clauses to CaDiCaL, and passes each step of its proof to the kernel.

use std::cell::RefCell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Learner, ProofTracer, Status, Terminator};

use crate::base::context::Context;
use crate::base::limits::Cancel;
use crate::base::progress::Progress;
use crate::kernel::clauses::{Checker, Clause, Refutation};
use crate::kernel::{Failure, Refusal, Solved};

pub enum Answer {
    /// The value of each variable, by its number.
    Satisfied(Vec<bool>),
    Refuted(Solved<Refutation>),
}

/// Lowers `conflicts` by those that it meets.
pub fn solve(
    clauses: &[Clause],
    conflicts: &mut u64,
    context: &Context,
) -> Result<Answer, Failure> {
    let statement = Refutation::of(clauses);
    let key = statement.key();
    if let Some(known) = Solved::load(&context.cache, key) {
        return Ok(Answer::Refuted(known));
    }
    let mut solver = CaDiCal::new();
    // Factoring brings in new variables, whose clauses the kernel has no rule for.
    solver.set("factor", 0);
    let relay = context.certify.then(|| {
        let relay = Rc::new(RefCell::new(Relay(Ok(Checker::new(clauses.to_vec())))));
        solver.connect_proof_tracer1(relay.clone(), true, false);
        relay
    });
    clauses.iter().for_each(|clause| solver.clause6(clause));
    solver.connect_terminator(Switch(context.cancel.clone()));
    solver.connect_learner(Learning(Progress::new("searching the choices", *conflicts)));
    solver.limit("conflicts", i32::try_from(*conflicts).unwrap_or(i32::MAX));
    let status = solver.solve();
    let met = solver.get_statistic_value("conflicts").max(0) as u64;
    *conflicts = conflicts.saturating_sub(met);
    match (status, relay) {
        (Status::SATISFIABLE, _) => {
            let values = (1..=solver.vars()).map(|variable| solver.val(variable) > 0);
            Ok(Answer::Satisfied([false].into_iter().chain(values).collect()))
        }
        (Status::UNSATISFIABLE, None) => Ok(Answer::Refuted(Solved::Uncertified(statement))),
        (Status::UNSATISFIABLE, Some(relay)) => {
            let checker = relay.replace(Relay(Err(Refusal(String::new())))).0;
            let solved =
                Solved::Certified(checker.and_then(Checker::finish).map_err(Failure::Refused)?);
            solved.store(&context.cache, key);
            Ok(Answer::Refuted(solved))
        }
        _ if context.cancel.is_requested() => Err(Failure::Cancelled),
        _ => Err(Failure::TooLarge {
            limit: "conflicts",
            message: format!("the search meets more than {} conflicts", context.limits.conflicts),
        }),
    }
}

struct Switch(Cancel);

impl Terminator for Switch {
    fn terminated(&mut self) -> bool {
        self.0.is_requested()
    }
}

/// The solver learns a clause at each conflict.
struct Learning(Progress);

impl Learner for Learning {
    fn learning(&mut self, _size: i32) -> bool {
        self.0.advance(1);
        false
    }

    fn learn(&mut self, _literal: i32) {}
}

struct Relay(Result<Checker, Refusal>);

impl ProofTracer for Relay {
    fn add_original_clause(&mut self, id: i64, _: bool, _: &[i32], _: bool) {
        self.0.iter_mut().for_each(|checker| checker.number(id));
    }

    fn add_derived_clause(&mut self, id: i64, _: bool, _: i32, clause: &[i32], hints: &[i64]) {
        if let Ok(checker) = &mut self.0
            && let Err(refusal) = checker.derive(id, clause, hints)
        {
            self.0 = Err(refusal);
        }
    }

    fn delete_clause(&mut self, id: i64, _: bool, _: &[i32]) {
        self.0.iter_mut().for_each(|checker| checker.forget(id));
    }

    // The rest serve solvers that are asked several questions.
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
