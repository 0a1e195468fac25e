//! Formulas and statements, and which of them are claims.

use pulldown_cmark::Tag;

use super::{Builder, Frame, Opener};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::essay::divs::StatementHeader;
use crate::essay::headers::{CheckHeader, FormulaHeader};
use crate::essay::mask::{Line, MarkKind, SpanRole};
use crate::essay::tex::Formula;
use crate::essay::{
    DirectiveId, DirectiveKind, FormulaCheck, Label, Math, MathRole, Node, NodeKind,
    StatementCheck, StatementKind,
};

impl Builder<'_> {
    pub(super) fn math(&mut self, formula: Formula, span: Span) -> NodeKind {
        let from = self.transcript.position();
        self.transcript.push_formula(&formula);
        let Formula { tex, display, header, directives } = formula;
        let FormulaHeader { label, is_given, check } = header;
        let label = label.or_else(|| display.then(|| self.take_equation_label()).flatten());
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
        if let Some(owner) = self.enclosing_claim().filter(|id| self.awaiting_formula.contains(id))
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

    /// That of the statement that a formula here stands in, and in no note or other block of it.
    fn enclosing_claim(&self) -> Option<DirectiveId> {
        let is_note =
            |node: &Node| matches!(node.kind, NodeKind::Element(Tag::FootnoteDefinition(_)));
        let encloses = |frame: &&Frame| match frame.opener {
            Opener::Markdown => false,
            Opener::Span => is_note(&frame.node),
            Opener::Fence | Opener::HiddenFence => true,
        };
        match &self.frames.iter().rfind(encloses)?.node.kind {
            NodeKind::Statement(statement) => statement.claim,
            _ => None,
        }
    }

    /// The label of Quarto's `::: {#eq-name}`, for the first formula in it.
    fn take_equation_label(&mut self) -> Option<Label> {
        let group = &mut self.frames.iter_mut().rfind(|frame| frame.opener == Opener::Fence)?.node;
        let attributes =
            group.attributes.as_mut().filter(|_| matches!(group.kind, NodeKind::Division))?;
        attributes.label.take_if(|label| label.name.starts_with("eq-"))
    }

    /// Whether the statement that opens here holds just one checked formula of its own.
    fn holds_one_checked_formula(&self) -> bool {
        let mut depth = 0;
        let mut count = 0;
        // Whether each open span is a note.
        let mut spans = Vec::new();
        // The statement's name comes before its body.
        let body = self.marks.iter().skip_while(|mark| !matches!(mark.kind, MarkKind::CloseLine));
        for mark in body {
            let mut formula = None;
            match &mark.kind {
                MarkKind::Math(math) => formula = Some(&**math),
                MarkKind::OpenSpan { role, .. } => spans.push(matches!(role, SpanRole::Note)),
                MarkKind::CloseSpan => _ = spans.pop(),
                MarkKind::OpenLine(line) => match &**line {
                    Line::Formula(math) => formula = Some(math),
                    Line::Close if depth == 0 => break,
                    Line::Close => depth -= 1,
                    Line::OpenStatement { .. } | Line::OpenGroup(_) => depth += 1,
                    _ => {}
                },
                _ => {}
            }
            let is_checked = formula.is_some_and(|each| each.header.check.is_some());
            count += usize::from(is_checked && depth == 0 && !spans.contains(&true));
        }
        count == 1
    }

    pub(super) fn claim(
        &mut self,
        span: Span,
        header: &StatementHeader,
        check: Option<Excerpt>,
    ) -> Option<DirectiveId> {
        use StatementKind::{Claim, Conjecture, Corollary, Lemma, Proposition, Theorem};
        // One step of a proof is not the proof.
        let takes_formula =
            check.is_none() && !header.kind.is_argument() && self.holds_one_checked_formula();
        let is_checked = check.is_some() || takes_formula;
        if let Some(expect) = header.expect_refuted.filter(|_| !is_checked) {
            let error = Diagnostic::error(expect, "a statement with no `check` cannot be refuted");
            self.diagnostics.push(error.help("add a `check` block that is false"));
        }
        if !is_checked
            && !matches!(
                header.kind,
                Claim | Theorem | Lemma | Proposition | Corollary | Conjecture
            )
        {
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
}
