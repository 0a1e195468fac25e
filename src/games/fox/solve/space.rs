//! The memory of one search: a few long arrays, of which each block borrows a stretch.
//!
//! Many small allocations would linger in the allocator after the search, and the kernel needs
//! that memory next.

use super::Detail;
use super::layout::Layout;
use super::unmoves::Losses;
use crate::kernel::fox::Index;
use crate::kernel::rules::fox::Points;

/// The fox's points against one flock.
#[derive(Clone, Copy, Default)]
pub struct Row {
    /// Won with the geese to move, or holding a goose, or off the board.
    pub closed: Points,
    /// The fox has a safe step so far, and no capture that saves it for good.
    pub roaming: Points,
    /// The fox has no safe step, but some capture holds out for longer than the rounds so far.
    pub waiting: Points,
}

/// What a [`Space`] and two rounds' [`Frontier`]s take for each row. The kernel takes less.
pub fn bytes_per_row(points: usize) -> usize {
    size_of::<Row>() + size_of::<u16>() + 2 * points + 2 * size_of::<Losses>()
}

pub struct Space {
    rows: Vec<Row>,
    alarms: Vec<u16>,
    delays: Vec<u8>,
    pub cells: Vec<u8>,
}

/// One block's share of the [`Space`].
pub struct Plot<'a> {
    pub rows: &'a mut [Row],
    /// For each row, the least of its waiting points' `delays`.
    pub alarms: &'a mut [u16],
    /// For each cell, plies to the trap after the fox's slowest capture. Only distances need it.
    pub delays: Strip<'a>,
    pub cells: Strip<'a>,
}

impl Space {
    pub fn new(rows: usize, points: usize, detail: Detail) -> Self {
        Self {
            rows: vec![Row::default(); rows],
            alarms: vec![0; rows],
            delays: vec![0; if detail == Detail::Distances { rows * points } else { 0 }],
            cells: vec![0; rows * points],
        }
    }

    pub fn plots(&mut self, layout: &Layout) -> Vec<Plot<'_>> {
        let rows = stretches(&mut self.rows, layout).zip(stretches(&mut self.alarms, layout));
        let strips = |bytes| stretches(bytes, layout).map(|low| Strip { low, high: Vec::new() });
        let plot = |((rows, alarms), (delays, cells))| Plot { rows, alarms, delays, cells };
        rows.zip(strips(&mut self.delays).zip(strips(&mut self.cells))).map(plot).collect()
    }
}

/// Cuts an array with the same number of items for each row into one stretch for each block.
fn stretches<'a, T>(mut rest: &'a mut [T], layout: &Layout) -> impl Iterator<Item = &'a mut [T]> {
    let per_row = rest.len() / layout.rows();
    layout.blocks.iter().map(move |block| {
        let stretch;
        let length = layout.tails[block.geese_in_tail].len() * per_row;
        (stretch, rest) = std::mem::take(&mut rest).split_at_mut(length);
        stretch
    })
}

/// 16-bit numbers, whose high bytes get memory only once one of them is not zero.
pub struct Strip<'a> {
    low: &'a mut [u8],
    high: Vec<u8>,
}

impl Strip<'_> {
    #[inline]
    pub fn get(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.low[at], self.high.get(at).copied().unwrap_or(0)])
    }

    /// A number may only grow.
    #[inline]
    pub fn raise(&mut self, at: usize, value: u16) {
        let [low, high] = value.to_le_bytes();
        self.low[at] = low;
        if high != 0 {
            self.high.resize(self.low.len(), 0);
            self.high[at] = high;
        }
    }

    /// The high bytes of strips laid end to end, less any zeros at the very end.
    pub fn high_bytes(strips: impl Iterator<Item = Self>) -> Vec<u8> {
        let (mut bytes, mut start) = (Vec::new(), 0);
        for strip in strips {
            if !strip.high.is_empty() {
                bytes.resize(start, 0);
                bytes.extend(strip.high);
            }
            start += strip.low.len();
        }
        bytes
    }
}

/// The losses that one round found. A row has at most one entry, so each block has room for all.
pub struct Frontier<'a> {
    layout: &'a Layout,
    losses: Vec<Losses>,
    counts: Vec<usize>,
}

impl<'a> Frontier<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let losses = vec![Losses::default(); layout.rows()];
        Self { layout, losses, counts: vec![0; layout.blocks.len()] }
    }

    pub fn is_empty(&self) -> bool {
        self.counts.iter().all(|&count| count == 0)
    }

    #[inline]
    pub fn of(&self, block: usize) -> &[Losses] {
        &self.losses[self.layout.blocks[block].first_row..][..self.counts[block]]
    }

    /// For each block, room for its losses and the number of them.
    pub fn rooms(&mut self) -> Vec<(&mut [Losses], &mut usize)> {
        stretches(&mut self.losses, self.layout).zip(&mut self.counts).collect()
    }
}
