//! Displayed formulas, with LaTeX's numbers on just the rows that the site numbers.

use super::tokens::{Tokens, is_space, join};
use crate::output::export::commands::append;
use crate::output::export::tree::Formula;
use crate::output::latex::Writer;

/// Those that make up a whole formula. The first three have one number at most.
pub const ENVIRONMENTS: [&str; 8] =
    ["equation", "displaymath", "multline", "align", "flalign", "eqnarray", "alignat", "gather"];

#[derive(Default)]
struct Row<'a> {
    /// Without its label and its tag. Each row but the first starts with its `\\`.
    tokens: Vec<&'a str>,
    tag: Option<String>,
    has_label: bool,
    is_skipped: bool,
    /// Whether it has a `\\` that is in no inner environment.
    has_lines: bool,
}

struct Display<'a> {
    /// Without its star.
    environment: Option<&'static str>,
    is_numbered: bool,
    rows: Vec<Row<'a>>,
}

impl Writer<'_, '_> {
    /// `None` if LaTeX would not see the site's rows in `tex`. In a formula that `is_expanded`,
    /// every number is written as a tag.
    pub(super) fn display(
        &mut self,
        tex: &str,
        formula: &Formula,
        is_expanded: bool,
    ) -> Option<String> {
        let Display { environment, is_numbered, mut rows } = Display::read(tex);
        let first = rows.iter().position(|row| !row.is_skipped).unwrap_or(0);
        rows[first].has_label |= formula.math.label.is_some() && !is_expanded;
        let is_marked =
            |row: &Row| row.tag.is_some() || row.has_label || is_numbered && !row.is_skipped;
        let marked = rows.iter().filter(|row| is_marked(row)).count();
        let has_tags = rows.iter().any(|row| row.tag.is_some());
        if marked != formula.prepared.rows.len() || has_tags && environment == Some("eqnarray") {
            return None;
        }
        let mut numbers = formula.prepared.rows.iter();
        let mut before = String::new();
        let mut has_counter = false;
        let mut lines = Vec::new();
        for row in &rows {
            let mut line = join(&row.tokens).trim_ascii().to_owned();
            // That may have been the space of a final `\ `.
            line.extend(
                (row.tokens.iter().rfind(|each| !is_space(each)) == Some(&"\\ ")).then_some(' '),
            );
            if row.has_lines && environment != Some("multline") {
                line = format!("\\begin{{gathered}}{{}} {line}\\end{{gathered}}");
            }
            let own = is_marked(row).then(|| numbers.next()).flatten();
            if let Some(own) = own {
                let next = self.counters.get("equation").map_or(1, |last| last + 1).to_string();
                match &row.tag {
                    Some(tag) if !is_expanded || own.number != next => line += &format!(" {tag}"),
                    _ => {
                        before += &self.count("equation", &own.number);
                        has_counter = true;
                    }
                }
                // amsmath allows a row only one label.
                let mut labels = own.labels.iter();
                line.extend(labels.next().map(|label| format!(" {}", self.label(&label.name))));
                before.extend(labels.map(|label| self.label_as(&label.name)));
            }
            lines.push((line, own.is_some()));
        }
        let skip = if has_counter { " \\nonumber" } else { "" };
        let lines =
            lines.into_iter().map(|(line, is_marked)| line + if is_marked { "" } else { skip });
        let body = Vec::from_iter(lines).join(" ");
        let name = environment.filter(|name| *name != "displaymath").unwrap_or("equation");
        let star = if has_counter { "" } else { "*" };
        Some(match environment {
            None if marked == 0 => format!("\\[ {body} \\]"),
            _ => format!("{before}\\begin{{{name}{star}}}\n{body}\n\\end{{{name}{star}}}"),
        })
    }
}

impl<'a> Display<'a> {
    fn read(tex: &'a str) -> Self {
        let mut display = Self { environment: None, is_numbered: false, rows: Vec::new() };
        let mut tokens = Tokens::of(tex);
        let mut row = Row::default();
        let mut depth = 0;
        while let Some(token) = tokens.next() {
            let start = tokens.place() - 1;
            let has_rows = display.environment.is_some_and(|own| ENVIRONMENTS[3..].contains(&own));
            match token {
                "\\label" => row.has_label |= !tokens.argument().is_empty(),
                "\\nonumber" | "\\notag" => row.is_skipped = true,
                "\\tag" => {
                    tokens.eat("*");
                    tokens.argument();
                    row.tag = Some(join(tokens.since(start)));
                }
                "\\begin" | "\\end" => {
                    let written = join(&tokens.argument());
                    let name = written.trim_end_matches('*');
                    if let Some(name) = ENVIRONMENTS.into_iter().find(|each| *each == name) {
                        display.environment = Some(name);
                        display.is_numbered = written == name && name != "displaymath";
                        if token == "\\end" && row.is_blank() {
                            row = display.rows.pop().unwrap_or_default();
                        }
                    } else {
                        depth += if token == "\\begin" { 1 } else { -1 };
                        row.tokens.extend(tokens.since(start));
                    }
                }
                "\\\\" if depth == 0 && has_rows => {
                    let next = Row { tokens: vec![token], ..Row::default() };
                    display.rows.push(std::mem::replace(&mut row, next));
                }
                "\\\\" | "\\newline" if depth == 0 => {
                    row.has_lines = true;
                    row.tokens.push("\\\\");
                }
                _ => {
                    depth += i32::from(token == "{") - i32::from(token == "}");
                    row.tokens.push(token);
                }
            }
        }
        display.rows.push(row);
        display
    }
}

impl Row<'_> {
    /// Whether it is only what follows a final `\\`.
    fn is_blank(&self) -> bool {
        matches!(&self.tokens[..], ["\\\\", rest @ ..] if rest.iter().all(|token| is_space(token)))
            && !self.has_label
            && self.tag.is_none()
    }
}

/// An expanded display, for a place that has room only for a line of text.
pub fn in_line(expanded: &str) -> String {
    let mut tokens = Tokens::of(expanded);
    let mut tex = String::from("\\displaystyle");
    while let Some(token) = tokens.next() {
        if token != "\\tag" {
            append(&mut tex, token);
            continue;
        }
        let (open, close) = if tokens.eat("*") { ("", "") } else { ("(", ")") };
        tex += &format!("\\quad\\text{{{open}{}{close}}}", join(&tokens.argument()));
    }
    let inner =
        [("{align*}", "{aligned}"), ("{alignat*}", "{alignedat}"), ("{gather*}", "{gathered}")];
    inner.into_iter().fold(tex, |tex, (outer, inner)| tex.replace(outer, inner))
}
