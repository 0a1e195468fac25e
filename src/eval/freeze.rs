//! Keeps still whatever a remembered result was computed from.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::definition::{self, Order};
use super::value::Value;
use super::variable::Variable;
use crate::budget;
use crate::fault::{Fault, Result};

/// While this lives, the variables that some functions capture cannot be assigned again.
/// The lists, dicts, sets and generators in their reach stay frozen for good.
#[derive(Clone)]
pub struct Freeze(Rc<Cell<bool>>);

impl Freeze {
    pub fn of<'a>(functions: impl IntoIterator<Item = &'a Value>) -> Result<Self> {
        let freeze = Self(Rc::default());
        functions.into_iter().try_for_each(|function| freeze.reach(function))?;
        Ok(freeze)
    }

    /// Call before remembering a result. Until then, a built-in's name may still be taken over.
    #[inline]
    pub fn mark_used(&self) {
        self.0.set(true);
    }

    /// Freezes something else that is remembered, such as a result or an argument.
    pub fn reach(&self, root: &Value) -> Result<()> {
        let is_leaf =
            |value: &Value| value.is_unboxed() || matches!(value, Value::Str(_) | Value::Number(_));
        if is_leaf(root) || matches!(root, Value::Tuple(items) if items.iter().all(is_leaf)) {
            return Ok(());
        }
        let (mut pending, mut seen) = (vec![root.clone()], FxHashSet::default());
        while let Some(value) = pending.pop() {
            budget::spend(2)?;
            if matches!(value, Value::Str(_)) || !value.address().is_some_and(|at| seen.insert(at))
            {
                continue;
            }
            let mut add =
                |inner: &Value| pending.extend((!inner.is_unboxed()).then(|| inner.clone()));
            budget::spend(value.known_length().filter(|_| is_container(&value)).unwrap_or(0) / 4)?;
            match &value {
                Value::Tuple(items) => items.iter().for_each(add),
                Value::List(list) => {
                    list.freeze();
                    list.read().iter().for_each(add);
                }
                Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => {
                    table.freeze();
                    table.read().iter().flat_map(|(key, value)| [key, value]).for_each(add);
                }
                Value::Stream(stream) => stream.freeze(),
                Value::Function(function) => {
                    function.defaults().iter().flatten().for_each(&mut add);
                    for variable in function.variables() {
                        variable.locks.add(self);
                        variable.get().iter().for_each(&mut add);
                    }
                }
                Value::Object(object) => object.held().iter().for_each(add),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_container(value: &Value) -> bool {
    !matches!(value, Value::Range(_) | Value::Object(_))
}

/// Stands before each change to a list, dict, set or generator.
pub struct Guard {
    /// The lowest bit says that it is frozen, and the rest count the proofs that hold it still.
    holds: Cell<u32>,
    /// The code that made it or last changed it.
    writer: Cell<Order>,
}

impl Default for Guard {
    #[inline]
    fn default() -> Self {
        Self { holds: Cell::new(0), writer: Cell::new(definition::running()) }
    }
}

impl Guard {
    pub fn freeze(&self) {
        self.holds.update(|holds| holds | 1);
    }

    pub fn set_held(&self, is_held: bool) {
        self.holds.update(|holds| if is_held { holds + 2 } else { holds - 2 });
    }

    #[inline]
    pub fn admit(&self, what: &str) -> Result<()> {
        if self.holds.get() != 0 {
            return Err(self.complaint(what));
        }
        if self.writer.get() != definition::running() {
            definition::amend(self.writer.replace(definition::running()));
        }
        Ok(())
    }

    #[cold]
    fn complaint(&self, what: &str) -> Fault {
        match self.holds.get() & 1 {
            0 => Fault::unknown(format!("the prover cannot follow code that changes {what}")),
            _ => refusal(what),
        }
    }
}

/// The freezes that hold one variable.
#[derive(Default)]
pub struct Locks(RefCell<Vec<Weak<Cell<bool>>>>);

impl Locks {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn add(&self, freeze: &Freeze) {
        let mut locks = self.0.borrow_mut();
        if locks.last().is_some_and(|last| last.as_ptr() == Rc::as_ptr(&freeze.0)) {
            return;
        }
        if locks.len() == locks.capacity() {
            locks.retain(|lock| lock.strong_count() > 0);
        }
        locks.push(Rc::downgrade(&freeze.0));
    }

    fn living(&self) -> Vec<Freeze> {
        self.0.borrow_mut().retain(|lock| lock.strong_count() > 0);
        self.0.borrow().iter().filter_map(Weak::upgrade).map(Freeze).collect()
    }

    /// Whether `freeze` is all that holds the variable.
    pub fn is_only(&self, freeze: &Freeze) -> bool {
        self.living().iter().all(|lock| Rc::ptr_eq(&lock.0, &freeze.0))
    }

    /// A frozen variable may gain its first value, which is then frozen too.
    #[cold]
    pub fn admit(&self, variable: &Variable, value: &Value) -> Result<()> {
        let living = self.living();
        let has_served = variable.get().is_some() && living.iter().any(|freeze| freeze.0.get());
        if has_served || (variable.is_assigned() && !living.is_empty()) {
            return Err(refusal(&format!("`{}`", variable.name)));
        }
        living.iter().try_for_each(|freeze| freeze.reach(value))
    }
}

#[cold]
pub fn refusal(what: &str) -> Fault {
    Fault::new(format!("{what} is frozen, because a cached function or a game remembers it"))
        .note("changing it would make the results that they remember wrong")
        .help("use another name or a copy, or pass the value in as an argument")
}
