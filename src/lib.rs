//! quod builds a website from Markdown essays and refuses to publish a number that is wrong.
//!
//! The library's whole interface is [`run`], which is the `quod` command.

// Each module imports only from those above it. The gaps keep rustfmt from sorting them.
mod source;

mod diagnostic;

mod fault;

mod limits;

mod cache;

mod budget;

mod number;

mod data;

mod syntax;

mod markdown;

mod rules;

mod logic;

mod kernel;

mod solve;

mod prove;

mod figure;

mod eval;

mod check;

mod html;

mod site;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use cli::run;
