//! The state of compiling one body of code: its registers, its tables and its costs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::lang::syntax::{Expr, ExprKind, Stmt, StmtKind, Var};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Value,
    /// It may discard no value.
    Claim,
    /// A standard module.
    Library,
}

/// What lies around the code being compiled.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub purpose: Purpose,
    pub in_function: bool,
    pub in_quantifier: bool,
    /// Whether it is what a call such as `next` draws from.
    pub is_drawn: bool,
}

/// What a `break`, `continue` or `return` has to leave.
pub(super) enum Enclosure {
    Loop { breaks: Vec<Label>, continues: Vec<Label> },
    Finally { back: Register, result: Register, entries: Vec<Label> },
    Handler { caught: Register },
}

pub(super) struct Compiler {
    pub code: Code,
    pub setting: Setting,
    pub enclosures: Vec<Enclosure>,
    /// The place of the ops being written.
    pub span: Span,
    /// The first free register.
    pub top: usize,
    /// The variables that surely have a value here.
    pub assigned: FxHashSet<Local>,
    /// The ops that nothing has paid for yet.
    pub unpaid: usize,
    registers: FxHashMap<Local, Register>,
    /// The registers that have held a variable.
    variables: FxHashSet<usize>,
    literals: FxHashMap<Literal, usize>,
    globals: FxHashMap<Name, u32>,
}

/// Code that gives the value of a closing expression, or `None`.
pub fn compile_block(statements: &[Stmt], span: Span, purpose: Purpose) -> Arc<Code> {
    let mut compiler = Compiler::new(Setting::top(purpose), span);
    match statements {
        [before @ .., Stmt { kind: StmtKind::Expr(last), .. }] => {
            compiler.block(before);
            compiler.ending(last);
        }
        _ => compiler.block(statements),
    }
    compiler.finish()
}

pub fn compile_expression(expr: &Expr, purpose: Purpose) -> Arc<Code> {
    let mut compiler = Compiler::new(Setting::top(purpose), expr.span);
    compiler.ending(expr);
    compiler.finish()
}

/// Code for one expression out of a larger piece. It captures the variables around it.
pub fn compile_part(expr: &Expr) -> Arc<Code> {
    let setting = Setting { in_function: true, ..Setting::top(Purpose::Value) };
    let mut compiler = Compiler::new(setting, expr.span);
    compiler.code.captures = expr.free_vars().iter().filter_map(|v| v.local().cloned()).collect();
    compiler.ending(expr);
    compiler.finish()
}

impl Setting {
    fn top(purpose: Purpose) -> Self {
        Self { purpose, in_function: false, in_quantifier: false, is_drawn: false }
    }
}

impl Compiler {
    pub fn new(setting: Setting, span: Span) -> Self {
        Self {
            code: Code { is_library: setting.purpose == Purpose::Library, ..Code::default() },
            setting,
            enclosures: Vec::new(),
            span,
            top: 0,
            assigned: FxHashSet::default(),
            unpaid: 0,
            registers: FxHashMap::default(),
            variables: FxHashSet::default(),
            literals: FxHashMap::default(),
            globals: FxHashMap::default(),
        }
    }

    /// Ends the code in a `Return`, so that the machine can never run off its end.
    pub fn finish(mut self) -> Arc<Code> {
        let from = self.literal(Literal::None);
        self.emit(Op::Return { from });
        self.code.cost = self.unpaid + 2;
        Arc::new(self.code)
    }

    /// A claim that ends in a comparison keeps its sides, so that the author hears what they were.
    fn ending(&mut self, expr: &Expr) {
        self.span = expr.span;
        let from = match &expr.kind {
            ExprKind::Compare(left, rest)
                if let ([(op, right)], Purpose::Claim) = (&rest[..], self.setting.purpose) =>
            {
                let sides = [self.operand(left), self.operand(right)];
                self.rare(Rare::Conclude(*op), &sides).into()
            }
            _ => self.outcome(expr),
        };
        self.emit(Op::Return { from });
    }

    pub fn here(&self) -> Label {
        self.code.ops.len() as Label
    }

    pub fn emit(&mut self, op: Op) -> Label {
        self.unpaid += 1;
        self.code.ops.push(op);
        self.code.spans.push(self.span);
        self.here() - 1
    }

    /// Writes ops at `span`, and frees the registers that they took.
    pub fn within<T>(&mut self, span: Span, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let top = self.top;
        let result = write(self);
        self.span = outer;
        self.top = top;
        result
    }

    pub fn with_setting<T>(&mut self, setting: Setting, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.setting, setting);
        let result = write(self);
        self.setting = outer;
        result
    }

    /// Writes ops that may not run, so that what they assign stays in doubt. Gives their cost too.
    pub fn perhaps<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, usize) {
        let assigned = self.assigned.clone();
        let unpaid = std::mem::take(&mut self.unpaid);
        let result = write(self);
        self.assigned = assigned;
        (result, std::mem::replace(&mut self.unpaid, unpaid))
    }

    /// Writes a branch, and gives the variables that surely have a value at its end. A long one
    /// pays when it is taken, and a short one costs half either way.
    pub fn branch(&mut self, block: &[Stmt]) -> FxHashSet<Local> {
        let is_long = block.len() > 3 || block.iter().any(|each| !each.blocks().is_empty());
        let toll = is_long.then(|| self.emit(Op::Spend { cost: 0 }));
        let (assigned, cost) = self.perhaps(|this| {
            this.block(block);
            this.assigned.clone()
        });
        match toll {
            Some(toll) => self.code.ops[toll as usize] = Op::Spend { cost: cost as u32 },
            None => self.unpaid += cost.div_ceil(2),
        }
        assigned
    }

    /// Makes these jumps go to the next op.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = Label>) {
        let here = self.here();
        for jump in jumps {
            match &mut self.code.ops[jump as usize] {
                Op::Jump { target }
                | Op::JumpIf { target, .. }
                | Op::JumpOrder { target, .. }
                | Op::JumpEqual { target, .. }
                | Op::JumpIn { target, .. }
                | Op::JumpNone { target, .. }
                | Op::ShortCircuit { target, .. }
                | Op::Cleanup { target, .. }
                | Op::Case { undecided: target, .. } => *target = here,
                other => unreachable!("{other:?} is no jump"),
            }
        }
    }

    pub fn jump(&mut self) -> Label {
        self.emit(Op::Jump { target: 0 })
    }

    /// Takes `count` registers in a row.
    pub fn reserve(&mut self, count: usize) -> Register {
        self.top += count;
        self.code.registers = self.code.registers.max(self.top);
        Register::at(self.top - count)
    }

    pub fn temporary(&mut self) -> Register {
        self.reserve(1)
    }

    /// Gives a variable its register. What that holds becomes its value.
    pub fn place(&mut self, local: &Local, register: Register) {
        self.registers.insert(local.clone(), register);
        self.variables.insert(register.index());
        self.assigned.remove(local);
        if local.is_shared() {
            let name = self.local_name(local);
            self.emit(Op::Share { register, name });
        }
    }

    /// Gives the variables of a class or a comprehension registers with no value.
    pub fn declare(&mut self, locals: &[Local], needs_clearing: bool) {
        for local in locals {
            let register = self.temporary();
            if needs_clearing || local.is_shared() {
                self.emit(Op::Clear { register });
            }
            self.place(local, register);
        }
    }

    pub fn holds_variable(&self, register: Register) -> bool {
        self.variables.contains(&register.index())
    }

    pub fn local_name(&mut self, local: &Local) -> u32 {
        self.code.locals.push(local.name().clone());
        self.code.locals.len() as u32 - 1
    }

    pub fn locate_local(&self, local: &Local) -> Result<Register, Home> {
        match self.registers.get(local) {
            Some(&register) if local.is_shared() => Err(Home::Cell(register)),
            Some(&register) => Ok(register),
            None => {
                let at = self.code.captures.iter().position(|captured| captured == local);
                Err(Home::Captured(at.expect("what is not local is captured") as u32))
            }
        }
    }

    /// The variable's own register, or else its home.
    pub fn locate(&mut self, var: &Var) -> Result<Register, Home> {
        match var.local() {
            Some(local) => self.locate_local(local),
            None => Err(Home::Global(self.global(&var.name))),
        }
    }

    pub fn global(&mut self, name: &Name) -> u32 {
        *self.globals.entry(name.clone()).or_insert_with(|| {
            self.code.globals.push(name.clone());
            self.code.globals.len() as u32 - 1
        })
    }

    pub fn literal(&mut self, literal: Literal) -> Operand {
        Operand::literal(*self.literals.entry(literal).or_insert_with_key(|literal| {
            self.code.literals.push(literal.clone());
            self.code.literals.len() - 1
        }))
    }

    pub fn attribute(&mut self, name: &Name) -> u32 {
        self.code.attributes.push(name.clone());
        self.code.attributes.len() as u32 - 1
    }

    pub fn list(&mut self, operands: &[Operand]) -> Operands {
        self.code.operands.extend_from_slice(operands);
        (self.code.operands.len() - operands.len()) as Operands
    }

    pub fn rare_into(&mut self, to: Register, what: Rare, operands: &[Operand]) {
        let (what, operands) = match u16::try_from(operands.len()) {
            Ok(_) => (what, operands),
            Err(_) => (Rare::Fail("this has too many parts", self.span), &[][..]),
        };
        self.code.rare.push(what);
        let what = self.code.rare.len() as u32 - 1;
        let count = operands.len() as u16;
        let operands = self.list(operands);
        self.unpaid += 4 + usize::from(count);
        self.emit(Op::Rare { count, to, what, operands });
    }

    pub fn rare(&mut self, what: Rare, operands: &[Operand]) -> Register {
        let to = self.temporary();
        self.rare_into(to, what, operands);
        to
    }
}
