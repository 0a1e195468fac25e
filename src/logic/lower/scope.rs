//! The names in reach of the code that is being translated.

use std::rc::Rc;

use super::form::{Form, Kind};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::machine::Engine;
use crate::lang::syntax::{self, Expr, ExprKind, Var};
use crate::lang::value::Namespace;

#[derive(Clone)]
pub struct Local {
    pub variable: syntax::Local,
    pub form: Form,
    /// A closure copies its scope, which is right only as long as the name keeps its value.
    pub is_captured: bool,
}

#[derive(Clone)]
pub struct Scope {
    /// Later ones hide earlier ones.
    pub locals: Vec<Local>,
    pub namespace: Rc<Namespace>,
    /// A list that the function only appends to and returns, as if it yielded the items.
    pub gathering: Option<syntax::Local>,
}

impl Scope {
    pub fn of(namespace: &Rc<Namespace>) -> Self {
        Self { locals: Vec::new(), namespace: namespace.clone(), gathering: None }
    }

    pub fn declare(&mut self, variable: &syntax::Local, form: Form) {
        self.locals.push(Local { variable: variable.clone(), form, is_captured: false });
    }

    /// Declares the names of a target, with no values.
    pub fn declare_target(&mut self, target: &Expr) {
        target.each_target(&mut |var| {
            _ = var.local().inspect(|local| self.declare(local, Form::Unset))
        });
    }

    fn local(&mut self, var: &Var) -> Option<&mut Local> {
        self.locals.iter_mut().rfind(|local| Some(&local.variable) == var.local())
    }

    pub fn form_of(&self, variable: &syntax::Local) -> Option<&Form> {
        self.locals.iter().rfind(|local| local.variable == *variable).map(|local| &local.form)
    }

    pub fn get(&self, engine: &Engine, var: &Var) -> Option<Form> {
        match var.local() {
            Some(local) => Some(self.form_of(local).cloned().unwrap_or(Form::Unset)),
            None => engine.variable(&self.namespace, &var.name).get().map(Form::Known),
        }
    }

    /// Notes that a closure may read the names in `expr` later on.
    pub fn capture(&mut self, expr: &Expr) {
        expr.free_vars()
            .into_iter()
            .for_each(|var| self.local(var).into_iter().for_each(|own| own.is_captured = true));
    }
}

impl Translator {
    pub fn lookup(&mut self, var: &Var, scope: &Scope) -> Result<Form> {
        meter::spend(scope.locals.len())?;
        match scope.get(&self.engine, var) {
            Some(Form::Known(value)) => Form::known(value),
            Some(form) if may_be_unset(&form)? => {
                self.each_kind(&form, &mut |_, set| Ok(set.clone()))
            }
            Some(form) => Ok(form),
            None => {
                let variable = self.engine.variable(&scope.namespace, &var.name);
                self.fail(self.engine.missing(&scope.namespace, &variable, &[]))
            }
        }
    }

    pub fn set(&mut self, var: &Var, form: Form, scope: &mut Scope) -> Result<()> {
        self.keep(&form)?;
        match scope.local(var) {
            Some(local) if !local.is_captured => local.form = form,
            _ => {
                return Err(beyond(&format!(
                    "assign `{}` after a function has captured it",
                    var.name
                )));
            }
        }
        Ok(())
    }

    pub fn assign(&mut self, target: &Expr, form: Form, scope: &mut Scope) -> Result<()> {
        let targets = match &target.kind {
            ExprKind::Name(name) => return self.set(name, form, scope),
            ExprKind::Starred(inner) => return self.assign(inner, form, scope),
            ExprKind::Tuple(targets) | ExprKind::List(targets) => targets,
            _ => return Err(beyond("change a list or a dict").at(target.span)),
        };
        let star = targets.iter().position(|target| matches!(target.kind, ExprKind::Starred(_)));
        let unpacked = self.each_kind(&form, &mut |this, form| {
            let mut items = this.items(form)?;
            if let Some((star, spare)) = star.zip((items.len() + 1).checked_sub(targets.len())) {
                let rest = items.drain(star..star + spare).collect();
                items.insert(star, this.sequence(Kind::List, rest)?);
            }
            if items.len() != targets.len() {
                return this
                    .fail(Fault::new("there are not as many values as names").at(target.span));
            }
            this.sequence(Kind::Tuple, items)
        })?;
        let mut items = self.items(&unpacked)?.into_iter();
        targets
            .iter()
            .try_for_each(|target| self.assign(target, items.next().unwrap_or(Form::Failed), scope))
    }
}

fn may_be_unset(form: &Form) -> Result<bool> {
    meter::check_stack()?;
    meter::spend(1)?;
    Ok(match form {
        Form::Either(_, sides) => may_be_unset(&sides[0])? || may_be_unset(&sides[1])?,
        _ => matches!(form, Form::Unset),
    })
}
