//! Essay to [`Document`].
//!
//! Markdown would mangle TeX and code, so parsing takes two passes. The first finds maths and
//! directives and puts a mark in the place of each. The second gives the masked text to
//! pulldown-cmark and builds the tree from its events. Whatever the first pass took for a directive
//! and the second did not meet in prose, or the other way round, is an error.

mod attributes;
mod blocks;
mod cut;
mod directive;
mod divs;
mod document;
mod front;
mod headers;
mod html;
mod inline;
mod latex;
mod lines;
mod mask;
mod origin;
mod scripts;
mod starts;
#[cfg(test)]
mod tests;
mod tex;
mod tree;

pub use directive::*;
pub use document::*;
pub use front::{Placement, dated};
pub use html::{HtmlAttribute, html_attributes};
pub use inline::is_locator_term;
pub use origin::{Dialect, EXTENSIONS, Origin};

use pulldown_cmark::Options;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{SourceFile, Span};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_SMART_PUNCTUATION);

/// Trees are walked by recursion, so no setting may make one deeper than this.
const DEEPEST: u64 = 1_000;

/// Reads an essay of a book that names no dialect.
#[cfg(any(test, fuzzing))]
pub fn parse(file: &SourceFile, limits: &Limits) -> (Document, Vec<Diagnostic>) {
    parse_from(Origin::default(), file, limits)
}

/// Always gives a tree, and every fault in source order.
pub fn parse_from(
    origin: Origin,
    file: &SourceFile,
    limits: &Limits,
) -> (Document, Vec<Diagnostic>) {
    let nesting = limits.nesting.min(DEEPEST) as usize;
    let mut masked = mask::Masked::new(file, origin);
    let (front, body_start) = front::read(&mut masked);
    blocks::scan(&mut masked, body_start, nesting);
    let (document, mut diagnostics) = tree::build(masked, front, nesting);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics.dedup();
    (document, diagnostics)
}

/// Without its title, its description or its faults, which only a whole reading gives.
pub fn front_matter(file: &SourceFile) -> FrontMatter {
    front::read(&mut mask::Masked::new(file, Origin::default())).0
}

fn too_deep(span: Span, nesting: usize) -> Diagnostic {
    let error = Diagnostic::error(span, format!("the text is nested more than {nesting} deep"))
        .note("the rest of the page was not read");
    if nesting as u64 == DEEPEST {
        return error.note("no setting of `nesting` under `[limits]` lets Markdown go deeper");
    }
    error.help("raise `nesting` under `[limits]` in book.toml")
}
