//! `match` and its patterns.

use super::lexer::Kind;
use super::parser::Parser;
use super::*;
use crate::base::diagnostic::Diagnostic;

impl Parser<'_> {
    pub fn selection(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let subject = self.expression_list()?;
        self.expect(":")?;
        self.end_of_line()?;
        let cases = self.indented(|parser| {
            let mut cases = Vec::new();
            while parser.kind() != Kind::Dedent {
                parser.expect("case")?;
                let pattern = parser.patterns(&[":", "if"])?;
                let guard = parser.eat("if").then(|| parser.expression()).transpose()?;
                cases.push(Case { pattern, guard, body: parser.block()? });
            }
            parser.advance();
            Ok(cases)
        })?;
        Ok(StmtKind::Match { subject, cases })
    }

    /// One pattern, or several that make a sequence. It leaves what ends them.
    fn patterns(&mut self, ends: &[&str]) -> Parsed<Pattern> {
        let start = self.span();
        let mut items = Vec::new();
        let mut rest = None;
        let mut is_sequence = ends == ["]"];
        while !ends.contains(&self.text()) {
            if self.eat("*") && rest.replace(items.len()).is_some() {
                return Err(Diagnostic::error(start, "only one pattern may have a `*`").into());
            }
            items.push(self.pattern()?);
            if !self.eat(",") {
                break;
            }
            is_sequence = true;
        }
        if !is_sequence && rest.is_none() && items.len() == 1 {
            return Ok(items.remove(0));
        }
        Ok(Pattern::Sequence { items, rest })
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        self.nested(|parser| {
            let mut choices = vec![parser.closed_pattern()?];
            while parser.eat("|") {
                choices.push(parser.closed_pattern()?);
            }
            let pattern = if choices.len() == 1 { choices.remove(0) } else { Pattern::Or(choices) };
            if !parser.eat("as") {
                return Ok(pattern);
            }
            Ok(Pattern::Bind(pattern.into(), Var::new(parser.name()?)))
        })
    }

    fn closed_pattern(&mut self) -> Parsed<Pattern> {
        for (open, close) in [("(", ")"), ("[", "]")] {
            if self.eat(open) {
                let pattern = self.patterns(&[close])?;
                return self.expect(close).map(|()| pattern);
            }
        }
        if self.eat("{") {
            return self.mapping_pattern();
        }
        if self.at_name() && ![".", "("].contains(&self.text_ahead(1)) {
            return Ok(match self.name()? {
                name if &*name == "_" => Pattern::Anything,
                name => Pattern::Bind(Pattern::Anything.into(), Var::new(name)),
            });
        }
        let is_named = self.at_name();
        let value = self.pattern_value()?;
        if is_named && self.eat("(") {
            self.class_pattern(value)
        } else {
            Ok(Pattern::Value(value))
        }
    }

    fn pattern_value(&mut self) -> Parsed<Expr> {
        if !self.at_name() {
            return self.binary(BinaryOp::TIGHTER_THAN_OR);
        }
        let start = self.span();
        let name = Var::new(self.name()?);
        let mut value = self.finish(start, ExprKind::Name(name))?;
        while self.eat(".") {
            let name = self.name()?;
            value = self.finish(start, ExprKind::Attribute(value.into(), name))?;
        }
        Ok(value)
    }

    fn mapping_pattern(&mut self) -> Parsed<Pattern> {
        let mut entries = Vec::new();
        let mut rest = None;
        while !self.eat("}") {
            if self.eat("**") {
                rest = Some(Var::new(self.name()?));
            } else {
                let key = self.pattern_value()?;
                self.expect(":")?;
                entries.push((key, self.pattern()?));
            }
            self.separator("}")?;
        }
        Ok(Pattern::Mapping { entries, rest })
    }

    fn class_pattern(&mut self, class: Expr) -> Parsed<Pattern> {
        let mut parts = Vec::new();
        while !self.eat(")") {
            let name = (self.text_ahead(1) == "=").then(|| self.name()).transpose()?;
            self.eat("=");
            parts.push((name, self.pattern()?));
            self.separator(")")?;
        }
        Ok(Pattern::Instance { class, parts })
    }
}
