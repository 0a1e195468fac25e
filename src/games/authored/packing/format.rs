//! The bytes that a writer and a reader agree on.

// A byte below `LETTER` is an integer itself.
/// Begins the strings of one printable ASCII character.
pub const LETTER: u8 = 128;
/// Begins the tuples of fewer than `SHORT` items.
pub const SHORT_TUPLE: u8 = 224;
pub const SHORT: usize = 16;
pub const NONE: u8 = 240;
pub const INT: u8 = 241;
pub const BIG: u8 = 242;
pub const RATIO: u8 = 243;
pub const STR: u8 = 244;
pub const TUPLE: u8 = 245;
pub const FROZEN_SET: u8 = 246;
pub const DATACLASS: u8 = 247;
pub const RARE: u8 = 248;

/// The mark of a 0 or a 1 that was written as a bool. Any other is a place, plus one: that of a named
/// tuple's class, or of an object that equals what is packed but is more than that.
pub const BOOL: usize = 0;

/// Seven bits to a byte, with the eighth set on all but the last.
#[inline]
pub fn write_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub fn read_number(bytes: &mut &[u8]) -> Option<u64> {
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
