//! Extra steps for each new position, so that a large game fits in one directive.
//!
//! A cheap position costs less than it is granted, so a loop that kept making games would never
//! run out. The grants therefore belong to the text of `moves`, which has a fixed number of them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::base::meter;
use crate::base::source::Span;
use crate::lang::machine::Engine;
use crate::lang::value::Value;

const STEPS_PER_POSITION: u64 = 200;

/// How many more positions earn a grant.
#[derive(Clone, Default)]
pub struct Allowance(Rc<Cell<u64>>);

#[derive(Default)]
struct ByText(RefCell<HashMap<Span, Allowance>>);

impl Allowance {
    pub fn of(engine: &Engine, moves: &Value) -> Self {
        // A cached function or a method holds the one that was written.
        let held = if let Value::Object(wrapper) = moves { wrapper.held() } else { Vec::new() };
        let written = held.iter().chain([moves]).find(|value| matches!(value, Value::Function(_)));
        let Some(Value::Function(function)) = written else { return Self::default() };
        let whole = || Self(Rc::new(Cell::new(meter::limits().positions)));
        engine
            .extension::<ByText>()
            .0
            .borrow_mut()
            .entry(function.syntax().span)
            .or_insert_with(whole)
            .clone()
    }

    #[inline]
    pub fn grant_one(&self) {
        if let Some(left) = self.0.get().checked_sub(1) {
            self.0.set(left);
            meter::grant(STEPS_PER_POSITION);
        }
    }
}
