//! Text that stays text.
//!
//! An entity stands where a backslash would not do: kramdown escapes only some signs, and `\(` and
//! `\[` start maths.

use crate::book::tex;
use crate::output::export::commands::{append, stand_in};

pub fn entity(c: char) -> String {
    format!("&#{};", u32::from(c))
}

/// Adds text to a paragraph. Where `is_bracketed`, it stands between square brackets.
pub fn text(out: &mut String, text: &str, is_bracketed: bool) {
    let mut letters = text.chars().peekable();
    while let Some(c) = letters.next() {
        let last = out.chars().next_back().unwrap_or('\n');
        let next = letters.peek().copied();
        let starts_line = last == '\n';
        let is_in_word = last.is_alphanumeric() && next.is_some_and(char::is_alphanumeric);
        let ends_number = || {
            let before = out.trim_end_matches(|c: char| c.is_ascii_digit());
            before.len() < out.len() && (before.is_empty() || before.ends_with('\n'))
        };
        let is_marker = next.is_none_or(char::is_whitespace);
        let needs_backslash = match c {
            '\\' | '*' | '`' | '|' | '$' | '{' | '"' => true,
            '_' | '\'' => !is_in_word,
            '#' => !last.is_alphanumeric(),
            '+' => starts_line && is_marker,
            '-' => last == '-' || starts_line && !next.is_some_and(char::is_alphanumeric),
            '=' => starts_line || last == '=',
            ':' => starts_line || last == ']',
            '.' => last == '.' || is_marker && ends_number(),
            _ => false,
        };
        let needs_entity = match c {
            '~' | '^' => true,
            '@' => !last.is_alphanumeric(),
            '[' => is_bracketed || starts_line,
            ']' => is_bracketed,
            '(' => last == ']',
            ')' => is_marker && ends_number(),
            _ => false,
        };
        match c {
            _ if needs_backslash => out.extend(['\\', c]),
            _ if needs_entity => *out += &entity(c),
            '<' => *out += "&lt;",
            '>' if starts_line => *out += "&gt;",
            '&' if next != Some(' ') => *out += "&amp;",
            _ if c == ' ' || c.is_control() => out.extend((!starts_line).then_some(' ')),
            _ => out.push(c),
        }
    }
}

/// For HTML and XML, as content or in a double-quoted attribute.
pub fn html(text: &str) -> String {
    let each = text.chars().map(|c| match c {
        '&' | '<' | '>' | '"' | '{' | '$' => entity(c),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    });
    each.collect()
}

pub fn anchor(name: &str) -> String {
    format!("<a id=\"{}\"></a>", html(name))
}

/// An address, as it may stand in round brackets or in quotes.
pub fn url(url: &str) -> String {
    let each = url.chars().map(|c| match c {
        _ if c.is_ascii_control() || " ()<>\"'\\|{}`$".contains(c) => format!("%{:02X}", c as u8),
        _ => c.into(),
    });
    each.collect()
}

pub fn has_template_braces(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

/// More backticks than `code` has in a row.
pub fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// TeX on one line, that neither Markdown nor a template engine will cut short.
pub fn tex(source: &str, is_in_table: bool) -> String {
    let mut out = String::new();
    // For each open group, whether it is text or the columns of an array, where a bar is no symbol.
    let mut groups = Vec::new();
    let mut is_inner_maths = false;
    for (at, token) in tex::split(source) {
        let takes_bars = groups.last() == Some(&true) && !is_inner_maths;
        let token = match token {
            "{" => {
                let command = source[..at].rsplit('\\').next().unwrap_or_default();
                let is_text = command.starts_with("text") && !command.contains(['{', ' ']);
                groups.push(takes_bars || is_text || command == "begin{array}");
                if out.ends_with('{') { " {" } else { "{" }
            }
            "}" => {
                groups.pop();
                "}"
            }
            "$" if std::mem::replace(&mut is_inner_maths, true) => {
                is_inner_maths = false;
                "\\)"
            }
            "$" => "\\(",
            "|" if is_in_table && takes_bars => "\\|",
            "|" if is_in_table => "\\vert",
            "\\|" if is_in_table => "\\Vert",
            "\\\n" => "\\ ",
            _ if token.trim_ascii().is_empty() => " ",
            _ => stand_in(token).filter(|own| own.parameters == 0).map_or(token, |own| own.body),
        };
        append(&mut out, token);
    }
    let trimmed = out.trim_ascii();
    // The space of a final `\ ` is no padding.
    let slashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    if slashes % 2 == 1 { format!("{trimmed} {{}}") } else { trimmed.into() }
}
