//! Lays a chapter out as an [`Essay`].

mod blocks;
mod formulas;
mod frames;
mod inlines;
mod links;
mod verdicts;

use std::collections::BTreeMap;

use super::Export;
use super::tree::{Block, Essay};
use crate::book::Chapter;
use crate::book::outline::{Notes, Parts};
use crate::output::html::Addresses;

struct Layout<'a> {
    export: &'a Export<'a>,
    addresses: &'a Addresses<'a>,
    /// The chapter's place in the book.
    place: usize,
    chapter: &'a Chapter,
    notes: Notes<'a>,
    laid_notes: BTreeMap<usize, Vec<Block<'a>>>,
    /// A note that is cited in another waits, since a chain of them may be of any length.
    is_in_note: bool,
    formulas: Vec<String>,
}

pub fn lay_out<'a>(
    export: &'a Export<'a>,
    addresses: &'a Addresses<'a>,
    place: usize,
) -> Essay<'a> {
    let chapter = &export.book.checked.chapters[place];
    let mut layout = Layout {
        export,
        addresses,
        place,
        chapter,
        notes: Notes::of(&chapter.page.document.body),
        laid_notes: BTreeMap::new(),
        is_in_note: false,
        formulas: Vec::new(),
    };
    let parts = Parts::of(&chapter.page.document);
    let start = chapter.page.source.span(0..0);
    let title = layout.inlines(parts.title);
    let description = layout.inlines(parts.description);
    let body = layout.blocks(parts.body);
    let works =
        chapter.works.iter().map(|work| layout.phrase(&work.description(), work.span)).collect();
    let tally = layout.tally(start);
    let Layout { laid_notes: notes, formulas, .. } = layout;
    Essay { chapter, title, description, body, notes, works, formulas, tally }
}

impl Layout<'_> {
    /// Gives the note's number.
    fn note(&mut self, name: &str) -> Option<usize> {
        let (number, _) = self.notes.cite(name, false)?;
        if !std::mem::replace(&mut self.is_in_note, true) {
            while let Some((note, number)) = self.notes.next_late() {
                let blocks = self.blocks(&note.children);
                self.laid_notes.insert(number, blocks);
            }
            self.is_in_note = false;
        }
        Some(number)
    }
}
