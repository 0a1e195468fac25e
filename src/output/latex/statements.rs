//! Theorems and their kin, and proofs.

use super::{Place, Writer, environment, escape};
use crate::output::export::tree::{Block, Statement};

/// The kinds that are set upright, since they assert nothing.
const UPRIGHT: [&str; 5] = ["algorithm", "definition", "example", "remark", "exercise"];

impl Writer<'_, '_> {
    pub fn statement(&mut self, statement: &Statement) -> String {
        let mut notes = vec![self.boxed(&statement.title)];
        notes.extend(statement.verdict.as_ref().map(|word| self.text(word, statement.span)));
        notes.retain(|note| !note.is_empty());
        let note = notes.join("; ");
        if statement.kind.is_argument() {
            return self.proof(statement, &note);
        }
        let kind = format!("{:?}", statement.kind).to_lowercase();
        let heading = self.text(statement.heading, statement.span);
        self.theorems.insert(kind.clone(), heading);
        let counter = self.count("statement", statement.name);
        let mut opening = if note.is_empty() { note } else { escape::option(&note) };
        opening.extend(statement.is_labelled.then(|| self.label(statement.anchor)));
        // In a paper, a proof follows its theorem.
        let is_proof =
            |block: &&Block| matches!(block, Block::Statement(inner) if inner.kind.is_argument());
        let proofs = statement.body.iter().rev().take_while(is_proof).count();
        let (body, proofs) = statement.body.split_at(statement.body.len() - proofs);
        let theorem = environment(&kind, &opening, &self.statement_body(statement, body));
        format!("{counter}{theorem}\n\n{}", self.blocks(proofs)).trim_end().into()
    }

    fn proof(&mut self, proof: &Statement, note: &str) -> String {
        let name = self.text(proof.name, proof.span);
        let mut opening = match (&*name, note) {
            ("Proof", "") => String::new(),
            (_, "") => escape::option(&name),
            _ => escape::option(&format!("{name} ({note})")),
        };
        opening.extend(proof.is_labelled.then(|| self.label_as(proof.anchor)));
        environment("proof", &opening, &self.statement_body(proof, &proof.body))
    }

    fn statement_body(&mut self, statement: &Statement, blocks: &[Block]) -> String {
        let place = Place { is_nested: true, ..self.place };
        let mut body = escape::guarded(&self.within(place, |writer| writer.blocks(blocks)));
        // Anything but words would stand on the line of the heading, or above it.
        if !matches!(blocks.first(), Some(Block::Paragraph(_))) {
            body = format!("\\leavevmode\n{body}");
        }
        if !statement.standing.is_empty() {
            body += &format!("\n\\quodstanding{{{}}}", self.inlines(&statement.standing));
        }
        body
    }

    /// All the kinds share one counter, as on the site.
    pub fn theorem_styles(&self) -> String {
        let declare = |is_upright: bool| -> String {
            let kinds = self.theorems.iter();
            let kinds = kinds.filter(|(kind, _)| UPRIGHT.contains(&kind.as_str()) == is_upright);
            let line =
                |(kind, heading)| format!("\\newtheorem{{{kind}}}[statement]{{{heading}}}\n");
            kinds.map(line).collect()
        };
        let upright = declare(true);
        let style = if upright.is_empty() { "" } else { "\\theoremstyle{definition}\n" };
        match self.theorems.is_empty() {
            true => String::new(),
            false => format!("\\newcounter{{statement}}\n{}{style}{upright}", declare(false)),
        }
    }
}
