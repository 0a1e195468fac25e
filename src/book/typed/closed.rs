//! Typed numbers that are no single numeral: closed forms, mixed numbers and "1 in 8".

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::Excerpt;
use crate::book::formula::{self, NoNames};
use crate::book::tex;
use crate::essay::Typed;
use crate::lang::machine::Engine;
use crate::lang::resolve;
use crate::number::{Notation, Number, Numeral};

/// The exact value of the text. Fails, saying why, if it is TeX that cannot be read.
pub fn value(typed: &Typed, engine: &Engine) -> Result<Option<Number>> {
    let notation = engine.session.notation;
    if !typed.is_tex {
        return Ok(ratio(&typed.text, notation).or_else(|| mixed(&typed.text, notation)));
    }
    let parts = tex::split(&typed.text);
    let tokens: Vec<_> = parts.map(|(_, part)| tex::typed_token(part, typed.span)).collect();
    let code = formula::read_value(&tokens, typed.span, &NoNames, notation)?;
    let code = Excerpt::new(typed.span.file, 0, code);
    let value = resolve::expression(&code, &meter::limits())
        .and_then(|expr| engine.evaluate(&expr, &Default::default(), &|_| None))
        .and_then(|value| value.to_number("this"));
    value.map(Some).map_err(|fault| Fault::new(fault.message()))
}

fn whole(text: &str, notation: Notation) -> Option<Number> {
    let value = Numeral::read(text, false, notation)?.face_value().ok()?;
    matches!(value, Number::Int(_)).then_some(value)
}

fn ratio(text: &str, notation: Notation) -> Option<Number> {
    let (part, all) =
        [" in ", " out of ", "-in-"].iter().find_map(|words| text.split_once(words))?;
    let all = all.strip_prefix("a ").map_or(all.to_owned(), |scale| format!("one {scale}"));
    whole(part, notation)?.div(&whole(&all, notation)?).ok()
}

/// `2½` or `14 7/10`.
fn mixed(text: &str, notation: Notation) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '−']).unwrap_or(text);
    let (units, part) = unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit())?);
    let part = part.trim_start();
    let fraction =
        Numeral::read(part, false, notation).filter(|each| each.last_place().is_none())?;
    let fraction = fraction.face_value().ok()?;
    let is_proper = part.starts_with(char::is_numeric) && fraction.floor().ok()?.is_zero();
    let size = whole(units, notation).filter(|_| is_proper)?.add(&fraction).ok()?;
    if unsigned.len() < text.len() { size.neg().ok() } else { Some(size) }
}
