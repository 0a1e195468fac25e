//! What a block displays: values, tables, pictures and games.

use super::writer::Writer;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::Outcome;
use crate::book::outline::Frame;
use crate::book::text::HOLE;
use crate::essay::{DirectiveId, DirectiveKind, Node};
use crate::figure::{Align, Body, Figure, Picture, Room, Table};
use crate::output::html::markup::{Escaped, put};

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
            Some(Outcome::Figure(figure)) => writer.figure(figure, node.span),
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

    fn figure(&mut self, figure: &Figure, span: Span) {
        match &figure.body {
            Body::Table(table) => self.table(table, span),
            Body::Picture(picture) => self.picture(picture),
            Body::Panels { panels, columns } => {
                self.html += "<div class=\"panels\"";
                if let Some(columns) = columns {
                    put!(self.html, " style=\"--columns:{columns}\"");
                }
                self.html += ">";
                for panel in panels {
                    self.html += "<figure>";
                    self.figure(panel, span);
                    if let Some(caption) = &panel.caption {
                        self.html += "<figcaption>";
                        self.text(caption);
                        self.html += "</figcaption>";
                    }
                    self.html += "</figure>";
                }
                self.html += "</div>";
            }
            Body::Play(play) => {
                let (script, settings) = (Escaped(play.script), Escaped(&play.settings));
                let root = self.root;
                let Room { kind, board: (width, height), extra: (narrow, wide) } = play.room;
                put!(
                    self.html,
                    "<div class=\"play\" data-play=\"{script}\" data-settings=\"{settings}\" \
                     data-root=\"{root}\" data-kind=\"{kind}\" \
                     style=\"--width:{width};--height:{height};--narrow:{narrow}px;--wide:{wide}px\">"
                );
                self.picture(&play.opening);
                self.html += "</div>";
                self.draft.playable = true;
                self.draft.assets.extend(play.assets.iter().cloned());
            }
        }
    }

    fn picture(&mut self, picture: &Picture) {
        let svg = picture.svg.replace(HOLE, "");
        self.html += &svg;
        if self.draft.picture.is_none() && svg.len() <= HEAVIEST_COVER {
            self.draft.picture = Some(svg);
        }
    }

    fn table(&mut self, table: &Table, span: Span) {
        let class = |column: usize| match table.aligns.get(column) {
            None | Some(Align::Left) => "",
            Some(Align::Centre) => " class=\"centre\"",
            Some(Align::Right) => " class=\"right\"",
        };
        self.html += "<div class=\"scroll\"><table>\n";
        if !table.headings.is_empty() {
            self.html += "<thead><tr>";
            for (column, heading) in table.headings.iter().enumerate() {
                let name = if heading.is_empty() { "td" } else { "th" };
                put!(self.html, "<{name}{}>{}</{name}>", class(column), Escaped(heading));
            }
            self.html += "</tr></thead>\n";
        }
        self.html += "<tbody>\n";
        for row in &table.rows {
            self.html += "<tr>";
            for (column, cell) in row.iter().enumerate() {
                let cell = self.value_html(cell, span);
                put!(self.html, "<td{}>{cell}</td>", class(column));
            }
            self.html += "</tr>\n";
        }
        self.html += "</tbody></table></div>";
    }
}
