//! Calls. One with few cases is tabulated, and any other is followed into the function.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::collections::is_dense;
use super::expressions::Scope;
use super::form::{Entry, Form, Kind};
use super::streams::Source;
use super::{Lowering, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::limits::Limits;
use crate::base::meter;
use crate::base::source::{Excerpt, Sources};
use crate::lang::library::Cached;
use crate::lang::resolve::{self, Passed};
use crate::lang::syntax::{Argument, ArgumentKind, Function, Name, Parameter, StmtKind};
use crate::lang::value::{self, Args, Bound, Value};

const DEEPEST_CALL: u64 = 500;

static MODELS: LazyLock<FxHashMap<Name, Arc<Function>>> = LazyLock::new(|| {
    let text = Excerpt::new(Sources::default().add("", "").id, 0, include_str!("models.quod"));
    let (statements, errors) = resolve::block(&text, &Limits::default());
    assert!(errors.is_none(), "the models have errors: {errors:?}");
    let functions = statements.into_iter().filter_map(|statement| match statement.kind {
        StmtKind::Def { target, function, .. } => Some((target.name, function)),
        _ => None,
    });
    functions.collect()
});

pub struct Closure {
    syntax: Arc<Function>,
    /// One for each parameter.
    defaults: Vec<Option<Form>>,
    scope: Scope,
    /// What a method was taken from.
    owner: Option<Form>,
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Form>,
    pub keywords: Vec<(Name, Form)>,
}

impl Arguments {
    pub fn of(positional: &[Form]) -> Self {
        Self { positional: positional.to_vec(), keywords: Vec::new() }
    }

    fn all(&self) -> Vec<Form> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, form)| form)).cloned().collect()
    }

    fn after(&self, first: Form) -> Self {
        let mut all = self.clone();
        all.positional.insert(0, first);
        all
    }
}

/// Whether nothing in it can change or run.
fn is_inert(form: &Form) -> bool {
    match form {
        Form::Choice(alternatives) => alternatives.iter().all(|(_, form)| is_inert(form)),
        Form::Items(_, entries) => entries.iter().all(|entry| entry.item.is_atomic()),
        _ => form.is_atomic(),
    }
}

impl Lowering {
    pub fn arguments(&mut self, given: &[Argument], scope: &Scope) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        for Argument { kind, value } in given {
            let form = self.expression(value, scope)?;
            match kind {
                ArgumentKind::Positional => arguments.positional.push(form),
                ArgumentKind::Keyword(name) => arguments.keywords.push((name.clone(), form)),
                ArgumentKind::Star => arguments.positional.extend(self.fixed_items(&form)?),
                ArgumentKind::DoubleStar => return Err(beyond("pass arguments with `**`")),
            }
        }
        Ok(arguments)
    }

    pub fn fixed_items(&mut self, items: &Form) -> Result<Vec<Form>> {
        let entries = self.collect(items)?;
        match is_dense(&entries) {
            true => Ok(entries.into_iter().map(|entry| entry.item).collect()),
            false => Err(beyond("use these items while their number depends on the choices")),
        }
    }

    pub fn closure(&mut self, syntax: &Arc<Function>, scope: &Scope) -> Result<Form> {
        Ok(Form::Closure(self.close(syntax, scope)?.into()))
    }

    fn close(&mut self, syntax: &Arc<Function>, scope: &Scope) -> Result<Closure> {
        let default = |parameter: &Parameter| {
            parameter.default.as_ref().map(|default| self.expression(default, scope)).transpose()
        };
        let defaults = syntax.parameters.iter().map(default).collect::<Result<_>>()?;
        Ok(Closure { syntax: syntax.clone(), defaults, scope: scope.clone(), owner: None })
    }

    /// A built-in, as `models.quod` writes it out.
    pub fn model(&mut self, name: &str, owner: Option<&Form>) -> Result<Option<Form>> {
        let Some(syntax) = MODELS.get(name) else { return Ok(None) };
        let scope =
            Scope { locals: Vec::new(), namespace: self.built_ins.clone(), is_library: true };
        let closure = Closure { owner: owner.cloned(), ..self.close(syntax, &scope)? };
        Ok(Some(Form::Closure(closure.into())))
    }

    pub fn call_model(&mut self, name: &str, positional: &[Form]) -> Result<Form> {
        let model = self.model(name, None)?.expect("the lowering names only its own models");
        self.call(&model, &Arguments::of(positional))
    }

    fn method(&mut self, owner: &Form, name: &str) -> Result<Option<Form>> {
        let contents = self.contents(owner)?.alternatives();
        let Some(kind) = contents[0].1.kind() else { return Ok(None) };
        let types: &[&str] = match kind {
            Kind::Str => &["str"],
            Kind::Tuple => &["sequence"],
            Kind::List => &["sequence", "list"],
            Kind::Set => &["members", "set"],
            Kind::FrozenSet => &["members"],
            Kind::Dict => &["mapping", "dict"],
            Kind::Counter | Kind::Defaults(_) => &["mapping"],
        };
        let mut names = types.iter().map(|prefix| format!("{prefix}_{name}"));
        let name = names.find(|name| MODELS.contains_key(name.as_str()));
        name.map_or(Ok(None), |name| self.model(&name, Some(owner)))
    }

    pub fn attribute(&mut self, owner: &Form, name: &Name) -> Result<Form> {
        let engine = self.engine.clone();
        self.each(owner.alternatives(), |this, owner| {
            match if owner.is_atomic() { None } else { this.method(&owner, name)? } {
                Some(method) => Ok(method),
                None => this.tabulate(&[owner], |owner| engine.attribute(&owner[0], name)),
            }
        })
    }

    pub fn call(&mut self, callee: &Form, arguments: &Arguments) -> Result<Form> {
        self.each(callee.alternatives(), |this, callee| match &callee {
            Form::Closure(closure) => this.enter(closure, arguments),
            Form::Known(function) => this.call_known(function, arguments),
            _ => Err(Fault::new("this cannot be called")),
        })
    }

    fn call_known(&mut self, function: &Value, arguments: &Arguments) -> Result<Form> {
        let all = arguments.all();
        // A generator that fails to be tabulated can be followed only if it had just one case.
        let is_generator = matches!(function, Value::Function(own) if own.syntax().is_generator);
        let few = if is_generator { 1 } else { self.few_cases.max(1) };
        let is_few = all.iter().all(is_inert) && self.count(&all)? <= few;
        if let Some(counts) = self.derived_dict(function, arguments, is_few)? {
            return Ok(counts);
        }
        match function {
            Value::Function(_)
                if is_few && let Ok(result) = self.tabulate_call(function, arguments) =>
            {
                return Ok(result);
            }
            Value::Function(function) => {
                let closure = self.borrowed(function);
                return self.enter(&closure, arguments);
            }
            _ if is_few => {}
            _ if let Some(cached) = function.downcast::<Cached>() => {
                all.iter().try_for_each(|key| self.require_key(key))?;
                // The cache would give one list or object to every caller.
                let result = self.call_known(&cached.function, arguments)?;
                let refusal = || beyond("follow a cached function that gives lists or objects");
                return result.is_data(true)?.then_some(result).ok_or_else(refusal);
            }
            _ if let Some(Bound { owner, function }) = function.downcast() => {
                let owner = Form::Known(owner.clone());
                match function {
                    Value::Function(_) => {
                        return self.call_known(function, &arguments.after(owner));
                    }
                    Value::Builtin(builtin)
                        if builtin.name == "join"
                            && matches!(&owner, Form::Known(text) if text.as_str() == Some(""))
                            && let ([items], []) =
                                (&arguments.positional[..], &arguments.keywords[..]) =>
                    {
                        return self.joined(items);
                    }
                    Value::Builtin(builtin)
                        if let Some(method) = self.method(&owner, builtin.name)? =>
                    {
                        return self.call(&method, arguments);
                    }
                    _ => {}
                }
            }
            _ if let Some(result) = self.built_in(function, arguments)? => return Ok(result),
            _ => {}
        }
        self.tabulate_call(function, arguments)
    }

    fn tabulate_call(&mut self, function: &Value, arguments: &Arguments) -> Result<Form> {
        let names = || arguments.keywords.iter().map(|(name, _)| name.clone());
        self.tabulate(&arguments.all(), |values| {
            let (positional, named) = values.split_at(arguments.positional.len());
            let keywords = Vec::from_iter(names().zip(named.iter().cloned()));
            function.call_with(Args { name: "", positional, keywords: &keywords })
        })
    }

    fn borrowed(&mut self, function: &value::Function) -> Closure {
        let unit = &function.unit;
        let namespace = unit.namespace.clone();
        let mut scope = Scope { locals: Vec::new(), namespace, is_library: unit.code.is_library };
        for (local, variable) in unit.code.captures.iter().zip(&function.captured) {
            self.borrow(&mut scope, local, variable.get().unwrap_or(Value::Unset));
        }
        let defaults = function.each_default().map(|default| default.cloned().map(Form::Known));
        Closure {
            syntax: function.syntax().clone(),
            defaults: defaults.collect(),
            scope,
            owner: None,
        }
    }

    fn enter(&mut self, closure: &Closure, arguments: &Arguments) -> Result<Form> {
        let Closure { syntax, defaults, scope, owner } = closure;
        let arguments = owner.clone().map_or_else(|| arguments.clone(), |own| arguments.after(own));
        let kinds = syntax.parameters.iter().map(|each| (&*each.var.name, each.kind));
        let passed =
            resolve::bind(&syntax.name, kinds, &arguments.positional, &arguments.keywords)?;
        let mut values = Vec::new();
        for ((parameter, passed), default) in syntax.parameters.iter().zip(passed).zip(defaults) {
            let lacking =
                || Fault::new(format!("`{}` needs `{}`", syntax.name, parameter.var.name));
            let form = match passed {
                Passed::One(form) => form.clone(),
                Passed::Nothing => default.clone().ok_or_else(lacking)?,
                Passed::Rest(rest) => self.tuple(rest.to_vec())?,
                Passed::Keywords(named) => {
                    let entry = |(name, value): &(Name, Form)| Entry {
                        value: value.clone(),
                        ..Form::Known((**name).into()).into()
                    };
                    self.collection(Kind::Dict, named.into_iter().map(entry).collect())?
                }
            };
            values.push(form);
        }
        if syntax.is_generator {
            return Ok(self.stream(Source::Call(syntax.clone(), scope.clone(), values)));
        }
        if self.depth >= DEEPEST_CALL.min(meter::limits().recursion) {
            return Err(beyond("follow calls this deep"));
        }
        self.depth += 1;
        let result = self.body(syntax, scope, &values, None);
        self.depth -= 1;
        result
    }
}
