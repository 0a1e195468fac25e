//! Refutes a term's being nonzero, by showing that the equations make it zero.

use dashu_ratio::RBig;

use super::{Line, Prover, pay};
use crate::kernel::deduction::{Relation, Rule};
use crate::logic::term::{Atom, Monomial, Term};

const LARGEST_BASIS: usize = 24;
const MOST_DIVISIONS: usize = 2000;

/// `value` is the product of `nonzero`, if any, plus a multiple of each equation.
#[derive(Clone)]
struct Combination {
    value: Term,
    multiples: Vec<Term>,
    nonzero: Vec<Term>,
}

impl Combination {
    fn times(&self, factor: &Term) -> Self {
        Self {
            value: &self.value * factor,
            multiples: self.multiples.iter().map(|own| own * factor).collect(),
            nonzero: self.nonzero.clone(),
        }
    }

    fn subtract(&mut self, factor: &Term, equation: &Self) {
        self.value = &self.value - factor * &equation.value;
        for (own, other) in
            self.multiples.iter_mut().zip(&equation.multiples).filter(|(_, other)| !other.is_zero())
        {
            *own = &*own - factor * other;
        }
    }

    /// Removes an atom by an equation that is linear in it, with a slope that is not zero.
    fn eliminate(&mut self, atom: &Atom, slope: &Term, equation: &Self) -> Option<()> {
        for _ in 0..MOST_DIVISIONS {
            let powers = self.value.by_powers_of(atom);
            let [_, .., leading] = &powers[..] else { break };
            let mut factor = leading * atom.term().pow(powers.len() as u64 - 2);
            if slope.as_constant().is_some() {
                factor = factor * slope.inverse();
            } else {
                *self = self.times(slope);
                self.nonzero.extend((!self.nonzero.is_empty()).then(|| slope.clone()));
            }
            self.subtract(&factor, equation);
            pay(1)?;
        }
        Some(())
    }

    fn reduce(&mut self, basis: &[Self]) -> Option<()> {
        for _ in 0..MOST_DIVISIONS {
            let quotient = |(monomial, factor): &(Monomial, RBig)| {
                basis.iter().find_map(|equation| {
                    let (leading, size) = equation.value.parts().last()?;
                    Some((
                        Term::collect([(Term::divided(monomial, leading)?, factor / size)]),
                        equation,
                    ))
                })
            };
            pay(10 * basis.len() * self.value.parts().len())?;
            let Some((factor, equation)) = self.value.parts().iter().rev().find_map(quotient)
            else {
                break;
            };
            self.subtract(&factor, equation);
        }
        Some(())
    }

    /// What is left when their leading terms cancel. `None` if those share no atom.
    fn cancelled_with(&self, other: &Self) -> Option<Self> {
        let ((a, a_size), (b, b_size)) = (self.value.parts().last()?, other.value.parts().last()?);
        let shared = |(atom, own): &(Atom, u32)| {
            Some((atom.clone(), *own.min(&b.iter().find(|(other, _)| other == atom)?.1)))
        };
        let shared = Some(Vec::from_iter(a.iter().filter_map(shared)))
            .filter(|shared| !shared.is_empty())?;
        let mut result =
            self.times(&Term::collect([(Term::divided(b, &shared)?, RBig::ONE / a_size)]));
        result.subtract(&Term::collect([(Term::divided(a, &shared)?, RBig::ONE / b_size)]), other);
        Some(result)
    }
}

impl Prover {
    /// The line, closed.
    pub(super) fn by_equations(&mut self, line: &Line) -> Option<Line> {
        let equations =
            Some(line.terms_that_are(Relation::Zero)).filter(|equations| !equations.is_empty())?;
        let is_nonzero = |term: &Term| !term.is_zero() && line.sequent.shows(&!term.vanishes());
        let multiples = |own: Option<usize>| {
            Vec::from_iter((0..equations.len()).map(|at| Term::from(Some(at) == own)))
        };
        let mut basis =
            Vec::from_iter(equations.iter().enumerate().map(|(at, value)| Combination {
                value: value.clone(),
                multiples: multiples(Some(at)),
                nonzero: Vec::new(),
            }));
        let nonzero = line.terms_that_are(Relation::NonZero);
        let products = nonzero
            .iter()
            .rev()
            .flat_map(|term| [vec![term.clone()], vec![term.clone(); 2]])
            .take(8);
        let products = products
            .chain((2..=4).contains(&nonzero.len()).then(|| nonzero.clone()))
            .chain([vec![Term::of(1)]]);
        let is_small = |factors: &Vec<Term>| {
            factors.len() == 1
                || factors.iter().map(|factor| factor.parts().len()).product::<usize>() <= 100
        };
        let target = |nonzero: Vec<Term>| Combination {
            value: Term::product(nonzero.clone()),
            multiples: multiples(None),
            nonzero,
        };
        let mut targets = Vec::from_iter(products.filter(is_small).map(target));

        while let Some((at, atom, slope)) = next_pivot(&basis, &is_nonzero) {
            let equation = basis.remove(at);
            basis
                .iter_mut()
                .chain(&mut targets)
                .try_for_each(|each| each.eliminate(&atom, &slope, &equation))?;
        }
        basis.retain(|equation| !equation.value.is_zero());
        let mut next = 0;
        let found = loop {
            targets.iter_mut().try_for_each(|target| target.reduce(&basis))?;
            if let Some(found) = targets.iter().find(|target| target.value.is_zero()) {
                break found;
            } else if next >= basis.len() || basis.len() > LARGEST_BASIS {
                return None;
            }
            for earlier in 0..next {
                let Some(mut new) = basis[next].cancelled_with(&basis[earlier]) else { continue };
                new.reduce(&basis)?;
                basis.extend((!new.value.is_zero()).then_some(new));
            }
            next += 1;
        };

        let (mut shapes, one) = (vec![vec![Relation::NonZero; found.nonzero.len()]], Term::of(1));
        let mut terms = [&[one.clone(), one.clone()], &found.nonzero[..]].concat();
        for (multiple, equation) in
            found.multiples.iter().zip(&equations).filter(|(multiple, _)| !multiple.is_zero())
        {
            shapes.push(vec![Relation::Zero]);
            terms.extend([multiple.clone(), one.clone(), equation.clone()]);
        }
        let mut line = line.clone();
        line.note("a combination of the equations");
        self.step(&mut line, Rule::Combine(shapes), terms)?;
        Some(line).filter(Line::is_closed)
    }
}

/// An equation, an atom in which it is linear, and a slope that is known not to be zero.
fn next_pivot(
    basis: &[Combination],
    is_nonzero: &dyn Fn(&Term) -> bool,
) -> Option<(usize, Atom, Term)> {
    let pivots = basis.iter().enumerate().flat_map(|(at, equation)| {
        let atoms: std::collections::BTreeSet<_> =
            equation.value.atoms().filter(|atom| !atom.term().is_unit()).collect();
        atoms.into_iter().filter_map(move |atom| match &equation.value.by_powers_of(atom)[..] {
            [_, slope] if is_nonzero(slope) => Some((at, atom.clone(), slope.clone())),
            _ => None,
        })
    });
    let is_defined = |atom: &Atom| atom.as_call().is_some() || atom.binder().is_some();
    pivots.max_by_key(|(_, atom, slope)| {
        (is_defined(atom), slope.as_constant().is_some(), atom.clone())
    })
}
