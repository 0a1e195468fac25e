//! Asides, figures and divisions.

use pulldown_cmark::Tag;

use super::{Builder, Opener, definitions, is_inline};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::essay::divs::Group;
use crate::essay::{Aside, Node, NodeKind, latex};

impl Builder<'_> {
    pub(super) fn open_group(&mut self, span: Span, group: Group, title: Vec<Node>) {
        let Group { kind, attributes, is_hidden } = group;
        let head = match &kind {
            NodeKind::Aside(aside) if aside.kind.is_empty() => Some(NodeKind::Title),
            _ if title.is_empty() => None,
            NodeKind::Division => Some(NodeKind::Element(Tag::Strong)),
            _ => Some(NodeKind::Title),
        };
        let children = Vec::from_iter(head.map(|kind| Node::new(span, kind, title)));
        let node = Node { span, kind, children, attributes: Some(attributes) };
        self.transcript.push(" ");
        self.open(node, if is_hidden { Opener::HiddenFence } else { Opener::Fence });
    }

    /// Turns the quotation or the list item that has just opened into an aside.
    pub(super) fn start_aside(&mut self, span: Span, aside: Aside, title: Option<Vec<Node>>) {
        let title = title.map(|title| Node::new(span, NodeKind::Title, title));
        let is_container = self.top_is(|tag| matches!(tag, Tag::Item | Tag::BlockQuote(_)));
        match self.frames.last_mut().map(|top| &mut top.node) {
            Some(node) if is_container && node.children.is_empty() => {
                node.kind = NodeKind::Aside(aside);
                node.children.extend(title);
            }
            _ => {
                self.lose(span, "block");
                self.siblings().extend(title);
            }
        }
    }

    /// Empties a group but for its definitions of macros and notes.
    pub(super) fn hide(&mut self, group: &mut Node) {
        let inside = self.document.directives.iter().rev();
        if let Some(directive) =
            inside.take_while(|each| each.span.start >= group.span.start).last()
        {
            let error = Diagnostic::error(directive.span, "no reader would see this directive");
            let opening = Span { end: group.span.start + 3, ..group.span };
            return self.diagnostics.push(error.label(opening, "this block is hidden"));
        }
        let defines = |node: &Node| match &node.kind {
            NodeKind::Math(math) => {
                latex::is_definition(&math.tex.text) || math.tex.text.contains("\\newcommand")
            }
            _ => false,
        };
        group.kind = NodeKind::Division;
        group.children.retain_mut(|block| match block.kind {
            NodeKind::Element(Tag::FootnoteDefinition(_)) => true,
            NodeKind::Element(Tag::Paragraph) => {
                block.children.retain(defines);
                !block.children.is_empty()
            }
            _ => defines(block),
        });
    }
}

pub fn is_block(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Element(tag) => !is_inline(tag),
        NodeKind::Rule
        | NodeKind::Block { .. }
        | NodeKind::Statement(_)
        | NodeKind::Aside(_)
        | NodeKind::Figure { .. }
        | NodeKind::Title
        | NodeKind::Division => true,
        _ => false,
    }
}

/// Wraps the words that stand bare among a node's blocks, as they do in a tight list.
pub fn make_paragraphs(node: &mut Node) {
    let mut children = std::mem::take(&mut node.children).into_iter().peekable();
    while let Some(first) = children.next() {
        if is_block(&first) {
            node.children.push(first);
            continue;
        }
        let mut words = vec![first];
        words.extend(std::iter::from_fn(|| children.next_if(|next| !is_block(next))));
        let span = words[0].span.to(words[words.len() - 1].span);
        node.children.push(Node::new(span, NodeKind::Element(Tag::Paragraph), words));
    }
}

/// As in Quarto, the last paragraph of a figure is its caption.
pub fn find_caption(figure: &mut Node) {
    make_paragraphs(figure);
    let (None, [_, .., last]) = figure.title_and_body() else { return };
    let is_image = |node: &Node| matches!(node.kind, NodeKind::Element(Tag::Image { .. }));
    if matches!(last.kind, NodeKind::Element(Tag::Paragraph)) && !last.children.iter().any(is_image)
    {
        figure.children.rotate_right(1);
        figure.children[0].kind = NodeKind::Title;
    }
}

/// Adds a list to `siblings`, with the asides and definitions taken out from among its items.
pub fn keep_items(list: Node, siblings: &mut Vec<Node>) {
    let is_item = |node: &Node| matches!(node.kind, NodeKind::Element(Tag::Item));
    if list.children.iter().all(is_item) {
        return siblings.push(list);
    }
    let mut nodes = list.children.into_iter().peekable();
    while let Some(first) = nodes.next() {
        if matches!(first.kind, NodeKind::Element(Tag::DefinitionListDefinition)) {
            definitions::add(first, siblings);
            continue;
        } else if !is_item(&first) {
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
