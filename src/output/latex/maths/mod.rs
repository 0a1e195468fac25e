//! Formulas, in the author's own TeX wherever LaTeX reads that as KaTeX does.

mod macros;
mod mending;
mod rows;
mod tokens;

pub use macros::Macros;

use super::Writer;
use crate::base::source::Span;
use crate::output::export::commands::append;
use crate::output::export::tree::Formula;
use tokens::{Tokens, join};

impl Writer<'_, '_> {
    pub fn formula(&mut self, formula: &Formula) -> String {
        let span = formula.prepared.span;
        let own =
            self.macros.usable(&formula.written).map(|tex| self.with_references(&tex, formula));
        if !formula.math.display {
            return self.computed_formula(&own.unwrap_or_else(|| formula.expanded()), span);
        }
        if !self.place.is_boxed
            && let Some(display) = own
                .and_then(|own| self.display(&own, formula, false))
                .or_else(|| self.display(&formula.expanded(), formula, true))
        {
            return format!("\n{}\n", self.fit_for_latex(&display, span));
        }
        let labels = formula.prepared.rows.iter().flat_map(|row| &row.labels);
        let labels: String = labels.map(|label| self.label_as(&label.name)).collect();
        labels + &self.computed_formula(&rows::in_line(&formula.expanded()), span)
    }

    pub fn computed_formula(&mut self, tex: &str, span: Span) -> String {
        match self.fit_for_latex(tex, span) {
            tex if tex.trim().is_empty() => String::new(),
            tex => format!("${tex}$"),
        }
    }

    /// A reference to another essay becomes its number.
    fn with_references(&mut self, tex: &str, formula: &Formula) -> String {
        let mut tokens = Tokens::of(tex);
        let mut out = String::new();
        while let Some(token) = tokens.next() {
            if token != "\\eqref" && token != "\\ref" {
                append(&mut out, token);
                continue;
            }
            let name = join(&tokens.argument());
            let name = name.trim();
            if self.number_of(name).is_some() {
                out += &format!("{token}{{{}}}", self.refer(name));
                continue;
            }
            let mut answers = formula.prepared.references.iter().zip(formula.numbers);
            let number = answers.find(|(each, _)| each.label.name == name).map_or("", |own| own.1);
            let number = self.text(number, formula.prepared.span);
            out += &match token {
                "\\ref" => format!("\\text{{{number}}}"),
                _ => format!("\\text{{({number})}}"),
            };
        }
        out
    }
}
