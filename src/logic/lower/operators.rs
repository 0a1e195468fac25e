//! Arithmetic on forms.

use super::form::Form;
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::{BinaryOp, UnaryOp};
use crate::lang::value::Value;
use crate::logic::automatic::BitOp;
use crate::logic::term::Term;

impl Translator {
    pub fn unary(&mut self, op: UnaryOp, operand: &Form) -> Result<Form> {
        self.each_kind(operand, &mut |this, operand| match op {
            _ if let Form::Known(value) = operand => this.attempt(|| value.unary(op)),
            _ if !operand.is_numeric() => this.fail(Fault::new("this sign needs a number")),
            UnaryOp::Plus => Ok(this.term(operand)?.into()),
            UnaryOp::Minus => Ok((-this.term(operand)?).into()),
            UnaryOp::Invert => Ok((-this.integer(operand, "what follows `~`")?).plus(-1).into()),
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
                let joined = [self.families(left)?, self.families(right)?].concat();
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
        let (a, b) = (self.term(left)?, self.term(right)?);
        let term = match op {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            And => return self.bitwise(BitOp::And, left, right),
            Or => return self.bitwise(BitOp::Or, left, right),
            Xor => return self.bitwise(BitOp::Xor, left, right),
            MatMul => return self.fail(Fault::new("`@` cannot take numbers")),
            _ if a.as_small() != Some(-1)
                && let Some(few) = self.enumerated(right)? =>
            {
                return self.binary(op, left, &few);
            }
            Pow => self.power(&a, &b),
            ShiftLeft | ShiftRight => {
                let shifted = self.integer(left, "what is shifted")?;
                let factor = Term::of(2).power(&self.natural(right, "a shift")?);
                if op == ShiftLeft { shifted * factor } else { shifted.quotient(&factor) }
            }
            Div | FloorDiv | Mod => {
                self.hazard(b.vanishes(), Fault::new("this divides by zero"));
                match op {
                    Div => a * b.inverse(),
                    FloorDiv => a.quotient(&b),
                    _ => a.remainder(&b),
                }
            }
        };
        Ok(term.into())
    }

    pub fn power(&mut self, base: &Term, exponent: &Term) -> Term {
        let twice = exponent * Term::of(2);
        if exponent.as_integer().is_none() && twice.as_integer().is_some() {
            let root = self.root(base);
            return self.power(&root, &twice);
        }
        self.hazard(
            !exponent.equals(&exponent.floor()),
            beyond("raise a number to a power that is no integer"),
        );
        self.hazard(base.vanishes() & !exponent.non_negative(), Fault::new("this divides by zero"));
        base.power(exponent)
    }

    pub fn root(&mut self, square: &Term) -> Term {
        self.hazard(
            !square.non_negative(),
            Fault::new("a negative number has no real square root"),
        );
        square.sqrt()
    }

    fn bitwise(&mut self, op: BitOp, left: &Form, right: &Form) -> Result<Form> {
        if let (Some(a), Some(b)) = (left.as_truth(), right.as_truth()) {
            return Ok(Form::truth(match op {
                BitOp::And => a & b,
                BitOp::Or => a | b,
                BitOp::Xor => !a.equals(&b),
            }));
        }
        let what = format!("each side of `{}`", op.symbol());
        let (left, right) = (self.integer(left, &what)?, self.integer(right, &what)?);
        if op == BitOp::And
            && right
                .as_small()
                .is_some_and(|mask| (0..1 << 32).contains(&mask) && mask & (mask + 1) == 0)
        {
            return Ok(left.remainder(&right.plus(1)).into());
        }
        let is_negative = !(left.non_negative() & right.non_negative());
        self.hazard(is_negative, beyond(&format!("use `{}` on a negative number", op.symbol())));
        Ok(left.bitwise(op, &right).into())
    }
}
