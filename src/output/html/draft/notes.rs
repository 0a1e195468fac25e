//! Footnotes, as notes in the margin.
//!
//! A note of plain paragraphs stands right after its mark and floats level with it. Any other
//! follows the block that cites it, since a paragraph or a table cell could not hold it.

use std::collections::VecDeque;

use pulldown_cmark::Tag;
use rustc_hash::FxHashMap;

use super::writer::{Place, Writer};

use crate::essay::{Node, NodeKind};
use crate::output::html::markup::put;

/// The parser has already reported notes that are missing, repeated or never cited.
#[derive(Default)]
pub struct Notes<'a> {
    /// Each with its number, once it is cited.
    defined: FxHashMap<&'a str, (&'a Node, Option<usize>)>,
    cited: usize,
    late: VecDeque<(&'a Node, usize)>,
    /// Whether a note is being written inside a paragraph.
    pub inline: bool,
}

impl<'a> Writer<'a> {
    pub fn define_note(&mut self, name: &'a str, node: &'a Node) {
        self.notes.defined.entry(name).or_insert((node, None));
    }

    pub fn note(&mut self, name: &str) {
        let found = self.notes.defined.get_mut(name).filter(|_| !self.place.copy);
        let Some((node, number)) = found else { return };
        let (node, known) = (*node, *number);
        self.notes.cited += usize::from(known.is_none());
        let number = *number.get_or_insert(self.notes.cited);
        let simple = node
            .children
            .iter()
            .all(|child| matches!(child.kind, NodeKind::Element(Tag::Paragraph)));
        if known.is_none() && simple && !self.place.boxed && !self.place.inert {
            return self.inline_note(node, number);
        }
        if known.is_none() {
            self.notes.late.push_back((node, number));
        }
        if self.place.inert {
            put!(self.html, "<sup class=\"note-mark\">{number}</sup>");
        } else {
            put!(self.html, "<a class=\"note-mark\" href=\"#quod-note-{number}\">{number}</a>");
        }
    }

    fn inline_note(&mut self, node: &'a Node, number: usize) {
        put!(
            self.html,
            "<label class=\"note-mark\" for=\"quod-show-{number}\">{number}</label>\
             <input class=\"note-switch\" type=\"checkbox\" id=\"quod-show-{number}\" \
             aria-label=\"Show note {number}\">\
             <span class=\"margin-note\" id=\"quod-note-{number}\" role=\"note\"><b>{number}</b> "
        );
        self.draft.text += " (";
        self.notes.inline = true;
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(&node.children));
        self.notes.inline = false;
        self.draft.text.truncate(self.draft.text.len() - usize::from(!node.children.is_empty()));
        self.both("</span>", ")");
    }

    pub fn late_notes(&mut self) {
        while !self.place.boxed
            && let Some((node, number)) = self.notes.late.pop_front()
        {
            put!(
                self.html,
                "<div class=\"margin-note\" id=\"quod-note-{number}\" role=\"note\"><b>{number}</b> "
            );
            self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(&node.children));
            self.html += "</div>\n";
        }
    }
}
