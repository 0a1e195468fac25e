//! Turns the prover's numbers back into a case of the claim, and runs that case as plain code.

use dashu_int::UBig;

use super::verdict::Unknowns;
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::machine::Question;
use crate::lang::syntax::{Expr, ExprKind, Local, Name};
use crate::lang::value::{Value, journal};
use crate::logic::automatic::{Formula, Sum};
use crate::logic::lower::Route;
use crate::logic::lower::Scope;
use crate::logic::lower::{Form, Kind};
use crate::logic::lower::{Translator, beyond};

/// A trial is only a second opinion, and a huge counterexample would use up any allowance.
pub const TRIAL_STEPS: u64 = 1_000_000;

pub struct Trial {
    /// The names of the clauses, with their values.
    pub example: Vec<(Name, Value)>,
    /// Whether plain evaluation finds that this case ends the search.
    pub decides: Result<bool>,
}

type Bindings = Vec<(Local, Value)>;

impl Translator {
    pub fn try_case(
        &mut self,
        question: &Question,
        mut route: &Route,
        unknowns: &Unknowns,
        point: &[UBig],
    ) -> Result<Trial> {
        let mut bound = Vec::new();
        for (clause, number) in
            question.comprehension.clauses[question.first_clause..].iter().zip(point)
        {
            let next = match route {
                Route::Counted(item, next) => Some((item, &**next)),
                Route::Listed(all) => {
                    usize::try_from(number).ok().and_then(|at| all.get(at)).map(|(a, b)| (a, b))
                }
                Route::End => None,
            };
            let Some((item, next)) = next else { break };
            let (item, mut scope) =
                (self.form_at(item, unknowns, point)?, Scope::of(question.namespace));
            scope.declare_target(&clause.target);
            self.assign(&clause.target, item, &mut scope)?;
            let values =
                scope.locals.iter().map(|l| Some((l.variable.clone(), l.form.as_known()?.clone())));
            bound.push(values.collect::<Option<Bindings>>());
            route = next;
        }
        let decides = meter::with_allowance(TRIAL_STEPS, || run_case(self, question, &bound));
        let example = bound
            .into_iter()
            .flatten()
            .flatten()
            .map(|(local, value)| (local.name().clone(), value));
        Ok(Trial { example: example.collect(), decides })
    }

    /// A known value, unless it holds a function or stands for an error.
    fn form_at(&mut self, form: &Form, unknowns: &Unknowns, point: &[UBig]) -> Result<Form> {
        meter::check_stack()?;
        match form {
            Form::Truth(formula) => {
                Ok(Form::Known(self.holds_at(*formula, unknowns, point)?.into()))
            }
            Form::Number(term) => Form::number(term.map(|sum| self.sum_at(sum, unknowns, point))?),
            Form::Either(test, sides) => {
                let side = usize::from(!self.holds_at(*test, unknowns, point)?);
                self.form_at(&sides[side], unknowns, point)
            }
            Form::Items(kind @ (Kind::Tuple | Kind::List), entries) => {
                let mut items = Vec::new();
                for (is_there, item) in entries.iter() {
                    if self.holds_at(*is_there, unknowns, point)? {
                        items.push(self.form_at(item, unknowns, point)?);
                    }
                }
                self.sequence(*kind, items)
            }
            _ => Ok(form.clone()),
        }
    }

    fn pinned(&mut self, unknowns: &Unknowns, point: &[UBig]) -> Result<Vec<Formula>> {
        let pin = |((_, unknown), value): (&(_, Sum), &UBig)| {
            self.terms.is_zero(&unknown.minus(&Sum::of(value.clone())))
        };
        unknowns.iter().zip(point).map(pin).collect()
    }

    pub fn holds_at(
        &mut self,
        formula: Formula,
        unknowns: &Unknowns,
        point: &[UBig],
    ) -> Result<bool> {
        let parts = [self.pinned(unknowns, point)?, vec![formula]].concat();
        Ok(formula == Formula::TRUE || self.is_satisfiable(unknowns, &parts)?)
    }

    /// A sum may hide a quantifier that no evaluation could finish, so the prover is asked.
    fn sum_at(&mut self, sum: &Sum, unknowns: &Unknowns, point: &[UBig]) -> Result<Sum> {
        if let Some(at) = unknowns.iter().position(|(_, unknown)| unknown == sum) {
            return Ok(Sum::of(point[at].clone()));
        } else if sum.as_constant().is_some() {
            return Ok(sum.clone());
        }
        let (plus, minus) = (self.terms.variable("plus")?, self.terms.variable("minus")?);
        let mut parts = self.pinned(unknowns, point)?;
        parts.push(self.terms.is_zero(&plus.1.minus(&minus.1).minus(sum))?);
        // A sum lacks a value only after an error, which the trial will meet first.
        Ok(match self.least(&[unknowns, &[plus, minus]].concat(), &parts)?.as_deref() {
            Some([.., plus, minus]) => Sum::of(plus.clone()).minus(&Sum::of(minus.clone())),
            _ => Sum::of(0),
        })
    }
}

/// `bound` has the names of each clause, as far as their values are known.
fn run_case(
    translator: &Translator,
    question: &Question,
    bound: &[Option<Bindings>],
) -> Result<bool> {
    let run = |expr: &Expr, seen: &Bindings| {
        let value_of = |local: &Local| {
            question
                .locals
                .iter()
                .chain(seen)
                .rfind(|(known, _)| known == local)
                .map(|(_, v)| v.clone())
        };
        journal::leaving_no_trace(|| {
            translator.engine.evaluate(expr, question.namespace, &value_of)
        })
        .map_err(|fault| fault.at(expr.span))
    };
    let (syntax, mut seen) = (question.comprehension, Bindings::new());
    for (at, clause) in syntax.clauses[question.first_clause..].iter().enumerate() {
        let is_infinite = translator.domain_of(clause, &Scope::of(question.namespace)).is_some();
        match &clause.source.kind {
            ExprKind::Call(_, arguments) if is_infinite => {
                arguments.iter().try_for_each(|argument| run(&argument.value, &seen).map(drop))?;
            }
            _ if is_infinite => {}
            _ => drop(run(&clause.source, &seen)?),
        }
        seen.extend(bound.get(at).cloned().flatten().ok_or_else(|| beyond("run this case"))?);
        for filter in &clause.filters {
            if !run(filter, &seen)?.truthy()? {
                return Ok(false);
            }
        }
    }
    Ok(run(&syntax.element, &seen)?.truthy()? == question.is_any)
}
