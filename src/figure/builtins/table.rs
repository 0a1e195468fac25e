//! `table`.

use super::options::{self, is_collection, text_of};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::{Align, Body, Figure, Table};
use crate::lang::value::{Args, Object, Shown, Value};
use crate::number::Notation;

const MAX_CELLS: usize = 100_000;
const ALIGNS: [(&str, Align); 4] = [
    ("left", Align::Left),
    ("centre", Align::Centre),
    ("center", Align::Centre),
    ("right", Align::Right),
];

struct Tabulated(Figure);

impl Object for Tabulated {
    fn type_name(&self) -> &'static str {
        "table"
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        meter::allocate(self.0.weight(), 3)?;
        Ok(Some(Box::new(self.0.clone())))
    }
}

pub fn table(args: Args, notation: Notation) -> Result<Value> {
    let ([rows], [columns, formats, align], options) =
        options::bind(args, ["rows"], ["columns", "formats", "align"], &[options::CAPTION])?;
    let mut columns = match columns {
        Some(columns) if is_collection(&columns) => Some(columns.to_vec()?),
        Some(other) => return Err(other.mismatch("`columns`", "a list of headings")),
        None => None,
    };
    let rows = read_rows(&rows, &mut columns)?;
    let (columns, width) = (columns.unwrap_or_default(), rows[0].len());

    let is_for_numbers =
        formats.as_ref().is_some_and(|one| one.as_str().is_some() || one.is_callable());
    let formats = by_column(formats, "formats", &columns, width)?;
    let show_row = |(index, row): (usize, &Vec<Value>)| {
        let cells = row.iter().zip(&formats).enumerate().map(|(column, (cell, format))| {
            let format = if is_for_numbers && !is_number(cell) { &Value::None } else { format };
            let place = || format!("in row {}, column {} of the table", index + 1, column + 1);
            show(cell, format, notation).map_err(|fault| fault.note(place()))
        });
        cells.collect::<Result<Vec<_>>>()
    };
    let shown = rows.iter().enumerate().map(show_row).collect::<Result<_>>()?;

    let aligns = by_column(align.map(spell_out), "align", &columns, width)?;
    let align = |(column, given): (usize, &Value)| match given {
        Value::None => {
            let numbers = rows.iter().filter(|row| is_number(&row[column])).count();
            let blanks = rows.iter().filter(|row| row[column].is_none()).count();
            Ok(if 2 * numbers >= rows.len() - blanks { Align::Right } else { Align::Left })
        }
        _ => given.to_choice("`align`", &ALIGNS),
    };
    let table = Table {
        headings: columns.iter().map(text_of).collect::<Result<_>>()?,
        aligns: aligns.iter().enumerate().map(align).collect::<Result<_>>()?,
        rows: shown,
    };
    Ok(Value::object(Tabulated(options.setting()?.around(Body::Table(table)))))
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Number(_))
}

/// At least one row, all of one length. The keys of dicts become the `columns` if there are none.
fn read_rows(source: &Value, columns: &mut Option<Vec<Value>>) -> Result<Vec<Vec<Value>>> {
    if !is_collection(source) && !matches!(source, Value::Dict(_)) {
        return Err(source.mismatch("`rows`", "a list of rows"));
    }
    let picks_keys = columns.is_some();
    let mut rows: Vec<Vec<Value>> = Vec::new();
    source.for_each(|row| {
        let number = rows.len() + 1;
        let cells = match &row {
            _ if matches!(source, Value::Dict(_)) => vec![row.clone(), source.item(&row)?],
            Value::Dict(_) => {
                let keys = match columns {
                    Some(keys) => keys,
                    None => columns.insert(row.to_vec()?),
                };
                if !picks_keys && row.known_length() != Some(keys.len()) {
                    bail!("row {number} of the table does not have the same keys as row 1");
                }
                let cell = |key: &Value| match row.contains(key)? {
                    true => row.item(key),
                    false => bail!("row {number} of the table has no {}", key.brief()),
                };
                keys.iter().map(cell).collect::<Result<_>>()?
            }
            _ if is_collection(&row) => row.to_vec()?,
            _ => {
                return Err(row
                    .mismatch(&format!("row {number} of the table"), "a tuple, a list or a dict")
                    .help(
                        "for one row write `[values]`; for one column, `[[v] for v in values]`",
                    ));
            }
        };
        let found = cells.len();
        match (&columns, rows.first()) {
            (Some(columns), _) if columns.len() != found => {
                bail!(
                    "row {number} of the table has length {found}, but `columns` has length {}",
                    columns.len()
                )
            }
            (_, Some(first)) if first.len() != found => {
                bail!(
                    "row {number} of the table has length {found}, but row 1 has length {}",
                    first.len()
                )
            }
            _ if found == 0 => bail!("row {number} of the table is empty"),
            _ if number * found > MAX_CELLS => {
                let fault = Fault::new("a table may have at most 100,000 cells");
                return Err(fault.help("show some of the rows, or use `heatmap`"));
            }
            _ => rows.push(cells),
        }
        Ok(())
    })?;
    if rows.is_empty() {
        bail!("this table has no rows");
    }
    Ok(rows)
}

/// Turns `"lcr"` into a list of words.
fn spell_out(align: Value) -> Value {
    let word =
        |letter| ALIGNS.iter().find(|(word, _)| word.starts_with(letter)).map(|(word, _)| *word);
    let words =
        align.as_str().and_then(|letters| letters.chars().map(word).collect::<Option<Vec<_>>>());
    match words.as_deref() {
        Some([word]) => Value::from(*word),
        Some(words) => Value::list(words.iter().map(|&word| word.into())),
        None => align,
    }
}

/// An option's value for each column, from a list, a dict by heading, or one value for all.
fn by_column(
    given: Option<Value>,
    name: &str,
    columns: &[Value],
    width: usize,
) -> Result<Vec<Value>> {
    let given = given.unwrap_or_default();
    if let Value::Dict(_) = given {
        let mut values = vec![Value::None; width];
        given.for_each(|key| {
            for (value, heading) in values.iter_mut().zip(columns) {
                if heading.equals(&key)? {
                    *value = given.item(&key)?;
                    return Ok(());
                }
            }
            Err(Fault::new(format!("`{name}` names {}, which heads no column", key.brief()))
                .suggest(key.as_str().unwrap_or(""), columns.iter().filter_map(Value::as_str)))
        })?;
        return Ok(values);
    }
    let values = if is_collection(&given) { given.to_vec()? } else { vec![given; width] };
    if values.len() != width {
        bail!("`{name}` has length {}, but each row has length {width}", values.len());
    }
    Ok(values)
}

fn show(cell: &Value, format: &Value, notation: Notation) -> Result<Shown> {
    match format {
        _ if cell.is_none() => Value::from("").shown("", notation),
        Value::None => cell.shown("", notation),
        // A column of numbers may have a word or a dash among them.
        Value::Str(spec) if cell.as_str().is_some() => {
            cell.shown(spec, notation).or_else(|_| cell.shown("", notation))
        }
        Value::Str(spec) => cell.shown(spec, notation),
        _ if format.is_callable() => format.call(std::slice::from_ref(cell))?.shown("", notation),
        _ => Err(format.mismatch("a format", "a spec such as \",\" or \".2%\", or a function")),
    }
}
