//! The untrusted provers.

pub mod automata;

pub mod claims;
