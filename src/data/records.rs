//! Cuts a CSV file into rows of text.

use super::numeral::{is_numeric, plain};
use super::{Comments, CsvOptions};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::{SourceFile, Span};

/// The rarer a mark is inside a cell, the earlier it comes. A space stands for any run of blanks.
pub const DELIMITERS: &[(&str, u8)] =
    &[("\t", b'\t'), (";", b';'), (",", b','), ("|", b'|'), (" ", b' ')];
/// How many lines the delimiter is judged by.
const SAMPLE: usize = 100;

pub struct Record {
    /// Its first line.
    pub span: Span,
    pub cells: Vec<String>,
}

impl Record {
    /// The number of cells, less empty ones at the end.
    pub fn filled(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| is_numeric(cell))
    }
}

/// The delimiter, and every row that is not blank or left out by the options.
pub fn records(file: &SourceFile, options: &CsvOptions) -> Result<(u8, Vec<Record>)> {
    let mut start: usize = file.text.split_inclusive('\n').take(options.skip).map(str::len).sum();
    // Excel names the delimiter in a first line of its own.
    let first_line = file.text[start..].lines().next().unwrap_or_default();
    let declared =
        DELIMITERS.iter().find(|(mark, _)| first_line.strip_prefix("sep=") == Some(mark));
    start += declared.map_or(0, |_| first_line.len());
    let delimiter = options.delimiter.or(declared.map(|(_, delimiter)| *delimiter));
    let delimiter = delimiter.unwrap_or_else(|| likeliest_delimiter(&file.text[start..], options));
    let text = if delimiter == b' ' { &file.text.replace('\t', " ") } else { &file.text };

    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let mut reader = builder.from_reader(std::io::Cursor::new(text));
    let mut row = csv::StringRecord::new();
    let mut records = Vec::new();
    while start < text.len() {
        let line = text[start..].lines().next().unwrap_or_default();
        if line.is_empty() || is_marked(line, options) {
            start += line.len() + 1;
            continue;
        }
        let span = file.span(start..start + line.len());
        let mut position = csv::Position::new();
        let read = reader.seek(position.set_byte(start as u64).clone());
        let read = read.and_then(|()| reader.read_record(&mut row));
        read.map_err(|error| Fault::new(error.to_string()).at(span))?;
        check_quotes(file, text, start, &row)?;
        meter::allocate(row.len(), 256)?;
        let cells = row.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let record = Record { span, cells: cells.map(|cell| cell.trim().into()).collect() };
        records.extend((record.filled() > 0).then_some(record));
        start = reader.position().byte() as usize;
    }
    Ok((delimiter, records))
}

fn is_marked(line: &str, options: &CsvOptions) -> bool {
    matches!(&options.comments, Comments::Marked(mark) if line.trim_start().starts_with(mark))
}

/// The csv crate forgives a quote that is left open, and takes the rows below into its cell.
fn check_quotes(
    file: &SourceFile,
    text: &str,
    mut at: usize,
    row: &csv::StringRecord,
) -> Result<()> {
    for cell in row {
        let rest = text.get(at..).unwrap_or_default();
        let is_written_as = |inside: &&str| {
            rest.starts_with(&format!(
                "\"{}\"{}",
                inside.replace('"', "\"\""),
                &cell[inside.len()..]
            ))
        };
        if rest.starts_with('"') {
            let inside = [cell, cell.trim_end_matches(' ')].into_iter().find(is_written_as);
            let unclosed = || {
                Fault::new("this quote is not closed at the end of its cell")
                    .help("close it; inside quotes, write a quote as `\"\"`")
                    .at(file.span(at..at + 1))
            };
            at += 2 + inside.ok_or_else(unclosed)?.matches('"').count();
        }
        at += cell.len() + 1;
    }
    Ok(())
}

/// The delimiter that cuts the most lines, if that is half of them; of equals, the first.
fn likeliest_delimiter(text: &str, options: &CsvOptions) -> u8 {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !is_marked(line, options));
    let is_comment =
        |line: &&str| options.comments == Comments::AboveTable && line.starts_with('#');
    let mut sample: Vec<_> = lines.clone().skip_while(is_comment).take(SAMPLE).collect();
    if sample.is_empty() {
        sample.extend(lines.take(SAMPLE));
    }
    let is_one_number = |line: &str| options.decimal == Some(',') && plain(line, ',').is_some();
    let cuts = |line: &str, delimiter: u8| match delimiter {
        // Blanks part columns only among numbers, as in a b-file.
        b' ' => {
            line.split_ascii_whitespace().count() > 1
                && line.split_ascii_whitespace().all(is_numeric)
        }
        b',' if is_one_number(line) => false,
        _ => line.split('"').step_by(2).any(|unquoted| unquoted.contains(char::from(delimiter))),
    };
    let count = |delimiter| sample.iter().filter(|line| cuts(line, delimiter)).count();
    let best = DELIMITERS.iter().rev().map(|(_, mark)| *mark).max_by_key(|mark| count(*mark));
    let for_one_column = if options.decimal == Some(',') { b';' } else { b',' };
    best.filter(|best| count(*best) > 0 && 2 * count(*best) >= sample.len())
        .unwrap_or(for_one_column)
}
