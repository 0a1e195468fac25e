//! The certificate for one flock size of Fox and Geese.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kernel::Stored;
use crate::kernel::rules::fox::{Point, Points, Rules};

/// Where each point goes.
pub type Symmetry = Vec<Point>;

/// A solver's way to give one row to flocks that are images of each other.
///
/// Its answers must depend on the arguments alone. They need not be right: the kernel tries
/// every flock.
pub trait Index: Sync {
    fn new(rules: &Rules, geese: usize, symmetries: &[Symmetry]) -> Self;
    fn rows(&self) -> usize;
    /// The flock that a row describes.
    fn flock(&self, row: usize) -> Points;
    /// A flock's row, and the number of the symmetry that carries it to that row's flock.
    fn locate(&self, flock: Points) -> (usize, usize);
}

/// What is known of all the arrangements of one flock size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub wins_geese_to_move: u64,
    pub wins_fox_to_move: u64,
    /// Plies in the longest win with the geese to move, or 0 if there is none.
    pub longest: u16,
}

pub struct Table<I> {
    pub rules: Rules,
    pub geese: usize,
    pub symmetries: Vec<Symmetry>,
    pub index: I,
    /// For each row and then each point of the fox, plies to the trap with the geese to move.
    /// That takes at least one, so 0 stands for no win.
    pub cells: Cells,
    pub totals: Totals,
}

impl<I: Index> Table<I> {
    /// Plies to the trap with the geese to move, if they can force it.
    pub fn plies(&self, flock: Points, fox: Point) -> Option<u16> {
        let (row, symmetry) = self.index.locate(flock);
        self.cell(row, self.symmetries[symmetry][fox])
    }

    pub fn cell(&self, row: usize, fox: Point) -> Option<u16> {
        Some(self.cells.get(row * self.rules.board().size() + fox)).filter(|&plies| plies != 0)
    }
}

/// 16-bit numbers. Most tables need only the low bytes.
pub struct Cells {
    pub low: Vec<u8>,
    /// Whatever lies past the end of this is zero.
    pub high: Vec<u8>,
}

impl Cells {
    #[inline]
    pub fn get(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.low[at], self.high.get(at).copied().unwrap_or(0)])
    }
}

/// The cells come first, so that loading a large table does not copy it. The rest follows the
/// last newline, as JSON.
impl<I: Index> Stored for Table<I> {
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        let rest = (&self.rules, self.geese, &self.symmetries, self.totals, self.cells.low.len());
        let rest = serde_json::to_vec(&rest).unwrap_or_default();
        [&self.cells.low[..], &self.cells.high, b"\n", &rest].concat().into()
    }

    fn from_bytes(mut low: Vec<u8>) -> Option<Self> {
        let end = low.iter().rposition(|&byte| byte == b'\n')?;
        let (rules, geese, symmetries, totals, count): (_, _, Vec<_>, _, usize) =
            serde_json::from_slice(&low[end..]).ok()?;
        let high = low.get(count..end)?.to_vec();
        low.truncate(count);
        let index = I::new(&rules, geese, &symmetries);
        Some(Self { rules, geese, symmetries, index, cells: Cells { low, high }, totals })
    }
}
