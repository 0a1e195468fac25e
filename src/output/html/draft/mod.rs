//! One page, written as far as it can be without looking at any other.
//!
//! What depends on the rest of the book is left as a numbered hole. So an edit to one page leaves
//! the drafts of all the others good.

mod asides;
mod captions;
mod claims;
mod explore;
mod figures;
mod headings;
mod math;
mod notes;
mod prose;
mod raw;
mod statements;
mod summary;
mod tables;
mod writer;

pub use writer::write;

use crate::base::asset::Asset;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

#[derive(Default)]
pub struct Draft {
    /// For the page itself, where claims open and links lead somewhere.
    pub title: String,
    pub description: String,
    /// For lists and links on other pages.
    pub listed_title: String,
    pub listed_description: String,
    pub holes: Vec<Hole>,
    /// The title of each of the outline's headings, for the contents.
    pub headings: Vec<String>,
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

pub enum Hole {
    /// One of the outline's mentions.
    Mention {
        mention: usize,
        linked: bool,
    },
    Url {
        written: String,
        span: Span,
        image: bool,
    },
    /// An image that is named, as in Obsidian, wherever it is under `content/`.
    Embed(String, Span),
    /// What one of the outline's statements leans on.
    Uses(usize),
    /// The address of the ledger.
    Ledger,
}
