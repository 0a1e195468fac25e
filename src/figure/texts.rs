//! Finds the texts of a finished picture that hold maths.

use std::ops::Range;

use super::Picture;

/// A `<text>` whose `data-tex` has its source, and whose content is a plain reading of that.
pub struct MathText<'a> {
    /// The whole element, in the picture's SVG.
    pub range: Range<usize>,
    /// The label as the author wrote it.
    pub source: String,
    tag: &'a str,
    /// The opening tag of the group around it, if no other group has closed since.
    group: &'a str,
}

impl Picture {
    /// In pixels. A drawing that cannot be read at this width may have to scroll.
    pub const NARROWEST_PAGE: u32 = 288;

    /// In order. An author's text is escaped, so every `<` and `"` here is markup.
    pub fn maths(&self) -> impl Iterator<Item = MathText<'_>> {
        let svg = &self.svg;
        let tag_at = |start: usize| svg[start..].split('>').next().unwrap_or_default();
        let mut group = "";
        svg.match_indices('<').filter_map(move |(start, _)| {
            let tag = tag_at(start);
            if tag.starts_with("<g ") || tag == "</g" {
                group = tag;
            }
            let source = unescaped(attribute(tag.strip_prefix("<text")?, "data-tex")?);
            let end = start + svg[start..].find("</text>")? + "</text>".len();
            Some(MathText { range: start..end, source, tag, group })
        })
    }

    /// The narrowest that it can be shown, in pixels, with its text still large enough to read.
    pub fn least_width(&self) -> Option<u32> {
        attribute(self.svg.split('>').next()?, "data-least")?.parse().ok()
    }
}

impl MathText<'_> {
    /// Still escaped.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        attribute(self.tag, name)
    }

    /// `start`, `middle` or `end`.
    pub fn anchor(&self) -> &str {
        self.attribute("text-anchor").or(attribute(self.group, "text-anchor")).unwrap_or("start")
    }
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let mut pieces = tag.split('"');
    loop {
        let (before, value) = (pieces.next()?, pieces.next()?);
        if before.rsplit(' ').next()?.strip_suffix('=') == Some(name) {
            return Some(value);
        }
    }
}

fn unescaped(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    entities.iter().fold(text.to_owned(), |text, (entity, sign)| text.replace(entity, sign))
}
