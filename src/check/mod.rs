//! Directives to verdicts.

pub mod beside;
mod captions;
mod judge;
pub mod loose;
mod outcome;
mod page;
mod passage;
mod rows;
mod typed;

pub use judge::{FRUITLESS_SEARCH, explain};
pub use outcome::*;
pub use page::{Findings, fingerprint, run};
