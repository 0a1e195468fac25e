//! Words that the book supplies, with what a printer needs to set them in any format.

use std::sync::Arc;

use super::tex::{self, Formula};
use crate::base::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Phrase(pub Vec<Piece>);

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Styled(Face, Phrase),
    Code(String),
    /// The name of a book or a journal.
    Title(Phrase),
    Link(String, Destination),
    /// TeX from a bibliography. If it cannot be typeset, it is shown as text.
    Math(String, Span),
    /// One of the author's formulas, with what each of its references reads as.
    Formula(Arc<Formula>, Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Emphasis,
    Bold,
    SmallCaps,
    Superscript,
    Subscript,
}

#[derive(Clone, Debug)]
pub enum Destination {
    /// `chapter` is a place in [`CheckedBook::chapters`](super::CheckedBook::chapters).
    Anchor {
        chapter: usize,
        anchor: String,
    },
    /// The entry with this key in the chapter's list of works.
    Work(String),
    Web(String),
}

impl Phrase {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn plain(&self) -> String {
        let each = self.0.iter().map(|piece| match piece {
            Piece::Text(text) | Piece::Code(text) | Piece::Link(text, _) => text.clone(),
            Piece::Title(inside) | Piece::Styled(_, inside) => inside.plain(),
            Piece::Math(math, _) => tex::plain(math),
            Piece::Formula(formula, numbers) => tex::plain(&formula.complete(numbers)),
        });
        each.collect()
    }

    pub(super) fn join(parts: impl IntoIterator<Item = Self>, gap: &str) -> Self {
        parts.into_iter().reduce(|joined, part| joined + gap + part).unwrap_or_default()
    }
}

impl From<Piece> for Phrase {
    fn from(piece: Piece) -> Self {
        Self(vec![piece])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self(Vec::from_iter((!text.is_empty()).then(|| Piece::Text(text.into()))))
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Phrase>> std::ops::Add<T> for Phrase {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}
