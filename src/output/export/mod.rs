//! What the printers of Markdown and LaTeX share.
//!
//! Each chapter is first laid out as an [`Essay`]: a tree with its values, numbers, verdicts and
//! links in place. A printer has only to spell that in its own markup.

mod bundle;
pub(super) mod commands;
mod essay;
pub(super) mod picture;
pub(super) mod tree;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub(super) use bundle::Bundle;
pub(super) use tree::Essay;

use super::html::{Addresses, Book};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::book::labels::Labels;
use crate::essay::Dialect;
use picture::Sheet;

#[derive(Clone, Copy)]
pub struct Printer {
    /// Writes one essay, and the files that go with it.
    pub(super) print: fn(&Essay, &mut Bundle),
    /// Whether its reader may know the shortcodes and Liquid tags that quod does not run.
    pub keeps_tags: bool,
}

pub struct Export<'a> {
    pub book: &'a Book<'a>,
    /// TeX definitions for every page.
    pub macros: Option<&'a Excerpt>,
    /// The book's own, which a page may overrule.
    pub dialect: Option<Dialect>,
    /// The path of the one page to write, if not all are wanted.
    pub only: Option<&'a str>,
    /// Gives a file by its path in the book, if it is there and may be published.
    pub open: &'a (dyn Fn(&str) -> Option<Vec<u8>> + Sync),
}

#[derive(Default)]
pub struct Printed {
    pub files: BTreeMap<String, Arc<Vec<u8>>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Export<'a> {
    pub fn print(&self, printer: Printer) -> Printed {
        let addresses = Addresses::of(self.book);
        let sheet = Sheet::of_book(self.open);
        let chapters = &self.book.checked.chapters;
        let wanted = (0..chapters.len()).into_par_iter().filter(|&place| self.holds(place));
        let bundles = wanted.map(|place| {
            let mut bundle = Bundle::new(self, &sheet, self.stem(place));
            (printer.print)(&essay::lay_out(self, &addresses, place), &mut bundle);
            (place, bundle.files, bundle.diagnostics)
        });
        let mut printed = Printed::default();
        for (place, files, diagnostics) in bundles.collect::<Vec<_>>() {
            printed.diagnostics.extend(diagnostics);
            for (path, bytes) in files {
                let bytes = Arc::new(bytes);
                if printed.files.insert(path.clone(), bytes.clone()).is_some_and(|old| old != bytes)
                {
                    let message = format!("two different files would be exported as `{path}`");
                    let start = chapters[place].page.source.span(0..0);
                    printed.diagnostics.push(Diagnostic::error(start, message).help("rename one"));
                }
            }
        }
        printed
    }

    pub(super) fn labels(&self) -> &'a Labels {
        &self.book.checked.labels
    }

    fn holds(&self, chapter: usize) -> bool {
        self.only.is_none_or(|only| only == self.book.checked.chapters[chapter].page.source.path)
    }

    /// Where a chapter goes, without an extension.
    pub(super) fn stem(&self, chapter: usize) -> &str {
        let path = in_export(&self.book.checked.chapters[chapter].page.source.path);
        path.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(path, |(stem, _)| stem)
    }
}

/// Where a file of the book goes.
pub(super) fn in_export(path: &str) -> &str {
    path.strip_prefix("content/").or(path.strip_prefix("static/")).unwrap_or(path)
}
