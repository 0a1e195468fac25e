//! Drops tracks from an automaton, by the subset construction.

use hashbrown::HashTable;

use super::draft::{Draft, STEPS_PER_MOVE, constant};
use super::meter::Meter;
use crate::kernel::Failure;
use crate::logic::automatic::{ACCEPT, Automaton, REJECT, State};

/// Moves sets of states. A set is never sorted: its members are told by their stamps.
pub struct Mover<'a> {
    automaton: &'a Automaton,
    /// The set that was made last.
    pub set: Vec<State>,
    spare: Vec<State>,
    stamps: Vec<u64>,
    stamp: u64,
    /// Moves that have not been paid for yet.
    moves: usize,
}

impl<'a> Mover<'a> {
    pub fn new(automaton: &'a Automaton) -> Self {
        let stamps = vec![0; automaton.states()];
        Self { automaton, set: Vec::new(), spare: Vec::new(), stamps, stamp: 0, moves: 0 }
    }

    pub fn load(&mut self, states: &[State]) {
        self.set.clear();
        self.set.extend_from_slice(states);
    }

    /// Reads one track, on which there is this digit, or any.
    #[inline]
    pub fn read(&mut self, digit: Option<usize>) {
        std::mem::swap(&mut self.set, &mut self.spare);
        self.set.clear();
        self.stamp += 1;
        self.stamps[REJECT as usize] = self.stamp;
        let digits = digit.map_or(0..self.automaton.radix, |digit| digit..digit + 1);
        self.moves += 1 + self.spare.len() * digits.len();
        for &state in &self.spare {
            for &next in &self.automaton.row(state)[digits.clone()] {
                if std::mem::replace(&mut self.stamps[next as usize], self.stamp) != self.stamp {
                    self.set.push(next);
                }
            }
        }
    }

    pub fn pay(&mut self, meter: &mut Meter) -> Result<(), Failure> {
        meter.spend(2 * std::mem::take(&mut self.moves))
    }

    fn holds(&self, state: State) -> bool {
        self.stamps[state as usize] == self.stamp
    }

    pub fn accepts(&self) -> bool {
        self.set.iter().any(|&state| self.automaton.accepts(state))
    }

    /// Makes the set of states reached by columns that are zero outside the `dropped` tracks.
    pub fn start(&mut self, tracks: usize, dropped: u32, meter: &mut Meter) -> Result<(), Failure> {
        let mut seen = vec![false; self.automaton.states()];
        let mut all = Vec::new();
        self.load(&[self.automaton.start]);
        while !self.set.is_empty() {
            self.set.retain(|&state| !std::mem::replace(&mut seen[state as usize], true));
            all.extend(self.set.iter().filter(|&&state| state != REJECT));
            (0..tracks).for_each(|track| self.read((dropped >> track & 1 == 0).then_some(0)));
            self.pay(meter)?;
        }
        self.stamp += 1;
        all.iter().for_each(|&state| self.stamps[state as usize] = self.stamp);
        self.set = all;
        Ok(())
    }
}

/// The sets found so far, end to end.
#[derive(Default)]
struct Sets {
    members: Vec<State>,
    /// For each set, where it lies in `members` and the track that it reads.
    spans: Vec<(std::ops::Range<usize>, u8)>,
    index: HashTable<(u64, u32)>,
}

impl Sets {
    /// The state that stands for the mover's set.
    fn state(&mut self, mover: &Mover, track: u8) -> State {
        if mover.set.is_empty() {
            return REJECT;
        } else if mover.holds(ACCEPT) {
            return ACCEPT;
        }
        let mix = |&state: &State| {
            let spread = u64::from(state).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(31)
        };
        let hash = mover.set.iter().map(mix).fold(0, u64::wrapping_add);
        let is_same = |&(other, number): &(u64, u32)| {
            let (span, reads) = &self.spans[number as usize];
            (other, *reads, span.len()) == (hash, track, mover.set.len())
                && self.members[span.clone()].iter().all(|&state| mover.holds(state))
        };
        if let Some(&(_, number)) = self.index.find(hash, is_same) {
            return number + 2;
        }
        let (number, start) = (self.spans.len() as u32, self.members.len());
        self.members.extend_from_slice(&mover.set);
        self.spans.push((start..self.members.len(), track));
        self.index.insert_unique(hash, (hash, number), |&(hash, _)| hash);
        number + 2
    }
}

/// Accepts what `automaton` does for some numbers on the `dropped` tracks.
pub fn project(
    automaton: &Automaton,
    tracks: usize,
    dropped: u32,
    meter: &mut Meter,
) -> Result<Automaton, Failure> {
    let radix = automaton.radix;
    let kept: Vec<_> = (0..tracks).filter(|track| dropped >> track & 1 == 0).collect();
    let (mut mover, mut sets, mut draft) =
        (Mover::new(automaton), Sets::default(), Draft::new(radix));
    mover.start(tracks, dropped, meter)?;
    if kept.is_empty() {
        return Ok(constant(radix, mover.accepts()));
    }
    draft.automaton.start = sets.state(&mover, 0);
    let (mut done, mut before) = (0, Vec::new());
    while let Some((span, index)) = sets.spans.get(done).cloned() {
        done += 1;
        // A growing vector may hold twice what it uses.
        meter.admit(sets.spans.len(), radix, 2 * size_of_val(&sets.members[..]))?;
        mover.load(&sets.members[span]);
        draft.automaton.accepting.push(index == 0 && mover.accepts());
        draft.tracks.push(index);
        let index = usize::from(index);
        if index == 0 {
            (0..kept[0]).for_each(|_| mover.read(None));
        }
        before.clone_from(&mover.set);
        let end = kept.get(index + 1).copied().unwrap_or(tracks);
        for digit in 0..radix {
            mover.load(&before);
            mover.read(Some(digit));
            (kept[index] + 1..end).for_each(|_| mover.read(None));
            meter.spend(STEPS_PER_MOVE)?;
            mover.pay(meter)?;
            draft.automaton.table.push(sets.state(&mover, ((index + 1) % kept.len()) as u8));
        }
    }
    drop(sets);
    Ok(draft.minimise())
}
