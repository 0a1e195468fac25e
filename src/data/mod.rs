//! Data files to text and exact numbers. A file that can be read in two ways is an error.

mod json;
mod layout;
mod numeral;
mod records;
mod settings;
mod table;
#[cfg(test)]
mod tests;

pub use json::{Json, read_json};
pub use numeral::read_number;
pub use records::DELIMITERS;
pub use settings::toml_to_json;
pub use table::{Cell, Table, read_csv};

use crate::base::source::SourceFile;

/// What the author said about a CSV file.
#[derive(Default)]
pub struct CsvOptions {
    pub header: Option<bool>,
    pub delimiter: Option<u8>,
    pub decimal: Option<char>,
    pub text: TextColumns,
    pub comments: Comments,
    /// Lines to pass over at the top.
    pub skip: usize,
}

/// The columns in which nothing is read as a number.
pub enum TextColumns {
    All,
    These(Vec<Column>),
}

impl Default for TextColumns {
    fn default() -> Self {
        Self::These(Vec::new())
    }
}

pub enum Column {
    Named(String),
    At(usize),
}

#[derive(Default, PartialEq)]
pub enum Comments {
    /// Lines that start with `#`, and that cannot be rows.
    #[default]
    AboveTable,
    /// Every line that starts with this mark.
    Marked(String),
    Nowhere,
}

/// The lines, without empty ones at the end. Of an OEIS b-file, only the lines of terms.
pub fn read_lines(file: &SourceFile) -> Vec<&str> {
    let name = file.path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let number = name.strip_prefix('b').and_then(|rest| rest.strip_suffix(".txt"));
    let is_b_file = number
        .is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_digit()));
    let is_term = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    file.text.trim_end_matches('\n').lines().filter(|line| !is_b_file || is_term(line)).collect()
}
