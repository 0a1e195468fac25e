//! Where everything stands in the site.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Book, theme};
use crate::base::diagnostic::Diagnostic;
use crate::book::text::encode;
use crate::essay::EXTENSIONS;

pub const CLAIMS: &str = "claims.json";
pub const FEED: &str = "feed.xml";
pub const SITEMAP: &str = "sitemap.xml";
pub const SEARCH_INDEX: &str = "search.json";
pub const NOT_FOUND: &str = "404.html";

pub struct Routes<'a> {
    /// Each page's folder in the site: empty for the front page, else with a final slash.
    pub folders: Vec<String>,
    pub by_folder: FxHashMap<String, usize>,
    pub by_source: FxHashMap<&'a str, usize>,
    /// From a path in the site to one in the book.
    pub statics: BTreeMap<String, String>,
    pub ledger: String,
    pub search: String,
}

impl<'a> Routes<'a> {
    pub fn new(book: &Book<'a>, errors: &mut Vec<Diagnostic>) -> Self {
        let statics = book
            .files
            .iter()
            .filter_map(|path| Some((path.strip_prefix("static/")?.to_owned(), path.clone())));
        let mut routes = Self {
            folders: book.pages().map(|page| folder(&page.source.path)).collect(),
            by_folder: FxHashMap::default(),
            by_source: book.pages().map(|page| page.source.path.as_str()).zip(0..).collect(),
            statics: statics.collect(),
            ledger: String::new(),
            search: String::new(),
        };
        for (index, (page, folder)) in book.pages().zip(&routes.folders).enumerate() {
            let first = *routes.by_folder.entry(folder.clone()).or_insert(index);
            let file = format!("{folder}index.html");
            let parents = file.match_indices('/').map(|(end, _)| &file[..end]);
            let rival = match parents.chain([&*file]).find(|path| routes.has_file(path)) {
                _ if first != index => format!("`{}`", book.page(first).source.path),
                Some(path) => format!("the site's file `{path}`"),
                None => continue,
            };
            let message = format!("this page would be `{file}`, and {rival} is in its way");
            errors.push(
                Diagnostic::error(page.source.span(0..0), message).help("rename one of them"),
            );
        }
        if routes.statics.contains_key(CLAIMS) {
            let message = format!("`static/{CLAIMS}` would replace the list of the book's claims");
            errors.push(Diagnostic::error(book.settings.config, message).help("rename it"));
        }
        (routes.ledger, routes.search) = (routes.free("ledger"), routes.free("search"));
        routes
    }

    /// A folder for a generated page, which gives way to the author's.
    fn free(&self, name: &str) -> String {
        let mut name = name.to_owned();
        while self.by_folder.contains_key(&format!("{name}/")) || self.has_file(&name) {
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

    pub fn is_generated(&self, folder: &str) -> bool {
        ["", &self.ledger, &self.search].contains(&folder)
    }

    /// The URL of one page, as another must write it.
    pub fn between(&self, from: usize, to: usize) -> String {
        if from == to { String::new() } else { relative(&self.folders[from], &self.folders[to]) }
    }
}

/// A page's path without its `.md`, or the whole of any other.
pub fn stem(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, end)) if EXTENSIONS.contains(&&*end.to_ascii_lowercase()) => stem,
        _ => path,
    }
}

fn folder(source: &str) -> String {
    let stem = stem(source.strip_prefix("content/").unwrap_or(source));
    match stem.strip_suffix("index") {
        Some(parent) if parent.is_empty() || parent.ends_with('/') => parent.to_owned(),
        _ => format!("{stem}/"),
    }
}

/// The way from a folder to the site's root.
pub fn root(folder: &str) -> String {
    if folder.is_empty() { "./".into() } else { "../".repeat(folder.matches('/').count()) }
}

/// The URL of a path in the site, as the page in `folder` must write it.
pub fn relative(folder: &str, path: &str) -> String {
    root(folder) + &encode(path)
}
