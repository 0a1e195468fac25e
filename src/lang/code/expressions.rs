//! Compiles expressions to their values.

use super::compiler::Compiler;
use super::*;
use crate::lang::syntax::{BinaryOp, Expr, ExprKind, TextPart, UnaryOp, Var};

pub(super) fn literal_of(expr: &Expr) -> Option<Literal> {
    Some(match &expr.kind {
        ExprKind::None => Literal::None,
        ExprKind::Bool(truth) => Literal::Bool(*truth),
        ExprKind::Number(number) => Literal::Number(number.clone()),
        ExprKind::Str(text) => Literal::Str(text.clone()),
        ExprKind::Unary(UnaryOp::Minus, size) if let ExprKind::Number(size) = &size.kind => {
            Literal::Number(-size)
        }
        ExprKind::Tuple(items) => {
            Literal::Tuple(items.iter().map(literal_of).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// Whether the value of an expression may become a verdict.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Value,
    Outcome,
}

impl Compiler {
    /// Where the value will be. A register that it takes stays taken.
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        self.operand_for(expr, Use::Value)
    }

    pub fn outcome(&mut self, expr: &Expr) -> Operand {
        self.operand_for(expr, Use::Outcome)
    }

    pub fn operand_for(&mut self, expr: &Expr, usage: Use) -> Operand {
        if let Some(literal) = literal_of(expr) {
            return self.literal(literal);
        }
        if let Some(var) = expr.as_var()
            && let Some(local) = var.local().filter(|local| !local.is_unsteady())
            && let Ok(register) = self.locate_local(local)
        {
            self.within(expr.span, |this| this.check(local, register));
            return register.into();
        }
        let to = self.temporary();
        self.value_into(to, expr, usage);
        to.into()
    }

    pub fn operands<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Operand> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    fn check(&mut self, local: &Local, register: Register) {
        if local.is_unsteady() || !self.assigned.contains(local) {
            let name = self.local_name(local);
            self.emit(Op::Check { register, name });
        }
    }

    /// Whether only the last op of an expression writes its register, which it may thus also read.
    pub fn writes_once(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) => !items.iter().any(Expr::is_starred),
            kind => matches!(
                kind,
                ExprKind::Binary(..)
                    | ExprKind::Unary(..)
                    | ExprKind::Call(..)
                    | ExprKind::Index(..)
                    | ExprKind::Slice(..)
                    | ExprKind::Attribute(..)
                    | ExprKind::Name(_)
                    | ExprKind::Not(_)
            ),
        }
    }

    pub fn value_into(&mut self, to: Register, expr: &Expr, usage: Use) {
        self.within(expr.span, |this| match literal_of(expr) {
            Some(literal) => {
                let from = this.literal(literal);
                this.emit(Op::Move { to, from });
            }
            None => this.compute(to, expr, usage),
        });
    }

    fn compute(&mut self, to: Register, expr: &Expr, usage: Use) {
        let op = match &expr.kind {
            ExprKind::None | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Str(_) => {
                unreachable!("a literal needs no computing")
            }
            ExprKind::Name(var) => return self.load(to, var),
            ExprKind::Named(var, value) => {
                self.value_into(to, value, Use::Value);
                return self.store(var, to.into());
            }
            ExprKind::FString(parts) => return self.text(to, parts),
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                return self.display(to, &expr.kind, items);
            }
            ExprKind::Dict(entries) => return self.dict(to, entries),
            ExprKind::Starred(_) => {
                let fail = Rare::Fail("`*` can only unpack inside brackets or a call", expr.span);
                return self.rare_into(to, fail, &[]);
            }
            ExprKind::Unary(op, operand) => Op::Unary { op: *op, to, a: self.operand(operand) },
            ExprKind::Binary(op, left, right) => {
                let a = self.left_operand(to, left);
                let b = self.operand(right);
                return self.binary(*op, Update::Fresh, to, a, b);
            }
            ExprKind::Not(operand) => {
                Op::Not { lazy: self.laziness(operand), to, a: self.operand_for(operand, usage) }
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let is_or = matches!(expr.kind, ExprKind::Or(..));
                self.value_into(to, left, usage);
                let lazy = self.laziness(left);
                let settled = self.emit(Op::ShortCircuit { is_or, lazy, left: to, target: 0 });
                let right = self.operand_for(right, usage);
                self.emit(Op::Connect { is_or, left: to, right });
                return self.land([settled]);
            }
            ExprKind::Compare(left, rest) if let [(op, right)] = &rest[..] => {
                Op::Compare { op: *op, to, a: self.operand(left), b: self.operand(right) }
            }
            ExprKind::Compare(..) => {
                return self.either(expr, |this, holds| {
                    let from = this.literal(Literal::Bool(holds));
                    this.emit(Op::Move { to, from });
                });
            }
            ExprKind::Conditional { test, then, otherwise } => {
                return self.either(test, |this, holds| {
                    this.value_into(to, if holds { then } else { otherwise }, usage);
                });
            }
            ExprKind::Lambda(function) => return self.function(to, function),
            ExprKind::Call(callee, arguments) => return self.call(to, callee, arguments, usage),
            ExprKind::Attribute(owner, name) => {
                Op::Attribute { to, owner: self.operand(owner), site: self.attribute(name) }
            }
            ExprKind::Index(owner, index) => {
                Op::Item { to, owner: self.operand(owner), index: self.operand(index) }
            }
            ExprKind::Slice(owner, bounds) => {
                let parts = self.slice_parts(owner, bounds);
                Op::Slice { to, parts: self.list(&parts) }
            }
            ExprKind::Comprehension(made) => return self.comprehension(to, made),
            ExprKind::Yield(value) => Op::Yield { to, from: self.operand(value) },
            ExprKind::YieldFrom(source) => return self.delegate(to, source),
        };
        self.emit(op);
    }

    /// In `a + b + c` the first sum is made in the register of the second, which can then grow it.
    fn left_operand(&mut self, to: Register, left: &Expr) -> Operand {
        let is_free = to.index() + 1 == self.top && !self.holds_variable(to);
        if !is_free || left.as_var().is_some() || literal_of(left).is_some() {
            return self.operand(left);
        }
        self.value_into(to, left, Use::Value);
        to.into()
    }

    fn either(&mut self, test: &Expr, mut side: impl FnMut(&mut Self, bool)) {
        let fails = self.jump_if(test, false);
        side(self, true);
        let done = self.jump();
        self.land(fails);
        side(self, false);
        self.land([done]);
    }

    pub fn binary(&mut self, op: BinaryOp, update: Update, to: Register, a: Operand, b: Operand) {
        self.emit(match op {
            BinaryOp::Add => Op::Add { update, to, a, b },
            BinaryOp::Sub => Op::Sub { update, to, a, b },
            BinaryOp::Mul => Op::Mul { update, to, a, b },
            BinaryOp::FloorDiv => Op::FloorDiv { update, to, a, b },
            BinaryOp::Mod => Op::Mod { update, to, a, b },
            BinaryOp::And => Op::And { update, to, a, b },
            BinaryOp::Or => Op::Or { update, to, a, b },
            BinaryOp::Xor => Op::Xor { update, to, a, b },
            _ => Op::Binary { op, update, to, a, b },
        });
    }

    fn load(&mut self, to: Register, var: &Var) {
        match (self.locate(var), var.local()) {
            (Ok(register), Some(local)) => {
                self.check(local, register);
                self.emit(Op::Move { to, from: register.into() });
            }
            (Err(Home::Global(global)), _) => {
                self.emit(Op::LoadGlobal { to, global });
                if let Some(progress) = self.spent_at() {
                    self.mind_spent(to.into(), progress);
                }
            }
            (Err(home), _) => _ = self.emit(Op::Load { to, home }),
            (Ok(_), None) => unreachable!("only a local has a register"),
        }
    }

    /// How far an iterator of the page must have got for its use here to be a slip.
    fn spent_at(&self) -> Option<Progress> {
        let setting = self.setting;
        match setting.in_function {
            _ if setting.is_drawn => None,
            true => setting.in_quantifier.then_some(Progress::Finished),
            false => (setting.in_quantifier || setting.purpose == Purpose::Claim)
                .then_some(Progress::Begun),
        }
    }

    pub fn mind_spent(&mut self, source: Operand, progress: Progress) {
        self.emit(Op::MindSpent { progress, source });
    }

    pub fn slice_parts(&mut self, owner: &Expr, bounds: &[Option<Expr>; 3]) -> Vec<Operand> {
        let mut parts = vec![self.operand(owner)];
        for bound in bounds {
            parts.push(match bound {
                Some(bound) => self.operand(bound),
                None => self.literal(Literal::None),
            });
        }
        parts
    }

    fn display(&mut self, to: Register, kind: &ExprKind, items: &[Expr]) {
        let is_set = matches!(kind, ExprKind::Set(_));
        let is_tuple = matches!(kind, ExprKind::Tuple(_));
        if !is_set && !items.iter().any(Expr::is_starred) {
            let operands = self.operands(items);
            let count = operands.len() as u32;
            let op = match operands[..] {
                [a, b] if is_tuple => Op::Pair { to, a, b },
                _ if is_tuple => Op::Tuple { to, items: self.list(&operands), count },
                _ => Op::List { to, items: self.list(&operands), count },
            };
            self.emit(op);
            return;
        }
        match is_set {
            true => self.rare_into(to, Rare::NewSet, &[]),
            false => _ = self.emit(Op::List { to, items: 0, count: 0 }),
        }
        for item in items {
            self.within(self.span, |this| match &item.kind {
                ExprKind::Starred(many) => {
                    let many = this.operand(many);
                    this.rare(Rare::Extend, &[to.into(), many]);
                }
                _ => {
                    let item = this.operand(item);
                    this.emit(Op::Gather { into: to, item });
                }
            });
        }
        if is_tuple {
            self.rare_into(to, Rare::IntoTuple, &[to.into()]);
        }
    }

    fn dict(&mut self, to: Register, entries: &[(Option<Expr>, Expr)]) {
        self.rare_into(to, Rare::NewDict, &[]);
        for (key, value) in entries {
            self.within(self.span, |this| {
                let index = key.as_ref().map(|key| this.operand(key));
                let from = this.operand(value);
                match index {
                    Some(index) => _ = this.emit(Op::SetItem { owner: to.into(), index, from }),
                    None => _ = this.rare(Rare::Merge, &[to.into(), from]),
                }
            });
        }
    }

    fn text(&mut self, to: Register, parts: &[TextPart]) {
        let pieces = Vec::from_iter(parts.iter().map(|part| match part {
            TextPart::Literal(text) => self.literal(Literal::Str(text.clone())),
            TextPart::Field { value, conversion, spec } => {
                let piece = self.temporary();
                self.within(self.span, |this| {
                    let mut operands = vec![this.operand(value)];
                    if !spec.is_empty() {
                        let text = this.temporary();
                        this.text(text, spec);
                        operands.push(text.into());
                    }
                    this.rare_into(piece, Rare::Format(*conversion), &operands);
                });
                piece.into()
            }
        }));
        self.rare_into(to, Rare::Join, &pieces);
    }
}
