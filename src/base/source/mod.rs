//! Source files, and places in them.

mod decode;
mod folder;

use std::sync::{Arc, PoisonError, RwLock};

pub use decode::decode;
pub use folder::{Folder, ReadError, is_hidden, is_publishable};

/// Names a file in [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end.max(self.start), ..self }
    }
}

/// A text file, decoded, with `\n` for every line break.
#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// As shown in messages: relative to the book, with `/` between folders.
    pub path: String,
    pub text: String,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// Widened to whole characters, so that it can always slice the text.
    pub fn span(&self, range: std::ops::Range<usize>) -> Span {
        let text = &self.text;
        Span::new(
            self.id,
            text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end),
        )
    }

    /// The line and column of an offset, both from 1. Columns count characters.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let start = self.line_starts[line - 1] as usize;
        let end = self.text.floor_char_boundary(offset as usize);
        (line, self.text[start..end].chars().count() + 1)
    }
}

/// Every file that a message may point into.
#[derive(Debug, Default)]
pub struct Sources(RwLock<Vec<Arc<SourceFile>>>);

impl Sources {
    pub fn add(&self, path: impl Into<String>, text: impl Into<String>) -> Arc<SourceFile> {
        let text: String = text.into();
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let mut files = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let id = FileId(files.len() as u32);
        let file = Arc::new(SourceFile { id, path: path.into(), text, line_starts });
        files.push(file.clone());
        file
    }

    pub fn get(&self, id: FileId) -> Arc<SourceFile> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)[id.0 as usize].clone()
    }
}

/// Text lifted out of a file, which remembers where each part came from.
///
/// Code inside a quotation or a list loses its line prefixes, so it is not one slice of the file.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    file: FileId,
    /// Pairs of an offset in `text` and the offset in the file that it came from, in order.
    pieces: Vec<(u32, u32)>,
}

impl Excerpt {
    /// Text that stands in one piece, from the offset `start` of a file.
    pub fn new(file: FileId, start: usize, text: impl Into<String>) -> Self {
        Self { text: text.into(), file, pieces: vec![(0, start as u32)] }
    }

    /// Appends text that stands at the offset `start` of the file.
    pub fn push(&mut self, start: usize, text: &str) {
        self.pieces.push((self.text.len() as u32, start as u32));
        self.text.push_str(text);
    }

    /// The place in the file of a range of `text`.
    pub fn span(&self, range: std::ops::Range<usize>) -> Span {
        let start = self.locate(range.start);
        let end = if range.is_empty() { start } else { self.locate(range.end - 1) + 1 };
        Span::new(self.file, start..end.max(start))
    }

    pub fn whole(&self) -> Span {
        self.span(0..self.text.len())
    }

    /// The text that came from this place in the file.
    pub fn text_at(&self, span: Span) -> &str {
        let offset = |place: u32| {
            let piece = self.pieces.partition_point(|&(_, origin)| origin <= place).max(1);
            let (at, origin) = self.pieces[piece - 1];
            let end = self.pieces.get(piece).map_or(u32::MAX, |&(next, _)| next);
            self.text.floor_char_boundary((at + place.saturating_sub(origin)).min(end) as usize)
        };
        self.text.get(offset(span.start)..offset(span.end)).unwrap_or_default()
    }

    /// A part of this excerpt, which keeps its place in the file.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        let mut part = Self::new(self.file, self.locate(range.start), &self.text[range.clone()]);
        let inside = self.pieces.iter().filter(|(at, _)| range.contains(&(*at as usize)));
        part.pieces.extend(inside.map(|&(at, origin)| (at - range.start as u32, origin)));
        part
    }

    fn locate(&self, offset: usize) -> usize {
        let piece = self.pieces.partition_point(|&(at, _)| at as usize <= offset) - 1;
        let (at, origin) = self.pieces[piece];
        origin as usize + offset - at as usize
    }
}
