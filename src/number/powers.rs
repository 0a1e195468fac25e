//! Powers, roots and logarithms: exact where the answer is, and intervals elsewhere.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::real::{Operation, Real};
use super::{Number, Surd, admit_bits, pay_for_product};
use crate::base::fault::{Result, bail, raise};

/// Roots of higher degree go through `exp` and `log`, and do not count as algebraic.
const LARGEST_ROOT: usize = 99;

impl Number {
    pub fn pow(&self, exponent: &Self) -> Result<Self> {
        match (self, exponent) {
            (Self::Ratio(_), Self::Int(whole)) => {
                self.whole_power(whole).map_err(|fault| super::blame_growth(fault, self.bits()))
            }
            (_, Self::Int(whole)) => self.whole_power(whole),
            (Self::Real(real), _) if real.is_e() => exponent.exp(),
            _ if self.sign()?.is_eq() => {
                Self::from(0).whole_power(&(exponent.sign()? as i8).into())
            }
            _ if self.sign()?.is_lt() => bail!("a negative number has no real fractional power"),
            (_, Self::Ratio(ratio)) => match self.root(ratio.denominator())? {
                Some(root) => root.whole_power(ratio.numerator()),
                None => self.log()?.mul(exponent)?.exp(),
            },
            _ => self.log()?.mul(exponent)?.exp(),
        }
    }

    fn whole_power(&self, exponent: &IBig) -> Result<Self> {
        if *exponent < IBig::ZERO {
            return Self::from(1).div(self)?.whole_power(&-exponent);
        }
        let exponent = exponent.unsigned_abs();
        if let Some(rational) = self.to_rational() {
            let (numerator, denominator) = rational.clone().into_parts();
            let floor_log = numerator.unsigned_abs().max(denominator).bit_len() - 1;
            // The powers of 0, 1 and −1 repeat, so any exponent will do for them.
            let count = match usize::try_from(&exponent) {
                Ok(count) if count < 3 || floor_log > 0 => count,
                _ if floor_log == 0 => 2 + usize::from(exponent.bit(0)),
                _ => usize::MAX,
            };
            let bits = floor_log.saturating_mul(count);
            admit_bits(bits)?;
            pay_for_product(bits / 2, bits / 2)?;
            let power = Self::from(rational.pow(count as _));
            return admit_bits(power.bits()).map(|()| power);
        }
        let mut power = Self::from(1);
        for bit in (0..exponent.bit_len()).rev() {
            power = power.mul(&power)?;
            if exponent.bit(bit) {
                power = power.mul(self)?;
            }
        }
        Ok(power)
    }

    /// The root of a positive number, unless it is inexact and of high degree.
    fn root(&self, degree: &UBig) -> Result<Option<Self>> {
        let Ok(degree) = usize::try_from(degree) else { return Ok(None) };
        if degree == 2 {
            return self.sqrt().map(Some);
        }
        if let Some((numerator, denominator)) = self.to_rational().map(RBig::into_parts) {
            (0..32).try_for_each(|_| pay_for_product(self.bits() / 2, self.bits() / 2))?;
            let exact = |n: UBig| Some(n.nth_root(degree)).filter(|root| root.pow(degree) == n);
            if let Some((top, bottom)) = exact(numerator.unsigned_abs()).zip(exact(denominator)) {
                return Ok(Some(RBig::from_parts(top.into(), bottom).into()));
            }
        }
        (degree <= LARGEST_ROOT)
            .then(|| Real::of(Operation::Root(self.clone(), degree)))
            .transpose()
    }

    pub fn sqrt(&self) -> Result<Self> {
        match self.sign()? {
            Ordering::Less => raise!(Value, "a negative number has no real square root"),
            Ordering::Equal => return Ok(0.into()),
            Ordering::Greater => {}
        }
        (0..20).try_for_each(|_| pay_for_product(self.bits() / 2, self.bits() / 2))?;
        if let Some(rational) = self.to_rational() {
            return Ok(Surd::root_of(&rational));
        }
        if let Self::Surd(surd) = self {
            for root in surd.possible_roots() {
                if root.mul(&root)?.sub(self)?.is_zero() {
                    return root.abs();
                }
            }
        }
        Real::of(Operation::Root(self.clone(), 2))
    }

    pub fn exp(&self) -> Result<Self> {
        if self.is_zero() { Ok(1.into()) } else { Real::of(Operation::Exp(self.clone())) }
    }

    pub fn log(&self) -> Result<Self> {
        match self {
            Self::Int(whole) if whole.is_one() => Ok(0.into()),
            _ if self.sign()?.is_le() => raise!(Value, "only a positive number has a logarithm"),
            _ => Real::of(Operation::Log(self.clone())),
        }
    }

    pub fn log_to_base(&self, base: &Self) -> Result<Self> {
        let quotient = self.log()?.div(&base.log()?)?;
        if self.is_exact() && base.is_exact() {
            // A guess, which counts only if the power comes out exactly.
            let guess = quotient.to_f64()?.round();
            if guess.abs() <= 2.0 * self.bits() as f64 + 2.0 {
                let guess = Self::from(guess as i64);
                let fits = base.bits().saturating_mul(1 << guess.bits()) <= 16 * self.bits() + 64;
                if fits && base.pow(&guess)?.sub(self)?.is_zero() {
                    return Ok(guess);
                }
            }
        }
        Ok(quotient)
    }
}
