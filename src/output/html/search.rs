//! The text that `static/search.js` looks through.

use serde_json::json;

use super::markup::fragment;
use super::page::{Card, Digest};
use crate::book::Chapter;

/// One page as JSON. Each section is its anchor, its heading and its text.
pub fn entry(chapter: &Chapter, card: &Card) -> String {
    let outline = &chapter.outline;
    let mut sections = Vec::new();
    let (mut anchor, mut title) = (String::new(), String::new());
    let mut start = outline.text.find('\n').unwrap_or(0);
    for heading in &outline.headings {
        sections.push([anchor, title, chapter.text(&outline.text[start..heading.text.start])]);
        (anchor, title) = (fragment(&heading.anchor), chapter.text(&heading.title));
        start = heading.text.end;
    }
    sections.push([anchor, title, chapter.text(&outline.text[start..])]);
    json!({"url": card.url, "title": card.title_text, "sections": sections}).to_string()
}

pub fn index(pages: &[&Digest]) -> String {
    let entries: Vec<_> = pages.iter().map(|page| page.search.as_str()).collect();
    format!("[{}]\n", entries.join(",\n"))
}
