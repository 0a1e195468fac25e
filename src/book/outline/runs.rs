//! How a document's nodes fall into the things that a reader sees.

use pulldown_cmark::{HeadingLevel, Tag};

use super::frames::table_caption;
use crate::base::source::Excerpt;
use crate::book::text::HOLE;
use crate::essay::{Document, Node, NodeKind};

pub struct Parts<'a> {
    pub title: &'a [Node],
    /// The opening heading and its id, if that is the title.
    pub heading: Option<(&'a Node, Option<&'a str>)>,
    pub description: &'a [Node],
    pub body: &'a [Node],
}

impl<'a> Parts<'a> {
    pub fn of(document: &'a Document) -> Self {
        let title = document.front.title.as_deref();
        let description = document.front.description.as_deref().unwrap_or_default();
        if let (None, [first, body @ ..]) = (title, &document.body[..])
            && let NodeKind::Element(Tag::Heading { level: HeadingLevel::H1, id, .. }) = &first.kind
        {
            let heading = Some((first, id.as_deref()));
            return Self { title: &first.children, heading, description, body };
        }
        Self { title: title.unwrap_or_default(), heading: None, description, body: &document.body }
    }
}

pub enum Run<'a> {
    Node(&'a Node),
    /// A table, and the paragraph that is its caption.
    Table(&'a Node, &'a Node),
    /// Neighbouring pieces of the author's HTML, since a tag may run over several lines.
    Html(Excerpt),
}

pub fn runs(nodes: &[Node]) -> impl Iterator<Item = Run<'_>> {
    nodes.chunk_by(belong_together).map(|run| match (run, &run[0].kind) {
        (_, NodeKind::Html(_)) => Run::Html(joined(run)),
        ([table, caption], _) => Run::Table(table, caption),
        _ => Run::Node(&run[0]),
    })
}

fn belong_together(first: &Node, second: &Node) -> bool {
    match (&first.kind, &second.kind) {
        (NodeKind::Html(_), NodeKind::Html(_)) => true,
        (NodeKind::Element(Tag::Table(_)), _) => table_caption(second).is_some(),
        _ => false,
    }
}

fn joined(pieces: &[Node]) -> Excerpt {
    let mut source = Excerpt::new(pieces[0].span.file, 0, "");
    for piece in pieces {
        if let NodeKind::Html(html) = &piece.kind {
            source.push(piece.span.start as usize, &html.replace(HOLE, " "));
        }
    }
    source
}
