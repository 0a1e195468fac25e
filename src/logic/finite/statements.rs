//! The bodies of functions.

use super::expressions::Scope;
use super::form::{Entry, Form, Kind};
use super::paths::Exit;
use super::streams::Visit;
use super::{Lowering, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{Expr, ExprKind, Function, Stmt, StmtKind, Var};

/// A `while` loop whose test depends on the choices is a hazard if it can go on past this.
const MOST_OPEN_ROUNDS: usize = 256;

#[derive(Clone, Copy)]
struct Flow<'a> {
    scope: &'a Scope,
    returns: Exit,
    breaks: Exit,
    continues: Exit,
    yields: Option<Visit<'a>>,
}

impl Lowering {
    /// `values` has one for each parameter.
    pub fn body(
        &mut self,
        syntax: &Function,
        outer: &Scope,
        values: &[Form],
        yields: Option<Visit>,
    ) -> Result<Form> {
        let scope =
            &self.declared(outer, &syntax.scope.get().expect("the tree is resolved").own)?;
        for (parameter, value) in syntax.parameters.iter().zip(values) {
            self.set(&parameter.var, value, scope)?;
        }
        self.catching(|this, returns| {
            let flow = Flow { scope, returns, breaks: returns, continues: returns, yields };
            this.block(&syntax.body, flow)
        })
    }

    fn block(&mut self, block: &[Stmt], flow: Flow) -> Result<Form> {
        for stmt in block {
            if self.paths.is_dead() {
                break;
            }
            meter::spend(8)?;
            let place = Some(stmt.span).filter(|_| !flow.scope.is_library);
            self.statement(stmt, flow).map_err(|fault| place.into_iter().fold(fault, Fault::at))?;
        }
        Ok(Form::NONE)
    }

    fn statement(&mut self, stmt: &Stmt, flow: Flow) -> Result<()> {
        let scope = flow.scope;
        match &stmt.kind {
            StmtKind::Pass | StmtKind::Nonlocal(_) | StmtKind::Global(_) => {}
            StmtKind::Expr(expr) => match (&expr.kind, flow.yields) {
                (ExprKind::Yield(item), Some(visit)) => {
                    let item = self.expression(item, scope)?;
                    visit(self, item)?;
                }
                (ExprKind::YieldFrom(items), Some(visit)) => {
                    let items = self.expression(items, scope)?;
                    self.drive(&items, visit)?;
                }
                _ => drop(self.expression(expr, scope)?),
            },
            StmtKind::Assign(targets, value) => {
                let value = self.expression(value, scope)?;
                targets.iter().try_for_each(|target| self.assign(target, &value, scope))?;
            }
            StmtKind::Annotated { target, value: Some(value), .. } => {
                let value = self.expression(value, scope)?;
                self.assign(target, &value, scope)?;
            }
            StmtKind::Update(target, op, operand) => {
                let updated = |this: &mut Self, old: Form| {
                    let operand = this.expression(operand, scope)?;
                    this.update(*op, &old, &operand)
                };
                if let ExprKind::Index(owner, index) = &target.kind {
                    let (owner, index) =
                        (self.expression(owner, scope)?, self.expression(index, scope)?);
                    // One place at a time, so that a tally in each stays a sum.
                    let places = self.spelt_out(&index)?.alternatives();
                    self.each(places, |this, index| {
                        let new = this.index(&owner, &index).and_then(|old| updated(this, old))?;
                        this.set_item(&owner, &index, &new).map(|()| Form::NONE)
                    })?;
                } else {
                    let new = self.expression(target, scope).and_then(|old| updated(self, old))?;
                    self.assign(target, &new, scope)?;
                }
            }
            StmtKind::Def { target, function, decorators } if decorators.is_empty() => {
                let closure = self.closure(function, scope)?;
                self.set(target, &closure, scope)?;
            }
            StmtKind::Return(value) => {
                let value =
                    value.as_ref().map(|value| self.expression(value, scope)).transpose()?;
                self.paths.escape(flow.returns, value.unwrap_or(Form::NONE));
            }
            StmtKind::Break => self.paths.escape(flow.breaks, Form::NONE),
            StmtKind::Continue => self.paths.escape(flow.continues, Form::NONE),
            StmtKind::If { branches, otherwise } => {
                drop(self.conditional(branches, otherwise, flow)?)
            }
            StmtKind::For { target, source, body, otherwise } => {
                let source = self.expression(source, scope)?;
                self.catching(|this, breaks| {
                    this.drive(&source, &|this, item| {
                        this.assign(target, &item, scope)?;
                        this.round(body, Flow { breaks, ..flow })
                    })?;
                    this.block(otherwise, flow)
                })?;
            }
            StmtKind::While { test, body, otherwise } => {
                self.catching(|this, breaks| {
                    this.catching(|this, ends| {
                        this.rounds(test, body, ends, Flow { breaks, ..flow })
                    })?;
                    this.block(otherwise, flow)
                })?;
            }
            StmtKind::Assert(test, _) => {
                let holds = self.condition(test, scope)?;
                let place = Some(stmt.span).filter(|_| !scope.is_library);
                self.hazard(
                    !holds,
                    place.into_iter().fold(Fault::new("this assertion fails"), Fault::at),
                )?;
            }
            StmtKind::Raise(_) => return Err(Fault::new("this raises an exception")),
            _ => return Err(beyond("follow this kind of statement")),
        }
        Ok(())
    }

    fn round(&mut self, body: &[Stmt], flow: Flow) -> Result<()> {
        self.catching(|this, continues| this.block(body, Flow { continues, ..flow })).map(drop)
    }

    fn rounds(&mut self, test: &Expr, body: &[Stmt], ends: Exit, flow: Flow) -> Result<Form> {
        let mut open_rounds = 0;
        while !self.paths.is_dead() {
            let before = self.paths.current();
            let goes_on = self.condition(test, flow.scope)?;
            self.leave_if(!goes_on, ends, &Form::NONE)?;
            if self.paths.is_dead() {
                break;
            }
            self.round(body, flow)?;
            open_rounds += usize::from(self.paths.current() != before);
            if open_rounds > MOST_OPEN_ROUNDS && !self.paths.is_dead() {
                return Err(beyond(&format!("follow this loop past {MOST_OPEN_ROUNDS} rounds")));
            }
        }
        Ok(Form::NONE)
    }

    fn conditional(
        &mut self,
        branches: &[(Expr, Vec<Stmt>)],
        otherwise: &[Stmt],
        flow: Flow,
    ) -> Result<Form> {
        let Some(((test, body), later)) = branches.split_first() else {
            return self.block(otherwise, flow);
        };
        let holds = self.condition(test, flow.scope)?;
        self.branch(holds, |this, holds| match holds {
            true => this.block(body, flow),
            false => this.conditional(later, otherwise, flow),
        })
    }

    pub fn set(&mut self, var: &Var, value: &Form, scope: &Scope) -> Result<()> {
        let slot = scope.slot(var).ok_or_else(|| beyond("change a name of the page"))?;
        self.write(slot, value.clone())
    }

    pub fn assign(&mut self, target: &Expr, value: &Form, scope: &Scope) -> Result<()> {
        match &target.kind {
            ExprKind::Name(var) => self.set(var, value, scope),
            ExprKind::Starred(inner) => self.assign(inner, value, scope),
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                let entries = self.collect(value)?;
                let unpack = |this: &mut Self, items: &[Entry]| this.unpack(targets, items, scope);
                self.each_length(&entries, unpack).map(drop)
            }
            ExprKind::Index(owner, index) => {
                let (owner, index) =
                    (self.expression(owner, scope)?, self.expression(index, scope)?);
                self.set_item(&owner, &index, value)
            }
            ExprKind::Slice(owner, bounds) if bounds.iter().all(Option::is_none) => {
                let (owner, items) = (self.expression(owner, scope)?, self.collect(value)?);
                self.change(&owner, |_, kind, _| match kind {
                    Kind::List => Ok(Form::Items(kind, items.clone().into())),
                    _ => Err(beyond("assign to a slice of this")),
                })
            }
            _ => Err(beyond("follow this assignment")),
        }
    }

    fn unpack(&mut self, targets: &[Expr], items: &[Entry], scope: &Scope) -> Result<Form> {
        let mut items = items.to_vec();
        let star = targets.iter().position(Expr::is_starred);
        if let Some((star, spare)) = star.zip((items.len() + 1).checked_sub(targets.len())) {
            let rest = items.drain(star..star + spare).collect();
            items.insert(star, self.collection(Kind::List, rest)?.into());
        }
        if items.len() != targets.len() {
            return Err(Fault::new("there are not as many values as names"));
        }
        for (target, entry) in targets.iter().zip(items) {
            self.assign(target, &entry.item, scope)?;
        }
        Ok(Form::NONE)
    }
}
