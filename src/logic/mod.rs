//! Statements as formulas, and the lowering from code to them.

pub mod automatic;
pub mod evaluate;
pub mod finite;
pub mod lower;
pub mod term;
