//! The meter that every computation in an author's code runs against.
//!
//! A page runs on one thread, so the meter belongs to the thread: comparing, hashing and
//! arithmetic can all pay without being handed anything.

mod heap;
mod release;

use std::cell::{Cell, RefCell};

pub use release::release;

use crate::fault::{Fault, Result};
use crate::limits::{Cancel, Limits};

/// Steps between two looks at memory and at the cancel switch.
const INSTALMENT: i64 = 1 << 14;
/// Stack that is kept free for work which does not check its depth.
const STACK_MARGIN: usize = 64 << 20;

#[derive(Default)]
struct Meter {
    limits: Limits,
    cancel: Cancel,
    /// Steps left beyond the current instalment.
    reserve: i64,
    heap_at_start: isize,
}

thread_local! {
    static INSTALMENT_LEFT: Cell<i64> = const { Cell::new(0) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
    static METER: RefCell<Meter> = RefCell::new(Meter { reserve: i64::MAX / 2, ..Meter::default() });
}

/// Enough stack for the deepest recursion and nesting that the limits allow.
pub fn stack_size(limits: &Limits) -> usize {
    let for_depth =
        limits.recursion.saturating_mul(8 << 10).max(limits.nesting.saturating_mul(512 << 10));
    2 * STACK_MARGIN + for_depth.min(4 << 30) as usize
}

/// Starts metering a page. Call it near the top of a thread that has [`stack_size`] bytes.
pub fn begin_page(limits: &Limits, cancel: &Cancel) {
    STACK_FLOOR.set(stack_pointer().saturating_sub(stack_size(limits) - STACK_MARGIN));
    METER.set(Meter {
        limits: *limits,
        cancel: cancel.clone(),
        reserve: 0,
        heap_at_start: heap::held(),
    });
    refill();
}

/// Gives the next directive its full allowance of steps.
pub fn refill() {
    INSTALMENT_LEFT.set(0);
    METER.with_borrow_mut(|meter| meter.reserve = clamp(meter.limits.steps));
}

pub fn limits() -> Limits {
    METER.with_borrow(|meter| meter.limits)
}

#[inline(always)]
pub fn spend(steps: usize) -> Result<()> {
    let left = INSTALMENT_LEFT.get() - clamp(steps as u64);
    INSTALMENT_LEFT.set(left);
    if left < 0 { next_instalment() } else { Ok(()) }
}

/// Adds steps for work that another limit bounds.
pub fn grant(steps: u64) {
    METER.with_borrow_mut(|meter| meter.reserve = meter.reserve.saturating_add(clamp(steps)));
}

/// Runs `work` with `steps` to spend, and leaves the directive's own allowance as it was.
pub fn with_allowance<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let instalment = INSTALMENT_LEFT.replace(0);
    let reserve =
        METER.with_borrow_mut(|meter| std::mem::replace(&mut meter.reserve, clamp(steps)));
    let result = work();
    INSTALMENT_LEFT.set(instalment);
    METER.with_borrow_mut(|meter| meter.reserve = reserve);
    result
}

/// Counts memory that the page will need later, and refuses if it would not fit.
pub fn reserve(bytes: usize) -> Result<()> {
    METER.with_borrow_mut(|meter| {
        meter.admit(bytes)?;
        meter.heap_at_start -= bytes as isize;
        Ok(())
    })
}

/// Runs a native solver, whose tables count against a limit of their own.
pub fn outside_page<T>(work: impl FnOnce() -> T) -> T {
    let before = heap::held();
    let result = work();
    METER.with_borrow_mut(|meter| meter.heap_at_start += heap::held() - before);
    result
}

#[inline(always)]
fn clamp(steps: u64) -> i64 {
    steps.min(1 << 61) as i64
}

#[cold]
fn next_instalment() -> Result<()> {
    METER.with_borrow_mut(|meter| {
        let left = meter.reserve.saturating_add(INSTALMENT_LEFT.replace(0));
        meter.reserve = left.max(0);
        if left < 0 {
            let message = format!("this takes more than {} steps", meter.limits.steps);
            return Err(Fault::limit("steps", message));
        }
        if meter.cancel.is_requested() {
            return Err(Fault::unknown("stopped, because a file changed"));
        }
        meter.admit(0)?;
        INSTALMENT_LEFT.set(left.min(INSTALMENT));
        meter.reserve -= left.min(INSTALMENT);
        Ok(())
    })
}

/// Pays for making `count` items of `size` bytes, and refuses if they would not fit.
#[inline]
pub fn allocate(count: usize, size: usize) -> Result<()> {
    let bytes = count.saturating_mul(size);
    if bytes > 1 << 16 {
        METER.with_borrow(|meter| meter.admit(bytes))?;
    }
    spend(8 + bytes / 8)
}

impl Meter {
    fn admit(&self, more: usize) -> Result<()> {
        let held = (heap::held() - self.heap_at_start).max(0) as u64;
        if held.saturating_add(more as u64) <= self.limits.memory.saturating_mul(1_000_000) {
            return Ok(());
        }
        Err(Fault::limit(
            "memory",
            format!("this needs more than {} MB of memory", self.limits.memory),
        ))
    }
}

/// Call on each level of any recursion whose depth the author controls.
#[inline(always)]
pub fn check_stack() -> Result<()> {
    if stack_pointer() < STACK_FLOOR.get() {
        return Err(Fault::limit("recursion", "calls or values are nested too deeply"));
    }
    Ok(())
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}
