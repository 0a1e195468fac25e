//! The standard modules, each compiled once for all engines.

use std::sync::{Arc, OnceLock};

use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Sources};
use crate::lang::code::{Code, Purpose, compile_block};
use crate::lang::resolve;

macro_rules! sources {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("python/", $name, ".quod")))),*] };
}

const SOURCES: [(&str, &str); 20] = sources![
    "__future__" "abc" "bisect" "builtins" "collections" "collections.abc" "copy" "dataclasses"
    "enum" "fractions" "functools" "heapq" "itertools" "math" "numbers" "operator" "random"
    "statistics" "string" "typing"
];

pub fn code(name: &str) -> Option<Arc<Code>> {
    static COMPILED: [OnceLock<Arc<Code>>; SOURCES.len()] =
        [const { OnceLock::new() }; SOURCES.len()];
    let at = SOURCES.iter().position(|(known, _)| *known == name)?;
    let compile = || {
        let text = Excerpt::new(Sources::default().add(name, "").id, 0, SOURCES[at].1);
        let (statements, errors) = resolve::block(&text, &Limits::default());
        assert!(errors.is_none(), "the module `{name}` has errors: {errors:?}");
        compile_block(&statements, text.whole(), Purpose::Library)
    };
    Some(COMPILED[at].get_or_init(compile).clone())
}

/// The module that may define a name which needs no import.
pub fn home_of(name: &str) -> Option<&'static str> {
    let is_exception =
        ["Error", "Exception", "StopIteration", "Interrupt"].iter().any(|end| name.ends_with(end));
    match name {
        "Counter" | "defaultdict" | "OrderedDict" => Some("collections"),
        _ => is_exception.then_some("builtins"),
    }
}
