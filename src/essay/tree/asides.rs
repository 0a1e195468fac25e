//! MkDocs' admonitions. Each is masked as a list item, so that Markdown reads its indented body,
//! and ends up as a quotation under a bold title.

use pulldown_cmark::Tag;

use super::Builder;
use crate::base::source::Span;
use crate::essay::{Node, NodeKind};

impl Builder<'_> {
    /// Turns the item that has just opened into an aside.
    pub(super) fn start_aside(
        &mut self,
        span: Span,
        mut title: Vec<Node>,
        default: Option<String>,
    ) {
        let Some(item) = self.frames.last_mut().map(|frame| &mut frame.node) else { return };
        if !matches!(item.kind, NodeKind::Element(Tag::Item)) {
            return self.lose(span, "block");
        }
        item.kind = NodeKind::Element(Tag::BlockQuote(None));
        title.extend(default.map(|text| Node::new(span, NodeKind::Text(text), Vec::new())));
        if !title.is_empty() {
            let wrap = |tag, children| Node::new(span, NodeKind::Element(tag), children);
            item.children.push(wrap(Tag::Paragraph, vec![wrap(Tag::Strong, title)]));
        }
    }
}

/// Adds a list to `siblings`, with the asides taken out from among its items.
pub fn lift(list: Node, siblings: &mut Vec<Node>) {
    let is_item = |node: &Node| matches!(node.kind, NodeKind::Element(Tag::Item));
    if list.children.iter().all(is_item) {
        return siblings.push(list);
    }
    let mut nodes = list.children.into_iter().peekable();
    while let Some(first) = nodes.next() {
        if !is_item(&first) {
            siblings.push(first);
            continue;
        }
        let mut span = first.span;
        let mut children = vec![first];
        while let Some(item) = nodes.next_if(is_item) {
            span = span.to(item.span);
            children.push(item);
        }
        siblings.push(Node::new(span, list.kind.clone(), children));
    }
}
