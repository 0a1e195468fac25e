//! Looks for a solution in floats, since a system that has one is not worth a search.

use dashu_ratio::RBig;

use super::fuel::{Fuel, price};
use super::{Constraint, Monomial, Sign};

const STARTS: usize = 12;
const STEPS: usize = 30;

struct Rounded {
    terms: Vec<(Monomial, f64)>,
    sign: Sign,
}

/// Whether some point meets the constraints exactly, or by a margin that rounding cannot explain.
pub fn finds_solution(constraints: &[Constraint], fuel: &mut Fuel) -> bool {
    let variables: Vec<_> = super::variables(constraints).into_iter().collect();
    let place = |&(x, power): &(usize, u32)| (variables.partition_point(|&y| y < x), power);
    let round = |Constraint { polynomial, sign }: &Constraint| {
        let terms = polynomial.0.iter();
        let terms = terms.map(|(m, c)| (m.iter().map(place).collect(), c.to_f64_fast())).collect();
        Rounded { terms, sign: *sign }
    };
    let system: Vec<_> = constraints.iter().map(round).collect();
    let has_equation = system.iter().any(|row| row.sign == Sign::Zero && !row.terms.is_empty());
    // Near a multiple root, an equation holds closely at points that are well off. That would
    // cost the method for one variable its completeness, and calls for a wide margin elsewhere.
    if has_equation && variables.len() == 1 {
        return false;
    }
    let margin = if has_equation { 1e-3 } else { 1e-9 };
    let mut state = 1u64;
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f64 / f64::from(1 << 24)
    };
    (0..STARTS).any(|start| {
        let scale = [2.0, 1.0, 8.0, 0.3, 100.0][start % 5];
        let shift = if start % 2 == 0 { 0.0 } else { 0.5 };
        let mut point: Vec<_> = variables.iter().map(|_| (random() - shift) * scale).collect();
        if descend(&system, &mut point, margin, fuel).is_some() {
            return true;
        }
        // Solutions with no room around them tend to lie at simple points.
        let snapped = point.iter().map(|x| match start {
            0 | 1 => RBig::from(start),
            _ if start % 3 == 0 => RBig::from((x * 6.0).round() as i32) / RBig::from(6),
            _ => RBig::from(x.round() as i32),
        });
        let point: Vec<_> = variables.iter().copied().zip(snapped).collect();
        constraints.iter().rev().all(|constraint| holds_at(constraint, &point, fuel) == Some(true))
    })
}

fn holds_at(constraint: &Constraint, point: &[(usize, RBig)], fuel: &mut Fuel) -> Option<bool> {
    let mut value = RBig::ZERO;
    for (monomial, coefficient) in &constraint.polynomial.0 {
        let mut term = coefficient.clone();
        for &(variable, exponent) in monomial {
            fuel.spend(price(&term) + (exponent as usize).pow(2) / 8)?;
            term *= point[point.partition_point(|pair| pair.0 < variable)].1.pow(exponent as isize);
        }
        value += term;
    }
    Some(match constraint.sign {
        Sign::Zero => value.is_zero(),
        Sign::NonNegative => value >= RBig::ZERO,
        Sign::Positive => value > RBig::ZERO,
    })
}

/// Takes a step of Newton's method on each constraint that fails, until none does.
fn descend(system: &[Rounded], point: &mut [f64], margin: f64, fuel: &mut Fuel) -> Option<()> {
    let mut gradient = vec![0.0; point.len()];
    for _ in 0..STEPS {
        let mut is_solution = true;
        for Rounded { terms, sign } in system {
            fuel.spend(1 + 2 * terms.len() + point.len() / 4)?;
            let mut value = 0.0;
            let mut size = 0.0;
            gradient.fill(0.0);
            for (monomial, coefficient) in terms {
                let term = monomial.iter().fold(*coefficient, |t, &(x, e)| t * power(point[x], e));
                // A term that has underflowed or overflowed says nothing.
                term.is_normal().then_some(())?;
                value += term;
                size += term.abs();
                for &(variable, exponent) in monomial {
                    gradient[variable] += term * f64::from(exponent) / point[variable];
                }
            }
            let change = match sign {
                Sign::Zero if value.abs() <= 1e-13 * size => continue,
                Sign::NonNegative if terms.is_empty() => continue,
                Sign::Zero => -value,
                _ if value > margin * size => continue,
                _ => 3.0 * margin * size - 1.4 * value,
            };
            is_solution = false;
            let norm: f64 = gradient.iter().map(|slope| slope * slope).sum();
            point.iter_mut().zip(&gradient).for_each(|(x, slope)| *x += change * slope / norm);
        }
        if is_solution {
            return Some(());
        }
    }
    None
}

fn power(base: f64, exponent: u32) -> f64 {
    match exponent {
        0 => 1.0,
        1 => base,
        _ => power(base * base, exponent / 2) * power(base, exponent % 2),
    }
}
