//! Runs the directives of one page.

use std::rc::Rc;
use std::sync::Arc;

use super::{Engine, Grounds, Session};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::Excerpt;
use crate::lang::code::{Code, DOMAINS, Purpose, compile_block, compile_expression};
use crate::lang::resolve;
use crate::lang::syntax::{Expr, ExprKind, Member, Stmt, StmtKind, Var, bound_vars, each_stmt};
use crate::lang::value::{Handle, Namespace, Value, Variable};

/// A thread holds one at a time, and needs a stack of [`meter::stack_size`].
pub struct Page {
    pub engine: Rc<Engine>,
    names: Rc<Namespace>,
}

impl Page {
    pub fn new(session: &Session, path: &str) -> Self {
        Self { engine: Engine::open(session, Some(path)), names: Rc::default() }
    }

    /// A name that the page has assigned, or would have but for an error.
    pub fn own_variable(&self, name: &str) -> Option<Handle<Variable>> {
        let variable = self.engine.variable(&self.names, &name.into());
        (variable.is_assigned() || variable.is_spoilt()).then_some(variable)
    }

    /// Whether a name of the page is only the built-in of that name, imported.
    pub fn holds_built_in(&self, variable: &Variable) -> bool {
        let built_in = self.engine.library().lookup(&self.engine, &variable.name);
        built_in
            .zip(variable.peek())
            .is_some_and(|(built_in, value)| built_in.is(&value).unwrap_or(false))
    }

    /// A new name for a built-in whose own name the page has taken.
    pub fn alias_built_in(&self, name: &str) -> String {
        let mut alias = format!("built_in_{name}");
        while self.names.find_assigned(&alias).is_some() {
            alias.push('_');
        }
        self.names
            .variable(&alias.as_str().into(), || self.engine.library().lookup(&self.engine, name));
        alias
    }

    /// Runs a block, and `display` on its value: that of its last statement if that is an
    /// expression, and otherwise `None`.
    pub fn show<T>(&self, code: &Excerpt, display: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        meter::refill();
        let statements = self.engine.read_block(code, &self.names)?;
        let value = self.engine.run_statements(&statements, code, &self.names)?;
        Ok(self.engine.record(&code.text, Purpose::Value, || display(value))?.0)
    }

    /// Runs `show` on the value of a fill, and its format spec.
    pub fn fill<T>(
        &self,
        code: &Excerpt,
        spec: Option<&Excerpt>,
        show: impl FnOnce(Value, &str) -> Result<T>,
    ) -> Result<T> {
        meter::refill();
        let limits = meter::limits();
        let run = |expr: Expr| {
            self.engine.run_code(&compile_expression(&expr, Purpose::Value), &self.names)
        };
        let filled = self.engine.record(&code.text, Purpose::Value, || {
            let value = run(resolve::expression(code, &limits)?)?;
            let spec = spec.map(|spec| run(resolve::format_spec(spec, &limits)?)?.to_text());
            show(value, &spec.transpose()?.unwrap_or_default())
        });
        Ok(filled?.0)
    }

    /// Runs a checked span's expression. `judge` runs before its evidence is closed.
    pub fn claim<T>(
        &self,
        code: &Excerpt,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        meter::refill();
        let expr = resolve::expression(code, &meter::limits())?;
        let own = expr.free_vars().into_iter().filter(|var| expr.assigns(var)).collect();
        self.judge(code, own, &compile_expression(&expr, Purpose::Claim), judge)
    }

    /// As [`Page::claim`], for a `check` block.
    pub fn check<T>(
        &self,
        code: &Excerpt,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        meter::refill();
        let (statements, errors) = resolve::block(code, &meter::limits());
        errors.map_or(Ok(()), Err)?;
        let last = statements.last();
        if !last.is_some_and(|last| matches!(last.kind, StmtKind::Expr(_))) {
            return Err(Fault::new("a `check` must end in an expression")
                .help("its last line is the formal statement: something true or false, or rows for a table")
                .at(last.map_or(code.whole(), |last| last.span)));
        }
        let compiled = compile_block(&statements, code.whole(), Purpose::Claim);
        self.judge(code, bound_vars(&statements), &compiled, judge)
    }

    /// What a claim assigns is its own.
    fn judge<T>(
        &self,
        code: &Excerpt,
        own: Vec<&Var>,
        compiled: &Arc<Code>,
        judge: impl FnOnce(Value) -> Result<T>,
    ) -> Result<(T, Grounds)> {
        let own = own.into_iter().map(|var| self.engine.variable(&self.names, &var.name));
        let names = Rc::new(Namespace::inside(&self.names, own));
        let judged = self.engine.record(&code.text, Purpose::Claim, || {
            let value = self.engine.run_code(compiled, &names)?;
            let is_tested = matches!(&value, Value::Truth(truth) if truth.is_tested());
            Ok((judge(value)?, is_tested))
        });
        names.clear();
        let ((judged, is_tested), claim) = judged?;
        Ok((judged, self.engine.history.borrow_mut().grounds(claim, code.whole(), is_tested)?))
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.names.clear();
        self.engine.close();
    }
}

impl Engine {
    /// Reads a block. If it cannot be read, nothing that it might have defined is missed later.
    pub(super) fn read_block(&self, code: &Excerpt, names: &Namespace) -> Result<Vec<Stmt>> {
        let (statements, errors) = resolve::block(code, &meter::limits());
        let Some(errors) = errors else { return Ok(statements) };
        let fault = self.with_refusals(errors, &statements, names);
        let words = code.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let variables = words.map(|word| self.variable(names, &word.into()));
        variables.filter(|variable| variable.peek().is_none()).for_each(|unset| unset.spoil());
        self.spoil(&statements, names);
        Err(fault)
    }

    /// Runs top-level statements, each as a piece of the page's history.
    pub(super) fn run_statements(
        &self,
        statements: &[Stmt],
        code: &Excerpt,
        names: &Rc<Namespace>,
    ) -> Result<Value> {
        let mut last = Value::None;
        for (at, statement) in statements.iter().enumerate() {
            let compiled =
                compile_block(std::slice::from_ref(statement), statement.span, Purpose::Value);
            match self.record(code.text_at(statement.span), Purpose::Value, || {
                self.run_code(&compiled, names)
            }) {
                Ok((value, _)) => last = value,
                Err(fault) => {
                    let fault = self.with_refusals(fault, statements, names);
                    self.spoil(&statements[at..], names);
                    return Err(fault);
                }
            }
        }
        Ok(last)
    }

    /// Adds each module and each name in a failed block that is refused, so that one run tells all.
    fn with_refusals(&self, fault: Fault, statements: &[Stmt], names: &Namespace) -> Fault {
        let bound = bound_vars(statements);
        let mut refusals = Vec::new();
        let mut visit = |statement: &Stmt| {
            if let StmtKind::Import(imports) = &statement.kind {
                refusals.extend(imports.iter().filter_map(|import| self.refused_import(import)));
            }
            statement.each_expr(&mut |expr| {
                expr.walk(&mut |part| {
                    let is_free = |name: &&str| {
                        !DOMAINS.contains(name)
                            && names.find_assigned(name).is_none()
                            && bound.iter().all(|var| *var.name != **name)
                    };
                    let refusal = part
                        .as_global()
                        .filter(is_free)
                        .and_then(|name| self.library().refusal(name));
                    refusals.extend(refusal.map(|refusal| refusal.at(part.span)));
                });
            });
        };
        statements.iter().for_each(|statement| statement.walk(&mut visit));
        let mut said = vec![fault.message().to_owned()];
        refusals.retain(|refusal| {
            let is_new = said.iter().all(|message| message != refusal.message());
            said.push(refusal.message().into());
            is_new
        });
        refusals.into_iter().fold(fault, Fault::and)
    }

    /// Takes away the names that these statements would have assigned, or plainly changed.
    fn spoil(&self, unfinished: &[Stmt], names: &Namespace) {
        const CHANGERS: &str =
            "add append clear discard extend insert pop remove reverse setdefault sort update";
        let mut changed = bound_vars(unfinished);
        each_stmt(unfinished, &mut |statement| match &statement.kind {
            StmtKind::Assign(targets, _) => changed.extend(targets.iter().filter_map(container)),
            StmtKind::Update(target, ..) => changed.extend(container(target)),
            StmtKind::Expr(Expr { kind: ExprKind::Call(callee, _), .. })
                if let ExprKind::Attribute(_, name) = &callee.kind
                    && CHANGERS.split(' ').any(|each| each == &**name) =>
            {
                changed.extend(container(callee));
            }
            StmtKind::Import(imports)
                if imports.iter().any(|each| matches!(each.member, Member::All)) =>
            {
                names.is_clouded.set(true)
            }
            _ => {}
        });
        changed.into_iter().for_each(|var| self.variable(names, &var.name).spoil());
    }
}

/// The name at the root of `a[i].b`.
fn container(expr: &Expr) -> Option<&Var> {
    match &expr.kind {
        ExprKind::Index(base, _) | ExprKind::Slice(base, _) | ExprKind::Attribute(base, _) => {
            base.as_var().or_else(|| container(base))
        }
        _ => None,
    }
}
