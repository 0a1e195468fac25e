//! Turns the syntax tree into closures, with every name resolved to its place beforehand.

mod call;
mod comprehension;
mod condition;
mod ending;
mod expression;
mod frame;
mod scope;
mod statement;
mod target;
mod word;

use std::rc::Rc;

pub use comprehension::{Cursor, Loop, Step};
use ending::Ending;
use frame::Operand;
pub use frame::{Frame, Layout, Place};
use scope::Scope;
pub use statement::Block;

use super::quantifier::Watch;
use super::value::Value;
use super::variable::{Globals, Variable};
use crate::budget;
use crate::fault::Result;
use crate::syntax::{Expr, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Value,
    /// It may discard no value.
    Claim,
}

struct Compiler {
    globals: Rc<Globals>,
    purpose: Purpose,
    /// The top level, then each function or lazy generator around the code being compiled.
    scopes: Vec<Scope>,
    /// How many quantifiers and functions are around that code.
    shelter: usize,
    /// How many of those are functions.
    functions: usize,
    /// Whether that code is what a call such as `next` draws from.
    is_drawing: bool,
    /// Whether that code runs only after a fast path has given up.
    in_fallback: bool,
    watches: Vec<Rc<Watch>>,
}

/// Top-level code, ready to run.
pub struct Program {
    before: Block,
    last: Option<(Ending, usize)>,
    layout: Layout,
    pub purpose: Purpose,
    pub watches: Vec<Rc<Watch>>,
}

impl Program {
    pub fn of_expression(globals: &Rc<Globals>, expr: &Expr, purpose: Purpose) -> Self {
        Self::new(globals, &[], Some(expr), purpose)
    }

    pub fn of_block(globals: &Rc<Globals>, statements: &[Stmt], purpose: Purpose) -> Self {
        match statements {
            [before @ .., Stmt { kind: StmtKind::Expr(last), .. }] => {
                Self::new(globals, before, Some(last), purpose)
            }
            _ => Self::new(globals, statements, None, purpose),
        }
    }

    fn new(globals: &Rc<Globals>, before: &[Stmt], last: Option<&Expr>, purpose: Purpose) -> Self {
        let scopes = vec![Scope::around(before, last)];
        let mut compiler = Compiler {
            globals: globals.clone(),
            purpose,
            scopes,
            shelter: 0,
            functions: 0,
            is_drawing: false,
            in_fallback: false,
            watches: Vec::new(),
        };
        let before = compiler.block(before);
        let last = last.map(|last| (compiler.ending(last), scope::cost(last)));
        Self { before, last, layout: compiler.leave().0, purpose, watches: compiler.watches }
    }

    /// The page's variables that it reads, at once or in its functions.
    pub fn globals(&self) -> &[Rc<Variable>] {
        &self.layout.globals
    }

    /// Gives the value of a closing expression, or `None`.
    pub fn run(&self) -> Result<Value> {
        let mut slots = vec![None; self.layout.slots];
        let mut frame = Frame::new(&mut slots, &self.layout, &[]);
        frame.wants_detail = true;
        self.before.run(&mut frame)?;
        let Some((last, cost)) = &self.last else { return Ok(Value::None) };
        budget::spend(*cost)?;
        last.run(&mut frame)
    }
}
