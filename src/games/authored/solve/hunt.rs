//! Looks for a strategy, in only as much of a game as it needs.
//!
//! A deep dive follows each line to its end, and tries first the moves that leave the fewest
//! replies. Beside it a shallow dive looks one move further each time, so that a line which never
//! ends cannot hide a quick win.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::graph::{Bounds, Ending, Expansion, Rules, Strategy, View};

/// The deep dive does this many times as much work as the shallow one, which has a start.
const DEEP_SHARE: usize = 16;
const HEAD_START: usize = 2000;

/// Whether the player to move can get this much.
#[derive(Clone, Copy)]
pub enum Aim {
    Draw,
    Win,
}

impl Aim {
    /// The answer, if the bounds give one.
    pub fn is_met(self, bounds: Bounds) -> Option<bool> {
        let wanted = [Ending::Draw, Ending::Win][self as usize];
        (bounds.low >= wanted || bounds.high < wanted).then_some(bounds.low >= wanted)
    }

    /// What the opponent must be denied.
    fn of_opponent(self) -> Self {
        [Self::Win, Self::Draw][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Dive {
    Deep,
    Shallow,
}

struct Note {
    bounds: Bounds,
    move_count: u32,
    /// For each aim, how far ahead the shallow dive has looked from here.
    horizons: [u32; 2],
    is_on_deep_path: bool,
}

struct Frame {
    at: usize,
    aim: Aim,
    horizon: u32,
    /// The most promising first.
    moves: Vec<u32>,
    tried: usize,
}

pub struct Hunt<'a, R: Rules> {
    rules: &'a R,
    start: &'a R::Position,
    aims: &'a [Aim],
    notes: IndexMap<R::Position, Note, FxBuildHasher>,
    /// The positions whose bounds have narrowed, in that order.
    narrowed: Vec<u32>,
    paths: [Vec<Frame>; 2],
    /// The moves that each dive has listed.
    work: [usize; 2],
    dive: Dive,
    most_positions: u64,
    spare: Expansion<R::Position>,
}

impl<'a, R: Rules> Hunt<'a, R> {
    pub fn new(rules: &'a R, start: &'a R::Position, aims: &'a [Aim]) -> Self {
        Self {
            rules,
            start,
            aims,
            notes: IndexMap::default(),
            narrowed: Vec::new(),
            paths: Default::default(),
            work: [0; 2],
            dive: Dive::Shallow,
            most_positions: meter::limits().positions.min(u32::MAX.into()),
            spare: Expansion::default(),
        }
    }

    /// Goes on until it has met over `most` positions, and says whether every aim is decided.
    /// A loop makes the result unknown, as a limit does.
    pub fn advance(&mut self, known: &Strategy<R>, most: usize) -> Result<bool> {
        let root = self.glance(known, self.start.clone())?;
        while let Some((&aim, later)) = self.aims.split_first() {
            if aim.is_met(self.notes[root].bounds).is_some() {
                self.aims = later;
                for frame in self.paths.iter_mut().flat_map(std::mem::take) {
                    self.notes[frame.at].is_on_deep_path = false;
                }
                continue;
            }
            if self.notes.len() > most {
                return Ok(false);
            }
            let [deep, shallow] = self.work;
            let is_shallow_due = shallow < HEAD_START + deep / DEEP_SHARE;
            self.dive = if is_shallow_due { Dive::Shallow } else { Dive::Deep };
            match self.paths[self.dive as usize].pop() {
                Some(frame) => self.resume(known, frame)?,
                None => self.open(known, root, aim, self.notes[root].horizons[aim as usize] + 1)?,
            }
        }
        Ok(true)
    }

    /// The list for [`Strategy::follow`].
    pub fn into_strategy(self) -> Vec<R::Position> {
        self.narrowed.iter().map(|&at| self.notes.keys()[at as usize].clone()).collect()
    }

    fn resume(&mut self, known: &Strategy<R>, mut frame: Frame) -> Result<()> {
        let denied = frame.aim.of_opponent();
        while let Some(&next) = frame.moves.get(frame.tried) {
            let note = &self.notes[next as usize];
            let is_worth_a_look = match self.dive {
                Dive::Deep => true,
                Dive::Shallow => note.horizons[denied as usize] < frame.horizon - 1,
            };
            match denied.is_met(note.bounds) {
                Some(false) => break,
                None if is_worth_a_look => {
                    let horizon = frame.horizon.saturating_sub(1);
                    self.paths[self.dive as usize].push(frame);
                    return self.open(known, next as usize, denied, horizon);
                }
                _ => frame.tried += 1,
            }
        }
        let mut best = Bounds::exactly(Ending::Loss);
        for &next in &frame.moves {
            let theirs = self.notes[next as usize].bounds;
            best.low = best.low.max(theirs.high.for_opponent());
            best.high = best.high.max(theirs.low.for_opponent());
        }
        self.narrow(frame.at, best);
        let note = &mut self.notes[frame.at];
        match self.dive {
            Dive::Deep => note.is_on_deep_path = false,
            Dive::Shallow => {
                let horizon = &mut note.horizons[frame.aim as usize];
                *horizon = frame.horizon.max(*horizon);
            }
        }
        Ok(())
    }

    fn open(&mut self, known: &Strategy<R>, at: usize, aim: Aim, horizon: u32) -> Result<()> {
        if self.dive == Dive::Deep && std::mem::replace(&mut self.notes[at].is_on_deep_path, true) {
            return Err(Fault::unknown("play can loop"));
        }
        self.expand(&self.notes.keys()[at].clone())?;
        let next: Vec<_> = self.spare.next.drain(..).flatten().collect();
        let is_enough = |bounds| aim.of_opponent().is_met(bounds) == Some(false);
        let mut moves = Vec::with_capacity(next.len());
        let mut unseen = Vec::new();
        for position in next {
            match self.notes.get_index_of(&position) {
                Some(seen) => moves.push(seen as u32),
                None => unseen.push(position),
            }
        }
        let mut is_decided = moves.iter().any(|&seen| is_enough(self.notes[seen as usize].bounds));
        let mut unseen = unseen.into_iter();
        while !is_decided && let Some(position) = unseen.next() {
            let new = self.glance(known, position)?;
            moves.push(new as u32);
            is_decided = is_enough(self.notes[new].bounds);
        }
        if is_decided {
            // The moves that were passed over might be better still.
            let lows = moves.iter().map(|&to| self.notes[to as usize].bounds.high.for_opponent());
            let low = lows.max().unwrap_or(Ending::Loss);
            self.narrow(at, Bounds { low, high: Ending::Win });
            self.notes[at].is_on_deep_path &= self.dive != Dive::Deep;
        } else {
            moves.sort_by_key(|&to| self.notes[to as usize].move_count);
            self.paths[self.dive as usize].push(Frame { at, aim, horizon, moves, tried: 0 });
        }
        Ok(())
    }

    /// Notes how many moves a position has, and whether the game ends there.
    fn glance(&mut self, known: &Strategy<R>, position: R::Position) -> Result<usize> {
        if let Some(seen) = self.notes.get_index_of(&position) {
            return Ok(seen);
        }
        if self.notes.len() as u64 >= self.most_positions {
            return Err(Fault::limit("positions", "the search for a strategy is too large"));
        }
        let bounds = known.bounds(&position);
        let mut note = Note { bounds, move_count: 0, horizons: [0; 2], is_on_deep_path: false };
        let mut ending = None;
        if bounds.low != bounds.high {
            self.expand(&position)?;
            note.move_count = self.spare.next.len() as u32;
            let stuck = if self.rules.is_misere() { Ending::Win } else { Ending::Loss };
            ending = self.spare.outcome.or(self.spare.next.is_empty().then_some(stuck));
        }
        let (at, _) = self.notes.insert_full(position, note);
        if let Some(ending) = ending {
            self.narrow(at, Bounds::exactly(ending));
        }
        Ok(at)
    }

    fn expand(&mut self, position: &R::Position) -> Result<()> {
        let queue = std::slice::from_ref(position);
        self.rules.expand_first(queue, View::Positions, &mut self.spare)?;
        self.work[self.dive as usize] += 1 + self.spare.next.len();
        meter::spend(1 + self.spare.next.len())
    }

    fn narrow(&mut self, at: usize, to: Bounds) {
        let bounds = &mut self.notes[at].bounds;
        let both = Bounds { low: bounds.low.max(to.low), high: bounds.high.min(to.high) };
        if std::mem::replace(bounds, both) != both {
            self.narrowed.push(at as u32);
        }
    }
}
