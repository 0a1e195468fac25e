//! Compares a typed table with the rows that a `check` gives.

use super::typed::Comparison;
use crate::base::diagnostic::Diagnostic;
use crate::base::fault::{Fault, Result};
use crate::base::source::SourceFile;
use crate::essay::TypedTable;
use crate::lang::machine::Engine;
use crate::lang::value::Value;

#[derive(Default)]
pub struct TableComparison {
    pub cells: u64,
    pub differences: Vec<Diagnostic>,
    /// The row and column of the first difference, from 1.
    pub first_place: Vec<(String, String)>,
}

fn is_sequence(value: &Value) -> bool {
    matches!(value, Value::Tuple(_) | Value::Range(_) | Value::Stream(_)) || value.acts_as_list()
}

pub fn compare(
    tables: &[TypedTable],
    rows: &Value,
    file: &SourceFile,
    engine: &Engine,
) -> Result<TableComparison> {
    let table = match tables {
        [table] if is_sequence(rows) => table,
        [_, second, ..] if is_sequence(rows) => {
            return Err(Fault::new("a `check` can be compared with only one table").at(second.span));
        }
        _ => {
            return Err(Fault::new(format!(
                "a `check` must end in something true or false, not {}",
                rows.kind()
            ))
            .help("compare it with what it should be; rows need a pipe table in the statement"));
        }
    };
    let rows = rows.to_vec()?;
    if rows.is_empty() && table.rows.is_empty() {
        return Err(Fault::unknown("this claim is vacuous: its table has no rows").at(table.span));
    }
    let mut found = TableComparison::default();
    for (row_index, (typed_row, row)) in table.rows.iter().zip(&rows).enumerate() {
        let is_lone_cell = !is_sequence(row) && typed_row.len() == 1;
        let cells = if is_lone_cell { vec![row.clone()] } else { cells_of(row)? };
        if cells.len() != typed_row.len() {
            let (typed, computed) = (typed_row.len(), cells.len());
            return Err(Fault::new(format!(
                "the table has {typed} columns, but row {} has {computed}",
                row_index + 1
            )));
        }
        for (column_index, (typed, cell)) in typed_row.iter().zip(&cells).enumerate() {
            found.cells += 1;
            let comparison = Comparison::of(typed, cell, false, engine)?;
            if let Some(difference) = &comparison.difference {
                let error = Diagnostic::error(typed.span, format!("refuted: {difference}"));
                let error = comparison.advise(error, typed, file);
                found.note(error, &[("row", row_index), ("column", column_index)]);
            }
        }
    }
    if rows.len() != table.rows.len() {
        let (typed, computed) = (table.rows.len(), rows.len());
        let message = format!("refuted: {typed} rows are typed, but the check gives {computed}");
        found.note(Diagnostic::error(table.span, message), &[("row", typed.min(computed))]);
    }
    Ok(found)
}

fn cells_of(row: &Value) -> Result<Vec<Value>> {
    if is_sequence(row) { row.to_vec() } else { Err(row.mismatch("a row", "a tuple or a list")) }
}

impl TableComparison {
    fn note(&mut self, difference: Diagnostic, place: &[(&str, usize)]) {
        if self.differences.is_empty() {
            self.first_place =
                place.iter().map(|(name, at)| (name.to_string(), (at + 1).to_string())).collect();
        }
        self.differences.push(difference);
    }
}
