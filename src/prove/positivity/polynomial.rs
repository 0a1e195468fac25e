//! Sparse polynomials with rational coefficients.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul, Neg, Sub};

use dashu_ratio::RBig;

use super::fuel::{Fuel, price};

/// Pairs of a variable and its positive exponent, sorted by variable.
pub type Monomial = Vec<(usize, u32)>;

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(pub BTreeMap<Monomial, RBig>);

const MAX_EXPONENT: u32 = 1 << 12;

pub fn degree(monomial: &Monomial) -> usize {
    monomial.iter().map(|&(_, exponent)| exponent as usize).sum()
}

pub fn exponent(monomial: &Monomial, variable: usize) -> u32 {
    monomial.iter().find(|power| power.0 == variable).map_or(0, |power| power.1)
}

pub fn product(left: &Monomial, right: &Monomial) -> Monomial {
    let mut result = Vec::with_capacity(left.len() + right.len());
    result.extend(left);
    for &(variable, exponent) in right {
        match result.binary_search_by_key(&variable, |power: &(usize, u32)| power.0) {
            Ok(place) => result[place].1 = result[place].1.saturating_add(exponent),
            Err(place) => result.insert(place, (variable, exponent)),
        }
    }
    result
}

pub fn quotient(dividend: &Monomial, divisor: &Monomial) -> Option<Monomial> {
    divisor.iter().all(|&(variable, power)| exponent(dividend, variable) >= power).then(|| {
        let lowered = dividend.iter().map(|&(x, power)| (x, power - exponent(divisor, x)));
        lowered.filter(|power| power.1 > 0).collect()
    })
}

impl Polynomial {
    pub fn constant(value: RBig) -> Self {
        Self::term(Vec::new(), value)
    }

    pub fn variable(index: usize) -> Self {
        Self::term(vec![(index, 1)], RBig::ONE)
    }

    pub(super) fn one() -> Self {
        Self::constant(RBig::ONE)
    }

    pub(super) fn term(monomial: Monomial, coefficient: RBig) -> Self {
        let mut result = Self::default();
        result.add_term(monomial, coefficient);
        result
    }

    pub(super) fn is_well_formed(&self) -> bool {
        self.0.iter().all(|(monomial, coefficient)| {
            !coefficient.is_zero()
                && monomial.is_sorted_by(|left, right| left.0 < right.0)
                && monomial.iter().all(|power| (1..=MAX_EXPONENT).contains(&power.1))
        })
    }

    pub(super) fn as_constant(&self) -> Option<RBig> {
        let value = || self.0.values().next().cloned().unwrap_or_default();
        self.0.keys().all(Vec::is_empty).then(value)
    }

    pub(super) fn degree(&self) -> usize {
        self.0.keys().map(degree).max().unwrap_or(0)
    }

    pub(super) fn variables(&self) -> BTreeSet<usize> {
        self.0.keys().flatten().map(|power| power.0).collect()
    }

    /// The price of one pass of arithmetic over the terms.
    pub(super) fn price(&self) -> usize {
        self.0.iter().map(|(monomial, value)| 6 + monomial.len() + price(value)).sum()
    }

    pub(super) fn add_term(&mut self, monomial: Monomial, coefficient: RBig) {
        match self.0.entry(monomial) {
            _ if coefficient.is_zero() => {}
            Entry::Vacant(entry) => drop(entry.insert(coefficient)),
            Entry::Occupied(mut entry) => {
                *entry.get_mut() += coefficient;
                if entry.get().is_zero() {
                    entry.remove();
                }
            }
        }
    }

    pub(super) fn add_multiple(&mut self, factor: &RBig, other: &Self) {
        for (monomial, coefficient) in &other.0 {
            self.add_term(monomial.clone(), factor * coefficient);
        }
    }

    pub(super) fn scaled(&self, factor: &RBig) -> Self {
        let mut result = Self::default();
        result.add_multiple(factor, self);
        result
    }

    pub(super) fn times(&self, other: &Self, fuel: &mut Fuel) -> Option<Self> {
        fuel.spend(self.price().saturating_mul(other.0.len()))?;
        fuel.spend(other.price().saturating_mul(self.0.len()) / 2)?;
        Some(self * other)
    }

    /// The coefficient `c`, if this is `c * variable` plus terms without the variable.
    pub(super) fn slope(&self, variable: usize) -> Option<&RBig> {
        let mut terms = self.0.iter().filter(|term| exponent(term.0, variable) > 0);
        let (monomial, coefficient) = terms.next()?;
        (degree(monomial) == 1 && terms.next().is_none()).then_some(coefficient)
    }

    /// The quotient and remainder on division by `variable - value`, by Horner's rule. The
    /// remainder is this polynomial with the value in place of the variable.
    pub(super) fn divide_at(
        &self,
        variable: usize,
        value: &Self,
        fuel: &mut Fuel,
    ) -> Option<(Self, Self)> {
        fuel.spend(self.price())?;
        let mut layers = BTreeMap::<u32, Self>::new();
        for (monomial, coefficient) in &self.0 {
            let rest = monomial.iter().copied().filter(|power| power.0 != variable).collect();
            let layer = layers.entry(exponent(monomial, variable)).or_default();
            layer.add_term(rest, coefficient.clone());
        }
        let mut quotient = Self::default();
        let (top, mut remainder) = layers.pop_last().unwrap_or_default();
        for power in (0..top).rev() {
            fuel.spend(1 + remainder.price())?;
            let shift = if power == 0 { Vec::new() } else { vec![(variable, power)] };
            for (monomial, coefficient) in &remainder.0 {
                quotient.add_term(product(monomial, &shift), coefficient.clone());
            }
            remainder = remainder.times(value, fuel)?;
            remainder.add_multiple(&RBig::ONE, &layers.remove(&power).unwrap_or_default());
        }
        Some((quotient, remainder))
    }

    pub(super) fn substitute(&mut self, variable: usize, by: &Self, fuel: &mut Fuel) -> Option<()> {
        fuel.spend(1 + self.0.len())?;
        if self.0.keys().any(|monomial| exponent(monomial, variable) > 0) {
            *self = self.divide_at(variable, by, fuel)?.1;
        }
        Some(())
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        let mut result = self.clone();
        result.add_multiple(&RBig::ONE, other);
        result
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        let mut result = self.clone();
        result.add_multiple(&RBig::NEG_ONE, other);
        result
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        self.scaled(&RBig::NEG_ONE)
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut result = Polynomial::default();
        for (left, a) in &self.0 {
            for (right, b) in &other.0 {
                result.add_term(product(left, right), a * b);
            }
        }
        result
    }
}
