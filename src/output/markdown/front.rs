//! Front matter, in YAML.

use serde_json::Value;

use crate::output::export::{Essay, Export};

/// They would have another tool do again what has been done.
const SPENT: [&str; 3] = ["bibliography", "csl", "dialect"];

/// `hints` tell other tools how to read the body, unless the author has said.
pub fn matter(essay: &Essay, export: &Export, hints: &[(&str, Option<bool>)]) -> String {
    let chapter = essay.chapter;
    let front = &chapter.page.document.front;
    let text = |text: &str| Some(chapter.text(text)).filter(|text| !text.is_empty());
    let settings = export.book.settings;
    let authors = if front.authors.is_empty() { &settings.authors } else { &front.authors };
    let author = match &authors[..] {
        [] => Value::Null,
        [only] => only.as_str().into(),
        all => all.into(),
    };
    let tags = Vec::from_iter(front.place.tags.iter().map(|tag| tag.name.as_str()));
    let mut entries: Vec<(&str, Value)> = vec![
        ("title", text(&chapter.outline.title).into()),
        ("description", text(&chapter.outline.description).into()),
        ("author", author),
        ("date", front.date.clone().into()),
        // Hugo's word, and Quarto's.
        ("weight", front.order.into()),
        ("order", front.order.into()),
        ("toc", front.toc.into()),
        ("tags", (!tags.is_empty()).then_some(tags).into()),
    ];
    let kept = front.extra.iter().filter(|(key, _)| !SPENT.contains(&key.as_str()));
    entries.extend(kept.map(|(key, value)| match (key.as_str(), value) {
        // Hugo wants the menu's name.
        ("menu", Value::Bool(is_in)) => ("menu", is_in.then_some("main").into()),
        (key, value) => (key, without_comments(value)),
    }));
    entries.extend(hints.iter().map(|&(key, hint)| (key, hint.into())));

    let mut yaml = String::from("---\n");
    let mut written = Vec::new();
    for (key, value) in entries {
        if !value.is_null() && !written.contains(&key) {
            let is_word = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
            let is_bare = key.starts_with(char::is_alphabetic) && key.chars().all(is_word);
            let name = if is_bare { key.into() } else { flow(&key.into()) };
            yaml += &format!("{name}: {}\n", flow(&value));
            written.push(key);
        }
    }
    yaml + "---\n"
}

/// JSON is YAML, given spaces after its marks and no raw control characters.
fn flow(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(table) => {
            let entry = |(key, value): (&String, _)| {
                format!("{}: {}", flow(&key.as_str().into()), flow(value))
            };
            format!("{{{}}}", Vec::from_iter(table.iter().map(entry)).join(", "))
        }
        _ => value.to_string().replace(|c: char| c.is_control() || c == '\u{2028}', " "),
    }
}

/// The site shows none of this data, so a `%%` comment may have been left in it.
fn without_comments(value: &Value) -> Value {
    match value {
        Value::String(text) => text.split("%%").step_by(2).collect::<String>().into(),
        Value::Array(items) => items.iter().map(without_comments).collect(),
        Value::Object(table) => {
            table.iter().map(|(key, value)| (key.clone(), without_comments(value))).collect()
        }
        other => other.clone(),
    }
}
