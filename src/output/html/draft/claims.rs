//! The marks on checked numbers and phrases.
//!
//! A button cannot break across lines, so the words are a label for a button that is not seen.
//! Where a label cannot stand, a small button follows the words.

use pulldown_cmark::Tag;

use super::Hole;
use super::writer::{Place, Writer};
use crate::book::outline::Grounds;
use crate::book::text::{shorten, squeeze, without_holes};
use crate::book::{Claim, tex};
use crate::essay::{DirectiveId, DirectiveKind, Node, NodeKind};
use crate::output::html::evidence::Subject;
use crate::output::html::markup::{Escaped, put};

/// A checked value of this many characters, such as a short tuple, is kept on one line.
const LONGEST_UNBROKEN: usize = 24;

impl<'a> Writer<'a> {
    pub fn claim(&self, id: DirectiveId) -> Option<&'a Claim> {
        self.page.claim(id).filter(|_| !self.place.copy)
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
            | NodeKind::WikiLink(_)
            | NodeKind::FootnoteReference(_)
            | NodeKind::Html(_) => true,
            NodeKind::Math(math) if math.claim().is_some() => true,
            NodeKind::Math(math) => math.directives.iter().any(|(_, id)| self.claim(*id).is_some()),
            _ => self.holds_controls(&node.children),
        })
    }

    /// Marks what `write` writes as a claim. It is `simple` if nothing in it can be clicked.
    pub fn mark(&mut self, id: DirectiveId, simple: bool, write: impl FnOnce(&mut Self)) {
        let Some((claim, listed)) = self.claim(id).zip(self.outline.claim(id)) else {
            return write(self);
        };
        let (name, n) = (claim.verdict.name(), id.0);
        self.panel(id, claim, None);
        let labelled = simple && !self.place.inert;
        put!(self.html, "<span class=\"checked is-{name}");
        let classes_end = self.html.len();
        put!(self.html, "\" id=\"{}\" data-verdict=\"{name}\">", listed.anchor);
        if labelled {
            put!(self.html, "<label for=\"quod-why-{n}\">");
            self.within(Place { inert: true, ..self.place }, write);
            self.html += "</label>";
        } else {
            write(self);
        }
        let words = without_holes(&self.outline.text[listed.text.clone()]);
        if claim.value.is_some() && words.contains(' ') && words.chars().count() <= LONGEST_UNBROKEN
        {
            self.html.insert_str(classes_end, " unbroken");
        }
        self.button(id, claim, if labelled { "unseen" } else { "tick" }, &words, "");
        self.html += "</span>";
    }

    /// Marks a claim inside a formula.
    pub fn mark_apart(&mut self, id: DirectiveId, named: bool) {
        let Some((claim, listed)) = self.claim(id).zip(self.outline.claim(id)) else { return };
        let (name, n) = (claim.verdict.name(), id.0);
        self.panel(id, claim, None);
        let words = match &self.page.document.directives[n].kind {
            DirectiveKind::Checked { typed, .. } => tex::plain(&typed.text),
            _ => without_holes(&self.outline.text[listed.text.clone()]),
        };
        let face = match (named, &claim.reading) {
            (false, _) => "",
            (true, None) => &words,
            (true, Some(_)) => &self.outline.labels[name],
        };
        put!(self.html, "<span id=\"{}\" data-verdict=\"{name}\">", listed.anchor);
        self.button(id, claim, "tick", &words, face);
        self.html += "</span>";
    }

    fn button(&mut self, id: DirectiveId, claim: &Claim, class: &str, about: &str, face: &str) {
        let (name, n) = (claim.verdict.name(), id.0);
        let about = shorten(&squeeze(about), 80);
        let out = if self.place.inert { &mut self.waiting } else { &mut self.html };
        put!(
            out,
            "<button class=\"{class} is-{name}\" id=\"quod-why-{n}\" popovertarget=\"quod-evidence-{n}\" \
             aria-label=\"{}: {}\">{}</button>",
            Escaped(&self.outline.labels[name]),
            Escaped(&about),
            Escaped(face),
        );
    }

    /// The code that the author gave for a claim.
    pub fn code(&self, id: DirectiveId) -> Option<&'a str> {
        let code = match &self.page.document.directives[id.0].kind {
            DirectiveKind::Statement(statement) => statement.check.as_ref()?,
            DirectiveKind::Checked { code, .. } => code,
            DirectiveKind::Block { .. } | DirectiveKind::Fill { .. } => return None,
        };
        Some(&code.text)
    }

    /// Writes a claim's evidence.
    pub fn panel(&mut self, id: DirectiveId, claim: &Claim, grounds: Option<Grounds>) {
        let directive = &self.page.document.directives[id.0];
        let value = claim.value.as_ref().map(|shown| self.value_html(shown, directive.span));
        let code = self.code(id).or(claim.reading.as_deref());
        let formal = claim.formal.as_ref().map(|tex| tex::Formula::verbatim(tex, directive.span));
        let formal = formal.and_then(|formula| self.typesetter.formula(&formula, &[]).ok());
        let ledger = &self.hole(Hole::Ledger);
        let subject = Subject {
            id: id.0,
            code,
            formal,
            value,
            grounds,
            root: self.root,
            ledger,
            labels: &self.outline.labels,
        };
        self.panels.add(claim, &subject);
        self.draft.assets.extend(claim.certificates.iter().map(|each| each.file.clone()));
    }
}
