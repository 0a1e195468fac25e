//! The one comparison that every step comes down to, and the limits on its work.

use std::hash::Hash;

use dashu_base::BitTest;
use dashu_int::UBig;
use rustc_hash::FxHashSet;

use super::{Refusal, require};
use crate::base::limits::{Cancel, Limits};
use crate::logic::automatic::{Automaton, Numeration, REJECT, State};

/// The complaint when a check runs out of time or memory, which says nothing against the proof.
pub const EXHAUSTED: &str = "the certificate takes more work to check than the limits allow";

const DISAGREES: &str = "an automaton does not accept what its step defines";

/// What one visit costs, in steps and in bytes.
const VISIT: usize = 40;

/// Says which inputs a step accepts, by what it remembers of the digits read so far.
pub trait Definition {
    type Memory: Clone + Eq + Hash;

    /// The memory after one more digit, or `None` if nothing can be accepted any more.
    fn read(&self, memory: &Self::Memory, track: usize, digit: usize) -> Option<Self::Memory>;

    /// Asked only after whole columns.
    fn accepts(&self, memory: &Self::Memory) -> bool;

    /// The bytes that a memory holds beyond its own size.
    fn weight(_: &Self::Memory) -> usize {
        0
    }

    /// The steps that reading has taken since this was last asked, beyond a few for each digit.
    fn take_steps(&self) -> usize {
        0
    }
}

pub struct Walk<'a> {
    pub numeration: Numeration,
    steps_left: u64,
    bytes: u64,
    cancel: &'a Cancel,
}

impl<'a> Walk<'a> {
    pub fn new(numeration: Numeration, limits: &Limits, cancel: &'a Cancel) -> Self {
        let bytes = limits.solver_memory.saturating_mul(1_000_000);
        // Plain code takes more steps than the prover took over the same ground.
        Self { numeration, steps_left: limits.steps.saturating_mul(2), bytes, cancel }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Refusal> {
        require(steps as u64 <= self.steps_left && !self.cancel.is_requested(), EXHAUSTED)?;
        self.steps_left -= steps as u64;
        Ok(())
    }

    /// Writing a number as digits takes quadratic time.
    pub fn spend_on(&mut self, number: &UBig) -> Result<(), Refusal> {
        self.spend(number.bit_len().saturating_mul(number.bit_len() / 32 + VISIT))
    }

    /// Checks that `witness` accepts exactly what `definition` does, by induction on the input:
    /// the pairs of a memory and a state that some input reaches agree on whether they accept,
    /// and each digit leads from such a pair to another.
    ///
    /// In Zeckendorf digits, a 1 after a 1 on a `watched` track must be rejected as well.
    pub fn compare<D: Definition>(
        &mut self,
        definition: &D,
        start: D::Memory,
        witness: &Automaton,
        tracks: usize,
        watched: u32,
    ) -> Result<(), Refusal> {
        let watched = if self.numeration == Numeration::Zeckendorf { watched } else { 0 };
        // A memory, a state, the next track, and the watched tracks whose last digit was 1.
        let first: (D::Memory, State, u8, u32) = (start, witness.start, 0, 0);
        let (mut seen, mut pending) = (FxHashSet::from_iter([first.clone()]), vec![first]);
        let mut held = 0;
        while let Some((memory, state, track, ones)) = pending.pop() {
            held += 3 * VISIT + D::weight(&memory);
            require((held + pending.len() * VISIT) as u64 <= self.bytes, EXHAUSTED)?;
            require(track > 0 || definition.accepts(&memory) == witness.accepts(state), DISAGREES)?;
            if tracks == 0 {
                break;
            }
            let (bit, following) = (1 << track & watched, (track + 1) % tracks as u8);
            for (digit, &target) in witness.row(state).iter().enumerate() {
                let is_valid = digit == 0 || ones & bit == 0;
                let read = || definition.read(&memory, track.into(), digit);
                let next = if is_valid { read() } else { None };
                self.spend(VISIT / 2 + definition.take_steps())?;
                let Some(next) = next else {
                    require(target == REJECT, DISAGREES)?;
                    continue;
                };
                let ones = if digit == 0 { ones & !bit } else { ones | bit };
                let reached = (next, target, following, ones);
                if seen.insert(reached.clone()) {
                    pending.push(reached);
                }
            }
        }
        Ok(())
    }
}
