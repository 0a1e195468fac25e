//! Where everything stands in the site, and that no two things stand in one place.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Book, paths, theme};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::text::encode;

pub const CLAIMS: &str = "claims.json";
pub const FEED: &str = "feed.xml";
pub const SITEMAP: &str = "sitemap.xml";
pub const SEARCH_INDEX: &str = "search.json";
pub const NOT_FOUND: &str = "404.html";
pub const TAGS: &str = "tags/";

#[derive(Default)]
pub struct Routes<'a> {
    /// Each page's [address](paths).
    pub addresses: Vec<String>,
    /// Each page by its address, and by its former ones.
    pub by_address: FxHashMap<String, usize>,
    pub by_source: FxHashMap<&'a str, usize>,
    /// From a path in the site to one in the book.
    pub statics: BTreeMap<String, String>,
    /// Each former address, with its page.
    pub redirects: Vec<(String, usize)>,
    /// By address.
    pub tags: BTreeMap<String, Tag<'a>>,
    /// Whether quod lists the tags at [`TAGS`].
    pub lists_tags: bool,
    pub ledger: String,
    pub search: String,
}

pub struct Tag<'a> {
    /// As the first page to use it spells it.
    pub name: &'a str,
    pub pages: Vec<usize>,
}

impl<'a> Routes<'a> {
    pub fn new(book: &Book<'a>, errors: &mut Vec<Diagnostic>) -> Self {
        let statics = book
            .files
            .iter()
            .filter_map(|path| Some((path.strip_prefix("static/")?.to_owned(), path.clone())));
        let mut routes = Self {
            by_source: book.pages().map(|page| page.source.path.as_str()).zip(0..).collect(),
            statics: statics.collect(),
            ..Self::default()
        };
        let mut faults = Vec::new();
        routes.place_pages(book, &mut faults);
        (routes.ledger, routes.search) = (routes.free("ledger"), routes.free("search"));
        routes.place_tags(book, &mut faults);
        routes.place_redirects(book, &mut faults);
        // The addresses of a page outside any book are another tool's business.
        if book.pages().all(|page| page.source.path.starts_with("content/")) {
            errors.append(&mut faults);
        }
        if routes.statics.contains_key(CLAIMS) {
            let message = format!("`static/{CLAIMS}` would replace the list of the book's claims");
            errors.push(Diagnostic::error(book.settings.config, message).help("rename it"));
        }
        routes
    }

    fn place_pages(&mut self, book: &Book, faults: &mut Vec<Diagnostic>) {
        for page in book.pages() {
            let address = paths::of_page(page, book.settings.permalink.as_ref());
            self.addresses.push(address.unwrap_or_else(|fault| {
                faults.push(*fault);
                paths::by_default(&page.source.path)
            }));
        }
        let chosen = |page: usize| {
            let place = &book.page(page).document.front.place;
            place.permalink.as_ref().or(place.slug.as_ref()).map(|label| label.span)
        };
        // A clash is blamed on a page that chose its address, and on the longer of two addresses.
        let mut order = Vec::from_iter(0..self.addresses.len());
        order.sort_by_key(|&page| {
            (self.addresses[page].trim_end_matches('/').len(), chosen(page).is_some())
        });
        for page in order {
            let address = self.addresses[page].clone();
            let span = chosen(page).unwrap_or(book.page(page).source.span(0..0));
            faults.extend(self.clash(book, &address, "this page", span));
            self.by_address.entry(address).or_insert(page);
        }
    }

    fn place_tags(&mut self, book: &Book<'a>, faults: &mut Vec<Diagnostic>) {
        for (place, page) in book.pages().enumerate() {
            for label in &page.document.front.place.tags {
                let address = paths::of_tag(label).map_err(|fault| faults.push(*fault));
                let Ok(address) = address else { continue };
                if !self.tags.contains_key(&address) {
                    let what = format!("the page of the tag `{}`", label.name);
                    faults.extend(self.clash(book, &address, &what, label.span));
                }
                let tag = Tag { name: &label.name, pages: Vec::new() };
                let pages = &mut self.tags.entry(address).or_insert(tag).pages;
                pages.extend((pages.last() != Some(&place)).then_some(place));
            }
        }
        self.lists_tags = !self.tags.is_empty() && self.rival(book, TAGS).is_none();
    }

    fn place_redirects(&mut self, book: &Book, faults: &mut Vec<Diagnostic>) {
        let mut aliases = Vec::new();
        for (place, page) in book.pages().enumerate() {
            for label in &page.document.front.place.aliases {
                match paths::read(paths::split(&paths::by_default(&page.source.path)).0, label) {
                    Ok(address) => aliases.push((address, place, label.span)),
                    Err(fault) => faults.push(*fault),
                }
            }
        }
        aliases.sort_by_key(|(address, ..)| address.trim_end_matches('/').len());
        let standing =
            self.by_address.keys().chain(self.tags.keys()).filter(|_| !aliases.is_empty());
        let standing = standing.chain([&self.ledger, &self.search]);
        let standing: FxHashSet<_> = standing.map(|address| address.to_lowercase()).collect();
        for (address, page, span) in aliases {
            if self.by_address.get(&address) == Some(&page) {
                continue;
            }
            if let Some(clash) = self.clash(book, &address, "this former address", span) {
                faults.push(clash);
            } else if standing.contains(&address.to_lowercase()) {
                let message =
                    format!("`{address}` is left out: only its case tells it from a page");
                let warning = Diagnostic::warning(span, message);
                faults.push(warning.note("on macOS and Windows, it would replace that page"));
            } else {
                self.by_address.insert(address.clone(), page);
                self.redirects.push((address, page));
            }
        }
    }

    fn clash(&self, book: &Book, address: &str, what: &str, span: Span) -> Option<Diagnostic> {
        let rival = self.rival(book, address)?;
        let message =
            format!("{what} would be `{}`, and {rival} is in its way", paths::file(address));
        Some(Diagnostic::error(span, message).help("rename one of them"))
    }

    /// What has this address already, or is a file where this needs a folder.
    fn rival(&self, book: &Book, address: &str) -> Option<String> {
        let file = paths::file(address);
        let files = file.match_indices('/').map(|(end, _)| &file[..end]).chain([&*file]);
        let page = files.clone().chain([address]).find_map(|path| self.by_address.get(path));
        if let Some(&page) = page {
            return Some(format!("`{}`", book.page(page).source.path));
        }
        if let Some(path) = files.clone().find(|path| self.has_file(path)) {
            return Some(format!("the site's file `{path}`"));
        }
        // The first page to ask for the front page has it.
        let is_taken =
            self.is_generated(address) && (!address.is_empty() || !self.ledger.is_empty());
        is_taken.then(|| "a page that quod makes".into())
    }

    /// A folder for a generated page, which gives way to the author's.
    fn free(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.by_address.contains_key(&format!("{name}/")) || self.has_file(&name) {
            name += "_";
        }
        name + "/"
    }

    /// Whether the site has this file, pages and files from `content/` aside.
    pub fn has_file(&self, path: &str) -> bool {
        self.statics.contains_key(path)
            || theme::files().contains_key(path)
            || [CLAIMS, FEED, SITEMAP, SEARCH_INDEX, NOT_FOUND].contains(&path)
    }

    pub fn is_generated(&self, address: &str) -> bool {
        ["", &self.ledger, &self.search].contains(&address)
            || self.tags.contains_key(address)
            || (self.lists_tags && address == TAGS)
    }

    /// The URL of one page, as another must write it.
    pub fn between(&self, from: usize, to: usize) -> String {
        if from == to {
            String::new()
        } else {
            relative(&self.addresses[from], &self.addresses[to])
        }
    }
}

/// The way from the page at this address to the site's root.
pub fn root(address: &str) -> String {
    match address.matches('/').count() {
        0 => "./".into(),
        depth => "../".repeat(depth),
    }
}

/// The URL of a path in the site, as the page at `address` must write it.
pub fn relative(address: &str, path: &str) -> String {
    root(address) + &encode(path)
}
