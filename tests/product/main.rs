//! Tests of the `quod` command, used as an author would use it.

mod agreement;
mod architecture;
mod blog;
mod brackets;
mod cache;
mod commands;
mod data;
mod docs;
mod evidence;
mod export;
mod files;
mod fix;
mod formulas;
mod language;
mod numbers;
mod numerals;
mod output;
mod private;
mod released;
mod serve;
mod suite;
mod support;
mod templates;
