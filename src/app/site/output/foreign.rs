//! What someone else put in the old site, such as a `CNAME` or a `.git`.

use std::path::Path;
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::manifest::Manifest;
use crate::app::site::contents::path_in_book;

/// Gives `new` all that `old` holds and `ours` does not list, or fails. It never changes `old`.
pub fn carry_over(old: &Path, ours: &Manifest, new: &Path) -> io::Result<()> {
    // A folder comes after its contents, since its permissions may forbid adding to it.
    for entry in WalkDir::new(old).contents_first(true) {
        let entry = entry?;
        let path = path_in_book(old, entry.path());
        let target = new.join(entry.path().strip_prefix(old).map_err(io::Error::other)?);
        let kept = match entry.file_type() {
            kind if kind.is_dir() => keep_folder(&entry, &target, ours.has_folder(&path)),
            kind if kind.is_file() && ours.has_file(&path) => Ok(()),
            _ => keep_file(&entry, &target),
        };
        kept.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                io::Error::other(format!(
                    "quod did not make `{path}` there, and the new site needs its place; \
                     move it away or delete it"
                ))
            }
            _ => io::Error::other(format!("cannot keep `{path}`: {error}")),
        })?;
    }
    Ok(())
}

fn keep_folder(folder: &DirEntry, target: &Path, is_ours: bool) -> io::Result<()> {
    if is_ours && !target.is_dir() {
        return Ok(());
    }
    fs::create_dir_all(target)?;
    fs::set_permissions(target, folder.path().metadata()?.permissions())
}

fn keep_file(file: &DirEntry, target: &Path) -> io::Result<()> {
    let is_plain = file.file_type().is_file();
    if target.try_exists()? {
        // A file that was copied to `static/` loses nothing.
        let is_same = is_plain && target.is_file() && fs::read(file.path())? == fs::read(target)?;
        return if is_same { Ok(()) } else { Err(io::ErrorKind::AlreadyExists.into()) };
    }
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    match fs::hard_link(file.path(), target) {
        // Not every file system has hard links.
        Err(_) if is_plain => fs::copy(file.path(), target).map(drop),
        linked => linked,
    }
}
