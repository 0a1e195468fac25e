//! The first pass over one paragraph, heading, table row, caption or block of HTML.

mod braces;
mod claims;
mod dialect;
mod directives;
mod links;
mod math;
mod opaque;
pub mod private;
mod references;
mod spans;
mod templates;
mod verbatim;

use std::ops::Range;

pub use directives::{checked_code, fill};
pub use opaque::{find_ignoring_case, is_lone_tag};
pub use references::is_locator_term;
pub use templates::TemplateTag;

use super::lines::{Cursor, Lines};
use super::mask::{MarkKind, Mask, Masked, starts_line};
use super::{attributes, starts};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;

/// Searches that find nothing may read a text this many times over, which keeps the time linear.
const REREADINGS: usize = 100;

/// Where a construct ends, or else how far the search for its end went.
type Reach = Result<usize, usize>;

struct Bracket {
    at: usize,
    /// How many masks came before it.
    masks: usize,
    holds_bracket: bool,
}

pub struct Inline<'a, 'm> {
    leaf: Excerpt,
    at: usize,
    out: &'m mut Masked<'a>,
    /// The rest of the file, if the leaf is a paragraph, and so may grow.
    lines: Option<&'m mut Lines<'a>>,
    is_html: bool,
    masks: Vec<Mask>,
    brackets: Vec<Bracket>,
    /// The bars and stars that no span has closed around yet.
    separators: Vec<usize>,
    open_braces: usize,
    /// Where the latest `%%` comment starts.
    last_comment: Option<usize>,
    /// Where the latest of another tool's tags starts.
    last_tag: Option<usize>,
    /// How many columns the table has, if this is a row of one or may end in its header.
    columns: Option<usize>,
    /// Where an open `==` stands, and the bracket that it stands in.
    highlight: Option<(usize, Option<usize>)>,
    /// Where an open `<d-footnote>` stands.
    note: Option<Range<usize>>,
    /// Whether the paragraph ends here, before a theorem's `\begin` or `\end`.
    is_stopped: bool,
    wasted: usize,
}

impl<'a, 'm> Inline<'a, 'm> {
    pub fn new(leaf: Excerpt, out: &'m mut Masked<'a>) -> Self {
        Self {
            leaf,
            at: 0,
            out,
            lines: None,
            is_html: false,
            masks: Vec::new(),
            brackets: Vec::new(),
            separators: Vec::new(),
            open_braces: 0,
            last_comment: None,
            last_tag: None,
            columns: None,
            highlight: None,
            note: None,
            is_stopped: false,
            wasted: 0,
        }
    }

    pub fn scan_paragraph(mut self, lines: &'m mut Lines<'a>) -> Self {
        self.lines = Some(lines);
        if self.leaf.text.contains('|') {
            let next = self.next_line().filter(|next| starts::is_delimiter_row(next.rest()));
            self.columns = next.map(|next| starts::cells(next.rest()));
        }
        while let Some(end) = opaque::link_definition(&self.leaf.text, self.at) {
            self.forbid(end, "a link definition");
        }
        self.scan()
    }

    pub fn scan_row(mut self, columns: usize) -> Self {
        self.columns = Some(columns);
        self.scan()
    }

    pub fn scan_html(mut self) -> Self {
        self.is_html = true;
        self.scan()
    }

    pub fn scan(mut self) -> Self {
        while let Some(&byte) = self.leaf.text.as_bytes().get(self.at) {
            match byte {
                b'\\' => self.backslash(),
                b'$' => self.dollar(),
                b'<' => self.angle_bracket(),
                b'[' => self.open_bracket(),
                b']' => self.close_bracket(),
                b'{' => self.open_brace(),
                b'}' => self.close_brace(),
                b'%' => self.per_cent(),
                b':' => self.colons(),
                b'`' if !self.is_html => self.code_span(),
                b'@' if !self.is_html => self.reference(),
                b'=' if !self.is_html => self.equals_signs(),
                b'^' if self.block_id() => {}
                b'^' | b'~' if self.out.is_notebook && !self.is_html => self.script(),
                b'w' if self.rest().starts_with("www.") => self.bare_address(self.at, 4),
                b'|' | b'*' => {
                    self.highlight.take_if(|_| byte == b'|');
                    self.separators.push(self.at);
                    self.at += 1;
                }
                _ => {
                    self.at += 1;
                    continue;
                }
            }
            if self.is_stopped {
                break;
            }
            if self.wasted > REREADINGS * self.leaf.text.len() {
                let error = self.error(self.at..self.at, "too much is left open in this paragraph");
                self.out.report(error.note("the rest of it was not read"));
                break;
            }
        }
        self
    }

    /// The offset in the file of the environment that cut this paragraph short.
    pub fn stopped_at(&self) -> Option<usize> {
        self.is_stopped.then(|| self.leaf.span(self.at..self.at).start as usize)
    }

    /// The line under a paragraph.
    pub fn next_line(&self) -> Option<Cursor<'a>> {
        self.lines.as_ref()?.peek_inside()?.unindented()
    }

    /// pulldown-cmark takes any braces that end a heading for attributes, and drops `{1, 2}`.
    pub fn guard_heading(&mut self) {
        let text = self.leaf.text.trim_end();
        let Some((_, inside)) = text.strip_suffix('}').and_then(|text| text.rsplit_once('{'))
        else {
            return;
        };
        let is_attribute = |word: &str| match word.strip_prefix(['#', '.']) {
            Some(name) => attributes::is_label(name),
            None => word == "-" || word.split_once('=').is_some_and(|(key, _)| key.len() > 1),
        };
        let is_list = !inside.trim().is_empty() && inside.split_whitespace().all(is_attribute);
        let is_masked = self.masks.iter().any(|(range, _)| range.end == text.len());
        if !is_list && !is_masked && !inside.contains(['\\', '<', '>']) {
            self.masks.push((text.len() - 1..text.len(), MarkKind::Literal('}')));
        }
    }

    pub fn finish(mut self) -> (Excerpt, Vec<Mask>) {
        self.masks.sort_by_key(|(range, _)| range.start);
        (self.leaf, self.masks)
    }

    /// Puts the marks in the place of what they stand for.
    pub fn apply(mut self) {
        self.masks.sort_by_key(|(range, _)| range.start);
        self.out.replace(&self.leaf, self.masks);
    }

    fn rest(&self) -> &str {
        &self.leaf.text[self.at..]
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.leaf.span(range), message)
    }

    /// Reports the next `length` bytes, and passes them.
    fn refuse(&mut self, length: usize, message: impl Into<String>, help: &str) {
        let error = self.error(self.at..self.at + length, message);
        self.out.report(error.help(help));
        self.at += length;
    }

    /// Masks everything up to `end`.
    fn mask(&mut self, end: usize, kind: MarkKind) {
        self.masks.push((self.at..end, kind));
        self.at = end;
    }

    fn reached(&mut self, reach: Reach) -> Option<usize> {
        reach.map_err(|end| self.wasted += end.saturating_sub(self.at)).ok()
    }

    fn backslash(&mut self) {
        if self.backslash_math() || self.stray_command() || self.latex_in_prose() {
            return;
        }
        let escaped = self.rest()[1..].chars().next().filter(char::is_ascii_punctuation);
        let braces = starts::run_of(b'{', &self.rest()[1..]);
        self.open_braces += braces;
        if self.is_html && braces > 1 {
            self.mask(self.at + 2, MarkKind::Literal('{'));
            self.at += braces - 1;
        } else {
            self.at += 1 + braces.max(usize::from(escaped.is_some()));
        }
    }

    fn open_bracket(&mut self) {
        if self.rest().starts_with("[[") && self.wiki_link() {
            return;
        }
        if let Some(outer) = self.brackets.last_mut() {
            outer.holds_bracket = true;
        }
        self.brackets.push(Bracket { at: self.at, masks: self.masks.len(), holds_bracket: false });
        self.at += 1;
    }

    fn close_bracket(&mut self) {
        let opener = self.brackets.pop();
        if self.close_span(opener.as_ref()) {
            // Reports quote a span from the source, and `--fix` rewrites it there.
            let is_inside = |at: &usize| opener.as_ref().is_some_and(|opener| opener.at < *at);
            if let Some(at) = self.last_tag.filter(is_inside) {
                let error = self.error(at..at + 2, "another tool's tag cannot stand in a span");
                self.out.report(error.note("quod cannot tell what a reader would see there"));
            } else if let Some(at) = self.last_comment.filter(is_inside) {
                self.misplaced_comment(at, "a span");
            }
            return;
        }
        self.at += 1;
        let Some(opener) = opener.filter(|_| !self.is_html) else { return };
        if self.rest().starts_with('(')
            && let Some(end) = self.reached(opaque::link_target(&self.leaf.text, self.at))
        {
            return self.forbid(end, "a link's address or title");
        }
        if !self.inline_note(&opener) {
            self.citation(&opener);
        }
    }

    fn colons(&mut self) {
        if self.rest().starts_with("://") {
            return self.scheme();
        }
        let length = starts::run_of(b':', self.rest());
        let is_fence = || {
            starts_line(&self.leaf.text, self.at)
                || self.rest()[length..].trim_start().starts_with("{.")
        };
        if length >= 3 && is_fence() {
            let help = "put `:::` at the start of a line, indented by fewer than 4 spaces";
            self.refuse(length, "this `:::` neither opens nor closes a statement", help);
        } else {
            self.at += length;
        }
    }
}
