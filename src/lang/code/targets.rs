//! Compiles assignments and `del`.

use super::compiler::Compiler;
use super::expressions::Use;
use super::*;
use crate::lang::syntax::{BinaryOp, Expr, ExprKind, Var};

impl Compiler {
    /// The register that a target is, if ops may write straight to it.
    pub fn register_of(&self, target: &Expr) -> Option<Register> {
        self.locate_local(target.as_var()?.local()?).ok()
    }

    pub fn store(&mut self, var: &Var, from: Operand) {
        match self.locate(var) {
            Ok(to) if from == to.into() => {}
            Ok(to) => _ = self.emit(Op::Move { to, from }),
            Err(home) => _ = self.emit(Op::Store { home, from }),
        }
        self.assigned.extend(var.local().cloned());
    }

    pub fn assignment(&mut self, targets: &[Expr], value: &Expr) {
        let usage = if self.setting.in_function { Use::Value } else { Use::Outcome };
        match (targets, &value.kind) {
            ([target], _)
                if let (Some(to), true) = (self.register_of(target), Self::writes_once(value)) =>
            {
                self.value_into(to, value, usage);
                self.assign(target, to.into());
            }
            // A swap or a step of several names need not make a tuple.
            ([Expr { kind: ExprKind::Tuple(places), .. }], ExprKind::Tuple(values))
                if places.len() == values.len()
                    && !places.iter().chain(values).any(Expr::is_starred) =>
            {
                let mut ready = Vec::new();
                for (at, value) in values.iter().enumerate() {
                    let operand = self.operand(value);
                    let is_overwritten =
                        places[..at].iter().any(|early| self.may_write(early, operand));
                    ready.push(if is_overwritten { self.copy(operand) } else { operand });
                }
                places.iter().zip(ready).for_each(|(place, from)| self.assign(place, from));
            }
            _ => {
                let from = self.operand_for(value, usage);
                let from = if targets.len() > 1 { self.copy(from) } else { from };
                targets.iter().for_each(|target| self.assign(target, from));
            }
        }
    }

    fn may_write(&self, target: &Expr, operand: Operand) -> bool {
        let mut writes = false;
        target.each_target(&mut |var| {
            let register = var.local().and_then(|local| self.locate_local(local).ok());
            writes |= register.is_some() && register == operand.as_register();
        });
        writes
    }

    pub fn copy(&mut self, from: Operand) -> Operand {
        let to = self.temporary();
        self.emit(Op::Move { to, from });
        to.into()
    }

    pub fn assign(&mut self, target: &Expr, from: Operand) {
        self.within(target.span, |this| match &target.kind {
            ExprKind::Name(var) => this.store(var, from),
            ExprKind::Starred(inner) => this.assign(inner, from),
            ExprKind::Index(owner, index) => {
                let op =
                    Op::SetItem { owner: this.operand(owner), index: this.operand(index), from };
                this.emit(op);
            }
            ExprKind::Attribute(owner, name) => {
                let op = Op::SetAttribute {
                    owner: this.operand(owner),
                    site: this.attribute(name),
                    from,
                };
                this.emit(op);
            }
            ExprKind::Slice(owner, bounds) => {
                let parts = [this.slice_parts(owner, bounds), vec![from]].concat();
                this.rare(Rare::SetSlice, &parts);
            }
            ExprKind::Tuple(items) | ExprKind::List(items) => this.unpack(items, from),
            _ => unreachable!("the parser admits no other target"),
        });
    }

    fn unpack(&mut self, items: &[Expr], mut from: Operand) {
        if let Some(star) = items.iter().position(Expr::is_starred) {
            from = self.rare(Rare::UnpackAround { star, count: items.len() }, &[from]).into();
        }
        // Other targets may read the names, so those must then change in their turn.
        let are_names = items.iter().all(|item| item.as_var().is_some());
        let registers = Vec::from_iter(items.iter().map(|item| {
            self.register_of(item).filter(|_| are_names).unwrap_or_else(|| self.temporary()).into()
        }));
        let into = self.list(&registers);
        self.emit(Op::Unpack { from, into, count: items.len() as u32 });
        items.iter().zip(registers).for_each(|(item, from)| self.assign(item, from));
    }

    pub fn update(&mut self, target: &Expr, op: BinaryOp, value: &Expr) {
        let to = self.register_of(target).unwrap_or_else(|| self.temporary());
        let mut old = to.into();
        let back = match &target.kind {
            ExprKind::Index(owner, index) => {
                let (owner, index) = (self.operand(owner), self.operand(index));
                self.emit(Op::Item { to, owner, index });
                Some(Op::SetItem { owner, index, from: old })
            }
            ExprKind::Attribute(owner, name) => {
                let (owner, site) = (self.operand(owner), self.attribute(name));
                self.emit(Op::Attribute { to, owner, site });
                // What a site learns from reading says nothing of whether it may write.
                Some(Op::SetAttribute { owner, site: self.attribute(name), from: old })
            }
            _ => {
                old = self.operand(target);
                None
            }
        };
        let change = self.operand(value);
        self.binary(op, Update::InPlace, to, old, change);
        match back {
            Some(op) => _ = self.emit(op),
            None => self.assign(target, to.into()),
        }
    }

    pub fn forget(&mut self, var: &Var) {
        match self.locate(var) {
            Ok(register) => _ = self.emit(Op::Clear { register }),
            Err(home) => _ = self.rare(Rare::Delete(home), &[]),
        }
    }

    pub fn delete(&mut self, target: &Expr) {
        self.within(target.span, |this| {
            let (what, operands) = match &target.kind {
                ExprKind::Name(var) => {
                    this.operand(target);
                    return this.forget(var);
                }
                ExprKind::Tuple(items) | ExprKind::List(items) => {
                    return items.iter().for_each(|item| this.delete(item));
                }
                ExprKind::Index(owner, index) => {
                    (Rare::DeleteItem, this.operands([&**owner, index]))
                }
                ExprKind::Slice(owner, bounds) => {
                    (Rare::DeleteItem, this.slice_parts(owner, bounds))
                }
                ExprKind::Attribute(owner, name) => {
                    (Rare::DeleteAttribute(name.clone()), vec![this.operand(owner)])
                }
                _ => (Rare::Fail("this cannot be deleted", target.span), Vec::new()),
            };
            this.rare(what, &operands);
        });
    }
}
