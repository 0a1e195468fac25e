//! `quod init` and `quod new`. Neither overwrites anything.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::config::CONFIG_FILE;
use super::{Failure, enclosing_book};

const BOOK: [(&str, &str); 2] = [
    (CONFIG_FILE, include_str!("starter/book.toml")),
    ("content/twenty-one.md", include_str!("starter/twenty-one.md")),
];

pub fn init(root: &Path) -> Result<(), Failure> {
    BOOK.iter().try_for_each(|(path, _)| refuse_existing(&root.join(path)))?;
    BOOK.iter().try_for_each(|(path, text)| create(&root.join(path), text))?;
    let ignore = root.join(".gitignore");
    refuse_existing(&ignore).map_or(Ok(()), |()| create(&ignore, "/public\n"))
}

/// Adds an essay to the book that holds the current folder, and gives its path.
pub fn new_essay(slug: &str) -> Result<PathBuf, Failure> {
    let here = std::env::current_dir().map_err(Failure::io("open", Path::new(".")))?;
    let root = enclosing_book(&here).ok_or_else(|| {
        Failure(format!("there is no {CONFIG_FILE} here or above; `quod init DIR` starts a book"))
    })?;
    let slug = slug.strip_suffix(".md").unwrap_or(slug);
    let is_name = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c))
    };
    if !slug.split('/').all(is_name) {
        return Err(Failure(format!(
            "`{slug}` is no slug: use letters, digits and hyphens, as in `river-crossing`"
        )));
    }
    let path = root.join("content").join(format!("{slug}.md"));
    ["md", "MD", "markdown"]
        .iter()
        .try_for_each(|extension| refuse_existing(&path.with_extension(extension)))?;
    let words = slug.rsplit('/').next().unwrap_or(slug).replace(['-', '_'], " ");
    let (initial, rest) = words.split_at(words.ceil_char_boundary(1));
    create(
        &path,
        &include_str!("starter/essay.md").replace("TITLE", &(initial.to_uppercase() + rest)),
    )?;
    Ok(path.strip_prefix(&here).map_or(path.clone(), Path::to_path_buf))
}

fn refuse_existing(path: &Path) -> Result<(), Failure> {
    match path.symlink_metadata() {
        Ok(_) => {
            Err(Failure(format!("`{}` exists already, so nothing was written", path.display())))
        }
        Err(_) => Ok(()),
    }
}

fn create(path: &Path, text: &str) -> Result<(), Failure> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
        .map_err(Failure::io("create", path))
}
