//! The attributes after a formula, which label it or make a claim of it.

use super::{Bracket, Inline};
use crate::base::diagnostic::Diagnostic;
use crate::essay::cut::cut;
use crate::essay::headers::{self, FormulaHeader};
use crate::essay::mask::MarkKind;

/// Far longer than any list of attributes.
const LONGEST: usize = 2_000;

/// Whether `inside`, which follows a `{`, starts as attributes do.
pub fn starts_attributes(inside: &str) -> bool {
    let inside = inside.trim_start();
    inside.strip_prefix(['#', '.']).is_some_and(|name| name.starts_with(char::is_alphanumeric))
        || ["for", "uses", "expect"].iter().any(|key| {
            inside.strip_prefix(key).is_some_and(|rest| rest.trim_start().starts_with('='))
        })
}

/// The length of the braces that start `text`, with all between them.
pub fn length(text: &str) -> Option<usize> {
    let mut quote = None;
    let mut is_escaped = false;
    let closer = text.bytes().take(LONGEST).position(|byte| {
        match byte {
            _ if is_escaped => {}
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
        byte == b'}' && quote.is_none()
    });
    closer.map(|at| at + 1)
}

impl Inline<'_, '_> {
    /// The attributes that come next after `at`, and where they end.
    pub(super) fn formula_header(&mut self, at: usize) -> Option<(FormulaHeader, usize)> {
        let rest = self.leaf.text[at..].trim_start();
        if !starts_attributes(rest.strip_prefix('{')?) {
            return None;
        }
        let start = self.leaf.text.len() - rest.len();
        let end = start + length(rest).unwrap_or(rest.find('\n').unwrap_or(rest.len()));
        let mut info = cut(&self.leaf, start..end);
        info.text = info.text.replace('\n', " ");
        Some((headers::formula(&info, 0, &mut self.out.diagnostics), end))
    }

    /// At the `]` of `[$…$]{.check}`. False if the span's attributes hold no `.check`.
    pub(super) fn formula_span(&mut self, opener: Option<&Bracket>) -> bool {
        let braces = &self.rest()[1..];
        let list = &braces[..length(braces).unwrap_or(0)];
        let is_check = list.split([' ', '\n', '\t', ',', '{', '}']).any(|word| word == ".check");
        let Some((header, end)) = is_check.then(|| self.formula_header(self.at + 1)).flatten()
        else {
            return false;
        };
        let text = &self.leaf.text;
        match (opener, self.masks.last_mut()) {
            (Some(&Bracket { at: open, .. }), Some((range, MarkKind::Math(formula))))
                if open < range.start
                    && text[open + 1..range.start].trim().is_empty()
                    && text[range.end..self.at].trim().is_empty()
                    && formula.header.is_empty() =>
            {
                *range = open..end;
                formula.header = header;
            }
            _ => {
                let message = "a `.check` span must hold one formula, and nothing else";
                let error = Diagnostic::error(self.leaf.span(self.at..end), message);
                self.out.report(error.help("write `[$…$]{.check}`, or `[text]{= expr}` for words"));
            }
        }
        self.at = end;
        true
    }
}
