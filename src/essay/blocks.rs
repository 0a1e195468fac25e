//! The first pass over an essay's body: finds its blocks as CommonMark will, and masks ours.

use super::headers::{self, Fence};
use super::inline::{self, Inline};
use super::lines::{CODE_INDENT, Container, Cursor, Lines};
use super::mask::{Line, MarkKind, Masked, Quoted, cut_trimmed, lookalikes};
use super::starts::{self, Aside, HtmlEnd};
use super::tex::Formula;
use super::too_deep;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};

struct OpenStatement {
    mark: usize,
    /// How many containers it stands in.
    depth: usize,
    check: Option<Span>,
}

struct Blocks<'a, 'm> {
    out: &'m mut Masked<'a>,
    lines: Lines<'a>,
    statements: Vec<OpenStatement>,
}

pub fn scan(out: &mut Masked, start: usize, nesting: usize) {
    let text = out.file.text.as_str();
    out.skip_to(start);
    let mut blocks = Blocks { out, lines: Lines::new(text, start), statements: Vec::new() };
    while let Some(mut line) = blocks.lines.peek() {
        blocks.lines.take(&line);
        blocks.close_containers(line.depth);
        while let Some(container) = line.open_container() {
            if blocks.lines.containers.len() >= nesting {
                out.report(too_deep(out.file.span(line.start..line.at), nesting));
                return out.copy_to(line.start);
            }
            blocks.lines.containers.push(container);
        }
        if !line.is_blank() {
            blocks.leaf(line);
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
        while self.statements.pop_if(|statement| statement.depth > depth).is_some() {}
    }

    fn excerpt(&self, line: &Cursor) -> Excerpt {
        let mut excerpt = Excerpt::new(self.out.file.id, line.at, "");
        line.append_to(&mut excerpt);
        excerpt
    }

    fn leaf(&mut self, indented: Cursor<'a>) {
        let Some(line) = indented.unindented() else { return self.indented_code(indented) };
        let text = line.rest();
        let lone_tag = || inline::is_lone_tag(text).then_some(HtmlEnd::BlankLine);
        if let Some(length) = starts::fence(text) {
            self.fence(line, length, line.columns_after(&indented));
        } else if starts::is_statement_fence(text) {
            self.statement_fence(line);
        } else if let Some(aside) = starts::aside(text) {
            self.aside(line, aside, line.columns_after(&indented));
        } else if let Some(end) = starts::html_block(text).or_else(lone_tag) {
            self.html(line, end);
        } else if starts::is_heading(text) {
            let mut inline = Inline::new(self.excerpt(&line), self.out).scan();
            inline.guard_heading();
            inline.apply();
        } else if !starts::is_rule(text) {
            self.paragraph(line);
        }
    }

    fn paragraph(&mut self, line: Cursor<'a>) {
        let mut text = self.excerpt(&line);
        self.lines.continue_paragraph(&mut text);
        let mut inline = Inline::new(text, self.out).scan_paragraph(&mut self.lines);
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
                self.table_rows();
            }
            _ => {}
        }
    }

    /// Nothing that opens in one row can close in the next.
    fn table_rows(&mut self) {
        while let Some(mut row) = self.lines.peek_inside() {
            row.skip_indent(usize::MAX);
            if row.is_blank() || starts::interrupts_paragraph(row.rest(), true) {
                break;
            }
            self.lines.take(&row);
            Inline::new(self.excerpt(&row), self.out).scan().apply();
        }
    }

    fn indented_code(&mut self, mut line: Cursor) {
        line.skip_indent(usize::MAX);
        if !self.statements.is_empty() && self.is_our_fence(&line) {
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

    /// Masks the opening line as that of a list item whose body is indented as an aside's is.
    fn aside(&mut self, line: Cursor, Aside { kind, title }: Aside, indent: usize) {
        let file = self.out.file;
        let (initial, rest) = kind.split_at(kind.ceil_char_boundary(1));
        let default_title = title.is_none().then(|| initial.to_uppercase() + rest);
        let title =
            title.map(|range| Excerpt::new(file.id, line.at + range.start, &line.rest()[range]));
        self.out.copy_to(line.at);
        self.out.text.push(line.at, "+   ");
        self.replace(file.span(line.at..line.end), Line::Aside { default_title }, title);
        self.lines
            .containers
            .push(Container::Indented { width: indent + CODE_INDENT, is_empty: false });
    }

    fn is_our_fence(&self, line: &Cursor) -> bool {
        starts::fence(line.rest()).is_some_and(|length| headers::is_ours(&line.rest()[length..]))
    }

    fn quote(&mut self, code: &Excerpt) {
        let quoted = |range| Quoted { span: code.span(range), in_comment: false };
        self.out.quoted.extend(lookalikes(&code.text).map(quoted));
        self.out.quote_comment(code, 0..code.text.len());
    }

    fn html(&mut self, first: Cursor<'a>, end: HtmlEnd) {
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

    /// CommonMark lets a block run to the end, which is a fault only if that hides a directive.
    fn unclosed(&mut self, opening: Span, body: &Excerpt, message: String) {
        if let Some(hidden) = lookalikes(&body.text).next() {
            let error = Diagnostic::error(opening, message);
            self.out.report(error.label(body.span(hidden), "so this would never run"));
        }
    }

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

    fn fence(&mut self, line: Cursor<'a>, length: usize, indent: usize) {
        let file = self.out.file;
        let (fence, info) = line.rest().split_at(length);
        let opening = file.span(line.at..line.at + line.rest().trim_end().len());
        let info = Excerpt::new(file.id, line.at + length, info);
        let header = headers::fence(&info, &mut self.out.diagnostics);
        let (mut body, end) = self.fence_body(fence, indent);
        let unclosed = format!("this block is never closed by {fence}");
        let (block, caption) = match header {
            Fence::Other if end.is_none() => return self.unclosed(opening, &body, unclosed),
            Fence::Other => return self.quote(&body),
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

    fn replace(&mut self, span: Span, line: Line, inline: Option<Excerpt>) -> usize {
        let inline = inline.map(|text| Inline::new(text, self.out).scan().finish());
        self.out.copy_to(span.start as usize);
        self.out.skip_to(span.end as usize);
        self.out.line(span, line, inline)
    }

    fn attach_check(&mut self, opening: Span, code: Excerpt) {
        let Some(statement) = self.statements.last_mut() else {
            let error = Diagnostic::error(opening, "this `check` block is outside any statement");
            let help = "put it, with the words that it checks, between `::: {.claim}` and `:::`";
            return self.out.report(error.help(help));
        };
        if let Some(first) = statement.check {
            let error = Diagnostic::error(opening, "a statement can have only one `check` block")
                .label(first, "the first is here");
            return self.out.report(error.help("join the two with `and`, or make two statements"));
        }
        statement.check = Some(opening);
        if let MarkKind::OpenLine(line) = &mut self.out.marks[statement.mark].kind
            && let Line::OpenStatement { check, .. } = line.as_mut()
        {
            *check = Some(code);
        }
    }

    fn statement_fence(&mut self, line: Cursor) {
        let (file, depth) = (self.out.file, self.lines.containers.len());
        let span = file.span(line.at..line.end);
        let colons = starts::run_of(b':', line.rest());
        let info = line.rest()[colons..].trim_end_matches([':', ' ', '\t']);
        if info.is_empty() {
            self.statements.pop_if(|statement| statement.depth == depth);
            self.replace(span, Line::CloseStatement, None);
        } else {
            let info = Excerpt::new(file.id, line.at + colons, info);
            let (header, name) = headers::statement(&info, &mut self.out.diagnostics);
            let mark = self.replace(span, Line::OpenStatement { header, check: None }, name);
            self.statements.push(OpenStatement { mark, depth, check: None });
        }
    }
}

fn leaves_comment_open(line: &str, was_open: bool) -> bool {
    match (line.rfind("<!--"), line.rfind("-->")) {
        (None, None) => was_open,
        (opened, closed) => opened > closed,
    }
}
