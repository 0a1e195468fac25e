//! The numbers that say where to look in a cited work.

use super::tokens::{Kind, Token};
use crate::essay::is_locator_term;

const JOINERS: [&str; 7] = [",", "-", "–", "--", "and", "to", ":"];
/// Any other word in lower case after a number may be what it counts.
const FOLLOWERS: [&str; 10] = ["and", "to", "ff", "sq", "et", "passim", "of", "in", "for", "on"];

/// Whether the number at `at` is in a locator, as in `33`, `pp. 3–5, 9` or `Satz 4`.
pub fn is_in_locator(tokens: &[Token], at: usize) -> bool {
    let is_number = |token: &Token| token.text.starts_with(|c: char| c.is_ascii_digit());
    let is_listed = |token: &&Token| is_number(token) || JOINERS.contains(&token.text);
    let is_counted = tokens.get(at + 1).is_some_and(|next| {
        next.text.starts_with(char::is_lowercase)
            && next.text.len() > 1
            && !matches!(next.kind, Kind::Number { .. })
            && !FOLLOWERS.contains(&next.text)
    });
    let names_a_part = |term: &Token| {
        is_locator_term(term.text)
            || [".", "("].contains(&term.text)
            || term.text.starts_with(char::is_uppercase)
    };
    tokens[at].text.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
        && !is_counted
        && tokens[..at].iter().rfind(|token| !is_listed(token)).is_none_or(names_a_part)
}
