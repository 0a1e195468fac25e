//! The `cases` environment.

use super::code::Code;
use super::drawn::{Sign, is_among, refuse};
use super::parser::Parser;
use super::rows::close_up;
use crate::book::tex::Fallible;

const LONGEST_PROVISOS: usize = 100_000;

impl Parser<'_> {
    /// Some row must apply, and rows that apply together must agree.
    pub fn cases(&mut self) -> Fallible<Code> {
        let sign = &self.skip(1)[0];
        let mut rows: Vec<(String, Option<String>)> = Vec::new();
        for row in &sign.parts {
            let column = row.iter().position(|sign| sign.text == "&");
            let is_reached = rows.iter().all(|(_, condition)| condition.is_some());
            let Some(column) = column.filter(|_| is_reached) else {
                let help = "write `value & condition`, with any `\\text{otherwise}` last";
                return refuse(row[0].span, "this row of `cases` cannot be read", help);
            };
            let value = self.cell(&row[..column], |this| this.expression())?;
            rows.push((value.text, self.cell(&row[column + 1..], |this| this.condition())?));
        }
        let tested: Vec<_> = rows
            .iter()
            .filter_map(|(value, condition)| Some((value, condition.as_ref()?)))
            .collect();
        for (at, (value, condition)) in tested.iter().enumerate() {
            for (earlier, also) in &tested[..at] {
                self.provisos
                    .push(format!("(not (({also}) and ({condition})) or {earlier} == {value})"));
            }
        }
        if tested.len() == rows.len() {
            let conditions: Vec<_> =
                tested.iter().map(|(_, condition)| condition.as_str()).collect();
            self.provisos.push(format!("({})", conditions.join(" or ")));
        }
        let Some((last, _)) = rows.last() else { return self.unexpected() };
        let branches = tested.iter().take(rows.len() - 1);
        let branches = branches.map(|(value, condition)| format!("{value} if {condition} else "));
        let code = format!("({}{last})", String::from_iter(branches));
        // Each level repeats the values of the one inside it.
        if self.provisos.iter().map(String::len).sum::<usize>() > LONGEST_PROVISOS {
            return refuse(sign.span, "there are too many cases to check", "write a function");
        }
        Ok(Code::atom(code))
    }

    fn cell<T>(
        &mut self,
        signs: &[Sign],
        read: impl for<'b> FnOnce(&mut Parser<'b>) -> Fallible<T>,
    ) -> Fallible<T> {
        let mut signs = close_up(signs)?;
        while signs.pop_if(|sign| is_among(&sign.text, ", . ;")).is_some() {}
        let mut inner = Parser::new(&[], self.last, self.vocabulary, self.notation);
        inner.indices = std::mem::take(&mut self.indices);
        let result = inner.within(&signs, read);
        self.indices = inner.indices;
        self.provisos.extend(inner.provisos);
        result
    }

    /// `None` for "otherwise".
    fn condition(&mut self) -> Fallible<Option<String>> {
        if self.eat(r#""otherwise "otherwise. "otherwise, "else"#).is_some() {
            return Ok(None);
        }
        let start = self.here();
        self.eat(r#""if "for "when"#);
        let mut code = self.test()?;
        let joiner = self.peek();
        while let Some(word) = self.eat(r#""and "or"#) {
            if word.text != joiner {
                return self.ambiguous(start, "use only `and` or only `or` in one row");
            }
            code = format!("{code} {} {}", &joiner[1..], self.test()?);
        }
        Ok(Some(code))
    }

    fn test(&mut self) -> Fallible<String> {
        let is_parity =
            |sign: &Sign| is_among(sign.text.trim_end_matches([',', '.']), r#""even "odd"#);
        let mut clause = self.rest.iter().take_while(|sign| !is_among(&sign.text, r#""and "or"#));
        if !clause.any(is_parity) {
            let steps: Vec<_> = self.chain()?.into_iter().map(|step| step.code).collect();
            return Ok(steps.join(" and "));
        }
        let remainder = self.expression()?.join("%", &Code::atom("2")).text;
        self.eat("\"is");
        if !self.rest.first().is_some_and(is_parity) {
            return self.unexpected();
        }
        Ok(format!("{remainder} == {}", u8::from(self.skip(1)[0].text.contains("odd"))))
    }
}
