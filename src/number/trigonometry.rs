//! The circular functions: algebraic or a multiple of π where the answer is, and intervals elsewhere.

use std::cmp::Ordering;

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::real::{Nature, Operation, Real, enclose};
use super::{Number, algebraic, expansion};
use crate::base::fault::{Result, raise};

/// Larger multiples of an arctangent are left to intervals.
const LARGEST_MULTIPLE_BITS: usize = 10;
/// An arctangent is recognised as a fraction of π whose denominator has at most so many bits.
const DENOMINATOR_BITS: usize = 12;

/// A rational multiple of π, plus rational multiples of the arctangents of algebraic numbers.
pub struct Angle {
    pub half_turns: RBig,
    pub arctangents: Vec<(RBig, Number)>,
}

/// A point of the plane, as a complex number.
type Point = (Number, Number);

fn turned((a, b): &Point, (c, d): &Point) -> Result<Point> {
    Ok((a.mul(c)?.sub(&b.mul(d)?)?, a.mul(d)?.add(&b.mul(c)?)?))
}

impl Angle {
    pub fn times(mut self, factor: &RBig) -> Self {
        self.half_turns *= factor;
        self.arctangents.iter_mut().for_each(|(times, _)| *times *= factor);
        self
    }

    /// An algebraic point in this direction, if each arctangent is taken a few whole times.
    pub fn direction(&self) -> Result<Option<Point>> {
        let mut point = (cos_pi(&self.half_turns)?, sin_pi(&self.half_turns)?);
        for (times, slope) in &self.arctangents {
            let count = times.numerator().unsigned_abs();
            if !times.denominator().is_one() || count.bit_len() > LARGEST_MULTIPLE_BITS {
                return Ok(None);
            }
            let mut step = (1.into(), slope.mul(&Number::Int(times.numerator().signum()))?);
            for bit in 0..count.bit_len() {
                if count.bit(bit) {
                    point = turned(&point, &step)?;
                }
                step = turned(&step, &step)?;
            }
        }
        Ok(Some(point))
    }
}

fn half() -> RBig {
    RBig::from_parts(IBig::ONE, 2u8.into())
}

fn pi_times(times: RBig) -> Result<Number> {
    Number::pi().mul(&times.into())
}

fn sin_pi(times: &RBig) -> Result<Number> {
    cos_pi(&(half() - times))
}

fn cos_pi(times: &RBig) -> Result<Number> {
    let whole_turns = ((times + RBig::ONE) * half()).floor();
    let times = (times - RBig::from(whole_turns * 2)).abs();
    if times > half() {
        return cos_pi(&(RBig::ONE - times))?.neg();
    }
    let twice = match (u8::try_from(times.numerator()), u8::try_from(times.denominator())) {
        (Ok(0), _) => 2.into(),
        (Ok(1), Ok(2)) => 0.into(),
        (Ok(1), Ok(3)) => 1.into(),
        (Ok(1), Ok(4)) => Number::from(2).sqrt()?,
        (Ok(1), Ok(5)) => Number::phi(),
        (Ok(2), Ok(5)) => Number::phi().sub(&1.into())?,
        (Ok(1), Ok(6)) => Number::from(3).sqrt()?,
        _ => return Real::of(Operation::CosPi(times)),
    };
    twice.div(&2.into())
}

impl Number {
    pub fn sin(&self) -> Result<Self> {
        match expansion::angle(self)? {
            Some(angle) if angle.arctangents.is_empty() => sin_pi(&angle.half_turns),
            Some(angle) if let Some((run, rise)) = angle.direction()? => {
                rise.div(&run.mul(&run)?.add(&rise.mul(&rise)?)?.sqrt()?)
            }
            _ => Real::of(Operation::Sin(self.clone())),
        }
    }

    pub fn cos(&self) -> Result<Self> {
        pi_times(half())?.sub(self)?.sin()
    }

    pub fn tan(&self) -> Result<Self> {
        let cosine = self.cos()?;
        if cosine.sign()?.is_eq() {
            raise!(Value, "an odd multiple of `pi/2` has no tangent");
        }
        self.sin()?.div(&cosine)
    }

    pub fn asin(&self) -> Result<Self> {
        self.atan2(&self.other_leg("an arcsine")?)
    }

    pub fn acos(&self) -> Result<Self> {
        self.other_leg("an arccosine")?.atan2(self)
    }

    /// Of the right triangle with this leg and a hypotenuse of 1.
    fn other_leg(&self, wanted: &str) -> Result<Self> {
        let square = Self::from(1).sub(&self.mul(self)?)?;
        if square.sign()?.is_lt() {
            raise!(Value, "only a number from -1 to 1 has {wanted}");
        }
        square.sqrt()
    }

    pub fn atan(&self) -> Result<Self> {
        let angle = Real::of(Operation::Atan(self.clone()))?;
        if self.nature() == Nature::Algebraic
            && let Some(times) = guess_half_turns(&angle)?
            && algebraic::is_shown_zero(&cos_pi(&times)?.mul(self)?.sub(&sin_pi(&times)?)?)?
        {
            return pi_times(times);
        }
        Ok(angle)
    }

    /// The angle of the point at this height over `x`, above −π and up to π.
    pub fn atan2(&self, x: &Self) -> Result<Self> {
        let side = x.sign()?;
        if side.is_eq() {
            return pi_times(half() * RBig::from(self.sign()? as i8));
        }
        let angle = self.div(x)?.atan()?;
        match side {
            Ordering::Greater => Ok(angle),
            _ if self.sign()?.is_lt() => angle.sub(&Self::pi()),
            _ => angle.add(&Self::pi()),
        }
    }
}

/// A simple fraction of π, short of a right angle, that is very near to `angle`.
fn guess_half_turns(angle: &Number) -> Result<Option<RBig>> {
    const BITS: usize = 64;
    let Some(interval) = enclose(&angle.div(&Number::pi())?, BITS)? else { return Ok(None) };
    let end = |end: IBig| RBig::from_parts(end, UBig::ONE << BITS);
    let guess = RBig::simplest_in(end(interval.low - 1), end(interval.high + 1));
    let is_simple = guess.denominator().bit_len() <= DENOMINATOR_BITS;
    Ok((is_simple && guess.clone().abs() < half()).then_some(guess))
}
