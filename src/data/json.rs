//! JSON, with exact numbers and with keys in their order.
//!
//! serde_json hands over each value as its own text, so no number passes through a float. Its
//! `arbitrary_precision` would do as much, but turns the numbers that templates see into maps.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::read_number;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::{SourceFile, Span};
use crate::number::Number;

#[derive(Debug)]
pub enum Json {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

pub fn read_json(file: &SourceFile) -> Result<Json> {
    let whole = serde_json::from_str(&file.text).map_err(|error| {
        let above = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        Fault::new(format!("this is not JSON: {error}")).at(file.span(at..at + 1))
    })?;
    value(file, whole, 0)
}

fn value(file: &SourceFile, raw: &RawValue, depth: u64) -> Result<Json> {
    let text = raw.get();
    let place = place(file, raw);
    if depth > meter::limits().nesting {
        return Err(Fault::limit("nesting", "this JSON is nested too deeply").at(place));
    }
    meter::spend(16 + text.len() / 8)?;
    Ok(match text.as_bytes()[0] {
        b'n' => Json::Null,
        b't' | b'f' => Json::Bool(text == "true"),
        b'"' => Json::Text(parse(file, raw)?),
        b'[' => {
            let items = parse::<Vec<&RawValue>>(file, raw)?.into_iter();
            Json::List(items.map(|item| value(file, item, depth + 1)).collect::<Result<_>>()?)
        }
        b'{' => object(file, raw, depth)?,
        _ => {
            let number = read_number(text).map_err(|fault| fault.at(place))?;
            Json::Number(number.ok_or_else(|| Fault::new("this number is too large").at(place))?)
        }
    })
}

fn object(file: &SourceFile, raw: &RawValue, depth: u64) -> Result<Json> {
    let mut seen = HashSet::new();
    let entry = |(raw_key, raw_value)| {
        let key: String = parse(file, raw_key)?;
        if !seen.insert(key.clone()) {
            let fault = Fault::new(format!("this object has the key `{key}` twice"));
            return Err(fault.help("rename or remove one of them").at(place(file, raw_key)));
        }
        Ok((key, value(file, raw_value, depth + 1)?))
    };
    parse::<Entries>(file, raw)?.0.into_iter().map(entry).collect::<Result<_>>().map(Json::Object)
}

/// The syntax has been checked, but not that each `\u` escape is a character.
fn parse<'a, T: Deserialize<'a>>(file: &SourceFile, raw: &'a RawValue) -> Result<T> {
    serde_json::from_str(raw.get())
        .map_err(|_| Fault::new("a string in this JSON is not Unicode").at(place(file, raw)))
}

/// The first character of a value, which is a slice of the file.
fn place(file: &SourceFile, raw: &RawValue) -> Span {
    let start = raw.get().as_ptr().addr() - file.text.as_ptr().addr();
    file.span(start..start + 1)
}

/// An object's keys and values, all of them and in order.
struct Entries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
