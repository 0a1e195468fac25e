//! The meter that every computation in an author's code runs against.
//!
//! An engine runs on one thread, so the meter belongs to the thread: comparing, hashing, dropping
//! and arithmetic can all pay without being handed anything.

mod heap;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use super::fault::{Fault, Result};
use super::limits::{Cancel, Limits};

/// Steps between two looks at memory and at the cancel switch.
const INSTALMENT: i64 = 1 << 14;
/// Stack that is kept free for work which does not check its depth.
const STACK_MARGIN: usize = 64 << 20;
const DEEPEST_DROP: u32 = 100;

struct Meter {
    instalment_left: Cell<i64>,
    stack_floor: Cell<usize>,
    drop_depth: Cell<u32>,
    has_postponed: Cell<bool>,
    /// Without a destructor, reaching the meter needs no check that the thread still lives.
    account: ManuallyDrop<RefCell<Option<Account>>>,
    postponed: ManuallyDrop<RefCell<Vec<Box<dyn Any>>>>,
}

struct Account {
    limits: Limits,
    cancel: Cancel,
    /// Steps left beyond the current instalment.
    reserve: i64,
    heap_at_start: isize,
}

thread_local! {
    static METER: Meter = const {
        Meter {
            instalment_left: Cell::new(0),
            stack_floor: Cell::new(0),
            drop_depth: Cell::new(0),
            has_postponed: Cell::new(false),
            account: ManuallyDrop::new(RefCell::new(None)),
            postponed: ManuallyDrop::new(RefCell::new(Vec::new())),
        }
    };
}

fn with_account<T>(look: impl FnOnce(&mut Account) -> T) -> T {
    let unmetered = || Account {
        limits: Limits::default(),
        cancel: Cancel::default(),
        reserve: i64::MAX / 2,
        heap_at_start: 0,
    };
    METER.with(|meter| look(meter.account.borrow_mut().get_or_insert_with(unmetered)))
}

fn replace_instalment(steps: i64) -> i64 {
    METER.with(|meter| meter.instalment_left.replace(steps))
}

/// Enough stack for the deepest recursion and nesting that the limits allow.
pub fn stack_size(limits: &Limits) -> usize {
    let for_depth =
        limits.recursion.saturating_mul(8 << 10).max(limits.nesting.saturating_mul(512 << 10));
    2 * STACK_MARGIN + for_depth.min(4 << 30) as usize
}

/// Starts metering. Call it near the top of a thread that has [`stack_size`] bytes.
pub fn begin(limits: &Limits, cancel: &Cancel) {
    let floor = stack_pointer().saturating_sub(stack_size(limits) - STACK_MARGIN);
    METER.with(|meter| meter.stack_floor.set(floor));
    with_account(|account| {
        let heap_at_start = heap::held();
        *account = Account { limits: *limits, cancel: cancel.clone(), reserve: 0, heap_at_start };
    });
    refill();
}

/// Gives the next directive its full allowance of steps.
pub fn refill() {
    replace_instalment(0);
    with_account(|account| account.reserve = clamp(account.limits.steps));
}

pub fn limits() -> Limits {
    with_account(|account| account.limits)
}

pub fn steps_left() -> i64 {
    METER.with(|meter| meter.instalment_left.get()) + with_account(|account| account.reserve)
}

#[inline(always)]
pub fn spend(steps: usize) -> Result<()> {
    let left = METER.with(|meter| {
        meter.instalment_left.update(|left| left - clamp(steps as u64));
        meter.instalment_left.get()
    });
    if left < 0 { next_instalment() } else { Ok(()) }
}

/// Pays for work that is done already. If that was too much, the next payment fails.
pub fn owe(steps: u64) {
    METER.with(|meter| meter.instalment_left.update(|left| left.saturating_sub(clamp(steps))));
}

/// Adds steps for work that another limit bounds.
pub fn grant(steps: u64) {
    with_account(|account| account.reserve = account.reserve.saturating_add(clamp(steps)));
}

/// Runs `work` with `steps` to spend, and leaves the directive's own allowance as it was.
pub fn with_allowance<T>(steps: u64, work: impl FnOnce() -> T) -> T {
    let instalment = replace_instalment(0);
    let reserve = with_account(|account| std::mem::replace(&mut account.reserve, clamp(steps)));
    let result = work();
    replace_instalment(instalment);
    with_account(|account| account.reserve = reserve);
    result
}

/// Counts memory that the page will need later, and refuses if it would not fit.
pub fn reserve(bytes: usize) -> Result<()> {
    with_account(|account| {
        account.admit(bytes)?;
        account.heap_at_start -= bytes as isize;
        Ok(())
    })
}

/// Counts memory that another thread allocated and has handed over. The sender passes the
/// same amount, negated.
pub fn adopt(bytes: isize) {
    with_account(|account| account.heap_at_start -= bytes);
}

/// Runs a native solver, whose tables count against a limit of their own.
pub fn outside_page<T>(work: impl FnOnce() -> T) -> T {
    let before = heap::held();
    let result = work();
    with_account(|account| account.heap_at_start += heap::held() - before);
    result
}

#[inline(always)]
fn clamp(steps: u64) -> i64 {
    steps.min(1 << 61) as i64
}

#[cold]
#[inline(never)]
fn next_instalment() -> Result<()> {
    let overdraft = replace_instalment(0);
    let instalment = with_account(|account| {
        let left = account.reserve.saturating_add(overdraft);
        account.reserve = left.max(0);
        if left < 0 {
            let message = format!("this takes more than {} steps", account.limits.steps);
            return Err(Fault::limit("steps", message));
        }
        if account.cancel.is_requested() {
            return Err(Fault::unknown("stopped, because a file changed"));
        }
        account.admit(0)?;
        account.reserve -= left.min(INSTALMENT);
        Ok(left.min(INSTALMENT))
    })?;
    replace_instalment(instalment);
    Ok(())
}

/// Pays for making `count` items of `size` bytes, and refuses if they would not fit.
#[inline]
pub fn allocate(count: usize, size: usize) -> Result<()> {
    let bytes = count.saturating_mul(size);
    if bytes > 1 << 16 {
        admit(bytes)?;
    }
    spend(6 + bytes / 16)
}

#[cold]
fn admit(bytes: usize) -> Result<()> {
    with_account(|account| account.admit(bytes))
}

impl Account {
    fn admit(&self, more: usize) -> Result<()> {
        let held = (heap::held() - self.heap_at_start).max(0) as u64;
        if held.saturating_add(more as u64) <= self.limits.memory.saturating_mul(1_000_000) {
            return Ok(());
        }
        let message = format!("this needs more than {} MB of memory", self.limits.memory);
        Err(Fault::limit("memory", message))
    }
}

/// Call on each level of any recursion whose depth the author controls.
#[inline(always)]
pub fn check_stack() -> Result<()> {
    if stack_pointer() < METER.with(|meter| meter.stack_floor.get()) {
        return Err(too_deep());
    }
    Ok(())
}

#[cold]
fn too_deep() -> Fault {
    Fault::limit("recursion", "calls or values are nested too deeply")
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// Drops a value of any depth on a bounded stack: what lies too deep waits for the outermost call.
#[inline]
pub fn release<T: 'static>(contents: T) {
    let depth = METER.with(|meter| meter.drop_depth.replace(meter.drop_depth.get() + 1));
    if depth == DEEPEST_DROP {
        postpone(Box::new(contents));
    } else {
        drop(contents);
        if depth == 0 && METER.with(|meter| meter.has_postponed.get()) {
            drop_postponed();
        }
    }
    METER.with(|meter| meter.drop_depth.set(depth));
}

#[cold]
fn postpone(contents: Box<dyn Any>) {
    METER.with(|meter| {
        meter.has_postponed.set(true);
        meter.postponed.borrow_mut().push(contents);
    });
}

#[cold]
fn drop_postponed() {
    while let Some(contents) = METER.with(|meter| meter.postponed.borrow_mut().pop()) {
        drop(contents);
    }
    METER.with(|meter| {
        meter.has_postponed.set(false);
        meter.postponed.take();
    });
}
