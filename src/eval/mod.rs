//! The interpreter and its built-ins.

mod compile;
mod definition;
pub mod figures;
pub mod freeze;
pub mod function;
pub mod games;
mod import;
pub mod library;
pub mod native;
mod page;
mod play;
pub mod quantifier;
pub mod run;
pub mod sequence;
pub mod symbolic;
#[cfg(any(test, fuzzing))]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod truth;
pub mod value;
mod variable;

pub use page::{Definitions, Grounds, Page, evaluate_with};
pub use run::{Session, Shared};
pub use truth::{Standing, Truth};
pub use value::Value;
