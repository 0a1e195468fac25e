//! Lowers a claim about every way to choose from some pools to a circuit.
//!
//! The code runs once, on values that depend on the choices, and down both sides of each test.
//! Wherever it would fail, or cannot be followed, the lowering records a *hazard*. If no choice
//! meets a hazard, the circuit means what the code means.

mod builtins;
mod calls;
mod circuit;
mod collections;
mod compare;
mod concrete;
mod expressions;
mod form;
mod operators;
mod paths;
mod slots;
mod statements;
mod streams;
mod sums;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

pub use circuit::{Bit, Circuit};
use expressions::Scope;
use form::Form;

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::Span;
use crate::lang::machine::{Engine, Question};
use crate::lang::syntax::{Clause, Var};
use crate::lang::value::{Namespace, Rule, Selection, Value, journal};

const FEW_CASES: usize = 1 << 10;

type Innermost<'a> = &'a dyn Fn(&mut Lowering, &Scope) -> Result<()>;

pub struct Hazard {
    pub when: Bit,
    pub fault: Fault,
}

pub struct Puzzle {
    pub circuit: Circuit,
    /// For each place of the selection, where it holds each item of its pool.
    pub picks: Vec<Vec<Bit>>,
    /// Where the inputs stand for a choice at all.
    pub is_choice: Bit,
    /// Where some case passes the filters.
    pub has_case: Bit,
    /// Where some case ends the `all` or the `any`.
    pub decides: Bit,
    /// In the order of running.
    pub hazards: Vec<Hazard>,
}

struct Lowering {
    engine: Rc<Engine>,
    /// The names that no page has touched.
    built_ins: Rc<Namespace>,
    /// A call with no more cases than this is tabulated.
    few_cases: usize,
    circuit: Circuit,
    paths: paths::Paths,
    hazards: Vec<Hazard>,
    /// What makes the inputs a choice.
    rules: Vec<Bit>,
    /// The serial of the newest slot.
    slots: usize,
    /// The same, when a later clause last made a choice.
    slots_at_choice: usize,
    watches: Vec<slots::Watch>,
    /// How many calls are being followed.
    depth: u64,
    /// The innermost of the author's expressions that is running.
    place: Option<Span>,
}

/// `deed` completes "the search cannot …".
fn beyond(deed: &str) -> Fault {
    Fault::unknown(format!("the search cannot {deed}"))
}

/// The question's first clause draws on `selection`.
pub fn lower(engine: &Engine, question: &Question, selection: &Selection) -> Result<Puzzle> {
    refuse_early_reads(question)?;
    Lowering::new(engine, FEW_CASES).claim(question, selection)
}

/// A function from an earlier clause would read the machine's variable, and not the lowering's.
fn refuse_early_reads(question: &Question) -> Result<()> {
    let clauses = &question.comprehension.clauses;
    let mut chosen = Vec::<&Var>::new();
    for clause in &clauses[question.first_clause..] {
        clause.target.each_target(&mut |var| chosen.push(var));
    }
    let filters = clauses[..question.first_clause].iter().flat_map(|clause| &clause.filters);
    let sources = clauses[..=question.first_clause].iter().map(|clause| &clause.source);
    match filters.chain(sources).find(|part| chosen.iter().any(|var| part.reads(var))) {
        Some(part) => Err(beyond("follow a clause that reads a later one's name").at(part.span)),
        None => Ok(()),
    }
}

impl Lowering {
    fn new(engine: &Engine, few_cases: usize) -> Self {
        Self {
            engine: engine.handle(),
            built_ins: Rc::default(),
            few_cases,
            circuit: Circuit::default(),
            paths: paths::Paths::default(),
            hazards: Vec::new(),
            rules: Vec::new(),
            slots: 0,
            slots_at_choice: 0,
            watches: Vec::new(),
            depth: 0,
            place: None,
        }
    }

    fn claim(self, question: &Question, selection: &Selection) -> Result<Puzzle> {
        journal::leaving_no_trace(|| self.puzzle(question, selection))
    }

    fn puzzle(mut self, question: &Question, selection: &Selection) -> Result<Puzzle> {
        let Question { is_any, comprehension: syntax, first_clause, namespace, .. } = *question;
        let scope = Scope { locals: Vec::new(), namespace: namespace.clone(), is_library: false };
        let own = &syntax.scope.get().expect("the tree is resolved").own;
        let mut scope = self.declared(&scope, own)?;
        for (local, value) in &question.locals {
            self.borrow(&mut scope, local, value.clone());
        }
        let (picks, item) = self.pick(selection)?;
        let ends = RefCell::new(Vec::new());
        let cases = self.gather(|this, keep| {
            this.search(&syntax.clauses[first_clause..], &item, &scope, &|this, scope| {
                let case = this.expression(&syntax.element, scope)?;
                let decides = this.decides(is_any, &case)?;
                ends.borrow_mut().push(decides);
                keep(this, Form::NONE.into())
            })
        });
        // With no path left, the hazards say why.
        let cases = cases.or_else(|fault| self.hazard(Bit::TRUE, fault).map(|()| Vec::new()))?;
        let circuit = &mut self.circuit;
        let ends =
            cases.iter().zip(ends.take()).map(|(case, end)| circuit.all([case.is_there, end]));
        let ends = Vec::from_iter(ends);
        let decides = circuit.any(ends);
        let has_case = circuit.any(cases.iter().map(|case| case.is_there));
        let is_choice = circuit.all(self.rules);
        meter::spend(1)?;
        Ok(Puzzle {
            circuit: self.circuit,
            picks,
            is_choice,
            has_case,
            decides,
            hazards: self.hazards,
        })
    }

    /// A later clause that draws on a long selection makes further choices.
    fn search(
        &mut self,
        clauses: &[Clause],
        item: &Form,
        scope: &Scope,
        innermost: Innermost,
    ) -> Result<()> {
        self.case(&clauses[0], item, scope, &|this| {
            let Some(next) = clauses.get(1) else { return innermost(this, scope) };
            let rest = |this: &mut Self, item| this.search(&clauses[1..], &item, scope, innermost);
            match this.expression(&next.source, scope)? {
                Form::Stream(stream) if let Some(selection) = this.take_selection(&stream) => {
                    this.choose_again(&selection, &clauses[1..], scope, innermost)
                }
                items => this.drive(&items, &rest),
            }
        })
    }

    /// One run stands for all the tuples, which is right only if none leaves a trace for the next.
    fn choose_again(
        &mut self,
        selection: &Selection,
        clauses: &[Clause],
        scope: &Scope,
        innermost: Innermost,
    ) -> Result<()> {
        let mut names = Vec::new();
        clauses.iter().for_each(|clause| {
            clause.target.each_target(&mut |var| names.extend(var.local().cloned()))
        });
        let (_, item) = self.pick(selection)?;
        let outer = std::mem::replace(&mut self.slots_at_choice, self.slots);
        let result = self.early(|this| {
            let scope = this.declared(scope, &names)?;
            this.search(clauses, &item, &scope, innermost)
        });
        self.slots_at_choice = outer;
        result.map(drop)
    }

    /// New inputs for one tuple of a selection that has some.
    fn pick(&mut self, selection: &Selection) -> Result<(Vec<Vec<Bit>>, Form)> {
        let mut picks = Vec::<Vec<Bit>>::new();
        let mut items = Vec::new();
        for place in 0..selection.places {
            let pool = selection.pool(place);
            meter::allocate(pool.len(), size_of::<Form>())?;
            let bits = self.one_of(pool.len());
            let options = pool.iter().map(|item: &Value| Form::Known(item.clone()));
            items.push(self.choose(bits.iter().copied().zip(options).collect())?);
            picks.push(bits);
        }
        let circuit = &mut self.circuit;
        let size = selection.pool(0).len();
        match selection.rule {
            Rule::Free => {}
            Rule::Distinct => {
                for item in 0..size {
                    let uses = Vec::from_iter(picks.iter().map(|bits| bits[item]));
                    self.rules.push(circuit.at_most_one(&uses));
                    // It follows, but by the pigeonhole principle, which the solver finds hard.
                    self.rules.extend((size == picks.len()).then(|| circuit.any(uses)));
                }
            }
            Rule::Rising { gap } => {
                for pair in picks.windows(2) {
                    let from = circuit.any_from(&pair[1]);
                    for (item, &bit) in pair[0].iter().enumerate() {
                        self.rules.push(circuit.any([!bit, from[item + gap]]));
                    }
                    meter::spend(size)?;
                }
            }
        }
        Ok((picks, self.tuple(items)?))
    }

    fn one_of(&mut self, count: usize) -> Vec<Bit> {
        if count == 2 {
            let bit = self.circuit.input();
            return vec![!bit, bit];
        }
        let bits = Vec::from_iter((0..count).map(|_| self.circuit.input()));
        self.rules.push(self.circuit.any(bits.iter().copied()));
        self.rules.push(self.circuit.at_most_one(&bits));
        bits
    }
}
