//! Splits a passage into numbers, words and signs, and matches `given` patterns against them.

use std::ops::Range;

use crate::book::passage::{BACKED, EDGE, EXEMPT, Mode, RAISED};
use crate::number::words::{SCALES, SMALL, TENS};
use crate::number::{Notation, Numeral, TIGHT_COMMA};

const GROUP_SEPARATORS: [char; 5] = [',', '\u{a0}', '\u{2009}', '\u{202f}', '\u{2007}'];
const RAISED_OR_LOWERED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉";
/// More words than any number up to the quadrillions needs.
const MOST_WORDS: usize = 36;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// One that `counts` needs backing. "Two" does not, nor does the 2 of a formula.
    Number {
        counts: bool,
    },
    Other,
}

pub struct Token<'a> {
    pub kind: Kind,
    pub range: Range<usize>,
    pub text: &'a str,
    /// A number's closing `%` or `million`, which is also part of `text`.
    unit: &'a str,
}

pub fn split<'a>(
    text: &'a str,
    notation: Notation,
    mode: &dyn Fn(usize) -> Mode,
) -> Vec<Token<'a>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        if let Some(length) = label(rest) {
            at += length;
            continue;
        }
        if first.is_whitespace() || first == EDGE || first == RAISED || "${}*\\".contains(first) {
            at += first.len_utf8();
            continue;
        }
        let is_tex = mode(at) != Mode::Prose;
        // In maths, a comma with no braces around it parts a list.
        let point = if is_tex { '.' } else { notation.point };
        let (kind, length, unit) = if first.is_alphabetic() && !first.is_numeric() {
            let (kind, length) = word(rest, mode(at));
            (kind, length, "")
        } else if let Some((digits, length)) = numeral(before, rest, is_tex, point) {
            let is_long = || {
                digits.contains('.')
                    || digits.contains(TIGHT_COMMA)
                    || digits.bytes().filter(u8::is_ascii_digit).count() > 2
            };
            let counts = !is_tex || is_long();
            (Kind::Number { counts }, length, rest[digits.len()..length].trim_start())
        } else if first == BACKED {
            (Kind::Number { counts: false }, first.len_utf8(), "")
        } else if rest.starts_with("--") {
            (Kind::Other, rest.len() - rest.trim_start_matches('-').len(), "")
        } else {
            (Kind::Other, first.len_utf8(), "")
        };
        tokens.push(Token { kind, range: at..at + length, text: &rest[..length], unit });
        at += length;
    }
    tokens
}

fn prefix(text: &str, wanted: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !wanted(c)).unwrap_or(text.len())]
}

/// The length of the `{#id}` after an image or a table's caption.
fn label(text: &str) -> Option<usize> {
    let name = prefix(text.strip_prefix("{#")?, |c| c.is_alphanumeric() || "-_:.".contains(c));
    text[2 + name.len()..].starts_with('}').then_some(name.len() + 3).filter(|_| !name.is_empty())
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_scale(word: &str) -> bool {
    SCALES.iter().any(|(scale, _)| scale.eq_ignore_ascii_case(word))
}

/// Alone, these are more often grammar than arithmetic.
fn is_small_word(word: &str) -> bool {
    is_among(word, &SMALL[..3])
}

fn is_large_word(word: &str) -> bool {
    [&SMALL[3..], &TENS, &["dozen"]].iter().any(|words| is_among(word, words)) || is_scale(word)
}

/// Scripts without capitals set numbers close against their words, as in `共有85种`.
fn is_caseless(c: char) -> bool {
    c.is_alphabetic() && !(c.is_lowercase() || c.is_uppercase() || c.is_numeric())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !is_caseless(c)
}

/// A word, a name with digits in it, a URL or a number in words.
fn word(text: &str, mode: Mode) -> (Kind, usize) {
    if text.starts_with(is_caseless) {
        return (Kind::Other, prefix(text, is_caseless).len());
    }
    let name = prefix(text, |c| is_in_word(c) || c == '_');
    let after = &text[name.len()..];
    let is_url = after.starts_with("://")
        || (name == "www" && after.starts_with('.'))
        || (is_among(name, &["doi", "arxiv", "mailto"]) && after.starts_with(':'));
    if is_url {
        let ends = |c: char| {
            c.is_whitespace()
                || [EDGE, RAISED, BACKED, EXEMPT].contains(&c)
                || "，。、；：！？（）—".contains(c)
        };
        return (Kind::Other, prefix(text, |c| !ends(c)).len());
    }
    if (is_large_word(name) || is_small_word(name)) && mode != Mode::Maths {
        let length = number_in_words(text, name.len());
        let counts = text[..length].split([' ', '-']).any(is_large_word);
        return (Kind::Number { counts }, length);
    }
    // The stops of a version such as `v1.2` are part of the name.
    let mut end = name.len();
    while text[..end].ends_with(|c: char| c.is_ascii_digit()) && decimals(&text[end..], '.') > 0 {
        end += decimals(&text[end..], '.');
    }
    (Kind::Other, end)
}

/// The length of the longest run of words that reads as one number. The first ends at `end`.
fn number_in_words(text: &str, mut end: usize) -> usize {
    let mut longest = end;
    for _ in 0..MOST_WORDS {
        let Some(rest) = text[end..].strip_prefix([' ', '-']) else { break };
        let word = prefix(rest, is_in_word);
        end += 1 + word.len();
        if word.eq_ignore_ascii_case("and") {
            continue;
        }
        let is_number_word = is_large_word(word) || is_small_word(word);
        if !is_number_word || Numeral::read(&text[..end], false, Notation::ENGLISH).is_none() {
            break;
        }
        longest = end;
    }
    longest
}

/// The length of a stop, a `{,}` or the language's `point`, with the digits after it.
fn decimals(text: &str, point: char) -> usize {
    let rest = text.strip_prefix(['.', point]).or_else(|| text.strip_prefix(TIGHT_COMMA));
    rest.filter(|rest| digits(rest) > 0).map_or(0, |rest| text.len() - rest.len() + digits(rest))
}

/// The length of digits with their separators and decimals.
fn plain_number(text: &str, point: char) -> usize {
    let mut end = digits(text);
    if (1..=3).contains(&end) {
        while let Some(group) =
            text[end..].strip_prefix(GROUP_SEPARATORS).filter(|group| digits(group) == 3)
        {
            end = text.len() - group.len() + 3;
        }
    }
    while decimals(&text[end..], point) > 0 {
        end += decimals(&text[end..], point);
        // Long decimals are grouped by thin spaces, but never by commas.
        while let Some(group) =
            text[end..].strip_prefix(&GROUP_SEPARATORS[2..]).filter(|group| digits(group) > 0)
        {
            end = text.len() - group.len() + digits(group);
        }
    }
    end
}

/// The length of what makes a number in prose a fraction or a power, or cuts it off.
fn tail(number: &str, after: &str, point: char) -> usize {
    let markers = ["e-", "e−", "e+", "e", "E-", "E+", "E", "/", "⁄", "^-", "^"];
    let then_number = |marker: &&str| {
        let rest = after.strip_prefix(marker).filter(|rest| digits(rest) > 0)?;
        Some(marker.len() + plain_number(rest, point))
    };
    match markers.iter().find_map(then_number) {
        Some(length) => length,
        None if number.contains(['.', point]) && after.starts_with('…') => '…'.len_utf8(),
        None => prefix(after, |c| c.is_numeric() || c == '⁻').len(),
    }
}

/// The number that starts `text` without its unit, and its length with it.
fn numeral<'a>(before: &str, text: &'a str, is_tex: bool, point: char) -> Option<(&'a str, usize)> {
    // After a word or a value, a dash joins or subtracts, and a stop ends a sentence.
    let stands_free = || {
        let ends_value = |c: char| is_in_word(c) || ")]}%.-".contains(c) || c == BACKED;
        !before.trim_end_matches(EDGE).ends_with(ends_value)
    };
    let body = text.strip_prefix(['-', '−']).filter(|_| stands_free()).unwrap_or(text);
    let mut end = text.len() - body.len();
    end += match body.chars().next()? {
        '.' if stands_free() && decimals(body, point) > 0 => plain_number(body, point),
        '0'..='9' => plain_number(body, point),
        sign if sign.is_numeric() && !RAISED_OR_LOWERED.contains(sign) => sign.len_utf8(),
        _ => return None,
    };
    let after = |end: usize| &text[end..];
    if !is_tex {
        end += tail(&text[..end], after(end), point);
    }
    let unit =
        after(end).strip_prefix([' ', '\u{a0}', '\u{2009}', '\u{202f}']).unwrap_or(after(end));
    let word = prefix(unit, is_in_word);
    let unit_length = match unit.chars().next() {
        Some(sign @ ('%' | '％' | '‰')) => Some(sign.len_utf8()),
        _ => is_scale(word).then_some(word.len()),
    };
    Some((&text[..end], unit_length.map_or(end, |length| text.len() - unit.len() + length)))
}

/// Case does not matter, and nor does smart punctuation.
fn same_text(text: &str, folded: &str) -> bool {
    fold(text).eq(folded.chars())
}

fn fold(text: &str) -> impl Iterator<Item = char> {
    let text = if text.starts_with("--") { "-" } else { text };
    text.chars().flat_map(char::to_lowercase).map(|c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        _ if TIGHT_COMMA.contains(c) => ',',
        _ => c,
    })
}

/// The folded tokens of a `given` pattern, where `#` stands for a number.
pub struct Pattern(Vec<String>);

impl Pattern {
    pub fn new(text: &str, notation: Notation) -> Self {
        Self(
            split(text, notation, &|_| Mode::Prose)
                .iter()
                .map(|token| fold(token.text).collect())
                .collect(),
        )
    }

    pub fn mark_matches(&self, tokens: &[Token], matched: &mut [bool]) {
        for start in 0..tokens.len() {
            if let Some(length) = self.match_length(&tokens[start..]) {
                matched[start..start + length].fill(true);
            }
        }
    }

    fn match_length(&self, tokens: &[Token]) -> Option<usize> {
        let (mut wanted, mut length) = (self.0.iter().peekable(), 0);
        while let Some(part) = wanted.next() {
            let token = tokens.get(length)?;
            if part == "#" && token.kind != Kind::Other {
                wanted.next_if(|unit| same_text(token.unit, unit));
            } else if !same_text(token.text, part) {
                return None;
            }
            length += 1;
        }
        Some(length)
    }
}
