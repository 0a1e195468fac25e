//! Two automata run side by side.

use super::draft::{Next, Shape, explore};
use super::meter::Meter;
use crate::kernel::Failure;
use crate::logic::automatic::{ACCEPT, Automaton, Numeration, REJECT, State};

#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub automaton: &'a Automaton,
    pub negated: bool,
    /// The tracks of the product that it reads.
    pub tracks: u32,
}

impl Operand<'_> {
    #[inline]
    fn read(&self, state: State, track: usize, digit: usize) -> State {
        if self.tracks >> track & 1 == 1 { self.automaton.next(state, digit) } else { state }
    }

    #[inline]
    fn holds(&self, state: State) -> bool {
        self.automaton.accepts(state) != self.negated
    }

    /// Its truth, if no further digit can change it.
    #[inline]
    fn settled(&self, state: State) -> Option<bool> {
        matches!(state, ACCEPT | REJECT).then_some((state == ACCEPT) != self.negated)
    }
}

/// Accepts where both hold or, if `is_iff`, where they agree.
pub fn product(
    numeration: Numeration,
    [left, right]: [Operand; 2],
    is_iff: bool,
    meter: &mut Meter,
) -> Result<Automaton, Failure> {
    let guarded = |side: Operand| if is_iff || side.negated { 0 } else { side.tracks };
    let tracks = (left.tracks | right.tracks).count_ones() as usize;
    let shape = Shape { numeration, tracks, watched: !(guarded(left) | guarded(right)) };
    let read = |(a, b), track, digit| {
        let (a, b) = (left.read(a, track, digit), right.read(b, track, digit));
        match (left.settled(a), right.settled(b)) {
            (Some(false), _) | (_, Some(false)) if !is_iff => Next::Reject,
            (Some(a), Some(b)) if a == b => Next::Accept,
            (Some(_), Some(_)) => Next::Reject,
            _ => Next::Open((a, b)),
        }
    };
    let accepts = |(a, b)| {
        if is_iff { left.holds(a) == right.holds(b) } else { left.holds(a) && right.holds(b) }
    };
    explore(shape, meter, (left.automaton.start, right.automaton.start), read, accepts)
}
