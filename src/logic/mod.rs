//! Statements as formulas, and the lowering from code to them.

pub mod automatic;

pub mod lower;
