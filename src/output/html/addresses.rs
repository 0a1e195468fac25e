//! What a link leads to, for a printer that has other addresses than the site.

use percent_encoding::percent_decode_str;

use super::Book;
use super::holes::{Index, Resolver};
use super::routes::{self, Routes};

pub struct Addresses<'a> {
    book: &'a Book<'a>,
    routes: Routes<'a>,
}

pub enum Lead {
    /// A page, and an anchor on it or none.
    Page(usize, String),
    /// A path in the book.
    File(String),
    /// A path in the site, such as the ledger's.
    Generated(String),
    Outside,
}

impl<'a> Addresses<'a> {
    pub fn of(book: &'a Book<'a>) -> Self {
        Self { book, routes: Routes::new(book, &mut Vec::new()) }
    }

    /// A page's path in the site.
    pub fn of_page(&self, page: usize) -> &str {
        &self.routes.addresses[page]
    }

    /// The site has already reported any link that is broken. An embed names a file anywhere.
    pub fn follow(&self, page: usize, written: &str, is_embed: bool) -> Lead {
        let index = Index { book: self.book, routes: &self.routes, assets: Default::default() };
        let mut resolver = Resolver::new(&index, page);
        let source = &self.book.page(page).source;
        let span = source.span(0..0);
        let url = if is_embed {
            resolver.embed(written, span)
        } else {
            resolver.url(written, span, false)
        };
        if let Some((_, file)) = resolver.files.pop() {
            return Lead::File(file);
        }
        let (rest, anchor) = url.split_once('#').unwrap_or((&url, ""));
        let [path, anchor] = [rest.split('?').next().unwrap_or_default(), anchor]
            .map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
        let root = routes::root(self.of_page(page));
        if path.is_empty() || path == "./" && path != root {
            return Lead::Page(page, anchor);
        }
        let is_lone = self.book.settings.lone_file;
        match path.strip_prefix(&root) {
            Some(path) if let Some(&page) = self.routes.by_address.get(path) => {
                Lead::Page(page, anchor)
            }
            Some(path) if let Some(file) = self.routes.statics.get(path) => {
                Lead::File(file.clone())
            }
            Some(path) if !is_lone || url != written => Lead::Generated(path.into()),
            // The site knows nothing of the files beside a page that is in no book.
            _ if is_lone && !source.path.contains('/') && is_file_beside(&path) => {
                Lead::File(path.trim_start_matches("./").into())
            }
            _ => Lead::Outside,
        }
    }
}

/// Another essay is not one, and may be a draft.
fn is_file_beside(path: &str) -> bool {
    !path.starts_with('/') && !path.contains(':') && super::paths::stem(path) == path
}

/// One of the theme's own files, by its path in the site.
pub fn built_in(path: &str) -> Option<&'static [u8]> {
    super::theme::files().get(path).map(|bytes| &bytes[..])
}
