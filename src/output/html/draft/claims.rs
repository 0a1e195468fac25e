//! The marks on checked numbers and phrases.
//!
//! A button cannot break across lines, so the words are a label for a button that is not seen.
//! Where a label cannot stand, a small button follows the words.

use pulldown_cmark::Tag;

use super::writer::{Place, Writer};
use super::{Grounds, Listed};
use crate::book::{Claim, Outcome, Verdict};
use crate::essay::{DirectiveId, DirectiveKind, Node, NodeKind};
use crate::output::html::evidence::{Subject, bindings, wording};
use crate::output::html::markup::{Escaped, fill, put, shorten, squeeze};
use crate::output::html::tex;

/// A checked value of this many characters, such as a short tuple, is kept on one line.
const LONGEST_UNBROKEN: usize = 24;

impl<'a> Writer<'a> {
    pub fn claim(&self, id: DirectiveId) -> Option<&'a Claim> {
        match self.page.outcomes.get(id.0) {
            Some(Outcome::Claim(claim)) if !self.place.copy => Some(claim),
            _ => None,
        }
    }

    pub fn checked(&mut self, id: DirectiveId, node: &'a Node) {
        let simple = !self.holds_controls(&node.children);
        self.mark(id, simple, |writer| writer.nodes(&node.children));
    }

    fn holds_controls(&self, nodes: &[Node]) -> bool {
        nodes.iter().any(|node| match &node.kind {
            NodeKind::Checked(_)
            | NodeKind::Element(Tag::Link { .. })
            | NodeKind::Reference(_)
            | NodeKind::Citation(_)
            | NodeKind::FootnoteReference(_)
            | NodeKind::Html(_) => true,
            NodeKind::Math(math) => math.directives.iter().any(|(_, id)| self.claim(*id).is_some()),
            _ => self.holds_controls(&node.children),
        })
    }

    /// Marks what `write` writes as a claim. It is `simple` if nothing in it can be clicked.
    pub fn mark(&mut self, id: DirectiveId, simple: bool, write: impl FnOnce(&mut Self)) {
        let Some(claim) = self.claim(id) else { return write(self) };
        let (name, n) = (wording(claim.verdict).name, id.0);
        let start = self.draft.text.len();
        let listed = self.list(id, claim, format!("quod-claim-{n}"), None);
        let labelled = simple && !self.place.inert;
        put!(self.html, "<span class=\"checked is-{name}");
        let classes_end = self.html.len();
        put!(self.html, "\" id=\"quod-claim-{n}\" data-verdict=\"{name}\">");
        if labelled {
            put!(self.html, "<label for=\"quod-why-{n}\">");
            self.within(Place { inert: true, ..self.place }, write);
            self.html += "</label>";
        } else {
            write(self);
        }
        self.draft.claims[listed].text = start..self.draft.text.len();
        let words = fill(&self.draft.text[start..], |_| Some(""));
        if claim.value.is_some() && words.contains(' ') && words.chars().count() <= LONGEST_UNBROKEN
        {
            self.html.insert_str(classes_end, " unbroken");
        }
        self.button(id, claim, if labelled { "unseen" } else { "tick" }, &words, "");
        self.html += "</span>";
    }

    /// Marks a claim inside a formula, whose text was written from `start` on.
    pub fn mark_apart(&mut self, id: DirectiveId, start: usize, named: bool) {
        let Some(claim) = self.claim(id) else { return };
        let (name, n) = (wording(claim.verdict).name, id.0);
        let listed = self.list(id, claim, format!("quod-claim-{n}"), None);
        self.draft.claims[listed].text = start..self.draft.text.len();
        let words = match &self.page.document.directives[n].kind {
            DirectiveKind::Checked { typed, .. } => tex::plain(&typed.text),
            _ => String::new(),
        };
        put!(self.html, "<span id=\"quod-claim-{n}\" data-verdict=\"{name}\">");
        self.button(id, claim, "tick", &words, if named { &words } else { "" });
        self.html += "</span>";
    }

    fn button(&mut self, id: DirectiveId, claim: &Claim, class: &str, about: &str, face: &str) {
        let (words, n) = (wording(claim.verdict), id.0);
        let about = shorten(&squeeze(about), 80);
        let out = if self.place.inert { &mut self.waiting } else { &mut self.html };
        put!(
            out,
            "<button class=\"{class} is-{}\" id=\"quod-why-{n}\" popovertarget=\"quod-evidence-{n}\" \
             aria-label=\"{}: {}\">{}</button>",
            words.name,
            words.title,
            Escaped(&about),
            Escaped(face),
        );
    }

    /// Writes a claim's evidence, and gives its place in the draft's list.
    pub fn list(
        &mut self,
        id: DirectiveId,
        claim: &Claim,
        anchor: String,
        grounds: Option<Grounds>,
    ) -> usize {
        let directive = &self.page.document.directives[id.0];
        let code = match &directive.kind {
            DirectiveKind::Statement(statement) => statement.check.as_ref(),
            DirectiveKind::Checked { code, .. } => Some(code),
            DirectiveKind::Block { .. } | DirectiveKind::Fill { .. } => None,
        };
        let value = claim.value.as_ref().map(|shown| self.value_html(shown, directive.span));
        let code = code.map(|code| code.text.as_str());
        self.panels.add(claim, &Subject { id: id.0, code, value, grounds, root: self.root });
        self.draft.assets.extend(claim.certificates.iter().cloned());
        self.draft.anchors.insert(anchor.clone());
        let (verdict, detail) = (claim.verdict, detail(claim));
        let on_purpose = verdict == Verdict::Refuted && claim.ok;
        self.draft.claims.push(Listed {
            verdict,
            on_purpose,
            anchor,
            text: 0..0,
            statement: None,
            detail,
        });
        self.draft.claims.len() - 1
    }
}

/// What a reader should know of a claim even without opening it.
pub fn detail(claim: &Claim) -> String {
    let mut html = match claim.verdict {
        Verdict::Refuted if claim.counterexample.is_empty() => "This is false.".into(),
        Verdict::Refuted => {
            format!("This is false. It fails at {}.", bindings(&claim.counterexample))
        }
        Verdict::Tested if claim.ranges.is_empty() => "Tested, not proved.".into(),
        Verdict::Tested => format!("Tested, not proved: {}.", Escaped(&claim.ranges.join("; "))),
        _ => String::new(),
    };
    if !claim.certified && !claim.solved.is_empty() {
        html += " Not rechecked by the kernel.";
    }
    html.trim_start().to_owned()
}
