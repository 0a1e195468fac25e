//! The numbers and captions of figures and tables.

use pulldown_cmark::Tag;

use super::writer::{Place, Writer};
use crate::essay::{Label, Node, NodeKind};
use crate::output::html::markup::{Escaped, put};

/// What stands around a figure.
#[derive(Default)]
pub struct Frame<'a, 'b> {
    pub label: Option<&'b Label>,
    /// The caption is this plain text, then `caption`, then `after`.
    pub before: &'b str,
    pub caption: &'a [Node],
    pub after: &'b str,
    pub table: bool,
    pub wide: bool,
}

impl<'a> Writer<'a> {
    /// Writes an image that is a paragraph to itself as a figure, if this is one.
    pub fn lone_image(&mut self, paragraph: &'a Node) -> bool {
        let [image, rest @ ..] = &paragraph.children[..] else { return false };
        let NodeKind::Element(Tag::Image { dest_url, title, .. }) = &image.kind else {
            return false;
        };
        let label = match (rest, rest.first().and_then(final_label)) {
            _ if self.notes.inline => return false,
            ([], _) => None,
            ([_], Some(("", label))) => Some(label),
            _ => return false,
        };
        let caption = if label.is_some() && title.is_empty() { &image.children[..] } else { &[] };
        let frame = Frame { label: label.as_ref(), before: title, caption, ..Frame::default() };
        self.frame(&frame, |writer| writer.image(image, dest_url, ""));
        true
    }

    pub fn captioned_table(&mut self, table: &'a Node, paragraph: &'a Node) {
        let mut before = table_caption(paragraph).unwrap_or_default();
        let (mut caption, mut after) = (&paragraph.children[1..], "");
        let ending = paragraph.children.last().and_then(final_label);
        match (&ending, caption) {
            (None, _) => {}
            (Some(_), []) => before = before.rsplit_once("{#").unwrap_or_default().0.trim_end(),
            (Some((text, _)), [middle @ .., _]) => (caption, after) = (middle, text),
        }
        let label = ending.as_ref().map(|(_, label)| label);
        let frame = Frame { label, before, caption, after, table: true, wide: false };
        self.frame(&frame, |writer| writer.nodes(std::slice::from_ref(table)));
    }

    pub fn frame(&mut self, frame: &Frame<'a, '_>, body: impl FnOnce(&mut Self)) {
        self.html += "<figure";
        if let Some(label) = frame.label {
            put!(self.html, " id=\"{}\"", Escaped(&label.name));
        }
        self.html += if frame.wide { " class=\"wide\">" } else { ">" };
        if frame.table {
            self.caption(frame);
            body(self);
        } else {
            body(self);
            self.caption(frame);
        }
        self.html += "</figure>\n";
    }

    /// Only a figure with a caption or a label has a number.
    fn caption(&mut self, frame: &Frame<'a, '_>) {
        let worded =
            !frame.caption.is_empty() || !frame.before.is_empty() || !frame.after.is_empty();
        if !worded && frame.label.is_none() {
            return;
        }
        let (kind, counter) = match frame.table {
            true => ("Table", &mut self.counters.tables),
            false => ("Figure", &mut self.counters.figures),
        };
        *counter += 1;
        let (name, number) = (format!("{kind} {counter}"), counter.to_string());
        if let Some(label) = frame.label {
            self.target(label, &name, &number, None);
        }
        put!(self.html, "<figcaption><b>{name}{}</b> ", if worded { "." } else { "" });
        self.text(frame.before);
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(frame.caption));
        self.text(frame.after);
        self.both("</figcaption>", "\n");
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

/// Splits text that ends in `{#label}`.
fn final_label(node: &Node) -> Option<(&str, Label)> {
    let NodeKind::Text(text) = &node.kind else { return None };
    let (words, name) = text.trim_end().strip_suffix('}')?.rsplit_once("{#")?;
    let label = Label { name: name.to_owned(), span: node.span };
    (!name.is_empty() && !name.contains(' ')).then_some((words.trim_end(), label))
}
