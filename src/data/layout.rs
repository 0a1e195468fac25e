//! Tells the comments, titles and header of a CSV file from its rows.

use std::collections::HashSet;

use super::numeral::is_numeric;
use super::records::Record;
use super::{Comments, CsvOptions};
use crate::base::fault::{Fault, Result};
use crate::base::source::SourceFile;

/// What programs write for a number that is missing.
const NOT_NUMBERS: [&str; 8] = ["na", "n/a", "#n/a", "nan", "inf", "-inf", "null", "none"];

/// The header, if there is one, and the rows. All have `width` cells, and maybe empty ones after.
pub struct Layout<'a> {
    pub header: Option<&'a Record>,
    pub rows: &'a [Record],
    pub width: usize,
}

pub fn layout<'a>(
    file: &SourceFile,
    records: &'a [Record],
    options: &CsvOptions,
) -> Result<Layout<'a>> {
    let mut table = records;
    if options.comments == Comments::AboveTable {
        table = below_comments(file, table, options)?;
    }
    table = below_titles(table, options);
    let Some((first, below)) = table.split_first() else {
        return Ok(Layout { header: None, rows: table, width: 0 });
    };
    let width = first.cells.len().min(table.iter().map(Record::filled).max().unwrap_or(0));
    if let Some(odd) = below.iter().find(|row| row.filled() > width || row.cells.len() < width) {
        return Err(uneven(first, odd, width));
    }
    Ok(match options.header.map_or_else(|| is_header(first, below, width), Ok)? {
        true => Layout { header: Some(first), rows: below, width },
        false => Layout { header: None, rows: table, width },
    })
}

fn below_comments<'a>(
    file: &SourceFile,
    records: &'a [Record],
    options: &CsvOptions,
) -> Result<&'a [Record]> {
    let line = |record: &Record| file.text[record.span.range()].trim_start();
    let marked = records.iter().take_while(|record| line(record).starts_with('#')).count();
    let Some(model) = records.get(marked).or(records.last()) else { return Ok(records) };
    for (at, record) in records[..marked].iter().enumerate() {
        if !(model.filled()..=model.cells.len()).contains(&record.cells.len()) {
            continue;
        }
        let words = line(record).trim_start_matches('#');
        let is_spaced = words.starts_with(' ');
        if !is_spaced && record.cells.len() > 1 {
            return Ok(&records[at..]);
        }
        let is_prose = is_spaced && record.cells[0].contains(char::is_alphabetic);
        let may_be_header = options.header == Some(true) && model.has_number();
        let may_be_row = options.header == Some(false) && !model.has_number();
        if !is_prose || record.has_number() || may_be_header || may_be_row {
            return Err(Fault::new("it is unclear whether this line is a comment or a row")
                .help("pass `comment=\"#\"` if it is a comment, or `comment=False` if not")
                .at(record.span));
        }
    }
    Ok(&records[marked..])
}

/// A title is one cell of words above a header. Anywhere else it may be a row with cells missing.
fn below_titles<'a>(records: &'a [Record], options: &CsvOptions) -> &'a [Record] {
    let (titles, table) =
        records.split_at(records.iter().take_while(|row| row.filled() == 1).count());
    let Some((header, rows)) = table.split_first() else { return records };
    // Among rows of words, only a missing delimiter sets a title apart.
    let stands_apart =
        rows.iter().any(Record::has_number) || titles.iter().all(|title| title.cells.len() == 1);
    let has_header = options.header != Some(false) && !header.has_number();
    if has_header && stands_apart && !titles.iter().any(Record::has_number) {
        table
    } else {
        records
    }
}

fn is_header(first: &Record, below: &[Record], width: usize) -> Result<bool> {
    let names = &first.cells[..width];
    let column = |at: usize| below.iter().map(move |row| &row.cells[at]);
    let is_missing = |cell: &String| NOT_NUMBERS.contains(&&*cell.to_lowercase());
    let is_word = |cell: &String| !cell.is_empty() && !is_numeric(cell) && !is_missing(cell);
    let heads_numbers = |at: usize| is_word(&names[at]) && column(at).any(|cell| is_numeric(cell));
    let is_in_doubt = if first.has_number() {
        // As in `name,2019,2020`, or in `n,1,2` over a table of products.
        (0..width).any(|at| heads_numbers(at) && !column(at).any(is_word))
    } else {
        let known: HashSet<_> = names.iter().collect();
        let recurs = below.iter().flat_map(|row| &row.cells).any(|cell| known.contains(cell));
        let is_like_a_row = width == 1 || recurs || below.iter().any(Record::has_number);
        let is_like_a_title = first.filled() == 1 && width > 1;
        is_like_a_title || (!below.is_empty() && is_like_a_row && !(0..width).any(heads_numbers))
    };
    if is_in_doubt {
        return Err(Fault::new("it is unclear whether this line is a header or a row")
            .help("pass `header=True` or `header=False`, or `skip=` a number of lines of titles")
            .at(first.span));
    }
    Ok(!first.has_number())
}

fn uneven(first: &Record, odd: &Record, width: usize) -> Fault {
    let count = odd.cells.len();
    let help = if odd.cells[0].starts_with('#') {
        "if it is a comment, pass `comment=\"#\"`"
    } else if width == 1 {
        "pass `skip=` the number of lines above the table; \
         for a single column, pass `decimal=\",\"` or another `delimiter=`"
    } else {
        "give every row all its cells, and quote a cell that holds the delimiter; \
         or pass `delimiter=`, or `skip=` the number of lines above the table"
    };
    let cells = if count == 1 { "cell" } else { "cells" };
    Fault::new(format!("this row has {count} {cells}, but the first has {width}"))
        .help(help)
        .label(first.span, "the first row")
        .at(odd.span)
}
