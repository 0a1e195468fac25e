//! The language: text to tree.

mod embedded;
mod expressions;
mod lexer;
mod literals;
mod parser;
mod slips;
mod statements;
mod tree;

pub use embedded::{Embedded, embedded_expression};
pub use parser::{parse_block, parse_expression, parse_format_spec};
pub use slips::refuse_ending;
pub use tree::*;
