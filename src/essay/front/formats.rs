//! Reads YAML or TOML into entries that know their places.

use std::ops::Range;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser};

use super::Read;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::data::toml_to_json;

pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Value,
    pub span: Span,
    /// A single value, or each of a flat list, as it was typed: `3.10` keeps its zero.
    pub texts: Option<Vec<String>>,
}

fn texts(value: &Value) -> Option<Vec<String>> {
    let text = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}

pub fn toml(text: &Excerpt) -> Read<Vec<Entry>> {
    let fault = |error: toml::de::Error| {
        let message = format!("the front matter is not valid TOML: {}", error.message());
        Diagnostic::error(text.span(error.span().unwrap_or_default()), message)
    };
    let places = toml::de::DeTable::parse(&text.text).map_err(fault)?;
    let mut values: toml::Table = text.text.parse().map_err(fault)?;
    let entries = places.get_ref().iter().filter_map(|(key, place)| {
        let value = toml_to_json(values.remove(key.get_ref().as_ref())?);
        let (key_span, span) = (text.span(key.span()), text.span(place.span()));
        Some(Entry { key: key.get_ref().to_string(), key_span, texts: texts(&value), value, span })
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| entry.key_span.start);
    Ok(entries)
}

pub fn yaml(text: &Excerpt) -> Read<Vec<Entry>> {
    let values = serde_saphyr::from_str::<Option<Map<String, Value>>>(&text.text);
    let mut values = values.map_err(|error| yaml_fault(text, &error))?.unwrap_or_default();
    let nodes = top_level_nodes(&text.text);
    let entries = nodes.as_chunks().0.iter().filter_map(|[key, node]| {
        let (name, value) = values.remove_entry(key.scalars.first()?)?;
        let as_typed = |texts: Vec<String>| {
            if texts.len() == node.scalars.len() { node.scalars.clone() } else { texts }
        };
        let (key_span, span) = (text.span(key.range.clone()), text.span(node.range.clone()));
        Some(Entry { key: name, key_span, texts: texts(&value).map(as_typed), value, span })
    });
    let mut entries: Vec<_> = entries.collect();
    // What is left came in by a merge key, and has no place of its own.
    let span = text.whole();
    entries.extend(values.into_iter().map(|(key, value)| Entry {
        key,
        key_span: span,
        texts: texts(&value),
        value,
        span,
    }));
    Ok(entries)
}

fn yaml_fault(text: &Excerpt, error: &serde_saphyr::Error) -> Diagnostic {
    let characters = error.location().map_or(0, |location| location.span().offset() as usize);
    let last = text.text.trim_end().len();
    let at = text.text.char_indices().nth(characters).map_or(last, |(at, _)| at.min(last));
    let reason = error.without_snippet().to_string();
    // The library's line numbers count from the fence, and its advice is for programmers.
    let reason = reason.split(" at line ").next().unwrap_or_default();
    if let Some(key) = reason.strip_prefix("duplicate mapping key: ") {
        let key = key.split(',').next().unwrap_or_default();
        return Diagnostic::error(text.span(at..at), format!("`{key}` is given twice"));
    }
    Diagnostic::error(text.span(at..at), format!("the front matter is not valid YAML: {reason}"))
        .help("put text that holds `: `, `#`, a bracket, a brace or a backslash in single quotes")
}

struct YamlNode {
    range: Range<usize>,
    scalars: Vec<String>,
}

/// The keys and values of the outermost mapping, by turns.
fn top_level_nodes(text: &str) -> Vec<YamlNode> {
    let (mut nodes, mut depth) = (Vec::<YamlNode>::new(), 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let range = span.byte_range().unwrap_or_default();
        let step = match event {
            Event::MappingStart { .. } | Event::SequenceStart { .. } => 1,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => -1,
            Event::Scalar { .. } | Event::Alias { .. } => 0,
            _ => continue,
        };
        if depth == 1 && step >= 0 {
            nodes.push(YamlNode { range: range.clone(), scalars: Vec::new() });
        }
        depth += step;
        if let Some(node) = nodes.last_mut().filter(|_| depth > 0) {
            node.range.end = node.range.end.max(range.end);
            if let Event::Scalar { value, .. } = event {
                node.scalars.push(value.into_owned());
            }
        }
    }
    nodes
}
