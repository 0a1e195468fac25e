//! Formulas and computed values.

use super::writer::Writer;
use super::{Hole, Style};
use crate::base::source::Span;
use crate::book::Outcome;
use crate::essay::{DirectiveId, Label, Math};
use crate::lang::value::Shown;
use crate::output::html::markup::Escaped;
use crate::output::html::tex::{self, Formula};

impl<'a> Writer<'a> {
    pub fn math(&mut self, math: &'a Math) {
        let formula = self.preparer.prepare(math, &mut self.draft.diagnostics);
        for row in &formula.rows {
            for label in &row.labels {
                self.target(label, &format!("Equation ({})", row.number), &row.number, None);
            }
        }
        let claims: Vec<_> = math.directives.iter().map(|(_, id)| *id).collect();
        let claims: Vec<_> = claims.into_iter().filter(|id| self.claim(*id).is_some()).collect();
        match claims[..] {
            [] => self.formula(formula),
            [only] if !math.display => self.mark(only, true, |writer| writer.formula(formula)),
            _ => {
                let start = self.draft.text.len();
                self.formula(formula);
                if math.display {
                    self.html += "<span class=\"formula-claims\">";
                }
                for id in claims {
                    self.mark_apart(id, start, math.display);
                }
                if math.display {
                    self.html += "</span>";
                }
            }
        }
    }

    fn formula(&mut self, formula: Formula) {
        if formula.is_blank() {
            for reference in formula.references {
                let style = if reference.bracketed { Style::Bracketed } else { Style::Bare };
                let linked = !self.place.inert;
                self.leave(Hole::Reference { label: reference.label, style, linked });
            }
        } else if formula.references.is_empty() {
            match self.typesetter.formula(&formula, &[]) {
                Ok(html) => self.html += &html,
                Err(error) => self.report(*error),
            }
            self.plain(&tex::plain(&formula.complete(&[])));
        } else {
            self.leave(Hole::Formula(formula));
        }
    }

    /// Writes text, in which `\eqref` and `\ref` work without dollar signs, as in LaTeX.
    pub fn prose(&mut self, mut text: &str, span: Span) {
        let source = self.page.source.text.get(span.range()).unwrap_or_default();
        let mut read = 0;
        while let Some((before, rest)) = text.split_once('\\') {
            self.text(before);
            let commands = [("eqref{", Style::Bracketed), ("ref{", Style::Bare)];
            let found = commands.into_iter().find_map(|(opener, style)| {
                let (name, after) = rest.strip_prefix(opener)?.split_once('}')?;
                let command = &rest[..rest.len() - after.len()];
                let at = read + source[read..].find(command)?;
                read = at + command.len();
                let span =
                    self.page.source.span(span.start as usize + at..span.start as usize + read);
                let label = Label { name: name.to_owned(), span };
                let escaped = self.page.source.text[..span.start as usize].ends_with("\\\\");
                (!escaped).then_some((label, style, after))
            });
            text = match found {
                Some((label, style, after)) => {
                    self.leave(Hole::Reference { label, style, linked: !self.place.inert });
                    after
                }
                None => {
                    self.text("\\");
                    rest
                }
            };
        }
        self.text(text);
    }

    pub fn fill(&mut self, id: DirectiveId, span: Span) {
        if let Some(Outcome::Value(shown)) = self.page.outcomes.get(id.0) {
            self.value(shown, span);
        }
    }

    pub fn value(&mut self, shown: &Shown, span: Span) {
        let html = self.value_html(shown, span);
        self.html += &html;
        self.plain(&shown.text);
    }

    /// A value that is too much for TeX is still shown, as text.
    pub fn value_html(&mut self, shown: &Shown, span: Span) -> String {
        let wanted = shown.typeset && shown.tex.len() <= tex::MOST_TOKENS;
        let formula = wanted.then(|| Formula::verbatim(&shown.tex, span));
        let typeset = formula.and_then(|formula| self.typesetter.formula(&formula, &[]).ok());
        typeset.unwrap_or_else(|| Escaped(&shown.text).to_string())
    }
}
