//! Mathematics that essays often need, with its built-ins.

pub mod markov;
