//! Positions as short strings of bytes.
//!
//! A tuple of nine small integers takes ten bytes and no allocation, where the value takes over
//! a hundred and fifty. Two positions have the same identity exactly when they are `==`.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{Hash, Hasher};

use dashu_int::IBig;
use smallvec::SmallVec;

use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::kernel::graph::Bytes;
use crate::lang::value::{
    Args, Class, Descriptor, Dict, Entries, Freeze, Handle, Instance, Text, Tuple, Value,
};
use crate::number::Number;

// A byte below `LETTER` is an integer itself.
/// Begins the strings of one printable ASCII character.
const LETTER: u8 = 128;
/// Begins the tuples of fewer than `SHORT` items.
const SHORT_TUPLE: u8 = 224;
const SHORT: usize = 16;
const NONE: u8 = 240;
const INT: u8 = 241;
const BIG: u8 = 242;
const RATIO: u8 = 243;
const STR: u8 = 244;
const TUPLE: u8 = 245;
const FROZEN_SET: u8 = 246;
const DATACLASS: u8 = 247;
const RARE: u8 = 248;

/// The mark of a 0 or a 1 that was written as a bool. Any other is a place, plus one: that of a named
/// tuple's class, or of an object that equals what is packed but is more than that.
const BOOL: usize = 0;

#[derive(Clone)]
pub struct Packed {
    /// The identity, then the spelling: an offset and a mark for each part that needs one.
    /// `True == 1`, so the spelling takes no part in equality.
    bytes: SmallVec<[u8; 32]>,
    identity_length: usize,
}

impl Packed {
    #[inline]
    fn identity(&self) -> &[u8] {
        &self.bytes[..self.identity_length]
    }

    pub fn is_spelt_as(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }

    /// A fixed order, which is the usual one on integers from 0 to 127.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(other.identity())
    }
}

impl PartialEq for Packed {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Packed {}

impl Hash for Packed {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.identity());
    }
}

impl Bytes for Packed {
    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        write_number(self.identity_length as u64, out);
        write_number(self.bytes.len() as u64, out);
        out.extend_from_slice(&self.bytes);
    }

    #[inline]
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let identity_length = read_number(bytes)? as usize;
        let length = read_number(bytes)? as usize;
        Some(Self { bytes: SmallVec::from_slice(bytes.split_off(..length)?), identity_length })
    }
}

/// Seven bits to a byte, with the eighth set on all but the last.
#[inline]
fn write_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Some(number)
}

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

struct Writer<'a> {
    packer: &'a Packer,
    identity: Vec<u8>,
    marks: Vec<[usize; 2]>,
}

impl Writer<'_> {
    #[inline(always)]
    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::Int(small @ 0..=127) => self.identity.push(*small as u8),
            Value::Str(text) if let [letter @ b' '..=0x7f] = *text.as_bytes() => {
                self.identity.push(LETTER + (letter - b' '))
            }
            _ => return self.other(value),
        }
        Ok(())
    }

    fn other(&mut self, value: &Value) -> Result<()> {
        meter::check_stack()?;
        match value {
            Value::Tuple(items) if items.class().is_none() => self.items(items)?,
            Value::Int(whole) => self.tagged(INT, ((whole << 1) ^ (whole >> 63)) as u64),
            Value::None => self.identity.push(NONE),
            Value::False | Value::True | Value::Truth(_) => {
                self.marks.push([self.identity.len(), BOOL]);
                self.identity.push(value.truthy()?.into());
            }
            Value::Str(text) => self.blob(STR, text.as_bytes())?,
            Value::Tuple(items)
                if let Some(class) = items.class().filter(|class| class.hashing().is_none()) =>
            {
                self.marks.push([self.identity.len(), 1 + self.packer.place_of_class(class)?]);
                self.items(items)?;
            }
            Value::Instance(instance) if instance.is_equal_by_fields() => {
                let count = instance.class.record().map_or(0, |record| record.fields.len());
                if has_more_than_fields(instance, count) {
                    self.mark_as(value)?;
                }
                self.tagged(DATACLASS, self.packer.place_of_class(&instance.class)? as u64);
                self.items(&instance.fields.read()[..count])?;
            }
            Value::Instance(own) if !own.base.is_none() && own.class.hashing().is_none() => {
                self.mark_as(value)?;
                self.value(&own.base)?;
            }
            Value::FrozenSet(members) if members.is_plain() => self.members(&members.read())?,
            Value::FrozenSet(members) if value.class().and_then(|own| own.hashing()).is_none() => {
                self.mark_as(value)?;
                self.members(&members.read())?;
            }
            Value::Number(number) if let Number::Int(whole) = &**number => self.big(whole)?,
            Value::Number(number) if let Number::Ratio(ratio) = &**number => {
                self.identity.push(RATIO);
                self.big(ratio.numerator())?;
                self.big(&ratio.denominator().clone().into())?;
            }
            _ => self.tagged(RARE, self.packer.place_of(value)? as u64),
        }
        Ok(())
    }

    /// Has what is written next come back as `value`, which equals it.
    fn mark_as(&mut self, value: &Value) -> Result<()> {
        self.marks.push([self.identity.len(), 1 + self.packer.place_of(value)?]);
        Ok(())
    }

    #[inline(always)]
    fn items(&mut self, items: &[Value]) -> Result<()> {
        // A value may hold one tuple many times over, so its packing may be far larger than it.
        meter::spend(1 + items.len() / 4)?;
        match items.len() {
            length @ ..SHORT => self.identity.push(SHORT_TUPLE + length as u8),
            length => self.tagged(TUPLE, length as u64),
        }
        items.iter().try_for_each(|item| self.value(item))
    }

    fn members(&mut self, members: &Entries) -> Result<()> {
        meter::spend(8 * members.len())?;
        self.tagged(FROZEN_SET, members.len() as u64);
        let start = self.identity.len();
        let earlier_marks = std::mem::take(&mut self.marks);
        let mut written = Vec::with_capacity(members.len());
        for member in members.keys() {
            let first = self.identity.len();
            self.value(member)?;
            written.push((
                first - start..self.identity.len() - start,
                std::mem::take(&mut self.marks),
            ));
        }
        self.marks = earlier_marks;
        let unsorted = self.identity.split_off(start);
        meter::spend(unsorted.len() / 8)?;
        written.sort_unstable_by(|a, b| unsorted[a.0.clone()].cmp(&unsorted[b.0.clone()]));
        for (place, marks) in written {
            let first = self.identity.len();
            self.marks.extend(
                marks.iter().map(|[offset, mark]| [offset - start - place.start + first, *mark]),
            );
            self.identity.extend_from_slice(&unsorted[place]);
        }
        Ok(())
    }

    fn big(&mut self, whole: &IBig) -> Result<()> {
        self.blob(BIG, &whole.to_le_bytes())
    }

    fn blob(&mut self, tag: u8, bytes: &[u8]) -> Result<()> {
        meter::allocate(bytes.len(), 1)?;
        self.tagged(tag, bytes.len() as u64);
        self.identity.extend_from_slice(bytes);
        Ok(())
    }

    fn tagged(&mut self, tag: u8, number: u64) {
        self.identity.push(tag);
        write_number(number, &mut self.identity);
    }
}

/// Whether it has an attribute, past its `count` fields, that would not be worked out again.
fn has_more_than_fields(instance: &Instance, count: usize) -> bool {
    let slots = instance.class.slots.borrow();
    slots.iter().enumerate().skip(count).any(|(at, name)| {
        let is_kept = |member: Value| matches!(member.downcast(), Some(Descriptor::Kept(_)));
        instance.field(at).is_some() && !instance.class.find(name).is_some_and(is_kept)
    })
}

/// Reads only what a [`Writer`] wrote.
struct Reader<'a> {
    packer: &'a Packer,
    /// That of the whole identity.
    length: usize,
    identity: &'a [u8],
    spelling: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn value(&mut self) -> Result<Value> {
        if !self.spelling.is_empty() {
            return self.spelt();
        }
        self.unspelt()
    }

    #[inline(always)]
    fn unspelt(&mut self) -> Result<Value> {
        Ok(match self.take(1)[0] {
            small @ ..LETTER => Value::Int(small.into()),
            letter @ ..SHORT_TUPLE => Value::Str(Text::of_ascii(letter - LETTER + b' ')),
            tag => return self.other(tag),
        })
    }

    #[inline(never)]
    fn spelt(&mut self) -> Result<Value> {
        let mut rest = self.spelling;
        let is_here = read_number(&mut rest) == Some((self.length - self.identity.len()) as u64);
        let Some(mark) = read_number(&mut rest).filter(|_| is_here) else { return self.unspelt() };
        self.spelling = rest;
        Ok(match self.unspelt()? {
            bit if mark == BOOL as u64 => bit.truthy()?.into(),
            Value::Tuple(items) if let Value::Class(class) = self.rare(mark - 1) => {
                Value::Tuple(items.of_class(class))
            }
            _ => self.rare(mark - 1),
        })
    }

    fn other(&mut self, tag: u8) -> Result<Value> {
        meter::check_stack()?;
        Ok(match tag {
            ..NONE => Value::Tuple(self.items(u64::from(tag - SHORT_TUPLE))?),
            NONE => Value::None,
            INT => {
                let folded = self.number();
                Value::Int((folded >> 1) as i64 ^ -((folded & 1) as i64))
            }
            BIG => IBig::from_le_bytes(self.blob()).into(),
            RATIO => {
                let (above, below) = (self.value()?, self.value()?);
                Number::fraction(above.to_big("a numerator")?, below.to_big("a denominator")?)?
                    .into()
            }
            STR => Value::from(&*String::from_utf8_lossy(self.blob())),
            TUPLE | FROZEN_SET => match (tag, self.number()) {
                (TUPLE, count) => Value::Tuple(self.items(count)?),
                (_, count) => Value::FrozenSet(Dict::new(Entries::of_members(
                    self.items(count)?.iter().cloned(),
                )?)),
            },
            DATACLASS => {
                let place = self.number();
                let Value::Class(class) = self.rare(place) else {
                    unreachable!("a class was packed")
                };
                let made = Class::blank(&class, Args { name: "", positional: &[], keywords: &[] })?;
                if let Some(instance) = made.instance() {
                    *instance.fields.write()? = self.value()?.to_vec()?;
                }
                made
            }
            RARE.. => {
                let place = self.number();
                self.rare(place)
            }
        })
    }

    fn rare(&self, place: u64) -> Value {
        self.packer.rare.borrow()[place as usize].clone()
    }

    #[inline(always)]
    fn items(&mut self, count: u64) -> Result<Tuple> {
        meter::allocate(count as usize, size_of::<Value>())?;
        Tuple::try_from_fn(count as usize, || self.value())
    }

    fn blob(&mut self) -> &'a [u8] {
        let length = self.number();
        self.take(length as usize)
    }

    fn number(&mut self) -> u64 {
        read_number(&mut self.identity).unwrap_or_default()
    }

    #[inline(always)]
    fn take(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.identity.split_at(count);
        self.identity = rest;
        taken
    }
}
