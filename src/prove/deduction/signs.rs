//! Refutes comparisons by a sum of their products and of squares.

use std::collections::BTreeMap;

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;

use super::{Line, MILLION, Proof, Prover, pay};
use crate::base::meter;
use crate::kernel::deduction::{Relation, Rule};
use crate::logic::term::{self, Atom, Kind, Sort, Term};
use crate::prove::positivity::{self, Constraint, Effort, Polynomial, Refutation, Sign};

const STEPS_PER_UNIT_OF_FUEL: u64 = 2;

/// Atoms as the variables of plain polynomials.
#[derive(Default)]
struct Unknowns {
    atoms: IndexSet<Atom>,
    /// What is true of them by their kind.
    constraints: Vec<Constraint>,
}

impl Unknowns {
    fn polynomial(&mut self, term: &Term) -> Polynomial {
        let mut total = Polynomial::default();
        for (monomial, factor) in term.parts() {
            let mut product = Polynomial::constant(factor.clone());
            for (atom, exponent) in monomial {
                let own = self.factors(atom);
                product = (0..*exponent).fold(product, |product, _| &product * &own);
            }
            for (monomial, factor) in product.0 {
                *total.0.entry(monomial).or_default() += factor;
            }
        }
        total.0.retain(|_, factor| !factor.is_zero());
        total
    }

    /// `4**n` is the square of `2**n`, though a term does not show it.
    fn factors(&mut self, atom: &Atom) -> Polynomial {
        let (Kind::Power, [base, exponent]) = (atom.kind(), atom.parts()) else {
            return self.variable(atom);
        };
        let Some(base) = base.as_constant() else { return self.variable(atom) };
        let above = small_factors(base.numerator().unsigned_abs()).into_iter().map(RBig::from);
        let below = small_factors(base.denominator().clone())
            .into_iter()
            .map(|prime| RBig::ONE / RBig::from(prime));
        let mut product = Polynomial::constant(RBig::ONE);
        for factor in above.chain(below).chain((base < RBig::ZERO).then_some(RBig::NEG_ONE)) {
            let Some(own) = Term::of(factor).power(exponent).as_atom().cloned() else {
                return self.variable(atom);
            };
            product = &product * &self.variable(&own);
        }
        product
    }

    fn variable(&mut self, atom: &Atom) -> Polynomial {
        let (place, is_new) = self.atoms.insert_full(atom.clone());
        let (own, one) = (Polynomial::variable(place), Polynomial::constant(RBig::ONE));
        if !is_new {
            return own;
        }
        let bound = match atom.sort() {
            Sort::COUNTING => Some((&own - &one, Sign::NonNegative)),
            Sort { sign: term::Sign::Positive, .. } => Some((own.clone(), Sign::Positive)),
            Sort { sign: term::Sign::NonNegative, .. } => Some((own.clone(), Sign::NonNegative)),
            _ => None,
        };
        let equation = match (atom.kind(), atom.parts()) {
            (Kind::Sqrt, [square]) if &(atom.term() * atom.term()) == square => {
                Some(&(&own * &own) - &self.polynomial(square))
            }
            (Kind::Power, [base, n])
                if base.as_constant().is_some_and(|base| base.abs() <= RBig::ONE) =>
            {
                Some(&(&own * &self.polynomial(&base.inverse().power(n))) - &one)
            }
            _ => None,
        };
        let both = bound.into_iter().chain(equation.map(|equation| (equation, Sign::Zero)));
        self.constraints.extend(both.map(|(polynomial, sign)| Constraint { polynomial, sign }));
        own
    }

    fn term(&self, polynomial: &Polynomial) -> Term {
        Term::total(polynomial.0.iter().map(|(monomial, factor)| {
            Term::product(
                monomial
                    .iter()
                    .map(|&(place, exponent)| self.atoms[place].term().pow(exponent.into())),
            )
            .scaled(factor)
        }))
    }
}

/// Primes, but for a last one that may be large and composite.
pub fn small_factors(mut number: UBig) -> Vec<UBig> {
    let mut factors = Vec::new();
    for prime in 2..100u8 {
        while number > UBig::ONE && &number % prime == 0 {
            factors.push(prime.into());
            number /= prime;
        }
    }
    factors.extend((number > UBig::ONE).then_some(number));
    factors
}

const SIGNS: [(Sign, Relation); 3] = [
    (Sign::Zero, Relation::Zero),
    (Sign::NonNegative, Relation::NonNegative),
    (Sign::Positive, Relation::Positive),
];

impl Prover {
    pub(super) fn by_signs(&mut self, line: &Line, effort: Effort) -> Option<Proof> {
        let mut unknowns = Unknowns::default();
        let mut given = Vec::new();
        for (relation, gap) in line.comparisons() {
            let Some((sign, _)) = SIGNS.iter().find(|(_, own)| *own == relation) else { continue };
            pay(60 * gap.parts().len() * gap.degree() as usize)?;
            given.push(Constraint { polynomial: unknowns.polynomial(&gap), sign: *sign });
        }
        given.first()?;
        let constraints = [&unknowns.constraints[..], &given].concat();
        let most = [MILLION / 4, 3 * MILLION, 120 * MILLION][effort as usize];
        let allowed = most.min(meter::steps_left().max(0) as u64 / STEPS_PER_UNIT_OF_FUEL);
        let mut fuel = allowed;
        let found = positivity::refute(&constraints, effort, &mut fuel);
        _ = pay(((allowed - fuel) * STEPS_PER_UNIT_OF_FUEL) as usize);
        let found = found?;
        let relations = BTreeMap::from(SIGNS);
        let claims = Vec::from_iter(
            constraints.iter().map(|each| (relations[&each.sign], unknowns.term(&each.polynomial))),
        );
        self.follow_signs(line.clone(), &found, claims, &unknowns)
    }

    fn follow_signs(
        &mut self,
        mut line: Line,
        found: &Refutation,
        claims: Vec<(Relation, Term)>,
        unknowns: &Unknowns,
    ) -> Option<Proof> {
        let summands = match found {
            Refutation::Sum(summands) => summands,
            Refutation::Split { on, sides } => {
                let on = unknowns.term(on);
                return self.branch(
                    line,
                    Rule::Cases,
                    vec![on.non_negative()],
                    &mut |this, side, line| {
                        let claim = if side == 0 {
                            (Relation::NonNegative, on.clone())
                        } else {
                            (Relation::Positive, -&on)
                        };
                        this.follow_signs(
                            line,
                            &sides[side],
                            [&claims[..], &[claim]].concat(),
                            unknowns,
                        )
                    },
                );
            }
        };
        let (mut shapes, mut terms) = (Vec::new(), Vec::new());
        for summand in summands {
            let (relations, factors): (Vec<_>, Vec<_>) =
                summand.constraints.iter().map(|&at| claims[at].clone()).unzip();
            shapes.push(relations);
            terms.extend(
                [unknowns.term(&summand.weight), unknowns.term(&summand.root)]
                    .into_iter()
                    .chain(factors),
            );
        }
        let roots: IndexSet<_> = summands
            .iter()
            .map(|summand| unknowns.term(&summand.root))
            .filter(|root| root.parts().len() > 1)
            .collect();
        line.note(match roots.first() {
            Some(_) if roots.len() <= 3 && roots.iter().all(|root| root.to_string().len() < 40) => {
                let squares = Vec::from_iter(roots.iter().map(|root| format!("({root})**2")));
                format!(
                    "the {} {}",
                    if squares.len() == 1 { "square" } else { "squares" },
                    squares.join(" and ")
                )
            }
            Some(_) => "a sum of squares".into(),
            None if summands.iter().any(|summand| summand.constraints.len() > 1) => {
                "a sum of products of the hypotheses".into()
            }
            None => "linear arithmetic".into(),
        });
        self.step(&mut line, Rule::Combine(shapes), terms)?;
        line.finished()
    }
}
