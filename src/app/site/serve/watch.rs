//! Notices changes to a book's source folders, and to each place where a build looks for a file.
//!
//! It watches folders, so a file saved by renaming is seen. It watches each before the build looks
//! there, so no change can fall between the two.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::lock;
use crate::app::site::Failure;
use crate::app::site::contents::{SOURCE_FOLDERS, is_bibliography_beside, is_wanted, path_in_book};
use crate::base::limits::Cancel;
use crate::base::source::Folder;

/// An editor's save is several events, which this is long enough to gather.
const QUIET: Duration = Duration::from_millis(3);
/// Links may lead round in a circle.
const MOST_LINKS: usize = 40;

pub struct Watcher {
    shared: Arc<Shared>,
    changes: Receiver<()>,
}

struct Shared {
    root: PathBuf,
    /// Locked apart from `interest`: adding a watch waits for the thread that reports events.
    system: Mutex<Option<RecommendedWatcher>>,
    interest: Arc<Mutex<Interest>>,
}

struct Interest {
    /// The switch of the build that a change would outdate.
    running: Cancel,
    changes: Sender<()>,
    /// Each file, folder and link on the way to what that build looked for, there or not.
    places: HashSet<PathBuf>,
    watched: HashSet<PathBuf>,
    /// A watch follows its folder and not its name, so all are made anew when a folder changes.
    must_renew: bool,
    failure: Option<String>,
}

impl Watcher {
    pub fn new(folder: &Folder) -> Self {
        let (sender, changes) = channel();
        let interest = Interest {
            running: Cancel::default(),
            changes: sender,
            places: HashSet::new(),
            watched: HashSet::new(),
            must_renew: true,
            failure: None,
        };
        let shared = Arc::new(Shared {
            root: folder.root().into(),
            system: Mutex::new(None),
            interest: Arc::new(Mutex::new(interest)),
        });
        let observer = shared.clone();
        folder.observe(move |path| observer.follow(path));
        Self { shared, changes }
    }

    /// A switch for the next build, which the next change throws.
    pub fn arm(&self) -> Result<Cancel, Failure> {
        let cancel = Cancel::default();
        let must_renew = {
            let mut interest = lock(&self.shared.interest);
            interest.running = cancel.clone();
            interest.places = HashSet::from([self.shared.root.clone()]);
            std::mem::take(&mut interest.must_renew)
        };
        if must_renew {
            self.shared.renew()?;
        }
        Ok(cancel)
    }

    /// Why a change might go unseen, if it might.
    pub fn failure(&self) -> Option<String> {
        lock(&self.shared.interest).failure.clone()
    }

    pub fn wait(&self) {
        _ = self.changes.recv();
        while self.changes.recv_timeout(QUIET).is_ok() {}
    }
}

impl Shared {
    fn renew(&self) -> Result<(), Failure> {
        let root = self.root.clone();
        let interest = self.interest.clone();
        let on_event = move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                lock(&interest).notice(&root, &event);
            }
        };
        let system = notify::recommended_watcher(on_event)
            .map_err(|error| Failure(format!("cannot watch `{}`: {error}", self.root.display())))?;
        *lock(&self.system) = Some(system);
        lock(&self.interest).watched.clear();
        // The book's own folder may be replaced too. Its parent need not be ours to read.
        self.watch(self.root.parent().unwrap_or(&self.root), RecursiveMode::NonRecursive);
        lock(&self.interest).failure = None;
        self.watch(&self.root, RecursiveMode::NonRecursive);
        for name in SOURCE_FOLDERS {
            self.watch(&self.root.join(name), RecursiveMode::Recursive);
        }
        Ok(())
    }

    fn watch(&self, folder: &Path, mode: RecursiveMode) {
        let mut system = lock(&self.system);
        let is_new = lock(&self.interest).watched.insert(folder.into());
        if let Some(system) = system.as_mut().filter(|_| is_new)
            && let Err(error) = system.watch(folder, mode)
            && folder.is_dir()
        {
            let failure = format!("cannot watch `{}`: {error}", folder.display());
            lock(&self.interest).failure = Some(failure);
        }
    }

    /// Goes down a path from the root as the system will, and watches each step.
    fn follow(&self, path: &Path) {
        let mut place = self.root.clone();
        let mut rest = path.to_path_buf();
        let mut links = 0;
        while let Some(step) = rest.components().next().filter(|_| links < MOST_LINKS) {
            let after: PathBuf = rest.components().skip(1).collect();
            if step == Component::ParentDir {
                place.pop();
            } else {
                place.push(step);
                self.watch_place(&place);
            }
            rest = match place.read_link() {
                Ok(target) => {
                    links += 1;
                    place.pop();
                    target.join(after)
                }
                Err(_) => after,
            };
        }
    }

    fn watch_place(&self, place: &Path) {
        let Some(parent) = place.parent().filter(|parent| parent.starts_with(&self.root)) else {
            return;
        };
        lock(&self.interest).places.insert(place.into());
        if !SOURCE_FOLDERS.iter().any(|name| parent.starts_with(self.root.join(name))) {
            self.watch(parent, RecursiveMode::NonRecursive);
        }
    }
}

impl Interest {
    fn notice(&mut self, root: &Path, event: &Event) {
        let is_watched = |path: &PathBuf| self.watched.contains(path);
        let matters = |path: &&PathBuf| self.places.contains(*path) || is_source(root, path);
        let changed: Vec<_> = event.paths.iter().filter(matters).collect();
        self.must_renew |= event.need_rescan()
            || event.paths.iter().any(is_watched)
            || changed.iter().any(|path| path.is_dir());
        if event.need_rescan() || !changed.is_empty() {
            self.running.request();
            _ = self.changes.send(());
        }
    }
}

/// Whether a build would find this path by listing folders.
fn is_source(root: &Path, path: &Path) -> bool {
    let inside = path_in_book(root, path);
    let is_in_sources = SOURCE_FOLDERS.iter().any(|name| path.starts_with(root.join(name)));
    (is_in_sources && is_wanted(&inside))
        || (path.parent() == Some(root) && is_bibliography_beside(&inside))
}
