//! Footnotes, as notes in the margin.

use super::writer::{Place, Writer};
use crate::essay::Node;
use crate::output::html::markup::{put, worded};

impl<'a> Writer<'a> {
    pub fn note(&mut self, name: &str) {
        if self.place.copy {
            return;
        }
        match self.notes.cite(name, !self.place.boxed && !self.place.inert) {
            Some((number, Some(node))) => self.inline_note(node, number),
            Some((number, None)) if self.place.inert => {
                put!(self.html, "<sup class=\"note-mark\">{number}</sup>");
            }
            Some((number, None)) => {
                put!(self.html, "<a class=\"note-mark\" href=\"#quod-note-{number}\">{number}</a>");
            }
            None => {}
        }
    }

    fn inline_note(&mut self, node: &'a Node, number: usize) {
        let show = worded(&self.outline.labels, "show_note", [("number", &number.to_string())]);
        put!(
            self.html,
            "<label class=\"note-mark\" for=\"quod-show-{number}\">{number}</label>\
             <input class=\"note-switch\" type=\"checkbox\" id=\"quod-show-{number}\" \
             aria-label=\"{show}\">\
             <span class=\"margin-note\" id=\"quod-note-{number}\" role=\"note\"><b>{number}</b> "
        );
        let place = Place { boxed: true, in_note: true, ..self.place };
        self.within(place, |writer| writer.nodes(&node.children));
        self.html += "</span>";
    }

    pub fn late_notes(&mut self) {
        while !self.place.boxed
            && let Some((node, number)) = self.notes.next_late()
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
