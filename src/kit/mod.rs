//! The essayist's kit: built-ins for the mathematics that puzzles keep needing.

pub mod angles;
pub mod markov;
pub mod matrix;
pub mod primes;
