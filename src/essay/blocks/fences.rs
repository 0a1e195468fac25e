//! Blocks between fences of backticks or tildes.

use super::Blocks;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::essay::cut::cut_trimmed;
use crate::essay::headers::{self, Fence};
use crate::essay::lines::Cursor;
use crate::essay::mask::Line;
use crate::essay::starts;
use crate::essay::tex::Formula;

impl<'a> Blocks<'a, '_> {
    /// Reads up to the closing fence. Gives the body, and where that fence ends.
    fn fence_body(&mut self, fence: &str, indent: usize) -> (Excerpt, Option<usize>) {
        let mut body = Excerpt::new(self.out.file.id, self.lines.at, "");
        while let Some(mut line) = self.lines.peek_inside() {
            self.lines.take(&line);
            if let Some(inner) = line.unindented().filter(|line| line.rest().starts_with(fence)) {
                let info = &inner.rest()[starts::run_of(fence.as_bytes()[0], inner.rest())..];
                if info.trim_matches([' ', '\t']).is_empty() {
                    return (body, Some(line.end));
                }
                if headers::is_ours(info) {
                    let span = self.out.file.span(inner.at..inner.end);
                    let warning = Diagnostic::warning(span, "this fence is inside another block");
                    let help = "close the block above, or give it a longer fence to show this one";
                    self.out.report(warning.help(help));
                }
            }
            line.skip_indent(indent);
            line.append_to(&mut body);
        }
        (body, None)
    }

    pub(super) fn fence(&mut self, line: Cursor<'a>, length: usize, indent: usize) {
        let file = self.out.file;
        let (fence, info) = line.rest().split_at(length);
        let opening = file.span(line.at..line.at + line.rest().trim_end().len());
        let info = Excerpt::new(file.id, line.at + length, info);
        let header = headers::fence(&info, &mut self.out.diagnostics);
        let (mut body, end) = self.fence_body(fence, indent);
        let unclosed = format!("this block is never closed by {fence}");
        let (block, caption) = match header {
            Fence::Other if end.is_none() => return self.unclosed(opening, &body, unclosed),
            Fence::Other => {
                let whole = file.span(line.at..end.unwrap_or(line.end));
                return self.listing(whole, &info, &body, indent);
            }
            _ if end.is_none() => {
                self.out.report(Diagnostic::error(opening, unclosed));
                (Line::Nothing, None)
            }
            Fence::Misspelt => (Line::Nothing, None),
            Fence::Quod(header, caption) => (Line::Block { opening, header, code: body }, caption),
            Fence::Check => {
                self.attach_check(opening, body);
                (Line::Nothing, None)
            }
            Fence::Math(header) => {
                body = cut_trimmed(&body, 0..body.text.len());
                (Line::Formula(Formula::read(body, true, header, &mut self.out.diagnostics)), None)
            }
        };
        let end = end.unwrap_or(file.text[..self.lines.at].trim_end_matches('\n').len());
        self.replace(file.span(line.at..end), block, caption);
    }
}
