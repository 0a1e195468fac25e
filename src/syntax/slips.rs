//! Python that runs, but never means what its author took it to mean.

use super::parser::Parsed;
use super::{ArgumentKind, Expr, ExprKind, Stmt, StmtKind, each_stmt};
use crate::diagnostic::Diagnostic;

/// The last statement's value is used, so it alone may be a comparison.
pub fn refuse_in_block(block: &[Stmt]) -> Parsed<()> {
    let mut found = Ok(());
    each_stmt(block, &mut |statement| {
        let is_used = block.last().is_some_and(|last| std::ptr::eq(last, statement));
        if found.is_ok() {
            found = refuse_in_statement(statement, is_used);
        }
    });
    found
}

fn refuse_in_statement(statement: &Stmt, is_used: bool) -> Parsed<()> {
    match &statement.kind {
        StmtKind::Expr(value) if !is_used => refuse_discarded(value)?,
        StmtKind::Assert(test, _) | StmtKind::While { test, .. } => refuse_tuple(test)?,
        StmtKind::If { branches, .. } => {
            branches.iter().try_for_each(|(test, _)| refuse_tuple(test))?
        }
        StmtKind::Def { function, .. } => {
            refuse_in_block(&function.body)?;
            if let Some(last) = function.body.last() {
                refuse_ending(last)?;
            }
        }
        _ => {}
    }
    let mut found = Ok(());
    statement.each_expr(&mut |expr| {
        if found.is_ok() {
            found = refuse_in_expression(expr);
        }
    });
    found
}

/// For the last statement of a function or an imported file, whose value nothing takes.
pub fn refuse_ending(last: &Stmt) -> Parsed<()> {
    if let StmtKind::Expr(value) = &last.kind { refuse_discarded(value) } else { Ok(()) }
}

fn refuse_discarded(value: &Expr) -> Parsed<()> {
    if !is_question(value) {
        return Ok(());
    }
    let error = Diagnostic::error(value.span, "this value is discarded, so nothing checks it");
    Err(error.help("put `assert` or `return` before it, or make it a claim").into())
}

fn is_question(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Compare(..) | ExprKind::Not(_) => true,
        ExprKind::And(_, last) | ExprKind::Or(_, last) => is_question(last),
        ExprKind::Conditional { then, otherwise, .. } => {
            is_question(then) || is_question(otherwise)
        }
        ExprKind::Tuple(items) | ExprKind::List(items) => items.iter().any(is_question),
        ExprKind::Comprehension(made) => is_question(&made.element),
        ExprKind::Call(callee, _) => is_quantifier(callee),
        _ => false,
    }
}

fn is_quantifier(callee: &Expr) -> bool {
    callee.as_name().is_some_and(|name| matches!(&**name, "all" | "any"))
}

pub fn refuse_in_expression(expr: &Expr) -> Parsed<()> {
    let mut tests = Vec::new();
    expr.walk(&mut |part| match &part.kind {
        ExprKind::Not(test)
        | ExprKind::And(test, _)
        | ExprKind::Or(test, _)
        | ExprKind::Conditional { test, .. } => tests.push(&**test),
        ExprKind::Comprehension(made) => tests.extend(made.clauses.iter().flat_map(|c| &c.filters)),
        ExprKind::Call(callee, arguments) if is_quantifier(callee) => {
            for argument in arguments.iter().filter(|a| a.kind == ArgumentKind::Positional) {
                match &argument.value.kind {
                    ExprKind::Comprehension(cases) => tests.push(&cases.element),
                    ExprKind::List(cases) | ExprKind::Tuple(cases) => tests.extend(cases),
                    _ => {}
                }
            }
        }
        _ => {}
    });
    tests.into_iter().try_for_each(refuse_tuple)
}

fn refuse_tuple(test: &Expr) -> Parsed<()> {
    match &test.kind {
        ExprKind::Tuple(items) if items.iter().any(|i| !matches!(i.kind, ExprKind::Starred(_))) => {
            let error = Diagnostic::error(test.span, "a tuple is no truth value");
            Err(error
                .help("it would count as true whatever it holds: join the parts with `and`")
                .into())
        }
        ExprKind::And(_, last) | ExprKind::Or(_, last) => refuse_tuple(last),
        ExprKind::Conditional { then, otherwise, .. } => {
            refuse_tuple(then).and_then(|()| refuse_tuple(otherwise))
        }
        _ => Ok(()),
    }
}
