//! `quod eval`.

use std::path::Path;
use std::sync::Arc;

use crate::app::site::Failure;
use crate::base::cache::Cache;
use crate::base::context::Context;
use crate::base::fault::{Fault, Result};
use crate::base::source::{Excerpt, Folder, Sources};
use crate::lang::machine::Page;
use crate::lang::machine::Session;
use crate::lang::value::Value;

/// The value as text, or the message that says why there is none.
pub fn evaluate(code: &str) -> Result<Result<String, String>, Failure> {
    let context = Context { cache: Cache::for_user(false), ..Context::default() };
    let (sources, here) = (Arc::new(Sources::default()), Path::new("."));
    let folder = Folder::open(here, context.limits.file_size, sources.clone())
        .map_err(Failure::io("open", here))?;
    let session = Session {
        context,
        folder: Arc::new(folder),
        notation: Default::default(),
        shared: Arc::default(),
        library: &crate::book::LIBRARY,
    };
    let file = sources.add("<eval>", code.trim_start_matches(' ').replace("\r\n", "\n"));
    let code = Excerpt::new(file.id, 0, file.text.clone());
    let page = Page::new(&session, "");
    let text = page.show(&code, |value| describe(&value));
    let render = |each: &crate::base::diagnostic::Diagnostic| each.render(&sources, true);
    Ok(text.map_err(|fault| {
        Vec::from_iter(crate::book::report(fault, code.whole()).iter().map(render)).join("\n\n")
    }))
}

fn describe(value: &Value) -> Result<String> {
    match value {
        Value::Truth(truth) if truth.is_tested() && truth.holds => {
            Ok(format!("tested, not proved: it holds for {}", truth.ranges.join("; ")))
        }
        Value::Truth(truth) if truth.is_tested() => {
            Err(Fault::unknown(crate::book::FRUITLESS_SEARCH))
        }
        _ => value.to_text(),
    }
}
