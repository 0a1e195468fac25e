//! Deterministic automata that read several numbers side by side.

pub type State = u32;

/// The state that never leaves itself and rejects.
pub const REJECT: State = 0;
/// The state that never leaves itself and accepts.
pub const ACCEPT: State = 1;

/// How many numbers one automaton may read. A set of tracks fits in a `u32`.
pub const MAX_TRACKS: usize = 30;

/// Each number lies on a track, most significant digit first, and leading zeros change nothing.
/// The automaton reads a column one track at a time, so that its table has a row of `radix`
/// entries per state however many tracks there are. Only whole columns are accepted or rejected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub radix: usize,
    pub start: State,
    /// The state after `digit` is at `state * radix + digit`.
    pub table: Vec<State>,
    pub accepting: Vec<bool>,
}

impl Automaton {
    /// The two states that every automaton has, starting in [`REJECT`].
    pub fn empty(radix: usize) -> Self {
        let table = [vec![REJECT; radix], vec![ACCEPT; radix]].concat();
        Self { radix, start: REJECT, table, accepting: vec![false, true] }
    }

    pub fn states(&self) -> usize {
        self.accepting.len()
    }

    #[inline]
    pub fn next(&self, state: State, digit: usize) -> State {
        self.table[state as usize * self.radix + digit]
    }

    /// The states after each digit.
    #[inline]
    pub fn row(&self, state: State) -> &[State] {
        &self.table[state as usize * self.radix..][..self.radix]
    }

    #[inline]
    pub fn accepts(&self, state: State) -> bool {
        self.accepting[state as usize]
    }
}
