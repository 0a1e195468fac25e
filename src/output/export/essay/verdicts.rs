//! Statements, and verdicts in words.

use super::Layout;
use crate::base::source::Span;
use crate::book::Verdict;
use crate::book::ledger::{VERDICTS, detail};
use crate::book::outline::Reading;
use crate::book::phrase::Phrase;
use crate::essay::{self, DirectiveId, Node};
use crate::output::export::tree::{Block, Inline, Statement, Style};

impl<'a> Layout<'a> {
    pub fn statement(
        &mut self,
        statement: &'a essay::Statement,
        node: &'a Node,
    ) -> Option<Block<'a>> {
        let chapter = self.chapter;
        let &Reading::Statement(index) = chapter.outline.reading(node)? else { return None };
        let labels = self.export.labels();
        let premises = &chapter.outline.statements[index];
        let claim = statement.claim.and_then(|id| chapter.page.claim(id));
        let detail = claim.map(|claim| detail(claim, Some(premises), labels)).unwrap_or_default();
        Some(Block::Statement(Box::new(Statement {
            kind: statement.kind,
            name: &premises.name,
            heading: &labels[&format!("{:?}", statement.kind).to_lowercase()],
            anchor: &premises.anchor,
            is_labelled: statement.label.is_some(),
            title: self.inlines(&statement.name),
            verdict: claim.map(|claim| labels.verdict(claim.verdict).into()),
            body: self.blocks(&node.children),
            standing: self.standing(&detail, Some(index), node.span),
            span: node.span,
        })))
    }

    fn standing(&self, detail: &Phrase, statement: Option<usize>, span: Span) -> Vec<Inline<'a>> {
        let mut words = self.phrase(detail, span);
        if let Some(support) = statement.and_then(|index| self.chapter.supports[index].as_ref()) {
            words.extend((!words.is_empty()).then(|| Inline::Text(" ".into(), span)));
            words.extend(self.phrase(&support.account, span));
        }
        words
    }

    /// The verdict on a checked formula, or on a span. A span that simply holds needs none.
    pub fn remark(&self, id: DirectiveId, is_formula: bool, span: Span) -> Option<Inline<'a>> {
        let claim = self.chapter.page.claim(id)?;
        if matches!(claim.verdict, Verdict::Proved | Verdict::Verified) && !is_formula {
            return None;
        }
        let statement = self.chapter.outline.formulas.get(&id).copied();
        let labels = self.export.labels();
        let standing = self.standing(&detail(claim, None, labels), statement, span);
        let lead = match claim.verdict {
            _ if standing.is_empty() => labels.verdict(claim.verdict).into(),
            Verdict::Refuted | Verdict::Tested => String::new(),
            verdict => format!("{}. ", &labels[verdict.name()]),
        };
        Some(Inline::Remark(std::iter::once(Inline::Text(lead, span)).chain(standing).collect()))
    }

    pub fn tally(&self, span: Span) -> Vec<Inline<'a>> {
        let claims = &self.chapter.outline.claims;
        let labels = self.export.labels();
        let text = |text: String| Inline::Text(text, span);
        let mut words = Vec::new();
        for verdict in VERDICTS {
            let count = claims.iter().filter(|claim| claim.verdict == verdict).count();
            if count > 0 {
                let title = text(format!("{} ({count}).", &labels[verdict.name()]));
                words.push(Inline::SoftBreak);
                words.push(Inline::Styled(Style::Emphasis, vec![title]));
                words.push(text(format!(" {}", &labels[&format!("{}_means", verdict.name())])));
            }
        }
        if !words.is_empty() {
            words.insert(0, text(labels["checked_by"].into()));
        }
        if !self.export.book.settings.certified {
            words.extend((!words.is_empty()).then_some(Inline::SoftBreak));
            words.push(Inline::Styled(Style::Strong, vec![text(labels["uncertified"].into())]));
        }
        words
    }
}
