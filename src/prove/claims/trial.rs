//! Runs cases of a claim as plain code.

use super::by_automata::is_satisfiable;
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::machine::Question;
use crate::lang::syntax::{Clause, Expr, ExprKind, Local, Name};
use crate::lang::value::{Standing, Truth, Value, journal};
use crate::logic::evaluate::Evaluator;
use crate::logic::lower::{Form, Kind, Route, Scope, Translator, beyond};
use crate::logic::term::{Sort, Term, Variable};
use crate::number::Number;
use crate::prove::deduction::{MILLION, nth_value, within};

/// A trial is only a second opinion, and a huge counterexample would use up any allowance.
pub const TRIAL_STEPS: u64 = 20 * MILLION;
/// For a claim that the prover cannot read at all.
const BLIND_STEPS: u64 = 100 * MILLION;

pub struct Trial {
    /// The names of the clauses, with their values.
    pub example: Vec<(Name, Value)>,
    /// Whether plain evaluation finds that this case ends the search.
    pub decides: Result<bool>,
}

type Bindings = Vec<(Local, Value)>;

struct Runner<'a> {
    translator: &'a mut Translator,
    question: &'a Question<'a>,
    /// The items of the first clauses.
    items: Vec<Value>,
    /// How many values of a later infinite set are tried.
    reach: usize,
    /// The names of the case that is running.
    seen: Bindings,
}

impl Translator {
    pub fn try_case(
        &mut self,
        question: &Question,
        mut route: &Route,
        variables: &[Variable],
        point: &[Number],
    ) -> Result<Trial> {
        let mut items = Vec::new();
        for number in point {
            let next = match route {
                Route::Counted(item, next) => Some((item, &**next)),
                Route::Listed(all) => usize::try_from(number.floor()?)
                    .ok()
                    .and_then(|at| all.get(at))
                    .map(|(a, b)| (a, b)),
                Route::End => None,
            };
            let Some((item, next)) = next else { break };
            let Form::Known(item) = self.form_at(item, variables, point)? else { break };
            items.push(item);
            route = next;
        }
        let mut runner = Runner { translator: self, question, items, reach: 0, seen: Vec::new() };
        let decides = meter::with_allowance(TRIAL_STEPS, || runner.decides(0));
        // The clauses after an error, or after a filter that fails, have their items all the same.
        let mut example = Bindings::new();
        for (clause, item) in
            question.comprehension.clauses[question.first_clause..].iter().zip(runner.items.clone())
        {
            example.extend(runner.bind(clause, item).unwrap_or_default());
        }
        example.extend(runner.seen.drain(..).skip(example.len()));
        Ok(Trial { example: named(example), decides })
    }

    /// A known value, unless it holds a function or stands for an error.
    fn form_at(&mut self, form: &Form, variables: &[Variable], point: &[Number]) -> Result<Form> {
        meter::check_stack()?;
        match form {
            Form::Truth(formula) => {
                Ok(Form::Known((!self.value_at(formula, variables, point)?.is_zero()).into()))
            }
            Form::Number(term) => Ok(Form::Known(self.value_at(term, variables, point)?.into())),
            Form::Either(test, sides) => {
                let side = usize::from(self.value_at(test, variables, point)?.is_zero());
                self.form_at(&sides[side], variables, point)
            }
            Form::Items(kind @ (Kind::Tuple | Kind::List), entries) => {
                let mut items = Vec::new();
                for (is_there, item) in entries.iter() {
                    if !self.value_at(is_there, variables, point)?.is_zero() {
                        items.push(self.form_at(item, variables, point)?);
                    }
                }
                self.sequence(*kind, items)
            }
            _ => Ok(form.clone()),
        }
    }

    /// A term may hide a quantifier that no evaluation could finish, so automata are asked first.
    pub fn value_at(
        &mut self,
        term: &Term,
        variables: &[Variable],
        point: &[Number],
    ) -> Result<Number> {
        let values = point
            .iter()
            .map(Term::of_number)
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| beyond("run this case"))?;
        let decided = |atom: &crate::logic::term::Atom| {
            atom.is_universal()
                .then(|| is_satisfiable(&self.engine, &[], &atom.term()).ok().map(Term::from))
                .flatten()
        };
        Evaluator::default().value(&term.at(variables, &values).replacing(&decided), &[], &[])
    }
}

fn named(bindings: Bindings) -> Vec<(Name, Value)> {
    bindings.into_iter().map(|(local, value)| (local.name().clone(), value)).collect()
}

/// Tries the first cases of a claim that could not be translated.
pub fn by_trying(translator: &mut Translator, question: &Question) -> Option<Truth> {
    let mut runner = Runner { translator, question, items: Vec::new(), reach: 2, seen: Vec::new() };
    within(BLIND_STEPS, || {
        while !runner.decides(0).ok()? {
            runner.reach *= 2;
        }
        Some(())
    })?;
    Some(Truth { example: named(runner.seen), ..Truth::new(question.is_any, Standing::Proved) })
}

impl Runner<'_> {
    fn run(&self, expr: &Expr) -> Result<Value> {
        let known = self.question.locals.iter().chain(&self.seen);
        let value_of = |local: &Local| {
            known.clone().rfind(|(own, _)| own == local).map(|(_, value)| value.clone())
        };
        journal::leaving_no_trace(|| {
            self.translator.engine.evaluate(expr, self.question.namespace, &value_of)
        })
        .map_err(|fault| fault.at(expr.span))
    }

    fn bind(&mut self, clause: &Clause, item: Value) -> Result<Bindings> {
        let mut scope = Scope::of(self.question.namespace);
        scope.declare_target(&clause.target);
        self.translator.assign(&clause.target, Form::Known(item), &mut scope)?;
        let values = scope
            .locals
            .iter()
            .map(|local| Some((local.variable.clone(), local.form.as_known()?.clone())));
        values.collect::<Option<_>>().ok_or_else(|| beyond("run this case"))
    }

    fn items_of(&mut self, at: usize, clause: &Clause) -> Result<Vec<Value>> {
        let scope = Scope::of(self.question.namespace);
        let Some(domain) = self.translator.domain_of(clause, &scope) else {
            let source = self.run(&clause.source)?;
            return self.items.get(at).map_or_else(
                || journal::leaving_no_trace(|| source.to_vec()),
                |item| Ok(vec![item.clone()]),
            );
        };
        let given =
            if let ExprKind::Call(_, given) = &clause.source.kind { &given[..] } else { &[] };
        let given =
            given.iter().map(|argument| self.run(&argument.value)).collect::<Result<Vec<_>>>()?;
        let (sort, start) = match (self.items.get(at), &given[..]) {
            (Some(item), _) => return Ok(vec![item.clone()]),
            (None, [] | [_]) if self.reach > 0 && !has_bound(clause) => {
                let start = given.first().map(|start| start.to_number("the start")).transpose()?;
                let sort = if domain == "reals" { Sort::REAL } else { Sort::INTEGER };
                (
                    if start.is_some() || domain == "naturals" {
                        Sort { sign: Sort::NATURAL.sign, ..sort }
                    } else {
                        sort
                    },
                    start.unwrap_or(0.into()),
                )
            }
            _ => return Err(beyond("run this case")),
        };
        if sort.is_integer() {
            Value::from(start.clone()).to_big("the start")?;
        }
        (0..self.reach)
            .map(|place| {
                meter::spend(20).and_then(|()| start.add(&nth_value(sort, place))).map(Value::from)
            })
            .collect()
    }

    /// From the clause at that place on. If a case decides, its names are left in `seen`.
    fn decides(&mut self, at: usize) -> Result<bool> {
        let syntax = self.question.comprehension;
        let Some(clause) = syntax.clauses.get(self.question.first_clause + at) else {
            return Ok(self.run(&syntax.element)?.truthy()? == self.question.is_any);
        };
        let outer = self.seen.len();
        'items: for item in self.items_of(at, clause)? {
            self.seen.truncate(outer);
            let own = self.bind(clause, item)?;
            self.seen.extend(own);
            for filter in &clause.filters {
                if !self.run(filter)?.truthy()? {
                    continue 'items;
                }
            }
            if self.decides(at + 1)? {
                return Ok(true);
            }
        }
        self.seen.truncate(outer);
        Ok(false)
    }
}

fn has_bound(clause: &Clause) -> bool {
    use crate::lang::syntax::ArgumentKind::Keyword;
    matches!(&clause.source.kind, ExprKind::Call(_, given) if given.iter().any(|argument| matches!(&argument.kind, Keyword(name) if &**name != "start")))
}
