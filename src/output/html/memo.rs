//! What one rendering leaves for the next, and the first two passes, which fill it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::draft::{self, Body, Draft};
use super::holes::{Index, Resolver};
use super::page::{Answers, Card, Digest, Filled, Link};
use super::routes::{self, Routes};
use super::typeset::Typesetter;
use super::{Book, Rendered};
use crate::book::Chapter;
use crate::book::outline::Outline;

/// In a larger book, only the pages being edited remember their typeset formulas.
const SMALL_BOOK: usize = 50;

/// Kept between renderings of one book, so that only what has changed is done again.
#[derive(Default)]
pub struct Memo {
    /// A hash of the settings and templates that `pages` were made with.
    setup: Option<blake3::Hash>,
    /// By the path of the source.
    pub(super) pages: FxHashMap<String, Page>,
    pub(super) lists: Lists,
    pub(super) files: BTreeMap<String, Arc<Vec<u8>>>,
}

/// What any page may show of the others.
#[derive(Default)]
pub struct Lists {
    pub essays: Vec<Card>,
    pub menu: Vec<Link>,
}

type Neighbours = [Option<Link>; 2];

pub struct Page {
    /// What the draft was written from.
    outline: Arc<Outline>,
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
            book.pages().map(|page| self.pages.remove(&page.source.path)).collect();
        self.pages.clear();
        let mut pages: Vec<_> = (earlier, &book.checked.chapters, &routes.addresses)
            .into_par_iter()
            .map(|(earlier, chapter, address)| Page::draft(earlier, chapter, address, book))
            .collect();

        let drafts: Vec<_> = pages.iter().map(|page| page.draft.clone()).collect();
        let assets = drafts.iter().flat_map(|draft| &draft.assets).map(|asset| &*asset.path);
        let index = Index { book, routes, assets: assets.collect() };
        let resolvers = pages.par_iter_mut().enumerate();
        let resolvers: Vec<_> = resolvers.map(|(at, page)| page.resolve(&index, at)).collect();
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
    let site = super::assemble::site(book, routes);
    let permalink = settings.permalink.as_ref().map(|pattern| &pattern.name);
    blake3::hash(format!("{site} {templates:?} {permalink:?} {:?}", settings.limits).as_bytes())
}

impl Page {
    fn draft(earlier: Option<Self>, chapter: &Chapter, address: &str, book: &Book) -> Self {
        let remember = earlier.is_some() || book.checked.chapters.len() <= SMALL_BOOK;
        let mut typesetter = match earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.outline, &chapter.outline) => return earlier,
            Some(earlier) => earlier.typesetter,
            None => Typesetter::default(),
        };
        typesetter.turn();
        let (draft, body) = draft::write(chapter, &routes::root(address), &mut typesetter);
        if !remember {
            typesetter = Typesetter::default();
        }
        let (draft, body) = (Arc::new(draft), Some(body));
        let (outline, answers) = (chapter.outline.clone(), Answers::default());
        Self { outline, draft, body, typesetter, answers, digest: None, output: None }
    }

    fn resolve<'a>(&mut self, index: &'a Index, place: usize) -> Resolver<'a> {
        let mut resolver = Resolver::new(index, place);
        let holes = self.draft.holes.iter();
        let holes = holes.map(|hole| resolver.answer(hole, &mut self.typesetter)).collect();
        let chapter = &index.book.checked.chapters[place];
        let references = resolver.references(&mut self.typesetter);
        let answers = Answers { holes, plain_mentions: chapter.plain_mentions.clone(), references };
        if self.digest.is_none() || self.answers != answers {
            (self.answers, self.output) = (answers, None);
            let digest =
                self.filled(chapter, &index.routes.addresses[place]).digest(index.book.settings);
            self.digest = Some(Arc::new(digest));
        }
        resolver
    }

    /// Keeping every body would double the memory, so one that is needed again is written again.
    pub fn take_body(&mut self, chapter: &Chapter, address: &str) -> Body {
        self.body.take().unwrap_or_else(|| {
            draft::write(chapter, &routes::root(address), &mut self.typesetter).1
        })
    }

    pub fn filled<'a>(&'a self, chapter: &'a Chapter, address: &'a str) -> Filled<'a> {
        Filled { chapter, address, draft: &self.draft, answers: &self.answers }
    }
}
