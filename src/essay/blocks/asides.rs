//! Asides that Markdown's own containers hold.

use super::Blocks;
use crate::base::source::Excerpt;
use crate::essay::lines::{CODE_INDENT, Container, Cursor};
use crate::essay::mask::Line;
use crate::essay::starts::{self, AsideLine};

impl Blocks<'_, '_> {
    /// Masks the opening line as that of a list item whose body is indented as an admonition's is.
    pub(super) fn admonition(&mut self, line: Cursor, aside: AsideLine, indent: usize) {
        self.out.copy_to(line.at);
        self.out.text.push(line.at, "+   ");
        self.aside(line, aside);
        let item = Container::Indented { width: indent + CODE_INDENT, is_empty: false };
        self.lines.containers.push(item);
    }

    /// Reads the line if it opens a quotation as a callout.
    pub(super) fn callout(&mut self, line: Cursor) -> bool {
        let opened = self.lines.containers.get(line.depth..).unwrap_or_default();
        if !matches!(opened, [.., Container::Quote]) {
            return false;
        }
        let found = line.unindented().and_then(|line| Some((line, starts::callout(line.rest())?)));
        found.map(|(line, aside)| self.aside(line, aside)).is_some()
    }

    fn aside(&mut self, line: Cursor, (aside, title): AsideLine) {
        let file = self.out.file;
        let title =
            title.map(|range| Excerpt::new(file.id, line.at + range.start, &line.rest()[range]));
        let opening = Line::Aside { aside, has_title: title.is_some() };
        self.replace(file.span(line.at..line.end), opening, title);
    }
}
