//! Steps that are always worth taking: they bring the facts towards one form, with no cases.

use dashu_base::Abs;
use rustc_hash::FxHashSet;

use super::line::is_lemma;
use super::{Line, MILLION, Prover, within};
use crate::kernel::deduction::{Law, Relation, Rule};
use crate::logic::term::{Atom, Binder, Grain, Kind, Sign, Sort, Term};

const MOST_ROUNDS: usize = 2000;

/// The atoms that stand alone and pass, and lie inside no other such atom.
pub fn outermost<'a>(
    terms: impl IntoIterator<Item = &'a Term>,
    passes: &mut dyn FnMut(&Atom) -> bool,
) -> Vec<Atom> {
    let mut pending = Vec::from_iter(terms.into_iter().flat_map(Term::atoms));
    pending.reverse();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(atom) = pending.pop() {
        match seen.insert(atom) {
            true if atom.stands_alone() && passes(atom) => found.push(atom.clone()),
            true => pending.extend(atom.open_parts().iter().rev().flat_map(Term::atoms)),
            false => {}
        }
    }
    found
}

pub fn contains(term: &Term, atom: &Atom) -> bool {
    term.height() >= atom.height() && Term::all_atoms([term]).contains(atom)
}

/// Whether one step of its definition needs no cases to say which smaller ones it uses.
pub fn unfolds_plainly(atom: &Atom) -> bool {
    match (atom.kind(), atom.parts()) {
        _ if let Some((definition, arguments)) = atom.as_call() => {
            let is_own =
                |inner: &Atom| inner.as_call().is_some_and(|(other, _)| other == definition);
            let is_lazy =
                |inner: &Atom| matches!(inner.kind(), Kind::If | Kind::And | Kind::Binder(_));
            let choices = outermost([&definition.unfolded(arguments)], &mut |inner| is_lazy(inner));
            !Term::all_atoms(choices.iter().flat_map(Atom::parts)).iter().any(is_own)
        }
        (Kind::Comb, [n, _]) => n.is_natural(),
        _ => atom
            .count()
            .is_some_and(|count| count.plus(-1).is_natural() && count.constant_part() < 500.into()),
    }
}

/// Whether a sum has factors to take out, and is then free of the variables that one inducts on.
fn spreads(atom: &Atom) -> bool {
    if atom.binder() != Some(Binder::Sum) {
        return false;
    }
    let (index, body) = atom.opened(0);
    let (inside, outside): (Vec<_>, Vec<_>) =
        body.atoms().partition(|factor| factor.variables().contains(&index));
    let is_free = inside
        .iter()
        .flat_map(|factor| factor.variables())
        .all(|variable| *variable == index || !variable.sort.is_integer());
    is_free && outside.iter().any(|factor| !factor.variables().is_empty())
}

impl Prover {
    /// Computes what has no variable, and makes bounds and equations part of the variables.
    pub(super) fn tidy(&mut self, line: &mut Line) -> Option<()> {
        for _ in 0..MOST_ROUNDS {
            if line.is_closed()
                || !(self.evaluate(line)?
                    || self.drop_variable(line)?
                    || self.shift(line, |_| true)?)
            {
                break;
            }
        }
        Some(())
    }

    pub(super) fn simplify(&mut self, line: &mut Line) -> Option<()> {
        for _ in 0..MOST_ROUNDS {
            self.tidy(line)?;
            if line.is_closed() || !(self.unfold(line)? || self.pivot(line)?) {
                break;
            }
        }
        Some(())
    }

    /// Says whether there were any.
    pub(super) fn rewrite(&mut self, line: &mut Line, law: Law, atoms: Vec<Atom>) -> Option<bool> {
        if atoms.is_empty() {
            return Some(false);
        }
        self.step(line, Rule::Rewrite(law), atoms.iter().map(Atom::term).collect()).map(|()| true)
    }

    fn evaluate(&mut self, line: &mut Line) -> Option<bool> {
        let facts = Vec::from_iter(
            line.facts()
                .iter()
                .filter(|fact| !is_lemma(fact) || !line.has_tried("assume", fact))
                .cloned(),
        );
        let closed = outermost(&facts, &mut |atom| {
            let is_candidate = atom.variables().is_empty()
                && !atom.term().is_unit()
                && !line.has_tried("evaluate", &atom.term());
            let has_value =
                is_candidate && within(60 * MILLION, || self.checker.value(atom)).is_some();
            if is_candidate && !has_value {
                line.is_new("evaluate", &atom.term());
            }
            has_value
        });
        self.rewrite(line, Law::Evaluate, closed)
    }

    /// Uses up an equation that gives a variable a value of its own sort.
    fn drop_variable(&mut self, line: &mut Line) -> Option<bool> {
        for gap in line.terms_that_are(Relation::Zero) {
            for variable in gap.variables().iter().rev() {
                let Some(value) = solved_for(&gap, &variable.atom()) else { continue };
                if !value.mentions(variable) && value.sort().is_within(variable.sort) {
                    self.step(line, Rule::Replace, vec![variable.into(), value])?;
                    let equation = gap.vanishes();
                    return self.keep(line, |fact| *fact != equation).map(|()| true);
                }
            }
        }
        Some(false)
    }

    /// Turns `n >= 4` into a new `n` that is 4 less, and `k <= n` into one that is `k` less.
    pub(super) fn shift(
        &mut self,
        line: &mut Line,
        is_wanted: impl Fn(&Term) -> bool,
    ) -> Option<bool> {
        for (relation, gap) in line.comparisons() {
            let sign = match relation {
                Relation::NonNegative => Sign::NonNegative,
                Relation::Positive => Sign::Positive,
                _ => continue,
            };
            let is_linear =
                gap.degree() == 1 && gap.atoms().all(|atom| atom.as_variable().is_some());
            if !is_linear || !is_wanted(&gap) || !gap.is_integer() && gap.variables().len() > 1 {
                continue;
            }
            let sort = Sort { grain: gap.sort().grain, sign };
            for variable in gap.variables() {
                let slack = line.sequent.fresh(&variable.name, sort, &gap);
                let value = solved_for(&(&gap - Term::from(&slack)), &variable.atom())?;
                if value.sort().is_within(variable.sort) {
                    self.step(
                        line,
                        Rule::Name(variable.name.to_string(), sort),
                        vec![gap.clone()],
                    )?;
                    let equation = value.equals(&(&variable).into());
                    self.step(line, Rule::Replace, vec![(&variable).into(), value])?;
                    return self.keep(line, |fact| *fact != equation).map(|()| true);
                }
            }
        }
        Some(false)
    }

    fn unfold(&mut self, line: &mut Line) -> Option<bool> {
        let atoms = line.atoms();
        let chosen = |passes: &dyn Fn(&Atom) -> bool| {
            Vec::from_iter(atoms.iter().filter(|atom| passes(atom)).cloned())
        };
        let is_low = |atom: &Atom| {
            let (Kind::OverFactorial, [n]) = (atom.kind(), atom.parts()) else { return false };
            let mut others = atoms
                .iter()
                .filter(|other| other.kind() == atom.kind())
                .map(|other| other.parts()[0].clone());
            let bare = Some(n - Term::of(n.constant_part())).filter(Term::is_natural);
            others
                .by_ref()
                .chain(bare)
                .any(|other| (other - n).as_small().is_some_and(|gap| (1..=64).contains(&gap)))
        };
        Some(
            self.rewrite(line, Law::Spread, chosen(&spreads))?
                || self.rewrite(line, Law::Unfold, chosen(&unfolds_plainly))?
                || self.rewrite(line, Law::Raise, chosen(&is_low))?,
        )
    }

    /// Uses an equation to remove one of its atoms from the other facts.
    fn pivot(&mut self, line: &mut Line) -> Option<bool> {
        for gap in line.terms_that_are(Relation::Zero) {
            let equation = gap.vanishes();
            if line.has_tried("pivot", &equation) {
                continue;
            }
            let elsewhere = Term::all_atoms(line.facts().iter().filter(|fact| **fact != equation));
            let is_inside = |atom: &Atom| {
                let mut functions = elsewhere.iter().filter(|outer| {
                    outer.sort().grain != Grain::Truth && *outer.kind() != Kind::If
                        || outer.as_call().is_some()
                });
                functions.any(|outer| {
                    outer != atom
                        && atom.as_variable().is_some_and(|own| outer.variables().contains(own))
                })
            };
            let candidate = |atom: &Atom| {
                let value = solved_for(&gap, atom).filter(|value| !contains(value, atom))?;
                let rank = match atom.kind() {
                    Kind::Call | Kind::Binder(Binder::Sum | Binder::Product | Binder::Least) => 3,
                    Kind::Power | Kind::Factorial
                        if value.is_integer() || !atom.sort().is_integer() =>
                    {
                        2
                    }
                    Kind::Variable(_)
                        if is_inside(atom) && (value.is_integer() || !atom.sort().is_integer()) =>
                    {
                        1
                    }
                    Kind::Variable(_) | Kind::If => return None,
                    _ if atom.sort().grain == Grain::Truth || atom.term().is_unit() => return None,
                    _ => value.as_constant().map(|_| 0)?,
                };
                Some(((rank, gap.linear_in(atom)?.0.abs().is_one()), atom.clone(), value))
            };
            let mut candidates = Vec::from_iter(gap.atoms().filter_map(candidate));
            let Some(best) = candidates.iter().map(|(rank, ..)| *rank).max() else { continue };
            candidates.retain(|(rank, ..)| *rank == best);
            // An atom that is nowhere else has been removed already, or takes any value that suits.
            if candidates.iter().all(|(_, atom, _)| elsewhere.contains(atom)) {
                let (_, atom, value) = candidates.into_iter().max()?;
                if best.0 == 1 {
                    line.is_new("pivot", &equation);
                }
                return self.step(line, Rule::Replace, vec![atom.term(), value]).map(|()| true);
            }
        }
        Some(false)
    }
}

/// The value of an atom that makes `gap` zero, if `gap` is linear in it.
pub fn solved_for(gap: &Term, atom: &Atom) -> Option<Term> {
    let (slope, rest) = gap.linear_in(atom)?;
    Some(-rest * Term::of(slope).inverse())
}
