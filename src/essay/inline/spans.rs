//! Other tools' marks around words: notes, highlights, scripts, raw output and stray LaTeX.

use super::{Bracket, Inline};
use crate::base::diagnostic::Diagnostic;
use crate::essay::cut::{append, cut};
use crate::essay::mask::{MarkKind, SpanRole};
use crate::essay::tex::command_name;
use crate::essay::{Cite, CiteMode, Label, Node, NodeKind, divs, html_attributes, latex, starts};

/// Pandoc's raised or lowered text is a few letters.
const LONGEST_SCRIPT: usize = 40;

impl Inline<'_, '_> {
    /// Just past a `]`, reads Pandoc's `^[note]`.
    pub(super) fn inline_note(&mut self, opener: &Bracket) -> bool {
        let text = self.leaf.text.as_str();
        let is_note = text[..opener.at]
            .strip_suffix('^')
            .is_some_and(|before| !before.ends_with(['\\', '[']))
            && !text[opener.at..].starts_with("[^")
            && self.masks[..opener.masks].last().is_none_or(|(range, _)| range.end != opener.at);
        if is_note {
            self.at -= 1;
            self.enclose(opener.at - 1..opener.at + 1, self.at + 1, SpanRole::Note);
        }
        is_note
    }

    /// `==text==` is a highlight, and `a==b` is not.
    pub(super) fn equals_signs(&mut self) {
        let length = starts::run_of(b'=', self.rest());
        let end = self.at + length;
        if length != 2 {
            self.at = end;
            return;
        }
        let before = self.leaf.text[..self.at].chars().next_back().unwrap_or(' ');
        let after = self.leaf.text[end..].chars().next().unwrap_or(' ');
        let bracket = self.brackets.last().map(|bracket| bracket.at);
        let closes = !before.is_whitespace() && !after.is_ascii_alphanumeric();
        if let Some((open, _)) = self.highlight.take_if(|(_, own)| closes && *own == bracket) {
            return self.enclose(open..open + 2, end, SpanRole::Highlight);
        }
        if !after.is_whitespace()
            && after != '>'
            && !before.is_ascii_alphanumeric()
            && !")]<".contains(before)
        {
            self.highlight = Some((self.at, bracket));
        }
        self.at = end;
    }

    /// Pandoc's `2^nd^` and `H~2~O`.
    pub(super) fn script(&mut self) {
        let sign = self.rest().as_bytes()[0];
        let run = starts::run_of(sign, self.rest());
        let inside = self.rest()[run..].bytes().take(LONGEST_SCRIPT);
        let length = inside
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-,.()".contains(byte))
            .count();
        if run > 1 || length == 0 || self.rest().as_bytes().get(1 + length) != Some(&sign) {
            self.at += run;
            return;
        }
        let name = if sign == b'^' { "sup" } else { "sub" };
        self.html(self.at + 1, format!("<{name}>"));
        self.at += length;
        self.html(self.at + 1, format!("</{name}>"));
    }

    pub(super) fn html(&mut self, end: usize, html: String) {
        let span = self.leaf.span(self.at..end);
        self.leaf_node(end, Node::new(span, NodeKind::Html(html), Vec::new()));
    }

    /// Passes a code span between runs of `ticks` backticks, which may be raw output or a cell.
    pub(super) fn code(&mut self, ticks: usize, end: usize) {
        let code = &self.leaf.text[self.at + ticks..end - ticks];
        let format = self.leaf.text[end..].strip_prefix("{=").and_then(|rest| {
            ["html", "latex", "tex", "typst"]
                .into_iter()
                .find(|format| rest.strip_prefix(format).is_some_and(|rest| rest.starts_with('}')))
        });
        if let Some(format) = format {
            let html = code.trim().to_owned();
            let after = end + format.len() + 3;
            self.forbid_comment(end, "raw output");
            self.forbid_directive(self.at..end, "raw output");
            return match format {
                "html" => self.html(after, html),
                _ => self.mask(after, MarkKind::Private),
            };
        }
        if self.out.is_notebook
            && ["r ", "{r} ", "{python} ", "{julia} "].iter().any(|start| code.starts_with(start))
        {
            let warning = Diagnostic::warning(
                self.leaf.span(self.at..end),
                "this inline code is shown, and not run",
            );
            self.out.report_once(
                "inline cell",
                warning.help("for a value that quod computes, write `{{ expr }}`"),
            );
        }
        self.quote(end, false);
    }

    /// One of Distill's elements, which ends at `end`.
    pub(super) fn distill_tag(&mut self, end: usize) {
        let tag = &self.leaf.text[self.at..end];
        if tag == "<d-footnote>" && !self.is_html {
            let is_closed = self.leaf.text[end..].contains("</d-footnote>");
            self.wasted += if is_closed { 0 } else { self.leaf.text.len() - end };
            if is_closed {
                self.note = Some(self.at..end);
                self.at = end;
                return;
            }
        } else if let Some(opener) = self.note.take_if(|_| tag == "</d-footnote>") {
            return self.enclose(opener, end, SpanRole::Note);
        }
        if self.distill_citation(end) {
            return;
        }
        if !self.rest().starts_with("</") {
            let message = "this element needs Distill's script, which quod does not load";
            let help = "write what it stands for in Markdown or HTML";
            self.out.remark(Diagnostic::warning(self.leaf.span(self.at..end), message).help(help));
        }
        self.forbid(end, "an HTML tag or a URL");
    }

    /// `<d-cite key="a,b"></d-cite>`, whose opening tag ends at `end`.
    fn distill_citation(&mut self, end: usize) -> bool {
        const CLOSER: &str = "</d-cite>";
        let tag = &self.leaf.text[self.at..end];
        let Some(after) = self.leaf.text[end..].trim_start().strip_prefix(CLOSER) else {
            return false;
        };
        let Some(keys) = html_attributes(tag).into_iter().find(|each| each.name == "key") else {
            return false;
        };
        let span = self.leaf.span(self.at + keys.range.start..self.at + keys.range.end);
        let cite = |key: &str| Cite {
            key: Label { name: key.trim().into(), span },
            mode: CiteMode::Normal,
            prefix: Vec::new(),
            gap: "",
            suffix: Vec::new(),
        };
        let cites = keys.value.split(',').map(cite).collect();
        let after = self.leaf.text.len() - after.len();
        self.forbid_directive(self.at..end, "an HTML tag or a URL");
        // Distill's mark is a raised number, so no space is typed before it.
        if self.leaf.text[..self.at].ends_with(|c: char| !c.is_whitespace() && c != '(') {
            self.mask(self.at + 1, MarkKind::Literal(' '));
        }
        self.mask(after, MarkKind::Citation(cites));
        true
    }

    /// At a backslash, reads a command that is outside any formula.
    pub(super) fn latex_in_prose(&mut self) -> bool {
        if self.lines.is_some() && latex::environment(self.rest()).is_some() {
            self.is_stopped = true;
            return true;
        }
        if self.rest().starts_with("\\@ref(") {
            return self.bookdown_reference();
        }
        let name = command_name(self.rest());
        let end = self.at + 1 + name.len();
        if let Some(help) =
            latex::in_markdown(name).filter(|_| self.leaf.text[end..].starts_with('{'))
        {
            let message = format!("LaTeX's `\\{name}` is shown as it is typed");
            self.out.remark(Diagnostic::warning(self.leaf.span(self.at..end), message).help(help));
        }
        false
    }

    /// `\@ref(fig:name)` is a `\ref`, and `\@ref(eq:name)` an `\eqref`.
    fn bookdown_reference(&mut self) -> bool {
        let start = self.at + "\\@ref(".len();
        let rest = &self.leaf.text[start..];
        let Some(length) = rest.bytes().take(100).position(|byte| byte == b')') else {
            return false;
        };
        let kind = rest[..length].split_once(':').unwrap_or_default().0;
        if kind.is_empty() && length > 0 {
            // A section, which has a title here and no number.
            let name = rest[..length].to_owned();
            self.mask(start + length + 1, MarkKind::Reference(name));
            return true;
        }
        // A theorem's own label lacks the prefix.
        let prefix = divs::statement_kind(kind).map_or(0, |_| kind.len() + 1);
        let mut tex = cut(&self.leaf, self.at..self.at);
        let place = |at: usize| self.leaf.span(at..at).start as usize;
        tex.push(place(self.at), if kind == "eq" { "\\eqref{" } else { "\\ref{" });
        append(&mut tex, &self.leaf, start + prefix..start + length);
        tex.push(place(start + length), "}");
        self.formula(tex, start + length + 1, false);
        true
    }
}
