//! Tests of the `quod` command, used as an author would use it.

mod architecture;
mod cache;
mod commands;
mod docs;
mod files;
mod fix;
mod output;
mod private;
mod serve;
mod suite;
mod support;
