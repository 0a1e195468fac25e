//! First-order formulas about natural numbers, and the automata that decide them, as data.

mod arithmetic;
mod automaton;
mod builder;
mod encoding;
mod formula;
mod linear;
mod machine;
mod numeration;
mod sum;

pub use arithmetic::Arithmetic;
pub use automaton::{ACCEPT, Automaton, MAX_TRACKS, REJECT, State};
pub use builder::Builder;
pub use encoding::{Encoding, Strangers, is_unfit};
pub use formula::{
    BitOp, Formula, MAX_BOUND, MAX_COEFFICIENT, Node, Question, Relation, Variable, is_plain_name,
};
pub use linear::Linear;
pub use machine::Machine;
pub use numeration::{MAX_BASE, Numeration};
pub use sum::Sum;
