//! Joins each definition, which Markdown has read as a list item, to the terms above it.

use pulldown_cmark::Tag;

use super::groups::is_block;
use crate::base::source::{SourceFile, Span};
use crate::essay::{Node, NodeKind};

/// Whether the list item's marker is a colon in the file.
pub fn has_colon(file: &SourceFile, item: Span) -> bool {
    let source = file.text.get(item.range()).unwrap_or_default();
    source.trim_start_matches([' ', '\t', '\n', '>']).starts_with(':')
}

pub fn add(definition: Node, siblings: &mut Vec<Node>) {
    let mut entry = terms(take_words(siblings));
    let span = entry.first().unwrap_or(&definition).span.to(definition.span);
    entry.push(definition);
    match siblings.last_mut() {
        Some(Node {
            kind: NodeKind::Element(Tag::DefinitionList), children, span: all, ..
        }) => {
            children.append(&mut entry);
            *all = all.to(span);
        }
        _ => siblings.push(Node::new(span, NodeKind::Element(Tag::DefinitionList), entry)),
    }
}

/// Those of the last paragraph, which stand bare in a tight list.
fn take_words(siblings: &mut Vec<Node>) -> Vec<Node> {
    let is_paragraph = |last: &mut Node| matches!(last.kind, NodeKind::Element(Tag::Paragraph));
    match siblings.pop_if(is_paragraph) {
        Some(paragraph) => paragraph.children,
        None => siblings.split_off(siblings.iter().rposition(is_block).map_or(0, |last| last + 1)),
    }
}

/// One to a line.
fn terms(words: Vec<Node>) -> Vec<Node> {
    let is_break = |node: &Node| matches!(node.kind, NodeKind::SoftBreak | NodeKind::HardBreak);
    let term = |line: &[Node]| {
        let span = line.first()?.span.to(line.last()?.span);
        Some(Node::new(span, NodeKind::Element(Tag::DefinitionListTitle), line.to_vec()))
    };
    words.split(is_break).filter_map(term).collect()
}
