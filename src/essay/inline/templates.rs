//! The tags of other tools' templates: Liquid, Hugo's and Quarto's shortcodes, and mdBook's.

use std::ops::Range;

use super::Inline;
use crate::base::diagnostic::Diagnostic;
use crate::essay::attributes::css_length;
use crate::essay::cut::cut;
use crate::essay::mask::{MarkKind, first_check};
use crate::essay::{Attributes, Node, NodeKind};

/// How many lines past its paragraph a tag may run.
const MOST_LINES: usize = 60;

const LIQUID: &str = "Jekyll's Liquid tag";
const SHORTCODE: &str = "the Hugo or Quarto shortcode";

/// Each opener and closer, and what the tag is called.
const DELIMITERS: [(&str, &str, &str); 5] = [
    ("{%", "%}", LIQUID),
    ("{{<", ">}}", SHORTCODE),
    ("{{%", "%}}", "the Hugo shortcode"),
    ("{{#", "}}", "the mdBook tag"),
    ("{{", "}}", LIQUID),
];

const FILTERS: [&str; 3] = ["relative_url", "absolute_url", "prepend:"];

pub struct TemplateTag<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
}

impl<'a> TemplateTag<'a> {
    /// The tag that is all of `text`.
    pub fn whole(text: &'a str) -> Option<Self> {
        let (open, close, _) = DELIMITERS.into_iter().find(|(open, ..)| text.starts_with(open))?;
        let inside =
            text[open.len()..].strip_suffix(close).filter(|inside| !inside.contains(close))?;
        let inside = inside.trim_matches(|c: char| c.is_whitespace() || c == '-');
        let (name, arguments) =
            inside.split_at(inside.find([' ', '\n', '|']).unwrap_or(inside.len()));
        Some(Self { name, arguments: arguments.trim() })
    }

    /// The address that it stands for.
    fn address(&self) -> Option<String> {
        let unquoted = |text: &'a str| text.trim_matches(['"', '\'']);
        let path = unquoted(self.arguments);
        match self.name {
            "post_url" => Some(format!("{}.md", path.rsplit('/').next()?)),
            "link" => Some(format!("/{}", path.trim_start_matches('/'))),
            "ref" | "relref" => Some(path.to_owned()),
            name if name.starts_with(['"', '\'']) => {
                let path = unquoted(name);
                let is_relative = !path.starts_with('/') && !path.contains("://");
                Some(format!("{}{path}", if is_relative { "/" } else { "" }))
            }
            _ => None,
        }
    }
}

/// Where the value of `key="value"` stands in a tag.
fn argument(tag: &str, key: &str) -> Option<Range<usize>> {
    let (at, _) = tag.match_indices(key).find(|(at, _)| {
        tag[..*at].ends_with(char::is_whitespace) && tag[at + key.len()..].starts_with("=\"")
    })?;
    let start = at + key.len() + 2;
    Some(start..start + tag[start..].find('"')?)
}

/// Whether the page's code may give `name` a value.
fn is_defined(name: &str, page: &str) -> bool {
    page.lines().map(str::trim_start).any(|line| {
        let assigns =
            line.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['=', ',']));
        let binds =
            ["import ", "from ", "class ", "for "].iter().any(|word| line.starts_with(word))
                && line.split([' ', ',', ':', '(']).any(|word| word == name);
        assigns || binds && page.contains("quod")
    })
}

impl Inline<'_, '_> {
    /// At a `{`, reads another tool's tag.
    pub(super) fn template_tag(&mut self) -> bool {
        let found = DELIMITERS.into_iter().find(|(open, ..)| self.rest().starts_with(open));
        let Some((open, close, tool)) = found else { return false };
        let start = self.at + open.len();
        let names_something = |c: char| c.is_ascii_alphabetic() || "/#".contains(c);
        let is_tag = match open {
            "{{" => self.is_liquid_value(self.at),
            _ => self.leaf.text[start..]
                .trim_start_matches(['-', ' ', '\n'])
                .starts_with(names_something),
        };
        let Some(end) = is_tag.then(|| self.find_ahead(start, close)).flatten() else {
            return false;
        };
        let end = end + close.len();
        let source = self.leaf.text[self.at..end].to_owned();
        let Some(tag) = TemplateTag::whole(&source) else { return false };
        self.out.is_foreign = true;
        if tag.name == "figure" && self.hugo_figure(&source) {
            return true;
        }
        self.forbid_comment(end, "another tool's tag");
        // Its own arguments may hold braces, but a check in it is surely meant for us.
        if let Some(check) = first_check(&source) {
            self.forbid_directive(self.at + check.start..end, "another tool's tag");
        }
        self.idle_fill(start..end);
        if ["assign", "capture", "for"].contains(&tag.name) {
            let name = tag.arguments.split([' ', '=']).next().unwrap_or_default();
            let is_theirs = !is_defined(name, &self.out.file.text);
            self.out.is_template_name.insert(name.to_owned(), is_theirs);
        }
        let is_root = ["site.baseurl", "site.url", "site.github.url"].contains(&tag.name)
            && (self.leaf.text[end..].starts_with(['/', '{'])
                || self.leaf.text[..self.at].ends_with(['(', '"']));
        let at = self.at;
        // The address of a link in a span changes nothing that is read.
        let is_unseen = self.leaf.text[..at].ends_with("](");
        self.last_tag = if is_unseen { self.last_tag } else { Some(at) };
        match (tag.name, tag.address()) {
            _ if is_root => self.mask(end, MarkKind::Rewritten(String::new())),
            (_, Some(address)) => self.mask(end, MarkKind::Rewritten(address)),
            ("comment", _) if open == "{%" => self.foreign_comment("endcomment", close),
            ("math" | "m" | "katex", _) if self.tagged_formula(&tag, tool, end) => {}
            ("raw" | "endraw" | "math" | "/math" | "katex" | "pagebreak", _) => {
                self.mask(end, MarkKind::Private)
            }
            // In an address there is no room for a node.
            _ if self.out.origin.keeps_tags
                && !self.leaf.text[..self.at].ends_with(['(', '"', '/']) =>
            {
                let span = self.leaf.span(self.at..end);
                let node = Node::new(span, NodeKind::Html(source.clone()), Vec::new());
                self.mask(end, MarkKind::Leaf(Box::new(node)));
            }
            (name, None) => {
                if !name.starts_with('/') && !name.starts_with("end") {
                    let message = format!("quod does not run {tool} `{name}`, and leaves it out");
                    let help = "write what it stands for in Markdown or HTML";
                    self.out.remark(
                        Diagnostic::warning(self.leaf.span(self.at..end), message).help(help),
                    );
                }
                self.mask(end, MarkKind::Private);
            }
        }
        true
    }

    /// Warns of a `{{` in a tag's arguments, unless it is plainly the other tool's.
    fn idle_fill(&mut self, arguments: Range<usize>) {
        let openers = self.leaf.text[arguments.clone()].match_indices("{{");
        let openers = Vec::from_iter(openers.map(|(at, _)| arguments.start + at));
        if let Some(at) = openers.into_iter().find(|&at| !self.is_liquid_value(at)) {
            let message = "quod does not fill in a `{{ }}` that stands in another tool's tag";
            let warning = Diagnostic::warning(self.leaf.span(at..at + 2), message);
            self.out.remark(warning.help("move it into the text"));
        }
    }

    /// Whether the `{{` at `at` is Liquid's, and no fill.
    fn is_liquid_value(&mut self, at: usize) -> bool {
        let inside = self.leaf.text[at + 2..].trim_start_matches(['-', ' ']);
        if let Some(quoted) = inside.strip_prefix(['"', '\'']) {
            let filter = quoted
                .split_once(['"', '\'', '\n'])
                .and_then(|(_, rest)| rest.trim_start().strip_prefix('|'));
            return filter.is_some_and(|filter| {
                FILTERS.iter().any(|name| filter.trim_start().starts_with(name))
            });
        }
        let rest = inside.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = &inside[..inside.len() - rest.len()];
        if let Some(known) = self.out.is_template_name.get(name) {
            return *known;
        } else if !rest.starts_with('.')
            || !["site", "page", "layout", "include", "forloop"].contains(&name)
        {
            return false;
        }
        let is_theirs = !is_defined(name, &self.out.file.text);
        self.out.is_template_name.insert(name.to_owned(), is_theirs);
        is_theirs
    }

    /// Where `closer` next stands after `start`. The paragraph grows to take it in.
    fn find_ahead(&mut self, start: usize, closer: &str) -> Option<usize> {
        let known = self.leaf.text.len();
        if let Some(found) = self.leaf.text[start..].find(closer) {
            return Some(start + found);
        }
        self.wasted += known - start;
        let lines = self.lines.as_mut()?;
        let last =
            lines.ahead(true).take(MOST_LINES).position(|line| line.rest().contains(closer))?;
        lines.extend_paragraph(&mut self.leaf, last + 1);
        Some(known + self.leaf.text[known..].find(closer)?)
    }

    /// Leaves out all from here to the `close` after `closer`, as for a `%%` comment.
    pub(super) fn foreign_comment(&mut self, closer: &str, close: &str) {
        let found = self.rest().find(closer).map(|at| self.at + at + closer.len());
        let after = found.or_else(|| self.end_past_paragraph(closer));
        let end = after.and_then(|at| Some(at + self.leaf.text[at..].find(close)? + close.len()));
        if end.is_none() {
            let error = self.error(self.at..self.at + 2, "this comment is never closed");
            self.out.report(error);
        }
        self.last_comment = Some(self.at);
        self.mask(end.unwrap_or(self.leaf.text.trim_end().len()), MarkKind::Private);
    }

    /// TeX between a pair of tags, of which the first ends at `start`.
    fn tagged_formula(&mut self, tag: &TemplateTag, tool: &str, start: usize) -> bool {
        let closer = match (tool, tag.name) {
            (LIQUID, "math") => "{% endmath %}",
            (LIQUID, "m") => "{% em %}",
            (LIQUID, _) => "{% endkatex %}",
            (_, "katex") => "{{< /katex >}}",
            _ => return false,
        };
        let Some(close) = self.find_ahead(start, closer) else { return false };
        let display = tag.name == "math" || tag.arguments.contains("display");
        self.formula(self.body(start..close), close + closer.len(), display);
        true
    }

    /// Reads Hugo's `figure` as an image, with its caption as the description.
    fn hugo_figure(&mut self, tag: &str) -> bool {
        let Some(source) = argument(tag, "src").map(|range| &tag[range]) else { return false };
        let caption = argument(tag, "caption").or_else(|| argument(tag, "title"));
        let size = |key| css_length(&tag[argument(tag, key)?]);
        let [width, height] = ["width", "height"].map(size);
        let attributes =
            Attributes { width, height, is_captioned: caption.is_some(), ..Attributes::default() };
        let words = caption.or_else(|| argument(tag, "alt")).unwrap_or(3..3);
        let words = self.at + words.start..self.at + words.end;
        let end = self.at + tag.len();
        self.forbid_comment(end, "another tool's tag");
        self.forbid_directive(self.at + 2..words.start, "another tool's tag");
        self.forbid_directive(words.end..end, "another tool's tag");
        self.mask(words.start, MarkKind::Rewritten("![".into()));
        let (_, masks) = Inline::new(cut(&self.leaf, words.clone()), self.out).scan().finish();
        let moved = |range: Range<usize>| words.start + range.start..words.start + range.end;
        self.masks.extend(masks.into_iter().map(|(range, kind)| (moved(range), kind)));
        self.at = words.end;
        self.mask(end - 1, MarkKind::Rewritten(format!("](<{source}>)")));
        self.mask(end, MarkKind::Attributes(Box::new(attributes)));
        true
    }
}
