//! Reads TeX as a program in the language, and sets a program as TeX.
//!
//! The reader is trusted. It goes by what is drawn, and refuses all that could be taken two ways.

mod drawn;

mod rows;

mod code;

mod parser;

mod factors;

mod operators;

mod relations;

mod cases;

mod expansion;

mod notation;

#[cfg(test)]
mod tests;

pub use expansion::{Expansion, defines_macros, each_formula, expand};
pub use notation::typeset;
pub use parser::{Meaning, NoNames, Vocabulary};
pub use relations::{Step, read_claim, read_value};
