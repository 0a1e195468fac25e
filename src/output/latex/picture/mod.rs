//! A picture's shapes as a PDF, with its text laid over that by LaTeX.
//!
//! So the text is in the paper's fonts, and a plot of any size costs TeX no memory.

mod painter;
mod path;
mod pdf;

use super::Writer;
use crate::base::source::Span;
use crate::output::export::picture::Canvas;
use crate::output::export::tree::Picture;
use painter::Label;
use pdf::Short;

/// TeX has no room for many more in one box.
const MOST_LABELS: usize = 10_000;

/// In points.
pub fn width(picture: &Picture) -> f64 {
    let canvas = Canvas::of(&picture.drawn.svg);
    canvas.size.0 * points_per_pixel(&canvas)
}

/// Either kind's text comes out about as large as a footnote's.
fn points_per_pixel(canvas: &Canvas) -> f64 {
    let usual: f64 = if canvas.root.has_class("plot") { 0.64 } else { 0.56 };
    // TeX can measure no more than about five metres.
    usual.min(4_000.0 / canvas.size.0.max(canvas.size.1))
}

impl Writer<'_, '_> {
    pub fn picture(&mut self, picture: &Picture, label: &str, span: Span) -> String {
        let canvas = Canvas::of(&picture.drawn.svg);
        let scale = points_per_pixel(&canvas);
        let (page, mut labels) = painter::paint(&canvas, self.bundle.sheet, scale);
        if labels.len() > MOST_LABELS {
            let message = "this picture has more labels than TeX can hold, so they are left out";
            self.warn(span, message.into(), "draw less of it");
            labels.clear();
        }
        let name = self.bundle.figure(label);
        let [width, height] = [page.size.0, page.size.1].map(Short);
        self.bundle.add_beside(&format!("{name}.pdf"), page.finish());
        let shapes = format!("\\includegraphics{{{name}.pdf}}");
        if labels.is_empty() {
            return shapes;
        }
        let mut overlay = format!(
            "\\setlength{{\\unitlength}}{{1bp}}%\n\\begin{{picture}}({width},{height})\n\
             \\put(0,0){{{shapes}}}\n"
        );
        overlay.extend(labels.iter().map(|label| self.put(label, picture, span)));
        self.bundle.add_beside(&format!("{name}.tex"), overlay + "\\end{picture}%\n");
        format!("\\input{{{name}.tex}}\\unskip")
    }

    fn put(&mut self, label: &Label, picture: &Picture, span: Span) -> String {
        let mut words = match label.source.as_ref().and_then(|source| picture.maths.get(source)) {
            Some(words) => self.boxed(words),
            None => self.text(&label.text, span),
        };
        self.macros.used_elsewhere += &words;
        if label.is_bold {
            words = format!("\\bfseries\\boldmath {words}");
        }
        if label.has_halo {
            words = format!("\\quodhalo{{{words}}}");
        }
        let [x, y, size, angle] = [label.at.0, label.at.1, label.size, label.angle].map(Short);
        let [red, green, blue] = label.colour.map(Short);
        let end = label.end;
        let mut text = format!("\\quodtext{{{size}}}{{{red},{green},{blue}}}{{{end}}}{{{words}}}");
        if label.angle.abs() > 0.1 {
            text = format!("\\rotatebox{{{angle}}}{{{text}}}");
        }
        format!("\\put({x},{y}){{{text}}}\n")
    }
}
