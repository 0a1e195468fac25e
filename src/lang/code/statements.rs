//! Compiles statements.

use super::compiler::{Compiler, Enclosure};
use super::*;
use crate::lang::syntax::{Expr, Stmt, StmtKind};

impl Compiler {
    pub fn block(&mut self, block: &[Stmt]) {
        for statement in block {
            self.within(statement.span, |this| this.statement(statement));
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(value) => {
                let operand = self.operand(value);
                if self.setting.purpose == Purpose::Claim && !self.setting.in_function {
                    self.rare(Rare::RefuseDiscarded, &[operand]);
                }
            }
            StmtKind::Assign(targets, value) => self.assignment(targets, value),
            StmtKind::Annotated { target, value: Some(value), .. } => {
                self.assignment(std::slice::from_ref(target), value);
            }
            StmtKind::Update(target, op, value) => self.update(target, *op, value),
            StmtKind::Delete(target) => self.delete(target),
            StmtKind::Def { target, function, decorators } => {
                self.define(target, function.span, decorators, |this, to| {
                    this.function(to, function)
                });
            }
            StmtKind::Class { target, class, decorators } => {
                self.define(target, statement.span, decorators, |this, to| this.class(to, class));
            }
            StmtKind::Return(value) => self.leave_function(value.as_ref()),
            StmtKind::If { branches, otherwise } => self.conditional(branches, otherwise),
            StmtKind::For { target, source, body, otherwise } => {
                let breaks = self.for_loop(target, source, |this| this.loop_body(body));
                self.branch(otherwise);
                self.land(breaks);
            }
            StmtKind::While { test, body, otherwise } => {
                let start = self.here();
                let ((ends, breaks), cost) =
                    self.perhaps(|this| (this.jump_if(test, false), this.loop_body(body)));
                let repeat = Op::Repeat { cost: cost as u32 + 1, target: start };
                self.within(test.span, |this| this.emit(repeat));
                self.land(ends);
                self.branch(otherwise);
                self.land(breaks);
            }
            StmtKind::Try { body, handlers, otherwise, cleanup } => {
                self.finally(cleanup, |this| this.attempt(body, handlers, otherwise));
            }
            StmtKind::Match { subject, cases } => self.selection(subject, cases),
            StmtKind::Assert(test, message) => {
                let holds = self.jump_if(test, true);
                let message = self.operands(message);
                self.rare(Rare::FailAssertion, &message);
                self.land(holds);
            }
            StmtKind::Raise(exception) => {
                let handled = self.enclosures.iter().rev().find_map(|around| match around {
                    Enclosure::Handler { caught } => Some(Operand::from(*caught)),
                    _ => None,
                });
                let raised = exception.as_ref().map(|each| self.operand(each)).or(handled);
                self.rare(Rare::Raise, raised.as_slice());
            }
            StmtKind::Import(imports) => imports.iter().for_each(|import| self.import(import)),
            StmtKind::Break | StmtKind::Continue => {
                let is_loop = |around: &Enclosure| matches!(around, Enclosure::Loop { .. });
                // A loop whose head had an error is missing, but then the code never runs.
                let Some(depth) = self.enclosures.iter().rposition(is_loop) else { return };
                self.clean_up(depth);
                let jump = self.jump();
                if let Enclosure::Loop { breaks, continues } = &mut self.enclosures[depth] {
                    if matches!(statement.kind, StmtKind::Break) { breaks } else { continues }
                        .push(jump);
                }
            }
            StmtKind::Annotated { .. }
            | StmtKind::Global(_)
            | StmtKind::Nonlocal(_)
            | StmtKind::Pass => {}
        }
    }

    /// Gives the jumps of its `break`s.
    fn loop_body(&mut self, body: &[Stmt]) -> Vec<Label> {
        self.enclosures.push(Enclosure::Loop { breaks: Vec::new(), continues: Vec::new() });
        self.block(body);
        let Some(Enclosure::Loop { breaks, continues }) = self.enclosures.pop() else {
            unreachable!("each enclosure is left in its turn")
        };
        self.land(continues);
        breaks
    }

    fn conditional(&mut self, branches: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) {
        let mut ends = Vec::new();
        let mut outcomes = Vec::new();
        for (at, (test, body)) in branches.iter().enumerate() {
            let fails = self.jump_if(test, false);
            let assigned = self.branch(body);
            if !leaves(body) {
                outcomes.push(assigned);
                if at + 1 < branches.len() || !otherwise.is_empty() {
                    ends.push(self.jump());
                }
            }
            self.land(fails);
        }
        let assigned = self.branch(otherwise);
        outcomes.extend((!leaves(otherwise)).then_some(assigned));
        self.land(ends);
        if let Some(common) = outcomes.into_iter().reduce(|a, b| &a & &b) {
            self.assigned = common;
        }
    }

    fn leave_function(&mut self, value: Option<&Expr>) {
        let mut from = match value {
            Some(value) => self.outcome(value),
            None => self.literal(Literal::None),
        };
        let outermost = self.enclosures.iter().find_map(|around| match around {
            Enclosure::Finally { result, .. } => Some(*result),
            _ => None,
        });
        if let Some(to) = outermost {
            self.emit(Op::Move { to, from });
            self.clean_up(0);
            from = to.into();
        }
        self.emit(Op::Return { from });
    }

    /// Runs the `finally` blocks from here out to the enclosure at `depth`.
    fn clean_up(&mut self, depth: usize) {
        for at in (depth..self.enclosures.len()).rev() {
            let here = self.here();
            if let Enclosure::Finally { back, entries, .. } = &mut self.enclosures[at] {
                entries.push(here);
                let back = *back;
                self.emit(Op::Cleanup { back, target: 0 });
            }
        }
    }

    /// Writes ops, and a handler for them at the op after a jump. Gives that jump.
    fn guarded(
        &mut self,
        caught: Register,
        body: impl FnOnce(&mut Self),
        then: impl FnOnce(&mut Self),
    ) -> Label {
        let start = self.here();
        let assigned = self.assigned.clone();
        body(self);
        let covers = start..self.here();
        then(self);
        self.assigned = assigned;
        let done = self.jump();
        self.code.handlers.push(Handler { covers, target: self.here(), caught });
        done
    }

    fn finally(&mut self, cleanup: &[Stmt], body: impl FnOnce(&mut Self)) {
        if cleanup.is_empty() {
            return body(self);
        }
        let (back, result, caught) = (self.temporary(), self.temporary(), self.temporary());
        let depth = self.enclosures.len();
        self.enclosures.push(Enclosure::Finally { back, result, entries: Vec::new() });
        let done = self.guarded(caught, body, |this| this.clean_up(depth));
        self.clean_up(depth);
        self.rare(Rare::Raise, &[caught.into()]);
        if let Some(Enclosure::Finally { entries, .. }) = self.enclosures.pop() {
            self.land(entries);
        }
        self.block(cleanup);
        self.emit(Op::Resume { back });
        self.land([done]);
    }

    fn attempt(&mut self, body: &[Stmt], handlers: &[syntax::Handler], otherwise: &[Stmt]) {
        if handlers.is_empty() {
            return self.block(body);
        }
        let caught = self.temporary();
        let mut ends =
            vec![self.guarded(caught, |this| this.block(body), |this| this.block(otherwise))];
        for syntax::Handler { class, target, body } in handlers {
            let passes = class.as_ref().map(|class| {
                self.within(class.span, |this| {
                    let class = this.operand(class);
                    let test = this.rare(Rare::IsCaught, &[caught.into(), class]).into();
                    this.emit(Op::JumpIf { when: false, lazy: Lazy::Refused, test, target: 0 })
                })
            });
            if let Some(target) = target {
                let exception = self.rare(Rare::Exception, &[caught.into()]);
                self.store(target, exception.into());
            }
            self.enclosures.push(Enclosure::Handler { caught });
            self.branch(body);
            self.enclosures.pop();
            target.iter().for_each(|target| self.forget(target));
            ends.push(self.jump());
            self.land(passes);
        }
        self.rare(Rare::Raise, &[caught.into()]);
        self.land(ends);
    }

    fn import(&mut self, import: &syntax::Import) {
        let span =
            if let syntax::Member::Named(_, span) = import.member { span } else { import.span };
        self.within(span, |this| {
            let is_open = !this.setting.in_function && this.setting.purpose != Purpose::Claim;
            let what = match import.target {
                None if !is_open => Rare::Fail("name what to import here, in place of `*`", span),
                _ => Rare::Import(import.module.clone(), import.member.clone()),
            };
            let value = this.rare(what, &[]);
            import.target.iter().for_each(|target| this.store(target, value.into()));
        });
    }
}

/// Whether a block never gets to its end.
fn leaves(block: &[Stmt]) -> bool {
    block.last().is_some_and(|last| {
        matches!(
            last.kind,
            StmtKind::Return(_) | StmtKind::Raise(_) | StmtKind::Break | StmtKind::Continue
        )
    })
}
