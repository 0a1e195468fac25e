//! Numbers that are no quantities: dates, places in a work, the numbers of headings, and names.
//!
//! Each rule wants words that could not stand beside a result.

use super::tokens::Token;

const MONTHS: &str = "January February March April May June July August September October \
    November December Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec";
/// These name a part of a work when capitalised, or when no article makes them plain nouns.
const PARTS: &str = "section chapter figure equation theorem lemma corollary proposition appendix \
    definition page footnote exercise";
const CAPITALISED_PARTS: &str = "Table Part Step Example Problem Algorithm Remark Claim Conjecture \
    Volume Lecture Listing Case Version Book Note Question Issue Slide";
const ABBREVIATIONS: &str = "p pp fig figs eq eqs eqn sec ch chap thm vol ref refs prop def";
const DETERMINERS: &str = "a an the each every this that per its our one to we";
/// A year after one of these is a quantity, or may be.
const QUANTITIES: &str = "Total Sum Count Answer Result About Only Exactly All Some Of In Just \
    Over Under Nearly Roughly Around The These Those Then So And But With For After Another";
const NAMES: &str = "SHA GPT ISO RFC IEEE UTF AES RSA ISBN ISSN COVID BLS CRC MD ANSI";

fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|each| each == word)
}

fn is_whole_within(text: &str, range: std::ops::RangeInclusive<u32>) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit()) && text.parse().is_ok_and(|n| range.contains(&n))
}

fn is_year(text: &str) -> bool {
    text.len() == 4 && is_whole_within(text, 1500..=2099)
}

fn is_day(text: &str) -> bool {
    is_whole_within(text, 1..=31)
}

/// As `2` or `2.1.3`.
fn is_place(text: &str, longest: usize) -> bool {
    text.split('.').all(|part| part.len() <= longest && is_whole_within(part, 0..=9999))
}

fn is_dash(text: &str) -> bool {
    is_among(text, "- – --")
}

fn is_surname(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
        && word.chars().all(char::is_alphabetic)
        && word.chars().any(char::is_lowercase)
        && !is_among(word, QUANTITIES)
}

/// The tokens of a passage, seen from one of them.
struct Around<'t, 'a> {
    tokens: &'t [Token<'a>],
    at: usize,
}

impl Around<'_, '_> {
    fn get(&self, offset: isize) -> Option<&Token<'_>> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    fn word(&self, offset: isize) -> &str {
        self.get(offset).map_or("", |token| token.text)
    }

    fn touches_next(&self, offset: isize) -> bool {
        self.get(offset)
            .zip(self.get(offset + 1))
            .is_some_and(|(a, b)| a.range.end == b.range.start)
    }

    /// How many tokens from here are labels.
    fn length(&self) -> usize {
        self.date()
            .or_else(|| self.place())
            .unwrap_or_else(|| usize::from(self.is_cited_year() || self.is_name()))
    }

    fn date(&self) -> Option<usize> {
        let word = |offset| self.word(offset);
        let is_month = |offset| is_among(word(offset), MONTHS);
        let follows_month = is_month(-1)
            || word(-1) == "." && is_month(-2) && word(-2).len() <= 4 && word(-2) != "May";
        let ordinal = isize::from(is_among(word(1), "st nd rd th"));
        let is_numeric = is_year(word(0))
            && is_dash(word(1))
            && is_dash(word(3))
            && word(2).len() == 2
            && is_whole_within(word(2), 1..=12)
            && word(4).len() == 2
            && is_day(word(4));
        let is_counted = word(ordinal + 1).starts_with(char::is_lowercase)
            && word(ordinal + 1).ends_with('s')
            && !is_among(word(ordinal + 1), "was is has as");
        match () {
            _ if is_numeric => Some(5),
            _ if follows_month
                && is_day(word(0))
                && word(ordinal + 1) == ","
                && is_year(word(ordinal + 2)) =>
            {
                Some(ordinal as usize + 3)
            }
            _ if follows_month && (is_year(word(0)) || is_day(word(0))) && !is_counted => Some(1),
            _ if is_day(word(0)) && is_month(ordinal + 1) => Some(1),
            _ => None,
        }
    }

    /// `Fig. 3`, `Section 2.1`, `pp. 5–9`, `Equation (4)`.
    fn place(&self) -> Option<usize> {
        let back = if self.word(-1) == "(" && self.word(1) == ")" { -2 } else { -1 };
        let name = self.word(back);
        let singular = name.strip_suffix('s').unwrap_or(name);
        let is_part = is_among(&singular.to_lowercase(), PARTS)
            && (name.starts_with(char::is_uppercase)
                || !is_among(&self.word(back - 1).to_lowercase(), DETERMINERS));
        let is_short = name == "."
            && is_among(&self.word(back - 1).to_lowercase(), ABBREVIATIONS)
            && self.touches_next(back - 1)
            // A sentence may end in the letter p, and the next start with a count.
            && !(self.word(back - 1).len() == 1 && self.word(1).starts_with(char::is_lowercase) && !is_among(self.word(1), "of in and for"));
        let is_named = is_part || is_short || name == "§" || is_among(singular, CAPITALISED_PARTS);
        if !(is_named && is_place(self.word(0), 4)) {
            return None;
        }
        let is_list = self.word(1) == "and" && singular != name;
        let is_range = is_dash(self.word(1)) && self.touches_next(0) && self.touches_next(1);
        Some(if (is_list || is_range) && is_place(self.word(2), 4) { 3 } else { 1 })
    }

    /// `Smith (2016)`, `(Smith, 2016)`, `Smith et al. 2016`.
    fn is_cited_year(&self) -> bool {
        let suffix = isize::from(self.touches_next(0) && is_among(self.word(1), "a b c"));
        let is_closed = is_among(self.word(suffix + 1), ") ] ; , :");
        let mut author = -1;
        while author > -4 && is_among(self.word(author), "( , .") {
            author -= 1;
        }
        let is_bracketed = self.word(-1) == "(" || is_among(self.word(suffix + 1), ") ] ;");
        let is_initial = self.word(author).len() == 1
            && self.word(author).starts_with(char::is_uppercase)
            && self.word(author + 1) == ".";
        let is_author = (is_surname(self.word(author)) || is_initial) && is_closed && is_bracketed;
        is_year(self.word(0))
            && (is_author || self.word(author) == "al" && self.word(author - 1) == "et")
    }

    /// `SHA-256`, `RFC 2119`.
    fn is_name(&self) -> bool {
        let is_joined = self.word(-1) == "-" && self.touches_next(-2) && self.touches_next(-1);
        let stem = self.word(if is_joined { -2 } else { -1 });
        let is_acronym = stem.len() > 2
            && stem.starts_with(|c: char| c.is_ascii_uppercase())
            && stem.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        is_place(self.word(0), 4) && (is_among(stem, NAMES) || is_joined && is_acronym)
    }
}

/// Whether each token is a label. A heading's own number is its first token.
pub fn find(tokens: &[Token], is_heading: bool) -> Vec<bool> {
    let mut found = vec![false; tokens.len()];
    for at in
        (0..tokens.len()).filter(|&at| tokens[at].text.starts_with(|c: char| c.is_ascii_digit()))
    {
        let around = Around { tokens, at };
        found[at..at + around.length()].fill(true);
        let is_numbered = || match around.word(1) {
            "." | ")" => true,
            title => around.word(0).contains('.') && title.starts_with(char::is_uppercase),
        };
        found[at] |= is_heading && at == 0 && is_place(around.word(0), 2) && is_numbered();
    }
    found
}
