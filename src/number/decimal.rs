//! The decimal digits of a number.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Number, pay_for_product};
use crate::base::fault::Result;

/// How a number becomes an integer: [`Number::round`] or [`Number::truncate`].
pub type Rounding = fn(&Number) -> Result<IBig>;

pub fn power_of_ten(exponent: i64) -> Result<Number> {
    Number::from(10).pow(&exponent.into())
}

pub fn pay_for_digits(bits: usize) -> Result<()> {
    (0..8).try_for_each(|_| pay_for_product(bits / 2, bits / 2))
}

pub fn digits_of(whole: &IBig) -> Result<String> {
    pay_for_digits(whole.bit_len())?;
    Ok(whole.unsigned_abs().to_string())
}

impl Number {
    /// This number counted in units of `10^-places`.
    pub fn scaled(&self, places: i64, rounding: Rounding) -> Result<IBig> {
        rounding(&self.mul(&power_of_ten(places)?)?)
    }

    pub fn round_to(&self, places: i64) -> Result<Self> {
        Self::Int(self.scaled(places, Self::round)?).div(&power_of_ten(places)?)
    }

    /// The first `count` digits, with the number's sign, and the power of ten of the first.
    pub fn significant(&self, count: usize, rounding: Rounding) -> Result<(IBig, i64)> {
        if self.sign()?.is_eq() {
            return Ok((IBig::ZERO, 0));
        }
        let too_large = power_of_ten(count as i64)?.floor()?.unsigned_abs();
        let mut exponent = self.exponent_at_least()?;
        loop {
            let digits = self.scaled(count as i64 - 1 - exponent, rounding)?;
            if (&digits).unsigned_abs() < too_large {
                return Ok((digits, exponent));
            }
            exponent += 1;
        }
    }

    /// The power of ten of the first digit, or a little less. It must not be zero.
    fn exponent_at_least(&self) -> Result<i64> {
        let mut places = 0;
        loop {
            // A factor just under one moves an interval off a round number, where it has no floor.
            let nudged = self.abs()?.mul(&power_of_ten(places)?)?.mul(&Self::Ratio(
                dashu_ratio::RBig::from_parts(1_000_000_007.into(), UBig::from(1_000_000_009u32)),
            ))?;
            let whole = nudged.floor()?;
            if !whole.is_zero() {
                return Ok(digits_of(&whole)?.len() as i64 - 1 - places);
            }
            places = 2 * places + 8;
        }
    }
}

/// Puts a decimal point before the last `places` digits, as its two sides.
pub fn split_at_point(units: &IBig, places: usize) -> Result<(String, String)> {
    let digits = digits_of(units)?;
    let mut whole = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let fraction = whole.split_off(whole.len() - places);
    Ok((whole, fraction))
}
