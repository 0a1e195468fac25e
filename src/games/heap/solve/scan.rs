//! Finds the losing positions column by column: each is the lowest cell on no earlier one's line.
//!
//! Parallel lines are bits in a row, so a column is searched 64 cells at a time, and a stretch that
//! one ray covers alone is jumped. Nothing is assumed about where the answer lies.

use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::job::{Job, beyond_reach};
use crate::kernel::Failure;
use crate::kernel::heap::{Cell, LosingCells};
use crate::kernel::rules::heap::{HeapRules, Ray};

/// Scans `width` columns, or until `enough` cells are found. The game must have a ray `(0, v)`.
pub fn scan(
    rules: &HeapRules,
    width: u32,
    enough: u64,
    job: &mut Job,
) -> Result<LosingCells, Failure> {
    // A ceiling that is too low is met early, so the attempts together cost little more than one.
    let mut ceiling = width.saturating_mul(2).max(64);
    loop {
        if let Some(table) = scan_below(rules, width, ceiling, enough, job)? {
            return Ok(table);
        }
        if ceiling == u32::MAX {
            return Err(beyond_reach());
        }
        ceiling = ceiling.saturating_mul(2);
    }
}

/// Gives `None` if a losing cell lies at or above `ceiling`.
fn scan_below(
    rules: &HeapRules,
    width: u32,
    ceiling: u32,
    enough: u64,
    job: &mut Job,
) -> Result<Option<LosingCells>, Failure> {
    let folded = rules.extends_nim();
    let per_column = rules.least_vertical().unwrap_or(0);
    let (vertical, mut slanted): (Vec<Ray>, Vec<Ray>) =
        rules.rays().iter().partition(|ray| ray.0 == 0);
    slanted.retain(|&(u, v)| u < width && v < ceiling);
    // A search starts on the diagonal, so the lines that run along and above it jump furthest.
    slanted.sort_by_key(|&(u, v)| (u != v, u > v));
    let room = enough.min(u64::from(width) * u64::from(per_column));
    let bits: u128 = slanted.iter().map(|&ray| Family::bits(ray, width, ceiling)).sum();
    // The kernel needs half as much again for each line, and a byte for each column.
    job.admit(u128::from(room) * size_of::<Cell>() as u128 + bits * 3 / 16 + u128::from(width))?;

    let mut families: Vec<_> =
        slanted.iter().map(|&ray| Family::new(ray, width, ceiling)).collect();
    let mut has_mirror_image = Bits::new(width as usize);
    let mut vertical_lines = FxHashSet::default();
    let mut cells = Vec::with_capacity(room as usize);
    let mut x = 0;
    while x < width && (cells.len() as u64) < enough {
        families.iter_mut().for_each(|family| family.foot = family.line(x, 0));
        let mut from = if folded { x as usize } else { 0 };
        let mut missing = per_column;
        while missing > 0 {
            let (y, windows) = lowest_open(&mut families, from, ceiling as usize);
            job.spend(windows * rules.rays().len() as u64)?;
            let Some(y) = y else { return Ok(None) };
            from = y as usize + 1;
            if per_column > 1 {
                let lines = vertical.iter().map(|&(_, v)| (v, y % v));
                if lines.clone().any(|line| vertical_lines.contains(&line)) {
                    continue;
                }
                vertical_lines.extend(lines);
            }
            cells.push([x, y]);
            missing -= 1;
            families.iter_mut().for_each(|family| family.taken.insert(family.foot + y as usize));
            if folded && y < width {
                has_mirror_image.insert(y as usize);
                for family in families.iter_mut().filter(|family| family.v > family.u) {
                    family.taken.insert(family.line(y, x));
                }
            }
        }
        vertical_lines.clear();
        x = has_mirror_image.next_gap(x as usize + 1) as u32;
    }
    Ok(Some(LosingCells { columns: x, cells }))
}

/// The lowest open cell of the current column from `y` on, and how many windows it took to find.
#[inline]
fn lowest_open(families: &mut [Family], mut y: usize, ceiling: usize) -> (Option<u32>, u64) {
    let mut windows = 0;
    'search: while y < ceiling {
        windows += 1;
        let mut covered = 0;
        for family in families.iter_mut() {
            let window = family.taken.window(family.foot + y);
            if window == u64::MAX {
                y = family.taken.next_gap(family.foot + y + 64) - family.foot;
                continue 'search;
            }
            covered |= window;
        }
        y += covered.trailing_ones() as usize;
        if covered != u64::MAX {
            break;
        }
    }
    ((y < ceiling).then_some(y as u32), windows)
}

/// The lines of one ray `(u, v)` with `u > 0`: a band of bits for each value of `x % u`.
struct Family {
    u: u32,
    v: u32,
    band: usize,
    /// The line through (0, 0).
    origin: usize,
    /// The line through the foot of the current column.
    foot: usize,
    taken: Bits,
}

impl Family {
    fn bits((u, v): Ray, width: u32, ceiling: u32) -> u128 {
        u128::from(u) * (u128::from(width / u) * u128::from(v) + u128::from(ceiling) + 1)
    }

    fn new((u, v): Ray, width: u32, ceiling: u32) -> Self {
        let bits = Self::bits((u, v), width, ceiling) as usize;
        let origin = (width / u) as usize * v as usize;
        Self { u, v, band: bits / u as usize, origin, foot: origin, taken: Bits::new(bits) }
    }

    #[inline]
    fn line(&self, x: u32, y: u32) -> usize {
        let (laps, phase) = if self.u == 1 { (x, 0) } else { (x / self.u, x % self.u) };
        self.origin + phase as usize * self.band + y as usize - laps as usize * self.v as usize
    }
}
