//! Holds one proof to the limits on states, memory and work.

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::base::context::Context;
use crate::kernel::Failure;
use crate::logic::automatic::{Automaton, State};

/// What a state costs while it is built and minimised, apart from its row.
const BYTES_PER_STATE: usize = 100;
/// A row is held in the draft, in the reversed table and in its index.
const COPIES_OF_A_ROW: usize = 4;

pub struct Meter<'a> {
    context: &'a Context,
    pub steps: u64,
    /// Bytes in finished automata, and in the copies that the certificate and the kernel will make.
    kept: usize,
}

impl<'a> Meter<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, steps: 0, kept: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > self.context.limits.steps {
            return Err(too_large(
                "steps",
                "the proof takes more than",
                self.context.limits.steps,
                "steps",
            ));
        }
        if self.context.cancel.is_requested() { Err(Failure::Cancelled) } else { Ok(()) }
    }

    /// Writing a number as digits takes quadratic time.
    pub fn spend_on(&mut self, number: &UBig) -> Result<(), Failure> {
        self.spend(number.bit_len().saturating_mul(number.bit_len() / 4))
    }

    /// Admits an automaton under construction, which holds `extra` bytes beside its states.
    #[inline]
    pub fn admit(&self, states: usize, radix: usize, extra: usize) -> Result<(), Failure> {
        let limits = &self.context.limits;
        let most = limits.automaton_states.min(u64::from(State::MAX) / 2 / radix as u64);
        if states as u64 > most {
            return Err(too_large(
                "automaton_states",
                "the proof needs an automaton of more than",
                most,
                "states",
            ));
        }
        let row = COPIES_OF_A_ROW * radix * size_of::<State>();
        let bytes = self.kept + states * (BYTES_PER_STATE + row) + extra;
        if bytes as u64 > limits.solver_memory.saturating_mul(1_000_000) {
            return Err(too_large(
                "solver_memory",
                "the proof needs more than",
                limits.solver_memory,
                "MB",
            ));
        }
        Ok(())
    }

    pub fn keep(&mut self, automaton: &Automaton) {
        self.kept += 3 * size_of_val(&automaton.table[..]);
    }
}

#[cold]
fn too_large(limit: &'static str, needs: &str, amount: u64, unit: &str) -> Failure {
    Failure::TooLarge { limit, message: format!("{needs} {amount} {unit}") }
}
