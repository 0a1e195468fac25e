//! What a card says of an essay that has no description.

use pulldown_cmark::Tag;

use super::writer::Writer;
use crate::book::outline::Frame;
use crate::book::text::shorten;
use crate::essay::{Node, NodeKind};
use crate::output::html::markup::{Escaped, put};

/// In bytes of source.
const ROOM: usize = 200;

impl<'a> Writer<'a> {
    /// The start of the first paragraph, if plain text would spoil a formula in it.
    pub fn summary(&mut self, body: &'a [Node]) -> Option<String> {
        let words = first_paragraph(body).filter(|words| has_maths(words))?;
        let mut html = String::new();
        let mut room = ROOM;
        for node in words {
            match &node.kind {
                NodeKind::Text(text) if text.len() > room => {
                    put!(html, "{}", Escaped(&shorten(text, room)));
                    break;
                }
                _ if room == 0 || matches!(&node.kind, NodeKind::Math(math) if math.display) => {
                    html += "…";
                    break;
                }
                // Alone, a tag would be left open.
                NodeKind::Html(_) => {}
                _ => html += &self.copy(std::slice::from_ref(node)),
            }
            room = room.saturating_sub(node.span.range().len());
        }
        // A paragraph that opens with a displayed formula leaves nothing to show.
        Some(html).filter(|html| html != "…")
    }
}

fn first_paragraph(nodes: &[Node]) -> Option<&[Node]> {
    nodes.iter().find_map(|node| match &node.kind {
        NodeKind::Element(Tag::Paragraph) => {
            Frame::of_image(node).is_none().then_some(&node.children[..])
        }
        NodeKind::Element(Tag::FootnoteDefinition(_)) => None,
        _ => first_paragraph(&node.children),
    })
}

fn has_maths(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| matches!(node.kind, NodeKind::Math(_)) || has_maths(&node.children))
}
