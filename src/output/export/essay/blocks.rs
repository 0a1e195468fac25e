//! Paragraphs, lists and the other blocks.

use pulldown_cmark::{CodeBlockKind, Tag};

use super::Layout;
use super::inlines::anchor;
use crate::book::outline::{self, Reading, Run, aside_name, runs};
use crate::essay::{Aside, Fold, Node, NodeKind};
use crate::output::export::tree::{Block, Definition, Heading, Inline};

impl<'a> Layout<'a> {
    pub fn blocks(&mut self, nodes: &'a [Node]) -> Vec<Block<'a>> {
        let mut blocks = Vec::new();
        for group in nodes.chunk_by(|a, b| is_block(a) == is_block(b)) {
            if !is_block(&group[0]) {
                blocks.push(Block::Plain(self.inlines(group)));
                continue;
            }
            for run in runs(group) {
                match run {
                    Run::Node(node) => self.block(node, &mut blocks),
                    Run::Table(table, caption) => {
                        blocks.push(self.typed_table(table, Some(caption)))
                    }
                    Run::Html(_) => {}
                }
            }
        }
        blocks
    }

    fn block(&mut self, node: &'a Node, blocks: &mut Vec<Block<'a>>) {
        match &node.kind {
            NodeKind::Element(tag) => self.element(tag, node, blocks),
            NodeKind::Block { directive, show, .. } => {
                self.computed(node, *directive, *show, blocks)
            }
            NodeKind::Statement(statement) => blocks.extend(self.statement(statement, node)),
            NodeKind::Aside(aside) => {
                blocks.extend(anchor(node).map(|anchor| Block::Plain(vec![anchor])));
                blocks.push(self.aside(aside, node));
            }
            NodeKind::Division => {
                blocks.extend(anchor(node).map(|anchor| Block::Plain(vec![anchor])));
                blocks.extend(self.blocks(&node.children));
            }
            NodeKind::Figure { is_table } => blocks.push(self.framed_blocks(node, *is_table)),
            _ => blocks.push(Block::Rule),
        }
    }

    fn element(&mut self, tag: &'a Tag<'static>, node: &'a Node, blocks: &mut Vec<Block<'a>>) {
        let block = match tag {
            Tag::Paragraph => match outline::Frame::of_image(node) {
                Some(frame) => self.framed_image(&frame),
                None => Block::Paragraph(self.inlines(&node.children)),
            },
            Tag::Heading { id, .. } => return blocks.extend(self.heading(node, id.is_some())),
            Tag::BlockQuote(_) => Block::Quote(self.blocks(&node.children)),
            Tag::CodeBlock(kind) => {
                Block::Code { language: language(kind).into(), text: node.code(), span: node.span }
            }
            Tag::List(start) => {
                let items = node.children.iter().map(|item| self.blocks(&item.children));
                Block::List(*start, items.collect())
            }
            Tag::Table(_) => self.typed_table(node, None),
            Tag::HtmlBlock => Block::Html(self.inlines(&node.children)),
            Tag::DefinitionList => {
                let entries = node.children.chunk_by(|one, next| is_term(one) || !is_term(next));
                Block::Definitions(entries.map(|entry| self.definition(entry)).collect())
            }
            Tag::FootnoteDefinition(_) | Tag::MetadataBlock(_) => return,
            _ => return blocks.extend(self.blocks(&node.children)),
        };
        blocks.push(block);
    }

    fn definition(&mut self, entry: &'a [Node]) -> Definition<'a> {
        let (lines, meanings) = entry.split_at(entry.partition_point(is_term));
        let mut terms = Vec::new();
        for line in lines {
            terms.extend((!terms.is_empty()).then(|| Inline::Text(", ".into(), line.span)));
            terms.extend(self.inlines(&line.children));
        }
        let meanings = meanings.iter().map(|meaning| self.blocks(&meaning.children));
        Definition { terms, meanings: meanings.collect() }
    }

    fn aside(&mut self, aside: &Aside, node: &'a Node) -> Block<'a> {
        let (title, body) = node.title_and_body();
        let title = match title {
            Some(title) => self.inlines(title),
            None => vec![Inline::Text(aside_name(aside, self.export.labels()), node.span)],
        };
        Block::Aside { title, is_folded: aside.fold == Fold::Closed, body: self.blocks(body) }
    }

    fn heading(&mut self, node: &'a Node, is_labelled: bool) -> Option<Block<'a>> {
        let outline = &*self.chapter.outline;
        let &Reading::Heading(place) = outline.reading(node)? else { return None };
        let heading = &outline.headings[place];
        Some(Block::Heading(Heading {
            level: heading.level,
            anchor: &heading.anchor,
            is_labelled,
            words: self.inlines(&node.children),
            plain: self.chapter.text(&heading.title),
            span: node.span,
        }))
    }
}

fn is_term(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Element(Tag::DefinitionListTitle))
}

fn is_block(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Element(tag) => !matches!(
            tag,
            Tag::Emphasis
                | Tag::Strong
                | Tag::Strikethrough
                | Tag::Superscript
                | Tag::Subscript
                | Tag::Link { .. }
                | Tag::Image { .. }
        ),
        NodeKind::Rule
        | NodeKind::Block { .. }
        | NodeKind::Statement(_)
        | NodeKind::Aside(_)
        | NodeKind::Figure { .. }
        | NodeKind::Division => true,
        _ => false,
    }
}

/// The first word of `rust,ignore` or `{.python}`.
fn language<'a>(kind: &'a CodeBlockKind) -> &'a str {
    let CodeBlockKind::Fenced(info) = kind else { return "" };
    info.split([' ', ',', '{', '}', '.', '`']).find(|word| !word.is_empty()).unwrap_or_default()
}
