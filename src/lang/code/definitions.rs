//! Compiles functions and classes.

use super::compiler::{Compiler, Setting};
use super::*;
use crate::lang::syntax::{Class, Expr, Function, ParameterKind, StmtKind, Var};

impl Compiler {
    pub fn define(
        &mut self,
        target: &Var,
        span: Span,
        decorators: &[Expr],
        make: impl FnOnce(&mut Self, Register),
    ) {
        self.span = span;
        let wrappers = self.operands(decorators);
        let to = self.temporary();
        make(self, to);
        if let Err(home) = self.locate(target) {
            self.rare(Rare::Retire(home), &[]);
        }
        for (decorator, callee) in decorators.iter().zip(wrappers).rev() {
            let arguments = self.list(&[to.into()]);
            let call = Op::Call { is_outcome: false, count: 1, to, callee, arguments };
            self.within(decorator.span, |this| this.emit(call));
        }
        self.store(target, to.into());
        self.emit(Op::Clear { register: to });
    }

    pub fn function(&mut self, to: Register, function: &Arc<Function>) {
        let scope = function.scope.get().expect("the tree is resolved");
        let setting =
            Setting { in_function: true, in_quantifier: false, is_drawn: false, ..self.setting };
        let mut inner = Self::new(setting, function.span);
        inner.code.captures = scope.captures.clone();
        for local in &scope.own {
            let register = inner.temporary();
            inner.local_name(local);
            inner.place(local, register);
        }
        let parameters = &function.parameters;
        inner.assigned.extend(scope.own.iter().take(parameters.len()).cloned());
        inner.block(&function.body);
        let is_plain = parameters.iter().all(|parameter| parameter.kind <= ParameterKind::Plain);
        inner.code.plain_arity = (is_plain && !function.is_generator).then_some(parameters.len());
        inner.code.is_generator = function.is_generator;
        inner.code.function = Some(function.clone());
        let defaults = self.operands(parameters.iter().flat_map(|parameter| &parameter.default));
        self.close_over(to, inner, &defaults);
    }

    /// Makes a function of the code that `inner` has written.
    pub fn close_over(&mut self, to: Register, inner: Self, defaults: &[Operand]) {
        let code = inner.finish();
        let home = |local| self.locate_local(local).expect_err("what is captured is shared");
        let captures = code.captures.iter().map(home).collect();
        self.code.children.push(code);
        let child = self.code.children.len() - 1;
        self.rare_into(to, Rare::Function { child, captures }, defaults);
    }

    pub fn class(&mut self, to: Register, class: &Class) {
        let own = &class.scope.get().expect("the tree is resolved").own;
        let mut operands = vec![match &class.base {
            Some(base) => self.operand(base),
            None => self.literal(Literal::None),
        }];
        self.declare(own, true);
        self.block(&class.body);
        for local in &own[1..] {
            operands.push(match self.locate_local(local) {
                Ok(register) => register.into(),
                Err(Home::Cell(register)) => register.into(),
                Err(_) => unreachable!("a class's names are its own"),
            });
        }
        let annotations = class.body.iter().filter_map(|statement| match &statement.kind {
            StmtKind::Annotated { target, annotation, .. } => {
                Some((target.as_var()?.name.clone(), annotation.clone()))
            }
            _ => None,
        });
        let members = own[1..].iter().map(|local| local.name().clone()).collect();
        let make =
            Rare::Class { name: class.name.clone(), members, annotations: annotations.collect() };
        self.rare_into(to, make, &operands);
        if let Err(home) = self.locate_local(&own[0]) {
            self.emit(Op::Store { home, from: to.into() });
        }
    }
}
