//! An essay as a tree of prose, with its directives in a list beside it.

use pulldown_cmark::Tag;

use super::{Directive, DirectiveId};
use crate::base::source::{Excerpt, FileId, Span};

#[derive(Clone, Debug)]
pub struct Document {
    pub file: FileId,
    pub front: FrontMatter,
    pub body: Vec<Node>,
    /// In order of where they start. Every one is named by exactly one node.
    pub directives: Vec<Directive>,
    /// It is in no book, and shows signs of another tool, whose macros and labels we cannot see.
    pub is_guest: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    /// Inline Markdown.
    pub title: Option<Vec<Node>>,
    /// Inline Markdown.
    pub description: Option<Vec<Node>>,
    pub authors: Vec<String>,
    /// As `YYYY-MM-DD`.
    pub date: Option<String>,
    /// Place in the reading order, lowest first.
    pub order: Option<i64>,
    pub draft: bool,
    /// Whether it says `draft: false`.
    pub is_finished: bool,
    /// Whether to show a table of contents, if the author said.
    pub toc: Option<bool>,
    /// Patterns for numbers that are names, dates or inputs.
    pub given: Vec<String>,
    /// TeX definitions for this page.
    pub macros: Option<Excerpt>,
    pub dialect: Option<super::Dialect>,
    pub place: super::Placement,
    /// Free data for the author's own templates.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
    pub children: Vec<Node>,
    /// What the author wrote in braces for an image, a table's caption, or a node of the kinds
    /// `Aside`, `Figure`, `Division` and `Span`.
    pub attributes: Option<Box<Attributes>>,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub label: Option<Label>,
    pub classes: Vec<String>,
    /// A number and a unit of CSS, as `50%` or `250px`.
    pub width: Option<String>,
    pub height: Option<String>,
    /// CSS, for the web alone.
    pub style: Option<String>,
    /// Whether an image's description is its caption too, as in Pandoc.
    pub is_captioned: bool,
}

impl Node {
    pub fn new(span: Span, kind: NodeKind, children: Vec<Node>) -> Self {
        Self { span, kind, children, attributes: None }
    }

    /// The label among its attributes.
    pub fn label(&self) -> Option<&Label> {
        self.attributes.as_ref()?.label.as_ref()
    }

    /// The words of an aside's title or a figure's caption, if it has one, and then its body.
    pub fn title_and_body(&self) -> (Option<&[Node]>, &[Node]) {
        match &self.children[..] {
            [Node { kind: NodeKind::Title, children, .. }, body @ ..] => (Some(children), body),
            body => (None, body),
        }
    }

    /// The text of a code block.
    pub fn code(&self) -> String {
        let texts = self.children.iter().filter_map(|child| match &child.kind {
            NodeKind::Text(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    /// Any CommonMark or GitHub element with children. A code block has one `Text` child.
    Element(Tag<'static>),
    Text(String),
    Code(String),
    /// The author's own HTML, inline or as part of a block.
    Html(String),
    SoftBreak,
    HardBreak,
    Rule,
    TaskMarker(bool),
    FootnoteReference(String),
    Math(Math),
    Fill(DirectiveId),
    /// `[text]{= expr}`; the children are the text.
    Checked(DirectiveId),
    /// `[text]{.given}`; the children are the text.
    Given,
    /// A `quod` block; the children are its caption.
    Block {
        directive: DirectiveId,
        label: Option<Label>,
        show: bool,
        wide: bool,
        /// Whether its picture stands for the essay on the front page.
        cover: bool,
    },
    /// A theorem or its kin; the children are its body, without its `check`.
    Statement(Box<Statement>),
    /// A callout, in any tool's spelling. See [`Node::title_and_body`].
    Aside(Aside),
    /// Blocks that are numbered as one figure or table. See [`Node::title_and_body`].
    Figure {
        is_table: bool,
    },
    /// The first child of an `Aside` or a `Figure`; its children are inline.
    Title,
    /// Blocks that are grouped only for their attributes.
    Division,
    /// Words that are grouped only for their attributes.
    Span,
    /// `==text==`.
    Highlight,
    /// `[[page#heading|text]]`. It is read as a reference is; the one child is its text.
    WikiLink(Box<WikiLink>),
    /// `@id`, or `[@id]` where the id turns out to be a label.
    Reference(String),
    /// `[see @key, p. 3; -@other]`, or `@key [p. 3]`.
    Citation(Vec<Cite>),
}

#[derive(Clone, Debug)]
pub struct Aside {
    /// The author's word for it, in lower case, as `note` or `faq`. One with no title of its own
    /// is headed by this, and one whose title is empty has no head.
    pub kind: String,
    pub fold: Fold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Never,
    Open,
    Closed,
}

#[derive(Clone, Debug)]
pub struct WikiLink {
    /// A file's name, or the end of its path, with no extension. Empty for this page.
    pub page: String,
    pub heading: Option<String>,
    pub text: String,
    /// Whether `text` is the author's own, from after a bar.
    pub has_alias: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: String,
    pub span: Span,
}

/// One key of a citation. The words around it are inline Markdown, with no directive in them.
#[derive(Clone, Debug)]
pub struct Cite<Words = Vec<Node>> {
    pub key: Label,
    pub mode: CiteMode,
    pub prefix: Words,
    /// What parts the suffix from the year: a comma and a space, a space, or nothing.
    pub gap: &'static str,
    pub suffix: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CiteMode {
    /// `[@key]`, as in "(Doe 2001)".
    Normal,
    /// `@key [p. 3]`, as in "Doe (2001, p. 3)". Only the first key of a citation may be so.
    InText,
    /// `[-@key]`, as in "(2001)".
    YearOnly,
}

#[derive(Clone, Debug)]
pub struct Math {
    /// Without delimiters, but with the `\begin` and `\end` of a bare environment.
    pub tex: Excerpt,
    pub display: bool,
    /// The `\val` and `\checked` commands, in order, each with its whole range in `tex.text`.
    pub directives: Vec<(std::ops::Range<usize>, DirectiveId)>,
    /// From a `{#id}` after a displayed formula.
    pub label: Option<Label>,
    pub role: MathRole,
    /// What a checked formula leans on.
    pub uses: Vec<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathRole {
    Unmarked,
    Given,
    /// Marked `.check`, and a claim of its own.
    Claim(DirectiveId),
    /// Marked `.check`, and the formal statement of the statement around it.
    Formal(DirectiveId),
}

impl Math {
    /// The claim that this formula is the formal statement of.
    pub fn claim(&self) -> Option<DirectiveId> {
        match self.role {
            MathRole::Claim(id) | MathRole::Formal(id) => Some(id),
            MathRole::Unmarked | MathRole::Given => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub label: Option<Label>,
    /// Inline Markdown, from `name="…"`.
    pub name: Vec<Node>,
    pub uses: Vec<Label>,
    /// Present if the statement asserts something, or has a `check`.
    pub claim: Option<DirectiveId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Claim,
    Theorem,
    Lemma,
    Proposition,
    Corollary,
    Conjecture,
    Definition,
    Example,
    Remark,
    Algorithm,
    Exercise,
    Proof,
    /// Folded until the reader asks for it.
    Solution,
}

impl StatementKind {
    /// Whether it argues for the statement before or around it, and so has no number of its own.
    pub fn is_argument(self) -> bool {
        matches!(self, Self::Proof | Self::Solution)
    }
}
