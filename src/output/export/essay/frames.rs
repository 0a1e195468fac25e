//! Figures and tables, typed or computed.

use pulldown_cmark::{Alignment, Tag};

use super::Layout;
use super::inlines::value;
use crate::book::Outcome;
use crate::book::outline::{self, Reading};
use crate::essay::{DirectiveId, DirectiveKind, Node, NodeKind};
use crate::figure::{self, Align, Body, Figure, Play};
use crate::output::export::tree::{Block, Content, Frame, Inline, Picture, Row, Table};

impl<'a> Layout<'a> {
    /// What a `quod` block shows.
    pub fn computed(
        &mut self,
        node: &'a Node,
        id: DirectiveId,
        show: bool,
        blocks: &mut Vec<Block<'a>>,
    ) {
        let page = &self.chapter.page;
        if show && let DirectiveKind::Block { code, .. } = &page.document.directives[id.0].kind {
            let text = code.text.clone();
            blocks.push(Block::Code { language: "python".into(), text, span: node.span });
        }
        let outcome = page.outcomes.get(id.0);
        let Some(frame) = outline::Frame::of_block(node, outcome) else { return };
        blocks.push(self.frame(&frame, |layout| match outcome {
            Some(Outcome::Figure(figure)) => layout.content(figure, node),
            Some(Outcome::Value(shown)) => Content::Words(vec![value(shown, node.span)]),
            _ => Content::Words(Vec::new()),
        }));
    }

    pub fn framed_image(&mut self, frame: &outline::Frame<'a>) -> Block<'a> {
        self.frame(frame, |layout| {
            let mut image = layout.image(&frame.node.children[0]);
            // Its title is the caption.
            image.iter_mut().for_each(|image| image.title.clear());
            Content::Words(Vec::from_iter(image.map(Inline::Image)))
        })
    }

    pub fn framed_blocks(&mut self, node: &'a Node, is_table: bool) -> Block<'a> {
        let frame = outline::Frame::of_figure(node, is_table);
        self.frame(&frame, |layout| Content::Blocks(layout.blocks(node.title_and_body().1)))
    }

    pub fn typed_table(&mut self, table: &'a Node, caption: Option<&'a Node>) -> Block<'a> {
        if let Some(caption) = caption {
            return self.frame(&outline::Frame::of_table(caption), |layout| layout.cells(table));
        }
        Block::Frame(Box::new(Frame {
            label: None,
            name: None,
            caption: Vec::new(),
            is_table: true,
            content: self.cells(table),
            span: table.span,
        }))
    }

    fn cells(&mut self, table: &'a Node) -> Content<'a> {
        let NodeKind::Element(Tag::Table(aligns)) = &table.kind else {
            return Content::Words(Vec::new());
        };
        let align = |align: &Alignment| match align {
            Alignment::None | Alignment::Left => Align::Left,
            Alignment::Center => Align::Centre,
            Alignment::Right => Align::Right,
        };
        let mut rows = table.children.iter().map(|row| {
            let cells = row.children.iter().map(|cell| self.inlines(&cell.children));
            padded(cells, aligns.len())
        });
        let head = rows.next().filter(|head| head.iter().any(|cell| !cell.is_empty()));
        let aligns = aligns.iter().map(align).collect();
        Content::Table(Table { aligns, head, rows: rows.collect() })
    }

    fn frame(
        &mut self,
        frame: &outline::Frame<'a>,
        content: impl FnOnce(&mut Self) -> Content<'a>,
    ) -> Block<'a> {
        let span = frame.node.span;
        let name = match self.chapter.outline.reading(frame.node) {
            Some(Reading::Caption(name)) => Some(name.as_str()),
            _ => None,
        };
        let mut caption = self.words(frame.before, frame.node);
        caption.extend(self.inlines(frame.caption));
        if let Some(explore) = frame.following {
            caption.extend((!caption.is_empty()).then(|| Inline::Text(" ".into(), span)));
            caption.extend(self.caption_of(explore.opening(), frame.node));
        }
        let label = frame.label.as_ref().map(|label| label.name.clone());
        let content = content(self);
        Block::Frame(Box::new(Frame { label, name, caption, is_table: frame.table, content, span }))
    }

    fn content(&self, figure: &'a Figure, block: &'a Node) -> Content<'a> {
        match &figure.body {
            Body::Table(table) => Content::Table(self.computed_table(table, block)),
            Body::Picture(drawn) | Body::Play(Play { opening: drawn, .. }) => {
                let texts = drawn.maths().map(|text| text.source);
                let maths = texts.map(|text| (text.clone(), self.words(&text, block))).collect();
                Content::Picture(Picture { drawn, block, maths })
            }
            Body::Panels { panels, columns } => {
                let panel = |panel| (self.content(panel, block), self.caption_of(panel, block));
                Content::Panels(panels.iter().map(panel).collect(), *columns)
            }
            // The setting stands where the controls would.
            Body::Explore(explore) => {
                let setting = self.words(&explore.opening_setting(), block);
                Content::Panels(vec![(self.content(explore.opening(), block), setting)], None)
            }
        }
    }

    fn computed_table(&self, table: &figure::Table, block: &Node) -> Table<'a> {
        let width = table.aligns.len();
        let head = table.headings.iter().map(|heading| self.words(heading, block));
        let row =
            |row: &Vec<_>| padded(row.iter().map(|cell| vec![value(cell, block.span)]), width);
        Table {
            aligns: table.aligns.clone(),
            head: (!table.headings.is_empty()).then(|| padded(head, width)),
            rows: table.rows.iter().map(row).collect(),
        }
    }

    fn caption_of(&self, figure: &Figure, block: &Node) -> Vec<Inline<'a>> {
        self.words(figure.caption.as_deref().unwrap_or_default(), block)
    }

    /// Text that code gave a figure, which may hold maths.
    fn words(&self, text: &str, block: &Node) -> Vec<Inline<'a>> {
        self.phrase(&self.chapter.outline.label(block, text), block.span)
    }
}

fn padded<'a>(cells: impl Iterator<Item = Vec<Inline<'a>>>, width: usize) -> Row<'a> {
    cells.chain(std::iter::repeat_with(Vec::new)).take(width).collect()
}
