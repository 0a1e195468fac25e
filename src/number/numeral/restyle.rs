//! Writes the right value in the style and precision of a wrong one.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;

use super::{Form, Numeral, tex};
use crate::base::fault::Result;
use crate::number::decimal::{Rounding, digits_of, power_of_ten, split_at_point};
use crate::number::words::write_whole;
use crate::number::{Number, group_digits};

/// How many more decimals may be added to keep a small value from being printed as zero.
const MOST_EXTRA_DECIMALS: usize = 30;

impl Numeral {
    /// Text in this style that agrees with `value`, if there is any.
    pub fn restyle(&self, value: &Number, rough: bool) -> Result<Option<String>> {
        for extra in 0..=MOST_EXTRA_DECIMALS {
            let Some(plain) = self.write(value, rough, extra)? else { break };
            let text = if self.style.is_tex { tex::from_plain(&plain) } else { plain.clone() };
            let seen = if self.style.is_tex { tex::to_plain(&text) } else { plain };
            let Some(reread) = Self::read(&seen, false, self.style.notation) else { break };
            let loses_value = reread.digits.is_zero() && !value.is_zero() && !self.digits.is_zero();
            if !loses_value && reread.agrees_with(value, rough)? {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn write(&self, value: &Number, rough: bool, extra: usize) -> Result<Option<String>> {
        let style = &self.style;
        let size = value.abs()?.div(&power_of_ten(style.suffix.1)?)?;
        let sign = match (value.sign()?.is_lt(), &style.minus) {
            (true, Some(minus)) => minus,
            (true, None) if style.words.is_some() => "minus ",
            (true, None) => "-",
            (false, _) if style.plus => "+",
            (false, _) => "",
        };
        let body = match (&self.form, &style.exponent) {
            (Form::Fraction(_), _) => size.to_rational().map(|_| size.to_text()).transpose()?,
            (_, Some((before, _))) => Some(self.scientific(&size, before)?),
            _ => self.positional(&size, rough, extra)?,
        };
        Ok(body.map(|body| format!("{sign}{body}{}", style.suffix.0)))
    }

    fn rounding(&self) -> Rounding {
        if self.form == Form::CutOff { Number::truncate } else { Number::round }
    }

    fn scientific(&self, size: &Number, before: &str) -> Result<String> {
        let (digits, exponent) = size.significant(self.style.decimals + 1, self.rounding())?;
        let mantissa = self.decimal(&digits, self.style.decimals)?;
        if before.ends_with("10") {
            let raise = |c| "0123456789-".find(c).and_then(|at| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().nth(at));
            let raised: String = exponent.to_string().chars().filter_map(raise).collect();
            return Ok(format!("{mantissa}{before}{raised}"));
        }
        let width = self.style.exponent.as_ref().map_or(0, |(_, width)| *width);
        let width = if exponent < 0 && width == 3 { 3 } else { 0 };
        Ok(format!("{mantissa}{before}{exponent:0width$}"))
    }

    fn positional(&self, size: &Number, rough: bool, extra: usize) -> Result<Option<String>> {
        let decimals = self.style.decimals + extra;
        let mut units = size.scaled(decimals as i64, self.rounding())?;
        let (significant, place) = self.precision(rough);
        if place > self.last_place {
            // As many significant digits as before, and zeros after them.
            let (_, exponent) = size.significant(digits_of(&significant)?.len(), Number::round)?;
            let places =
                (digits_of(&significant)?.len() as i64 - 1 - exponent).min(decimals as i64);
            units = size.round_to(places)?.scaled(decimals as i64, Number::round)?;
        }
        let Some(old) = self.style.words.as_ref().filter(|_| extra == 0) else {
            return self.decimal(&units, decimals).map(Some);
        };
        let Ok(whole) = u64::try_from(units.unsigned_abs()) else { return Ok(None) };
        let in_hundreds =
            self.digits >= IBig::from(1000) && !old.to_lowercase().contains("thousand");
        let mut words = write_whole(whole, in_hundreds);
        if old.starts_with(char::is_uppercase) {
            words[..1].make_ascii_uppercase();
        }
        Ok(Some(words))
    }

    fn decimal(&self, units: &IBig, decimals: usize) -> Result<String> {
        let (whole, fraction) = split_at_point(units, decimals)?;
        let whole =
            self.style.separator.map_or(whole.clone(), |mark| group_digits(&whole, mark, 3));
        let point = String::from_iter((decimals > 0).then_some(self.style.point));
        Ok(format!("{whole}{point}{fraction}{}", self.style.ellipsis))
    }
}
