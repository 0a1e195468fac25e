//! Formulas and computed values.

use std::ops::Range;

use super::Hole;
use super::writer::Writer;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::book::outline::Reading;
use crate::book::tex::{self, Formula};
use crate::book::{Outcome, Verdict};
use crate::essay::{DirectiveId, Math, MathRole, Node};
use crate::lang::value::Shown;
use crate::output::html::markup::{Escaped, put};

impl<'a> Writer<'a> {
    pub fn math(&mut self, math: &Math, node: &Node) {
        let Some(Reading::Formula(formula, mentions)) = self.outline.reading(node) else { return };
        let mut claims: Vec<_> = math.directives.iter().map(|(_, id)| *id).collect();
        if let MathRole::Claim(id) = math.role {
            claims.push(id);
        }
        if let Some(label) = math.label.as_ref().filter(|_| !math.display && !self.place.copy) {
            put!(self.html, "<span id=\"{}\"></span>", Escaped(&label.name));
        }
        let claims: Vec<_> = claims.into_iter().filter(|id| self.claim(*id).is_some()).collect();
        match claims[..] {
            [] => self.formula(formula, mentions),
            [only] if !math.display => {
                self.mark(only, true, |writer| writer.formula(formula, mentions))
            }
            _ => {
                self.formula(formula, mentions);
                if math.display {
                    self.html += "<span class=\"formula-claims\">";
                }
                for id in claims {
                    self.mark_apart(id, math.display);
                }
                if math.display {
                    self.html += "</span>";
                }
            }
        }
        if let MathRole::Claim(id) = math.role {
            self.standing(id);
        }
    }

    /// Says beside a checked formula that it is false, or that it leans on something weak.
    fn standing(&mut self, id: DirectiveId) {
        if self.claim(id).is_some_and(|claim| claim.verdict == Verdict::Refuted) {
            self.html += " <strong>(false)</strong>";
        }
        if let Some(&place) = self.outline.formulas.get(&id).filter(|_| !self.place.copy) {
            let uses = self.hole(Hole::Uses(place));
            self.html += &uses;
        }
    }

    fn formula(&mut self, formula: &Formula, mentions: &Range<usize>) {
        if formula.is_blank() || !mentions.is_empty() {
            return mentions.clone().for_each(|mention| self.mention(mention));
        }
        match self.typesetter.formula(formula, &[]) {
            Ok(html) => self.html += &html,
            Err(error) if !self.page.document.is_guest => self.report(*error),
            // The site that publishes it may define the command. Once for each is enough.
            Err(error) => {
                if self.draft.diagnostics.iter().all(|told| told.message != error.message) {
                    self.report(Diagnostic { severity: Severity::Warning, ..*error });
                }
            }
        }
    }

    pub fn fill(&mut self, id: DirectiveId, span: Span) {
        if let Some(Outcome::Value(shown)) = self.page.outcomes.get(id.0) {
            let html = self.value_html(shown, span);
            self.html += &html;
        }
    }

    /// A value that is too much for TeX is still shown, as text.
    pub fn value_html(&mut self, shown: &Shown, span: Span) -> String {
        let wanted = shown.typeset && shown.tex.len() <= tex::MOST_TOKENS;
        let formula = wanted.then(|| Formula::verbatim(&shown.tex, span));
        let typeset = formula.and_then(|formula| self.typesetter.formula(&formula, &[]).ok());
        // Among words that run from the right, `(3, 5)` would be drawn as `(5 ,3)`.
        typeset.unwrap_or_else(|| match self.outline.labels.is_right_to_left() {
            true => format!("<bdi>{}</bdi>", Escaped(&shown.text)),
            false => Escaped(&shown.text).to_string(),
        })
    }
}
