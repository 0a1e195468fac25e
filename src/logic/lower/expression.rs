//! Translates expressions. One that depends on no variable is handed to the interpreter.

use super::builtins::Arguments;
use super::form::{Form, Kind};
use super::scope::Scope;
use super::sequences::Entries;
use super::{Translator, beyond, mind_height};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::{Argument, ArgumentKind, CompareOp, ComprehensionKind, Expr, ExprKind};
use crate::lang::value::Value;
use crate::logic::term::{Formula, Term};
use crate::number::Number;

impl Translator {
    pub fn expression(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Form> {
        let outer = self.place.replace(expr.span);
        let form =
            meter::check_stack().and_then(|()| self.translate(expr, scope)).and_then(|form| {
                match &form {
                    Form::Truth(term) | Form::Number(term) => mind_height(term).map(|()| form),
                    _ => Ok(form),
                }
            });
        self.place = outer;
        form.map_err(|fault| fault.at(expr.span))
    }

    pub fn condition(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Formula> {
        let form = self.expression(expr, scope)?;
        self.truth(&form).map_err(|fault| fault.at(expr.span))
    }

    fn translate(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Form> {
        meter::spend(100)?;
        match &expr.kind {
            ExprKind::Name(name) => self.lookup(name, scope),
            ExprKind::Number(number) => Ok(Form::Known(Number::from(number.clone()).into())),
            _ if let Some(known) = self.closed(expr, scope)? => Ok(known),
            ExprKind::Tuple(items) => self.display(Kind::Tuple, items, scope),
            ExprKind::List(items) => self.display(Kind::List, items, scope),
            ExprKind::Unary(op, operand) => {
                let operand = self.expression(operand, scope)?;
                self.unary(*op, &operand)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expression(left, scope)?, self.expression(right, scope)?);
                self.binary(*op, &left, &right)
            }
            ExprKind::Not(operand) => Ok(Form::truth(!self.condition(operand, scope)?)),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (stops_at, left) =
                    (matches!(expr.kind, ExprKind::Or(..)), self.expression(left, scope)?);
                self.keep(&left)?;
                let test = self.truth(&left)?;
                self.branch(&test, |this, holds| match left {
                    _ if holds != stops_at => this.expression(right, scope),
                    Form::Truth(_) => Ok(Form::Known(holds.into())),
                    _ => Ok(left.clone()),
                })
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let test = self.condition(test, scope)?;
                self.branch(&test, |this, holds| {
                    this.expression(if holds { then } else { otherwise }, scope)
                })
            }
            ExprKind::Compare(first, rest) => self.chain(first, rest, scope).map(Form::truth),
            ExprKind::Lambda(function) => self.closure(function, scope),
            ExprKind::Call(callee, arguments) => self
                .call_expression(callee, arguments, scope)
                .map_err(|fault| fault.through(expr.span)),
            ExprKind::Index(owner, index) => {
                let (owner, index) =
                    (self.expression(owner, scope)?, self.expression(index, scope)?);
                self.index(&owner, &index)
            }
            ExprKind::Slice(owner, bounds) => {
                let (owner, mut values) = (self.expression(owner, scope)?, <[Value; 3]>::default());
                for (value, bound) in values.iter_mut().zip(&**bounds) {
                    if let Some(bound) = bound {
                        let known = self.expression(bound, scope)?.as_known().cloned();
                        *value = known.ok_or_else(|| beyond("slice between variable bounds"))?;
                    }
                }
                self.slice(&owner, &values)
            }
            ExprKind::Comprehension(syntax) => match syntax.kind {
                ComprehensionKind::Generator => self.comprehension(Kind::Stream, syntax, scope),
                ComprehensionKind::List => self.comprehension(Kind::List, syntax, scope),
                ComprehensionKind::Set => self.comprehension(Kind::Set, syntax, scope),
                ComprehensionKind::Dict => Err(beyond("make a dict of variables")),
            },
            ExprKind::Set(items) => self.display(Kind::Set, items, scope),
            ExprKind::Dict(_) => Err(beyond("make a dict of variables")),
            ExprKind::FString(_) => Err(beyond("write a variable into a string")),
            _ => Err(beyond("use this on a variable")),
        }
    }

    /// Runs `expr`, if every name in it has a known value.
    fn closed(&mut self, expr: &Expr, scope: &mut Scope) -> Result<Option<Form>> {
        let mut is_lazy = false;
        let mut is_closed = true;
        let mut size = 0;
        expr.walk(&mut |part| {
            size += 1 + scope.locals.len();
            is_closed &= !matches!(part.kind, ExprKind::Named(..) | ExprKind::Yield(_) | ExprKind::YieldFrom(_));
            is_lazy |= matches!(&part.kind, ExprKind::Lambda(_))
                || matches!(&part.kind, ExprKind::Comprehension(c) if c.kind == ComprehensionKind::Generator);
        });
        meter::spend(size)?;
        let value_of = |local: &_| scope.form_of(local)?.as_known().cloned();
        if !is_closed
            || !expr
                .free_vars()
                .iter()
                .filter_map(|var| var.local())
                .all(|local| value_of(local).is_some())
        {
            return Ok(None);
        }
        let engine = self.engine.clone();
        let known = self.attempt(|| engine.evaluate(expr, &scope.namespace, &value_of))?;
        if is_lazy && !known.is_numeric() {
            scope.capture(expr);
        }
        Ok(Some(known))
    }

    fn display(&mut self, kind: Kind, items: &[Expr], scope: &mut Scope) -> Result<Form> {
        let mut entries = Entries::new();
        for item in items {
            if let ExprKind::Starred(many) = &item.kind {
                let many = self.expression(many, scope)?;
                entries.extend(self.families(&many)?);
            } else {
                entries.push((Formula::from(true), self.expression(item, scope)?));
            }
        }
        self.collection(kind, entries)
    }

    /// `a < b < c`, which stops at the first comparison that fails.
    fn chain(
        &mut self,
        first: &Expr,
        rest: &[(CompareOp, Expr)],
        scope: &mut Scope,
    ) -> Result<Formula> {
        let (mut left, mut so_far) = (self.expression(first, scope)?, Formula::from(true));
        for (at, (op, operand)) in rest.iter().enumerate() {
            let is_last = at + 1 == rest.len();
            let link = self.given(&so_far, |this| {
                let right = this.expression(operand, scope)?;
                if !is_last {
                    this.keep(&right)?;
                }
                Ok((this.compare(*op, &left, &right)?, right))
            })?;
            let Some((holds, right)) = link else { break };
            (left, so_far) = (right, Term::all([so_far, holds]));
        }
        Ok(so_far)
    }

    fn call_expression(
        &mut self,
        callee: &Expr,
        given: &[Argument],
        scope: &mut Scope,
    ) -> Result<Form> {
        let function = match &callee.kind {
            ExprKind::Attribute(owner, name) => {
                let refusal = || beyond(&format!("follow the method `{name}` with a variable"));
                let method = self.closed(callee, scope)?.ok_or_else(refusal)?;
                if let Some(Form::Known(Value::Object(game))) = self.closed(owner, scope)?
                    && let Some(recurrence) = game.recurrence(name)
                {
                    let arguments = self.arguments(given, scope)?;
                    return match (&arguments.positional[..], &arguments.keywords[..]) {
                        ([position], []) if position.as_known().is_none() => {
                            self.game_value(&recurrence, position)
                        }
                        _ => self.call(&method, &arguments),
                    };
                }
                method
            }
            _ => self.expression(callee, scope)?,
        };
        if let (Some(name), Form::Known(Value::Builtin(builtin))) =
            (callee.as_var().map(|var| &var.name), &function)
            && matches!(builtin.name, "all" | "any")
            && builtin.name == &**name
            && let [Argument { kind: ArgumentKind::Positional, value }] = given
            && let ExprKind::Comprehension(syntax) = &value.kind
            && matches!(syntax.kind, ComprehensionKind::Generator | ComprehensionKind::List)
        {
            return self.quantifier(builtin.name == "any", syntax, scope).map(Form::truth);
        }
        let arguments = self.arguments(given, scope)?;
        self.call(&function, &arguments)
    }

    pub fn arguments(&mut self, given: &[Argument], scope: &mut Scope) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        for Argument { kind, value } in given {
            let form = self.expression(value, scope)?;
            match kind {
                ArgumentKind::Positional => arguments.positional.push(form),
                ArgumentKind::Keyword(name) => arguments.keywords.push((name.clone(), form)),
                ArgumentKind::Star => arguments.positional.extend(self.items(&form)?),
                ArgumentKind::DoubleStar => return Err(beyond("pass arguments with `**`")),
            }
        }
        Ok(arguments)
    }
}
