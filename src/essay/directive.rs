//! What an essay asks to be computed or checked.

use crate::base::source::{Excerpt, Span};

/// An index into [`Document::directives`](super::Document::directives).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DirectiveId(pub usize);

#[derive(Clone, Debug)]
pub struct Directive {
    /// All of an inline directive; the opening line of a block or statement.
    pub span: Span,
    pub kind: DirectiveKind,
}

#[derive(Clone, Debug)]
pub enum DirectiveKind {
    Block {
        code: Excerpt,
        setup: bool,
    },
    Fill {
        code: Excerpt,
        spec: Option<Excerpt>,
    },
    Checked {
        code: Excerpt,
        typed: Typed,
        rough: bool,
    },
    /// A statement, or a checked formula.
    Statement(StatementCheck),
}

/// Text that the author typed and a computation must back.
#[derive(Clone, Debug)]
pub struct Typed {
    /// What a reader sees: no Markdown marks, and one space for a line break. A formula gives its
    /// TeX, and a nested fill gives [`Typed::FILL`].
    pub text: String,
    /// Where it stands in the source, without the brackets, and inside any emphasis or dollar signs
    /// that wrap all of it.
    pub span: Span,
    /// Whether all of it is TeX.
    pub is_tex: bool,
    /// The stretches of `span` that are text, and no markup or nested directive.
    pub runs: Vec<Span>,
}

impl Typed {
    pub const FILL: char = '\u{fffc}';

    /// Puts one space for each run of spaces and line breaks. Thin and hard spaces stay.
    pub fn one_line(text: &str) -> String {
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug)]
pub struct StatementCheck {
    pub id: Option<String>,
    /// The body as plain text, for reports.
    pub text: String,
    pub check: Option<Excerpt>,
    /// Stands in the place of `check`.
    pub formula: Option<FormulaCheck>,
    pub expect_refuted: bool,
    /// The ids of the statements that the prover may assume.
    pub uses: Vec<String>,
    /// The pipe tables typed in the body, but not in a nested statement.
    pub tables: Vec<TypedTable>,
}

/// A formula marked `.check`.
#[derive(Clone, Debug)]
pub struct FormulaCheck {
    pub tex: Excerpt,
    /// From `for=`.
    pub clauses: Option<Excerpt>,
    pub id: Option<String>,
}

#[derive(Clone, Debug)]
pub struct TypedTable {
    pub span: Span,
    /// The rows under the header.
    pub rows: Vec<Vec<Typed>>,
}
