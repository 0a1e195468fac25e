//! A checked book to the files of a site. Nothing here reads a disk or calls a solver.
//!
//! There are three passes, each parallel over the pages. The first writes each page as a draft,
//! with holes for whatever depends on other pages. The second fills the holes from the book and
//! the site's addresses, which also finds every broken link. The third runs the templates. A
//! page whose draft and answers are unchanged skips the first and the third.

mod addresses;
mod assemble;
mod draft;
mod evidence;
mod feeds;
mod highlight;
mod holes;
mod ledger;
mod links;
mod markup;
mod memo;
mod page;
mod paths;
mod phrase;
mod picture;
mod press;
mod routes;
mod search;
#[cfg(test)]
mod tests;
mod theme;
mod typeset;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use addresses::{Addresses, Lead, built_in};
pub use memo::Memo;
pub use picture::self_contained;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{SourceFile, Span};
use crate::book::{CheckedBook, CheckedPage};
use crate::essay::Label;

#[derive(Clone, Debug)]
pub struct Settings {
    pub title: String,
    pub description: Option<String>,
    pub authors: Vec<String>,
    pub language: String,
    pub base_url: Option<String>,
    /// The address of each essay that has a date and no `permalink` of its own.
    pub permalink: Option<Label>,
    /// False if the kernel was skipped.
    pub certified: bool,
    pub limits: Limits,
    /// Free data for the author's own templates.
    pub extra: serde_json::Map<String, serde_json::Value>,
    /// The start of `book.toml`, for errors with no better place.
    pub config: Span,
    /// The one page belongs to no book, so what its links lead to cannot be known.
    pub lone_file: bool,
}

impl Settings {
    /// `base_url`, with one slash at its end.
    fn base(&self) -> Option<String> {
        let url = self.base_url.as_deref().filter(|url| !url.is_empty())?;
        Some(format!("{}/", url.trim_end_matches('/')))
    }
}

/// Paths start from the book's root, as `content/a.md` does.
pub struct Book<'a> {
    pub settings: &'a Settings,
    pub checked: &'a CheckedBook,
    /// The book's replacements for built-in templates, and its additions.
    pub templates: &'a [Arc<SourceFile>],
    /// Every other file under `content/` and `static/`.
    pub files: &'a BTreeSet<String>,
    /// The folders of drafts. Only a link that spells out the path reaches a file in one.
    pub draft_folders: &'a [String],
}

impl<'a> Book<'a> {
    fn page(&self, place: usize) -> &'a CheckedPage {
        &self.checked.chapters[place].page
    }

    fn pages(&self) -> impl Iterator<Item = &'a CheckedPage> {
        self.checked.chapters.iter().map(|chapter| &chapter.page)
    }
}

#[derive(Debug, Default)]
pub struct Rendered {
    /// By path in the site. A file that is as it was in the last rendering keeps its `Arc`.
    pub files: BTreeMap<String, Arc<Vec<u8>>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The book's files that are to be copied, from the path in the site to the path in the book.
    pub used_files: BTreeMap<String, String>,
}

pub fn render(book: &Book, memo: &mut Memo) -> Rendered {
    let mut site = Rendered { files: theme::files().clone(), ..Rendered::default() };
    let routes = routes::Routes::new(book, &mut site.diagnostics);
    let mut pages = memo.refresh(book, &routes, &mut site);
    let files = match theme::Theme::new(book) {
        Ok(theme) => assemble::assemble(book, &routes, &theme, &mut pages, &mut memo.lists),
        Err(error) => vec![Err(error)],
    };
    for file in files {
        match file {
            Ok((path, bytes)) => {
                let same = memo.files.remove(&path).filter(|old| *old == bytes);
                site.files.insert(path, same.unwrap_or(bytes));
            }
            Err(error) => site.diagnostics.push(*error),
        }
    }
    memo.pages = book.pages().map(|page| page.source.path.clone()).zip(pages).collect();
    site.files.retain(|path, _| !routes.statics.contains_key(path));
    site.used_files.extend(routes.statics);
    memo.files = site.files.clone();

    // A heading is written twice and a template runs many times, but a fault is told once.
    let mut told = FxHashSet::default();
    site.diagnostics.retain(|fault| told.insert((fault.span, fault.message.clone())));
    site
}
