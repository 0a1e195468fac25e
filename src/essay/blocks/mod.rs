//! The first pass over an essay's body: finds its blocks as CommonMark will, and masks ours.

mod asides;
mod cells;
mod definitions;
mod fences;
mod html;
mod statements;

use super::inline::{self, Inline};
use super::lines::{CODE_INDENT, Container, Cursor, Lines};
use super::mask::{Line, Masked, Quoted, lookalikes};
use super::starts::{self, HtmlEnd};
use super::{headers, latex, too_deep};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use statements::Opened;

struct Blocks<'a, 'm> {
    out: &'m mut Masked<'a>,
    lines: Lines<'a>,
    /// The statements and groups that are open.
    opened: Vec<Opened<'a>>,
    /// How many containers the last block stands in, if it may be the term of a definition.
    term_depth: Option<usize>,
}

pub fn scan(out: &mut Masked, start: usize, nesting: usize) {
    let text = out.file.text.as_str();
    out.skip_to(start);
    let mut blocks =
        Blocks { out, lines: Lines::new(text, start), opened: Vec::new(), term_depth: None };
    while let Some(mut line) = blocks.lines.peek() {
        blocks.lines.take(&line);
        let follows_term = !line.is_blank() && blocks.term_depth.take() == Some(line.depth);
        let may_define = follows_term || blocks.lines.leaves_definition(&line);
        blocks.close_containers(line.depth);
        if may_define && line.depth < nesting {
            blocks.definition(&mut line);
        }
        if blocks.kramdown_contents(line) {
            continue;
        }
        while let Some(container) = line.open_container() {
            if blocks.lines.containers.len() >= nesting {
                out.report(too_deep(out.file.span(line.start..line.at), nesting));
                return out.copy_to(line.start);
            }
            blocks.lines.containers.push(container);
        }
        let mut rest = Some(line).filter(|line| !line.is_blank() && !blocks.callout(*line));
        while let Some(line) = rest {
            rest = blocks.leaf(line);
        }
    }
    out.copy_to(text.len());
}

impl<'a> Blocks<'a, '_> {
    fn close_containers(&mut self, depth: usize) {
        self.lines.containers.truncate(depth);
        if let Some(Container::Indented { is_empty, .. }) = self.lines.containers.last_mut() {
            *is_empty = false;
        }
        while self.opened.pop_if(|opened| opened.depth > depth).is_some() {}
    }

    fn excerpt(&self, line: &Cursor) -> Excerpt {
        let mut excerpt = Excerpt::new(self.out.file.id, line.at, "");
        line.append_to(&mut excerpt);
        excerpt
    }

    /// Gives what is left of a line, if the block ends in the middle of one.
    fn leaf(&mut self, indented: Cursor<'a>) -> Option<Cursor<'a>> {
        let Some(line) = indented.unindented() else {
            self.indented_code(indented);
            return None;
        };
        let text = line.rest();
        let indent = line.columns_after(&indented);
        let lone_tag = || inline::is_lone_tag(text).then_some(HtmlEnd::BlankLine);
        if let Some(length) = starts::fence(text) {
            self.fence(line, length, indent);
        } else if starts::is_statement_fence(text) {
            self.colons(line);
        } else if let Some(environment) = latex::environment(text) {
            return self.environment(line, environment);
        } else if let Some(aside) = starts::admonition(text) {
            self.admonition(line, aside, indent);
        } else if let Some(end) = starts::html_block(text).or_else(lone_tag) {
            return self.html(line, end);
        } else if starts::is_heading(text) {
            let mut inline = Inline::new(self.excerpt(&line), self.out).scan();
            inline.guard_heading();
            inline.apply();
        } else if !starts::is_rule(text) && !self.foreign_block(line) {
            return self.paragraph(line);
        }
        None
    }

    fn paragraph(&mut self, line: Cursor<'a>) -> Option<Cursor<'a>> {
        let mut text = self.excerpt(&line);
        self.lines.continue_paragraph(&mut text);
        let are_terms = starts::are_terms(&text.text);
        let mut inline = Inline::new(text, self.out).scan_paragraph(&mut self.lines);
        if let Some(at) = inline.stopped_at() {
            inline.apply();
            self.break_line(at);
            return self.lines.resume(at);
        }
        let next = inline.next_line();
        let is_heading = next.is_some_and(|next| starts::is_underline(next.rest()));
        if is_heading {
            inline.guard_heading();
        }
        inline.apply();
        match next {
            Some(next) if is_heading => self.lines.take(&next),
            Some(next) if starts::is_delimiter_row(next.rest()) => {
                self.lines.take(&next);
                self.table_rows(starts::cells(next.rest()));
            }
            _ => self.term_depth = are_terms.then_some(self.lines.containers.len()),
        }
        None
    }

    /// Nothing that opens in one row can close in the next.
    fn table_rows(&mut self, columns: usize) {
        while let Some(mut row) = self.lines.peek_inside() {
            row.skip_indent(usize::MAX);
            if row.is_blank() || starts::interrupts_paragraph(row.rest(), true) {
                break;
            }
            self.lines.take(&row);
            Inline::new(self.excerpt(&row), self.out).scan_row(columns).apply();
        }
    }

    fn indented_code(&mut self, mut line: Cursor) {
        line.skip_indent(usize::MAX);
        if !self.opened.is_empty() && self.is_our_fence(&line) {
            let span = self.out.file.span(line.at..line.end);
            let error = Diagnostic::error(span, "this block is indented, so it would never run");
            let help = format!("indent a fence by fewer than {CODE_INDENT} spaces");
            return self.out.report(error.help(help));
        }
        let code = self.excerpt(&line);
        let fence = self.is_our_fence(&line).then(|| 0..line.rest().len());
        if let Some(directive) = fence.or_else(|| lookalikes(&code.text).next()) {
            let message = "this directive does not run, as its indentation makes it code";
            let help = format!(
                "indent it by fewer than {CODE_INDENT} spaces; to show it as code, put it in a fence"
            );
            self.out.report(Diagnostic::warning(code.span(directive), message).help(help));
        }
        self.quote(&code);
    }

    fn is_our_fence(&self, line: &Cursor) -> bool {
        starts::fence(line.rest()).is_some_and(|length| headers::is_ours(&line.rest()[length..]))
    }

    fn quote(&mut self, code: &Excerpt) {
        let quoted = |range| Quoted { span: code.span(range), in_comment: false };
        self.out.quoted.extend(lookalikes(&code.text).map(quoted));
        self.out.quote_comment(code, 0..code.text.len());
    }

    /// CommonMark lets a block run to the end, which is a fault only if that hides a directive.
    fn unclosed(&mut self, opening: Span, body: &Excerpt, message: String) {
        if let Some(hidden) = lookalikes(&body.text).next() {
            let error = Diagnostic::error(opening, message);
            self.out.report(error.label(body.span(hidden), "so this would never run"));
        }
    }

    fn replace(&mut self, span: Span, line: Line, inline: Option<Excerpt>) -> usize {
        let inline = inline.map(|text| Inline::new(text, self.out).scan().finish());
        self.out.copy_to(span.start as usize);
        self.out.skip_to(span.end as usize);
        self.out.line(span, line, inline)
    }

    /// Starts a new line of the masked text at the offset `at` of the file.
    fn break_line(&mut self, at: usize) {
        self.out.copy_to(at);
        self.out.text.push(at, &format!("\n{}", self.lines.prefix()));
    }
}
