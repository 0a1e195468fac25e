//! The author's own HTML. It is kept as it is, but its links are checked and moved with the page.

use std::ops::Range;

use super::Hole;
use super::writer::Writer;
use crate::base::source::Excerpt;
use crate::essay::{Node, NodeKind};
use crate::output::html::markup::HOLE;

impl Writer<'_> {
    /// Takes neighbouring pieces together, since a tag may run over several lines.
    pub fn raw(&mut self, pieces: &[Node]) {
        let mut source = Excerpt::new(self.page.document.file, 0, "");
        for piece in pieces {
            if let NodeKind::Html(html) = &piece.kind {
                source.push(piece.span.start as usize, &html.replace(HOLE, " "));
            }
        }
        if self.place.copy {
            return;
        }
        let html = source.text.as_str();
        let mut done = 0;
        for (name, range) in attributes(html) {
            let value = html[range.clone()].replace("&amp;", "&");
            match name.to_ascii_lowercase().as_str() {
                "id" | "name" => drop(self.draft.anchors.insert(value)),
                name @ ("href" | "src" | "poster") => {
                    let span = source.span(range.clone());
                    let url = self.hole(Hole::Url { written: value, span, image: name != "href" });
                    self.html.extend([&html[done..range.start], &url]);
                    done = range.end;
                }
                _ => {}
            }
        }
        self.html += &html[done..];
    }
}

/// The name of each attribute that has a value, and where the value is.
fn attributes(html: &str) -> Vec<(&str, Range<usize>)> {
    let until = |from: usize, stop: &dyn Fn(char) -> bool| {
        html[from..].find(stop).map_or(html.len(), |found| from + found)
    };
    let past = |from: usize, end: &str| html[from..].find(end).map_or(html.len(), |at| from + at);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(open) = html[at..].find('<') {
        at += open + 1;
        if html[at..].starts_with("!--") {
            at = past(at, "-->");
        }
        if !html[at..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let tag = &html[at..until(at, &|c| c.is_whitespace() || c == '>')];
        at += tag.len();
        loop {
            at = until(at, &|c| !c.is_whitespace());
            if at == html.len() || html[at..].starts_with('>') {
                break;
            }
            let name = &html[at..until(at, &|c| c.is_whitespace() || c == '=' || c == '>')];
            at = until(at + name.len(), &|c| !c.is_whitespace());
            if html[at..].starts_with('=') {
                at = until(at + 1, &|c| !c.is_whitespace());
                let value = match html[at..].chars().next() {
                    Some(quote @ ('"' | '\'')) => at + 1..until(at + 1, &|c| c == quote),
                    _ => at..until(at, &|c| c.is_whitespace() || c == '>'),
                };
                at = (value.end + value.start - at).min(html.len());
                found.push((name, value));
            }
        }
        if ["script", "style", "textarea"].contains(&tag) {
            at = past(at, &format!("</{tag}"));
        }
    }
    found
}
