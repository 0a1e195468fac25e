//! The author's words inside a citation.

use std::sync::Arc;

use pulldown_cmark::Tag;

use super::reader::Reader;
use super::{Mention, Reading};
use crate::book::phrase::{Destination, Face, Phrase, Piece};
use crate::book::text::HOLE;
use crate::essay::{Cite, Node, NodeKind};

impl<'a> Reader<'a> {
    pub fn citation(&mut self, cites: &'a [Cite], node: &Node) {
        let worded = cites.iter().map(|cite| Cite {
            key: cite.key.clone(),
            mode: cite.mode,
            prefix: self.phrase(&cite.prefix),
            gap: cite.gap,
            suffix: self.phrase(&cite.suffix),
        });
        let citation = Mention::Citation(worded.collect());
        let mention = self.mention(citation);
        self.record(node, Reading::Mention(mention));
    }

    fn phrase(&mut self, nodes: &'a [Node]) -> Phrase {
        Phrase::join(nodes.iter().map(|node| self.piece(node)), "")
    }

    fn piece(&mut self, node: &'a Node) -> Phrase {
        let inside = self.phrase(&node.children);
        match &node.kind {
            NodeKind::Text(text) => text.replace(HOLE, " ").into(),
            NodeKind::Code(code) => Piece::Code(code.replace(HOLE, " ")).into(),
            NodeKind::Element(Tag::Emphasis) => Piece::Styled(Face::Emphasis, inside).into(),
            NodeKind::Element(Tag::Strong) => Piece::Styled(Face::Bold, inside).into(),
            NodeKind::Element(Tag::Link { dest_url, .. }) if dest_url.starts_with("http") => {
                Piece::Link(inside.plain(), Destination::Web(dest_url.to_string())).into()
            }
            NodeKind::Math(math) => {
                let formula = Arc::new(self.preparer.prepare(math, &mut self.outline.diagnostics));
                self.record(node, Reading::Formula(formula.clone(), 0..0));
                Piece::Formula(formula, Vec::new()).into()
            }
            _ => inside,
        }
    }
}
