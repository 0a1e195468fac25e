//! Checks proofs that are made of a few rules about polynomials, cases and induction.
//!
//! A proof shows that the opposite of its claim cannot hold. Each step takes the first open
//! [`Sequent`] and gives others, at least one of which can hold if that one can.

mod certificate;
mod laws;
mod rules;
mod sequent;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

pub use certificate::{Certificate, Entry, HEADER, Stored};
pub use laws::Law;
pub use rules::{Relation, Rule, Step};
pub use sequent::Sequent;

use super::{Checked, Refusal};
use crate::base::limits::{Cancel, Limits};
use crate::base::meter;
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Atom, Definition, Formula, MOST_HEIGHT, Term};

/// A claim with no free variable, and its proof.
#[derive(Clone)]
pub struct Theorem {
    pub claim: Formula,
    pub steps: Vec<Step>,
}

/// Knows what has been proved so far.
#[derive(Default)]
pub struct Checker {
    limits: Limits,
    cancel: Cancel,
    evaluator: Evaluator,
    proved: FxHashSet<Formula>,
    admitted: FxHashSet<Definition>,
}

/// It takes the very bytes that are published, so that nothing comes between check and reader.
pub fn check(
    bytes: &[u8],
    limits: &Limits,
    cancel: &Cancel,
) -> Result<Checked<Certificate>, Refusal> {
    let certificate = Certificate::read(bytes)?;
    let mut checker = Checker { limits: *limits, cancel: cancel.clone(), ..Checker::default() };
    certificate.theorems.iter().try_for_each(|theorem| checker.check(theorem))?;
    Ok(Checked(certificate))
}

impl Checker {
    fn check(&mut self, Theorem { claim, steps }: &Theorem) -> Result<(), Refusal> {
        require(claim.variables().is_empty(), "a claim has a variable that nothing binds")?;
        self.admit(std::slice::from_ref(claim))?;
        let mut open = vec![Sequent::of([!claim])];
        open.retain(|sequent| !sequent.is_absurd());
        for step in steps {
            let sequent =
                open.pop().ok_or_else(|| Refusal("a proof goes on after its end".into()))?;
            self.admit(&step.terms)?;
            let is_known = |lemma| self.proved.contains(lemma);
            require(
                step.rule != Rule::Lemma || step.terms.iter().all(is_known),
                "a lemma has not been proved",
            )?;
            open.extend(
                self.apply(&sequent, step)?.into_iter().rev().filter(|next| !next.is_absurd()),
            );
        }
        require(open.is_empty(), "a proof leaves a case open")?;
        self.proved.insert(claim.truth());
        Ok(())
    }

    /// Refuses any function whose recursion has not been shown to end.
    fn admit(&mut self, terms: &[Term]) -> Result<(), Refusal> {
        for definition in Term::all_atoms(terms).iter().filter_map(Atom::as_definition) {
            if !self.admitted.contains(&definition) {
                self.admit(definition.atom().parts())?;
                let ends = definition.ends();
                require(
                    ends.is_true() || self.proved.contains(&ends),
                    "a recursion has not been shown to end",
                )?;
                self.admitted.insert(definition);
            }
        }
        Ok(())
    }

    /// What [`Law::Evaluate`] would make of an atom.
    pub fn value(&mut self, atom: &Atom) -> Option<Term> {
        Law::Evaluate.value(atom, &[], &mut self.evaluator)
    }

    /// What a step leaves to be refuted. Whether its lemmas and functions are known is not checked.
    pub fn apply(&mut self, sequent: &Sequent, step: &Step) -> Result<Vec<Sequent>, Refusal> {
        let next = self
            .follow(sequent, step)
            .ok_or_else(|| Refusal(format!("a step does not follow: {}", step.rule.name())));
        meter::spend(1).map_err(|limit| Refusal(limit.message().into()))?;
        let next = next?;
        let is_low = next.iter().flat_map(Sequent::facts).all(|fact| fact.height() <= MOST_HEIGHT);
        require(is_low, "a formula is nested too deeply").map(|()| next)
    }
}

fn require(condition: bool, complaint: &str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal(complaint.into())) }
}
