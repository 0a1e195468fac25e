//! The folder beside a destination where its next site is put together, by one build at a time.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use walkdir::WalkDir;

const PREFIX: &str = ".quod-stage-";
const LOCK: &str = "lock";
const SITE: &str = "site";
/// The old site, during a swap that takes two steps.
const PREVIOUS: &str = "previous";

/// Holding one is the right to change its destination. Dropping it removes the folder.
pub struct Stage {
    folder: PathBuf,
    _lock: Handle,
}

impl Stage {
    /// Waits for any other build of `destination`, and undoes what killed ones left.
    pub fn lock(destination: &Path) -> io::Result<Self> {
        let mut name = OsString::from(PREFIX);
        name.extend(destination.file_name());
        let parent = destination.parent().unwrap_or(destination);
        let folder = parent.join(name);
        fs::create_dir_all(parent)?;
        let stage = loop {
            if let Some(stage) = Self::take(&folder, File::lock)? {
                break stage;
            }
        };
        if stage.is_half_swapped() {
            let previous = folder.join(PREVIOUS);
            fs::rename(&previous, destination).map_err(|error| {
                let place = previous.display();
                io::Error::other(format!("cannot put back the old site from `{place}`: {error}"))
            })?;
        }
        stage.empty()?;
        remove_abandoned(parent, &folder);
        Ok(stage)
    }

    /// `None` if the build before this one removed the stage meanwhile, as it ended.
    fn take(folder: &Path, lock: fn(&File) -> io::Result<()>) -> io::Result<Option<Self>> {
        let path = folder.join(LOCK);
        let mut places = [folder.into(), path.clone(), folder.join(PREVIOUS)].into_iter();
        if let Some(link) = places.find(|place| place.is_symlink()) {
            return Err(io::Error::other(format!("the link `{}` is in the way", link.display())));
        }
        match fs::create_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => made?,
        }
        let hold = || {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            lock(&file)?;
            let held = Handle::from_file(file)?;
            io::Result::Ok((held == Handle::from_path(&path)?).then_some(held))
        };
        match hold() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            held => Ok(held?.map(|held| Self { folder: folder.into(), _lock: held })),
        }
    }

    pub fn site(&self) -> PathBuf {
        self.folder.join(SITE)
    }

    /// Puts the staged site in the place of `old`: in one step, where the system can.
    pub fn swap_with(&self, old: &Path) -> io::Result<()> {
        let new = self.site();
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, &new, CWD, old, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        let aside = self.folder.join(PREVIOUS);
        fs::rename(old, &aside)?;
        fs::rename(new, old).inspect_err(|_| _ = fs::rename(&aside, old))
    }

    /// Whether the stage holds the only copy of the old site.
    fn is_half_swapped(&self) -> bool {
        self.folder.join(PREVIOUS).exists() && self.site().exists()
    }

    fn empty(&self) -> io::Result<()> {
        let writable = self.folder.metadata()?.permissions();
        for tree in [self.folder.join(PREVIOUS), self.site()] {
            if tree.symlink_metadata().is_err() || fs::remove_dir_all(&tree).is_ok() {
                continue;
            }
            // One of the author's folders may be read-only.
            for entry in WalkDir::new(&tree).follow_root_links(false) {
                let entry = entry?;
                if entry.file_type().is_dir() {
                    fs::set_permissions(entry.path(), writable.clone())?;
                }
            }
            fs::remove_dir_all(tree)?;
        }
        Ok(())
    }
}

impl Drop for Stage {
    /// Whatever stays is the next build's to remove or to report.
    fn drop(&mut self) {
        if !self.is_half_swapped() && self.empty().is_ok() {
            _ = fs::remove_file(self.folder.join(LOCK));
            _ = fs::remove_dir(&self.folder);
        }
    }
}

/// Clears the stages of other destinations. A running build holds its lock, and a killed one does not.
fn remove_abandoned(parent: &Path, own: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.path() != own {
            drop(Stage::take(&entry.path(), |file| file.try_lock().map_err(TryLockError::into)));
        }
    }
}
