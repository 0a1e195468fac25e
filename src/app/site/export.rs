//! `quod export`: a build that prints Markdown or LaTeX in the place of the site.

use std::path::Path;

use super::config::Config;
use super::output::{Destination, Product};
use super::{Build, Failure, Options, Project};
use crate::base::limits::Cancel;
use crate::base::source::Folder;
use crate::output::export::{Export, Printed, Printer};
use crate::output::html::Book;

#[derive(Clone)]
pub struct Request {
    pub(super) printer: Printer,
    /// The path in the book of the one page that is wanted.
    only: Option<String>,
}

impl Request {
    pub(super) fn print(&self, book: &Book, config: &Config, folder: &Folder) -> Printed {
        let export = Export {
            book,
            macros: config.macros.as_ref(),
            dialect: config.dialect,
            only: self.only.as_deref(),
            open: &|path| std::fs::read(folder.admit(path).ok()?).ok(),
        };
        export.print(self.printer)
    }
}

/// Checks a book or one file, and writes it to `out` if all is well.
pub fn export(
    path: &Path,
    out: &Path,
    printer: Printer,
    options: Options,
) -> Result<Build, Failure> {
    let open = if path.is_file() { Project::page } else { Project::book };
    let mut project = open(path, options)?;
    let destination = Destination::anywhere(out, project.root(), Product::Export)?;
    let only = project.lone_page.clone();
    project.options.with_drafts = false;
    project.options.export = Some(Request { printer, only: only.clone() });
    let mut build = project.build(&Cancel::default())?;
    if only.is_some() && build.pages.is_empty() && build.is_ok() {
        return Err(Failure(format!("`{}` is a draft, so it is not exported", path.display())));
    }
    // What the page could not find may be in the rest of its book, which must then hold too.
    if build.has_unbound && only.is_some_and(|page| page.starts_with("content/")) {
        project.lone_page = None;
        build = project.build(&Cancel::default())?;
    }
    if build.is_ok() {
        destination.write(&build)?;
    }
    Ok(build)
}
