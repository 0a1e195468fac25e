//! Headings and their anchors.

use super::Heading;
use super::writer::{Place, Writer};
use crate::essay::{Label, Node};
use crate::output::html::markup::{Escaped, fill, fragment, put};

impl<'a> Writer<'a> {
    pub fn heading(&mut self, node: &'a Node, level: usize, id: Option<&str>, classes: &str) {
        let title = self.copy(&node.children);
        let anchor = self.heading_anchor(node, id, &title.text);
        put!(self.html, "<h{level} id=\"{}\"", Escaped(&anchor));
        if !classes.is_empty() {
            put!(self.html, " class=\"{}\"", Escaped(classes));
        }
        self.html.push('>');
        let start = self.draft.text.len();
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(&node.children));
        let text = start..self.draft.text.len();
        let link = fragment(&anchor);
        put!(
            self.html,
            "<a class=\"anchor\" href=\"{link}\" aria-label=\"Link to this section\"></a>"
        );
        self.both(&format!("</h{level}>\n"), "\n");
        self.draft.headings.push(Heading { level, anchor, title, text });
    }

    /// The author's id is a label for the whole book. Any other is made up, and local to the page.
    pub fn heading_anchor(&mut self, node: &Node, id: Option<&str>, text: &str) -> String {
        let text = fill(text, |_| Some(""));
        if let Some(id) = id {
            let name = format!("“{text}”");
            self.target(&Label { name: id.to_owned(), span: node.span }, &name, &name, None);
            return id.to_owned();
        }
        let slug = slug(&text);
        let mut anchor = slug.clone();
        let mut repeat = 0;
        while !self.draft.anchors.insert(anchor.clone()) {
            // Past a few repeats, skip ahead: counting up from one each time would be quadratic.
            repeat = if repeat == 50 { self.draft.anchors.len() } else { repeat + 1 };
            anchor = format!("{slug}-{repeat}");
        }
        anchor
    }
}

/// As on GitHub, so that links written for it keep working.
fn slug(text: &str) -> String {
    let kept = text.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    let slug = kept.collect::<String>().replace(' ', "-").to_lowercase();
    if slug.is_empty() { "section".into() } else { slug }
}
