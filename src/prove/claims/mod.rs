//! Puts a claim about all n to the provers, and makes a truth of their answer.

mod by_automata;
mod by_deduction;
mod shelf;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

pub use shelf::{translator, with_lemmas};
pub use trial::{TRIAL_STEPS, Trial};
pub use verdict::{Goal, prove};
