//! Cuts typed text into the items of a list.

use crate::number::{Notation, Numeral, TIGHT_COMMA};

const ELLIPSES: [&str; 2] = ["…", "..."];

pub fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix(['"', '\'', '“', '‘'])?.strip_suffix(['"', '\'', '”', '’'])
}

/// Each character with its offset and the depth of brackets around it.
fn with_depth(text: &str) -> impl Iterator<Item = (usize, char, i64)> {
    text.char_indices().scan(0, |depth, (at, letter)| {
        *depth -= i64::from(")]}".contains(letter));
        let around = *depth;
        *depth += i64::from("([{".contains(letter));
        Some((at, letter, around))
    })
}

/// What lies inside a pair of brackets that encloses all of the text.
pub fn unbracketed(text: &str) -> Option<&str> {
    let inside = ["()", "[]", "{}"]
        .iter()
        .find_map(|pair| text.strip_prefix(&pair[..1])?.strip_suffix(&pair[1..]))?;
    with_depth(inside).all(|(_, _, depth)| depth >= 0).then(|| inside.trim())
}

/// Cuts the text wherever `separator` gives the length of one, outside all brackets.
fn cut(text: &str, separator: impl Fn(&str) -> Option<usize>) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _, depth) in with_depth(text) {
        if let Some(length) = separator(&text[at..]).filter(|_| depth == 0 && at >= start) {
            pieces.push(text[start..at].trim());
            start = at + length;
        }
    }
    pieces.extend(Some(text[start..].trim()).filter(|last| !last.is_empty()));
    pieces
}

/// The items of a typed list, and whether an ellipsis follows them. `length` is the value's.
pub fn split(text: &str, length: Option<usize>, notation: Notation) -> (Vec<&str>, bool) {
    let any_of = |marks: &'static [&str]| {
        move |rest: &str| marks.iter().find(|mark| rest.starts_with(**mark)).map(|mark| mark.len())
    };
    let spaced = cut(text, any_of(&[", and ", " and ", ", ", ",\u{a0}", "; "]));
    // A bare comma belongs to a number only in a list that shows how it parts its items.
    let keeps_commas = spaced.len() > 1 || length == Some(1);
    let is_whole = |piece: &str| keeps_commas && Numeral::read(piece, false, notation).is_some();
    let finer = |piece| if is_whole(piece) { vec![piece] } else { cut(piece, any_of(&[","])) };
    let mut pieces: Vec<_> = spaced
        .into_iter()
        .flat_map(|piece| if piece.is_empty() { vec![piece] } else { finer(piece) })
        .collect();
    if let ([only], false) = (&pieces[..], length == Some(1)) {
        pieces = cut(only, any_of(&[" "])).into_iter().filter(|piece| !piece.is_empty()).collect();
    }
    let Some(last) = pieces.last_mut() else { return (pieces, false) };
    let before = ELLIPSES.iter().find_map(|dots| last.strip_suffix(dots));
    // After a decimal, an ellipsis says that its digits go on, and not that the list does.
    let is_decimal = |item: &str| item.replace(TIGHT_COMMA, ",").contains(['.', notation.point]);
    match before
        .filter(|before| before.ends_with([' ', ')', ']']) || !is_decimal(before))
        .map(str::trim)
    {
        None => return (pieces, false),
        Some("") => _ = pieces.pop(),
        Some(item) => *last = item,
    }
    (pieces, true)
}
