//! What one page numbers, names and claims, found without looking at any other.
//!
//! What depends on the rest of the book is a [`Mention`], and a numbered hole in the page's text.
//! So an edit to one page leaves the outlines of all the others good.

mod asides;
mod citations;
mod frames;
mod headings;
mod labels;
mod math;
mod notes;
mod reader;
mod runs;
mod statements;
mod wiki;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use asides::{Tone, aside_name};
pub use frames::Frame;
pub use notes::Notes;
pub(super) use reader::read;
pub use runs::{Parts, Run, runs};

use super::Verdict;
use super::labels::Labels;
use super::phrase::Phrase;
use super::tex::Formula;
use crate::base::diagnostic::Diagnostic;
use crate::essay::{Cite, DirectiveId, Label, Node, WikiLink};

#[derive(Default)]
pub struct Outline {
    /// The path of the source, as a wiki link is compared with it.
    wiki_path: String,
    /// The words that it was read with.
    pub labels: Labels,
    pub title: String,
    /// If the title is the page's opening heading.
    pub title_anchor: Option<String>,
    pub description: String,
    /// The page as plain text, with a line break after each block.
    pub text: String,
    /// Where the first paragraph stands in `text`.
    pub opening: Range<usize>,
    pub mentions: Vec<Mention>,
    pub headings: Vec<Heading>,
    pub targets: Vec<Target>,
    pub anchors: FxHashSet<String>,
    pub statements: Vec<Premises>,
    pub claims: Vec<Listed>,
    /// The place in `statements` of each checked formula that is a claim of its own.
    pub formulas: FxHashMap<DirectiveId, usize>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// By the address of the node, which is fixed while the page's document is shared.
    readings: FxHashMap<usize, Reading>,
    /// The formulas in figures, by the address of the block and their TeX as it was written.
    figure_maths: FxHashMap<(usize, String), Arc<Formula>>,
    /// Places in `claims`.
    listed: FxHashMap<DirectiveId, usize>,
}

impl Outline {
    pub fn reading(&self, node: &Node) -> Option<&Reading> {
        self.readings.get(&address(node))
    }

    pub fn claim(&self, id: DirectiveId) -> Option<&Listed> {
        self.listed.get(&id).map(|&place| &self.claims[place])
    }
}

fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

/// What a node came to. Each number is a place in the outline's list of such things.
pub enum Reading {
    Heading(usize),
    Statement(usize),
    /// The name of a [`Frame`], as "Figure 2".
    Caption(String),
    /// An image's description, as plain text.
    Image(String),
    /// A reference, a citation or a wiki link.
    Mention(usize),
    /// Text that holds `\ref` or `\eqref`: the range of each, and its mention.
    Prose(Vec<(Range<usize>, usize)>),
    /// If it holds references, the mentions are printed in its place.
    Formula(Arc<Formula>, Range<usize>),
}

pub enum Mention {
    Reference(Label, Style),
    Page(WikiLink),
    Citation(Vec<Cite<Phrase>>),
    /// A formula that holds references.
    Formula(Arc<Formula>),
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
    pub title: String,
    /// Where it stands in [`Outline::text`].
    pub text: Range<usize>,
}

/// Something that a reference can name.
pub struct Target {
    pub label: Label,
    /// As "Theorem 2".
    pub name: String,
    /// As "2".
    pub number: String,
    /// Its place in [`Outline::statements`].
    pub statement: Option<usize>,
}

/// A statement, as the graph of `uses` sees it.
pub struct Premises {
    pub name: String,
    pub anchor: String,
    pub verdict: Option<Verdict>,
    pub uses: Vec<Label>,
    pub grounds: Option<Grounds>,
    /// Whether a proof in prose goes with it.
    pub is_argued: bool,
    /// Where that proof starts in [`Outline::text`].
    proof_start: Option<usize>,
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
    pub id: DirectiveId,
    pub verdict: Verdict,
    /// Whether it was stated in order to be refuted, and was.
    pub on_purpose: bool,
    pub anchor: String,
    /// Where it stands in [`Outline::text`].
    pub text: Range<usize>,
    /// Its place in [`Outline::statements`].
    pub statement: Option<usize>,
}
