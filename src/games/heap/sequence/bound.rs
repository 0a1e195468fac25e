//! Compares millions of fractions with one exact number, at the speed of machine integers.

use std::cmp::Ordering;

use dashu_int::IBig;

use crate::base::fault::Result;
use crate::number::Number;

/// A numerator and a positive denominator.
#[derive(Clone, Copy, Debug)]
pub struct Fraction(pub i64, pub i64);

impl Fraction {
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        (i128::from(self.0) * i128::from(other.1)).cmp(&(i128::from(other.0) * i128::from(self.1)))
    }

    pub fn exact(self) -> Result<Number> {
        Number::fraction(self.0.into(), self.1.into())
    }
}

pub struct Bound {
    exact: Number,
    near: Near,
}

enum Near {
    Equal(Fraction),
    /// At least the first and less than the second.
    Between(Fraction, Fraction),
    Nothing,
}

impl Bound {
    pub fn new(exact: Number) -> Self {
        let small = |value: IBig| i64::try_from(value).ok();
        let equal = exact.to_rational().and_then(|ratio| {
            let (numerator, denominator) = ratio.into_parts();
            Some(Near::Equal(Fraction(small(numerator)?, small(denominator.into())?)))
        });
        // If no floor can be found, the comparisons themselves will say why.
        let between = |scale: i64| {
            let floor = small(exact.mul(&scale.into()).ok()?.floor().ok()?)?;
            Some(Near::Between(Fraction(floor, scale), Fraction(floor.checked_add(1)?, scale)))
        };
        let near = equal.or_else(|| [1 << 60, 1 << 30, 1].into_iter().find_map(between));
        Self { near: near.unwrap_or(Near::Nothing), exact }
    }

    /// How `fraction` compares with the bound.
    #[inline]
    pub fn place(&self, fraction: Fraction) -> Result<Ordering> {
        match self.near {
            Near::Equal(bound) => Ok(fraction.compare(bound)),
            Near::Between(_, high) if fraction.compare(high).is_ge() => Ok(Ordering::Greater),
            Near::Between(low, _) if fraction.compare(low).is_lt() => Ok(Ordering::Less),
            _ => fraction.exact()?.compare(&self.exact),
        }
    }
}
