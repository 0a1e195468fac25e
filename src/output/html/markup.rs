//! Escaping.

use std::fmt;

use crate::book::labels::Labels;
use crate::book::text::encode;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = write!($out, $($format)*);
    }};
}
pub(super) use put;

/// Text that is safe in HTML and XML, as content or in a double-quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut done = 0;
        for (at, byte) in self.0.bytes().enumerate() {
            let entity = match byte {
                b'&' => "&amp;",
                b'<' => "&lt;",
                b'>' => "&gt;",
                b'"' => "&quot;",
                b'\t' | b'\n' | b'\r' | b' '.. => continue,
                _ => "\u{fffd}",
            };
            out.write_str(&self.0[done..at])?;
            out.write_str(entity)?;
            done = at + 1;
        }
        out.write_str(&self.0[done..])
    }
}

/// A label as HTML. What fills its blanks is HTML already.
pub fn worded<const N: usize>(labels: &Labels, key: &str, values: [(&str, &str); N]) -> String {
    let mut html = String::new();
    for (words, blank) in labels.pieces(key, &values.map(|(name, _)| name)) {
        put!(html, "{}{}", Escaped(words), blank.map_or("", |at| values[at].1));
    }
    html
}

/// An anchor as a URL ends in it, where the colon of `eq:sum` may stay.
pub fn fragment(anchor: &str) -> String {
    format!("#{}", encode(anchor).replace("%3A", ":"))
}

/// A count with commas between the thousands.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
