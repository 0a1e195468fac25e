//! Refutes facts by cases, with algebra in each, and no induction.

use super::line::{comparison, is_universal};
use super::simplify::outermost;
use super::{Effort, Line, MILLION, Proof, Prover, within};
use crate::kernel::deduction::{Relation, Rule};
use crate::logic::term::{Atom, Formula, Grain, Kind, Sort, Term};
use crate::prove::positivity;

const MOST_EXPANSIONS: usize = 60;
/// A variable with no more values than this is tried at each.
const MOST_VALUES: i64 = 8192;

/// A truth that a comparison depends on.
fn hidden_test(line: &Line) -> Option<Formula> {
    let gaps = Vec::from_iter(line.comparisons().into_iter().map(|(_, gap)| gap));
    let choices =
        outermost(&gaps, &mut |atom| *atom.kind() == Kind::If || atom.sort().grain == Grain::Truth);
    choices
        .first()
        .map(|atom| if *atom.kind() == Kind::If { atom.parts()[0].clone() } else { atom.term() })
}

/// The parts of each conjunction that a fact denies.
fn denied(line: &Line) -> impl Iterator<Item = &[Formula]> {
    line.facts()
        .iter()
        .filter_map(Term::as_literal)
        .filter(|(atom, _)| *atom.kind() == Kind::And)
        .map(|(atom, _)| atom.parts())
}

pub fn first_alternative(line: &Line) -> Option<Formula> {
    denied(line).next().map(|parts| parts[0].clone())
}

impl Prover {
    pub(super) fn refute(&mut self, mut line: Line, effort: Effort) -> Option<Proof> {
        self.tidy(&mut line)?;
        self.instantiate(&mut line)?;
        self.simplify(&mut line)?;
        if self.instantiate(&mut line)? {
            self.simplify(&mut line)?;
        }
        let has_steps = |atom: &Atom| {
            matches!(
                atom.kind(),
                Kind::Floor | Kind::Remainder | Kind::Bits(_) | Kind::And | Kind::If
            ) || atom.is_universal()
        };
        if effort > Effort::Quick
            && line.atoms().iter().any(has_steps)
            && let Some(proof) = self.by_automata(line.clone(), 4 * MILLION)
        {
            return Some(proof);
        }
        self.by_cases(line, effort)
    }

    fn by_cases(&mut self, mut line: Line, effort: Effort) -> Option<Proof> {
        for _ in 0..MOST_EXPANSIONS {
            self.simplify(&mut line)?;
            if line.is_closed() {
                return line.finished();
            } else if let Some(proof) = self.by_signs(&line, positivity::Effort::Linear) {
                return Some(proof);
            } else if hidden_test(&line).is_some()
                || !(self.propagate(&mut line)? || self.expand(&mut line)?)
            {
                break;
            }
        }
        let mut test = hidden_test(&line);
        if test.is_none() {
            let by_products = |this: &mut Self| this.by_signs(&line, positivity::Effort::Products);
            let found = within(20 * MILLION, || self.by_equations(&line)?.finished());
            if let Some(proof) =
                found.or_else(|| (effort > Effort::Quick).then(|| by_products(self))?)
            {
                return Some(proof);
            }
            test = first_alternative(&line);
        }
        match test {
            Some(test) => self.branch(line, Rule::Cases, vec![test], &mut |this, _, line| {
                this.by_cases(line, effort)
            }),
            None if effort == Effort::Quick => None,
            None => self.as_a_last_resort(line, effort),
        }
    }

    /// Settles a comparison among the alternatives, if linear arithmetic can.
    fn propagate(&mut self, line: &mut Line) -> Option<bool> {
        let parts = Vec::from_iter(
            denied(line).flatten().filter(|part| comparison(part).is_some()).take(24).cloned(),
        );
        for part in parts {
            let is_refuted =
                |this: &mut Self, line: Line| this.by_signs(&line, positivity::Effort::Linear);
            let is_inequality =
                comparison(&!&part).is_some_and(|(relation, _)| relation != Relation::NonZero);
            if is_inequality
                && line.is_new("propagate", &part)
                && self.aside(line, Rule::Cases, vec![!part], is_refuted).is_some()
            {
                return Some(true);
            }
        }
        Some(false)
    }

    /// For facts with no cases left.
    fn as_a_last_resort(&mut self, mut line: Line, effort: Effort) -> Option<Proof> {
        if let Some(proof) =
            self.by_automata(line.clone(), 4 * MILLION).or_else(|| self.without_reals(line.clone()))
        {
            return Some(proof);
        } else if let Some(proof) = within(10 * MILLION, || {
            self.by_remainders(line.clone(), &mut |_, line| line.finished())
        }) {
            return Some(proof.summed_up("remainders".into()));
        } else if effort == Effort::Full
            && let Some(proof) = self.by_signs(&line, positivity::Effort::Squares)
        {
            return Some(proof);
        } else if line.facts().iter().any(is_universal) && self.instantiate(&mut line)? {
            return self.by_cases(line, effort);
        } else if let Some(proof) =
            within(150 * MILLION, || self.by_each_value(line.clone(), effort))
        {
            return Some(proof);
        }
        let mut unequal =
            line.terms_that_are(Relation::NonZero).into_iter().rev().map(|gap| gap.vanishes());
        let equation = unequal.find(|equation| line.is_new("order", equation))?;
        self.step(&mut line, Rule::Recall, vec![equation])?;
        self.by_cases(line, effort)
    }

    /// Adds each lower bound of a real variable to each upper one, which leaves facts on floors.
    fn without_reals(&mut self, mut line: Line) -> Option<Proof> {
        const MOST_PAIRS: usize = 36;
        line.atoms().iter().find(|atom| {
            *atom.kind() == Kind::Floor && atom.variables().iter().any(|own| !own.sort.is_integer())
        })?;
        for real in line.sequent.variables().iter().filter(|variable| !variable.sort.is_integer()) {
            let own = [Relation::Positive, Relation::NonNegative]
                .into_iter()
                .find(|relation| relation.of(&real.into()).is_true());
            let bounds =
                line.comparisons().into_iter().chain(own.map(|relation| (relation, real.into())));
            let bounds = bounds.filter(|(relation, _)| {
                matches!(relation, Relation::Positive | Relation::NonNegative)
            });
            let bounds = bounds.filter_map(|(relation, gap)| {
                Some((Term::of(gap.linear_in(&real.atom())?.0), relation, gap))
            });
            let (lower, upper): (Vec<_>, Vec<_>) =
                bounds.partition(|(slope, ..)| slope.is_positive());
            for ((a, first, low), (b, second, high)) in lower
                .iter()
                .flat_map(|low| upper.iter().map(move |high| (low, high)))
                .take(MOST_PAIRS)
            {
                let terms =
                    vec![-b, Term::of(1), low.clone(), a.clone(), Term::of(1), high.clone()];
                self.step(&mut line, Rule::Combine(vec![vec![*first], vec![*second]]), terms)?;
            }
        }
        self.by_automata(line, 4 * MILLION)
    }

    /// Tries each value of a natural variable, up to where the facts plainly fail.
    fn by_each_value(&mut self, line: Line, effort: Effort) -> Option<Proof> {
        let naturals =
            line.sequent.variables().into_iter().filter(|variable| variable.sort == Sort::NATURAL);
        let bounds = naturals.filter_map(|variable| {
            let atom = variable.atom();
            let is_polynomial = |fact: &&Formula| fact.height() == 1 && fact.mentions(&variable);
            let facts = Vec::from_iter(line.facts().iter().filter(is_polynomial));
            let fails_from = |first: i64| {
                facts.iter().any(|fact| fact.with(&atom, &atom.term().plus(first)).is_false())
            };
            let places = Vec::from_iter(0..=MOST_VALUES);
            fails_from(MOST_VALUES)
                .then(|| (places.partition_point(|&first| !fails_from(first)) as u32, atom.clone()))
        });
        let (first, atom) = bounds.min()?;
        let proof = self.branch(
            line,
            Rule::Split { first, modulus: 1 },
            vec![atom.term()],
            &mut |this, _, line| this.by_cases(line, effort),
        )?;
        Some(
            proof.summed_up(format!(
                "trying each of the {first} values that {} can have",
                atom.term()
            )),
        )
    }
}
