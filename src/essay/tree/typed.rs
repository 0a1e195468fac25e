//! The plain text of checked spans, table cells and statements.

use pulldown_cmark::Tag;

use crate::base::source::{SourceFile, Span};
use crate::essay::tex::Formula;
use crate::essay::{DirectiveKind, Node, NodeKind, Typed};

/// Tags that change how text looks, but not what it says.
const STYLE_TAGS: [&str; 8] = ["a", "b", "em", "i", "mark", "span", "strong", "u"];

/// All the text so far, in two forms. A node's text is what was added while it was open.
#[derive(Default)]
pub struct Transcript {
    /// For comparing with a value.
    typed: String,
    /// For people to read in a report.
    report: String,
}

#[derive(Clone, Copy)]
pub struct Position {
    typed: usize,
    report: usize,
}

impl Transcript {
    pub fn position(&self) -> Position {
        Position { typed: self.typed.len(), report: self.report.len() }
    }

    pub fn push(&mut self, text: &str) {
        self.typed.push_str(text);
        self.report.push_str(text);
    }

    /// Undoes smart punctuation, but not escapes or entities.
    pub fn push_text(&mut self, shown: &str, source: &str) {
        let is_smart = !source.is_empty() && source.bytes().all(|byte| b".-'\"".contains(&byte));
        self.push(if is_smart { source } else { shown });
    }

    /// Other tags stay in the text, so that `1<sub>2</sub>` cannot pass for 12.
    pub fn push_html(&mut self, html: &str) {
        let name = html.strip_prefix('<').map(|tag| tag.trim_start_matches('/'));
        let name = name.and_then(|tag| tag.split([' ', '>']).next()).unwrap_or_default();
        let is_one_tag = html.find('>') == Some(html.len() - 1);
        match html {
            "<sup>" => self.push("^"),
            "</sup>" | "<br>" | "<br/>" | "<br />" => self.push(" "),
            _ if is_one_tag && (STYLE_TAGS.contains(&name) || html.starts_with("<!--")) => {}
            _ => self.push(html),
        }
    }

    pub fn push_fill(&mut self, source: &str) {
        self.typed.push(Typed::FILL);
        self.report.push_str(source);
    }

    pub fn push_formula(&mut self, formula: &Formula) {
        let tex = formula.tex.text.as_str();
        let mut done = 0;
        self.report.push('$');
        for (range, kind) in &formula.directives {
            self.push(&tex[done..range.start]);
            match kind {
                DirectiveKind::Checked { typed, .. } => self.push(&typed.text),
                _ => self.push_fill(&tex[range.clone()]),
            }
            done = range.end;
        }
        self.push(&tex[done..]);
        self.report.push('$');
    }

    pub fn report(&self, from: Position) -> String {
        Typed::one_line(&self.report[from.report..])
    }

    /// The text of a span or a cell that opened at `from`.
    pub fn typed(&self, from: Position, node: &Node, file: &SourceFile) -> Typed {
        let (span, is_tex) = core(node, file);
        let mut runs = Vec::new();
        gather_runs(&node.children, file, &mut runs);
        runs = runs.into_iter().map(|run| trim(run, file, &[])).collect();
        runs.retain(|run| run.start < run.end);
        // An escape's backslash lies just outside its node.
        let span = Span {
            start: runs.first().map_or(span.start, |run| run.start.min(span.start)),
            ..span
        };
        Typed { text: Typed::one_line(&self.typed[from.typed..]), span, is_tex, runs }
    }

    /// Forgets the text since `from`, which a reader meets elsewhere.
    pub fn rewind(&mut self, from: Position) {
        self.typed.truncate(from.typed);
        self.report.truncate(from.report);
        self.part();
    }

    /// Keeps struck digits from joining those beside them.
    pub fn part(&mut self) {
        self.typed.push(' ');
    }
}

fn gather_runs(nodes: &[Node], file: &SourceFile, runs: &mut Vec<Span>) {
    for node in nodes {
        let mut span = match &node.kind {
            NodeKind::Text(_) | NodeKind::SoftBreak => node.span,
            NodeKind::Code(_) => trim(node.span, file, &['`']),
            NodeKind::Math(math) if math.directives.is_empty() => math.tex.whole(),
            NodeKind::Element(_) | NodeKind::Given | NodeKind::Span | NodeKind::Highlight => {
                gather_runs(&node.children, file, runs);
                continue;
            }
            _ => continue,
        };
        let is_escaped = file.text.as_bytes()[..span.start as usize].ends_with(b"\\");
        span.start -= u32::from(is_escaped);
        match runs.last_mut() {
            Some(last) if last.end >= span.start => last.end = span.end,
            _ => runs.push(span),
        }
    }
}

/// Where a node's text stands, inside whatever wraps all of it, and whether that is a formula.
fn core(node: &Node, file: &SourceFile) -> (Span, bool) {
    let is_content = |child: &&Node| match &child.kind {
        NodeKind::Text(text) => !text.trim().is_empty(),
        NodeKind::SoftBreak | NodeKind::FootnoteReference(_) => false,
        _ => true,
    };
    let mut content = node.children.iter().filter(is_content);
    let Some(first) = content.next() else {
        let inside = (node.span.start + 1).min(node.span.end);
        return (Span { start: inside, end: inside, ..node.span }, false);
    };
    match (&first.kind, content.next_back()) {
        (_, Some(last)) => (trim(first.span.to(last.span), file, &[]), false),
        (NodeKind::Math(math), None) => (math.tex.whole(), true),
        (NodeKind::Code(_), None) => (trim(first.span, file, &['`']), false),
        (
            NodeKind::Element(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            | NodeKind::Checked(_)
            | NodeKind::Given
            | NodeKind::Span
            | NodeKind::Highlight,
            None,
        ) => core(first, file),
        _ => (trim(first.span, file, &[]), false),
    }
}

fn trim(span: Span, file: &SourceFile, marks: &[char]) -> Span {
    let is_padding = |c: char| c.is_whitespace() || marks.contains(&c);
    let Some(text) = file.text.get(span.range()) else { return span };
    let text = text.trim_start_matches(is_padding);
    let start = span.end as usize - text.len();
    file.span(start..start + text.trim_end_matches(is_padding).len())
}
