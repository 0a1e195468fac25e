//! Chains of relations, each step of which is a claim.

use super::code::Code;
use super::drawn::{Sign, is_among, refuse, signs};
use super::parser::{Parser, Vocabulary};
use super::rows::{RELATIONS, close_up};
use crate::base::source::{SourceFile, Span};
use crate::book::tex::{Fallible, Token};
use crate::essay::Typed;
use crate::number::{Notation, Numeral};

const SEPARATORS: &str = r#"; , . "and"#;

/// One relation between two neighbours in a chain.
pub struct Step {
    pub span: Span,
    /// From its relation on, which in a derivation is its own row.
    pub tail: Span,
    pub code: String,
    /// Whether the code compares the two sides themselves.
    pub is_comparison: bool,
    /// What an author who did not ask for a check may have meant instead.
    pub lenient_code: Option<String>,
}

impl Step {
    /// As typed, on one line and without the marks of rows and columns.
    pub fn quotation(&self, file: &SourceFile) -> String {
        let typed = file.text.get(self.span.range()).unwrap_or_default();
        Typed::one_line(&typed.replace("\\\\", " ").replace('&', " "))
    }
}

pub struct Reading {
    pub steps: Vec<Step>,
    /// Whether some would mean another thing by it, as `(\frac{2}{7})` may be Legendre's symbol.
    pub is_doubtful: bool,
}

struct Side {
    span: Span,
    code: Code,
    /// If the side is one number in digits.
    numeral: Option<Numeral>,
}

struct Link<'a> {
    relation: &'a Sign,
    modulus: Option<Code>,
    provisos: Vec<String>,
}

pub fn read_claim(
    tokens: &[Token],
    place: Span,
    vocabulary: &dyn Vocabulary,
    notation: Notation,
) -> Fallible<Reading> {
    let signs = close_up(&signs(tokens, 0)?)?;
    let mut parser = Parser::new(&signs, place, vocabulary, notation);
    let mut steps = parser.chain()?;
    while !parser.rest.is_empty() {
        parser.expect(SEPARATORS)?;
        while parser.eat(SEPARATORS).is_some() {}
        if !parser.rest.is_empty() {
            steps.extend(parser.chain()?);
        }
    }
    Ok(Reading { steps, is_doubtful: parser.is_doubtful })
}

/// The code of a formula that is one number, with no relation.
pub fn read_value(
    tokens: &[Token],
    place: Span,
    vocabulary: &dyn Vocabulary,
    notation: Notation,
) -> Fallible<String> {
    let signs = close_up(&signs(tokens, 0)?)?;
    let mut parser = Parser::new(&[], place, vocabulary, notation);
    let code = parser.part(&signs)?;
    if !parser.provisos.is_empty() {
        return refuse(place, "this is no closed form", "check it with `.check`");
    }
    Ok(code.text)
}

impl<'a> Parser<'a> {
    pub fn chain(&mut self) -> Fallible<Vec<Step>> {
        let outer_provisos = self.provisos.len();
        let mut sides = vec![self.side()?];
        let mut links: Vec<Link> = Vec::new();
        while let Some(relation) = self.eat(RELATIONS).or_else(|| self.eat("|")) {
            // A derivation may repeat its relation after the break of a row.
            if relation.text == "="
                && self.peek() == "="
                && relation.span.end + 2 < self.here().start
            {
                self.skip(1);
            }
            sides.push(self.side()?);
            let provisos = self.provisos.split_off(outer_provisos);
            links.push(Link { relation, modulus: None, provisos });
            let start = self.here();
            let Some(modulus) = self.modulus()? else { continue };
            let waiting = links.iter_mut().filter(|link| link.lacks_modulus());
            if waiting.map(|link| link.modulus = Some(modulus.clone())).count() == 0 {
                return refuse(start, "this modulus belongs to no `\\equiv`", "write `\\equiv`");
            }
        }
        if links.is_empty() && (self.rest.is_empty() || is_among(self.peek(), SEPARATORS)) {
            let help = "a checked formula needs a relation, such as `=` or `\\le`";
            return refuse(sides[0].span, "this claims nothing", help);
        }
        if links.is_empty() {
            return self.unexpected();
        }
        links.iter().zip(sides.windows(2)).map(|(link, pair)| self.step(link, pair)).collect()
    }

    fn side(&mut self) -> Fallible<Side> {
        let start = self.here();
        let all = self.rest;
        let is_bracketed = self.peek() == "(";
        let sign = usize::from(self.peek() == "-");
        self.skip(sign);
        let digits = self.numeral_length();
        self.rest = all;
        let code = if digits > 0 && self.ahead(sign + digits) == "\\ldots" {
            let code = self.part(&all[..sign + digits])?;
            self.is_doubtful |= code.text.ends_with("99");
            self.skip(sign + digits + 1);
            if !(self.rest.is_empty() || is_among(self.peek(), SEPARATORS))
                || code.is_whole_numeral()
            {
                self.rest = &all[sign + digits..];
                return self.unexpected();
            }
            code
        } else {
            self.expression()?
        };
        let read = &all[..all.len() - self.rest.len()];
        // Alone in brackets, a number may be a permutation or an ideal, and a fraction a symbol.
        self.is_doubtful |= is_bracketed
            && read.iter().all(|sign| sign.is_digit() || is_among(&sign.text, r"( ) \frac"))
            && read.iter().filter(|sign| sign.text == "(").count() == 1;
        let numeral = self.typed_number(read).filter(|numeral| numeral.last_place().is_some());
        Ok(Side { span: start.to(self.last), code, numeral })
    }

    fn modulus(&mut self) -> Fallible<Option<Code>> {
        if let Some(sign) = self.eat("\\pmod") {
            return self.part(&sign.parts[0]).map(Some);
        }
        if self.eat("\\mod").is_some() {
            return self.term().map(Some);
        }
        if self.peek() != "(" || !is_among(self.ahead(1), r#"\bmod \mod "mod"#) {
            return Ok(None);
        }
        self.skip(2);
        let modulus = self.expression()?;
        self.expect(")").map(|()| Some(modulus))
    }

    fn step(&mut self, link: &Link, pair: &[Side]) -> Fallible<Step> {
        let (left, right) = (&pair[0], &pair[1]);
        let relation = &*link.relation.text;
        let compare = |operator: &str| format!("{} {operator} {}", left.code.text, right.code.text);
        let rounded = self.rounding(left, right).or_else(|| self.rounding(right, left));
        let is_cut_off = right.numeral.as_ref().is_some_and(Numeral::is_cut_off);
        let place = link.relation.span;
        let mut lenient_code = None;
        let code = match (relation, &link.modulus) {
            _ if relation == "\\approx" || relation == "=" && is_cut_off => {
                let place_of = |side: &Side| side.numeral.as_ref().and_then(Numeral::last_place);
                self.is_doubtful |= right.code.text.ends_with('0') && right.code.is_whole_numeral()
                    || place_of(right).is_none()
                    || place_of(left).is_some();
                let help = "put a decimal after it, or state a bound with `<`";
                rounded
                    .map_or_else(|| refuse(place, "`\\approx` does not say how near", help), Ok)?
            }
            _ if is_cut_off => {
                return refuse(right.span, "only `=` can lead to dots", "remove them");
            }
            ("=", _) => {
                let is_decimal =
                    |side: &Side| side.numeral.is_some() && !side.code.is_whole_numeral();
                lenient_code = rounded.filter(|_| is_decimal(left) || is_decimal(right));
                compare("==")
            }
            ("\\ne", _) => compare("!="),
            ("\\le", _) => compare("<="),
            ("\\ge", _) => compare(">="),
            ("<" | ">", _) => compare(relation),
            ("\\mid" | "|", _) => divides(&left.code, &right.code, "=="),
            ("\\nmid", _) => divides(&left.code, &right.code, "!="),
            (_, Some(modulus)) => {
                let difference = left.code.join("-", &right.code);
                let test = if relation == "\\equiv" { "==" } else { "!=" };
                let code = divides(modulus, &difference, test);
                // A fraction may stand for an inverse, which this reading knows nothing of.
                if !difference.text.contains('/') && !difference.text.contains("**(-") {
                    code
                } else {
                    self.is_doubtful = true;
                    let whole = difference.join("%", &Code::atom("1")).text;
                    if test == "==" { code } else { format!("{whole} == 0 and {code}") }
                }
            }
            (_, None) => return refuse(place, "this congruence has no modulus", "add `\\pmod{m}`"),
        };
        let is_comparison = is_among(relation, r"= \ne < \le > \ge") && !is_cut_off;
        let conditions: Vec<_> = link.provisos.iter().cloned().chain([code]).collect();
        Ok(Step {
            span: left.span.to(right.span),
            tail: place.to(right.span),
            code: conditions.join(" and "),
            is_comparison,
            lenient_code,
        })
    }

    /// That `typed` agrees with `value`, by the rule for typed numbers.
    fn rounding(&self, value: &Side, typed: &Side) -> Option<String> {
        let numeral = typed.numeral.as_ref()?;
        let place = numeral.last_place()?;
        let excess = match typed.code.text.starts_with('-') {
            true => typed.code.join("-", &value.code),
            false => value.code.join("-", &typed.code),
        };
        Some(match () {
            _ if numeral.face_value().ok()?.is_zero() => format!("{} == 0", value.code.text),
            _ if numeral.is_cut_off() => format!("0 <= {} < 1e{place}", excess.text),
            _ => format!("{} <= 5e{}", self.call("abs", &[excess]).text, place - 1),
        })
    }
}

impl Link<'_> {
    fn lacks_modulus(&self) -> bool {
        self.relation.text.ends_with("\\equiv") && self.modulus.is_none()
    }
}

/// Zero divides only itself.
fn divides(divisor: &Code, whole: &Code, test: &str) -> String {
    let remainder = whole.join("%", divisor).text;
    if divisor.is_whole_numeral() && divisor.text != "0" {
        return format!("{remainder} {test} 0");
    }
    format!("({} if {} == 0 else {remainder}) {test} 0", whole.text, divisor.text)
}
