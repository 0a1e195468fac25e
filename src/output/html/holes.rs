//! The answers to a draft's holes.

use rustc_hash::FxHashSet;

use super::Book;
use super::draft::Hole;
use super::markup::{Escaped, put};
use super::phrase::Printer;
use super::routes::{Routes, root};
use super::typeset::Typesetter;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::book::Verdict;
use crate::book::phrase::Phrase;

/// What one page may ask about the rest of the site.
pub struct Index<'a> {
    pub book: &'a Book<'a>,
    pub routes: &'a Routes<'a>,
    pub assets: FxHashSet<&'a str>,
}

/// Answers the holes of one page.
pub struct Resolver<'a> {
    pub index: &'a Index<'a>,
    pub page: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// The files of `content/` that the page links to, by their paths in the site and the book.
    pub files: Vec<(String, String)>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index<'a>, page: usize) -> Self {
        Self { index, page, diagnostics: Vec::new(), files: Vec::new() }
    }

    pub fn answer(&mut self, hole: &Hole, typesetter: &mut Typesetter) -> String {
        let chapter = &self.index.book.checked.chapters[self.page];
        match hole {
            Hole::Mention { mention, linked } => {
                self.print(&chapter.mentions[*mention], *linked, typesetter)
            }
            Hole::Url { written, span, image } => {
                Escaped(&self.url(written, *span, *image)).to_string()
            }
            Hole::Ledger => {
                let routes = self.index.routes;
                root(&routes.addresses[self.page]) + &routes.ledger
            }
            Hole::Embed(name, span) => Escaped(&self.embed(name, *span)).to_string(),
            Hole::Uses(statement) => {
                let Some(support) = &chapter.supports[*statement] else { return String::new() };
                let class = match support.weakest {
                    Some(Verdict::Refuted) => " on-false",
                    Some(_) => " on-weak",
                    None => "",
                };
                let account = self.print(&support.account, true, typesetter);
                // A formula stands inside a paragraph.
                match chapter.outline.formulas.values().any(|place| place == statement) {
                    true => format!(" <span class=\"uses{class}\">({account})</span>"),
                    false => format!("<p class=\"uses{class}\">{account}</p>\n"),
                }
            }
        }
    }

    /// The list of the works that the page cites.
    pub fn references(&mut self, typesetter: &mut Typesetter) -> String {
        let mut html = String::new();
        for work in &self.index.book.checked.chapters[self.page].works {
            let text = self.print(&work.description(), true, typesetter);
            put!(html, "<li id=\"ref-{}\">{text}</li>\n", Escaped(work.key()));
        }
        if html.is_empty() { html } else { format!("<ul class=\"references\">\n{html}</ul>\n") }
    }

    fn print(&mut self, phrase: &Phrase, linked: bool, typesetter: &mut Typesetter) -> String {
        let way_to = |chapter| self.index.routes.between(self.page, chapter);
        let way_to: Option<&dyn Fn(usize) -> String> = linked.then_some(&way_to);
        let known = self.diagnostics.len();
        let html = Printer { way_to, typesetter, diagnostics: &mut self.diagnostics }.print(phrase);
        if self.index.book.page(self.page).document.is_guest {
            self.diagnostics[known..]
                .iter_mut()
                .for_each(|fault| fault.severity = Severity::Warning);
        }
        html
    }
}
