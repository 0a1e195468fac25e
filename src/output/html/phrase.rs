//! The book's own words as HTML.

use super::markup::{Escaped, fragment, put};
use super::typeset::Typesetter;
use crate::base::diagnostic::Diagnostic;
use crate::book::phrase::{Destination, Face, Phrase, Piece};
use crate::book::tex::{self, Formula};

pub struct Printer<'a> {
    /// The URL of a chapter. `None` where nothing may be clicked.
    pub way_to: Option<&'a dyn Fn(usize) -> String>,
    pub typesetter: &'a mut Typesetter,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

/// For a phrase that holds no link, and none of the author's formulas.
pub fn remark(phrase: &Phrase) -> String {
    let typesetter = &mut Typesetter::default();
    Printer { way_to: None, typesetter, diagnostics: &mut Vec::new() }.print(phrase)
}

impl Printer<'_> {
    pub fn print(&mut self, phrase: &Phrase) -> String {
        let mut html = String::new();
        for piece in &phrase.0 {
            match piece {
                Piece::Text(text) => put!(html, "{}", Escaped(text)),
                Piece::Styled(face, inside) => {
                    let (tag, attributes) = element(*face);
                    put!(html, "<{tag}{attributes}>{}</{tag}>", self.print(inside));
                }
                Piece::Code(text) => put!(html, "<code>{}</code>", Escaped(text)),
                Piece::Title(title) => put!(html, "<cite>{}</cite>", self.print(title)),
                Piece::Link(text, destination) => html += &self.link(text, destination),
                Piece::Math(math, span) => {
                    let typeset = self.typesetter.formula(&Formula::verbatim(math, *span), &[]);
                    html += &typeset.unwrap_or_else(|_| Escaped(&tex::plain(math)).to_string());
                }
                Piece::Formula(formula, numbers) => {
                    match self.typesetter.formula(formula, numbers) {
                        Ok(typeset) => html += &typeset,
                        Err(error) => self.diagnostics.push(*error),
                    }
                }
            }
        }
        html
    }

    fn link(&self, text: &str, destination: &Destination) -> String {
        let text = Escaped(text);
        let Some(way_to) = self.way_to else { return text.to_string() };
        let url = match destination {
            Destination::Anchor { chapter, anchor } => way_to(*chapter) + &fragment(anchor),
            Destination::Work(key) => fragment(&format!("ref-{key}")),
            Destination::Web(url) => return format!("<a href=\"{}\">{text}</a>", Escaped(url)),
        };
        format!("<a class=\"ref\" href=\"{url}\">{text}</a>")
    }
}

fn element(face: Face) -> (&'static str, &'static str) {
    match face {
        Face::Emphasis => ("em", ""),
        Face::Bold => ("strong", ""),
        Face::SmallCaps => ("span", " style=\"font-variant: small-caps\""),
        Face::Superscript => ("sup", ""),
        Face::Subscript => ("sub", ""),
    }
}
