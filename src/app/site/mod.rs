//! The pipeline from a book's folder to its site, and the commands that stand on it.

mod bundles;
mod config;
mod contents;
pub mod export;
pub mod fix;
pub mod output;
mod pages;
pub mod report;
pub mod scaffold;
pub mod serve;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bundles::DraftBundles;
pub use config::base_url;
use config::{CONFIG_FILE, Config, Numbers};
use contents::Contents;
use pages::{PageMemo, PageResult};

use crate::base::cache::Cache;
use crate::base::context::Context;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::limits::{Cancel, Limits};
use crate::base::source::{Folder, ReadError, Sources};
use crate::book::{Binder, Manuscript};
use crate::lang::machine::Session;
use crate::lang::machine::Shared;
use crate::number::Notation;
use crate::output::html;

/// A wrong call or an I/O failure, as against a fault in the book.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    pub fn io(doing: &str, path: &Path) -> impl Fn(std::io::Error) -> Self + use<> {
        let context = format!("cannot {doing} `{}`", path.display());
        move |error| Self(format!("{context}: {error}"))
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub jobs: usize,
    pub cache: Cache,
    pub strict: bool,
    pub skip_kernel: bool,
    pub with_drafts: bool,
    pub base_url: Option<String>,
    /// What to print in the place of the site.
    pub export: Option<export::Request>,
    /// Tells the user what cannot wait until the build ends.
    pub announce: Option<fn(&str)>,
}

/// A book, or one page alone, with what the last build of it left to reuse.
pub struct Project {
    folder: Arc<Folder>,
    has_config: bool,
    lone_page: Option<String>,
    options: Options,
    memory: Memory,
}

/// Good for as long as `book.toml` reads the same.
#[derive(Default)]
struct Memory {
    config_text: String,
    shared: Arc<Shared>,
    pages: PageMemo,
    binder: Binder,
    html: html::Memo,
}

pub struct Build {
    pub folder: Arc<Folder>,
    pub pages: Vec<Arc<PageResult>>,
    /// All but those about loose numbers, in order of file and place.
    pub diagnostics: Vec<Diagnostic>,
    pub loose_severity: Severity,
    /// The paths of the essays that were left out.
    pub drafts: Vec<String>,
    /// Those of them that are drafts only because their folder's `index.md` is one.
    pub bundled: Vec<String>,
    /// The paths of the hidden files and folders of `static/` that were left out.
    pub withheld: Vec<String>,
    pub certified: bool,
    /// Whether a formula, a label, a citation or a `uses` was at fault.
    has_unbound: bool,
    /// By path in the site, or in the export.
    pub files: BTreeMap<String, Arc<Vec<u8>>>,
    pub copies: BTreeMap<String, PathBuf>,
}

impl Build {
    pub fn is_ok(&self) -> bool {
        let denies_loose = self.loose_severity == Severity::Error;
        !self.diagnostics.iter().any(Diagnostic::is_error)
            && self.pages.iter().all(|page| page.claims().all(|(_, claim)| claim.ok))
            && (!denies_loose || self.pages.iter().all(|page| page.numbers.loose.is_empty()))
    }
}

/// The nearest folder at or above `start` that holds a `book.toml`.
pub fn enclosing_book(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file())
}

impl Project {
    pub fn book(root: &Path, options: Options) -> Result<Self, Failure> {
        root.read_dir().map_err(Failure::io("open the book", root))?;
        if !root.join(CONFIG_FILE).exists() {
            return Err(Failure(format!(
                "`{}` has no {CONFIG_FILE}; `quod init DIR` starts a book",
                root.display()
            )));
        }
        Self::open(root, true, None, options)
    }

    /// A page inside a book's `content/` is checked with that book's settings and files.
    pub fn page(file: &Path, options: Options) -> Result<Self, Failure> {
        let file = file.canonicalize().map_err(Failure::io("open", file))?;
        let beside = file.parent().unwrap_or(&file);
        let book = enclosing_book(beside)
            .filter(|root| *root == beside || file.starts_with(root.join("content")));
        let root = book.unwrap_or(beside);
        Self::open(
            root,
            book.is_some(),
            Some(contents::path_in_book(root, &file)),
            Options { with_drafts: true, ..options },
        )
    }

    fn open(
        root: &Path,
        has_config: bool,
        lone_page: Option<String>,
        options: Options,
    ) -> Result<Self, Failure> {
        let folder = Folder::open(root, Limits::default().file_size, Arc::new(Sources::default()));
        let folder = folder.map_err(Failure::io("open", root))?;
        let folder = Arc::new(folder.with_named_page(lone_page.clone()));
        Ok(Self { folder, has_config, lone_page, options, memory: Memory::default() })
    }

    pub fn root(&self) -> &Path {
        self.folder.root()
    }

    /// Checks everything and renders the site in memory.
    pub fn build(&mut self, cancel: &Cancel) -> Result<Build, Failure> {
        let mut diagnostics = Vec::new();
        let mut config = self.configure(&mut diagnostics)?;
        let (folder, options) = (&self.folder, &self.options);
        config.settings.certified = !options.skip_kernel;
        config.settings.lone_file = self.lone_page.is_some();
        config.settings.base_url = options.base_url.clone().or(config.settings.base_url);
        let contents =
            Contents::gather(folder, self.lone_page.as_deref(), &config, &mut diagnostics)?;
        let labels = config.labels(contents.labels.as_deref(), &mut diagnostics);
        let context = Context {
            certify: !options.skip_kernel,
            limits: config.settings.limits,
            cache: options.cache.clone(),
            cancel: cancel.clone(),
        };
        let session = Session {
            context,
            notation: Notation::of(&config.settings.language),
            library: &crate::book::LIBRARY,
            folder: folder.clone(),
            shared: self.memory.shared.clone(),
        };
        let bundles = match options.with_drafts {
            true => DraftBundles::default(),
            false => DraftBundles::find(&contents, folder),
        };
        let mut files = contents.pages.clone();
        files.retain(|file| !bundles.held.contains(&file.path));
        let mut pages = self.memory.pages.check_all(&files, &session, &config, options)?;
        diagnostics.extend(pages.iter().flat_map(|page| page.diagnostics.iter().cloned()));
        let checked: Vec<_> = pages.iter().map(|page| page.checked.clone()).collect();
        let mut checked = self.memory.binder.bind(&Manuscript {
            pages: &checked,
            bibliographies: &contents.bibliographies,
            macros: config.macros.as_ref(),
            limits: &config.settings.limits,
            labels: &labels,
            lone_file: config.settings.lone_file,
        });
        for (place, page) in pages.iter_mut().enumerate() {
            if let Some(numbers) = page.numbers.with_labels(|name| checked.is_label(name, place)) {
                Arc::make_mut(page).numbers = numbers;
            }
        }
        let has_unbound = !checked.diagnostics.is_empty();
        diagnostics.append(&mut checked.diagnostics);
        let book = html::Book {
            settings: &config.settings,
            checked: &checked,
            templates: &contents.templates,
            files: &contents.others,
            draft_folders: &bundles.folders,
        };
        let rendered = html::render(&book, &mut self.memory.html);
        diagnostics.extend(rendered.diagnostics);
        let mut copies = BTreeMap::new();
        for (in_site, in_book) in rendered.used_files {
            let real = accept(folder, &in_book, folder.admit(&in_book), &mut diagnostics)?;
            copies.extend(real.map(|real| (in_site, real)));
        }
        let mut files = rendered.files;
        if let Some(request) = &options.export {
            // A printer takes the book to be sound.
            let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
            let printed =
                if is_sound { request.print(&book, &config, folder) } else { Default::default() };
            diagnostics.extend(printed.diagnostics);
            (files, copies) = (printed.files, BTreeMap::new());
        }
        if options.strict {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
        }
        diagnostics.sort_by_cached_key(|each| {
            (folder.sources.get(each.span.file).path.clone(), each.span.start)
        });
        diagnostics.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
        let denies_loose = options.strict || config.numbers == Numbers::Deny;
        let is_left_out = |path: &String| {
            pages.binary_search_by(|page| page.checked.source.path.cmp(path)).is_err()
        };
        Ok(Build {
            folder: folder.clone(),
            drafts: contents
                .pages
                .iter()
                .map(|file| file.path.clone())
                .filter(is_left_out)
                .collect(),
            bundled: bundles.held.into_iter().collect(),
            withheld: contents.withheld,
            pages,
            diagnostics,
            loose_severity: if denies_loose { Severity::Error } else { Severity::Warning },
            certified: !options.skip_kernel,
            has_unbound,
            files,
            copies,
        })
    }

    fn configure(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Result<Config, Failure> {
        let file = match self.has_config {
            true => accept(&self.folder, CONFIG_FILE, self.folder.read(CONFIG_FILE), diagnostics)?,
            false => None,
        };
        let file = file.unwrap_or_else(|| self.folder.sources.add(CONFIG_FILE, ""));
        let config = Config::read(&file, diagnostics);
        if self.memory.config_text != file.text {
            self.memory = Memory { config_text: file.text.clone(), ..Memory::default() };
            if let Some((announce, news)) = self.options.announce.zip(config.raised_limits()) {
                announce(&news);
            }
        }
        self.folder.limit_size(config.settings.limits.file_size);
        Ok(config)
    }
}

/// Sorts a failure to read `path` into a fault of the book or one of the machine.
fn accept<T>(
    folder: &Folder,
    path: &str,
    read: Result<T, ReadError>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<T>, Failure> {
    match read {
        Ok(found) => return Ok(Some(found)),
        Err(error @ ReadError::Io { .. }) => return Err(Failure(error.to_string())),
        Err(error @ ReadError::Undecodable { span, .. }) => {
            diagnostics.push(Diagnostic::error(span, error.to_string()))
        }
        Err(error) => diagnostics
            .push(Diagnostic::error(folder.sources.add(path, "").span(0..0), error.to_string())),
    }
    Ok(None)
}
