//! Automata under construction, and the search that builds one from a rule for its moves.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::meter::Meter;
use crate::kernel::Failure;
use crate::logic::automatic::{ACCEPT, Automaton, Numeration, REJECT, State};

/// The steps charged for one transition, from its discovery to the end of minimisation.
pub const STEPS_PER_MOVE: usize = 25;

pub struct Draft {
    /// Only states at the start of a column accept.
    pub automaton: Automaton,
    /// The track that each state reads. The two fixed states belong to all.
    pub tracks: Vec<u8>,
}

impl Draft {
    pub fn new(radix: usize) -> Self {
        Self { automaton: Automaton::empty(radix), tracks: vec![0, 0] }
    }
}

pub fn constant(radix: usize, holds: bool) -> Automaton {
    Automaton { start: if holds { ACCEPT } else { REJECT }, ..Automaton::empty(radix) }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Next<T> {
    Reject,
    /// Whatever follows is accepted, if it is well written.
    Accept,
    Open(T),
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub numeration: Numeration,
    pub tracks: usize,
    /// The tracks on which the search itself must reject two Zeckendorf ones in a row.
    pub watched: u32,
}

/// The minimal automaton that moves by `read(memory, track, digit)`.
pub fn explore<T: Copy + Eq + Hash>(
    Shape { numeration, tracks, watched }: Shape,
    meter: &mut Meter,
    start: T,
    read: impl Fn(T, usize, usize) -> Next<T>,
    accepts: impl Fn(T) -> bool,
) -> Result<Automaton, Failure> {
    let radix = numeration.radix();
    if tracks == 0 {
        return Ok(constant(radix, accepts(start)));
    }
    let is_zeckendorf = numeration == Numeration::Zeckendorf;
    let watched = if is_zeckendorf { watched } else { 0 };
    let mut draft = Draft::new(radix);
    draft.automaton.start = 2;
    // A memory, the track to read, and the watched tracks whose last digit was 1.
    let mut found = vec![(Next::Open(start), 0u8, 0u32)];
    let mut numbers = FxHashMap::from_iter([(found[0], 2)]);
    let mut done = 0;
    while let Some(&(memory, track, ones)) = found.get(done) {
        done += 1;
        meter.spend(STEPS_PER_MOVE * radix)?;
        meter.admit(found.len(), radix, 0)?;
        let holds = || if let Next::Open(open) = memory { accepts(open) } else { true };
        draft.automaton.accepting.push(track == 0 && holds());
        draft.tracks.push(track);
        let bit = 1 << track & watched;
        let following = if usize::from(track) + 1 == tracks { 0 } else { track + 1 };
        for digit in 0..radix {
            let next = match memory {
                _ if digit != 0 && ones & bit != 0 => Next::Reject,
                Next::Open(open) => read(open, track.into(), digit),
                settled => settled,
            };
            draft.automaton.table.push(match next {
                Next::Reject => REJECT,
                Next::Accept if !is_zeckendorf => ACCEPT,
                _ => {
                    let key = (next, following, if digit == 0 { ones & !bit } else { ones | bit });
                    *numbers.entry(key).or_insert_with(|| {
                        found.push(key);
                        found.len() as State + 1
                    })
                }
            });
        }
    }
    drop((found, numbers));
    Ok(draft.minimise())
}
