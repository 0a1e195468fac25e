//! A number as a polynomial in its transcendental parts, with algebraic coefficients.
//!
//! If the coefficients are all zero, so is the number. Nothing follows if they are not.

use std::collections::{BTreeMap, HashMap};
use std::mem::{Discriminant, discriminant};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::algebraic::{self, lcm};
use super::real::{Nature, Operation, Real, enclose};
use super::trigonometry::Angle;
use super::{Number, Surd, pay_for_sum};
use crate::base::fault::Result;
use crate::base::meter;

/// A product of more terms than this is left as one part.
const MOST_TERMS: usize = 256;
/// The primes below this are taken out of a logarithm.
const SMALL_PRIMES: u32 = 100;
/// The place of π among the parts.
const PI: usize = 0;

/// The exponent of each part, by its place. None is zero.
type Monomial = BTreeMap<usize, IBig>;
type Polynomial = BTreeMap<Monomial, Number>;

fn constant(number: Number) -> Polynomial {
    Polynomial::from_iter((!number.is_zero()).then(|| (Monomial::new(), number)))
}

fn power(part: usize, exponent: IBig) -> Polynomial {
    [([(part, exponent)].into(), 1.into())].into()
}

fn sum(mut total: Polynomial, more: Polynomial) -> Result<Polynomial> {
    for (monomial, coefficient) in more {
        meter::spend(40 + 10 * monomial.len())?;
        let coefficient = match total.remove(&monomial) {
            Some(old) => old.add(&coefficient)?,
            None => coefficient,
        };
        if !coefficient.is_zero() {
            total.insert(monomial, coefficient);
        }
    }
    Ok(total)
}

fn product(left: &Polynomial, right: &Polynomial) -> Result<Polynomial> {
    let mut total = Polynomial::new();
    for ((first, a), (second, b)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let mut monomial = first.clone();
        for (part, exponent) in second {
            *monomial.entry(*part).or_default() += exponent;
        }
        monomial.retain(|_, exponent| !exponent.is_zero());
        total = sum(total, [(monomial, a.mul(b)?)].into())?;
    }
    Ok(total)
}

fn difference(left: &Polynomial, right: &Polynomial) -> Result<Polynomial> {
    meter::spend(20 * left.len())?;
    sum(left.clone(), product(right, &constant((-1).into()))?)
}

fn vanishes(polynomial: &Polynomial) -> Result<bool> {
    polynomial.values().try_fold(true, |all, each| Ok(all && algebraic::is_shown_zero(each)?))
}

/// An operation that is not expanded, on operands that are.
struct Part {
    operation: Discriminant<Operation>,
    operands: Vec<Polynomial>,
    /// The algebraic number whose arctangent it is.
    slope: Option<Number>,
}

#[derive(Clone, Copy, PartialEq)]
enum Roots {
    /// This shows that two sums hold the same roots, however many there are.
    AsParts,
    InCoefficients,
}

struct Expander {
    roots: Roots,
    parts: Vec<Part>,
    expanded: HashMap<usize, Polynomial>,
}

impl Expander {
    fn new(roots: Roots) -> Self {
        let pi =
            Part { operation: discriminant(&Operation::Pi), operands: Vec::new(), slope: None };
        Self { roots, parts: vec![pi], expanded: HashMap::new() }
    }

    fn expand(&mut self, number: &Number) -> Result<Polynomial> {
        match number {
            Number::Surd(Surd { p, q, d, r }) if self.roots == Roots::AsParts => {
                let radicand = Number::Int(d.clone().into());
                let operands = vec![constant(radicand.clone()), constant(2.into())];
                let root = self.part(&Operation::Root(radicand, 2), operands)?;
                let share = |top: &IBig| Number::fraction(top.clone(), r.clone()).map(constant);
                sum(share(p)?, product(&share(q)?, &root)?)
            }
            Number::Real(real)
                if self.roots == Roots::AsParts || real.nature() != Nature::Algebraic =>
            {
                if !self.expanded.contains_key(&real.address()) {
                    meter::check_stack()?;
                    let polynomial = self.expand_real(real)?;
                    self.expanded.insert(real.address(), polynomial);
                }
                let polynomial = &self.expanded[&real.address()];
                meter::spend(40 * polynomial.len()).map(|()| polynomial.clone())
            }
            _ => Ok(constant(number.clone())),
        }
    }

    fn expand_real(&mut self, real: &Real) -> Result<Polynomial> {
        let operation = real.operation();
        let mut operands =
            operation.operands().map(|each| self.expand(each)).collect::<Result<Vec<_>>>()?;
        match (operation, &operands[..]) {
            (Operation::Add(..), [a, b]) => return sum(a.clone(), b.clone()),
            (Operation::Sub(..), [a, b]) => return difference(a, b),
            (Operation::Mul(..), [a, b]) if a.len() * b.len() <= MOST_TERMS => {
                return product(a, b);
            }
            (Operation::Div(..), [a, b])
                if let [(monomial, coefficient)] = Vec::from_iter(b)[..] =>
            {
                let inverse = monomial.iter().map(|(part, exponent)| (*part, -exponent)).collect();
                return product(a, &[(inverse, Number::from(1).div(coefficient)?)].into());
            }
            (Operation::Abs(inside), [a])
                if let Some(sign) = enclose(inside, 128)?.and_then(|interval| interval.sign()) =>
            {
                return product(a, &constant((sign as i64).into()));
            }
            (Operation::Log(inside), _) if let Some(rational) = inside.to_rational() => {
                let (top, bottom) = rational.into_parts();
                let top = self.logarithm(operation, top.unsigned_abs())?;
                return difference(&top, &self.logarithm(operation, bottom)?);
            }
            (Operation::Root(_, degree), _) => operands.push(constant((*degree as i64).into())),
            (Operation::CosPi(times), _) => operands.push(constant(times.clone().into())),
            _ => {}
        }
        self.part(operation, operands)
    }

    fn logarithm(&mut self, log: &Operation, mut whole: UBig) -> Result<Polynomial> {
        let mut factors = Vec::new();
        for prime in 2..SMALL_PRIMES {
            while &whole % prime == 0 {
                pay_for_sum(4 * whole.bit_len())?;
                whole /= prime;
                factors.push(UBig::from(prime));
            }
        }
        factors.extend(Some(whole).filter(|rest| !rest.is_one()));
        factors.into_iter().try_fold(Polynomial::new(), |total, factor| {
            sum(total, self.part(log, vec![constant(Number::Int(factor.into()))])?)
        })
    }

    /// One operation on equal operands is one part, however often it is made.
    fn part(&mut self, operation: &Operation, operands: Vec<Polynomial>) -> Result<Polynomial> {
        meter::spend(self.parts.len())?;
        for (place, known) in self.parts.iter().enumerate() {
            let mut is_same = known.operation == discriminant(operation);
            for (a, b) in known.operands.iter().zip(&operands) {
                is_same = is_same && vanishes(&difference(a, b)?)?;
            }
            if is_same {
                return Ok(power(place, IBig::ONE));
            }
        }
        let slope = match operation {
            Operation::Atan(slope) if slope.nature() == Nature::Algebraic => Some(slope.clone()),
            _ => None,
        };
        self.parts.push(Part { operation: discriminant(operation), operands, slope });
        Ok(power(self.parts.len() - 1, IBig::ONE))
    }

    fn angle(&self, polynomial: &Polynomial) -> Option<Angle> {
        let mut angle = Angle { half_turns: RBig::ZERO, arctangents: Vec::new() };
        for (monomial, coefficient) in polynomial {
            let times = coefficient.to_rational()?;
            match Vec::from_iter(monomial)[..] {
                [(&PI, exponent)] if exponent.is_one() => angle.half_turns = times,
                [(&part, exponent)] if exponent.is_one() => {
                    angle.arctangents.push((times, self.parts[part].slope.clone()?));
                }
                _ => return None,
            }
        }
        Some(angle)
    }
}

/// The number as a sum of π and arctangents, if it is plainly one.
pub fn angle(number: &Number) -> Result<Option<Angle>> {
    if number.nature() == Nature::Other {
        return Ok(None);
    }
    let mut expander = Expander::new(Roots::InCoefficients);
    let polynomial = expander.expand(number)?;
    Ok(expander.angle(&polynomial))
}

/// False if it is not zero, or if that cannot be shown.
pub fn is_shown_zero(number: &Number) -> Result<bool> {
    let mut expander = Expander::new(Roots::InCoefficients);
    let polynomial = expander.expand(number)?;
    if vanishes(&polynomial)? {
        return Ok(true);
    }
    // An angle in degrees has been divided by π.
    let times_pi = product(&polynomial, &power(PI, IBig::ONE))?;
    if let Some(angle) = expander.angle(&polynomial).or_else(|| expander.angle(&times_pi))
        && is_zero_angle(number, angle)?
    {
        return Ok(true);
    }
    Ok(Expander::new(Roots::AsParts).expand(number)?.is_empty())
}

/// `angle` is `number`, or π times it.
fn is_zero_angle(number: &Number, angle: Angle) -> Result<bool> {
    // A multiple of the angle that has no sine and is under π in size is zero.
    let denominators = angle.arctangents.iter().map(|(times, _)| times.denominator());
    let multiple = denominators.fold(angle.half_turns.denominator().clone(), |a, b| lcm(&a, b));
    let scaled = number.mul(&Number::Int(multiple.clone().into()))?;
    if enclose(&scaled, 256)?.is_none_or(|interval| interval.size() >= 256) {
        return Ok(false);
    }
    match angle.times(&multiple.into()).direction()? {
        Some((_, rise)) => algebraic::is_shown_zero(&rise),
        None => Ok(false),
    }
}
