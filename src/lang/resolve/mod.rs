//! Says what each name means and how arguments meet parameters, once, for all that read the tree.

mod arguments;
mod names;

pub use arguments::{Passed, bind, no_parameter, too_many};
use names::Resolver;

use super::syntax::{self, Expr, Stmt};
use crate::base::fault::{Fault, Result};
use crate::base::limits::Limits;
use crate::base::source::Excerpt;

/// Reads and resolves a block. With an error, the statements are those that could be read.
pub fn block(code: &Excerpt, limits: &Limits) -> (Vec<Stmt>, Option<Fault>) {
    let (statements, mut errors) = syntax::parse_block(code, limits);
    let mut resolver = Resolver::default();
    resolver.block(&statements);
    errors.extend(resolver.errors);
    errors.sort_by_key(|error| error.span.start);
    (statements, errors.into_iter().map(|error| Box::new(error).into()).reduce(Fault::and))
}

pub fn expression(code: &Excerpt, limits: &Limits) -> Result<Expr> {
    Ok(resolved(syntax::parse_expression(code, limits)?))
}

/// A fill's format spec, as an f-string.
pub fn format_spec(spec: &Excerpt, limits: &Limits) -> Result<Expr> {
    Ok(resolved(syntax::parse_format_spec(spec, limits)?))
}

fn resolved(expr: Expr) -> Expr {
    Resolver::default().expression(&expr);
    expr
}
