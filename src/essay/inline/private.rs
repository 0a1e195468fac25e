//! Obsidian's `%%comments%%`, which are for the author alone. Any doubt about one is an error.

use std::ops::Range;

use super::Inline;
use crate::essay::mask::MarkKind;
use crate::essay::starts;

pub const DELIMITER: &str = "%%";
const ESCAPE_HELP: &str = "write `\\%\\%` for two per cent signs";

/// The first whole comment in `text`.
pub fn find(text: &str) -> Option<Range<usize>> {
    let start = text.find(DELIMITER)?;
    let inside = start + DELIMITER.len();
    Some(start..inside + text[inside..].find(DELIMITER)? + DELIMITER.len())
}

/// Just past the delimiter that ends an open comment. One in a fenced block ends nothing.
fn end_in_lines(text: &str, delimiter: &str) -> Option<usize> {
    let mut at = 0;
    let mut fence = None;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches([' ', '\t', '>']);
        if let Some(open) = fence {
            fence = Some(open).filter(|open| !content.starts_with(open));
        } else if let Some(found) = line.find(delimiter) {
            return Some(at + found + delimiter.len());
        } else {
            fence = starts::fence(content).map(|length| &content[..length]);
        }
        at += line.len();
    }
    None
}

impl Inline<'_, '_> {
    pub(super) fn per_cent(&mut self) {
        match starts::run_of(b'%', self.rest()) {
            1 => self.at += 1,
            2 => self.comment(),
            length => {
                let help = "open it with just `%%`, and write `\\%` for a per cent sign";
                self.refuse(length, "it is unclear where this comment starts", help);
            }
        }
    }

    fn comment(&mut self) {
        let end = find(self.rest()).map(|comment| self.at + comment.end);
        let end = end.or_else(|| self.end_past_paragraph(DELIMITER)).unwrap_or_else(|| {
            let message = match self.lines {
                Some(_) => "this `%%` comment is never closed",
                None => "this `%%` comment must end in the heading, row, caption or HTML that it starts in",
            };
            let error = self.error(self.at..self.at + DELIMITER.len(), message);
            self.out.report(error.help(ESCAPE_HELP));
            self.leaf.text.trim_end().len()
        });
        self.last_comment = Some(self.at);
        self.mask(end, MarkKind::Private);
    }

    /// The paragraph goes on from the end of the comment, whatever blocks lie within it.
    pub(super) fn end_past_paragraph(&mut self, delimiter: &str) -> Option<usize> {
        let text = self.out.file.text.as_str();
        let lines = self.lines.as_mut()?;
        let Some(length) = end_in_lines(&text[lines.at..], delimiter) else {
            // Obsidian hides all the rest, and so does the preview.
            self.leaf.push(lines.at, &text[lines.at..]);
            lines.at = text.len();
            return None;
        };
        let closer = lines.at + length - delimiter.len();
        let end = self.leaf.text.len() + delimiter.len();
        let rest_of_line = text[closer..].split_inclusive('\n').next()?;
        self.leaf.push(closer, rest_of_line);
        lines.at = closer + rest_of_line.len();
        lines.continue_paragraph(&mut self.leaf);
        Some(end)
    }

    /// Reports a comment before `end`, in a `place` that is published as it was typed.
    pub(super) fn forbid_comment(&mut self, end: usize, place: &str) {
        if let Some(comment) = find(&self.leaf.text[self.at..end]) {
            self.misplaced_comment(self.at + comment.start, place);
        }
    }

    pub(super) fn misplaced_comment(&mut self, at: usize, place: &str) {
        let message = format!("a `%%` comment cannot stand in {place}");
        let error = self.error(at..at + DELIMITER.len(), message);
        self.out.report(error.help("move it into the text"));
    }
}
