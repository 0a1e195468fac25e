//! The TeX definitions in `book.toml`.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile};

pub const QUOTE_TEX: &str = "put TeX in single quotes, where a backslash is only a backslash";

#[derive(Deserialize)]
#[serde(untagged, expecting = "TeX definitions in a string, or a table from names to TeX")]
pub enum Macros {
    Tex(String),
    Table(std::collections::BTreeMap<String, String>),
}

pub fn definitions(file: &SourceFile, macros: Spanned<Macros>) -> Excerpt {
    let place = macros.span();
    let tex = match macros.into_inner() {
        Macros::Tex(tex) => tex,
        Macros::Table(table) => {
            let define = |(name, body): (String, String)| {
                let arity = (1..=9).rfind(|n| body.contains(&format!("#{n}"))).unwrap_or(0);
                format!("\\newcommand{{\\{}}}[{arity}]{{{body}}}\n", name.trim_start_matches('\\'))
            };
            table.into_iter().map(define).collect()
        }
    };
    let inside = file.text.get(place.clone()).and_then(|written| written.find(&tex));
    Excerpt::new(file.id, place.start + inside.unwrap_or(0), tex)
}

/// In double quotes, `\times` is a tab and `imes`.
pub fn lost_backslashes(file: &SourceFile) -> Vec<Diagnostic> {
    let Ok(config) = DeTable::parse(&file.text) else { return Vec::new() };
    let Some(macros) = config.get_ref().get("macros") else { return Vec::new() };
    let places = match macros.get_ref() {
        DeValue::Table(table) => {
            table.iter().flat_map(|(key, tex)| [key.span(), tex.span()]).collect()
        }
        _ => vec![macros.span()],
    };
    let fault = |place: std::ops::Range<usize>| {
        let (at, command) = first_escape(file.text.get(place.clone())?)?;
        let span = file.span(place.start + at..place.start + at + command.len());
        let message = format!("in double quotes, the backslash of `{command}` starts an escape");
        Some(Diagnostic::error(span, message).help(QUOTE_TEX))
    };
    places.into_iter().filter_map(fault).collect()
}

fn first_escape(quoted: &str) -> Option<(usize, &str)> {
    let mut characters = quoted.strip_prefix('"').map(|_| quoted.char_indices())?;
    while let Some((at, _)) = characters.find(|(_, character)| *character == '\\') {
        let (_, first) = characters.next()?;
        let length = quoted[at + 1..].bytes().take_while(u8::is_ascii_alphabetic).count();
        if "befnrt".contains(first) && length > 1 {
            return Some((at, &quoted[at..=at + length]));
        }
    }
    None
}
