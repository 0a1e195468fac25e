//! The maths in the words of a computed figure.

use std::sync::Arc;

use super::reader::Reader;
use super::{Outline, address};
use crate::base::source::Excerpt;
use crate::book::phrase::{Phrase, Piece};
use crate::book::tex::Formula;
use crate::essay::{DirectiveId, DirectiveKind, Node, NodeKind};
use crate::figure::Figure;
use crate::figure::label::{self, Part};

impl Outline {
    /// A caption, a heading or the source of a picture's text, with the page's macros expanded.
    /// `block` is the node that shows the figure. The words of any other node are only text.
    pub fn label(&self, block: &Node, words: &str) -> Phrase {
        if !matches!(block.kind, NodeKind::Block { .. }) {
            return words.into();
        }
        let piece = |part| match part {
            Part::Text(text) => Piece::Text(text),
            Part::Tex(tex) => match self.figure_maths.get(&(address(block), tex.to_owned())) {
                Some(formula) => Piece::Formula(formula.clone(), Vec::new()),
                None => Piece::Text(format!("${tex}$")),
            },
        };
        Phrase(label::split(words).into_iter().map(piece).collect())
    }
}

impl Reader<'_> {
    pub fn prepare_labels(&mut self, block: &Node, id: DirectiveId, figure: &Figure) {
        let directives = &self.page.document.directives;
        let directive = &directives[id.0];
        figure.each_label(&mut |words| {
            for (whole, tex) in label::formulas(words) {
                let key = (address(block), tex.to_owned());
                if self.outline.figure_maths.contains_key(&key) {
                    continue;
                }
                // The label may come from a function in another block, or be computed.
                let typed = [directive].into_iter().chain(directives).find_map(|each| {
                    let DirectiveKind::Block { code, .. } = &each.kind else { return None };
                    typed_in(code, &words[whole.clone()], tex)
                });
                let prepared = self.preparer.label(tex, typed.as_ref(), directive.span);
                let formula = prepared.unwrap_or_else(|error| {
                    self.outline
                        .diagnostics
                        .push(error.note(format!("in the figure's text `{words}`")));
                    Formula::verbatim("", directive.span)
                });
                self.outline.figure_maths.insert(key, Arc::new(formula));
            }
        });
    }
}

/// Where `tex` stands in some code, with the delimiters that `whole` has.
fn typed_in(code: &Excerpt, whole: &str, tex: &str) -> Option<Excerpt> {
    let start = code.text.find(whole)? + (whole.len() - tex.len()) / 2;
    Some(code.slice(start..start + tex.len()))
}
