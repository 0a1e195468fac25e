//! Linear terms with coefficients in Q(√5).

use dashu_base::SquareRoot;
use dashu_int::IBig;

use super::{Arithmetic, Formula, Sum};
use crate::base::fault::Result;
use crate::number::{Number, Surd, gcd, pay_for_fraction};

/// `(plain + golden·φ) / denominator`, in lowest terms and with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Linear {
    plain: Sum,
    golden: Sum,
    denominator: IBig,
}

impl From<Sum> for Linear {
    fn from(plain: Sum) -> Self {
        Self { plain, golden: Sum::default(), denominator: IBig::ONE }
    }
}

impl Linear {
    fn new(plain: Sum, golden: Sum, denominator: IBig) -> Result<Self> {
        let bits = plain.bits() + golden.bits() + Number::Int(denominator.clone()).bits();
        pay_for_fraction(bits, bits)?;
        let numbers = plain.numbers().chain(golden.numbers());
        let common = numbers.fold(denominator.clone(), |all, next| gcd(&all, next).into());
        let [plain, golden] = [plain, golden].map(|sum| sum.map(|number| number / &common));
        Ok(Self { plain, golden, denominator: denominator / common })
    }

    /// `None` if the number is not in Q(√5).
    pub fn constant(number: &Number) -> Result<Option<Self>> {
        let (plain, golden, denominator) = match number {
            Number::Int(whole) => return Ok(Some(Sum::of(whole.clone()).into())),
            Number::Ratio(r) => (r.numerator().clone(), IBig::ZERO, r.denominator().clone().into()),
            Number::Surd(Surd { p, q, d, r }) => {
                let root = (d / 5u8).sqrt();
                if root.sqr() * 5u8 != *d {
                    return Ok(None);
                }
                // √5 is 2φ − 1.
                (p - q * &root, q * root * 2, r.clone())
            }
            Number::Real(_) => return Ok(None),
        };
        Self::new(Sum::of(plain), Sum::of(golden), denominator).map(Some)
    }

    /// The term itself, if its form shows it to be an integer.
    pub fn as_sum(&self) -> Option<&Sum> {
        (self.golden.is_zero() && self.denominator.is_one()).then_some(&self.plain)
    }

    pub fn negated(&self) -> Self {
        Self { plain: self.plain.negated(), golden: self.golden.negated(), ..self.clone() }
    }

    fn numerators_times(&self, factor: &IBig) -> [Sum; 2] {
        [self.plain.times(factor), self.golden.times(factor)]
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        let [a, b] = self.numerators_times(&other.denominator);
        let [c, d] = other.numerators_times(&self.denominator);
        Self::new(a.plus(&c), b.plus(&d), &self.denominator * &other.denominator)
    }

    pub fn minus(&self, other: &Self) -> Result<Self> {
        self.plus(&other.negated())
    }

    /// `None` unless `factor` is a constant.
    pub fn times(&self, factor: &Self) -> Result<Option<Self>> {
        let (Some(c), Some(d)) = (factor.plain.as_constant(), factor.golden.as_constant()) else {
            return Ok(None);
        };
        // φ² is φ + 1.
        let ([ac, bc], [ad, bd]) = (self.numerators_times(c), self.numerators_times(d));
        let denominator = &self.denominator * &factor.denominator;
        Self::new(ac.plus(&bd), ad.plus(&bc).plus(&bd), denominator).map(Some)
    }
}

impl Arithmetic {
    pub fn choose(&mut self, test: Formula, then: &Linear, otherwise: &Linear) -> Result<Linear> {
        let [a, b] = then.numerators_times(&otherwise.denominator);
        let [c, d] = otherwise.numerators_times(&then.denominator);
        let common = IBig::from(gcd(&then.denominator, &otherwise.denominator));
        let [a, b, c, d] = [a, b, c, d].map(|sum| sum.map(|number| number / &common));
        let denominator = &then.denominator * &otherwise.denominator / common;
        Linear::new(self.choice(test, a, c)?, self.choice(test, b, d)?, denominator)
    }

    /// The floor of the numerator.
    fn whole_part(&mut self, term: &Linear) -> Result<Sum> {
        Ok(term.plain.plus(&self.golden(&term.golden)?))
    }

    pub fn floor(&mut self, term: &Linear) -> Result<Sum> {
        let numerator = self.whole_part(term)?;
        let floor = self.quotient(&numerator, &term.denominator)?;
        if term.golden.as_constant().is_some() { Ok(floor) } else { self.gathered(&floor) }
    }

    pub fn at_most(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        let room = self.whole_part(&right.minus(left)?)?;
        self.is_natural(&room)
    }

    /// Since φ is irrational, both parts must be equal.
    pub fn equal(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        let gap = left.minus(right)?;
        let both = [self.is_zero(&gap.plain)?, self.is_zero(&gap.golden)?];
        Ok(self.logic.and(both))
    }
}
