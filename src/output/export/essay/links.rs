//! Where links and images lead, once the essay has left the site.

use pulldown_cmark::{LinkType, Tag};

use super::Layout;
use crate::base::source::Excerpt;
use crate::book::outline::Reading;
use crate::book::text::encode;
use crate::essay::{Node, NodeKind, html_attributes};
use crate::output::export::in_export;
use crate::output::export::tree::{Image, Inline, Target};
use crate::output::html::Lead;

impl<'a> Layout<'a> {
    pub fn target(&self, written: &str) -> Target {
        self.follow(written, false)
    }

    fn follow(&self, written: &str, is_embed: bool) -> Target {
        let rest = &written[written.find(['?', '#']).unwrap_or(written.len())..];
        match self.addresses.follow(self.place, written, is_embed) {
            Lead::Page(chapter, anchor) => self.in_book(chapter, &anchor),
            Lead::File(path) => match (self.export.open)(&path) {
                Some(bytes) => {
                    let url = self.on_site(in_export(&path), rest);
                    Target::File { path, bytes, rest: rest.into(), url }
                }
                None => Target::Web(written.into()),
            },
            Lead::Generated(path) => self.on_site(&path, rest).map_or(Target::Nowhere, Target::Web),
            Lead::Outside => Target::Web(written.into()),
        }
    }

    pub fn in_book(&self, chapter: usize, anchor: &str) -> Target {
        let anchors = &self.export.book.checked.chapters[chapter].outline.anchors;
        let anchor = if anchor == "top" && !anchors.contains(anchor) { "" } else { anchor };
        if chapter == self.place {
            return Target::Here(anchor.into());
        }
        let rest = if anchor.is_empty() { String::new() } else { format!("#{}", encode(anchor)) };
        let url = self.on_site(self.addresses.of_page(chapter), &rest);
        match self.export.holds(chapter) {
            true => Target::Essay { chapter, anchor: anchor.into(), url },
            false => url.map_or(Target::Nowhere, Target::Web),
        }
    }

    fn on_site(&self, path: &str, rest: &str) -> Option<String> {
        let base = self.export.book.settings.base_url.as_ref().filter(|url| url.contains("://"))?;
        Some(format!("{}/{}{rest}", base.trim_end_matches('/'), encode(path)))
    }

    pub fn image(&self, node: &Node) -> Option<Image> {
        let NodeKind::Element(Tag::Image { link_type, dest_url, title, .. }) = &node.kind else {
            return None;
        };
        let Reading::Image(description) = self.chapter.outline.reading(node)? else { return None };
        Some(Image {
            target: self.follow(dest_url, matches!(link_type, LinkType::WikiLink { .. })),
            description: description.clone(),
            title: title.to_string(),
            size: node
                .attributes
                .as_ref()
                .map(|own| [own.width.clone(), own.height.clone()])
                .unwrap_or_default(),
            span: node.span,
        })
    }

    pub fn html(&self, source: &Excerpt) -> Inline<'a> {
        let attributes = html_attributes(&source.text).into_iter();
        let addresses = attributes.filter(|each| ["href", "src", "poster"].contains(&&*each.name));
        let targets = addresses.map(|each| (each.range, self.target(&each.value)));
        Inline::Html(source.text.clone(), targets.collect(), source.whole())
    }
}
