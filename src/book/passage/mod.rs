//! The text of one block as a reader meets it, with prose, maths and HTML in one string.

mod tex;
mod walk;

use std::ops::Range;

pub use walk::passages;

use crate::base::source::{Excerpt, Span};
use crate::essay::{Cite, DirectiveId, Math, Typed};

/// Stands for a value that a directive backs.
pub const BACKED: char = Typed::FILL;
/// Stands for code, a URL or a citation.
pub const EXEMPT: char = '\u{fffd}';
/// Ends a number or a word, as at the edge of a formula, and is otherwise nothing.
pub const EDGE: char = '\u{2063}';
/// An edge after which the text is raised, as by `<sup>`.
pub const RAISED: char = '\u{2064}';

/// Elements that set no text apart from what is around it.
const UNSEEN_ELEMENTS: &str = "a abbr b big em font i ins mark small span strong u var wbr";
const VERBATIM_ELEMENTS: [&str; 5] = ["code", "pre", "script", "style", "textarea"];

pub struct Piece {
    range: Range<usize>,
    span: Span,
    pub mode: Mode,
    pub is_given: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Prose,
    Maths,
    /// Inside `\text` or the like.
    TextInMaths,
}

/// A fill or a checked value.
pub struct Backed<'a> {
    /// Where its [`BACKED`] is in the text.
    pub at: usize,
    pub directive: DirectiveId,
    /// The TeX before and after it, if it is in a formula.
    pub formula: Option<[&'a str; 2]>,
}

/// What the HTML so far has left open.
#[derive(Default)]
enum Markup {
    #[default]
    Text,
    Tag {
        quote: Option<char>,
        verbatim: Option<&'static str>,
    },
    /// A comment or an element of code, with the text that ends it.
    Until(String),
}

#[derive(Default)]
pub struct Passage<'a> {
    pub text: String,
    pub values: Vec<Backed<'a>>,
    pub is_heading: bool,
    /// The key that these words stand before or after, in a citation's brackets.
    pub cite: Option<&'a Cite>,
    /// Where each formula stands in `text`.
    pub formulas: Vec<(Range<usize>, &'a Math)>,
    pieces: Vec<Piece>,
    is_given: bool,
    markup: Markup,
    /// Where the text of the open element of code starts.
    code_start: usize,
}

impl<'a> Passage<'a> {
    /// Starts the next passage. A `.given` span goes on, as it may hold an image.
    fn take(&mut self) -> Self {
        std::mem::replace(
            self,
            Self { is_given: self.is_given, cite: self.cite, ..Self::default() },
        )
    }

    pub fn piece(&self, at: usize) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.range.end <= at)]
    }

    /// The place in the file of a range that is not empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        let place = |at: usize| {
            let Piece { range, span, .. } = self.piece(at);
            part(*span, range.len(), at - range.start..at - range.start + 1)
        };
        place(range.start).to(place(range.end - 1))
    }

    fn push(&mut self, text: &str, span: Span, mode: Mode) {
        let range = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        self.pieces.push(Piece { range, span, mode, is_given: self.is_given });
    }

    fn sign(&mut self, sign: char, span: Span) {
        self.push(sign.encode_utf8(&mut [0; 4]), span, Mode::Prose);
    }

    fn text(&mut self, text: &str, span: Span) {
        self.push(text, span, Mode::Prose);
    }

    fn value(&mut self, directive: DirectiveId, span: Span, formula: Option<[&'a str; 2]>) {
        self.values.push(Backed { at: self.text.len(), directive, formula });
        self.backed(span);
    }

    /// Parts two texts further than a space does.
    fn gap(&mut self, span: Span) {
        self.sign('\n', span);
    }

    /// Text counts as code only once its element closes, since prose may just mention a tag.
    fn drop_code(&mut self) {
        let start = self.code_start;
        self.text.truncate(start);
        self.formulas.retain(|(range, _)| range.start < start);
        self.pieces.truncate(self.pieces.partition_point(|piece| piece.range.start < start));
        self.values.truncate(self.values.partition_point(|value| value.at < start));
    }

    fn backed(&mut self, span: Span) {
        self.sign(BACKED, span);
    }

    fn exempt(&mut self, span: Span) {
        self.sign(EXEMPT, span);
    }

    fn edge(&mut self, span: Span) {
        self.sign(EDGE, span);
    }

    /// Gives the setting that it replaces.
    fn set_given(&mut self, is_given: bool, span: Span) -> bool {
        self.edge(span);
        std::mem::replace(&mut self.is_given, is_given)
    }

    /// Adds the text between tags. A tag may start in one call and end in a later one.
    fn html(&mut self, html: &str, span: Span) {
        let mut at = 0;
        while let Some(next) = html[at..].chars().next() {
            let rest = &html[at..];
            let place = move |length: usize| part(span, html.len(), at..at + length);
            at += match &mut self.markup {
                Markup::Until(closer) => {
                    let length = closer.len();
                    let closes =
                        rest.get(..length).is_some_and(|text| text.eq_ignore_ascii_case(closer));
                    if closes {
                        self.markup = Markup::Text;
                        self.drop_code();
                    }
                    if closes { length } else { next.len_utf8() }
                }
                Markup::Tag { quote, verbatim } => {
                    match (next, *quote) {
                        ('>', None) => {
                            let until = |name| Markup::Until(format!("</{name}>"));
                            self.markup = verbatim.map_or(Markup::Text, until);
                        }
                        ('"' | '\'', None) => *quote = Some(next),
                        _ if Some(next) == *quote => *quote = None,
                        _ => {}
                    }
                    next.len_utf8()
                }
                Markup::Text => self.html_text(rest, &place),
            };
        }
    }

    /// Takes one entity, the start of one tag or a run of text, and gives its length.
    fn html_text(&mut self, html: &str, place: &dyn Fn(usize) -> Span) -> usize {
        if let Some((character, length)) = entity(html) {
            self.sign(character, place(length));
            return length;
        }
        let is_tag =
            |tag: &&str| tag.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c));
        if let Some(tag) = html.strip_prefix('<').filter(is_tag) {
            let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
            let verbatim =
                VERBATIM_ELEMENTS.into_iter().find(|code| code.eq_ignore_ascii_case(name));
            self.markup = match tag.starts_with("!--") {
                true => Markup::Until("-->".to_string()),
                false => Markup::Tag { quote: None, verbatim },
            };
            let element =
                tag.trim_start_matches('/').split(|c: char| !c.is_ascii_alphanumeric()).next();
            let is_named =
                |name: &str| element.is_some_and(|found| found.eq_ignore_ascii_case(name));
            match () {
                _ if name.eq_ignore_ascii_case("sup") => self.sign(RAISED, place(1)),
                _ if tag.starts_with("!--") || UNSEEN_ELEMENTS.split(' ').any(is_named) => {
                    self.edge(place(1))
                }
                _ => self.gap(place(1)),
            }
            self.code_start = self.text.len();
            return 1;
        }
        let length = html.bytes().skip(1).take_while(|byte| !b"<&".contains(byte)).count() + 1;
        self.push(&html[..length], place(length), Mode::Prose);
        length
    }

    /// Adds a part of a formula, without its spacing, labels and comments.
    fn tex(&mut self, tex: &Excerpt, range: Range<usize>) {
        self.edge(tex.span(range.start..range.start));
        let (mut at, mut in_text) = (range.start, false);
        while at < range.end {
            let (shown, length) = tex::token(&tex.text[at..range.end], &mut in_text);
            let span = tex.span(at..at + length);
            self.push(shown, span, if in_text { Mode::TextInMaths } else { Mode::Maths });
            // Outside `\text`, letters and digits that touch are a product, and no name.
            if !in_text && shown.ends_with(char::is_alphabetic) {
                self.edge(span);
            }
            at += length;
        }
        self.edge(tex.span(range.end..range.end));
    }
}

/// The place of a range of some text of `length` bytes. Decoded text has only the whole `span`.
fn part(span: Span, length: usize, range: Range<usize>) -> Span {
    if span.range().len() != length {
        return span;
    }
    Span::new(span.file, span.start as usize + range.start..span.start as usize + range.end)
}

/// The character that an entity stands for, so far as numbers care, and the entity's length.
fn entity(html: &str) -> Option<(char, usize)> {
    let rest = html.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(32).position(|byte| byte == b';')?];
    let character = match name.strip_prefix('#') {
        Some(code) => char::from_u32(match code.strip_prefix(['x', 'X']) {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => code.parse().ok()?,
        })?,
        None => match name {
            "minus" => '−',
            "ndash" => '–',
            "percnt" => '%',
            "sup2" => '²',
            "sup3" => '³',
            "thinsp" => '\u{2009}',
            "nbsp" => '\u{a0}',
            _ if name.starts_with(char::is_alphabetic)
                && name.chars().all(char::is_alphanumeric) =>
            {
                '&'
            }
            _ => return None,
        },
    };
    Some((character, name.len() + 2))
}
