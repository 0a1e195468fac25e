//! A complete method for one variable.
//!
//! The line is halved until each piece holds at most one root. There, a constraint is a power of
//! the factor with that root, times a part whose sign shows in its Bernstein coefficients. A split
//! on the sign of that factor then needs no name for the root, which may be irrational.

use dashu_ratio::RBig;

use super::factors::{coprime_factors, remove_factor};
use super::fuel::Fuel;
use super::{Constraint, Polynomial, Refutation, Sign, Summand};

const MAX_DEPTH: usize = 400;

/// From `low`, inclusive, to `high`, exclusive, each with the constraint that says so.
#[derive(Clone, Default)]
struct Interval {
    low: Option<(RBig, usize)>,
    high: Option<(RBig, usize)>,
}

/// A square-free factor, and each constraint as an exponent of it and a cofactor.
struct Factor {
    polynomial: Polynomial,
    parts: Vec<(usize, Polynomial)>,
}

struct Search<'a> {
    constraints: &'a [Constraint],
    variable: usize,
    /// Coprime factors, after the constant one, which serves where there is no root.
    factors: Vec<Factor>,
}

/// Whether a polynomial is positive on an interval, and its absolute value as a strict sum.
type Definite = (bool, Vec<Summand>);

pub fn refute(constraints: &[Constraint], variable: usize, fuel: &mut Fuel) -> Option<Refutation> {
    let mut factors = Vec::new();
    for polynomial in [vec![Polynomial::one()], coprime_factors(constraints, fuel)?].concat() {
        let parts = constraints.iter().map(|c| remove_factor(&c.polynomial, &polynomial, fuel));
        factors.push(Factor { parts: parts.collect::<Option<_>>()?, polynomial });
    }
    Search { constraints, variable, factors }.cover(&Interval::default(), constraints.len(), fuel)
}

impl Search<'_> {
    /// Refutes the constraints on an interval, where `next` is the index of the next split.
    fn cover(&self, interval: &Interval, next: usize, fuel: &mut Fuel) -> Option<Refutation> {
        for factor in &self.factors {
            let mut parts = Vec::new();
            for (_, cofactor) in &factor.parts {
                parts.push(definite(self.expand(cofactor, interval, fuel)?, interval));
            }
            let case = |literals: &[_]| self.violation(factor, &parts, literals);
            let is_rootless = factor.polynomial.degree() == 0;
            let refutation = if is_rootless {
                case(&[])
            } else {
                let zero = case(&[(next, true), (next + 1, false)]);
                let signed = case(&[(next + 1, true)]).zip(case(&[(next, false)]));
                zero.zip(signed).map(|(zero, (positive, negative))| {
                    let upper = Refutation::split(-&factor.polynomial, [zero, positive]);
                    Refutation::split(factor.polynomial.clone(), [upper, negative])
                })
            };
            if refutation.is_some() {
                return refutation;
            }
            let mut known = parts.iter().zip(&factor.parts);
            if known.all(|(part, (_, cofactor))| part.is_some() || cofactor.0.is_empty()) {
                let ends = self.expand(&factor.polynomial, interval, fuel)?;
                // Every case happens here, so the one that was not refuted is a solution.
                if is_rootless || ends.first()? * ends.last()? <= RBig::ZERO {
                    return None;
                }
            }
        }
        (next < self.constraints.len() + MAX_DEPTH).then_some(())?;
        let middle = match (&interval.low, &interval.high) {
            (None, None) => RBig::ZERO,
            (Some((low, _)), None) => low + low + RBig::ONE,
            (None, Some((high, _))) => high + high - RBig::ONE,
            (Some((low, _)), Some((high, _))) => (low + high) / RBig::from(2),
        };
        let upper = Interval { low: Some((middle.clone(), next)), ..interval.clone() };
        let lower = Interval { high: Some((middle.clone(), next)), ..interval.clone() };
        let sides = [self.cover(&upper, next + 1, fuel)?, self.cover(&lower, next + 1, fuel)?];
        let on = &Polynomial::variable(self.variable) - &Polynomial::constant(middle);
        Some(Refutation::split(on, sides))
    }

    /// A constraint that fails when the factor has the sign that the literals give it. A literal is
    /// a constraint, and whether it is the factor or its negation. Two make the factor zero.
    fn violation(
        &self,
        factor: &Factor,
        parts: &[Option<Definite>],
        literals: &[(usize, bool)],
    ) -> Option<Refutation> {
        parts.iter().enumerate().find_map(|(index, part)| {
            let (mut is_positive, sum) = part.clone()?;
            let sign = self.constraints[index].sign;
            let exponent = factor.parts[index].0;
            let mut power = Vec::new();
            for count in 1..=exponent {
                // A factor that is zero ends with whichever literal makes the product negative.
                let is_last = count == exponent;
                let literal =
                    if is_last && is_positive { literals.last() } else { literals.first() };
                let &(constraint, is_factor) = literal?;
                is_positive = is_positive == is_factor;
                power.push(constraint);
            }
            let fails = match sign {
                _ if exponent > 0 && literals.len() == 2 => sign == Sign::Positive,
                Sign::Zero => true,
                _ => !is_positive,
            };
            let power = Summand::product(RBig::ONE, power);
            let weight = if is_positive { RBig::NEG_ONE } else { RBig::ONE };
            let rest = sum.iter().map(|summand| summand.times(&power));
            fails.then(|| {
                Refutation::Sum(rest.chain([Summand::product(weight, vec![index])]).collect())
            })
        })
    }

    /// The coefficients `c` of a polynomial of degree `n` as the sum of
    /// `c[i] * (x - low)^i * (high - x)^(n - i)`, with one in place of a missing end.
    fn expand(&self, of: &Polynomial, interval: &Interval, fuel: &mut Fuel) -> Option<Vec<RBig>> {
        let degree = of.degree();
        fuel.spend((degree + 1).saturating_mul(degree + 1))?;
        let mut coefficients = vec![RBig::ZERO; degree + 1];
        for (monomial, coefficient) in &of.0 {
            coefficients[super::polynomial::degree(monomial)] = coefficient.clone();
        }
        match (&interval.low, &interval.high) {
            // On the whole line, show neither a sign nor a root.
            (None, None) if degree > 0 => coefficients = [1, -1, 1].map(RBig::from).to_vec(),
            (None, None) => {}
            (Some((low, _)), None) => shift(&mut coefficients, low, fuel)?,
            (None, Some((high, _))) => {
                shift(&mut coefficients, high, fuel)?;
                scale(&mut coefficients, &RBig::NEG_ONE);
                coefficients.reverse();
            }
            (Some((low, _)), Some((high, _))) => {
                shift(&mut coefficients, low, fuel)?;
                coefficients.reverse();
                scale(&mut coefficients, &(RBig::ONE / (high - low)));
                shift(&mut coefficients, &RBig::ONE, fuel)?;
                coefficients.reverse();
            }
        }
        Some(coefficients)
    }
}

/// The first coefficient must not be zero, for only its summand is sure to be strict.
fn definite(coefficients: Vec<RBig>, interval: &Interval) -> Option<Definite> {
    let is_positive = *coefficients.first()? > RBig::ZERO;
    let degree = coefficients.len() - 1;
    let is_wrong = |(place, value): (usize, &RBig)| match value.is_zero() {
        true => place == 0 || place == degree,
        false => (*value > RBig::ZERO) != is_positive,
    };
    if coefficients.iter().enumerate().any(is_wrong) {
        return None;
    }
    let terms = coefficients.into_iter().enumerate().filter(|term| !term.1.is_zero());
    let sum = terms.map(|(place, value)| {
        let lows = interval.low.iter().flat_map(|end| vec![end.1; place]);
        let highs = interval.high.iter().flat_map(|end| vec![end.1; degree - place]);
        Summand::product(if is_positive { value } else { -value }, lows.chain(highs).collect())
    });
    Some((is_positive, sum.collect()))
}

/// Puts `x + by` for `x`.
fn shift(coefficients: &mut [RBig], by: &RBig, fuel: &mut Fuel) -> Option<()> {
    for start in 1..coefficients.len() {
        for place in (start..coefficients.len()).rev() {
            fuel.spend(super::fuel::price(&coefficients[place]))?;
            let carried = &coefficients[place] * by;
            coefficients[place - 1] += carried;
        }
    }
    Some(())
}

/// Puts `x * by` for `x`.
fn scale(coefficients: &mut [RBig], by: &RBig) {
    let mut power = RBig::ONE;
    for coefficient in coefficients {
        *coefficient *= &power;
        power *= by;
    }
}
