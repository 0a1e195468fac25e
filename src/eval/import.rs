//! `from rules import x`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::variable::{Globals, Variable};
use super::{library, page, run};
use crate::budget;
use crate::fault::{Fault, Result, bail};
use crate::source::{Excerpt, ReadError};
use crate::syntax::{Name, parse_block, refuse_ending};

/// Python's homes for names that are built in here.
const STANDARD: &[&str] =
    &["math", "itertools", "functools", "fractions", "collections", "bisect", "heapq"];

#[derive(Clone)]
enum Module {
    Loading,
    Loaded(Rc<Globals>),
    Failed(Fault),
}

thread_local! {
    /// Each page runs its own copy of a file, so that pages cannot affect each other.
    static MODULES: RefCell<HashMap<Name, Module>> = RefCell::default();
}

pub fn forget_modules() {
    for module in MODULES.take().into_values() {
        if let Module::Loaded(globals) = module {
            globals.clear();
        }
    }
}

pub fn load(name: &Name) -> Result<Rc<Globals>> {
    match MODULES.with_borrow(|modules| modules.get(name).cloned()) {
        Some(Module::Loaded(globals)) => return Ok(globals),
        Some(Module::Loading) => bail!("`{name}` imports itself, perhaps through other files"),
        Some(Module::Failed(fault)) => return Err(fault.echo()),
        None => budget::check_stack()?,
    }
    MODULES.with_borrow_mut(|modules| modules.insert(name.clone(), Module::Loading));
    let loaded = run_file(name);
    let module = loaded.clone().map_or_else(Module::Failed, Module::Loaded);
    MODULES.with_borrow_mut(|modules| modules.insert(name.clone(), module));
    loaded
}

fn run_file(name: &str) -> Result<Rc<Globals>> {
    let file_name = format!("{}.quod", name.replace('.', "/"));
    let globals = Rc::new(Globals::default());
    for folder in [run::page_folder(), "content/lib/".into(), "lib/".into()] {
        let file = match run::read(&format!("{folder}{file_name}")) {
            Err(ReadError::Missing(_)) => continue,
            other => other?,
        };
        let code = Excerpt::new(file.id, 0, file.text.clone());
        let statements = parse_block(&code, &budget::limits())?;
        statements.last().map_or(Ok(()), refuse_ending)?;
        page::run_statements(&globals, &statements, &code)?;
        return Ok(globals);
    }
    if STANDARD.contains(&name) {
        return Ok(globals);
    }
    bail!("there is no file `{file_name}` beside this page or in content/lib/")
}

pub fn member(globals: &Globals, module: &str, name: &Name) -> Result<Rc<Variable>> {
    let (variable, is_standard) = (globals.variable(name), STANDARD.contains(&module));
    if variable.is_assigned() || (is_standard && variable.get().is_some()) {
        return Ok(variable);
    }
    let known = globals.assigned();
    Err(library::refusal(name).filter(|_| is_standard).unwrap_or_else(|| {
        Fault::new(format!("`{module}` does not define `{name}`"))
            .suggest(name, known.iter().map(|name| &**name))
    }))
}
