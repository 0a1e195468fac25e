//! A normal form has the value of the operations that made it.

use dashu_ratio::RBig;
use fastrand::Rng;

use super::Law;
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Grain, Kind, Sign, Sort, Term, Variable};
use crate::number::Number;

const SORTS: [Sort; 4] = [Sort::NATURAL, Sort::NATURAL, Sort::INTEGER, Sort::REAL];

/// A term, and the same operations done on constants.
fn random(rng: &mut Rng, depth: u32, variables: &[Variable], values: &[Term]) -> (Term, Term) {
    if depth == 0 || rng.u8(..6) == 0 {
        let (at, constant) = (rng.usize(..6), Term::of(rng.i8(-2..=4)));
        return variables
            .get(at)
            .map_or((constant.clone(), constant), |own| (own.into(), values[at].clone()));
    }
    let choice = rng.u8(..19);
    let small = rng.usize(..2);
    let [a, b, c] =
        [depth - 1, if matches!(choice, 8 | 9) { small as u32 } else { depth - 1 }, depth - 1]
            .map(|depth| random(rng, depth, variables, values));
    let operate = |a: &Term, b: &Term, c: &Term| match choice {
        0 | 1 => a + b,
        2 => a - b,
        3 | 4 => a * b,
        5 => a * b.inverse(),
        6 => a.quotient(b),
        7 => a.remainder(b),
        8 => a.power(b),
        9 => b.factorial(),
        10 => a.remainder(&Term::of(6)),
        11 => a.equals(b),
        12 => a.at_most(b),
        13 => a.below(b) | c,
        14 => Term::choose(a, b, c),
        15 => a.gcd(b),
        16 => a.remainder(&Term::of(7)).comb(b),
        17 => a.remainder(&Term::of(4)).equals(&b.remainder(&Term::of(4))),
        _ => a.remainder(&Term::of(5)).plus(-2).over_factorial(),
    };
    (operate(&a.0, &b.0, &c.0), operate(&a.1, &b.1, &c.1))
}

#[test]
fn normal_forms_sorts_and_laws_keep_their_values() {
    let variables = Vec::from_iter(SORTS.iter().zip(1..).map(|(sort, serial)| Variable {
        serial,
        name: format!("x{serial}").into(),
        sort: *sort,
    }));
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    for _ in 0..6000 {
        let point = [
            RBig::from(rng.u8(..4)),
            rng.u8(..3).into(),
            rng.i8(-3..3).into(),
            RBig::from(rng.i8(-4..4)) / RBig::from(2),
        ];
        let (values, numbers) = (point.clone().map(Term::of), point.map(Number::from));
        let (term, expected) = random(&mut rng, 3, &variables, &values);
        let Some(constant) = expected.as_constant() else { continue };
        let value = |term: &Term| {
            Evaluator::default()
                .value(term, &variables, &numbers)
                .ok()
                .and_then(|value| value.to_rational())
        };
        let Some(found) = value(&term) else { continue };
        assert_eq!(found, constant, "{term} at {values:?}");
        let sort = term.sort();
        assert!(sort.grain == Grain::Real || constant.denominator().is_one(), "{term}");
        assert!(sort.sign == Sign::Any || expected.sort().sign >= sort.sign, "{term}");
        for atom in
            Term::all_atoms([&term]).iter().filter(|atom| !matches!(atom.kind(), Kind::Variable(_)))
        {
            for law in [Law::Unfold, Law::Raise] {
                if let Some((new, old)) = law
                    .value(atom, &[], &mut Evaluator::default())
                    .and_then(|new| value(&new))
                    .zip(value(&atom.term()))
                {
                    assert_eq!(new, old, "{law:?} on {} at {values:?}", atom.term());
                }
            }
        }
        compared += 1;
    }
    assert!(compared > 5000, "{compared}");
}
