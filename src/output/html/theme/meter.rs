//! Runs a book's own templates within its limits.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};

use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use super::instrument::{Insertions, METERED, Needs, PAY, Toll, WEIGH, instrument};
use crate::base::fault::{Fault, Result};
use crate::base::limits::{Cancel, Limits};
use crate::base::meter;
use crate::base::source::{SourceFile, Span};

/// What a tag or a filter costs on the smallest values.
const STEPS_PER_CALL: usize = 500;
const BYTES_PER_VALUE: usize = 24;
/// Room for each byte to be escaped, and for the buffer that takes it to grow.
const HEADROOM: usize = 8;
/// Tera indents by no more than this.
const WIDEST_INDENT: usize = 1000;

/// How far a page has got. Tera's callbacks carry no state, and its errors only text.
#[derive(Default)]
struct Trace {
    last_tag: Option<Span>,
    limit_passed: Option<Limit>,
}

/// By thread, as each page has one of its own.
#[derive(Clone, Default)]
struct Traces(Arc<Mutex<HashMap<ThreadId, Trace>>>);

impl Traces {
    fn edit<T>(&self, edit: impl FnOnce(&mut Trace) -> T) -> T {
        let mut traces = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        edit(traces.entry(thread::current().id()).or_default())
    }

    fn finish(&self) -> Trace {
        let mut traces = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        traces.remove(&thread::current().id()).unwrap_or_default()
    }

    fn halt(&self, fault: Fault) -> tera::Error {
        let limit = Limit { message: fault.message().into(), help: fault.advice().map(Into::into) };
        self.edit(|trace| trace.limit_passed = Some(limit));
        tera::Error::message("past a limit")
    }
}

pub struct Limit {
    pub message: String,
    pub help: Option<String>,
}

pub struct Metered {
    tera: Tera,
    insertions: BTreeMap<String, Insertions>,
    traces: Traces,
}

pub struct Stop {
    pub cause: Cause,
    /// The last tag that ran, of those in the book's own templates.
    pub last_tag: Option<Span>,
}

pub enum Cause {
    Limit(Limit),
    Error(tera::Error),
}

impl Metered {
    /// `templates` are all of them, by name, and Tera has accepted them. `own` are the book's.
    pub fn new(templates: &BTreeMap<&str, &str>, own: &[Arc<SourceFile>]) -> TeraResult<Self> {
        let mut needs = Needs::default();
        let mut insertions = BTreeMap::new();
        for (&name, text) in templates {
            let file = own.iter().find(|file| super::name(&file.path) == name);
            insertions
                .insert(name.to_owned(), instrument(text, file.map(|file| &**file), &mut needs));
        }
        let Needs { tolls, filters } = needs;
        let mut tera = Tera::new();
        let traces = Traces::default();
        let trace = traces.clone();
        tera.register_function(PAY, move |args: Kwargs, state: &State| -> TeraResult<bool> {
            let toll = &tolls[args.must_get::<usize>("at")?];
            trace.edit(|trace| trace.last_tag = toll.span.or(trace.last_tag));
            pay_toll(toll, state).map(|()| true).map_err(|fault| trace.halt(fault))
        });
        let trace = traces.clone();
        tera.register_filter(WEIGH, move |value: Value, _: Kwargs, _: &State| {
            pay_for(&value).map(|()| value).map_err(|fault| trace.halt(fault))
        });
        for name in filters {
            let metered = format!("{METERED}{name}");
            let trace = traces.clone();
            tera.register_filter(metered, move |input: Value, args: Kwargs, state: &State| {
                pay_for_filter(&name, &input, &args, state).map_err(|fault| trace.halt(fault))?;
                let output = state.call_filter(&name, &input, args)?;
                pay_for(&output).map(|()| output).map_err(|fault| trace.halt(fault))
            });
        }
        tera.add_raw_templates(
            templates.iter().map(|(&name, text)| (name, insertions[name].apply(text))),
        )?;
        Ok(Self { tera, insertions, traces })
    }

    /// The place in the author's text of a range that Tera reports.
    pub fn as_written(&self, template: &str, range: Range<usize>) -> Range<usize> {
        let insertions = &self.insertions[template];
        insertions.as_written(range.start)..insertions.as_written(range.end)
    }

    pub fn render(&self, name: &str, context: &Context, limits: &Limits) -> Result<Vec<u8>, Stop> {
        let run = || {
            meter::begin(limits, &Cancel::default());
            let mut page =
                Page { html: Vec::new(), most_megabytes: limits.file_size, traces: &self.traces };
            let outcome = self.tera.render_to(name, context, &mut page);
            let Trace { last_tag, limit_passed } = self.traces.finish();
            outcome.map(|()| page.html).map_err(|error| Stop {
                cause: limit_passed.map_or(Cause::Error(error), Cause::Limit),
                last_tag,
            })
        };
        let thread = thread::Builder::new().stack_size(meter::stack_size(limits));
        thread::scope(|scope| match thread.spawn_scoped(scope, run) {
            Ok(running) => running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Stop { cause: Cause::Error(error.into()), last_tag: None }),
        })
    }
}

struct Page<'a> {
    traces: &'a Traces,
    html: Vec<u8>,
    most_megabytes: u64,
}

impl Write for Page<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.html.len() + bytes.len()) as u64 > self.most_megabytes.saturating_mul(1_000_000) {
            let message = format!("this makes a page of more than {} MB", self.most_megabytes);
            return Err(io::Error::other(self.traces.halt(Fault::limit("file_size", message))));
        }
        self.html.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn pay_toll(toll: &Toll, state: &State) -> Result<()> {
    meter::check_stack()?;
    meter::spend(STEPS_PER_CALL)?;
    let mut bytes = toll.bytes;
    for path in &toll.paths {
        let Ok(Some(variable)) = state.get::<Value>(&path[0]) else { continue };
        let field = path[1..].iter().try_fold(&variable, |value, name| value.get_from_path(name));
        bytes += field.map_or(Ok(0), weight)?;
    }
    meter::allocate(bytes.saturating_mul(toll.growth), HEADROOM)
}

fn pay_for(value: &Value) -> Result<()> {
    meter::allocate(weight(value)?, HEADROOM)
}

/// Pays beforehand for the most that a filter may do, which can be a product of two sizes.
fn pay_for_filter(name: &str, input: &Value, args: &Kwargs, state: &State) -> Result<()> {
    meter::spend(STEPS_PER_CALL)?;
    if !input.is_string() && matches!(name, "length" | "first" | "last" | "nth" | "get") {
        return Ok(());
    }
    let input_bytes = weight(input)?;
    let args_bytes = args.iter().map(|(_, value)| weight(value)).sum::<Result<usize>>()?;
    meter::allocate(input_bytes + args_bytes, HEADROOM)?;
    let text = input.as_str().unwrap_or_default();
    let argument = |key| args.get::<&str>(key).ok().flatten().unwrap_or_default();
    let items = input.as_array().map_or(0, <[Value]>::len);
    let (times, bytes) = match name {
        "replace" => {
            // Tera may escape the text before it searches.
            let escaped = state.escape(text).unwrap_or_default();
            let count = |text: &str| text.matches(argument("from")).count();
            (count(text).max(count(&escaped)), argument("to").len())
        }
        "split" => (text.matches(argument("pat")).count(), BYTES_PER_VALUE),
        "indent" => {
            let width = args.get::<usize>("width").ok().flatten().unwrap_or(4);
            (text.lines().count(), width.min(WIDEST_INDENT))
        }
        // It compares each pair, and makes nothing new.
        "unique" => return meter::spend(items.saturating_mul(input_bytes / BYTES_PER_VALUE)),
        _ => (items, args_bytes),
    };
    meter::allocate(times.saturating_mul(bytes), HEADROOM)
}

/// About how many bytes a value would take if it shared no part, as when it is printed.
fn weight(value: &Value) -> Result<usize> {
    weight_within(value, meter::limits().nesting)
}

fn weight_within(value: &Value, levels: u64) -> Result<usize> {
    meter::spend(8)?;
    let inner = |value| match levels.checked_sub(1) {
        Some(levels) => weight_within(value, levels),
        None => Err(Fault::limit("nesting", "a value here is nested too deeply")),
    };
    let contents = if let Some(items) = value.as_array() {
        items.iter().map(inner).sum::<Result<usize>>()?
    } else if let Some(map) = value.as_map() {
        let entries =
            map.iter().map(|(key, value)| Ok(key.as_str().map_or(0, str::len) + inner(value)?));
        entries.sum::<Result<usize>>()?
    } else {
        value.as_str().map_or(0, str::len)
    };
    Ok(BYTES_PER_VALUE + contents)
}
