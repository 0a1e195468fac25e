//! Definition lists. pulldown-cmark's own would start at any colon, as in `:)`.

use super::Blocks;
use crate::essay::lines::{Container, Cursor};
use crate::essay::starts;

impl<'a> Blocks<'a, '_> {
    /// Passes the colon of a definition, if the line has one, and masks it as a list item's marker.
    pub(super) fn definition(&mut self, line: &mut Cursor<'a>) {
        let colon = line.unindented().filter(|line| starts::is_definition(line.rest()));
        let Some(colon) = colon.filter(|colon| !self.is_caption_above_table(colon)) else { return };
        self.out.copy_to(colon.at);
        self.out.text.push(colon.at, "+");
        self.out.skip_to(colon.at + 1);
        let width = line.pass_marker(colon, 1);
        self.lines.containers.push(Container::Definition { width });
    }

    /// In Pandoc such a line has a blank one on each side, and belongs to no term.
    fn is_caption_above_table(&self, line: &Cursor) -> bool {
        let before = self.out.file.text[..line.start].strip_suffix('\n').unwrap_or_default();
        let mut after = self.lines.ahead(true);
        before.trim_end_matches([' ', '\t', '>']).ends_with('\n')
            && after.next().is_some_and(|next| next.is_blank())
            && after.next().is_some_and(|header| !header.rest().starts_with([' ', '\t']))
            && after.next().is_some_and(|rule| starts::is_delimiter_row(rule.rest()))
    }
}
