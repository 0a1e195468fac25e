//! Labelled positions in the cache. Only what the kernel has accepted is filed under these keys.

use super::{Bounds, Ending, Grundy, Positions, Rules, Standing};
use crate::base::cache::{Cache, Key};
use crate::base::fault::{Fault, Result};

/// What can be written one after another, and read back.
pub trait Bytes: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Bytes for $integer {
            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            #[inline]
            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let (own, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*own))
            }
        }
    )*};
}
integers!(u8 u32 i64 usize);

impl Bytes for Standing {
    fn write(&self, out: &mut Vec<u8>) {
        let (kind, distance) = match *self {
            Self::Win(distance) => (0u8, distance),
            Self::Loss(distance) => (1, distance),
            Self::Draw => (2, 0),
        };
        kind.write(out);
        distance.write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (kind, distance) = (u8::read(bytes)?, u32::read(bytes)?);
        [Self::Win(distance), Self::Loss(distance), Self::Draw].get(usize::from(kind)).copied()
    }
}

impl Bytes for Grundy {
    fn write(&self, out: &mut Vec<u8>) {
        self.value.write(out);
        self.rank.write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self { value: u32::read(bytes)?, rank: u32::read(bytes)? })
    }
}

impl Bytes for Bounds {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend([self.low as u8, self.high as u8]);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let endings = [Ending::Loss, Ending::Draw, Ending::Win];
        let mut ending = || endings.get(usize::from(u8::read(bytes)?)).copied();
        Some(Self { low: ending()?, high: ending()? })
    }
}

#[cold]
pub(super) fn unfit() -> Fault {
    Fault::unknown("the cache does not fit this game").help("run again with `--fresh`")
}

pub(super) fn store(
    cache: &Cache,
    key: Key,
    steps: i64,
    positions: &[impl Bytes],
    labels: &[impl Bytes],
) {
    let mut bytes = Vec::new();
    steps.write(&mut bytes);
    labels.len().write(&mut bytes);
    for (position, label) in positions.iter().zip(labels) {
        position.write(&mut bytes);
        label.write(&mut bytes);
    }
    cache.store(key.certified(), &bytes);
}

/// Adds an entry's positions, which must get the ids from `first` on. Gives its labels and steps.
pub(super) fn load<R: Rules, L: Bytes>(
    cache: &Cache,
    key: Key,
    rules: &R,
    positions: &mut Positions<R::Position>,
    first: usize,
) -> Result<Option<(Vec<L>, i64)>> {
    let Some(entry) = cache.load(key.certified()) else { return Ok(None) };
    let bytes = &mut &entry[..];
    let (steps, count) = i64::read(bytes).zip(usize::read(bytes)).ok_or_else(unfit)?;
    positions.reserve(count.min(bytes.len()));
    let mut labels = Vec::new();
    for id in first..first.saturating_add(count) {
        let (position, label) = R::Position::read(bytes).zip(L::read(bytes)).ok_or_else(unfit)?;
        if positions.add(rules, position)? as usize != id {
            return Err(unfit());
        }
        labels.push(label);
    }
    if positions.list().len() == first + count { Ok(Some((labels, steps))) } else { Err(unfit()) }
}
