//! Tsoro, a sowing game on four rows of holes.
//!
//! A player's holes are numbered in sowing order: the inner row, then the outer row.

#[cfg(test)]
mod tests;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;

/// A number of pebbles. A whole board's total always fits, so no sum below can overflow.
pub type Pebbles = u128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// A last pebble in an empty inner hole captures too.
    pub capture_from_empty: bool,
    /// An occupied inner hole with nothing to capture is lifted, like an outer one.
    pub relay_inner: bool,
    pub ending: Ending,
}

/// When the player to move has lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    #[default]
    NoPebbles,
    NoInnerPebbles,
    OnlySingles,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    own: Vec<Pebbles>,
    other: Vec<Pebbles>,
}

/// One hand of pebbles, dropped one to a hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sowing {
    /// The first pebble falls in the hole after this one.
    pub from: usize,
    pub hand: Pebbles,
    /// Where the last pebble falls.
    pub hole: usize,
    pub captured: Pebbles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnEnd {
    Stopped,
    /// The opponent's last pebbles are captured. They stay in the hand.
    CapturedAll,
    Endless,
}

impl Board {
    /// The opening position, with `holes` holes to a row.
    pub fn opening(holes: usize, pebbles: Pebbles) -> Result<Self> {
        if pebbles == 0 {
            bail!("Tsoro needs at least one pebble in each hole");
        }
        meter::allocate(holes, 4 * size_of::<Pebbles>())?;
        Self::new(vec![pebbles; 2 * holes], vec![pebbles; 2 * holes])
    }

    /// `own` is the side of the player to move.
    pub fn new(own: Vec<Pebbles>, other: Vec<Pebbles>) -> Result<Self> {
        if own.is_empty() {
            bail!("Tsoro needs at least one hole in each row");
        }
        if own.len() != other.len() || !own.len().is_multiple_of(2) {
            bail!("the four rows of a Tsoro board must be equally long");
        }
        if own.iter().chain(&other).try_fold(0, |sum: Pebbles, &n| sum.checked_add(n)).is_none() {
            bail!("a Tsoro board holds fewer than 2**128 pebbles");
        }
        Ok(Self { own, other })
    }

    pub fn own(&self) -> &[Pebbles] {
        &self.own
    }

    pub fn other(&self) -> &[Pebbles] {
        &self.other
    }

    /// Holes to a row.
    pub fn holes(&self) -> usize {
        self.own.len() / 2
    }

    pub fn hole_name(&self, hole: usize) -> String {
        let row = if hole < self.holes() { 'I' } else { 'O' };
        format!("{row}{}", hole % self.holes() + 1)
    }

    pub fn hole_named(&self, name: &str) -> Option<usize> {
        let number: usize = name.get(1..)?.parse().ok()?;
        let inner = number.checked_sub(1).filter(|&hole| hole < self.holes())?;
        [inner, inner + self.holes()].into_iter().find(|&hole| self.hole_name(hole) == name)
    }

    /// Plays a turn from `start`, and shows `watch` each sowing with the board after its capture.
    pub fn play(
        &mut self,
        start: usize,
        options: Options,
        mut watch: impl FnMut(Sowing, &Self) -> Result<()>,
    ) -> Result<TurnEnd> {
        if self.own[start] == 0 {
            bail!("{} is empty, so no turn starts there", self.hole_name(start));
        }
        meter::spend(self.own.len())?;
        let mut left_to_capture: Pebbles = self.other.iter().sum();
        let (mut from, mut hand) = (start, std::mem::take(&mut self.own[start]));
        // Brent's method: an endless turn comes back to a state saved at a power of two.
        let (mut saved, mut sowings) = (None, 0u64);
        loop {
            let hole = self.sow(from, hand)?;
            let (is_inner, was_occupied) = (hole < self.holes(), self.own[hole] > 1);
            let may_capture = is_inner && (was_occupied || options.capture_from_empty);
            let captured = if may_capture { self.capture_opposite(hole) } else { 0 };
            watch(Sowing { from, hand, hole, captured }, self)?;
            left_to_capture -= captured;
            hand = match captured {
                1.. if left_to_capture == 0 => return Ok(TurnEnd::CapturedAll),
                1.. => captured,
                0 if was_occupied && (!is_inner || options.relay_inner) => {
                    std::mem::take(&mut self.own[hole])
                }
                0 => return Ok(TurnEnd::Stopped),
            };
            from = hole;
            let state = (from, hand, left_to_capture);
            if saved.as_ref().is_some_and(|(then, own)| *then == state && *own == self.own) {
                return Ok(TurnEnd::Endless);
            }
            sowings += 1;
            if sowings.is_power_of_two() {
                saved = Some((state, self.own.clone()));
            }
        }
    }

    /// Returns the hole reached. Whole laps are sown all at once.
    fn sow(&mut self, from: usize, hand: Pebbles) -> Result<usize> {
        let circuit = self.own.len();
        let (laps, rest) = (hand / circuit as Pebbles, (hand % circuit as Pebbles) as usize);
        meter::spend(10 + if laps > 0 { circuit } else { rest } / 4)?;
        if laps > 0 {
            self.own.iter_mut().for_each(|pebbles| *pebbles += laps);
        }
        let (behind, ahead) = self.own.split_at_mut(from + 1);
        let wrapped = rest.saturating_sub(ahead.len());
        ahead[..rest - wrapped].iter_mut().for_each(|pebbles| *pebbles += 1);
        behind[..wrapped].iter_mut().for_each(|pebbles| *pebbles += 1);
        Ok((from + rest) % circuit)
    }

    /// Empties the opponent's column that faces `inner`, unless its inner hole is empty.
    fn capture_opposite(&mut self, inner: usize) -> Pebbles {
        let (facing, behind) = (self.holes() - 1 - inner, self.holes() + inner);
        if self.other[facing] == 0 {
            return 0;
        }
        std::mem::take(&mut self.other[facing]) + std::mem::take(&mut self.other[behind])
    }

    /// The holes from which one turn captures everything, in sowing order.
    pub fn chihwangu(&self, options: Options) -> Result<Vec<usize>> {
        let mut winners = Vec::new();
        for hole in (0..self.own.len()).filter(|&hole| self.own[hole] > 0) {
            if self.clone().play(hole, options, |_, _| Ok(()))? == TurnEnd::CapturedAll {
                winners.push(hole);
            }
        }
        Ok(winners)
    }

    /// The holes that the player to move may lift: none once that player has lost.
    pub fn playable(&self, options: Options) -> Vec<usize> {
        let has_lost = match options.ending {
            Ending::NoPebbles => false,
            Ending::NoInnerPebbles => self.own[..self.holes()].iter().all(|&pebbles| pebbles == 0),
            Ending::OnlySingles => self.own.iter().all(|&pebbles| pebbles <= 1),
        };
        (0..self.own.len()).filter(|&hole| !has_lost && self.own[hole] > 0).collect()
    }

    /// The position after a turn from `hole`, as the next player sees it.
    pub fn after(&self, hole: usize, options: Options) -> Result<Self> {
        let mut board = self.clone();
        match board.play(hole, options, |_, _| Ok(()))? {
            TurnEnd::Endless => Err(self.endless(hole)),
            _ => Ok(Self { own: board.other, other: board.own }),
        }
    }

    pub fn endless(&self, hole: usize) -> Fault {
        let name = self.hole_name(hole);
        Fault::new(format!("the turn from {name} never ends: its sowings repeat"))
            .note(format!("the mover's holes hold {:?}", self.own))
            .help("without `relay_inner`, every turn ends")
    }
}
