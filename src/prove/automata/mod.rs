//! The prover: it compiles a formula to automata. It is tuned, so nothing it says is believed
//! until the kernel has checked its certificate.

mod atoms;
mod compile;
mod draft;
mod encode;
mod least;
mod meter;
mod minimise;
mod product;
mod project;
#[cfg(test)]
mod tests;

use crate::base::cache::Key;
use crate::base::context::Context;
use crate::kernel::Failure;
use crate::kernel::Solved;
use crate::kernel::proof::{self, Certificate, EXHAUSTED, Proof};
use crate::kernel::{Refusal, Stored};
use crate::logic::automatic::Question;

/// Finds the least solution, or shows that there is none. The certificate quotes `wording`.
pub fn answer(
    question: &Question,
    wording: &str,
    context: &Context,
) -> Result<Solved<Proof>, Failure> {
    let Context { limits, cache, cancel, .. } = context;
    // With the limits in the key, a warm build gives up exactly where a cold one does.
    let allowed = [limits.automaton_states, limits.solver_memory, limits.steps];
    let inputs = [allowed.map(u64::to_le_bytes).concat(), encode::opening(wording, question)];
    let key = Key::new("proof/1", &inputs.concat());
    if !context.certify {
        if let Some(proof) = cache.load(key).and_then(Proof::from_bytes) {
            return Ok(Solved::Uncertified(proof));
        }
        let certificate = search(question, wording, &mut meter::Meter::new(context))?;
        let bytes = encode::certificate(&certificate);
        cache.store(key, &bytes);
        return Ok(Solved::Uncertified(Proof::new(certificate, bytes)));
    }
    let proof = match Solved::<Proof>::load(cache, key) {
        Some(proof) => proof,
        None => {
            let bytes =
                encode::certificate(&search(question, wording, &mut meter::Meter::new(context))?);
            let proof = proof::check(bytes, limits, cancel).map_err(|refusal| match refusal {
                _ if cancel.is_requested() => Failure::Cancelled,
                Refusal(reason) if reason == EXHAUSTED => Failure::TooLarge {
                    limit: "solver_memory",
                    message: "checking the proof takes too much memory or too many `steps`".into(),
                },
                _ => Failure::Refused(refusal),
            })?;
            let proof = Solved::Certified(proof);
            proof.store(cache, key);
            proof
        }
    };
    if proof.question != *question {
        return Err(Failure::Refused(Refusal("the proof answers another question".into())));
    }
    Ok(proof)
}

/// An unchecked certificate that the question has no solution, if so, and the steps that it took.
pub fn refutation(question: &Question, context: &Context) -> (Option<Vec<u8>>, u64) {
    let mut meter = meter::Meter::new(context);
    let found =
        search(question, "", &mut meter).ok().filter(|certificate| certificate.least.is_none());
    (found.as_ref().map(encode::certificate), meter.steps)
}

fn search(
    question: &Question,
    wording: &str,
    meter: &mut meter::Meter,
) -> Result<Certificate, Failure> {
    let compile::Compiled { automata, steps, solutions, variables } =
        compile::compile(question, meter)?;
    let found = least::solution(&automata[solutions], variables.len(), question.numeration, meter)?;
    let least = found.map(|values| {
        let track = |unknown| variables.iter().position(|variable| variable == unknown);
        let value = |unknown| track(unknown).map(|track| values[track].clone()).unwrap_or_default();
        question.unknowns.iter().map(value).collect()
    });
    Ok(Certificate { wording: wording.into(), question: question.clone(), least, automata, steps })
}
