//! Named functions, `\sum` and `\prod`.

use super::code::Code;
use super::drawn::{Sign, WORD, is_among, refuse};
use super::factors::FUNCTIONS;
use super::parser::{Index, Parser, name_of};
use crate::book::tex::Fallible;

type Script<'a> = Option<&'a [Sign]>;

impl<'a> Parser<'a> {
    /// A subscript and a superscript, in either order.
    fn scripts(&mut self) -> (Script<'a>, Script<'a>) {
        let early = self.eat("^");
        let below = self.eat("_");
        let above = early.or_else(|| self.eat("^"));
        (below.map(|sign| &sign.parts[0][..]), above.map(|sign| &sign.parts[0][..]))
    }

    pub fn list_function(&mut self) -> Fallible<Code> {
        let name = self.skip(1)[0].text.trim_start_matches(['\\', WORD]);
        let arguments = self.arguments()?;
        Ok(self.call(name, &arguments))
    }

    pub fn function(&mut self) -> Fallible<Code> {
        let sign = &self.skip(1)[0];
        let (base, power) = self.scripts();
        let name = match (&sign.text[1..], base) {
            ("log", None) => {
                let help = "write `\\ln`, `\\log_2` or `\\log_{10}`";
                return refuse(sign.span, "readers take `\\log` to different bases", help);
            }
            ("log", Some(_)) | ("ln", None) => "log".into(),
            (name, None) => name.replace("arc", "a"),
            (_, Some(_)) => return self.ambiguous(sign.span, "remove the subscript"),
        };
        let mut arguments = vec![self.operand(sign)?];
        arguments.extend(base.map(|base| self.part(base)).transpose()?);
        let value = self.call(&name, &arguments);
        match power.map(|power| self.part(power)).transpose()? {
            None => Ok(value),
            Some(power) if power.is_whole_numeral() => Ok(value.join("**", &power)),
            Some(_) => self.ambiguous(sign.span, "write `\\arcsin`, or a power after brackets"),
        }
    }

    /// With no brackets, a function takes one factor and its coefficient, as in `\sin 2x`.
    fn operand(&mut self, function: &Sign) -> Fallible<Code> {
        const HELP: &str = "put brackets around the function's argument, and around all of a power";
        if self.peek() == "(" {
            return match (&self.arguments()?[..], self.peek()) {
                ([only], next) if !is_among(next, "^ !") => Ok(only.clone()),
                _ => self.ambiguous(function.span, HELP),
            };
        }
        let is_numeral = self.numeral_length() > 0;
        let mut operand = self.factor()?;
        if is_numeral && self.starts_factor() && name_of(self.peek()).is_some() {
            operand = operand.join("*", &self.factor()?);
        }
        let goes_on = match self.peek() {
            "/" | "\\cdot" | "\\div" => !is_among(self.ahead(1), FUNCTIONS),
            next => self.starts_factor() && !is_among(next, FUNCTIONS),
        };
        if goes_on {
            return self.ambiguous(function.span, HELP);
        }
        self.is_open_ended = true;
        Ok(operand)
    }

    /// A sum or a product reaches to the next `+` or `-` outside brackets.
    pub fn series(&mut self) -> Fallible<Code> {
        let sign = &self.skip(1)[0];
        let (name, source) = match self.scripts() {
            (Some(below), above) => self.within(below, |this| this.index_range(above))?,
            (None, _) => {
                return refuse(sign.span, "this has no range", "write it as `\\sum_{k=1}^{n}`");
            }
        };
        let outer_provisos = self.provisos.len();
        let place = self.indices.len();
        self.indices.push(Index { name: name.into(), mentions: 0 });
        let mut before_last_factor = None;
        let body =
            self.term_with(&mut |this| before_last_factor = Some(this.indices[place].mentions))?;
        let mentions = self.indices.pop().map(|index| index.mentions);
        if sign.text == "\\prod" && before_last_factor == mentions {
            return self
                .ambiguous(sign.span, "put brackets around the product, or all its factors");
        }
        let sum = self.built_in("sum");
        for proviso in &mut self.provisos[outer_provisos..] {
            *proviso = format!("{sum}(0 if {proviso} else 1 for {name} in {source}) == 0");
        }
        self.spent_indices.push(name.into());
        self.is_open_ended = true;
        let items = Code::atom(format!("{} for {name} in {source}", body.text));
        Ok(self.call(&sign.text[1..], &[items]))
    }

    /// `k=a` under `b`, `a \le k < b`, or `d \mid n`. Gives the index and what it runs through.
    fn index_range(&mut self, above: Script<'a>) -> Fallible<(&'a str, String)> {
        let one = Code::atom("1");
        let range = |this: &Self, first: Code, stop: Code| this.call("range", &[first, stop]).text;
        if let Some(above) = above {
            let name = self.index_name()?;
            self.expect("=")?;
            let first = self.expression()?;
            let stop = self.part(above)?.join("+", &one);
            return Ok((name, range(self, first, stop)));
        }
        if is_among(self.ahead(1), r"\mid |") {
            let name = self.index_name()?;
            self.skip(1);
            let whole = self.expression()?;
            if whole.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name) {
                return self.ambiguous(self.last, "use another letter for the index");
            }
            let candidates = range(
                self,
                one.clone(),
                self.call("abs", std::slice::from_ref(&whole)).join("+", &one),
            );
            let remainder = whole.join("%", &Code::atom(name)).text;
            self.provisos.push(format!("{} != 0", whole.text));
            return Ok((name, format!("{candidates} if {remainder} == 0")));
        }
        let low = self.expression()?;
        let first = if self.peek() == "<" { low.join("+", &one) } else { low };
        self.expect(r"< \le")?;
        let name = self.index_name()?;
        let is_strict = self.peek() == "<";
        self.expect(r"< \le")?;
        let high = self.expression()?;
        Ok((name, range(self, first, if is_strict { high } else { high.join("+", &one) })))
    }

    fn index_name(&mut self) -> Fallible<&'a str> {
        // An index of several letters could hide a built-in.
        let name = name_of(self.peek())
            .filter(|name| !self.peek().starts_with(WORD) && !is_among(name, "pi phi"));
        let name = name.map_or_else(|| self.unexpected(), Ok)?;
        self.skip(1);
        Ok(name)
    }
}
