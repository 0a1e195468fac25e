//! Decides whether an algebraic number is zero.
//!
//! Write it as `s·α/β`, where `s` is rational and `α` and `β` are algebraic integers in a field of
//! degree at most `D`, with no conjugate above `u` and `l` in size. Unless `α` is zero, the product
//! of its conjugates is a whole number and so at least 1. The number is then at least
//! `s/(u^(D−1)·l)` in size, and an interval that lies nearer to zero shows that it is zero.

use std::collections::HashMap;

use dashu_base::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::real::{LAST_ALGEBRAIC_BITS, Operation, Real, enclose};
use super::{Number, pay_for_fraction};
use crate::base::fault::Result;
use crate::base::meter;

/// The `s`, `u` and `l` of a number. All are positive.
#[derive(Clone)]
struct Height {
    scale: RBig,
    above: UBig,
    below: UBig,
}

impl Height {
    fn new(above: UBig, denominator: UBig) -> Self {
        Self { scale: RBig::from_parts(1.into(), denominator), above, below: UBig::ONE }
    }

    fn of_rational(rational: RBig) -> Self {
        let (top, bottom) = rational.into_parts();
        let scale = RBig::from_parts(top.unsigned_abs().max(UBig::ONE).into(), bottom);
        Self { scale, above: UBig::ONE, below: UBig::ONE }
    }

    fn bits(&self) -> usize {
        let scale = self.scale.numerator().bit_len() + self.scale.denominator().bit_len();
        scale + self.above.bit_len() + self.below.bit_len()
    }

    fn sum(&self, other: &Self) -> Self {
        let (own, others) = (&self.scale / &other.scale).into_parts();
        let own = own.unsigned_abs();
        Self {
            above: &own * &self.above * &other.below + others * &other.above * &self.below,
            below: &self.below * &other.below,
            scale: &self.scale / own,
        }
    }

    fn product(&self, other: &Self) -> Self {
        Self {
            scale: &self.scale * &other.scale,
            above: &self.above * &other.above,
            below: &self.below * &other.below,
        }
    }

    fn reciprocal(self) -> Self {
        Self { scale: RBig::ONE / self.scale, above: self.below, below: self.above }
    }

    /// The root of `nα/(dβ)` is that of `nα·(dβ)^(degree−1)`, over `dβ`.
    fn root(self, degree: usize) -> Self {
        let (top, bottom) = self.scale.into_parts();
        let bits = (top.unsigned_abs() * self.above).bit_len()
            + (&bottom * &self.below).bit_len() * (degree - 1);
        Self { below: self.below, ..Self::new(UBig::ONE << bits.div_ceil(degree), bottom) }
    }
}

/// What generates a field that holds all the numbers seen.
struct Field {
    squares: Vec<UBig>,
    /// Each radicand, with a multiple of the degrees of all its roots.
    radicals: Vec<(Number, UBig)>,
    /// Each cosine is of a multiple of π over this.
    parts_of_pi: UBig,
    heights: HashMap<usize, Height>,
}

impl Field {
    /// `None` if the number is not algebraic on its face, or is too intricate.
    fn height(&mut self, number: &Number) -> Result<Option<Height>> {
        Ok(match number {
            Number::Real(real) => return self.height_of_real(real),
            Number::Surd(surd) => {
                pay_for_fraction(surd.bits(), surd.bits())?;
                self.squares.push(surd.d.clone());
                let above =
                    (&surd.p).unsigned_abs() + (&surd.q).unsigned_abs() * (surd.d.sqrt() + 1u8);
                Some(Height::new(above, (&surd.r).unsigned_abs()))
            }
            _ => number.to_rational().map(Height::of_rational),
        })
    }

    fn height_of_real(&mut self, real: &Real) -> Result<Option<Height>> {
        if let Some(height) = self.heights.get(&real.address()) {
            return Ok(Some(height.clone()));
        }
        meter::check_stack()?;
        let mut operands = Vec::new();
        for operand in real.operation().operands() {
            let Some(height) = self.height(operand)? else { return Ok(None) };
            pay_for_fraction(height.bits(), height.bits())?;
            operands.push(height);
        }
        let height = match (real.operation(), &operands[..]) {
            (Operation::Add(..) | Operation::Sub(..), [a, b]) => a.sum(b),
            (Operation::Mul(..), [a, b]) => a.product(b),
            (Operation::Div(..), [a, b]) => a.product(&b.clone().reciprocal()),
            (Operation::Abs(_), [a]) => a.clone(),
            (Operation::Root(radicand, degree), [a]) => {
                self.adjoin_root(radicand, (*degree).into())?;
                a.clone().root(*degree)
            }
            // Twice the cosine is a sum of two roots of unity.
            (Operation::CosPi(times), _) => {
                self.parts_of_pi = lcm(&self.parts_of_pi, times.denominator());
                Height::new(2u8.into(), 2u8.into())
            }
            _ => return Ok(None),
        };
        let is_in_reach = height.bits() <= LAST_ALGEBRAIC_BITS
            && self.radicals.len() <= LAST_ALGEBRAIC_BITS.ilog2() as usize;
        self.heights.insert(real.address(), height.clone());
        Ok(is_in_reach.then_some(height))
    }

    fn adjoin_root(&mut self, radicand: &Number, degree: UBig) -> Result<()> {
        for (known, common) in &mut self.radicals {
            if is_shown_zero(&known.sub(radicand)?)? {
                *common = lcm(common, &degree);
                return Ok(());
            }
        }
        self.radicals.push((radicand.clone(), degree));
        Ok(())
    }

    /// At least its degree, unless that is out of reach.
    fn degree(self) -> Result<Option<usize>> {
        let Ok(parts) = u32::try_from(&self.parts_of_pi) else { return Ok(None) };
        let cosines = UBig::from(totient(2 * u64::from(parts)).div_ceil(2));
        let degree = self.radicals.iter().fold(cosines, |degree, (_, more)| degree * more);
        // The cosines of π/4, π/6 and π/5 bring √2, √3 and √5 with them.
        let held = [(4, 2u8), (6, 3), (5, 5)].into_iter().filter(|(part, _)| parts % part == 0);
        let held = Vec::from_iter(held.map(|(_, square)| UBig::from(square)));
        let more = independent_count([&self.squares[..], &held].concat())? - held.len();
        Ok(usize::try_from(degree << more).ok())
    }
}

pub fn lcm(a: &UBig, b: &UBig) -> UBig {
    a / a.gcd(b) * b
}

fn totient(n: u64) -> u64 {
    let (mut rest, mut count) = (n, n);
    for prime in 2..=n.isqrt() {
        if rest.is_multiple_of(prime) {
            count -= count / prime;
        }
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
    }
    if rest > 1 { count - count / rest } else { count }
}

/// A number of square roots that is enough to make all of these, as √2 and √3 make √6.
fn independent_count(mut squares: Vec<UBig>) -> Result<usize> {
    squares.sort();
    squares.dedup();
    let mut count = 0;
    while let Some(first) = squares.pop() {
        count += usize::from(!first.is_one());
        let mut pivot = first.clone();
        for other in &squares {
            pay_for_fraction(2 * first.bit_len(), other.bit_len())?;
            pivot = Some((&pivot).gcd(other)).filter(|common| !common.is_one()).unwrap_or(pivot);
        }
        for other in squares.iter_mut().filter(|other| (&**other % &pivot).is_zero()) {
            *other = &*other * &first / (&first).gcd(&*other).sqr();
        }
        squares.retain(|other| !other.is_one());
    }
    Ok(count)
}

/// A number of binary places within which the number differs from zero, if it does at all.
fn separation(real: &Real) -> Result<Option<usize>> {
    let mut field = Field {
        squares: Vec::new(),
        radicals: Vec::new(),
        parts_of_pi: UBig::ONE,
        heights: HashMap::new(),
    };
    let Some(height) = field.height_of_real(real)? else { return Ok(None) };
    let Some(degree) = field.degree()? else { return Ok(None) };
    let rest = (height.below * height.scale.denominator()).bit_len();
    Ok(Some(height.above.bit_len().saturating_mul(degree - 1).saturating_add(rest)))
}

/// False if it is not zero, or if that cannot be shown.
pub fn is_shown_zero(number: &Number) -> Result<bool> {
    let Number::Real(real) = number else { return Ok(number.is_zero()) };
    let mut bits = 64;
    if enclose(number, bits)?.is_some_and(|interval| interval.sign().is_some()) {
        return Ok(false);
    }
    let Some(places) = separation(real)?.filter(|places| *places < LAST_ALGEBRAIC_BITS) else {
        return Ok(false);
    };
    while bits <= LAST_ALGEBRAIC_BITS {
        match enclose(number, bits)? {
            Some(interval) if interval.sign().is_some() => break,
            Some(interval) if interval.size() + places <= bits => return Ok(true),
            _ => bits *= 2,
        }
    }
    Ok(false)
}
