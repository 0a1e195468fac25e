//! The exact value of a term at a point.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::term::{Atom, Binder, Definition, Kind, Term, Variable};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::number::Number;

/// How far it looks for a case against a quantifier that has no bound.
const GLIMPSE: i64 = 40;

/// Remembers calls and partial sums from one point to the next.
#[derive(Default)]
pub struct Evaluator {
    values: Vec<(Variable, Number)>,
    /// The function whose body is running.
    running: Option<Definition>,
    calls: FxHashMap<(Definition, Vec<RBig>), Number>,
    /// By the body and the values of its variables.
    partial: FxHashMap<(bool, Term, Vec<RBig>), Vec<Number>>,
    opened: FxHashMap<Atom, (Variable, Term)>,
    /// The atoms with parts, at the present point.
    known: FxHashMap<Atom, Number>,
}

fn no_value() -> Fault {
    Fault::unknown("the prover cannot evaluate this")
}

impl Evaluator {
    pub fn value(
        &mut self,
        term: &Term,
        variables: &[Variable],
        values: &[Number],
    ) -> Result<Number> {
        self.values = variables.iter().cloned().zip(values.iter().cloned()).collect();
        self.known.clear();
        self.running = None;
        self.term(term)
    }

    pub fn holds(
        &mut self,
        formula: &Term,
        variables: &[Variable],
        values: &[Number],
    ) -> Result<bool> {
        Ok(self.value(formula, variables, values)?.sign()?.is_ne())
    }

    fn term(&mut self, term: &Term) -> Result<Number> {
        meter::check_stack()?;
        let mut total = Number::from(0);
        for (monomial, factor) in term.parts() {
            meter::spend(12 + 12 * monomial.len())?;
            let mut product = Number::from(factor.clone());
            for (atom, exponent) in monomial {
                let value = self.atom(atom)?;
                product = product.mul(&if *exponent == 1 {
                    value
                } else {
                    value.pow(&i64::from(*exponent).into())?
                })?;
            }
            total = total.add(&product)?;
        }
        Ok(total)
    }

    fn is_true(&mut self, formula: &Term) -> Result<bool> {
        Ok(self.term(formula)?.sign()?.is_ne())
    }

    fn atom(&mut self, atom: &Atom) -> Result<Number> {
        if let Some(own) = atom.as_variable() {
            let found = self.values.iter().rfind(|(variable, _)| variable == own);
            return found.map(|(_, value)| value.clone()).ok_or_else(no_value);
        } else if atom.height() < 4 {
            return self.compute(atom);
        } else if let Some(known) = self.known.get(atom) {
            return Ok(known.clone());
        }
        let value = self.compute(atom)?;
        self.known.insert(atom.clone(), value.clone());
        Ok(value)
    }

    fn compute(&mut self, atom: &Atom) -> Result<Number> {
        let truth = |holds: bool| Number::from(i64::from(holds));
        Ok(match (atom.kind(), atom.parts()) {
            (Kind::Binder(binder), _) => self.binder(*binder, atom)?,
            (Kind::Call, _) if let Some((definition, arguments)) = atom.as_call() => {
                self.call(definition, arguments)?
            }
            (Kind::Unknown(0, _), arguments) => {
                self.call(self.running.clone().ok_or_else(no_value)?, arguments)?
            }
            (Kind::If, [test, a, b]) => {
                let side = if self.is_true(test)? { a } else { b };
                self.term(side)?
            }
            (Kind::And, parts) => {
                let fails = parts
                    .iter()
                    .map(|part| self.is_true(part))
                    .find(|holds| !matches!(holds, Ok(true)));
                truth(fails.transpose()?.is_none())
            }
            (Kind::Zero, [a]) => truth(self.term(a)?.sign()?.is_eq()),
            (Kind::NonNegative, [a]) => truth(self.term(a)?.sign()?.is_ge()),
            (kind, parts) => operate(
                kind,
                &parts.iter().map(|part| self.term(part)).collect::<Result<Vec<_>>>()?,
            )?,
        })
    }

    fn call(&mut self, definition: Definition, arguments: &[Term]) -> Result<Number> {
        let values =
            arguments.iter().map(|argument| self.term(argument)).collect::<Result<Vec<_>>>()?;
        let key = values
            .iter()
            .map(Number::to_rational)
            .collect::<Option<_>>()
            .map(|key| (definition.clone(), key));
        meter::spend(40)?;
        if let Some(known) = key.as_ref().and_then(|key| self.calls.get(key)) {
            return Ok(known.clone());
        }
        let own = definition.parameters().iter().cloned().zip(values).collect();
        let outer = (
            std::mem::replace(&mut self.values, own),
            std::mem::take(&mut self.known),
            self.running.replace(definition.clone()),
        );
        let value = self
            .is_true(definition.guard())
            .and_then(|passes| if passes { self.term(definition.body()) } else { Ok(0.into()) });
        (self.values, self.known, self.running) = outer;
        let value = value?;
        self.calls.extend(key.map(|key| (key, value.clone())));
        Ok(value)
    }

    fn body_at(&mut self, variable: &Variable, value: IBig, body: &Term) -> Result<Number> {
        self.values.push((variable.clone(), Number::Int(value)));
        let outer = std::mem::take(&mut self.known);
        let result = self.term(body);
        self.known = outer;
        self.values.pop();
        result
    }

    fn binder(&mut self, binder: Binder, atom: &Atom) -> Result<Number> {
        let (variable, body) =
            self.opened.entry(atom.clone()).or_insert_with(|| atom.opened(0)).clone();
        let (low, high) = match (binder, atom.count()) {
            (_, Some(count)) => return self.series(atom, count, &variable, &body),
            (Binder::Least, _) => (Some(IBig::ZERO), None),
            _ => self.bounds(&variable, &body)?,
        };
        let is_whole = variable.sort.is_integer() && low.is_some() && high.is_some();
        let mut value = low.unwrap_or_else(|| high.clone().unwrap_or_default() - GLIMPSE / 2);
        let last = high.unwrap_or_else(|| &value + GLIMPSE);
        while value <= last || binder == Binder::Least {
            let holds = self.body_at(&variable, value.clone(), &body)?.sign()?.is_ne();
            match binder {
                Binder::Least if holds => return Ok(Number::Int(value)),
                Binder::All(sort) if !holds && Term::of(value.clone()).sort().is_within(sort) => {
                    return Ok(0.into());
                }
                _ => value += 1,
            }
        }
        if is_whole { Ok(1.into()) } else { Err(no_value()) }
    }

    /// Integers outside which the body of a quantifier plainly holds.
    fn bounds(&mut self, variable: &Variable, body: &Term) -> Result<(Option<IBig>, Option<IBig>)> {
        let mut low = Term::from(variable).is_natural().then_some(IBig::ZERO);
        let mut high: Option<IBig> = None;
        let own = variable.atom();
        for condition in (!body).conjuncts() {
            let Some((atom, affirms)) = condition.as_literal() else { continue };
            let is_equation = *atom.kind() == Kind::Zero && affirms;
            let gap =
                atom.parts().first().filter(|_| is_equation || *atom.kind() == Kind::NonNegative);
            let linear = gap
                .and_then(|gap| gap.linear_in(&own))
                .filter(|(_, rest)| !rest.mentions(variable));
            let Some((slope, rest)) = linear else { continue };
            let edge = self.term(&rest)?.div(&Number::from(-&slope))?;
            let is_lower = (slope > RBig::ZERO) == affirms;
            if is_lower || is_equation {
                low = low.max(Some(edge.ceil()?));
            }
            if !is_lower || is_equation {
                high = high.into_iter().chain([edge.floor()?]).min();
            }
            if low.is_some() && high.is_some() {
                break;
            }
        }
        Ok((low, high))
    }

    fn series(
        &mut self,
        atom: &Atom,
        count: &Term,
        variable: &Variable,
        body: &Term,
    ) -> Result<Number> {
        let is_sum = atom.binder() == Some(Binder::Sum);
        let count =
            usize::try_from(self.term(count)?.floor()?.max(IBig::ZERO)).map_err(|_| no_value())?;
        let whole = &atom.parts()[1];
        let value_of =
            |own: &Variable| self.values.iter().rfind(|(outer, _)| outer == own)?.1.to_rational();
        let around: Option<Vec<_>> = whole.variables().iter().map(value_of).collect();
        // Inside a function the same body may mean another thing.
        let key =
            around.filter(|_| self.running.is_none()).map(|around| (is_sum, whole.clone(), around));
        let known = key.as_ref().and_then(|key| self.partial.remove(key));
        let mut partial = known.unwrap_or_else(|| vec![Number::from(i64::from(!is_sum))]);
        for index in partial.len() - 1..count {
            let next = self.body_at(variable, index.into(), body)?;
            partial.push(if is_sum {
                partial[index].add(&next)?
            } else {
                partial[index].mul(&next)?
            });
        }
        let value = partial[count].clone();
        if self.partial.len() > 64 {
            self.partial.clear();
        }
        self.partial.extend(key.map(|key| (key, partial)));
        Ok(value)
    }
}

fn operate(kind: &Kind, values: &[Number]) -> Result<Number> {
    let zero = || Ok(Number::from(0));
    match (kind, values) {
        (Kind::Times, [a, b]) => a.mul(b),
        (Kind::Floor, [a]) => a.floor().map(Number::Int),
        (Kind::Remainder, [a, b]) if !b.is_zero() => a.modulo(b),
        (Kind::Inverse, [a]) if a.sign()?.is_eq() => zero(),
        (Kind::Inverse, [a]) => Number::from(1).div(a),
        (Kind::Sqrt, [a]) if a.sign()? == Ordering::Less => zero(),
        (Kind::Sqrt, [a]) => a.sqrt(),
        (Kind::Power, [a, b]) if a.sign()?.is_eq() => Ok(i64::from(b.is_zero()).into()),
        (Kind::Power, [a, b]) => a.pow(b),
        _ => {
            let parts = values.iter().map(Term::of_number).collect::<Option<Vec<_>>>();
            let value = parts.and_then(|parts| Term::apply(kind, &parts)?.as_constant());
            value.map(Number::from).ok_or_else(no_value)
        }
    }
}
