//! The text that pulldown-cmark sees, and what each mark in it stands for.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cut::append;
use super::divs::{Group, StatementHeader};
use super::headers::BlockHeader;
use super::inline::private;
use super::tex::Formula;
use super::{Aside, Attributes, Cite, DirectiveKind, Node, Origin};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile, Span};

/// Marks are known by their offsets, so no text that an author types can pass for one.
const MARK_LENGTH: usize = 2;

pub struct Mark {
    /// The offset in the masked text.
    pub at: usize,
    pub span: Span,
    pub kind: MarkKind,
}

impl Mark {
    /// The offset just past it in the masked text.
    pub fn end(&self) -> usize {
        self.at
            + match self.kind {
                MarkKind::Private => 0,
                _ => MARK_LENGTH,
            }
    }
}

pub enum MarkKind {
    /// A `%%` comment. It takes no room, so Markdown reads the text as if it were not there.
    Private,
    /// Another tool's tag, and the Markdown that is read in its place.
    Rewritten(String),
    /// A node that needs no more reading, such as a bare address.
    Leaf(Box<Node>),
    /// For the image, link, code or caption that comes before.
    Attributes(Box<Attributes>),
    /// A character that Markdown must not take for syntax.
    Literal(char),
    Math(Box<Formula>),
    Fill(Box<DirectiveKind>),
    Reference(String),
    Citation(Vec<Cite>),
    OpenSpan {
        whole: Span,
        role: SpanRole,
    },
    CloseSpan,
    OpenLine(Box<Line>),
    CloseLine,
}

pub enum SpanRole {
    Check(Box<SpanCheck>),
    Given,
    Note,
    Highlight,
    Plain(Box<Attributes>),
}

pub struct SpanCheck {
    pub code: Excerpt,
    pub rough: bool,
}

/// One of our blocks. It is masked as a heading, which ends any paragraph or table above it, fits
/// in any container, and can hold a caption that shares the page's footnotes and links.
pub enum Line {
    Title,
    Description,
    Block {
        opening: Span,
        header: BlockHeader,
        code: Excerpt,
    },
    Formula(Formula),
    OpenStatement {
        header: StatementHeader,
        check: Option<Excerpt>,
    },
    OpenGroup(Group),
    /// Ends a statement or a group.
    Close,
    /// Makes an aside of the list item or the quotation that it opens.
    Aside {
        aside: Aside,
        has_title: bool,
    },
    Leaf(Node),
    /// Asks for the table of contents.
    Contents,
    Nothing,
}

/// A range of some text, and the mark to put in its place.
pub type Mask = (Range<usize>, MarkKind);

/// Something that looks like a directive, and was passed over as code or as a comment.
pub struct Quoted {
    pub span: Span,
    pub in_comment: bool,
}

pub struct Masked<'a> {
    pub file: &'a SourceFile,
    pub origin: Origin,
    /// Whether the file is Quarto's or R Markdown's.
    pub is_notebook: bool,
    pub text: Excerpt,
    pub marks: Vec<Mark>,
    pub quoted: Vec<Quoted>,
    pub diagnostics: Vec<Diagnostic>,
    /// The names that another tool's templates define, or that the page's code does not.
    pub is_template_name: FxHashMap<String, bool>,
    /// Whether anything was met that only another tool understands.
    pub is_foreign: bool,
    /// The kinds of message that a page gets only once.
    told: Vec<&'static str>,
    /// How much of the file has been copied or replaced.
    done: usize,
}

impl<'a> Masked<'a> {
    pub fn new(file: &'a SourceFile, origin: Origin) -> Self {
        let text = Excerpt::new(file.id, 0, "");
        Self {
            is_template_name: FxHashMap::default(),
            is_foreign: false,
            told: Vec::new(),
            is_notebook: super::origin::is_notebook(&file.path),
            file,
            origin,
            text,
            marks: Vec::new(),
            quoted: Vec::new(),
            diagnostics: Vec::new(),
            done: 0,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Warns of what quod leaves out or shows plainly, unless another tool publishes the page.
    pub fn remark(&mut self, warning: Diagnostic) {
        self.is_foreign = true;
        self.diagnostics.extend((!self.origin.is_guest).then_some(warning));
    }

    /// Reports the first of its `kind` on the page.
    pub fn report_once(&mut self, kind: &'static str, diagnostic: Diagnostic) {
        if !self.told.contains(&kind) {
            self.told.push(kind);
            self.report(diagnostic.note("any others on this page are not listed"));
        }
    }

    /// Notes a `%%` in what was passed over as code, so that it is an error if that proves to be prose.
    pub fn quote_comment(&mut self, code: &Excerpt, range: Range<usize>) {
        if let Some(found) = code.text[range.clone()].find(private::DELIMITER) {
            let at = range.start + found;
            let span = code.span(at..at + private::DELIMITER.len());
            let place = self.quoted.partition_point(|each| each.span.start < span.start);
            self.quoted.insert(place, Quoted { span, in_comment: false });
        }
    }

    /// Copies the file as it is, up to `end`.
    pub fn copy_to(&mut self, end: usize) {
        self.text.push(self.done, &self.file.text[self.done..end]);
        self.done = end;
    }

    /// Leaves out the file up to `end`.
    pub fn skip_to(&mut self, end: usize) {
        self.done = end;
    }

    /// Copies the file up to the last of `masks`, which are ranges of `leaf`, with each replaced.
    pub fn replace(&mut self, leaf: &Excerpt, masks: Vec<Mask>) {
        for (range, kind) in masks {
            let mut span = leaf.span(range);
            if let MarkKind::Private = kind {
                span = self.with_its_room(span);
            }
            self.copy_to(span.start as usize);
            self.mark(span, kind);
            self.done = span.end as usize;
        }
    }

    /// A comment must leave no blank line or indentation behind, since those have a meaning.
    fn with_its_room(&self, comment: Span) -> Span {
        let text = self.file.text.as_str();
        let Range { start, end } = comment.range();
        let before = text[..start].trim_end_matches([' ', '\t', '>']);
        let after = text[end..].trim_start_matches([' ', '\t']);
        let next = text.len() - after.len();
        let is_first = before.is_empty() || before.ends_with('\n');
        self.file.span(match after.starts_with('\n') {
            true if is_first => before.len().max(self.done)..next + 1,
            _ if is_first || text[..start].ends_with(' ') => start..next,
            _ => start..end,
        })
    }

    /// Writes one of our blocks, with its inline text if it has any. Gives the index of its mark.
    pub fn line(&mut self, span: Span, line: Line, inline: Option<(Excerpt, Vec<Mask>)>) -> usize {
        let index = self.marks.len();
        self.text.push(span.start as usize, "# ");
        self.mark(span, MarkKind::OpenLine(Box::new(line)));
        if let Some((mut inline, masks)) = inline {
            inline.text = inline.text.replace(['\n', '\r'], " ");
            let mut done = 0;
            for (range, kind) in masks {
                append(&mut self.text, &inline, done..range.start);
                done = range.end;
                self.mark(inline.span(range), kind);
            }
            append(&mut self.text, &inline, done..inline.text.len());
        }
        self.mark(span, MarkKind::CloseLine);
        index
    }

    /// To the rules for emphasis and quotes, a mark is a word from outside and punctuation from inside.
    fn mark(&mut self, span: Span, kind: MarkKind) {
        const WORD: &str = "\u{1a}";
        let (first, second) = match kind {
            MarkKind::Private => {
                return self.marks.push(Mark { at: self.text.text.len(), span, kind });
            }
            MarkKind::Rewritten(text) => return self.text.push(span.start as usize, &text),
            MarkKind::OpenSpan { .. } | MarkKind::OpenLine(_) => (WORD, "%"),
            MarkKind::CloseSpan | MarkKind::CloseLine => ("%", WORD),
            // Emphasis must still be able to close just before it.
            MarkKind::Attributes(_) => ("%", "%"),
            _ => (WORD, WORD),
        };
        self.marks.push(Mark { at: self.text.text.len(), span, kind });
        self.text.push(span.start as usize, first);
        self.text.push((span.end as usize).saturating_sub(1), second);
    }
}

/// Where `text` holds what looks like the start of a directive.
pub fn lookalikes(text: &str) -> impl Iterator<Item = Range<usize>> {
    const INLINE: [&str; 7] = ["{{", "]{=", "]{~", "{.given", "{.check", "\\val{", "\\checked{"];
    const BLOCK: [&str; 5] = [":::", "```quod", "```check", "~~~quod", "~~~check"];
    text.match_indices(['{', ']', '\\', ':', '`', '~']).filter_map(move |(at, _)| {
        let (before, rest) = text.split_at(at);
        let starts = |opener: &&&str| rest.starts_with(**opener);
        let inline = INLINE.iter().find(starts).filter(|_| !before.ends_with('\\'));
        let block = BLOCK.iter().find(starts).filter(|_| starts_line(text, at));
        inline.or(block).map(|opener| at..at + opener.len())
    })
}

/// The first check in text whose other braces may be another tool's.
pub fn first_check(text: &str) -> Option<Range<usize>> {
    lookalikes(text).find(|range| !["{{", "{.given", ":::"].contains(&&text[range.clone()]))
}

/// Whether only white space stands before `at` on its line.
pub fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}
