//! Sums, products and powers of numerals, letters and brackets.

use super::code::Code;
use super::drawn::{Sign, THIN_SPACE, WORD, is_among, refuse};
use super::parser::{Meaning, Parser, call, name_of};
use crate::book::tex::Fallible;
use crate::number::Numeral;

pub const FUNCTIONS: &str = r#"\log \ln \exp \sin \cos \tan \arcsin \arccos \arctan"#;
pub const LIST_FUNCTIONS: &str = r#"\gcd \min \max "gcd "lcm "min "max"#;
const OPENERS: &str = r"( [ \lfloor \lceil \lvert \frac \binom \sqrt \sum \prod cases";
/// Words that part a formula, and are never names.
const PARTICLES: &str = "and or if for when is even odd mod otherwise";

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Fallible<Code> {
        let start = self.here();
        let spent = self.spent_indices.len();
        let mut sum = self.term()?;
        let mut is_one_term = true;
        while let Some(sign) = self.eat("+ -") {
            sum = sum.join(&sign.text, &self.term()?);
            is_one_term = false;
        }
        if self.eat("\\bmod").is_some() {
            let is_clear = is_one_term && !self.is_open_ended;
            sum = sum.join("%", &self.run()?);
            if !is_clear || is_among(self.peek(), r"+ - \cdot / \div \bmod") {
                return self.ambiguous(start, "use brackets, as in `(a + b) \\bmod m`");
            }
            // `17 = 2 \bmod 5` is often meant as a congruence.
            self.is_doubtful |= self.rest.is_empty();
        }
        self.spent_indices.truncate(spent);
        Ok(sum)
    }

    pub fn part(&mut self, signs: &'a [Sign]) -> Fallible<Code> {
        self.within(signs, Self::expression)
    }

    pub fn term(&mut self) -> Fallible<Code> {
        self.term_with(&mut |_| {})
    }

    /// Calls `note` before each factor but the first.
    pub fn term_with(&mut self, note: &mut dyn FnMut(&Self)) -> Fallible<Code> {
        let start = self.here();
        let mut product = self.signed(|this| this.run_with(note))?;
        let mut has_slash = false;
        while let Some(sign) = self.eat(r"\cdot / \div") {
            note(self);
            if sign.text == "\\cdot" {
                product = product.join("*", &self.signed(|this| this.run_with(note))?);
                continue;
            }
            product = product.join("/", &self.signed(Self::factor)?);
            if self.starts_factor() || has_slash {
                return self.ambiguous(start, "write it with `\\frac`, or with brackets");
            }
            has_slash = sign.text == "/";
        }
        Ok(product)
    }

    fn signed(&mut self, read: impl FnOnce(&mut Self) -> Fallible<Code>) -> Fallible<Code> {
        let is_negative = self.eat("+ -").is_some_and(|sign| sign.text == "-");
        read(self).map(|code| if is_negative { code.negated() } else { code })
    }

    fn run(&mut self) -> Fallible<Code> {
        self.run_with(&mut |_| {})
    }

    /// Factors side by side.
    fn run_with(&mut self, note: &mut dyn FnMut(&Self)) -> Fallible<Code> {
        let start = self.here();
        let is_numeral = self.rest.first().is_some_and(Sign::is_digit);
        let mut product = self.factor()?;
        if is_numeral && product.is_whole_numeral() && self.is_at_plain_fraction() {
            let parts = &self.skip(1)[0].parts;
            let (above, below) = (self.part(&parts[0])?, self.part(&parts[1])?);
            let is_proper = (above.text.len(), &above.text) < (below.text.len(), &below.text);
            if !is_proper || self.starts_factor() {
                return self.ambiguous(start, "write `\\cdot` for a product, or `+` for a sum");
            }
            return Ok(product.join("+", &above.join("/", &below)));
        }
        while self.starts_factor() {
            let digits = self.numeral_length();
            if digits > 0 && !is_among(self.ahead(digits), "^ !") {
                let help = "put braces around an exponent or a subscript of two digits, \
                    as in `2^{10}`, or write `\\cdot` for a product";
                return refuse(start.to(self.here()), "this number is drawn beside a factor", help);
            }
            note(self);
            product = product.join("*", &self.factor()?);
        }
        Ok(product)
    }

    fn is_at_plain_fraction(&self) -> bool {
        self.peek() == "\\frac" && self.rest[0].parts.iter().flatten().all(Sign::is_digit)
    }

    pub fn starts_factor(&self) -> bool {
        let text = self.peek();
        let bars = || {
            let chain = self.rest.iter().take_while(|sign| !is_among(&sign.text, ", ;"));
            chain.filter(|sign| sign.text == "|").count()
        };
        match text {
            "|" => !self.is_in_bars && bars() % 2 == 0,
            "(" if is_among(self.ahead(1), r#"\bmod \mod "mod"#) => false,
            _ if text.strip_prefix(WORD).is_some_and(|word| is_among(word, PARTICLES)) => false,
            _ => {
                [OPENERS, FUNCTIONS, LIST_FUNCTIONS].iter().any(|list| is_among(text, list))
                    || name_of(text).is_some()
                    || self.numeral_length() > 0
            }
        }
    }

    pub fn factor(&mut self) -> Fallible<Code> {
        let start = self.here();
        let is_fraction = self.peek() == "\\frac";
        self.is_open_ended = false;
        let mut code = self.deeper(Self::primary)?;
        if is_fraction && is_among(self.peek(), "^ !") {
            return self.ambiguous(start, "put brackets around the fraction");
        }
        let before = self.last;
        if let Some(bang) = self.eat("!") {
            // `5 != 3` is code's way to say that two things differ.
            self.is_doubtful |= before.end < bang.span.start;
            code = self.call("factorial", &[code]);
        }
        if let Some(power) = self.eat("^") {
            code = self.raised(code, power)?;
        }
        if self.peek() == "!" {
            return self.ambiguous(start, "put brackets around what the `!` belongs to");
        }
        Ok(code)
    }

    fn raised(&mut self, base: Code, power: &'a Sign) -> Fallible<Code> {
        Ok(match &power.parts[0][..] {
            [degrees] if degrees.text == "\\circ" => {
                base.join("*", &Code::atom(self.built_in("pi"))).join("/", &Code::atom("180"))
            }
            exponent => base.join("**", &self.part(exponent)?),
        })
    }

    fn primary(&mut self) -> Fallible<Code> {
        let text = self.peek();
        match text {
            _ if self.numeral_length() > 0 => self.numeral(),
            _ if is_among(text, FUNCTIONS) => self.function(),
            _ if is_among(text, LIST_FUNCTIONS) => self.list_function(),
            _ if name_of(text).is_some() => self.letter(),
            "\\sum" | "\\prod" => self.series(),
            "cases" => self.cases(),
            "(" => self.enclosed(")"),
            "[" => self.square_brackets(),
            "\\lfloor" => self.enclosed("\\rfloor").map(|inside| self.call("floor", &[inside])),
            "\\lceil" => self.enclosed("\\rceil").map(|inside| self.call("ceil", &[inside])),
            "\\lvert" => self.enclosed("\\rvert").map(|inside| self.call("abs", &[inside])),
            "|" => self.enclosed("|").map(|inside| self.call("abs", &[inside])),
            "\\frac" | "\\binom" | "\\sqrt" => {
                let parts = self.skip(1)[0].parts.iter().map(|part| self.part(part));
                let parts = parts.collect::<Fallible<Vec<_>>>()?;
                Ok(match (text, &parts[..]) {
                    ("\\frac", [above, below]) => above.join("/", below),
                    ("\\sqrt", [base, degree]) => {
                        base.join("**", &Code::atom("1").join("/", degree))
                    }
                    ("\\sqrt", _) => self.call("sqrt", &parts),
                    _ => self.call("comb", &parts),
                })
            }
            _ => self.unexpected(),
        }
    }

    fn enclosed(&mut self, closer: &str) -> Fallible<Code> {
        self.skip(1);
        let outer = std::mem::replace(&mut self.is_in_bars, closer == "|");
        let inside = self.expression()?;
        self.expect(closer)?;
        (self.is_in_bars, self.is_open_ended) = (outer, false);
        Ok(inside)
    }

    /// `[x]` and `[n/2]` are an old way to write a floor.
    fn square_brackets(&mut self) -> Fallible<Code> {
        let start = self.here();
        let mut inside = self.rest.iter().take_while(|sign| sign.text != "]");
        if !inside.clone().any(|sign| is_among(&sign.text, "+ - ("))
            || inside.any(|sign| is_among(&sign.text, r"/ \sqrt"))
        {
            return self.ambiguous(start, "write round brackets, or `\\lfloor` and `\\rfloor`");
        }
        self.enclosed("]")
    }

    /// Arguments in brackets.
    pub fn arguments(&mut self) -> Fallible<Vec<Code>> {
        let closer = if self.peek() == "\\{" { "\\}" } else { ")" };
        self.expect(r"( \{")?;
        let outer = (self.is_in_list, std::mem::take(&mut self.is_in_bars));
        let list = self.list()?;
        self.expect(closer)?;
        (self.is_in_list, self.is_in_bars) = outer;
        self.is_open_ended = false;
        Ok(list)
    }

    fn list(&mut self) -> Fallible<Vec<Code>> {
        self.is_in_list = true;
        let mut list = vec![self.expression()?];
        while self.eat(",").is_some() {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    pub fn numeral_length(&self) -> usize {
        let is_digit = |at: usize| self.rest.get(at).is_some_and(Sign::is_digit);
        let mut length = 0;
        loop {
            let is_mark = match self.ahead(length) {
                "." => true,
                THIN_SPACE => length > 0,
                "," if length > 0 && !self.is_in_list => {
                    is_digit(length + 1)
                        && self.rest[length].span.end == self.rest[length + 1].span.start
                }
                "{,}" => length > 0,
                _ => false,
            };
            if !(is_digit(length) || is_mark && is_digit(length + 1)) {
                return length;
            }
            length += 1;
        }
    }

    /// Reads signs as a typed number is read.
    pub fn typed_number(&self, signs: &[Sign]) -> Option<Numeral> {
        let spell = |sign: &Sign| match &sign.parts[..] {
            [part] => {
                let inside: String = part.iter().map(|sign| &*sign.text).collect();
                format!("{}{{{inside}}}", sign.text)
            }
            _ => sign.text.clone(),
        };
        let tex: String = signs.iter().map(spell).collect();
        let is_in_digits = signs.iter().all(|sign| name_of(&sign.text).is_none());
        Numeral::read(&Numeral::plain_tex(&tex), true, self.notation).filter(|_| is_in_digits)
    }

    fn numeral(&mut self) -> Fallible<Code> {
        let start = self.here();
        let signs = self.skip(self.numeral_length());
        let text: String = signs.iter().map(|sign| &*sign.text).collect();
        let is_padded = signs.len() > 1 && signs[0].text == "0" && signs[1].is_digit();
        let value = self.typed_number(signs).and_then(|each| each.face_value().ok()?.to_rational());
        let Some(value) = value.filter(|_| !is_padded) else {
            let help = "part thousands as in `1{,}000`, and write `\\cdot` for a product";
            return refuse(start.to(self.last), format!("`{text}` is not one number"), help);
        };
        let is_spaced = |pair: &[Sign]| {
            pair[0].is_digit() && pair[1].is_digit() && pair[0].span.end < pair[1].span.start
        };
        self.is_doubtful |= signs.windows(2).any(is_spaced);
        let above = Code::atom(value.numerator().to_string());
        let code = match () {
            _ if value.denominator().is_one() => above,
            _ if text.chars().filter(|c| !c.is_ascii_digit()).eq(['.']) => Code::atom(text),
            _ => above.join("/", &Code::atom(value.denominator().to_string())),
        };
        Ok(if self.eat("\\%").is_some() { code.join("/", &Code::atom("100")) } else { code })
    }

    fn letter(&mut self) -> Fallible<Code> {
        let sign = &self.skip(1)[0];
        let letter = name_of(&sign.text).unwrap_or_default();
        // TeX draws `F^2_n` and `F_n^2` alike.
        let power = if self.ahead(1) == "_" { self.eat("^") } else { None };
        let subscript = self.eat("_").map(|script| &script.parts[0][..]);
        let mut names = vec![letter.to_owned()];
        names.extend((letter == "varphi").then(|| "phi".into()));
        if let Some(subscript) =
            subscript.filter(|_| self.meaning(letter) != Some(Meaning::Function))
        {
            let tail: String = subscript.iter().map(|s| s.text.trim_start_matches(WORD)).collect();
            let varies = subscript.iter().any(|sign| self.meaning(&sign.text).is_some());
            let joined = [format!("{letter}_{tail}"), format!("{letter}{tail}")];
            let known = joined.into_iter().find(|name| self.meaning(name).is_some());
            if let Some(name) = known.filter(|_| !varies) {
                let code = self.named(sign, &[name], None)?;
                return power.map_or(Ok(code.clone()), |power| self.raised(code, power));
            }
        }
        let code = self.named(sign, &names, subscript)?;
        power.map_or(Ok(code.clone()), |power| self.raised(code, power))
    }

    /// The first of `names` that means something, called if it is a function.
    fn named(
        &mut self,
        sign: &Sign,
        names: &[String],
        subscript: Option<&'a [Sign]>,
    ) -> Fallible<Code> {
        let known = names.iter().find_map(|name| Some((name, self.meaning(name)?)));
        let shown = sign.text.trim_start_matches(WORD);
        let fail = |what: &str, help: &str| refuse(sign.span, format!("`{shown}` {what}"), help);
        match (known, subscript) {
            (Some((name, Meaning::Function)), Some(subscript)) => {
                Ok(call(name, &self.within(subscript, Self::list)?))
            }
            (Some((name, Meaning::Function)), None) if self.peek() == "(" => {
                Ok(call(name, &self.arguments()?))
            }
            (Some((_, Meaning::Function)), None) => {
                fail("is a function, but has no argument", "give it a subscript or brackets")
            }
            (_, Some(_)) => fail(
                "has a subscript, but is no function of the page",
                "define a function of that name in a `quod` block",
            ),
            (Some((_, Meaning::Other)), None) => {
                fail("is neither a number nor a function", "state the claim in code")
            }
            (Some((name, Meaning::Number)), None) => {
                match self.indices.iter_mut().rfind(|index| index.name == *name) {
                    Some(index) => index.mentions += 1,
                    None if self.spent_indices.contains(name) => {
                        let help = "put brackets around all that is summed, or use another letter";
                        return fail("may or may not belong to the sum before it", help);
                    }
                    None => {}
                }
                Ok(Code::atom(name))
            }
            // Before a bracket, these are as likely to count primes or residues.
            (None, None) if is_among(&names[0], "pi phi varphi") && self.is_at_argument() => {
                fail("may be a function here", "define the function, or write `\\cdot` after it")
            }
            (None, None) if is_among(&names[0], "e pi phi varphi") => {
                Ok(Code::atom(self.built_in(names[0].trim_start_matches("var"))))
            }
            (None, None) => fail(
                "is an unknown name in this formula",
                &format!("give its range, as `for=\"{} in naturals\"`, or define it", names[0]),
            ),
        }
    }

    fn is_at_argument(&self) -> bool {
        let mut inside = self.rest.iter().take_while(|sign| sign.text != ")");
        self.peek() == "(" && !inside.any(|sign| is_among(&sign.text, "+ -"))
    }
}
