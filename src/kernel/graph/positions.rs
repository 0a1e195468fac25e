//! A set that numbers its positions in the order of their arrival.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Rules;
use crate::base::fault::{Fault, Result};
use crate::base::meter;

/// A position's place in its [`Positions`].
pub type Id = u32;

/// No position is in it twice, and none changes once it is in.
pub struct Positions<P> {
    list: Vec<P>,
    /// Each id lies beside its hash, so that growing never visits the positions.
    index: HashTable<(u32, Id)>,
}

impl<P> Default for Positions<P> {
    fn default() -> Self {
        Self { list: Vec::new(), index: HashTable::new() }
    }
}

impl<P: Eq + Hash> Positions<P> {
    pub fn list(&self) -> &[P] {
        &self.list
    }

    pub fn find(&self, position: &P) -> Option<Id> {
        self.find_hashed(short_hash(position), position)
    }

    /// The position's id, which is the next unused one if it is new.
    pub fn add(&mut self, rules: &impl Rules<Position = P>, position: P) -> Result<Id> {
        let hash = short_hash(&position);
        if let Some(id) = self.find_hashed(hash, &position) {
            return Ok(id);
        }
        let limit = meter::limits().positions.min(u64::from(Id::MAX));
        if self.list.len() as u64 >= limit {
            return Err(too_many(limit, rules.show(&position)));
        }
        rules.on_new_position();
        meter::spend(1)?;
        let id = self.list.len() as Id;
        self.list.push(position);
        self.index.insert_unique(spread(hash), (hash, id), |&(hash, _)| spread(hash));
        Ok(id)
    }

    pub fn reserve(&mut self, more: usize) {
        self.list.reserve(more);
        self.index.reserve(more, |&(hash, _)| spread(hash));
    }

    /// Forgets all but the first `count`, and gives their memory back.
    pub fn truncate(&mut self, count: usize) {
        if count < self.list.len() {
            self.list.truncate(count);
            self.list.shrink_to_fit();
            self.index.retain(|&mut (_, id)| (id as usize) < count);
            self.index.shrink_to_fit(|&(hash, _)| spread(hash));
        }
    }

    fn find_hashed(&self, hash: u32, position: &P) -> Option<Id> {
        let matches =
            |&(other, id): &(u32, Id)| other == hash && self.list[id as usize] == *position;
        self.index.find(spread(hash), matches).map(|&(_, id)| id)
    }
}

fn short_hash(position: &impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(position);
    (hash ^ (hash >> 32)) as u32
}

/// The table reads both ends of a 64-bit hash.
fn spread(hash: u32) -> u64 {
    (u64::from(hash) << 32) | u64::from(hash)
}

#[cold]
fn too_many(limit: u64, latest: String) -> Fault {
    Fault::limit("positions", format!("this game has more than {limit} positions"))
        .note(format!("the search had got as far as {latest}; does the game go on for ever?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_with_the_same_hash_stay_apart() {
        let mut positions = Positions { list: vec!["first"], index: HashTable::new() };
        positions.index.insert_unique(spread(7), (7, 0), |&(hash, _)| spread(hash));
        assert_eq!(positions.find_hashed(7, &"first"), Some(0));
        assert_eq!(positions.find_hashed(7, &"second"), None);
    }
}
