//! The views of a dict.

use super::collections::{are_disjoint, as_set};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::BinaryOp::{self, And, Or, Sub, Xor};
use crate::lang::value::{Args, Dict, Handle, Iter, Object, Value};

/// What `keys`, `values` and `items` give. Those of keys and of items also act as sets.
pub struct View {
    dict: Handle<Dict>,
    name: &'static str,
    pick: fn(&Value, &Value) -> Value,
}

impl View {
    pub fn keys(dict: &Handle<Dict>) -> Value {
        Value::object(Self { dict: dict.clone(), name: "dict_keys", pick: |key, _| key.clone() })
    }

    pub fn values(dict: &Handle<Dict>) -> Value {
        Value::object(Self {
            dict: dict.clone(),
            name: "dict_values",
            pick: |_, value| value.clone(),
        })
    }

    pub fn items(dict: &Handle<Dict>) -> Value {
        let pick = |key: &Value, value: &Value| Value::pair(key.clone(), value.clone());
        Value::object(Self { dict: dict.clone(), name: "dict_items", pick })
    }

    fn to_list(&self) -> Result<Value> {
        let entries = self.dict.read();
        meter::allocate(entries.len(), 4 * size_of::<Value>())?;
        Ok(Value::list(entries.iter().map(|(key, value)| (self.pick)(key, value))))
    }

    fn is_set_like(&self) -> bool {
        self.name != "dict_values"
    }
}

impl Object for View {
    fn type_name(&self) -> &'static str {
        self.name
    }

    fn size(&self) -> Option<usize> {
        Some(self.dict.read().len())
    }

    fn iterate(&self) -> Result<Option<Iter>> {
        Ok(Some(Dict::entries(&self.dict, self.pick)))
    }

    fn contains(&self, item: &Value) -> Result<Option<bool>> {
        let entries = self.dict.read();
        match (self.name, item) {
            ("dict_keys", key) => entries.contains(key).map(Some),
            ("dict_items", Value::Tuple(pair)) if let [key, value] = &pair[..] => {
                entries.get(key)?.map_or(Ok(false), |own| own.equals(value)).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        if !self.is_set_like() || !other.acts_as_set() {
            return Ok(None);
        }
        meter::check_stack()?;
        let mut is_equal = self.size() == other.known_length();
        self.to_list()?.for_each(|item| {
            is_equal = is_equal && other.contains(&item)?;
            Ok(())
        })?;
        Ok(Some(is_equal))
    }

    fn methods(&self) -> &'static [&'static str] {
        if self.is_set_like() { &["isdisjoint"] } else { &[] }
    }

    fn call_method(&self, this: &Value, args: Args) -> Result<Value> {
        are_disjoint(this, args.exactly(["other"])?[0]).map(Value::from)
    }

    fn binary(&self, op: BinaryOp, other: &Value, reflected: bool) -> Result<Option<Value>> {
        if !self.is_set_like() || !matches!(op, And | Or | Sub | Xor) {
            return Ok(None);
        }
        let (own, other) = (as_set(&self.to_list()?)?, as_set(other)?);
        if reflected { other.binary(op, &own) } else { own.binary(op, &other) }.map(Some)
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("{}({})", self.name, self.to_list()?.repr()?)))
    }

    fn held(&self) -> Vec<Value> {
        vec![Value::Dict(self.dict.clone())]
    }
}
