//! The untrusted provers.

pub mod automata;

mod positivity;

mod deduction;

pub mod claims;
