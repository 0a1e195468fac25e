//! Finds where a recursion ends and has a value, and the measure that shows it.

use super::{Effort, MILLION, Prover, Reach, find_example, within};
use crate::logic::lower::{Equation, OWN_END};
use crate::logic::term::{Atom, Definition, Draft, Formula, Term};

/// Added to a measure, for a recursion that steps a little below zero before it stops.
const MARGIN: i64 = 1000;

/// The widest first.
fn guards(counters: &[Term]) -> Vec<Formula> {
    let bounds = |counter: &Term| {
        [
            true.into(),
            counter.non_negative(),
            counter.plus(-1).non_negative(),
            counter.plus(-2).non_negative(),
        ]
    };
    let mut ranked = vec![(0, Formula::from(true))];
    for counter in counters.iter().take(4) {
        let bounds = bounds(counter);
        ranked = ranked
            .iter()
            .flat_map(|(rank, guard)| {
                bounds
                    .iter()
                    .zip([0, 1, 3, 9])
                    .map(move |(bound, more)| (rank + more, guard & bound))
            })
            .collect();
    }
    for (a, b) in pairs(counters) {
        ranked.extend([
            (3, a.at_most(b)),
            (4, a.non_negative() & a.at_most(b)),
            (7, a.plus(-1).non_negative() & a.at_most(b)),
        ]);
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, guard)| guard).take(80).collect()
}

fn pairs(terms: &[Term]) -> impl Iterator<Item = (&Term, &Term)> {
    terms.iter().flat_map(move |a| terms.iter().filter(move |b| a != *b).map(move |b| (a, b)))
}

fn measures(changing: &[Term], all: &[Term]) -> Vec<Vec<Term>> {
    let mut simple = changing.to_vec();
    simple.extend((changing.len() > 1).then(|| Term::total(changing.to_vec())));
    let mut measures = Vec::from_iter(simple.iter().map(|measure| vec![measure.clone()]));
    measures.extend(simple.iter().map(|measure| vec![measure.plus(MARGIN)]));
    measures.extend(
        pairs(all).filter(|(_, b)| changing.contains(b)).map(|(a, b)| vec![(a - b).plus(MARGIN)]),
    );
    measures.extend(pairs(changing).map(|(a, b)| vec![a.clone(), b.clone()]));
    measures.extend(changing.iter().map(|counter| vec![Term::of(MARGIN) - counter]));
    measures.extend(changing.is_empty().then(Vec::new));
    measures
}

impl Prover {
    /// The definition, and the theorem that the code has a value wherever its guard holds.
    pub fn admit(
        &mut self,
        Equation { draft, given, fails }: &Equation,
    ) -> Option<(Definition, Formula)> {
        let calls = Vec::from_iter(
            Term::all_atoms([&draft.body, fails])
                .into_iter()
                .filter(|atom| Draft::is_own_call(atom) || *atom.kind() == OWN_END),
        );
        let counters =
            draft.parameters.iter().enumerate().filter(|(_, parameter)| {
                parameter.sort.is_integer() && &*parameter.name != "which"
            });
        let all = Vec::from_iter(counters.clone().map(|(_, parameter)| Term::from(parameter)));
        let changing = counters.filter(|(at, parameter)| {
            calls.iter().any(|call| call.parts()[*at] != Term::from(*parameter))
        });
        let changing = Vec::from_iter(changing.map(|(_, parameter)| Term::from(parameter)));
        let measures = measures(&changing, &all);
        for guard in guards(&all) {
            for measure in &measures {
                super::pay(1)?;
                let definition = draft.define(&(given & &guard), measure)?;
                let ends = definition.ends();
                let is_end = |atom: &Atom| *atom.kind() == OWN_END;
                let fails =
                    fails.replacing_calls(draft.parameters.len() as u64, &is_end, &|arguments| {
                        definition.is_earlier(arguments)
                    });
                let fails = definition.guard() & fails;
                // Until it is known to end, the function is not run: any guess at its values will do.
                let is_doubtful = |formula: &Formula, guess: i64| {
                    let guessed =
                        formula.replacing_calls(0, &Draft::is_own_call, &|_| Term::of(guess));
                    let (more, inside) = (!guessed).opened(0);
                    let variables = Vec::from_iter(
                        inside
                            .variables()
                            .into_iter()
                            .chain(more)
                            .collect::<std::collections::BTreeSet<_>>(),
                    );
                    find_example(&variables, &!inside, Reach::Glimpse).is_some()
                };
                if is_doubtful(&!&ends, 0) || is_doubtful(&fails, 1) {
                    continue;
                }
                let has_value = (!definition.tied(&fails)).for_all(definition.parameters());
                let decide = |this: &mut Self, line: super::Line| {
                    this.by_automata(line.clone(), 200 * MILLION)
                        .or_else(|| within(30 * MILLION, || this.refute(line, Effort::Plain)))
                };
                let briefly = |this: &mut Self, line: super::Line| {
                    within(5 * MILLION, || this.refute(line.clone(), Effort::Quick))
                        .or_else(|| decide(this, line))
                };
                let fully = |this: &mut Self, line: super::Line| {
                    briefly(this, line.clone())
                        .or_else(|| within(100 * MILLION, || this.prove(line, 1)))
                };
                if self
                    .theorem(&ends, briefly)
                    .and_then(|_| self.theorem(&has_value, fully))
                    .is_some()
                {
                    return Some((definition, has_value));
                }
            }
        }
        None
    }
}
