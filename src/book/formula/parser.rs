//! The reader's place in a formula, and the names that it knows.

use super::code::Code;
use super::drawn::{DEEPEST, Sign, WORD, is_among, refuse};
use crate::base::source::Span;
use crate::book::tex::Fallible;
use crate::number::Notation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Number,
    Function,
    Other,
}

/// The names around a formula.
pub trait Vocabulary {
    fn meaning(&self, name: &str) -> Option<Meaning>;

    /// A name for a built-in that nothing around the formula has taken.
    fn built_in(&self, name: &str) -> String;
}

pub struct NoNames;

impl Vocabulary for NoNames {
    fn meaning(&self, _: &str) -> Option<Meaning> {
        None
    }

    fn built_in(&self, name: &str) -> String {
        name.into()
    }
}

pub const GREEK: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota \
    kappa lambda mu nu xi pi rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta \
    Lambda Xi Phi Psi Omega ell";

/// The index of a sum or a product.
pub struct Index {
    pub name: String,
    pub mentions: usize,
}

pub struct Parser<'a> {
    pub rest: &'a [Sign],
    /// The place of the last sign read.
    pub last: Span,
    pub vocabulary: &'a dyn Vocabulary,
    pub notation: Notation,
    pub indices: Vec<Index>,
    /// The indices of the sums that have ended in this expression.
    pub spent_indices: Vec<String>,
    /// What must hold for each `cases` to have one value.
    pub provisos: Vec<String>,
    /// Whether a comma parts arguments here, and so no thousands.
    pub is_in_list: bool,
    pub is_in_bars: bool,
    /// Whether the term just read ends in a sum or a function with no bracket to close it.
    pub is_open_ended: bool,
    /// Whether it is written as some write what means another thing.
    pub is_doubtful: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(
        signs: &'a [Sign],
        place: Span,
        vocabulary: &'a dyn Vocabulary,
        notation: Notation,
    ) -> Self {
        Self {
            rest: signs,
            last: place,
            vocabulary,
            notation,
            indices: Vec::new(),
            spent_indices: Vec::new(),
            provisos: Vec::new(),
            is_in_list: false,
            is_in_bars: false,
            is_open_ended: false,
            is_doubtful: false,
            depth: 0,
        }
    }

    /// The text of the sign this far ahead, or nothing at the end.
    pub fn ahead(&self, count: usize) -> &'a str {
        self.rest.get(count).map_or("", |sign| &sign.text)
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn here(&self) -> Span {
        self.rest.first().map_or(self.last, |sign| sign.span)
    }

    pub fn skip(&mut self, count: usize) -> &'a [Sign] {
        let (taken, rest) = self.rest.split_at(count);
        self.last = taken.last().map_or(self.last, |sign| sign.span);
        self.rest = rest;
        taken
    }

    /// Takes the next sign, if it is one of those in `list`.
    pub fn eat(&mut self, list: &str) -> Option<&'a Sign> {
        is_among(self.peek(), list).then(|| &self.skip(1)[0])
    }

    pub fn expect(&mut self, text: &str) -> Fallible<()> {
        self.eat(text).map_or_else(|| self.unexpected(), |_| Ok(()))
    }

    pub fn unexpected<T>(&self) -> Fallible<T> {
        let text = self.peek().trim_start_matches(WORD);
        let help = match text {
            "" => return refuse(self.last, "the formula is unfinished here", "complete it"),
            "\\ldots" => "readers may fill the dots in differently: write `\\sum` or `\\prod`",
            "\\pm" | "\\mp" => "write one formula for each sign",
            "\\infty" | "\\lim" | "\\int" => "only what is finite can be checked: state a bound",
            "^" | "_" => "put brackets around what it belongs to",
            "\\forall" | "\\in" | "for" | "if" | "\\implies" | "\\Rightarrow" => {
                "put ranges and conditions in the attribute, as `for=\"n in naturals if n > 2\"`"
            }
            _ => "write it another way, or state the claim in code",
        };
        refuse(self.here(), format!("`{text}` cannot be read here in a checked formula"), help)
    }

    pub fn ambiguous<T>(&self, start: Span, help: &str) -> Fallible<T> {
        refuse(start.to(self.here()), "this could be read in two ways", help)
    }

    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth > DEEPEST {
            return refuse(
                self.here(),
                "this formula nests too deep to check",
                "name a part in code",
            );
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads all of `signs`, which stand apart from the row, as an exponent does.
    pub fn within<T>(
        &mut self,
        signs: &'a [Sign],
        read: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let outer = (self.rest, self.last, self.is_in_list, self.is_in_bars, self.is_open_ended);
        (self.rest, self.is_in_list, self.is_in_bars) = (signs, false, false);
        let result = self.deeper(read)?;
        if !self.rest.is_empty() {
            return self.unexpected();
        }
        (self.rest, self.last, self.is_in_list, self.is_in_bars, self.is_open_ended) = outer;
        Ok(result)
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let is_index = self.indices.iter().any(|index| index.name == name);
        if is_index { Some(Meaning::Number) } else { self.vocabulary.meaning(name) }
    }

    pub fn built_in(&self, name: &str) -> String {
        self.vocabulary.built_in(name)
    }

    pub fn call(&self, built_in: &str, arguments: &[Code]) -> Code {
        call(&self.built_in(built_in), arguments)
    }
}

pub fn call(name: &str, arguments: &[Code]) -> Code {
    let texts: Vec<_> = arguments.iter().map(|argument| &*argument.text).collect();
    Code::atom(format!("{name}({})", texts.join(", ")))
}

/// The name that a letter or an upright word has in code.
pub fn name_of(text: &str) -> Option<&str> {
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    match text.strip_prefix('\\') {
        Some("lambda") => Some("lambda_"),
        Some(letter) => is_among(letter, GREEK).then_some(letter),
        None if text.starts_with(WORD) => Some(&text[1..]).filter(is_name),
        None => Some(text).filter(|text| text.chars().count() == 1).filter(is_name),
    }
}
