//! Translates a claim, and judges what the provers' answers show.

use std::sync::Arc;

use super::shelf::translator;
use super::trial::{self, Trial};
use super::{by_automata, by_deduction};
use crate::base::asset::Asset;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::machine::{Certificate, Engine, Question};
use crate::lang::syntax::Name;
use crate::lang::value::{Standing, Truth, Value};
use crate::logic::lower::{Form, Hazard, Scope, Search, Translator, name_of, refuse_shared_names};
use crate::logic::term::{Formula, Term, Variable};
use crate::number::Number;

/// Are there values of the variables at which `decides` holds, before any at which a hazard does?
pub struct Goal<'a> {
    pub variables: Vec<Variable>,
    pub decides: Formula,
    /// Where there is a case at all.
    pub is_case: Formula,
    pub is_any: bool,
    /// The claim as written.
    pub wording: String,
    /// Runs the code at some values.
    pub trial: &'a dyn Fn(&mut Translator, &[Number]) -> Result<Trial>,
}

/// Gives a [`Standing::Proved`] truth, with the example of the clauses that it was given, or a
/// fault. If no case passes the filters, `cases` is `Some(0)`.
pub fn prove(engine: &Engine, question: &Question) -> Result<Truth> {
    translator(engine).claim(question).map_err(|fault| match fault.is_unknown() {
        true => fault.or_help(
            "to test it instead, bound each `naturals`, as in `naturals(0, test_to=1000)`",
        ),
        false => fault,
    })
}

impl Goal<'_> {
    /// That no values decide it.
    pub fn claim(&self) -> Formula {
        (!&self.decides).for_all(&self.variables)
    }

    pub fn decided(&self, example: Vec<(Name, Value)>) -> Truth {
        Truth { example, ..Truth::new(self.is_any, Standing::Proved) }
    }

    /// The truth at a point where the formula says that the search ends.
    pub fn confirmed(&self, translator: &mut Translator, point: &[Number]) -> Result<Truth> {
        let Trial { example, decides } = (self.trial)(translator, point)?;
        let disagreement =
            || format!("the prover and plain evaluation disagree at {}", listed(&example));
        match decides {
            Ok(false) => Err(Fault::unknown(disagreement()).note("this is a bug in quod")),
            Err(fault) if !fault.is_unknown() => Err(fault.note(disagreement())),
            _ => Ok(self.decided(example)),
        }
    }

    /// What the code does at a point where a hazard holds. Without an error of its own, it is unknown.
    pub fn at_hazard(
        &self,
        translator: &mut Translator,
        point: &[Number],
        hazards: &[Hazard],
    ) -> Result<Truth> {
        let Trial { example, decides } = (self.trial)(translator, point)?;
        let fault = match decides {
            Ok(true) => return Ok(self.decided(example)),
            Err(fault) if !fault.is_unknown() => fault,
            _ => translator.blame(hazards, &self.variables, point)?.into_unknown(),
        };
        Err(if example.is_empty() {
            fault
        } else {
            fault.note(format!("this happens at {}", listed(&example)))
        })
    }

    /// `is_decided` says whether the certificate shows values that decide it, or that there are none.
    pub fn publish(&self, engine: &Engine, certificate: &[u8], is_decided: bool) {
        let path = format!("proofs/{}.proof", &blake3::hash(certificate).to_hex()[..20]);
        engine.publish(&Certificate {
            file: Asset { path, bytes: Arc::new(certificate.to_vec()) },
            statement: self.wording.clone(),
            holds: is_decided == self.is_any,
        });
    }

    /// The truth when no values decide it.
    pub fn undecided(&self, translator: &Translator, has_case: bool) -> Truth {
        let mut truth = Truth::new(!self.is_any, Standing::Proved);
        truth.cover(&translator.covered);
        truth.cases = (!has_case).then_some(0);
        truth
    }
}

impl Translator {
    fn claim(&mut self, question: &Question) -> Result<Truth> {
        let &Question { is_any, comprehension: syntax, first_clause, .. } = question;
        let mut scope = Scope::of(question.namespace);
        question
            .locals
            .iter()
            .for_each(|(local, value)| scope.declare(local, Form::Known(value.clone())));
        let clauses = syntax.clauses[first_clause..].iter();
        let variables = Vec::from_iter(
            clauses.map(|clause| self.variable(name_of(clause), self.sort_of(clause, &scope))),
        );
        let search = Search { syntax, is_any, unknowns: &variables };
        let found = match refuse_shared_names(syntax)
            .map(|()| self.search(search, first_clause, &mut scope))?
        {
            Err(fault) if fault.is_unknown() && meter::spend(1).is_ok() => {
                return trial::by_trying(self, question).ok_or(fault);
            }
            found => found?,
        };
        let trial = |this: &mut Self, point: &[Number]| {
            this.try_case(question, &found.route, &variables, point)
        };
        let (decides, is_case) = (found.decides.clone(), found.is_case.clone());
        self.settle(Goal {
            variables: variables.clone(),
            decides,
            is_case,
            is_any,
            wording: wording(question),
            trial: &trial,
        })
    }

    /// Automata decide what they can read. Anything else, or what is too large for them, is
    /// searched for an example and for a proof.
    pub fn settle(&mut self, goal: Goal) -> Result<Truth> {
        let hazards = std::mem::take(&mut self.hazards);
        let definitions = self.definitions.iter().map(|function| format!("{}\n", function.source));
        let wording = String::from_iter(definitions) + &goal.wording;
        let obstacle = match by_automata::settle(self, &goal, &wording, &hazards) {
            Ok(outcome) => return outcome,
            Err(obstacle) => obstacle,
        };
        meter::spend(1).map_err(|limit| obstacle.clone().unwrap_or(limit))?;
        by_deduction::settle(self, &goal, &wording, &hazards)
            .map_err(|fault| obstacle.filter(|_| fault.is_unknown()).unwrap_or(fault))
    }

    /// The first of the hazards that holds at `point`.
    fn blame(
        &mut self,
        hazards: &[Hazard],
        variables: &[Variable],
        point: &[Number],
    ) -> Result<Fault> {
        for hazard in hazards {
            if !self.value_at(&hazard.when, variables, point)?.is_zero() {
                return Ok(hazard.fault.clone());
            }
        }
        Ok(crate::logic::lower::beyond("rule out an error"))
    }
}

pub fn any_hazard(hazards: &[Hazard]) -> Formula {
    Term::any(hazards.iter().map(|hazard| hazard.when.clone()))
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

pub fn listed(example: &[(Name, Value)]) -> String {
    let pairs = example.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
    pairs.collect::<Vec<_>>().join(", ")
}
