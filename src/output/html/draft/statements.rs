//! Theorems and their kin, and proofs.

use super::claims::detail;
use super::writer::{Place, Writer};
use super::{Grounds, Hole, Premises};
use crate::book::Verdict;
use crate::essay::{Node, NodeKind, Statement, StatementKind};
use crate::output::html::evidence::wording;
use crate::output::html::markup::{Escaped, put};

impl<'a> Writer<'a> {
    pub fn statement(&mut self, statement: &'a Statement, node: &'a Node) {
        let proof = statement.kind == StatementKind::Proof;
        let claim = statement.claim.and_then(|id| Some((id, self.claim(id)?)));
        let verdict = claim.map(|(_, claim)| claim.verdict);
        let grounds = self.grounds(statement, node).filter(|_| verdict == Some(Verdict::Unchecked));
        let index = self.enrol(statement, verdict, grounds);
        let Premises { name, anchor, .. } = &self.draft.statements[index];
        let (name, anchor) = (name.clone(), anchor.clone());

        let kind = format!("{:?}", statement.kind).to_lowercase();
        let opener = if proof { "details open" } else { "div" };
        put!(self.html, "<{opener} id=\"{}\" class=\"statement {kind}", Escaped(&anchor));
        if let Some((_, claim)) = claim {
            put!(self.html, " is-{0}\" data-verdict=\"{0}", wording(claim.verdict).name);
        }
        self.html += if proof { "\">\n<summary>" } else { "\">\n<p class=\"statement-head\">" };
        let listed = claim.map(|(id, claim)| self.list(id, claim, anchor, grounds));
        let start = self.draft.text.len();
        if proof {
            self.inert("</summary>\n", |writer| writer.statement_name(&name, statement));
        } else {
            self.statement_name(&name, statement);
        }
        if let Some((id, claim)) = claim {
            let face = match claim.verdict {
                Verdict::Refuted => "False",
                verdict => wording(verdict).title,
            };
            put!(
                self.html,
                " <button class=\"verdict\" popovertarget=\"quod-evidence-{}\">{face}</button>",
                id.0
            );
        }
        if !proof {
            self.html += "</p>\n";
            self.subject = Some(index);
        }

        self.html += "<div class=\"statement-body\">\n";
        self.blocks(&node.children);
        self.html += "</div>\n";
        if let Some(listed) = listed {
            self.draft.claims[listed].text = start..self.draft.text.len();
            self.draft.claims[listed].statement = Some(index);
        }
        if let Some(detail) = claim.map(|(_, claim)| detail(claim)).filter(|text| !text.is_empty())
        {
            put!(self.html, "<p class=\"standing\">{detail}</p>\n");
        }
        let uses = self.hole(Hole::Uses(index));
        put!(self.html, "{uses}</{}>\n", if proof { "details" } else { "div" });
    }

    fn grounds(&self, statement: &Statement, node: &Node) -> Option<Grounds> {
        if self.argued.contains(&node.span) {
            return Some(Grounds::Proof);
        }
        // A conjecture may use a lemma without claiming to follow from it.
        let follows = statement.kind != StatementKind::Conjecture && !statement.uses.is_empty();
        follows.then_some(Grounds::Premises)
    }

    /// Numbers a statement, and gives its place in the draft's list.
    fn enrol(
        &mut self,
        statement: &Statement,
        verdict: Option<Verdict>,
        grounds: Option<Grounds>,
    ) -> usize {
        let index = self.draft.statements.len();
        let mut uses = statement.uses.clone();
        let (name, number) = if statement.kind == StatementKind::Proof {
            // What a proof leans on, its theorem leans on.
            if let Some(subject) = self.subject {
                self.draft.statements[subject].uses.append(&mut uses);
            }
            ("Proof".to_owned(), "Proof".to_owned())
        } else {
            self.counters.statements += 1;
            let number = self.counters.statements.to_string();
            (format!("{:?} {number}", statement.kind), number)
        };
        let mut anchor = format!("quod-statement-{index}");
        if let Some(label) = &statement.label {
            self.target(label, &name, &number, Some(index));
            anchor.clone_from(&label.name);
        }
        self.draft.statements.push(Premises { name, anchor, verdict, uses, grounds });
        index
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
        self.both("</span>", ". ");
    }
}

pub fn is_proof(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Statement(statement) if statement.kind == StatementKind::Proof)
}
