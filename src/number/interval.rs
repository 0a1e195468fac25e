//! Fixed-point intervals. Every operation rounds outwards, so the true value is never lost.

use std::cmp::Ordering;

use dashu_base::{BitTest, DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{admit_bits, pay_for_product};
use crate::base::fault::Result;

/// Extra bits that a series carries, so that its rounding errors stay small.
const GUARD: usize = 48;
/// Roots of higher degree go through `exp` and `log`.
const LARGEST_DIRECT_ROOT: usize = 16;

/// The numbers from `low / 2^bits` to `high / 2^bits`.
#[derive(Clone, Debug)]
pub struct Interval {
    pub low: IBig,
    pub high: IBig,
    pub bits: usize,
}

fn shift_up(value: IBig, bits: usize) -> IBig {
    -(-value >> bits)
}

/// `divisor` is positive.
fn divide_up(value: IBig, divisor: &IBig) -> IBig {
    -(-value).div_euclid(divisor)
}

impl Interval {
    fn point(value: IBig, bits: usize) -> Self {
        Self { low: value.clone(), high: value, bits }
    }

    fn one(bits: usize) -> Self {
        Self::point(IBig::ONE << bits, bits)
    }

    /// `denominator` is positive.
    pub fn ratio(numerator: &IBig, denominator: &IBig, bits: usize) -> Self {
        Self::point(numerator << bits, bits).over(denominator)
    }

    fn over(self, divisor: &IBig) -> Self {
        Self {
            low: self.low.div_euclid(divisor),
            high: divide_up(self.high, divisor),
            bits: self.bits,
        }
    }

    /// The same interval with fewer bits.
    pub fn coarsen(self, bits: usize) -> Self {
        let dropped = self.bits - bits;
        Self { low: self.low >> dropped, high: shift_up(self.high, dropped), bits }
    }

    /// `None` if it holds zero.
    pub fn sign(&self) -> Option<Ordering> {
        let positive = (self.low > IBig::ZERO).then_some(Ordering::Greater);
        positive.or((self.high < IBig::ZERO).then_some(Ordering::Less))
    }

    pub fn width(&self) -> IBig {
        &self.high - &self.low
    }

    fn widened(self, margin: IBig) -> Self {
        Self { low: self.low - &margin, high: self.high + margin, bits: self.bits }
    }

    /// Both ends are under two to this power, in size.
    pub fn size(&self) -> usize {
        self.low.bit_len().max(self.high.bit_len())
    }

    pub fn add(&self, other: &Self) -> Self {
        Self { low: &self.low + &other.low, high: &self.high + &other.high, bits: self.bits }
    }

    pub fn neg(&self) -> Self {
        Self { low: -&self.high, high: -&self.low, bits: self.bits }
    }

    pub fn abs(&self) -> Self {
        let low = self.low.clone().max(-&self.high).max(IBig::ZERO);
        Self { low, high: self.high.clone().max(-&self.low), bits: self.bits }
    }

    pub fn mul(&self, other: &Self) -> Result<Self> {
        (0..4).try_for_each(|_| pay_for_product(self.size(), other.size()))?;
        let (a, b) = (self, other);
        let mut corners = [&a.low * &b.low, &a.low * &b.high, &a.high * &b.low, &a.high * &b.high];
        corners.sort();
        let [low, _, _, high] = corners;
        Ok(Self { low, high, bits: a.bits + b.bits }.coarsen(self.bits))
    }

    /// `None` if it holds zero.
    pub fn reciprocal(&self) -> Option<Self> {
        if self.high < IBig::ZERO {
            return Some(self.neg().reciprocal()?.neg());
        }
        let one = IBig::ONE << (2 * self.bits);
        (self.low > IBig::ZERO).then(|| Self {
            low: (&one).div_euclid(&self.high),
            high: divide_up(one, &self.low),
            bits: self.bits,
        })
    }

    /// For an interval whose true value is not negative.
    pub fn root(&self, degree: usize) -> Result<Self> {
        if degree > LARGEST_DIRECT_ROOT
            && let Some(log) = self.log()?
        {
            return log.over(&degree.into()).exp();
        }
        let shift = self.bits * (degree - 1);
        (0..64).try_for_each(|_| pay_for_product((self.size() + shift) / 2, shift / 2))?;
        let floor_root = |end: &IBig| {
            let end = UBig::try_from(end.clone()).unwrap_or_default();
            IBig::from((end << shift).nth_root(degree))
        };
        Ok(Self { low: floor_root(&self.low), high: floor_root(&self.high) + 1, bits: self.bits })
    }

    pub fn exp(&self) -> Result<Self> {
        let (low, high) = (exp_at(&self.low, self.bits)?.low, exp_at(&self.high, self.bits)?.high);
        Ok(Self { low, high, bits: self.bits })
    }

    /// `None` unless it is all positive.
    pub fn log(&self) -> Result<Option<Self>> {
        if self.low <= IBig::ZERO {
            return Ok(None);
        }
        // The slope of log is at most 1/low on this interval.
        let at_low = log_at(&self.low, self.bits)?;
        let rise = divide_up((&self.high - &self.low) << self.bits, &self.low);
        Ok(Some(Self { high: at_low.high + rise, ..at_low }))
    }

    // The slopes of sin, cos and atan are at most 1.
    pub fn sin(&self) -> Result<Self> {
        Ok(circle_at(&self.low, self.bits)?.1.widened(self.width()))
    }

    pub fn cos(&self) -> Result<Self> {
        Ok(circle_at(&self.low, self.bits)?.0.widened(self.width()))
    }

    pub fn atan(&self) -> Result<Self> {
        Ok(atan_at(&self.low, self.bits)?.widened(self.width()))
    }

    /// By Machin's formula, π = 16·atan(1/5) − 4·atan(1/239).
    pub fn pi(bits: usize) -> Result<Self> {
        let part = |factor: i32, n: i32| -> Result<Self> {
            let first = Self::ratio(&factor.into(), &n.into(), bits + GUARD);
            odd_series(first, |power| Ok(power.over(&(n * n).into()).neg()))
        };
        Ok(part(16, 5)?.add(&part(-4, 239)?).coarsen(bits))
    }

    /// Adds a term so small that it and all later ones come to at most twice its size.
    fn with_tail(self, term: &Self) -> Self {
        self.widened(term.abs().high * 2)
    }

    fn is_negligible(&self) -> bool {
        self.size() <= 2
    }
}

/// Sums `power_k / (2k + 1)`, where each true power is at most half the one before.
fn odd_series(
    mut power: Interval,
    next: impl Fn(Interval) -> Result<Interval>,
) -> Result<Interval> {
    let (mut sum, mut odd) = (Interval::point(IBig::ZERO, power.bits), IBig::ONE);
    while !power.is_negligible() {
        pay_for_product(power.bits, 1024)?;
        sum = sum.add(&power.clone().over(&odd));
        power = next(power)?;
        odd += 2;
    }
    Ok(sum.with_tail(&power))
}

/// Halves the argument until it is small, sums Taylor's series, and squares back.
fn exp_at(value: &IBig, bits: usize) -> Result<Interval> {
    let whole = value >> bits;
    if whole < -IBig::from(bits) {
        return Ok(Interval { low: IBig::ZERO, high: IBig::ONE, bits });
    }
    if whole > IBig::ZERO {
        admit_bits(usize::try_from(&whole * 3 / 2).unwrap_or(usize::MAX))?;
    }
    let halvings = (whole.unsigned_abs() + 1u8).bit_len() + 1 + bits.isqrt();
    let fine = bits + halvings + GUARD;
    let small = Interval::point(value << GUARD, fine);
    let (mut sum, mut term) = (Interval::point(IBig::ZERO, fine), Interval::one(fine));
    let mut k = IBig::ZERO;
    while !term.is_negligible() {
        sum = sum.add(&term);
        k += 1;
        term = term.mul(&small)?.over(&k);
    }
    let mut power = sum.with_tail(&term);
    for _ in 0..halvings {
        power = power.mul(&power)?;
    }
    Ok(power.coarsen(bits))
}

/// Takes out a power of two; then log m = 2·atanh((m − 1)/(m + 1)), with m from 1 to 2.
fn log_at(value: &IBig, bits: usize) -> Result<Interval> {
    let fine = bits + GUARD;
    let top = value.bit_len() - 1;
    let unit = IBig::ONE << top;
    let z = Interval::ratio(&(value - &unit), &(value + &unit), fine);
    let square = z.mul(&z)?;
    let log_m = odd_series(z.add(&z), |power| power.mul(&square))?;
    let twos = IBig::from(top) - IBig::from(bits);
    let first = Interval::ratio(&(twos * 2), &3.into(), fine);
    let log_twos = odd_series(first, |power| Ok(power.over(&9.into())))?;
    Ok(log_m.add(&log_twos).coarsen(bits))
}

/// The cosine and the sine. Halves the angle until it is small, sums the series, and doubles back.
fn circle_at(value: &IBig, bits: usize) -> Result<(Interval, Interval)> {
    let halvings = ((value >> bits).unsigned_abs() + 1u8).bit_len() + 1 + bits.isqrt() / 2;
    let fine = bits + 2 * halvings + GUARD;
    admit_bits(fine)?;
    let small = Interval::point(value << (halvings + GUARD), fine);
    let mut sums = [Interval::point(IBig::ZERO, fine), Interval::point(IBig::ZERO, fine)];
    let mut term = Interval::one(fine);
    let mut k = 0;
    while !term.is_negligible() {
        sums[k % 2] = sums[k % 2].add(&if k % 4 < 2 { term.clone() } else { term.neg() });
        k += 1;
        term = term.mul(&small)?.over(&k.into());
    }
    let [mut cos, mut sin] = sums.map(|sum| sum.with_tail(&term));
    for _ in 0..halvings {
        (cos, sin) = (cos.mul(&cos)?.add(&sin.mul(&sin)?.neg()), sin.add(&sin).mul(&cos)?);
    }
    Ok((cos.coarsen(bits), sin.coarsen(bits)))
}

/// The angle is halved by x → x/(1 + √(1 + x²)), until Gregory's series is quick.
fn atan_at(value: &IBig, bits: usize) -> Result<Interval> {
    let halvings = 2 + bits.isqrt() / 8;
    let fine = bits.max(value.bit_len()) + halvings + GUARD;
    let one = Interval::one(fine);
    let mut slope = Interval::point(value << (fine - bits), fine);
    for _ in 0..halvings {
        let divisor = one.add(&slope.mul(&slope)?).root(2)?.add(&one);
        slope = slope.mul(&divisor.reciprocal().expect("it is at least 1"))?;
    }
    let step = slope.mul(&slope)?.neg();
    let Interval { low, high, .. } = odd_series(slope, |power| power.mul(&step))?;
    Ok(Interval { low, high, bits: fine - halvings }.coarsen(bits))
}
