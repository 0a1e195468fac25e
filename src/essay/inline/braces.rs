//! Attributes in braces after an image, a link, a caption or a span, in Pandoc's and kramdown's forms.

use super::claims::length;
use super::{Bracket, Inline};
use crate::base::diagnostic::Diagnostic;
use crate::essay::attributes::{AttributeList, resembles_ours};
use crate::essay::cut::cut;
use crate::essay::divs::MARGINAL;
use crate::essay::mask::{MarkKind, SpanRole};

/// The classes of span that the theme sets.
const STYLED: [&str; 3] = ["smallcaps", "underline", "ul"];

impl Inline<'_, '_> {
    /// The list that opens at `start`, and its end. Braces that hold anything else are prose.
    fn attribute_list(&mut self, start: usize) -> Option<(AttributeList, usize)> {
        let rest = &self.leaf.text[start..];
        let inside = rest[1..].trim_start_matches([':', ' ']);
        let key = inside.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
        let is_pair = key.starts_with('=') && inside.len() > key.len() + 1;
        if !is_pair && !inside.starts_with(['#', '.']) {
            return None;
        }
        let end = start + length(rest)?;
        let mut info = cut(&self.leaf, start..end);
        info.text = info.text.replace('\n', " ").replacen("{:", "{ ", 1);
        let mut faults = Vec::new();
        let list = AttributeList::read(&info, 0, &mut faults);
        // A span of ours with more in its braces must not pass for a style.
        let is_ours = list.classes.iter().any(|class| resembles_ours(&class.name));
        (faults.is_empty() && !is_ours).then_some((list, end))
    }

    fn vet_attributes(&mut self, end: usize) {
        self.forbid_comment(end, "attributes");
        self.forbid_directive(self.at + 2..end, "attributes");
    }

    /// At a `{`, reads attributes for what comes before it.
    pub(super) fn attributes(&mut self) -> bool {
        let text = self.leaf.text.as_str();
        let is_kramdown = self.rest().starts_with("{:") && !self.rest().starts_with("{:}");
        let before = text[..self.at].trim_end_matches(' ');
        let touches =
            before.len() == self.at || self.rest().starts_with("{#") && self.lines.is_some();
        let follows_link = touches && before.ends_with([')', ']', '`']);
        let is_caption =
            self.lines.is_some() && (text.starts_with(": ") || text.starts_with("Table: "));
        if self.is_html || !(follows_link || is_kramdown || is_caption) {
            return false;
        }
        let start = before.len().max(self.masks.last().map_or(0, |(range, _)| range.end));
        let follows_image = follows_link && before.ends_with(')') && before.starts_with("![");
        match self.attribute_list(self.at) {
            Some((list, end))
                if follows_link || is_caption && self.leaf.text[end..].trim().is_empty() =>
            {
                self.vet_attributes(end);
                // A caption keeps the space after its colon.
                self.at = if is_caption && !self.leaf.text[..start].ends_with(':') || follows_link {
                    start
                } else {
                    self.at
                };
                self.mask(end, MarkKind::Attributes(list.kept()));
                true
            }
            _ if is_kramdown => self.kramdown_attributes(),
            None if follows_image => {
                let warning = Diagnostic::warning(
                    self.leaf.span(self.at..self.at + 1),
                    "these braces are shown as they are typed",
                );
                self.out
                    .remark(warning.help("write an image's attributes like `{#fig-id width=50%}`"));
                false
            }
            _ => false,
        }
    }

    /// Those of a block or of emphasis, and extensions such as `{::options …/}`.
    fn kramdown_attributes(&mut self) -> bool {
        if self.rest().starts_with("{::comment}") {
            self.foreign_comment("{:/", "}");
            return true;
        }
        let Some(end) = length(self.rest()).map(|length| self.at + length) else { return false };
        self.vet_attributes(end);
        let mut classes = self.leaf.text[self.at..end].split([' ', ':', '}']);
        if classes.any(|word| word.strip_prefix('.').is_some_and(resembles_ours)) {
            self.refuse(end - self.at, "quod's attributes take no colon", "write `{.check}`");
            return true;
        }
        let message = "these attributes are for Jekyll's kramdown, and are left out";
        let help = "for an aside, write `> [!note]`; for a style of your own, write HTML";
        self.out.remark(Diagnostic::warning(self.leaf.span(self.at..end), message).help(help));
        self.mask(end, MarkKind::Private);
        true
    }

    /// At the `]` of `]{`: whether the braces are for a link by reference, or are another tool's.
    pub(super) fn ends_link(&mut self, opener: Option<&Bracket>) -> bool {
        let is_reference =
            opener.is_some_and(|opener| self.leaf.text[..opener.at].ends_with([']', '!']));
        self.rest()[2..].starts_with([':', '%'])
            || is_reference && self.attribute_list(self.at + 1).is_some()
    }

    /// At the `]` of Pandoc's `[text]{.class}`.
    pub(super) fn plain_span(&mut self, opener: Option<&Bracket>) -> bool {
        let Some((list, end)) = self.attribute_list(self.at + 1) else { return false };
        let is_style = |key: &str| ["style", "lang", "dir"].contains(&key);
        if list.id.is_none()
            && list.classes.is_empty()
            && !list.pairs.iter().any(|(key, _)| is_style(&key.name))
        {
            return false;
        }
        self.vet_attributes(end);
        let role = if list.has("mark") {
            SpanRole::Highlight
        } else if MARGINAL.iter().any(|class| list.has(class)) {
            SpanRole::Note
        } else {
            if let Some(class) = list.classes.iter().find(|class| !STYLED.contains(&&*class.name)) {
                let message = format!(
                    "quod has no `.{}` span, so this is plain text, and is not checked",
                    class.name
                );
                let help =
                    "write `[text]{= expr}` for a check, or a `<span>` for a style of your own";
                self.out.remark(Diagnostic::warning(class.span, message).help(help));
            }
            SpanRole::Plain(list.kept())
        };
        self.span(opener, end, role);
        true
    }
}
