//! Formulas, from the author's TeX to TeX that any printer can set.
//!
//! Macros are expanded here and not by KaTeX. That bounds their size, lets an error point at the
//! place of use, and makes a formula's look depend on its expanded text alone.

pub mod apart;
mod beside;
mod input;
mod macros;
mod rows;
mod token;
mod values;

pub use crate::base::tex::{katex, plain};
pub use macros::Macros;
pub use rows::{Row, labels};
pub use token::{Cursor, MOST_TOKENS, Token, join, split, typed_token};
pub use values::UNKNOWN_VALUE;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};
use crate::book::Outcome;
use crate::essay::{Document, Label, Math};
use token::Kind;

/// Definitions that come before the book's own.
pub const PRELUDE: &str = include_str!("prelude.tex");

/// Marks a checked value inside a formula.
pub const BACKED: &str = "\\htmlClass{backed}";
/// Marks a row's tag, so that the row can be given an anchor.
pub const ROW: &str = "\\htmlClass{row-tag}";

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

fn fault<T>(span: Span, message: impl Into<String>) -> Fallible<T> {
    Err(Box::new(Diagnostic::error(span, message)))
}

/// A formula with its macros expanded, its values filled in and its rows numbered.
#[derive(Debug)]
pub struct Formula {
    pub span: Span,
    pub display: bool,
    /// Lacks the text of the references, which may come from other pages.
    tex: String,
    /// Where each stretch of `tex` starts, and the source that it came from.
    origins: Vec<(usize, Span)>,
    pub references: Vec<Reference>,
    /// The rows that carry a number or a tag.
    pub rows: Vec<Row>,
}

/// An `\eqref` or a `\ref`.
#[derive(Debug)]
pub struct Reference {
    pub label: Label,
    pub bracketed: bool,
    offset: usize,
}

/// What the formulas of one page share, in source order.
pub struct Preparer<'a> {
    pub macros: Macros<'a>,
    pub document: &'a Document,
    pub outcomes: &'a [Outcome],
    pub limits: &'a Limits,
    pub equations: usize,
}

impl<'a> Preparer<'a> {
    /// A faulty formula is reported and comes back with no text, but with the labels found in it.
    pub fn prepare(&mut self, math: &'a Math, faults: &mut Vec<Diagnostic>) -> Formula {
        let blank = || Formula { display: math.display, ..Formula::verbatim("", math.tex.whole()) };
        let mut formula = blank();
        if let Err(error) = self.build(math, &mut formula, faults) {
            faults.push(*error);
            // Keeping its labels spares the author an error for each reference to them.
            let rows = vec![Row { number: "?".into(), labels: labels(math) }];
            formula = Formula { rows, ..blank() };
        }
        formula
    }

    /// Inline TeX from a figure. `typed` is its place in the source, if it was typed as it is.
    pub fn label(&self, tex: &str, typed: Option<&Excerpt>, block: Span) -> Fallible<Formula> {
        let place = |at: usize, length| typed.map_or(block, |typed| typed.span(at..at + length));
        let tokens = split(tex).map(|(at, text)| typed_token(text, place(at, text.len())));
        // On a copy, since a checked formula is read without any definition that a figure makes.
        let tokens = self.macros.clone().expand(tokens.collect(), self.limits)?;
        token::vet(&tokens, self.limits)?;
        let mut formula = Formula::verbatim("", place(0, tex.len()));
        formula.assemble(&tokens)?;
        match formula.references.first() {
            Some(reference) => {
                fault(reference.label.span, "text in a figure cannot hold a reference")
            }
            None => Ok(formula),
        }
    }

    fn build(
        &mut self,
        math: &'a Math,
        formula: &mut Formula,
        faults: &mut Vec<Diagnostic>,
    ) -> Fallible<()> {
        let tokens = values::fill(math, self.document, self.outcomes);
        faults.extend(token::stray_percent(math));
        faults.extend(token::escaped_subscript(&tokens));
        let tokens = self.macros.expand(tokens, self.limits)?;
        token::vet(&tokens, self.limits)?;
        let tokens = values::brace_roots(values::bracket(tokens));
        faults.extend(beside::misreadings(&tokens, math, self.outcomes));
        let tokens = rows::number(tokens, math, &mut self.equations, &mut formula.rows)?;
        formula.assemble(&tokens)
    }
}

/// A formula's tokens after the author's macros, before any value is known.
pub fn expanded<'a>(
    math: &'a Math,
    document: &'a Document,
    macros: &mut Macros<'a>,
    limits: &Limits,
) -> Fallible<Vec<Token<'static>>> {
    let tokens = macros.expand(values::fill(math, document, &[]), limits)?;
    token::vet(&tokens, limits)?;
    let drawn = tokens.iter().filter(|token| !token.text.contains(macros::STRETCH));
    Ok(drawn.map(|token| typed_token(&token.text, token.span)).collect())
}

impl Formula {
    /// Inline TeX that needs no preparing, such as a computed value's.
    pub fn verbatim(tex: &str, span: Span) -> Self {
        let (origins, references, rows) = Default::default();
        Self { span, display: false, tex: tex.to_owned(), origins, references, rows }
    }

    fn assemble(&mut self, tokens: &[Token]) -> Fallible<()> {
        let mut cursor = Cursor::new(tokens);
        let mut after_word = false;
        while let Some(token) = cursor.next() {
            if token.is("\\eqref") || token.is("\\ref") {
                let (label, offset) = (cursor.label(token)?, self.tex.len());
                self.references.push(Reference { label, bracketed: token.is("\\eqref"), offset });
                after_word = false;
                continue;
            }
            if after_word && token.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@') {
                self.tex.push(' ');
            }
            after_word = token.is_word();
            self.append(token);
        }
        Ok(())
    }

    fn append(&mut self, token: &Token) {
        let verbatim = token.kind == Kind::Typed && token.text.len() == token.span.range().len();
        match self.origins.last_mut() {
            Some((start, span))
                if verbatim
                    && span.end == token.span.start
                    && span.range().len() == self.tex.len() - *start =>
            {
                span.end = token.span.end;
            }
            _ => self.origins.push((self.tex.len(), token.span)),
        }
        self.tex.push_str(&token.text);
    }

    /// Whether there is nothing to typeset, references aside.
    pub fn is_blank(&self) -> bool {
        self.tex.trim().is_empty()
    }

    /// The whole formula, given the plain text that each reference reads as.
    pub fn complete(&self, numbers: &[String]) -> String {
        let (mut tex, mut done) = (String::new(), 0);
        for (reference, number) in self.references.iter().zip(numbers) {
            tex.push_str(&self.tex[done..reference.offset]);
            tex.push_str(&reference.tex(number));
            done = reference.offset;
        }
        tex + &self.tex[done..]
    }

    /// The source of a range of [`Self::complete`].
    pub fn locate(&self, range: std::ops::Range<usize>, numbers: &[String]) -> Option<Span> {
        let mut offset = range.start;
        for (reference, number) in self.references.iter().zip(numbers) {
            if offset > reference.offset {
                offset = offset.saturating_sub(reference.tex(number).len()).max(reference.offset);
            }
        }
        let index = self.origins.partition_point(|(start, _)| *start <= offset).checked_sub(1)?;
        let (start, span) = self.origins[index];
        let end = self.origins.get(index + 1).map_or(self.tex.len(), |next| next.0);
        if end - start != span.range().len() {
            return Some(span);
        }
        let from = (span.start as usize + offset - start).min(span.end as usize);
        Some(Span::new(span.file, from..(from + range.len()).min(span.end as usize)))
    }
}

impl Reference {
    fn text(&self, number: &str) -> String {
        if self.bracketed { format!("({number})") } else { number.to_owned() }
    }

    fn tex(&self, number: &str) -> String {
        let mut tex = String::from("{\\text{");
        for c in self.text(number).chars() {
            match c {
                '\\' | '^' | '~' => tex.push(' '),
                '{' | '}' | '$' | '&' | '#' | '%' | '_' => tex.extend(['\\', c]),
                _ => tex.push(c),
            }
        }
        tex + "}}"
    }
}
