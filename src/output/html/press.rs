//! Runs the templates, and makes the pages that have no source.

use std::sync::Arc;

use rayon::prelude::*;
use tera::Context;

use super::page::{Card, Digest, TagLink, Variables};
use super::routes::{self, FEED, NOT_FOUND, Routes, SEARCH_INDEX, SITEMAP, TAGS};
use super::theme::Theme;
use super::{Settings, feeds, ledger, paths, search};
use crate::base::diagnostic::Diagnostic;
use crate::book::labels::Labels;
use crate::book::text::encode;

/// A path in the site, and what is there.
pub type File = Result<(String, Arc<Vec<u8>>), Box<Diagnostic>>;

pub struct Press<'a> {
    pub settings: &'a Settings,
    pub labels: &'a Labels,
    pub routes: &'a Routes<'a>,
    pub theme: &'a Theme<'a>,
    /// The variables that are the same on every page.
    pub shared: Context,
    /// One for each page.
    pub digests: &'a [Arc<Digest>],
    /// All the pages, in reading order.
    pub order: &'a [usize],
}

impl Press<'_> {
    pub fn page(&self, template: &str, address: &str, page: Variables) -> File {
        self.file(template, paths::file(address), &routes::root(address), page)
    }

    fn file(&self, template: &str, path: String, root: &str, page: Variables) -> File {
        let mut context = self.shared.clone();
        context.insert("root", root);
        context.insert("page", &Variables { image: self.image(&page.card), ..page });
        Ok((path, Arc::new(self.theme.render(template, &context)?)))
    }

    /// A link preview needs a whole URL.
    fn image(&self, card: &Card) -> Option<String> {
        let image = card.extra.get("image").or(self.settings.extra.get("image"))?;
        let image = image.get("path").unwrap_or(image).as_str().filter(|path| !path.is_empty())?;
        if image.contains("://") || image.starts_with("//") {
            return Some(image.into());
        }
        Some(self.settings.base()? + image.trim_start_matches('/'))
    }

    /// The cards of some pages, in reading order and without their pictures.
    pub fn listed(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Card> {
        let pages = self.order.iter().filter(|&&page| is_wanted(page));
        pages.map(|&page| self.digests[page].card.without_picture()).collect()
    }

    pub fn generated(&self, essays: &[Card]) -> Vec<File> {
        let Self { settings, labels, routes, .. } = self;
        let pages: Vec<_> = self.order.iter().map(|&page| &*self.digests[page]).collect();
        let text = |path: &str, text: String| Ok((path.to_owned(), Arc::new(text.into_bytes())));
        let ledger = Variables {
            content: ledger::content(&pages, labels),
            ..blank(&routes.ledger, &labels["ledger"])
        };
        let base = settings.base();
        let missing = blank(NOT_FOUND, &labels["not_found"]);
        let mut files = vec![
            self.page("ledger.html", &routes.ledger, ledger),
            self.page("search.html", &routes.search, blank(&routes.search, &labels["search"])),
            self.file(NOT_FOUND, NOT_FOUND.into(), top(base.as_deref()), missing),
            text(SEARCH_INDEX, search::index(&pages)),
            text(FEED, feeds::atom(settings, base.as_deref(), &Vec::from_iter(essays))),
        ];
        if !routes.by_address.contains_key("") {
            files.push(self.page("index.html", "", blank("", &settings.title)));
        }
        if let Some(base) = base.filter(|base| base.contains("://")) {
            files.push(text(SITEMAP, self.sitemap(&base, &pages)));
        }
        files.extend(self.tags());
        files.par_extend(routes.redirects.par_iter().map(|(address, page)| {
            let card = self.digests[*page].card.without_picture();
            self.page("redirect.html", address, Variables { card, ..Variables::default() })
        }));
        files
    }

    fn sitemap(&self, base: &str, pages: &[&Digest]) -> String {
        let generated = |address: &str| Card::generated(address, "");
        let others = self.routes.tags.keys().chain([&self.routes.ledger]);
        let others: Vec<_> = others.map(|address| generated(address)).collect();
        let written = pages.iter().map(|page| &page.card).filter(|card| !card.url.is_empty());
        feeds::sitemap(
            base,
            &Vec::from_iter([&generated("")].into_iter().chain(written).chain(&others)),
        )
    }

    fn tags(&self) -> Vec<File> {
        let Self { labels, routes, .. } = self;
        let mut rank = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(place, &page)| rank[page] = place);
        let each = routes.tags.par_iter().map(|(address, tag)| {
            let mut pages = tag.pages.clone();
            pages.sort_by_key(|&page| rank[page]);
            let listed = pages.iter().map(|&page| self.digests[page].card.without_picture());
            let title = labels.fill("tagged", [("tag", tag.name)]);
            let page = Variables { listed: listed.collect(), ..blank(address, &title) };
            self.page("list.html", address, page)
        });
        let mut files: Vec<_> = each.collect();
        if routes.lists_tags {
            let mut page = blank(TAGS, &labels["tags"]);
            let tags = routes.tags.iter();
            page.card.tags.extend(
                tags.map(|(address, tag)| TagLink { name: tag.name.into(), url: encode(address) }),
            );
            files.push(self.page("list.html", TAGS, page));
        }
        files
    }
}

fn blank<'a>(address: &str, title: &str) -> Variables<'a> {
    Variables { card: Card::generated(address, title), ..Variables::default() }
}

/// The site's root from the top of its host. The 404 page needs it, as it is shown at any depth.
fn top(base: Option<&str>) -> &str {
    let base = base.unwrap_or("/");
    let after_scheme = base.split_once("//").map_or(base, |(_, rest)| rest);
    &after_scheme[after_scheme.find('/').unwrap_or(0)..]
}
