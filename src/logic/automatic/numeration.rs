//! The ways of writing a number as digits.

use dashu_int::UBig;

pub const MAX_BASE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// From 2 to [`MAX_BASE`].
    Base(usize),
    /// Places are worth 1, 2, 3, 5, 8, …, and no two neighbouring digits are both 1.
    Zeckendorf,
}

impl Numeration {
    /// How many different digits there are.
    pub fn radix(self) -> usize {
        match self {
            Self::Base(base) => base,
            Self::Zeckendorf => 2,
        }
    }

    /// Most significant first, with no leading zero.
    pub fn digits(self, number: &UBig) -> Vec<u8> {
        if let Self::Base(base) = self {
            let (mut rest, mut digits) = (number.clone(), Vec::new());
            while !rest.is_zero() {
                digits.push((&rest % base) as u8);
                rest /= base;
            }
            digits.reverse();
            return digits;
        }
        let (mut place, mut above, mut length) = (UBig::ONE, UBig::ONE, 0);
        while above <= *number {
            place += &above;
            std::mem::swap(&mut place, &mut above);
            length += 1;
        }
        let mut rest = number.clone();
        let next_digit = |_| {
            let fits = place <= rest;
            if fits {
                rest -= &place;
            }
            above -= &place;
            std::mem::swap(&mut place, &mut above);
            u8::from(fits)
        };
        (0..length).map(next_digit).collect()
    }

    pub fn value(self, digits: &[u8]) -> UBig {
        if let Self::Base(base) = self {
            return digits.iter().fold(UBig::ZERO, |value, &digit| value * base + digit);
        }
        let shift = |(value, lower): (UBig, UBig), &digit| (&value + lower + digit, value + digit);
        digits.iter().fold((UBig::ZERO, UBig::ZERO), shift).0
    }

    /// The digits of each number, padded with leading zeros to one length.
    pub fn aligned(self, numbers: &[UBig]) -> Vec<Vec<u8>> {
        let rows: Vec<_> = numbers.iter().map(|number| self.digits(number)).collect();
        let length = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.into_iter().map(|row| [vec![0; length - row.len()], row].concat()).collect()
    }

    /// The `j` for which `k` is the base to the power `j`, if it is at least 1.
    pub fn exponent_of(self, k: u64) -> Option<u32> {
        let Self::Base(base) = self else { return None };
        (1..u64::BITS).find(|&j| (base as u64).checked_pow(j) == Some(k))
    }
}
