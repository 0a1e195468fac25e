//! The formal statements with their verdicts, and the code that they rest on.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Writer;
use crate::base::source::Span;
use crate::book::ledger::bindings;
use crate::book::outline::Listed;
use crate::book::{Claim, Verdict, tex};
use crate::essay::DirectiveKind;
use crate::number::group_digits;

impl Writer<'_, '_> {
    pub fn appendix(&mut self) -> String {
        let essay = self.essay;
        if essay.tally.is_empty() {
            return String::new();
        }
        let star = if self.numbers_own_sections() { "*" } else { "" };
        let heading = self.word("formal_statements");
        let mut parts = vec![format!("\\appendix\n\\section{star}{{{heading}}}")];
        parts.push(self.inlines(&essay.tally));
        let page = &essay.chapter.page;
        let mut definitions = IndexSet::<&Arc<str>, FxBuildHasher>::default();
        // A claim names only the nearest of its definitions, and leaves the rest to earlier ones.
        let mut earlier = Vec::new();
        for listed in &essay.chapter.outline.claims {
            let Some(claim) = page.claim(listed.id) else { continue };
            let own = &claim.definitions;
            earlier.extend(own.first_used.iter().chain(&own.nearest));
            if let Some(entry) = self.entry(listed, claim) {
                parts.push(entry);
                definitions.extend(earlier.iter().copied().filter(|_| own.earlier_count > 0));
                definitions.extend(&own.nearest);
            }
        }
        if !definitions.is_empty() {
            let mut pieces: Vec<_> = definitions.into_iter().map(|code| code.trim()).collect();
            pieces.sort_by_key(|code| page.source.text.find(code));
            let is_short = |code: &str| !code.contains('\n');
            let groups = pieces.chunk_by(|a, b| is_short(a) && is_short(b));
            let code = Vec::from_iter(groups.map(|group| group.join("\n"))).join("\n\n");
            parts.push(format!("\\subsection*{{{}}}", self.word("code_behind")));
            parts.push(self.code(&code, self.whole()));
        }
        parts.join("\n\n")
    }

    /// `None` for a checked number that holds, and for a statement with no check.
    fn entry(&mut self, listed: &Listed, claim: &Claim) -> Option<String> {
        let chapter = self.essay.chapter;
        let directive = &chapter.page.document.directives[listed.id.0];
        let span = directive.span;
        let code = match &directive.kind {
            DirectiveKind::Statement(statement) => statement.check.as_ref(),
            DirectiveKind::Checked { code, .. } if claim.verdict != Verdict::Verified => Some(code),
            _ => return None,
        };
        let code = code.map(|code| code.text.as_str()).or(claim.reading.as_deref())?;
        let labels = self.bundle.export.labels();
        let place = listed.statement.or(chapter.outline.formulas.get(&listed.id).copied());
        let name = match place.map(|place| &chapter.outline.statements[place]) {
            Some(own) if self.labels.contains(&own.anchor) => {
                self.reference(&own.name, &own.anchor, span)
            }
            Some(own) if listed.statement.is_some() => self.text(&own.name, span),
            _ => {
                let words = chapter.text(&chapter.outline.text[listed.text.clone()]);
                self.text(&labels.fill("quoted", [("title", &words)]), span)
            }
        };
        let verdict = self.text(labels.verdict(claim.verdict), span);
        let mut entry = format!("\\medskip\\noindent\\textbf{{{name}: {verdict}.}}");
        entry += &self.facts(claim, span);
        if let Some(support) = place.and_then(|place| chapter.supports[place].as_ref()) {
            entry += &format!("\n{}", self.text(&support.caution, span));
        }
        if let Some(formal) = &claim.formal {
            let formal = format!("\\displaystyle {}", breakable(formal));
            let formal = self.computed_formula(&formal, span);
            let above = entry.trim_end();
            entry = format!("{above}\\par\\nopagebreak\\smallskip\n{{\\centering {formal}\\par}}");
        }
        Some(format!("{}\\nopagebreak\n{}", entry.trim_end(), self.code(code.trim(), span)))
    }

    fn facts(&mut self, claim: &Claim, span: Span) -> String {
        let mut facts = String::new();
        for (term, values) in
            [("counterexample", &claim.counterexample), ("example", &claim.witness)]
        {
            if !values.is_empty() {
                let term = self.word(term);
                facts +=
                    &format!("\n{term}: \\texttt{{{}}}.", self.literal(&bindings(values), span));
            }
        }
        let cases =
            Vec::from_iter(claim.cases.map(|cases| group_digits(&cases.to_string(), ',', 3)));
        // A search that ends at an example has not been through its whole range.
        let has_stopped = !facts.is_empty();
        let none = Vec::new();
        let lists = [
            ("range", if has_stopped { &none } else { &claim.ranges }),
            ("cases", &cases),
            ("rests_on", &claim.solved),
            ("seeds", &claim.seeds),
        ];
        for (term, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            let words = self.text(list.join("; ").trim_end_matches('.'), span);
            facts += &format!("\n{}: {words}.", self.word(term));
        }
        if !claim.solved.is_empty() {
            let kernel = self.word(if claim.certified { "rechecked" } else { "not_rechecked" });
            facts += &format!("\n{kernel}");
        }
        facts
    }
}

/// No line can end between `\left` and `\right`, so brackets around a clause get a fixed size.
fn breakable(formal: &str) -> String {
    let mut tokens: Vec<_> = tex::split(formal).map(|(_, token)| token).collect();
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        if tokens[at] == "\\left" {
            open.push(at);
        } else if tokens[at] == "\\right"
            && let Some(start) = open.pop()
            && tokens[start..at].contains(&"\\allowbreak")
        {
            (tokens[start], tokens[at]) = ("\\bigl", "\\bigr");
        }
    }
    tokens.concat()
}
