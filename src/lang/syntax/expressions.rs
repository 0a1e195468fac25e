//! Expressions, from the loosest operator to the tightest.

use std::sync::Arc;

use super::lexer::Kind;
use super::parser::{Context, Parser};
use super::statements::check_target;
use super::*;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

/// A generator handed straight to one of these cannot outlive the call, so it needs no frame.
const CONSUMERS: &[&str] =
    &["all", "any", "sum", "min", "max", "tuple", "list", "set", "frozenset", "sorted", "dict"];

impl Parser<'_> {
    /// One expression, or a tuple without brackets.
    pub fn expression_list(&mut self) -> Parsed<Expr> {
        self.bare_tuple(Self::expression)
    }

    /// What may stand alone on a line or after `=`.
    pub fn value_or_yield(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if !self.eat("yield") {
            return self.expression_list();
        }
        if !self.context.in_function {
            return Err(Diagnostic::error(start, "`yield` outside a function").into());
        }
        self.context.has_yield = true;
        let kind = if self.eat("from") {
            ExprKind::YieldFrom(self.expression()?.into())
        } else if ["", ";", ")"].contains(&self.text()) {
            ExprKind::Yield(self.node(start, ExprKind::None)?.into())
        } else {
            ExprKind::Yield(self.expression_list()?.into())
        };
        self.finish(start, kind)
    }

    /// What stands between `for` and `in`.
    pub fn loop_target(&mut self) -> Parsed<Expr> {
        let target = self.bare_tuple(|parser| parser.nested(|parser| parser.binary(1)))?;
        check_target(&target)?;
        Ok(target)
    }

    fn bare_tuple(&mut self, item: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let start = self.span();
        let first = self.starred(item)?;
        if self.text() != "," {
            return unstarred(first);
        }
        let mut items = vec![first];
        while self.eat(",") && !["", "=", "in", ":", ";", "]"].contains(&self.text()) {
            items.push(self.starred(item)?);
        }
        self.finish(start, ExprKind::Tuple(items))
    }

    fn starred(&mut self, item: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let start = self.span();
        if !self.eat("*") {
            return item(self);
        }
        let inner = item(self)?;
        self.finish(start, ExprKind::Starred(inner.into()))
    }

    pub fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let start = parser.span();
            if parser.eat("lambda") {
                return parser.lambda(start);
            }
            if parser.text_ahead(1) == ":=" {
                let name = Var::new(parser.name()?);
                parser.advance();
                let value = parser.expression()?;
                return parser.finish(start, ExprKind::Named(name, value.into()));
            }
            let then = parser.disjunction()?;
            if !parser.eat("if") {
                return Ok(then);
            }
            let test = parser.disjunction()?.into();
            parser.expect("else")?;
            let otherwise = parser.expression()?.into();
            parser.finish(start, ExprKind::Conditional { test, then: then.into(), otherwise })
        })
    }

    fn lambda(&mut self, start: Span) -> Parsed<Expr> {
        let parameters = self.parameters(":")?;
        let inside = Context { in_function: false, ..self.context.clone() };
        let outside = std::mem::replace(&mut self.context, inside);
        let value = self.expression();
        self.context = outside;
        let value = value?;
        let function = Function {
            name: "<lambda>".into(),
            span: self.since(start),
            source: self.source_since(start).into(),
            parameters,
            body: vec![Stmt { span: value.span, kind: StmtKind::Return(Some(value)) }],
            is_generator: false,
            scope: Default::default(),
        };
        self.finish(start, ExprKind::Lambda(Arc::new(function)))
    }

    fn disjunction(&mut self) -> Parsed<Expr> {
        self.chain("or", ExprKind::Or, |parser| parser.chain("and", ExprKind::And, Self::negation))
    }

    fn chain(
        &mut self,
        word: &str,
        join: fn(Box<Expr>, Box<Expr>) -> ExprKind,
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let start = self.span();
        let mut left = operand(self)?;
        while self.eat(word) {
            let right = operand(self)?;
            left = self.finish(start, join(left.into(), right.into()))?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if self.eat("not") {
            let operand = self.nested(Self::negation)?;
            return self.finish(start, ExprKind::Not(operand.into()));
        }
        let first = self.binary(1)?;
        let mut rest = Vec::new();
        while let Some(op) = self.comparison_operator() {
            rest.push((op, self.binary(1)?));
        }
        if rest.is_empty() {
            Ok(first)
        } else {
            self.finish(start, ExprKind::Compare(first.into(), rest))
        }
    }

    fn comparison_operator(&mut self) -> Option<CompareOp> {
        let (op, words) = match (self.text(), self.text_ahead(1)) {
            ("==", _) => (CompareOp::Eq, 1),
            ("!=", _) => (CompareOp::Ne, 1),
            ("<", _) => (CompareOp::Lt, 1),
            ("<=", _) => (CompareOp::Le, 1),
            (">", _) => (CompareOp::Gt, 1),
            (">=", _) => (CompareOp::Ge, 1),
            ("in", _) => (CompareOp::In, 1),
            ("not", "in") => (CompareOp::NotIn, 2),
            ("is", "not") => (CompareOp::IsNot, 2),
            ("is", _) => (CompareOp::Is, 1),
            _ => return None,
        };
        (0..words).for_each(|_| self.advance());
        Some(op)
    }

    /// Precedence climbing. `**` never gets this far, as `unary` takes it.
    pub fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let start = self.span();
        let mut left = self.unary()?;
        while let Some(&(op, _, binding)) =
            BinaryOp::TABLE.iter().find(|row| row.1 == self.text() && row.2 >= loosest)
        {
            self.advance();
            let right = self.binary(binding + 1)?;
            left = self.finish(start, ExprKind::Binary(op, left.into(), right.into()))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.span();
        for (symbol, op) in [("-", UnaryOp::Minus), ("+", UnaryOp::Plus), ("~", UnaryOp::Invert)] {
            if self.eat(symbol) {
                let operand = self.nested(Self::unary)?;
                return self.finish(start, ExprKind::Unary(op, operand.into()));
            }
        }
        let base = self.postfix()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::unary)?;
        self.finish(start, ExprKind::Binary(BinaryOp::Pow, base.into(), exponent.into()))
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let mut value = self.atom()?;
        loop {
            let kind = if self.eat("(") {
                let arguments = self.arguments()?;
                self.call(value, arguments)?
            } else if self.eat("[") {
                self.subscript(value)?
            } else if self.eat(".") {
                ExprKind::Attribute(value.into(), self.name()?)
            } else {
                return Ok(value);
            };
            value = self.finish(start, kind)?;
        }
    }

    fn call(&self, callee: Expr, mut arguments: Vec<Argument>) -> Parsed<ExprKind> {
        let name = callee.as_var().map_or("", |var| &var.name);
        if let ("super", [], true, Some(receiver)) =
            (name, &arguments[..], self.context.class.is_some(), &self.context.receiver)
        {
            for name in [CLASS_CELL.into(), receiver.clone()] {
                let value = self.node(callee.span, ExprKind::Name(Var::new(name)))?;
                arguments.push(Argument { kind: ArgumentKind::Positional, value });
            }
        }
        let is_join = matches!(&callee.kind, ExprKind::Attribute(glue, name)
            if &**name == "join" && matches!(glue.kind, ExprKind::Str(_)));
        if let [Argument { kind: ArgumentKind::Positional, value }] = &mut arguments[..]
            && let ExprKind::Comprehension(made) = &mut value.kind
            && let Some(made) = Arc::get_mut(made)
        {
            made.is_lazy &= !is_join && !CONSUMERS.contains(&name);
        }
        Ok(ExprKind::Call(callee.into(), arguments))
    }

    fn subscript(&mut self, value: Expr) -> Parsed<ExprKind> {
        let first = (self.text() != ":").then(|| self.expression_list()).transpose()?;
        let kind = match first {
            Some(index) if self.text() != ":" => ExprKind::Index(value.into(), index.into()),
            start => ExprKind::Slice(value.into(), Box::new([start, self.bound()?, self.bound()?])),
        };
        self.expect("]")?;
        Ok(kind)
    }

    fn bound(&mut self) -> Parsed<Option<Expr>> {
        (self.eat(":") && ![":", "]"].contains(&self.text())).then(|| self.expression()).transpose()
    }

    pub fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        let mut arguments: Vec<Argument> = Vec::new();
        let mut keywords = Vec::new();
        while !self.eat(")") {
            let start = self.span();
            let kind = self.argument_kind()?;
            let mut value = self.expression()?;
            if self.text() == "for" {
                value = self.comprehension(start, ComprehensionKind::Generator, value)?;
                if !arguments.is_empty() || kind != ArgumentKind::Positional || self.text() == "," {
                    let message =
                        "a generator needs its own brackets unless it is the only argument";
                    return Err(Diagnostic::error(value.span, message).into());
                }
            }
            match &kind {
                ArgumentKind::Positional if !keywords.is_empty() => {
                    let message = "a positional argument cannot follow a keyword argument";
                    return Err(Diagnostic::error(value.span, message).into());
                }
                ArgumentKind::Keyword(name) if keywords.contains(&kind) => {
                    return Err(Diagnostic::error(start, format!("`{name}` is given twice")).into());
                }
                ArgumentKind::Keyword(_) | ArgumentKind::DoubleStar => keywords.push(kind.clone()),
                _ => {}
            }
            arguments.push(Argument { kind, value });
            self.separator(")")?;
        }
        Ok(arguments)
    }

    fn argument_kind(&mut self) -> Parsed<ArgumentKind> {
        Ok(if self.eat("*") {
            ArgumentKind::Star
        } else if self.eat("**") {
            ArgumentKind::DoubleStar
        } else if self.text_ahead(1) == "=" && self.at_name() {
            let name = self.name()?;
            self.advance();
            ArgumentKind::Keyword(name)
        } else {
            ArgumentKind::Positional
        })
    }

    /// Takes the comma after an item, which may be left out before `close`.
    pub fn separator(&mut self, close: &str) -> Parsed<()> {
        if self.eat(",") || self.text() == close {
            return Ok(());
        }
        Err(self.unexpected(&format!("`,` or `{close}`")))
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = match self.kind() {
            Kind::Number => self.number()?,
            Kind::Str => self.strings()?,
            _ if self.at_name() => ExprKind::Name(Var::new(self.name()?)),
            _ if self.eat("...") => ExprKind::Name(Var::new("Ellipsis".into())),
            _ if self.eat("None") => ExprKind::None,
            _ if self.eat("True") => ExprKind::Bool(true),
            _ if self.eat("False") => ExprKind::Bool(false),
            _ if self.eat("(") => {
                return self.display(start, ")", ComprehensionKind::Generator, ExprKind::Tuple);
            }
            _ if self.eat("[") => {
                return self.display(start, "]", ComprehensionKind::List, ExprKind::List);
            }
            _ if self.eat("{") => return self.braces(start),
            _ => return Err(self.unexpected("an expression")),
        };
        self.finish(start, kind)
    }

    fn display(
        &mut self,
        start: Span,
        close: &str,
        kind: ComprehensionKind,
        build: fn(Vec<Expr>) -> ExprKind,
    ) -> Parsed<Expr> {
        if self.eat(close) {
            return self.finish(start, build(Vec::new()));
        }
        if close == ")" && self.text() == "yield" {
            let value = self.nested(Self::value_or_yield)?;
            return self.expect(")").map(|()| value);
        }
        let first = self.starred(Self::expression)?;
        if close == ")" && self.eat(")") {
            return unstarred(first);
        }
        self.display_after(start, first, close, kind, build)
    }

    fn display_after(
        &mut self,
        start: Span,
        first: Expr,
        close: &str,
        kind: ComprehensionKind,
        build: fn(Vec<Expr>) -> ExprKind,
    ) -> Parsed<Expr> {
        if self.text() == "for" {
            let comprehension = self.comprehension(start, kind, unstarred(first)?)?;
            self.expect(close)?;
            return Ok(Expr { span: self.since(start), ..comprehension });
        }
        let mut items = vec![first];
        loop {
            self.separator(close)?;
            if self.eat(close) {
                return self.finish(start, build(items));
            }
            items.push(self.starred(Self::expression)?);
        }
    }

    fn braces(&mut self, start: Span) -> Parsed<Expr> {
        let mut entries = Vec::new();
        while !self.eat("}") {
            if self.eat("**") {
                entries.push((None, self.expression()?));
            } else {
                let key = self.starred(Self::expression)?;
                if entries.is_empty() && self.text() != ":" {
                    return self.display_after(
                        start,
                        key,
                        "}",
                        ComprehensionKind::Set,
                        ExprKind::Set,
                    );
                }
                self.expect(":")?;
                let (key, value) = (unstarred(key)?, self.expression()?);
                if entries.is_empty() && self.text() == "for" {
                    let pair = self.finish(key.span, ExprKind::Tuple(vec![key, value]))?;
                    return self.display_after(
                        start,
                        pair,
                        "}",
                        ComprehensionKind::Dict,
                        ExprKind::Set,
                    );
                }
                entries.push((Some(key), value));
            }
            self.separator("}")?;
        }
        self.finish(start, ExprKind::Dict(entries))
    }

    fn comprehension(
        &mut self,
        start: Span,
        kind: ComprehensionKind,
        element: Expr,
    ) -> Parsed<Expr> {
        let mut clauses = Vec::new();
        while self.eat("for") {
            let target = self.loop_target()?;
            self.expect("in")?;
            let source = self.nested(Self::disjunction)?;
            let mut filters = Vec::new();
            while self.eat("if") {
                filters.push(self.nested(Self::disjunction)?);
            }
            clauses.push(Clause { target, source, filters });
        }
        let made = Comprehension {
            kind,
            is_lazy: kind == ComprehensionKind::Generator,
            source: self.source_since(start).into(),
            element,
            clauses,
            scope: Default::default(),
        };
        let made = self.finish(start, ExprKind::Comprehension(Arc::new(made)))?;
        let mut has_yield = false;
        made.walk(&mut |part| {
            has_yield |= matches!(part.kind, ExprKind::Yield(_) | ExprKind::YieldFrom(_));
        });
        if has_yield {
            return Err(Diagnostic::error(made.span, "`yield` inside a comprehension").into());
        }
        Ok(made)
    }
}

fn unstarred(expr: Expr) -> Parsed<Expr> {
    match expr.kind {
        ExprKind::Starred(_) => {
            Err(Diagnostic::error(expr.span, "`*` unpacks only in a tuple, list, set or call")
                .into())
        }
        _ => Ok(expr),
    }
}
