//! Prints a checked book.

pub mod html;

pub mod export;

pub mod markdown;

pub mod latex;
