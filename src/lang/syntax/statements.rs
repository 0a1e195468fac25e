//! Statements of one line.

use super::lexer::Kind;
use super::parser::{Parser, refuse};
use super::*;
use crate::base::diagnostic::Diagnostic;

impl Parser<'_> {
    pub fn line(&mut self) -> Parsed<Vec<Stmt>> {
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

    pub fn end_of_line(&mut self) -> Parsed<()> {
        if self.kind() != Kind::Newline {
            return Err(self.unexpected("the end of the line"));
        }
        self.advance();
        Ok(())
    }

    fn optional(&mut self, read: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Option<Expr>> {
        (!["", ";"].contains(&self.text())).then(|| read(self)).transpose()
    }

    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.span();
        let word = self.text();
        let outside = |what| Diagnostic::error(start, format!("`{word}` outside {what}")).into();
        Ok(match word {
            "break" | "continue" if !self.context.in_loop => return Err(outside("a loop")),
            "return" | "nonlocal" if !self.context.in_function => {
                return Err(outside("a function"));
            }
            _ if self.eat("break") => StmtKind::Break,
            _ if self.eat("continue") => StmtKind::Continue,
            _ if self.eat("pass") => StmtKind::Pass,
            _ if self.eat("import") => self.import_modules()?,
            _ if self.eat("from") => self.import_names()?,
            _ if self.eat("global") => StmtKind::Global(self.list_of(Self::name)?),
            _ if self.eat("nonlocal") => StmtKind::Nonlocal(self.list_of(Self::name)?),
            _ if self.eat("return") => StmtKind::Return(self.optional(Self::expression_list)?),
            _ if self.eat("del") => {
                let target = self.expression_list()?;
                check_target(&target).map(|()| StmtKind::Delete(target))?
            }
            _ if self.eat("assert") => {
                let test = self.expression()?;
                StmtKind::Assert(test, self.eat(",").then(|| self.expression()).transpose()?)
            }
            _ if self.eat("raise") => {
                let exception = self.optional(Self::expression)?;
                // The cause would show only in a traceback.
                self.eat("from").then(|| self.expression()).transpose()?;
                StmtKind::Raise(exception)
            }
            _ => {
                let first = self.value_or_yield()?;
                self.assignment(first)?
            }
        })
    }

    fn list_of<T>(&mut self, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") && self.text() != ")" {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn assignment(&mut self, first: Expr) -> Parsed<StmtKind> {
        let is_single =
            matches!(first.kind, ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Attribute(..));
        let update = self.text().strip_suffix('=');
        if let Some(&(op, ..)) = BinaryOp::TABLE.iter().find(|row| Some(row.1) == update) {
            if !is_single {
                let message = format!("`{}` needs a name or an item on its left", self.text());
                return Err(Diagnostic::error(first.span, message).into());
            }
            self.advance();
            return Ok(StmtKind::Update(first, op, self.value_or_yield()?));
        }
        if is_single && self.eat(":") {
            let annotation = self.annotation()?.into();
            let value = self.eat("=").then(|| self.value_or_yield()).transpose()?;
            return Ok(StmtKind::Annotated { target: first, annotation, value });
        }
        let mut targets = Vec::new();
        let mut value = first;
        while self.eat("=") {
            check_target(&value)?;
            targets.push(std::mem::replace(&mut value, self.value_or_yield()?));
        }
        Ok(match targets.is_empty() {
            true => StmtKind::Expr(value),
            false => StmtKind::Assign(targets, value),
        })
    }

    fn module_name(&mut self) -> Parsed<Name> {
        if self.text().starts_with('.') {
            let advice =
                "`from rules import …` reads rules.quod, beside the page or in content/lib/";
            return Err(refuse(self.span(), "an import with dots before its path", advice));
        }
        let mut path = self.name()?.to_string();
        while self.eat(".") {
            path = format!("{path}.{}", self.name()?);
        }
        Ok(path.into())
    }

    fn import_modules(&mut self) -> Parsed<StmtKind> {
        let import = |parser: &mut Self| {
            let start = parser.span();
            let module = parser.module_name()?;
            let span = parser.since(start);
            let alias = parser.eat("as").then(|| parser.name()).transpose()?;
            let top: Name = module.split('.').next().unwrap_or_default().into();
            let member = Member::Module(if alias.is_some() { module.clone() } else { top.clone() });
            Ok(Import { module, member, target: Some(Var::new(alias.unwrap_or(top))), span })
        };
        self.list_of(import).map(StmtKind::Import)
    }

    fn import_names(&mut self) -> Parsed<StmtKind> {
        let start = self.span();
        let module = self.module_name()?;
        let span = self.since(start);
        self.expect("import")?;
        if self.eat("*") {
            let everything = Import { module, member: Member::All, target: None, span };
            return Ok(StmtKind::Import(vec![everything]));
        }
        let is_bracketed = self.eat("(");
        let names = self.list_of(|parser| {
            let (span, name) = (parser.span(), parser.name()?);
            let alias = if parser.eat("as") { parser.name()? } else { name.clone() };
            Ok((Member::Named(name, span), Some(Var::new(alias))))
        })?;
        if is_bracketed {
            self.expect(")")?;
        }
        let import = |(member, target)| Import { module: module.clone(), member, target, span };
        Ok(StmtKind::Import(names.into_iter().map(import).collect()))
    }
}

pub(super) fn check_target(target: &Expr) -> Parsed<()> {
    match &target.kind {
        ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Slice(..) | ExprKind::Attribute(..) => {
            Ok(())
        }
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
