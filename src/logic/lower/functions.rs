//! Follows calls of the author's functions by writing out their bodies.

use std::rc::Rc;
use std::sync::Arc;

use super::builtins::Arguments;
use super::form::{Form, Kind};
use super::loops::gathered_list;
use super::recursion::Routine;
use super::scope::Scope;
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::library::Cached;
use crate::lang::resolve::{self, Passed};
use crate::lang::syntax::{self};
use crate::lang::value::Args;
use crate::lang::value::Value;
use crate::logic::term::Formula;

pub struct Closure {
    syntax: Arc<syntax::Function>,
    /// One for each parameter.
    defaults: Vec<Option<Form>>,
    scope: Scope,
}

impl Translator {
    pub fn closure(&mut self, syntax: &Arc<syntax::Function>, scope: &mut Scope) -> Result<Form> {
        let mut defaults = Vec::new();
        for parameter in &syntax.parameters {
            let default = parameter.default.as_ref().map(|default| self.expression(default, scope));
            defaults.push(default.transpose()?);
        }
        defaults.iter().flatten().try_for_each(|default| self.keep(default))?;
        let captures = syntax.scope.get().map_or(&[][..], |own| &own.captures);
        scope
            .locals
            .iter_mut()
            .for_each(|local| local.is_captured |= captures.contains(&local.variable));
        meter::spend(20 * scope.locals.len())?;
        Ok(Form::Closure(Rc::new(Closure {
            syntax: syntax.clone(),
            defaults,
            scope: scope.clone(),
        })))
    }

    pub fn call(&mut self, callee: &Form, arguments: &Arguments) -> Result<Form> {
        self.each_kind(callee, &mut |this, callee| match callee {
            Form::Closure(closure) => this.enter(callee, closure, arguments),
            Form::Known(value) if let Some((positional, keywords)) = arguments.known() => {
                let args = Args { name: "", positional: &positional, keywords: &keywords };
                this.attempt(|| value.call_with(args))
            }
            Form::Known(Value::Function(function)) => {
                let defaults =
                    function.each_default().map(|d| d.cloned().map(Form::known).transpose());
                let mut scope = Scope::of(&function.unit.namespace);
                for (local, variable) in function.unit.code.captures.iter().zip(&function.captured)
                {
                    scope.declare(local, variable.get().map_or(Form::Unset, Form::Known));
                }
                scope.locals.iter_mut().for_each(|local| local.is_captured = true);
                let closure = Closure {
                    syntax: function.syntax().clone(),
                    defaults: defaults.collect::<Result<_>>()?,
                    scope,
                };
                this.enter(callee, &closure, arguments)
            }
            Form::Known(value) if let Some(cached) = value.downcast::<Cached>() => {
                arguments.all().try_for_each(|argument| match argument {
                    Form::Closure(_) => Ok(()),
                    _ => this.require_key(argument),
                })?;
                this.call(&Form::Known(cached.function.clone()), arguments)
            }
            Form::Known(value) if value.is_callable() => this.call_native(value, arguments),
            _ => this.fail(Fault::new("this cannot be called")),
        })
    }

    fn enter(&mut self, callee: &Form, closure: &Closure, arguments: &Arguments) -> Result<Form> {
        let syntax = &closure.syntax;
        let Some(parameters) = self.bind(closure, arguments)? else {
            return self.fail(Fault::new(format!("these arguments do not fit `{}`", syntax.name)));
        };
        let is_listed = self.definitions.iter().any(|known| Arc::ptr_eq(known, syntax));
        if matches!(callee, Form::Known(_)) && !syntax.is_lambda() && !is_listed {
            self.definitions.push(syntax.clone());
        }
        let names = Vec::from_iter(syntax.parameters.iter().map(|parameter| &*parameter.var.name));
        let routine =
            Routine { identity: vec![callee.identity()], name: &syntax.name, parameters: &names };
        self.follow(&routine, &parameters, &|this, parameters| this.run(closure, parameters))
    }

    fn run(&mut self, closure: &Closure, parameters: &[Form]) -> Result<Form> {
        let syntax = &closure.syntax;
        let mut scope = closure.scope.clone();
        syntax
            .scope
            .get()
            .iter()
            .flat_map(|own| &own.own)
            .for_each(|local| scope.declare(local, Form::Unset));
        for (parameter, form) in syntax.parameters.iter().zip(parameters) {
            self.set(&parameter.var, form.clone(), &mut scope)?;
        }
        meter::spend(20 * scope.locals.len())?;
        scope.gathering = gathered_list(syntax);
        let earlier = self.yielded.len();
        let exit = self.block(&syntax.body, &mut scope);
        let yielded = self.yielded.split_off(earlier.min(self.yielded.len()));
        let mut exit = exit?;
        if syntax.is_generator {
            return self.collection(Kind::Stream, yielded);
        } else if scope.gathering.is_some() {
            exit.value = self.collection(Kind::List, yielded)?;
        }
        // A missing `return` would otherwise pass for a value that is unequal to everything.
        let gives_none = || beyond(&format!("use `{}` where it returns None", syntax.name));
        self.hazard(!exit.returns, gives_none());
        self.each_kind(&exit.value, &mut |this, value| match value {
            Form::Known(Value::None) => {
                this.hazard(Formula::from(true), gives_none());
                Ok(Form::Failed)
            }
            _ => Ok(value.clone()),
        })
    }

    /// A value for each parameter, unless the call is wrong.
    fn bind(&mut self, closure: &Closure, arguments: &Arguments) -> Result<Option<Vec<Form>>> {
        let parameters = closure.syntax.parameters.iter().map(|each| (&*each.var.name, each.kind));
        let Ok(passed) = resolve::bind("", parameters, &arguments.positional, &arguments.keywords)
        else {
            return Ok(None);
        };
        let value = |(passed, default): (Passed<Form>, &Option<Form>)| match passed {
            Passed::One(form) => Ok(Some(form.clone())),
            Passed::Nothing => Ok(default.clone()),
            Passed::Rest(rest) => self.sequence(Kind::Tuple, rest.to_vec()).map(Some),
            Passed::Keywords(_) => Err(beyond("follow a function that takes `**`")),
        };
        passed.into_iter().zip(&closure.defaults).map(value).collect()
    }
}
