//! Compiles expressions straight to `bool`, for `if`, `while` and filters.

use super::frame::Code;
use super::word::Word;
use super::{Compiler, Frame};
use crate::syntax::{CompareOp, Expr, ExprKind};

/// A bit each for whether less, equal and greater make a comparison true.
#[derive(Clone, Copy)]
struct Orders(u8);

impl Orders {
    fn of(op: CompareOp) -> Option<Self> {
        Some(Self(match op {
            CompareOp::Lt => 0b001,
            CompareOp::Eq => 0b010,
            CompareOp::Le => 0b011,
            CompareOp::Gt => 0b100,
            CompareOp::Ne => 0b101,
            CompareOp::Ge => 0b110,
            _ => return None,
        }))
    }

    #[inline(always)]
    fn hold(self, a: i64, b: i64) -> bool {
        self.0 >> (a.cmp(&b) as i8 + 1) & 1 == 1
    }
}

#[inline(always)]
fn chain(first: &Word, links: &[(Orders, Word)], frame: &Frame) -> Option<bool> {
    let mut left = first.get(frame)?;
    for (orders, next) in links {
        let right = next.get(frame)?;
        if !orders.hold(std::mem::replace(&mut left, right), right) {
            return Some(false);
        }
    }
    Some(true)
}

impl Compiler {
    pub(super) fn condition(&mut self, expr: &Expr) -> Code<bool> {
        let ordinary = self.ordinary_condition(expr);
        let ExprKind::Compare(first, rest) = &expr.kind else { return ordinary };
        let mut link = |(op, next): &(CompareOp, Expr)| Some((Orders::of(*op)?, self.word(next)?));
        let links: Option<Vec<_>> = rest.iter().map(&mut link).collect();
        let (Some(mut links), Some(first)) = (links, self.word(first)) else { return ordinary };
        if links.len() == 1
            && let Some((orders, second)) = links.pop()
        {
            return Code::new(move |frame| match first.get(frame) {
                Some(a) if let Some(b) = second.get(frame) => Ok(orders.hold(a, b)),
                _ => ordinary.run(frame),
            });
        }
        Code::new(move |frame| chain(&first, &links, frame).map_or_else(|| ordinary.run(frame), Ok))
    }

    fn ordinary_condition(&mut self, expr: &Expr) -> Code<bool> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Not(operand) => {
                let operand = self.condition(operand);
                Code::new(move |frame| Ok(!operand.run(frame)?))
            }
            ExprKind::And(left, right) => {
                let (left, right) = (self.condition(left), self.condition(right));
                Code::new(move |frame| Ok(left.run(frame)? && right.run(frame)?))
            }
            ExprKind::Or(left, right) => {
                let (left, right) = (self.condition(left), self.condition(right));
                Code::new(move |frame| Ok(left.run(frame)? || right.run(frame)?))
            }
            ExprKind::Compare(first, rest) if let [(op, second)] = &rest[..] => {
                let (left, right) = (self.expression(first), self.expression(second));
                macro_rules! for_each_of {
                    ($($op:ident)*) => {
                        match op {
                            $(CompareOp::$op => Code::new(move |frame| {
                                left.with_both(&right, frame, span, |a, b| a.compare(CompareOp::$op, b))
                            }),)*
                        }
                    };
                }
                for_each_of!(Eq Ne Lt Le Gt Ge In NotIn Is IsNot)
            }
            ExprKind::Compare(first, rest) => {
                let first = self.expression(first);
                let rest: Vec<_> =
                    rest.iter().map(|(op, next)| (*op, self.expression(next))).collect();
                Code::new(move |frame| {
                    let mut left = first.run(frame)?;
                    for (op, next) in &rest {
                        let right = next.run(frame)?;
                        if !left.compare(*op, &right).map_err(|fault| fault.at(span))? {
                            return Ok(false);
                        }
                        std::mem::replace(&mut left, right).discard();
                    }
                    left.discard();
                    Ok(true)
                })
            }
            _ => {
                let is_optional = self.is_optional(expr);
                let operand = self.expression(expr);
                Code::new(move |frame| {
                    let held = operand.prepare(frame)?;
                    let truth = match operand.view(frame, &held)? {
                        given if is_optional && given.is_lazy() => Ok(true),
                        value => value.truthy().map_err(|fault| fault.at(span)),
                    };
                    held.discard();
                    truth
                })
            }
        }
    }
}
