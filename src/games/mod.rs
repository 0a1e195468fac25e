//! One folder for each game, with its solver, its built-ins and its play.

mod playable;

pub mod authored;

pub mod fox;

pub mod heap;

pub mod tsoro;

pub mod play;

#[cfg(test)]
mod tests;
