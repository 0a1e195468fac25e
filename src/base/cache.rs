//! Solved tables and proofs, kept between runs in the user's cache folder.
//!
//! The cache may only ever cost time: each failure here reads as a miss.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

const DEFAULT_CAPACITY_MB: u64 = 2_000;
const ENTRY_SUFFIX: &str = ".entry";
const PARTIAL_SUFFIX: &str = ".partial";

/// Opened at the start, since an upgrade may put another program at its path while this one runs.
static PROGRAM: LazyLock<Option<File>> =
    LazyLock::new(|| std::env::current_exe().and_then(File::open).ok());
/// Worked out only by a build that uses the cache. No entry outlives a fix to a solver or the kernel.
static PROGRAM_HASH: LazyLock<Option<blake3::Hash>> =
    LazyLock::new(|| Some(blake3::Hasher::new().update_reader(PROGRAM.as_ref()?).ok()?.finalize()));

/// A hash of everything that an entry was computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u8; 32]);

impl Key {
    /// `kind` names the sort of entry and the version of its layout, as in `"pairs/1"`.
    pub fn new(kind: &str, inputs: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(kind.as_bytes()).update(b"\0").update(inputs);
        Self(hasher.finalize().into())
    }

    /// The key of the same result once the kernel has accepted it.
    pub fn certified(self) -> Self {
        Self::new("certified", &self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// False under `--fresh`, which still writes what it solves.
    readable: bool,
    capacity: u64,
}

impl Cache {
    pub fn at(folder: PathBuf, capacity: u64) -> Self {
        LazyLock::force(&PROGRAM);
        Self { folder: Some(folder), readable: true, capacity }
    }

    pub fn for_user(fresh: bool) -> Self {
        let chosen = std::env::var_os("QUOD_CACHE_DIR").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("quod")));
        let megabytes = std::env::var("QUOD_CACHE_MB").ok().and_then(|size| size.parse().ok());
        let capacity = megabytes.unwrap_or(DEFAULT_CAPACITY_MB).saturating_mul(1_000_000);
        folder.map_or_else(Self::default, |to| Self { readable: !fresh, ..Self::at(to, capacity) })
    }

    pub fn load(&self, key: Key) -> Option<Vec<u8>> {
        let (path, seal) = self.entry(key).filter(|_| self.readable)?;
        let mut file = File::open(&path).ok()?;
        let (mut checksum, mut bytes) = ([0; 32], Vec::new());
        file.read_exact(&mut checksum).ok()?;
        file.read_to_end(&mut bytes).ok()?;
        // Eviction goes by time of last use.
        let _ = file.set_modified(SystemTime::now());
        // Keying the checksum also catches a whole entry under another's name.
        (blake3::keyed_hash(&seal, &bytes) == checksum).then_some(bytes)
    }

    pub fn store(&self, key: Key, bytes: &[u8]) {
        let (Some(folder), Some((path, seal))) = (&self.folder, self.entry(key)) else { return };
        if bytes.len() as u64 > self.capacity {
            return;
        }
        let write = || -> std::io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new().suffix(PARTIAL_SUFFIX).tempfile_in(folder)?;
            file.write_all(blake3::keyed_hash(&seal, bytes).as_bytes())?;
            file.write_all(bytes)?;
            file.persist(path)?;
            evict(folder, self.capacity)
        };
        let _ = write();
    }

    /// Where this program keeps an entry, and the key of its checksum.
    fn entry(&self, key: Key) -> Option<(PathBuf, [u8; 32])> {
        let folder = self.folder.as_ref()?;
        let seal = blake3::keyed_hash(PROGRAM_HASH.as_ref()?.as_bytes(), &key.0);
        Some((folder.join(format!("{}{ENTRY_SUFFIX}", seal.to_hex())), seal.into()))
    }
}

/// Removes the least recently used entries, and what killed runs left half written.
fn evict(folder: &Path, capacity: u64) -> std::io::Result<()> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        let (name, used) = (entry.file_name().to_string_lossy().into_owned(), metadata.modified()?);
        let abandoned = used.elapsed().is_ok_and(|age| age > Duration::from_secs(3600));
        if name.ends_with(ENTRY_SUFFIX) {
            entries.push((std::cmp::Reverse(used), metadata.len(), entry.path()));
        } else if name.ends_with(PARTIAL_SUFFIX) && abandoned {
            let _ = fs::remove_file(entry.path());
        }
    }
    entries.sort();
    let mut total = 0;
    for (_, size, path) in entries {
        total += size;
        if total > capacity {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_truncation_flip_and_swap_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path().into(), 1000);
        let (key, other) = (Key::new("test", b"a"), Key::new("test", b"b"));
        cache.store(key, b"table");
        assert_eq!(cache.load(key).unwrap(), b"table");
        assert_eq!(cache.load(key.certified()), None);
        let path = cache.entry(key).unwrap().0;
        let whole = fs::read(&path).unwrap();
        fs::write(cache.entry(other).unwrap().0, &whole).unwrap();
        assert_eq!(cache.load(other), None);
        for at in 0..whole.len() {
            fs::write(&path, &whole[..at]).unwrap();
            assert_eq!(cache.load(key), None);
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            fs::write(&path, flipped).unwrap();
            assert_eq!(cache.load(key), None);
        }
    }

    #[test]
    fn size_is_bounded_and_other_files_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 900]).unwrap();
        let cache = Cache::at(folder.path().into(), 500);
        let keys: Vec<_> = (0..20).map(|n| Key::new("test", &[n])).collect();
        keys.iter().for_each(|&key| cache.store(key, &[7; 68]));
        assert_eq!(keys.iter().filter(|&&key| cache.load(key).is_some()).count(), 5);
        assert!(folder.path().join("notes.txt").exists());
    }
}
