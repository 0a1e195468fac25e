//! The last pass: every page through its template, and the files that list the whole book.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;
use tera::Context;

use super::memo::Page;
use super::page::{Card, Digest, Variables};
use super::routes::{self, FEED, NOT_FOUND, Routes, SEARCH_INDEX, SITEMAP};
use super::theme::Theme;
use super::{Book, Settings, feeds, ledger, search};
use crate::base::diagnostic::Diagnostic;
use crate::book::labels::Labels;

/// Bytes of drawings on the front page. Later essays are listed without theirs.
const ROOM_FOR_PICTURES: usize = 600_000;

/// A path in the site, and what is there.
type File = Result<(String, Arc<Vec<u8>>), Box<Diagnostic>>;

/// The `site` that templates see.
pub fn site(book: &Book, routes: &Routes) -> serde_json::Value {
    let settings = book.settings;
    json!({
        "title": settings.title,
        "description": settings.description,
        "authors": settings.authors,
        "language": settings.language,
        "direction": if book.checked.labels.is_right_to_left() { "rtl" } else { "ltr" },
        "base_url": base(settings),
        "certified": settings.certified,
        "extra": settings.extra,
        "ledger": routes.ledger,
        "search": routes.search,
    })
}

/// With one slash at its end.
fn base(settings: &Settings) -> Option<String> {
    let url = settings.base_url.as_deref().filter(|url| !url.is_empty())?;
    Some(format!("{}/", url.trim_end_matches('/')))
}

/// `listed` is the list of essays that the pages were last made with.
pub fn assemble(
    book: &Book,
    routes: &Routes,
    theme: &Theme,
    pages: &mut [Page],
    listed: &mut Vec<Card>,
) -> Vec<File> {
    let digests: Vec<_> = pages.iter().filter_map(|page| page.digest.clone()).collect();
    let mut order: Vec<_> = (0..pages.len()).collect();
    order.sort_by_key(|&page| {
        let front = &book.page(page).document.front;
        (!routes.folders[page].is_empty(), front.order.is_none(), front.order, Reverse(&front.date))
    });
    let essays = &order[order.partition_point(|&page| routes.folders[page].is_empty())..];
    let mut neighbours = vec![[None, None]; pages.len()];
    for pair in essays.windows(2) {
        neighbours[pair[0]][1] = Some(digests[pair[1]].card.link());
        neighbours[pair[1]][0] = Some(digests[pair[0]].card.link());
    }
    let cards = cards(essays.iter().map(|&page| &digests[page].card));
    let mut shared = Context::new();
    shared.insert("site", &site(book, routes));
    shared.insert("labels", book.checked.labels.all());
    shared.insert("essays", &cards);
    let all_stale = theme.lists_everywhere && *listed != cards;
    *listed = cards;

    let press =
        Press { settings: book.settings, labels: &book.checked.labels, routes, theme, shared };
    let written =
        (pages, &book.checked.chapters, &routes.folders, neighbours, &digests).into_par_iter();
    let written = written.map(|(page, chapter, folder, neighbours, digest)| {
        let stale = all_stale || folder.is_empty();
        if let Some((_, html)) =
            page.output.as_ref().filter(|(old, _)| !stale && *old == neighbours)
        {
            return Ok((format!("{folder}index.html"), html.clone()));
        }
        page.output = None;
        let body = page.take_body(chapter, folder);
        let [previous, next] = neighbours.clone();
        let variables = Variables {
            previous,
            next,
            ..page.filled(chapter, folder).variables(&digest.card, &body)
        };
        let file = press.page(
            if folder.is_empty() { "index.html" } else { "page.html" },
            folder,
            &variables,
        )?;
        page.output = Some((neighbours, file.1.clone()));
        Ok(file)
    });
    let in_order: Vec<_> = order.iter().map(|&page| &*digests[page]).collect();
    let (mut files, lists) =
        rayon::join(|| written.collect::<Vec<_>>(), || press.lists(&in_order, listed));
    files.extend(lists);
    files
}

fn cards<'a>(essays: impl Iterator<Item = &'a Card>) -> Vec<Card> {
    let mut weight = 0;
    let within_room = |card: &Card| {
        let mut card = card.clone();
        weight += card.picture.as_ref().map_or(0, String::len);
        card.picture.take_if(|_| weight > ROOM_FOR_PICTURES);
        card
    };
    essays.map(within_room).collect()
}

struct Press<'a> {
    settings: &'a Settings,
    labels: &'a Labels,
    routes: &'a Routes<'a>,
    theme: &'a Theme<'a>,
    shared: Context,
}

impl Press<'_> {
    fn page(&self, template: &str, folder: &str, page: &Variables) -> File {
        self.file(template, format!("{folder}index.html"), &routes::root(folder), page)
    }

    fn file(&self, template: &str, path: String, root: &str, page: &Variables) -> File {
        let mut context = self.shared.clone();
        context.insert("root", root);
        context.insert("page", page);
        Ok((path, Arc::new(self.theme.render(template, &context)?)))
    }

    fn lists(&self, pages: &[&Digest], essays: &[Card]) -> Vec<File> {
        let Self { settings, labels, routes, .. } = self;
        let blank = |folder, title| Variables {
            card: Card::generated(folder, title),
            ..Variables::default()
        };
        let text = |path: &str, text: String| Ok((path.to_owned(), Arc::new(text.into_bytes())));
        let front = blank("", &settings.title);
        let ledger = Variables {
            content: ledger::content(pages, labels),
            ..blank(&routes.ledger, &labels["ledger"])
        };
        let base = base(settings);
        let essays: Vec<_> = essays.iter().collect();
        let mut files = vec![
            self.page("ledger.html", &routes.ledger, &ledger),
            self.page("search.html", &routes.search, &blank(&routes.search, &labels["search"])),
            self.file(
                NOT_FOUND,
                NOT_FOUND.into(),
                top(base.as_deref()),
                &blank(NOT_FOUND, &labels["not_found"]),
            ),
            text(SEARCH_INDEX, search::index(pages)),
            text(FEED, feeds::atom(settings, base.as_deref(), &essays)),
        ];
        if !routes.by_folder.contains_key("") {
            files.push(self.page("index.html", "", &front));
        }
        if let Some(base) = base.filter(|base| base.contains("://")) {
            let cards = [&[&front.card], &essays[..], &[&ledger.card]].concat();
            files.push(text(SITEMAP, feeds::sitemap(&base, &cards)));
        }
        files
    }
}

/// The site's root from the top of its host. The 404 page needs it, as it is shown at any depth.
fn top(base: Option<&str>) -> &str {
    let base = base.unwrap_or("/");
    let after_scheme = base.split_once("//").map_or(base, |(_, rest)| rest);
    &after_scheme[after_scheme.find('/').unwrap_or(0)..]
}
