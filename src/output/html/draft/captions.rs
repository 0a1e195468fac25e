//! What stands around a figure or a table.

use super::writer::{Place, Writer};
use crate::book::outline::{Frame, Reading};
use crate::output::html::markup::{Escaped, put};

impl<'a> Writer<'a> {
    pub fn frame(&mut self, frame: &Frame<'a>, body: impl FnOnce(&mut Self)) {
        self.html += "<figure";
        if let Some(label) = &frame.label {
            put!(self.html, " id=\"{}\"", Escaped(&label.name));
        }
        self.html += if frame.wide { " class=\"wide\">" } else { ">" };
        if frame.table {
            self.caption(frame);
            body(self);
        } else {
            body(self);
            self.caption(frame);
        }
        self.html += "</figure>\n";
    }

    fn caption(&mut self, frame: &Frame<'a>) {
        let Some(Reading::Caption(name)) = self.outline.reading(frame.node) else { return };
        let name = Escaped(name);
        self.html += "<figcaption>";
        if frame.is_worded() || frame.following.is_none() {
            put!(self.html, "<b>{name}{}</b> ", if frame.is_worded() { "." } else { "" });
        }
        let before = self.labeller(frame.node).words(frame.before);
        self.html += &before;
        self.within(Place { boxed: true, ..self.place }, |writer| writer.nodes(frame.caption));
        if let Some(explore) = frame.following {
            let lead = if frame.is_worded() { String::new() } else { format!("{name}.") };
            self.html += if frame.is_worded() { " " } else { "" };
            self.following_caption(explore, &lead, frame.node);
        }
        self.html += "</figcaption>";
    }
}
