//! Cases by the remainders of the variables.

use dashu_base::{Gcd, RemEuclid};
use dashu_int::IBig;
use indexmap::IndexSet;

use super::line::{is_lemma, is_universal};
use super::signs::small_factors;
use super::{Effort, Line, MILLION, Proof, Prover, Reach, find_example, pay, within};
use crate::kernel::deduction::{Law, Relation, Rule};
use crate::logic::term::{Atom, Formula, Kind, Sort, Term, Variable};

const LARGEST_MODULUS: u32 = 10_000;
/// How far it looks for a modulus that rules an equation out.
const LARGEST_TRIED: u32 = 100;
const MOST_POINTS: u64 = 20_000;

/// The constant that it divides an integer by.
pub fn modulus_of(atom: &Atom) -> Option<u32> {
    let modulus = match (atom.kind(), atom.parts()) {
        (Kind::Remainder, [_, by]) => by.as_integer()?,
        (Kind::Gcd, [constant, _]) => constant.as_integer()?,
        (Kind::Floor, [ratio]) if (ratio * Term::of(ratio.denominator())).is_integer() => {
            ratio.denominator().into()
        }
        (Kind::Power, [base, _]) if base.as_small() == Some(-1) => 2.into(),
        _ => return None,
    };
    u32::try_from(modulus).ok().filter(|modulus| (2..=LARGEST_MODULUS).contains(modulus))
}

/// The shortest split after which the atoms no longer mention the variable.
fn period(variable: &Variable, atoms: &[Atom]) -> Option<(u32, u32)> {
    let modulus = atoms.iter().filter_map(modulus_of).try_fold(1u64, |all, next| {
        Some(all / all.gcd(next.into()) * u64::from(next))
            .filter(|all| *all <= LARGEST_MODULUS.into())
    })?;
    let is_exponent = Term::all_atoms(atoms.iter().flat_map(Atom::parts)).iter().any(|inner| {
        matches!(inner.kind(), Kind::Power | Kind::Factorial)
            && inner.parts().last().is_some_and(|n| n.mentions(variable))
    });
    let totient = (1..=modulus).filter(|n| n.gcd(modulus) == 1).count() as u64;
    let (multiple, firsts) = match is_exponent && variable.sort == Sort::NATURAL {
        true => (modulus * totient, vec![0, 1, 2, modulus.ilog2(), modulus.min(64) as u32]),
        false => (modulus, vec![0]),
    };
    let own = variable.atom();
    let is_freed = |&(first, period): &(u32, u32)| {
        let value = own.term() * Term::of(period) + Term::of(first);
        let mut after = atoms.iter().map(|atom| atom.term().with(&own, &value));
        after.all(|term| {
            term.atoms()
                .all(|atom| modulus_of(atom).is_none() || !atom.variables().contains(variable))
        })
    };
    let periods =
        (1..=multiple.min(LARGEST_MODULUS.into())).filter(|period| multiple % period == 0);
    periods
        .flat_map(|period| firsts.iter().map(move |&first| (first, period as u32)))
        .take_while(|_| pay(1).is_some())
        .find(is_freed)
}

/// Whether the equations have no solution modulo `modulus`, with any value for each atom. A power
/// of a constant takes only the values that such powers have.
fn rules_out(equations: &[Term], modulus: u32) -> Option<bool> {
    let m = u64::from(modulus);
    let reduced = |number: &IBig| u64::try_from(number.rem_euclid(IBig::from(m))).unwrap_or(0);
    let atoms: IndexSet<_> = equations.iter().flat_map(Term::atoms).collect();
    let values = Vec::from_iter(atoms.iter().map(|atom| match (atom.kind(), atom.parts()) {
        (Kind::Power, [base, _]) if let Some(base) = base.as_integer() => {
            let powers: IndexSet<_> =
                std::iter::successors(Some(1), |power| Some(power * reduced(&base) % m))
                    .take(m as usize)
                    .collect();
            Vec::from_iter(powers)
        }
        _ => Vec::from_iter(0..m),
    }));
    let compiled = Vec::from_iter(equations.iter().map(|equation| {
        let factors = |monomial: &[(Atom, u32)]| {
            Vec::from_iter(
                monomial
                    .iter()
                    .flat_map(|(atom, exponent)| vec![atoms.get_index_of(atom); *exponent as usize])
                    .flatten(),
            )
        };
        let parts = equation
            .parts()
            .iter()
            .map(|(monomial, factor)| (reduced(factor.numerator()), factors(monomial)));
        Vec::from_iter(parts.filter(|(factor, _)| *factor != 0))
    }));
    let is_used = |at: usize| compiled.iter().flatten().any(|(_, factors)| factors.contains(&at));
    let sizes = Vec::from_iter(
        (0..atoms.len()).map(|at| if is_used(at) { values[at].len() as u64 } else { 1 }),
    );
    let points = sizes
        .iter()
        .try_fold(1u64, |all, size| Some(all * size).filter(|all| *all <= MOST_POINTS))?;
    for mut code in 0..points {
        pay(20 * compiled.iter().map(Vec::len).sum::<usize>())?;
        let mut point = Vec::new();
        for (size, values) in sizes.iter().zip(&values) {
            point.push(values[(code % size) as usize]);
            code /= size;
        }
        let value = |(factor, factors): &(u64, Vec<usize>)| {
            factors.iter().fold(*factor, |all, &at| all * point[at] % m)
        };
        if compiled.iter().all(|parts| parts.iter().map(value).sum::<u64>() % m == 0) {
            return Some(false);
        }
    }
    Some(true)
}

fn whole_equations(line: &Line) -> Vec<Term> {
    let mut equations = line.terms_that_are(Relation::Zero);
    equations.retain(|gap| {
        gap.is_integer()
            && gap.atoms().all(|atom| {
                matches!(atom.kind(), Kind::Variable(_) | Kind::Power | Kind::Factorial)
            })
    });
    equations
}

impl Prover {
    pub(super) fn by_residues(&mut self, mut line: Line) -> Option<Proof> {
        self.simplify(&mut line)?;
        if line.facts().iter().any(|fact| is_universal(fact) && !is_lemma(fact)) {
            self.instantiate(&mut line)?;
            self.keep(&mut line, |fact| !is_universal(fact))?;
        }
        let mut moduli: IndexSet<_> = line.atoms().iter().filter_map(modulus_of).collect();
        let settle = &mut |this: &mut Self, line| this.refute(line, Effort::Plain);
        let proof = (!moduli.is_empty())
            .then(|| self.by_remainders(line.clone(), settle))
            .flatten()
            .or_else(|| {
                let equations =
                    Some(whole_equations(&line)).filter(|equations| !equations.is_empty())?;
                let modulus = (2..=LARGEST_TRIED)
                    .find(|&modulus| rules_out(&equations, modulus) == Some(true))?;
                moduli = IndexSet::from([modulus]);
                self.reduce_equations(&mut line, &equations, modulus)?;
                self.by_remainders(line, settle)
            })?;
        Some(proof.summed_up(format!(
            "remainders modulo {}",
            Vec::from_iter(moduli.iter().map(u32::to_string)).join(" and ")
        )))
    }

    /// Adds that each is a multiple of the modulus, as zero is.
    fn reduce_equations(
        &mut self,
        line: &mut Line,
        equations: &[Term],
        modulus: u32,
    ) -> Option<()> {
        equations
            .iter()
            .try_for_each(|gap| self.step(line, Rule::Reduce, vec![gap.clone(), Term::of(modulus)]))
    }

    /// Splits each variable that lies under a remainder, and hands the open cases to `settle`.
    pub(super) fn by_remainders(
        &mut self,
        line: Line,
        settle: &mut dyn FnMut(&mut Self, Line) -> Option<Proof>,
    ) -> Option<Proof> {
        let Some(next) = next_split(&line) else { return line.finished() };
        self.split_remainders(line, next, settle)
    }

    fn split_remainders(
        &mut self,
        line: Line,
        (variable, first, modulus): (Variable, u32, u32),
        settle: &mut dyn FnMut(&mut Self, Line) -> Option<Proof>,
    ) -> Option<Proof> {
        self.branch(
            line,
            Rule::Split { first, modulus },
            vec![(&variable).into()],
            &mut |this, _, line| match next_split(&line) {
                Some(next) => this.split_remainders(line, next, settle),
                None => settle(this, line),
            },
        )
    }

    /// Any solution in natural numbers would give a smaller one, with a common factor taken out.
    pub(super) fn by_descent(&mut self, line: Line) -> Option<Proof> {
        let (variables, equations) = (line.sequent.variables(), whole_equations(&line));
        let is_natural = variables.iter().all(|variable| variable.sort == Sort::NATURAL);
        (is_natural && equations.iter().any(|gap| gap.degree() > 1)).then_some(())?;
        let factors = equations
            .iter()
            .flat_map(Term::parts)
            .flat_map(|(_, factor)| small_factors(factor.numerator().clone().into_parts().1));
        let primes: IndexSet<u32> = factors
            .filter_map(|prime| prime.try_into().ok())
            .filter(|prime| *prime < 50)
            .chain([2, 3])
            .collect();
        let values = Vec::from_iter(variables.iter().map(Term::from));
        primes.into_iter().find_map(|prime| {
            let mut line = line.clone();
            self.step(&mut line, Rule::Induct, vec![Term::total(values.clone())])?;
            let proof = within(40 * MILLION, || self.descend(line, &variables, prime, &values))?;
            Some(proof.summed_up(format!(
                "descent: any solution could be divided by {prime} to give a smaller one"
            )))
        })
    }

    fn descend(
        &mut self,
        mut line: Line,
        left: &[Variable],
        prime: u32,
        values: &[Term],
    ) -> Option<Proof> {
        let Some((variable, later)) = left.split_first() else {
            let hypothesis = line.facts().iter().rfind(|fact| is_universal(fact))?.clone();
            self.instance(&mut line, &hypothesis, values.to_vec())?;
            self.keep(&mut line, |fact| !is_universal(fact))?;
            return self.refute(line.clone(), Effort::Plain).or_else(|| self.by_residues(line));
        };
        self.branch(
            line,
            Rule::Split { first: 0, modulus: prime },
            vec![variable.into()],
            &mut |this, _, line| this.descend(line, later, prime, values),
        )
    }

    /// Takes the floor off a quotient whose remainder is always the same, as in `n * (n + 1) // 2`.
    pub(super) fn divide_exactly(&mut self, line: &mut Line) -> Option<()> {
        for atom in line
            .atoms()
            .iter()
            .filter(|atom| *atom.kind() == Kind::Floor && modulus_of(atom).is_some())
        {
            let below = Term::of(atom.parts()[0].denominator());
            let remainder = (&atom.parts()[0] * &below).remainder(&below);
            let variables = Vec::from_iter(remainder.variables());
            let Some(usual) = self
                .evaluator
                .value(&remainder, &variables, &vec![1.into(); variables.len()])
                .ok()
                .as_ref()
                .and_then(Term::of_number)
            else {
                continue;
            };
            let is_usual: Formula = remainder.equals(&usual);
            if !line.is_new("divide", &atom.term())
                || find_example(&variables, &!&is_usual, Reach::Glance).is_some()
            {
                continue;
            }
            let show = |this: &mut Self, mut side: Line| {
                this.keep(&mut side, |fact| *fact == !&is_usual)?;
                within(60 * MILLION, || {
                    this.by_residues(side.clone()).or_else(|| this.prove(side, 1))
                })
            };
            let Some(rest) = remainder.atoms().next().and_then(|own| {
                Some((own.term(), super::simplify::solved_for(&(&remainder - &usual), own)?))
            }) else {
                continue;
            };
            if self.aside(line, Rule::Cases, vec![!&is_usual], show).is_some() {
                self.rewrite(line, Law::Unfold, vec![atom.clone()])?;
                self.step(line, Rule::Replace, vec![rest.0, rest.1])?;
                self.keep(line, |fact| *fact != is_usual)?;
            }
        }
        Some(())
    }
}

fn next_split(line: &Line) -> Option<(Variable, u32, u32)> {
    let is_defined = |inner: &Atom| inner.as_call().is_some() || inner.binder().is_some();
    let mut atoms = line.atoms();
    atoms.retain(|atom| {
        modulus_of(atom).is_some() && !Term::all_atoms(atom.parts()).iter().any(is_defined)
    });
    let variables = line
        .sequent
        .variables()
        .into_iter()
        .filter(|variable| [Sort::NATURAL, Sort::INTEGER].contains(&variable.sort));
    variables.into_iter().find_map(|variable| {
        let own = Vec::from_iter(
            atoms.iter().filter(|atom| atom.variables().contains(&variable)).cloned(),
        );
        own.first()?;
        period(&variable, &own).map(|(first, modulus)| (variable, first, modulus))
    })
}
