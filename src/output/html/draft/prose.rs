//! The ordinary elements of Markdown.

use pulldown_cmark::{Alignment, CodeBlockKind, LinkType, Tag};

use super::Hole;
use super::writer::{Place, Writer};
use crate::book::outline::{Frame, Reading};
use crate::essay::{Node, NodeKind};
use crate::output::html::highlight;
use crate::output::html::markup::{Escaped, put};

impl<'a> Writer<'a> {
    pub fn element(&mut self, tag: &'a Tag<'static>, node: &'a Node) {
        match tag {
            Tag::Paragraph if self.place.in_note => self.wrap("span class=\"par\"", node, " "),
            Tag::Paragraph => self.paragraph(node),
            Tag::Heading { classes, .. } => {
                let classes: Vec<&str> = classes.iter().map(|class| &**class).collect();
                self.heading(node, &classes.join(" "));
            }
            Tag::BlockQuote(_) => self.wrap("blockquote", node, "\n"),
            Tag::CodeBlock(kind) => self.listing(&node.code(), language(kind)),
            Tag::List(None) => self.wrap("ul", node, "\n"),
            Tag::List(Some(1)) => self.wrap("ol", node, "\n"),
            Tag::List(Some(start)) => self.wrap(&format!("ol start=\"{start}\""), node, "\n"),
            Tag::Item => self.wrap("li", node, "\n"),
            Tag::DefinitionList => self.wrap("dl", node, "\n"),
            Tag::DefinitionListTitle => self.wrap("dt", node, "\n"),
            Tag::DefinitionListDefinition => self.wrap("dd", node, "\n"),
            Tag::Table(aligns) => self.typed_table(aligns, node),
            Tag::Emphasis => self.wrap("em", node, ""),
            Tag::Strong => self.wrap("strong", node, ""),
            Tag::Strikethrough => self.wrap("del", node, ""),
            Tag::Superscript => self.wrap("sup", node, ""),
            Tag::Subscript => self.wrap("sub", node, ""),
            Tag::Link { link_type, dest_url, title, .. } if !self.place.inert => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                let written = format!("{scheme}{dest_url}");
                let url = self.hole(Hole::Url { written, span: node.span, image: false });
                put!(self.html, "<a href=\"{url}\"{}>", tooltip(title));
                self.inert("</a>", |writer| writer.nodes(&node.children));
            }
            Tag::Image { dest_url, title, .. } => {
                if node.label().is_some() {
                    self.html += "<span";
                    self.id(node);
                    self.html += "></span>";
                }
                self.image(node, dest_url, title);
            }
            Tag::FootnoteDefinition(_) | Tag::MetadataBlock(_) => {}
            Tag::Link { .. } | Tag::HtmlBlock | Tag::TableHead | Tag::TableRow | Tag::TableCell => {
                self.nodes(&node.children);
            }
        }
    }

    /// `opener` is a tag's name with its attributes.
    pub fn wrap(&mut self, opener: &str, node: &'a Node, gap: &str) {
        put!(self.html, "<{opener}>");
        self.nodes(&node.children);
        put!(self.html, "</{}>", opener.split(' ').next().unwrap_or(opener));
        self.html += gap;
    }

    pub fn prose(&mut self, text: &str, node: &Node) {
        let mut done = 0;
        if let Some(Reading::Prose(references)) = self.outline.reading(node) {
            for (range, mention) in references {
                self.text(&text[done..range.start]);
                self.mention(*mention);
                done = range.end;
            }
        }
        self.text(&text[done..]);
    }

    fn paragraph(&mut self, node: &'a Node) {
        if let Some(frame) = Frame::of_image(node)
            && let NodeKind::Element(Tag::Image { dest_url, .. }) = &node.children[0].kind
        {
            return self.frame(&frame, |writer| writer.image(&node.children[0], dest_url, ""));
        }
        let start = self.html.len();
        self.wrap("p", node, "\n");
        // A formula that only defines macros leaves nothing to show.
        if self.html[start..] == *"<p></p>\n" {
            self.html.truncate(start);
        }
    }

    pub fn listing(&mut self, code: &str, language: &str) {
        self.html += "<pre><code";
        if !language.is_empty() {
            put!(self.html, " class=\"language-{}\"", Escaped(language));
        }
        let coloured = highlight::code(code.trim_end_matches('\n'), language);
        put!(self.html, ">{coloured}</code></pre>\n");
    }

    fn image(&mut self, node: &'a Node, written: &str, title: &str) {
        let Some(Reading::Image(alt)) = self.outline.reading(node) else { return };
        // Typesetting is what finds the faults in its formulas.
        self.copy(&node.children);
        if self.place.copy {
            return self.text(alt);
        }
        let url = self.hole(match node.kind {
            NodeKind::Element(Tag::Image { link_type: LinkType::WikiLink { .. }, .. }) => {
                Hole::Embed(written.into(), node.span)
            }
            _ => Hole::Url { written: written.into(), span: node.span, image: true },
        });
        let (alt, title) = (Escaped(alt), tooltip(title));
        put!(self.html, "<img src=\"{url}\" alt=\"{alt}\"{title}");
        self.appearance(node);
        self.html += " loading=\"lazy\">";
    }

    fn typed_table(&mut self, aligns: &[Alignment], table: &'a Node) {
        self.html += "<div class=\"scroll\"><table>\n";
        self.within(Place { boxed: true, ..self.place }, |writer| {
            for row in &table.children {
                let head = matches!(row.kind, NodeKind::Element(Tag::TableHead));
                writer.html += if head { "<thead><tr>" } else { "<tr>" };
                for (cell, align) in row.children.iter().zip(aligns) {
                    let name = if head && !cell.children.is_empty() { "th" } else { "td" };
                    let class = match align {
                        Alignment::None | Alignment::Left => "",
                        Alignment::Center => " class=\"centre\"",
                        Alignment::Right => " class=\"right\"",
                    };
                    put!(writer.html, "<{name}{class}>");
                    writer.nodes(&cell.children);
                    put!(writer.html, "</{name}>");
                }
                writer.html += if head { "</tr></thead>\n<tbody>\n" } else { "</tr>\n" };
            }
        });
        self.html += "</tbody></table></div>\n";
    }
}

fn tooltip(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!(" title=\"{}\"", Escaped(title)) }
}

/// The first word of `rust,ignore` or `{.python}`.
fn language<'a>(kind: &'a CodeBlockKind) -> &'a str {
    let CodeBlockKind::Fenced(info) = kind else { return "" };
    info.split([' ', ',', '{', '}', '.']).find(|word| !word.is_empty()).unwrap_or_default()
}
