//! Positions as short strings of bytes.
//!
//! A tuple of nine small integers takes ten bytes and no allocation, where the value takes over
//! a hundred and fifty. Two positions have the same identity exactly when they are `==`.

mod format;
mod packed;
mod reader;
mod writer;

use std::cell::{Cell, OnceCell, RefCell};

use format::write_number;
pub use packed::Packed;
use reader::Reader;
use smallvec::SmallVec;
use writer::Writer;

use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::lang::value::{Class, Entries, Freeze, Handle, Value};

/// Packs and unpacks the positions of one game.
#[derive(Default)]
pub struct Packer {
    /// Surds, ranges, functions, classes and objects are packed as their place in this list.
    rare: RefCell<Vec<Value>>,
    places: RefCell<Entries>,
    /// A function or an object in a position is part of the rules.
    freeze: OnceCell<Freeze>,
    /// A worker's list cannot grow, since the page would not know of it.
    pub is_closed: Cell<bool>,
    spare: Cell<Vec<u8>>,
}

impl Packer {
    pub fn pack(&self, position: &Value) -> Result<Packed> {
        let mut writer = Writer { packer: self, identity: self.spare.take(), marks: Vec::new() };
        writer.value(position)?;
        let Writer { identity: mut bytes, marks, .. } = writer;
        let identity_length = bytes.len();
        marks.into_iter().flatten().for_each(|number| write_number(number as u64, &mut bytes));
        let packed = Packed { bytes: SmallVec::from_slice(&bytes), identity_length };
        bytes.clear();
        self.spare.set(bytes);
        meter::spend(identity_length).map(|()| packed)
    }

    pub fn unpack(&self, packed: &Packed) -> Result<Value> {
        let (identity, spelling) = packed.bytes.split_at(packed.identity_length);
        meter::spend(2 * identity.len())?;
        Reader { packer: self, length: identity.len(), identity, spelling }.value()
    }

    pub fn rare(&self) -> Vec<Value> {
        self.rare.borrow().clone()
    }

    pub fn rare_count(&self) -> usize {
        self.rare.borrow().len()
    }

    /// Notes that what is remembered of this game is in use.
    pub fn mark_used(&self) {
        self.freeze.get().inspect(|freeze| freeze.mark_used());
    }

    /// Makes every position packed so far meaningless.
    pub fn forget(&self) {
        self.rare.take();
        self.places.take();
        self.freeze.get().inspect(|freeze| freeze.forget());
    }

    pub fn place_of(&self, value: &Value) -> Result<usize> {
        // Members of two `IntEnum`s may be equal, yet each must come back as itself.
        let key = match value.instance().filter(|own| own.class.hashing().is_none()) {
            Some(own) => &Value::tuple([Value::Class(own.class.clone()), value.clone()]),
            None => value,
        };
        if let Some(place) = self.places.borrow().get(key)? {
            return place.to_count("a place");
        }
        if self.is_closed.get() {
            bail!("only the page itself can take in a new kind of position");
        }
        let freeze = Freeze::of([])?;
        self.freeze.get_or_init(|| freeze).reach(value)?;
        self.mark_used();
        let place = self.rare_count();
        let Ok(mut places) = self.places.try_borrow_mut() else {
            bail!("a position's `__eq__` or `__hash__` asks about its game")
        };
        places.insert(key.clone(), place.into())?;
        self.rare.borrow_mut().push(value.clone());
        Ok(place)
    }

    fn place_of_class(&self, class: &Handle<Class>) -> Result<usize> {
        self.place_of(&Value::Class(class.clone()))
    }
}
