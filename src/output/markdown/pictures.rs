//! A picture as an SVG file that needs no page around it.

use super::{Writer, escape, inlines};
use crate::output::export::picture::{Canvas, Sheet};
use crate::output::export::tree::Picture;
use crate::output::html::self_contained;

impl Writer<'_, '_> {
    pub fn picture(&mut self, picture: &Picture, label: &str) -> String {
        let faults = &mut self.bundle.diagnostics;
        let svg = self_contained(picture.drawn, self.outline, picture.block, faults);
        let canvas = Canvas::of(&svg);
        let path = self.bundle.figure(label) + ".svg";
        self.bundle.add_beside(&path, standalone(&svg, &canvas, self.bundle.sheet));
        inlines::picture(canvas.description(), &path)
    }
}

/// It brings its own paper, so that it can be read on a dark page too.
fn standalone(svg: &str, canvas: &Canvas, sheet: &Sheet) -> String {
    let (width, height) = canvas.size;
    let (x, y) = canvas.origin;
    let (inner_width, inner_height) = canvas.inner_size;
    let description = escape::html(canvas.description());
    let class = escape::html(canvas.root.get("class").unwrap_or_default());
    let css = sheet.css_for(&canvas.root).replace('&', "&amp;").replace('<', "&lt;");
    // The `<svg>` tag is written anew, since on the site the page's layout sizes it.
    let inside = svg.split_once('>').map_or("</svg>", |(_, inside)| inside);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=\"{description}\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <style>\n{css}svg.picture{{height:{inner_height}px}}\n</style>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <svg class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{inner_width}\" \
         height=\"{inner_height}\">{inside}\n</svg>\n"
    )
}
