//! The second pass: builds the tree from pulldown-cmark's events and the marks among them.

mod claims;
mod definitions;
mod footnotes;
mod groups;
mod marks;
mod text;
mod typed;

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use super::mask::{Line, Mark, Masked, Quoted};
use super::scripts::joins;
use super::starts::{self, HtmlEnd};
use super::{
    Attributes, Directive, DirectiveId, DirectiveKind, Document, FrontMatter, Node, NodeKind,
    OPTIONS, Typed, TypedTable, headers, too_deep,
};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile, Span};
use footnotes::Footnotes;
use typed::Transcript;

/// A node whose end has not come yet.
struct Frame {
    node: Node,
    /// Set if the node is a heading that stands for one of our blocks.
    line: Option<(Box<Line>, Option<DirectiveId>)>,
    from: typed::Position,
    opener: Opener,
}

/// What must end a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    Markdown,
    Span,
    Fence,
    /// A fence whose blocks are not published.
    HiddenFence,
}

struct Builder<'a> {
    file: &'a SourceFile,
    masked: &'a Excerpt,
    marks: VecDeque<Mark>,
    quoted: Vec<Quoted>,
    frames: Vec<Frame>,
    document: Document,
    diagnostics: Vec<Diagnostic>,
    transcript: Transcript,
    /// The body of the table that is open.
    rows: Vec<Vec<Typed>>,
    /// The statements whose one checked formula is still to come.
    awaiting_formula: HashSet<DirectiveId>,
    footnotes: Footnotes,
    /// Definitions for the notes that were written in the line.
    inline_notes: Vec<Node>,
    is_notebook: bool,
    nesting: usize,
    is_too_deep: bool,
}

pub fn build(masked: Masked, front: FrontMatter, nesting: usize) -> (Document, Vec<Diagnostic>) {
    let has_signs = masked.is_foreign || masked.is_notebook || !front.extra.is_empty();
    let is_guest = masked.origin.is_guest && (has_signs || masked.origin.dialect.is_some());
    let Masked { file, text, marks, quoted, diagnostics, is_notebook, .. } = masked;
    let mut builder = Builder {
        file,
        masked: &text,
        marks: marks.into(),
        quoted,
        frames: Vec::new(),
        document: Document {
            file: file.id,
            front,
            body: Vec::new(),
            directives: Vec::new(),
            is_guest,
        },
        diagnostics,
        transcript: Transcript::default(),
        rows: Vec::new(),
        awaiting_formula: HashSet::new(),
        footnotes: Footnotes::default(),
        inline_notes: Vec::new(),
        is_notebook,
        nesting,
        is_too_deep: false,
    };
    for (event, range) in Parser::new_ext(&text.text, OPTIONS).into_offset_iter() {
        builder.event(event, range);
        if builder.is_too_deep {
            builder.marks.clear();
            break;
        }
    }
    builder.lose_marks_before(usize::MAX);
    while !builder.frames.is_empty() {
        builder.close_unfinished();
        builder.close();
    }
    lead_with_title(&mut builder.document.body);
    builder.document.body.append(&mut builder.inline_notes);
    let Builder { document, mut diagnostics, footnotes, is_too_deep, .. } = builder;
    if !is_too_deep {
        footnotes.check(file, &document.directives, &mut diagnostics);
    }
    (document, diagnostics)
}

impl Builder<'_> {
    fn event(&mut self, event: Event, range: Range<usize>) {
        let span = self.span(range.clone());
        match event {
            Event::Start(tag) => self.start(tag.into_static(), span),
            Event::End(_) => {
                self.close_unfinished();
                self.close();
            }
            Event::Text(text) if self.top_is(|tag| matches!(tag, Tag::CodeBlock(_))) => {
                self.code_line(&text, span);
            }
            Event::Text(text) => self.text(&text, range, false),
            Event::Html(html) => self.text(&html, range, true),
            Event::InlineHtml(html) => self.piece(&html, range, true),
            Event::Code(code) => {
                self.transcript.push(&code);
                self.leaf(span, NodeKind::Code(code.into_string()));
            }
            Event::SoftBreak
                if joins(&self.masked.text[..range.start], &self.masked.text[range.end..]) => {}
            Event::SoftBreak => self.gap(span, NodeKind::SoftBreak),
            Event::HardBreak => self.gap(span, NodeKind::HardBreak),
            Event::Rule => self.gap(span, NodeKind::Rule),
            Event::TaskListMarker(done) => self.leaf(span, NodeKind::TaskMarker(done)),
            Event::FootnoteReference(label) => {
                let label = footnotes::normal_label(&label);
                if !self.is_inside(|tag| matches!(tag, Tag::Image { .. })) {
                    self.footnotes.refer(label.clone());
                }
                self.leaf(span, NodeKind::FootnoteReference(label));
            }
            // pulldown-cmark's own maths is switched off.
            Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        self.file.span(self.masked.span(range).range())
    }

    fn top_is(&self, wanted: impl Fn(&Tag) -> bool) -> bool {
        self.frames
            .last()
            .is_some_and(|top| matches!(&top.node.kind, NodeKind::Element(tag) if wanted(tag)))
    }

    fn is_inside(&self, wanted: impl Fn(&Tag) -> bool) -> bool {
        self.frames
            .iter()
            .any(|frame| matches!(&frame.node.kind, NodeKind::Element(tag) if wanted(tag)))
    }

    fn siblings(&mut self) -> &mut Vec<Node> {
        self.frames.last_mut().map_or(&mut self.document.body, |top| &mut top.node.children)
    }

    fn leaf(&mut self, span: Span, kind: NodeKind) {
        self.siblings().push(Node::new(span, kind, Vec::new()));
    }

    fn gap(&mut self, span: Span, kind: NodeKind) {
        self.transcript.push(" ");
        self.leaf(span, kind);
    }

    fn open(&mut self, node: Node, opener: Opener) {
        let span = node.span;
        if self.frames.len() >= self.nesting && !std::mem::replace(&mut self.is_too_deep, true) {
            self.diagnostics.push(too_deep(Span { end: span.start, ..span }, self.nesting));
        }
        self.frames.push(Frame { node, line: None, from: self.transcript.position(), opener });
    }

    fn start(&mut self, mut tag: Tag<'static>, span: Span) {
        match &mut tag {
            Tag::Item if definitions::has_colon(self.file, span) => {
                tag = Tag::DefinitionListDefinition;
            }
            Tag::Table(_) => self.rows.clear(),
            Tag::TableRow => self.rows.push(Vec::new()),
            Tag::FootnoteDefinition(label) => {
                *label = footnotes::normal_label(label).into();
                self.footnotes.open(label, span);
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if headers::is_ours(info) => {
                let error = Diagnostic::error(span, "this block would never run");
                self.diagnostics.push(error.help("put a blank line before it"));
            }
            _ => {}
        }
        if tag == Tag::Strikethrough {
            self.transcript.part();
        }
        if !is_inline(&tag) {
            self.transcript.push(" ");
        }
        let is_captioned = self.is_notebook && matches!(tag, Tag::Image { .. });
        let mut node = Node::new(span, NodeKind::Element(tag), Vec::new());
        node.attributes =
            is_captioned.then(|| Box::new(Attributes { is_captioned, ..Attributes::default() }));
        self.open(node, Opener::Markdown);
    }

    /// Ends the spans and statements that the element around them has outlasted.
    fn close_unfinished(&mut self) {
        while let Some(Frame { node, opener, .. }) = self.frames.last() {
            let (message, help) = match (opener, &node.kind) {
                (Opener::Markdown, _) => break,
                (Opener::Fence, _) if self.file.text[node.span.range()].starts_with('\\') => (
                    "this environment is never closed",
                    "end it with its `\\end`, in the same quote or list item",
                ),
                (Opener::Fence, NodeKind::Statement(_)) => (
                    "this statement is never closed",
                    "end it with a line of `:::`, in the same quote or list item",
                ),
                (Opener::Fence | Opener::HiddenFence, _) => (
                    "this block is never closed",
                    "end it with a line of `:::`, in the same quote or list item",
                ),
                (Opener::Span, _) => (
                    "this span overlaps emphasis, a link or a table cell",
                    "put one wholly inside the other",
                ),
            };
            if !self.is_too_deep {
                self.diagnostics.push(Diagnostic::error(node.span, message).help(help));
            }
            self.close();
        }
    }

    fn close(&mut self) {
        let Some(Frame { mut node, line, from, opener }) = self.frames.pop() else { return };
        if let Some((line, directive)) = line {
            return self.close_line(*line, directive, node);
        }
        match &node.kind {
            NodeKind::Checked(id) => {
                if let DirectiveKind::Checked { typed, .. } =
                    &mut self.document.directives[id.0].kind
                {
                    *typed = self.transcript.typed(from, &node, self.file);
                }
            }
            NodeKind::Statement(statement) => {
                if let Some(DirectiveId(id)) = statement.claim
                    && let DirectiveKind::Statement(check) = &mut self.document.directives[id].kind
                {
                    check.text = self.transcript.report(from);
                }
            }
            NodeKind::Element(Tag::TableCell) => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(self.transcript.typed(from, &node, self.file));
                }
            }
            NodeKind::Element(Tag::Paragraph) if opens_with_block_tag(&node) => {
                node.kind = NodeKind::Element(Tag::HtmlBlock);
            }
            NodeKind::Element(Tag::Table(_)) => self.give_table_to_statement(node.span),
            NodeKind::Element(Tag::FootnoteDefinition(name)) if opener == Opener::Span => {
                self.transcript.rewind(from);
                self.leaf(node.span, NodeKind::FootnoteReference(name.to_string()));
                groups::make_paragraphs(&mut node);
                return self.inline_notes.push(node);
            }
            _ if opener == Opener::HiddenFence => self.hide(&mut node),
            NodeKind::Aside(_) | NodeKind::Division => groups::make_paragraphs(&mut node),
            NodeKind::Figure { .. } => groups::find_caption(&mut node),
            NodeKind::Element(Tag::FootnoteDefinition(_)) => self.footnotes.close(),
            NodeKind::Element(Tag::Strikethrough) => self.transcript.part(),
            NodeKind::Element(Tag::List(None)) => {
                return groups::keep_items(node, self.siblings());
            }
            _ => {}
        }
        self.siblings().push(node);
    }

    /// That of the innermost open statement.
    fn innermost_claim(&self) -> Option<DirectiveId> {
        let innermost = self.frames.iter().rev().find_map(|frame| match &frame.node.kind {
            NodeKind::Statement(statement) => Some(statement.claim),
            _ => None,
        });
        innermost.flatten()
    }

    fn give_table_to_statement(&mut self, span: Span) {
        if let Some(DirectiveId(id)) = self.innermost_claim()
            && let DirectiveKind::Statement(check) = &mut self.document.directives[id].kind
        {
            check.tables.push(TypedTable { span, rows: std::mem::take(&mut self.rows) });
        }
    }

    fn directive(&mut self, span: Span, kind: DirectiveKind) -> DirectiveId {
        if self.is_inside(|tag| matches!(tag, Tag::Image { .. })) {
            let error =
                Diagnostic::error(span, "a directive cannot stand in an image's description");
            self.diagnostics.push(error.help("move it into the text"));
        }
        self.document.directives.push(Directive { span, kind });
        DirectiveId(self.document.directives.len() - 1)
    }
}

/// A heading that only comments come before still opens the page.
fn lead_with_title(body: &mut [Node]) {
    let is_comment = |node: &Node| match (&node.kind, &node.children[..]) {
        (NodeKind::Element(Tag::HtmlBlock), lines @ [first, ..]) => {
            matches!(&first.kind, NodeKind::Html(html) if html.trim_start().starts_with("<!--"))
                && matches!(&lines[lines.len() - 1].kind, NodeKind::Html(html) if html.trim_end().ends_with("-->"))
        }
        _ => false,
    };
    if let Some(first) = body.iter().position(|node| !is_comment(node))
        && let NodeKind::Element(Tag::Heading { level: HeadingLevel::H1, .. }) = body[first].kind
    {
        body[..=first].rotate_right(1);
    }
}

/// Such a tag was masked, since it holds Markdown.
fn opens_with_block_tag(paragraph: &Node) -> bool {
    paragraph.children.first().is_some_and(|first| {
        matches!(&first.kind, NodeKind::Html(tag) if starts::html_block(tag) == Some(HtmlEnd::BlankLine))
    })
}

fn is_inline(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
    )
}
