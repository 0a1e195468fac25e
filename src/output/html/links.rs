//! Links and images: what they lead to, and whether it is there.

use percent_encoding::percent_decode_str;

use super::holes::Resolver;
use super::markup::fragment;
use super::paths::{folder_of, join, stem};
use super::routes::relative;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::text::encode;

enum Found {
    Page(usize),
    /// A path in the site.
    File(String),
    /// A path in the book, under `content/`.
    Content(String),
}

impl Resolver<'_> {
    /// The URL that the page must carry for what the author wrote.
    pub fn url(&mut self, written: &str, span: Span, image: bool) -> String {
        if is_external(written) {
            return written.replace(' ', "%20").replace('\'', "%27");
        }
        let (rest, anchor) = written.split_once('#').unwrap_or((written, ""));
        let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let [path, anchor] =
            [path, anchor].map(|part| percent_decode_str(part).decode_utf8_lossy());
        let routes = self.index.routes;
        let here = &routes.addresses[self.page];
        let found = if path.is_empty() { Some(Found::Page(self.page)) } else { self.find(&path) };
        let url = match found {
            Some(Found::Page(page)) if !image => {
                self.check_anchor(page, &anchor, span);
                routes.between(self.page, page)
            }
            Some(Found::File(file)) => relative(here, &file),
            Some(Found::Content(source)) => relative(here, &self.publish(source, span)),
            _ => {
                self.missing(&path, span, image);
                return written.to_owned();
            }
        };
        let anchor =
            if written.contains('#') { keep_or_encode(written, &anchor) } else { "".into() };
        let url = format!("{url}{}{anchor}", query.replace('\'', "%27"));
        if url.is_empty() { "./".into() } else { url }
    }

    /// The URL of the file with this name that is beside the page, or else nearest the top.
    pub fn embed(&mut self, name: &str, span: Span) -> String {
        let ending = format!("/{name}");
        let book = self.index.book;
        let is_private = |path: &str| book.draft_folders.iter().any(|each| path.starts_with(each));
        let files = book.files.iter().filter(|path| path.ends_with(&ending) && !is_private(path));
        let nearest =
            files.filter_map(|path| path.strip_prefix("content")).min_by_key(|path| path.len());
        let path = nearest.filter(|_| self.find(name).is_none()).unwrap_or(name);
        self.url(&encode(path), span, true)
    }

    /// Tries a path as a file beside the source, as an address, then as a page with no `.md`.
    fn find(&self, path: &str) -> Option<Found> {
        let source = &self.index.book.page(self.page).source.path;
        let beside = source.rsplit_once('/').map_or("", |(folder, _)| folder);
        let (in_book, in_site) = match path.starts_with('/') {
            true => ("content", ""),
            false => (beside, folder_of(&self.index.routes.addresses[self.page])),
        };
        let in_book = join(in_book, path);
        let as_source = in_book.as_deref().and_then(|path| self.in_book(path));
        as_source
            .or_else(|| self.in_site(&join(in_site, path)?))
            .or_else(|| self.in_site(in_book.as_deref()?.strip_prefix("content/")?))
            .or_else(|| self.in_book(&format!("{}.md", in_book.as_deref()?)))
    }

    fn in_book(&self, path: &str) -> Option<Found> {
        if let Some(&page) = self.index.routes.by_source.get(path) {
            return Some(Found::Page(page));
        }
        // Markdown that is not a page is a draft, which must not be published.
        self.index.book.files.get(path).filter(|_| stem(path) == path)?;
        match path.strip_prefix("static/") {
            Some(file) => Some(Found::File(file.to_owned())),
            None => path.starts_with("content/").then(|| Found::Content(path.to_owned())),
        }
    }

    fn in_site(&self, path: &str) -> Option<Found> {
        let routes = self.index.routes;
        if routes.has_file(path) || self.index.assets.contains(path) {
            return Some(Found::File(path.to_owned()));
        }
        let name = path.strip_suffix("index.html").or(path.strip_suffix(".html")).unwrap_or(path);
        let name = name.trim_end_matches('/');
        let folder = if name.is_empty() { String::new() } else { format!("{name}/") };
        match routes.by_address.get(path).or(routes.by_address.get(&folder)) {
            Some(&page) => Some(Found::Page(page)),
            None if routes.is_generated(&folder) => Some(Found::File(folder)),
            None if routes.has_file(&format!("{folder}index.html")) => Some(Found::File(folder)),
            None => self.in_book(&format!("content/{path}")),
        }
    }

    /// Has a file from `content/` copied, and gives its path in the site.
    fn publish(&mut self, source: String, span: Span) -> String {
        let routes = self.index.routes;
        let path = source["content/".len()..].to_owned();
        let is_page =
            |folder: &str| routes.by_address.contains_key(folder) || routes.is_generated(folder);
        if routes.has_file(&path)
            || is_page(&path)
            || is_page(&format!("{path}/"))
            || path.strip_suffix("index.html").is_some_and(is_page)
        {
            let message =
                format!("`{source}` cannot be published: the site already has a `{path}`");
            self.diagnostics.push(Diagnostic::error(span, message).help("rename the file"));
        } else {
            self.files.push((path.clone(), source));
        }
        path
    }

    fn check_anchor(&mut self, page: usize, anchor: &str, span: Span) {
        let anchors = &self.index.book.checked.chapters[page].outline.anchors;
        let cited = anchor
            .strip_prefix("ref-")
            .is_some_and(|key| self.index.book.checked.bibliography.has(key));
        // Each tool makes anchors of headings in its own way.
        let is_guest = self.index.book.page(page).document.is_guest;
        if anchors.contains(anchor) || is_guest || cited || ["", "top"].contains(&anchor) {
            return;
        }
        let place = match page == self.page {
            true => "this page".to_owned(),
            false => format!("`{}`", self.index.book.page(page).source.path),
        };
        let error =
            Diagnostic::error(span, format!("broken link: {place} has no anchor `#{anchor}`"));
        self.diagnostics.push(error.suggest(anchor, anchors.iter().map(String::as_str)));
    }

    fn missing(&mut self, path: &str, span: Span, image: bool) {
        let book = self.index.book;
        if book.settings.lone_file {
            return;
        }
        let message = match image {
            true => format!("missing image: there is no file `{path}`"),
            false => format!("broken link: there is no page or file `{path}`"),
        };
        let source = &book.page(self.page).source.path;
        let beside = &source[..source.rfind('/').map_or(0, |slash| slash + 1)];
        let known = book.pages().map(|page| &page.source.path).chain(book.files);
        let error = Diagnostic::error(span, message)
            .help("a path starts from this file's folder, or with `/` from the site's root; drafts are left out")
            .suggest(path, known.filter_map(|known| known.strip_prefix(beside)));
        self.diagnostics.push(error);
    }
}

/// An anchor into a file, such as `#page=3`, may have a syntax of its own.
fn keep_or_encode(written: &str, anchor: &str) -> String {
    match written.find('#') {
        Some(at) if anchor.contains('=') => written[at..].replace('\'', "%27"),
        _ => fragment(anchor),
    }
}

fn is_external(url: &str) -> bool {
    let is_scheme = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    url.starts_with("//") || url.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}
