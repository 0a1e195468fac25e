//! Hugo's page bundles: a folder whose `index.md` is a draft is unfinished as a whole.

use std::collections::BTreeSet;

use super::contents::Contents;
use crate::base::source::Folder;
use crate::essay::front_matter;

#[derive(Default)]
pub struct DraftBundles {
    /// Each with its final slash.
    pub folders: Vec<String>,
    /// The essays in them that do not say for themselves whether they are drafts.
    pub held: BTreeSet<String>,
}

impl DraftBundles {
    pub fn find(contents: &Contents, book: &Folder) -> Self {
        let is_draft = |path: &str| book.read(path).is_ok_and(|file| front_matter(&file).draft);
        let folders = contents
            .essays
            .iter()
            .filter_map(|path| folder_of_index(path).filter(|_| is_draft(path)).map(String::from));
        let folders = Vec::from_iter(folders);
        let held = contents.pages.iter().filter(|file| {
            folders.iter().any(|folder| file.path.starts_with(folder)) && {
                let front = front_matter(file);
                !front.draft && !front.is_finished
            }
        });
        Self { held: held.map(|file| file.path.clone()).collect(), folders }
    }
}

/// The front page speaks only for itself.
fn folder_of_index(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind('/')? + 1);
    let is_index = matches!(name.rsplit_once('.'), Some(("index" | "_index", _)));
    (is_index && folder != "content/").then_some(folder)
}
