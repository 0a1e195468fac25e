//! Tables that fit the page.
//!
//! Columns of prose wrap. A table that is still too wide is cut into parts, each under the last and
//! each with the first column. A long one runs over pages.

use super::{Writer, environment, escape};
use crate::book::tex;
use crate::figure::Align;
use crate::output::export::tree::{Inline, Row, Table};

pub const LINE_POINTS: f64 = 440.0;
/// Widths are in digits of the small type that tables are set in.
const DIGIT_POINTS: f64 = 5.0;
const LINE: f64 = LINE_POINTS / DIGIT_POINTS;
/// The space between two columns.
const GAP: f64 = 2.4;
/// A table that does not run over pages may be this much too wide, and shrink.
const MOST_SHRINKING: f64 = 1.25;
const MOST_LINES_ON_A_PAGE: f64 = 32.0;

#[derive(Clone, Copy)]
struct Column {
    place: usize,
    width: f64,
    /// What its longest line would take.
    natural: f64,
    /// What its longest word takes.
    least: f64,
}

pub fn is_long(table: &Table) -> bool {
    let height = |part: &Vec<Column>| {
        let lines = |row: &Row| {
            let each = part.iter().map(|own| measure(&row[own.place]).0 / own.width.max(1.0));
            each.fold(1.0, f64::max).ceil()
        };
        table.head.iter().chain(&table.rows).map(lines).sum::<f64>() + 1.0
    };
    parts(table, LINE * MOST_SHRINKING).iter().map(height).sum::<f64>() > MOST_LINES_ON_A_PAGE
}

/// Roughly, in points.
pub fn width(table: &Table) -> f64 {
    total(&columns(table)).min(LINE) * DIGIT_POINTS
}

impl Writer<'_, '_> {
    pub fn table(&mut self, table: &Table) -> String {
        let parts = parts(table, LINE * MOST_SHRINKING);
        let parts = parts.iter().map(|part| {
            let body = format!("{}{}\\bottomrule", self.head(table, part), self.rows(table, part));
            let tabular = environment("tabular", &specification(table, part), &body);
            format!("\\quodfit{{\\normalfont\\small{tabular}}}")
        });
        Vec::from_iter(parts).join("\\par\\medskip\n")
    }

    pub fn long_table(&mut self, table: &Table, caption: &str) -> String {
        let mut out = String::from("\\begingroup\\normalfont\\small\n");
        for (place, part) in parts(table, LINE).iter().enumerate() {
            let is_captioned = place == 0 && !caption.is_empty();
            let mut body = String::new();
            if is_captioned {
                body += &format!("{caption}\\\\\n{}\\endfirsthead\n", self.head(table, part));
            }
            body += &format!("{}\\endhead\n\\bottomrule\n\\endfoot\n", self.head(table, part));
            body += &self.rows(table, part);
            out += &environment("longtable", &specification(table, part), &body);
            // Every `longtable` takes a number, whether it shows one or not.
            out += if is_captioned { "\n" } else { "\\addtocounter{table}{-1}\n" };
        }
        out + "\\endgroup"
    }

    fn head(&mut self, table: &Table, part: &[Column]) -> String {
        let head = table.head.as_ref().map(|head| self.row(head, part) + "\\midrule\n");
        format!("\\toprule\n{}", head.unwrap_or_default())
    }

    fn rows(&mut self, table: &Table, part: &[Column]) -> String {
        table.rows.iter().map(|row| self.row(row, part)).collect()
    }

    fn row(&mut self, row: &Row, part: &[Column]) -> String {
        let cells = Vec::from_iter(part.iter().map(|column| self.boxed(&row[column.place])));
        format!("{} \\\\\n", escape::guarded(&cells.join(" & ")))
    }
}

fn specification(table: &Table, part: &[Column]) -> String {
    let each = part.iter().map(|column| {
        let (letter, setting) = match table.aligns[column.place] {
            Align::Left => ("l", "raggedright"),
            Align::Centre => ("c", "centering"),
            Align::Right => ("r", "raggedleft"),
        };
        match column.width < column.natural {
            true => format!(">{{\\{setting}\\arraybackslash}}p{{{:.1}em}}", column.width / 2.0),
            false => letter.into(),
        }
    });
    format!("{{@{{}}{}@{{}}}}", String::from_iter(each))
}

fn columns(table: &Table) -> Vec<Column> {
    let column = |place: usize| {
        let cells = table.head.iter().chain(&table.rows).map(|row| measure(&row[place]));
        let (natural, least) = cells.fold((0.0, 0.0), |(a, b), (c, d)| (c.max(a), d.max(b)));
        Column { place, width: natural, natural, least: least.min(LINE / 3.0) }
    };
    (0..table.aligns.len()).map(column).collect()
}

fn total(columns: &[Column]) -> f64 {
    columns.iter().map(|column| column.width + GAP).sum::<f64>() - GAP
}

/// The columns of each part, where no part needs more than `room`.
fn parts(table: &Table, room: f64) -> Vec<Vec<Column>> {
    // A few words on a line read better than one.
    let narrow = |own: Column| Column { width: own.least.max(own.natural.min(12.0)), ..own };
    let columns: Vec<_> = columns(table).into_iter().map(narrow).collect();
    let Some((&first, rest)) = columns.split_first() else { return Vec::new() };
    let count = ((total(rest) / (room - first.width - GAP)).ceil() as usize).max(1);
    let most = rest.len().div_ceil(count);
    let mut parts = vec![vec![first]];
    for &column in rest {
        match parts.last_mut() {
            Some(part) if part.len() <= most && total(part) + GAP + column.width <= room => {
                part.push(column)
            }
            _ => parts.push(vec![first, column]),
        }
    }
    parts.iter_mut().for_each(|part| widen(part));
    parts
}

/// Shares out the rest of the line, first to the columns that need least to be unbroken.
fn widen(part: &mut [Column]) {
    let mut spare = (LINE - total(part)).max(0.0);
    let mut wanting: Vec<_> = part.iter_mut().filter(|own| own.width < own.natural).collect();
    wanting.sort_by(|a, b| (a.natural - a.width).total_cmp(&(b.natural - b.width)));
    let count = wanting.len();
    for (place, column) in wanting.into_iter().enumerate() {
        let width = column.natural.min(column.width + spare / (count - place) as f64);
        spare -= width - column.width;
        column.width = width;
    }
}

/// The width of a cell on one line, and that of its longest word.
fn measure(cell: &[Inline]) -> (f64, f64) {
    let text = plain(cell);
    let letter = |c: char| match c {
        ' ' | ',' | '.' | ':' | ';' | 'i' | 'l' | 'j' => 0.6,
        '(' | ')' | '[' | ']' | '-' | 'f' | 'r' | 's' | 't' => 0.8,
        '0'..='9' | '/' => 1.0,
        'a'..='z' if c != 'm' && c != 'w' => 1.05,
        _ => 1.55,
    };
    let width = |text: &str| text.chars().map(letter).sum::<f64>();
    (width(&text), text.split(' ').map(width).fold(0.0, f64::max))
}

/// Text as wide as the cell, with a space only where it may break.
fn plain(inlines: &[Inline]) -> String {
    let unbroken = |tex: &str| tex::plain(tex).replace(' ', ",");
    let each = inlines.iter().map(|inline| match inline {
        Inline::Text(text, _) | Inline::Reference(text, ..) | Inline::Work(text, ..) => {
            text.clone()
        }
        Inline::Code(code, _) => code.replace(|c| c != ' ', "a"),
        Inline::Styled(_, inside)
        | Inline::Link(_, inside)
        | Inline::Citation(_, inside)
        | Inline::Remark(inside) => plain(inside),
        Inline::Formula(formula) => unbroken(&formula.expanded()),
        Inline::Tex(tex, _) => unbroken(tex),
        _ => " ".into(),
    });
    each.collect()
}
