//! An essay with nothing left to look up.

use std::collections::BTreeMap;

use crate::base::source::Span;
use crate::book::{Chapter, tex};
use crate::essay::{CiteMode, Math, Node, StatementKind};
use crate::figure::{self, Align};

pub struct Essay<'a> {
    pub chapter: &'a Chapter,
    pub title: Vec<Inline<'a>>,
    pub description: Vec<Inline<'a>>,
    pub body: Vec<Block<'a>>,
    /// By number.
    pub notes: BTreeMap<usize, Vec<Block<'a>>>,
    /// The entry of each of the chapter's works.
    pub works: Vec<Vec<Inline<'a>>>,
    /// The author's formulas as they were written, with those that only define macros.
    pub formulas: Vec<String>,
    /// How many claims have each verdict, and what the verdicts mean. Empty if there is no claim.
    pub tally: Vec<Inline<'a>>,
}

pub enum Block<'a> {
    Paragraph(Vec<Inline<'a>>),
    /// The words of an item in a tight list.
    Plain(Vec<Inline<'a>>),
    Heading(Heading<'a>),
    Quote(Vec<Block<'a>>),
    /// A callout. Its title may be empty.
    Aside {
        title: Vec<Inline<'a>>,
        is_folded: bool,
        body: Vec<Block<'a>>,
    },
    /// The first number if it has numbers, and the items.
    List(Option<u64>, Vec<Vec<Block<'a>>>),
    Definitions(Vec<Definition<'a>>),
    Code {
        language: String,
        text: String,
        span: Span,
    },
    Rule,
    Html(Vec<Inline<'a>>),
    Frame(Box<Frame<'a>>),
    Statement(Box<Statement<'a>>),
}

/// An entry of a definition list.
pub struct Definition<'a> {
    /// On one line, since Pandoc reads no more.
    pub terms: Vec<Inline<'a>>,
    pub meanings: Vec<Vec<Block<'a>>>,
}

pub struct Heading<'a> {
    pub level: usize,
    pub anchor: &'a str,
    /// Whether the author chose the anchor.
    pub is_labelled: bool,
    pub words: Vec<Inline<'a>>,
    pub plain: String,
    pub span: Span,
}

/// A figure or a table.
pub struct Frame<'a> {
    pub label: Option<String>,
    /// As "Figure 2". Only a frame with a caption or a label has one.
    pub name: Option<&'a str>,
    pub caption: Vec<Inline<'a>>,
    pub is_table: bool,
    pub content: Content<'a>,
    pub span: Span,
}

pub enum Content<'a> {
    /// A computed value or an image.
    Words(Vec<Inline<'a>>),
    Table(Table<'a>),
    Picture(Picture<'a>),
    Blocks(Vec<Block<'a>>),
    /// Each with its caption, and the most to a row if the author said.
    Panels(Vec<(Content<'a>, Vec<Inline<'a>>)>, Option<usize>),
}

pub struct Picture<'a> {
    pub drawn: &'a figure::Picture,
    /// The node that shows it.
    pub block: &'a Node,
    /// What each text with maths in it comes to, by its source.
    pub maths: BTreeMap<String, Vec<Inline<'a>>>,
}

pub type Row<'a> = Vec<Vec<Inline<'a>>>;

/// Every row has a cell for each of `aligns`.
pub struct Table<'a> {
    pub aligns: Vec<Align>,
    pub head: Option<Row<'a>>,
    pub rows: Vec<Row<'a>>,
}

pub struct Statement<'a> {
    pub kind: StatementKind,
    /// As "Theorem 2".
    pub name: &'a str,
    /// As "Theorem".
    pub heading: &'a str,
    pub anchor: &'a str,
    pub is_labelled: bool,
    pub title: Vec<Inline<'a>>,
    /// In a word.
    pub verdict: Option<String>,
    pub body: Vec<Block<'a>>,
    /// How far it was checked, and what it leans on.
    pub standing: Vec<Inline<'a>>,
    pub span: Span,
}

pub enum Inline<'a> {
    Text(String, Span),
    Code(String, Span),
    Styled(Style, Vec<Inline<'a>>),
    SoftBreak,
    HardBreak,
    Task(bool),
    Formula(Formula<'a>),
    /// TeX that uses none of the author's macros, such as a computed value's.
    Tex(String, Span),
    Link(Target, Vec<Inline<'a>>),
    /// What a label of this essay reads as, and the label.
    Reference(String, String, Span),
    /// What a work is called here, and its key.
    Work(String, String, Span),
    /// Its parts, and all of it in words.
    Citation(Vec<Cited<'a>>, Vec<Inline<'a>>),
    Image(Image),
    Note(usize),
    Anchor(&'a str),
    /// The author's own HTML, with the place and target of each address in it.
    Html(String, Vec<(std::ops::Range<usize>, Target)>, Span),
    /// The verdict on what stands before it.
    Remark(Vec<Inline<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Emphasis,
    Strong,
    Struck,
    Superscript,
    Subscript,
    SmallCaps,
    Highlight,
}

pub struct Formula<'a> {
    pub math: &'a Math,
    pub prepared: &'a tex::Formula,
    /// What each of its references reads as.
    pub numbers: &'a [String],
    /// The author's TeX, with values in the place of directives.
    pub written: String,
}

pub struct Cited<'a> {
    pub key: &'a str,
    pub mode: CiteMode,
    pub prefix: Vec<Inline<'a>>,
    pub suffix: Vec<Inline<'a>>,
}

pub struct Image {
    pub target: Target,
    pub description: String,
    pub title: String,
    /// Its width and height, each as a number and a unit of CSS.
    pub size: [Option<String>; 2],
    pub span: Span,
}

/// Where a link leads.
#[derive(Clone)]
pub enum Target {
    /// An anchor of this essay, or its top.
    Here(String),
    /// Another essay of the export. `url` is its address on the site, if that is known.
    Essay {
        chapter: usize,
        anchor: String,
        url: Option<String>,
    },
    /// A file, by its path in the book. `rest` is the link's query and anchor.
    File {
        path: String,
        bytes: Vec<u8>,
        rest: String,
        url: Option<String>,
    },
    Web(String),
    /// What only the site has, when the site's address is not known.
    Nowhere,
}

impl Formula<'_> {
    /// With its macros expanded and a plain `\tag` on each numbered row.
    pub fn expanded(&self) -> String {
        without_marks(&self.prepared.complete(self.numbers))
    }
}

/// Takes out what is only there for the site's styles and anchors.
pub fn without_marks(prepared: &str) -> String {
    let prepared = prepared.replace(tex::BACKED, "");
    let opener = format!("\\tag*{{{}", tex::ROW);
    let mut pieces = prepared.split(&opener);
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let braced = group(piece);
        let tag =
            braced.strip_prefix('{').and_then(|tag| tag.strip_suffix('}')).unwrap_or_default();
        plain += &match tag.strip_prefix('(').and_then(|tag| tag.strip_suffix(')')) {
            Some(number) => format!("\\tag{{{number}}}"),
            None => format!("\\tag*{{{tag}}}"),
        };
        plain += piece.get(braced.len() + 1..).unwrap_or_default();
    }
    plain
}

/// The group that starts some TeX, with its braces.
pub fn group(tex: &str) -> &str {
    let mut depth = 0;
    let closer = tex::split(tex).find(|(_, token)| {
        depth += i32::from(*token == "{") - i32::from(*token == "}");
        depth == 0
    });
    &tex[..closer.map_or(tex.len(), |(at, token)| at + token.len())]
}
