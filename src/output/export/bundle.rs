//! The files of one exported essay.

use rustc_hash::FxHashSet;

use super::Export;
use super::picture::Sheet;
use crate::base::diagnostic::Diagnostic;

/// The most bytes of a label or the like that go into a file's name.
const LONGEST_NAME: usize = 100;

pub struct Bundle<'a> {
    pub(in crate::output) export: &'a Export<'a>,
    pub(in crate::output) sheet: &'a Sheet,
    /// The essay's path in the export, without an extension.
    pub(in crate::output) stem: &'a str,
    /// By path in the export.
    pub(in crate::output) files: Vec<(String, Vec<u8>)>,
    pub(in crate::output) diagnostics: Vec<Diagnostic>,
    /// In lower case, since some file systems see no difference.
    figures: FxHashSet<String>,
}

impl<'a> Bundle<'a> {
    pub(super) fn new(export: &'a Export<'a>, sheet: &'a Sheet, stem: &'a str) -> Self {
        let (files, diagnostics, figures) = Default::default();
        Self { export, sheet, stem, files, diagnostics, figures }
    }

    /// The essay's folder, with a final slash unless it is the top one, and its name there.
    fn place(&self) -> (&'a str, &'a str) {
        self.stem.split_at(self.stem.rfind('/').map_or(0, |slash| slash + 1))
    }

    /// The essay's name, in letters that any tool accepts in a path.
    pub(in crate::output) fn name(&self) -> String {
        tame(self.place().1)
    }

    /// A new path from the essay's folder, without an extension.
    pub(in crate::output) fn figure(&mut self, label: &str) -> String {
        let label = tame(label);
        let label = &label[..label.len().min(LONGEST_NAME)];
        let mut name = label.to_owned();
        let mut repeat = 1;
        while !self.figures.insert(name.to_lowercase()) {
            repeat += 1;
            name = format!("{label}-{repeat}");
        }
        format!("{}-figures/{name}", self.name())
    }

    /// `path` starts from the essay's folder.
    pub(in crate::output) fn add_beside(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((format!("{}{path}", self.place().0), bytes.into()));
    }

    /// The way from the essay's folder to a path in the export.
    pub(in crate::output) fn way_to(&self, path: &str) -> String {
        let mut folder = self.place().0;
        let mut way = String::new();
        while !path.starts_with(folder) {
            folder = &folder[..folder[..folder.len() - 1].rfind('/').map_or(0, |slash| slash + 1)];
            way += "../";
        }
        way + &path[folder.len()..]
    }
}

/// Spells each unusual character by its number, so that different names stay different.
fn tame(name: &str) -> String {
    let spell = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' => c.to_string(),
        _ => format!("_{:x}", u32::from(c)),
    };
    name.chars().map(spell).collect()
}
