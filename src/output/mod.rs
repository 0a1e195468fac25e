//! Prints a checked book.

pub mod html;
