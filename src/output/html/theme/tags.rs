//! Finds the tags of a template that Tera has accepted, and the tokens in them.

use std::ops::Range;

/// A `{{ … }}` or a `{% … %}`.
pub struct Tag<'a> {
    pub range: Range<usize>,
    /// The first word of a `{% … %}`.
    pub keyword: Option<&'a str>,
    /// Whether it opens with a `-`, which trims the text before it.
    pub trims: bool,
    pub tokens: Vec<Token<'a>>,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }
}

/// Comments and `raw` sections count as text.
pub fn tags(text: &str) -> Vec<Tag<'_>> {
    let mut tags = Vec::new();
    let mut at = 0;
    while let Some(start) = text[at..].find('{').map(|found| at + found) {
        at = match text.as_bytes().get(start + 1) {
            Some(b'#') => text[start + 2..].find("#}").map_or(text.len(), |end| start + end + 4),
            Some(b'%') if let Some(length) = bare_tag(&text[start..], "raw") => {
                raw_end(text, start + length)
            }
            Some(b'%' | b'{') => {
                let tag = tag(text, start);
                let end = tag.range.end;
                tags.push(tag);
                end
            }
            _ => start + 1,
        };
    }
    tags
}

/// The length of the tag that `text` starts with, if it holds only this word.
fn bare_tag(text: &str, word: &str) -> Option<usize> {
    let is_filler = |c: char| c == '-' || c.is_ascii_whitespace();
    let rest = text.strip_prefix("{%")?.trim_start_matches(is_filler).strip_prefix(word)?;
    Some(text.len() - rest.trim_start_matches(is_filler).strip_prefix("%}")?.len())
}

fn raw_end(text: &str, from: usize) -> usize {
    let mut starts = text[from..].match_indices("{%").map(|(found, _)| from + found);
    starts.find_map(|start| Some(start + bare_tag(&text[start..], "endraw")?)).unwrap_or(text.len())
}

fn tag(text: &str, start: usize) -> Tag<'_> {
    let is_statement = text[start..].starts_with("{%");
    let closer = if is_statement { "%}" } else { "}}" };
    let trims = text[start + 2..].starts_with('-');
    let mut rest = text[start + 2 + usize::from(trims)..].trim_ascii_start();
    let mut tokens = Vec::new();
    while !rest.is_empty() && !rest.starts_with(closer) {
        let (token, after) = rest.split_at(token_length(rest));
        tokens.push(Token { text: token, start: text.len() - rest.len() });
        rest = after.trim_ascii_start();
    }
    let end = text.len() - rest.len().saturating_sub(closer.len());
    let keyword = tokens.first().filter(|_| is_statement).map(|first| first.text);
    Tag { range: start..end, keyword, trims, tokens }
}

fn token_length(text: &str) -> usize {
    let run = |from: usize, belongs: fn(&u8) -> bool| {
        from + text.as_bytes()[from..].iter().take_while(|byte| belongs(byte)).count()
    };
    match text.as_bytes() {
        [b'.', b'.', b'.', ..] => 3,
        [b'=', b'=', ..] | [b'?', b'.', ..] => 2,
        [b'0'..=b'9', ..] => {
            let whole = run(0, u8::is_ascii_digit);
            if text[whole..].starts_with('.') { run(whole + 1, u8::is_ascii_digit) } else { whole }
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            run(0, |byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        }
        bytes @ [quote @ (b'"' | b'\'' | b'`'), ..] => {
            let mut at = 1;
            while bytes.get(at).is_some_and(|byte| byte != quote) {
                at += if bytes[at] == b'\\' { 2 } else { 1 };
            }
            text.len().min(at + 1)
        }
        _ => text.ceil_char_boundary(1),
    }
}
