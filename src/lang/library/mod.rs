//! The names that every page starts with, and the standard modules.
//!
//! A name that starts with `_` is for the standard modules, and `_dict_fromkeys` is
//! `dict.fromkeys`. What is rarely hot is written in the language itself, under `python/`.

mod cache;
mod classes;
mod collections;
mod combinatorics;
mod common;
mod core;
mod data;
mod deque;
mod domains;
mod iterators;
mod itertools;
mod modules;
mod numbers;
mod ordered;
mod random;
mod records;
mod rows;
mod strings;
mod template;
mod types;
mod views;

use std::sync::{Arc, OnceLock};

pub use cache::{Cached, memo_steps};
use rustc_hash::FxHashMap;

use super::code::{Code, DOMAINS};
use super::machine::{Engine, Finding, Library, Question};
use super::value::{Bound, Builtin, Role, Selection, Truth, Value};
use crate::base::fault::{Fault, Result};
use crate::number::Number;

static TABLES: &[&[Builtin]] = &[
    core::BUILTINS,
    types::BUILTINS,
    cache::BUILTINS,
    classes::BUILTINS,
    records::BUILTINS,
    collections::BUILTINS,
    deque::BUILTINS,
    domains::BUILTINS,
    numbers::BUILTINS,
    iterators::BUILTINS,
    itertools::BUILTINS,
    ordered::BUILTINS,
    combinatorics::BUILTINS,
    strings::BUILTINS,
    random::BUILTINS,
    data::BUILTINS,
];

static METHODS: [&[Builtin]; 7] = [
    collections::LIST,
    collections::SEQUENCE,
    collections::DICT,
    collections::SET,
    strings::METHODS,
    numbers::METHODS,
    common::METHODS,
];

pub type Constant = (&'static str, fn(&Engine) -> Value);

const CONSTANTS: &[Constant] = &[
    ("phi", |_| Number::phi().into()),
    ("pi", |_| Number::pi().into()),
    ("tau", |_| Number::pi().mul(&2.into()).map_or(Value::None, Value::from)),
    ("e", |_| Number::e().into()),
    ("inf", |_| Value::Infinity(1)),
    ("__name__", |_| "__main__".into()),
];

/// Python's names that the language leaves out, with what to do instead. A dot marks an attribute.
const REFUSED: &[(&str, &str)] = &[
    ("nan complex", "numbers are exact and real: `1/3` and `0.1` stand as they are"),
    ("open input", "data is read with `read_lines`, `read_csv` and `read_json`"),
    ("time", "a build must give the same exact result every time"),
    ("gauss", "`normalvariate` draws from the same distribution"),
    ("eval exec compile globals locals dir __import__", "code cannot inspect or make code"),
    ("bytes bytearray memoryview", "use strings and lists"),
    (
        "aiter anext ascii breakpoint delattr exit help quit",
        "the manual lists the built-ins, under \"The library\"",
    ),
    (
        "EOFError FileNotFoundError FloatingPointError GeneratorExit IOError SystemExit \
         TimeoutError UnicodeError Warning ExceptionGroup ModuleNotFoundError",
        "nothing raises it: derive a class from `Exception`",
    ),
    (
        ".casefold .encode .expandtabs .format_map .isidentifier .isprintable .to_bytes \
         .from_bytes .from_float .conjugate .hex .throw .cache_info .cache_parameters .mro \
         .with_traceback .add_note ._field_defaults .__abs__ .__bases__ .__bool__ .__cause__ \
         .__code__ .__context__ .__defaults__ .__doc__ .__float__ .__format__ .__ge__ .__gt__ \
         .__index__ .__int__ .__le__ .__lt__ .__module__ .__mro__ .__ne__ .__neg__ \
         .__reversed__ .__sub__ .__traceback__ .__truediv__",
        "",
    ),
];

type Prover = fn(&Engine, &Question) -> Result<Truth>;
type Searcher = fn(&Engine, &Question, &Selection, u64) -> Result<Finding>;

/// The language's own library, with what the rest of quod adds to it.
pub struct Standard {
    tables: &'static [&'static [Builtin]],
    constants: &'static [Constant],
    prover: Prover,
    searcher: Searcher,
    by_name: OnceLock<FxHashMap<&'static str, &'static Builtin>>,
}

impl Standard {
    pub const fn with(
        tables: &'static [&'static [Builtin]],
        constants: &'static [Constant],
        prover: Prover,
        searcher: Searcher,
    ) -> Self {
        Self { tables, constants, prover, searcher, by_name: OnceLock::new() }
    }

    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        TABLES.iter().chain(self.tables).copied().flatten()
    }
}

/// One of the language's own built-ins that needs no engine.
fn builtin(name: &str) -> Value {
    let found = TABLES.iter().copied().flatten().find(|builtin| builtin.name == name);
    Value::Builtin(found.expect("the library names only its own built-ins"))
}

impl Library for Standard {
    fn lookup(&self, engine: &Engine, name: &str) -> Option<Value> {
        let by_name =
            self.by_name.get_or_init(|| self.builtins().map(|each| (each.name, each)).collect());
        if let Some(&builtin) = by_name.get(name) {
            let takes_engine =
                builtin.parameters.first().is_some_and(|first| first.role == Role::Engine);
            let builtin = Value::Builtin(builtin);
            return Some(if takes_engine {
                Bound::value(engine.value(), builtin)
            } else {
                builtin
            });
        }
        let constant = CONSTANTS.iter().chain(self.constants).find(|(known, _)| *known == name);
        constant
            .map(|(_, make)| make(engine))
            .or_else(|| engine.standard(modules::home_of(name)?, name))
    }

    fn names(&self) -> Vec<&'static str> {
        let constants = CONSTANTS.iter().chain(self.constants).map(|(name, _)| *name);
        let names = self.builtins().map(|builtin| builtin.name).chain(constants).chain(DOMAINS);
        names.chain(["True", "False", "None"]).filter(|name| !name.starts_with('_')).collect()
    }

    fn refusal(&self, name: &str) -> Option<Fault> {
        if DOMAINS.contains(&name) {
            let message = format!(
                "`{name}` may appear only in a generator handed straight to `all` or `any`"
            );
            return Some(Fault::new(message).help(format!(
                "write `all(… for n in {name})`, or use `range` for a finite list"
            )));
        }
        let (_, advice) =
            REFUSED.iter().find(|(names, _)| names.split(' ').any(|each| each == name))?;
        Some(Fault::new(format!("`{name}` is not supported")).help(*advice))
    }

    fn methods(&self) -> &[&'static [Builtin]; 7] {
        &METHODS
    }

    fn module(&self, name: &str) -> Option<Arc<Code>> {
        modules::code(name)
    }

    fn prove(&self, engine: &Engine, question: &Question) -> Result<Truth> {
        (self.prover)(engine, question)
    }

    fn search(
        &self,
        engine: &Engine,
        question: &Question,
        selection: &Selection,
        effort: u64,
    ) -> Result<Finding> {
        (self.searcher)(engine, question, selection, effort)
    }
}
