//! `raise` and `except`. A fault can be caught only if it names what Python would raise.

use std::cell::OnceCell;

use super::Engine;
use super::stack::Frame;
use crate::base::fault::{Fault, Raised, Result, bail};
use crate::base::meter;
use crate::lang::code::{Label, Op, Rare};
use crate::lang::value::{Object, Value};

const CLASSES: [(Raised, &str); 12] = [
    (Raised::Assertion, "AssertionError"),
    (Raised::Attribute, "AttributeError"),
    (Raised::Index, "IndexError"),
    (Raised::Key, "KeyError"),
    (Raised::Name, "NameError"),
    (Raised::Overflow, "OverflowError"),
    (Raised::Runtime, "RuntimeError"),
    (Raised::StopIteration, "StopIteration"),
    (Raised::Type, "TypeError"),
    (Raised::UnboundLocal, "UnboundLocalError"),
    (Raised::Value, "ValueError"),
    (Raised::ZeroDivision, "ZeroDivisionError"),
];

/// What a handler's register holds.
struct Caught {
    fault: Fault,
    exception: OnceCell<Value>,
}

impl Object for Caught {
    fn type_name(&self) -> &'static str {
        "exception"
    }
}

/// Places a fault of the op at `at`, and gives the handler that takes it, if there is one.
#[cold]
pub fn catch(frame: Frame, at: Label, fault: Fault) -> Result<Label> {
    let code = &frame.function().unit.code;
    let span = code.spans[at as usize];
    let fault = match code.ops[at as usize] {
        _ if code.is_library => fault,
        Op::CallGlobal { global, .. }
            if frame.function().unit.globals[global as usize].peek().is_none()
                && let Some((_, name)) = code.callees.iter().find(|(call, _)| *call == at) =>
        {
            fault.at(*name)
        }
        Op::Call { .. } | Op::CallGlobal { .. } | Op::CallMethod { .. } | Op::EndFold { .. } => {
            fault.through(span)
        }
        Op::Rare { what, .. }
            if matches!(code.rare[what as usize], Rare::Call { .. } | Rare::Import(..)) =>
        {
            fault.through(span)
        }
        _ => fault.at(span),
    };
    let handler = code.handlers.iter().find(|handler| handler.covers.contains(&at));
    let Some(handler) = handler.filter(|_| fault.raised().is_some()) else { return Err(fault) };
    meter::spend(100)?;
    frame.set(handler.caught, Value::object(Caught { fault, exception: OnceCell::new() }));
    Ok(handler.target)
}

impl Engine {
    fn exception_class(&self, name: &str) -> Result<Value> {
        self.standard("builtins", name)
            .ok_or_else(|| Fault::new(format!("`{name}` could not be loaded")))
    }

    fn is_exception(&self, value: &Value, name: &str) -> Result<bool> {
        let class = if let Value::Class(class) = value { Some(class) } else { value.class() };
        let Value::Class(ancestor) = self.exception_class(name)? else { return Ok(false) };
        Ok(class.is_some_and(|class| class.derives_from(&ancestor)))
    }

    fn class_of(&self, fault: &Fault) -> Result<Value> {
        if let Some(class) = fault.payload::<Value>().and_then(Value::class) {
            return Ok(Value::Class(class.clone()));
        }
        let known = CLASSES.iter().find(|(raised, _)| Some(*raised) == fault.raised());
        self.exception_class(known.map_or("Exception", |(_, name)| name))
    }

    /// The object that `except … as` names.
    pub(super) fn exception(&self, caught: &Value) -> Result<Value> {
        let Some(Caught { fault, exception }) = caught.downcast() else { return Ok(Value::None) };
        if let Some(known) = exception.get().or(fault.payload()) {
            return Ok(known.clone());
        }
        let arguments =
            fault.payload().cloned().unwrap_or_else(|| vec![Value::from(fault.message())]);
        let made = self.class_of(fault)?.call(&arguments)?;
        Ok(exception.get_or_init(|| made).clone())
    }

    pub(super) fn is_caught(&self, caught: &Value, wanted: &Value) -> Result<bool> {
        meter::check_stack()?;
        match (caught.downcast::<Caught>(), wanted) {
            (_, Value::Tuple(any)) => {
                any.iter().try_fold(false, |found, each| Ok(found || self.is_caught(caught, each)?))
            }
            (Some(caught), Value::Class(class))
                if self.is_exception(wanted, "BaseException")? =>
            {
                let own = self.class_of(&caught.fault)?;
                Ok(matches!(own, Value::Class(own) if own.derives_from(class)))
            }
            _ => Err(wanted.mismatch("what `except` names", "a class of exceptions")),
        }
    }

    /// Always gives a fault.
    pub(super) fn raise(&self, raised: Option<&Value>) -> Result<()> {
        let Some(raised) = raised else {
            // In Python it may be one that a caller is handling.
            bail!("a bare `raise` must stand inside an `except`")
        };
        if let Some(caught) = raised.downcast::<Caught>() {
            return Err(caught.fault.clone());
        }
        if !self.is_exception(raised, "BaseException")? {
            return Err(raised.mismatch("what is raised", "an exception"));
        }
        let exception =
            if let Value::Class(_) = raised { raised.call(&[])? } else { raised.clone() };
        let mut class = Raised::Other;
        for (known, name) in CLASSES.into_iter().filter(|(known, _)| {
            matches!(known, Raised::Attribute | Raised::Index | Raised::StopIteration)
        }) {
            class = if self.is_exception(&exception, name)? { known } else { class };
        }
        let message = match exception.to_text()? {
            text if text.is_empty() => exception.type_name().into(),
            text => format!("{}: {text}", exception.type_name()),
        };
        Err(Fault::new(message).raising(class).carrying(exception))
    }
}
