//! Fills a rectangle with Grundy values. Each line keeps the values on it as bits, so a mex is
//! found 64 candidates at a time.

use super::job::Job;
use crate::kernel::Failure;
use crate::kernel::heap::GrundyTable;
use crate::kernel::rules::heap::HeapRules;

/// Only the lines that cross one column are held, so `height` should be the shorter side.
pub fn fill(
    rules: &HeapRules,
    width: u32,
    height: u32,
    job: &mut Job,
) -> Result<GrundyTable, Failure> {
    let rays: Vec<(usize, usize)> = (rules.rays().iter())
        .filter(|&&(u, v)| u < width && v < height)
        .map(|&(u, v)| (u as usize, v as usize))
        .collect();
    let (columns, rows) = (width as usize, height as usize);
    let slots = |&(u, v): &(usize, usize)| if u == 0 { v } else { u * rows };
    let line_count: u128 = rays.iter().map(|ray| slots(ray) as u128).sum();
    let mut bytes = 4 * u128::from(width) * u128::from(height) + 128 * line_count;
    job.admit(bytes)?;

    let mut lines = vec![Line::default(); line_count as usize];
    let mut values = Vec::with_capacity(columns * rows);
    let mut cursors = Vec::new();
    for x in 0..columns {
        // A line that leaves the top of the table hands its slot to one that starts at the bottom.
        let mut start = 0;
        cursors.clear();
        for ray @ &(u, v) in &rays {
            cursors.push(match x.checked_div(u) {
                Some(laps) => Cursor::new(start + x % u * rows, rows, rows - laps * v % rows),
                None => Cursor::new(start, v, 0),
            });
            start += slots(ray);
        }
        let mut words = 0;
        for y in 0..rows {
            let mut word = 0;
            for (cursor, &(_, v)) in cursors.iter().zip(&rays) {
                if y < v {
                    lines[cursor.at].clear();
                }
                word = word.max(lines[cursor.at].full_words);
            }
            let value = loop {
                let seen = cursors.iter().fold(0, |seen, cursor| seen | lines[cursor.at].get(word));
                if seen != u64::MAX {
                    break word * 64 + seen.trailing_ones() as usize;
                }
                word += 1;
                words += 1;
            };
            values.push(value as u32);
            for cursor in &mut cursors {
                bytes += lines[cursor.at].insert(value) as u128;
                cursor.advance();
            }
        }
        job.spend(((rows + words / 4) * rays.len()) as u64)?;
        job.admit(bytes)?;
    }
    Ok(GrundyTable { height, values })
}

/// Goes round a ring of slots.
struct Cursor {
    at: usize,
    ring: std::ops::Range<usize>,
}

impl Cursor {
    fn new(start: usize, length: usize, offset: usize) -> Self {
        Self { at: start + offset % length, ring: start..start + length }
    }

    fn advance(&mut self) {
        self.at = if self.at + 1 == self.ring.end { self.ring.start } else { self.at + 1 };
    }
}

/// The values on one line. Words before the least are not stored, since a short line far from the
/// corner holds a few large values.
#[derive(Clone, Default)]
struct Line {
    skipped_words: usize,
    full_words: usize,
    words: Vec<u64>,
}

impl Line {
    fn clear(&mut self) {
        self.words.clear();
        self.full_words = 0;
    }

    #[inline]
    fn get(&self, word: usize) -> u64 {
        self.words.get(word.wrapping_sub(self.skipped_words)).copied().unwrap_or(0)
    }

    /// Returns the bytes newly held.
    #[inline]
    fn insert(&mut self, value: usize) -> usize {
        let (word, capacity) = (value / 64, self.words.capacity());
        if self.words.is_empty() {
            self.skipped_words = word;
        } else if word < self.skipped_words {
            self.words.splice(..0, std::iter::repeat_n(0, self.skipped_words - word));
            self.skipped_words = word;
        }
        let index = word - self.skipped_words;
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.words[index] |= 1 << (value % 64);
        while self.get(self.full_words) == u64::MAX {
            self.full_words += 1;
        }
        (self.words.capacity() - capacity) * size_of::<u64>()
    }
}
