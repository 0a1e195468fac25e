//! Statements and groups, between lines of `:::` or in LaTeX's environments.

use super::Blocks;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::essay::divs::{self, StatementHeader};
use crate::essay::latex::Environment;
use crate::essay::lines::Cursor;
use crate::essay::mask::{Line, MarkKind};
use crate::essay::{Label, starts};

pub struct Opened<'a> {
    mark: usize,
    /// How many containers it stands in.
    pub depth: usize,
    is_statement: bool,
    environment: Option<&'a str>,
    check: Option<Span>,
}

impl<'a> Blocks<'a, '_> {
    pub(super) fn attach_check(&mut self, opening: Span, code: Excerpt) {
        let Some(statement) = self.opened.iter_mut().rfind(|opened| opened.is_statement) else {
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

    pub(super) fn colons(&mut self, line: Cursor) {
        let file = self.out.file;
        let mut span = file.span(line.at..line.end);
        let colons = starts::run_of(b':', line.rest());
        let info = line.rest()[colons..].trim_end_matches([':', ' ', '\t']);
        if info.is_empty() {
            return self.close(span, None);
        }
        let mut div = divs::read(&Excerpt::new(file.id, line.at + colons, info), self.out);
        if div.takes_heading
            && let Some(heading) = self.take_line_if(starts::is_heading)
        {
            let words = heading.rest().trim_start_matches('#').trim_start();
            let start = heading.end - words.len();
            let words = words.trim_end_matches(['#', ' ']);
            let words = words.strip_suffix("{.unnumbered}").unwrap_or(words).trim_end();
            div.title = Some(Excerpt::new(file.id, start, words));
            span.end = heading.end as u32;
        }
        self.open(span, div.line, div.title, None);
    }

    /// Reads `\begin{theorem}[Name]\label{id}` or `\end{theorem}`.
    pub(super) fn environment(
        &mut self,
        mut line: Cursor<'a>,
        Environment { name, kind, begins, length }: Environment<'a>,
    ) -> Option<Cursor<'a>> {
        let file = self.out.file;
        let start = line.at;
        if !begins {
            self.close(file.span(start..start + length), Some(name));
            return self.rest_of_line(line, length);
        }
        line.advance(length);
        let mut title = None;
        if let Some(length) = option_length(line.rest()) {
            title = Some(Excerpt::new(file.id, line.at + 1, &line.rest()[1..length - 1]));
            line.advance(length);
        }
        line.skip_indent(usize::MAX);
        if line.is_blank() {
            line = self.take_line_if(|next| next.starts_with("\\label{")).unwrap_or(line);
        }
        let mut label = None;
        if let Some((id, _)) =
            line.rest().strip_prefix("\\label{").and_then(|id| id.split_once('}'))
        {
            let end = line.at + "\\label{}".len() + id.len();
            label = Some(Label { name: id.trim().into(), span: file.span(line.at..end) });
            line.advance(end - line.at);
        }
        let header = StatementHeader { kind, label, uses: Vec::new(), expect_refuted: None };
        let opening = Line::OpenStatement { header, check: None };
        self.open(file.span(start..line.at), opening, title, Some(name));
        self.rest_of_line(line, 0)
    }

    /// Puts what follows the first `length` bytes on a line of its own, and gives it.
    pub(super) fn rest_of_line(
        &mut self,
        mut line: Cursor<'a>,
        length: usize,
    ) -> Option<Cursor<'a>> {
        line.advance(length);
        line.skip_indent(usize::MAX);
        if line.is_blank() {
            return None;
        }
        self.break_line(line.at);
        Some(line)
    }

    /// Takes the next line that is not blank, if it is `wanted`.
    fn take_line_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<Cursor<'a>> {
        let start = self.lines.at;
        while let Some(line) = self.lines.peek_inside() {
            self.lines.take(&line);
            if !line.is_blank() {
                match line.unindented().filter(|line| wanted(line.rest())) {
                    Some(line) => return Some(line),
                    None => break,
                }
            }
        }
        self.lines.at = start;
        None
    }

    fn open(
        &mut self,
        span: Span,
        line: Line,
        title: Option<Excerpt>,
        environment: Option<&'a str>,
    ) {
        let is_statement = matches!(line, Line::OpenStatement { .. });
        let mark = self.replace(span, line, title);
        let depth = self.lines.containers.len();
        self.opened.push(Opened { mark, depth, is_statement, environment, check: None });
    }

    fn close(&mut self, span: Span, environment: Option<&str>) {
        let depth = self.lines.containers.len();
        if let Some(opened) = self.opened.pop_if(|opened| opened.depth == depth)
            && opened.environment != environment
        {
            let closer = opened.environment.map_or(":::".into(), |name| format!("\\end{{{name}}}"));
            let error =
                Diagnostic::error(span, format!("the block above must end with `{closer}`"));
            self.out.report(error.label(self.out.marks[opened.mark].span, "it opens here"));
        }
        self.replace(span, Line::Close, None);
    }
}

/// The length of the `[…]` that starts `text`, unless that is a span or a link.
fn option_length(text: &str) -> Option<usize> {
    text.strip_prefix('[')?;
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(b"[{".contains(&byte)) - i32::from(b"]}".contains(&byte));
        depth == 0
    })?;
    (text[end..].starts_with(']') && !text[end + 1..].starts_with(['{', '('])).then_some(end + 1)
}
