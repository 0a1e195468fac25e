//! Compiles calls.

use super::compiler::{Compiler, Setting};
use super::expressions::Use;
use super::*;
use crate::lang::syntax::{Argument, ArgumentKind, ComprehensionKind, Expr, ExprKind};

impl Compiler {
    pub fn call(&mut self, to: Register, callee: &Expr, arguments: &[Argument], usage: Use) {
        let name = callee.as_var().map_or("", |var| &var.name);
        if let [Argument { kind: ArgumentKind::Positional, value }] = arguments {
            if matches!(name, "all" | "any") {
                return self.quantifier(to, callee, value, usage);
            }
            if let ExprKind::Comprehension(cases) = &value.kind
                && cases.kind == ComprehensionKind::Generator
                && !cases.is_lazy
                && !name.is_empty()
            {
                return self.fold(to, callee, cases);
            }
        }
        let is_outcome = usage == Use::Outcome;
        let is_drawn =
            name == "next" || !self.setting.in_quantifier && matches!(name, "islice" | "takewhile");
        let values = |this: &mut Self| {
            let setting = Setting { is_drawn, ..this.setting };
            this.with_setting(setting, |this| this.operands(arguments.iter().map(|a| &a.value)))
        };
        let is_plain = arguments.iter().all(|argument| argument.kind == ArgumentKind::Positional);
        let Some(count) =
            u16::try_from(arguments.len() + 1).ok().filter(|_| is_plain).map(|n| n - 1)
        else {
            let operands = [vec![self.operand(callee)], values(self)].concat();
            let kinds = arguments.iter().map(|argument| argument.kind.clone()).collect();
            return self.rare_into(to, Rare::Call { kinds, is_outcome }, &operands);
        };
        let op = match &callee.kind {
            ExprKind::Attribute(owner, name) => {
                let operands = [vec![self.operand(owner)], values(self)].concat();
                if let ("append", &[owner, item]) = (&**name, &operands[..]) {
                    self.emit(Op::TryAppend { to, owner, item });
                }
                Op::CallMethod {
                    count: count + 1,
                    to,
                    site: self.attribute(name),
                    arguments: self.list(&operands),
                }
            }
            ExprKind::Name(var) if var.local().is_none() => {
                let operands = values(self);
                self.code.callees.push((self.here(), callee.span));
                Op::CallGlobal {
                    is_outcome,
                    count,
                    to,
                    global: self.global(&var.name),
                    arguments: self.list(&operands),
                }
            }
            _ => {
                let callee = self.operand(callee);
                let operands = values(self);
                Op::Call { is_outcome, count, to, callee, arguments: self.list(&operands) }
            }
        };
        self.emit(op);
    }
}
