//! Blocks that other tools run or expand: code cells, raw output, listings and markers.

use pulldown_cmark::{CodeBlockKind, Tag};

use super::Blocks;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};
use crate::essay::cut::{cut, cut_trimmed, unescape};
use crate::essay::divs::Group;
use crate::essay::headers::FormulaHeader;
use crate::essay::inline::{Inline, TemplateTag, private};
use crate::essay::lines::Cursor;
use crate::essay::mask::{Line, first_check, lookalikes};
use crate::essay::tex::Formula;
use crate::essay::{Attributes, Label, Node, NodeKind, latex, starts};

impl<'a> Blocks<'a, '_> {
    /// A closed fence that is not ours.
    pub(super) fn listing(&mut self, whole: Span, info: &Excerpt, body: &Excerpt, indent: usize) {
        let header = info.text.trim();
        if let Some(format) = header.strip_prefix("{=").and_then(|rest| rest.strip_suffix('}')) {
            return self.raw(whole, format.trim(), body);
        }
        self.quote(body);
        if header.starts_with("admonish") || header.starts_with("ad-") {
            let message =
                "this callout is a plug-in's, so it is shown as code, and nothing in it is checked";
            let help = "write `::: {.callout-note}`, or `> [!note]`";
            self.out.report(Diagnostic::warning(info.whole(), message).help(help));
        }
        let inside = header.strip_prefix('{').unwrap_or_default();
        let language = inside.split([' ', ',', '}']).next().unwrap_or_default();
        if !language.starts_with(char::is_alphabetic) || language.contains('=') {
            return;
        }
        let message = format!("this `{{{language}}}` cell is shown, and not run");
        let help = format!(
            "quod runs only `quod` blocks; to show this one with no warning, write ```{language}"
        );
        self.out.report_once("cell", Diagnostic::warning(info.whole(), message).help(help));
        if let Some((group, caption)) = cell_figure(info, body) {
            let start = whole.start as usize;
            let caption = caption.map(|text| Inline::new(text, self.out).scan().finish());
            self.out.copy_to(start);
            self.out.line(Span { end: whole.start, ..whole }, Line::OpenGroup(group), caption);
            self.break_line(start);
            self.out.text.push(start, &" ".repeat(indent));
            self.break_line(whole.end as usize);
            self.out.line(Span { start: whole.end, ..whole }, Line::Close, None);
        }
    }

    /// Pandoc's block of output in one format.
    fn raw(&mut self, whole: Span, format: &str, body: &Excerpt) {
        if let Some(range) = first_check(&body.text).or(private::find(&body.text)) {
            let error = Diagnostic::error(body.span(range), "nothing is read in a raw block");
            self.out.report(error.help("move this into the text"));
        }
        let line = if format.starts_with("html") {
            let html = Node::new(body.whole(), NodeKind::Html(body.text.clone()), Vec::new());
            Line::Leaf(Node::new(whole, NodeKind::Element(Tag::HtmlBlock), vec![html]))
        } else if latex::is_definition(body.text.trim_start())
            && body.text.lines().all(is_macro_line)
        {
            self.formula(body)
        } else {
            let message = format!("this block is for Pandoc's `{format}` output, and is left out");
            self.out.remark(Diagnostic::warning(whole, message));
            Line::Nothing
        };
        self.replace(whole, line, None);
    }

    fn formula(&mut self, tex: &Excerpt) -> Line {
        let tex = cut_trimmed(tex, 0..tex.text.len());
        Line::Formula(Formula::read(tex, true, FormulaHeader::default(), &mut self.out.diagnostics))
    }

    /// Reads the block that starts on this line, if it is one of another tool's.
    pub(super) fn foreign_block(&mut self, line: Cursor<'a>) -> bool {
        let text = line.rest().trim_end();
        let mut span = self.out.file.span(line.at..line.end);
        let block = match text.as_bytes() {
            _ if starts::is_contents_marker(text) => Line::Contents,
            [b'\\', ..] if ["\\newpage", "\\pagebreak", "\\clearpage"].contains(&text) => {
                Line::Nothing
            }
            [b'\\', ..] if latex::is_definition(text) => {
                let mut tex = self.excerpt(&line);
                let mut open = latex::open_groups(text);
                while let Some(next) =
                    self.lines.peek_inside().filter(|next| open > 0 && !next.is_blank())
                {
                    open += latex::open_groups(next.rest());
                    next.append_to(&mut tex);
                    self.lines.take(&next);
                    span.end = next.end as u32;
                }
                self.formula(&tex)
            }
            [b'{', ..] => match self.highlighted(text, &mut span) {
                Some(listing) => Line::Leaf(listing),
                None => return false,
            },
            [b'+', b'-' | b':', b'-', ..] if text.ends_with('+') => {
                let warning =
                    Diagnostic::warning(span, "Pandoc's grid tables are shown as plain text");
                self.out.remark(warning.help("write a pipe table"));
                return false;
            }
            _ => return false,
        };
        self.replace(span, block, None);
        true
    }

    /// Jekyll's and Hugo's `highlight`, from its opening tag. Makes `span` reach the closing one.
    fn highlighted(&mut self, opening: &str, span: &mut Span) -> Option<Node> {
        let tag = TemplateTag::whole(opening).filter(|tag| tag.name == "highlight")?;
        let language =
            tag.arguments.split_whitespace().next().unwrap_or_default().trim_matches('"');
        let mut code = Excerpt::new(span.file, self.lines.at, "");
        let mut is_closed = false;
        while let Some(line) = self.lines.peek_inside().filter(|_| !is_closed) {
            self.lines.take(&line);
            span.end = line.end as u32;
            match TemplateTag::whole(line.rest().trim()).map(|tag| tag.name) {
                Some("endhighlight" | "/highlight") => is_closed = true,
                Some("raw" | "endraw") => {}
                _ => line.append_to(&mut code),
            }
        }
        if !is_closed {
            let opening = Span { end: span.start + opening.len() as u32, ..*span };
            let error = Diagnostic::error(opening, "this `highlight` is never closed");
            self.out.report(error.help("put its closing tag on a line of its own"));
        }
        let text = Node::new(code.whole(), NodeKind::Text(code.text), Vec::new());
        let kind = CodeBlockKind::Fenced(language.to_owned().into());
        Some(Node::new(*span, NodeKind::Element(Tag::CodeBlock(kind)), vec![text]))
    }

    /// Reads the line if it is the list item that kramdown's `{:toc}` replaces.
    pub(super) fn kramdown_contents(&mut self, line: Cursor) -> bool {
        let text = line.rest();
        let is_marker = |next: &Cursor| next.rest().trim_start().starts_with("{:toc");
        let next = starts::list_marker(text).and_then(|_| self.lines.peek_inside());
        let Some(next) = next.filter(|next| is_marker(next) && lookalikes(text).next().is_none())
        else {
            return false;
        };
        self.lines.take(&next);
        self.replace(self.out.file.span(line.at..next.end), Line::Contents, None);
        true
    }
}

fn is_macro_line(line: &str) -> bool {
    line.trim().is_empty() || latex::is_definition(line.trim_start())
}

/// What a cell would draw has a label and a caption, and references to it must still resolve.
fn cell_figure(info: &Excerpt, body: &Excerpt) -> Option<(Group, Option<Excerpt>)> {
    let (label, caption) = match option(body, "label") {
        Some(name) if name.text.starts_with("fig-") || name.text.starts_with("tbl-") => {
            let caption = option(body, &format!("{}-cap", &name.text[..3]));
            (Label { span: name.whole(), name: name.text }, caption)
        }
        _ => chunk_figure(info, body)?,
    };
    let kind = NodeKind::Figure { is_table: label.name.starts_with('t') };
    let attributes = Box::new(Attributes { label: Some(label), ..Attributes::default() });
    Some((Group { kind, attributes, is_hidden: false }, caption))
}

/// R Markdown's `{r name, fig.cap="…"}`, which bookdown labels `fig:name`.
fn chunk_figure(info: &Excerpt, body: &Excerpt) -> Option<(Label, Option<Excerpt>)> {
    let name = info.text.split([' ', ',', '}']).filter(|word| !word.is_empty()).nth(1)?;
    let caption = info.text.split_once("fig.cap").and_then(|(_, rest)| {
        let quoted = rest.trim_start_matches([' ', '=']);
        let inside = quoted.strip_prefix(['"', '\''])?;
        let start = info.text.len() - inside.len();
        Some(cut(info, start..start + inside.find(&quoted[..1])?))
    });
    let name = match name {
        _ if name.contains('=') => return None,
        _ if name.starts_with("fig-") || name.starts_with("tbl-") => name.to_owned(),
        _ if info.text.contains("fig.cap") => format!("fig:{name}"),
        _ if body.text.contains("kable(") && body.text.contains("caption") => format!("tab:{name}"),
        _ => return None,
    };
    // R's strings double each backslash.
    let caption = caption.map(|text| unescape(&text, b"\\"));
    Some((Label { name, span: info.whole() }, caption))
}

/// The value of Quarto's `#| key: value`, if it is on that one line.
fn option(body: &Excerpt, key: &str) -> Option<Excerpt> {
    let mut end = 0;
    for line in body.text.split_inclusive('\n') {
        end += line.len();
        let entry = ["#|", "//|", "%%|", "--|"].iter().find_map(|sign| line.strip_prefix(sign))?;
        if let Some(value) =
            entry.trim_start().strip_prefix(key).and_then(|rest| rest.strip_prefix(':'))
        {
            let value = cut_trimmed(body, end - value.len()..end);
            let inside = 1..value.text.len().saturating_sub(1);
            return match value.text.as_bytes() {
                [] | [b'|' | b'>' | b'!' | b'[', ..] => None,
                [b'"', .., b'"'] => Some(unescape(&cut(&value, inside), b"\\\"")),
                [b'\'', .., b'\''] => Some(cut(&value, inside)),
                _ => Some(value),
            };
        }
    }
    None
}
