//! From bytes back to a value.

use dashu_int::IBig;

use super::Packer;
use super::format::{
    BIG, BOOL, DATACLASS, FROZEN_SET, INT, LETTER, NONE, RARE, RATIO, SHORT_TUPLE, STR, TUPLE,
    read_number,
};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::value::{Args, Class, Dict, Entries, Text, Tuple, Value};
use crate::number::Number;

/// Reads only what a writer wrote.
pub struct Reader<'a> {
    pub packer: &'a Packer,
    /// That of the whole identity.
    pub length: usize,
    pub identity: &'a [u8],
    pub spelling: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn value(&mut self) -> Result<Value> {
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
