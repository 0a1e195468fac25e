//! One page, written as far as it can be without looking at any other.
//!
//! What depends on the rest of the book is left as a numbered hole, in the HTML and in the plain
//! text alike. So an edit to one page leaves the drafts of all the others good.

mod captions;
mod claims;
mod figures;
mod headings;
mod math;
mod notes;
mod prose;
mod raw;
mod statements;
mod writer;

use std::ops::Range;

use rustc_hash::FxHashSet;

pub use writer::write;

use super::tex::Formula;
use crate::base::asset::Asset;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::Verdict;
use crate::essay::{Cite, Label};

#[derive(Default)]
pub struct Draft {
    /// For the page itself, where claims open and links lead somewhere.
    pub title: String,
    pub description: String,
    /// For lists and links on other pages.
    pub listed_title: Phrase,
    pub listed_description: Phrase,

    /// The page as plain text, with a line break after each block.
    pub text: String,
    /// Where the first paragraph stands in `text`.
    pub opening: Range<usize>,
    pub holes: Vec<Hole>,
    pub headings: Vec<Heading>,
    pub targets: Vec<Target>,
    pub anchors: FxHashSet<String>,
    pub statements: Vec<Premises>,
    pub claims: Vec<Listed>,
    /// The `.cover`, or else the first drawing that is light enough for the front page.
    pub picture: Option<String>,
    pub playable: bool,
    pub assets: Vec<Asset>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The bulk of a draft, which is needed only until the page is finished.
pub struct Body {
    pub html: String,
    pub evidence: String,
}

/// The same words as HTML and as plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    pub html: String,
    pub text: String,
}

pub enum Hole {
    Reference {
        label: Label,
        style: Style,
        linked: bool,
    },
    Citation {
        cites: Vec<Cite>,
        linked: bool,
    },
    Url {
        written: String,
        span: Span,
        image: bool,
    },
    /// A formula that holds references.
    Formula(Formula),
    /// What one of [`Draft::statements`] leans on.
    Uses(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `@id`, as in "Theorem 2".
    Named,
    /// `\eqref`, as in "(2)".
    Bracketed,
    /// `\ref`, as in "2".
    Bare,
}

pub struct Heading {
    pub level: usize,
    pub anchor: String,
    pub title: Phrase,
    /// Where it stands in [`Draft::text`].
    pub text: Range<usize>,
}

/// Something that a reference can name.
pub struct Target {
    pub label: Label,
    /// As "Theorem 2".
    pub name: String,
    /// As "2".
    pub number: String,
    /// Its place in [`Draft::statements`].
    pub statement: Option<usize>,
}

/// A statement, as the graph of `uses` sees it.
pub struct Premises {
    pub name: String,
    pub anchor: String,
    pub verdict: Option<Verdict>,
    pub uses: Vec<Label>,
    pub grounds: Option<Grounds>,
}

/// What the author offers for a statement in place of a `check`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grounds {
    Proof,
    /// Only the statements that it `uses`.
    Premises,
}

/// A claim, as the ledger lists it.
pub struct Listed {
    pub verdict: Verdict,
    /// Whether it was stated in order to be refuted, and was.
    pub on_purpose: bool,
    pub anchor: String,
    /// Where it stands in [`Draft::text`].
    pub text: Range<usize>,
    /// Its place in [`Draft::statements`].
    pub statement: Option<usize>,
    /// As HTML: the counterexample, or how far it was tried.
    pub detail: String,
}
