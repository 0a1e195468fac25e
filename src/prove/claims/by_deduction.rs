//! Looks for an example that decides a goal, and for a proof that there is none.

use indexmap::IndexMap;

use super::by_automata::is_satisfiable;
use super::shelf::{certified, prover, remember};
use super::verdict::{Goal, any_hazard};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::machine::Engine;
use crate::lang::value::Truth;
use crate::logic::automatic::is_unfit;
use crate::logic::lower::{Hazard, Translator};
use crate::prove::deduction::{Reach, find_example, open_step, step_identity, within};

pub fn settle(
    translator: &mut Translator,
    goal: &Goal,
    wording: &str,
    hazards: &[Hazard],
) -> Result<Truth> {
    let engine = translator.engine.clone();
    if let Some(outcome) = by_example(translator, goal, hazards, Reach::Glance) {
        return outcome;
    }
    // The rest is for the kernel, and for a longer look for an example.
    let steps = meter::steps_left().max(0) as u64 / 5 * 3;
    let failure = match prove(&engine, goal, wording, hazards, steps)? {
        Ok(()) => {
            return has_case(&engine, goal).map(|has_case| goal.undecided(translator, has_case));
        }
        Err(failure) => failure,
    };
    by_example(translator, goal, hazards, Reach::Far).unwrap_or(Err(failure))
}

fn by_example(
    translator: &mut Translator,
    goal: &Goal,
    hazards: &[Hazard],
    reach: Reach,
) -> Option<Result<Truth>> {
    let is_hazardous = any_hazard(hazards);
    let point = find_example(&goal.variables, &(&is_hazardous | &goal.decides), reach)?;
    if translator.value_at(&is_hazardous, &goal.variables, &point).ok()?.is_zero() {
        return Some(goal.confirmed(translator, &point));
    }
    Some(goal.at_hazard(translator, &point, hazards))
}

/// The inner fault says what could not be proved.
fn prove(
    engine: &Engine,
    goal: &Goal,
    wording: &str,
    hazards: &[Hazard],
    steps: u64,
) -> Result<Result<(), Fault>> {
    let (mut prover, claim) = (prover(engine), goal.claim());
    let safe: IndexMap<_, _> = hazards
        .iter()
        .rev()
        .map(|hazard| ((!&hazard.when).for_all(&goal.variables), &hazard.fault))
        .collect();
    let mut open = None;
    let found = within(steps, || {
        let notes = prover.establish(&claim)?;
        open = safe.iter().find(|(claim, _)| prover.establish(claim).is_none());
        Some(notes)
    });
    meter::spend(1)?;
    let Some(mut notes) = found else {
        let fault = Fault::unknown("the prover found neither a proof nor a counterexample");
        let fault = open_step(&claim).into_iter().fold(fault, Fault::note);
        return Ok(Err(fault.help("state what is missing as a lemma, and name it in `uses=`")));
    };
    if let Some((claim, fault)) = open {
        let message = format!("the prover cannot rule out an error: {}", fault.message());
        let unknown = fault.span().into_iter().fold(Fault::unknown(message), Fault::at);
        return Ok(Err(open_step(claim).into_iter().fold(unknown, Fault::note)));
    }
    let claims = Vec::from_iter(
        safe.into_keys().filter(|safe| !safe.is_true() && *safe != claim).chain([claim.clone()]),
    );
    let chain = prover.chain(&claims).ok_or_else(|| {
        Fault::unknown("the prover cannot rebuild the proof of a lemma within its limits")
    })?;
    goal.publish(engine, &certified(engine, wording, &chain)?, false);
    if let (Some(note), Some(identity)) = (
        notes.iter_mut().find(|note| note.ends_with("an identity of polynomials")),
        step_identity(&claim),
    ) {
        *note = note.replace("an identity of polynomials", &format!("the identity {identity}"));
    }
    let how = if notes.is_empty() { "collecting terms".into() } else { notes.join("; and by ") };
    engine.rests_on(&format!("a proof by {how}"), true);
    remember(engine, || claim, chain);
    Ok(Ok(()))
}

/// False only if it can show that nothing passes the filters.
pub fn has_case(engine: &Engine, goal: &Goal) -> Result<bool> {
    match is_satisfiable(engine, &goal.variables, &goal.is_case) {
        Err(fault) if is_unfit(&fault) => {}
        decided => return decided,
    }
    let is_found = find_example(&goal.variables, &goal.is_case, Reach::Glance).is_some();
    Ok(is_found || !prover(engine).is_evident(&(!&goal.is_case).for_all(&goal.variables)))
}
