//! A small automaton that a statement may mention, for a set of numbers that is read off digits.

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

use super::{MAX_BASE, Numeration};

/// It starts in state 0 and reads the most significant digit first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    pub base: usize,
    /// For each state, a target for each digit.
    pub targets: Vec<usize>,
    pub accepting: Vec<bool>,
}

impl Machine {
    /// Leading zeros must make no difference.
    pub fn is_well_formed(&self) -> bool {
        (2..=MAX_BASE).contains(&self.base)
            && self.targets.len() == self.base * self.accepting.len()
            && self.targets.first() == Some(&0)
            && self.targets.iter().all(|&target| target < self.accepting.len())
    }

    pub fn next(&self, state: usize, digit: usize) -> usize {
        self.targets[state * self.base + digit]
    }

    pub fn accepts(&self, number: &UBig) -> bool {
        let digits = Numeration::Base(self.base).digits(number);
        self.accepting[digits.into_iter().fold(0, |state, digit| self.next(state, digit.into()))]
    }
}
