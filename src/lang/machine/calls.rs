//! Entering a function from Rust, and resuming a generator.
#![allow(unsafe_code)]

use super::Engine;
use super::run::Exit;
use super::stack::Frame;
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::code::Register;
use crate::lang::resolve::{self, Passed};
use crate::lang::value::{Args, Function, Handle, Runner, Source, Value};

impl Runner for Engine {
    fn run(&self, function: &Handle<Function>, args: Args) -> Result<Value> {
        self.call(function, args, false)
    }
}

impl Engine {
    #[inline]
    pub(super) fn call(
        &self,
        function: &Handle<Function>,
        args: Args,
        wants_detail: bool,
    ) -> Result<Value> {
        let fill = |frame| pass_arguments(function, args, frame);
        match function.unit.code.is_generator {
            true => self.generator(function.clone(), fill),
            false => self.enter(function, wants_detail, fill),
        }
    }

    /// Runs a function whose first registers `fill` sets.
    #[inline]
    pub(super) fn enter(
        &self,
        function: &Function,
        wants_detail: bool,
        fill: impl FnOnce(Frame) -> Result<()>,
    ) -> Result<Value> {
        meter::check_stack()?;
        let (frame, mark) = self.stack.push(function)?;
        let result =
            fill(frame).and_then(|()| self.execute(frame, 0, wants_detail, &mut Exit::Returned));
        self.stack.pop(frame, mark);
        result
    }

    pub(super) fn generator(
        &self,
        function: Handle<Function>,
        fill: impl FnOnce(Frame) -> Result<()>,
    ) -> Result<Value> {
        let code = &function.unit.code;
        meter::spend(code.cost + code.registers + 8)?;
        let registers = vec![Value::Unset; code.registers];
        let mut generator =
            Generator { engine: self.handle(), function, registers, state: State::Fresh };
        fill(generator.frame())?;
        Ok(Value::from_source(Box::new(generator)))
    }
}

#[inline]
fn pass_arguments(function: &Function, args: Args, frame: Frame) -> Result<()> {
    if !args.keywords.is_empty() || function.unit.code.plain_arity != Some(args.positional.len()) {
        return bind(function, args, frame);
    }
    for (at, given) in args.positional.iter().enumerate() {
        frame.set(Register::at(at), given.clone());
    }
    Ok(())
}

fn bind(function: &Function, args: Args, frame: Frame) -> Result<()> {
    let syntax = function.syntax();
    let kinds = syntax.parameters.iter().map(|each| (&*each.var.name, each.kind));
    let passed = resolve::bind(&syntax.name, kinds, args.positional, args.keywords)?;
    meter::spend(4 * passed.len() + args.positional.len() + args.keywords.len())?;
    for (at, (passed, default)) in passed.into_iter().zip(function.each_default()).enumerate() {
        let value = match (passed, default) {
            (Passed::One(value), _) | (Passed::Nothing, Some(value)) => value.clone(),
            (Passed::Nothing, None) => {
                raise!(Type, "`{}` needs `{}`", syntax.name, syntax.parameters[at].var.name)
            }
            (Passed::Rest(rest), _) => Value::tuple(rest.iter().cloned()),
            (Passed::Keywords(named), _) => Value::dict(
                named.iter().map(|(name, value)| (Value::from(&**name), value.clone())),
            )?,
        };
        frame.set(Register::at(at), value);
    }
    Ok(())
}

enum State {
    Fresh,
    /// At a `yield`, whose value goes to that register.
    Waiting {
        next: u32,
        to: Register,
        is_sent: bool,
    },
    Done(Value),
}

struct Generator {
    engine: std::rc::Rc<Engine>,
    function: Handle<Function>,
    registers: Vec<Value>,
    state: State,
}

impl Generator {
    #[inline]
    fn frame(&mut self) -> Frame {
        // SAFETY: it holds the function, and as many registers as that needs.
        unsafe { Frame::new(&self.function, self.registers.as_mut_ptr()) }
    }
}

impl Source for Generator {
    fn next(&mut self) -> Result<Option<Value>> {
        let frame = self.frame();
        let start = match self.state {
            State::Fresh => 0,
            State::Waiting { next, is_sent: true, .. } => next,
            State::Waiting { next, to, .. } => {
                frame.set(to, Value::None);
                next
            }
            State::Done(_) => return Ok(None),
        };
        let mut exit = Exit::Returned;
        self.engine.stack.descend()?;
        let result = self.engine.execute(frame, start, false, &mut exit);
        self.engine.stack.ascend();
        match (result, exit) {
            (Ok(item), Exit::Yielded { next, to }) => {
                self.state = State::Waiting { next, to, is_sent: false };
                Ok(Some(item))
            }
            (Ok(result), Exit::Returned) => {
                self.state = State::Done(result);
                Ok(None)
            }
            (Err(fault), _) => {
                self.state = State::Done(Value::None);
                let is_stop = fault.raised() == Some(Raised::StopIteration);
                Err(if is_stop { leaked_stop(&fault) } else { fault })
            }
        }
    }

    fn send(&mut self, value: Value) -> Result<()> {
        let frame = self.frame();
        match &mut self.state {
            State::Waiting { to, is_sent, .. } => {
                *is_sent = true;
                frame.set(*to, value);
            }
            State::Fresh if !value.is_none() => {
                raise!(Type, "a generator that has not begun can only be sent None")
            }
            _ => {}
        }
        Ok(())
    }

    fn admit_closing(&self) -> Result<()> {
        if let State::Waiting { next, .. } = self.state
            && self.function.unit.code.handlers.iter().any(|each| each.covers.contains(&(next - 1)))
        {
            return Err(Fault::new("a generator that waits inside a `try` cannot be closed"));
        }
        Ok(())
    }

    fn result(&mut self) -> Value {
        if let State::Done(result) = &self.state { result.clone() } else { Value::None }
    }
}

/// As in Python, an iterator that ends inside a generator does not end the generator.
fn leaked_stop(stop: &Fault) -> Fault {
    let fault =
        Fault::new(format!("{}, inside a generator", stop.message())).raising(Raised::Runtime);
    stop.span().into_iter().fold(fault, Fault::at)
}
