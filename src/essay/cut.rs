//! Parts of an excerpt, which keep their places in the file.

use std::ops::Range;

use crate::base::source::Excerpt;

/// Appends a part of `from`, and keeps its place in the file. The cost depends on the part alone.
pub fn append(to: &mut Excerpt, from: &Excerpt, range: Range<usize>) {
    let span = from.span(range.clone());
    let middle = from.text.ceil_char_boundary(range.start + range.len().div_ceil(2));
    let middle = if middle < range.end { middle } else { last_character(&from.text, &range) };
    if span.range().len() == range.len() || middle <= range.start {
        to.push(span.start as usize, &from.text[range]);
    } else {
        append(to, from, range.start..middle);
        append(to, from, middle..range.end);
    }
}

fn last_character(text: &str, range: &Range<usize>) -> usize {
    text.floor_char_boundary(range.end.saturating_sub(1))
}

/// A part of `from` as an excerpt of its own.
pub fn cut(from: &Excerpt, range: Range<usize>) -> Excerpt {
    let start = from.span(range.start..range.start);
    let mut part = Excerpt::new(start.file, start.start as usize, "");
    append(&mut part, from, range);
    part
}

/// The same, without the white space around it.
pub fn cut_trimmed(from: &Excerpt, range: Range<usize>) -> Excerpt {
    let text = from.text[range.clone()].trim_start();
    let start = range.end - text.len();
    cut(from, start..start + text.trim_end().len())
}

/// A copy without the backslash before any of `escaped`.
pub fn unescape(from: &Excerpt, escaped: &[u8]) -> Excerpt {
    let bytes = from.text.as_bytes();
    let (mut plain, mut done, mut at) = (cut(from, 0..0), 0, 0);
    while at + 1 < bytes.len() {
        if bytes[at] == b'\\' && escaped.contains(&bytes[at + 1]) {
            append(&mut plain, from, done..at);
            done = at + 1;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    append(&mut plain, from, done..bytes.len());
    plain
}
