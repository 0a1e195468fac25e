//! A list of facts that is to be shown impossible.

use rustc_hash::FxHashMap;

use crate::logic::term::{Atom, Formula, Kind, Sort, Term, Variable};

/// Each round only makes the facts simpler, so stopping early loses nothing but convenience.
const MOST_ROUNDS: usize = 50;

/// No fact is a conjunction or says that something exists, and none stands inside another.
#[derive(Clone, PartialEq)]
pub struct Sequent(Vec<Formula>);

impl Sequent {
    pub fn of(facts: impl IntoIterator<Item = Formula>) -> Self {
        let mut sequent = Self::taken_apart(facts.into_iter().collect());
        for _ in 0..MOST_ROUNDS {
            let known: FxHashMap<&Atom, bool> =
                sequent.0.iter().filter_map(Term::as_literal).collect();
            let simpler = |fact: &Formula| {
                let own = fact.as_literal().map(|(atom, _)| atom);
                fact.replacing(&|atom| {
                    known.get(atom).filter(|_| Some(atom) != own).map(|holds| (*holds).into())
                })
            };
            let simpler = Vec::from_iter(sequent.0.iter().map(simpler));
            if simpler == sequent.0 {
                break;
            }
            sequent = Self::taken_apart(simpler);
        }
        sequent
    }

    /// What is said to exist gets a new variable.
    fn taken_apart(mut pending: Vec<Formula>) -> Self {
        let mut newest = pending.iter().map(Term::newest).max().unwrap_or(0);
        let mut facts = Vec::new();
        pending.reverse();
        while let Some(fact) = pending.pop() {
            let fact = fact.truth();
            match (fact.as_literal(), &fact.conjuncts()[..]) {
                _ if fact.is_false() || facts.contains(&!&fact) => return Self(vec![false.into()]),
                _ if fact.is_true() || facts.contains(&fact) => {}
                (Some((atom, false)), _) if atom.is_universal() => {
                    let (variable, body) = atom.opened(newest);
                    newest = variable.serial;
                    pending.push(!body);
                }
                (_, [_]) => facts.push(fact),
                (_, parts) => pending.extend(parts.iter().rev().cloned()),
            }
        }
        Self(facts)
    }

    pub fn facts(&self) -> &[Formula] {
        &self.0
    }

    pub fn is_absurd(&self) -> bool {
        self.0.first().is_some_and(Term::is_false)
    }

    pub fn with(&self, facts: impl IntoIterator<Item = Formula>) -> Self {
        Self::of(self.0.iter().cloned().chain(facts))
    }

    /// As `with`, but it also settles a quantifier inside other facts before taking it apart.
    pub fn supposing(&self, fact: Formula) -> Self {
        let Some((atom, holds)) = fact.as_literal() else { return self.with([fact]) };
        Self::of(self.0.iter().map(|own| own.with(atom, &holds.into())).chain([fact.clone()]))
    }

    pub fn map(&self, change: impl Fn(&Formula) -> Formula) -> Self {
        Self::of(self.0.iter().map(change))
    }

    /// As `map`, for a change that keeps the value of any term. That an integer is negative means
    /// that it is at most -1, which its new form may no longer show.
    pub fn revalued(&self, change: impl Fn(&Term) -> Term) -> Self {
        self.map(|fact| {
            match fact.as_literal().map(|(atom, affirms)| (atom.kind(), atom.parts(), affirms)) {
                Some((Kind::NonNegative, [gap], false)) if gap.is_integer() => {
                    (-change(gap)).plus(-1).non_negative()
                }
                _ => change(fact),
            }
        })
    }

    /// Whether the formula is plainly true, or is among the facts.
    pub fn shows(&self, formula: &Formula) -> bool {
        formula.conjuncts().iter().all(|part| part.is_true() || self.0.contains(part))
    }

    pub fn newest(&self) -> u64 {
        self.0.iter().map(Term::newest).max().unwrap_or(0)
    }

    /// The oldest first.
    pub fn variables(&self) -> Vec<Variable> {
        let all: std::collections::BTreeSet<_> = self.0.iter().flat_map(Term::variables).collect();
        all.into_iter().collect()
    }

    /// One that is in neither the facts nor `term`.
    pub fn fresh(&self, name: &str, sort: Sort, term: &Term) -> Variable {
        Variable { serial: 1 + self.newest().max(term.newest()), name: name.into(), sort }
    }
}
