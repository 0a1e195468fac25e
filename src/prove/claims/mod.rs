//! Puts a claim with too many cases to list to the provers, and makes a truth of their answer.

mod by_automata;
mod by_deduction;
mod by_search;
mod shelf;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use by_search::search;
pub use shelf::{translator, with_lemmas};
pub use trial::{TRIAL_STEPS, Trial};
pub use verdict::{Goal, prove};
