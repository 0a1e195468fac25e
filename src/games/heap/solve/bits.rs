//! A set of numbers that finds its next gap in a few steps, however long the run before it.

pub struct Bits {
    words: Vec<u64>,
    /// Has a member for each full word.
    summary: Option<Box<Bits>>,
}

impl Bits {
    /// Room for the numbers below `size`, with empty words after them to end every search.
    pub fn new(size: usize) -> Self {
        let count = size / 64 + 3;
        Self { words: vec![0; count], summary: (count > 8).then(|| Box::new(Self::new(count))) }
    }

    #[inline]
    pub fn insert(&mut self, number: usize) {
        let word = &mut self.words[number / 64];
        *word |= 1 << (number % 64);
        if *word == u64::MAX {
            self.note_full(number / 64);
        }
    }

    #[cold]
    fn note_full(&mut self, word: usize) {
        if let Some(summary) = &mut self.summary {
            summary.insert(word);
        }
    }

    /// The 64 bits from `start` on.
    #[inline]
    pub fn window(&self, start: usize) -> u64 {
        let pair = &self.words[start / 64..start / 64 + 2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (start % 64)) as u64
    }

    /// The least number from `start` on that is not in the set.
    pub fn next_gap(&self, start: usize) -> usize {
        let gaps = !self.words[start / 64] >> (start % 64);
        if gaps != 0 {
            return start + gaps.trailing_zeros() as usize;
        }
        match &self.summary {
            Some(summary) => {
                let word = summary.next_gap(start / 64 + 1);
                word * 64 + self.words[word].trailing_ones() as usize
            }
            None => self.next_gap((start / 64 + 1) * 64),
        }
    }
}
