//! Binds checked pages into a book: each page is outlined alone, and then they answer each other.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::CheckedPage;
use super::bibliography::Bibliography;
use super::chapter::Chapter;
use super::labels::Labels;
use super::outline::{self, Outline};
use super::phrase::Phrase;
use super::references::{Index, Resolver};
use super::tex::Macros;
use super::uses::Graph;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile};

/// All that a printer reads. Nothing in it is left to number, look up or judge.
pub struct CheckedBook {
    /// In the order of the pages.
    pub chapters: Vec<Chapter>,
    pub bibliography: Arc<Bibliography>,
    pub labels: Labels,
    /// The faults in its formulas, labels, citations and `uses`.
    pub diagnostics: Vec<Diagnostic>,
}

impl CheckedBook {
    /// Whether `@name` on a page refers to a part of the book, and not to a work.
    pub fn is_label(&self, name: &str, page: usize) -> bool {
        let mut targets = self.chapters.iter().flat_map(|chapter| &chapter.outline.targets);
        let headings = &self.chapters[page].outline.headings;
        targets.any(|target| target.label.name == name)
            || !self.bibliography.has(name) && headings.iter().any(|each| each.anchor == name)
    }
}

pub struct Manuscript<'a> {
    /// Sorted by path, without drafts.
    pub pages: &'a [CheckedPage],
    pub bibliographies: &'a [Arc<SourceFile>],
    /// TeX definitions for every page.
    pub macros: Option<&'a Excerpt>,
    pub limits: &'a Limits,
    pub labels: &'a Labels,
    /// The one page belongs to no book, so another tool may hold the works that it cites.
    pub lone_file: bool,
}

/// Kept between builds of one book, so that only the pages that changed are outlined again.
#[derive(Default)]
pub struct Binder {
    /// The macros and limits that `outlines` were made with.
    setup: String,
    labels: Labels,
    /// By the path of the source.
    outlines: FxHashMap<String, (CheckedPage, Arc<Outline>)>,
    bibliography: Arc<Bibliography>,
}

impl Binder {
    pub fn bind(&mut self, manuscript: &Manuscript) -> CheckedBook {
        let Manuscript { pages, bibliographies, macros, limits, labels, lone_file } = *manuscript;
        let outlines = self.outline(manuscript);
        if !self.bibliography.is_of(bibliographies) {
            self.bibliography = Arc::new(Bibliography::new(bibliographies, macros, limits, labels));
        }
        let mut diagnostics =
            Vec::from_iter(macros.and_then(|macros| Macros::default().load(macros, limits)));
        let index = Index::new(&outlines, &self.bibliography, lone_file, &mut diagnostics);
        let graph = Graph::new(&index, &mut diagnostics);
        let bound = pages.par_iter().enumerate();
        let (chapters, faults): (_, Vec<_>) =
            bound.map(|(place, page)| chapter(page, place, &index, &graph)).unzip();
        diagnostics.extend(faults.into_iter().flatten());
        diagnostics.extend(self.bibliography.warnings());

        // A heading is read twice, but a fault is told once.
        let mut told = FxHashSet::default();
        diagnostics.retain(|fault| told.insert((fault.span, fault.message.clone())));
        CheckedBook {
            chapters,
            bibliography: self.bibliography.clone(),
            labels: labels.clone(),
            diagnostics,
        }
    }

    fn outline(&mut self, manuscript: &Manuscript) -> Vec<Arc<Outline>> {
        let Manuscript { pages, macros, limits, labels, .. } = *manuscript;
        let setup = format!("{:?} {limits:?}", macros.map(|macros| &macros.text));
        if self.setup != setup || self.labels != *labels {
            *self = Self { setup, labels: labels.clone(), ..Self::default() };
        }
        let outlines = pages.par_iter().map(|page| match self.outlines.get(&page.source.path) {
            Some((earlier, outline))
                if Arc::ptr_eq(&earlier.document, &page.document)
                    && Arc::ptr_eq(&earlier.outcomes, &page.outcomes) =>
            {
                outline.clone()
            }
            _ => Arc::new(outline::read(page, macros, limits, labels)),
        });
        let outlines: Vec<_> = outlines.collect();
        let kept = pages.iter().cloned().zip(outlines.iter().cloned());
        self.outlines = kept.map(|kept| (kept.0.source.path.clone(), kept)).collect();
        outlines
    }
}

fn chapter(
    page: &CheckedPage,
    place: usize,
    index: &Index,
    graph: &Graph,
) -> (Chapter, Vec<Diagnostic>) {
    let outline = index.outlines[place].clone();
    let mut resolver = Resolver::new(index, place);
    let mentions: Vec<_> = outline.mentions.iter().map(|each| resolver.answer(each)).collect();
    if page.document.is_guest {
        // A label that is no slip for one on the page may be on another.
        let unknown = resolver.diagnostics.iter_mut().filter(|fault| fault.help.is_none());
        unknown.for_each(|fault| fault.severity = Severity::Warning);
    }
    let faults = outline.diagnostics.iter().cloned().chain(resolver.diagnostics).collect();
    let statements = 0..outline.statements.len();
    let chapter = Chapter {
        page: page.clone(),
        plain_mentions: mentions.iter().map(Phrase::plain).collect(),
        mentions,
        supports: statements.map(|statement| graph.support(index, place, statement)).collect(),
        works: resolver.works,
        outline,
    };
    (chapter, faults)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::source::Sources;
    use crate::book::Outcome;
    use crate::book::phrase::{Destination, Piece};
    use crate::essay;

    #[test]
    fn a_book_is_numbered_and_resolved_with_no_printer() {
        let sources = Sources::default();
        let limits = Limits::default();
        let pages = [
            "# One & \\<two>\n\n::: {.definition #d}\n$$x \\label{e}$$\n:::\n",
            "::: {.remark uses=d}\nBy @d and \\eqref{e} [see @k, p. 3].\n:::\n",
        ];
        let pages = [0, 1].map(|place| {
            let source = sources.add(format!("{place}.md"), pages[place]);
            let (document, _) = essay::parse(&source, &limits);
            let outcomes = vec![Outcome::Nothing; document.directives.len()].into();
            CheckedPage { source, document: document.into(), outcomes }
        });
        let works = sources.add("a.bib", "@book{k, author={A. Doe}, title={On $x$}, year=2001}");
        let book = Binder::default().bind(&Manuscript {
            pages: &pages,
            bibliographies: &[works],
            macros: None,
            limits: &limits,
            labels: &Labels::default(),
            lone_file: false,
        });
        assert_eq!(book.diagnostics, []);
        let chapter = &book.chapters[1];
        assert_eq!(
            chapter.text(&chapter.outline.text),
            "Remark 1. By Definition 1 of “One & <two>” and (1) (see Doe 2001, p. 3)."
        );
        assert!(matches!(
            &chapter.mentions[1].0[..],
            [Piece::Link(_, Destination::Anchor { chapter: 0, anchor })] if anchor == "e"
        ));
        let support = chapter.supports[0].as_ref().unwrap();
        assert_eq!(support.account.plain(), "Uses Definition 1 of “One & <two>”.");
        assert_eq!(chapter.works[0].description().plain(), "A. Doe (2001). On x.");
    }
}
