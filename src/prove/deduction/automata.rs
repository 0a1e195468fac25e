//! Hands the facts that automata can read to the automata.

use super::{Line, MILLION, Proof, Prover, pay};
use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::base::meter;
use crate::kernel::deduction::Rule;
use crate::logic::automatic::{Encoding, Strangers};
use crate::logic::term::{Sort, Term};
use crate::prove::automata;

/// With more unknowns than this, a short attempt is hopeless.
const MOST_UNKNOWNS: usize = 9;
const STEPS_IF_EXACT: u64 = 16 * MILLION;

impl Prover {
    pub(super) fn by_automata(&mut self, mut line: Line, steps: u64) -> Option<Proof> {
        let question = |facts: &[Term]| {
            let all = Term::all(facts.to_vec());
            Encoding::new(&Vec::from_iter(all.variables()), Strangers::Free)
                .ok()?
                .question(&all, true)
                .ok()
        };
        // An integer of either sign is read as two numbers, and a natural as one.
        let is_signless =
            |gap: &Term| gap.variables().iter().map(|own| own.sort).eq([Sort::INTEGER]);
        while self.shift(&mut line, is_signless)? {}
        let is_assumed = Vec::from_iter(
            line.facts().iter().filter(|fact| line.has_tried("assume", fact)).cloned(),
        );
        self.keep(&mut line, |fact| !is_assumed.contains(fact))?;
        let whole = match question(line.facts()) {
            Some(whole) => whole,
            None => self
                .keep(&mut line, |fact| question(std::slice::from_ref(fact)).is_some())
                .and_then(|()| question(line.facts()))?,
        };
        if line.is_closed() {
            return line.finished();
        } else if line.facts().is_empty()
            || whole.unknowns.len() > MOST_UNKNOWNS && steps < self.context.limits.steps
        {
            return None;
        }
        // With nothing left free, the answer settles the case, and is worth more work.
        let is_exact = whole.unknowns.len() <= line.sequent.variables().len();
        let steps = if is_exact { steps.max(STEPS_IF_EXACT) } else { steps };
        let steps = steps.min(meter::steps_left().max(0) as u64);
        let context =
            Context { limits: Limits { steps, ..self.context.limits }, ..self.context.clone() };
        let (certificate, used) = meter::outside_page(|| automata::refutation(&whole, &context));
        _ = pay(used.min(steps) as usize + 20_000);
        line.note("automata");
        Some(line.ended_by(Rule::Automata(certificate?)))
    }
}
