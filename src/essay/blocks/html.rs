//! Blocks of the author's HTML.

use super::Blocks;
use crate::base::source::Excerpt;
use crate::essay::html::markdown_tag;
use crate::essay::inline::{self, Inline};
use crate::essay::lines::Cursor;
use crate::essay::starts::{self, HtmlEnd};

impl<'a> Blocks<'a, '_> {
    /// Gives the rest of the first line, if that is Markdown.
    pub(super) fn html(&mut self, first: Cursor<'a>, end: HtmlEnd) -> Option<Cursor<'a>> {
        let Some(length) = markdown_tag(first.rest()) else {
            self.plain_html(first, end);
            return None;
        };
        let line = first.rest();
        if line.starts_with("<p ") || line[length..].contains("</") {
            return self.paragraph(first);
        }
        // Only a blank line ends the HTML, so one goes in after the tag.
        let tag = Excerpt::new(self.out.file.id, first.at, &first.rest()[..length]);
        Inline::new(tag, self.out).scan_html().apply();
        self.break_line(first.at + length);
        self.rest_of_line(first, length)
    }

    fn plain_html(&mut self, first: Cursor<'a>, end: HtmlEnd) {
        let ends = |line: &Cursor| match end {
            HtmlEnd::Text(closer) => inline::find_ignoring_case(line.rest(), closer).is_some(),
            HtmlEnd::BlankLine => false,
        };
        let (mut text, mut is_closed, mut ours) = (self.excerpt(&first), ends(&first), None);
        let mut in_comment = leaves_comment_open(first.rest(), false);
        while let Some(line) = self.lines.peek_inside().filter(|_| !is_closed) {
            if end == HtmlEnd::BlankLine {
                ours = line.unindented().filter(|line| {
                    starts::is_statement_fence(line.rest()) || self.is_our_fence(line)
                });
                ours = ours.filter(|_| !in_comment);
                if line.is_blank() || ours.is_some() {
                    break;
                }
            }
            line.append_to(&mut text);
            self.lines.take(&line);
            is_closed = ends(&line);
            in_comment = leaves_comment_open(line.rest(), in_comment);
        }
        if let (HtmlEnd::Text(closer), false) = (end, is_closed) {
            let opening = self.out.file.span(first.at..first.end);
            return self.unclosed(
                opening,
                &text,
                format!("this HTML is never closed by `{closer}`"),
            );
        }
        Inline::new(text, self.out).scan_html().apply();
        if let Some(line) = ours {
            // Only a blank line ends the HTML, so one goes in before our block.
            self.out.copy_to(line.at);
            self.out.text.push(line.at, "\n");
            self.out.skip_to(line.start);
        }
    }
}

fn leaves_comment_open(line: &str, was_open: bool) -> bool {
    match (line.rfind("<!--"), line.rfind("-->")) {
        (None, None) => was_open,
        (opened, closed) => opened > closed,
    }
}
