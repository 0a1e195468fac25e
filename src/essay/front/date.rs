//! Dates, in front matter and in the names of files.

use super::Read;
use super::formats::Entry;
use crate::base::diagnostic::Diagnostic;

/// A time of day may follow, and is dropped. Another tool's form of date is only a warning.
pub(super) fn read(entry: &Entry) -> Read<String> {
    let text = entry.value.as_str().unwrap_or_default();
    let numbers = numbers(text.split(['T', ' ']).next().unwrap_or_default()).ok_or_else(|| {
        Diagnostic::warning(entry.span, "this date is left out").help("write it as `YYYY-MM-DD`")
    })?;
    let impossible = || Diagnostic::error(entry.span, format!("there is no such day as {text}"));
    Ok(written(numbers).ok_or_else(impossible)?)
}

/// Splits Jekyll's `2020-01-31-name` into its date and the rest.
pub fn dated(name: &str) -> Option<(&str, &str)> {
    let (date, rest) = name.split_at_checked("YYYY-MM-DD".len())?;
    let is_whole = rest.is_empty() || rest.starts_with(['-', '_', ' ', '.']);
    (is_whole && written(numbers(date)?)? == date).then(|| (date, rest.get(1..).unwrap_or("")))
}

/// From the file's name, or else from that of the folder that it is the `index` of.
pub(super) fn in_path(path: &str) -> Option<&str> {
    let mut names = path.rsplit('/');
    let name = names.next().filter(|name| !name.starts_with("index.")).or_else(|| names.next())?;
    dated(name).map(|(date, _)| date)
}

fn numbers(day: &str) -> Option<[u32; 3]> {
    let parts: Vec<u32> = day.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    <[u32; 3]>::try_from(parts).ok().filter(|[year, ..]| (1000..=9999).contains(year))
}

/// `None` if there is no such day.
fn written([year, month, day]: [u32; 3]) -> Option<String> {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    (1..=days).contains(&day).then(|| format!("{year}-{month:02}-{day:02}"))
}
