//! Induction on a natural variable: a few steps deep, or on all smaller values at once.

use super::line::is_universal;
use super::residues::modulus_of;
use super::{Effort, Line, MILLION, Proof, Prover, Reach, find_example, within};
use crate::kernel::deduction::Rule;
use crate::logic::term::{Atom, Definition, Formula, Kind, Sort, Term, Variable};

const LONGEST_PERIOD: usize = 400;
/// A longer step is a period, and assumes only its first case.
const MOST_ASSUMED: u32 = 12;

/// The step assumes `depth` cases in a row, the first of which is at least `start`.
#[derive(Clone)]
pub struct Scheme {
    pub variable: Variable,
    pub start: u32,
    pub depth: u32,
    pub effort: Effort,
    /// Theorems, each with values for its variables at which the step uses it.
    pub aids: Vec<(Formula, Vec<Term>)>,
    /// Whether the step may take an induction of its own.
    pub nests: bool,
}

impl Scheme {
    pub fn new(variable: &Variable, start: u32, depth: u32, effort: Effort) -> Self {
        Self { variable: variable.clone(), start, depth, effort, aids: Vec::new(), nests: false }
    }
}

/// Those that say how far a recursion goes, the busiest first.
pub fn counters(atoms: &[Atom]) -> Vec<Variable> {
    let mut uses = indexmap::IndexMap::<Variable, usize>::new();
    for atom in atoms.iter().filter(|atom| atom.stands_alone()) {
        let counts = match (atom.kind(), atom.parts()) {
            (Kind::Call | Kind::Power, [_, rest @ ..]) => rest,
            (Kind::Factorial | Kind::Comb | Kind::OverFactorial, parts) => parts,
            _ => atom.count().map_or(&[][..], std::slice::from_ref),
        };
        for variable in
            counts.iter().flat_map(Term::variables).filter(|variable| variable.sort.is_integer())
        {
            *uses.entry(variable).or_default() += if atom.count().is_some() { 3 } else { 1 };
        }
    }
    uses.sort_by(|_, a, _, b| b.cmp(a));
    uses.into_keys().collect()
}

pub fn definitions(line: &Line) -> Vec<Definition> {
    Term::all_atoms(line.facts()).iter().filter_map(Atom::as_definition).collect()
}

impl Prover {
    pub(super) fn by_induction(
        &mut self,
        mut line: Line,
        scheme: &Scheme,
        level: u8,
    ) -> Option<Proof> {
        let &Scheme { ref variable, start, depth, effort, .. } = scheme;
        let (variables, own, before) =
            (line.sequent.variables(), variable.atom(), line.facts().to_vec());
        self.step(&mut line, Rule::Induct, vec![own.term()])?;
        let (first, mut how) = (start + depth, Vec::new());
        let proof = self.branch(
            line,
            Rule::Split { first, modulus: 1 },
            vec![own.term()],
            &mut |this, case, mut line| {
                let is_step = case == first as usize;
                let value = if is_step { own.term().plus(first.into()) } else { Term::of(case) };
                // The hypothesis was the last fact, and instances come after it.
                let is_old =
                    |fact: &Formula| before.iter().any(|old| old.with(&own, &value) == *fact);
                let turn =
                    line.facts().iter().filter(|fact| is_universal(fact)).count().checked_sub(1);
                let hypothesis = |line: &Line| {
                    line.facts()
                        .iter()
                        .filter(|fact| is_universal(fact))
                        .nth(turn?)
                        .filter(|fact| !is_old(fact))
                        .cloned()
                };
                for earlier in (start..first).filter(|_| is_step).take(if depth > MOST_ASSUMED {
                    1
                } else {
                    depth as usize
                }) {
                    let Some(hypothesis) = hypothesis(&line) else { break };
                    let value = |each: &Variable| {
                        Term::from(each).plus(if each == variable { earlier.into() } else { 0 })
                    };
                    this.instance(&mut line, &hypothesis, variables.iter().map(value).collect())?;
                }
                let hypothesis = hypothesis(&line);
                this.keep(&mut line, |fact| Some(fact) != hypothesis.as_ref())?;
                if !is_step {
                    return this
                        .prove(line, level + 1)
                        .map(|proof| Proof { notes: Vec::new(), ..proof });
                }
                for (theorem, values) in &scheme.aids {
                    this.step(&mut line, Rule::Lemma, vec![theorem.clone()])?;
                    this.instance(
                        &mut line,
                        theorem,
                        values
                            .iter()
                            .map(|value| value.with(&own, &own.term().plus(start.into())))
                            .collect(),
                    )?;
                    this.keep(&mut line, |fact| fact != theorem)?;
                }
                let proof = if scheme.nests {
                    this.prove(line, level + 1)
                } else {
                    this.refute(line, effort)
                }?;
                how = proof.notes.clone();
                Some(proof)
            },
        )?;
        let from = match depth {
            ..=1 => String::new(),
            2..=MOST_ASSUMED => format!(", from the {depth} cases before"),
            _ => format!(", in steps of {depth}"),
        };
        let how =
            if how.is_empty() { "an identity of polynomials".into() } else { how.join(" and ") };
        Some(proof.summed_up(format!(
            "induction on {}{from}; the step comes down to {how}",
            variable.name
        )))
    }

    /// Unfolds each call once, and assumes the claim wherever `measure` is less.
    pub(super) fn by_strong_induction(
        &mut self,
        mut line: Line,
        measure: &[Term],
        effort: Effort,
    ) -> Option<Proof> {
        let calls =
            Vec::from_iter(line.atoms().into_iter().filter(|atom| atom.as_call().is_some()));
        if !measure.is_empty() {
            self.step(&mut line, Rule::Induct, measure.to_vec())?;
        }
        calls
            .iter()
            .rev()
            .try_for_each(|call| self.step(&mut line, Rule::Recall, vec![call.term()]))?;
        let proof = self.refute(line, effort)?;
        let on = Vec::from_iter(
            measure.iter().map(|part| (part - Term::of(part.constant_part())).to_string()),
        );
        let how = Vec::from_iter(
            ["the definitions"].into_iter().chain(proof.notes.iter().map(String::as_str)),
        )
        .join(" and ");
        Some(proof.summed_up(if on.is_empty() {
            how
        } else {
            format!("strong induction on {}, with {how}", on.join(" and then "))
        }))
    }

    /// Where the remainders in the facts start to repeat, and after how many values.
    pub(super) fn repetition(&mut self, line: &Line, variable: &Variable) -> Option<(u32, u32)> {
        let variables = line.sequent.variables();
        let mut watched = Vec::new();
        for atom in line
            .atoms()
            .iter()
            .filter(|atom| *atom.kind() == Kind::Remainder && modulus_of(atom).is_some())
        {
            watched.extend(
                atom.parts()[0].atoms().map(|inner| inner.term().remainder(&atom.parts()[1])),
            );
        }
        watched.first()?;
        let mut rows = Vec::new();
        for count in [40, 150, 3 * LONGEST_PERIOD] {
            for n in rows.len()..count {
                let point = Vec::from_iter(
                    variables.iter().map(|each| if each == variable { n as i64 } else { 1 }.into()),
                );
                let row = watched
                    .iter()
                    .map(|term| self.evaluator.value(term, &variables, &point).ok()?.to_rational());
                rows.push(row.collect::<Option<Vec<_>>>()?);
            }
            if let Some((start, period)) = super::guess::repetition(&rows) {
                return Some((start as u32, period as u32));
            }
        }
        None
    }

    /// Proves what it can of the signs of the functions, and adds that to the facts.
    pub(super) fn add_signs(&mut self, line: &mut Line) -> Option<bool> {
        let mut found = Vec::new();
        for definition in definitions(line)
            .iter()
            .filter(|definition| definition.parameters().iter().all(|each| each.sort.is_integer()))
        {
            let variables = Vec::from_iter(
                definition
                    .parameters()
                    .iter()
                    .map(|each| Variable { sort: Sort::NATURAL, ..each.clone() }),
            );
            let at = |shift: i64| {
                definition.call(&Vec::from_iter(
                    variables.iter().map(|each| Term::from(each).plus(shift)),
                ))
            };
            let is_positive = |term: &Term| Term::default().below(term);
            let ladders = [
                vec![
                    is_positive(&at(0)),
                    at(0).non_negative() & is_positive(&at(1)),
                    at(0).non_negative(),
                ],
                vec![at(0).at_most(&at(1)), at(1).at_most(&at(2))],
            ];
            for ladder in ladders.into_iter().take(if variables.len() == 1 { 2 } else { 1 }) {
                let mut plausible = ladder.into_iter().filter(|guess| {
                    !guess.is_true() && find_example(&variables, &!guess, Reach::Glance).is_none()
                });
                let Some(claim) = plausible.next().map(|guess| guess.for_all(&variables)) else {
                    continue;
                };
                let prove = |this: &mut Self, mut line: Line| {
                    this.assume_all(&mut line, &found).and_then(|()| this.prove(line, 2))
                };
                if !self.abandoned.contains(&claim)
                    && within(40 * MILLION, || self.theorem(&claim, prove)).is_some()
                {
                    found.push(claim);
                } else {
                    self.abandoned.insert(claim);
                }
            }
        }
        found.retain(|claim| !line.sequent.shows(claim));
        self.assume_all(line, &found).map(|()| !found.is_empty())
    }

    pub(super) fn assume_all(&mut self, line: &mut Line, theorems: &[Formula]) -> Option<()> {
        if theorems.is_empty() {
            return Some(());
        }
        theorems
            .iter()
            .flat_map(Term::conjuncts)
            .for_each(|theorem| _ = line.is_new("assume", &theorem));
        self.step(line, Rule::Lemma, theorems.to_vec())
    }
}
