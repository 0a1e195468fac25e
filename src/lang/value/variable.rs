//! Names that outlive a call: those of a page, and those that a closure captures.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::freeze::Locks;
use super::journal::{self, Guard, Statement};
use super::{Handle, Value};
use crate::base::fault::Result;
use crate::lang::syntax::Name;

pub struct Variable {
    pub name: Name,
    value: RefCell<Value>,
    guard: Guard,
    /// The last statement to note that it read this.
    reader: Cell<Statement>,
    state: Cell<State>,
    pub(super) locks: Locks,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It has no value, or only the built-in of its name.
    Unassigned,
    Assigned,
    /// The code that should have set it failed, and that has been reported.
    Spoilt,
}

impl Variable {
    /// `value` may be `Unset`.
    #[inline]
    pub fn new(name: Name, value: Value) -> Handle<Self> {
        let state = if value.if_set().is_some() { State::Assigned } else { State::Unassigned };
        Self::with(name, value, Guard::default(), state)
    }

    #[inline]
    fn with(name: Name, value: Value, guard: Guard, state: State) -> Handle<Self> {
        let reader = Cell::new(guard.writer());
        Handle::new(Self {
            name,
            value: value.into(),
            guard,
            reader,
            state: state.into(),
            locks: Locks::default(),
        })
    }

    #[inline(always)]
    pub fn note_read(&self) {
        if self.reader.get() != journal::running() {
            self.reader.set(journal::running());
            journal::note_read(self.guard.writer());
        }
    }

    /// Its value, which may be `Unset`. Let go of this before any of the author's code runs.
    #[inline(always)]
    pub fn look(&self) -> Ref<'_, Value> {
        self.note_read();
        self.value.borrow()
    }

    #[inline(always)]
    pub fn get(&self) -> Option<Value> {
        self.look().if_set().cloned()
    }

    /// Its value, without a note that the running code has read it.
    pub fn peek(&self) -> Option<Value> {
        self.value.borrow().if_set().cloned()
    }

    pub fn writer(&self) -> Statement {
        self.guard.writer()
    }

    pub fn is_assigned(&self) -> bool {
        self.state.get() == State::Assigned
    }

    #[inline(always)]
    pub fn set(&self, value: Value) -> Result<()> {
        if !self.guard.is_current() || !self.locks.is_empty() {
            self.admit(&value)?;
        }
        self.state.set(if value.if_set().is_some() { State::Assigned } else { State::Unassigned });
        self.value.replace(value).discard();
        Ok(())
    }

    #[cold]
    fn admit(&self, value: &Value) -> Result<()> {
        // Importing the same thing again changes nothing.
        if value.address().is_some() && self.value.borrow().address() == value.address() {
            return Ok(());
        }
        self.locks.admit(self, value)?;
        self.guard.overwrite(&format!("`{}`", self.name))
    }

    /// Empties it for a `def`, unless something else depends on its value. A recursive cached
    /// function freezes its own name, which should not stop it being defined anew.
    pub fn retire(&self) {
        if self.is_assigned()
            && !self.locks.is_empty()
            && self.peek().is_some_and(|old| self.locks.release(&old))
        {
            self.clear();
        }
    }

    /// Takes the value away, whether or not it is frozen.
    pub fn clear(&self) {
        self.state.set(State::Unassigned);
        self.value.replace(Value::Unset);
    }

    pub fn spoil(&self) {
        self.clear();
        self.state.set(State::Spoilt);
    }

    pub fn is_spoilt(&self) -> bool {
        self.state.get() == State::Spoilt
    }
}

/// The names of a page, of a module, or of a `check`.
#[derive(Default)]
pub struct Namespace {
    variables: RefCell<FxHashMap<Name, Handle<Variable>>>,
    /// The page around a `check`.
    outer: Option<Rc<Namespace>>,
    /// An import of `*` has failed, so any name may have been meant to come from it.
    pub is_clouded: Cell<bool>,
}

impl Namespace {
    pub fn of(variables: Vec<Handle<Variable>>) -> Self {
        let named = variables.into_iter().map(|variable| (variable.name.clone(), variable));
        Self { variables: RefCell::new(named.collect()), ..Self::default() }
    }

    /// A scope in which these variables are copied, and all others are those of `outer`.
    pub fn inside(outer: &Rc<Self>, own: impl Iterator<Item = Handle<Variable>>) -> Self {
        let copy = |original: Handle<Variable>| {
            let value = original.value.borrow().clone();
            let state = if original.is_spoilt() { State::Spoilt } else { State::Unassigned };
            let name = original.name.clone();
            (name.clone(), Variable::with(name, value, original.guard.clone(), state))
        };
        Self {
            variables: RefCell::new(own.map(copy).collect()),
            outer: Some(outer.clone()),
            is_clouded: outer.is_clouded.clone(),
        }
    }

    /// `built_in` gives what a name that is new means until it is assigned.
    pub fn variable(
        &self,
        name: &Name,
        built_in: impl FnOnce() -> Option<Value>,
    ) -> Handle<Variable> {
        if let Some(variable) = self.variables.borrow().get(name) {
            return variable.clone();
        }
        if let Some(outer) = &self.outer {
            return outer.variable(name, built_in);
        }
        let value = built_in().unwrap_or(Value::Unset);
        let variable = Variable::with(name.clone(), value, Guard::timeless(), State::Unassigned);
        self.variables.borrow_mut().insert(name.clone(), variable.clone());
        variable
    }

    pub fn find_assigned(&self, name: &str) -> Option<Handle<Variable>> {
        self.variables.borrow().get(name).filter(|variable| variable.is_assigned()).cloned()
    }

    /// The variables that have been given a value, in the order of their names.
    pub fn assigned(&self) -> Vec<Handle<Variable>> {
        let mut all = Vec::from_iter(
            self.variables.borrow().values().filter(|each| each.is_assigned()).cloned(),
        );
        all.extend(self.outer.iter().flat_map(|outer| outer.assigned()));
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    /// Functions and the variables that hold them refer to each other, so nothing else frees them.
    pub fn clear(&self) {
        self.variables.take().into_values().for_each(|variable| variable.clear());
    }
}
