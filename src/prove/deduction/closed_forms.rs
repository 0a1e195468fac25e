//! Proves that a recursive function equals a term without it, and then puts that term in its place.

use super::induction::definitions;
use super::line::is_universal;
use super::simplify::{contains, solved_for};
use super::{Effort, Line, MILLION, Proof, Prover, Reach, find_example, guess, within};
use crate::kernel::deduction::{Law, Rule};
use crate::logic::term::{Atom, Binder, Definition, Formula, Grain, Kind, Sort, Term, Variable};

/// The region and the value are terms in the function's own parameters.
#[derive(Clone)]
pub struct ClosedForm {
    definition: Definition,
    region: Formula,
    value: Term,
    /// A theorem from which it follows.
    theorem: Formula,
}

fn own_call(definition: &Definition, variables: &[Variable]) -> Term {
    definition.call(&Vec::from_iter(variables.iter().map(Term::from)))
}

fn mentions(term: &Term, definition: &Definition) -> bool {
    contains(term, definition.atom())
}

impl ClosedForm {
    fn new(definition: &Definition, region: Formula, value: Term) -> Self {
        let parameters = definition.parameters();
        let region = region & definition.guard();
        let theorem =
            region.implies(&own_call(definition, parameters).equals(&value)).for_all(parameters);
        Self { definition: definition.clone(), region, value, theorem }
    }

    /// What facts say of a function, if the last denies equations for it and the rest bound its
    /// arguments. With it comes the same on all natural arguments.
    fn stated_by(definition: &Definition, facts: &[Formula]) -> Option<[Self; 2]> {
        let (denied, filters) = facts.split_last()?;
        let newest = facts.iter().map(Term::newest).max()?;
        let parameters = renewed(definition.parameters(), newest);
        let (mut regions, mut value) = ([Term::default(), Term::default()], Term::default());
        for claim in (!denied).conjuncts() {
            let Some((call, own)) = equated(&claim, definition) else { continue };
            let (mut variables, mut values, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
            for (argument, parameter) in
                call.parts()[1..].iter().zip(parameters.iter().map(Term::from))
            {
                match argument
                    .variables()
                    .into_iter()
                    .find(|variable| !variables.contains(variable))
                {
                    None => conditions.push(parameter.equals(argument)),
                    Some(variable) => {
                        let solved = solved_for(&(argument - parameter), &variable.atom())
                            .filter(|solved| !solved.mentions(&variable))?;
                        let solved = solved.at(&variables, &values);
                        conditions.push(solved.belongs_to(variable.sort));
                        values.push(if variable.sort.is_integer() {
                            solved.floor()
                        } else {
                            solved
                        });
                        variables.push(variable);
                    }
                }
            }
            let at = |term: &Term| term.at(&variables, &values);
            let is_own = |term: &Term| {
                term.variables().iter().all(|variable| parameters.contains(variable))
                    && !mentions(term, definition)
            };
            let (wide, own) = (at(&Term::all(conditions)), Some(at(&own)).filter(is_own)?);
            let narrow = &wide & Term::all(filters.iter().map(at).filter(is_own));
            value = if regions[0].is_false() { own } else { Term::choose(&wide, &own, &value) };
            regions = [&regions[0] | narrow, &regions[1] | wide];
        }
        let back = |term: &Term| {
            term.at(&parameters, &Vec::from_iter(definition.parameters().iter().map(Term::from)))
        };
        (!regions[0].is_false())
            .then(|| regions.map(|region| Self::new(definition, back(&region), back(&value))))
    }

    /// The terms of an exchange, with variables that are newer than `newest`.
    fn terms(&self, newest: u64, is_allowed: impl Fn(&[Term]) -> Formula) -> Vec<Term> {
        let variables = renewed(self.definition.parameters(), newest);
        let values = Vec::from_iter(variables.iter().map(Term::from));
        let at = |term: &Term| term.at(self.definition.parameters(), &values);
        vec![
            own_call(&self.definition, &variables),
            at(&self.region) & is_allowed(&values),
            at(&self.value),
        ]
    }
}

fn renewed(variables: &[Variable], newest: u64) -> Vec<Variable> {
    variables
        .iter()
        .zip(newest + 1..)
        .map(|(own, serial)| Variable { serial, ..own.clone() })
        .collect()
}

/// The call of the function that a formula gives a value, and that value.
fn equated(claim: &Formula, definition: &Definition) -> Option<(Atom, Term)> {
    let is_call = |atom: &&Atom| atom.as_call().is_some_and(|(own, _)| own == *definition);
    let (atom, affirms) = claim.as_literal()?;
    let (Kind::Zero, [gap]) = (atom.kind(), atom.parts()) else {
        return Some(atom).filter(is_call).map(|call| (call.clone(), affirms.into()));
    };
    let call = gap.atoms().find(is_call)?;
    let value = solved_for(gap, call)?;
    let is_truth = call.sort().with(value.sort()).grain == Grain::Truth;
    (affirms || is_truth).then(|| (call.clone(), if affirms { value } else { !value }))
}

impl Prover {
    pub(super) fn by_closed_forms(&mut self, mut line: Line) -> Option<Proof> {
        let stated = Vec::from_iter(
            line.facts().iter().filter(|fact| !line.has_tried("assume", fact)).cloned(),
        );
        let lemmas =
            Vec::from_iter(self.lemmas.iter().filter(|lemma| line.sequent.shows(lemma)).cloned());
        let mut notes = Vec::new();
        for definition in Term::all_atoms(&stated).iter().filter_map(Atom::as_definition) {
            self.find_closed_form(&definition, &stated, &lemmas, &mut notes);
        }
        self.keep(&mut line, |fact| stated.contains(fact))?;
        self.exchange_all(&mut line)?.then_some(())?;
        let mut proof = self.settle(line)?;
        notes.append(&mut proof.notes);
        Some(Proof { notes, ..proof })
    }

    fn settle(&mut self, line: Line) -> Option<Proof> {
        self.by_automata(line.clone(), self.context.limits.steps)
            .or_else(|| within(60 * MILLION, || self.prove(line, 1)))
    }

    fn find_closed_form(
        &mut self,
        definition: &Definition,
        stated: &[Formula],
        lemmas: &[Formula],
        notes: &mut Vec<String>,
    ) {
        if self.closed_forms.iter().any(|known| known.definition == *definition) {
            return;
        }
        for lemma in lemmas {
            if let Some([form, _]) =
                ClosedForm::stated_by(definition, &(!lemma.opened(0).1).conjuncts())
            {
                return self.closed_forms.push(ClosedForm { theorem: lemma.clone(), ..form });
            }
        }
        for inner in Term::all_atoms([definition.body()]).iter().filter_map(Atom::as_definition) {
            self.find_closed_form(&inner, &[], lemmas, notes);
        }
        let name = definition.name();
        let mut found = ClosedForm::stated_by(definition, stated)
            .into_iter()
            .flatten()
            .any(|form| self.confirm(form));
        if found {
            return notes
                .push(format!("strong induction: the formula obeys the recursion of {name}"));
        }
        let [parameter @ Variable { sort: Sort::INTEGER, .. }] = definition.parameters() else {
            return;
        };
        for attempt in 0..guess::ATTEMPTS {
            let guessed = within(200 * MILLION, || {
                guess::closed_form(definition, attempt, &mut self.evaluator)
            });
            let Some((value, words)) = guessed else { continue };
            found = self.confirm(ClosedForm::new(
                definition,
                Term::from(parameter).non_negative(),
                value,
            ));
            if found {
                return notes.push(format!("strong induction: {name} {words}"));
            }
        }
    }

    fn confirm(&mut self, form: ClosedForm) -> bool {
        let (variables, body) = form.theorem.opened(0);
        let is_plausible = self.abandoned.insert(form.theorem.clone())
            && find_example(&variables, &!body, Reach::Glance).is_none();
        let is_proved = is_plausible
            && self.theorem(&form.theorem, |this, line| this.by_recursion(line, &form)).is_some();
        self.closed_forms.extend(is_proved.then_some(form));
        is_proved
    }

    /// If the value obeys the function's own equation, a least place where they differ is no place.
    fn by_recursion(&mut self, mut line: Line, form: &ClosedForm) -> Option<Proof> {
        let (definition, variables) = (&form.definition, line.sequent.variables());
        if variables.len() != definition.parameters().len() {
            return line.finished();
        }
        let measure_at = |values: &[Term]| {
            Vec::from_iter(
                definition.measure().iter().map(|part| part.at(definition.parameters(), values)),
            )
        };
        let here = Vec::from_iter(variables.iter().map(Term::from));
        self.step(&mut line, Rule::Induct, measure_at(&here))?;
        self.step(&mut line, Rule::Rewrite(Law::Unfold), vec![own_call(definition, &variables)])?;
        let terms = form.terms(line.sequent.newest(), |values| {
            Term::descends(&measure_at(values), &measure_at(&here))
        });
        self.aside(&mut line, Rule::Exchange, terms, |this, mut line| {
            let hypothesis = line
                .facts()
                .iter()
                .find(|fact| {
                    is_universal(fact)
                        && fact.opened(0).0.len() == variables.len()
                        && mentions(fact, definition)
                })?
                .clone();
            let all = line.sequent.variables();
            this.instance(
                &mut line,
                &hypothesis,
                all[all.len().checked_sub(variables.len())?..].iter().map(Term::from).collect(),
            )?;
            this.by_automata(line, this.context.limits.steps)
        })?;
        self.exchange_all(&mut line)?;
        let value = form.value.at(definition.parameters(), &here);
        for least in line.atoms().iter().filter(|atom| atom.binder() == Some(Binder::Least)) {
            self.step(&mut line, Rule::Recall, vec![least.term(), value.clone()])?;
        }
        self.settle(line)
    }

    /// Says whether any function had a closed form.
    fn exchange_all(&mut self, line: &mut Line) -> Option<bool> {
        let mut has_changed = false;
        for form in self.closed_forms.clone().iter().rev() {
            if !definitions(line).contains(&form.definition) {
                continue;
            }
            let before = line.facts().to_vec();
            self.aside(
                line,
                Rule::Exchange,
                form.terms(line.sequent.newest(), |_| true.into()),
                |this, mut line| {
                    this.keep(&mut line, |fact| !before.contains(fact))?;
                    this.assume_all(&mut line, std::slice::from_ref(&form.theorem))?;
                    this.instantiate(&mut line)?;
                    this.by_automata(line.clone(), 100 * MILLION)
                        .or_else(|| this.refute(line, Effort::Plain))
                },
            )?;
            has_changed = true;
        }
        Some(has_changed)
    }
}
