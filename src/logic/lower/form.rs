//! Values that depend on quantified variables, and choosing between them.

use std::rc::Rc;

use dashu_int::IBig;

use super::functions::Closure;
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::value::Value;
use crate::logic::automatic::{Formula, Sum, Term};

#[derive(Clone)]
pub enum Form {
    /// The same for all values of the variables. Never a `Value::Truth`.
    Known(Value),
    Truth(Formula),
    Number(Term),
    /// Each item comes with the condition under which it is there at all.
    Items(Kind, Rc<[(Formula, Form)]>),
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
    /// A generator or its like. It can be read only once, so it may not be kept anywhere.
    Stream,
}

#[derive(Clone)]
pub struct Progression {
    pub start: Sum,
    /// `None` for `naturals`.
    pub stop: Option<Sum>,
    pub step: IBig,
}

impl From<Formula> for Form {
    fn from(formula: Formula) -> Self {
        match formula {
            Formula::TRUE | Formula::FALSE => Self::Known((formula == Formula::TRUE).into()),
            _ => Self::Truth(formula),
        }
    }
}

impl From<Sum> for Form {
    fn from(sum: Sum) -> Self {
        match sum.as_constant() {
            Some(constant) => Self::Known(constant.clone().into()),
            None => Self::Number(sum.into()),
        }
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

    pub fn number(term: Term) -> Result<Self> {
        Ok(term.as_number()?.map_or(Self::Number(term), |number| Self::Known(number.into())))
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// The formula of a `bool`.
    pub fn as_truth(&self) -> Option<Formula> {
        match self {
            Self::Truth(formula) => Some(*formula),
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
                start: Sum::of(range.start.to_big("a bound")?),
                stop: Some(Sum::of(range.stop.to_big("a bound")?)),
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
    pub fn choose(&mut self, test: Formula, then: Form, otherwise: Form) -> Result<Form> {
        meter::check_stack()?;
        meter::spend(50)?;
        match (&then, &otherwise) {
            _ if test == Formula::TRUE => return Ok(then),
            _ if test == Formula::FALSE => return Ok(otherwise),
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
            return Ok(self.terms.logic.choose(test, a, b).into());
        }
        if let (Some(a), Some(b)) = (exact_term(&then)?, exact_term(&otherwise)?) {
            return Form::number(self.terms.choose(test, &a, &b)?);
        }
        if let (Some(a), Some(b)) = (then.progression()?, otherwise.progression()?)
            && let (Some(a_stop), Some(b_stop), true) = (a.stop, b.stop, a.step == b.step)
        {
            let start = self.terms.choice(test, a.start, b.start)?;
            let stop = Some(self.terms.choice(test, a_stop, b_stop)?);
            return Ok(Form::Range(Rc::new(Progression { start, stop, step: a.step })));
        }
        if let Some(kind) =
            then.sequence_kind().filter(|&kind| otherwise.sequence_kind() == Some(kind))
            && let (Some(a), Some(b)) = (self.fixed_items(&then)?, self.fixed_items(&otherwise)?)
            && a.len() == b.len()
        {
            let merged =
                a.into_iter().zip(b).map(|(a, b)| Ok((Formula::TRUE, self.choose(test, a, b)?)));
            let merged: Rc<[_]> = merged.collect::<Result<_>>()?;
            merged.iter().try_for_each(|(_, item)| self.keep(item))?;
            return Ok(Form::Items(kind, merged));
        }
        Ok(Form::Either(test, Rc::new([then, otherwise])))
    }

    /// Follows both sides of a test, but no side that is plainly never taken.
    pub fn branch(
        &mut self,
        test: Formula,
        mut side: impl FnMut(&mut Self, bool) -> Result<Form>,
    ) -> Result<Form> {
        let then = self.given(test, |this| side(this, true))?.unwrap_or(Form::Failed);
        let otherwise = self.given(!test, |this| side(this, false))?.unwrap_or(Form::Failed);
        self.choose(test, then, otherwise)
    }

    /// Applies `work` to each kind of value that `form` may be.
    pub fn each_kind(&mut self, form: &Form, work: Case) -> Result<Form> {
        meter::check_stack()?;
        meter::spend(20)?;
        match form {
            Form::Either(test, sides) => {
                self.branch(*test, |this, holds| this.each_kind(&sides[usize::from(!holds)], work))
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
            Form::Truth(holds) => vec![(*holds, true.into()), (!*holds, false.into())],
            Form::Number(term) if let Some(sum) = term.as_sum() => {
                let cases = self.terms.constant_cases(sum)?.into_iter().flatten();
                cases.map(|(test, value)| (test, value.into())).collect()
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
            Form::Number(term) => Ok((!this.terms.equal(term, &Sum::of(0).into())?).into()),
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
            Form::Items(Kind::Tuple | Kind::List, items) => {
                Ok(this.terms.logic.or(items.iter().map(|(is_there, _)| *is_there)).into())
            }
            Form::Range(range) => Ok(this.is_before_stop(range, &range.start)?.into()),
            Form::Truth(_) => Ok(form.clone()),
            _ => Err(beyond("use a function or a generator as a truth")),
        })?;
        Ok(truth.as_truth().unwrap_or(Formula::FALSE))
    }

    /// The term of a numeric form. A `bool` counts as 0 or 1.
    pub fn term(&mut self, form: &Form) -> Result<Term> {
        if let Some(holds) = form.as_truth() {
            return Ok(self.terms.choice(holds, Sum::of(1), Sum::of(0))?.into());
        }
        exact_term(form)?.ok_or_else(|| beyond("compute with a number that is not in Q(√5)"))
    }

    /// The value of a form that must be an integer; wherever it is not, a hazard is recorded.
    pub fn integer(&mut self, form: &Form, what: &str) -> Result<Sum> {
        let complaint = || Fault::new(format!("{what} must be an integer"));
        let whole = self.each_kind(form, &mut |this, form| {
            if !form.is_numeric() {
                return this.fail(complaint());
            }
            let term = this.term(form)?;
            let whole = this.terms.floor(&term)?;
            let is_whole = this.terms.equal(&term, &whole.clone().into())?;
            this.hazard(!is_whole, complaint());
            Ok(whole.into())
        })?;
        Ok(exact_term(&whole)?.and_then(|term| term.as_sum().cloned()).unwrap_or_default())
    }

    pub fn is_before_stop(&mut self, range: &Progression, value: &Sum) -> Result<Formula> {
        let Some(stop) = &range.stop else { return Ok(Formula::TRUE) };
        Ok(!self.terms.is_natural(&value.minus(stop).times(&range.step.signum()))?)
    }
}

/// `None` for a `bool`, which would print differently, and for a number outside Q(√5).
fn exact_term(form: &Form) -> Result<Option<Term>> {
    match form {
        Form::Number(term) => Ok(Some(term.clone())),
        Form::Known(Value::Int(small)) => Ok(Some(Sum::of(*small).into())),
        Form::Known(Value::Number(number)) => Term::constant(number),
        _ => Ok(None),
    }
}
