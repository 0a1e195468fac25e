//! The registers of the running calls.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell, UnsafeCell};

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::code::{Op, Operand, REGISTER_SIZE, Register};
use crate::lang::value::{Function, Handle, Value};

const _: () = assert!(size_of::<Value>() == REGISTER_SIZE as usize);
const FIRST_CHUNK: usize = 256;

/// Frames lie in chunks that never move. Every register that is not in use holds `Unset`.
pub struct Stack {
    free: Cell<Mark>,
    chunks: RefCell<Vec<*mut [Value]>>,
    calls_left: Cell<i64>,
    callers: UnsafeCell<Vec<Caller>>,
}

/// The unused part of the current chunk.
#[derive(Clone, Copy)]
pub struct Mark {
    top: *mut Value,
    end: *mut Value,
}

/// A call that waits inside the machine's loop.
pub struct Caller {
    pub frame: Frame,
    pub next: *const Op,
    pub to: Register,
    pub wants_detail: bool,
    pub mark: Mark,
    /// The name that held the callee may be assigned while it runs.
    pub callee: Handle<Function>,
}

/// A running function with its registers.
///
/// Whoever makes one keeps both alive while it is used, with as many registers as the code asks
/// for. The compiler writes no offset beyond those, or beyond the literals. Only the frame's own
/// ops change its registers, so a borrow from one lasts until that op writes its result.
#[derive(Clone, Copy)]
pub struct Frame {
    registers: *mut Value,
    /// One byte before the first, since that is how an operand tells a literal.
    literals: *const Value,
    function: *const Function,
}

impl Frame {
    /// # Safety
    /// See [`Frame`].
    #[inline(always)]
    pub unsafe fn new(function: &Function, registers: *mut Value) -> Self {
        Self { registers, literals: function.unit.literals.as_ptr().wrapping_byte_sub(1), function }
    }

    #[inline(always)]
    pub fn function<'a>(self) -> &'a Function {
        // SAFETY: see `Frame`.
        unsafe { &*self.function }
    }

    #[inline(always)]
    pub fn get<'a>(self, operand: impl Into<Operand>) -> &'a Value {
        let operand = operand.into();
        let base = std::hint::select_unpredictable(
            operand.is_literal(),
            self.literals,
            self.registers.cast_const(),
        );
        // SAFETY: see `Frame`.
        unsafe { &*base.byte_add(operand.tagged_offset()) }
    }

    /// Nothing else may be borrowed from this register meanwhile.
    #[inline(always)]
    pub fn at<'a>(self, register: Register) -> &'a mut Value {
        // SAFETY: see `Frame`.
        unsafe { &mut *self.registers.byte_add(register.offset()) }
    }

    #[inline(always)]
    pub fn set(self, register: Register, value: Value) {
        self.at(register).put(value);
    }

    #[inline(always)]
    pub fn operands<'a>(self, first: u32, count: impl Into<u32>) -> &'a [Operand] {
        // SAFETY: the compiler lists as many operands as the op counts.
        unsafe {
            std::slice::from_raw_parts(
                self.function().unit.code.operands.as_ptr().add(first as usize),
                count.into() as usize,
            )
        }
    }

    /// Lends some operands' values as a slice, without counting them as held.
    #[inline(always)]
    pub fn lend<T>(self, operands: &[Operand], work: impl FnOnce(&[Value]) -> T) -> T {
        const ROOM: usize = 6;
        let mut near = std::mem::MaybeUninit::<[Value; ROOM]>::uninit();
        let near = near.as_mut_ptr().cast::<Value>();
        let mut far = Vec::new();
        let values = match operands {
            [only] => std::slice::from_ref(self.get(*only)),
            _ if operands.len() > ROOM => {
                far.extend(operands.iter().map(|operand| self.get(*operand).clone()));
                &far[..]
            }
            // SAFETY: the copies fit, are never dropped, and do not outlast the originals.
            _ => unsafe {
                operands
                    .iter()
                    .enumerate()
                    .for_each(|(at, operand)| self.get(*operand).copied().write_to(near.add(at)));
                std::slice::from_raw_parts(near, operands.len())
            },
        };
        work(values)
    }
}

impl Stack {
    pub fn new(deepest: u64) -> Self {
        let nowhere = std::ptr::NonNull::dangling().as_ptr();
        Self {
            free: Cell::new(Mark { top: nowhere, end: nowhere }),
            chunks: RefCell::default(),
            calls_left: Cell::new(deepest.min(1 << 40) as i64 + 1),
            callers: UnsafeCell::default(),
        }
    }

    /// Runs a little of the library's own code, however deep the author's calls are.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        let left = self.calls_left.replace(100);
        let result = work();
        self.calls_left.set(left);
        result
    }

    /// Counts one more level of calls, which [`Stack::ascend`] must take off again.
    #[inline(always)]
    pub fn descend(&self) -> Result<()> {
        if self.calls_left.get() <= 0 {
            return Err(too_deep());
        }
        self.calls_left.update(|left| left - 1);
        Ok(())
    }

    #[inline(always)]
    pub fn ascend(&self) {
        self.calls_left.update(|left| left + 1);
    }

    /// A frame for a call, and what to [`Stack::pop`] it with. `function` must outlive it.
    #[inline(always)]
    pub fn push(&self, function: &Function) -> Result<(Frame, Mark)> {
        let code = &function.unit.code;
        meter::spend(code.cost)?;
        self.descend()?;
        let mark = self.free.get();
        let fits = code.registers * size_of::<Value>() <= mark.end.addr() - mark.top.addr();
        let Mark { top, end } = if fits { mark } else { self.next_chunk(code.registers) };
        self.free.set(Mark { top: top.wrapping_add(code.registers), end });
        // SAFETY: that many registers are now this frame's alone.
        Ok((unsafe { Frame::new(function, top) }, mark))
    }

    #[inline(always)]
    pub fn pop(&self, frame: Frame, mark: Mark) {
        for at in 0..frame.function().unit.code.registers {
            frame.set(Register::at(at), Value::Unset);
        }
        self.free.set(mark);
        self.ascend();
    }

    #[cold]
    fn next_chunk(&self, size: usize) -> Mark {
        let whole = |chunk: *mut [Value]| Mark {
            top: chunk.cast(),
            end: chunk.cast::<Value>().wrapping_add(chunk.len()),
        };
        let mut chunks = self.chunks.borrow_mut();
        let next = chunks
            .iter()
            .position(|&chunk| whole(chunk).end == self.free.get().end)
            .map_or(0, |at| at + 1);
        if chunks.get(next).is_none_or(|chunk| chunk.len() < size) {
            let length = size.max(FIRST_CHUNK << next.min(12));
            chunks.insert(next, Box::into_raw(vec![Value::Unset; length].into_boxed_slice()));
        }
        whole(chunks[next])
    }

    /// Makes room first, so that the record is written straight into its place.
    #[inline(always)]
    pub fn suspend(&self, caller: impl FnOnce() -> Caller) {
        self.with_callers(|callers| {
            callers.reserve(1);
            callers.spare_capacity_mut()[0].write(caller());
            // SAFETY: the next place has just been written.
            unsafe { callers.set_len(callers.len() + 1) };
        });
    }

    /// `work` must not run the author's code.
    #[inline(always)]
    pub fn with_callers<T>(&self, work: impl FnOnce(&mut Vec<Caller>) -> T) -> T {
        // SAFETY: the engine stays on one thread, and `work` does not come back here.
        work(unsafe { &mut *self.callers.get() })
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: each came from a box, and no frame outlives the engine.
        self.chunks.take().into_iter().for_each(|chunk| drop(unsafe { Box::from_raw(chunk) }));
    }
}

#[cold]
fn too_deep() -> Fault {
    Fault::limit(
        "recursion",
        format!("calls are nested more than {} deep", meter::limits().recursion),
    )
}
