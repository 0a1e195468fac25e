//! From a value to bytes.

use dashu_int::IBig;

use super::Packer;
use super::format::{
    BIG, BOOL, DATACLASS, FROZEN_SET, INT, LETTER, NONE, RARE, RATIO, SHORT, SHORT_TUPLE, STR,
    TUPLE, write_number,
};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::value::{Descriptor, Entries, Instance, Value};
use crate::number::Number;

pub struct Writer<'a> {
    pub packer: &'a Packer,
    pub identity: Vec<u8>,
    pub marks: Vec<[usize; 2]>,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn value(&mut self, value: &Value) -> Result<()> {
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
