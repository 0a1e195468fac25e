//! Keeps still whatever a remembered result was computed from.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::journal::{self, Statement};
use super::{Handle, Value, Variable};
use crate::base::fault::Result;
use crate::base::meter;

/// While this lives, the variables that some functions capture cannot be assigned again.
/// The lists, dicts, sets, objects and generators in their reach stay frozen for good.
#[derive(Clone)]
pub struct Freeze(Rc<Reach>);

#[derive(Default)]
struct Reach {
    is_used: Cell<bool>,
    /// The last statement that used what is remembered.
    user: Cell<Statement>,
    variables: RefCell<Vec<Handle<Variable>>>,
    /// The functions, classes and instances that it has been through, by address.
    seen: RefCell<FxHashMap<usize, Value>>,
}

impl Freeze {
    pub fn of<'a>(functions: impl IntoIterator<Item = &'a Value>) -> Result<Self> {
        let freeze = Self(Rc::default());
        functions.into_iter().try_for_each(|function| freeze.reach(function))?;
        Ok(freeze)
    }

    /// Call on each use of what is remembered, which stands for reading all that is frozen. Until
    /// the first, a built-in's name may still be taken over.
    #[inline]
    pub fn mark_used(&self) {
        if self.0.user.replace(journal::running()) != journal::running() {
            self.0.variables.borrow().iter().for_each(|variable| variable.note_read());
        }
        self.0.is_used.set(true);
    }

    /// Freezes something else that is remembered, such as a result or an argument.
    #[inline]
    pub fn reach(&self, root: &Value) -> Result<()> {
        if is_leaf(root) { Ok(()) } else { self.walk(root) }
    }

    fn walk(&self, root: &Value) -> Result<()> {
        let mut pending = vec![root.clone()];
        let mut seen = FxHashSet::default();
        while let Some(value) = pending.pop() {
            let Some(address) = value.address() else { continue };
            let is_new = match value {
                Value::Function(_) | Value::Class(_) | Value::Instance(_) => {
                    self.0.seen.borrow_mut().insert(address, value.clone()).is_none()
                }
                _ => seen.insert(address),
            };
            let mut count = 2;
            if is_new {
                self.freeze(&value, &mut |inner| {
                    count += 1;
                    pending.extend((!is_leaf(inner)).then(|| inner.clone()));
                });
            }
            meter::spend(2 + count / 4)?;
        }
        Ok(())
    }

    /// Freezes one value, and visits those that it holds.
    fn freeze(&self, value: &Value, visit: &mut dyn FnMut(&Value)) {
        let mut lock = |variable: &Handle<Variable>| {
            if variable.locks.add(self) {
                self.0.variables.borrow_mut().push(variable.clone());
            }
            variable.peek().inspect(|value| visit(value));
        };
        match value {
            Value::Function(function) => function.variables().for_each(&mut lock),
            Value::Object(object) => object.variables().iter().for_each(&mut lock),
            _ => {}
        }
        if let Some(instance) = value.instance() {
            instance.fields.guard.freeze();
            instance.fields.read().iter().for_each(&mut *visit);
        }
        value.class().inspect(|&class| visit(&Value::Class(class.clone())));
        match value {
            Value::Tuple(items) => items.iter().for_each(visit),
            Value::List(list) => {
                list.guard.freeze();
                list.read().iter().for_each(visit);
            }
            Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => {
                table.guard.freeze();
                table.read().iter().flat_map(|(key, value)| [key, value]).for_each(visit);
            }
            Value::Stream(stream) => stream.guard.freeze(),
            Value::Function(function) => {
                function.attributes.guard.freeze();
                function.defaults.iter().chain(function.attributes.read().values()).for_each(visit);
            }
            Value::Class(class) => {
                class.members.guard.freeze();
                class.members.read().values().for_each(&mut *visit);
                class.parent.as_ref().inspect(|&parent| visit(&Value::Class(parent.clone())));
                class
                    .record()
                    .iter()
                    .flat_map(|record| &record.fields)
                    .flat_map(|field| &field.default)
                    .for_each(visit);
            }
            Value::Object(object) => {
                object.freeze();
                object.held().iter().for_each(visit);
            }
            _ => {}
        }
    }

    /// Lets go of what it has been through, which may hold this very freeze.
    pub fn forget(&self) {
        self.0.seen.take();
    }
}

#[inline]
fn is_leaf(value: &Value) -> bool {
    match value {
        Value::Tuple(items) => items.is_flat(),
        _ => {
            value.is_unboxed()
                || matches!(
                    value,
                    Value::Str(_) | Value::Number(_) | Value::Range(_) | Value::Truth(_)
                )
        }
    }
}

/// The freezes that hold one variable.
#[derive(Default)]
pub struct Locks(RefCell<Vec<Weak<Reach>>>);

impl Locks {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Says whether it was not the last to be added already.
    fn add(&self, freeze: &Freeze) -> bool {
        let mut locks = self.0.borrow_mut();
        if locks.last().is_some_and(|last| last.as_ptr() == Rc::as_ptr(&freeze.0)) {
            return false;
        }
        if locks.len() == locks.capacity() {
            locks.retain(|lock| lock.strong_count() > 0);
        }
        locks.push(Rc::downgrade(&freeze.0));
        true
    }

    fn living(&self) -> Vec<Freeze> {
        self.0.borrow_mut().retain(|lock| lock.strong_count() > 0);
        self.0.borrow().iter().filter_map(Weak::upgrade).map(Freeze).collect()
    }

    /// If `holder` is a cached function, and all that holds the variable, has it forget its
    /// results.
    pub fn release(&self, holder: &Value) -> bool {
        let Value::Object(object) = holder else { return false };
        let is_own =
            |lock: &Freeze| object.own_freeze().is_some_and(|own| Rc::ptr_eq(&own.0, &lock.0));
        let is_free = self.living().iter().all(is_own);
        if let (true, Some(own)) = (is_free, object.own_freeze()) {
            object.forget();
            own.0.is_used.set(false);
        }
        is_free
    }

    /// A frozen variable may gain its first value, which is then frozen too. So may
    /// `f = cache(f)` replace the function that it wraps.
    pub fn admit(&self, variable: &Variable, value: &Value) -> Result<()> {
        let living = self.living();
        let has_served =
            variable.peek().is_some() && living.iter().any(|lock| lock.0.is_used.get());
        if has_served || variable.is_assigned() && !living.is_empty() && !self.release(value) {
            return Err(journal::frozen(&format!("`{}`", variable.name)));
        }
        living.iter().try_for_each(|lock| lock.reach(value))
    }
}
