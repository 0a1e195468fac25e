//! The language: text to tree.

mod blocks;
mod definitions;
mod embedded;
mod expressions;
mod lexer;
mod literals;
mod operators;
mod parser;
mod patterns;
pub mod slips;
mod statements;
mod tree;
mod variables;
mod walk;

pub use embedded::{Embedded, embedded_expression};
pub use operators::{BinaryOp, CompareOp, UnaryOp};
pub use parser::{parse_block, parse_expression, parse_format_spec};
pub use tree::*;
pub use variables::{CLASS_CELL, Local, Name, Scope, Var};
pub use walk::{bound_vars, each_stmt};

pub type Parsed<T> = Result<T, Box<crate::base::diagnostic::Diagnostic>>;
