//! Turns each mark back into what it stands for.

use pulldown_cmark::Tag;

use super::{Builder, Frame};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::essay::headers::{CheckHeader, FormulaHeader, StatementHeader};
use crate::essay::mask::{Line, Mark, MarkKind, SpanCheck};
use crate::essay::tex::Formula;
use crate::essay::{
    DirectiveId, DirectiveKind, FormulaCheck, Label, Math, MathRole, Node, NodeKind, Statement,
    StatementCheck, StatementKind, Typed,
};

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
                if self.is_inside(|tag| matches!(tag, Tag::Link { .. } | Tag::Image { .. })) =>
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
            MarkKind::OpenSpan { whole, check: None } => self.open(whole, NodeKind::Given),
            MarkKind::OpenSpan { whole, check: Some(check) } => {
                let SpanCheck { code, rough } = *check;
                let typed =
                    Typed { text: String::new(), span: whole, is_tex: false, runs: Vec::new() };
                let id = self.directive(whole, DirectiveKind::Checked { code, typed, rough });
                self.open(whole, NodeKind::Checked(id));
            }
            MarkKind::CloseSpan => {
                // Otherwise the span stays open, and is reported when its element ends.
                let top = self.frames.last().map(|top| &top.node.kind);
                if matches!(top, Some(NodeKind::Checked(_) | NodeKind::Given)) {
                    self.close();
                }
            }
            MarkKind::OpenLine(line) => self.open_line(line, span),
            MarkKind::CloseLine | MarkKind::Private => {}
        }
    }

    /// Reports the marks that Markdown has dropped, or has put in code, a tag or an address.
    pub(super) fn lose_marks_before(&mut self, at: usize) {
        while let Some(Mark { span, kind, .. }) = self.marks.pop_front_if(|mark| mark.at < at) {
            let (span, what) = match kind {
                MarkKind::Literal(_) | MarkKind::CloseSpan | MarkKind::CloseLine => continue,
                MarkKind::Private => continue,
                MarkKind::Math(_) => (span, "formula"),
                MarkKind::Reference(_) | MarkKind::Citation(_) => (span, "reference"),
                MarkKind::OpenSpan { whole, .. } => (whole, "directive"),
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

    fn math(&mut self, formula: Formula, span: Span) -> NodeKind {
        let from = self.transcript.position();
        self.transcript.push_formula(&formula);
        let Formula { tex, display, header, directives } = formula;
        let FormulaHeader { label, is_given, check } = header;
        let uses = check.as_ref().map(|check| check.uses.clone()).unwrap_or_default();
        let role = match check {
            Some(check) => {
                let text = self.transcript.report(from);
                self.checked_formula(span, &tex, label.as_ref(), check, text)
            }
            None if is_given => MathRole::Given,
            None => MathRole::Unmarked,
        };
        let directives = directives
            .into_iter()
            .map(|(range, kind)| (range.clone(), self.directive(tex.span(range), kind)))
            .collect();
        NodeKind::Math(Math { tex, display, directives, label, role, uses })
    }

    fn checked_formula(
        &mut self,
        span: Span,
        tex: &Excerpt,
        label: Option<&Label>,
        header: CheckHeader,
        text: String,
    ) -> MathRole {
        let id = label.map(|label| label.name.clone());
        let uses = header.uses.into_iter().map(|label| label.name);
        let formula = FormulaCheck { tex: tex.clone(), clauses: header.clauses, id: id.clone() };
        if let Some(owner) = self.innermost_claim().filter(|id| self.awaiting_formula.contains(id))
            && let DirectiveKind::Statement(check) = &mut self.document.directives[owner.0].kind
        {
            check.id = check.id.take().or(id);
            check.formula = Some(formula);
            check.uses.extend(uses);
            check.expect_refuted |= header.expect_refuted;
            self.awaiting_formula.remove(&owner);
            return MathRole::Formal(owner);
        }
        let check = StatementCheck {
            id,
            text,
            check: None,
            formula: Some(formula),
            expect_refuted: header.expect_refuted,
            uses: uses.collect(),
            tables: Vec::new(),
        };
        MathRole::Claim(self.directive(span, DirectiveKind::Statement(check)))
    }

    /// Whether the statement that opens here holds just one checked formula, outside any other.
    fn holds_one_checked_formula(&self) -> bool {
        let mut depth = 0;
        let mut count = 0;
        // The statement's name comes before its body.
        let body = self.marks.iter().skip_while(|mark| !matches!(mark.kind, MarkKind::CloseLine));
        for mark in body {
            let formula = match &mark.kind {
                MarkKind::Math(formula) => Some(&**formula),
                MarkKind::OpenLine(line) => match &**line {
                    Line::Formula(formula) => Some(formula),
                    Line::CloseStatement if depth == 0 => break,
                    other => {
                        depth += i32::from(matches!(other, Line::OpenStatement { .. }));
                        depth -= i32::from(matches!(other, Line::CloseStatement));
                        None
                    }
                },
                _ => None,
            };
            count +=
                usize::from(depth == 0 && formula.is_some_and(|each| each.header.check.is_some()));
        }
        count == 1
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

    fn claim(
        &mut self,
        span: Span,
        header: &StatementHeader,
        check: Option<Excerpt>,
    ) -> Option<DirectiveId> {
        use StatementKind::{Definition, Example, Proof, Remark};
        // One step of a proof is not the proof.
        let takes_formula =
            check.is_none() && header.kind != Proof && self.holds_one_checked_formula();
        let is_checked = check.is_some() || takes_formula;
        if let Some(expect) = header.expect_refuted.filter(|_| !is_checked) {
            let error = Diagnostic::error(expect, "a statement with no `check` cannot be refuted");
            self.diagnostics.push(error.help("add a `check` block that is false"));
        }
        if !is_checked && matches!(header.kind, Definition | Example | Remark | Proof) {
            return None;
        }
        let check = StatementCheck {
            id: header.label.as_ref().map(|label| label.name.clone()),
            text: String::new(),
            expect_refuted: header.expect_refuted.is_some() && is_checked,
            check,
            formula: None,
            uses: header.uses.iter().map(|label| label.name.clone()).collect(),
            tables: Vec::new(),
        };
        let id = self.directive(span, DirectiveKind::Statement(check));
        self.awaiting_formula.extend(takes_formula.then_some(id));
        Some(id)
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
                self.open(span, NodeKind::Statement(Box::new(statement)));
            }
            (Line::Aside { default_title }, _) => self.start_aside(span, children, default_title),
            (Line::CloseStatement, _) => self.close_statement(span),
            (Line::Block { .. } | Line::Nothing, _) => {}
        }
    }

    fn close_statement(&mut self, fence: Span) {
        match self.frames.last_mut() {
            Some(Frame { node: Node { kind: NodeKind::Statement(_), span, .. }, .. }) => {
                *span = span.to(fence);
                self.close();
            }
            _ => {
                let error = Diagnostic::error(fence, "this `:::` closes no statement");
                let help = "a statement opens with a line such as `::: {.claim}`, \
                    and closes in the same quote or list item";
                self.diagnostics.push(error.help(help));
            }
        }
    }
}
