//! Exact integers, rationals and quadratic numbers, and rigorous intervals for the rest.

mod algebraic;
mod decimal;
mod expansion;
mod format;
mod interval;
mod numeral;
mod powers;
mod real;
mod surd;
#[cfg(test)]
mod tests;
mod trigonometry;
pub mod words;

use std::cmp::Ordering;

use dashu_base::{BitTest, DivEuclid, RemEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

pub use format::{FormatSpec, group_digits, superscript, tex_of_numeral};
pub use numeral::{Grain, Notation, Numeral, TIGHT_COMMA};
use real::{Operation, Real};
pub use surd::Surd;

use crate::base::fault::{Fault, Result, raise};
use crate::base::meter;

/// Always in its simplest variant: a `Ratio` is never whole, and a `Surd` is never rational.
#[derive(Clone, Debug)]
pub enum Number {
    Int(IBig),
    Ratio(RBig),
    Surd(Surd),
    Real(Real),
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::Int(value.into())
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Self {
        if value.denominator().is_one() {
            Self::Int(value.into_parts().0)
        } else {
            Self::Ratio(value)
        }
    }
}

impl Number {
    pub fn phi() -> Self {
        Surd { p: IBig::ONE, q: IBig::ONE, d: 5u8.into(), r: 2.into() }.simplify()
    }

    pub fn pi() -> Self {
        Self::Real(Real::pi())
    }

    pub fn e() -> Self {
        Self::Real(Real::e())
    }

    pub fn fraction(numerator: IBig, denominator: IBig) -> Result<Self> {
        Self::Int(numerator).div(&Self::Int(denominator))
    }

    pub fn to_rational(&self) -> Option<RBig> {
        match self {
            Self::Int(whole) => Some(whole.clone().into()),
            Self::Ratio(ratio) => Some(ratio.clone()),
            _ => None,
        }
    }

    /// True only of the exact zero.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Int(whole) if whole.is_zero())
    }

    pub fn is_exact(&self) -> bool {
        !matches!(self, Self::Real(_))
    }

    /// About how many bits it takes to write down.
    pub fn bits(&self) -> usize {
        match self {
            Self::Int(whole) => whole.bit_len(),
            Self::Ratio(ratio) => ratio.numerator().bit_len().max(ratio.denominator().bit_len()),
            Self::Surd(surd) => surd.bits(),
            Self::Real(_) => 0,
        }
    }

    pub fn neg(&self) -> Result<Self> {
        Self::from(0).sub(self)
    }

    pub fn abs(&self) -> Result<Self> {
        match self {
            Self::Real(_) => Real::of(Operation::Abs(self.clone())),
            _ if self.sign()?.is_lt() => self.neg(),
            _ => Ok(self.clone()),
        }
    }

    pub fn add(&self, other: &Self) -> Result<Self> {
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            pay_for_sum(a.bit_len().max(b.bit_len()))?;
            return Ok(Self::Int(a + b));
        }
        self.combine(other, |a, b| a + b, Surd::add, Operation::Add)
    }

    pub fn sub(&self, other: &Self) -> Result<Self> {
        if let (Self::Int(a), Self::Int(b)) = (self, other) {
            pay_for_sum(a.bit_len().max(b.bit_len()))?;
            return Ok(Self::Int(a - b));
        }
        self.combine(other, |a, b| a - b, |a, b| a.add(&b.negated()), Operation::Sub)
    }

    pub fn mul(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => {
                pay_for_product(a.bit_len(), b.bit_len())?;
                Ok(Self::Int(a * b))
            }
            _ if self.is_zero() || other.is_zero() => Ok(0.into()),
            (Self::Surd(a), Self::Surd(b)) if a.p.is_zero() && b.p.is_zero() && a.d != b.d => {
                let coefficient = Self::fraction(&a.q * &b.q, &a.r * &b.r)?;
                coefficient.mul(&Self::Int((&a.d * &b.d).into()).sqrt()?)
            }
            _ => self.combine(other, |a, b| a * b, Surd::mul, Operation::Mul),
        }
    }

    pub fn div(&self, other: &Self) -> Result<Self> {
        // Settling the sign now means that an interval never hides a division by zero.
        if other.sign()?.is_eq() {
            raise!(ZeroDivision, "division by zero");
        }
        match other {
            Self::Surd(surd) => {
                pay_for_fraction(surd.bits(), surd.bits())?;
                self.mul(&surd.reciprocal().simplify())
            }
            _ if self.is_zero() => Ok(0.into()),
            _ => self.combine(other, |a, b| a / b, |a, b| a.mul(&b.reciprocal()), Operation::Div),
        }
    }

    /// Works in the smallest of the three kinds of number that holds both.
    fn combine(
        &self,
        other: &Self,
        on_rationals: fn(RBig, RBig) -> RBig,
        on_surds: fn(&Surd, &Surd) -> Surd,
        on_reals: fn(Self, Self) -> Operation,
    ) -> Result<Self> {
        pay_for_fraction(self.bits(), other.bits())?;
        if let (Some(a), Some(b)) = (self.to_rational(), other.to_rational()) {
            Ok(on_rationals(a, b).into())
        } else if let Some((a, b)) = Surd::in_one_field(self, other) {
            Ok(on_surds(&a, &b).simplify())
        } else {
            Real::of(on_reals(self.clone(), other.clone()))
        }
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Result<Ordering> {
        match self {
            Self::Int(whole) => Ok(whole.cmp(&IBig::ZERO)),
            Self::Ratio(ratio) => Ok(ratio.numerator().cmp(&IBig::ZERO)),
            Self::Surd(surd) => pay_for_product(surd.bits(), surd.bits()).map(|()| surd.sign()),
            Self::Real(real) => real.sign(),
        }
    }

    /// False also of what is too near zero to tell, where that changes no digit.
    fn is_shown_negative(&self) -> Result<bool> {
        match self {
            Self::Real(real) => Ok(real.known_sign()? == Some(Ordering::Less)),
            _ => Ok(self.sign()?.is_lt()),
        }
    }

    /// The larger of two, with no need to know which of them that is.
    pub fn larger(&self, other: &Self) -> Result<Self> {
        self.add(other)?.add(&self.sub(other)?.abs()?)?.div(&2.into())
    }

    pub fn smaller(&self, other: &Self) -> Result<Self> {
        self.neg()?.larger(&other.neg()?)?.neg()
    }

    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => {
                pay_for_sum(a.bit_len().min(b.bit_len())).map(|()| a.cmp(b))
            }
            _ => self.sub(other)?.sign(),
        }
    }

    pub fn floor(&self) -> Result<IBig> {
        match self {
            Self::Int(whole) => pay_for_sum(whole.bit_len()).map(|()| whole.clone()),
            Self::Ratio(ratio) => {
                pay_for_fraction(self.bits(), self.bits()).map(|()| ratio.floor())
            }
            Self::Surd(surd) => pay_for_fraction(surd.bits(), surd.bits()).map(|()| surd.floor()),
            Self::Real(real) => real.floor(),
        }
    }

    pub fn ceil(&self) -> Result<IBig> {
        Ok(-self.neg()?.floor()?)
    }

    /// Towards zero.
    pub fn truncate(&self) -> Result<IBig> {
        let size = self.abs()?.floor()?;
        Ok(if !size.is_zero() && self.sign()?.is_lt() { -size } else { size })
    }

    /// To the nearest integer, and a tie to the even one.
    pub fn round(&self) -> Result<IBig> {
        let shifted = self.add(&Self::fraction(1.into(), 2.into())?)?;
        let nearest = shifted.floor()?;
        let is_odd_tie = nearest.bit(0) && shifted.compare(&Self::Int(nearest.clone()))?.is_eq();
        Ok(if is_odd_tie { nearest - 1 } else { nearest })
    }

    pub fn floor_div(&self, other: &Self) -> Result<Self> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) if !b.is_zero() => {
                pay_for_product(a.bit_len().saturating_sub(b.bit_len()), b.bit_len())?;
                Ok(Self::Int(if *b < IBig::ZERO { (-a).div_euclid(-b) } else { a.div_euclid(b) }))
            }
            _ => Ok(Self::Int(self.div(other)?.floor()?)),
        }
    }

    pub fn modulo(&self, other: &Self) -> Result<Self> {
        if let (Self::Int(a), Self::Int(b)) = (self, other)
            && *b > IBig::ZERO
        {
            pay_for_product(a.bit_len().saturating_sub(b.bit_len()), b.bit_len())?;
            return Ok(Self::Int(a.rem_euclid(b).into()));
        }
        self.sub(&self.floor_div(other)?.mul(other)?)
    }

    /// For drawing and for first guesses only: no verdict may depend on it.
    pub fn to_f64(&self) -> Result<f64> {
        if let Some(rational) = self.to_rational() {
            return Ok(rational.to_f64_fast());
        }
        Ok(real::approximate(self)?.to_f64_fast())
    }
}

pub fn gcd(a: &IBig, b: &IBig) -> UBig {
    if a.is_zero() { b.unsigned_abs() } else { dashu_base::Gcd::gcd(a, b) }
}

/// Refuses a result of this many bits, before any work is done on it.
pub fn admit_bits(bits: usize) -> Result<()> {
    // The first test spares small numbers a look at the limits.
    if bits > 128 && bits as u64 > meter::limits().number_size {
        let message = format!("this number needs more than {} bits", meter::limits().number_size);
        return Err(Fault::limit("number_size", message));
    }
    Ok(())
}

pub fn pay_for_sum(bits: usize) -> Result<()> {
    admit_bits(bits)?;
    meter::spend(10 + bits / 256)
}

/// The charges follow the time that the fast algorithms take, within a small factor.
pub fn pay_for_product(a_bits: usize, b_bits: usize) -> Result<()> {
    admit_bits(a_bits.saturating_add(b_bits).saturating_sub(1))?;
    let (short, long) = (a_bits.min(b_bits) / 64 + 1, a_bits.max(b_bits) / 64 + 1);
    meter::spend(10 + long.saturating_mul(short.isqrt()))
}

/// Lowest terms take a greatest common divisor, whose time is quadratic.
pub fn pay_for_fraction(a_bits: usize, b_bits: usize) -> Result<()> {
    let steps = 40 + (a_bits / 64 + 2).saturating_mul(b_bits / 64 + 2);
    admit_bits(a_bits.max(b_bits))
        .and_then(|()| meter::spend(steps))
        .map_err(|fault| blame_growth(fault, a_bits.max(b_bits)))
}

/// Explains a limit that was met by arithmetic on a fraction of so many bits.
fn blame_growth(fault: Fault, bits: usize) -> Fault {
    /// Beyond this, a fraction's terms have almost surely been doubling in a loop.
    const LONG: usize = 50_000;
    if bits < LONG {
        return fault;
    }
    let digits = bits * 3 / 10;
    fault
        .note(format!(
            "arithmetic is exact, so the fractions are growing: this one has about {digits} digits"
        ))
        .help("keep them short with `round`, as in `x = round(x, 30)`")
}
