//! Computed tables.

use super::writer::Writer;
use crate::essay::Node;
use crate::figure::{Align, Table};
use crate::output::html::markup::put;

/// In bytes. Anything longer in brackets is prose, and may break.
const LONGEST_TUPLE: usize = 30;

impl Writer<'_> {
    /// `widths` are those to keep for the columns, in digits, or none.
    pub fn table(&mut self, table: &Table, widths: &[usize], block: &Node) {
        let class = |column: usize| match table.aligns.get(column) {
            None | Some(Align::Left) => "",
            Some(Align::Centre) => " class=\"centre\"",
            Some(Align::Right) => " class=\"right\"",
        };
        self.html += "<div class=\"scroll\"><table>\n";
        for width in widths.iter().take(table.aligns.len()) {
            put!(self.html, "<col style=\"width:{}ch\">", width + 4);
        }
        if !table.headings.is_empty() {
            self.html += "<thead><tr>";
            for (column, heading) in table.headings.iter().enumerate() {
                let name = if heading.is_empty() { "td" } else { "th" };
                let heading = unbroken(self.labeller(block).words(heading));
                put!(self.html, "<{name}{}>{heading}</{name}>", class(column));
            }
            self.html += "</tr></thead>\n";
        }
        self.html += "<tbody>\n";
        for row in &table.rows {
            self.html += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let cell = unbroken(self.value_html(cell, block.span));
                put!(self.html, "<td{}>{cell}</td>", class(column));
            }
            self.html += "</tr>\n";
        }
        self.html += "</tbody></table></div>";
    }
}

/// Keeps each short tuple, list or set in some escaped text on one line.
fn unbroken(html: String) -> String {
    if html.contains('<') || !html.contains(", ") {
        return html;
    }
    let mut kept = String::new();
    for piece in html.split_inclusive([')', ']', '}']) {
        let (before, group) = piece.split_at(piece.rfind(['(', '[', '{']).unwrap_or(piece.len()));
        if group.contains(", ") && group.len() <= LONGEST_TUPLE {
            put!(kept, "{before}<span class=\"tuple\">{group}</span>");
        } else {
            kept += piece;
        }
    }
    kept
}
