//! Gives each flock a row, shared with its images under the symmetries.
//!
//! The points are split into a *head* and a *tail*, each of which the symmetries map to itself.
//! Flocks with the same geese in the head form a *block*, in which they are ranked by their tails.
//! Of the heads that are images of each other only one has a block. So a small table says which
//! symmetry to apply to a flock, and a move within the tail needs none and stays in its block.
//! A head that is its own image keeps all its tails, which repeats a few rows in a hundred.

use super::bits::{CHOOSE, Ranks, SetMap};
use crate::kernel::fox::{Index, Symmetry};
use crate::kernel::rules::fox::{Point, Points, Rules, contains, each, subsets};

pub struct Block {
    /// The geese in the head.
    pub head: Points,
    pub geese_in_tail: usize,
    pub first_row: usize,
    /// How many flocks each row stands for.
    pub weight: u64,
}

/// Where the flocks with some head are found.
#[derive(Clone, Copy, Default)]
pub struct Home {
    pub block: u32,
    /// Carries the head to that of the block.
    pub symmetry: u8,
}

/// Points renumbered as *slots*: the tail's come first, so that a tail is a small number.
pub struct Slots {
    pub head_points: Points,
    pub tail_bits: usize,
    pub of_point: Vec<usize>,
    pub point: Vec<Point>,
}

impl Slots {
    /// The head takes whole orbits, from the top of the drawing down. A larger one would save more
    /// rows, but make more blocks and shorter ones.
    fn new(rules: &Rules, symmetries: &[Symmetry]) -> Self {
        let size = rules.board().size();
        let room = (size * 3 / 5).min(size.saturating_sub(17).clamp(16, 20));
        let mut head_points: Points = 0;
        for point in 0..size {
            let wider = symmetries.iter().fold(head_points, |head, map| head | 1 << map[point]);
            if wider.count_ones() as usize <= room {
                head_points = wider;
            }
        }
        let tail_points = rules.board().points() & !head_points;
        let point: Vec<_> = each(tail_points).chain(each(head_points)).collect();
        let mut of_point = vec![0; size];
        point.iter().enumerate().for_each(|(slot, &point)| of_point[point] = slot);
        Self { head_points, tail_bits: tail_points.count_ones() as usize, of_point, point }
    }

    /// The tail that holds just this point, which is empty for a point of the head.
    #[inline]
    pub fn in_tail(&self, point: Point) -> u64 {
        u64::from(!contains(self.head_points, point)) << self.of_point[point]
    }
}

pub struct Layout {
    pub slots: Slots,
    pub blocks: Vec<Block>,
    /// For each number of geese in the tail, all such tails in order of rank.
    pub tails: Vec<Vec<u64>>,
    pub ranks: Ranks,
    /// From slots to points.
    pub to_points: SetMap,
    /// For each symmetry, from points to the slots of their images.
    to_slots: Vec<SetMap>,
    /// By the head's slots.
    homes: Vec<Home>,
    rows: usize,
}

impl Layout {
    /// The number of rows, found without making them (Burnside's lemma, on the heads).
    pub fn count_rows(rules: &Rules, geese: usize, symmetries: &[Symmetry]) -> u128 {
        let slots = Slots::new(rules, symmetries);
        let mut fixed_rows = 0;
        for symmetry in symmetries {
            // By their number of geese, the flocks whose head this symmetry leaves as it is.
            let mut flocks = CHOOSE[slots.tail_bits];
            let mut unseen = slots.head_points;
            while let Some(mut point) = each(unseen).next() {
                let mut cycle = 0;
                while contains(unseen, point) {
                    (unseen, point, cycle) = (unseen ^ 1 << point, symmetry[point], cycle + 1);
                }
                (cycle..flocks.len()).rev().for_each(|size| flocks[size] += flocks[size - cycle]);
            }
            fixed_rows += u128::from(flocks[geese]);
        }
        fixed_rows / symmetries.len() as u128
    }

    #[inline(always)]
    pub fn home(&self, flock: Points) -> Home {
        self.homes[(self.to_slots[0].of(flock) >> self.slots.tail_bits) as usize]
    }

    fn add_blocks(&mut self, geese_in_head: usize, geese_in_tail: usize) {
        let tail_bits = self.slots.tail_bits;
        for slots in subsets(self.slots.point.len() - tail_bits, geese_in_head) {
            let head = self.to_points.of(slots << tail_bits);
            let images = self.to_slots.iter().map(|map| map.of(head) >> tail_bits);
            let (least, symmetry) = images.zip(0..).min().unwrap_or((slots, 0));
            // Heads come in rising order, so the least image has been seen.
            let block = if least < slots {
                self.homes[least as usize].block
            } else {
                self.blocks.push(Block { head, geese_in_tail, first_row: self.rows, weight: 0 });
                self.rows += self.tails[geese_in_tail].len();
                self.blocks.len() as u32 - 1
            };
            self.blocks[block as usize].weight += 1;
            self.homes[slots as usize] = Home { block, symmetry };
        }
    }
}

impl Index for Layout {
    fn new(rules: &Rules, geese: usize, symmetries: &[Symmetry]) -> Self {
        let (size, slots) = (rules.board().size(), Slots::new(rules, symmetries));
        let (tail_bits, head_bits) = (slots.tail_bits, size - slots.tail_bits);
        let to_slots = |map: &Symmetry| SetMap::new(size, |point| 1 << slots.of_point[map[point]]);
        let mut layout = Self {
            blocks: Vec::new(),
            tails: vec![Vec::new(); geese + 1],
            ranks: Ranks::new(tail_bits, geese),
            to_points: SetMap::new(size, |slot| 1 << slots.point[slot]),
            to_slots: symmetries.iter().map(to_slots).collect(),
            homes: vec![Home::default(); 1 << head_bits],
            rows: 0,
            slots,
        };
        for in_tail in geese.saturating_sub(head_bits)..=geese.min(tail_bits) {
            layout.tails[in_tail] = subsets(tail_bits, in_tail).collect();
            layout.add_blocks(geese - in_tail, in_tail);
        }
        layout
    }

    fn rows(&self) -> usize {
        self.rows
    }

    fn flock(&self, row: usize) -> Points {
        let block = &self.blocks[self.blocks.partition_point(|block| block.first_row <= row) - 1];
        block.head | self.to_points.of(self.tails[block.geese_in_tail][row - block.first_row])
    }

    #[inline(always)]
    fn locate(&self, flock: Points) -> (usize, usize) {
        let Home { block, symmetry } = self.home(flock);
        let tail = self.to_slots[usize::from(symmetry)].of(flock & !self.slots.head_points);
        (self.blocks[block as usize].first_row + self.ranks.of(tail), symmetry.into())
    }
}
