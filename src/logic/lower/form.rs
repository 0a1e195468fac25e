//! Values that depend on quantified variables, and choosing between them.

use std::rc::Rc;

use dashu_int::IBig;

use super::families::Family;
use super::functions::Closure;
use super::{Translator, beyond, mind_height};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::value::Value;
use crate::logic::term::{Formula, Term};
use crate::number::Number;

#[derive(Clone)]
pub enum Form {
    /// The same for all values of the variables. Never a `Value::Truth`.
    Known(Value),
    Truth(Formula),
    Number(Term),
    /// Each item comes with the condition under which it is there at all.
    Items(Kind, Rc<[(Formula, Form)]>),
    /// Among items only: many of them, for a variable number of rounds.
    Family(Rc<Family>),
    Range(Rc<Progression>),
    Closure(Rc<Closure>),
    /// One of two values of unlike kinds.
    Either(Formula, Rc<[Form; 2]>),
    /// A local name with no value yet.
    Unset,
    /// What follows an error. A hazard covers wherever it is reached, so it may stand for anything.
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tuple,
    List,
    /// It has no order, and may name a member twice.
    Set,
    /// A generator or its like. It can be read only once, so it may not be kept anywhere.
    Stream,
}

#[derive(Clone)]
pub struct Progression {
    pub start: Term,
    /// `None` for `naturals`.
    pub stop: Option<Term>,
    pub step: IBig,
}

impl Progression {
    pub fn item(&self, place: &Term) -> Term {
        &self.start + place * Term::of(self.step.clone())
    }

    /// The number of its items, or else a number below 1 if it has none.
    pub fn count(&self) -> Option<Term> {
        Some(-(&self.start - self.stop.as_ref()?).quotient(&Term::of(self.step.clone())))
    }

    pub fn is_before_stop(&self, value: &Term) -> Formula {
        match &self.stop {
            Some(stop) if self.step > IBig::ZERO => value.below(stop),
            Some(stop) => stop.below(value),
            None => true.into(),
        }
    }
}

impl From<Term> for Form {
    fn from(term: Term) -> Self {
        term.as_constant()
            .map_or(Self::Number(term), |constant| Self::Known(Number::from(constant).into()))
    }
}

impl Form {
    pub fn known(value: Value) -> Result<Self> {
        match &value {
            Value::Truth(truth) if truth.is_tested() => {
                Err(beyond("use a truth that is only tested"))
            }
            _ => value.plain().map(Self::Known),
        }
    }

    pub fn truth(formula: Formula) -> Self {
        formula.as_bool().map_or(Self::Truth(formula), |holds| Self::Known(holds.into()))
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// The formula of a `bool`.
    pub fn as_truth(&self) -> Option<Formula> {
        match self {
            Self::Truth(formula) => Some(formula.clone()),
            Self::Known(known) if let Some(holds) = known.as_bool() => Some(holds.into()),
            _ => None,
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(
            self,
            Self::Truth(_)
                | Self::Number(_)
                | Self::Known(Value::False | Value::True | Value::Int(_) | Value::Number(_))
        )
    }

    pub fn may_be_set(&self) -> bool {
        match self {
            Self::Either(_, sides) => sides.iter().any(Self::may_be_set),
            _ => matches!(self, Self::Items(Kind::Set, _)),
        }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self, Self::Closure(_)) || self.as_known().is_some_and(Value::is_callable)
    }

    /// Whether it is a tuple or a list, and which.
    pub fn sequence_kind(&self) -> Option<Kind> {
        match self {
            Self::Known(own) if own.class().is_some() => None,
            Self::Known(Value::Tuple(_)) | Self::Items(Kind::Tuple, _) => Some(Kind::Tuple),
            Self::Known(Value::List(_)) | Self::Items(Kind::List, _) => Some(Kind::List),
            _ => None,
        }
    }

    pub fn progression(&self) -> Result<Option<Progression>> {
        Ok(match self {
            Self::Range(progression) => Some((**progression).clone()),
            Self::Known(Value::Range(range)) => Some(Progression {
                start: Term::of(range.start.to_big("a bound")?),
                stop: Some(Term::of(range.stop.to_big("a bound")?)),
                step: range.step.to_big("a step")?,
            }),
            _ => None,
        })
    }
}

/// Work that is done once for each case of a value.
pub type Case<'a> = &'a mut dyn FnMut(&mut Translator, &Form) -> Result<Form>;

impl Translator {
    /// `then` where `test` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, test: &Formula, then: Form, otherwise: Form) -> Result<Form> {
        meter::check_stack()?;
        meter::spend(50)?;
        match (&then, &otherwise) {
            _ if test.is_true() => return Ok(then),
            _ if test.is_false() => return Ok(otherwise),
            (_, Form::Failed) | (Form::Unset, Form::Unset) => return Ok(then),
            (Form::Failed, _) => return Ok(otherwise),
            (Form::Known(a), Form::Known(b))
                if a.address().is_some_and(|at| b.address() == Some(at)) =>
            {
                return Ok(then);
            }
            (Form::Closure(a), Form::Closure(b)) if Rc::ptr_eq(a, b) => return Ok(then),
            (Form::Either(a, x), Form::Either(b, y)) if a == b && Rc::ptr_eq(x, y) => {
                return Ok(then);
            }
            (Form::Items(_, a), Form::Items(_, b)) if Rc::ptr_eq(a, b) => return Ok(then),
            _ => {}
        }
        if let (Some(a), Some(b)) = (then.as_truth(), otherwise.as_truth()) {
            return Ok(Form::truth(Term::choose(test, &a, &b)));
        }
        if let (Some(a), Some(b)) = (exact_term(&then), exact_term(&otherwise)) {
            return mind_height(&a)
                .and(mind_height(&b))
                .map(|()| Term::choose(test, &a, &b).into());
        }
        if let (Some(a), Some(b)) = (then.progression()?, otherwise.progression()?)
            && let (Some(a_stop), Some(b_stop), true) = (a.stop, b.stop, a.step == b.step)
        {
            let start = Term::choose(test, &a.start, &b.start);
            let stop = Some(Term::choose(test, &a_stop, &b_stop));
            return Ok(Form::Range(Rc::new(Progression { start, stop, step: a.step })));
        }
        if let Some(kind) =
            then.sequence_kind().filter(|&kind| otherwise.sequence_kind() == Some(kind))
            && let (Some(a), Some(b)) = (self.fixed_items(&then)?, self.fixed_items(&otherwise)?)
            && a.len() == b.len()
        {
            let merged = a
                .into_iter()
                .zip(b)
                .map(|(a, b)| Ok((Formula::from(true), self.choose(test, a, b)?)));
            let merged: Rc<[_]> = merged.collect::<Result<_>>()?;
            merged.iter().try_for_each(|(_, item)| self.keep(item))?;
            return Ok(Form::Items(kind, merged));
        }
        Ok(Form::Either(test.clone(), Rc::new([then, otherwise])))
    }

    /// Follows both sides of a test, but no side that is plainly never taken.
    pub fn branch(
        &mut self,
        test: &Formula,
        mut side: impl FnMut(&mut Self, bool) -> Result<Form>,
    ) -> Result<Form> {
        let then = self.given(test, |this| side(this, true))?.unwrap_or(Form::Failed);
        let otherwise = self.given(&!test, |this| side(this, false))?.unwrap_or(Form::Failed);
        self.choose(test, then, otherwise)
    }

    /// Applies `work` to each kind of value that `form` may be.
    pub fn each_kind(&mut self, form: &Form, work: Case) -> Result<Form> {
        meter::check_stack()?;
        meter::spend(20)?;
        match form {
            Form::Either(test, sides) => {
                self.branch(test, |this, holds| this.each_kind(&sides[usize::from(!holds)], work))
            }
            Form::Failed => Ok(Form::Failed),
            Form::Unset => self.fail(Fault::new("this name is read before it has a value")),
            _ => work(self, form),
        }
    }

    pub fn each_pair(
        &mut self,
        left: &Form,
        right: &Form,
        mut work: impl FnMut(&mut Self, &Form, &Form) -> Result<Form>,
    ) -> Result<Form> {
        self.each_kind(left, &mut |this, left| {
            this.each_kind(right, &mut |this, right| work(this, left, right))
        })
    }

    /// The same value as a choice between known ones, if it takes only a few.
    pub fn enumerated(&mut self, form: &Form) -> Result<Option<Form>> {
        let cases: Vec<(Formula, Value)> = match form {
            Form::Truth(holds) => vec![(holds.clone(), true.into()), (!holds, false.into())],
            Form::Number(term) => {
                let cases = term.few_values().into_iter().flatten();
                cases.map(|(test, value)| (test, Number::from(value).into())).collect()
            }
            _ => Vec::new(),
        };
        let mut cases = cases.into_iter().rev();
        let Some((_, last)) = cases.next() else { return Ok(None) };
        let either = |rest, (test, value)| Form::Either(test, Rc::new([Form::Known(value), rest]));
        Ok(Some(cases.fold(Form::Known(last), either)))
    }

    /// What `if` makes of it.
    pub fn truth(&mut self, form: &Form) -> Result<Formula> {
        let truth = self.each_kind(form, &mut |this, form| match form {
            Form::Number(term) => Ok(Form::truth(term.truth())),
            Form::Items(Kind::Tuple, items)
                if items.len() > 1 && items.iter().all(|(_, item)| item.as_truth().is_some()) =>
            {
                Err(beyond("use a tuple of truths as a truth").help("join the parts with `and`"))
            }
            Form::Known(Value::Tuple(items))
                if items.len() > 1 && items.iter().all(|item| item.as_bool().is_some()) =>
            {
                Err(beyond("use a tuple of truths as a truth").help("join the parts with `and`"))
            }
            Form::Known(value) => this.attempt(|| value.truthy().map(Value::from)),
            Form::Items(Kind::Tuple | Kind::List | Kind::Set, _) => {
                this.has_item(form, &mut |_, _| Ok(true.into())).map(Form::truth)
            }
            Form::Range(range) => Ok(Form::truth(range.is_before_stop(&range.start))),
            Form::Truth(_) => Ok(form.clone()),
            _ => Err(beyond("use a function or a generator as a truth")),
        })?;
        Ok(truth.as_truth().unwrap_or(Formula::from(false)))
    }

    /// The term of a form that must be a number. A `bool` counts as 0 or 1.
    pub fn term(&mut self, form: &Form) -> Result<Term> {
        if let Some(term) = form.as_truth().or_else(|| exact_term(form)) {
            return Ok(term);
        }
        let number = self.each_kind(form, &mut |this, form| match form {
            Form::Known(Value::Number(_)) if exact_term(form).is_none() => {
                Err(beyond("compute with a number that it knows only as an interval"))
            }
            _ if form.is_numeric() => this.term(form).map(Form::from),
            Form::Known(other)
                if other.class().is_none()
                    && !matches!(other, Value::Infinity(_) | Value::Object(_)) =>
            {
                this.fail(Fault::new("this must be a number"))
            }
            _ => Err(beyond("use this as a number")),
        })?;
        Ok(exact_term(&number).unwrap_or_default())
    }

    /// The value of a form that must be an integer; wherever it is not, a hazard is recorded.
    pub fn integer(&mut self, form: &Form, what: &str) -> Result<Term> {
        let term = self.term(form)?;
        self.hazard(!term.equals(&term.floor()), Fault::new(format!("{what} must be an integer")));
        Ok(term.floor())
    }

    pub fn natural(&mut self, form: &Form, what: &str) -> Result<Term> {
        let term = self.integer(form, what)?;
        self.hazard(!term.non_negative(), Fault::new(format!("{what} must not be negative")));
        Ok(term)
    }
}

/// `None` for a `bool`, which would print differently, and for an interval.
fn exact_term(form: &Form) -> Option<Term> {
    match form {
        Form::Number(term) => Some(term.clone()),
        Form::Known(Value::Int(small)) => Some(Term::of(*small)),
        Form::Known(Value::Number(number)) => Term::of_number(number),
        _ => None,
    }
}
