//! Tuned, untrusted search. What it finds goes to the kernel before any claim may use it.

pub mod fox;
pub mod graph;
pub mod heap;
mod progress;
mod wide;

use crate::cache::Cache;
use crate::kernel::{Checked, Refusal};
use crate::limits::{Cancel, Limits};
use crate::number::Notation;

/// What the solvers and the prover need to know about this run.
#[derive(Clone, Debug)]
pub struct Context {
    /// False under `--no-certify`.
    pub certify: bool,
    pub limits: Limits,
    pub cache: Cache,
    pub cancel: Cancel,
    /// How the book's language writes numbers.
    pub notation: Notation,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            certify: true,
            limits: Limits::default(),
            cache: Cache::default(),
            cancel: Cancel::default(),
            notation: Notation::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The job needs more than the `[limits]` key `limit` allows.
    TooLarge {
        limit: &'static str,
        message: String,
    },
    /// The question has no answer for this game; the text says why.
    Invalid(String),
    Refused(Refusal),
    Cancelled,
}

/// A solver's result, with whether the kernel has seen it.
#[derive(Debug)]
pub enum Solved<T> {
    Certified(Checked<T>),
    Uncertified(T),
}

impl<T> std::ops::Deref for Solved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Certified(checked) => checked,
            Self::Uncertified(plain) => plain,
        }
    }
}
