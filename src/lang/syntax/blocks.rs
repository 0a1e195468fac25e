//! Blocks, and the statements that hold them.

use std::mem::replace;

use super::lexer::Kind;
use super::parser::Parser;
use super::*;

impl Parser<'_> {
    pub fn statements_until(&mut self, end: Kind) -> Vec<Stmt> {
        let mut block = Vec::new();
        while self.kind() != end && self.kind() != Kind::End {
            let first = self.at;
            match self.statement() {
                Ok(statements) => block.extend(statements),
                Err(error) => {
                    self.report(*error);
                    self.at = first;
                    self.pass_over_statement();
                }
            }
        }
        self.advance();
        block
    }

    /// Goes on to the next statement, and notes the errors in any blocks on the way.
    fn pass_over_statement(&mut self) {
        let mut depth = 0usize;
        loop {
            let kind = self.kind();
            if kind == Kind::Indent && depth == 0 && self.depth <= self.limits.nesting {
                let outside = self.context.clone();
                // What the head would have allowed is not known, so allow it all.
                self.context.in_loop = true;
                self.context.in_function = true;
                _ = self.indented(|parser| Ok(parser.statements_until(Kind::Dedent)));
                self.context = outside;
            } else {
                depth = (depth + usize::from(kind == Kind::Indent))
                    .saturating_sub(usize::from(kind == Kind::Dedent));
                self.advance();
            }
            let has_ended =
                matches!(kind, Kind::Newline | Kind::Indent | Kind::Dedent) && depth == 0;
            let goes_on = self.kind() == Kind::Indent
                || ["elif", "else", "except", "finally"].contains(&self.text());
            if kind == Kind::End || has_ended && !goes_on {
                return;
            }
        }
    }

    fn statement(&mut self) -> Parsed<Vec<Stmt>> {
        let start = self.span();
        let kind = match self.text() {
            "def" | "class" | "@" => self.definition()?,
            "if" => self.conditional()?,
            "for" => self.for_loop()?,
            "while" => self.while_loop()?,
            "try" => self.attempt()?,
            "match" if self.line_opens_block() => self.selection()?,
            _ => return self.line(),
        };
        Ok(vec![Stmt { span: self.since(start), kind }])
    }

    pub fn block(&mut self) -> Parsed<Vec<Stmt>> {
        self.expect(":")?;
        if self.kind() != Kind::Newline {
            return self.line();
        }
        self.advance();
        self.indented(|parser| Ok(parser.statements_until(Kind::Dedent)))
    }

    pub fn indented<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.kind() != Kind::Indent {
            return Err(self.unexpected("an indented block"));
        }
        self.advance();
        self.nested(read)
    }

    fn block_after(&mut self, word: &str) -> Parsed<Vec<Stmt>> {
        if self.eat(word) { self.block() } else { Ok(Vec::new()) }
    }

    fn loop_blocks(&mut self) -> Parsed<(Vec<Stmt>, Vec<Stmt>)> {
        let outer = replace(&mut self.context.in_loop, true);
        let body = self.block();
        self.context.in_loop = outer;
        Ok((body?, self.block_after("else")?))
    }

    fn conditional(&mut self) -> Parsed<StmtKind> {
        let mut branches = Vec::new();
        while self.eat(if branches.is_empty() { "if" } else { "elif" }) {
            branches.push((self.expression()?, self.block()?));
        }
        Ok(StmtKind::If { branches, otherwise: self.block_after("else")? })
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

    fn attempt(&mut self) -> Parsed<StmtKind> {
        let body = self.block_after("try")?;
        let mut handlers = Vec::new();
        while self.eat("except") {
            let class = (self.text() != ":").then(|| self.expression()).transpose()?;
            let target = self.eat("as").then(|| self.name()).transpose()?.map(Var::new);
            handlers.push(Handler { class, target, body: self.block()? });
        }
        if handlers.is_empty() && self.text() != "finally" {
            return Err(self.unexpected("`except` or `finally`"));
        }
        let otherwise = self.block_after("else")?;
        Ok(StmtKind::Try { body, handlers, otherwise, cleanup: self.block_after("finally")? })
    }
}
