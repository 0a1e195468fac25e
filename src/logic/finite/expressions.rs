//! Expressions, and the names in their reach.

use std::rc::Rc;
use std::sync::Arc;

use super::circuit::Bit;
use super::form::{Entry, Form, Kind};
use super::slots::Slot;
use super::streams::Source;
use super::{Lowering, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{
    Argument, BinaryOp, CompareOp, Comprehension, ComprehensionKind, Expr, ExprKind, Local,
    UnaryOp, Var,
};
use crate::lang::value::{Bound, Namespace, Value};
use crate::number::Number;

#[derive(Clone)]
pub struct Scope {
    /// Later ones hide earlier ones.
    pub locals: Vec<(Local, Rc<Slot>)>,
    pub namespace: Rc<Namespace>,
    /// The places in a library's code mean nothing to an author.
    pub is_library: bool,
}

impl Scope {
    pub fn slot(&self, var: &Var) -> Option<&Rc<Slot>> {
        let local = var.local()?;
        self.locals.iter().rfind(|(own, _)| own == local).map(|(_, slot)| slot)
    }
}

/// Whether it is a built-in function or method.
fn is_built_in(callee: &Form) -> bool {
    let Form::Known(callee) = callee else { return false };
    let function = callee.downcast::<Bound>().map_or(callee, |method| &method.function);
    matches!(function, Value::Builtin(_))
}

impl Lowering {
    /// `scope` with some new variables, which have no values yet.
    pub fn declared(&mut self, scope: &Scope, locals: &[Local]) -> Result<Scope> {
        meter::spend(scope.locals.len() + 8 * locals.len())?;
        let mut scope = scope.clone();
        let unset = |local: &Local| (local.clone(), self.slot(Form::Known(Value::Unset)));
        scope.locals.extend(locals.iter().map(unset));
        Ok(scope)
    }

    /// Adds a variable of the machine's, which the lowering may not change.
    pub fn borrow(&mut self, scope: &mut Scope, local: &Local, value: Value) {
        let slot = self.slot(Form::Known(value));
        slot.seal();
        scope.locals.push((local.clone(), slot));
    }

    fn lookup(&mut self, var: &Var, scope: &Scope) -> Result<Form> {
        if var.local().is_none() {
            let variable = self.engine.variable(&scope.namespace, &var.name);
            let missing = || self.engine.missing(&scope.namespace, &variable, &[]);
            return variable.get().map(Form::Known).ok_or_else(missing);
        }
        let unset = || Fault::new(format!("`{}` has no value yet", var.name));
        let is_unset = |form: &Form| matches!(form, Form::Known(Value::Unset));
        match self.read(scope.slot(var).ok_or_else(unset)?)? {
            Form::Choice(alternatives) if alternatives.iter().any(|(_, form)| is_unset(form)) => {
                self.each(alternatives.to_vec(), |_, form| {
                    Some(form).filter(|f| !is_unset(f)).ok_or_else(unset)
                })
            }
            form if is_unset(&form) => Err(unset()),
            form => Ok(form),
        }
    }

    pub fn expression(&mut self, expr: &Expr, scope: &Scope) -> Result<Form> {
        meter::check_stack().and_then(|()| meter::spend(12))?;
        if scope.is_library {
            return self.lower(expr, scope);
        }
        let outer = self.place.replace(expr.span);
        let form = self.lower(expr, scope);
        self.place = outer;
        form.map_err(|fault| fault.at(expr.span))
    }

    pub fn condition(&mut self, expr: &Expr, scope: &Scope) -> Result<Bit> {
        let form = self.expression(expr, scope)?;
        self.truth(&form)
    }

    fn lower(&mut self, expr: &Expr, scope: &Scope) -> Result<Form> {
        match &expr.kind {
            ExprKind::None => Ok(Form::NONE),
            ExprKind::Bool(holds) => Ok(Form::Known((*holds).into())),
            ExprKind::Number(number) => Ok(Form::Known(Number::from(number.clone()).into())),
            ExprKind::Str(text) => Ok(Form::Known(text.as_str().into())),
            ExprKind::Name(var) => self.lookup(var, scope),
            ExprKind::Named(var, value) => {
                let value = self.expression(value, scope)?;
                self.set(var, &value, scope).map(|()| value)
            }
            ExprKind::Tuple(items) => self.display(Kind::Tuple, items, scope),
            ExprKind::List(items) => self.display(Kind::List, items, scope),
            ExprKind::Set(items) => self.display(Kind::Set, items, scope),
            ExprKind::Dict(pairs) => {
                let entry = |(key, value): &(Option<Expr>, Expr)| {
                    self.entry(key.as_ref().ok_or_else(|| beyond("follow `**`"))?, value, scope)
                };
                let entries = pairs.iter().map(entry).collect::<Result<_>>()?;
                self.collection(Kind::Dict, entries)
            }
            ExprKind::Unary(op, operand) => match self.expression(operand, scope)? {
                sum @ Form::Sum(_) if *op == UnaryOp::Minus => {
                    self.binary(BinaryOp::Sub, &Form::Known(Value::Int(0)), &sum)
                }
                operand => self.tabulate(&[operand], |operand| operand[0].unary(*op)),
            },
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expression(left, scope)?, self.expression(right, scope)?);
                self.binary(*op, &left, &right)
            }
            ExprKind::Not(operand) => Ok((!self.condition(operand, scope)?).into()),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let stops_at = matches!(expr.kind, ExprKind::Or(..));
                let left = self.expression(left, scope)?;
                let holds = self.truth(&left)?;
                self.branch(holds, |this, holds| match holds == stops_at {
                    true => Ok(left.clone()),
                    false => this.expression(right, scope),
                })
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let holds = self.condition(test, scope)?;
                self.branch(holds, |this, holds| {
                    this.expression(if holds { then } else { otherwise }, scope)
                })
            }
            ExprKind::Compare(first, rest) => {
                let first = self.expression(first, scope)?;
                self.chain(&first, rest, scope)
            }
            ExprKind::Lambda(function) => self.closure(function, scope),
            ExprKind::Call(callee, arguments) => {
                let callee = self.expression(callee, scope)?;
                // The machine makes such a generator whole, for a function that hides a built-in.
                let is_eager = |argument: &Argument| matches!(&argument.value.kind, ExprKind::Comprehension(made) if made.kind == ComprehensionKind::Generator && !made.is_lazy);
                if arguments.iter().any(is_eager) && !is_built_in(&callee) {
                    return Err(beyond("follow a function that has a built-in's name"));
                }
                let arguments = self.arguments(arguments, scope)?;
                self.call(&callee, &arguments)
            }
            ExprKind::Attribute(owner, name) => {
                let owner = self.expression(owner, scope)?;
                self.attribute(&owner, name)
            }
            ExprKind::Index(owner, index) => {
                let (owner, index) =
                    (self.expression(owner, scope)?, self.expression(index, scope)?);
                self.index(&owner, &index)
            }
            ExprKind::Slice(owner, given) => {
                let owner = self.expression(owner, scope)?;
                let mut bounds = [Form::NONE, Form::NONE, Form::NONE];
                for (bound, given) in bounds.iter_mut().zip(&**given) {
                    if let Some(given) = given {
                        *bound = self.expression(given, scope)?;
                    }
                }
                self.slice(&owner, bounds)
            }
            ExprKind::Comprehension(syntax) => self.comprehension(syntax, scope),
            ExprKind::FString(_) => self.evaluated(expr, scope),
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) | ExprKind::Starred(_) => {
                Err(beyond("follow this inside an expression"))
            }
        }
    }

    /// Has the machine run an expression, for each value of the variables in it.
    fn evaluated(&mut self, expr: &Expr, scope: &Scope) -> Result<Form> {
        let mut assigns = false;
        expr.walk(&mut |part| assigns |= matches!(part.kind, ExprKind::Named(..)));
        if assigns {
            return Err(beyond("follow `:=` here"));
        }
        let vars = Vec::from_iter(expr.free_vars().into_iter().filter(|var| var.local().is_some()));
        let forms = vars.iter().map(|var| self.lookup(var, scope)).collect::<Result<Vec<_>>>()?;
        let engine = self.engine.clone();
        self.tabulate(&forms, |values| {
            let place = |local: &Local| vars.iter().position(|var| var.local() == Some(local));
            engine.evaluate(expr, &scope.namespace, &|local| Some(values[place(local)?].clone()))
        })
    }

    fn entry(&mut self, key: &Expr, value: &Expr, scope: &Scope) -> Result<Entry> {
        let key = self.expression(key, scope)?;
        Ok(Entry { value: self.expression(value, scope)?, ..key.into() })
    }

    fn display(&mut self, kind: Kind, items: &[Expr], scope: &Scope) -> Result<Form> {
        let mut entries = Vec::new();
        for item in items {
            if let ExprKind::Starred(many) = &item.kind {
                let many = self.expression(many, scope)?;
                entries.extend(self.collect(&many)?);
            } else {
                entries.push(self.expression(item, scope)?.into());
            }
        }
        self.collection(kind, entries)
    }

    /// `a < b < c`, which stops at the first comparison that fails.
    fn chain(&mut self, left: &Form, rest: &[(CompareOp, Expr)], scope: &Scope) -> Result<Form> {
        let ((op, right), later) = rest.split_first().expect("a comparison has two sides");
        let right = self.expression(right, scope)?;
        let holds = self.compare(*op, left, &right)?;
        if later.is_empty() {
            return Ok(holds.into());
        }
        self.branch(holds, |this, holds| match holds {
            true => this.chain(&right, later, scope),
            false => Ok(Bit::FALSE.into()),
        })
    }

    fn comprehension(&mut self, syntax: &Arc<Comprehension>, scope: &Scope) -> Result<Form> {
        let first = self.expression(&syntax.clauses[0].source, scope)?;
        let kind = match syntax.kind {
            ComprehensionKind::Generator => {
                let first = self.begun(first)?;
                return Ok(self.stream(Source::Generator(syntax.clone(), scope.clone(), first)));
            }
            ComprehensionKind::List => Kind::List,
            ComprehensionKind::Set => Kind::Set,
            ComprehensionKind::Dict => Kind::Dict,
        };
        let scope = self.declared(scope, &syntax.scope.get().expect("the tree is resolved").own)?;
        let entries = self.gather(|this, keep| {
            this.clauses(&syntax.clauses, &first, &scope, &|this| {
                let entry = match &syntax.element.kind {
                    ExprKind::Tuple(pair) if kind == Kind::Dict => {
                        this.entry(&pair[0], &pair[1], &scope)?
                    }
                    _ => this.expression(&syntax.element, &scope)?.into(),
                };
                keep(this, entry)
            })
        })?;
        self.collection(kind, entries)
    }
}
