//! The checkers that every solved table and every proof must pass.
//!
//! Nothing here shares code with a solver. Keep it plain, even where that costs speed.
#![forbid(unsafe_code)]

pub mod rules;

pub mod chain;

pub mod clauses;

pub mod fox;

pub mod graph;

pub mod heap;

pub mod prime;

pub mod proof;

pub mod deduction;

use crate::base::cache::{Cache, Key};
use crate::base::fault::Fault;
use crate::base::limits::{Cancel, Limits};
use crate::base::meter;

/// Rechecks a published certificate within the default limits, and says what it proves.
pub fn verify(bytes: &[u8]) -> Result<String, Refusal> {
    if !bytes.starts_with(deduction::HEADER) {
        return proof::verify(bytes);
    }
    let (limits, cancel) = (Limits::default(), Cancel::default());
    let run = || {
        meter::begin(&limits, &cancel);
        let certificate = deduction::check(bytes, &limits, &cancel)?;
        meter::refill();
        Ok(certificate.describe())
    };
    let thread = std::thread::Builder::new().stack_size(meter::stack_size(&limits));
    std::thread::scope(|scope| {
        let running =
            thread.spawn_scoped(scope, run).map_err(|error| Refusal(error.to_string()))?;
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Why the kernel refused a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

/// A certificate that a checker has accepted in this run, with what it was checked against.
#[derive(Debug)]
pub struct Checked<T>(T);

impl<T> std::ops::Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What the kernel accepted in an earlier run, or has checked on the strength of such a result.
/// The cache is trusted for it.
#[derive(Debug)]
pub struct Cached<T>(T);

/// A solver's result, with how far the kernel vouches for it.
#[derive(Debug)]
pub enum Solved<T> {
    Certified(Checked<T>),
    Cached(Cached<T>),
    Uncertified(T),
}

impl<T> Solved<T> {
    pub fn is_certified(&self) -> bool {
        !matches!(self, Self::Uncertified(_))
    }
}

impl<T> std::ops::Deref for Solved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        let (Self::Certified(Checked(result))
        | Self::Cached(Cached(result))
        | Self::Uncertified(result)) = self;
        result
    }
}

/// Why a native solver or the prover has no result.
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

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::TooLarge { limit, message } => Self::limit(limit, message),
            Failure::Invalid(message) => Self::new(message),
            Failure::Refused(refusal) => {
                Self::unknown(format!("the kernel refused the solver's answer: {}", refusal.0))
            }
            Failure::Cancelled => Self::unknown("stopped, because a file changed"),
        }
    }
}

/// A certificate that can be kept in the cache.
pub trait Stored: Sized {
    fn to_bytes(&self) -> std::borrow::Cow<'_, [u8]>;
    fn from_bytes(bytes: Vec<u8>) -> Option<Self>;
}

// Only the kernel files entries under certified keys, so a draft never comes back as `Cached`.
impl<T: Stored> Solved<T> {
    /// Keeps it in the cache, unless it is uncertified.
    pub fn store(&self, cache: &Cache, key: Key) {
        if self.is_certified() {
            cache.store(key.certified(), &self.to_bytes());
        }
    }

    pub fn load(cache: &Cache, key: Key) -> Option<Self> {
        T::from_bytes(cache.load(key.certified())?).map(|result| Self::Cached(Cached(result)))
    }
}
