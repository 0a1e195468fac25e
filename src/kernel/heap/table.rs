//! A solver's entries, together with the game that they are about.

use crate::base::cache::{Cache, Key};
use crate::kernel::rules::heap::HeapRules;
use crate::kernel::{Cached, Solved, Stored};

#[derive(Debug)]
pub struct Table<T> {
    pub rules: HeapRules,
    pub entries: T,
}

impl<T> std::ops::Deref for Table<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.entries
    }
}

/// The rules go into the key, which spares a copy of the entries. `name` tells apart the tables of
/// one game.
impl<T: Stored> Table<T> {
    /// Keeps a table in the cache, unless it is uncertified.
    pub fn store(solved: &Solved<Self>, cache: &Cache, name: &str) {
        if solved.is_certified() {
            cache.store(key(&solved.rules, name), &solved.entries.to_bytes());
        }
    }

    pub fn load(rules: &HeapRules, cache: &Cache, name: &str) -> Option<Solved<Self>> {
        let entries = T::from_bytes(cache.load(key(rules, name))?)?;
        Some(Solved::Cached(Cached(Self { rules: rules.clone(), entries })))
    }
}

fn key(rules: &HeapRules, name: &str) -> Key {
    Key::new("heaps/1", format!("{:?} {name}", rules.rays()).as_bytes()).certified()
}
