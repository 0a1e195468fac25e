//! Arithmetic on forms.

use super::form::Form;
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::{BinaryOp, UnaryOp};
use crate::lang::value::Value;
use crate::logic::automatic::{BitOp, Formula, Sum, Term};

impl Translator {
    pub fn unary(&mut self, op: UnaryOp, operand: &Form) -> Result<Form> {
        self.each_kind(operand, &mut |this, operand| match op {
            _ if let Form::Known(value) = operand => this.attempt(|| value.unary(op)),
            _ if !operand.is_numeric() => this.fail(Fault::new("this sign needs a number")),
            UnaryOp::Plus => Form::number(this.term(operand)?),
            UnaryOp::Minus => Form::number(this.term(operand)?.negated()),
            UnaryOp::Invert => {
                Ok(Sum::of(-1).minus(&this.integer(operand, "what follows `~`")?).into())
            }
        })
    }

    pub fn binary(&mut self, op: BinaryOp, left: &Form, right: &Form) -> Result<Form> {
        self.each_pair(left, right, |this, left, right| match (left, right) {
            (Form::Known(a), Form::Known(b)) => this.attempt(|| a.binary(op, b)),
            _ if left.is_numeric() && right.is_numeric() => this.on_numbers(op, left, right),
            _ => this.on_sequences(op, left, right),
        })
    }

    fn on_sequences(&mut self, op: BinaryOp, left: &Form, right: &Form) -> Result<Form> {
        let is_scalar = |form: &Form| form.is_numeric() || matches!(form, Form::Known(Value::None));
        match (op, left.sequence_kind(), right) {
            (BinaryOp::Add, Some(kind), _) if right.sequence_kind() == Some(kind) => {
                let joined = [self.entries(left)?, self.entries(right)?].concat();
                self.collection(kind, joined)
            }
            _ if is_scalar(left) && is_scalar(right) => {
                self.fail(Fault::new(format!("`{}` cannot take None", op.symbol())))
            }
            _ => Err(beyond(&format!("use `{}` on such values", op.symbol()))),
        }
    }

    fn on_numbers(&mut self, op: BinaryOp, left: &Form, right: &Form) -> Result<Form> {
        use BinaryOp::*;
        let term = match (op, left.as_known(), right.as_known()) {
            (Add, ..) => self.term(left)?.plus(&self.term(right)?)?,
            (Sub, ..) => self.term(left)?.minus(&self.term(right)?)?,
            (And, ..) => return self.bitwise(BitOp::And, left, right),
            (Or, ..) => return self.bitwise(BitOp::Or, left, right),
            (Xor, ..) => return self.bitwise(BitOp::Xor, left, right),
            (Mul, Some(_), _) => self.scaled(right, left)?,
            (Mul, _, Some(_)) => self.scaled(left, right)?,
            (Div | FloorDiv | Mod, _, Some(divisor)) => return self.divided(op, left, divisor),
            (ShiftLeft | ShiftRight, _, Some(places)) => {
                let shifted = self.integer(left, "what is shifted")?.into();
                let factor = self.attempt(|| Value::Int(1).binary(ShiftLeft, places))?;
                return self.binary(
                    if op == ShiftLeft { Mul } else { FloorDiv },
                    &shifted,
                    &factor,
                );
            }
            (Pow, _, Some(Value::Int(1))) => self.term(left)?,
            (Pow, Some(Value::Int(-1)), _) => {
                let exponent = self.integer(right, "this exponent")?;
                let even = self.terms.quotient(&exponent, &2.into())?.times(&2.into());
                let is_even = self.terms.is_zero(&exponent.minus(&even))?;
                self.terms.choice(is_even, Sum::of(1), Sum::of(-1))?.into()
            }
            _ if let Some(few) = self.enumerated(right)? => return self.binary(op, left, &few),
            _ if let Some(few) = self.enumerated(left)? => return self.binary(op, &few, right),
            (Mul, ..) => return Err(beyond("multiply two variables")),
            (Div | FloorDiv | Mod, ..) => return Err(beyond("divide by a variable")),
            (Pow, _, Some(_)) => return Err(beyond("raise a variable to a power")),
            _ => return Err(beyond("use a variable as an exponent, except through `is_power`")),
        };
        Form::number(term)
    }

    fn scaled(&mut self, form: &Form, factor: &Form) -> Result<Term> {
        self.term(form)?.times(&self.term(factor)?)?.ok_or_else(|| beyond("multiply two variables"))
    }

    fn divided(&mut self, op: BinaryOp, dividend: &Form, divisor: &Value) -> Result<Form> {
        let reciprocal = self.attempt(|| Value::Int(1).binary(BinaryOp::Div, divisor))?;
        let ratio = self.binary(BinaryOp::Mul, dividend, &reciprocal)?;
        if op == BinaryOp::Div {
            return Ok(ratio);
        }
        let quotient = self.floor(&ratio)?;
        if op == BinaryOp::FloorDiv {
            return Ok(quotient);
        }
        let multiple = self.binary(BinaryOp::Mul, &quotient, &Form::Known(divisor.clone()))?;
        self.binary(BinaryOp::Sub, dividend, &multiple)
    }

    pub fn floor(&mut self, form: &Form) -> Result<Form> {
        self.each_kind(form, &mut |this, form| {
            if !form.is_numeric() {
                return this.fail(Fault::new("only a number can be rounded"));
            }
            let term = this.term(form)?;
            Ok(this.terms.floor(&term)?.into())
        })
    }

    fn bitwise(&mut self, op: BitOp, left: &Form, right: &Form) -> Result<Form> {
        if let (Some(a), Some(b)) = (left.as_truth(), right.as_truth()) {
            let logic = &mut self.terms.logic;
            return Ok(Form::from(match op {
                BitOp::And => logic.and([a, b]),
                BitOp::Or => logic.or([a, b]),
                BitOp::Xor => !logic.iff(a, b),
            }));
        }
        let what = format!("each side of `{}`", op.symbol());
        let (left, right) = (self.integer(left, &what)?, self.integer(right, &what)?);
        let signs: [Formula; 2] = [self.terms.is_natural(&left)?, self.terms.is_natural(&right)?];
        let is_negative = !self.terms.logic.and(signs);
        self.hazard(is_negative, beyond(&format!("use `{}` on a negative number", op.symbol())));
        Ok(self.terms.bits(op, &left, &right)?.into())
    }
}
