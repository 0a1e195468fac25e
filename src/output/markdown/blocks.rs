//! Paragraphs, statements, figures and the other blocks.

use super::{Writer, escape};
use crate::essay::StatementKind;
use crate::figure::Align;
use crate::output::export::tree::{
    Block, Content, Definition, Frame, Heading, Row, Statement, Table,
};

impl Writer<'_, '_> {
    pub fn blocks(&mut self, blocks: &[Block]) -> String {
        let mut out = String::new();
        let mut before = None;
        // Two lists in a row would be read as one if they had the same mark.
        let mut has_other_mark = false;
        for block in blocks {
            has_other_mark = !has_other_mark
                && matches!((before, block), (Some(&Block::List(one, _)), Block::List(other, _))
                    if one.is_some() == other.is_some());
            let text = self.block(block, has_other_mark);
            if text.is_empty() {
                continue;
            }
            out += match (before, block) {
                (None, _) => "",
                // A blank line would make a tight list loose.
                (
                    Some(Block::Plain(_)),
                    Block::List(None | Some(1), _) | Block::Quote(_) | Block::Code { .. },
                ) => "\n",
                _ => "\n\n",
            };
            out += &text;
            before = Some(block);
        }
        out
    }

    fn block(&mut self, block: &Block, has_other_mark: bool) -> String {
        match block {
            Block::Paragraph(words) | Block::Plain(words) => self.paragraph(words),
            Block::Heading(heading) => self.heading(heading),
            Block::Quote(blocks) => indent(&self.blocks(blocks), "> ", "> "),
            Block::Aside { title, is_folded: true, body } => {
                folded(&self.html_block(title), &self.blocks(body))
            }
            Block::Aside { title, body, .. } => {
                let title =
                    if title.is_empty() { "".into() } else { format!("**{}**", self.line(title)) };
                indent(format!("{title}\n\n{}", self.blocks(body)).trim_matches('\n'), "> ", "> ")
            }
            Block::List(start, items) => self.list(*start, items, has_other_mark),
            Block::Definitions(entries) => {
                Vec::from_iter(entries.iter().map(|entry| self.definition(entry))).join("\n\n")
            }
            Block::Code { language, text, .. } => {
                let fence = escape::fence(text, 3);
                format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
            }
            Block::Rule => "* * *".into(),
            Block::Html(pieces) => self.html_block(pieces).trim_end().into(),
            Block::Frame(frame) => self.frame(frame),
            Block::Statement(statement) => self.statement(statement),
        }
    }

    fn heading(&mut self, heading: &Heading) -> String {
        let Heading { level, anchor, plain, .. } = heading;
        // Tools agree on the anchor of plain words, and on little else.
        let is_plain = plain.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
        let is_usual = is_plain && *anchor == plain.to_lowercase().replace(' ', "-");
        let is_name = anchor.starts_with(|c: char| c.is_ascii_alphabetic())
            && anchor.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        let mark = match (is_usual && !heading.is_labelled, is_name) {
            (true, _) => String::new(),
            (false, true) => format!(" {{#{anchor}}}"),
            (false, false) => escape::anchor(anchor),
        };
        format!("{} {}{mark}", "#".repeat(*level), self.line(&heading.words))
    }

    fn list(&mut self, start: Option<u64>, items: &[Vec<Block>], has_other_mark: bool) -> String {
        let is_loose = items.iter().flatten().any(|block| matches!(block, Block::Paragraph(_)));
        let (bullet, stop) = if has_other_mark { ('+', ')') } else { ('-', '.') };
        let items = items.iter().zip(0..).map(|(item, place)| {
            let mark = match start {
                Some(start) => format!("{}{stop} ", start + place),
                None => format!("{bullet} "),
            };
            indent(&self.blocks(item), &mark, &" ".repeat(mark.len()))
        });
        Vec::from_iter(items).join(if is_loose { "\n\n" } else { "\n" })
    }

    fn definition(&mut self, Definition { terms, meanings }: &Definition) -> String {
        let mut lines = vec![self.line(terms)];
        lines.extend(meanings.iter().map(|meaning| indent(&self.blocks(meaning), ":   ", "    ")));
        lines.join("\n")
    }

    fn statement(&mut self, statement: &Statement) -> String {
        if statement.kind == StatementKind::Solution {
            return self.solution(statement);
        }
        let is_proof = statement.kind == StatementKind::Proof;
        let mark = if is_proof { "*" } else { "**" };
        let mut notes = vec![self.line(&statement.title)];
        notes.extend(statement.verdict.clone());
        notes.retain(|note| !note.is_empty());
        let mut text = match statement.is_labelled {
            true => escape::anchor(statement.anchor),
            false => String::new(),
        };
        text += mark;
        escape::text(&mut text, statement.name, false);
        text += &match notes.is_empty() {
            true => format!(".{mark}"),
            false => format!("{mark} ({}).", notes.join("; ")),
        };
        let body = self.blocks(&statement.body);
        let is_prose =
            |block: Option<&Block>, edge: bool| matches!(block, Some(Block::Paragraph(_))) && !edge;
        text += if is_prose(statement.body.first(), body.starts_with("$$")) { " " } else { "\n\n" };
        text += &body;
        if is_proof {
            text += if is_prose(statement.body.last(), body.ends_with("$$")) {
                " ∎"
            } else {
                "\n\n∎"
            };
        }
        text = format!("{}\n\n{}", text.trim_end(), self.paragraph(&statement.standing));
        if is_proof { text.trim_end().into() } else { indent(text.trim_end(), "> ", "> ") }
    }

    fn solution(&mut self, solution: &Statement) -> String {
        let mut notes = vec![self.html_block(&solution.title)];
        notes.extend(solution.verdict.as_deref().map(escape::html));
        notes.retain(|note| !note.is_empty());
        let mut summary = escape::html(solution.name);
        summary.extend((!notes.is_empty()).then(|| format!(" ({})", notes.join("; "))));
        summary.extend(solution.is_labelled.then(|| escape::anchor(solution.anchor)));
        let body = [self.blocks(&solution.body), self.paragraph(&solution.standing)].join("\n\n");
        folded(&summary, body.trim_end())
    }

    fn frame(&mut self, frame: &Frame) -> String {
        let content = self.content(&frame.content, frame.label.as_deref().unwrap_or("picture"));
        let Some(name) = frame.name else { return content };
        let anchor = frame.label.as_deref().map(escape::anchor).unwrap_or_default();
        let mut caption = String::from("**");
        escape::text(&mut caption, name, false);
        caption += &match frame.caption.is_empty() {
            true => "**".into(),
            false => format!(".** {}", self.line(&frame.caption)),
        };
        match &frame.content {
            _ if frame.is_table || content.is_empty() => {
                format!("{anchor}{caption}\n\n{content}").trim_end().into()
            }
            // An image alone in its paragraph would get a second caption from Pandoc.
            Content::Picture(_) | Content::Words(_) => format!("{anchor}{content}  \n{caption}"),
            _ if content.starts_with('!') => format!("{anchor}{content}\n\n{caption}"),
            _ => format!("{anchor}\n\n{content}\n\n{caption}").trim_start().into(),
        }
    }

    fn content(&mut self, content: &Content, label: &str) -> String {
        match content {
            Content::Words(words) => self.line(words),
            Content::Table(table) => self.table(table),
            Content::Blocks(blocks) => self.blocks(blocks),
            Content::Picture(picture) => self.picture(picture, label),
            Content::Panels(panels, _) => {
                let is_row = panels.iter().all(|(content, caption)| {
                    matches!(content, Content::Picture(_)) && caption.is_empty()
                });
                let panels = panels.iter().map(|(content, caption)| {
                    let gap = if let Content::Picture(_) = content { "  \n" } else { "\n\n" };
                    let panel = self.content(content, label) + gap + &self.line(caption);
                    panel.trim_end().to_owned()
                });
                Vec::from_iter(panels).join(if is_row { "\n" } else { "\n\n" })
            }
        }
    }

    fn table(&mut self, table: &Table) -> String {
        let rule = table.aligns.iter().map(|align| match align {
            Align::Left => "---|",
            Align::Centre => ":-:|",
            Align::Right => "--:|",
        });
        let blank = table.aligns.iter().map(|_| Vec::new()).collect();
        let mut lines = vec![self.row(table.head.as_ref().unwrap_or(&blank))];
        lines.push(format!("|{}", String::from_iter(rule)));
        lines.extend(table.rows.iter().map(|row| self.row(row)));
        lines.join("\n")
    }

    fn row(&mut self, row: &Row) -> String {
        format!("| {} |", Vec::from_iter(row.iter().map(|cell| self.cell(cell))).join(" | "))
    }
}

/// kramdown reads Markdown inside HTML only where it is told to.
fn folded(summary: &str, body: &str) -> String {
    format!("<details markdown=\"1\">\n<summary>{summary}</summary>\n\n{body}\n\n</details>")
}

/// Puts `first` before the first line, and `rest` before each other.
pub fn indent(text: &str, first: &str, rest: &str) -> String {
    let lines = text.split('\n').enumerate().map(|(place, line)| {
        let margin = if place == 0 { first } else { rest };
        if line.is_empty() { margin.trim_end().into() } else { format!("{margin}{line}") }
    });
    Vec::from_iter(lines).join("\n")
}
