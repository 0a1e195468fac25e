//! Code, comments, tags and addresses, in which no directive runs.

use std::ops::Range;

use super::{Inline, find_ignoring_case, opaque};
use crate::essay::html::markdown_tag;
use crate::essay::mask::{Quoted, lookalikes, starts_line};
use crate::essay::{headers, starts};

impl Inline<'_, '_> {
    /// Passes code or a comment, where a directive is plain text.
    pub(super) fn quote(&mut self, end: usize, in_comment: bool) {
        let at = self.at;
        self.out.quoted.extend(lookalikes(&self.leaf.text[at..end]).map(|range| Quoted {
            span: self.leaf.span(at + range.start..at + range.end),
            in_comment,
        }));
        if in_comment {
            self.forbid_comment(end, "an HTML comment, which is published");
        } else {
            self.out.quote_comment(&self.leaf, at..end);
        }
        self.at = end;
    }

    /// Passes a `place` where a directive could not be shown.
    pub(super) fn forbid(&mut self, end: usize, place: &str) {
        self.forbid_comment(end, place);
        let mut start = self.at;
        while let Some(brace) = self.leaf.text.get(self.at..end).and_then(|text| text.find('{')) {
            let brace = self.at + brace;
            self.at = brace;
            if self.template_tag() {
                self.forbid_directive(start..brace, place);
                start = self.at;
            } else {
                self.at += 1;
            }
        }
        self.at = end.max(self.at);
        self.forbid_directive(start..self.at, place);
    }

    pub(super) fn forbid_directive(&mut self, within: Range<usize>, place: &str) {
        if let Some(range) = lookalikes(&self.leaf.text[within.clone()]).next() {
            let range = within.start + range.start..within.start + range.end;
            let error = self.error(range, format!("a directive cannot stand in {place}"));
            self.out.report(error.help("move it into the text"));
        }
    }

    pub(super) fn code_span(&mut self) {
        let length = starts::run_of(b'`', self.rest());
        let info = self.rest()[length..].split(['\n', '`']).next().unwrap_or_default();
        let after_info = &self.rest()[length + info.len()..];
        let is_fence = length >= 3 || (length == 2 && starts_line(&self.leaf.text, self.at));
        if is_fence && !after_info.starts_with('`') && headers::is_ours(info) {
            let help = "a fence is three backticks that start a line, indented by under 4 spaces";
            let error = self.error(self.at..self.at + length, "this block would never run");
            self.out.report(error.help(help));
        }
        match self.reached(opaque::code_span(&self.leaf.text, self.at)) {
            Some(end) => self.code(length, end),
            None => self.at += length,
        }
    }

    pub(super) fn angle_bracket(&mut self) {
        let Some(end) = self.reached(opaque::tag(&self.leaf.text, self.at, self.is_html)) else {
            self.at += 1;
            return;
        };
        if self.rest().starts_with("<!--") {
            return self.quote(end, true);
        }
        if self.rest().starts_with("<d-") || self.rest().starts_with("</d-") {
            return self.distill_tag(end);
        }
        if self.at == 0 && self.lines.is_some() && markdown_tag(&self.leaf.text[..end]).is_some() {
            // Masked, so that Markdown reads what it holds.
            self.forbid_comment(end, "an HTML tag or a URL");
            self.forbid_directive(0..end, "an HTML tag or a URL");
            return self.html(end, self.leaf.text[..end].to_owned());
        }
        let closer = opaque::verbatim_closer(&self.leaf.text[self.at..end]);
        self.forbid(end, "an HTML tag or a URL");
        if let Some(closer) = closer {
            let found = find_ignoring_case(self.rest(), closer).map(|length| end + length);
            self.at = self.reached(found.ok_or(self.leaf.text.len())).unwrap_or(end);
        }
    }
}
