//! What stops a computation. It gains its place as it travels up through the author's code.

use std::any::Any;
use std::rc::Rc;

use super::diagnostic::{Diagnostic, nearest};
use super::source::{ReadError, Span};

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// How many calls a message shows, from the innermost out.
const TRACE_LENGTH: usize = 4;

/// One pointer wide, so that a `Result` is no larger than a value.
#[derive(Clone, Debug)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    help: Option<String>,
    notes: Vec<String>,
    span: Option<Span>,
    labels: Vec<(Span, String)>,
    /// The code is sound, but its answer could not be found.
    is_unknown: bool,
    /// It only follows from an error that has been reported already.
    is_echo: bool,
    /// Nothing can catch a fault without one.
    raised: Option<Raised>,
    /// The exception that the author raised, or else the argument of Python's.
    payload: Option<Rc<dyn Any>>,
    /// Other errors that were found along with this one.
    others: Vec<Fault>,
}

/// The exception that Python would raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raised {
    Assertion,
    Attribute,
    Index,
    Key,
    Name,
    Overflow,
    Runtime,
    StopIteration,
    Type,
    UnboundLocal,
    Value,
    ZeroDivision,
    /// One that the author's `raise` made, and that is none of the above.
    Other,
}

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    #[cold]
    pub fn unknown(message: impl Into<String>) -> Self {
        let mut fault = Self::new(message);
        fault.0.is_unknown = true;
        fault
    }

    /// `key` is the limit's name under `[limits]`.
    #[cold]
    pub fn limit(key: &str, message: impl std::fmt::Display) -> Self {
        Self::unknown(format!("{message}, past the `{key}` limit"))
            .help(format!("if that is intended, raise `{key}` under [limits] in book.toml"))
    }

    /// Makes it one that `except` can catch, unless it is an unknown.
    pub fn raising(mut self, class: Raised) -> Self {
        self.0.raised = Some(class).filter(|_| !self.0.is_unknown);
        self
    }

    /// Makes it one that nothing can catch.
    pub fn sealed(mut self) -> Self {
        self.0.raised = None;
        self
    }

    pub fn raised(&self) -> Option<Raised> {
        self.0.raised.filter(|_| !self.0.is_unknown && !self.0.is_echo)
    }

    pub fn carrying(mut self, payload: impl Any) -> Self {
        self.0.payload = Some(Rc::new(payload));
        self
    }

    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.0.payload.as_ref()?.downcast_ref()
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// Adds an error to be reported with this one.
    pub fn and(mut self, mut other: Self) -> Self {
        let more = std::mem::take(&mut other.0.others);
        self.0.others.extend(std::iter::once(other).chain(more));
        self
    }

    /// This error, and then those found along with it.
    pub fn each(mut self) -> impl Iterator<Item = Self> {
        let others = std::mem::take(&mut self.0.others);
        std::iter::once(self).chain(others)
    }

    pub fn echo(mut self) -> Self {
        self.0.is_echo = true;
        self
    }

    /// For an error that could not be ruled out, as against one that was met.
    pub fn into_unknown(mut self) -> Self {
        self.0.is_unknown = true;
        self
    }

    pub fn is_echo(&self) -> bool {
        self.0.is_echo
    }

    pub fn is_unknown(&self) -> bool {
        self.0.is_unknown
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(text.into());
        self
    }

    /// Gives help, or a note if there is help already.
    pub fn or_help(self, text: impl Into<String>) -> Self {
        if self.0.help.is_some() { self.note(text) } else { self.help(text) }
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        if self.0.notes.len() < TRACE_LENGTH {
            self.0.notes.push(text.into());
        }
        self
    }

    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Places the fault, unless code further in has done so.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Places the fault elsewhere, and labels its old place.
    pub fn moved_to(mut self, span: Span, label: &str) -> Self {
        match self.0.span.replace(span) {
            Some(old) => self.label(old, label),
            None => self,
        }
    }

    /// Places the fault at a call, or adds the call to its trace.
    #[cold]
    pub fn through(self, call: Span) -> Self {
        let inside =
            |at: Span| at.file == call.file && call.start <= at.start && at.end <= call.end;
        match self.0.span {
            Some(at) if !inside(at) && self.0.labels.len() < TRACE_LENGTH => {
                self.label(call, "called here")
            }
            _ => self.at(call),
        }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        if self.0.labels.iter().all(|(at, _)| *at != span) {
            self.0.labels.push((span, text.into()));
        }
        self
    }

    /// `fallback` is the place of a fault that has none.
    pub fn into_diagnostic(self, fallback: Span) -> Diagnostic {
        let Details { message, help, notes, span, labels, .. } = *self.0;
        Diagnostic { help, notes, labels, ..Diagnostic::error(span.unwrap_or(fallback), message) }
    }
}

impl From<Box<Diagnostic>> for Fault {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        let Diagnostic { span, message, labels, notes, help, .. } = *diagnostic;
        Self(Box::new(Details {
            message,
            help,
            notes,
            span: Some(span),
            labels,
            ..Details::default()
        }))
    }
}

impl From<ReadError> for Fault {
    fn from(error: ReadError) -> Self {
        let fault = Self::new(error.to_string());
        match error {
            ReadError::Undecodable { span, .. } => fault.at(span),
            _ => fault,
        }
    }
}

/// Returns a [`Fault`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::base::fault::Fault::new(format!($($message)*)))
    };
}
pub(crate) use bail;

/// Returns a [`Fault`] that `except` can catch as the named exception.
macro_rules! raise {
    ($class:ident, $($message:tt)*) => {
        return Err($crate::base::fault::Fault::new(format!($($message)*))
            .raising($crate::base::fault::Raised::$class))
    };
}
pub(crate) use raise;
