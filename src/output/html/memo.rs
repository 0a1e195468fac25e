//! What one rendering leaves for the next, and the first two passes, which fill it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bibliography::Library;
use super::draft::{self, Body, Draft};
use super::page::{Answers, Card, Digest, Filled, Link};
use super::references::{Index, Resolver};
use super::routes::{self, Routes};
use super::tex::Typesetter;
use super::uses::Graph;
use super::{Book, Rendered, Settings};
use crate::book::CheckedPage;

/// In a larger book, only the pages being edited remember their typeset formulas.
const SMALL_BOOK: usize = 50;

/// Kept between renderings of one book, so that only what has changed is done again.
#[derive(Default)]
pub struct Memo {
    /// A hash of the settings and templates that `pages` were made with.
    setup: Option<blake3::Hash>,
    /// By the path of the source.
    pub(super) pages: FxHashMap<String, Page>,
    library: Library,
    /// The list of essays, if every page depends on it.
    pub(super) essays: Vec<Card>,
    pub(super) files: BTreeMap<String, Arc<Vec<u8>>>,
}

type Neighbours = [Option<Link>; 2];

pub struct Page {
    pub checked: CheckedPage,
    pub draft: Arc<Draft>,
    body: Option<Body>,
    typesetter: Typesetter,
    pub answers: Answers,
    pub digest: Option<Arc<Digest>>,
    /// The finished page, and the neighbours that it links to.
    pub output: Option<(Neighbours, Arc<Vec<u8>>)>,
}

impl Memo {
    /// Gives each of the book's pages with its draft, its answers and its digest up to date.
    pub(super) fn refresh(
        &mut self,
        book: &Book,
        routes: &Routes,
        site: &mut Rendered,
    ) -> Vec<Page> {
        let setup = Some(setup(book, routes));
        if std::mem::replace(&mut self.setup, setup) != setup {
            self.pages.clear();
        }
        let earlier: Vec<_> =
            book.pages.iter().map(|page| self.pages.remove(&page.source.path)).collect();
        self.pages.clear();
        let mut pages: Vec<_> = (earlier, book.pages, &routes.folders)
            .into_par_iter()
            .map(|(earlier, page, folder)| Page::draft(earlier, page, folder, book))
            .collect();

        self.library.update(book.bibliographies);
        site.diagnostics.extend(self.library.errors.iter().cloned());
        let drafts: Vec<_> = pages.iter().map(|page| page.draft.clone()).collect();
        let drafts: Vec<_> = drafts.iter().map(|draft| &**draft).collect();
        let index = Index::new(book, routes, &drafts, &self.library, &mut site.diagnostics);
        let graph = Graph::new(&index, &mut site.diagnostics);
        let resolvers = pages.par_iter_mut().enumerate();
        let resolvers: Vec<_> =
            resolvers.map(|(at, page)| page.resolve(&index, &graph, at)).collect();
        for (resolver, draft) in resolvers.into_iter().zip(&drafts) {
            site.diagnostics.extend(draft.diagnostics.iter().cloned().chain(resolver.diagnostics));
            site.used_files.extend(resolver.files);
            site.files
                .extend(draft.assets.iter().map(|asset| (asset.path.clone(), asset.bytes.clone())));
        }
        pages
    }
}

/// Leaves out places in files, which change when a file is read again with the same text.
fn setup(book: &Book, routes: &Routes) -> blake3::Hash {
    let settings = book.settings;
    let templates: Vec<_> = book.templates.iter().map(|file| (&file.path, &file.text)).collect();
    let macros = settings.macros.as_ref().map(|macros| &macros.text);
    let site = super::assemble::site(settings, routes);
    blake3::hash(format!("{site} {templates:?} {macros:?} {:?}", settings.limits).as_bytes())
}

impl Page {
    fn draft(earlier: Option<Self>, page: &CheckedPage, folder: &str, book: &Book) -> Self {
        let remember = earlier.is_some() || book.pages.len() <= SMALL_BOOK;
        let mut typesetter = match earlier {
            Some(earlier)
                if Arc::ptr_eq(&earlier.checked.document, &page.document)
                    && Arc::ptr_eq(&earlier.checked.outcomes, &page.outcomes) =>
            {
                return earlier;
            }
            Some(earlier) => earlier.typesetter,
            None => Typesetter::default(),
        };
        typesetter.turn();
        let (draft, body) =
            draft::write(page, book.settings, &routes::root(folder), &mut typesetter);
        if !remember {
            typesetter = Typesetter::default();
        }
        let (draft, body) = (Arc::new(draft), Some(body));
        let (checked, answers) = (page.clone(), Answers::default());
        Self { checked, draft, body, typesetter, answers, digest: None, output: None }
    }

    fn resolve<'a>(&mut self, index: &'a Index, graph: &Graph, place: usize) -> Resolver<'a> {
        let mut resolver = Resolver::new(index, place);
        let holes = self.draft.holes.iter();
        let holes = holes.map(|hole| resolver.answer(hole, graph, &mut self.typesetter)).collect();
        let answers = Answers { holes, references: index.library.list(&resolver.cited) };
        if self.digest.is_none() || self.answers != answers {
            (self.answers, self.output) = (answers, None);
            let digest = self.filled(&index.routes.folders[place]).digest(index.book.settings);
            self.digest = Some(Arc::new(digest));
        }
        resolver
    }

    /// Keeping every body would double the memory, so one that is needed again is written again.
    pub fn take_body(&mut self, folder: &str, settings: &Settings) -> Body {
        self.body.take().unwrap_or_else(|| {
            draft::write(&self.checked, settings, &routes::root(folder), &mut self.typesetter).1
        })
    }

    pub fn filled<'a>(&'a self, folder: &'a str) -> Filled<'a> {
        Filled { page: &self.checked, folder, draft: &self.draft, answers: &self.answers }
    }
}
