//! Formulas, and the references that TeX makes.

use std::sync::Arc;

use super::reader::{Place, Reader};
use super::{Mention, Premises, Reading, Style};
use crate::base::diagnostic::Severity;
use crate::book::tex::{self, Formula};
use crate::essay::{Label, Math, MathRole, Node};

impl<'a> Reader<'a> {
    pub fn math(&mut self, math: &'a Math, node: &Node) {
        let known = self.outline.diagnostics.len();
        let formula = Arc::new(self.preparer.prepare(math, &mut self.outline.diagnostics));
        if self.page.document.is_guest && math.directives.is_empty() && math.claim().is_none() {
            let faults = &mut self.outline.diagnostics[known..];
            faults.iter_mut().for_each(|fault| fault.severity = Severity::Warning);
        }
        let number = formula.rows.first().map(|row| &row.number);
        let name = match number {
            Some(number) => self.equation(number),
            None if math.claim().is_some() => tex::plain(&formula.complete(&[])),
            None => String::new(),
        };
        let statement = self.premises(math, &name);
        for row in &formula.rows {
            for label in &row.labels {
                self.target(label, &self.equation(&row.number), &row.number, statement);
            }
        }
        if let Some(label) = math.label.as_ref().filter(|_| !math.display) {
            self.target(label, &name, &name, statement);
        }
        let first = self.outline.mentions.len();
        let mut ids: Vec<_> = math.directives.iter().map(|(_, id)| *id).collect();
        if let MathRole::Claim(id) = math.role {
            ids.push(id);
        }
        self.claims(&ids, |reader| reader.formula(&formula));
        self.record(node, Reading::Formula(formula, first..self.outline.mentions.len()));
    }

    fn equation(&self, number: &str) -> String {
        self.outline.labels.numbered("equation", &format!("({number})"))
    }

    /// The place of a checked formula in the graph of `uses`.
    fn premises(&mut self, math: &Math, name: &str) -> Option<usize> {
        let id = math.claim().filter(|_| self.place != Place::Copy)?;
        let own = self.outline.statements.len();
        let owner = self.outline.claim(id).and_then(|listed| listed.statement);
        if owner.is_none() {
            let verdict = self.page.claim(id).map(|claim| claim.verdict);
            let anchor = math
                .label
                .as_ref()
                .map_or(format!("quod-claim-{}", id.0), |label| label.name.clone());
            let name = name.to_owned();
            self.outline.statements.push(Premises {
                name,
                anchor,
                verdict,
                uses: Vec::new(),
                grounds: None,
                is_argued: false,
                proof_start: None,
            });
            self.outline.formulas.insert(id, own);
        }
        let place = owner.unwrap_or(own);
        self.outline.statements[place].uses.extend(math.uses.iter().cloned());
        Some(place)
    }

    fn formula(&mut self, formula: &Arc<Formula>) {
        if formula.is_blank() {
            for reference in &formula.references {
                let style = if reference.bracketed { Style::Bracketed } else { Style::Bare };
                self.mention(Mention::Reference(reference.label.clone(), style));
            }
        } else if formula.references.is_empty() {
            self.text(&tex::plain(&formula.complete(&[])));
        } else {
            self.mention(Mention::Formula(formula.clone()));
        }
    }

    /// Reads text, in which `\eqref` and `\ref` work without dollar signs, as in LaTeX.
    pub fn prose(&mut self, whole: &str, node: &Node) {
        let file = &self.page.source;
        let source = file.text.get(node.span.range()).unwrap_or_default();
        let start = node.span.start as usize;
        let mut references = Vec::new();
        let mut text = whole;
        let mut read = 0;
        while let Some((before, rest)) = text.split_once('\\') {
            self.text(before);
            let commands = [("eqref{", Style::Bracketed), ("ref{", Style::Bare)];
            let found = commands.into_iter().find_map(|(opener, style)| {
                let (name, after) = rest.strip_prefix(opener)?.split_once('}')?;
                let command = &rest[..rest.len() - after.len()];
                let at = read + source[read..].find(command)?;
                read = at + command.len();
                let label = Label { name: name.into(), span: file.span(start + at..start + read) };
                let is_escaped = file.text[..start + at].ends_with("\\\\");
                (!is_escaped).then_some((Mention::Reference(label, style), after))
            });
            text = match found {
                Some((mention, after)) => {
                    let range = whole.len() - rest.len() - 1..whole.len() - after.len();
                    references.push((range, self.mention(mention)));
                    after
                }
                None => {
                    self.text("\\");
                    rest
                }
            };
        }
        self.text(text);
        if !references.is_empty() {
            self.record(node, Reading::Prose(references));
        }
    }
}
