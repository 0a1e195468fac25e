//! `"%d" % n`.

use super::Value;
use crate::base::fault::{Fault, Raised, Result, bail, raise};
use crate::base::meter;

pub fn format(template: &str, given: &Value) -> Result<String> {
    let mut items =
        if let Value::Tuple(items) = given { &items[..] } else { std::slice::from_ref(given) };
    let mut next = || {
        let lacking = || Fault::new("not enough arguments for format string").raising(Raised::Type);
        items.split_off_first().ok_or_else(lacking)
    };
    let mut out = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('%') {
        meter::spend(16 + before.len() / 8)?;
        out += before;
        let (key, after) = match after.strip_prefix('(').and_then(|keyed| keyed.split_once(')')) {
            Some((key, after)) => (Some(key), after),
            None => (None, after),
        };
        let Some((at, letter)) =
            after.char_indices().find(|(_, c)| !"-+ #0123456789.*".contains(*c))
        else {
            raise!(Value, "incomplete format")
        };
        rest = &after[at + letter.len_utf8()..];
        if letter == '%' {
            out.push('%');
            continue;
        }
        let mut layout = String::new();
        for mark in after[..at].chars() {
            layout +=
                &if mark == '*' { next()?.to_int("a width")?.to_string() } else { mark.into() };
        }
        let value = key.map_or_else(|| next().cloned(), |key| given.item(&key.into()))?;
        out += &field(&layout, letter, &value)?;
    }
    if !items.is_empty() && !matches!(given, Value::Dict(_) | Value::List(_)) {
        raise!(Type, "not all arguments converted during string formatting");
    }
    Ok(out + rest)
}

/// Goes by way of the format spec that means the same.
fn field(layout: &str, letter: char, value: &Value) -> Result<String> {
    let (flags, size) =
        layout.split_at(layout.find(|c| !"-+ #0".contains(c)).unwrap_or(layout.len()));
    let flag = |mark: &'static str| if flags.contains(mark) { mark } else { "" };
    let align = if flags.contains('-') { "<" } else { "" };
    let text = |text: String| {
        Value::from(text).format(&format!("{}{size}", if align.is_empty() { ">" } else { "<" }))
    };
    let number = |number: &Value, letter: char| {
        let sign = if flags.contains('+') { "+" } else { flag(" ") };
        let zero = if align.is_empty() { flag("0") } else { "" };
        number.format(&format!("{align}{sign}{}{zero}{size}{letter}", flag("#")))
    };
    match letter {
        's' => text(value.to_text()?),
        'r' => text(value.repr()?),
        'c' if value.as_str().is_some() => text(value.to_text()?),
        'c' => text(value.to_char()?.into()),
        'd' | 'i' | 'u' if !size.contains('.') => {
            number(&value.to_number("what `%d` takes")?.truncate()?.into(), 'd')
        }
        'd' | 'i' | 'u'
            if let Some((width, Ok(least))) =
                size.split_once('.').map(|(width, least)| (width, least.parse::<usize>()))
                && flags.is_empty() =>
        {
            let whole = Value::from(value.to_number("what `%d` takes")?.truncate()?);
            let sign = usize::from(whole.precedes(&Value::Int(0), false)?);
            Value::from(whole.format(&format!("0{}d", least.saturating_add(sign)))?)
                .format(&format!(">{width}"))
        }
        'x' | 'X' | 'o' => number(&value.to_big("what is formatted")?.into(), letter),
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' if value.is_numeric() => number(value.base(), letter),
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Err(value.mismatch("what is formatted", "a number")),
        _ => bail!("`%{layout}{letter}` is not supported"),
    }
}
