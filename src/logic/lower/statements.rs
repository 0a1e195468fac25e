//! Follows the body of a function down both sides of each `if`.

use super::form::{Form, Kind};
use super::loops::appended;
use super::scope::Scope;
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{ComprehensionKind, Expr, ExprKind, Stmt, StmtKind, Var, bound_vars};
use crate::lang::value::Value;
use crate::logic::term::{Formula, Term};

/// Where some statements return, and what.
pub struct Exit {
    pub returns: Formula,
    pub value: Form,
}

impl Exit {
    pub fn never() -> Self {
        Self { returns: false.into(), value: Form::Failed }
    }
}

impl Translator {
    pub fn block(&mut self, block: &[Stmt], scope: &mut Scope) -> Result<Exit> {
        self.in_turn(block, |this, stmt| {
            this.statement(stmt, scope).map_err(|fault| fault.at(stmt.span))
        })
    }

    /// Takes each step wherever no earlier one has returned.
    fn in_turn<T>(
        &mut self,
        steps: impl IntoIterator<Item = T>,
        mut take: impl FnMut(&mut Self, T) -> Result<Exit>,
    ) -> Result<Exit> {
        let (mut goes_on, mut exits) = (Formula::from(true), Vec::new());
        for step in steps {
            let Some(exit) = self.given(&goes_on, |this| take(this, step))? else { break };
            goes_on = goes_on & !&exit.returns;
            exits.push(exit);
        }
        let mut value = Form::Failed;
        for exit in exits.into_iter().rev() {
            value = self.choose(&exit.returns, exit.value, value)?;
        }
        Ok(Exit { returns: !goes_on, value })
    }

    fn statement(&mut self, stmt: &Stmt, scope: &mut Scope) -> Result<Exit> {
        meter::check_stack()?;
        match &stmt.kind {
            StmtKind::Pass => {}
            StmtKind::Expr(Expr { kind: ExprKind::Yield(item), .. }) => {
                let item = self.expression(item, scope)?;
                self.yielded.push((true.into(), item));
            }
            StmtKind::Expr(Expr { kind: ExprKind::YieldFrom(items), .. }) => {
                let items =
                    self.expression(items, scope).and_then(|items| self.families(&items))?;
                self.yielded.extend(items);
            }
            StmtKind::Expr(_)
                if let Some((list, item)) = appended(stmt)
                    && list.local() == scope.gathering.as_ref()
                    && list.local().is_some() =>
            {
                let item = self.expression(item, scope)?;
                self.yielded.push((true.into(), item));
            }
            StmtKind::Expr(expr) => drop(self.expression(expr, scope)?),
            StmtKind::Assign(targets, value) => {
                let value = self.expression(value, scope)?;
                if targets.len() > 1 {
                    self.keep(&value)?;
                }
                targets.iter().try_for_each(|target| self.assign(target, value.clone(), scope))?;
            }
            StmtKind::Update(target, op, value) => {
                let (old, value) =
                    (self.expression(target, scope)?, self.expression(value, scope)?);
                let new = self.each_kind(&old, &mut |this, old| match old {
                    Form::Known(Value::Tuple(_) | Value::Str(_) | Value::None) => {
                        this.binary(*op, old, &value)
                    }
                    Form::Items(Kind::Tuple, _) => this.binary(*op, old, &value),
                    _ if old.is_numeric() => this.binary(*op, old, &value),
                    _ => Err(beyond("change a list, a set or a dict")),
                })?;
                self.assign(target, new, scope)?;
            }
            StmtKind::Def { target, function, decorators } if decorators.is_empty() => {
                let closure = self.closure(function, scope)?;
                self.set(target, closure, scope)?;
            }
            StmtKind::Return(value) => {
                let value =
                    value.as_ref().map(|value| self.expression(value, scope)).transpose()?;
                return Ok(Exit {
                    returns: Formula::from(true),
                    value: value.unwrap_or(Form::Known(Value::None)),
                });
            }
            StmtKind::If { branches, otherwise } => {
                return self.conditional(branches, otherwise, scope);
            }
            StmtKind::For { target, source, body, otherwise } => {
                refuse_live_generators(source, &bound_vars(std::slice::from_ref(stmt)))?;
                let source = self.expression(source, scope)?;
                // With no `break`, the `else` of a loop always follows it.
                let rounds = self.families(&source)?.into_iter().map(Some).chain([None]);
                return self.in_turn(rounds, |this, round| {
                    let Some((is_there, item)) = round else { return this.block(otherwise, scope) };
                    this.fork(&is_there, scope, |this, is_there, scope| {
                        if !is_there {
                            return Ok(Exit::never());
                        }
                        this.round(target, &item, body, scope)
                    })
                });
            }
            StmtKind::Assert(test, _) => {
                let holds = self.condition(test, scope)?;
                self.hazard(!holds, Fault::new("this assertion fails").at(stmt.span));
            }
            StmtKind::Def { .. } => return Err(beyond("follow a decorator inside a function")),
            StmtKind::While { .. } => return Err(beyond("follow a `while` loop")),
            StmtKind::Break | StmtKind::Continue => {
                return Err(beyond("follow `break` or `continue`"));
            }
            StmtKind::Annotated { target, value: Some(value), .. } => {
                let value = self.expression(value, scope)?;
                self.assign(target, value, scope)?;
            }
            StmtKind::Raise(_) => self
                .hazard(Formula::from(true), Fault::new("this raises an exception").at(stmt.span)),
            StmtKind::Import(_) => return Err(beyond("follow an import inside a function")),
            _ => return Err(beyond("follow this kind of statement")),
        }
        Ok(Exit::never())
    }

    fn conditional(
        &mut self,
        branches: &[(Expr, Vec<Stmt>)],
        otherwise: &[Stmt],
        scope: &mut Scope,
    ) -> Result<Exit> {
        let Some(((test, body), later)) = branches.split_first() else {
            return self.block(otherwise, scope);
        };
        let test = self.condition(test, scope)?;
        self.fork(&test, scope, |this, holds, scope| {
            if holds { this.block(body, scope) } else { this.conditional(later, otherwise, scope) }
        })
    }

    /// Runs both sides of a test, and merges what they assign.
    pub fn fork(
        &mut self,
        test: &Formula,
        scope: &mut Scope,
        mut side: impl FnMut(&mut Self, bool, &mut Scope) -> Result<Exit>,
    ) -> Result<Exit> {
        if let Some(holds) = test.as_bool() {
            return side(self, holds, scope);
        }
        let mut other = scope.clone();
        let then = self.given(test, |this| side(this, true, scope))?.unwrap_or(Exit::never());
        let otherwise =
            self.given(&!test, |this| side(this, false, &mut other))?.unwrap_or(Exit::never());
        if then.returns.is_true() {
            *scope = other;
        } else if !otherwise.returns.is_true() {
            for (local, other) in scope.locals.iter_mut().zip(other.locals) {
                local.form = self.choose(test, local.form.clone(), other.form)?;
                local.is_captured |= other.is_captured;
            }
        }
        let returns = Term::choose(test, &then.returns, &otherwise.returns);
        Ok(Exit { returns, value: self.choose(test, then.value, otherwise.value)? })
    }
}

/// A generator sees what the loop over it assigns, but the translation lists its items beforehand.
fn refuse_live_generators(source: &Expr, assigned: &[&Var]) -> Result<()> {
    let mut shared = None;
    source.walk(&mut |part| {
        if let ExprKind::Comprehension(inner) = &part.kind
            && inner.kind == ComprehensionKind::Generator
        {
            shared = shared.or(assigned.iter().find(|name| part.reads(name)));
        }
    });
    shared.map_or(Ok(()), |Var { name, .. }| {
        Err(beyond(&format!("follow a generator that reads `{name}` while the loop assigns it"))
            .at(source.span))
    })
}
