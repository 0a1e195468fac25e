//! Counted pointers, whose count comes first so that any value can be copied in the same way.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;

use super::Value;
use crate::base::meter;

/// Half of a value, which may be padding or a pointer.
type Word = MaybeUninit<u64>;

#[repr(C)]
struct Counted<T> {
    holders: Cell<usize>,
    value: T,
}

/// As `Rc`, with a layout that is known, and a drop that takes a bounded stack at any depth.
#[repr(transparent)]
pub struct Handle<T: 'static>(NonNull<Counted<T>>);

impl<T> Handle<T> {
    #[inline(always)]
    pub fn new(value: T) -> Self {
        // Allocating first lets the value be built in its place.
        let counted = Box::write(Box::new_uninit(), Counted { holders: Cell::new(1), value });
        Self(Box::leak(counted).into())
    }

    #[inline(always)]
    fn counted(&self) -> &Counted<T> {
        // SAFETY: the allocation lives for as long as any handle does.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn is_only(&self) -> bool {
        self.counted().holders.get() == 1
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: no other handle exists, and this one is borrowed for as long as the result.
        if self.is_only() { Some(unsafe { &mut self.0.as_mut().value }) } else { None }
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[inline(never)]
    fn free(&mut self) {
        // SAFETY: it came from a box, and this was its last handle.
        meter::release(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl<T> Clone for Handle<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.counted().holders.update(|count| count + 1);
        Self(self.0)
    }
}

impl<T> Drop for Handle<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_only() { self.free() } else { self.counted().holders.update(|count| count - 1) }
    }
}

impl<T> std::ops::Deref for Handle<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.counted().value
    }
}

impl Value {
    /// The count of what it points at. A short string is odd, and points at nothing.
    #[inline(always)]
    fn holders(&self) -> Option<&Cell<usize>> {
        if self.is_unboxed() {
            return None;
        }
        // SAFETY: under `repr(u64)` the payload is the second word, and each boxed payload is a
        // `Handle`, a `Tuple` or a `Text`, whose even pointers all lead to a count.
        unsafe {
            let word = *std::ptr::from_ref(self).cast::<u64>().add(1).cast::<*const Cell<usize>>();
            (word.addr() & 1 == 0).then(|| &*word)
        }
    }

    /// Whether it holds nothing that has to be freed.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.holders().is_none()
    }

    /// Tells apart the values that live on the heap.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Builtin(builtin) => Some(std::ptr::from_ref(*builtin).addr()),
            _ => self.holders().map(|holders| std::ptr::from_ref(holders).addr()),
        }
    }

    /// A drop that needs no call unless it frees something.
    #[inline(always)]
    pub fn discard(self) {
        let value = ManuallyDrop::new(self);
        match value.holders() {
            Some(holders) if holders.get() > 1 => holders.update(|count| count - 1),
            Some(_) => ManuallyDrop::into_inner(value).free(),
            None => {}
        }
    }

    #[inline(never)]
    fn free(self) {
        if let Self::Tuple(items) = self { drop(items) } else { drop(self) }
    }

    /// Replaces it, as `=` would, with the quick drop.
    #[inline(always)]
    pub fn put(&mut self, value: Self) {
        // SAFETY: the old value is read out once, and its place is filled at once.
        let old = unsafe {
            let old = std::ptr::read(self);
            value.write_to(self);
            old
        };
        old.discard();
    }

    /// As `ptr::write`, a word at a time. Values are mostly built as two words, and a processor
    /// stalls on one wide load of two narrow stores, which is how the compiler would copy them.
    ///
    /// # Safety
    /// As `ptr::write`.
    #[inline(always)]
    pub unsafe fn write_to(self, place: *mut Self) {
        unsafe {
            let [tag, payload] = std::mem::transmute::<Self, [Word; 2]>(self);
            place.cast::<Word>().write_volatile(tag);
            place.cast::<Word>().add(1).write_volatile(payload);
        }
    }

    /// As `ptr::read`, a word at a time.
    ///
    /// # Safety
    /// As `ptr::read`.
    #[inline(always)]
    pub unsafe fn copied(&self) -> Self {
        let words = std::ptr::from_ref(self).cast::<Word>();
        unsafe { std::mem::transmute([words.read_volatile(), words.add(1).read_volatile()]) }
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        if let Some(holders) = self.holders() {
            holders.update(|count| count + 1);
        }
        // SAFETY: the count now includes the copy.
        unsafe { self.copied() }
    }
}
