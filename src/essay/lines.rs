//! Reads a file line by line, and keeps track of the quotes, list items and footnotes that are open.

use super::starts;
use crate::base::source::Excerpt;

/// Indentation of this many columns makes a line code.
pub const CODE_INDENT: usize = 4;

#[derive(Clone, Copy)]
pub enum Container {
    Quote,
    /// A list item or a footnote. One with nothing in it yet ends at a blank line.
    Indented {
        width: usize,
        is_empty: bool,
    },
    /// What a term means, in a definition list.
    Definition {
        width: usize,
    },
}

/// A place in one line. It may be partway through a tab.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub start: usize,
    pub at: usize,
    column: usize,
    /// Before the line break.
    pub end: usize,
    /// Before any white space at the end.
    content_end: usize,
    /// How many of the open containers this line continues.
    pub depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    pub fn is_blank(&self) -> bool {
        self.at >= self.content_end
    }

    /// Where the next line starts.
    pub fn next(&self) -> usize {
        (self.end + 1).min(self.text.len())
    }

    pub fn append_to(&self, excerpt: &mut Excerpt) {
        excerpt.push(self.at, &self.text[self.at..self.next()]);
    }

    /// Passes at most `most` columns of white space, and gives their number.
    pub fn skip_indent(&mut self, most: usize) -> usize {
        let first = self.column;
        while self.column - first < most {
            match self.text.as_bytes().get(self.at) {
                Some(b' ') => self.at += 1,
                Some(b'\t') => self.at += usize::from(self.column % 4 == 3),
                _ => break,
            }
            self.column += 1;
        }
        self.column - first
    }

    /// The line after its indentation, unless that makes it code.
    pub fn unindented(mut self) -> Option<Self> {
        (self.skip_indent(CODE_INDENT) < CODE_INDENT).then_some(self)
    }

    /// How many columns further on this is than `earlier`.
    pub fn columns_after(&self, earlier: &Self) -> usize {
        self.column - earlier.column
    }

    pub fn advance(&mut self, length: usize) {
        self.at += length;
        self.column += length;
    }

    fn after_quote_marker(self) -> Option<Self> {
        let mut after = self.unindented().filter(|line| line.rest().starts_with('>'))?;
        after.advance(1);
        after.skip_indent(1);
        Some(after)
    }

    fn continuing(mut self, container: Container) -> Option<Self> {
        match container {
            Container::Quote => self.after_quote_marker(),
            Container::Indented { is_empty: true, .. } if self.is_blank() => None,
            Container::Indented { width, .. } | Container::Definition { width } => {
                (self.skip_indent(width) == width || self.is_blank()).then_some(self)
            }
        }
    }

    /// Passes the marker of a new container, if one starts here.
    pub fn open_container(&mut self) -> Option<Container> {
        if let Some(after) = self.after_quote_marker() {
            *self = after;
            return Some(Container::Quote);
        }
        let mut after = self.unindented()?;
        if let Some(length) = starts::footnote_marker(after.rest()) {
            after.advance(length);
            after.skip_indent(usize::MAX);
            *self = after;
            return Some(Container::Indented { width: CODE_INDENT, is_empty: false });
        }
        let width = self.pass_marker(after, starts::list_marker(after.rest())?);
        Some(Container::Indented { width, is_empty: self.is_blank() })
    }

    /// Passes the marker of `length` bytes that starts at `after`, and gives its item's indentation.
    pub fn pass_marker(&mut self, mut after: Self, length: usize) -> usize {
        after.advance(length);
        let mut width = after.columns_after(self) + 1;
        after.skip_indent(1);
        if let Some(content) = after.unindented().filter(|line| !line.is_blank()) {
            width = content.columns_after(self);
            after = content;
        }
        *self = after;
        width
    }
}

pub struct Lines<'a> {
    text: &'a str,
    /// Where the first unread line starts.
    pub at: usize,
    pub containers: Vec<Container>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, containers: Vec::new() }
    }

    /// The line that starts at `start`, past the prefixes of the containers that it continues.
    fn line_at(&self, start: usize) -> Option<Cursor<'a>> {
        let line = self.text[start..].split_terminator('\n').next()?;
        let (end, content_end) =
            (start + line.len(), start + line.trim_end_matches([' ', '\t']).len());
        let mut cursor =
            Cursor { text: self.text, start, at: start, column: 0, end, content_end, depth: 0 };
        for container in &self.containers {
            let Some(inside) = cursor.continuing(*container) else { break };
            cursor = Cursor { depth: inside.depth + 1, ..inside };
        }
        Some(cursor)
    }

    pub fn peek(&self) -> Option<Cursor<'a>> {
        self.line_at(self.at)
    }

    /// The next line, if it continues every open container.
    pub fn peek_inside(&self) -> Option<Cursor<'a>> {
        self.peek().filter(|line| line.depth == self.containers.len())
    }

    pub fn take(&mut self, line: &Cursor) {
        self.at = line.next();
    }

    /// Goes back to the line that holds the offset `at`, and gives that place.
    pub fn resume(&mut self, at: usize) -> Option<Cursor<'a>> {
        let line = self.line_at(self.text[..at].rfind('\n').map_or(0, |end| end + 1))?;
        self.take(&line);
        Some(Cursor { at, ..line })
    }

    /// What a line starts with, to continue every open container.
    pub fn prefix(&self) -> String {
        let part = |container: &Container| match container {
            Container::Quote => "> ".to_owned(),
            Container::Indented { width, .. } | Container::Definition { width } => {
                " ".repeat(*width)
            }
        };
        self.containers.iter().map(part).collect()
    }

    /// Appends the lines that carry on a paragraph.
    pub fn continue_paragraph(&mut self, paragraph: &mut Excerpt) {
        while let Some(line) = self.peek().filter(|line| !line.is_blank()) {
            let lazy = line.depth < self.containers.len();
            let ends = line.unindented().map(|line| line.rest()).is_some_and(|text| {
                let may_define = || match lazy {
                    true => self.leaves_definition(&line),
                    false => starts::are_terms(&paragraph.text),
                };
                starts::interrupts_paragraph(text, lazy)
                    || (starts::is_definition(text)
                        && may_define()
                        && !starts::is_left_open(&paragraph.text))
                    || (!lazy && (starts::is_underline(text) || starts::is_delimiter_row(text)))
            });
            if ends {
                break;
            }
            line.append_to(paragraph);
            self.take(&line);
        }
    }

    /// Whether the first container that the line does not continue is a definition.
    pub fn leaves_definition(&self, line: &Cursor) -> bool {
        matches!(self.containers.get(line.depth), Some(Container::Definition { .. }))
    }

    /// The unread lines that a formula or an expression left open by a paragraph could go on over.
    pub fn ahead(&self, past_blank_lines: bool) -> impl Iterator<Item = Cursor<'a>> {
        std::iter::successors(self.peek(), |line| self.line_at(line.next())).take_while(
            move |line| {
                if line.is_blank() {
                    return past_blank_lines && line.depth == self.containers.len();
                }
                let text = line.rest().trim_start();
                !(starts::is_heading(text)
                    || starts::is_statement_fence(text)
                    || starts::fence(text).is_some())
            },
        )
    }

    /// Makes the next `count` lines part of a paragraph, whatever they look like.
    pub fn extend_paragraph(&mut self, paragraph: &mut Excerpt, count: usize) {
        for _ in 0..count {
            let Some(line) = self.peek() else { break };
            line.append_to(paragraph);
            self.take(&line);
        }
        self.continue_paragraph(paragraph);
    }
}
