//! Numbers as data files write them.

use dashu_int::IBig;

use crate::base::fault::Result;
use crate::base::meter;
use crate::number::{self, Number};

const SIGNS: [char; 3] = ['-', '−', '+'];
const SEPARATORS: [char; 6] = [',', '.', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// Reads `-3`, `0.25`, `1e-9`, `5/3` or `12%` exactly.
pub fn read_number(text: &str) -> Result<Option<Number>> {
    if let Some((top, bottom)) = text.split_once('/') {
        let parts = integer(top.trim())?.zip(integer(bottom.trim())?.filter(|n| !n.is_zero()));
        return parts.map(|(top, bottom)| Number::fraction(top, bottom)).transpose();
    }
    let text = text.trim();
    let (text, percent) = text.strip_suffix('%').map_or((text, 0), |text| (text.trim_end(), 2));
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = integer(&[whole, fraction].concat())?.filter(|_| is_digits(fraction));
    let Some((digits, exponent)) = digits.zip(exponent.replace('−', "-").parse::<i32>().ok())
    else {
        return Ok(None);
    };
    match i64::from(exponent) - fraction.len() as i64 - percent {
        0 => Ok(Some(Number::Int(digits))),
        power => Number::Int(digits).mul(&Number::from(10).pow(&power.into())?).map(Some),
    }
}

fn integer(text: &str) -> Result<Option<IBig>> {
    meter::spend(text.len() / 2)?;
    let digits = text.strip_prefix(SIGNS).unwrap_or(text);
    if !digits.split('_').all(|group| !group.is_empty() && is_digits(group)) {
        return Ok(None);
    }
    let half_bits = digits.len() * 3 / 2;
    number::pay_for_product(half_bits, half_bits)?;
    let size = IBig::from_str_radix(digits, 10).ok();
    Ok(size.map(|size| if text.starts_with(['-', '−']) { -size } else { size }))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Full-width characters become ASCII.
fn narrowed(cell: &str) -> impl Iterator<Item = char> {
    cell.chars()
        .map(|c| if let '！'..='～' = c { char::from((c as u32 - 0xfee0) as u8) } else { c })
}

/// Whether a cell looks like a number in some notation, or like a date or a time.
pub fn is_numeric(cell: &str) -> bool {
    let belongs = |c: char| {
        c.is_ascii_digit() || SIGNS.contains(&c) || SEPARATORS.contains(&c) || "eE/%:".contains(c)
    };
    let first = narrowed(cell).find(|c| c.is_alphanumeric());
    first.is_some_and(|c| c.is_ascii_digit()) && narrowed(cell).all(belongs)
}

/// Whether a cell is digits after a leading zero, as a binary word or a code may be.
pub fn is_padded(cell: &str) -> bool {
    let cell: String = narrowed(cell).collect();
    cell.split('/').any(|part| part.len() > 1 && part.starts_with('0') && is_digits(part))
}

/// The cell as [`read_number`] takes it, if it may be a number with this decimal mark.
pub fn plain(cell: &str, decimal: char) -> Option<String> {
    let cell: String = is_numeric(cell).then(|| narrowed(cell).collect())?;
    let size = cell.strip_prefix(SIGNS).unwrap_or(&cell);
    let sign = &cell[..cell.len() - size.len()];
    let (whole, tail) =
        size.split_at(size.find([decimal, 'e', 'E', '/', '%']).unwrap_or(size.len()));
    let groups: Vec<_> = whole.trim_end().split(SEPARATORS).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let is_sound = (groups.len() == 1 || is_grouped)
        && is_digits(&groups.concat())
        && !tail.strip_prefix(decimal).unwrap_or(tail).contains([',', '.']);
    is_sound.then(|| [sign, &groups.concat(), &tail.replace(decimal, ".")].concat())
}
