//! Pandoc's `@id` and `[see @key, p. 3; @other]`.

use super::{Bracket, Inline};
use crate::essay::mask::MarkKind;
use crate::essay::{Cite, Label, Typed};

/// The key at the start of `text`. Punctuation belongs to it only between letters or digits.
fn key(text: &str) -> &str {
    let (mut end, mut after_mark) = (0, false);
    for (at, character) in text.char_indices() {
        match character {
            _ if character.is_alphanumeric() => {
                (end, after_mark) = (at + character.len_utf8(), false)
            }
            '_' => {}
            '-' | ':' | '.' | '/' | '#' | '+' if !after_mark && at > 0 => after_mark = true,
            _ => break,
        }
    }
    &text[..end]
}

/// Whether an `@` after this text is part of an e-mail address or a URL.
fn ends_in_address(before: &str) -> bool {
    let name = before.strip_suffix(['.', '_', '-', '+']).unwrap_or(before);
    name.trim_end_matches('\\').ends_with(char::is_alphanumeric)
        || before.ends_with(['/', '=', '@'])
}

impl Inline<'_, '_> {
    pub(super) fn reference(&mut self) {
        let name = key(&self.rest()[1..]);
        let is_price = name.starts_with(|c: char| c.is_ascii_digit()) && self.brackets.is_empty();
        if name.is_empty() || is_price || ends_in_address(&self.leaf.text[..self.at]) {
            self.at += 1;
        } else {
            self.mask(self.at + 1 + name.len(), MarkKind::Reference(name.to_string()));
        }
    }

    /// Just past a `]`, joins the references since `opener` into a citation, if they make one.
    pub(super) fn citation(&mut self, opener: &Bracket) {
        let label = self.rest().strip_prefix('[');
        let is_link = label.is_some_and(|label| !label.starts_with(['@', '^']));
        if opener.holds_bracket || is_link || self.masks.len() == opener.masks {
            return;
        }
        if let Some(cites) = self.cites(opener) {
            self.masks.truncate(opener.masks);
            self.separators.truncate(self.separators.partition_point(|at| *at < opener.at));
            self.masks.push((opener.at..self.at, MarkKind::Citation(cites)));
        }
    }

    /// Each part between semicolons must hold one key, and no other maths or directive.
    fn cites(&self, opener: &Bracket) -> Option<Vec<Cite>> {
        let text = self.leaf.text.as_str();
        let (mut start, close) = (opener.at + 1, self.at - 1);
        let mut cites = Vec::new();
        for (range, kind) in &self.masks[opener.masks..] {
            let MarkKind::Reference(name) = kind else { return None };
            let prefix = text.get(start..range.start).filter(|prefix| !prefix.contains(';'))?;
            let suffix = text[range.end..close].split(';').next().unwrap_or_default();
            start = range.end + suffix.len() + 1;
            cites.push(Cite {
                key: Label { name: name.clone(), span: self.leaf.span(range.clone()) },
                prefix: Typed::one_line(prefix.strip_suffix('-').unwrap_or(prefix)),
                suffix: suffix.trim_end().replace('\n', " "),
            });
        }
        (start > close).then_some(cites)
    }
}
