//! Common and repeated factors of polynomials in one variable.

use dashu_base::RemEuclid;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::fuel::Fuel;
use super::{Constraint, Polynomial};

const PRIME: u64 = (1 << 31) - 1;

/// Square-free factors, no two with a common root, whose powers make up all the constraints.
pub fn coprime_factors(constraints: &[Constraint], fuel: &mut Fuel) -> Option<Vec<Polynomial>> {
    let mut waiting: Vec<_> = constraints.iter().map(|c| c.polynomial.clone()).collect();
    let mut factors = Vec::new();
    'waiting: while let Some(next) = waiting.pop() {
        if next.degree() == 0 {
            continue;
        }
        let slope = derivative(&next);
        for place in 0..=factors.len() {
            let common = gcd(&next, factors.get(place).unwrap_or(&slope), fuel)?;
            if common.degree() > 0 {
                if place < factors.len() {
                    waiting.push(divide(&factors.remove(place), &common, fuel)?.0);
                }
                waiting.push(remove_factor(&next, &common, fuel)?.1);
                waiting.push(common);
                continue 'waiting;
            }
        }
        factors.push(next);
    }
    Some(factors)
}

fn derivative(of: &Polynomial) -> Polynomial {
    let terms = of.0.iter().filter_map(|(monomial, coefficient)| {
        let &(variable, exponent) = monomial.first()?;
        let lower = super::polynomial::quotient(monomial, &vec![(variable, 1)])?;
        Some((lower, coefficient * RBig::from(exponent)))
    });
    Polynomial(terms.collect())
}

fn divide(of: &Polynomial, by: &Polynomial, fuel: &mut Fuel) -> Option<(Polynomial, Polynomial)> {
    let (top, lead) = by.0.last_key_value()?;
    let mut quotient = Polynomial::default();
    let mut remainder = of.clone();
    while let Some((monomial, coefficient)) = remainder.0.last_key_value()
        && let Some(monomial) = super::polynomial::quotient(monomial, top)
    {
        let term = Polynomial::term(monomial, coefficient / lead);
        remainder.add_multiple(&RBig::NEG_ONE, &term.times(by, fuel)?);
        quotient.add_multiple(&RBig::ONE, &term);
    }
    Some((quotient, remainder))
}

fn gcd(left: &Polynomial, right: &Polynomial, fuel: &mut Fuel) -> Option<Polynomial> {
    fuel.spend((left.degree() + right.degree()).saturating_pow(2))?;
    if residues(left).zip(residues(right)).is_some_and(|(a, b)| are_coprime(a, b)) {
        return Some(Polynomial::one());
    }
    let mut left = left.clone();
    let mut right = right.clone();
    while let Some((_, lead)) = right.0.last_key_value() {
        let monic = right.times(&Polynomial::constant(RBig::ONE / lead), fuel)?;
        right = divide(&left, &monic, fuel)?.1;
        left = monic;
    }
    Some(left)
}

/// How often a factor divides a polynomial, and what is left.
pub fn remove_factor(
    of: &Polynomial,
    factor: &Polynomial,
    fuel: &mut Fuel,
) -> Option<(usize, Polynomial)> {
    let mut exponent = 0;
    let mut rest = of.clone();
    while (1..=rest.degree()).contains(&factor.degree()) {
        let (quotient, remainder) = divide(&rest, factor, fuel)?;
        if !remainder.0.is_empty() {
            break;
        }
        exponent += 1;
        rest = quotient;
    }
    Some((exponent, rest))
}

/// The coefficients modulo the prime, lowest first, up to a factor and if the degree survives.
fn residues(of: &Polynomial) -> Option<Vec<u64>> {
    let reduce = |value: IBig| u64::try_from(value.rem_euclid(IBig::from(PRIME))).ok();
    let mut residues = vec![0; of.degree() + 1];
    let mut common = 1;
    for (monomial, coefficient) in &of.0 {
        let denominator = reduce(coefficient.denominator().clone().into())?;
        residues.iter_mut().for_each(|residue| *residue = *residue * denominator % PRIME);
        let numerator = reduce(coefficient.numerator().clone())?;
        residues[super::polynomial::degree(monomial)] = numerator * common % PRIME;
        common = common * denominator % PRIME;
    }
    (common != 0 && residues.last() != Some(&0)).then_some(residues)
}

/// Euclid's algorithm modulo the prime, which settles the usual case with no growth of numbers.
fn are_coprime(mut left: Vec<u64>, mut right: Vec<u64>) -> bool {
    while let Some(&lead) = right.last() {
        while left.len() >= right.len() || left.last() == Some(&0) {
            let top = left.pop().unwrap_or(0);
            let lower = right.iter().rev().skip(1).chain(std::iter::repeat(&0));
            for (value, other) in left.iter_mut().rev().zip(lower) {
                *value = (*value * lead + (PRIME - top) * other) % PRIME;
            }
        }
        std::mem::swap(&mut left, &mut right);
    }
    left.len() == 1
}
