//! The author's own HTML. It is kept as it is, but its links are checked and moved with the page.

use super::Hole;
use super::writer::Writer;
use crate::base::source::Excerpt;
use crate::essay::{HtmlAttribute, html_attributes};

impl Writer<'_> {
    pub fn raw(&mut self, source: &Excerpt) {
        if self.place.copy {
            return;
        }
        let html = source.text.as_str();
        let mut done = 0;
        for HtmlAttribute { name, value, range } in html_attributes(html) {
            if ["href", "src", "poster"].contains(&&*name) {
                let span = source.span(range.clone());
                let url = self.hole(Hole::Url { written: value, span, image: name != "href" });
                self.html.extend([&html[done..range.start], &url]);
                done = range.end;
            }
        }
        self.html += &html[done..];
    }
}
