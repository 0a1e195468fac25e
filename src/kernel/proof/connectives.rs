//! What `and`, `==` and `any` mean, digit by digit, given automata for their operands.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Refusal;
use super::walk::{Definition, Walk};
use crate::logic::automatic::{ACCEPT, Automaton, REJECT, State};

/// Runs two automata side by side.
pub struct Product<'a> {
    /// Each comes with whether it is negated, and with the set of tracks that it reads.
    pub operands: [(&'a Automaton, bool, u32); 2],
    /// Whether the two must agree, or else both hold.
    pub is_iff: bool,
}

impl Product<'_> {
    pub fn start(&self) -> [State; 2] {
        self.operands.map(|(automaton, ..)| automaton.start)
    }

    /// An operand that has to accept already rejects ill-written numbers on its own tracks.
    pub fn watched(&self) -> u32 {
        let required = self.operands.iter().filter(|(_, negated, _)| !self.is_iff && !negated);
        !required.fold(0, |all, (.., tracks)| all | tracks)
    }
}

impl Definition for Product<'_> {
    type Memory = [State; 2];

    fn read(&self, states: &[State; 2], track: usize, digit: usize) -> Option<[State; 2]> {
        let mut states = *states;
        for (state, &(automaton, negated, tracks)) in states.iter_mut().zip(&self.operands) {
            if tracks >> track & 1 == 1 {
                *state = automaton.next(*state, digit);
            }
            if !self.is_iff && *state == if negated { ACCEPT } else { REJECT } {
                return None;
            }
        }
        Some(states)
    }

    fn accepts(&self, states: &[State; 2]) -> bool {
        let holds = |i: usize| self.operands[i].0.accepts(states[i]) != self.operands[i].1;
        if self.is_iff { holds(0) == holds(1) } else { holds(0) && holds(1) }
    }
}

/// Remembers every state that the operand could be in, whatever lies on the dropped tracks.
pub struct Projection<'a> {
    operand: &'a Automaton,
    tracks: usize,
    kept: Vec<usize>,
    steps: Cell<usize>,
}

impl<'a> Projection<'a> {
    pub fn new(operand: &'a Automaton, tracks: usize, dropped: u32) -> Self {
        let kept = (0..tracks).filter(|track| dropped >> track & 1 == 0).collect();
        Self { operand, tracks, kept, steps: Cell::new(0) }
    }

    /// The dropped numbers may be the longer ones, so any number of zeros may come first on the
    /// kept tracks.
    pub fn start(&self, walk: &mut Walk) -> Result<Rc<[State]>, Refusal> {
        let mut newest = vec![self.operand.start];
        let mut reached = FxHashSet::from_iter(newest.clone());
        while !newest.is_empty() {
            for track in 0..self.tracks {
                newest = self.after(&newest, self.kept.contains(&track).then_some(0));
            }
            walk.spend(self.take_steps())?;
            newest.retain(|&state| reached.insert(state));
        }
        Ok(tidy(reached.into_iter().collect()).into())
    }

    /// The states after this digit, or after any.
    pub fn after(&self, states: &[State], digit: Option<usize>) -> Vec<State> {
        let moves = states.len() * if digit.is_some() { 1 } else { self.operand.radix };
        self.steps.set(self.steps.get() + 4 * (1 + moves));
        tidy(match digit {
            Some(digit) => states.iter().map(|&state| self.operand.next(state, digit)).collect(),
            None => states.iter().flat_map(|&state| self.operand.row(state)).copied().collect(),
        })
    }
}

impl Definition for Projection<'_> {
    type Memory = Rc<[State]>;

    /// Reads the dropped tracks before the kept one, and after it too if it ends the column.
    fn read(&self, states: &Rc<[State]>, index: usize, digit: usize) -> Option<Rc<[State]>> {
        let first = if index == 0 { 0 } else { self.kept[index - 1] + 1 };
        let end = if index + 1 == self.kept.len() { self.tracks } else { self.kept[index] + 1 };
        let digit_on = |track| (track == self.kept[index]).then_some(digit);
        let mut states = self.after(states, digit_on(first));
        for track in first + 1..end {
            states = self.after(&states, digit_on(track));
        }
        (!states.is_empty()).then(|| states.into())
    }

    fn accepts(&self, states: &Rc<[State]>) -> bool {
        states.iter().any(|&state| self.operand.accepts(state))
    }

    fn weight(states: &Rc<[State]>) -> usize {
        size_of_val(&**states)
    }

    fn take_steps(&self) -> usize {
        self.steps.take()
    }
}

/// Sorted, and without states that make no difference to what some state accepts.
fn tidy(mut states: Vec<State>) -> Vec<State> {
    if states.contains(&ACCEPT) {
        return vec![ACCEPT];
    }
    states.retain(|&state| state != REJECT);
    states.sort_unstable();
    states.dedup();
    states
}
