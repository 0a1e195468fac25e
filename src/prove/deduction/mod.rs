//! Looks for proofs that [`crate::kernel::deduction`] can check. Nothing here is trusted.
//!
//! A method takes a [`Line`] whose facts are to be refuted, and gives the steps that do it, or
//! `None`. Each has an allowance of counted steps, so the outcome is the same on every machine.

mod admission;
mod automata;
mod cases;
mod closed_forms;
mod examples;
mod expansion;
mod explain;
mod guess;
mod ideal;
mod induction;
mod instances;
mod line;
mod residues;
mod signs;
mod simplify;
mod strategy;
mod telescoping;
mod write;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

pub use examples::{Reach, find_example, nth_value};
pub use explain::{open_step, step_identity};
use line::{Line, Proof};
pub use write::certificate;

use crate::base::context::Context;
use crate::base::meter;
use crate::kernel::deduction::{Checker, Rule, Sequent, Theorem};
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Atom, Formula, Term};

/// The unit of allowances: about five milliseconds.
pub const MILLION: u64 = 1_000_000;

/// How hard a method tries at each case.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Effort {
    /// Equations and linear arithmetic.
    Quick,
    Plain,
    /// Sums of squares too.
    Full,
}

pub struct Prover {
    checker: Checker,
    evaluator: Evaluator,
    context: Context,
    /// Each after those that it uses.
    theorems: IndexMap<Formula, Theorem>,
    /// What the author's lemmas say.
    lemmas: Vec<Formula>,
    closed_forms: Vec<closed_forms::ClosedForm>,
    /// Conjectures that it has failed to prove.
    abandoned: FxHashSet<Formula>,
}

/// Runs `work` with at most so many of the steps that are left.
pub fn within<T>(steps: u64, work: impl FnOnce() -> Option<T>) -> Option<T> {
    let allowed = steps.min(meter::steps_left().max(0) as u64);
    let (result, left) =
        meter::with_allowance(allowed, || (work(), meter::steps_left().max(0) as u64));
    _ = meter::spend(allowed.saturating_sub(left) as usize);
    // Terms that were made after the steps ran out are not multiplied out.
    result.filter(|_| left > 0)
}

fn pay(steps: usize) -> Option<()> {
    meter::spend(steps).ok()
}

impl Prover {
    pub fn new(context: &Context) -> Self {
        let (checker, evaluator, theorems, lemmas, closed_forms, abandoned) = Default::default();
        Self {
            checker,
            evaluator,
            context: context.clone(),
            theorems,
            lemmas,
            closed_forms,
            abandoned,
        }
    }

    pub fn learn(&mut self, chain: &[Theorem]) {
        for theorem in chain {
            self.theorems.entry(theorem.claim.clone()).or_insert_with(|| theorem.clone());
        }
    }

    /// Lets later proofs use a claim. Without a theorem for it, it must be one that automata decide.
    pub fn assume(&mut self, lemma: &Formula) {
        self.lemmas.push(lemma.clone());
    }

    /// Says in a few phrases how it proved the claim.
    pub fn establish(&mut self, claim: &Formula) -> Option<Vec<String>> {
        self.theorem(claim, Self::with_the_lemmas)
    }

    /// Whether a short argument, with no induction, proves the claim.
    pub fn is_evident(&mut self, claim: &Formula) -> bool {
        within(40 * MILLION, || self.theorem(claim, |this, line| this.refute(line, Effort::Plain)))
            .is_some()
    }

    fn theorem(
        &mut self,
        claim: &Formula,
        method: impl FnOnce(&mut Self, Line) -> Option<Proof>,
    ) -> Option<Vec<String>> {
        if self.theorems.contains_key(claim) {
            return Some(Vec::new());
        }
        let Proof { steps, notes } = method(self, Line::new(Sequent::of([!claim])))?;
        self.learn(&[Theorem { claim: claim.clone(), steps }]);
        Some(notes)
    }

    /// The theorems that these claims rest on, with the last claim last.
    pub fn chain(&mut self, claims: &[Formula]) -> Option<Vec<Theorem>> {
        let mut chain = IndexMap::new();
        claims.iter().try_for_each(|claim| self.add_to_chain(claim, &mut chain))?;
        Some(chain.into_values().collect())
    }

    fn add_to_chain(
        &mut self,
        claim: &Formula,
        chain: &mut IndexMap<Formula, Theorem>,
    ) -> Option<()> {
        if chain.contains_key(claim) {
            return Some(());
        }
        self.theorem(claim, |this, line| this.by_automata(line, this.context.limits.steps))?;
        let theorem = self.theorems[claim].clone();
        self.add_definitions(
            theorem.steps.iter().flat_map(|step| &step.terms).chain([claim]),
            chain,
        )?;
        let mut lemmas = theorem
            .steps
            .iter()
            .filter(|step| step.rule == Rule::Lemma)
            .flat_map(|step| &step.terms);
        lemmas.try_for_each(|lemma| self.add_to_chain(lemma, chain))?;
        chain.insert(claim.clone(), theorem);
        Some(())
    }

    fn add_definitions<'a>(
        &mut self,
        terms: impl IntoIterator<Item = &'a Term>,
        chain: &mut IndexMap<Formula, Theorem>,
    ) -> Option<()> {
        for definition in Term::all_atoms(terms).iter().filter_map(Atom::as_definition) {
            self.add_definitions(definition.atom().parts(), chain)?;
            Some(definition.ends())
                .filter(|ends| !ends.is_true())
                .iter()
                .try_for_each(|ends| self.add_to_chain(ends, chain))?;
        }
        Some(())
    }
}
