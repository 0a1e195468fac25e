//! Checks a table of Grundy values: each is the least value that no move reaches.

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Table, Watch, go_on, require};
use crate::kernel::rules::heap::HeapRules;
use crate::kernel::{Checked, Refusal, Stored};

/// The values of a rectangle with a corner at (0, 0), column by column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrundyTable {
    pub height: u32,
    pub values: Vec<u32>,
}

impl GrundyTable {
    pub fn get(&self, x: u64, y: u64) -> Option<u32> {
        let index = x.checked_mul(self.height.into())?.checked_add(y)?;
        self.values.get(usize::try_from(index).ok()?).copied().filter(|_| y < self.height.into())
    }
}

pub fn check_grundy(
    rules: &HeapRules,
    table: GrundyTable,
    watch: Watch,
) -> Result<Checked<Table<GrundyTable>>, Refusal> {
    let (height, area) = (table.height as usize, table.values.len());
    require(area > 0 && area.is_multiple_of(height), || "the table is no rectangle".into())?;
    // What each line has shown so far, filed under its ray and the next cell on it.
    let mut waiting: Vec<FxHashMap<usize, Box<Seen>>> = Vec::new();
    waiting.resize_with(rules.rays().len(), FxHashMap::default);
    let mut lines = Vec::new();
    for (cell, &value) in table.values.iter().enumerate() {
        let (x, y, value) = (cell / height, cell % height, value as usize);
        lines.extend(waiting.iter_mut().map(|family| family.remove(&cell).unwrap_or_default()));
        let reached = |word| lines.iter().fold(0, |bits, line| bits | line.word(word));
        let first = lines.iter().map(|line| line.full_words).max().unwrap_or(0);
        let mut word = first;
        while reached(word) == u64::MAX {
            word += 1;
        }
        let mex = word * 64 + reached(word).trailing_ones() as usize;
        require(value == mex, || format!("({x}, {y}) has Grundy value {mex}, not {value}"))?;
        go_on(watch, (lines.len() * (1 + (word - first) / 4)) as u64)?;
        for ((mut line, family), &(u, v)) in lines.drain(..).zip(&mut waiting).zip(rules.rays()) {
            let (x, y) = (x + u as usize, y + v as usize);
            if x < area / height && y < height {
                line.insert(value);
                family.insert(x * height + y, line);
            }
        }
    }
    Ok(Checked(Table { rules: rules.clone(), entries: table }))
}

/// A set of values, as bits. Empty words at either end are left out.
#[derive(Default)]
struct Seen {
    first_word: usize,
    words: VecDeque<u64>,
    /// Every value below `64 * full_words` is in the set.
    full_words: usize,
}

impl Seen {
    fn word(&self, index: usize) -> u64 {
        index.checked_sub(self.first_word).and_then(|at| self.words.get(at)).copied().unwrap_or(0)
    }

    fn insert(&mut self, value: usize) {
        if self.words.is_empty() {
            self.first_word = value / 64;
        }
        while self.first_word > value / 64 {
            self.words.push_front(0);
            self.first_word -= 1;
        }
        while self.first_word + self.words.len() <= value / 64 {
            self.words.push_back(0);
        }
        self.words[value / 64 - self.first_word] |= 1 << (value % 64);
        while self.word(self.full_words) == u64::MAX {
            self.full_words += 1;
        }
    }
}

impl Stored for GrundyTable {
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        [&self.height.to_ne_bytes()[..], bytemuck::cast_slice(&self.values)].concat().into()
    }

    fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let ([height, values @ ..], []) = bytes.as_chunks::<4>() else { return None };
        let values = values.iter().map(|&value| u32::from_ne_bytes(value)).collect();
        Some(Self { height: u32::from_ne_bytes(*height), values })
    }
}
