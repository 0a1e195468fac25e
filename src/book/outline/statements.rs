//! Theorems and their kin, and proofs.

use super::reader::{Place, Reader};
use super::{Grounds, Premises, Reading};
use crate::book::Verdict;
use crate::essay::{Node, NodeKind, Statement, StatementKind};

impl<'a> Reader<'a> {
    pub fn statement(&mut self, statement: &'a Statement, node: &'a Node) {
        let verdict = statement.claim.and_then(|id| self.page.claim(id)).map(|claim| claim.verdict);
        let grounds = self.grounds(statement, node).filter(|_| verdict == Some(Verdict::Unchecked));
        let index = self.enrol(statement, verdict, grounds);
        self.outline.statements[index].is_argued = self.argued.contains(&node.span);
        self.record(node, Reading::Statement(index));
        let Premises { name, anchor, .. } = &self.outline.statements[index];
        let (name, anchor) = (name.clone(), anchor.clone());
        let listed = statement.claim.and_then(|id| self.list(id, anchor, Some(index)));
        self.text(&name);
        if !statement.name.is_empty() {
            self.text(" (");
            self.within(Place::Boxed, &statement.name);
            self.text(")");
        }
        self.text(". ");
        if !statement.kind.is_argument() {
            self.subject = Some(index);
        }
        self.blocks(&node.children);
        if let Some(listed) = listed {
            let proof_within = self.outline.statements[index].proof_start;
            self.outline.claims[listed].text.end = proof_within.unwrap_or(self.outline.text.len());
        }
    }

    fn grounds(&self, statement: &Statement, node: &Node) -> Option<Grounds> {
        if self.argued.contains(&node.span) {
            return Some(Grounds::Proof);
        }
        // A conjecture may use a lemma without claiming to follow from it.
        let follows = statement.kind != StatementKind::Conjecture && !statement.uses.is_empty();
        follows.then_some(Grounds::Premises)
    }

    /// Numbers a statement, and gives its place in the outline's list.
    fn enrol(
        &mut self,
        statement: &Statement,
        verdict: Option<Verdict>,
        grounds: Option<Grounds>,
    ) -> usize {
        let index = self.outline.statements.len();
        let mut uses = statement.uses.clone();
        let key = format!("{:?}", statement.kind).to_lowercase();
        let (name, number) = if statement.kind.is_argument() {
            // What a proof leans on, its theorem leans on.
            if let Some(subject) = self.subject {
                let subject = &mut self.outline.statements[subject];
                subject.uses.append(&mut uses);
                subject.proof_start.get_or_insert(self.outline.text.len());
            }
            (self.outline.labels[&key].to_owned(), self.outline.labels[&key].to_owned())
        } else {
            self.counters.statements += 1;
            let number = self.counters.statements.to_string();
            (self.outline.labels.numbered(&key, &number), number)
        };
        let mut anchor = format!("quod-statement-{index}");
        if let Some(label) = &statement.label {
            self.target(label, &name, &number, Some(index));
            anchor.clone_from(&label.name);
        }
        self.outline.statements.push(Premises {
            name,
            anchor,
            verdict,
            uses,
            grounds,
            is_argued: false,
            proof_start: None,
        });
        index
    }
}

pub fn is_proof(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Statement(statement) if statement.kind == StatementKind::Proof)
}
