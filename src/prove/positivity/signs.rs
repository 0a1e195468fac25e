//! Which monomials cannot be negative, because they are even or their variables have a sign.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::{Constraint, Monomial, Polynomial, Sign, Summand};

pub struct Signs<'a> {
    constraints: &'a [Constraint],
    /// For each variable with a sign, the strongest constraint that gives it, and its coefficient.
    bounds: BTreeMap<usize, (usize, &'a RBig)>,
}

impl<'a> Signs<'a> {
    pub fn new(constraints: &'a [Constraint]) -> Self {
        let mut bounds = BTreeMap::new();
        for (index, Constraint { polynomial, sign }) in constraints.iter().enumerate() {
            if polynomial.0.len() == 1
                && *sign != Sign::Zero
                && let Some((monomial, coefficient)) = polynomial.0.first_key_value()
                && let [(variable, 1)] = monomial[..]
                && *coefficient > RBig::ZERO
                && (*sign == Sign::Positive || !bounds.contains_key(&variable))
            {
                bounds.insert(variable, (index, coefficient));
            }
        }
        Self { constraints, bounds }
    }

    /// The constraint that gives a variable its sign.
    pub fn bound(&self, variable: usize) -> Option<usize> {
        self.bounds.get(&variable).map(|bound| bound.0)
    }

    pub fn of_variable(&self, variable: usize) -> Option<Sign> {
        self.bound(variable).map(|index| self.constraints[index].sign)
    }

    pub fn of(&self, monomial: &Monomial) -> Option<Sign> {
        monomial.iter().try_fold(Sign::Positive, |sign, &(variable, exponent)| {
            let even = (exponent % 2 == 0).then_some(Sign::NonNegative);
            Some(sign.min(self.of_variable(variable).or(even)?))
        })
    }

    /// Whether no term can be negative.
    pub fn show(&self, polynomial: &Polynomial) -> bool {
        polynomial.0.iter().all(|(monomial, c)| *c > RBig::ZERO && self.of(monomial).is_some())
    }

    /// Whether the signs of its terms already show that a constraint holds.
    pub fn imply(&self, Constraint { polynomial, sign }: &Constraint) -> bool {
        let has_strict = || polynomial.0.keys().any(|m| self.of(m) == Some(Sign::Positive));
        match sign {
            Sign::Zero => polynomial.0.is_empty(),
            Sign::NonNegative => self.show(polynomial),
            Sign::Positive => self.show(polynomial) && has_strict(),
        }
    }

    /// A term as a summand that shows the sign of its monomial, which must have one.
    pub fn summand(&self, monomial: &Monomial, mut weight: RBig) -> Summand {
        let is_strict = self.of(monomial) == Some(Sign::Positive);
        let mut root = Vec::new();
        let mut constraints = Vec::new();
        for &(variable, exponent) in monomial {
            let factors = if is_strict { exponent } else { exponent % 2 };
            if let Some(&(index, coefficient)) = self.bounds.get(&variable) {
                constraints.extend((0..factors).map(|_| index));
                weight /= coefficient.pow(factors as isize);
            }
            if exponent > factors {
                root.push((variable, exponent / 2));
            }
        }
        let root = Polynomial::term(root, RBig::ONE);
        Summand { root, ..Summand::product(weight, constraints) }
    }
}
