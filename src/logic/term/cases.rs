//! Terms that take only a few values.

use dashu_ratio::RBig;

use super::ring::pay;
use super::{Atom, Formula, Grain, Kind, Term};

/// A remainder by a larger number counts as a variable.
const LARGEST_MODULUS: i64 = 255;
const MOST_CASES: usize = 5000;

impl Atom {
    /// The terms that it chooses between, each with where it does.
    pub fn alternatives(&self) -> Option<Vec<(Formula, Term)>> {
        let own = self.term();
        match (self.kind(), self.parts()) {
            (Kind::If, [test, a, b]) => Some(vec![(test.clone(), a.clone()), (!test, b.clone())]),
            (Kind::Remainder, [_, by]) if let Some(by @ 1..=LARGEST_MODULUS) = by.as_small() => {
                Some((0..by).map(Term::of).map(|rest| (own.equals(&rest), rest)).collect())
            }
            (Kind::Power, [base, n]) if base.as_small() == Some(-1) => {
                let is_odd = n.remainder(&Term::of(2)).truth();
                Some(vec![(!&is_odd, Term::of(1)), (is_odd, base.clone())])
            }
            _ => (self.sort().grain == Grain::Truth)
                .then(|| vec![(!&own, false.into()), (own, true.into())]),
        }
    }
}

impl Term {
    /// Its values with where each is taken, if it only chooses between constants.
    pub fn few_values(&self) -> Option<Vec<(Formula, RBig)>> {
        let (mut pending, mut done) = (vec![(Formula::from(true), self.clone())], Vec::new());
        while let Some((test, term)) = pending.pop() {
            let Some(atom) = term.atoms().max() else {
                done.push((test, term.constant_part()));
                continue;
            };
            for (inner, value) in atom.alternatives()? {
                let case = term.with_factors(|factor| (factor == atom).then(|| value.clone()))?;
                pending.push((&test & inner, case));
            }
            (pending.len() + done.len() <= MOST_CASES && pay(100)).then_some(())?;
        }
        Some(done)
    }
}
