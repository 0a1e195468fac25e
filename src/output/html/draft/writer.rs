//! The walk over a document.

use std::mem::{replace, take};

use super::{Body, Draft, Hole};
use crate::base::diagnostic::Diagnostic;
use crate::book::outline::{Frame, Notes, Outline, Parts, Reading, Run, runs};
use crate::book::text::HOLE;
use crate::book::{Chapter, CheckedPage};
use crate::essay::{Node, NodeKind};
use crate::output::html::evidence::Panels;
use crate::output::html::markup::{Escaped, put};
use crate::output::html::typeset::Typesetter;

pub struct Writer<'a> {
    pub page: &'a CheckedPage,
    pub outline: &'a Outline,
    pub root: &'a str,
    pub draft: Draft,
    pub html: String,
    pub place: Place,
    pub typesetter: &'a mut Typesetter,
    pub panels: Panels,
    pub notes: Notes<'a>,
    /// Buttons that wait for the end of the link that they could not stand in.
    pub waiting: String,
    /// Whether a block has been marked `.cover`.
    pub has_cover: bool,
    /// Whether an explorable figure has brought in its script.
    pub has_explorable: bool,
}

/// What the surroundings allow.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// A second copy of some words, as in the contents: it has no marks, notes or links.
    pub copy: bool,
    /// Inside a link or the like, where nothing else may be clicked.
    pub inert: bool,
    /// Inside a box that a note cannot float out of.
    pub boxed: bool,
    /// In a note that stands inside a paragraph.
    pub in_note: bool,
}

/// `root` is the way from the page to the site's root.
pub fn write(chapter: &Chapter, root: &str, typesetter: &mut Typesetter) -> (Draft, Body) {
    let Chapter { page, outline, .. } = chapter;
    let mut writer = Writer {
        page,
        outline,
        root,
        draft: Draft { headings: vec![String::new(); outline.headings.len()], ..Draft::default() },
        html: String::new(),
        place: Place::default(),
        typesetter,
        panels: Panels::default(),
        notes: Notes::of(&page.document.body),
        waiting: String::new(),
        has_cover: false,
        has_explorable: false,
    };
    let parts = Parts::of(&page.document);
    (writer.draft.title, writer.draft.listed_title) = writer.headline(parts.title);
    if let Some(anchor) = &outline.title_anchor {
        put!(writer.draft.title, "<span id=\"{}\"></span>", Escaped(anchor));
    }
    (writer.draft.description, writer.draft.listed_description) =
        writer.headline(parts.description);
    if parts.description.is_empty() {
        writer.draft.listed_description = writer.summary(parts.body).unwrap_or_default();
    }
    writer.blocks(parts.body);
    writer.late_notes();
    writer.html.shrink_to_fit();
    (writer.draft, Body { html: writer.html, evidence: writer.panels.finish(&outline.labels) })
}

impl<'a> Writer<'a> {
    /// For the page itself, and for other pages.
    fn headline(&mut self, nodes: &'a [Node]) -> (String, String) {
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(nodes));
        (take(&mut self.html), self.copy(nodes))
    }

    /// Writes blocks, each followed by the notes that could not stand inside it.
    pub fn blocks(&mut self, nodes: &'a [Node]) {
        for run in runs(nodes) {
            self.run(run);
            self.late_notes();
        }
    }

    pub fn nodes(&mut self, nodes: &'a [Node]) {
        runs(nodes).for_each(|run| self.run(run));
    }

    fn run(&mut self, run: Run<'a>) {
        match run {
            Run::Node(node) => self.node(node),
            Run::Table(table, caption) => {
                self.frame(&Frame::of_table(caption), |writer| writer.node(table));
            }
            Run::Html(source) => self.raw(&source),
        }
    }

    fn node(&mut self, node: &'a Node) {
        match &node.kind {
            NodeKind::Element(tag) => self.element(tag, node),
            NodeKind::Text(text) => self.prose(text, node),
            NodeKind::Code(code) => {
                self.html += "<code>";
                self.text(code);
                self.html += "</code>";
            }
            // It comes as a run.
            NodeKind::Html(_) => {}
            NodeKind::SoftBreak => self.html += "\n",
            NodeKind::HardBreak => self.html += "<br>\n",
            NodeKind::Rule => self.html += "<hr>\n",
            NodeKind::TaskMarker(done) => {
                let (state, key) = if *done { (" checked", "done") } else { ("", "to_do") };
                let label = Escaped(&self.outline.labels[key]);
                put!(
                    self.html,
                    "<input type=\"checkbox\" disabled{state} aria-label=\"{label}\"> "
                );
            }
            NodeKind::FootnoteReference(name) => self.note(name),
            NodeKind::Math(math) => self.math(math, node),
            NodeKind::Fill(id) => self.fill(*id, node.span),
            NodeKind::Checked(id) => self.checked(*id, node),
            NodeKind::Given | NodeKind::Title => self.nodes(&node.children),
            NodeKind::Span | NodeKind::Division => self.group(node),
            NodeKind::Highlight => self.wrap("mark", node, ""),
            NodeKind::Aside(aside) => self.aside(aside, node),
            NodeKind::Figure { is_table } => self.figure_of_blocks(node, *is_table),
            NodeKind::Block { directive, show, cover, .. } => {
                let write = |writer: &mut Self| writer.block(node, *directive, *show);
                if *cover { self.cover(node.span, write) } else { write(self) }
            }
            NodeKind::Statement(statement) => self.statement(statement, node),
            NodeKind::Reference(_) | NodeKind::Citation(_) | NodeKind::WikiLink(_) => {
                if let Some(&Reading::Mention(mention)) = self.outline.reading(node) {
                    self.mention(mention);
                }
            }
        }
    }

    pub fn text(&mut self, text: &str) {
        put!(self.html, "{}", Escaped(text));
    }

    /// Gives the marker of a new hole.
    pub fn hole(&mut self, hole: Hole) -> String {
        self.draft.holes.push(hole);
        format!("{HOLE}{}{HOLE}", self.draft.holes.len() - 1)
    }

    pub fn mention(&mut self, mention: usize) {
        let marker = self.hole(Hole::Mention { mention, linked: !self.place.inert });
        self.html += &marker;
    }

    pub fn within(&mut self, place: Place, write: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.place, place);
        write(self);
        self.place = outer;
    }

    /// Writes something in which nothing can be clicked, then `closer`, then what had to wait.
    pub fn inert(&mut self, closer: &str, write: impl FnOnce(&mut Self)) {
        self.within(Place { inert: true, ..self.place }, write);
        self.html += closer;
        if !self.place.inert {
            self.html += &take(&mut self.waiting);
        }
    }

    /// The words of `nodes`, for use away from their own place.
    pub fn copy(&mut self, nodes: &'a [Node]) -> String {
        let html = take(&mut self.html);
        let place = Place { copy: true, inert: true, boxed: true, ..self.place };
        self.within(place, |writer| writer.nodes(nodes));
        replace(&mut self.html, html)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.draft.diagnostics.push(diagnostic);
    }
}
