//! Traces a front matter value back through its quotes, escapes and folded lines.

use crate::base::source::{Excerpt, SourceFile, Span};

/// The decoded `text` of the value at `span`, with each character at its place in the file.
pub fn value(file: &SourceFile, span: Span, text: &str) -> Excerpt {
    let source = file.text.get(span.range()).unwrap_or_default();
    let start = span.start as usize;
    if let Some(at) = source.find(text) {
        return Excerpt::new(file.id, start + at, text);
    }
    let is_block = source.starts_with(['|', '>']) && !text.starts_with(['|', '>']);
    let mut at = if is_block { source.find('\n').unwrap_or(0) } else { 0 };
    let mut excerpt = Excerpt::new(file.id, start + at, "");
    for character in text.chars() {
        let (skipped, length) = step(&source[at..], character);
        excerpt.push(start + at + skipped, character.encode_utf8(&mut [0; 4]));
        at = source.ceil_char_boundary(at + skipped + length);
    }
    excerpt
}

/// How much of `source` comes before `wanted`, and how much spells it.
fn step(source: &str, wanted: char) -> (usize, usize) {
    for (at, found) in source.char_indices() {
        let next = source[at + found.len_utf8()..].chars().next();
        match (found, next) {
            _ if found == wanted || (found.is_whitespace() && wanted.is_whitespace()) => {
                return (at, found.len_utf8());
            }
            ('\\', Some('u')) if !wanted.is_ascii() => return (at, 6),
            ('\\', Some('U')) if !wanted.is_ascii() => return (at, 10),
            ('\\', Some('x')) if !wanted.is_ascii() => return (at, 4),
            ('\\', Some('n')) if wanted == '\n' => return (at, 2),
            _ if found.is_whitespace() || "\\\"',-[".contains(found) => {}
            _ => return (at, 0),
        }
    }
    (source.len(), 0)
}
