//! Compiles tests straight to jumps.

use super::compiler::Compiler;
use super::*;
use crate::lang::syntax::{CompareOp, Expr, ExprKind};

impl Compiler {
    /// Gives the jumps that are taken if the truth of `test` is `when`.
    pub fn jump_if(&mut self, test: &Expr, when: bool) -> Vec<Label> {
        self.within(test.span, |this| match &test.kind {
            ExprKind::Bool(truth) => Vec::from_iter((*truth == when).then(|| this.jump())),
            ExprKind::Not(operand) => this.jump_if(operand, !when),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let settles = matches!(test.kind, ExprKind::Or(..));
                let early = this.jump_if(left, settles);
                let late = this.jump_if(right, when);
                if settles == when {
                    return [early, late].concat();
                }
                this.land(early);
                late
            }
            ExprKind::Compare(first, rest) => this.chain(first, rest, when),
            _ => {
                let lazy = this.laziness(test);
                let test = this.operand(test);
                vec![this.emit(Op::JumpIf { when, lazy, test, target: 0 })]
            }
        })
    }

    /// In a function, a variable, an item or an attribute may hold `None` in place of a function.
    pub fn laziness(&self, test: &Expr) -> Lazy {
        let is_holder = match &test.kind {
            ExprKind::Name(var) => var.local().is_some(),
            kind => {
                matches!(kind, ExprKind::Index(..) | ExprKind::Attribute(..) | ExprKind::Named(..))
            }
        };
        if is_holder && self.setting.in_function { Lazy::Allowed } else { Lazy::Refused }
    }

    fn chain(&mut self, first: &Expr, rest: &[(CompareOp, Expr)], when: bool) -> Vec<Label> {
        let mut left = self.operand(first);
        let mut fails = Vec::new();
        let mut taken = Vec::new();
        for (at, (op, next)) in rest.iter().enumerate() {
            let right = self.operand(next);
            let is_none = matches!(next.kind, ExprKind::None);
            let is_last = at + 1 == rest.len();
            let jump = self.compare(*op, [left, right], is_none, is_last && when);
            if is_last || !when { &mut taken } else { &mut fails }.push(jump);
            left = right;
        }
        self.land(fails);
        taken
    }

    pub fn compare(
        &mut self,
        op: CompareOp,
        [a, b]: [Operand; 2],
        b_is_none: bool,
        when: bool,
    ) -> Label {
        let target = 0;
        let order = |holds: u8| Op::JumpOrder {
            op,
            when,
            orders: if when { holds } else { !holds },
            a,
            b,
            target,
        };
        let op = match op {
            CompareOp::Lt => order(0b001),
            CompareOp::Le => order(0b011),
            CompareOp::Gt => order(0b100),
            CompareOp::Ge => order(0b110),
            CompareOp::Eq | CompareOp::Ne => {
                Op::JumpEqual { op, if_equal: when == (op == CompareOp::Eq), a, b, target }
            }
            CompareOp::In | CompareOp::NotIn => {
                Op::JumpIn { when: when == (op == CompareOp::In), item: a, among: b, target }
            }
            _ if b_is_none => Op::JumpNone { when: when == (op == CompareOp::Is), test: a, target },
            _ => {
                let to = self.temporary();
                self.emit(Op::Compare { op, to, a, b });
                Op::JumpIf { when, lazy: Lazy::Refused, test: to.into(), target }
            }
        };
        self.emit(op)
    }
}
