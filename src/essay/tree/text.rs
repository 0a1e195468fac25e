//! Text and HTML, between the marks.

use std::ops::Range;

use super::{Builder, footnotes};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::essay::{Node, NodeKind};

impl Builder<'_> {
    pub(super) fn code_line(&mut self, line: &str, span: Span) {
        self.transcript.push(line);
        match self.siblings().last_mut() {
            Some(Node { kind: NodeKind::Text(code), span: whole, .. }) => {
                code.push_str(line);
                *whole = whole.to(span);
            }
            _ => self.leaf(span, NodeKind::Text(line.to_string())),
        }
    }

    /// Splits a run of text or HTML at the marks in it.
    pub(super) fn text(&mut self, text: &str, range: Range<usize>, is_html: bool) {
        let masked = self.masked.text.as_str();
        if masked.get(range.clone()) != Some(text) {
            return self.piece(text, range, is_html);
        }
        self.lose_marks_before(range.start);
        let mut at = range.start;
        while !self.is_too_deep
            && let Some(mark) = self.marks.pop_front_if(|mark| mark.end() <= range.end)
        {
            self.piece(&masked[at..mark.at], at..mark.at, is_html);
            at = mark.end();
            self.mark(mark);
        }
        self.piece(&masked[at..range.end], at..range.end, is_html);
    }

    /// Text or HTML with no mark in it.
    pub(super) fn piece(&mut self, text: &str, range: Range<usize>, is_html: bool) {
        if text.is_empty() || self.is_too_deep {
            return;
        }
        let span = self.span(range.clone());
        self.report_unquoted(span, is_html);
        if is_html {
            self.transcript.push_html(text);
            return self.leaf(span, NodeKind::Html(text.to_string()));
        }
        self.transcript.push_text(text, self.masked.text.get(range.clone()).unwrap_or(text));
        if text == "[" {
            self.diagnostics.extend(footnotes::undefined(self.masked, range.start));
        }
        self.append_text(text, span);
    }

    /// Joins texts only while each byte keeps its own place in the file.
    pub(super) fn append_text(&mut self, text: &str, span: Span) {
        match self.siblings().last_mut() {
            Some(Node { kind: NodeKind::Text(last), span: before, .. })
                if before.end == span.start
                    && before.range().len() == last.len()
                    && span.range().len() == text.len() =>
            {
                last.push_str(text);
                before.end = span.end;
            }
            _ => self.leaf(span, NodeKind::Text(text.to_string())),
        }
    }

    /// Reports what the first pass took for code, if it turns out to be prose.
    fn report_unquoted(&mut self, span: Span, is_html: bool) {
        let first = self.quoted.partition_point(|quoted| quoted.span.start < span.start);
        let inside = self.quoted[first..].iter().take_while(|quoted| quoted.span.start < span.end);
        self.diagnostics.extend(inside.filter(|quoted| !(is_html && quoted.in_comment)).map(|quoted| {
            Diagnostic::error(quoted.span, "it is unclear whether this directive is inside code")
                .help("in a table, write `\\|` for a bar in code; elsewhere, set code off with blank lines")
        }));
    }
}
