//! Finds where an expression ends when it stands inside prose, maths or an f-string.

/// Offsets into the text that was scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Embedded {
    /// The colon that starts a format spec.
    pub colon: Option<usize>,
    /// The `}` that ends the expression and its spec.
    pub end: usize,
}

/// Scans `text` up to the first `}` outside all brackets and strings.
///
/// Gives `None` if a blank line or the end of the text comes first.
pub fn embedded_expression(text: &str) -> Option<Embedded> {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut open_lambdas) = (0, 0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' | b'\'' => at = string_end(bytes, at)? - 1,
            b'(' | b'[' | b'{' => depth += 1,
            b'}' if depth == 0 => return Some(Embedded { colon: None, end: at }),
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b':' if depth == 0 && open_lambdas > 0 => open_lambdas -= 1,
            b':' if depth == 0 => {
                return Some(Embedded { colon: Some(at), end: spec_end(bytes, at)? });
            }
            b'\n' if text[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n') => {
                return None;
            }
            b'l' if depth == 0 && is_word_at(bytes, at, b"lambda") => open_lambdas += 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The offset just past the string literal whose opening quote is at `start`.
pub(super) fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + quote.len();
    loop {
        match *bytes.get(at)? {
            b'\\' => at += 2,
            b'\n' if quote.len() == 1 => return None,
            _ if bytes[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => at += 1,
        }
    }
}

fn spec_end(bytes: &[u8], colon: usize) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in bytes.iter().enumerate().skip(colon) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            b'\n' => break,
            _ => {}
        }
    }
    None
}

fn is_word_at(bytes: &[u8], at: usize, word: &[u8]) -> bool {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    bytes[at..].starts_with(word)
        && !bytes[..at].last().is_some_and(in_name)
        && !bytes.get(at + word.len()).is_some_and(in_name)
}
