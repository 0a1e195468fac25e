//! Theorems and their kin, and proofs.

use super::Hole;
use super::writer::{Place, Writer};
use crate::book::Verdict;
use crate::book::ledger::detail;
use crate::book::outline::{Premises, Reading};
use crate::essay::{Node, Statement, StatementKind};
use crate::output::html::markup::{Escaped, put};
use crate::output::html::phrase::remark;

impl<'a> Writer<'a> {
    pub fn statement(&mut self, statement: &'a Statement, node: &'a Node) {
        let proof = statement.kind.is_argument();
        let claim = statement.claim.and_then(|id| Some((id, self.claim(id)?)));
        let Some(&Reading::Statement(index)) = self.outline.reading(node) else { return };
        let premises @ Premises { name, anchor, grounds, .. } = &self.outline.statements[index];

        let labels = &self.outline.labels;
        let kind = format!("{:?}", statement.kind).to_lowercase();
        let opener = match statement.kind {
            StatementKind::Proof => "details open",
            StatementKind::Solution => "details",
            _ => "div",
        };
        put!(self.html, "<{opener} id=\"{}\" class=\"statement {kind}", Escaped(anchor));
        if let Some((id, claim)) = claim {
            put!(self.html, " is-{0}\" data-verdict=\"{0}", claim.verdict.name());
            // Paper has no panel to open, so the theme prints this.
            if let Some(code) = self.code(id) {
                put!(self.html, "\" data-formal=\"{}", Escaped(code.trim()));
            }
        }
        self.html += if proof { "\">\n<summary>" } else { "\">\n<p class=\"statement-head\">" };
        if let Some((id, claim)) = claim {
            self.panel(id, claim, *grounds);
        }
        if proof {
            self.inert("</summary>\n", |writer| writer.statement_name(name, statement));
        } else {
            self.statement_name(name, statement);
        }
        if let Some((id, claim)) = claim {
            let is_false = claim.verdict == Verdict::Refuted;
            let face = Escaped(&labels[if is_false { "false" } else { claim.verdict.name() }]);
            put!(
                self.html,
                " <button class=\"verdict\" popovertarget=\"quod-evidence-{}\">{face}</button>",
                id.0
            );
        }
        if !proof {
            self.html += "</p>\n";
        }

        self.html += "<div class=\"statement-body\">\n";
        self.blocks(&node.children);
        self.html += "</div>\n";
        if let Some(detail) = claim
            .map(|(_, claim)| detail(claim, Some(premises), labels))
            .filter(|text| !text.is_empty())
        {
            put!(self.html, "<p class=\"standing\">{}</p>\n", remark(&detail));
        }
        let uses = self.hole(Hole::Uses(index));
        put!(self.html, "{uses}</{}>\n", if proof { "details" } else { "div" });
    }

    fn statement_name(&mut self, name: &str, statement: &'a Statement) {
        self.html += "<span><b>";
        self.text(name);
        self.html += "</b>";
        if !statement.name.is_empty() {
            self.text(" (");
            self.within(Place { boxed: true, ..self.place }, |writer| {
                writer.nodes(&statement.name)
            });
            self.text(")");
        }
        self.html += "</span>";
    }
}
