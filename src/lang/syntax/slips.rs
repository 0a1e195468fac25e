//! Python that runs, but never means what its author took it to mean.

use super::{ArgumentKind, Expr, ExprKind, Stmt, StmtKind};
use crate::base::diagnostic::Diagnostic;

/// The last statement's value is used, so it alone may be a comparison.
pub(super) fn in_block(block: &[Stmt]) -> Vec<Diagnostic> {
    let mut slips = Vec::new();
    let mut visit = |statement: &Stmt| {
        if block.last().is_some_and(|last| !std::ptr::eq(last, statement)) {
            slips.extend(discarded(statement));
        }
        match &statement.kind {
            StmtKind::Assert(test, _) | StmtKind::While { test, .. } => slips.extend(tuple(test)),
            StmtKind::If { branches, .. } => {
                slips.extend(branches.iter().filter_map(|(test, _)| tuple(test)));
            }
            _ => {}
        }
        statement.each_expr(&mut |expr| slips.extend(in_expression(expr)));
    };
    block.iter().for_each(|statement| statement.walk(&mut visit));
    slips
}

/// The error, if this statement asks a question and nothing takes the answer.
pub fn discarded(statement: &Stmt) -> Option<Diagnostic> {
    let StmtKind::Expr(value) = &statement.kind else { return None };
    is_question(value).then(|| {
        Diagnostic::error(value.span, "this value is discarded, so nothing checks it")
            .help("put `assert` or `return` before it, or make it a claim")
    })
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
    callee.as_var().is_some_and(|var| matches!(&*var.name, "all" | "any"))
}

pub(super) fn in_expression(expr: &Expr) -> Vec<Diagnostic> {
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
    tests.into_iter().filter_map(tuple).collect()
}

/// The error, if a tuple is written where a truth is tested.
fn tuple(test: &Expr) -> Option<Diagnostic> {
    match &test.kind {
        ExprKind::Tuple(items) if !items.iter().all(Expr::is_starred) => Some(
            Diagnostic::error(test.span, "a tuple is no truth value")
                .help("it would count as true whatever it holds: join the parts with `and`"),
        ),
        ExprKind::And(_, last) | ExprKind::Or(_, last) => tuple(last),
        ExprKind::Conditional { then, otherwise, .. } => tuple(then).or_else(|| tuple(otherwise)),
        _ => None,
    }
}
