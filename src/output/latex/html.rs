//! The author's own HTML. Its words are kept, with the styles that paper has too.

use std::ops::Range;

use html5gum::{StartTag, Token, Tokenizer};

use super::Writer;
use super::inlines::command;
use crate::base::source::Span;
use crate::output::export::tree::{Image, Style, Target};

/// Elements whose insides are not words.
const HIDDEN: [&str; 9] =
    ["script", "style", "svg", "canvas", "iframe", "video", "audio", "object", "template"];
#[rustfmt::skip]
const BLOCKS: [&str; 17] = [
    "p", "div", "li", "dt", "dd", "tr", "summary", "details", "figcaption", "blockquote", "pre",
    "h1", "h2", "h3", "h4", "h5", "h6",
];

/// The elements that are open. One may span several pieces of HTML, but no more than a paragraph.
#[derive(Default)]
pub struct Tags {
    groups: Vec<String>,
    hidden: Option<String>,
    /// Whether a line has words that the next block must not run on from.
    has_words: bool,
}

impl Tags {
    pub fn is_hidden(&self) -> bool {
        self.hidden.is_some()
    }

    pub fn close_all(self) -> String {
        "}".repeat(self.groups.len())
    }
}

impl Writer<'_, '_> {
    pub fn html(
        &mut self,
        html: &str,
        targets: &[(Range<usize>, Target)],
        tags: &mut Tags,
        span: Span,
    ) -> String {
        let mut out = String::new();
        let mut emitter = html5gum::DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::EndTag(tag) => {
                    let name = String::from_utf8_lossy(&tag.name);
                    tags.hidden.take_if(|hidden| *hidden == name);
                    if let Some(depth) = tags.groups.iter().rposition(|open| *open == name) {
                        out.extend(tags.groups.drain(depth..).map(|_| '}'));
                    }
                }
                _ if tags.is_hidden() => {}
                Token::StartTag(tag) => {
                    let is_own = |place: &Range<usize>| {
                        (tag.span.start..tag.span.end).contains(&place.start)
                    };
                    let target = targets.iter().find(|(place, _)| is_own(place));
                    out += &self.open(&tag, target.map(|(_, target)| target), tags, span);
                }
                Token::String(text) => {
                    let text = String::from_utf8_lossy(&text);
                    tags.has_words |= !text.trim().is_empty();
                    out += &self.text(&text, span);
                }
                _ => {}
            }
        }
        out
    }

    fn open(
        &mut self,
        tag: &StartTag<usize>,
        target: Option<&Target>,
        tags: &mut Tags,
        span: Span,
    ) -> String {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let opener = match &*name {
            "em" | "i" | "cite" | "var" => command(Style::Emphasis).into(),
            "strong" | "b" => command(Style::Strong).into(),
            "s" | "del" => command(Style::Struck).into(),
            "sup" => command(Style::Superscript).into(),
            "sub" => command(Style::Subscript).into(),
            "mark" => command(Style::Highlight).into(),
            "code" | "kbd" | "samp" | "tt" => "\\texttt".into(),
            "a" => target.and_then(|target| self.link(target)).unwrap_or_default(),
            "br" => return self.line_break().into(),
            "td" | "th" => return "\\quad{}".into(),
            "img" => {
                let attribute = |name: &str| {
                    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned())
                };
                let description = attribute("alt").unwrap_or_default();
                let size = ["width", "height"].map(attribute);
                let target = target.cloned().unwrap_or(Target::Nowhere);
                return self.image(&Image {
                    target,
                    description,
                    title: String::new(),
                    size,
                    span,
                });
            }
            _ if BLOCKS.contains(&&*name) && std::mem::take(&mut tags.has_words) => {
                return self.line_break().into();
            }
            _ if HIDDEN.contains(&&*name) => {
                if !["script", "style", "template"].contains(&&*name) {
                    let help = "the rest of the essay is exported without it";
                    self.warn(span, format!("LaTeX cannot show this `<{name}>`"), help);
                }
                tags.hidden = (!tag.self_closing).then_some(name);
                return String::new();
            }
            "table" => {
                let message = "a table in HTML is exported as plain lines".into();
                self.warn(span, message, "write it as a pipe table");
                return String::new();
            }
            _ => return String::new(),
        };
        tags.groups.push(name);
        opener + "{"
    }
}
