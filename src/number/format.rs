//! Printing numbers: exactly, or by one of Python's format specs.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;

use super::Number;
use super::decimal::{digits_of, pay_for_digits, split_at_point};
use crate::base::fault::{Fault, Raised, Result, bail, raise};
use crate::base::meter;

const CERTAIN_DIGITS: usize = 6;

impl Number {
    /// Exactly, as code; an interval as its first certain digits.
    pub fn to_text(&self) -> Result<String> {
        self.write(|d| format!("sqrt({d})"), "*")
    }

    /// As [`Number::to_text`], with a radical sign.
    pub fn to_prose(&self) -> Result<String> {
        self.write(|d| format!("√{d}"), "")
    }

    fn write(&self, root: fn(String) -> String, times: &str) -> Result<String> {
        self.pay_if_surd()?;
        let signed = |whole: &IBig| -> Result<String> {
            Ok(if *whole < IBig::ZERO { "-" } else { "" }.to_string() + &digits_of(whole)?)
        };
        Ok(match self {
            Self::Int(whole) => signed(whole)?,
            Self::Ratio(ratio) => {
                format!("{}/{}", signed(ratio.numerator())?, signed(ratio.denominator().as_ibig())?)
            }
            Self::Surd(surd) => match surd.numerator_text(&root(surd.d.to_string()), times) {
                (top, _) if surd.r.is_one() => top,
                (top, true) => format!("({top})/{}", surd.r),
                (top, false) => format!("{top}/{}", surd.r),
            },
            Self::Real(real) if let Some(whole) = real.shown_integer()? => signed(&whole)?,
            Self::Real(_) => self.leading_digits(CERTAIN_DIGITS)?,
        })
    }

    fn pay_if_surd(&self) -> Result<()> {
        let Self::Surd(surd) = self else { return Ok(()) };
        (0..3).try_for_each(|_| pay_for_digits(surd.bits()))
    }

    /// The first digits, cut off and not rounded, with an ellipsis.
    pub fn leading_digits(&self, count: usize) -> Result<String> {
        let (digits, exponent) = self.significant(count, Self::truncate)?;
        let sign = if digits < IBig::ZERO { "-" } else { "" };
        let is_plain = (-5..count as i64 - 1).contains(&exponent);
        let places = count as i64 - 1 - if is_plain { exponent } else { 0 };
        let (whole, fraction) = split_at_point(&digits, places as usize)?;
        let power = if is_plain { String::new() } else { format!("e{exponent}") };
        Ok(format!("{sign}{whole}.{fraction}…{power}"))
    }

    pub fn to_tex(&self) -> Result<String> {
        let Self::Surd(surd) = self else { return Ok(tex_of_numeral(&self.to_text()?)) };
        self.pay_if_surd()?;
        let (top, is_sum) = surd.numerator_text(&format!("\\sqrt{{{}}}", surd.d), "");
        Ok(match top.strip_prefix('-') {
            _ if surd.r.is_one() => top,
            Some(size) if !is_sum => format!("-\\frac{{{size}}}{{{}}}", surd.r),
            _ => format!("\\frac{{{top}}}{{{}}}", surd.r),
        })
    }
}

/// TeX for a decimal, a percentage, a fraction or a number with an exponent.
pub fn tex_of_numeral(text: &str) -> String {
    let size = text.trim_start_matches(['-', '+']);
    let sign = &text[..text.len() - size.len()];
    if let Some((top, bottom)) = size.split_once('/') {
        return format!("{sign}\\frac{{{}}}{{{}}}", tex_of_numeral(top), tex_of_numeral(bottom));
    }
    if let Some((mantissa, power)) = text.split_once(['e', 'E'])
        && let Ok(power) = power.parse::<i64>()
    {
        return format!("{}\\times 10^{{{power}}}", tex_of_numeral(mantissa));
    }
    let grouped = text.replace(',', "{,}").replace('\u{202f}', "\\,").replace('’', "\\text{’}");
    grouped.replace('%', "\\%").replace('_', "\\_").replace('…', "{\\ldots}")
}

pub fn superscript(power: i64) -> String {
    let raise = |digit: char| match digit.to_digit(10) {
        Some(digit) => ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][digit as usize],
        None => '⁻',
    };
    power.to_string().chars().map(raise).collect()
}

pub fn group_digits(digits: &str, separator: char, size: usize) -> String {
    let mut grouped = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(size) {
            grouped.push(separator);
        }
        grouped.push(digit);
    }
    grouped
}

/// `[[fill]align][sign][z][#][0][width][grouping][.precision][type]`.
#[derive(Debug, Default)]
pub struct FormatSpec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    no_negative_zero: bool,
    alternate: bool,
    zero_pad: bool,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    kind: Option<char>,
}

impl FormatSpec {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = || {
            let fault = Fault::new(format!("`{text}` is not a valid format spec"));
            // Python has `n` and `z` as well.
            if text.contains(['n', 'z']) { fault } else { fault.raising(Raised::Value) }
                .help("the specs are Python's, such as `,` or `.2f` or `.1%`")
        };
        meter::spend(text.len())?;
        let (mut spec, mut rest) = (Self::default(), text);
        if text.chars().nth(1).is_some_and(|second| "<>^=".contains(second)) {
            spec.fill = take(&mut rest, |_| true);
        }
        spec.align = take(&mut rest, |c| "<>^=".contains(c));
        spec.sign = take(&mut rest, |c| "+- ".contains(c));
        spec.no_negative_zero = take(&mut rest, |c| c == 'z').is_some();
        spec.alternate = take(&mut rest, |c| c == '#').is_some();
        spec.zero_pad = take(&mut rest, |c| c == '0').is_some();
        spec.width = take_count(&mut rest).unwrap_or(0);
        spec.grouping = take(&mut rest, |c| ",_".contains(c));
        if take(&mut rest, |c| c == '.').is_some() {
            spec.precision = Some(take_count(&mut rest).ok_or_else(invalid)?);
        }
        spec.kind = take(&mut rest, |c| "bcdeEfFgGnosxX%".contains(c));
        meter::allocate(spec.width.max(spec.precision.unwrap_or(0)), 4)?;
        if rest.is_empty() { Ok(spec) } else { Err(invalid()) }
    }

    /// Whether it prints a number in plain decimal digits, with no padding.
    pub fn is_decimal(&self) -> bool {
        self.width == 0 && !self.kind.is_some_and(|kind| "bcoxX".contains(kind))
    }

    pub fn format_text(&self, text: &str) -> Result<String> {
        let numeric =
            self.sign.or(self.grouping).is_some() || self.alternate || self.align == Some('=');
        if numeric || self.kind.is_some_and(|kind| kind != 's') {
            raise!(Value, "this format spec is for a number, but the value is a string");
        }
        let kept: String = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        Ok(self.pad("", &kept, '<'))
    }

    /// Pads what stands for a number, such as `inf`.
    pub fn pad_number(&self, text: &str) -> Result<String> {
        Ok(self.pad("", text, '>'))
    }

    pub fn format_number(&self, number: &Number) -> Result<String> {
        let size = number.abs()?;
        let (prefix, whole, tail) = self.parts(&size)?;
        let has_digit = whole
            .chars()
            .chain(tail.chars().take_while(|c| *c != 'e'))
            .any(|c| ('1'..='9').contains(&c));
        let is_negative = match has_digit {
            true => number.sign()?.is_lt(),
            false => !self.no_negative_zero && number.is_shown_negative()?,
        };
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let prefix = String::from_iter(sign) + prefix;
        let group_size = if self.kind.is_some_and(|kind| "boxX".contains(kind)) { 4 } else { 3 };
        let whole = match self.grouping {
            Some(separator) if self.pads_with_digits() => {
                let room = self.width.saturating_sub(prefix.len() + tail.chars().count());
                let wanted = room - room.saturating_sub(1) / (group_size + 1);
                let zeros = "0".repeat(wanted.saturating_sub(whole.len()));
                group_digits(&(zeros + &whole), separator, group_size)
            }
            Some(separator) => group_digits(&whole, separator, group_size),
            None => whole,
        };
        let text = self.pad(&prefix, &(whole + &tail), if self.zero_pad { '=' } else { '>' });
        Ok(if matches!(self.kind, Some('E' | 'G')) { text.replace('e', "E") } else { text })
    }

    fn pads_with_digits(&self) -> bool {
        self.fill_character() == '0' && self.align.map_or(self.zero_pad, |align| align == '=')
    }

    fn fill_character(&self) -> char {
        self.fill.unwrap_or(if self.zero_pad { '0' } else { ' ' })
    }

    /// A radix prefix, the digits that may be grouped, and what follows them.
    fn parts(&self, size: &Number) -> Result<(&'static str, String, String)> {
        let places = self.precision.unwrap_or(6);
        let (whole, tail) = match self.kind {
            None if self.precision.is_none() => return self.exact_parts(size),
            Some('f' | 'F') => self.fixed(&size.scaled(places as i64, Number::round)?, places)?,
            Some('%') => {
                let (whole, tail) =
                    self.fixed(&size.scaled(places as i64 + 2, Number::round)?, places)?;
                (whole, tail + "%")
            }
            Some('e' | 'E') => {
                let (digits, exponent) = size.significant(places + 1, Number::round)?;
                let (whole, tail) = self.fixed(&digits, places)?;
                (whole, format!("{tail}e{exponent:+03}"))
            }
            None | Some('g' | 'G') => self.general(size, places.max(1))?,
            Some(kind) => return self.integer_parts(size, kind),
        };
        Ok(("", whole, tail))
    }

    fn exact_parts(&self, size: &Number) -> Result<(&'static str, String, String)> {
        if let Number::Surd(_) = size {
            bail!("a surd needs a format spec that says how to round it, such as `.3f`");
        }
        let mut whole = size.to_text()?;
        let tail = whole.split_off(whole.find(['/', '.']).unwrap_or(whole.len()));
        let tail = match (tail.strip_prefix('/'), self.grouping) {
            (Some(bottom), Some(separator)) => format!("/{}", group_digits(bottom, separator, 3)),
            _ => tail,
        };
        Ok(("", whole, tail))
    }

    fn integer_parts(&self, size: &Number, kind: char) -> Result<(&'static str, String, String)> {
        let (Number::Int(whole), None, false) = (size, self.precision, kind == 's') else {
            let error = Fault::new(format!("the format `{kind}` does not suit this number"));
            return Err(error
                .help("`d`, `b`, `o` and `x` take a whole number and no precision; `.0f` rounds"));
        };
        let digits = whole.unsigned_abs();
        let (prefix, digits) = match kind {
            'd' | 'n' => ("", digits_of(whole)?),
            _ if self.grouping == Some(',') => {
                bail!("`,` cannot go with the format `{kind}`; use `_`")
            }
            'b' => ("0b", format!("{digits:b}")),
            'o' => ("0o", format!("{digits:o}")),
            'x' => ("0x", format!("{digits:x}")),
            'X' => ("0X", format!("{digits:X}")),
            _ => bail!("the format `{kind}` is not part of the language; use `chr`"),
        };
        Ok((if self.alternate { prefix } else { "" }, digits, String::new()))
    }

    fn fixed(&self, units: &IBig, places: usize) -> Result<(String, String)> {
        let (whole, fraction) = split_at_point(units, places)?;
        Ok((whole, if places > 0 || self.alternate { format!(".{fraction}") } else { fraction }))
    }

    fn general(&self, size: &Number, count: usize) -> Result<(String, String)> {
        let (digits, exponent) = size.significant(count, Number::round)?;
        // With no type, Python always shows a digit after the point, and so needs room for one.
        let is_plain = (-4..count as i64 - i64::from(self.kind.is_none())).contains(&exponent);
        let places = count as i64 - 1 - if is_plain { exponent } else { 0 };
        let (whole, mut tail) = self.fixed(&digits, places as usize)?;
        if !self.alternate {
            tail.truncate(tail.trim_end_matches('0').trim_end_matches('.').len());
        }
        Ok(match is_plain {
            true if tail.is_empty() && self.kind.is_none() => (whole, ".0".to_string()),
            true => (whole, tail),
            false => (whole, format!("{tail}e{exponent:+03}")),
        })
    }

    fn pad(&self, prefix: &str, body: &str, default_align: char) -> String {
        let missing = self.width.saturating_sub(prefix.len() + body.chars().count());
        let fill = |count| self.fill_character().to_string().repeat(count);
        match self.align.unwrap_or(default_align) {
            '<' => format!("{prefix}{body}{}", fill(missing)),
            '^' => format!("{}{prefix}{body}{}", fill(missing / 2), fill(missing - missing / 2)),
            '=' => format!("{prefix}{}{body}", fill(missing)),
            _ => format!("{}{prefix}{body}", fill(missing)),
        }
    }
}

fn take(rest: &mut &str, wanted: impl Fn(char) -> bool) -> Option<char> {
    let first = rest.chars().next().filter(|first| wanted(*first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

fn take_count(rest: &mut &str) -> Option<usize> {
    let digits: String = std::iter::from_fn(|| take(rest, |c| c.is_ascii_digit())).collect();
    (!digits.is_empty()).then(|| digits.parse::<u32>().unwrap_or(u32::MAX) as usize)
}
