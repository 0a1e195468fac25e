//! Tuples: one allocation, with the items straight after the header.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::cell::Cell;
use std::ptr::NonNull;

use super::{Class, Handle, Value};
use crate::base::fault::Result;
use crate::base::meter;

#[repr(C, align(8))]
struct Header {
    holders: Cell<usize>,
    length: u32,
    /// No item has to be freed, so the items can be copied and dropped as plain bytes.
    is_flat: bool,
    class: Option<Handle<Class>>,
}

#[repr(transparent)]
pub struct Tuple(NonNull<Header>);

/// A tuple whose last holder has gone.
struct Doomed(NonNull<Header>);

#[inline(always)]
fn layout(length: u32) -> Layout {
    let size = size_of::<Header>() + length as usize * size_of::<Value>();
    // SAFETY: the alignment is a type's, and fewer than 2³² items cannot overflow.
    unsafe { Layout::from_size_align_unchecked(size, align_of::<Header>()) }
}

#[inline(always)]
fn first_item(header: NonNull<Header>) -> *mut Value {
    header.as_ptr().wrapping_add(1).cast()
}

impl Tuple {
    /// `item` is asked for each place in turn.
    #[inline(always)]
    pub fn from_fn(length: usize, mut item: impl FnMut(usize) -> Value) -> Self {
        let count = u32::try_from(length).expect("the meter refuses so long a tuple");
        // SAFETY: the layout is never empty, and all of it is written before it is shared.
        unsafe {
            let header = NonNull::new(alloc(layout(count)).cast::<Header>())
                .unwrap_or_else(|| handle_alloc_error(layout(count)));
            let mut is_flat = true;
            for at in 0..length {
                let value = item(at);
                is_flat &= value.is_flat();
                value.write_to(first_item(header).add(at));
            }
            header.write(Header { holders: Cell::new(1), length: count, is_flat, class: None });
            Self(header)
        }
    }

    /// As [`Tuple::from_fn`]. After a fault, no more items are asked for.
    #[inline]
    pub fn try_from_fn(length: usize, mut item: impl FnMut() -> Result<Value>) -> Result<Self> {
        let mut failure = None;
        let tuple = Self::from_fn(length, |_| match failure {
            None => item().map_err(|fault| failure = Some(fault)).unwrap_or_default(),
            Some(_) => Value::None,
        });
        failure.map_or(Ok(tuple), Err)
    }

    /// The items of `left` and then of `right`.
    #[inline]
    pub fn joined(left: &[Value], right: &[Value]) -> Self {
        let mut items = left.iter().chain(right);
        Self::from_fn(left.len() + right.len(), |_| items.next().cloned().unwrap_or_default())
    }

    /// Makes it an instance of a class that derives from `tuple`.
    pub fn of_class(self, class: Handle<Class>) -> Self {
        let own = if self.header().holders.get() == 1 { self } else { Self::joined(&self, &[]) };
        // SAFETY: nothing else holds it.
        unsafe { (*own.0.as_ptr()).class = Some(class) };
        own
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the allocation lives for as long as any holder does.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn class(&self) -> Option<&Handle<Class>> {
        self.header().class.as_ref()
    }

    /// Whether it is a plain tuple of small integers, short strings and the like.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.header().is_flat && self.class().is_none()
    }

    /// The commonest key of all: a point of a grid.
    #[inline(always)]
    pub fn as_point(&self) -> Option<(i64, i64)> {
        match (&self[..], self.class()) {
            (&[Value::Int(x), Value::Int(y)], None) => Some((x, y)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl std::ops::Deref for Tuple {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: that many items follow the header.
        unsafe { std::slice::from_raw_parts(first_item(self.0), self.header().length as usize) }
    }
}

impl Clone for Tuple {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.header().holders.update(|count| count + 1);
        Self(self.0)
    }
}

impl Drop for Tuple {
    #[inline(always)]
    fn drop(&mut self) {
        match self.header().holders.get() {
            // SAFETY: this was the last holder, and nothing in it needs dropping.
            1 if self.is_flat() => unsafe {
                dealloc(self.0.as_ptr().cast(), layout(self.header().length))
            },
            1 => meter::release(Doomed(self.0)),
            count => self.header().holders.set(count - 1),
        }
    }
}

impl Drop for Doomed {
    #[inline(never)]
    fn drop(&mut self) {
        // SAFETY: nothing holds it, and each part is read out once.
        unsafe {
            let header = self.0.read();
            (0..header.length as usize).for_each(|at| first_item(self.0).add(at).read().discard());
            dealloc(self.0.as_ptr().cast(), layout(header.length));
        }
    }
}

impl Value {
    #[inline]
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        let mut items = items.into_iter();
        match items.size_hint() {
            (length, Some(most)) if length == most => {
                Self::Tuple(Tuple::from_fn(length, |_| items.next().unwrap_or_default()))
            }
            _ => Self::tuple_of(items.collect()),
        }
    }

    pub fn tuple_of(mut items: Vec<Self>) -> Self {
        let tuple = Tuple::from_fn(items.len(), |at| std::mem::take(&mut items[at]));
        items.into_iter().for_each(std::mem::forget);
        Self::Tuple(tuple)
    }

    #[inline(always)]
    pub fn pair(first: Self, second: Self) -> Self {
        let mut both = std::mem::ManuallyDrop::new([first, second]);
        Self::Tuple(Tuple::from_fn(2, |at| std::mem::take(&mut both[at])))
    }
}
