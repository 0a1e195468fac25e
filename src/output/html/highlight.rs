//! Code, coloured by a few classes that the theme styles.

use std::sync::LazyLock;

use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::markup::{Escaped, put};

/// Longer code is left plain: the grammars take time out of proportion on it.
const LONGEST_LINE: usize = 1_000;
const LONGEST_BLOCK: usize = 100_000;

pub fn code(text: &str, language: &str) -> String {
    match language {
        "quod" | "check" | "python" | "py" => python(text),
        "" | "text" | "txt" | "plain" => Escaped(text).to_string(),
        _ => by_grammar(text, language).unwrap_or_else(|| Escaped(text).to_string()),
    }
}

fn paint(html: &mut String, class: Option<&str>, text: &str) {
    match class.filter(|_| !text.trim().is_empty()) {
        Some(class) => put!(html, "<span class=\"{class}\">{}</span>", Escaped(text)),
        None => put!(html, "{}", Escaped(text)),
    }
}

/// Every claim shows such code, and loading a grammar would cost more than the rest of a page.
pub fn python(mut text: &str) -> String {
    const KEYWORDS: &str = "and as assert break class continue def del elif else except False \
        finally for from if import in is lambda None not or pass raise return True try while with \
        yield";
    let mut html = String::new();
    let mut previous = "";
    while let Some(first) = text.chars().next() {
        let run = |test: fn(char) -> bool| text.find(|c| !test(c)).unwrap_or(text.len());
        let (length, class) = match first {
            '#' => (run(|c| c != '\n'), Some("hl-comment")),
            '"' | '\'' => (string_length(text), Some("hl-string")),
            '0'..='9' => (run(|c| c.is_alphanumeric() || "._".contains(c)), Some("hl-number")),
            _ if first.is_alphabetic() || first == '_' => {
                let word = &text[..run(|c| c.is_alphanumeric() || c == '_')];
                let keyword = KEYWORDS.split(' ').any(|keyword| keyword == word);
                let defined = std::mem::replace(&mut previous, word) == "def";
                (word.len(), keyword.then_some("hl-keyword").or(defined.then_some("hl-name")))
            }
            _ => (first.len_utf8(), None),
        };
        paint(&mut html, class, &text[..length]);
        text = &text[length..];
    }
    html
}

fn string_length(text: &str) -> usize {
    let triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    let quote = &text.as_bytes()[..if triple { 3 } else { 1 }];
    let mut at = quote.len();
    while let Some(rest @ [next, ..]) = text.as_bytes().get(at..) {
        match next {
            _ if rest.starts_with(quote) => return at + quote.len(),
            b'\n' if !triple => return at,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

fn by_grammar(text: &str, language: &str) -> Option<String> {
    static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
    if text.len() > LONGEST_BLOCK || text.lines().any(|line| line.len() > LONGEST_LINE) {
        return None;
    }
    let mut parser = ParseState::new(GRAMMARS.find_syntax_by_token(language)?);
    let (mut html, mut scopes) = (String::new(), ScopeStack::new());
    for line in text.split_inclusive('\n') {
        let steps = parser.parse_line(line, &GRAMMARS).ok()?;
        for (piece, step) in ScopeRegionIterator::new(&steps, line) {
            scopes.apply(step).ok()?;
            paint(&mut html, scopes.as_slice().iter().rev().find_map(class_of), piece);
        }
    }
    Some(html)
}

fn class_of(scope: &Scope) -> Option<&'static str> {
    static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
        let classes = [
            ("comment", "hl-comment"),
            ("string", "hl-string"),
            ("constant", "hl-number"),
            ("keyword.control", "hl-keyword"),
            ("keyword.other", "hl-keyword"),
            ("storage", "hl-keyword"),
            ("entity.name", "hl-name"),
        ];
        classes.iter().filter_map(|(name, class)| Some((Scope::new(name).ok()?, *class))).collect()
    });
    CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|(_, class)| *class)
}
