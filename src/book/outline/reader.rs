//! The walk over a document.

use std::mem::{replace, take};

use pulldown_cmark::Tag;
use rustc_hash::FxHashSet;

use super::statements::is_proof;
use super::{Frame, Listed, Mention, Notes, Outline, Parts, Reading, Run, Style, Target};
use super::{address, runs, wiki};
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};
use crate::book::labels::Labels;
use crate::book::tex::{self, Macros, PRELUDE, Preparer};
use crate::book::text::{HOLE, squeeze, without_holes};
use crate::book::{CheckedPage, Outcome, Verdict};
use crate::essay::{DirectiveId, Label, Node, NodeKind, html_attributes};

pub struct Reader<'a> {
    pub page: &'a CheckedPage,
    pub outline: Outline,
    pub place: Place,
    pub preparer: Preparer<'a>,
    notes: Notes<'a>,
    pub counters: Counters,
    /// The statement that a proof written here would be a proof of.
    pub subject: Option<usize>,
    /// The statements that hold a proof, or are followed by one.
    pub argued: FxHashSet<Span>,
    /// In an image's description that is no caption, where `@name` is only text.
    is_literal: bool,
}

#[derive(Default)]
pub struct Counters {
    pub statements: usize,
    pub figures: usize,
    pub tables: usize,
}

/// Each allows less than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Prose,
    /// In a heading, a cell or the like, which has no room for a note.
    Boxed,
    /// In a note that is read inside a paragraph.
    InlineNote,
    /// In a second copy of some words, which numbers and claims nothing.
    Copy,
}

/// `shared` holds the book's macros. A fault in those is reported once, for the whole book.
pub fn read(
    page: &CheckedPage,
    shared: Option<&Excerpt>,
    limits: &Limits,
    labels: &Labels,
) -> Outline {
    let document = &*page.document;
    let wiki_path = wiki::comparable(&page.source.path);
    let mut outline = Outline { wiki_path, labels: labels.clone(), ..Outline::default() };
    let prelude = Excerpt::new(document.file, 0, PRELUDE);
    let mut macros = Macros::default();
    outline.diagnostics.extend(macros.load(&prelude, limits));
    if let Some(shared) = shared {
        macros.load(shared, limits);
    }
    let own = document.front.macros.as_ref();
    outline.diagnostics.extend(own.and_then(|own| macros.load(own, limits)));
    let mut reader = Reader {
        page,
        outline,
        place: Place::Prose,
        preparer: Preparer { macros, document, outcomes: &page.outcomes, limits, equations: 0 },
        notes: Notes::of(&document.body),
        counters: Counters::default(),
        subject: None,
        argued: FxHashSet::default(),
        is_literal: false,
    };
    reader.survey(&document.body);
    let parts = Parts::of(document);
    let title = reader.headline(parts.title);
    reader.outline.title_anchor =
        parts.heading.map(|(heading, id)| reader.heading_anchor(heading, id, &title));
    reader.outline.title = title;
    reader.outline.description = reader.headline(parts.description);
    reader.blocks(parts.body);
    reader.late_notes();
    reader.outline
}

impl<'a> Reader<'a> {
    /// Finds what may be needed before it is reached: proofs and the author's anchors.
    fn survey(&mut self, nodes: &'a [Node]) {
        for (place, node) in nodes.iter().enumerate() {
            let name = |label: &Label| label.name.clone();
            let anchors = &mut self.outline.anchors;
            anchors.extend(node.label().map(name));
            match &node.kind {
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
                    anchors.extend(tex::labels(math).iter().map(name));
                }
                _ => {}
            }
            self.survey(&node.children);
        }
    }

    fn headline(&mut self, nodes: &'a [Node]) -> String {
        self.within(Place::Boxed, nodes);
        self.outline.text.push('\n');
        self.copy(nodes)
    }

    /// Reads blocks, each followed by the notes that could not stand inside it.
    pub fn blocks(&mut self, nodes: &'a [Node]) {
        let enclosing = self.subject;
        for run in runs(nodes) {
            let is_statement = matches!(run, Run::Node(Node { kind: NodeKind::Statement(_), .. }));
            self.run(run);
            if !is_statement {
                self.subject = enclosing;
            }
            self.late_notes();
        }
        self.subject = enclosing;
    }

    fn nodes(&mut self, nodes: &'a [Node]) {
        runs(nodes).for_each(|run| self.run(run));
    }

    pub fn within(&mut self, place: Place, nodes: &'a [Node]) {
        let outer = self.place;
        self.place = outer.max(place);
        self.nodes(nodes);
        self.place = outer;
    }

    fn run(&mut self, run: Run<'a>) {
        match run {
            Run::Node(node) => self.node(node),
            Run::Table(table, caption) => {
                self.frame(&Frame::of_table(caption), |reader| reader.node(table));
            }
            Run::Html(_) if self.place == Place::Copy => {}
            Run::Html(html) => {
                let attributes = html_attributes(&html.text).into_iter();
                let names = attributes.filter(|each| ["id", "name"].contains(&&*each.name));
                self.outline.anchors.extend(names.map(|each| each.value));
            }
        }
    }

    fn node(&mut self, node: &'a Node) {
        match &node.kind {
            NodeKind::Element(tag) => self.element(tag, node),
            NodeKind::Text(text) => self.prose(text, node),
            NodeKind::Code(code) => self.text(code),
            NodeKind::SoftBreak | NodeKind::HardBreak => self.text(" "),
            NodeKind::Html(_) | NodeKind::Rule | NodeKind::TaskMarker(_) => {}
            NodeKind::FootnoteReference(name) => self.note(name),
            NodeKind::Math(math) => self.math(math, node),
            NodeKind::Fill(id) => {
                if let Some(Outcome::Value(shown)) = self.page.outcomes.get(id.0) {
                    self.text(&shown.text);
                }
            }
            NodeKind::Checked(id) => self.claims(&[*id], |reader| reader.nodes(&node.children)),
            NodeKind::Given | NodeKind::Span | NodeKind::Highlight | NodeKind::Title => {
                self.nodes(&node.children)
            }
            NodeKind::Division => self.blocks(&node.children),
            NodeKind::Aside(aside) => self.aside(aside, node),
            NodeKind::Figure { is_table } => {
                let body = node.title_and_body().1;
                let frame = Frame::of_figure(node, *is_table);
                self.frame(&frame, |reader| reader.within(Place::Boxed, body));
            }
            NodeKind::WikiLink(link) => {
                let mention = self.mention(Mention::Page((**link).clone()));
                self.record(node, Reading::Mention(mention));
            }
            NodeKind::Block { directive, show, .. } => self.block(node, *directive, *show),
            NodeKind::Statement(statement) => self.statement(statement, node),
            NodeKind::Reference(_) | NodeKind::Citation(_) if self.is_literal => {
                self.text(self.page.source.text.get(node.span.range()).unwrap_or_default());
            }
            NodeKind::Reference(name) => {
                let label = Label { name: name.clone(), span: node.span };
                let mention = self.mention(Mention::Reference(label, Style::Named));
                self.record(node, Reading::Mention(mention));
            }
            NodeKind::Citation(cites) => self.citation(cites, node),
        }
    }

    fn element(&mut self, tag: &'a Tag<'static>, node: &'a Node) {
        let (place, gap) = match tag {
            Tag::Paragraph if self.place == Place::InlineNote => (Place::Prose, " "),
            Tag::Paragraph => return self.paragraph(node),
            Tag::Heading { level, id, .. } => {
                return self.heading(node, *level as usize, id.as_deref());
            }
            Tag::CodeBlock(_) => return self.listing(&node.code()),
            Tag::Image { .. } => return self.image(node, false),
            Tag::FootnoteDefinition(_) | Tag::MetadataBlock(_) => return,
            Tag::Link { .. } | Tag::Table(_) => (Place::Boxed, ""),
            Tag::TableCell => (Place::Prose, " "),
            Tag::BlockQuote(_)
            | Tag::List(_)
            | Tag::Item
            | Tag::DefinitionList
            | Tag::DefinitionListTitle
            | Tag::DefinitionListDefinition
            | Tag::TableHead
            | Tag::TableRow => (Place::Prose, "\n"),
            Tag::HtmlBlock
            | Tag::Emphasis
            | Tag::Strong
            | Tag::Strikethrough
            | Tag::Superscript
            | Tag::Subscript => (Place::Prose, ""),
        };
        self.within(place, &node.children);
        self.outline.text += gap;
    }

    fn paragraph(&mut self, node: &'a Node) {
        if let Some(frame) = Frame::of_image(node) {
            return self.frame(&frame, |reader| {
                reader.image(&node.children[0], !frame.caption.is_empty())
            });
        }
        let start = self.outline.text.len();
        self.nodes(&node.children);
        self.outline.text.push('\n');
        if self.outline.opening.len() <= 1 {
            self.outline.opening = start..self.outline.text.len();
        }
    }

    fn image(&mut self, node: &'a Node, is_caption: bool) {
        let outer = replace(&mut self.is_literal, !is_caption);
        let description = squeeze(&without_holes(&self.copy(&node.children)));
        self.is_literal = outer;
        if self.place == Place::Copy {
            self.text(&description);
        }
        self.record(node, Reading::Image(description));
    }

    pub fn listing(&mut self, code: &str) {
        self.text(code);
        self.outline.text.push('\n');
    }

    fn note(&mut self, name: &str) {
        if self.place != Place::Copy
            && let Some((_, Some(note))) = self.notes.cite(name, self.place == Place::Prose)
        {
            self.text(" (");
            self.within(Place::InlineNote, &note.children);
            if !note.children.is_empty() {
                self.outline.text.pop();
            }
            self.text(")");
        }
    }

    fn late_notes(&mut self) {
        while self.place == Place::Prose
            && let Some((note, _)) = self.notes.next_late()
        {
            self.within(Place::Boxed, &note.children);
        }
    }

    pub fn text(&mut self, text: &str) {
        self.outline.text.push_str(&text.replace([HOLE, '\n'], " "));
    }

    /// Leaves a hole in the text, and gives its number.
    pub fn mention(&mut self, mention: Mention) -> usize {
        let number = self.outline.mentions.len();
        self.outline.mentions.push(mention);
        self.outline.text += &format!("{HOLE}{number}{HOLE}");
        number
    }

    /// What a node reads as in its own place counts for more than what it reads as in a copy.
    pub fn record(&mut self, node: &Node, reading: Reading) {
        if self.place != Place::Copy || self.outline.reading(node).is_none() {
            self.outline.readings.insert(address(node), reading);
        }
    }

    /// The words of `nodes`, for use away from their own place.
    pub fn copy(&mut self, nodes: &'a [Node]) -> String {
        let text = take(&mut self.outline.text);
        let equations = self.preparer.equations;
        self.within(Place::Copy, nodes);
        self.preparer.equations = equations;
        squeeze(&replace(&mut self.outline.text, text))
    }

    pub fn target(&mut self, label: &Label, name: &str, number: &str, statement: Option<usize>) {
        if self.place != Place::Copy {
            self.outline.anchors.insert(label.name.clone());
            let (name, number) = (name.to_owned(), number.to_owned());
            self.outline.targets.push(Target { label: label.clone(), name, number, statement });
        }
    }

    /// Lists those of `ids` that are claims, each about the words that `read` reads.
    pub fn claims(&mut self, ids: &[DirectiveId], read: impl FnOnce(&mut Self)) {
        let list = |id: &DirectiveId| self.list(*id, format!("quod-claim-{}", id.0), None);
        let places: Vec<_> = ids.iter().filter_map(list).collect();
        read(self);
        for place in places {
            self.outline.claims[place].text.end = self.outline.text.len();
        }
    }

    /// Lists a claim whose words start here, and gives its place in the list.
    pub fn list(
        &mut self,
        id: DirectiveId,
        anchor: String,
        statement: Option<usize>,
    ) -> Option<usize> {
        let claim = self.page.claim(id).filter(|_| self.place != Place::Copy)?;
        let verdict = claim.verdict;
        let on_purpose = verdict == Verdict::Refuted && claim.ok;
        let text = self.outline.text.len()..self.outline.text.len();
        let place = self.outline.claims.len();
        self.outline.anchors.insert(anchor.clone());
        self.outline.listed.insert(id, place);
        self.outline.claims.push(Listed { id, verdict, on_purpose, anchor, text, statement });
        Some(place)
    }
}
