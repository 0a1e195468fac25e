//! The exact meaning of a refutation.

use dashu_ratio::RBig;

use super::fuel::Fuel;
use super::{Constraint, Polynomial, Refutation, Sign, Summand};

pub fn total(sum: &[Summand], constraints: &[Constraint], fuel: &mut Fuel) -> Option<Polynomial> {
    let mut total = Polynomial::default();
    for summand in sum {
        let mut value = summand.root.times(&summand.root, fuel)?;
        for &index in &summand.constraints {
            value = value.times(&constraints.get(index)?.polynomial, fuel)?;
        }
        total.add_multiple(&RBig::ONE, &value.times(&summand.weight, fuel)?);
    }
    Some(total)
}

/// What the constraints say of a summand, if they say anything.
pub fn sign(summand: &Summand, constraints: &[Constraint]) -> Option<Sign> {
    let is_unit = summand.root.as_constant().is_some_and(|root| !root.is_zero());
    let mut sign = if is_unit { Sign::Positive } else { Sign::NonNegative };
    for &index in &summand.constraints {
        sign = sign.min(constraints.get(index)?.sign);
    }
    (sign == Sign::Zero || summand.weight.as_constant()? > RBig::ZERO).then_some(sign)
}

pub fn holds(refutation: &Refutation, constraints: &[Constraint], fuel: &mut Fuel) -> bool {
    match refutation {
        Refutation::Sum(sum) => {
            let signs: Option<Vec<_>> = sum.iter().map(|part| sign(part, constraints)).collect();
            let value = total(sum, constraints, fuel).and_then(|total| total.as_constant());
            signs.zip(value).is_some_and(|(signs, value)| {
                value < RBig::ZERO || (value.is_zero() && signs.contains(&Sign::Positive))
            })
        }
        Refutation::Split { on, sides } => (sides.iter().zip(Constraint::sides(on)))
            .all(|(side, further)| holds(side, &super::extended(constraints, further), fuel)),
    }
}
