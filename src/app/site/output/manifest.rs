//! The file that marks a folder as made by quod, and lists what quod wrote there.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

const NAME: &str = ".quod-site";
const HEADING: &str = "quod site, format 1";

pub struct Manifest(BTreeSet<String>);

impl Manifest {
    /// Fails for a folder that holds something, and that quod did not make.
    pub fn read(site: &Path) -> io::Result<Self> {
        if site.read_dir()?.next().is_none() {
            return Ok(Self(BTreeSet::new()));
        }
        let text = match fs::read_to_string(site.join(NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text?,
        };
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        if lines.next() != Some(HEADING) {
            return Err(io::Error::other("it is not empty, and quod did not make it"));
        }
        Ok(Self(lines.chain([NAME]).map(String::from).collect()))
    }

    pub fn write(site: &Path, paths: &BTreeSet<&str>) -> io::Result<()> {
        let list =
            paths.iter().fold(format!("{HEADING}\n"), |list, path| list + &line(path) + "\n");
        fs::write(site.join(NAME), list)
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.0.contains(&line(path))
    }

    pub fn has_folder(&self, path: &str) -> bool {
        let prefix = line(path) + "/";
        self.0.range(prefix.clone()..).next().is_some_and(|next| next.starts_with(&prefix))
    }
}

/// A name may hold a line break.
fn line(path: &str) -> String {
    path.replace('\n', "\\n").replace('\r', "\\r")
}
