//! `import`. Each engine runs its own copy of a module, so that pages cannot affect each other.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::Engine;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::base::source::{Excerpt, ReadError, SourceFile};
use crate::lang::syntax::{Import, Member, Name, slips};
use crate::lang::value::{Handle, Namespace, Object, Value, Variable, journal};

#[derive(Clone)]
enum State {
    Loading,
    Loaded(Value),
    Failed(Fault),
}

#[derive(Default)]
pub struct Modules {
    /// The author's files, which come first.
    own: RefCell<BTreeMap<Name, State>>,
    standard: RefCell<BTreeMap<Name, Value>>,
}

pub struct Module {
    pub name: Name,
    pub names: Rc<Namespace>,
    pub is_standard: bool,
}

impl Object for Module {
    fn type_name(&self) -> &'static str {
        "module"
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("<module '{}'>", self.name)))
    }

    fn variables(&self) -> Vec<Handle<Variable>> {
        if self.is_standard { Vec::new() } else { self.names.assigned() }
    }
}

impl Modules {
    pub fn clear(&self) {
        let own = self.own.take().into_values();
        let own =
            own.filter_map(
                |state| if let State::Loaded(module) = state { Some(module) } else { None },
            );
        for module in own.chain(self.standard.take().into_values()) {
            module.downcast::<Module>().inspect(|module| module.names.clear());
        }
    }

    pub fn standard(&self) -> Vec<Value> {
        self.standard.borrow().values().cloned().collect()
    }
}

impl Engine {
    /// Loading one costs the page nothing, and is no part of its history.
    pub fn standard_module(&self, name: &str) -> Option<Value> {
        if let Some(module) = self.modules.standard.borrow().get(name) {
            return Some(module.clone());
        }
        let code = self.library().module(name)?;
        let names = Rc::<Namespace>::default();
        let module =
            Value::object(Module { name: name.into(), names: names.clone(), is_standard: true });
        self.modules.standard.borrow_mut().insert(name.into(), module.clone());
        let load = || self.stack.afresh(|| self.run_code(&code, &names));
        journal::run_as(0, || meter::with_allowance(1 << 30, load)).0.ok()?;
        // Workers and cached results count on a standard module being the same everywhere.
        for variable in names.assigned() {
            match variable.peek() {
                Some(Value::Class(class)) => class.members.guard.freeze(),
                Some(Value::Function(function)) => function.attributes.guard.freeze(),
                _ => {}
            }
        }
        Some(module)
    }

    pub fn standard(&self, module: &str, name: &str) -> Option<Value> {
        self.standard_module(module)?.downcast::<Module>()?.names.find_assigned(name)?.peek()
    }

    fn own_file(&self, name: &str) -> Result<Option<Arc<SourceFile>>> {
        let file_name = format!("{}.quod", name.replace('.', "/"));
        for folder in [self.page_folder(), "content/lib/", "lib/"] {
            match self.read(&format!("{folder}{file_name}")) {
                Err(ReadError::Missing(_)) => {}
                other => return Ok(Some(other?)),
            }
        }
        Ok(None)
    }

    /// The error that an import would meet, if that can be told without running the author's code.
    pub(super) fn refused_import(&self, import: &Import) -> Option<Fault> {
        if let Some(fault) = self.lacks_module(&import.module) {
            return Some(fault.at(import.span));
        }
        let (Member::Named(name, span), Ok(None)) = (&import.member, self.own_file(&import.module))
        else {
            return None;
        };
        let module = self.standard_module(&import.module)?;
        self.member(module.downcast()?, name).err().map(|fault| fault.at(*span))
    }

    /// The error for importing `name`, if there is no such module.
    fn lacks_module(&self, name: &str) -> Option<Fault> {
        let is_there =
            !matches!(self.own_file(name), Ok(None)) || self.library().module(name).is_some();
        (!is_there).then(|| {
            let help = format!(
                "there is no file `{}.quod` beside this page or in content/lib/",
                name.replace('.', "/")
            );
            let fault = Fault::new(format!("the module `{name}` is not supported")).note(help);
            let standard = "the standard modules are listed in the manual, under \"The library\"";
            fault.help(standard)
        })
    }

    fn module(&self, name: &Name) -> Result<Value> {
        match self.modules.own.borrow().get(name).cloned() {
            Some(State::Loaded(module)) => return Ok(module),
            Some(State::Loading) => bail!("`{name}` imports itself, perhaps through other files"),
            Some(State::Failed(fault)) => return Err(fault.echo()),
            None => meter::check_stack()?,
        }
        self.modules.own.borrow_mut().insert(name.clone(), State::Loading);
        let loaded = self.load(name).map_err(Fault::sealed);
        let state = loaded.clone().map_or_else(State::Failed, State::Loaded);
        self.modules.own.borrow_mut().insert(name.clone(), state);
        loaded
    }

    fn load(&self, name: &Name) -> Result<Value> {
        let Some(file) = self.own_file(name)? else {
            let unloaded = || Fault::new(format!("`{name}` could not be loaded"));
            return self
                .standard_module(name)
                .ok_or_else(|| self.lacks_module(name).unwrap_or_else(unloaded));
        };
        let code = Excerpt::new(file.id, 0, file.text.clone());
        let names = Rc::<Namespace>::default();
        let statements = self.read_block(&code, &names)?;
        if let Some(slip) = statements.last().and_then(slips::discarded) {
            return Err(Box::new(slip).into());
        }
        self.run_statements(&statements, &code, &names).inspect_err(|_| names.clear())?;
        Ok(Value::object(Module { name: name.clone(), names, is_standard: false }))
    }

    pub(super) fn import(
        &self,
        name: &Name,
        member: &Member,
        into: &Namespace,
        from_library: bool,
    ) -> Result<Value> {
        let load = |name: &Name| match self.standard_module(name).filter(|_| from_library) {
            Some(module) => Ok(module),
            None => self.module(name),
        };
        let loaded = load(name)?;
        let module = loaded.downcast::<Module>().expect("only modules are filed");
        match member {
            Member::Module(whole) => load(whole),
            Member::Named(member, _) => self.member(module, member).map_err(Fault::sealed),
            Member::All => {
                let is_public =
                    |each: &Handle<Variable>| !module.is_standard || !each.name.starts_with('_');
                for source in module.names.assigned().into_iter().filter(is_public) {
                    // Each name keeps the statement that defined it, and so leans on that one
                    // alone.
                    let target = self.variable(into, &source.name);
                    journal::run_as(source.writer(), || {
                        target.set(source.peek().unwrap_or_default())
                    })
                    .0?;
                }
                Ok(Value::None)
            }
        }
    }

    /// A standard module's functions that are written in Rust are the built-ins of their names.
    pub(super) fn member(&self, module: &Module, name: &str) -> Result<Value> {
        let built_in = || {
            let found =
                self.library().lookup(self, name).filter(super::snapshot::is_self_contained);
            found.or_else(|| self.standard_module(&format!("{}.{name}", module.name)))
        };
        let own = module.names.find_assigned(name).and_then(|variable| variable.get());
        own.or_else(|| module.is_standard.then(built_in)?).ok_or_else(|| {
            let known = module.names.assigned();
            let verdict = if module.is_standard { "has no supported" } else { "does not define" };
            self.library().refusal(name).filter(|_| module.is_standard).unwrap_or_else(|| {
                Fault::new(format!("`{}` {verdict} `{name}`", module.name))
                    .suggest(name, known.iter().map(|each| &*each.name))
            })
        })
    }
}
