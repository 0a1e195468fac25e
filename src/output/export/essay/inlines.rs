//! Words, formulas and values.

use pulldown_cmark::{LinkType, Tag};

use super::Layout;
use crate::base::source::Span;
use crate::book::Outcome;
use crate::book::outline::{Mention, Reading, Run, runs};
use crate::book::phrase::{Destination, Face, Phrase, Piece};
use crate::book::tex;
use crate::essay::{Node, NodeKind};
use crate::lang::value::Shown;
use crate::output::export::tree::{Cited, Inline, Style, Target, without_marks};

impl<'a> Layout<'a> {
    pub fn inlines(&mut self, nodes: &'a [Node]) -> Vec<Inline<'a>> {
        let mut inlines = Vec::new();
        for run in runs(nodes) {
            match run {
                Run::Node(node) => self.inline(node, &mut inlines),
                Run::Html(source) => inlines.push(self.html(&source)),
                Run::Table(..) => {}
            }
        }
        inlines
    }

    fn inline(&mut self, node: &'a Node, out: &mut Vec<Inline<'a>>) {
        match &node.kind {
            NodeKind::Element(tag) => self.span(tag, node, out),
            NodeKind::Text(text) => self.prose(text, node, out),
            NodeKind::Code(code) => out.push(Inline::Code(code.clone(), node.span)),
            NodeKind::SoftBreak => out.push(Inline::SoftBreak),
            NodeKind::HardBreak => out.push(Inline::HardBreak),
            NodeKind::TaskMarker(is_done) => out.push(Inline::Task(*is_done)),
            NodeKind::FootnoteReference(name) => out.extend(self.note(name).map(Inline::Note)),
            NodeKind::Math(math) => self.math(math, node, out),
            NodeKind::Fill(id) => {
                if let Some(Outcome::Value(shown)) = self.chapter.page.outcomes.get(id.0) {
                    out.push(value(shown, node.span));
                }
            }
            NodeKind::Checked(id) => {
                out.extend(self.inlines(&node.children));
                out.extend(self.remark(*id, false, node.span));
            }
            NodeKind::Given | NodeKind::Title => out.extend(self.inlines(&node.children)),
            NodeKind::Highlight => {
                out.push(Inline::Styled(Style::Highlight, self.inlines(&node.children)))
            }
            NodeKind::Span => {
                out.extend(anchor(node));
                let words = self.inlines(&node.children);
                let mut classes = node.attributes.iter().flat_map(|own| &own.classes);
                match classes.find(|class| ["smallcaps", "mark"].contains(&class.as_str())) {
                    Some(class) if class == "mark" => {
                        out.push(Inline::Styled(Style::Highlight, words))
                    }
                    Some(_) => out.push(Inline::Styled(Style::SmallCaps, words)),
                    None => out.extend(words),
                }
            }
            NodeKind::Reference(_) | NodeKind::Citation(_) | NodeKind::WikiLink(_) => {
                if let Some(&Reading::Mention(mention)) = self.chapter.outline.reading(node) {
                    out.extend(self.mention(mention, node.span));
                }
            }
            // HTML comes as a run, and the rest are blocks.
            NodeKind::Html(_)
            | NodeKind::Rule
            | NodeKind::Block { .. }
            | NodeKind::Statement(_)
            | NodeKind::Aside(_)
            | NodeKind::Figure { .. }
            | NodeKind::Division => {}
        }
    }

    fn span(&mut self, tag: &'a Tag<'static>, node: &'a Node, out: &mut Vec<Inline<'a>>) {
        let style = match tag {
            Tag::Emphasis => Style::Emphasis,
            Tag::Strong => Style::Strong,
            Tag::Strikethrough => Style::Struck,
            Tag::Superscript => Style::Superscript,
            Tag::Subscript => Style::Subscript,
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == LinkType::Email { "mailto:" } else { "" };
                let target = self.target(&format!("{scheme}{dest_url}"));
                return out.push(Inline::Link(target, self.inlines(&node.children)));
            }
            Tag::Image { .. } => {
                return out
                    .extend(anchor(node).into_iter().chain(self.image(node).map(Inline::Image)));
            }
            _ => return out.extend(self.inlines(&node.children)),
        };
        out.push(Inline::Styled(style, self.inlines(&node.children)));
    }

    fn prose(&mut self, text: &str, node: &Node, out: &mut Vec<Inline<'a>>) {
        let mut done = 0;
        if let Some(Reading::Prose(references)) = self.chapter.outline.reading(node) {
            for (range, mention) in references {
                out.push(Inline::Text(text[done..range.start].into(), node.span));
                out.extend(self.mention(*mention, node.span));
                done = range.end;
            }
        }
        out.push(Inline::Text(text[done..].into(), node.span));
    }

    pub fn mention(&self, mention: usize, span: Span) -> Vec<Inline<'a>> {
        let chapter = self.chapter;
        let words = self.phrase(&chapter.mentions[mention], span);
        let is_work = |key: &str| chapter.works.iter().any(|work| work.key() == key);
        match &chapter.outline.mentions[mention] {
            Mention::Citation(cites) if cites.iter().all(|cite| is_work(&cite.key.name)) => {
                let parts = cites.iter().map(|cite| Cited {
                    key: &cite.key.name,
                    mode: cite.mode,
                    prefix: self.phrase(&cite.prefix, span),
                    suffix: self.phrase(&cite.suffix, span),
                });
                vec![Inline::Citation(parts.collect(), words)]
            }
            _ => words,
        }
    }

    pub fn phrase(&self, phrase: &Phrase, span: Span) -> Vec<Inline<'a>> {
        let text = |text: &String| Inline::Text(text.clone(), span);
        let piece = |piece: &Piece| match piece {
            Piece::Text(words) => text(words),
            Piece::Styled(face, words) => {
                let style = match face {
                    Face::Emphasis => Style::Emphasis,
                    Face::Bold => Style::Strong,
                    Face::SmallCaps => Style::SmallCaps,
                    Face::Superscript => Style::Superscript,
                    Face::Subscript => Style::Subscript,
                };
                Inline::Styled(style, self.phrase(words, span))
            }
            Piece::Code(code) => Inline::Code(code.clone(), span),
            Piece::Title(title) => Inline::Styled(Style::Emphasis, self.phrase(title, span)),
            Piece::Link(words, Destination::Anchor { chapter, anchor }) => {
                match self.in_book(*chapter, anchor) {
                    Target::Here(anchor) if !anchor.is_empty() => {
                        Inline::Reference(words.clone(), anchor, span)
                    }
                    target => Inline::Link(target, vec![text(words)]),
                }
            }
            Piece::Link(words, Destination::Work(key)) => {
                Inline::Work(words.clone(), key.clone(), span)
            }
            Piece::Link(words, Destination::Web(url)) => {
                Inline::Link(Target::Web(url.clone()), vec![text(words)])
            }
            Piece::Math(math, span) => Inline::Tex(math.clone(), *span),
            Piece::Formula(formula, numbers) => {
                Inline::Tex(without_marks(&formula.complete(numbers)), span)
            }
        };
        phrase.0.iter().map(piece).collect()
    }
}

pub fn value<'a>(shown: &Shown, span: Span) -> Inline<'a> {
    match shown.typeset && shown.tex.len() <= tex::MOST_TOKENS {
        true => Inline::Tex(shown.tex.clone(), span),
        false => Inline::Text(shown.text.clone(), span),
    }
}

pub fn anchor(node: &Node) -> Option<Inline<'_>> {
    node.label().map(|label| Inline::Anchor(&label.name))
}
