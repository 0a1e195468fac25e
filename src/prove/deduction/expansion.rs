//! Trades atoms for polynomial facts about them, which may bring in cases.

use super::{Line, MILLION, Prover, within};
use crate::kernel::deduction::{Law, Rule};
use crate::logic::term::{Atom, Kind, Term};

/// The number that one step of its definition lowers by 1, and the rest of its parts.
fn rung(atom: &Atom) -> Option<(&Term, &[Term])> {
    match (atom.kind(), atom.parts()) {
        (Kind::Factorial, [n]) => Some((n, &[])),
        (Kind::Power, [base, n]) if !base.is_unit() => Some((n, std::slice::from_ref(base))),
        _ => Some((atom.count()?, &atom.parts()[1..])),
    }
}

fn is_a_few_steps_above(atom: &Atom, other: &Atom) -> bool {
    let (Some((high, rest)), Some((low, other_rest))) = (rung(atom), rung(other)) else {
        return false;
    };
    atom.kind() == other.kind()
        && rest == other_rest
        && (high - low).as_small().is_some_and(|gap| (1..=8).contains(&gap))
}

/// Whether the form of two powers shows the first to be no larger.
fn is_no_larger(atom: &Atom, other: &Atom) -> bool {
    let (Kind::Power, [a, m], Kind::Power, [b, n]) =
        (atom.kind(), atom.parts(), other.kind(), other.parts())
    else {
        return false;
    };
    atom != other
        && a.non_negative().is_true()
        && a.at_most(b).is_true()
        && m.is_natural()
        && m.at_most(n).is_true()
}

/// Whether it is a remainder by a variable, whose quotient is among the atoms.
fn has_its_quotient(atom: &Atom, atoms: &[Atom]) -> bool {
    let (Kind::Remainder, [a, by]) = (atom.kind(), atom.parts()) else { return false };
    by.as_constant().is_none()
        && a.quotient(by).atoms().any(|own| *own.kind() == Kind::Floor && atoms.contains(own))
}

impl Prover {
    /// Says whether it did anything.
    pub(super) fn expand(&mut self, line: &mut Line) -> Option<bool> {
        let atoms = line.atoms();
        let is_above = |atom: &&Atom| {
            has_its_quotient(atom, &atoms)
                || atoms.iter().any(|other| is_a_few_steps_above(atom, other))
        };
        let mut unfolded = Vec::from_iter(atoms.iter().filter(is_above).cloned());
        let of_factorials =
            atoms.iter().filter(|atom| matches!(atom.kind(), Kind::Comb | Kind::OverFactorial));
        // Those that may be zero need cases, and so come last.
        let (positive, others): (Vec<_>, Vec<_>) =
            of_factorials.cloned().partition(|atom| atom.term().is_positive());
        if unfolded.is_empty() {
            unfolded = positive;
        }
        if self.rewrite(line, Law::Unfold, unfolded)? || self.clear(line, &atoms)? {
            return Some(true);
        } else if !others.is_empty()
            && let Some(closed) = within(10 * MILLION, || self.by_equations(line))
        {
            *line = closed;
            return Some(true);
        }
        Some(self.rewrite(line, Law::Unfold, others)? || self.recall(line, &atoms)?)
    }

    fn clear(&mut self, line: &mut Line, atoms: &[Atom]) -> Option<bool> {
        let comparisons =
            || atoms.iter().filter(|atom| matches!(atom.kind(), Kind::Zero | Kind::NonNegative));
        let inverses = comparisons()
            .flat_map(|atom| atom.parts()[0].atoms())
            .filter(|factor| *factor.kind() == Kind::Inverse);
        let Some(inverse) = inverses.max() else { return Some(false) };
        let cleared =
            comparisons().filter(|atom| atom.parts()[0].atoms().any(|factor| factor == inverse));
        self.step(
            line,
            Rule::Rewrite(Law::Clear),
            cleared.chain([inverse]).map(Atom::term).collect(),
        )
        .map(|()| true)
    }

    fn recall(&mut self, line: &mut Line, atoms: &[Atom]) -> Option<bool> {
        let mut steps = Vec::new();
        for atom in atoms {
            let is_bounded = match (atom.kind(), atom.parts()) {
                (Kind::Power, [base, _]) => !base.is_unit() || !base.is_integer(),
                (Kind::Floor | Kind::Remainder | Kind::Gcd | Kind::FloorPower(_), _) => true,
                (Kind::Sqrt, [square]) => !square.non_negative().is_true(),
                _ => false,
            };
            if is_bounded && line.is_new("recall", &atom.term()) {
                steps.push(vec![atom.term()]);
            }
            for other in atoms.iter().filter(|other| is_no_larger(atom, other)) {
                if line.is_new("compare", &(atom.term() - other.term())) {
                    steps.push([&[atom.term()], other.parts()].concat());
                }
            }
        }
        let has_any = !steps.is_empty();
        steps
            .into_iter()
            .try_for_each(|terms| self.step(line, Rule::Recall, terms))
            .map(|()| has_any)
    }
}
