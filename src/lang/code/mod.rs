//! Register code. It is immutable and holds no values, so threads and pages may share it.

#![expect(clippy::mutable_key_type, reason = "a `Local` is hashed by its address alone")]

mod calls;
mod compiler;
mod conditions;
mod definitions;
mod expressions;
mod loops;
mod op;
mod patterns;
mod statements;
mod targets;

use std::sync::Arc;

pub use compiler::{Purpose, compile_block, compile_expression, compile_part};
use dashu_ratio::RBig;
pub use loops::DOMAINS;
pub use op::*;

use super::syntax::{self, Comprehension, Local, Name};
use crate::base::source::Span;

/// One function, lazy generator or piece of top-level code.
#[derive(Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// One for each op.
    pub spans: Vec<Span>,
    /// The place of the name in each `CallGlobal`.
    pub callees: Vec<(Label, Span)>,
    pub registers: usize,
    /// The steps that it takes, apart from its loops and its longer branches.
    pub cost: usize,
    pub literals: Vec<Literal>,
    pub globals: Vec<Name>,
    /// The name at each place that reads or sets an attribute, or calls a method.
    pub attributes: Vec<Name>,
    pub operands: Vec<Operand>,
    pub rare: Vec<Rare>,
    pub quantifiers: Vec<Quantifier>,
    /// Inner ones first.
    pub handlers: Vec<Handler>,
    pub children: Vec<Arc<Code>>,
    pub captures: Vec<Local>,
    /// The names of its variables, for suggestions.
    pub locals: Vec<Name>,
    pub function: Option<Arc<syntax::Function>>,
    /// The number of parameters, if a call can just put that many in the first registers.
    pub plain_arity: Option<usize>,
    pub is_generator: bool,
    /// Code of the standard modules has no place that an author could look at.
    pub is_library: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Literal {
    None,
    Bool(bool),
    Number(RBig),
    Str(String),
    Tuple(Vec<Literal>),
}

/// An `all` or `any` in the source.
pub struct Quantifier {
    pub is_any: bool,
    pub span: Span,
    pub cases: Option<Arc<Comprehension>>,
    /// Whether it stands outside all functions and other quantifiers, and so must have a case.
    pub is_watched: bool,
    /// Whether its result may become a verdict.
    pub is_outcome: bool,
}

/// Where an exception in some ops goes.
pub struct Handler {
    pub covers: std::ops::Range<u32>,
    pub target: Label,
    pub caught: Register,
}

impl Code {
    /// Whether running it, or a function in it, may call on the prover or load a module.
    pub fn reaches_out(&self) -> bool {
        self.rare.iter().any(|rare| matches!(rare, Rare::Prove { .. } | Rare::Import(..)))
            || self.children.iter().any(|child| child.reaches_out())
    }
}
