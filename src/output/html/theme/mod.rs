//! The built-in templates and files, and the book's replacements for them.

mod instrument;
mod meter;
mod tags;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Tera};

use self::meter::{Cause, Metered};
use super::Book;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static STATIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// The built-in static files, by their paths in the site.
pub fn files() -> &'static BTreeMap<String, Arc<Vec<u8>>> {
    static FILES: LazyLock<BTreeMap<String, Arc<Vec<u8>>>> = LazyLock::new(|| {
        let (mut files, mut folders) = (BTreeMap::new(), vec![&STATIC]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().to_string_lossy().replace('\\', "/");
                files.insert(path, Arc::new(file.contents().to_vec()));
            }
        }
        files
    });
    &FILES
}

pub struct Theme<'a> {
    engine: Engine,
    book: &'a Book<'a>,
    /// Whether an essay's page may show the list of essays, and so depend on all the others.
    pub lists_everywhere: bool,
}

enum Engine {
    /// The built-in templates alone do work in proportion to the page, so they need no limits.
    BuiltIn(Tera),
    Metered(Metered),
}

impl<'a> Theme<'a> {
    pub fn new(book: &'a Book) -> Result<Self, Box<Diagnostic>> {
        let built_in = TEMPLATES.files();
        let built_in =
            built_in.filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
        let mut templates: BTreeMap<_, _> = built_in.collect();
        templates.extend(book.templates.iter().map(|file| (name(&file.path), file.text.as_str())));
        let lists_everywhere =
            templates.iter().any(|(name, text)| *name != "index.html" && text.contains("essays"));
        // Loading them as written finds the errors of syntax, at the author's own offsets.
        let mut tera = Tera::new();
        let loaded = tera.add_raw_templates(templates.clone());
        let mut theme = Self { engine: Engine::BuiltIn(tera), book, lists_everywhere };
        loaded.map_err(|error| theme.explain(&error, None))?;
        if !book.templates.is_empty() {
            let metered = Metered::new(&templates, book.templates);
            theme.engine = Engine::Metered(metered.map_err(|error| theme.explain(&error, None))?);
        }
        Ok(theme)
    }

    pub fn render(&self, template: &str, context: &Context) -> Result<Vec<u8>, Box<Diagnostic>> {
        let settings = self.book.settings;
        let mut html = match &self.engine {
            Engine::BuiltIn(tera) => {
                tera.render(template, context).map_err(|error| self.explain(&error, None))?.into()
            }
            Engine::Metered(metered) => metered
                .render(template, context, &settings.limits)
                .map_err(|stop| match stop.cause {
                    Cause::Error(error) => self.explain(&error, stop.last_tag),
                    Cause::Limit(limit) => {
                        let span = stop.last_tag.unwrap_or(settings.config);
                        let error =
                            Diagnostic::error(span, format!("template error: {}", limit.message));
                        Box::new(Diagnostic { help: limit.help, ..error })
                    }
                })?,
        };
        html.shrink_to_fit();
        Ok(html)
    }

    /// Some of Tera's errors give their template, or `template:line:column`, only in their text.
    fn place(&self, message: &str) -> Option<Span> {
        let named = self.book.templates.iter();
        let named = named.filter_map(|file| Some((message.find(name(&file.path))?, file)));
        let (at, file) = named.min_by_key(|(at, _)| *at)?;
        let line = message[at..].split(':').nth(1).and_then(|line| line.parse::<usize>().ok());
        let above = file.text.split_inclusive('\n').take(line.unwrap_or(1).saturating_sub(1));
        let start = above.map(str::len).sum();
        Some(file.span(start..start))
    }

    fn explain(&self, error: &tera::Error, last_tag: Option<Span>) -> Box<Diagnostic> {
        let own = self.book.templates;
        let (span, message) = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                match own.iter().find(|file| name(&file.path) == report.filename()) {
                    Some(file) => {
                        let mut range = report.span().range.clone();
                        if let Engine::Metered(metered) = &self.engine {
                            range = metered.as_written(report.filename(), range);
                        }
                        (Some(file.span(range)), report.message().into())
                    }
                    None => (
                        None,
                        format!("{}, in the built-in `{}`", report.message(), report.filename()),
                    ),
                }
            }
            other => {
                let message = other.to_string();
                let span = self.place(&message);
                let first = message.lines().next().unwrap_or_default();
                (span, first.trim_start_matches("error: ").to_owned())
            }
        };
        let span = span.or(last_tag).unwrap_or(self.book.settings.config);
        Box::new(Diagnostic::error(span, format!("template error: {message}")))
    }
}

fn name(path: &str) -> &str {
    path.strip_prefix("templates/").unwrap_or(path)
}
