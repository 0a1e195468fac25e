//! TeX as bare tokens, and as plain text.

mod plain;

pub use plain::plain;

use std::sync::LazyLock;

use katex::KatexContext;

/// KaTeX's tables say what each command is.
pub fn katex() -> &'static KatexContext {
    static CONTEXT: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);
    &CONTEXT
}

pub fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'@'
}

/// The length of the token or comment that starts `text`, which is not empty.
pub fn length(text: &str) -> usize {
    let run = |from: usize, test: fn(u8) -> bool| {
        from + text.bytes().skip(from).take_while(|byte| test(*byte)).count()
    };
    match text.as_bytes() {
        [b'%', ..] => text.find('\n').map_or(text.len(), |end| end + 1),
        [b'\\', next, ..] if in_word(*next) => match run(1, in_word) {
            end if &text[..end] == "\\verb" => verbatim_end(text).unwrap_or(end),
            end => end,
        },
        [b'\\', _, ..] => text.ceil_char_boundary(2),
        [first, ..] if first.is_ascii_whitespace() => run(0, |byte| byte.is_ascii_whitespace()),
        _ => text.ceil_char_boundary(1),
    }
}

fn verbatim_end(text: &str) -> Option<usize> {
    let rest = &text["\\verb".len()..];
    let mut rest = rest.strip_prefix('*').unwrap_or(rest).chars();
    let fence = rest.next()?;
    let end = rest.as_str().find([fence, '\n'])?;
    let after = rest.as_str()[end..].strip_prefix(fence)?;
    Some(text.len() - after.len())
}

/// Each token with its offset, without comments.
pub fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    let next = move || {
        let start = at;
        at += (at < text.len()).then(|| length(&text[at..]))?;
        Some((start, &text[start..at]))
    };
    std::iter::from_fn(next).filter(|(_, piece)| !piece.starts_with('%'))
}
