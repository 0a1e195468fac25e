//! Goes through all that a reader sees of a page.

use pulldown_cmark::{LinkType, Tag};
use rustc_hash::FxHashSet;

use super::Passage;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile, Span};
use crate::book::captions::{self, Part};
use crate::essay::{Cite, DirectiveId, DirectiveKind, Document, Math, Node, NodeKind};

/// `is_checked_value` says whether a span was compared as a value, and not checked as a phrase, or
/// whether a statement's tables were compared cell by cell.
pub fn passages<'a>(
    document: &'a Document,
    file: &SourceFile,
    limits: &Limits,
    is_checked_value: &dyn Fn(DirectiveId) -> bool,
) -> Vec<Passage<'a>> {
    let mut walk = Walk {
        document,
        file,
        limits,
        is_checked_value,
        backed_tables: FxHashSet::default(),
        passage: Passage::default(),
        done: Vec::new(),
    };
    let front = &document.front;
    for nodes in front.title.iter().chain(&front.description).chain([&document.body]) {
        walk.block(nodes);
    }
    walk.done
}

struct Walk<'a, 'b> {
    document: &'a Document,
    file: &'b SourceFile,
    limits: &'b Limits,
    is_checked_value: &'b dyn Fn(DirectiveId) -> bool,
    backed_tables: FxHashSet<Span>,
    passage: Passage<'a>,
    done: Vec<Passage<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// No number or pattern runs into a block, or out of it.
    fn block(&mut self, nodes: &'a [Node]) {
        self.end_passage();
        self.inline(nodes);
        self.end_passage();
    }

    fn inline(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            self.node(node);
        }
    }

    fn node(&mut self, Node { span, kind, children, .. }: &'a Node) {
        match kind {
            NodeKind::Text(text) => self.passage.text(text, *span),
            NodeKind::Html(html) => self.passage.html(html, *span),
            NodeKind::SoftBreak | NodeKind::HardBreak => self.passage.text(" ", *span),
            NodeKind::Math(math) if math.display => {
                self.passage.gap(*span);
                self.math(math);
                self.passage.gap(*span);
            }
            NodeKind::Math(math) => self.math(math),
            NodeKind::Fill(id) => self.passage.value(*id, *span, None),
            NodeKind::Checked(id) if (self.is_checked_value)(*id) => {
                self.passage.value(*id, *span, None)
            }
            NodeKind::Checked(_) | NodeKind::Span | NodeKind::Highlight => self.inline(children),
            // The name of a page is no claim, but words of the author's own may be.
            NodeKind::WikiLink(link) if !link.has_alias || link.text == link.page => {
                self.passage.exempt(*span)
            }
            NodeKind::WikiLink(_) => self.inline(children),
            NodeKind::Aside(_) | NodeKind::Figure { .. } | NodeKind::Title | NodeKind::Division => {
                self.block(children)
            }
            NodeKind::Given => {
                let was_given = self.passage.set_given(true, *span);
                self.inline(children);
                self.passage.set_given(was_given, *span);
            }
            NodeKind::Block { directive, .. } => {
                self.block(children);
                self.captions_in_code(*directive);
            }
            NodeKind::Statement(statement) => {
                if let Some(id) = statement.claim.filter(|id| (self.is_checked_value)(*id))
                    && let DirectiveKind::Statement(check) = &self.document.directives[id.0].kind
                {
                    self.backed_tables.extend(check.tables.iter().map(|table| table.span));
                }
                self.block(&statement.name);
                self.block(children);
            }
            NodeKind::Element(tag) => self.element(tag, *span, children),
            NodeKind::FootnoteReference(_) | NodeKind::TaskMarker(_) => self.passage.gap(*span),
            NodeKind::Code(_) | NodeKind::Rule | NodeKind::Reference(_) => {
                self.passage.exempt(*span);
            }
            NodeKind::Citation(cites) => {
                self.passage.exempt(*span);
                cites.iter().for_each(|cite| self.cite(cite));
            }
        }
    }

    /// The words around a key are passages of their own, and the sentence goes on after them.
    fn cite(&mut self, cite: &'a Cite) {
        let sentence = self.passage.take();
        self.passage.cite = Some(cite);
        self.block(&cite.prefix);
        self.block(&cite.suffix);
        self.passage = sentence;
    }

    fn captions_in_code(&mut self, block: DirectiveId) {
        let DirectiveKind::Block { code, .. } = &self.document.directives[block.0].kind else {
            return;
        };
        for caption in captions::in_block(code, self.limits) {
            for part in caption {
                match part {
                    Part::Typed(text, span) => self.passage.text(&text, span),
                    Part::Computed(span) => self.passage.backed(span),
                }
            }
            self.end_passage();
        }
    }

    fn element(&mut self, tag: &Tag, span: Span, children: &'a [Node]) {
        match tag {
            Tag::CodeBlock(_)
            | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => {
                self.passage.exempt(span);
            }
            Tag::Emphasis | Tag::Strong | Tag::Link { .. } => self.inline(children),
            Tag::Heading { .. } => {
                self.end_passage();
                self.passage.is_heading = true;
                self.inline(children);
                self.end_passage();
            }
            Tag::Strikethrough => {
                self.passage.gap(span);
                self.inline(children);
                self.passage.gap(span);
            }
            // An image's title is its caption.
            Tag::Image { title, .. } => {
                let source = self.file.text.get(span.range()).unwrap_or_default();
                let start = source.rfind(&**title).map(|at| span.start as usize + at);
                self.block(children);
                let place = start.map_or(span, |start| self.file.span(start..start + title.len()));
                self.passage.text(title, place);
                self.end_passage();
            }
            Tag::Table(_) if self.backed_tables.contains(&span) => {
                self.block(children.get(..1).unwrap_or_default());
            }
            _ => self.block(children),
        }
    }

    fn math(&mut self, math: &'a Math) {
        let start = self.passage.text.len();
        let mut done = 0;
        for (range, id) in &math.directives {
            self.passage.tex(&math.tex, done..range.start);
            match &self.document.directives[id.0].kind {
                DirectiveKind::Checked { typed, .. } if !(self.is_checked_value)(*id) => {
                    let text = self.file.text.get(typed.span.range()).unwrap_or(&typed.text);
                    let tex = Excerpt::new(self.file.id, typed.span.start as usize, text);
                    self.passage.tex(&tex, 0..text.len());
                }
                _ => {
                    let around = [&math.tex.text[..range.start], &math.tex.text[range.end..]];
                    self.passage.value(*id, math.tex.span(range.clone()), Some(around));
                }
            }
            done = range.end;
        }
        self.passage.tex(&math.tex, done..math.tex.text.len());
        self.passage.formulas.push((start..self.passage.text.len(), math));
    }

    fn end_passage(&mut self) {
        self.done.extend(Some(self.passage.take()).filter(|passage| !passage.text.is_empty()));
    }
}
