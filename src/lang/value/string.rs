//! Strings. One that fits in a word with a byte to spare lives there, and takes no allocation.
#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, transmute};
use std::ptr::NonNull;

use compact_str::CompactString;

use super::Handle;

const WORD: usize = size_of::<usize>();
/// Where the text starts in the word, past its lowest byte.
const START: usize = cfg!(target_endian = "little") as usize;

struct Long {
    string: CompactString,
    /// In characters.
    length: usize,
}

/// A `Handle<Long>`, or an odd word whose lowest byte holds its lengths in bytes and characters.
/// A string that fits is always short, so equal short strings are equal words.
#[repr(transparent)]
pub struct Text(NonNull<u8>);

impl Text {
    #[inline(always)]
    fn of_word(word: usize) -> Self {
        Self(NonNull::without_provenance(std::num::NonZero::<usize>::MIN | word))
    }

    #[inline(always)]
    fn short(bytes: &[u8], length: usize) -> Self {
        let mut word = [0; WORD];
        word[START..].iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        Self::of_word(usize::from_ne_bytes(word) | bytes.len() << 1 | length << 4)
    }

    /// The byte must be ASCII.
    #[inline(always)]
    pub fn of_ascii(letter: u8) -> Self {
        Self::short(&[letter & 0x7f], 1)
    }

    fn long(string: CompactString, length: usize) -> Self {
        // SAFETY: both are one pointer, and a handle's is even.
        Self(unsafe {
            transmute::<Handle<Long>, NonNull<u8>>(Handle::new(Long { string, length }))
        })
    }

    /// `length` is its number of characters.
    #[inline]
    pub fn with_length(text: &str, length: usize) -> Self {
        match text.len() < WORD {
            true => Self::short(text.as_bytes(), length),
            false => Self::long(text.into(), length),
        }
    }

    /// The whole string as a word, if it is short.
    #[inline(always)]
    pub fn as_word(&self) -> Option<usize> {
        Some(self.0.addr().get()).filter(|word| word & 1 == 1)
    }

    #[inline(always)]
    fn as_long(&self) -> Option<&Handle<Long>> {
        // SAFETY: an even word is a handle.
        self.as_word().is_none().then(|| unsafe { &*std::ptr::from_ref(self).cast() })
    }

    /// In characters.
    #[inline(always)]
    pub fn length(&self) -> usize {
        self.as_long().map_or(self.0.addr().get() >> 4 & 7, |long| long.length)
    }

    #[inline(always)]
    pub fn is_ascii(&self) -> bool {
        self.length() == self.len()
    }

    #[inline]
    pub fn joined(&self, more: &Self) -> Self {
        let length = self.length() + more.length();
        let size = self.len() + more.len();
        if size < WORD {
            let mut bytes = [0; WORD];
            bytes
                .iter_mut()
                .zip(self.bytes().chain(more.bytes()))
                .for_each(|(to, from)| *to = from);
            return Self::short(&bytes[..size], length);
        }
        let mut string = CompactString::with_capacity(size);
        string.push_str(self);
        string.push_str(more);
        Self::long(string, length)
    }

    /// Appends in place, if nothing else holds it.
    pub fn try_push(&mut self, more: &Self) -> bool {
        if self.as_word().is_some() {
            return false;
        }
        // SAFETY: an even word is a handle.
        let handle = unsafe { &mut *std::ptr::from_mut(self).cast::<Handle<Long>>() };
        let Some(long) = handle.get_mut() else { return false };
        long.string.push_str(more);
        long.length += more.length();
        true
    }
}

fn length_of(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Self {
        Self::with_length(text, length_of(text))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        let length = length_of(&text);
        if text.len() < WORD {
            Self::short(text.as_bytes(), length)
        } else {
            Self::long(text.into(), length)
        }
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        if let Some(long) = self.as_long() {
            return &long.string;
        }
        // SAFETY: `short` copied that many bytes of a whole string into this word.
        unsafe {
            let start = std::ptr::from_ref(self).cast::<u8>().add(START);
            str::from_utf8_unchecked(std::slice::from_raw_parts(
                start,
                self.0.addr().get() >> 1 & 7,
            ))
        }
    }
}

impl PartialEq for Text {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
            || self.as_long().zip(other.as_long()).is_some_and(|(a, b)| a.string == b.string)
    }
}

impl Clone for Text {
    #[inline(always)]
    fn clone(&self) -> Self {
        _ = ManuallyDrop::new(self.as_long().cloned());
        Self(self.0)
    }
}

impl Drop for Text {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this gives up the hold that `self` had.
        drop(self.as_long().map(|long| unsafe { std::ptr::read(long) }));
    }
}
