//! A second opinion on the automaton of a relation: exact arithmetic on large seeded numbers.
//!
//! It would catch a slip in the reasoning about digits that the prover and the kernel both made.

use dashu_base::SquareRoot;
use dashu_int::{IBig, UBig};

use super::walk::Walk;
use super::{Refusal, require};
use crate::logic::automatic::{Automaton, Numeration, Relation};

const SAMPLES: usize = 3;
const SAMPLE_BYTES: usize = 12;

/// `arguments[track]` says which argument of the relation lies on that track.
pub fn check(
    relation: &Relation,
    arguments: &[usize],
    witness: &Automaton,
    walk: &mut Walk,
) -> Result<(), Refusal> {
    let mut noise = blake3::Hasher::new().update(&witness.states().to_le_bytes()).finalize_xof();
    let mut random = || {
        let mut bytes = [0; SAMPLE_BYTES];
        noise.fill(&mut bytes);
        UBig::from_le_bytes(&bytes)
    };
    for _ in 0..SAMPLES {
        let mut values: Vec<_> = arguments.iter().map(|_| random()).collect();
        // Random numbers alone would nearly always lie far from where the answer changes.
        let Some((index, near)) = near_the_edge(relation, &values) else { continue };
        for value in [&near - 1, near.clone(), &near + 1] {
            let Ok(value) = UBig::try_from(value) else { continue };
            values[index] = value;
            values.iter().try_for_each(|value| walk.spend_on(value))?;
            let tracks: Vec<_> = arguments.iter().map(|&i| values[i].clone()).collect();
            let agrees = accepts(witness, walk.numeration, &tracks) == holds(relation, &values);
            require(agrees, "the automaton of a relation disagrees with exact arithmetic")?;
        }
    }
    Ok(())
}

pub fn accepts(automaton: &Automaton, numeration: Numeration, tracks: &[UBig]) -> bool {
    let rows = numeration.aligned(tracks);
    let columns = 0..rows.first().map_or(0, Vec::len);
    let digits = columns.flat_map(|column| rows.iter().map(move |row| usize::from(row[column])));
    automaton.accepts(digits.fold(automaton.start, |state, digit| automaton.next(state, digit)))
}

fn holds(relation: &Relation, values: &[UBig]) -> bool {
    match relation {
        Relation::Linear { coefficients, low, high } => {
            let sum = sum(coefficients, values);
            low.is_none_or(|low| IBig::from(low) <= sum) && sum <= IBig::from(*high)
        }
        Relation::Constant(constant) => values[0] == *constant,
        Relation::Above(bound) => values[0] > *bound,
        Relation::Golden => values[1] == golden_floor(&values[0]),
        Relation::Bits(op) => values[2] == op.apply(&values[0], &values[1]),
        Relation::Digits(machine) => machine.accepts(&values[0]),
        Relation::Power(k) => {
            let mut powers = std::iter::successors(Some(UBig::ONE), |power| Some(power * *k));
            powers.find(|power| *power >= values[0]).as_ref() == Some(&values[0])
        }
    }
}

/// An argument, and a value for it that about satisfies the relation.
fn near_the_edge(relation: &Relation, values: &[UBig]) -> Option<(usize, IBig)> {
    Some(match relation {
        Relation::Linear { coefficients, high, .. } => {
            let gap = *high - sum(coefficients, values);
            let movable = coefficients.iter().enumerate().filter(|(_, a)| **a != 0);
            movable
                .map(|(i, a)| (i, &gap / *a + &values[i]))
                .max_by_key(|(_, near)| near.clone())?
        }
        Relation::Constant(constant) | Relation::Above(constant) => (0, constant.clone().into()),
        Relation::Golden => (1, golden_floor(&values[0]).into()),
        Relation::Bits(op) => (2, op.apply(&values[0], &values[1]).into()),
        Relation::Digits(_) => (0, values[0].clone().into()),
        Relation::Power(k) => (0, IBig::from(*k).pow(&values[0] % 64usize)),
    })
}

fn sum(coefficients: &[i64], values: &[UBig]) -> IBig {
    coefficients.iter().zip(values).map(|(a, x)| IBig::from(*a) * x).sum()
}

fn golden_floor(x: &UBig) -> UBig {
    (x + (x.sqr() * 5u8).sqrt()) / 2u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::{Cancel, Limits};

    #[test]
    fn an_automaton_for_a_nearby_relation_is_refused() {
        let x_at_most_y = Automaton {
            radix: 2,
            start: 2,
            table: vec![0, 0, 1, 1, 3, 4, 2, 1, 0, 2],
            accepting: vec![false, true, true, false, false],
        };
        let passes = |coefficients: [i64; 2], low, high| {
            let relation = Relation::Linear { coefficients: coefficients.into(), low, high };
            let cancel = Cancel::default();
            let mut walk = Walk::new(Numeration::Base(2), &Limits::default(), &cancel);
            check(&relation, &[0, 1], &x_at_most_y, &mut walk).is_ok()
        };
        assert!(passes([1, -1], None, 0) && passes([3, -3], None, 2));
        assert!(!passes([1, -1], None, 1) && !passes([1, -1], None, -1));
        assert!(!passes([3, -3], None, 3) && !passes([3, -3], None, -1));
        assert!(!passes([1, -1], Some(0), 0) && !passes([-1, 1], Some(0), 0));
    }
}
