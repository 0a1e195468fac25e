//! Notes, as it happens, which of a page's statements each one leans on.
//!
//! Every variable, list, dict, set, object and iterator carries the stamp of the code that made or
//! last changed it. Reading a variable notes its stamp, and so does changing any older value.
//! Values are changed all over the library, so the journal, like the meter, belongs to the thread.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use crate::base::fault::{Fault, Result};

/// A top-level statement, a fill or a claim, in the order of running. Nothing is the zeroth.
pub type Statement = u32;

/// A statement in the upper half. The lower is zero, except in the trials that a prover runs.
type Stamp = u64;

const FROZEN: Stamp = Stamp::MAX;

/// The earlier statements that one has touched.
#[derive(Default)]
pub struct Touched {
    pub read: Vec<Statement>,
    pub amended: Vec<Statement>,
}

struct Journal {
    now: Cell<Stamp>,
    trials: Cell<u32>,
    touched: ManuallyDrop<RefCell<Touched>>,
}

thread_local! {
    static JOURNAL: Journal = const {
        let touched = RefCell::new(Touched { read: Vec::new(), amended: Vec::new() });
        Journal { now: Cell::new(0), trials: Cell::new(0), touched: ManuallyDrop::new(touched) }
    };
}

#[inline(always)]
fn now() -> Stamp {
    JOURNAL.with(|journal| journal.now.get())
}

#[inline(always)]
pub fn running() -> Statement {
    (now() >> 32) as Statement
}

fn stamped<T>(stamp: Stamp, work: impl FnOnce() -> T) -> T {
    let outer = JOURNAL.with(|journal| journal.now.replace(stamp));
    let result = work();
    JOURNAL.with(|journal| journal.now.set(outer));
    result
}

pub fn run_as<T>(statement: Statement, work: impl FnOnce() -> T) -> (T, Touched) {
    let outer = JOURNAL.with(|journal| journal.touched.take());
    let result = stamped(Stamp::from(statement) << 32, work);
    (result, JOURNAL.with(|journal| journal.touched.replace(outer)))
}

/// Runs code that may change nothing but what it makes itself.
///
/// The prover runs a part of a claim once, where the claim says to run it for every n. That comes
/// to the same only if it leaves no trace.
pub fn leaving_no_trace<T>(work: impl FnOnce() -> T) -> T {
    let trial = JOURNAL.with(|journal| {
        journal.trials.update(|count| count % (u32::MAX - 1) + 1);
        journal.trials.get()
    });
    stamped(Stamp::from(running()) << 32 | Stamp::from(trial), work)
}

pub fn is_trial() -> bool {
    now() as u32 != 0
}

#[cold]
pub fn note_read(writer: Statement) {
    if writer != 0 && writer != running() {
        JOURNAL.with(|journal| journal.touched.borrow_mut().read.push(writer));
    }
}

/// Stands before each change to a value.
#[derive(Clone)]
pub struct Guard(Cell<Stamp>);

impl Default for Guard {
    #[inline(always)]
    fn default() -> Self {
        Self(Cell::new(now()))
    }
}

impl Guard {
    /// For a variable that no statement has made.
    pub fn timeless() -> Self {
        Self(Cell::new(0))
    }

    pub fn freeze(&self) {
        self.0.set(FROZEN);
    }

    pub fn writer(&self) -> Statement {
        (self.0.get() >> 32) as Statement
    }

    /// Whether the running code made the value, or has changed it before.
    #[inline(always)]
    pub fn is_current(&self) -> bool {
        self.0.get() == now()
    }

    #[inline(always)]
    pub fn admit(&self, what: &str) -> Result<()> {
        if self.is_current() { Ok(()) } else { self.amend(what) }
    }

    #[cold]
    fn amend(&self, what: &str) -> Result<()> {
        let writer = self.writer();
        self.overwrite(what)?;
        JOURNAL.with(|journal| {
            let amended = &mut journal.touched.borrow_mut().amended;
            if writer != running() && amended.last() != Some(&writer) {
                amended.push(writer);
            }
        });
        Ok(())
    }

    /// Admits a change that leaves nothing of the old value.
    pub fn overwrite(&self, what: &str) -> Result<()> {
        if self.0.get() == FROZEN {
            return Err(frozen(what));
        }
        if is_trial() && !self.is_current() {
            return Err(Fault::unknown(format!(
                "the prover cannot follow code that changes {what}"
            )));
        }
        self.0.set(now());
        Ok(())
    }
}

#[cold]
pub fn frozen(what: &str) -> Fault {
    Fault::new(format!("{what} is frozen, because a cached function or a game remembers it"))
        .note("changing it would make the results that they remember wrong")
        .help("use another name or a copy, or pass the value in as an argument")
}
