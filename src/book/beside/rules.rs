//! Which neighbours change how a number reads.

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::number::{Notation, Numeral};

/// How each message of this kind starts.
pub const MISREAD: &str = "a reader would see another number here";

pub const MINUS_SIGNS: [char; 4] = ['-', '−', '–', '－'];
const TIGHT_SPACES: [char; 4] = ['\u{a0}', '\u{2007}', '\u{2009}', '\u{202f}'];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const SCALES: [&str; 7] =
    ["dozen", "hundred", "thousand", "million", "billion", "trillion", "quadrillion"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Typed,
    Computed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Prose(Notation),
    /// Here a comma that parts a list has a space after it.
    Maths,
}

/// A value between its neighbours, all as plain text.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub before: &'a str,
    pub value: &'a str,
    pub after: &'a str,
    pub origin: Origin,
    pub medium: Medium,
}

#[derive(Clone, Copy)]
enum Cause {
    Digits,
    Sign,
    Point,
    PerCent,
    Power,
    Ellipsis,
    Word,
}

impl Setting<'_> {
    pub fn misreading(&self, span: Span) -> Option<Diagnostic> {
        let cause = self.cause_before().or_else(|| self.cause_after())?;
        let what = match cause {
            Cause::Digits => "the digits beside it",
            Cause::Sign => "the minus sign before it",
            Cause::Point => "the point before it",
            Cause::PerCent => "the per cent after it",
            Cause::Power => "the power or factorial after it",
            Cause::Ellipsis => "the ellipsis after it",
            Cause::Word => "the number word beside it",
        };
        let help = match (cause, self.medium, self.origin) {
            (Cause::Digits, Medium::Maths, _) => {
                "write `\\cdot` for a product, or let one directive hold the whole number"
            }
            (Cause::Power, Medium::Maths, _) => "put brackets around the value",
            (Cause::Power, ..) => "write the power in a formula, as in `$\\val{n}^2$`",
            (Cause::PerCent, _, Origin::Computed) => {
                "give the share itself, and let a format such as `.1%` write the sign"
            }
            (Cause::Ellipsis, _, Origin::Computed) => {
                "a format rounds the last digit; to cut it off, write `[1.61…]{= phi}`"
            }
            (.., Origin::Computed) => "let the expression give the whole number, or part the two",
            (.., Origin::Typed) => {
                "put the whole number in the text that is checked, or part the two"
            }
        };
        Some(Diagnostic::error(span, format!("{MISREAD}, because of {what}")).help(help))
    }

    fn cause_before(&self) -> Option<Cause> {
        let Self { before, value, .. } = *self;
        let size = value.trim_start_matches(MINUS_SIGNS);
        let is_word = is_number_word(leading_word(value));
        if !(is_word || size.starts_with(|c| is_digit(c) || c == '.' || c == '√')) {
            return None;
        }
        let size_or_root = if size.starts_with('√') { "" } else { size };
        let has_sign = match self.medium {
            Medium::Prose(_) => before.strip_suffix(MINUS_SIGNS).is_some_and(stands_free),
            // A formula may negate what it is given, or a power of what was typed.
            Medium::Maths => {
                let rest = before.strip_suffix(MINUS_SIGNS).map(str::trim_end);
                self.origin == Origin::Typed
                    && !self.after.starts_with(['^', '!'])
                    && rest.is_some_and(stands_free)
            }
        };
        let (stem, hyphen) = before.strip_suffix('-').map_or((before, ""), |stem| (stem, "-"));
        let word = &stem[stem.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
        match () {
            _ if self
                .joins(before, if before.ends_with(is_digit) { size_or_root } else { value }) =>
            {
                Some(Cause::Digits)
            }
            _ if has_sign => Some(Cause::Sign),
            _ if !is_word && before.strip_suffix('.').is_some_and(stands_free) => {
                Some(Cause::Point)
            }
            _ if is_word && is_number_word(word) && reads(&format!("{word}{hyphen}{value}")) => {
                Some(Cause::Word)
            }
            _ => None,
        }
    }

    fn cause_after(&self) -> Option<Cause> {
        let Self { value, after, .. } = *self;
        let last_word = value.rsplit([' ', '-']).next().unwrap_or_default();
        let is_word = is_number_word(last_word);
        if self.is_raised(is_word) {
            return Some(Cause::Power);
        }
        if !(is_word || value.trim_end_matches(['…', '.']).ends_with(char::is_numeric)) {
            return None;
        }
        let spaced = after.trim_start_matches(|c| c == ' ' || TIGHT_SPACES.contains(&c));
        let next_word = leading_word(spaced);
        // "A hundred-digit number" counts something else.
        let is_scale = SCALES.iter().any(|scale| scale.eq_ignore_ascii_case(next_word))
            && !spaced[next_word.len()..].starts_with('-');
        let suffix = &after[..after.len() - after.trim_start_matches('-').len()];
        let compound = || format!("{value}{suffix}{}", leading_word(&after[suffix.len()..]));
        match () {
            _ if self.joins(value, after) => Some(Cause::Digits),
            _ if is_per_cent(after, spaced) => Some(Cause::PerCent),
            _ if self.is_decimal() && (after.starts_with('…') || after.starts_with("...")) => {
                Some(Cause::Ellipsis)
            }
            // No format writes a scale, so a fill has to leave it outside.
            _ if is_scale && self.origin == Origin::Typed => Some(Cause::Word),
            _ if is_word
                && !leading_word(&after[suffix.len()..]).is_empty()
                && reads(&compound()) =>
            {
                Some(Cause::Word)
            }
            _ => None,
        }
    }

    fn is_decimal(&self) -> bool {
        let point = match self.medium {
            Medium::Prose(notation) => notation.point,
            Medium::Maths => ',',
        };
        let last_item = self.value.rsplit(' ').next().unwrap_or_default();
        last_item.contains(['.', point]) && last_item.ends_with(is_digit)
    }

    /// In prose a power looks like part of the number. In maths it binds to the last part alone.
    fn is_raised(&self, is_word: bool) -> bool {
        let Self { value, after, .. } = *self;
        if self.medium == Medium::Maths {
            let is_compound =
                value.starts_with(MINUS_SIGNS) || value.contains(['/', '½', '^', '%']);
            let is_bracketed = value.starts_with(['(', '[']);
            return after.starts_with(['^', '!']) && is_compound && !is_bracketed;
        }
        let exponent = after
            .strip_prefix(['^', 'e', 'E'])
            .map(|rest| rest.trim_start_matches(['{', '-', '−', '+']));
        let has_power = after.starts_with(|c| SUPERSCRIPTS.contains(c))
            || exponent.is_some_and(|digits| digits.starts_with(is_digit));
        has_power && !is_word && value.trim_end_matches(['…', '%']).ends_with(is_digit)
    }

    /// Whether the digits that end `left` and those that start `right` read as one number. The
    /// mark between them may be on either side.
    fn joins(&self, left: &str, right: &str) -> bool {
        let is_mark = |c: char| ".,’ ".contains(c) || TIGHT_SPACES.contains(&c);
        let (stem, rest) = (left.strip_suffix(is_mark), right.strip_prefix(is_mark));
        let mark = match (stem, rest) {
            (None, None) => return left.ends_with(is_digit) && right.starts_with(is_digit),
            (Some(_), None) => left.chars().next_back(),
            (None, Some(_)) => right.chars().next(),
            (Some(_), Some(_)) => return false,
        };
        let (left, right) = (stem.unwrap_or(left), rest.unwrap_or(right));
        if !left.ends_with(is_digit) || !right.starts_with(is_digit) {
            return false;
        }
        let is_group = right.bytes().take_while(u8::is_ascii_digit).count() == 3;
        let is_fraction = right.starts_with(|c| "½⅓⅔¼¾⅕⅙⅛⅜".contains(c));
        match (mark, self.medium) {
            (Some('.'), _) | (Some(','), Medium::Maths) => true,
            (Some(','), Medium::Prose(notation)) => is_group || notation.has_decimal_comma(),
            // "In 1907 120 people" is two numbers.
            (Some(' '), _) => is_fraction || (is_group && right.starts_with('0')),
            _ => is_fraction || is_group,
        }
    }
}

/// Whether a dash or a stop after `before` starts a number, and does not join or end something.
pub fn stands_free(before: &str) -> bool {
    before.chars().next_back().is_none_or(|c| {
        // Chinese and Japanese put no space before a number.
        c.is_whitespace()
            || "([{=<>≈≤≥≠~^,;:/×·—“‘\"$€£".contains(c)
            || ('\u{3000}'..='\u{9fff}').contains(&c)
            || "，：（".contains(c)
    })
}

/// A digit of any script, or a fraction such as ½, that stands on the line.
fn is_digit(c: char) -> bool {
    c.is_numeric() && !SUPERSCRIPTS.contains(c) && !SUBSCRIPTS.contains(c)
}

/// `spaced` is `after` without its leading spaces. With a space on each side and a number next,
/// `%` is a remainder.
fn is_per_cent(after: &str, spaced: &str) -> bool {
    let is_remainder = after.starts_with(' ')
        && spaced.strip_prefix("% ").is_some_and(|rest| rest.starts_with(is_digit));
    let has_words = |words: &str| {
        spaced.strip_prefix(words).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    (spaced.starts_with(['%', '％', '‰']) && !is_remainder)
        || has_words("per cent")
        || has_words("percent")
}

fn leading_word(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

fn is_number_word(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && reads(word)
}

fn reads(words: &str) -> bool {
    Numeral::read(words, false, Notation::ENGLISH).is_some()
}
