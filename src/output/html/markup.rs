//! Escaping, and the holes that a draft leaves for what other pages decide.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = write!($out, $($format)*);
    }};
}
pub(super) use put;

/// Text that is safe in HTML and XML, as content or in a double-quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut done = 0;
        for (at, byte) in self.0.bytes().enumerate() {
            let entity = match byte {
                b'&' => "&amp;",
                b'<' => "&lt;",
                b'>' => "&gt;",
                b'"' => "&quot;",
                b'\t' | b'\n' | b'\r' | b' '.. => continue,
                _ => "\u{fffd}",
            };
            out.write_str(&self.0[done..at])?;
            out.write_str(entity)?;
            done = at + 1;
        }
        out.write_str(&self.0[done..])
    }
}

/// Stands on both sides of a hole's number. No author's text keeps this character.
pub const HOLE: char = '\0';

/// Replaces each hole with the text for its number.
pub fn fill<'a>(draft: &str, answer: impl Fn(usize) -> Option<&'a str>) -> String {
    let mut filled = String::with_capacity(draft.len());
    for (index, piece) in draft.split(HOLE).enumerate() {
        let answered = if index % 2 == 1 { piece.parse().ok().and_then(&answer) } else { None };
        filled.push_str(answered.unwrap_or(piece));
    }
    filled
}

/// A path or an anchor, ready to stand in a URL.
pub fn encode(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// The same for an anchor, where the colon of `eq:sum` may stay.
pub fn fragment(anchor: &str) -> String {
    format!("#{}", encode(anchor).replace("%3A", ":"))
}

/// One space between words, and none around them.
pub fn squeeze(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first words of `text`, in about `room` bytes.
pub fn shorten(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(room)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}

/// `a`, `a and b`, or `a, b and c`.
pub fn series(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// A count with commas between the thousands.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
