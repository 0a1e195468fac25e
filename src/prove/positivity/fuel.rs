//! Counted work, so that a search ends at the same point on every machine.

use dashu_base::BitTest;
use dashu_ratio::RBig;

pub struct Fuel(u64);

impl Fuel {
    pub fn new(units: u64) -> Self {
        Self(units)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    pub fn spend(&mut self, units: usize) -> Option<()> {
        let left = self.0.checked_sub(units as u64);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }

    /// Runs an attempt that may use no more than `limit`, so that some is left for the next.
    pub fn at_most<T>(&mut self, limit: u64, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let lent = limit.min(self.0);
        let mut share = Self(lent);
        let result = attempt(&mut share);
        self.0 -= lent - share.0;
        result
    }
}

pub fn bits(number: &RBig) -> usize {
    number.numerator().bit_len() + number.denominator().bit_len()
}

/// The price of a multiplication and an addition that involve this number.
pub fn price(number: &RBig) -> usize {
    let bits = bits(number);
    let words = bits / 64;
    let reduction = if number.is_int() { 0 } else { bits / 2 };
    (8 + 4 * words + reduction).saturating_add(words.saturating_mul(words) / 4)
}
