//! TOML's values as JSON's, which is what templates read.

use serde_json::{Map, Value};

/// A date becomes its text.
pub fn toml_to_json(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(toml_to_json).collect(),
        toml::Value::Table(table) => {
            Map::from_iter(table.into_iter().map(|(key, value)| (key, toml_to_json(value)))).into()
        }
    }
}
