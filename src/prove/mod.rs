//! The untrusted provers.

pub mod automata;

mod positivity;

mod deduction;

mod sat;

pub mod claims;
