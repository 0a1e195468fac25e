//! The numbers and captions of figures and tables.

use pulldown_cmark::Tag;

use super::Reading;
use super::reader::{Place, Reader};
use crate::book::Outcome;
use crate::essay::{DirectiveId, DirectiveKind, Label, Node, NodeKind};
use crate::figure::{Body, Explore, Figure};

/// What stands around a figure or a table.
pub struct Frame<'a> {
    /// The node whose reading is the frame's name.
    pub node: &'a Node,
    pub label: Option<Label>,
    /// The caption is this text, then `caption`. [`Outline::label`](super::Outline::label)
    /// finds the maths in it.
    pub before: &'a str,
    pub caption: &'a [Node],
    /// A table's caption stands above it.
    pub table: bool,
    pub wide: bool,
    /// An explorable figure whose frames add their own words to the caption.
    pub following: Option<&'a Explore>,
}

impl<'a> Frame<'a> {
    fn bare(node: &'a Node) -> Self {
        Self {
            node,
            label: None,
            before: "",
            caption: &[],
            table: false,
            wide: false,
            following: None,
        }
    }

    /// An image that is a paragraph to itself is a figure.
    pub fn of_image(paragraph: &'a Node) -> Option<Self> {
        let [image] = &paragraph.children[..] else { return None };
        let NodeKind::Element(Tag::Image { title, .. }) = &image.kind else { return None };
        let label = image.label().cloned();
        let is_captioned = image.attributes.as_ref().is_some_and(|each| each.is_captioned);
        let is_described = (label.is_some() || is_captioned) && title.is_empty();
        let caption = if is_described { &image.children[..] } else { &[] };
        Some(Self { label, before: title, caption, ..Self::bare(paragraph) })
    }

    /// `paragraph` is the caption of a [`Run::Table`](super::Run::Table).
    pub fn of_table(paragraph: &'a Node) -> Self {
        Self {
            label: paragraph.label().cloned(),
            before: table_caption(paragraph).unwrap_or_default(),
            caption: &paragraph.children[1..],
            table: true,
            ..Self::bare(paragraph)
        }
    }

    /// For a node of the kind `Figure`.
    pub fn of_figure(node: &'a Node, table: bool) -> Self {
        let caption = node.title_and_body().0.unwrap_or_default();
        Self { label: node.label().cloned(), caption, table, ..Self::bare(node) }
    }

    /// `None` for a block that displays nothing.
    pub fn of_block(node: &'a Node, outcome: Option<&'a Outcome>) -> Option<Self> {
        let NodeKind::Block { label, wide, .. } = &node.kind else { return None };
        let frame =
            Self { label: label.clone(), caption: &node.children, wide: *wide, ..Self::bare(node) };
        match outcome {
            Some(Outcome::Figure(figure)) => {
                let text = figure.caption.as_deref().filter(|_| node.children.is_empty());
                let before = text.unwrap_or_default();
                let following = match &figure.body {
                    Body::Explore(explore) if explore.is_captioned() => Some(explore),
                    _ => None,
                };
                Some(Self {
                    before,
                    table: is_table(figure),
                    wide: *wide || figure.wide,
                    following,
                    ..frame
                })
            }
            Some(Outcome::Value(_)) => Some(frame),
            // The block may have failed. Its label and its caption's claims must still be there.
            _ => (label.is_some() || frame.is_worded()).then_some(frame),
        }
    }

    pub fn is_worded(&self) -> bool {
        !self.caption.is_empty() || !self.before.is_empty()
    }
}

impl<'a> Reader<'a> {
    pub fn block(&mut self, node: &'a Node, id: DirectiveId, show: bool) {
        if show && let DirectiveKind::Block { code, .. } = &self.page.document.directives[id.0].kind
        {
            self.listing(&code.text);
        }
        let outcome = self.page.outcomes.get(id.0);
        let Some(frame) = Frame::of_block(node, outcome) else { return };
        if let Some(Outcome::Figure(figure)) = outcome {
            self.prepare_labels(node, id, figure);
        }
        self.frame(&frame, |reader| match outcome {
            Some(Outcome::Figure(figure)) => reader.figure(node, figure),
            Some(Outcome::Value(shown)) => reader.listing(&shown.text),
            _ => {}
        });
    }

    /// Reads the cells of its tables and the captions of its panels.
    fn figure(&mut self, block: &Node, figure: &Figure) {
        if let Body::Table(table) = &figure.body {
            for row in &table.rows {
                self.listing(&Vec::from_iter(row.iter().map(|cell| &*cell.text)).join(" · "));
            }
        }
        let panels = match &figure.body {
            Body::Panels { panels, .. } => panels,
            Body::Explore(explore) => std::slice::from_ref(explore.opening()),
            _ => return,
        };
        for panel in panels {
            self.figure(block, panel);
            if let Some(caption) = &panel.caption {
                self.listing(&self.outline.label(block, caption).plain());
            }
        }
    }

    pub fn frame(&mut self, frame: &Frame<'a>, body: impl FnOnce(&mut Self)) {
        if frame.table {
            self.caption(frame);
            body(self);
        } else {
            body(self);
            self.caption(frame);
        }
    }

    /// Only a figure with a caption or a label has a number.
    fn caption(&mut self, frame: &Frame<'a>) {
        if !frame.is_worded() && frame.label.is_none() && frame.following.is_none() {
            return;
        }
        let (kind, counter) = match frame.table {
            true => ("table", &mut self.counters.tables),
            false => ("figure", &mut self.counters.figures),
        };
        *counter += 1;
        let number = counter.to_string();
        let name = self.outline.labels.numbered(kind, &number);
        if let Some(label) = &frame.label {
            self.target(label, &name, &number, None);
        }
        self.record(frame.node, Reading::Caption(name));
        self.text(&self.outline.label(frame.node, frame.before).plain());
        self.within(Place::Boxed, frame.caption);
        self.outline.text.push('\n');
    }
}

/// The opening words of a paragraph that starts as a table's caption does in Pandoc.
pub fn table_caption(paragraph: &Node) -> Option<&str> {
    match (&paragraph.kind, &paragraph.children.first()?.kind) {
        (NodeKind::Element(Tag::Paragraph), NodeKind::Text(text)) => {
            text.strip_prefix(": ").or(text.strip_prefix("Table: "))
        }
        _ => None,
    }
}

fn is_table(figure: &Figure) -> bool {
    match &figure.body {
        Body::Table(_) => true,
        Body::Panels { panels, .. } => panels.iter().all(is_table),
        Body::Explore(explore) => explore.frames.iter().all(is_table),
        Body::Picture(_) | Body::Play(_) => false,
    }
}
