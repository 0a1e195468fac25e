//! Numbers that an author typed and no directive backs.

mod labels;
mod locators;
#[cfg(test)]
mod tests;
mod tokens;

use rustc_hash::FxHashSet;

use super::passage::{Mode, Passage, passages};
use crate::base::limits::Limits;
use crate::base::source::{SourceFile, Span};
use crate::essay::{CiteMode, DirectiveId, Document, MathRole};
use crate::number::Notation;
use tokens::{Kind, Pattern};

#[derive(Clone, Debug, Default)]
pub struct Numbers {
    /// In source order, each as it was typed.
    pub loose: Vec<(Span, String)>,
    /// How many would be loose but for a `.given` span or a `given` pattern.
    pub given: usize,
    /// Those that are exempt only if this key names a work, which the page alone cannot tell.
    cited: Vec<(String, (Span, String))>,
}

/// `is_checked_value` is as for [`passages`]. `sound` has the TeX of unmarked formulas that hold.
pub fn find(
    document: &Document,
    file: &SourceFile,
    book_given: &[String],
    limits: &Limits,
    notation: Notation,
    is_checked_value: &dyn Fn(DirectiveId) -> bool,
    sound: &FxHashSet<Span>,
) -> Numbers {
    let given = document.front.given.iter().chain(book_given);
    let patterns: Vec<_> = given.map(|text| Pattern::new(text, notation)).collect();
    let mut numbers = Numbers::default();
    for passage in passages(document, file, limits, is_checked_value) {
        numbers.add(&passage, &patterns, sound, file, notation);
    }
    numbers.loose.sort_by_key(|(span, _)| span.start);
    numbers
}

impl Numbers {
    /// With the numbers in brackets at a label made loose, if there are any.
    pub fn with_labels(&self, is_label: impl Fn(&str) -> bool) -> Option<Self> {
        let mut found = self.cited.iter().filter(|(key, _)| is_label(key)).peekable();
        found.peek()?;
        let mut numbers = self.clone();
        numbers.loose.extend(found.map(|(_, number)| number.clone()));
        numbers.loose.sort_by_key(|(span, _)| span.start);
        Some(numbers)
    }

    fn add(
        &mut self,
        passage: &Passage,
        patterns: &[Pattern],
        sound: &FxHashSet<Span>,
        file: &SourceFile,
        notation: Notation,
    ) {
        let tokens = tokens::split(&passage.text, notation, &|at| passage.piece(at).mode);
        let mut matched = vec![false; tokens.len()];
        for pattern in patterns {
            pattern.mark_matches(&tokens, &mut matched);
        }
        let labels = labels::find(&tokens, passage.is_heading);
        for (at, token) in tokens.iter().enumerate() {
            if token.kind != (Kind::Number { counts: true }) {
                continue;
            }
            let piece = passage.piece(token.range.start);
            let later =
                passage.formulas.partition_point(|(range, _)| range.end <= token.range.start);
            let math =
                passage.formulas.get(later).filter(|(range, _)| range.contains(&token.range.start));
            let math = math.map(|(_, math)| *math);
            if math.is_some_and(|math| math.claim().is_some() || sound.contains(&math.tex.whole()))
            {
                continue;
            }
            if matched[at]
                || piece.is_given
                || math.is_some_and(|math| math.role == MathRole::Given)
            {
                self.given += 1;
                continue;
            }
            if labels[at] && piece.mode == Mode::Prose {
                continue;
            }
            let span = passage.span(token.range.clone());
            let source = file.text.get(span.range());
            // Smart punctuation has made one sign of three stops.
            let ellipsis =
                if source.is_some_and(|text| text.ends_with("...")) { "..." } else { "…" };
            let tex = source.filter(|_| piece.mode != Mode::Prose);
            let text = tex.unwrap_or(&passage.text[token.range.clone()]);
            let number = (span, text.replace('…', ellipsis));
            // Brackets that only follow a key may be the author's own aside.
            let is_locator = || piece.mode == Mode::Prose && locators::is_in_locator(&tokens, at);
            match passage.cite.filter(|cite| cite.mode != CiteMode::InText || is_locator()) {
                Some(cite) => self.cited.push((cite.key.name.clone(), number)),
                None => self.loose.push(number),
            }
        }
    }
}
