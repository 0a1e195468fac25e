//! Number literals, strings and f-strings.

use std::ops::Range;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::embedded_expression;
use super::lexer::Kind;
use super::parser::{Context, Parser, refuse};
use super::{Conversion, ExprKind, Parsed, TextPart};
use crate::base::diagnostic::Diagnostic;

/// A literal's exponent is worked out while parsing, where no step budget applies.
const LARGEST_EXPONENT: u64 = 10_000;

impl Parser<'_> {
    pub fn number(&mut self) -> Parsed<ExprKind> {
        let (span, typed) = (self.span(), self.text());
        if typed.len() as u64 > self.limits.number_size / 4 {
            return Err(
                Diagnostic::error(span, "this number is past the `number_size` limit").into()
            );
        }
        if typed.ends_with(['j', 'J']) {
            self.report(*refuse(span, "a complex number", "use a pair of numbers"));
            self.advance();
            return Ok(ExprKind::None);
        }
        let value = read_number(&typed.to_ascii_lowercase()).map_err(|advice| {
            Diagnostic::error(span, format!("`{typed}` is not a valid number")).help(advice)
        })?;
        self.advance();
        Ok(ExprKind::Number(value))
    }

    /// One string, or several side by side.
    pub fn strings(&mut self) -> Parsed<ExprKind> {
        let mut parts = Vec::new();
        while self.kind() == Kind::Str {
            let (text, range) = (self.text(), self.token().range.clone());
            let (prefix, quoted) = text.split_at(text.find(['"', '\'']).unwrap_or(0));
            if prefix.contains(['b', 'B']) {
                self.report(*refuse(self.span(), "a `bytes` literal", "use a string or a list"));
            }
            let quotes =
                if quoted.starts_with("\"\"\"") || quoted.starts_with("'''") { 3 } else { 1 };
            let body = range.start + prefix.len() + quotes..range.end - quotes;
            let raw = prefix.contains(['r', 'R']);
            if prefix.contains(['f', 'F']) {
                parts.extend(self.text_parts(body, raw, self.depth)?);
            } else {
                parts.push(self.literal(body, raw)?);
            }
            self.advance();
        }
        let literals = parts.iter().map(|part| match part {
            TextPart::Literal(text) => Some(text.as_str()),
            TextPart::Field { .. } => None,
        });
        Ok(literals.collect::<Option<String>>().map_or(ExprKind::FString(parts), ExprKind::Str))
    }

    fn literal(&self, range: Range<usize>, raw: bool) -> Parsed<TextPart> {
        let text = &self.code.text[range.clone()];
        let value = if raw { Some(text.to_string()) } else { unescape(text) };
        value.map(TextPart::Literal).ok_or_else(|| {
            let error =
                Diagnostic::error(self.code.span(range), "this string has a bad `\\` escape");
            error.help("write `\\\\` for a backslash, or put `r` before the string").into()
        })
    }

    pub fn text_parts(&self, body: Range<usize>, raw: bool, depth: u64) -> Parsed<Vec<TextPart>> {
        if depth > self.limits.nesting {
            return Err(self.too_deep(self.code.span(body)));
        }
        let (text, mut at) = (&self.code.text[..body.end], body.start);
        let mut parts = Vec::new();
        while let Some(brace) = text[at..].find(['{', '}']).map(|offset| at + offset) {
            if text[brace..].starts_with("{{") || text[brace..].starts_with("}}") {
                parts.push(self.literal(at..brace + 1, raw)?);
                at = brace + 2;
                continue;
            }
            parts.push(self.literal(at..brace, raw)?);
            let Some(field) = text[brace..].strip_prefix('{').and_then(embedded_expression) else {
                let error = Diagnostic::error(
                    self.code.span(brace..brace + 1),
                    "unmatched brace in an f-string",
                );
                return Err(error.help("double a brace to show it as it is").into());
            };
            let (start, end) = (brace + 1, brace + 1 + field.end);
            let colon = field.colon.map(|colon| start + colon);
            let spec =
                self.text_parts(colon.map_or(end, |colon| colon + 1)..end, raw, depth + 1)?;
            self.field(start..colon.unwrap_or(end), spec, depth, &mut parts)?;
            at = end + 1;
        }
        if at < body.end {
            parts.push(self.literal(at..body.end, raw)?);
        }
        Ok(parts)
    }

    fn field(
        &self,
        range: Range<usize>,
        spec: Vec<TextPart>,
        depth: u64,
        parts: &mut Vec<TextPart>,
    ) -> Parsed<()> {
        let text = &self.code.text[range.clone()];
        let marks = [("!r", Conversion::Repr), ("!s", Conversion::Str)];
        let marked = marks.into_iter().find_map(|(mark, to)| Some((text.strip_suffix(mark)?, to)));
        let (mut source, mut conversion) = marked.unwrap_or((text, Conversion::None));
        if let Some(echoed) = source.trim_end().strip_suffix('=') {
            if marked.is_none() && spec.is_empty() {
                conversion = Conversion::Repr;
            }
            parts.push(TextPart::Literal(source.to_string()));
            source = echoed;
        }
        let code = self.code.slice(range.start..range.start + source.len());
        let mut inner = Parser::new(&code, false, self.limits, depth + 1)?;
        inner.context = Context { in_function: false, ..self.context.clone() };
        parts.push(TextPart::Field { value: inner.lone_expression()?, conversion, spec });
        Ok(())
    }
}

fn read_number(typed: &str) -> Result<RBig, &'static str> {
    const MALFORMED: &str = "to multiply, write `*`";
    if typed.contains("__") || typed.ends_with('_') {
        return Err("`_` may stand only between digits");
    }
    let text = typed.replace('_', "");
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return UBig::from_str_radix(digits, radix).map(RBig::from).map_err(|_| MALFORMED);
        }
    }
    if text.starts_with('0')
        && text.bytes().all(|b| b.is_ascii_digit())
        && text.contains(|c| c != '0')
    {
        return Err(
            "remove the leading zeros; in code, thousands are separated by `_` and not by `,`",
        );
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let exponent: i64 = exponent.parse().map_err(|_| MALFORMED)?;
    if exponent.unsigned_abs() > LARGEST_EXPONENT {
        return Err("write so large an exponent as `10**n`");
    }
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: UBig = format!("{whole}{fraction}").parse().map_err(|_| MALFORMED)?;
    let exponent = exponent - fraction.len() as i64;
    let scale = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
    Ok(if exponent < 0 { RBig::from_parts(digits.into(), scale) } else { (digits * scale).into() })
}

fn unescape(text: &str) -> Option<String> {
    let mut value = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        value.push_str(before);
        let mut code = |digits: Range<usize>, radix| {
            let number = u32::from_str_radix(after.get(digits.clone())?, radix).ok()?;
            value.push(char::from_u32(number)?);
            Some(digits.end)
        };
        let taken = match after.chars().next() {
            Some('x') => code(1..3, 16)?,
            Some('u') => code(1..5, 16)?,
            Some('U') => code(1..9, 16)?,
            Some('0'..='7') => {
                code(0..after.chars().take(3).take_while(|c| c.is_digit(8)).count(), 8)?
            }
            Some('N') => return None,
            Some('\n') => 1,
            letter => {
                let known = letter.and_then(|letter| "abfnrtv\\'\"".find(letter));
                value.push(known.map_or('\\', |at| b"\x07\x08\x0c\n\r\t\x0b\\'\""[at].into()));
                usize::from(known.is_some())
            }
        };
        rest = &after[taken..];
    }
    Some(value + rest)
}
