//! A search for certificates that polynomial constraints have no real solution.
//!
//! Nothing here is trusted. Floats guide the search, and each answer is checked exactly.

mod check;
mod coordinates;
mod equations;
mod factors;
mod farkas;
mod fuel;
mod gram;
mod matrix;
mod polynomial;
mod products;
mod rounding;
mod sample;
mod semidefinite;
mod signs;
mod simplex;
mod span;
mod squares;
mod strategy;
#[cfg(test)]
mod tests;
mod univariate;

use std::collections::BTreeSet;

use fuel::Fuel;
pub use polynomial::{Monomial, Polynomial};

/// What a constraint says of its polynomial. A product has the least sign of its factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Zero,
    NonNegative,
    Positive,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub polynomial: Polynomial,
    pub sign: Sign,
}

/// `weight * root² * product of the constraints`, which may repeat.
///
/// The weight is a positive constant, or any polynomial if one of the constraints is `Zero`.
#[derive(Clone, Debug)]
pub struct Summand {
    pub weight: Polynomial,
    pub root: Polynomial,
    pub constraints: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Refutation {
    /// These add up to a negative constant, or to zero though one of them is positive: its root is
    /// a constant other than zero, and all its constraints are `Positive`.
    Sum(Vec<Summand>),
    /// The first side has the further constraint `on >= 0`, and the second has `-on > 0`.
    Split { on: Polynomial, sides: Box<[Refutation; 2]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Linear arithmetic, with each monomial as an unknown.
    Linear,
    /// Also products of constraints, monomials and squares of binomials. Complete in one variable.
    Products,
    /// Also sums of squares and cases.
    Squares,
}

/// Shows that no real point meets all the constraints, or gives up.
///
/// A unit of `fuel` is some ten nanoseconds of counted work.
pub fn refute(constraints: &[Constraint], effort: Effort, fuel: &mut u64) -> Option<Refutation> {
    if !constraints.iter().all(|constraint| constraint.polynomial.is_well_formed()) {
        return None;
    }
    let mut tank = Fuel::new(*fuel);
    let found = strategy::search(constraints, effort, &mut tank)
        .filter(|found| check::holds(found, constraints, &mut tank));
    *fuel = tank.left();
    found
}

impl Constraint {
    /// `0 = 0`, which keeps the place of a constraint that is set aside.
    fn blank() -> Self {
        Self { polynomial: Polynomial::default(), sign: Sign::Zero }
    }

    /// What each side of a split on a polynomial may assume.
    fn sides(on: &Polynomial) -> [Self; 2] {
        [
            Self { polynomial: on.clone(), sign: Sign::NonNegative },
            Self { polynomial: -on, sign: Sign::Positive },
        ]
    }
}

impl Summand {
    fn product(weight: dashu_ratio::RBig, constraints: Vec<usize>) -> Self {
        Self { weight: Polynomial::constant(weight), root: Polynomial::one(), constraints }
    }

    fn times(&self, other: &Self) -> Self {
        Self {
            weight: &self.weight * &other.weight,
            root: &self.root * &other.root,
            constraints: [&self.constraints[..], &other.constraints].concat(),
        }
    }
}

impl Refutation {
    fn split(on: Polynomial, sides: [Self; 2]) -> Self {
        Self::Split { on, sides: Box::new(sides) }
    }
}

fn extended(constraints: &[Constraint], further: Constraint) -> Vec<Constraint> {
    constraints.iter().cloned().chain([further]).collect()
}

fn variables(constraints: &[Constraint]) -> BTreeSet<usize> {
    constraints.iter().flat_map(|constraint| constraint.polynomial.variables()).collect()
}
