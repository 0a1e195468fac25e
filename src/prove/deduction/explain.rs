//! Writes out the step that a proof turns on, in the terms of the claim.

use super::induction::counters;
use super::simplify::{contains, solved_for, unfolds_plainly};
use super::{Reach, find_example};
use crate::kernel::deduction::Law;
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Atom, Formula, Kind, Sort, Term, Variable};

const LONGEST_SHOWN: usize = 400;

/// A claim, taken apart.
struct Parts {
    filters: Vec<Formula>,
    goal: Formula,
    /// The variable that an induction would be on.
    counter: Option<Variable>,
}

impl Parts {
    fn of(claim: &Formula) -> Self {
        let (_, body) = claim.opened(0);
        let mut filters = (!&body).conjuncts();
        let goal = !filters.pop().unwrap_or_default();
        let counter = counters(&Term::all_atoms([&goal]))
            .into_iter()
            .find(|variable| variable.sort == Sort::NATURAL);
        Self { filters, goal, counter }
    }
}

fn shown(term: &Term) -> String {
    let text = term.to_string();
    text.char_indices()
        .nth(LONGEST_SHOWN)
        .map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

/// With the last term taken off each sum, and each call unfolded where that needs no cases.
fn one_step_down(term: &Term) -> Term {
    term.replacing(&|atom| {
        let is_wanted = *atom.kind() != Kind::Comb && unfolds_plainly(atom);
        is_wanted.then(|| Law::Unfold.value(atom, &[], &mut Evaluator::default())).flatten()
    })
}

/// What a lemma would have to supply.
pub fn open_step(claim: &Formula) -> Vec<String> {
    let Parts { filters, goal, counter } = Parts::of(claim);
    let mut lines =
        Vec::from_iter(filters.iter().map(|filter| format!("given:   {}", shown(filter))));
    let Some(n) = counter else {
        lines.push(format!("to show: {}", shown(&goal)));
        return lines;
    };
    let next = one_step_down(&goal.with(&n.atom(), &Term::from(&n).plus(1)));
    lines.insert(0, format!("by induction, the step from {0} to {0} + 1 is left open", n.name));
    lines.extend([format!("given:   {}", shown(&goal)), format!("to show: {}", shown(&next))]);
    lines
}

/// For a claim that gives a sum or a call a closed form: the identity that takes it one step on.
pub fn step_identity(claim: &Formula) -> Option<String> {
    let Parts { goal, counter, .. } = Parts::of(claim);
    let (Some((atom, true)), Some(n)) = (goal.as_literal(), counter) else { return None };
    let gap = atom.parts().first().filter(|_| *atom.kind() == Kind::Zero)?;
    let is_defined = |atom: &&Atom| atom.as_call().is_some() || atom.count().is_some();
    let subject = gap.atoms().find(is_defined)?;
    let value = solved_for(gap, subject)
        .filter(|value| !Term::all_atoms([value]).iter().any(|atom| is_defined(&atom)))?;
    let next = |term: &Term| term.with(&n.atom(), &Term::from(&n).plus(1));
    let unfolded = one_step_down(&next(&subject.term()));
    let [added, factor] = &unfolded.by_powers_of(subject)[..] else { return None };
    let is_true = find_example(
        &Vec::from_iter(gap.variables()),
        &!(factor * &value + added).equals(&next(&value)),
        Reach::Glimpse,
    )
    .is_none();
    (is_true && !contains(added, subject)).then_some(())?;
    let times = if factor.is_true() { String::new() } else { format!("({factor}) * ") };
    let plus = if added.is_zero() { String::new() } else { format!(" + ({added})") };
    Some(format!("{times}({value}){plus} == {}", next(&value)))
        .filter(|text| text.len() <= LONGEST_SHOWN)
}
