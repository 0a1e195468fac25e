//! The ordered hash table behind dicts and sets.

use hashbrown::HashTable;

use super::mutable::Contents;
use super::{Mutable, Value};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::BinaryOp;

pub type Dict = Mutable<Entries>;

/// Up to this many slots are simply searched in turn, so that a small table is one allocation.
const MOST_UNINDEXED: usize = 16;

#[derive(Clone)]
struct Entry {
    hash: u64,
    /// A removal leaves `Unset`, so that the others keep their places.
    key: Value,
    value: Value,
}

/// Entries in the order of their insertion. A set's values are all `None`.
#[derive(Clone, Default)]
pub struct Entries {
    slots: Vec<Entry>,
    /// Empty while there are few slots.
    places: HashTable<u32>,
    count: u32,
    /// No slot before this one is in use.
    first: u32,
    /// Counts additions and removals, so that a loop can notice them.
    version: u32,
    is_sorted: bool,
}

impl Contents for Entries {
    #[inline]
    fn release(&mut self) {
        for Entry { key, value, .. } in self.slots.drain(..) {
            key.discard();
            value.discard();
        }
    }
}

impl Entries {
    pub fn of_members(members: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut set = Self::default();
        members.into_iter().try_for_each(|member| set.insert(member, Value::None))?;
        Ok(set)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count as usize
    }

    #[inline(always)]
    pub fn version(&self) -> u32 {
        self.version
    }

    #[inline(always)]
    fn find(&self, hash: u64, key: &Value) -> Result<Option<usize>> {
        if self.places.is_empty() {
            for (at, entry) in self.slots.iter().enumerate() {
                if entry.hash == hash && entry.key.same_key(key)? {
                    return Ok(Some(at));
                }
            }
            return Ok(None);
        }
        for &at in self.places.iter_hash(hash) {
            let entry = &self.slots[at as usize];
            if entry.hash == hash && entry.key.same_key(key)? {
                return Ok(Some(at as usize));
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Result<Option<&Value>> {
        Ok(self.find(key.hash()?, key)?.map(|at| &self.slots[at].value))
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> Result<bool> {
        Ok(self.find(key.hash()?, key)?.is_some())
    }

    /// For a table that the author's code cannot reach. Others go through [`Dict::insert`].
    #[inline]
    pub fn insert(&mut self, key: Value, value: Value) -> Result<()> {
        let hash = key.hash()?;
        let place = self.find(hash, &key)?;
        self.put(place, Entry { hash, key, value })
    }

    #[inline(always)]
    fn put(&mut self, place: Option<usize>, entry: Entry) -> Result<()> {
        let Some(at) = place else { return self.push(entry) };
        self.slots[at].value.put(entry.value);
        entry.key.discard();
        Ok(())
    }

    /// The key must be new.
    #[inline(always)]
    fn push(&mut self, entry: Entry) -> Result<()> {
        if self.slots.len() == self.slots.capacity() {
            meter::allocate(self.slots.len(), size_of::<Entry>())?;
        }
        self.slots.push(entry);
        self.count += 1;
        self.is_sorted = false;
        self.version = self.version.wrapping_add(1);
        match self.places.is_empty() {
            false => self.index(self.slots.len() - 1),
            true if self.slots.len() > MOST_UNINDEXED => self.reindex(),
            true => {}
        }
        Ok(())
    }

    #[inline]
    fn index(&mut self, at: usize) {
        let hash_at = |at: &u32| self.slots[*at as usize].hash;
        self.places.insert_unique(self.slots[at].hash, at as u32, hash_at);
    }

    fn reindex(&mut self) {
        self.slots.retain(|entry| entry.key.if_set().is_some());
        self.first = 0;
        self.places = HashTable::new();
        if self.slots.len() > MOST_UNINDEXED {
            self.places = HashTable::with_capacity(self.slots.capacity().min(2 * self.slots.len()));
            (0..self.slots.len()).for_each(|at| self.index(at));
        }
    }

    pub fn remove_last(&mut self) -> Option<(Value, Value)> {
        Some(self.remove_at(self.slots.len().checked_sub(1)?))
    }

    pub fn remove_first(&mut self) -> Option<(Value, Value)> {
        (self.count > 0).then(|| self.remove_at(self.first as usize))
    }

    fn remove_at(&mut self, at: usize) -> (Value, Value) {
        let hole = Entry { hash: 0, key: Value::Unset, value: Value::None };
        let Entry { hash, key, value } = std::mem::replace(&mut self.slots[at], hole);
        if let Ok(place) = self.places.find_entry(hash, |&other| other as usize == at) {
            place.remove();
        }
        self.count -= 1;
        self.version = self.version.wrapping_add(1);
        let is_hole = |entry: &Entry| entry.key.if_set().is_none();
        while self.slots.pop_if(|last| is_hole(last)).is_some() {}
        self.first = self.first.min(self.slots.len() as u32);
        while self.slots.get(self.first as usize).is_some_and(is_hole) {
            self.first += 1;
        }
        if self.slots.len() > 2 * self.len() + 8 {
            self.reindex();
        }
        (key, value)
    }

    pub fn clear(&mut self) {
        *self = Self { version: self.version.wrapping_add(1), ..Self::default() };
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.slots[self.first as usize..].iter().filter(|entry| entry.key.if_set().is_some())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &Value)> {
        self.entries().map(|entry| (&entry.key, &entry.value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Value> {
        self.entries().map(|entry| &entry.key)
    }

    /// A hash of the keys that does not depend on their order.
    pub(super) fn hash_of_keys(&self) -> u64 {
        self.entries().fold(0, |sum, entry| sum.wrapping_add(entry.hash))
    }

    /// The first entry at or after `*place`, which moves past it.
    #[inline]
    pub fn next_from(&self, place: &mut usize) -> Option<(&Value, &Value)> {
        *place = (*place).max(self.first as usize);
        loop {
            let entry = self.slots.get(*place)?;
            *place += 1;
            if entry.key.if_set().is_some() {
                return Some((&entry.key, &entry.value));
            }
        }
    }

    #[inline]
    pub fn duplicate(&self) -> Result<Self> {
        self.with_room_for(0)
    }

    #[inline]
    fn with_room_for(&self, more: usize) -> Result<Self> {
        meter::allocate(self.slots.len() + more, size_of::<Entry>())?;
        let mut slots = Vec::with_capacity(self.slots.len() + more);
        slots.extend_from_slice(&self.slots);
        Ok(Self { slots, places: self.places.clone(), ..*self })
    }

    /// Whether every key is one of the other's.
    pub fn is_within(&self, other: &Self) -> Result<bool> {
        meter::spend(self.len())?;
        for entry in self.entries() {
            if other.find(entry.hash, &entry.key)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Union, intersection, difference or symmetric difference.
    pub fn combine(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        let mut result = Self::default();
        let mut keep = |from: &Self, against: &Self, shared: bool| -> Result<()> {
            meter::allocate(from.len(), size_of::<Entry>())?;
            result.slots.reserve(from.len());
            for entry in from.entries() {
                if against.find(entry.hash, &entry.key)?.is_some() == shared {
                    result.push(entry.clone())?;
                }
            }
            result.is_sorted = from.is_sorted && op != BinaryOp::Xor;
            Ok(())
        };
        match op {
            BinaryOp::And if other.len() < self.len() => keep(other, self, true)?,
            BinaryOp::And => keep(self, other, true)?,
            BinaryOp::Sub => keep(self, other, false)?,
            BinaryOp::Xor => keep(self, other, false).and_then(|()| keep(other, self, false))?,
            _ => {
                result = self.with_room_for(other.len())?;
                for entry in other.entries() {
                    result.put(result.find(entry.hash, &entry.key)?, entry.clone())?;
                }
            }
        }
        Ok(result)
    }
}

// Comparing keys may run the author's code, so each of these looks before it starts to write.
impl Dict {
    #[inline(always)]
    pub fn insert(&self, key: Value, value: Value) -> Result<()> {
        let hash = key.hash()?;
        let place = self.read().find(hash, &key)?;
        self.write()?.put(place, Entry { hash, key, value })
    }

    pub fn remove(&self, key: &Value) -> Result<Option<Value>> {
        let hash = key.hash()?;
        let place = self.read().find(hash, key)?;
        let mut entries = self.write()?;
        Ok(place.map(|at| entries.remove_at(at).1))
    }

    pub fn absorb(&self, other: &Self) -> Result<()> {
        self.write()?;
        if std::ptr::eq(self, other) {
            return Ok(());
        }
        meter::spend(2 * other.read().len())?;
        for entry in other.read().entries() {
            let place = self.read().find(entry.hash, &entry.key)?;
            self.write()?.put(place, entry.clone())?;
        }
        Ok(())
    }

    pub fn replace(&self, entries: Entries) -> Result<()> {
        let mut own = self.write()?;
        *own = Entries { version: own.version.wrapping_add(1), ..entries };
        Ok(())
    }

    /// Puts a set in order, so that equal sets iterate alike however they were made.
    #[inline]
    pub fn sort_members(&self) -> Result<()> {
        if self.read().is_sorted { Ok(()) } else { self.sort() }
    }

    fn sort(&self) -> Result<()> {
        let count = self.read().len();
        meter::spend(count * (count | 1).ilog2() as usize)?;
        let is_simple = self.read().keys().all(Value::has_simple_order);
        let sorted = match is_simple {
            true => None,
            false => {
                let present = self.read().entries().cloned().collect();
                let less = &mut |a: &Entry, b: &Entry| Ok(a.key.key_order(&b.key)?.is_lt());
                Some(super::sort::merge_sort(present, less)?)
            }
        };
        // Order is no part of a set's value, so a frozen one may be sorted too.
        let Ok(mut entries) = self.contents.try_borrow_mut() else { return Ok(()) };
        match sorted {
            Some(sorted) => entries.slots = sorted,
            None => {
                entries.slots.retain(|entry| entry.key.if_set().is_some());
                entries.slots.sort_unstable_by(|a, b| a.key.simple_order(&b.key));
            }
        }
        entries.reindex();
        entries.is_sorted = true;
        Ok(())
    }
}
