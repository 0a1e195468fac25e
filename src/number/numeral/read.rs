//! Reads every form of typed number.

use dashu_int::IBig;

use super::{Form, Notation, Numeral, Style, TIGHT_COMMA};
use crate::number::words::{SCALES, read_fraction, read_whole};

const SPACES: [char; 5] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\u{2007}'];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const VULGAR: [(char, u8, u8); 9] = [
    ('½', 1, 2),
    ('⅓', 1, 3),
    ('⅔', 2, 3),
    ('¼', 1, 4),
    ('¾', 3, 4),
    ('⅕', 1, 5),
    ('⅙', 1, 6),
    ('⅛', 1, 8),
    ('⅜', 3, 8),
];

impl Numeral {
    /// `text` is plain: see [`Numeral::plain_tex`]. `is_tex` only affects how a replacement is written.
    pub fn read(text: &str, is_tex: bool, notation: Notation) -> Option<Self> {
        let mut style = Style { is_tex, notation, point: notation.point, ..Style::default() };
        let text = text.replace(TIGHT_COMMA, ",").replace('\'', "’");
        let mut body = text.trim();
        let signs = ["-", "−", "–", "+", "minus ", "Minus ", "negative "];
        if let Some(sign) = signs.into_iter().find(|sign| body.starts_with(sign)) {
            style.plus = sign == "+";
            style.minus = (!style.plus).then(|| sign.to_string());
            body = body[sign.len()..].trim_start();
        }
        let (body, suffix) = split_suffix(body, notation);
        let (last_place, negative) = (suffix.1, style.minus.is_some());
        style.suffix = suffix;
        let mut numeral =
            Self { negative, digits: IBig::ZERO, last_place, form: Form::Rounded, style };
        if let Some((top, bottom)) = fraction(body, notation) {
            (numeral.digits, numeral.form) = (top, Form::Fraction(bottom));
        } else if body.starts_with(char::is_alphabetic) {
            numeral.digits = read_whole(&body.to_lowercase())?.into();
            numeral.style.words = Some(body.to_string());
        } else {
            numeral.read_decimal(body)?;
        }
        Some(numeral)
    }

    fn read_decimal(&mut self, text: &str) -> Option<()> {
        let mut mantissa = text;
        if let Some(marker) = ["e", "E", "×", "·"].into_iter().find_map(|marker| text.find(marker))
        {
            mantissa = text[..marker].trim_end();
            let (before, power) = exponent(&text[mantissa.len()..])?;
            self.last_place += power.parse::<i32>().ok().map(i64::from)?;
            self.style.exponent = Some((before.to_string(), power.len()));
        }
        for ellipsis in ["…", "..."] {
            if let Some(kept) = mantissa.strip_suffix(ellipsis) {
                (mantissa, self.form, self.style.ellipsis) =
                    (kept.trim_end(), Form::CutOff, ellipsis);
                break;
            }
        }
        let Notation { point, group } = self.style.notation;
        // Where the decimal mark is a comma, a stop that parts no thousands can only be one too.
        if !mantissa.contains(point) && ungroup(mantissa, group).is_none() {
            self.style.point = '.';
        }
        let (whole, decimals) = match mantissa.split_once(self.style.point) {
            Some((_, "")) => return None,
            Some(("", decimals)) => ("0", decimals),
            Some(parts) => parts,
            None => (mantissa, ""),
        };
        let decimals = decimals.replace(&SPACES[..], "");
        if !decimals.is_empty() && !is_digits(&decimals) {
            return None;
        }
        self.digits = (ungroup(whole, group)? + &decimals).parse().ok()?;
        self.last_place -= decimals.len() as i64;
        self.style.separator = whole.chars().find(|c| !c.is_ascii_digit());
        self.style.decimals = decimals.len();
        Some(())
    }
}

/// A scale word counts as a suffix only after digits: in words it is part of the number.
fn split_suffix(text: &str, notation: Notation) -> (&str, (String, i64)) {
    let percent = [("%", -2), ("％", -2), ("per cent", -2), ("percent", -2), ("‰", -3)];
    let after_digits = !text.starts_with(char::is_alphabetic);
    // A French or German billion is a million millions.
    let is_certain = |power: u32| power < 9 || !notation.has_decimal_comma();
    let scales = SCALES
        .iter()
        .filter(|(_, power)| after_digits && is_certain(*power))
        .map(|&(name, power)| (name, i64::from(power)));
    for (name, power) in percent.into_iter().chain(scales) {
        if let Some(body) = text.strip_suffix(name).map(str::trim_end) {
            return (body, (text[body.len()..].to_string(), power));
        }
    }
    (text, (String::new(), 0))
}

/// Splits `e-9`, ` × 10^-9` or `×10⁻⁹` into what comes before the power, and the power.
fn exponent(text: &str) -> Option<(&str, String)> {
    let power = match text.strip_prefix(['e', 'E']) {
        Some(power) => power,
        None => {
            let power =
                text.trim_start().strip_prefix(['×', '·'])?.trim_start().strip_prefix("10")?;
            power.strip_prefix('^').or_else(|| Some(power).filter(|power| is_superscript(power)))?
        }
    };
    Some((&text[..text.len() - power.len()], lowered(power)))
}

fn is_superscript(text: &str) -> bool {
    text.chars().all(|c| SUPERSCRIPTS.contains(c))
}

fn lowered(power: &str) -> String {
    let lower =
        |c| SUPERSCRIPTS.chars().zip("0123456789-".chars()).find(|(raised, _)| *raised == c);
    power.replace('−', "-").chars().map(|c| lower(c).map_or(c, |(_, plain)| plain)).collect()
}

/// The forms that must be exact: a fraction in digits or in words, or a power such as `10^7`.
fn fraction(text: &str, notation: Notation) -> Option<(IBig, IBig)> {
    let whole = |text: &str| ungroup(text.trim(), notation.group)?.parse::<IBig>().ok();
    if let Some((top, bottom)) = text.split_once(['/', '⁄']) {
        return Some((whole(top)?, whole(bottom).filter(|bottom| !bottom.is_zero())?));
    }
    if let Some(at) = text.find(|c| c == '^' || SUPERSCRIPTS.contains(c)) {
        let base = whole(&text[..at]).filter(|base| !base.is_zero() && at < 20)?;
        let power: i16 =
            lowered(text[at..].strip_prefix('^').unwrap_or(&text[at..])).parse().ok()?;
        let size = base.pow(power.unsigned_abs().into());
        return Some(if power < 0 { (IBig::ONE, size) } else { (size, IBig::ONE) });
    }
    if let Some((_, top, bottom)) = VULGAR.iter().find(|(sign, ..)| text.chars().eq([*sign])) {
        return Some(((*top).into(), (*bottom).into()));
    }
    read_fraction(&text.to_lowercase()).map(|(top, bottom)| (top.into(), bottom.into()))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of a whole number, if any separators stand between groups of three.
fn ungroup(text: &str, group: char) -> Option<String> {
    let groups: Vec<&str> = text.split(|c| c == group || SPACES.contains(&c)).collect();
    let (first, rest) = groups.split_first()?;
    let starts_well = rest.is_empty() || (first.len() <= 3 && !first.starts_with('0'));
    let is_grouped = starts_well && rest.iter().all(|group| group.len() == 3);
    (is_grouped && groups.iter().all(|group| is_digits(group))).then(|| groups.concat())
}
