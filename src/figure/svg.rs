//! Small pieces of SVG text.

use std::fmt::{self, Display, Formatter, Write};

use super::label::{self, Part};
use crate::base::fault::{Fault, Result};
use crate::base::tex;

/// Appends to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($text:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut *$out, format_args!($($text)*));
    }};
}
pub(super) use put;

/// The most that one picture may add to a page.
const MAX_BYTES: usize = 8 << 20;

pub fn admit(svg: &str) -> Result<()> {
    if svg.len() > MAX_BYTES {
        return Err(Fault::new(format!("this picture takes over {} MB", MAX_BYTES >> 20))
            .help("draw fewer parts; `scatter`, `heatmap` and `grid` stay small at any size"));
    }
    Ok(())
}

/// Text that is safe between tags and inside quotes.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            // XML has no way to write most of these.
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_char(' '),
            _ => f.write_char(c),
        })
    }
}

/// Ends the opening tag of a `<text>`, and writes a label and the closing tag.
pub struct Worded<'a>(pub &'a str);

impl Display for Worded<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if label::formulas(self.0).next().is_some() {
            write!(f, r#" data-tex="{}""#, Escaped(self.0))?;
        }
        write!(f, ">{}</text>", Escaped(&label::plain(self.0)))
    }
}

/// A length to two places, with no needless digit.
pub struct Short(pub f64);

impl Display for Short {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        // Adding zero turns -0 into 0.
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

/// A slight overestimate, in ems, since the reader's font is not known.
pub fn text_width(words: &str) -> f64 {
    let width = |part| match part {
        Part::Text(text) => letters_width(&text),
        Part::Tex(formula) => {
            // TeX puts its own spaces round an operator, and its letters are set a little large.
            let text = tex::plain(formula).replace([' ', '^', '_'], "");
            let operators = text.matches(|c| "=<>≤≥≠≈+-×·→∈".contains(c)).count();
            1.05 * letters_width(&text) + 0.6 * operators as f64
        }
    };
    label::split(words).into_iter().map(width).sum()
}

fn letters_width(text: &str) -> f64 {
    let width = |c| match c {
        ' ' | ',' | '.' | ':' | ';' | '\'' | '|' | '!' | 'i' | 'j' | 'l' | 'I' => 0.3,
        '(' | ')' | '[' | ']' | '-' | '/' | 'f' | 'r' | 't' => 0.4,
        '²' | '³' | '¹' | '⁰'..='₎' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' => 0.92,
        'A'..='Z' | '=' | '+' | '−' | '×' | '<' | '>' => 0.72,
        '\u{2190}'.. => 1.0,
        _ => 0.61,
    };
    text.chars().map(width).sum()
}

/// Joins the first few of `items`, for alt text.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 24;
    let more = items.len().saturating_sub(SHOWN);
    let list = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    let digits = crate::number::group_digits(&count.to_string(), ',', 3);
    format!("{digits} {}", if count == 1 { one } else { many })
}
