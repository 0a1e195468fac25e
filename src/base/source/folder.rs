//! The one way in for a book's files. No path or link through it leaves the book, or reaches a
//! hidden file.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{SourceFile, Sources, Span, decode};

/// The hidden names that a web host may need in `static/`.
const FOR_HOSTS: [&str; 3] = [".well-known", ".nojekyll", ".htaccess"];

type Observer = Box<dyn Fn(&Path) + Send + Sync>;

pub struct Folder {
    /// Canonical.
    root: PathBuf,
    /// In megabytes.
    size_limit: AtomicU64,
    pub sources: Arc<Sources>,
    /// The latest text of each file, so that an unchanged one keeps its identity.
    latest: Mutex<HashMap<String, Arc<SourceFile>>>,
    /// The page that the user named, which may be a hidden one.
    named_page: Option<String>,
    observer: OnceLock<Observer>,
}

#[derive(Debug)]
pub enum ReadError {
    Missing(String),
    Outside(String),
    Hidden(String),
    TooLarge { path: String, megabytes: u64 },
    Undecodable { span: Span, cause: String },
    Io { path: String, error: io::Error },
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Missing(path) => write!(out, "there is no file `{path}`"),
            Self::Outside(path) => write!(out, "`{path}` leads outside the book"),
            Self::Hidden(path) => write!(
                out,
                "`{path}` leads to a hidden file or folder, whose name starts with a dot; quod never reads those"
            ),
            Self::TooLarge { path, megabytes } => write!(
                out,
                "`{path}` is larger than {megabytes} MB, past the `file_size` limit under [limits] in book.toml"
            ),
            Self::Undecodable { cause, .. } => {
                write!(out, "this file cannot be read as text: {cause}; save it as UTF-8")
            }
            Self::Io { path, error } => write!(out, "cannot read `{path}`: {error}"),
        }
    }
}

impl Folder {
    pub fn open(root: &Path, size_limit: u64, sources: Arc<Sources>) -> io::Result<Self> {
        Ok(Self {
            root: root.canonicalize()?,
            size_limit: size_limit.into(),
            sources,
            latest: Mutex::default(),
            named_page: None,
            observer: OnceLock::new(),
        })
    }

    pub fn with_named_page(self, named_page: Option<String>) -> Self {
        Self { named_page, ..self }
    }

    /// Has `observer` told of each path from the root, just before the disk is asked for it.
    pub fn observe(&self, observer: impl Fn(&Path) + Send + Sync + 'static) {
        assert!(self.observer.set(Box::new(observer)).is_ok(), "a folder has one observer");
    }

    pub fn limit_size(&self, megabytes: u64) {
        self.size_limit.store(megabytes, Ordering::Relaxed);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The real place of `path`, which is from the root and has `/` between folders.
    pub fn locate(&self, path: &str) -> Result<PathBuf, ReadError> {
        self.locate_if(path, is_publishable)
    }

    /// As [`Folder::locate`], for a plain file within the size limit.
    pub fn admit(&self, path: &str) -> Result<PathBuf, ReadError> {
        self.plain_file(path, self.locate(path)?)
    }

    /// Both the path as given and the place that its links lead to must be `allowed`.
    fn locate_if(&self, path: &str, allowed: fn(&str) -> bool) -> Result<PathBuf, ReadError> {
        let outside = || ReadError::Outside(path.into());
        let vet = |inside: &str| {
            let inside = tidy(inside).ok_or_else(outside)?;
            let is_allowed = allowed(&inside) || self.named_page.as_ref() == Some(&inside);
            if is_allowed { Ok(inside) } else { Err(ReadError::Hidden(path.into())) }
        };
        let inside = vet(path)?;
        if let Some(observer) = self.observer.get() {
            observer(Path::new(&inside));
        }
        let real = self.root.join(inside).canonicalize().map_err(|error| failure(path, error))?;
        vet(&real.strip_prefix(&self.root).map_err(|_| outside())?.to_string_lossy())?;
        Ok(real)
    }

    fn plain_file(&self, path: &str, real: PathBuf) -> Result<PathBuf, ReadError> {
        let metadata = real.metadata().map_err(|error| failure(path, error))?;
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(ReadError::Missing(path.into()));
        }
        let megabytes = self.size_limit.load(Ordering::Relaxed);
        if metadata.len() > megabytes.saturating_mul(1_000_000).min(u32::MAX.into()) {
            return Err(ReadError::TooLarge { path: path.into(), megabytes });
        }
        Ok(real)
    }

    /// Always reads the disk: neither size nor time stamp shows that a file is unchanged.
    pub fn read(&self, path: &str) -> Result<Arc<SourceFile>, ReadError> {
        let real = self.plain_file(path, self.locate_if(path, |path| !is_hidden(path))?)?;
        let mut bytes = Vec::new();
        let read = std::fs::File::open(real).and_then(|mut file| file.read_to_end(&mut bytes));
        read.map_err(|error| failure(path, error))?;
        let decoding = decode(&bytes);
        let file = self.remember(tidy(path).unwrap_or_default(), decoding.text);
        match decoding.flaw {
            Some((at, cause)) => Err(ReadError::Undecodable { span: file.span(at..at + 1), cause }),
            None => Ok(file),
        }
    }

    fn remember(&self, path: String, text: String) -> Arc<SourceFile> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = latest.get(&path).filter(|file| file.text == text) {
            return same.clone();
        }
        let file = self.sources.add(&path, text);
        latest.insert(path, file.clone());
        file
    }
}

/// Whether a file, or a folder on the way to it, has a name that starts with a dot.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}

/// Whether a path from the root may be copied to the site.
pub fn is_publishable(path: &str) -> bool {
    let is_for_hosts = |name| path.starts_with("static/") && FOR_HOSTS.contains(&name);
    path.split('/').all(|name| !is_hidden(name) || is_for_hosts(name))
}

fn failure(path: &str, error: io::Error) -> ReadError {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    match error.kind() {
        NotFound | NotADirectory | InvalidInput | InvalidFilename => {
            ReadError::Missing(path.into())
        }
        _ => ReadError::Io { path: path.into(), error },
    }
}

/// Without `.` and `..`, or `None` if it climbs out.
fn tidy(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
