//! The author's `step`, as the rules that the kernel asks.

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::kernel::chain::{Row, Rules};
use crate::lang::machine::{Engine, Evidence};
use crate::lang::value::{Entries, Freeze, Value};

pub struct Written {
    pub engine: Rc<Engine>,
    pub step: Value,
    freeze: Freeze,
    /// Each state met so far, and its row once `step` has been asked.
    states: RefCell<Vec<(Value, Option<Row>)>>,
    numbers: RefCell<Entries>,
    /// What `step` has used, on which every remembered row rests.
    borrowed: RefCell<Evidence>,
}

impl Written {
    pub fn new(engine: &Engine, step: Value) -> Result<Self> {
        Ok(Self {
            engine: engine.handle(),
            freeze: Freeze::of([&step])?,
            step,
            states: RefCell::default(),
            numbers: RefCell::default(),
            borrowed: RefCell::default(),
        })
    }

    /// Notes that the rules, or what they gave before, are in use.
    pub fn mark_used(&self) {
        self.freeze.mark_used();
        self.engine.recall(&self.borrowed.borrow());
    }

    pub fn state(&self, number: usize) -> Value {
        self.states.borrow()[number].0.clone()
    }

    pub fn state_count(&self) -> usize {
        self.states.borrow().len()
    }

    /// Forgets the states from this number on, and the rows that might name them.
    pub fn truncate(&self, count: usize) {
        let mut states = self.states.borrow_mut();
        let mut numbers = self.numbers.borrow_mut();
        while numbers.len() > count {
            numbers.remove_last();
        }
        if numbers.len() == 0 {
            *numbers = Entries::default();
        }
        states.truncate(count);
        states.shrink_to_fit();
        states.iter_mut().for_each(|(_, row)| *row = None);
    }

    pub fn number(&self, state: &Value) -> Result<usize> {
        meter::spend(12)?;
        if let Some(number) = self.numbers.borrow().get(state)? {
            return number.to_count("a state's number");
        }
        self.freeze.reach(state)?;
        let number = self.state_count();
        self.numbers.borrow_mut().insert(state.clone(), number.into())?;
        self.states.borrow_mut().push((state.clone(), None));
        Ok(number)
    }

    fn ask(&self, state: Value) -> Result<Row> {
        let given = self.step.call(&[state])?;
        let Value::Dict(chances) = &given else {
            return Err(given
                .mismatch("what `step` gives", "a dict from next state to chance")
                .help("write `{a: 1/2, b: 1/2}`, or `{}` where the chain stops"));
        };
        let pairs: Vec<_> =
            chances.read().iter().map(|(next, chance)| (next.clone(), chance.clone())).collect();
        let read = |(next, chance): (Value, Value)| {
            if chance.is_interval() {
                bail!("the chance of {} must be exact, such as a fraction", next.brief());
            }
            Ok((self.number(&next)?, chance.to_number("a chance")?))
        };
        pairs.into_iter().map(read).collect()
    }
}

impl Rules for Written {
    fn step(&self, state: usize) -> Result<Row> {
        if let Some(row) = &self.states.borrow()[state].1 {
            return meter::spend(4 + row.len()).map(|()| row.clone());
        }
        let ask = || self.engine.remembering(|| self.ask(self.state(state)));
        let (row, used) = self.engine.gather(ask);
        self.borrowed.borrow_mut().absorb(&used);
        let given = || format!("`step` had been given the state {}", self.show(state));
        let row = row.map_err(|fault: Fault| fault.sealed().note(given()))?;
        self.states.borrow_mut()[state].1 = Some(row.clone());
        Ok(row)
    }

    fn show(&self, state: usize) -> String {
        // The budget may be what ran out.
        meter::with_allowance(1 << 24, || self.state(state).brief())
    }
}
