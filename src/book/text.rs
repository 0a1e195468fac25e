//! Plain text, and the holes that it leaves for what other pages decide.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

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

/// Leaves out what other pages decide.
pub fn without_holes(text: &str) -> String {
    fill(text, |_| Some(""))
}

/// A path or an anchor, ready to stand in a URL.
pub fn encode(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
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
