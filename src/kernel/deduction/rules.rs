//! The rules. The manual's page on the prover gives the argument for each.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::{Checker, Law, Sequent, laws};
use crate::base::meter;
use crate::kernel::proof;
use crate::logic::automatic::{Encoding, Strangers};
use crate::logic::term::{Atom, Formula, Sort, Term, Variable};

const MOST_CASES: u32 = 20_000;

#[derive(Clone)]
pub struct Step {
    pub rule: Rule,
    pub terms: Vec<Term>,
}

/// How a term compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Relation {
    Zero,
    NonNegative,
    Positive,
    NonZero,
}

/// Each says what the terms of its step are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    /// A formula: it holds, or it does not.
    Cases,
    /// An integer variable: it is one of the first so many naturals, or else past them with one of
    /// the remainders. The variable then stands for the quotient.
    Split { first: u32, modulus: u32 },
    /// None: only the facts at these places are kept.
    Keep(Vec<usize>),
    /// Earlier theorems, which become facts.
    Lemma,
    /// A value for each variable of the universal fact at this place.
    Instance(usize),
    /// A term, which gets a new variable if it is of this sort.
    Name(String, Sort),
    /// An atom and a term that a fact says are equal.
    Replace,
    /// Atoms, which the law replaces.
    Rewrite(Law),
    /// An atom, and perhaps a value: what is known of such an atom becomes a fact.
    Recall,
    /// For each summand a weight, a term to square, and a factor for each of its relations.
    Combine(Vec<Vec<Relation>>),
    /// A term that a fact says is zero, and a modulus: the remainder is zero too.
    Reduce,
    /// A measure: the facts hold at no values that make it less.
    Induct,
    /// A call on variables, a region, and a term that the call equals there.
    Exchange,
    /// None: a certificate by automata that the facts have no solution.
    Automata(Vec<u8>),
}

impl Rule {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cases | Self::Split { .. } => "cases",
            Self::Reduce => "remainders",
            Self::Keep(_) | Self::Name(..) | Self::Replace => "substitution",
            Self::Lemma | Self::Instance(_) => "a lemma",
            Self::Rewrite(_) | Self::Recall => "a definition",
            Self::Combine(_) => "a sum of products",
            Self::Induct => "induction",
            Self::Exchange => "a closed form",
            Self::Automata(_) => "automata",
        }
    }
}

impl Relation {
    pub fn of(self, term: &Term) -> Formula {
        match self {
            Self::Zero => term.vanishes(),
            Self::NonNegative => term.non_negative(),
            Self::Positive => !(-term).non_negative(),
            Self::NonZero => !term.vanishes(),
        }
    }
}

impl Checker {
    /// `None` if the step does not fit.
    pub(super) fn follow(
        &mut self,
        sequent: &Sequent,
        Step { rule, terms }: &Step,
    ) -> Option<Vec<Sequent>> {
        let facts = sequent.facts();
        let atom = |term: &Term| term.as_atom().filter(|atom| atom.stands_alone()).cloned();
        let next = match (rule, &terms[..]) {
            (Rule::Cases, [test]) => {
                return Some(vec![sequent.supposing(test.truth()), sequent.supposing(!test)]);
            }
            (&Rule::Split { first, modulus }, [variable]) => {
                return split(sequent, &atom(variable)?, first, modulus);
            }
            (Rule::Keep(places), []) => Sequent::of(
                places.iter().map(|&at| facts.get(at).cloned()).collect::<Option<Vec<_>>>()?,
            ),
            (Rule::Lemma, _) => sequent.with(terms.iter().cloned()),
            (Rule::Instance(at), values) => {
                let (variables, body) = facts.get(*at)?.opened(0);
                let fit = Term::all(
                    variables
                        .iter()
                        .zip(values)
                        .map(|(variable, value)| value.belongs_to(variable.sort)),
                );
                (variables.len() == values.len())
                    .then(|| sequent.with([fit.implies(&body.at(&variables, values))]))?
            }
            (Rule::Name(name, sort), [term]) => {
                let variable = sequent.fresh(name, *sort, term);
                sequent.with([term.belongs_to(*sort).implies(&term.equals(&(&variable).into()))])
            }
            (Rule::Replace, [old, new]) => {
                let (equation, old) = (old.equals(new), atom(old)?);
                let change = |term: &Term| {
                    if *term == equation { term.clone() } else { term.with(&old, new) }
                };
                sequent.shows(&equation).then(|| sequent.revalued(change))?
            }
            (Rule::Rewrite(law), _) => {
                let (atoms, aside) =
                    terms.split_at_checked(terms.len().checked_sub(law.asides())?)?;
                let atoms = atoms.iter().map(atom).collect::<Option<Vec<_>>>()?;
                let new = atoms
                    .iter()
                    .map(|atom| law.value(atom, aside, &mut self.evaluator))
                    .collect::<Option<Vec<_>>>()?;
                let change = |term: &Term| {
                    term.replacing(&|atom| {
                        Some(new[atoms.iter().position(|old| old == atom)?].clone())
                    })
                };
                if matches!(law, Law::Clear | Law::Evaluate) {
                    sequent.map(change)
                } else {
                    sequent.revalued(change)
                }
            }
            (Rule::Recall, [subject, aside @ ..]) => {
                sequent.with([laws::known_of(&atom(subject)?, aside)?])
            }
            (Rule::Combine(summands), _) => sequent.with([combination(sequent, summands, terms)?]),
            (Rule::Reduce, [zero, modulus]) if sequent.shows(&zero.vanishes()) => {
                sequent.with([zero.remainder(modulus).vanishes()])
            }
            (Rule::Induct, measure) => sequent.with([hypothesis(sequent, measure)]),
            (Rule::Exchange, [call, region, value]) => {
                return exchange(sequent, &atom(call)?, region, value);
            }
            (Rule::Automata(bytes), []) => {
                let question = Encoding::new(&sequent.variables(), Strangers::Free)
                    .ok()?
                    .question(&Term::all(facts.to_vec()), true)
                    .ok()?;
                let proof =
                    meter::outside_page(|| proof::check(bytes.clone(), &self.limits, &self.cancel))
                        .ok()?;
                return (proof.question == question && proof.least.is_none()).then(Vec::new);
            }
            _ => return None,
        };
        Some(vec![next])
    }
}

fn split(sequent: &Sequent, atom: &Atom, first: u32, modulus: u32) -> Option<Vec<Sequent>> {
    let sort = atom.as_variable()?.sort;
    let fits = sort == Sort::NATURAL || sort == Sort::INTEGER && first == 0;
    (fits && modulus > 0 && first.max(modulus) <= MOST_CASES).then_some(())?;
    let later = (0..modulus).map(|rest| atom.term() * Term::of(modulus) + Term::of(first + rest));
    let values = (0..first).map(Term::of).chain(later);
    values
        .map(|value| meter::spend(1).ok().map(|()| sequent.map(|fact| fact.with(atom, &value))))
        .collect()
}

/// How a sum of products compares with zero, given how the facts say that its factors do.
fn combination(sequent: &Sequent, summands: &[Vec<Relation>], terms: &[Term]) -> Option<Formula> {
    let (mut terms, mut parts, mut signs) = (terms, Vec::new(), Vec::new());
    for relations in summands {
        let [weight, root, factors @ ..] = terms.split_off(..2 + relations.len())? else {
            return None;
        };
        relations
            .iter()
            .zip(factors)
            .all(|(relation, factor)| sequent.shows(&relation.of(factor)))
            .then_some(())?;
        parts.push(weight * root * root * Term::product(factors.iter().cloned()));
        if relations.contains(&Relation::Zero) {
            continue;
        }
        weight.as_constant().filter(|weight| *weight > RBig::ZERO)?;
        let is_strict = root.is_unit() && !relations.contains(&Relation::NonNegative);
        signs.push(match (relations.contains(&Relation::NonZero), is_strict) {
            (true, true) => Relation::NonZero,
            (true, false) => return None,
            (false, true) => Relation::Positive,
            (false, false) => Relation::NonNegative,
        });
    }
    let relation = match signs[..] {
        [] => Relation::Zero,
        [only] => only,
        _ if signs.contains(&Relation::NonZero) => return None,
        _ if signs.contains(&Relation::Positive) => Relation::Positive,
        _ => Relation::NonNegative,
    };
    Some(relation.of(&Term::total(parts)))
}

/// If the facts can hold, they can hold with a measure that no other values make less.
fn hypothesis(sequent: &Sequent, measure: &[Term]) -> Formula {
    let mut variables = sequent.variables();
    variables.extend(measure.iter().flat_map(Term::variables));
    variables.sort();
    variables.dedup();
    let newest = variables.last().map_or(0, |last| last.serial);
    let others = Vec::from_iter(
        variables.iter().zip(newest + 1..).map(|(own, serial)| Variable { serial, ..own.clone() }),
    );
    let values = Vec::from_iter(others.iter().map(Term::from));
    let elsewhere = |term: &Term| term.at(&variables, &values);
    let open = sequent.facts().iter().filter(|fact| !fact.variables().is_empty());
    let is_less = Term::descends(&Vec::from_iter(measure.iter().map(elsewhere)), measure);
    (!(is_less & Term::all(open.map(elsewhere)))).for_all(&others)
}

/// Either the function differs from `value` somewhere in the region, or `value` may take its place
/// in each fact that needs it only there.
fn exchange(
    sequent: &Sequent,
    call: &Atom,
    region: &Formula,
    value: &Term,
) -> Option<Vec<Sequent>> {
    let (definition, arguments) = call.as_call()?;
    let variables = arguments
        .iter()
        .map(|argument| argument.as_atom()?.as_variable().cloned())
        .collect::<Option<Vec<_>>>()?;
    let is_call = |atom: &Atom| atom.as_call().is_some_and(|(other, _)| other == definition);
    let is_general = variables.is_sorted_by(|a, b| a < b)
        && variables
            .iter()
            .zip(definition.parameters())
            .all(|(own, parameter)| own.sort == parameter.sort)
        && !Term::all_atoms([region, value]).iter().any(is_call);
    is_general.then_some(())?;
    let differs = (region & !call.term().equals(value)).for_some(&variables);
    let newest = sequent.newest().max(region.newest()).max(value.newest());
    // Terms around a call are in a normal form that may rely on its sort.
    let value = Term::choose(&value.belongs_to(call.sort()), value, &Term::default());
    let exchanged = |fact: &Formula| {
        let is_inside = fact.wherever_needed(newest, &|atom| {
            is_call(atom).then(|| region.at(&variables, &atom.parts()[1..]))
        });
        is_inside
            .implies(fact)
            .replacing_calls(newest, &is_call, &|parts| value.at(&variables, &parts[1..]))
    };
    Some(vec![sequent.with([differs]), sequent.map(exchanged)])
}
