//! Compiles `match`.

use super::compiler::Compiler;
use super::*;
use crate::lang::syntax::{Case, CompareOp, Expr, ExprKind, Pattern, Var};

/// The register in which each name's value waits until the whole pattern has matched.
type Captures<'a> = [(&'a Var, Register)];

impl Compiler {
    pub fn selection(&mut self, subject: &Expr, cases: &[Case]) {
        let subject = self.operand(subject);
        let subject = self.copy(subject);
        let mut ends = Vec::new();
        for Case { pattern, guard, body } in cases {
            let assigned = self.assigned.clone();
            let mut fails = self.within(self.span, |this| {
                // A pattern that fails half way must leave its names as they were.
                let captures = Vec::from_iter(
                    captured(pattern).into_iter().map(|var| (var, this.temporary())),
                );
                let fails = this.pattern(pattern, subject, &captures);
                captures.iter().for_each(|(var, held)| this.store(var, (*held).into()));
                fails
            });
            fails.extend(guard.iter().flat_map(|guard| self.jump_if(guard, false)));
            self.branch(body);
            self.assigned = assigned;
            ends.push(self.jump());
            self.land(fails);
        }
        self.land(ends);
    }

    /// Gives the jumps that are taken if it does not match.
    fn pattern(&mut self, pattern: &Pattern, subject: Operand, captures: &Captures) -> Vec<Label> {
        self.within(self.span, |this| match pattern {
            Pattern::Anything => Vec::new(),
            Pattern::Value(value) => {
                let is_singleton = matches!(value.kind, ExprKind::None | ExprKind::Bool(_));
                let op = if is_singleton { CompareOp::Is } else { CompareOp::Eq };
                let value = this.operand(value);
                vec![this.compare(op, [subject, value], false, false)]
            }
            Pattern::Bind(inner, var) => {
                let fails = this.pattern(inner, subject, captures);
                this.capture(var, subject, captures);
                fails
            }
            Pattern::Or(choices) => {
                let names =
                    |choice| Vec::from_iter(captured(choice).into_iter().map(|var| &var.name));
                if choices.iter().any(|choice| names(choice) != names(pattern)) {
                    this.rare(
                        Rare::Fail("each side of `|` must capture the same names", this.span),
                        &[],
                    );
                }
                let mut matches = Vec::new();
                for choice in choices {
                    let fails = this.pattern(choice, subject, captures);
                    matches.push(this.jump());
                    this.land(fails);
                }
                let fails = this.jump();
                this.land(matches);
                vec![fails]
            }
            Pattern::Sequence { items, rest } => {
                let what = Rare::MatchSequence { star: *rest, count: items.len() };
                this.parts(what, &[subject], items.iter().collect(), items.len(), captures).0
            }
            Pattern::Mapping { entries, rest } => {
                let keys = this.operands(entries.iter().map(|(key, _)| key));
                let values = entries.iter().map(|(_, value)| value).collect();
                let operands = [vec![subject], keys].concat();
                let (fails, first) =
                    this.parts(Rare::MatchMapping, &operands, values, entries.len() + 1, captures);
                rest.iter().for_each(|rest| {
                    this.capture(rest, first.plus(entries.len() as u32).into(), captures)
                });
                fails
            }
            Pattern::Instance { class, parts } => {
                let class = this.operand(class);
                let what =
                    Rare::MatchInstance(parts.iter().map(|(name, _)| name.clone()).collect());
                this.parts(
                    what,
                    &[subject, class],
                    parts.iter().map(|(_, part)| part).collect(),
                    parts.len(),
                    captures,
                )
                .0
            }
        })
    }

    fn capture(&mut self, var: &Var, from: Operand, captures: &Captures) {
        let held = captures.iter().find(|(known, _)| known.name == var.name);
        self.emit(Op::Move { to: held.expect("each name has its register").1, from });
    }

    /// Has `what` take the subject apart into `count` registers, and matches the first of those.
    fn parts(
        &mut self,
        what: Rare,
        operands: &[Operand],
        patterns: Vec<&Pattern>,
        count: usize,
        captures: &Captures,
    ) -> (Vec<Label>, Register) {
        let from = self.rare(what, operands).into();
        let mut fails = vec![self.emit(Op::JumpNone { when: true, test: from, target: 0 })];
        let first = self.reserve(count);
        let registers = Vec::from_iter((0..count as u32).map(|at| first.plus(at).into()));
        let into = self.list(&registers);
        self.emit(Op::Unpack { from, into, count: count as u32 });
        for (pattern, part) in patterns.into_iter().zip(registers) {
            fails.extend(self.pattern(pattern, part, captures));
        }
        (fails, first)
    }
}

/// The names that a pattern captures, once each and in order.
fn captured(pattern: &Pattern) -> Vec<&Var> {
    let mut names = Vec::new();
    pattern.walk(&mut |part| {
        if let Pattern::Bind(_, var) | Pattern::Mapping { rest: Some(var), .. } = part {
            names.push(var);
        }
    });
    names.sort_by_key(|var| &var.name);
    names.dedup_by_key(|var| var.name.clone());
    names
}
