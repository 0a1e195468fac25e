//! Which statements a claim rests on, for its evidence.
//!
//! A statement rests on those that last assigned the names that it reads. Each list, dict, set and
//! iterator also remembers the statement that made or last changed it, and a later change is filed
//! under that one. So whatever can reach a value rests on every change to it, by any route.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::run::Evidence;
use super::variable::Variable;
use crate::budget;

/// A top-level statement, a fill or a claim, in the order of running.
pub type Order = u32;

/// Code that has run.
pub struct Definition {
    pub order: Order,
    pub is_claim: bool,
    pub source: Arc<str>,
    pub evidence: Evidence,
    /// What stood behind the names that it read when it ran.
    pub earlier: Vec<Rc<Definition>>,
    /// The names that its functions will read when they are called.
    pub late: Vec<Rc<Variable>>,
}

impl Drop for Definition {
    fn drop(&mut self) {
        budget::release(std::mem::take(&mut self.earlier));
    }
}

#[derive(Default)]
struct Entry {
    definition: Option<Rc<Definition>>,
    /// The later code that changed a value which this made or had changed.
    amended_by: Vec<Order>,
    has_amended: bool,
}

thread_local! {
    static RUNNING: Cell<Order> = const { Cell::new(0) };
    static HISTORY: RefCell<Vec<Entry>> = RefCell::default();
}

#[inline]
pub fn running() -> Order {
    RUNNING.get()
}

/// Notes that the running code has changed a value that `earlier` made or last changed.
#[cold]
pub fn amend(earlier: Order) {
    let now = running();
    HISTORY.with_borrow_mut(|history| {
        history[now as usize].has_amended = true;
        let later = &mut history[earlier as usize].amended_by;
        if later.last() != Some(&now) {
            later.push(now);
        }
    });
}

/// Runs `work` as the next piece of the page's code.
pub fn run_next<T>(work: impl FnOnce() -> T) -> (T, Order) {
    let order = HISTORY.with_borrow_mut(|history| {
        history.push(Entry::default());
        history.len() as Order - 1
    });
    let outer = RUNNING.replace(order);
    let result = work();
    RUNNING.set(outer);
    (result, order)
}

/// Keeps a definition where [`closure`] finds it, if it changed an older value.
pub fn file(definition: Definition) -> Rc<Definition> {
    let definition = Rc::new(definition);
    HISTORY.with_borrow_mut(|history| {
        let entry = &mut history[definition.order as usize];
        entry.definition = entry.has_amended.then(|| definition.clone());
    });
    definition
}

pub fn begin_page() {
    RUNNING.set(0);
    HISTORY.set(vec![Entry::default()]);
}

pub fn current(variables: &[Rc<Variable>]) -> Vec<Rc<Definition>> {
    variables.iter().filter_map(|variable| variable.definition.borrow().clone()).collect()
}

/// All that stands behind these definitions, in the order that it ran.
pub fn closure(mut pending: Vec<Rc<Definition>>) -> Vec<Rc<Definition>> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    HISTORY.with_borrow(|history| {
        while let Some(definition) = pending.pop() {
            if seen.insert(definition.order) {
                let later = &history[definition.order as usize].amended_by;
                pending
                    .extend(later.iter().flat_map(|&at| history[at as usize].definition.clone()));
                pending.extend(definition.earlier.iter().cloned());
                pending.extend(current(&definition.late));
                found.push(definition);
            }
        }
    });
    found.sort_by_key(|definition| definition.order);
    found
}
