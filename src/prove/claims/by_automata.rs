//! Decides a goal that lies within the logic of automata, and finds its least example.

use dashu_int::UBig;

use super::shelf::remember;
use super::verdict::{Goal, any_hazard};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::proof::Proof;
use crate::kernel::{Failure, Solved};
use crate::lang::machine::Engine;
use crate::lang::value::Truth;
use crate::logic::automatic::{Encoding, Numeration, Strangers, is_unfit};
use crate::logic::lower::{Hazard, Translator};
use crate::logic::term::{Formula, Variable};
use crate::number::group_digits;

/// About what it takes to look in the cache and to write to it.
const STEPS_PER_QUESTION: usize = 100_000;

/// So that a loop of proofs runs out of steps too, and does so whether or not they are cached.
const STEPS_PER_BYTE: usize = 30;

/// Fails with what stopped the automata, or with `None` if the goal is not of their kind.
pub fn settle(
    translator: &mut Translator,
    goal: &Goal,
    wording: &str,
    hazards: &[Hazard],
) -> Result<Result<Truth>, Option<Fault>> {
    let engine = translator.engine.clone();
    let answers = (|| {
        let mut encoding = Encoding::new(&goal.variables, Strangers::Refused)?;
        let is_hazardous = any_hazard(hazards);
        [&goal.decides, &is_hazardous]
            .into_iter()
            .try_for_each(|formula| encoding.formula(formula).map(drop))?;
        let first_hazard = least(&engine, &mut encoding, &is_hazardous)?;
        Ok((first_hazard, ask(&engine, &mut encoding, &goal.decides, !goal.is_any, wording)?))
    })();
    let (first_hazard, proof) =
        answers.map_err(|fault: Fault| Some(fault).filter(|fault| !is_unfit(fault)))?;
    note_evidence(&engine, &proof);
    let point = |solution: &[UBig]| Encoding::point(&goal.variables, solution);
    if let Some(solution) =
        first_hazard.filter(|hazard| proof.least.as_ref().is_none_or(|example| hazard <= example))
    {
        return Ok(goal.at_hazard(translator, &point(&solution), hazards));
    }
    if proof.is_certified() {
        goal.publish(&engine, &proof.certificate, proof.least.is_some());
    }
    if let Some(solution) = &proof.least {
        return Ok(goal.confirmed(translator, &point(solution)));
    }
    remember(&engine, || goal.claim(), Vec::new());
    Ok(super::by_deduction::has_case(&engine, goal)
        .map(|has_case| goal.undecided(translator, has_case)))
}

fn ask(
    engine: &Engine,
    encoding: &mut Encoding,
    formula: &Formula,
    is_universal: bool,
    wording: &str,
) -> Result<Solved<Proof>> {
    let question = encoding.question(formula, is_universal)?;
    meter::spend(STEPS_PER_QUESTION + 1000 * question.nodes.len())?;
    let answer = meter::outside_page(|| {
        crate::prove::automata::answer(&question, wording, engine.context())
    });
    let proof = answer.map_err(|failure| match failure {
        Failure::Invalid(reason) => Fault::unknown(reason),
        other => other.into(),
    })?;
    meter::spend(STEPS_PER_BYTE * proof.certificate.len()).map(|()| proof)
}

fn least(engine: &Engine, encoding: &mut Encoding, formula: &Formula) -> Result<Option<Vec<UBig>>> {
    if formula.is_false() {
        return Ok(None);
    }
    Ok(ask(engine, encoding, formula, false, "")?.least.clone())
}

pub fn is_satisfiable(engine: &Engine, variables: &[Variable], formula: &Formula) -> Result<bool> {
    Ok(formula.is_true()
        || least(engine, &mut Encoding::new(variables, Strangers::Refused)?, formula)?.is_some())
}

fn note_evidence(engine: &Engine, proof: &Solved<Proof>) {
    let digits = match proof.question.numeration {
        Numeration::Base(base) => format!("base {base}"),
        Numeration::Zeckendorf => "Zeckendorf".into(),
    };
    let states = group_digits(&proof.states.to_string(), ',', 3);
    engine.rests_on_largest(
        &digits,
        proof.states as u64,
        &format!("proof by automata on {digits} digits, the largest with {states} states"),
        proof.is_certified(),
    );
}
