//! Finds a book's files.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::config::Config;
use super::{Failure, accept};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Folder, ReadError, SourceFile, is_hidden, is_publishable};
use crate::essay::EXTENSIONS;

pub const SOURCE_FOLDERS: [&str; 3] = ["content", "templates", "static"];

#[derive(Default)]
pub struct Contents {
    /// In order of path.
    pub pages: Vec<Arc<SourceFile>>,
    /// The path of every essay, even when one page is checked alone.
    pub essays: Vec<String>,
    pub templates: Vec<Arc<SourceFile>>,
    /// The theme's words.
    pub labels: Option<Arc<SourceFile>>,
    pub bibliographies: Vec<Arc<SourceFile>>,
    pub others: BTreeSet<String>,
    /// The hidden files and folders of `static/` that stay out of the site.
    pub withheld: Vec<String>,
}

pub fn path_in_book(root: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy());
    Vec::from_iter(parts).join("/")
}

/// What editors and file managers leave beside the author's files.
fn is_litter(name: &str) -> bool {
    const ENDINGS: &[&str] =
        &["~", ".swp", ".swx", ".swo", ".bak", ".orig", ".tmp", "___jb_tmp___", "___jb_old___"];
    [".#", "#", "~$", "._", ".~lock"].iter().any(|start| name.starts_with(start))
        || ENDINGS.iter().any(|end| name.ends_with(end))
        || [".DS_Store", ".gitkeep", "Thumbs.db", "4913"].contains(&name)
}

/// Whether a path under one of the source folders is part of the book.
pub fn is_wanted(path: &str) -> bool {
    is_publishable(path) && !path.split('/').any(is_litter)
}

/// Whether a file of this name beside `book.toml` is a bibliography.
pub fn is_bibliography_beside(name: &str) -> bool {
    has_extension(name, &["bib"]) && !is_litter(name) && !is_hidden(name)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, own)| extensions.iter().any(|each| own.eq_ignore_ascii_case(each)))
}

impl Contents {
    pub fn gather(
        folder: &Folder,
        lone_page: Option<&str>,
        config: &Config,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Failure> {
        let mut contents = Self::default();
        let mut paths = BTreeSet::from_iter(lone_page.map(String::from));
        if lone_page.is_none_or(|page| page.starts_with("content/")) {
            for top in SOURCE_FOLDERS {
                walk(folder, top, &mut paths, &mut contents.withheld, diagnostics)?;
            }
        }
        let beside = folder.root().read_dir().into_iter().flatten().flatten();
        let names = beside.map(|entry| entry.file_name().to_string_lossy().into_owned());
        paths.extend(names.filter(|name| is_bibliography_beside(name)));
        let named: Vec<_> =
            config.bibliographies.iter().map(|path| path.trim_start_matches("./")).collect();
        paths.extend(named.iter().map(|path| path.to_string()));
        for path in paths {
            let is_essay = path.starts_with("content/") && has_extension(&path, &EXTENSIONS);
            contents.essays.extend(is_essay.then(|| path.clone()));
            let list = if lone_page.map_or(is_essay, |page| page == path) {
                &mut contents.pages
            } else if path == "templates/labels.toml" {
                contents.labels = accept(folder, &path, folder.read(&path), diagnostics)?;
                continue;
            } else if path.starts_with("templates/") {
                &mut contents.templates
            } else if named.contains(&&*path)
                || (has_extension(&path, &["bib"]) && !path.starts_with("static/"))
            {
                &mut contents.bibliographies
            } else {
                contents.others.extend((!is_essay).then_some(path));
                continue;
            };
            list.extend(accept(folder, &path, folder.read(&path), diagnostics)?);
        }
        Ok(contents)
    }
}

fn walk(
    folder: &Folder,
    top: &str,
    paths: &mut BTreeSet<String>,
    withheld: &mut Vec<String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(), Failure> {
    let (root, start) = (folder.root(), folder.root().join(top));
    if start.symlink_metadata().is_err() {
        return Ok(());
    }
    let mut entries = WalkDir::new(&start).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let place = error.path().unwrap_or(&start);
                let path = path_in_book(root, place);
                if !is_wanted(&path) {
                    continue;
                }
                if !place.is_symlink() && place.exists() {
                    return Err(Failure(format!("cannot read `{path}`: {error}")));
                }
                if place.is_symlink() {
                    // The preview must learn where the link points, to see its target appear.
                    _ = folder.locate(&path);
                    let span = folder.sources.add(&path, "").span(0..0);
                    diagnostics.push(Diagnostic::error(
                        span,
                        format!("the link `{path}` is broken, or leads round in a circle"),
                    ));
                }
                continue;
            }
        };
        let path = path_in_book(root, entry.path());
        let is_linked = entry.path_is_symlink() || entry.depth() == 0;
        if !is_wanted(&path) {
            if top == "static" && !is_litter(&entry.file_name().to_string_lossy()) {
                withheld.push(path);
            }
        } else if is_linked
            && let refused @ Err(ReadError::Outside(_) | ReadError::Hidden(_)) =
                folder.locate(&path)
        {
            accept(folder, &path, refused, diagnostics)?;
        } else {
            paths.extend(entry.file_type().is_file().then_some(path));
            continue;
        }
        if entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
    }
    Ok(())
}
