//! Runs the code of one page.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compile::{Program, Purpose};
use super::definition::{self, Definition, Order};
use super::import;
use super::run::{self, Evidence, Read, Session};
use super::value::Value;
use super::variable::{Globals, Variable};
use crate::budget;
use crate::fault::{Fault, Result};
use crate::source::Excerpt;
use crate::syntax::{self, Expr, ExprKind, Name, Stmt, StmtKind, bound_names, each_stmt};

/// How many definitions a claim's own evidence names.
const NEAREST: usize = 24;

/// What a claim rests on.
#[derive(Default)]
pub struct Grounds {
    pub evidence: Evidence,
    pub definitions: Definitions,
}

/// The source of the code that a claim used, in the order that it ran. A page publishes each
/// piece once, so that its size grows with the page and not with its square.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    pub nearest: Vec<Arc<str>>,
    /// How many came before those.
    pub earlier_count: usize,
    /// Those of the earlier ones that no claim above has used.
    pub first_used: Vec<Arc<str>>,
}

/// A thread holds one at a time, and needs a stack of [`budget::stack_size`].
pub struct Page {
    globals: Rc<Globals>,
    published: RefCell<FxHashSet<Order>>,
}

impl Page {
    pub fn new(session: &Session, path: &str) -> Self {
        run::begin(session, path);
        definition::begin_page();
        Self { globals: Rc::default(), published: RefCell::default() }
    }

    /// The files that the page has asked for so far.
    pub fn reads(&self) -> Vec<Read> {
        run::reads()
    }

    /// Gives the value of the last statement if that is an expression, and otherwise `None`.
    pub fn block(&self, code: &Excerpt) -> Result<Value> {
        budget::refill();
        let statements = syntax::parse_block(code, &budget::limits()).inspect_err(|_| {
            let words = code.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            let variables = words.map(|word| self.globals.variable(&word.into()));
            variables.filter(|variable| variable.get().is_none()).for_each(|unset| unset.spoil());
        })?;
        run_statements(&self.globals, &statements, code)
    }

    /// The value of a fill, and its format spec.
    pub fn fill(&self, code: &Excerpt, spec: Option<&Excerpt>) -> Result<(Value, String)> {
        budget::refill();
        let limits = budget::limits();
        let run = |expr: &Expr| {
            let program = Program::of_expression(&self.globals, expr, Purpose::Value);
            record(&program, &code.text, Vec::new(), Ok).0
        };
        let value = run(&syntax::parse_expression(code, &limits)?)?;
        let Some(spec) = spec else { return Ok((value, String::new())) };
        Ok((value, run(&syntax::parse_format_spec(spec, &limits)?)?.to_text()?))
    }

    /// Runs a checked span's expression. `judge` runs before its evidence is closed.
    pub fn claim<T>(
        &self,
        code: &Excerpt,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        budget::refill();
        let expr = syntax::parse_expression(code, &budget::limits())?;
        self.run_claim(&Program::of_expression(&self.globals, &expr, Purpose::Claim), code, judge)
    }

    /// As [`Page::claim`], for a `check` block.
    pub fn check<T>(
        &self,
        code: &Excerpt,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        budget::refill();
        let statements = syntax::parse_block(code, &budget::limits())?;
        let last = statements.last();
        if !last.is_some_and(|last| matches!(last.kind, StmtKind::Expr(_))) {
            return Err(Fault::new("a `check` must end in an expression")
                .help("its last line is the formal statement: something true or false, or rows for a table")
                .at(last.map_or(code.whole(), |last| last.span)));
        }
        let scope = Rc::new(Globals::inside(&self.globals, bound_names(&statements)));
        let judged =
            self.run_claim(&Program::of_block(&scope, &statements, Purpose::Claim), code, judge);
        scope.clear();
        judged
    }

    fn run_claim<T>(
        &self,
        program: &Program,
        code: &Excerpt,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        let (judged, own) = record(program, &code.text, Vec::new(), judge);
        let judged = judged?;
        let mut evidence = own.evidence.clone();
        if let Some(flaw) = evidence.flaw.take() {
            return Err(flaw);
        }
        let mut roots = definition::current(program.globals());
        roots.extend(own.earlier.iter().cloned());
        let mut used = definition::closure(roots);
        used.retain(|definition| definition.order != own.order);
        for definition in &used {
            evidence.absorb(&definition.evidence);
            // Another claim's flaw has failed that claim.
            if let Some(flaw) = evidence.flaw.take().filter(|_| !definition.is_claim) {
                return Err(flaw.moved_to(code.whole(), "it rests on this"));
            }
        }
        let (earlier, nearest) = used.split_at(used.len().saturating_sub(NEAREST));
        let mut published = self.published.borrow_mut();
        let source = |definition: &Rc<Definition>| definition.source.clone();
        let definitions = Definitions {
            first_used: earlier.iter().filter(|d| published.insert(d.order)).map(source).collect(),
            earlier_count: earlier.len(),
            nearest: nearest.iter().map(source).collect(),
        };
        Ok((judged, Grounds { evidence, definitions }))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.globals.clear();
        import::forget_modules();
        definition::begin_page();
        run::end();
    }
}

/// Runs a program and `then` on its value, and files what they read, changed and used.
fn record<T>(
    program: &Program,
    source: &str,
    late: Vec<Rc<Variable>>,
    then: impl FnOnce(Value) -> Result<T>,
) -> (Result<T>, Rc<Definition>) {
    let earlier = definition::current(program.globals());
    let ((result, evidence), order) = definition::run_next(|| {
        run::gather(|| {
            let result = program.run().and_then(then);
            program.watches.iter().filter_map(|watch| watch.vacuity()).for_each(run::flaw);
            result
        })
    });
    let source = source.trim_end().into();
    (
        result,
        definition::file(Definition {
            order,
            is_claim: program.purpose == Purpose::Claim,
            source,
            evidence,
            earlier,
            late,
        }),
    )
}

/// Runs top-level statements, and files each under the names that it assigns.
pub(super) fn run_statements(
    globals: &Rc<Globals>,
    statements: &[Stmt],
    code: &Excerpt,
) -> Result<Value> {
    let mut last = Value::None;
    for (at, statement) in statements.iter().enumerate() {
        let alone = std::slice::from_ref(statement);
        let program = Program::of_block(globals, alone, Purpose::Value);
        let late =
            if defines_function(statement) { program.globals().to_vec() } else { Vec::new() };
        let (result, definition) = record(&program, code.text_at(statement.span), late, Ok);
        last = result.inspect_err(|_| {
            let unfinished = statements[at..].iter().flat_map(changed_names);
            unfinished.for_each(|name| globals.variable(&name).spoil());
        })?;
        if !matches!(statement.kind, StmtKind::Import { .. }) {
            for name in bound_names(alone) {
                globals.variable(&name).definition.replace(Some(definition.clone()));
            }
        }
    }
    Ok(last)
}

/// The names that a statement assigns, or plainly changes in place.
fn changed_names(statement: &Stmt) -> Vec<Name> {
    let block = std::slice::from_ref(statement);
    let mut names = bound_names(block);
    each_stmt(block, &mut |inner| match &inner.kind {
        StmtKind::Assign(targets, _) => names.extend(targets.iter().filter_map(container)),
        StmtKind::Update(target, ..) => names.extend(container(target)),
        StmtKind::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) if matches!(&callee.kind, ExprKind::Attribute(_, name) if CHANGERS.split(' ').any(|each| each == &**name)) =>
        {
            names.extend(container(callee));
        }
        _ => {}
    });
    names
}

const CHANGERS: &str =
    "add append clear discard extend insert pop remove reverse setdefault sort update";

/// The name at the root of `a[i].b`.
fn container(expr: &Expr) -> Option<Name> {
    match &expr.kind {
        ExprKind::Index(base, _) | ExprKind::Slice(base, _) | ExprKind::Attribute(base, _) => {
            base.as_name().cloned().or_else(|| container(base))
        }
        _ => None,
    }
}

fn defines_function(statement: &Stmt) -> bool {
    let mut found = matches!(statement.kind, StmtKind::Def { .. });
    statement.each_expr(&mut |expr| {
        expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Lambda(_)));
    });
    found
}

/// Evaluates an expression whose names mean what `names` says, or else the built-ins.
pub fn evaluate_with(expr: &Expr, names: &dyn Fn(&str) -> Option<Value>) -> Result<Value> {
    let globals = Rc::new(Globals::default());
    let program = Program::of_expression(&globals, expr, Purpose::Value);
    for variable in program.globals() {
        names(&variable.name).map_or(Ok(()), |value| variable.set(value))?;
    }
    program.run()
}
