//! Reads the cells of a CSV file as text or as numbers.

use std::collections::HashSet;

use super::layout::{Layout, layout};
use super::numeral::{is_padded, plain, read_number};
use super::records::{Record, records};
use super::{Column, CsvOptions, TextColumns};
use crate::base::fault::{Fault, Result};
use crate::base::source::{SourceFile, Span};
use crate::number::Number;

#[derive(Debug)]
pub struct Table {
    pub names: Option<Vec<String>>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug)]
pub enum Cell {
    Text(String),
    Number(Number),
}

pub fn read_csv(file: &SourceFile, options: &CsvOptions) -> Result<Table> {
    let (delimiter, records) = records(file, options)?;
    let Layout { header, rows, width } = layout(file, &records, options)?;
    let names = header.map(|header| names(header, width)).transpose()?;
    let mut is_text = text_columns(&options.text, names.as_deref().unwrap_or_default(), width)?;
    for (at, is_text) in is_text.iter_mut().enumerate() {
        *is_text |= rows.iter().any(|row| is_padded(&row.cells[at]));
    }
    let candidates = rows.iter().flat_map(|row| {
        let cells = row.cells.iter().zip(&is_text).filter(|(_, is_text)| !**is_text);
        cells.map(|(cell, _)| (row.span, cell.as_str()))
    });
    let decimal = options.decimal.map_or_else(|| decimal_mark(candidates, delimiter), Ok)?;
    let cell = |(text, is_text): (&String, &bool)| {
        let numeral = plain(text, decimal).filter(|_| !is_text);
        let number = numeral.map_or(Ok(None), |numeral| read_number(&numeral))?;
        Ok(number.map_or_else(|| Cell::Text(text.clone()), Cell::Number))
    };
    let row = |row: &Record| {
        let cells: Result<_> = row.cells.iter().zip(&is_text).map(cell).collect();
        cells.map_err(|fault| fault.at(row.span))
    };
    Ok(Table { names, rows: rows.iter().map(row).collect::<Result<_>>()? })
}

fn names(header: &Record, width: usize) -> Result<Vec<String>> {
    let names = &header.cells[..width];
    let mut seen = HashSet::new();
    match names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        Some(name) => Err(Fault::new(format!("two columns are named `{name}`"))
            .help("if this row is data, pass `header=False`")
            .at(header.span)),
        None => Ok(names.into()),
    }
}

fn text_columns(asked: &TextColumns, names: &[String], width: usize) -> Result<Vec<bool>> {
    let TextColumns::These(columns) = asked else { return Ok(vec![true; width]) };
    let mut is_text = vec![false; width];
    for column in columns {
        let at = match column {
            Column::At(at) if *at < width => *at,
            Column::At(at) => {
                let fault = Fault::new(format!("this file has no column {at}"));
                return Err(fault.help("columns are counted from 0"));
            }
            Column::Named(name) => {
                names.iter().position(|known| known == name).ok_or_else(|| {
                    Fault::new(format!("this file has no column `{name}`"))
                        .suggest(name, names.iter().map(String::as_str))
                })?
            }
        };
        is_text[at] = true;
    }
    Ok(is_text)
}

/// The mark that some cell needs. Failing that, the point, unless a cell reads otherwise with both.
fn decimal_mark<'a>(cells: impl Iterator<Item = (Span, &'a str)>, delimiter: u8) -> Result<char> {
    // Spreadsheets part cells with `,` where the mark is a point, and with `;` where it is not.
    let may_be_either = |cell: &str| delimiter == b';' || (delimiter != b',' && cell.contains(','));
    let mut needs_point = false;
    let mut needs_comma = None;
    let mut doubtful = None;
    for (span, cell) in cells.filter(|(_, cell)| !cell.is_ascii() || cell.contains([',', '.'])) {
        match (plain(cell, '.'), plain(cell, ',')) {
            (Some(_), None) => needs_point = true,
            (None, Some(_)) => _ = needs_comma.get_or_insert((span, cell)),
            (point, comma) if point != comma && may_be_either(cell) => {
                doubtful.get_or_insert((span, cell));
            }
            _ => {}
        }
    }
    let unclear = |(span, cell), readings| {
        Fault::new(format!("it is unclear whether `{cell}` {readings}"))
            .help(
                "pass `decimal=\",\"` or `decimal=\".\"`, or keep the column as text with `text=`",
            )
            .at(span)
    };
    match (needs_comma, doubtful) {
        (Some(cell), _) if needs_point || delimiter == b',' => {
            Err(unclear(cell, "is text, or a number where the decimal mark is a comma"))
        }
        (Some(_), _) => Ok(','),
        (None, Some(cell)) if !needs_point => {
            Err(unclear(cell, "has a decimal mark or parted thousands"))
        }
        (None, _) => Ok('.'),
    }
}
