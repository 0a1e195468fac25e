//! quod builds a website from Markdown essays and refuses to publish a number that is wrong.
//!
//! The library's whole interface is [`run`], which is the `quod` command.

// Each module imports only from those above it. The gaps keep rustfmt from sorting them.
mod base;

mod number;

mod data;

mod lang;

mod logic;

mod kernel;

mod prove;

mod figure;

mod kit;

mod games;

mod essay;

mod book;

mod output;

mod app;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use app::cli::run;
