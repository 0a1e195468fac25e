//! Translates a claim about all n into a formula.
//!
//! The translation runs the code with variables for values, down both sides of every test. Wherever
//! the code would fail, it records a *hazard*. The formula means what the code means at all values
//! where no hazard holds, so an answer counts only if no hazard comes before it.

mod builtins;
mod clauses;
mod compare;
mod expression;
mod families;
mod form;
mod functions;
mod games;
mod loops;
mod numbers;
mod operators;
mod recursion;
mod scope;
mod sequences;
mod shape;
mod statements;

use std::rc::Rc;
use std::sync::Arc;

pub use builtins::Arguments;
pub use clauses::{Route, Search, name_of, refuse_shared_names};
pub use form::{Form, Kind};
pub use recursion::{Equation, OWN_END};
pub use scope::Scope;

use super::term::{Definition, Formula, MOST_HEIGHT, Sort, Variable};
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

/// Finds where a recursion ends and has a value, and proves that it does.
pub type Admit = Box<dyn Fn(&Equation) -> Result<Definition>>;

pub struct Translator {
    pub engine: Rc<Engine>,
    admit: Admit,
    /// The serial of the newest variable.
    newest: u64,
    /// Each holds relative to the innermost [`Translator::given`] that is still running.
    pub hazards: Vec<Hazard>,
    /// What the generators being followed have given, under conditions that are relative likewise.
    yielded: sequences::Entries,
    calls: recursion::Calls,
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
    pub fn new(engine: &Engine, admit: Admit) -> Self {
        let (hazards, yielded, calls, definitions, covered) = Default::default();
        Self {
            engine: engine.handle(),
            admit,
            newest: 0,
            hazards,
            yielded,
            calls,
            place: None,
            definitions,
            covered,
        }
    }

    pub fn variable(&mut self, name: &str, sort: Sort) -> Variable {
        self.newest += 1;
        Variable { serial: self.newest, name: name.into(), sort }
    }

    fn hazard(&mut self, when: Formula, fault: Fault) {
        if !when.is_false() {
            let fault = self.place.into_iter().fold(fault, Fault::at);
            self.hazards.push(Hazard { when, fault });
        }
    }

    /// An error here is no obstacle if the code never gets here. Not knowing an answer is.
    fn fail(&mut self, fault: Fault) -> Result<Form> {
        if fault.is_unknown() || fault.is_echo() {
            return Err(fault);
        }
        self.hazard(Formula::from(true), fault);
        Ok(Form::Failed)
    }

    /// Has the interpreter do, once, what the code would do for every value of the variables.
    fn attempt(&mut self, work: impl FnOnce() -> Result<Value>) -> Result<Form> {
        // An iterator could be drawn from only now, so a new one gives its items at once.
        let made = journal::leaving_no_trace(|| match work()? {
            Value::Stream(stream) if stream.guard.is_current() => {
                let items = sequences::items_of(&Value::Stream(stream))?.into_iter();
                let entries = items.map(|item| Ok((Formula::from(true), Form::known(item)?)));
                Ok(Form::Items(Kind::Stream, entries.collect::<Result<_>>()?))
            }
            value => Form::known(value),
        });
        made.or_else(|fault| self.fail(fault))
    }

    /// Translates code that runs only where `test` holds, unless that is plainly nowhere.
    fn given<T>(
        &mut self,
        test: &Formula,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if test.is_false() {
            return Ok(None);
        }
        meter::check_stack().and_then(|()| mind_height(test))?;
        let (hazards, yielded) = (self.hazards.len(), self.yielded.len());
        let result = work(self)?;
        meter::spend(1)?;
        for hazard in self.hazards.split_off(hazards) {
            self.hazard(test & hazard.when, hazard.fault);
        }
        self.yielded[yielded..].iter_mut().for_each(|(is_there, _)| *is_there = test & &*is_there);
        Ok(Some(result))
    }

    /// Translates code that runs for each value of a variable.
    fn for_each<T>(
        &mut self,
        variable: &Variable,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let earlier = self.hazards.len();
        let result = work(self)?;
        self.hazards[earlier..]
            .iter_mut()
            .for_each(|hazard| hazard.when = hazard.when.for_some([variable]));
        Ok(result)
    }
}

fn mind_height(term: &Formula) -> Result<()> {
    if term.height() > MOST_HEIGHT / 2 {
        Err(beyond("follow code that nests so many choices"))
    } else {
        Ok(())
    }
}
