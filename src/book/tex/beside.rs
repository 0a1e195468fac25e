//! Finds the values of a formula that their neighbours turn into other numbers, as in `2\val{3}`.

use std::ops::Range;

use katex::symbols::Atom;
use rustc_hash::FxHashMap;

use super::token::{self, Cursor, Kind, Token};
use super::values::{TEXT_COMMANDS, atom};
use super::{BACKED, katex};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::Outcome;
use crate::book::beside::{self, Medium, Setting, WALL};
use crate::essay::Math;

/// Commands that draw nothing of their own between two digits.
#[rustfmt::skip]
const UNSEEN: &[&str] = &[
    "\\mathbf", "\\mathrm", "\\mathit", "\\mathsf", "\\mathtt", "\\mathnormal", "\\boldsymbol",
    "\\bm", "\\bf", "\\rm", "\\it", "\\displaystyle", "\\textstyle", "\\left", "\\right", "\\big",
    "\\bigl", "\\bigr", "\\Big", "\\Bigl", "\\Bigr", "\\!",
];
const FRACTIONS: &[&str] = &["\\frac", "\\dfrac", "\\tfrac", "\\cfrac"];

/// `tokens` have their macros expanded and their values bracketed.
pub fn misreadings(tokens: &[Token], math: &Math, outcomes: &[Outcome]) -> Vec<Diagnostic> {
    let origins: FxHashMap<_, _> = math
        .directives
        .iter()
        .filter_map(|(range, id)| {
            Some((math.tex.span(range.clone()), beside::origin(*id, outcomes)?))
        })
        .collect();
    if origins.is_empty() {
        return Vec::new();
    }
    let Line { text, values, .. } = Line::of(&spell_out(tokens));
    let misreading = |(span, place): (Span, Range<usize>)| {
        let setting = Setting {
            before: &text[..place.start],
            value: &text[place.clone()],
            after: &text[place.end..],
            origin: *origins.get(&span)?,
            medium: Medium::Maths,
        };
        setting.misreading(span)
    };
    let mut errors: Vec<_> = values.into_iter().filter_map(misreading).collect();
    errors.dedup();
    errors
}

/// Gives a computed value the form of a checked one: [`BACKED`] and a group, inside a group.
fn spell_out<'a>(tokens: &'a [Token]) -> Vec<Token<'a>> {
    let mut spelt = Vec::new();
    for token in tokens {
        let typed =
            |text: &'a str| Token { text: text.into(), span: token.span, kind: Kind::Typed };
        if matches!(token.kind, Kind::Value { .. }) {
            let value = token::split(&token.text).map(|(_, text)| text);
            spelt.extend(["{", BACKED].into_iter().chain(value).chain(["}"]).map(typed));
        } else {
            spelt.push(typed(&token.text));
        }
    }
    spelt
}

/// What a formula draws, on one line. Whatever the layout sets apart, such as an exponent or a
/// numerator, is in brackets.
#[derive(Default)]
struct Line {
    text: String,
    values: Vec<(Span, Range<usize>)>,
    /// The innermost group that is open, and those around it.
    group: Group,
    outer: Vec<Group>,
}

#[derive(Default)]
struct Group {
    is_apart: bool,
    is_text: bool,
    /// How many arguments the last command has still to take.
    owed: usize,
    /// The value that it holds, and where that starts.
    value: Option<(Span, usize)>,
}

impl Line {
    fn of(tokens: &[Token]) -> Self {
        let mut line = Self::default();
        let mut cursor = Cursor::new(tokens);
        let mut previous = None;
        while let Some(token) = cursor.next() {
            let rest = &tokens[cursor.at..];
            if token.is_space() {
                line.text.extend(line.group.is_text.then_some(' '));
                continue;
            }
            if token.is("{") {
                line.open(previous);
            } else if token.is("}") {
                line.close();
            } else if token.is_any(&["\\color", "\\textcolor", "\\label"]) {
                cursor.argument();
                previous = None;
                continue;
            } else {
                line.symbol(previous, token, rest);
            }
            previous = Some(token);
        }
        line
    }

    fn open(&mut self, previous: Option<&Token>) {
        let follows_text = previous.is_some_and(|token| token.is_any(TEXT_COMMANDS));
        // The arguments of KaTeX's own macros, of a root with an index and of an array.
        let is_unlisted_argument = previous.is_some_and(|token| {
            token.is_any(&["]", "\\tag"])
                || (token.is_word() && !is_unseen(token) && !is_symbol(token))
        });
        let is_apart = self.group.owed > 0 || is_unlisted_argument;
        self.group.owed = self.group.owed.saturating_sub(1);
        let inner = Group {
            is_apart,
            is_text: self.group.is_text || follows_text,
            owed: 0,
            value: previous
                .filter(|token| token.is(BACKED))
                .map(|token| (token.span, self.text.len())),
        };
        self.text.extend(is_apart.then_some('('));
        self.outer.push(std::mem::replace(&mut self.group, inner));
    }

    fn close(&mut self) {
        let inner = std::mem::replace(&mut self.group, self.outer.pop().unwrap_or_default());
        self.text.extend(inner.is_apart.then_some(')'));
        self.values.extend(inner.value.map(|(span, start)| (span, start..self.text.len())));
    }

    fn symbol(&mut self, previous: Option<&Token>, token: &Token, rest: &[Token]) {
        if token.is_any(&["$", "\\(", "\\)"]) {
            self.group.is_text = !self.group.is_text;
            return;
        }
        if is_unseen(token) {
            return;
        }
        let is_braced = previous.is_some_and(|token| token.is("{"))
            && rest.first().is_some_and(|token| token.is("}"));
        let shown = match &*token.text {
            "," if !is_braced && !self.group.is_text => ", ",
            "\\," | "\\thinspace" => "\u{2009}",
            "\\ " | "~" | "\\:" | "\\;" => " ",
            "\\%" => "%",
            "\\ldots" | "\\dots" | "\\cdots" => "…",
            _ if token.is_any(FRACTIONS) && is_numeric_fraction(rest) => "½",
            text if !text.starts_with('\\') => text,
            _ if matches!(atom(token), Some(Atom::Rel | Atom::Bin | Atom::Open)) => "=",
            _ => WALL,
        };
        if self.group.owed > 0 {
            self.text.extend(["(", shown, ")"]);
            self.group.owed -= 1;
        } else {
            self.text += shown;
        }
        self.group.owed += arguments(token, rest);
    }
}

fn is_unseen(token: &Token) -> bool {
    token.is(BACKED) || token.is_any(UNSEEN) || (token.is_any(TEXT_COMMANDS) && !token.is("\\tag"))
}

fn is_symbol(token: &Token) -> bool {
    katex().symbols.get_math(&token.text).is_some()
}

/// How many of the tokens or groups in `rest` belong to `command`.
fn arguments(command: &Token, rest: &[Token]) -> usize {
    match &*command.text {
        "^" | "_" => 1,
        "\\sqrt" => 0,
        "\\begin" => {
            let name = token::join(Cursor::new(rest).argument().unwrap_or_default());
            1 + usize::from(
                name.contains("array") || name.contains("alignat") || name == "alignedat",
            )
        }
        name => katex().functions.get(name).map_or(0, |function| function.num_args),
    }
}

/// Whether the two arguments that start `rest` hold only digits, so that a whole number before
/// them would make a mixed one.
fn is_numeric_fraction(rest: &[Token]) -> bool {
    let is_digit = |token: &Token| {
        token.is_space()
            || token.is_any(&["{", "}", ",", BACKED])
            || token.text.parse::<u8>().is_ok()
    };
    let mut cursor = Cursor::new(rest);
    (0..2).all(|_| cursor.argument().is_some_and(|part| part.iter().all(is_digit)))
}
