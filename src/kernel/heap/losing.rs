//! Checks a list of losing positions: none lies on an earlier one's line, and all others do.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Table, Watch, go_on, require};
use crate::kernel::rules::heap::{HeapRules, Ray};
use crate::kernel::{Checked, Refusal, Stored};

pub type Cell = [u32; 2];

/// Every losing `[x, y]` with `x < columns`, in order. If the game extends Nim, those with `y < x`
/// are left out, being mirror images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LosingCells {
    pub columns: u32,
    pub cells: Vec<Cell>,
}

pub fn check_losing(
    rules: &HeapRules,
    table: LosingCells,
    watch: Watch,
) -> Result<Checked<Table<LosingCells>>, Refusal> {
    // With the ray (0, v), a column is finished once it has a losing cell on each of its v lines.
    let per_column = rules.least_vertical().ok_or(Refusal("no ray finishes a column".into()))?;
    let folded = rules.extends_nim();
    let width = table.columns as usize;
    let height = table.cells.iter().map(|cell| cell[1] as usize + 1).fold(width, usize::max);
    let (vertical, slanted): (Vec<Ray>, Vec<Ray>) = rules.rays().iter().partition(|ray| ray.0 == 0);
    let mut families: Vec<Family> = (slanted.into_iter())
        .filter(|&(u, v)| (u as usize) < width && (v as usize) < height)
        .map(|ray| Family::new(ray, width, height))
        .collect();
    let mut has_mirror_image = vec![false; width];
    let (mut cells, mut steps) = (table.cells.iter(), 0);
    for x in 0..table.columns {
        if has_mirror_image[x as usize] {
            continue;
        }
        let mut from = if folded { x as usize } else { 0 };
        let mut vertical_lines = FxHashSet::default();
        families.iter_mut().for_each(|family| family.enter_column(x));
        for found in 1..=per_column {
            let &[column, y] =
                cells.next().ok_or_else(|| Refusal(format!("column {x} is short")))?;
            require(column == x, || format!("({column}, {y}) is listed in column {x}"))?;
            // The least cell from `from` on that has no move to a listed one must be (x, y).
            let mut open = next_open(&mut families, from, &mut steps);
            let is_taken = |y: usize, &(_, v): &Ray| vertical_lines.contains(&(v, y % v as usize));
            while found > 1 && open <= y as usize && vertical.iter().any(|ray| is_taken(open, ray))
            {
                open = next_open(&mut families, open + 1, &mut steps);
            }
            require(open >= y as usize, || format!("({x}, {open}) loses, but is not listed"))?;
            require(open == y as usize, || format!("({x}, {y}) is listed out of place, or wins"))?;
            if steps > 1 << 12 {
                go_on(watch, std::mem::take(&mut steps) * rules.rays().len() as u64)?;
            }
            if found < per_column {
                vertical_lines.extend(vertical.iter().map(|&(_, v)| (v, open % v as usize)));
            }
            families.iter_mut().for_each(|family| family.take(x, y));
            if folded && x < y && y < table.columns {
                has_mirror_image[y as usize] = true;
                // Only a steep line can pass from (y, x) to a later cell on or above the diagonal,
                // and all of its cells up there are later, so it may be taken ahead of time.
                let steep = families.iter_mut().filter(|family| family.v > family.u);
                steep.for_each(|family| family.take(y, x));
            }
            from = open + 1;
        }
    }
    require(cells.next().is_none(), || "cells are listed past the last column".into())?;
    go_on(watch, steps)?;
    Ok(Checked(Table { rules: rules.clone(), entries: table }))
}

/// The least height from `y` on, in the current column, at which no line is taken.
fn next_open(families: &mut [Family], mut y: usize, steps: &mut u64) -> usize {
    loop {
        *steps += 1;
        y = families.iter_mut().fold(y, |y, family| family.skip_full_words(y));
        let taken = families.iter().fold(0, |taken, family| taken | family.next_64(y));
        y += taken.trailing_ones() as usize;
        if taken != u64::MAX {
            return y;
        }
    }
}

/// Which lines of the ray `(u, v)`, with `u > 0`, hold a losing cell.
///
/// Along a line, `x % u` and `y - (x / u) * v` are constant, and together they tell lines apart.
/// They are packed into one number, so that the cells of a column lie on consecutive lines.
struct Family {
    u: u32,
    v: u32,
    /// The greatest `(x / u) * v`.
    drop: usize,
    /// Numbers set aside for each `x % u`. The last is never taken, so each search ends.
    stride: usize,
    /// The line through the foot of the current column.
    foot: usize,
    taken: Vec<u64>,
    /// A union-find over words: this many words from here on are known to be full.
    full_for: Vec<u32>,
}

impl Family {
    fn new((u, v): Ray, width: usize, height: usize) -> Self {
        let drop = width / u as usize * v as usize;
        let stride = drop + height + 1;
        let words = u as usize * stride / 64 + 1;
        Self { u, v, drop, stride, foot: 0, taken: vec![0; words], full_for: vec![0; words] }
    }

    fn line(&self, x: u32, y: u32) -> usize {
        let (laps, phase) = ((x / self.u) as usize, (x % self.u) as usize);
        phase * self.stride + self.drop - laps * self.v as usize + y as usize
    }

    fn enter_column(&mut self, x: u32) {
        self.foot = self.line(x, 0);
    }

    fn take(&mut self, x: u32, y: u32) {
        let line = self.line(x, y);
        self.taken[line / 64] |= 1 << (line % 64);
        if self.taken[line / 64] == u64::MAX {
            self.full_for[line / 64] = 1;
        }
    }

    /// A bit for each of the 64 cells from height `y` up: whether its line is taken.
    fn next_64(&self, y: usize) -> u64 {
        let line = self.foot + y;
        let word = |index: usize| u128::from(self.taken.get(index).copied().unwrap_or(0));
        ((word(line / 64 + 1) << 64 | word(line / 64)) >> (line % 64)) as u64
    }

    /// A height from `y` on, such that the lines from `y` to just below it are all taken.
    fn skip_full_words(&mut self, y: usize) -> usize {
        let mut word = (self.foot + y) / 64;
        while self.full_for.get(word).is_some_and(|&count| count > 0) {
            self.full_for[word] += self.full_for[word + self.full_for[word] as usize];
            word += self.full_for[word] as usize;
        }
        (word * 64).max(self.foot + y) - self.foot
    }
}

// Only the cells are stored, which spares a copy of them. What comes back claims the columns up to
// the last cell's, and so never more than was checked.
impl Stored for LosingCells {
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed(bytemuck::cast_slice(&self.cells))
    }

    fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (cells, []) = bytes.as_chunks::<8>() else { return None };
        let cells: Vec<Cell> = cells.iter().map(|&cell| bytemuck::cast(cell)).collect();
        Some(Self { columns: cells.last()?[0].checked_add(1)?, cells })
    }
}
