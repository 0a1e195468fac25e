//! Statements and blocks.

use std::mem::replace;
use std::rc::Rc;

use super::lexer::Kind;
use super::parser::{Parsed, Parser, refuse};
use super::*;
use crate::diagnostic::Diagnostic;

impl Parser<'_> {
    pub fn statements_until(&mut self, end: Kind) -> Parsed<Vec<Stmt>> {
        let mut block = Vec::new();
        while self.kind() != end {
            let start = self.span();
            let kind = match self.text() {
                "def" | "@" => self.definition()?,
                "if" => self.conditional()?,
                "for" => self.for_loop()?,
                "while" => self.while_loop()?,
                _ => {
                    block.extend(self.line()?);
                    continue;
                }
            };
            block.push(Stmt { span: self.since(start), kind });
        }
        self.advance();
        Ok(block)
    }

    fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect(":")?;
        if self.kind() != Kind::Newline {
            return self.line();
        }
        self.advance();
        if self.kind() != Kind::Indent {
            return Err(self.unexpected("an indented block"));
        }
        self.advance();
        self.nested(|parser| parser.statements_until(Kind::Dedent))
    }

    fn else_block(&mut self) -> Parsed<Vec<Stmt>> {
        if self.eat("else") { self.block() } else { Ok(Vec::new()) }
    }

    fn loop_blocks(&mut self) -> Parsed<(Vec<Stmt>, Vec<Stmt>)> {
        let outer = replace(&mut self.in_loop, true);
        let body = self.block()?;
        self.in_loop = outer;
        Ok((body, self.else_block()?))
    }

    fn conditional(&mut self) -> Parsed<StmtKind> {
        let mut branches = Vec::new();
        while self.eat(if branches.is_empty() { "if" } else { "elif" }) {
            branches.push((self.expression()?, self.block()?));
        }
        Ok(StmtKind::If { branches, otherwise: self.else_block()? })
    }

    fn for_loop(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let target = self.loop_target()?;
        self.expect("in")?;
        let source = self.expression_list()?;
        let (body, otherwise) = self.loop_blocks()?;
        Ok(StmtKind::For { target, source, body, otherwise })
    }

    fn while_loop(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let test = self.expression()?;
        let (body, otherwise) = self.loop_blocks()?;
        Ok(StmtKind::While { test, body, otherwise })
    }

    fn definition(&mut self) -> Parsed<StmtKind> {
        let mut decorators = Vec::new();
        while self.eat("@") {
            decorators.push(self.expression()?);
            self.end_of_line()?;
        }
        self.expect("def")?;
        let (span, name) = (self.span(), self.name()?);
        self.expect("(")?;
        let parameters = self.parameters(")")?;
        if self.eat("->") {
            self.annotation()?;
        }
        let outer = (replace(&mut self.in_loop, false), replace(&mut self.in_function, true));
        let body = self.block()?;
        (self.in_loop, self.in_function) = outer;
        Ok(StmtKind::Def {
            function: Rc::new(Function { name, span, parameters, body }),
            decorators,
        })
    }

    /// Passes over an annotation, which means nothing and may hold `...`.
    fn annotation(&mut self) -> Parsed<()> {
        let (mut open, mut is_empty) = (0, true);
        loop {
            match self.text() {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" if open > 0 => open -= 1,
                ")" | "," | ":" | "=" | ";" if open == 0 => break,
                "" => break,
                _ => {}
            }
            is_empty = false;
            self.advance();
        }
        if is_empty { Err(self.unexpected("a type")) } else { Ok(()) }
    }

    /// Takes `close` too.
    pub fn parameters(&mut self, close: &str) -> Parsed<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        let mut named = ParameterKind::Plain;
        while !self.eat(close) {
            let start = self.span();
            let mut kind = named;
            if self.text() == "/" {
                return Err(refuse(start, "`/` among parameters", "leave it out"));
            } else if self.eat("**") {
                kind = ParameterKind::DoubleStar;
            } else if named == ParameterKind::Plain && self.eat("*") {
                (kind, named) = (ParameterKind::Star, ParameterKind::KeywordOnly);
                if self.eat(",") {
                    continue;
                }
            }
            let name = self.name()?;
            if close == ")" && self.eat(":") {
                self.annotation()?;
            }
            let default =
                (kind == named && self.eat("=")).then(|| self.expression()).transpose()?;
            let parameter = Parameter { name, kind, default };
            if let Some(fault) = misplaced(&parameter, &parameters) {
                return Err(
                    Diagnostic::error(start, format!("`{}` {fault}", parameter.name)).into()
                );
            }
            parameters.push(parameter);
            self.separator(close)?;
        }
        Ok(parameters)
    }

    fn line(&mut self) -> Parsed<Vec<Stmt>> {
        let mut line = Vec::new();
        loop {
            let start = self.span();
            let kind = self.simple_statement()?;
            line.push(Stmt { span: self.since(start), kind });
            if !self.eat(";") || self.kind() == Kind::Newline {
                self.end_of_line()?;
                return Ok(line);
            }
        }
    }

    fn end_of_line(&mut self) -> Parsed<()> {
        if self.kind() != Kind::Newline {
            return Err(self.unexpected("the end of the line"));
        }
        self.advance();
        Ok(())
    }

    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let (start, word) = (self.span(), self.text());
        let outside = |what| Diagnostic::error(start, format!("`{word}` outside {what}")).into();
        Ok(match word {
            "break" | "continue" if !self.in_loop => return Err(outside("a loop")),
            "return" if !self.in_function => return Err(outside("a function")),
            "from" if self.in_function => {
                return Err(refuse(start, "an import inside a function", "move it to the top"));
            }
            _ if self.eat("break") => StmtKind::Break,
            _ if self.eat("continue") => StmtKind::Continue,
            _ if self.eat("pass") => StmtKind::Pass,
            _ if self.eat("from") => self.import()?,
            _ if self.eat("assert") => self.assertion()?,
            _ if self.eat("return") => {
                let has_value = !["", ";"].contains(&self.text());
                StmtKind::Return(has_value.then(|| self.expression_list()).transpose()?)
            }
            _ => {
                let first = self.expression_list()?;
                let ends_header = self.text() == ":" && self.text_ahead(1).is_empty();
                if word == "match"
                    && (ends_header || self.kind() != Kind::Symbol && !self.text().is_empty())
                {
                    return Err(refuse(start, "`match`", "use `if` and `elif`"));
                }
                self.assignment(first)?
            }
        })
    }

    fn assertion(&mut self) -> Parsed<StmtKind> {
        let test = self.expression()?;
        Ok(StmtKind::Assert(test, self.eat(",").then(|| self.expression()).transpose()?))
    }

    fn assignment(&mut self, first: Expr) -> Parsed<StmtKind> {
        let update = self.text().strip_suffix('=');
        if let Some(&(op, ..)) = BinaryOp::TABLE.iter().find(|row| Some(row.1) == update) {
            if !matches!(first.kind, ExprKind::Name(_) | ExprKind::Index(..)) {
                let message = format!("`{}` needs a name or an item on its left", self.text());
                return Err(Diagnostic::error(first.span, message).into());
            }
            self.advance();
            return Ok(StmtKind::Update(first, op, self.expression_list()?));
        }
        if first.as_name().is_some() && self.eat(":") {
            self.annotation()?;
            if self.text() != "=" {
                return Err(self.unexpected("`=`"));
            }
        }
        let (mut targets, mut value) = (Vec::new(), first);
        while self.eat("=") {
            check_target(&value)?;
            targets.push(replace(&mut value, self.expression_list()?));
        }
        Ok(if targets.is_empty() {
            StmtKind::Expr(value)
        } else {
            StmtKind::Assign(targets, value)
        })
    }

    fn import(&mut self) -> Parsed<StmtKind> {
        if self.text().starts_with('.') || self.text_ahead(1) == "." {
            let advice =
                "`from rules import …` reads rules.quod, beside the page or in content/lib/";
            return Err(refuse(self.span(), "an import with dots in its path", advice));
        }
        let module = self.name()?;
        self.expect("import")?;
        let mut names = Vec::new();
        if self.eat("*") {
            return Ok(StmtKind::Import { module, names });
        }
        let bracketed = self.eat("(");
        loop {
            let (span, name) = (self.span(), self.name()?);
            let alias = if self.eat("as") { self.name()? } else { name.clone() };
            names.push(ImportedName { name, alias, span });
            if !self.eat(",") || self.text() == ")" {
                break;
            }
        }
        if bracketed {
            self.expect(")")?;
        }
        Ok(StmtKind::Import { module, names })
    }
}

fn misplaced(parameter: &Parameter, earlier: &[Parameter]) -> Option<&'static str> {
    let last = earlier.last()?;
    if earlier.iter().any(|other| other.name == parameter.name) {
        Some("names two parameters")
    } else if last.kind == ParameterKind::DoubleStar {
        Some("cannot follow a `**` parameter")
    } else {
        let needs_default = parameter.kind == ParameterKind::Plain && last.default.is_some();
        (needs_default && parameter.default.is_none())
            .then_some("needs a default, since the parameter before it has one")
    }
}

pub(super) fn check_target(target: &Expr) -> Parsed<()> {
    match &target.kind {
        ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Slice(..) => Ok(()),
        ExprKind::Starred(inner) => check_target(inner),
        ExprKind::Tuple(items) | ExprKind::List(items) => {
            match items.iter().filter(|item| matches!(item.kind, ExprKind::Starred(_))).nth(1) {
                Some(second) => {
                    Err(Diagnostic::error(second.span, "only one target may have a `*`").into())
                }
                None => items.iter().try_for_each(check_target),
            }
        }
        _ => {
            let error = Diagnostic::error(target.span, "cannot assign to this");
            Err(error.help("to compare, write `==`; to define a function, write `def`").into())
        }
    }
}
