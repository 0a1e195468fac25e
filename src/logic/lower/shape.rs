//! What stays the same among the arguments, or the results, of the calls in a recursion.

use std::rc::Rc;

use super::Translator;
use super::form::{Form, Kind};
use crate::base::fault::Result;
use crate::lang::value::Value;
use crate::logic::term::{Sort, Term};

#[derive(Clone)]
pub enum Shape {
    Fixed(Form),
    /// It never mixes with numbers, since code can tell `True` from 1.
    Truth,
    Number(Sort),
    Tuple(Vec<Shape>),
}

impl Form {
    /// Tells one function from another. It is 0 for anything else.
    pub fn identity(&self) -> usize {
        match self {
            Self::Closure(closure) => Rc::as_ptr(closure).addr(),
            Self::Known(value) if value.is_callable() => value.address().unwrap_or_default(),
            _ => 0,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => {
                let is_plain = a.is_flat() && b.is_flat()
                    || matches!(
                        (a, b),
                        (Value::Str(_), Value::Str(_)) | (Value::Number(_), Value::Number(_))
                    );
                a.address().is_some_and(|at| b.address() == Some(at))
                    || is_plain && a.as_bool() == b.as_bool() && a.equals(b).unwrap_or(false)
            }
            _ => self.identity() != 0 && self.identity() == other.identity(),
        }
    }

    /// Those of a tuple whose length does not vary.
    fn fields(&self) -> Option<Vec<Self>> {
        let fixed = |(is_there, item): &(Term, Self)| is_there.is_true().then(|| item.clone());
        match self {
            Self::Items(Kind::Tuple, items) => items.iter().map(fixed).collect(),
            Self::Known(Value::Tuple(items)) if items.class().is_none() => {
                items.iter().map(|item| Self::known(item.clone()).ok()).collect()
            }
            _ => None,
        }
    }
}

impl Shape {
    /// The same with no number fixed. `None` if it holds anything but numbers and tuples.
    pub fn loosened(&self) -> Option<Self> {
        match self {
            Self::Fixed(form) if let Some(fields) = form.fields() => {
                Self::Tuple(fields.into_iter().map(Self::Fixed).collect()).loosened()
            }
            Self::Fixed(form) if form.as_truth().is_some() => Some(Self::Truth),
            Self::Fixed(Form::Known(value)) => {
                Some(Self::Number(Term::of_number(&value.as_number()?)?.sort()))
            }
            Self::Fixed(_) => None,
            Self::Truth | Self::Number(_) => Some(self.clone()),
            Self::Tuple(fields) => {
                fields.iter().map(Self::loosened).collect::<Option<_>>().map(Self::Tuple)
            }
        }
    }

    pub fn of(form: &Form) -> Option<Self> {
        match form {
            Form::Known(_) | Form::Closure(_) => Some(Self::Fixed(form.clone())),
            Form::Truth(_) => Some(Self::Truth),
            Form::Number(term) => Some(Self::Number(term.sort())),
            Form::Either(_, sides) => Self::of(&sides[0])?.with(&Self::of(&sides[1])?)?.loosened(),
            _ => form.fields()?.iter().map(Self::of).collect::<Option<_>>().map(Self::Tuple),
        }
    }

    /// The narrowest shape that holds both.
    pub fn with(&self, other: &Self) -> Option<Self> {
        let fields = |shape: &Self| match shape {
            Self::Tuple(fields) => Some(fields.clone()),
            Self::Fixed(form) => Some(form.fields()?.into_iter().map(Self::Fixed).collect()),
            Self::Truth | Self::Number(_) => None,
        };
        match (self, other) {
            (Self::Fixed(a), Self::Fixed(b)) if a.is_same(b) => Some(self.clone()),
            _ if let (Some(a), Some(b)) = (fields(self), fields(other)) => {
                let both =
                    (a.len() == b.len()).then(|| a.iter().zip(&b).map(|(a, b)| a.with(b)))?;
                both.collect::<Option<_>>().map(Self::Tuple)
            }
            _ => match (self.loosened()?, other.loosened()?) {
                (Self::Truth, Self::Truth) => Some(Self::Truth),
                (Self::Number(a), Self::Number(b)) => Some(Self::Number(a.with(b))),
                _ => None,
            },
        }
    }

    /// Those of its numbers that are not fixed.
    pub fn sorts(&self) -> Vec<Sort> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Truth => vec![Sort::TRUTH],
            Self::Number(sort) => vec![*sort],
            Self::Tuple(fields) => fields.iter().flat_map(Self::sorts).collect(),
        }
    }
}

impl Translator {
    /// The numbers of a form that has the shape.
    pub fn flattened(&mut self, shape: &Shape, form: &Form) -> Result<Vec<Term>> {
        match shape {
            Shape::Fixed(_) => Ok(Vec::new()),
            Shape::Truth | Shape::Number(_) => Ok(vec![self.term(form)?]),
            Shape::Tuple(fields) => {
                let mut all = Vec::new();
                for (at, shape) in fields.iter().enumerate() {
                    let field = self.index(form, &Form::Known(at.into()))?;
                    all.extend(self.flattened(shape, &field)?);
                }
                Ok(all)
            }
        }
    }

    pub fn shaped(&mut self, shape: &Shape, next: &mut dyn FnMut() -> Term) -> Result<Form> {
        match shape {
            Shape::Fixed(form) => Ok(form.clone()),
            Shape::Truth => Ok(Form::truth(next().truth())),
            Shape::Number(_) => Ok(next().into()),
            Shape::Tuple(fields) => {
                let fields =
                    fields.iter().map(|shape| self.shaped(shape, next)).collect::<Result<_>>()?;
                self.sequence(Kind::Tuple, fields)
            }
        }
    }
}
