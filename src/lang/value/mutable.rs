//! The contents of a list, dict, set or object, which may be changed until they are frozen.

use std::cell::{OnceCell, Ref, RefCell, RefMut};

use super::journal::Guard;
use super::{Handle, Instance, Value};
use crate::base::fault::{Fault, Result};

pub type List = Mutable<Vec<Value>>;

pub trait Contents: Default + 'static {
    /// Drops what it holds in a quicker way than the usual one, if there is such a way.
    fn release(&mut self) {}
}

impl Contents for Vec<Value> {
    #[inline]
    fn release(&mut self) {
        self.drain(..).for_each(Value::discard);
    }
}

#[derive(Default)]
pub struct Mutable<T: Contents> {
    pub(super) contents: RefCell<T>,
    pub guard: Guard,
    /// The class and the attributes of an instance of a class that derives from a built-in type.
    pub dress: OnceCell<Handle<Instance>>,
}

impl<T: Contents> Mutable<T> {
    #[inline(always)]
    pub fn new(contents: T) -> Handle<Self> {
        Handle::new(Self::of(contents))
    }

    #[inline(always)]
    pub fn of(contents: T) -> Self {
        Self { contents: RefCell::new(contents), guard: Guard::default(), dress: OnceCell::new() }
    }

    /// While this is held, the author's code cannot change it.
    #[inline(always)]
    pub fn read(&self) -> Ref<'_, T> {
        self.contents.borrow()
    }

    /// Never hold this while another value is read, or the author's code runs.
    #[inline(always)]
    pub fn write(&self) -> Result<RefMut<'_, T>> {
        self.guard.admit("this value")?;
        self.contents.try_borrow_mut().map_err(|_| in_use())
    }

    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.dress.get().is_none()
    }
}

#[cold]
fn in_use() -> Fault {
    Fault::new("this value changed while in use")
}

impl<T: Contents> Drop for Mutable<T> {
    #[inline]
    fn drop(&mut self) {
        self.contents.get_mut().release();
    }
}
