//! Callouts, and groups that have only attributes.

use super::writer::{Place, Writer};
use crate::book::outline::{Frame, Tone, aside_name};
use crate::essay::{Aside, Fold, Node, NodeKind};
use crate::output::html::markup::{Escaped, put};

impl<'a> Writer<'a> {
    pub fn aside(&mut self, aside: &Aside, node: &'a Node) {
        let (title, body) = node.title_and_body();
        let title = title.filter(|title| !title.is_empty() || aside.fold == Fold::Never);
        let (element, state, head) = match aside.fold {
            Fold::Never => ("aside", " role=\"note\"", "p"),
            Fold::Open => ("details", " open", "summary"),
            Fold::Closed => ("details", "", "summary"),
        };
        let tone = format!("{:?}", Tone::of(aside)).to_lowercase();
        put!(self.html, "<{element}{state}");
        self.id(node);
        put!(self.html, " class=\"aside is-{tone}\" data-kind=\"{}\">\n", Escaped(&aside.kind));
        if title.is_none_or(|title| !title.is_empty()) {
            put!(self.html, "<{head} class=\"aside-title\">");
            let write = |writer: &mut Self| match title {
                Some(title) => writer
                    .within(Place { boxed: true, ..writer.place }, |writer| writer.nodes(title)),
                None => writer.text(&aside_name(aside, &writer.outline.labels)),
            };
            if aside.fold == Fold::Never {
                write(self);
                self.html += "</p>\n";
            } else {
                self.inert("</summary>\n", write);
            }
        }
        self.blocks(body);
        put!(self.html, "</{element}>\n");
    }

    pub fn figure_of_blocks(&mut self, node: &'a Node, is_table: bool) {
        let body = node.title_and_body().1;
        self.frame(&Frame::of_figure(node, is_table), |writer| {
            writer.within(Place { boxed: true, ..writer.place }, |writer| writer.nodes(body));
        });
    }

    /// A span or a division.
    pub fn group(&mut self, node: &'a Node) {
        let is_span = matches!(node.kind, NodeKind::Span);
        self.html += if is_span { "<span" } else { "<div" };
        self.id(node);
        self.appearance(node);
        self.html.push('>');
        if is_span {
            self.nodes(&node.children);
            self.html += "</span>";
        } else {
            self.blocks(&node.children);
            self.html += "</div>\n";
        }
    }

    pub fn id(&mut self, node: &Node) {
        if let Some(label) = node.label().filter(|_| !self.place.copy) {
            put!(self.html, " id=\"{}\"", Escaped(&label.name));
        }
    }

    /// The classes and the size that the author gave.
    pub fn appearance(&mut self, node: &Node) {
        let Some(attributes) = &node.attributes else { return };
        if !attributes.classes.is_empty() {
            put!(self.html, " class=\"{}\"", Escaped(&attributes.classes.join(" ")));
        }
        let sizes = [("width", &attributes.width), ("height", &attributes.height)];
        let rules =
            sizes.iter().filter_map(|(name, size)| Some(format!("{name}:{}", size.as_ref()?)));
        let style = Vec::from_iter(rules.chain(attributes.style.clone())).join(";");
        if !style.is_empty() {
            put!(self.html, " style=\"{}\"", Escaped(&style));
        }
    }
}
