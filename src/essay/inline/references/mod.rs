//! Pandoc's `@id`, `@key [p. 3]` and `[see @key, p. 3; -@other]`.

mod affix;
mod key;

use std::ops::Range;

pub use affix::is_locator_term;

use super::{Bracket, Inline};
use crate::essay::mask::{MarkKind, Mask};
use crate::essay::{Cite, CiteMode, Label};

impl Inline<'_, '_> {
    pub(super) fn reference(&mut self) {
        let before = &self.leaf.text[..self.at];
        let in_brackets = !self.brackets.is_empty();
        let Some((name, length)) = key::read(before, &self.rest()[1..], in_brackets) else {
            self.at += 1;
            return;
        };
        self.mask(self.at + 1 + length, MarkKind::Reference(name.to_owned()));
    }

    /// Just past a `]`, joins the references since `opener` into a citation, if they make one.
    pub(super) fn citation(&mut self, opener: &Bracket) {
        let label = self.rest().strip_prefix('[');
        let is_link = label.is_some_and(|label| !label.starts_with(['@', '^']));
        if opener.holds_bracket || is_link {
            return;
        }
        let leader = self.leader(opener);
        let Some(cites) = self.cites(opener, leader) else { return };
        let start = leader.map_or(opener.at, |(range, _)| range.start);
        self.masks.truncate(opener.masks - usize::from(leader.is_some()));
        self.separators.truncate(self.separators.partition_point(|at| *at < start));
        self.masks.push((start..self.at, MarkKind::Citation(cites)));
    }

    /// The `@key` that these brackets are the locator of.
    fn leader(&self, opener: &Bracket) -> Option<&Mask> {
        let mask @ (range, MarkKind::Reference(_)) =
            self.masks.get(opener.masks.checked_sub(1)?)?
        else {
            return None;
        };
        let inside = self.leaf.text[opener.at + 1..self.at - 1].trim();
        let touches = self.leaf.text.get(range.end..opener.at)?.trim().is_empty();
        (touches && self.brackets.is_empty() && !inside.is_empty() && !inside.starts_with('^'))
            .then_some(mask)
    }

    /// Each part between semicolons must hold one key, and no directive.
    fn cites(&self, opener: &Bracket, leader: Option<&Mask>) -> Option<Vec<Cite>> {
        let masks = &self.masks[opener.masks..];
        if masks.is_empty() && leader.is_none() {
            return None;
        }
        let mut cites = Vec::new();
        if let Some((range, MarkKind::Reference(name))) = leader {
            cites.push(Cite {
                key: self.key(name, range),
                mode: CiteMode::InText,
                prefix: Vec::new(),
                gap: "",
                suffix: Vec::new(),
            });
        }
        for (place, (part, masks)) in self.parts(opener).into_iter().enumerate() {
            let is_key = |(_, kind): &Mask| matches!(kind, MarkKind::Reference(_));
            let Some(at) = masks.iter().position(is_key) else {
                let leader = cites.first_mut().filter(|_| place == 0)?;
                (_, leader.suffix) = affix::suffix(&self.leaf, part, masks)?;
                leader.gap = ", ";
                continue;
            };
            let (range, MarkKind::Reference(name)) = &masks[at] else { return None };
            let is_year_only = ends_in_minus(&self.leaf.text[part.start..range.start]);
            let before = part.start..range.start - usize::from(is_year_only);
            let (gap, suffix) = affix::suffix(&self.leaf, range.end..part.end, &masks[at + 1..])?;
            cites.push(Cite {
                key: self.key(name, range),
                mode: if is_year_only { CiteMode::YearOnly } else { CiteMode::Normal },
                prefix: affix::prefix(&self.leaf, before, &masks[..at])?,
                gap,
                suffix,
            });
        }
        Some(cites)
    }

    fn key(&self, name: &str, range: &Range<usize>) -> Label {
        Label { name: name.to_owned(), span: self.leaf.span(range.clone()) }
    }

    /// Cuts the brackets' inside at each semicolon that is not escaped or in a formula.
    fn parts(&self, opener: &Bracket) -> Vec<(Range<usize>, &[Mask])> {
        let text = self.leaf.text.as_str();
        let close = self.at - 1;
        let mut start = opener.at + 1;
        let mut masks = &self.masks[opener.masks..];
        let mut parts = Vec::new();
        let semicolons = text[start..close].match_indices(';').map(|(at, _)| opener.at + 1 + at);
        for end in semicolons.filter(|&at| !text[..at].ends_with('\\')).chain([close]) {
            let (own, later) = masks.split_at(masks.partition_point(|mask| mask.0.start < end));
            if end == close || own.last().is_none_or(|(range, _)| range.end <= end) {
                parts.push((start..end, own));
                start = end + 1;
                masks = later;
            }
        }
        parts
    }
}

/// Whether the text ends in a minus sign that is no hyphen or dash.
fn ends_in_minus(text: &str) -> bool {
    text.strip_suffix('-')
        .is_some_and(|before| before.chars().last().is_none_or(|c| c.is_whitespace() || c == '('))
}
