//! The rows of a CSV file, as values.

use std::rc::Rc;

use crate::base::fault::{Fault, Raised, Result};
use crate::data::{Cell, Table};
use crate::lang::value::{Args, Object, Value};

pub fn rows(table: Table) -> Value {
    let names = table.names.map(Rc::<[String]>::from);
    let value = |cell| match cell {
        Cell::Text(text) => Value::from(text),
        Cell::Number(number) => Value::from(number),
    };
    let row = |cells: Vec<Cell>| {
        Value::object(Row { names: names.clone(), cells: cells.into_iter().map(value).collect() })
    };
    Value::list(table.rows.into_iter().map(row).collect::<Vec<_>>())
}

/// A list of cells that also answers to its columns' names.
struct Row {
    names: Option<Rc<[String]>>,
    cells: Vec<Value>,
}

impl Row {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flat_map(|names| names.iter()).map(String::as_str)
    }

    fn to_dict(&self) -> Result<Value> {
        Value::dict(self.names().map(Value::from).zip(self.cells.iter().cloned()))
    }
}

impl Object for Row {
    fn type_name(&self) -> &'static str {
        "row"
    }

    fn len(&self) -> Option<usize> {
        Some(self.cells.len())
    }

    fn item(&self, index: usize) -> Result<Value> {
        Ok(self.cells[index].clone())
    }

    fn keyed_item(&self, key: &Value) -> Result<Value> {
        let name = key.to_str("a column")?;
        let at = self.names().position(|known| known == name);
        let missing = || {
            Fault::new(format!("this file has no column `{name}`"))
                .suggest(name, self.names())
                .raising(Raised::Key)
        };
        at.map(|at| self.cells[at].clone()).ok_or_else(missing)
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        matches!(other, Value::Dict(_)).then(|| self.to_dict()?.equals(other)).transpose()
    }

    fn methods(&self) -> &'static [&'static str] {
        &["keys", "values", "items", "get"]
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        let method = super::collections::DICT.iter().find(|method| method.name == args.name);
        method.map_or(Value::None, Value::Builtin).call_on(&self.to_dict()?, args)
    }
}
