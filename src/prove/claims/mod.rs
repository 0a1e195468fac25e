//! Puts a claim about all n to the prover, and makes a truth of its answer.

mod example;
#[cfg(test)]
mod tests;
mod verdict;

pub use example::{TRIAL_STEPS, Trial};
pub use verdict::prove;
