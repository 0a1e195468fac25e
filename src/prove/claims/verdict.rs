//! Puts a translated claim to the prover, and judges what its answers show.

use std::sync::Arc;

use dashu_int::UBig;

use super::example::Trial;
use crate::base::asset::Asset;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::Failure;
use crate::kernel::Solved;
use crate::kernel::proof::Proof;
use crate::lang::machine::{Engine, Question};
use crate::lang::syntax::Name;
use crate::lang::value::Value;
use crate::lang::value::{Standing, Truth};
use crate::logic::automatic::{Formula, Numeration, Sum, Variable};
use crate::logic::lower::Form;
use crate::logic::lower::Scope;
use crate::logic::lower::{Hazard, Translator, beyond};
use crate::logic::lower::{Search, name_of, refuse_shared_names};
use crate::number::group_digits;

/// About what it takes to look in the cache and to write to it.
const STEPS_PER_QUESTION: usize = 100_000;

/// So that a loop of proofs runs out of steps too, and does so whether or not they are cached.
const STEPS_PER_BYTE: usize = 30;

pub type Unknowns = [(Variable, Sum)];

/// Gives a [`Standing::Proved`] truth, with the example of the clauses that it was given, or a
/// fault. If no case passes the filters, `cases` is `Some(0)`.
pub fn prove(engine: &Engine, question: &Question) -> Result<Truth> {
    Translator::new(engine).claim(question).map_err(|fault| match fault.is_unknown() {
        true => fault.or_help(
            "to test it instead, bound each `naturals`, as in `naturals(0, test_to=1000)`",
        ),
        false => fault,
    })
}

impl Translator {
    fn claim(&mut self, question: &Question) -> Result<Truth> {
        let &Question { is_any, comprehension: syntax, first_clause, .. } = question;
        refuse_shared_names(syntax)?;
        let mut scope = Scope::of(question.namespace);
        question
            .locals
            .iter()
            .for_each(|(local, value)| scope.declare(local, Form::Known(value.clone())));
        let unknowns = syntax.clauses[first_clause..]
            .iter()
            .map(|clause| self.terms.variable(name_of(clause)));
        let unknowns = unknowns.collect::<Result<Vec<_>>>()?;
        let found =
            self.search(Search { syntax, is_any, unknowns: &unknowns }, first_clause, &mut scope)?;
        let trial = |this: &mut Self, point: &[UBig]| {
            this.try_case(question, &found.route, &unknowns, point)
        };
        let mut truth = self.settle(&unknowns, found.decides, is_any, wording(question), trial)?;
        if truth.holds != is_any && !self.is_satisfiable(&unknowns, &[found.is_case])? {
            truth.cases = Some(0);
        }
        Ok(truth)
    }

    /// Looks for the least values at which `decides` holds. `trial` runs the code at such values.
    pub fn settle(
        &mut self,
        unknowns: &Unknowns,
        decides: Formula,
        is_any: bool,
        wording: String,
        trial: impl FnOnce(&mut Self, &[UBig]) -> Result<Trial>,
    ) -> Result<Truth> {
        let hazards = std::mem::take(&mut self.hazards);
        let is_hazardous = self.terms.logic.or(hazards.iter().map(|hazard| hazard.when));
        let first_hazard = self.least(unknowns, &[is_hazardous])?;
        let definitions = self.definitions.iter().map(|function| format!("{}\n", function.source));
        let wording = String::from_iter(definitions) + &wording;
        let proof = self.ask(unknowns, &[decides], !is_any, &wording)?;
        let decided = |example| Truth { example, ..Truth::new(is_any, Standing::Proved) };

        note_evidence(&self.engine, &proof);
        let comes_first = |point: &Vec<UBig>| proof.least.as_ref().is_none_or(|e| point <= e);
        if let Some(point) = first_hazard.filter(comes_first) {
            let Trial { example, decides } = trial(self, &point)?;
            let fault = match decides {
                Ok(true) => return Ok(decided(example)),
                Err(fault) if !fault.is_unknown() => fault,
                _ => self.blame(hazards, unknowns, &point)?.into_unknown(),
            };
            return Err(match example.is_empty() {
                true => fault,
                false => fault.note(format!("this happens at {}", listed(&example))),
            });
        }

        publish(&self.engine, &proof);
        let Some(point) = &proof.least else {
            let mut truth = Truth::new(!is_any, Standing::Proved);
            truth.cover(&self.covered);
            return Ok(truth);
        };
        let Trial { example, decides } = trial(self, point)?;
        let disagreement =
            || format!("the prover and plain evaluation disagree at {}", listed(&example));
        match decides {
            Ok(false) => Err(Fault::unknown(disagreement()).note("this is a bug in quod")),
            Err(fault) if !fault.is_unknown() => Err(fault.note(disagreement())),
            _ => Ok(decided(example)),
        }
    }

    /// The first of the hazards that holds at `point`.
    fn blame(
        &mut self,
        hazards: Vec<Hazard>,
        unknowns: &Unknowns,
        point: &[UBig],
    ) -> Result<Fault> {
        for hazard in hazards {
            if self.holds_at(hazard.when, unknowns, point)? {
                return Ok(hazard.fault);
            }
        }
        Ok(beyond("rule out an error"))
    }

    fn ask(
        &mut self,
        unknowns: &Unknowns,
        parts: &[Formula],
        is_universal: bool,
        wording: &str,
    ) -> Result<Solved<Proof>> {
        let variables: Vec<_> = unknowns.iter().map(|(variable, _)| *variable).collect();
        let question =
            self.terms.logic.question(self.terms.numeration(), &variables, parts, is_universal);
        meter::spend(STEPS_PER_QUESTION + 1000 * question.nodes.len())?;
        let answer = meter::outside_page(|| {
            crate::prove::automata::answer(&question, wording, self.engine.context())
        });
        let proof = answer.map_err(|failure| match failure {
            Failure::Invalid(reason) => Fault::unknown(reason),
            other => other.into(),
        })?;
        meter::spend(STEPS_PER_BYTE * proof.certificate.len()).map(|()| proof)
    }

    pub fn least(&mut self, unknowns: &Unknowns, parts: &[Formula]) -> Result<Option<Vec<UBig>>> {
        if parts.contains(&Formula::FALSE) {
            return Ok(None);
        }
        Ok(self.ask(unknowns, parts, false, "")?.least.clone())
    }

    pub fn is_satisfiable(&mut self, unknowns: &Unknowns, parts: &[Formula]) -> Result<bool> {
        Ok(parts == [Formula::TRUE] || self.least(unknowns, parts)?.is_some())
    }
}

/// The claim as written, with the case that its earlier clauses have reached.
fn wording(question: &Question) -> String {
    let mut case = Vec::new();
    for clause in &question.comprehension.clauses[..question.first_clause] {
        clause.target.each_target(&mut |var| {
            let known = question.locals.iter().find(|(local, _)| Some(local) == var.local());
            case.extend(known.map(|(_, value)| (var.name.clone(), value.clone())));
        });
    }
    let quantifier = if question.is_any { "any" } else { "all" };
    let claim = format!("{quantifier}({})", question.comprehension.source);
    if case.is_empty() { claim } else { format!("{claim}  # for {}", listed(&case)) }
}

fn note_evidence(engine: &Engine, proof: &Solved<Proof>) {
    let digits = match proof.question.numeration {
        Numeration::Base(base) => format!("base {base}"),
        Numeration::Zeckendorf => "Zeckendorf".into(),
    };
    let states = group_digits(&proof.states.to_string(), ',', 3);
    engine.rests_on(
        &format!("a proof by automata on {digits} digits, the largest with {states} states"),
        proof.is_certified(),
    );
}

fn publish(engine: &Engine, proof: &Solved<Proof>) {
    if proof.is_certified() {
        let path = format!("proofs/{}.proof", &blake3::hash(&proof.certificate).to_hex()[..20]);
        engine.publish(&Asset { path, bytes: Arc::new(proof.certificate.clone()) });
    }
}

fn listed(example: &[(Name, Value)]) -> String {
    let pairs = example.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
    pairs.collect::<Vec<_>>().join(", ")
}
