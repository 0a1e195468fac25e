//! Paragraphs, headings, lists and code.

use unicode_normalization::UnicodeNormalization;

use super::inlines::is_display;
use super::{Place, Writer, environment, escape};
use crate::base::source::Span;
use crate::output::export::tree::{Block, Definition, Heading, Inline};

const SECTIONS: [&str; 5] = ["section", "subsection", "subsubsection", "paragraph", "subparagraph"];
/// LaTeX allows no more lists and quotations inside each other than it has counters for.
const ENUMERATIONS: [&str; 4] = ["enumi", "enumii", "enumiii", "enumiv"];
/// The characters of code that fit on a line.
const CODE_WIDTH: usize = 90;
const CONTINUED: &str = "    ↪ ";

impl Writer<'_, '_> {
    pub fn blocks(&mut self, blocks: &[Block]) -> String {
        let mut out = String::new();
        let mut last_word = None;
        for block in blocks {
            let text = self.block(block) + &self.notes_in_waiting();
            let words = if let Block::Paragraph(words) = block { &words[..] } else { &[] };
            if text.trim().is_empty() {
                continue;
            }
            // In Markdown a display has blank lines around it, even in the middle of a sentence.
            let goes_on = last_word.is_some_and(|last| {
                words.first().is_some_and(is_display)
                    || is_display(last) && text.starts_with(char::is_lowercase)
            });
            out.extend((!out.is_empty()).then_some(if goes_on { "\n" } else { "\n\n" }));
            out += text.trim_matches('\n');
            last_word = words.last();
        }
        out
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Paragraph(words) | Block::Plain(words) => self.inlines(words),
            Block::Html(pieces) => self.inlines(pieces).trim_start().into(),
            Block::Heading(heading) => self.heading(heading),
            Block::Quote(blocks) => self.quote("", blocks),
            Block::Aside { title, body, .. } if title.is_empty() => self.quote("", body),
            Block::Aside { title, body, .. } => {
                let title = format!("\\textbf{{{}}}\\par\\nopagebreak\n", self.boxed(title));
                self.quote(&title, body)
            }
            Block::List(start, items) => self.list(*start, items),
            Block::Definitions(entries) => self.definitions(entries),
            Block::Code { text, span, .. } => self.code(text, *span),
            Block::Rule => environment("center", "", "\\rule{.3\\linewidth}{.4pt}"),
            Block::Frame(frame) => self.frame(frame),
            Block::Statement(statement) => self.statement(statement),
        }
    }

    fn heading(&mut self, heading: &Heading) -> String {
        let words = self.boxed(&heading.words);
        if self.place.is_nested {
            return format!("\\textbf{{{words}}}{}", self.label_as(heading.anchor));
        }
        let outline = &self.essay.chapter.outline;
        let top = outline.headings.iter().map(|each| each.level).min().unwrap_or_default();
        let section = SECTIONS[(heading.level - top).min(SECTIONS.len() - 1)];
        let is_plain = heading.words.iter().all(|each| matches!(each, Inline::Text(..)));
        let option = match () {
            _ if self.numbers_own_sections() => "*".into(),
            _ if is_plain => String::new(),
            // This is for the PDF's bookmarks.
            _ => escape::option(&self.text(&heading.plain, heading.span)),
        };
        format!("\\{section}{option}{{{words}}}{}", self.label(heading.anchor))
    }

    /// Whether the author has typed numbers such as `2.` or `2.1` before the headings.
    pub fn numbers_own_sections(&self) -> bool {
        self.essay.chapter.outline.headings.iter().any(|heading| {
            let first = heading.title.split(' ').next().unwrap_or_default();
            first.contains('.') && first.chars().all(|c| c.is_ascii_digit() || c == '.')
        })
    }

    fn quote(&mut self, opening: &str, blocks: &[Block]) -> String {
        let place = Place { is_nested: true, lists: self.place.lists + 1, ..self.place };
        let body = opening.to_owned() + &self.within(place, |writer| writer.blocks(blocks));
        match place.lists > ENUMERATIONS.len() {
            true => body,
            false => environment("quote", "", &escape::guarded(&body)),
        }
    }

    fn list(&mut self, start: Option<u64>, items: &[Vec<Block>]) -> String {
        let place = Place {
            is_nested: true,
            lists: self.place.lists + 1,
            enumerations: self.place.enumerations + usize::from(start.is_some()),
            ..self.place
        };
        let is_too_deep = place.lists > ENUMERATIONS.len();
        let items = items.iter().zip(0..).map(|(item, index)| {
            let body = self.within(place, |writer| writer.blocks(item));
            match start {
                _ if !is_too_deep => format!("\\item {}", escape::guarded(&body)),
                Some(start) => format!("\\par {}.~{body}", start + index),
                None => format!("\\par\\textbullet~{body}"),
            }
        });
        let items = Vec::from_iter(items).join("\n");
        match start {
            _ if is_too_deep => items,
            None => environment("itemize", "", &items),
            Some(1) => environment("enumerate", "", &items),
            Some(start) => {
                let counter = ENUMERATIONS[self.place.enumerations];
                let set = format!("\\setcounter{{{counter}}}{{{}}}", start as i64 - 1);
                environment("enumerate", &set, &items)
            }
        }
    }

    /// A term is not the item's label, which could not break across lines.
    fn definitions(&mut self, entries: &[Definition]) -> String {
        let place = Place { is_nested: true, lists: self.place.lists + 1, ..self.place };
        let is_too_deep = place.lists > ENUMERATIONS.len();
        let opener = if is_too_deep { "\\par" } else { "\\item\\relax" };
        let mut items = Vec::new();
        for Definition { terms, meanings } in entries {
            let terms = self.boxed(terms);
            let meanings =
                meanings.iter().map(|each| self.within(place, |writer| writer.blocks(each)));
            let meanings = Vec::from_iter(meanings).join("\n\n");
            items.push(format!("{opener}\\textbf{{{terms}}}\\par\\nopagebreak\n{meanings}"));
        }
        let items = items.join("\n");
        if is_too_deep { items } else { environment("description", "", &items) }
    }

    pub fn code(&mut self, code: &str, span: Span) -> String {
        let code: String = code.trim_end().replace('\t', "    ").nfc().collect();
        let lines: Vec<_> = code.lines().flat_map(folded).collect();
        if self.place.is_argument || code.contains("\\end{verbatim}") || code.is_empty() {
            let line = |line: &String| format!("\\mbox{{{}}}", self.literal(line, span));
            let lines = Vec::from_iter(lines.iter().map(line)).join("\\\\\n");
            return format!("{{\\par\\noindent\\normalfont\\ttfamily\\footnotesize {lines}\\par}}");
        }
        let text = lines.join("\n");
        text.chars().for_each(|c| self.admit(c, span));
        environment("verbatim", "", &text)
    }
}

/// Cuts a line that is too long, at a space if there is one.
fn folded(line: &str) -> Vec<String> {
    let letters: Vec<_> = line.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let mut rest = &letters[..];
    let mut lines = Vec::new();
    loop {
        let margin = if lines.is_empty() { "" } else { CONTINUED };
        let room = CODE_WIDTH - margin.chars().count();
        let space = || rest[..room].iter().rposition(|c| *c == ' ').filter(|at| *at > room / 2);
        let end = if rest.len() <= room { rest.len() } else { space().map_or(room, |at| at + 1) };
        lines.push(margin.chars().chain(rest[..end].iter().copied()).collect());
        rest = &rest[end..];
        if rest.is_empty() {
            return lines;
        }
    }
}
