//! Turns each mark back into what it stands for.

use pulldown_cmark::Tag;

use super::{Builder, Frame, Opener};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::essay::divs::StatementHeader;
use crate::essay::mask::{Line, Mark, MarkKind, SpanCheck, SpanRole};
use crate::essay::{Attributes, DirectiveId, DirectiveKind, Node, NodeKind, Statement, Typed};

impl Builder<'_> {
    pub(super) fn mark(&mut self, Mark { span, kind, .. }: Mark) {
        let source = self.file.text.get(span.range()).unwrap_or_default();
        match kind {
            MarkKind::Literal(character) => self.literal(&character.to_string(), span),
            MarkKind::Math(formula) => {
                let math = self.math(*formula, span);
                self.leaf(span, math);
            }
            MarkKind::Fill(fill) => {
                self.transcript.push_fill(source);
                let id = self.directive(span, *fill);
                self.leaf(span, NodeKind::Fill(id));
            }
            MarkKind::Reference(_) | MarkKind::Citation(_)
                if self.is_inside(|tag| matches!(tag, Tag::Link { .. })) =>
            {
                self.literal(source, span);
            }
            MarkKind::Reference(name) => {
                self.transcript.push(source);
                self.leaf(span, NodeKind::Reference(name));
            }
            MarkKind::Citation(cites) => {
                self.transcript.push(source);
                self.leaf(span, NodeKind::Citation(cites));
            }
            MarkKind::Leaf(node) => {
                match &node.kind {
                    NodeKind::Html(html) => self.transcript.push_html(html),
                    _ => self.transcript.push(source),
                }
                self.siblings().push(*node);
            }
            MarkKind::Attributes(attributes) => self.attach(attributes, source, span),
            MarkKind::OpenSpan { whole, role } => self.open_span(whole, role),
            MarkKind::CloseSpan => {
                // Otherwise the span stays open, and is reported when its element ends.
                if self.frames.last().is_some_and(|top| top.opener == Opener::Span) {
                    self.close();
                }
            }
            MarkKind::OpenLine(line) => self.open_line(line, span),
            MarkKind::CloseLine | MarkKind::Private | MarkKind::Rewritten(_) => {}
        }
    }

    fn open_span(&mut self, whole: Span, role: SpanRole) {
        let mut node = Node::new(whole, NodeKind::Span, Vec::new());
        match role {
            SpanRole::Check(check) => {
                let SpanCheck { code, rough } = *check;
                let typed =
                    Typed { text: String::new(), span: whole, is_tex: false, runs: Vec::new() };
                let id = self.directive(whole, DirectiveKind::Checked { code, typed, rough });
                node.kind = NodeKind::Checked(id);
            }
            SpanRole::Given => node.kind = NodeKind::Given,
            SpanRole::Highlight => node.kind = NodeKind::Highlight,
            SpanRole::Note => {
                let name = format!("inline-note-{}", whole.start);
                node.kind = NodeKind::Element(Tag::FootnoteDefinition(name.into()));
            }
            SpanRole::Plain(attributes) => node.attributes = Some(attributes),
        }
        self.open(node, Opener::Span);
    }

    /// Gives attributes to what stands before them. After plain text they are text too.
    fn attach(&mut self, mut attributes: Box<Attributes>, source: &str, span: Span) {
        let in_paragraph = self.top_is(|tag| matches!(tag, Tag::Paragraph));
        let siblings = self.siblings();
        let is_caption = siblings.first().is_some_and(|first| {
            matches!(&first.kind, NodeKind::Text(text) if text.starts_with(':') || text.starts_with("Table:"))
        });
        let owner = match siblings.last_mut() {
            Some(last) if matches!(last.kind, NodeKind::Element(Tag::Image { .. })) => Some(last),
            _ if is_caption && in_paragraph => self.frames.last_mut().map(|top| &mut top.node),
            Some(Node {
                kind: NodeKind::Element(Tag::Link { .. }) | NodeKind::Code(_), ..
            }) => return,
            _ => None,
        };
        let Some(owner) = owner else { return self.literal(source, span) };
        attributes.is_captioned |= owner.attributes.as_ref().is_some_and(|old| old.is_captioned);
        owner.attributes = Some(attributes);
    }

    /// Reports the marks that Markdown has dropped, or has put in code, a tag or an address.
    pub(super) fn lose_marks_before(&mut self, at: usize) {
        while let Some(Mark { span, kind, .. }) = self.marks.pop_front_if(|mark| mark.at < at) {
            let (span, what) = match kind {
                MarkKind::Literal(_) | MarkKind::CloseSpan | MarkKind::CloseLine => continue,
                MarkKind::Private | MarkKind::Rewritten(_) => continue,
                MarkKind::Leaf(_) => (span, "link"),
                MarkKind::Attributes(_) => (span, "list of attributes"),
                MarkKind::Math(_) => (span, "formula"),
                MarkKind::Reference(_) | MarkKind::Citation(_) => (span, "reference"),
                MarkKind::OpenSpan { whole, role: SpanRole::Check(_) | SpanRole::Given } => {
                    (whole, "directive")
                }
                MarkKind::OpenSpan { whole, .. } => (whole, "span"),
                MarkKind::Fill(_) => (span, "directive"),
                MarkKind::OpenLine(_) => (span, "block"),
            };
            self.lose(span, what);
        }
    }

    pub(super) fn lose(&mut self, span: Span, what: &str) {
        let error = Diagnostic::error(span, format!("this {what} stands where Markdown drops it"));
        let help =
            "look for a table row with more cells than its header, or a link or tag around it";
        self.diagnostics.push(error.help(help));
    }

    fn literal(&mut self, text: &str, span: Span) {
        self.transcript.push(text);
        self.append_text(text, span);
    }

    /// A block's directive is listed now, so that it comes before those in its caption.
    fn open_line(&mut self, mut line: Box<Line>, span: Span) {
        if !self.top_is(|tag| matches!(tag, Tag::Heading { .. })) || !self.siblings().is_empty() {
            return self.lose(span, "block");
        }
        let directive = match line.as_mut() {
            Line::Block { opening, header, code } => {
                let code = std::mem::replace(code, Excerpt::new(span.file, 0, ""));
                Some(self.directive(*opening, DirectiveKind::Block { code, setup: header.setup }))
            }
            Line::OpenStatement { header, check } => self.claim(span, header, check.take()),
            _ => None,
        };
        if let Some(top) = self.frames.last_mut() {
            top.node.span = span;
            top.line = Some((line, directive));
        }
    }

    pub(super) fn close_line(&mut self, line: Line, directive: Option<DirectiveId>, heading: Node) {
        let Node { span, children, .. } = heading;
        match (line, directive) {
            (Line::Title, _) => self.document.front.title = Some(children),
            (Line::Description, _) => self.document.front.description = Some(children),
            (Line::Block { header, .. }, Some(directive)) => {
                let (label, show, wide) = (header.label, header.show, header.wide);
                let kind = NodeKind::Block { directive, label, show, wide, cover: header.cover };
                self.siblings().push(Node::new(span, kind, children));
            }
            (Line::Formula(formula), _) => {
                let children = vec![Node::new(span, self.math(formula, span), children)];
                let kind = NodeKind::Element(Tag::Paragraph);
                self.siblings().push(Node::new(span, kind, children));
            }
            (Line::OpenStatement { header, .. }, claim) => {
                let StatementHeader { kind, label, uses, .. } = header;
                let statement = Statement { kind, label, name: children, uses, claim };
                self.transcript.push(" ");
                let kind = NodeKind::Statement(Box::new(statement));
                self.open(Node::new(span, kind, Vec::new()), Opener::Fence);
            }
            (Line::OpenGroup(group), _) => self.open_group(span, group, children),
            (Line::Aside { aside, has_title }, _) => {
                self.start_aside(span, aside, has_title.then_some(children));
            }
            (Line::Close, _) => self.close_fence(span),
            (Line::Leaf(node), _) => self.siblings().push(node),
            (Line::Contents, _) => _ = self.document.front.toc.get_or_insert(true),
            (Line::Block { .. } | Line::Nothing, _) => {}
        }
    }

    fn close_fence(&mut self, fence: Span) {
        match self.frames.last_mut() {
            Some(Frame { node, opener: Opener::Fence | Opener::HiddenFence, .. }) => {
                node.span = node.span.to(fence);
                self.close();
            }
            _ => {
                let closer = self.file.text[fence.range()].trim();
                let closer = if closer.starts_with(':') { ":::" } else { closer };
                let error =
                    Diagnostic::error(fence, format!("this `{closer}` closes no statement"));
                let help = "a statement opens with a line such as `::: {.claim}`, \
                    and closes in the same quote or list item";
                self.diagnostics.push(error.help(help));
            }
        }
    }
}
