//! Runs each page to its verdicts, and binds the pages into a [`CheckedBook`].

mod library;

mod outcome;

mod captions;

mod passage;

pub mod beside;

pub mod loose;

pub mod text;

pub mod tex;

mod formula;

mod typed;

mod rows;

mod judge;

mod equations;

pub mod arithmetic;

mod page;

pub mod phrase;

pub mod labels;

pub mod outline;

mod bibliography;

mod references;

mod uses;

mod chapter;

pub mod ledger;

mod binder;

#[cfg(test)]
mod python_tests;
#[cfg(any(test, fuzzing))]
pub mod testing;

pub use binder::{Binder, CheckedBook, Manuscript};
pub use chapter::Chapter;
pub use judge::{FRUITLESS_SEARCH, report};
pub use library::LIBRARY;
pub use outcome::*;
pub use page::{fingerprint, run};
