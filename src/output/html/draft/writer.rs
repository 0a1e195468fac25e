//! The walk over a document.

use std::mem::{replace, take};

use pulldown_cmark::{HeadingLevel, Tag};
use rustc_hash::FxHashSet;

use super::captions::table_caption;
use super::notes::Notes;
use super::statements::is_proof;
use super::{Body, Draft, Hole, Phrase, Style, Target};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::book::CheckedPage;
use crate::essay::{Label, Node, NodeKind};
use crate::output::html::Settings;
use crate::output::html::evidence::Panels;
use crate::output::html::markup::{Escaped, HOLE, put, squeeze};
use crate::output::html::tex::{Macros, PRELUDE, Preparer, Typesetter};

pub struct Writer<'a> {
    pub page: &'a CheckedPage,
    pub root: &'a str,
    pub draft: Draft,
    pub html: String,
    pub place: Place,
    pub preparer: Preparer<'a>,
    pub typesetter: &'a mut Typesetter,
    pub panels: Panels,
    pub notes: Notes<'a>,
    /// Buttons that wait for the end of the link that they could not stand in.
    pub waiting: String,
    pub counters: Counters,
    /// The statement that a proof written here would be a proof of.
    pub subject: Option<usize>,
    /// The statements that hold a proof, or are followed by one.
    pub argued: FxHashSet<Span>,
    /// Whether a block has been marked `.cover`.
    pub has_cover: bool,
}

#[derive(Default)]
pub struct Counters {
    pub statements: usize,
    pub figures: usize,
    pub tables: usize,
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
}

/// `root` is the way from the page to the site's root.
pub fn write(
    page: &CheckedPage,
    settings: &Settings,
    root: &str,
    typesetter: &mut Typesetter,
) -> (Draft, Body) {
    let (document, limits) = (&*page.document, &settings.limits);
    let mut draft = Draft::default();
    let prelude = Excerpt::new(document.file, 0, PRELUDE);
    let mut macros = Macros::default();
    draft.diagnostics.extend(macros.load(&prelude, limits));
    if let Some(shared) = &settings.macros {
        // A fault in these is reported once, for the whole book.
        macros.load(shared, limits);
    }
    let own = document.front.macros.as_ref();
    draft.diagnostics.extend(own.and_then(|own| macros.load(own, limits)));
    let preparer = Preparer { macros, document, outcomes: &page.outcomes, limits, equations: 0 };
    let mut writer = Writer {
        page,
        root,
        draft,
        html: String::new(),
        place: Place::default(),
        preparer,
        typesetter,
        panels: Panels::default(),
        notes: Notes::default(),
        waiting: String::new(),
        counters: Counters::default(),
        subject: None,
        argued: FxHashSet::default(),
        has_cover: false,
    };
    writer.survey(&document.body);
    let body = writer.front();

    writer.blocks(body);
    writer.late_notes();
    writer.html.shrink_to_fit();
    (writer.draft, Body { html: writer.html, evidence: writer.panels.finish() })
}

impl<'a> Writer<'a> {
    /// Finds what may be needed before it is reached: notes, proofs and the author's anchors.
    fn survey(&mut self, nodes: &'a [Node]) {
        for (place, node) in nodes.iter().enumerate() {
            let name = |label: &Label| label.name.clone();
            let anchors = &mut self.draft.anchors;
            match &node.kind {
                NodeKind::Element(Tag::FootnoteDefinition(name)) => self.define_note(name, node),
                NodeKind::Element(Tag::Heading { id: Some(id), .. }) => {
                    anchors.insert(id.to_string());
                }
                NodeKind::Block { label, .. } => anchors.extend(label.iter().map(name)),
                NodeKind::Statement(statement) => {
                    anchors.extend(statement.label.iter().map(name));
                    if node.children.iter().chain(nodes.get(place + 1)).any(is_proof) {
                        self.argued.insert(node.span);
                    }
                }
                NodeKind::Math(math) if math.display => {
                    anchors.extend(crate::output::html::tex::labels(math).iter().map(name));
                }
                _ => {}
            }
            self.survey(&node.children);
        }
    }

    /// Writes the title and description, and gives the rest of the page.
    fn front(&mut self) -> &'a [Node] {
        let document = &*self.page.document;
        let (mut title, mut body) = (document.front.title.as_deref(), &document.body[..]);
        let mut opening = None;
        if let (None, [first, rest @ ..]) = (title, body)
            && let NodeKind::Element(Tag::Heading { level: HeadingLevel::H1, id, .. }) = &first.kind
        {
            (title, body) = (Some(&first.children[..]), rest);
            opening = Some((first, id.as_deref()));
        }
        (self.draft.title, self.draft.listed_title) = self.headline(title.unwrap_or_default());
        if let Some((heading, id)) = opening {
            let anchor = self.heading_anchor(heading, id, &self.draft.listed_title.text.clone());
            put!(self.draft.title, "<span id=\"{}\"></span>", Escaped(&anchor));
        }
        let description = document.front.description.as_deref().unwrap_or_default();
        (self.draft.description, self.draft.listed_description) = self.headline(description);
        body
    }

    fn headline(&mut self, nodes: &'a [Node]) -> (String, Phrase) {
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(nodes));
        self.draft.text.push('\n');
        (take(&mut self.html), self.copy(nodes))
    }

    /// Writes blocks, each followed by the notes that could not stand inside it.
    pub fn blocks(&mut self, nodes: &'a [Node]) {
        let enclosing = self.subject;
        for run in nodes.chunk_by(belong_together) {
            self.run(run);
            if !matches!(run[0].kind, NodeKind::Statement(_)) {
                self.subject = enclosing;
            }
            self.late_notes();
        }
        self.subject = enclosing;
    }

    pub fn nodes(&mut self, nodes: &'a [Node]) {
        nodes.chunk_by(belong_together).for_each(|run| self.run(run));
    }

    fn run(&mut self, run: &'a [Node]) {
        match run {
            [node] => self.node(node),
            [table, caption] if matches!(table.kind, NodeKind::Element(_)) => {
                self.captioned_table(table, caption)
            }
            _ => self.raw(run),
        }
    }

    fn node(&mut self, node: &'a Node) {
        let linked = !self.place.inert;
        match &node.kind {
            NodeKind::Element(tag) => self.element(tag, node),
            NodeKind::Text(text) => self.prose(text, node.span),
            NodeKind::Code(code) => {
                self.html += "<code>";
                self.text(code);
                self.html += "</code>";
            }
            NodeKind::Html(_) => self.raw(std::slice::from_ref(node)),
            NodeKind::SoftBreak => self.both("\n", " "),
            NodeKind::HardBreak => self.both("<br>\n", " "),
            NodeKind::Rule => self.html += "<hr>\n",
            NodeKind::TaskMarker(done) => {
                let state =
                    if *done { "checked aria-label=\"Done\"" } else { "aria-label=\"To do\"" };
                put!(self.html, "<input type=\"checkbox\" disabled {state}> ");
            }
            NodeKind::FootnoteReference(name) => self.note(name),
            NodeKind::Math(math) => self.math(math),
            NodeKind::Fill(id) => self.fill(*id, node.span),
            NodeKind::Checked(id) => self.checked(*id, node),
            NodeKind::Given => self.nodes(&node.children),
            NodeKind::Block { directive, label, show, wide, cover } => {
                let write = |writer: &mut Self| {
                    writer.block(node, *directive, label.as_ref(), *show, *wide)
                };
                if *cover { self.cover(node.span, write) } else { write(self) }
            }
            NodeKind::Statement(statement) => self.statement(statement, node),
            NodeKind::Reference(name) => {
                let label = Label { name: name.clone(), span: node.span };
                self.leave(Hole::Reference { label, style: Style::Named, linked });
            }
            NodeKind::Citation(cites) => {
                self.leave(Hole::Citation { cites: cites.clone(), linked })
            }
        }
    }

    pub fn text(&mut self, text: &str) {
        put!(self.html, "{}", Escaped(text));
        self.plain(text);
    }

    pub fn plain(&mut self, text: &str) {
        self.draft.text.push_str(&text.replace([HOLE, '\n'], " "));
    }

    pub fn both(&mut self, html: &str, text: &str) {
        self.html += html;
        self.draft.text += text;
    }

    /// Gives the marker of a new hole.
    pub fn hole(&mut self, hole: Hole) -> String {
        self.draft.holes.push(hole);
        format!("{HOLE}{}{HOLE}", self.draft.holes.len() - 1)
    }

    pub fn leave(&mut self, hole: Hole) {
        let marker = self.hole(hole);
        self.both(&marker, &marker);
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
    pub fn copy(&mut self, nodes: &'a [Node]) -> Phrase {
        let (html, text) = (take(&mut self.html), take(&mut self.draft.text));
        let equations = self.preparer.equations;
        self.within(Place { copy: true, inert: true, boxed: true }, |writer| writer.nodes(nodes));
        self.preparer.equations = equations;
        let text = squeeze(&replace(&mut self.draft.text, text));
        Phrase { html: replace(&mut self.html, html), text }
    }

    pub fn target(&mut self, label: &Label, name: &str, number: &str, statement: Option<usize>) {
        if !self.place.copy {
            self.draft.anchors.insert(label.name.clone());
            let (name, number) = (name.to_owned(), number.to_owned());
            self.draft.targets.push(Target { label: label.clone(), name, number, statement });
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.draft.diagnostics.push(diagnostic);
    }
}

/// Pieces of the author's HTML do, and so do a table and its caption.
fn belong_together(first: &Node, second: &Node) -> bool {
    match (&first.kind, &second.kind) {
        (NodeKind::Html(_), NodeKind::Html(_)) => true,
        (NodeKind::Element(Tag::Table(_)), _) => table_caption(second).is_some(),
        _ => false,
    }
}
