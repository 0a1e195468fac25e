//! Tests of the `quod` command, used as an author would use it.

mod architecture;
mod cache;
mod commands;
mod data;
mod docs;
mod files;
mod fix;
mod output;
mod released;
mod serve;
mod suite;
mod support;
mod templates;
