//! `def` and `class`.

use std::mem::replace;
use std::sync::Arc;

use super::parser::{Context, Parser, refuse};
use super::*;
use crate::base::diagnostic::Diagnostic;

impl<'a> Parser<'a> {
    pub fn definition(&mut self) -> Parsed<StmtKind> {
        let mut decorators = Vec::new();
        while self.eat("@") {
            decorators.push(self.expression()?);
            self.end_of_line()?;
        }
        if self.eat("class") {
            let class = self.class()?;
            return Ok(StmtKind::Class { target: Var::new(class.name.clone()), class, decorators });
        }
        let function = self.function()?;
        Ok(StmtKind::Def { target: Var::new(function.name.clone()), function, decorators })
    }

    fn function(&mut self) -> Parsed<Arc<Function>> {
        let start = self.span();
        self.expect("def")?;
        let span = self.span();
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.parameters(")")?;
        if self.eat("->") {
            self.annotation()?;
        }
        let inside = Context {
            in_function: true,
            class: self.context.class.clone(),
            receiver: parameters.first().map(|first| first.var.name.clone()),
            ..Context::default()
        };
        let outside = replace(&mut self.context, inside);
        let body = self.block();
        let is_generator = replace(&mut self.context, outside).has_yield;
        let source = self.source_since(start).into();
        let scope = Default::default();
        Ok(Arc::new(Function { name, span, source, parameters, body: body?, is_generator, scope }))
    }

    fn class(&mut self) -> Parsed<Box<Class>> {
        let name = self.name()?;
        let mut bases = if self.eat("(") { self.arguments()? } else { Vec::new() };
        // These say nothing but how the class is typed.
        bases.retain(|base| {
            !matches!(&base.value.kind, ExprKind::Index(generic, _)
                if generic.as_var().is_some_and(|var| &*var.name == "Generic"))
        });
        if let Some(other) = bases.iter().find(|base| base.kind != ArgumentKind::Positional) {
            self.report(*refuse(
                other.value.span,
                "a keyword after a class's name",
                "leave it out",
            ));
        } else if let Some(second) = bases.get(1) {
            self.report(*refuse(second.value.span, "a second base class", "inherit from one"));
        }
        let outside =
            replace(&mut self.context, Context { class: Some(name.clone()), ..Context::default() });
        let body = self.block();
        self.context = outside;
        let base = bases.into_iter().next().map(|base| base.value);
        Ok(Box::new(Class { name, base, body: body?, scope: Default::default() }))
    }

    /// Passes over an annotation, and gives its text. It is never run.
    pub fn annotation(&mut self) -> Parsed<&'a str> {
        let start = self.span();
        let first = self.at;
        let mut open = 0;
        loop {
            match self.text() {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" if open > 0 => open -= 1,
                ")" | "," | ":" | "=" | ";" if open == 0 => break,
                "" => break,
                _ => {}
            }
            self.advance();
        }
        if self.at == first { Err(self.unexpected("a type")) } else { Ok(self.source_since(start)) }
    }

    /// Takes `close` too.
    pub fn parameters(&mut self, close: &str) -> Parsed<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut named = ParameterKind::Plain;
        while !self.eat(close) {
            let start = self.span();
            let mut kind = named;
            if named == ParameterKind::Plain && self.eat("/") {
                parameters.iter_mut().for_each(|early| early.kind = ParameterKind::PositionOnly);
                self.separator(close)?;
                continue;
            } else if self.eat("**") {
                kind = ParameterKind::DoubleStar;
            } else if named == ParameterKind::Plain && self.eat("*") {
                (kind, named) = (ParameterKind::Star, ParameterKind::KeywordOnly);
                if self.eat(",") {
                    continue;
                }
            }
            let var = Var::new(self.name()?);
            if close == ")" && self.eat(":") {
                self.annotation()?;
            }
            let default =
                (kind == named && self.eat("=")).then(|| self.expression()).transpose()?;
            let parameter = Parameter { var, kind, default };
            if let Some(fault) = misplaced(&parameter, &parameters) {
                let message = format!("`{}` {fault}", parameter.var.name);
                return Err(Diagnostic::error(start, message).into());
            }
            parameters.push(parameter);
            self.separator(close)?;
        }
        Ok(parameters)
    }
}

fn misplaced(parameter: &Parameter, earlier: &[Parameter]) -> Option<&'static str> {
    let last = earlier.last()?;
    if earlier.iter().any(|other| other.var.name == parameter.var.name) {
        Some("names two parameters")
    } else if last.kind == ParameterKind::DoubleStar {
        Some("cannot follow a `**` parameter")
    } else {
        let needs_default = parameter.kind == ParameterKind::Plain && last.default.is_some();
        (needs_default && parameter.default.is_none())
            .then_some("needs a default, since the parameter before it has one")
    }
}
