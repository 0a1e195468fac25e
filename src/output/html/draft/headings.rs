//! Headings.

use super::writer::{Place, Writer};
use crate::book::outline::{Heading, Reading};
use crate::essay::Node;
use crate::output::html::markup::{Escaped, fragment, put};

impl<'a> Writer<'a> {
    pub fn heading(&mut self, node: &'a Node, classes: &str) {
        let Some(&Reading::Heading(place)) = self.outline.reading(node) else { return };
        let Heading { level, anchor, .. } = &self.outline.headings[place];
        self.draft.headings[place] = self.copy(&node.children);
        put!(self.html, "<h{level} id=\"{}\"", Escaped(anchor));
        if !classes.is_empty() {
            put!(self.html, " class=\"{}\"", Escaped(classes));
        }
        self.html.push('>');
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(&node.children));
        let link = fragment(anchor);
        put!(
            self.html,
            "<a class=\"anchor\" href=\"{link}\" aria-label=\"{}\"></a>",
            Escaped(&self.outline.labels["section_link"])
        );
        put!(self.html, "</h{level}>\n");
    }
}
