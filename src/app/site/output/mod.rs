//! Writes the site or an export beside its folder, and swaps it in whole.

mod foreign;
mod manifest;
mod stage;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use super::contents::SOURCE_FOLDERS;
use super::{Build, Failure};
use manifest::Manifest;
use stage::Stage;

pub const CLAIMS_FILE: &str = "claims.json";

/// A folder that a site may replace.
pub struct Destination {
    folder: PathBuf,
    product: Product,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Site,
    Export,
}

impl Product {
    fn writing(self) -> &'static str {
        match self {
            Self::Site => "write the site to",
            Self::Export => "write the export to",
        }
    }
}

impl Destination {
    /// A folder that the book chose, which no link may lead out of it. `root` is canonical.
    pub fn within(out: &Path, root: &Path) -> Result<Self, Failure> {
        let real = resolve(out).map_err(Failure::io("use the output folder", out))?;
        if !real.starts_with(root) {
            return Err(Failure(format!(
                "will not write the site to `{}`: it is a link to `{}`, outside the book; \
                 name it with --out to write there",
                out.display(),
                real.display()
            )));
        }
        Self::anywhere(out, root, Product::Site)
    }

    /// A folder that the user named. `root` is the book's, and canonical.
    pub fn anywhere(out: &Path, root: &Path, product: Product) -> Result<Self, Failure> {
        let real = resolve(out).map_err(Failure::io("use the output folder", out))?;
        let sources = SOURCE_FOLDERS
            .map(|name| resolve(&root.join(name)).unwrap_or_else(|_| root.join(name)));
        if root.starts_with(&real)
            || sources.iter().any(|source| real.starts_with(source) || source.starts_with(&real))
        {
            return Err(Failure(format!(
                "will not {} `{}`: the book's own sources are there",
                product.writing(),
                out.display()
            )));
        }
        // Writing asks again, but a refusal should not wait for the whole build.
        if real.exists() {
            Stage::lock(&real)
                .and_then(|_stage| Manifest::read(&real))
                .map_err(Failure::io(product.writing(), out))?;
        }
        Ok(Self { folder: real, product })
    }

    pub fn write(&self, build: &Build) -> Result<(), Failure> {
        self.stage_and_swap(build).map_err(Failure::io(self.product.writing(), &self.folder))
    }

    fn stage_and_swap(&self, build: &Build) -> io::Result<()> {
        let stage = Stage::lock(&self.folder)?;
        let site = stage.site();
        write_files(build, self.product, &site)?;
        if !self.folder.try_exists()? {
            return fs::rename(site, &self.folder);
        }
        foreign::carry_over(&self.folder, &Manifest::read(&self.folder)?, &site)?;
        stage.swap_with(&self.folder)
    }
}

fn write_files(build: &Build, product: Product, site: &Path) -> io::Result<()> {
    let claims = (product == Product::Site).then(|| build.to_json());
    let mut made: Vec<_> =
        build.files.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect();
    made.extend(claims.as_ref().map(|claims| (CLAIMS_FILE, claims.as_bytes())));
    let copies = build.copies.iter().filter(|(path, _)| *path != CLAIMS_FILE);
    let paths: BTreeSet<&str> = made
        .iter()
        .map(|(path, _)| *path)
        .chain(copies.clone().map(|(path, _)| path.as_str()))
        .collect();
    fs::create_dir_all(site)?;
    let folders: BTreeSet<_> = paths.iter().filter_map(|path| Path::new(path).parent()).collect();
    folders.iter().try_for_each(|folder| fs::create_dir_all(site.join(folder)))?;
    made.par_iter().try_for_each(|(path, bytes)| fs::write(site.join(path), bytes))?;
    for (path, source) in copies {
        io::copy(&mut File::open(source)?, &mut File::create(site.join(path))?)?;
    }
    Manifest::write(site, &paths)
}

/// The real path of a place that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        match real.canonicalize() {
            Ok(canonical) => real = canonical,
            Err(_) if real.is_symlink() => {
                return Err(io::Error::other(format!("the link `{}` is broken", real.display())));
            }
            Err(_) => {}
        }
    }
    Ok(real)
}
