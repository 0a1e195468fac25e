//! A number as an author typed it, and whether a value agrees with it.

mod notation;
mod read;
mod restyle;
mod tex;

use std::cmp::Ordering;

use dashu_int::IBig;

pub use notation::Notation;
pub use tex::TIGHT_COMMA;

use super::Number;
use super::decimal::{digits_of, power_of_ten};
use crate::base::fault::Result;

#[derive(Clone, Debug)]
pub struct Numeral {
    negative: bool,
    /// Every digit that was printed, as one integer.
    digits: IBig,
    /// The power of ten that the last printed digit counts.
    last_place: i64,
    form: Form,
    style: Style,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Rounded,
    /// Ends in an ellipsis.
    CutOff,
    /// `digits` over this denominator, exactly.
    Fraction(IBig),
}

/// How it was written, so that a replacement can be written alike.
#[derive(Clone, Debug, Default)]
struct Style {
    is_tex: bool,
    notation: Notation,
    point: char,
    /// The words, if it is in words.
    words: Option<String>,
    minus: Option<String>,
    plus: bool,
    separator: Option<char>,
    decimals: usize,
    ellipsis: &'static str,
    /// What stands before the exponent, and how many digits that had.
    exponent: Option<(String, usize)>,
    /// A closing `%` or `million`, and its power of ten.
    suffix: (String, i64),
}

/// How finely a numeral tells values apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grain {
    decimals: i64,
    is_cut_off: bool,
}

impl Grain {
    /// Enough to tell most fractions apart.
    const EXACT: Self = Self { decimals: 12, is_cut_off: false };

    /// A numeral of this grain and a value that it agrees with have the same count, ties aside.
    pub fn count(self, value: &Number) -> Result<IBig> {
        value.scaled(self.decimals, if self.is_cut_off { Number::truncate } else { Number::round })
    }
}

impl Numeral {
    /// The plain text that a formula of numbers, commas and brackets stands for.
    pub fn plain_tex(tex: &str) -> String {
        tex::to_plain(tex)
    }

    /// The number just as it is written.
    pub fn face_value(&self) -> Result<Number> {
        let digits = if self.negative { -&self.digits } else { self.digits.clone() };
        let count = match &self.form {
            Form::Fraction(denominator) => Number::fraction(digits, denominator.clone())?,
            _ => Number::Int(digits),
        };
        count.mul(&power_of_ten(self.last_place)?)
    }

    /// The power of ten that the last digit counts, unless it is a fraction.
    pub fn last_place(&self) -> Option<i64> {
        (!matches!(self.form, Form::Fraction(_))).then_some(self.last_place)
    }

    pub fn is_cut_off(&self) -> bool {
        self.form == Form::CutOff
    }

    pub fn grain(&self, rough: bool) -> Grain {
        match self.form {
            Form::Fraction(_) => Grain::EXACT,
            _ => {
                Grain { decimals: -self.precision(rough).1, is_cut_off: self.form == Form::CutOff }
            }
        }
    }

    /// With `rough`, the value is rounded to as many significant digits as this has, and a zero may
    /// be a rounded one.
    pub fn agrees_with(&self, value: &Number, rough: bool) -> Result<bool> {
        let value = if self.negative { value.neg()? } else { value.clone() };
        let (digits, place) = self.precision(rough);
        let counted = value.div(&power_of_ten(place)?)?;
        if let Form::Fraction(denominator) = &self.form {
            return Ok(counted.compare(&Number::fraction(digits, denominator.clone())?)?.is_eq());
        }
        if digits.is_zero() && !rough {
            return Ok(value.sign()?.is_eq());
        }
        if self.form == Form::CutOff {
            return Ok(counted.floor()? == digits);
        }
        // Just under a power of ten, as many digits reach one place further: 94 is not about 100.
        let is_power_of_ten = rough && digits_of(&digits)?.trim_end_matches('0') == "1";
        let least = if is_power_of_ten { -1 } else { -10 };
        let twentieths = counted.sub(&Number::Int(digits))?.mul(&20.into())?;
        Ok(twentieths.compare(&least.into())?.is_ge() && twentieths.compare(&10.into())?.is_le())
    }

    /// `value` in this numeral's unit and to two more digits, or `None` if this is just that value.
    pub fn finer(&self, value: &Number) -> Result<Option<String>> {
        if self.face_value()?.compare(value)?.is_eq() {
            return Ok(None);
        }
        let (unit, power) = &self.style.suffix;
        let size = value.div(&power_of_ten(*power)?)?;
        let count = digits_of(&self.digits)?.len().max(2) + 2;
        let (digits, exponent) = size.significant(count, Number::truncate)?;
        let kept = Number::Int(digits).mul(&power_of_ten(exponent + 1 - count as i64)?)?;
        let mut text = size.leading_digits(count)?;
        if kept.compare(&size).is_ok_and(Ordering::is_eq)
            && let Some((digits, power)) = text.split_once('…')
        {
            text = digits.trim_end_matches('0').trim_end_matches('.').to_owned() + power;
        }
        Ok(Some(self.style.notation.write(&text) + unit))
    }

    /// The significant digits, and the power of ten of the last. Zeros after a point always count.
    fn precision(&self, rough: bool) -> (IBig, i64) {
        let (mut digits, mut place) = (self.digits.clone(), self.last_place);
        while rough
            && self.form == Form::Rounded
            && self.style.decimals == 0
            && !digits.is_zero()
            && (&digits % IBig::from(10)).is_zero()
        {
            digits /= 10u8;
            place += 1;
        }
        (digits, place)
    }
}
