//! Where CommonMark's code spans, tags and link addresses end. Nothing inside them is masked.

use super::Reach;
use crate::essay::starts::run_of;

/// pulldown-cmark gives up on an address with brackets nested deeper than this.
const ADDRESS_NESTING: usize = 32;

/// The offset of the first byte from `at` that is not `wanted`.
fn skip(text: &str, at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    at + text.as_bytes()[at..].iter().take_while(|byte| wanted(**byte)).count()
}

fn skip_space(text: &str, at: usize) -> usize {
    skip(text, at, |byte| byte.is_ascii_whitespace())
}

/// The offset just past the next `closer`.
fn past(text: &str, at: usize, closer: &str) -> Reach {
    text[at..].find(closer).map(|found| at + found + closer.len()).ok_or(text.len())
}

/// The offset just past the next `closer` that is not escaped, unless one of `stops` comes first.
fn past_unescaped(text: &str, mut at: usize, closer: u8, stops: &[u8]) -> Reach {
    loop {
        match text.as_bytes().get(at) {
            Some(byte) if *byte == closer => return Ok(at + 1),
            Some(b'\\') => at += 2,
            Some(byte) if !stops.contains(byte) => at += 1,
            _ => return Err(at),
        }
    }
}

pub fn find_ignoring_case(text: &str, wanted: &str) -> Option<usize> {
    text.as_bytes()
        .windows(wanted.len())
        .position(|part| part.eq_ignore_ascii_case(wanted.as_bytes()))
}

pub fn code_span(text: &str, start: usize) -> Reach {
    let length = run_of(b'`', &text[start..]);
    let mut at = start + length;
    loop {
        let run = past(text, at, "`")? - 1;
        at = run + run_of(b'`', &text[run..]);
        if at - run == length {
            return Ok(at);
        }
    }
}

/// A tag, comment or autolink. Within a block of HTML, a browser is more `lenient` about tags.
pub fn tag(text: &str, start: usize, lenient: bool) -> Reach {
    let inside = &text[start + 1..];
    let is_letter = |c: char| c.is_ascii_alphabetic();
    if inside.starts_with("!--") {
        return past(text, start + 2, "-->")
            .or_else(|end| if lenient { Ok(end) } else { Err(end) });
    } else if inside.starts_with('?') {
        return past(text, start + 2, "?>");
    } else if inside.starts_with("![CDATA[") {
        return past(text, start, "]]>");
    } else if inside.strip_prefix('!').is_some_and(|name| name.starts_with(is_letter)) {
        return past(text, start, ">");
    }
    autolink(text, start).or_else(|_| element_tag(text, start)).or_else(|end| {
        if lenient && inside.starts_with(is_letter) {
            return Ok(past(text, start, ">").unwrap_or(text.len()));
        }
        Err(end)
    })
}

fn autolink(text: &str, start: usize) -> Reach {
    let end = skip(text, start + 1, |byte| byte > b' ' && byte != b'<' && byte != b'>');
    let inside = &text[start + 1..end];
    let made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let is_url = inside.split_once(':').is_some_and(|(scheme, _)| {
        (2..=32).contains(&scheme.len())
            && scheme.starts_with(char::is_alphabetic)
            && made_of(scheme, "+.-")
    });
    let is_email = inside
        .split_once('@')
        .is_some_and(|(name, host)| made_of(name, ".!#$%&'*+/=?^_`{|}~-") && made_of(host, ".-"));
    if text[end..].starts_with('>') && (is_url || is_email) { Ok(end + 1) } else { Err(end) }
}

fn element_tag(text: &str, start: usize) -> Reach {
    let is_closing = text[start..].starts_with("</");
    let name = start + 1 + usize::from(is_closing);
    if !text[name..].starts_with(|c: char| c.is_ascii_alphabetic()) {
        return Err(name);
    }
    let mut at = skip(text, name, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    loop {
        let next = skip_space(text, at);
        let rest = &text[next..];
        if rest.starts_with('>') || (!is_closing && rest.starts_with("/>")) {
            return past(text, next, ">");
        }
        let starts_name = rest.starts_with(|c: char| c.is_ascii_alphabetic() || "_:".contains(c));
        if is_closing || next == at || !starts_name {
            return Err(next);
        }
        at = skip(text, next, |byte| byte.is_ascii_alphanumeric() || b"_.:-".contains(&byte));
        if text[skip_space(text, at)..].starts_with('=') {
            at = attribute_value(text, skip_space(text, skip_space(text, at) + 1))?;
        }
    }
}

fn attribute_value(text: &str, start: usize) -> Reach {
    if text[start..].starts_with(['"', '\'']) {
        return past(text, start + 1, &text[start..=start]);
    }
    let end = skip(text, start, |byte| !b" \t\n\"'=<>`".contains(&byte));
    if end > start { Ok(end) } else { Err(end) }
}

/// Whether a line is one tag and no more, which starts a block of HTML.
pub fn is_lone_tag(line: &str) -> bool {
    line.starts_with('<')
        && element_tag(line, 0).is_ok_and(|end| skip_space(line, end) == line.len())
}

/// The closing tag for an element whose content is code.
pub fn verbatim_closer(tag: &str) -> Option<&'static str> {
    let name = &tag[1..skip(tag, 1, |byte| !byte.is_ascii_whitespace() && byte != b'>')];
    let closers = ["</code>", "</pre>", "</script>", "</style>", "</textarea>"];
    closers.into_iter().find(|closer| closer[2..closer.len() - 1].eq_ignore_ascii_case(name))
}

/// The `(address "title")` of a link. An address that holds `{{` ends there, to be reported.
pub fn link_target(text: &str, open: usize) -> Reach {
    let start = skip_space(text, open + 1);
    let address_end = address(text, start)?;
    if let Some(fill) = text[start..address_end].find("{{") {
        return Ok(start + fill + 2);
    }
    let mut at = skip_space(text, address_end);
    if at > address_end && !text[at..].starts_with(')') {
        at = skip_space(text, title(text, at)?);
    }
    if text[at..].starts_with(')') { Ok(at + 1) } else { Err(at) }
}

fn address(text: &str, start: usize) -> Reach {
    if text[start..].starts_with('<') {
        return past_unescaped(text, start + 1, b'>', b"<\n");
    }
    let (bytes, mut at, mut depth) = (text.as_bytes(), start, 0);
    loop {
        match bytes.get(at) {
            Some(b'\\') if bytes.get(at + 1).is_some_and(u8::is_ascii_punctuation) => at += 1,
            Some(b'(') if depth > ADDRESS_NESTING => return Err(at),
            Some(b'(') => depth += 1,
            Some(b')') if depth > 0 => depth -= 1,
            None | Some(..=b' ' | b')') => return if depth == 0 { Ok(at) } else { Err(at) },
            _ => {}
        }
        at += 1;
    }
}

fn title(text: &str, start: usize) -> Reach {
    match text.as_bytes().get(start) {
        Some(b'(') => past_unescaped(text, start + 1, b')', b"("),
        Some(quote @ (b'"' | b'\'')) => past_unescaped(text, start + 1, *quote, b""),
        _ => Err(start),
    }
}

/// The end of the `[label]: address "title"` that comes next after `at`.
pub fn link_definition(text: &str, at: usize) -> Option<usize> {
    let open = skip_space(text, at);
    text[open..].strip_prefix('[')?;
    let colon = past_unescaped(text, open + 1, b']', b"[").ok()?;
    text[colon..].strip_prefix(':').filter(|_| !text[open + 1..colon - 1].trim().is_empty())?;
    let start = skip_space(text, colon + 1);
    let end = address(text, start).ok().filter(|end| *end > start)?;
    let ends_line = |at: &usize| {
        matches!(text[*at..].trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'\n'))
    };
    let next = skip_space(text, end);
    let titled = title(text, next).ok().filter(|_| next > end).filter(ends_line);
    titled.or(Some(end).filter(ends_line))
}
