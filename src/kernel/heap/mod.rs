//! The checkers for games on two heaps.
//!
//! A *line* is a class of positions that differ by multiples of one ray. The moves from a position
//! are exactly the earlier positions on its lines.

mod grundy;
mod losing;
mod questions;
mod table;

pub use grundy::{GrundyTable, check_grundy};
pub use losing::{Cell, LosingCells, check_losing};
pub use questions::{Columns, winning_moves};
pub use table::Table;

use super::Refusal;

/// Is told of the steps taken since its last call, and answers whether the check may go on.
pub type Watch<'a> = &'a mut dyn FnMut(u64) -> bool;

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal(complaint())) }
}

fn go_on(watch: Watch, steps: u64) -> Result<(), Refusal> {
    require(watch(steps), || "the check was stopped".into())
}
