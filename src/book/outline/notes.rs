//! Footnotes: their numbers, and where each is read.
//!
//! A note of plain paragraphs is read right after its mark. Any other follows the block that cites
//! it, since a paragraph or a table cell could not hold it.

use std::collections::VecDeque;

use pulldown_cmark::Tag;
use rustc_hash::FxHashMap;

use crate::essay::{Node, NodeKind};

/// One walk's way through a page's notes. The parser has reported any that are missing or repeated.
#[derive(Default)]
pub struct Notes<'a> {
    /// Each with its number, once it is cited.
    defined: FxHashMap<&'a str, (&'a Node, Option<usize>)>,
    cited: usize,
    late: VecDeque<(&'a Node, usize)>,
}

impl<'a> Notes<'a> {
    pub fn of(body: &'a [Node]) -> Self {
        let mut notes = Self::default();
        notes.define(body);
        notes
    }

    fn define(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            if let NodeKind::Element(Tag::FootnoteDefinition(name)) = &node.kind {
                self.defined.entry(name).or_insert((node, None));
            }
            self.define(&node.children);
        }
    }

    /// The note's number, and its definition if that is to be read here.
    pub fn cite(&mut self, name: &str, has_room: bool) -> Option<(usize, Option<&'a Node>)> {
        let (node, number) = self.defined.get_mut(name)?;
        if let Some(known) = *number {
            return Some((known, None));
        }
        self.cited += 1;
        *number = Some(self.cited);
        let is_paragraph = |child: &Node| matches!(child.kind, NodeKind::Element(Tag::Paragraph));
        if has_room && node.children.iter().all(is_paragraph) {
            return Some((self.cited, Some(node)));
        }
        self.late.push_back((node, self.cited));
        Some((self.cited, None))
    }

    /// The next note that waits for the end of a block, and its number.
    pub fn next_late(&mut self) -> Option<(&'a Node, usize)> {
        self.late.pop_front()
    }
}
