//! What a block displays: values, tables, pictures and games.

use super::writer::Writer;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::Outcome;
use crate::book::outline::Frame;
use crate::essay::{DirectiveId, DirectiveKind, Node};
use crate::figure::{Body, Figure, Picture, Room};
use crate::output::html::markup::{Escaped, put};
use crate::output::html::picture::Labeller;

/// A heavier picture is passed over for the front page.
const HEAVIEST_COVER: usize = 120_000;

impl<'a> Writer<'a> {
    pub fn block(&mut self, node: &'a Node, id: DirectiveId, show: bool) {
        if show && let DirectiveKind::Block { code, .. } = &self.page.document.directives[id.0].kind
        {
            self.listing(&code.text, "quod");
        }
        let outcome = self.page.outcomes.get(id.0);
        let Some(frame) = Frame::of_block(node, outcome) else { return };
        self.frame(&frame, |writer| match outcome {
            Some(Outcome::Figure(figure)) => writer.figure(figure, node),
            Some(Outcome::Value(shown)) => {
                let value = writer.value_html(shown, node.span);
                put!(writer.html, "<p class=\"value\">{value}</p>");
            }
            _ => {}
        });
    }

    /// Takes the essay's picture from the block that `write` writes.
    pub fn cover(&mut self, span: Span, write: impl FnOnce(&mut Self)) {
        if std::mem::replace(&mut self.has_cover, true) {
            self.report(Diagnostic::error(
                span,
                "an earlier block is already this essay's `.cover`",
            ));
        }
        let earlier = self.draft.picture.take();
        write(self);
        if self.draft.picture.is_none() {
            self.draft.picture = earlier;
            let room = HEAVIEST_COVER / 1000;
            let help = format!("a cover is a plot, a drawing or a game of at most {room} KB");
            self.report(
                Diagnostic::warning(span, "this `.cover` has no picture to use").help(help),
            );
        }
    }

    pub fn figure(&mut self, figure: &Figure, block: &Node) {
        match &figure.body {
            Body::Table(table) => self.table(table, &[], block),
            Body::Picture(picture) => {
                let svg = self.picture(picture, block);
                match picture.least_width().is_some_and(|least| least > Picture::NARROWEST_PAGE) {
                    true => put!(self.html, "<div class=\"scroll\">{svg}</div>"),
                    false => self.html += &svg,
                }
            }
            Body::Panels { panels, columns } => {
                let columns = columns.map(|columns| format!("--columns:{columns}"));
                let legible = least_width(panels).map(|least| format!("--legible:{least}px"));
                let style = Vec::from_iter(columns.into_iter().chain(legible)).join(";");
                self.html += "<div class=\"panels\"";
                if !style.is_empty() {
                    put!(self.html, " style=\"{style}\"");
                }
                self.html += ">";
                for panel in panels {
                    self.html += "<figure>";
                    self.figure(panel, block);
                    if let Some(caption) = &panel.caption {
                        let caption = self.labeller(block).words(caption);
                        put!(self.html, "<figcaption>{caption}</figcaption>");
                    }
                    self.html += "</figure>";
                }
                self.html += "</div>";
            }
            Body::Explore(explore) => self.explore(explore, block),
            Body::Play(play) => {
                let (script, settings) = (Escaped(play.script), Escaped(&play.settings));
                let root = self.root;
                let maths = self.live_maths(&play.maths, block);
                let Room { kind, board: (width, height), extra: (narrow, wide) } = play.room;
                put!(
                    self.html,
                    "<div class=\"play\" data-play=\"{script}\" data-settings=\"{settings}\" \
                     data-root=\"{root}\" data-kind=\"{kind}\"{maths} \
                     style=\"--width:{width};--height:{height};--narrow:{narrow}px;--wide:{wide}px\">"
                );
                let opening = self.picture(&play.opening, block);
                put!(self.html, "{opening}</div>");
                self.draft.playable = true;
                self.draft.assets.extend(play.assets.iter().cloned());
            }
        }
    }

    /// An attribute that pairs each source with its HTML, for `static/play/graph/maths.js`.
    fn live_maths(&mut self, sources: &[String], block: &Node) -> String {
        if sources.is_empty() {
            return String::new();
        }
        let pairs = sources.iter().map(|source| (source, self.labeller(block).words(source)));
        let pairs = serde_json::to_string(&Vec::from_iter(pairs)).unwrap_or_default();
        format!(" data-maths=\"{}\"", Escaped(&pairs))
    }

    /// Gives its SVG.
    fn picture(&mut self, picture: &Picture, block: &Node) -> String {
        let svg = self.labeller(block).picture(picture);
        if self.draft.picture.is_none() && svg.len() <= HEAVIEST_COVER {
            self.draft.picture = Some(svg.clone());
        }
        svg
    }

    pub fn labeller<'b>(&'b mut self, block: &'b Node) -> Labeller<'b> {
        let diagnostics = &mut self.draft.diagnostics;
        Labeller { outline: self.outline, block, typesetter: self.typesetter, diagnostics }
    }
}

/// The width at which every picture among some panels can be read.
fn least_width(panels: &[Figure]) -> Option<u32> {
    let least = |panel: &Figure| match &panel.body {
        Body::Picture(picture) => picture.least_width(),
        _ => None,
    };
    panels.iter().filter_map(least).max()
}
