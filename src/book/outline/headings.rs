//! Headings and their anchors.

use super::reader::{Place, Reader};
use super::{Heading, Reading};
use crate::book::text::without_holes;
use crate::essay::{Label, Node};

impl<'a> Reader<'a> {
    pub fn heading(&mut self, node: &'a Node, level: usize, id: Option<&str>) {
        let title = self.copy(&node.children);
        let anchor = self.heading_anchor(node, id, &title);
        let start = self.outline.text.len();
        self.within(Place::Boxed, &node.children);
        let text = start..self.outline.text.len();
        self.outline.text.push('\n');
        self.record(node, Reading::Heading(self.outline.headings.len()));
        self.outline.headings.push(Heading { level, anchor, title, text });
    }

    /// The author's id is a label for the whole book. Any other is made up, and local to the page.
    pub fn heading_anchor(&mut self, node: &Node, id: Option<&str>, text: &str) -> String {
        let text = without_holes(text);
        if let Some(id) = id {
            let name = self.outline.labels.fill("quoted", [("title", &text)]);
            self.target(&Label { name: id.to_owned(), span: node.span }, &name, &name, None);
            return id.to_owned();
        }
        let slug = slug(&text);
        let mut anchor = slug.clone();
        let mut repeat = 0;
        while !self.outline.anchors.insert(anchor.clone()) {
            // Past a few repeats, skip ahead: counting up from one each time would be quadratic.
            repeat = if repeat == 50 { self.outline.anchors.len() } else { repeat + 1 };
            anchor = format!("{slug}-{repeat}");
        }
        anchor
    }
}

/// As on GitHub, so that links written for it keep working.
pub fn slug(text: &str) -> String {
    let kept = text.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    let slug = kept.collect::<String>().replace(' ', "-").to_lowercase();
    if slug.is_empty() { "section".into() } else { slug }
}
