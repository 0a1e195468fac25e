//! Figures, with their captions and panels.

use super::tables::{LINE_POINTS, is_long};
use super::{Place, Writer, environment, escape, picture};
use crate::base::source::Span;
use crate::output::export::tree::{Content, Frame, Inline};

/// Panels shrink to this share of their size before they take another row.
const SMALLEST_PANEL: f64 = 0.62;
/// In points, so that a caption has room under a small picture.
const NARROWEST_PANEL: f64 = 90.0;

impl Writer<'_, '_> {
    pub fn frame(&mut self, frame: &Frame) -> String {
        let kind = if frame.is_table { "table" } else { "figure" };
        let count = |writer: &mut Self| frame.name.map(|name| writer.count(kind, name));
        if let Content::Table(table) = &frame.content
            && is_long(table)
            && !self.place.is_argument
        {
            let caption = self.caption(frame, "\\caption");
            return count(self).unwrap_or_default() + &self.long_table(table, &caption);
        }
        let floats = frame.name.is_some() && !self.place.is_nested;
        let command = if floats { "\\caption".into() } else { format!("\\captionof{{{kind}}}") };
        let caption = |writer: &mut Self| {
            count(writer).unwrap_or_default() + &writer.caption(frame, &command)
        };
        let label = frame.label.as_deref().unwrap_or("picture");
        let content = |writer: &mut Self| writer.content(&frame.content, label, frame.span);
        let parts = match frame.is_table {
            true => [caption(self), content(self)],
            false => [content(self), caption(self)],
        };
        let body = parts.join("\n").trim().to_owned();
        let centred = format!("\\centering\n{body}");
        match frame.name {
            _ if floats => environment(kind, "[!htbp]", &centred),
            Some(_) => {
                environment("center", "", &environment("minipage", "{\\linewidth}", &centred))
            }
            None => environment("center", "", &escape::guarded(&body)),
        }
    }

    fn caption(&mut self, frame: &Frame, command: &str) -> String {
        if frame.name.is_none() {
            return String::new();
        }
        let words = self.boxed(&frame.caption);
        // A caption is also written to a list of figures, which these would not survive.
        let is_fragile =
            ["\\begin", "\\href", "\\includegraphics"].iter().any(|c| words.contains(c));
        let listed = if is_fragile { "[]" } else { "" };
        let label = frame.label.as_ref().map(|label| self.label(label)).unwrap_or_default();
        format!("{command}{listed}{{{words}}}{label}")
    }

    fn content(&mut self, content: &Content, label: &str, span: Span) -> String {
        let place = Place { is_argument: true, is_nested: true, ..self.place };
        self.within(place, |writer| match content {
            Content::Words(words) => writer.inlines(words),
            Content::Table(table) => writer.table(table),
            Content::Blocks(blocks) => writer.blocks(blocks),
            Content::Picture(picture) => {
                format!("\\quodfit{{{}}}", writer.picture(picture, label, span))
            }
            Content::Panels(panels, columns) => writer.panels(panels, *columns, label, span),
        })
    }

    fn panels(
        &mut self,
        panels: &[(Content, Vec<Inline>)],
        most: Option<usize>,
        label: &str,
        span: Span,
    ) -> String {
        let widest =
            panels.iter().map(|(content, _)| width(content)).fold(NARROWEST_PANEL, f64::max);
        let room = (LINE_POINTS / (widest * SMALLEST_PANEL)) as usize;
        let rows = panels.len().div_ceil(most.unwrap_or(room).max(1)).max(1);
        let columns = most.unwrap_or(panels.len().div_ceil(rows)).clamp(1, panels.len().max(1));
        let share = (0.96 / columns as f64).min(widest * 1.25 / LINE_POINTS);
        let mut lines = Vec::new();
        for row in panels.chunks(columns) {
            let mut cell = |align: &str, write: &mut dyn FnMut(&mut Self) -> String| {
                format!("\\parbox[{align}]{{{share:.3}\\textwidth}}{{\\centering {}}}", write(self))
            };
            let mut contents = Vec::new();
            let mut captions = Vec::new();
            for (content, caption) in row {
                contents.push(cell("b", &mut |writer| writer.content(content, label, span)));
                captions.push(cell("t", &mut |writer| {
                    format!("\\footnotesize {}", writer.boxed(caption))
                }));
            }
            lines.push(contents.join("\\hspace{.5em}%\n"));
            if row.iter().any(|(_, caption)| !caption.is_empty()) {
                lines.push(captions.join("\\hspace{.5em}%\n") + "\\medskip");
            }
        }
        format!("\\quodfit{{{}}}", environment("tabular", "{@{}c@{}}", &lines.join("\\\\\n")))
    }
}

/// Roughly, in points.
fn width(content: &Content) -> f64 {
    match content {
        Content::Picture(picture) => picture::width(picture),
        Content::Table(table) => super::tables::width(table),
        Content::Words(_) | Content::Blocks(_) | Content::Panels(..) => LINE_POINTS,
    }
}
