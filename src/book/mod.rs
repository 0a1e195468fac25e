//! Directives to verdicts.

pub mod beside;
mod captions;
mod judge;
mod library;
pub mod loose;
mod outcome;
mod page;
mod passage;
#[cfg(test)]
mod python_tests;
mod rows;
#[cfg(any(test, fuzzing))]
pub mod testing;
mod typed;

pub use judge::{FRUITLESS_SEARCH, report};
pub use library::LIBRARY;
pub use outcome::*;
pub use page::{Findings, fingerprint, run};
