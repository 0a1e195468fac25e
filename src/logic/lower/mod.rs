//! Translates a claim about all n into a formula, and the prover's answer into a truth.
//!
//! The translation runs the code with variables for values, down both sides of every test. Wherever
//! the code would fail, it records a *hazard*. The formula means what the code means at all values
//! where no hazard holds, so an answer counts only if no hazard comes before it.

mod builtins;
mod clauses;
mod compare;
mod expression;
mod form;
mod functions;
mod operators;
mod scope;
mod sequences;
mod statements;

use std::rc::Rc;
use std::sync::Arc;

pub use builtins::Arguments;
pub use clauses::{Route, Search, name_of, refuse_shared_names};
pub use form::{Form, Kind};
pub use scope::Scope;

use super::automatic::{Arithmetic, Formula};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::Span;
use crate::lang::machine::Engine;
use crate::lang::syntax::Function;
use crate::lang::value::{Value, journal};

/// Values at which the code fails, or does something that the formula does not capture.
pub struct Hazard {
    pub when: Formula,
    pub fault: Fault,
}

pub struct Translator {
    pub engine: Rc<Engine>,
    pub terms: Arithmetic,
    /// Each holds relative to the innermost [`Translator::given`] that is still running.
    pub hazards: Vec<Hazard>,
    /// The functions being followed, each with those that were passed to it.
    calls: Vec<Vec<usize>>,
    /// The innermost expression being translated.
    place: Option<Span>,
    /// The functions that were followed.
    pub definitions: Vec<Arc<Function>>,
    /// What the claim's own clauses cover, in words.
    pub covered: Vec<String>,
}

/// `deed` completes "the prover cannot …".
pub fn beyond(deed: &str) -> Fault {
    Fault::unknown(format!("the prover cannot {deed}"))
}

impl Translator {
    pub fn new(engine: &Engine) -> Self {
        let (terms, hazards, calls, definitions, covered) = Default::default();
        Self { engine: engine.handle(), terms, hazards, calls, place: None, definitions, covered }
    }

    fn hazard(&mut self, when: Formula, fault: Fault) {
        if when != Formula::FALSE {
            let fault = self.place.into_iter().fold(fault, Fault::at);
            self.hazards.push(Hazard { when, fault });
        }
    }

    /// An error here is no obstacle if the code never gets here. Not knowing an answer is.
    fn fail(&mut self, fault: Fault) -> Result<Form> {
        if fault.is_unknown() || fault.is_echo() {
            return Err(fault);
        }
        self.hazard(Formula::TRUE, fault);
        Ok(Form::Failed)
    }

    /// Has the interpreter do, once, what the code would do for every value of the variables.
    fn attempt(&mut self, work: impl FnOnce() -> Result<Value>) -> Result<Form> {
        // An iterator could be drawn from only now, so a new one gives its items at once.
        let made = journal::leaving_no_trace(|| match work()? {
            Value::Stream(stream) if stream.guard.is_current() => {
                let items = sequences::items_of(&Value::Stream(stream))?.into_iter();
                let entries = items.map(|item| Ok((Formula::TRUE, Form::known(item)?)));
                Ok(Form::Items(Kind::Stream, entries.collect::<Result<_>>()?))
            }
            value => Form::known(value),
        });
        made.or_else(|fault| self.fail(fault))
    }

    /// Translates code that runs only where `test` holds, unless that is plainly nowhere.
    fn given<T>(
        &mut self,
        test: Formula,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if test == Formula::FALSE {
            return Ok(None);
        }
        meter::check_stack()?;
        let earlier = self.hazards.len();
        let result = work(self)?;
        meter::spend(500 * (1 + self.hazards.len() - earlier))?;
        for hazard in self.hazards.split_off(earlier) {
            let when = self.terms.logic.and([test, hazard.when]);
            self.hazard(when, hazard.fault);
        }
        Ok(Some(result))
    }
}
