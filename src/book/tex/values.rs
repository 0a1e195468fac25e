//! Puts computed and checked values into a formula, with the brackets that they need.

use std::borrow::Cow;

use katex::symbols::{Atom, Group};

use super::token::{self, Cursor, Kind, Token};
use super::{BACKED, katex};
use crate::base::source::Span;
use crate::book::Outcome;
use crate::essay::{DirectiveId, DirectiveKind, Document, Math};

/// Stands for a fill that has no value.
pub const UNKNOWN_VALUE: &str = "{?}";

/// The formula's tokens, with each `\val` and `\checked` replaced by what it shows.
pub fn fill<'a>(math: &'a Math, document: &'a Document, outcomes: &'a [Outcome]) -> Vec<Token<'a>> {
    let text = &math.tex.text;
    let mut directives = math.directives.iter().peekable();
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        while directives.next_if(|(range, _)| range.start < at).is_some() {}
        if let Some((range, id)) = directives.next_if(|(range, _)| range.start == at) {
            show(*id, math.tex.span(range.clone()), document, outcomes, &mut tokens);
            at = range.end;
            continue;
        }
        let range = at..at + token::length(&text[at..]);
        at = range.end;
        let piece = &text[range.clone()];
        if !piece.starts_with('%') {
            tokens.push(Token {
                text: piece.into(),
                span: math.tex.span(range),
                kind: Kind::Typed,
            });
        }
    }
    tokens
}

fn show<'a>(
    id: DirectiveId,
    span: Span,
    document: &'a Document,
    outcomes: &'a [Outcome],
    tokens: &mut Vec<Token<'a>>,
) {
    let made = |text| Token::made(text, span);
    match (&document.directives[id.0].kind, outcomes.get(id.0)) {
        (DirectiveKind::Checked { typed, .. }, _) => {
            let typed = token::split(&typed.text);
            tokens.extend(["{", BACKED, "{"].map(made));
            tokens.extend(typed.map(|(_, text)| Token {
                text: text.into(),
                span,
                kind: Kind::Typed,
            }));
            tokens.extend(["}", "}"].map(made));
        }
        (_, Some(Outcome::Value(shown))) => {
            let kind = Kind::Value { compound: shown.compound };
            tokens.push(Token { text: Cow::Borrowed(&shown.tex), span, kind });
        }
        _ => tokens.push(made(UNKNOWN_VALUE)),
    }
}

pub const TEXT_COMMANDS: &[&str] =
    &["\\text", "\\textrm", "\\textbf", "\\textit", "\\textsf", "\\texttt", "\\emph", "\\tag"];

/// Wraps each value in braces, in brackets too if its neighbours could change its meaning.
pub fn bracket(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    if !tokens.iter().any(|token| matches!(token.kind, Kind::Value { .. })) {
        return tokens;
    }
    let thin = ["\\,", "\\;", "\\:", "\\!", "\\ ", "~", "\\displaystyle", "\\textstyle"];
    let solid = |token: &Token| !token.is_space() && !token.is_any(&thin);
    let places: Vec<usize> = (0..tokens.len()).filter(|&at| solid(&tokens[at])).collect();
    let row: Vec<Token> = places.iter().map(|&at| tokens[at].clone()).collect();
    let (mut in_text, mut outer) = (false, Vec::new());
    for (at, token) in row.iter().enumerate() {
        if let Kind::Value { compound } = token.kind {
            let value = &token.text;
            tokens[places[at]].text = Cow::Owned(if in_text {
                format!("{{${value}$}}")
            } else if compound && needs_brackets(&row, at) {
                format!("{{\\left({value}\\right)}}")
            } else {
                format!("{{{value}}}")
            });
        } else if token.is("{") {
            outer.push(in_text);
            in_text |= at > 0 && row[at - 1].is_any(TEXT_COMMANDS);
        } else if token.is("}") {
            in_text = outer.pop().unwrap_or(false);
        } else if token.is_any(&["$", "\\(", "\\)"]) {
            in_text = !in_text;
        }
    }
    tokens
}

const FRACTIONS: &[&str] = &["\\frac", "\\dfrac", "\\tfrac", "\\cfrac", "\\binom"];
const ENCLOSERS: &[&str] = &["\\sqrt", "\\boxed", "\\overline", "\\underbrace", "\\overbrace"];

fn needs_brackets(row: &[Token], at: usize) -> bool {
    let (mut before, mut after) = (&row[..at], &row[at + 1..]);
    let negative = row[at].text.starts_with('-');
    // Braces are not seen by the reader, so look through them.
    loop {
        if is_argument(before) {
            return false;
        }
        match (before, after) {
            ([outside @ .., open], [close, rest @ ..]) if open.is("{") && close.is("}") => {
                (before, after) = (outside, rest);
            }
            _ => break,
        }
    }
    let clear_before = match before {
        [] => true,
        [.., last] if last.is("+") => !negative,
        [.., last] if last.is("}") => closes_command(before, &["\\begin", "\\text"]),
        [.., left, _] if left.is("\\left") => true,
        [.., last] => last.is("{") || is_gap(last) || atom(last) == Some(Atom::Open),
    };
    let clear_after = after.first().is_none_or(|next| {
        next.is_any(&["}", "+", "-", "\\pm", "\\mp", "\\right", "\\end", "\\text", "."])
            || is_gap(next)
            || atom(next) == Some(Atom::Close) && !next.is("!")
    });
    let is_bar = |token: Option<&Token>| token.is_some_and(|token| token.is_any(&["|", "\\|"]));
    !(clear_before && clear_after || is_bar(before.last()) && is_bar(after.first()))
}

/// Whether what follows `before` is set apart by the layout, as an exponent or a numerator is.
fn is_argument(before: &[Token]) -> bool {
    before.last().is_some_and(|last| {
        last.is_any(&["^", "_"]) || last.is_any(FRACTIONS) || last.is_any(ENCLOSERS)
    }) || closes_command(before, FRACTIONS)
}

/// Whether `tokens` ends with one of `commands` and one group.
fn closes_command(tokens: &[Token], commands: &[&str]) -> bool {
    let mut depth = 0;
    let opener = tokens.iter().rposition(|token| {
        depth += i32::from(token.is("}")) - i32::from(token.is("{"));
        depth <= 0
    });
    opener.is_some_and(|at| at > 0 && tokens[at - 1].is_any(commands) && depth == 0)
}

pub fn atom(token: &Token) -> Option<Atom> {
    match katex().symbols.get_math(&token.text)?.group {
        Group::Atom(atom) => Some(atom),
        Group::NonAtom(_) => None,
    }
}

/// Whether a token ends one expression and starts another.
fn is_gap(token: &Token) -> bool {
    #[rustfmt::skip]
    const GAPS: &[&str] = &[
        "&", "\\\\", "$", "\\quad", "\\qquad", "\\ne", "\\neq", "\\not", "\\notin", "\\iff",
        "\\implies", "\\colon", "\\coloneqq", "\\pmod", "\\label", "\\tag", "\\nonumber", "\\notag",
    ];
    token.is_any(GAPS) || matches!(atom(token), Some(Atom::Rel | Atom::Punct))
}

/// katex-rs draws the root sign over a radicand that has no braces.
pub fn brace_roots(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    for at in (0..tokens.len()).rev() {
        if tokens[at].is("\\sqrt")
            && let Some(range) = bare_radicand(&tokens, at)
        {
            let span = tokens[at].span;
            tokens.insert(range.end, Token::made("}", span));
            tokens.insert(range.start, Token::made("{", span));
        }
    }
    tokens
}

fn bare_radicand(tokens: &[Token], root: usize) -> Option<std::ops::Range<usize>> {
    let mut cursor = Cursor::new(tokens);
    cursor.at = root + 1;
    if cursor.eat("[") {
        cursor.find(|token| token.is("]"))?;
    }
    let first = cursor.peek_solid()?;
    if first.text.starts_with(['{', '}']) || first.is_any(&["\\left", "\\begin", "\\sqrt"]) {
        return None;
    }
    let start = cursor.at;
    cursor.next();
    for _ in 0..katex().functions.get(&*first.text).map_or(0, |function| function.num_args) {
        cursor.argument()?;
    }
    Some(start..cursor.at)
}
