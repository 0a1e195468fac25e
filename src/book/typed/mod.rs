//! Compares what an author typed with what was computed.

mod closed;
mod list;
mod mend;
mod set;

use super::Rounding;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::essay::Typed;
use crate::lang::machine::Engine;
use crate::lang::value::Value;
use crate::number::{Notation, Number, Numeral};
use list::{split, unbracketed, unquoted};

const TRUE: [&str; 3] = ["true", "yes", "✓"];
const FALSE: [&str; 3] = ["false", "no", "✗"];
const ONLY_THE_NUMBER: &str =
    "put only the number in the brackets; to check a phrase, give something true or false";
const NOTHING: &[&str] = &["", "-", "–", "—", "none", "None", "∅"];

/// A number or word in the typed text, and what should stand there if it is wrong.
struct Leaf {
    typed: String,
    correction: Option<String>,
}

pub struct Comparison {
    rough: bool,
    is_tex: bool,
    notation: Notation,
    /// Whether only agreement matters, and not how the two differ.
    is_trial: bool,
    leaves: Vec<Leaf>,
    /// Each number that agrees, as it was typed and read, with its value.
    agreed: Vec<(String, Numeral, Number)>,
    /// The first difference, in words.
    pub difference: Option<String>,
    /// Whether new numbers in the old places would remove every difference.
    is_mendable: bool,
    /// Why a number may be right, and only written in another language's way.
    doubt: Option<String>,
}

/// Whether the text is one number, which a truth value cannot back.
pub fn is_number(typed: &Typed, notation: Notation) -> bool {
    let text = plain(typed);
    notation.rivals().chain([notation]).any(|each| Numeral::read(&text, false, each).is_some())
}

fn plain(typed: &Typed) -> String {
    if typed.is_tex { Numeral::plain_tex(&typed.text) } else { typed.text.clone() }
}

impl Comparison {
    /// Fails if the text cannot be read as the kind of thing that the value is.
    pub fn of(typed: &Typed, value: &Value, rough: bool, engine: &Engine) -> Result<Self> {
        let notation = engine.session.notation;
        if typed.text.contains(Typed::FILL) {
            return Err(Fault::new("a fill cannot stand in text that is compared with a value")
                .help("type the value, or use the fill alone")
                .at(typed.span));
        }
        if typed.is_tex && typed.text.replace("\\%", "").contains('%') {
            return Err(Fault::new("`%` starts a comment in TeX, so a reader would not see it")
                .help("write `\\%` for per cent")
                .at(typed.span));
        }
        let mut comparison = Self {
            rough,
            is_tex: typed.is_tex,
            notation,
            is_trial: false,
            leaves: Vec::new(),
            agreed: Vec::new(),
            difference: None,
            is_mendable: true,
            doubt: None,
        };
        let text =
            if value.as_str() == Some(&typed.text) { typed.text.clone() } else { plain(typed) };
        let compared = match value.as_number().filter(|_| !is_number(typed, notation)) {
            Some(number) => comparison.closed_form(typed, &number, engine),
            None => comparison.compare(text.trim(), value),
        };
        compared.map_err(|fault| fault.at(typed.span))?;
        if let Some(difference) = &mut comparison.difference {
            *difference =
                difference.replacen(&format!("`{}`", text.trim()), &format!("`{}`", typed.text), 1);
        }
        Ok(comparison)
    }

    /// The typed numbers that agree with their values without being equal to them.
    pub fn roundings(&self) -> impl Iterator<Item = Rounding> {
        self.agreed.iter().filter_map(|(typed, numeral, value)| {
            let finer = numeral.finer(value).ok()??;
            Some(Rounding { typed: typed.clone(), finer, is_cut_off: numeral.is_cut_off() })
        })
    }

    /// These are exact, so nothing is rounded, and no new digits could mend them.
    fn closed_form(&mut self, typed: &Typed, value: &Number, engine: &Engine) -> Result<()> {
        let text = &typed.text;
        match closed::value(typed, engine) {
            Ok(Some(exact)) if exact.compare(value)?.is_eq() => {}
            Ok(Some(_)) => {
                self.differ(format!("`{text}` is typed where the value is {}", describe(value)?))
            }
            Ok(None) => return self.number(text.trim(), value),
            Err(cause) => {
                let fault = Fault::new(format!(
                    "`{text}` cannot be read as a number, but the value is {}",
                    describe(value)?
                ));
                return Err(fault.note(cause.message()).help(ONLY_THE_NUMBER));
            }
        }
        Ok(())
    }

    fn differ(&mut self, how: String) {
        self.difference.get_or_insert(how);
        self.is_mendable = false;
    }

    fn compare(&mut self, text: &str, value: &Value) -> Result<()> {
        meter::check_stack()?;
        meter::spend(text.len())?;
        let agrees = match value.plain()? {
            Value::Int(_) | Value::Number(_) => {
                return self.number(text, &value.to_number("this")?);
            }
            Value::Str(word) => text == &word[..] || unquoted(text) == Some(&word[..]),
            Value::None => NOTHING.contains(&text),
            plain if let Some(truth) = plain.as_bool() => {
                let words = if truth { TRUE } else { FALSE };
                words.contains(&&*text.to_lowercase())
            }
            Value::Tuple(_)
            | Value::Range(_)
            | Value::Stream(_)
            | Value::Set(_)
            | Value::FrozenSet(_) => {
                return self.sequence(text, value);
            }
            _ if value.acts_as_list() => return self.sequence(text, value),
            _ => {
                return Err(Fault::new(format!("text cannot be compared with {}", value.kind()))
                    .help("give a number, a string, a tuple or list, or something true or false"));
            }
        };
        if !agrees {
            self.differ(format!("`{text}` is typed where the value is {}", value.brief()));
        }
        self.leaves.push(Leaf { typed: text.into(), correction: None });
        Ok(())
    }

    fn number(&mut self, text: &str, value: &Number) -> Result<()> {
        let numeral = Numeral::read(text, self.is_tex, self.notation);
        let agrees = numeral.as_ref().map(|numeral| numeral.agrees_with(value, self.rough));
        if agrees.transpose()? == Some(true) {
            self.leaves.push(Leaf { typed: text.into(), correction: None });
            self.agreed.extend(numeral.map(|numeral| (text.into(), numeral, value.clone())));
            return Ok(());
        }
        if self.is_trial {
            self.differ(String::new());
            return Ok(());
        }
        let doubt = self.foreign_mark(text, numeral.as_ref(), value)?;
        let Some(numeral) = numeral else {
            return Err(Fault::new(format!(
                "`{text}` cannot be read as a number, but the value is {}",
                describe(value)?
            ))
            .help(doubt.unwrap_or(ONLY_THE_NUMBER.into())));
        };
        if self.difference.is_none() {
            self.difference =
                Some(format!("`{text}` is typed where the value is {}", describe(value)?));
        }
        let correction = numeral.restyle(value, self.rough).unwrap_or(None);
        self.is_mendable &= correction.is_some();
        self.doubt = self.doubt.take().or(doubt);
        self.leaves.push(Leaf { typed: text.into(), correction });
        Ok(())
    }

    fn sequence(&mut self, text: &str, value: &Value) -> Result<()> {
        let mut source = value.iterate()?;
        let mut next = source.advance()?;
        let is_nested = next
            .as_ref()
            .is_some_and(|first| matches!(first, Value::Tuple(_)) || first.acts_as_list());
        // Against a list of pairs, the brackets of `(3, 5)` belong to its one pair.
        let inside =
            unbracketed(text).filter(|inside| !is_nested || inside.starts_with(['(', '[', '{']));
        // With a decimal comma, `1,5` is one number unless brackets make it a pair.
        let is_decimal = self.notation.has_decimal_comma()
            && text.contains(',')
            && Numeral::read(text, false, self.notation).is_some();
        let length = if is_decimal { Some(1) } else { value.known_length() };
        let (mut pieces, is_prefix) = split(inside.unwrap_or(text), length, self.notation);
        if next.is_none() && NOTHING.contains(&text) {
            pieces.clear();
        }
        if is_prefix && pieces.is_empty() {
            return Err(Fault::unknown("an ellipsis alone says nothing about the value"));
        }
        if matches!(value, Value::Set(_) | Value::FrozenSet(_))
            && !is_prefix
            && self.is_same_set(&pieces, value)?
        {
            return Ok(());
        }
        for (done, piece) in pieces.iter().enumerate() {
            let Some(item) = next else {
                self.differ(format!(
                    "{} items are typed, but the value has only {done}",
                    pieces.len()
                ));
                return Ok(());
            };
            self.compare(piece, &item)?;
            next = if is_prefix && done + 1 == pieces.len() { None } else { source.advance()? };
        }
        if let Some(extra) = next {
            self.differ(format!("the value goes on with {}, where the text ends", extra.brief()));
        }
        Ok(())
    }
}

/// A value for a message: exact, and with its first digits unless it is whole.
fn describe(value: &Number) -> Result<String> {
    let exact = Value::from(value.clone()).brief();
    Ok(match value {
        Number::Int(_) => exact,
        Number::Real(_) => value.leading_digits(12).unwrap_or(exact),
        _ => format!("{exact} = {}", value.leading_digits(12)?),
    })
}
