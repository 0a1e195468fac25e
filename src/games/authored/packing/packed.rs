//! A packed position.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::format::{read_number, write_number};
use crate::kernel::graph::Bytes;

#[derive(Clone)]
pub struct Packed {
    /// The identity, then the spelling: an offset and a mark for each part that needs one.
    /// `True == 1`, so the spelling takes no part in equality.
    pub(super) bytes: SmallVec<[u8; 32]>,
    pub(super) identity_length: usize,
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
