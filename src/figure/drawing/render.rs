//! A drawing as SVG. One unit of the SVG is one pixel at the drawing's natural size.

use super::{Anchor, Bounds, Drawing, Paint, Part, Point, Shape, Style};
use crate::base::fault::Result;
use crate::base::meter;
use crate::figure::svg::{Escaped, Short, Worded, admit, put};
use crate::figure::{Mishap, Picture, each_in_place};

pub const UNIT_PIXELS: f64 = 44.0;
pub const LABEL_PIXELS: f64 = 15.0;
/// A drawing shrinks to this, unless its text would become too small.
const LARGEST: f64 = 520.0;
/// A drawing of bare shapes grows to this.
const SMALLEST: f64 = 220.0;
const MARGIN: f64 = 4.0;
/// No text is shown smaller. A drawing scrolls instead, or takes a row of panels to itself.
const LEGIBLE_PIXELS: f64 = 10.0;
/// The style sheet enlarges a label by up to this much, as its drawing shrinks.
const LABEL_GROWTH: f64 = 2.0;

/// The part of the plane that some drawings are seen through.
struct View {
    /// The top left corner.
    corner: Point,
    /// Pixels to the unit.
    scale: f64,
    /// The attributes that give the size.
    sizing: String,
}

impl View {
    fn of(all: &Drawing) -> Self {
        let (bounds, scale) = all.window();
        let side = |units: f64| (units * scale).round();
        let (width, height) = (side(bounds.size().0), side(bounds.size().1));
        let mut sizing =
            format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);

        let label = all.has_labels().then_some(LABEL_PIXELS * LABEL_GROWTH);
        let smallest =
            all.smallest_text().map(|size| size * scale).into_iter().chain(label).reduce(f64::min);
        let mut style = String::new();
        if let Some(pixels) = smallest {
            let least = (width * LEGIBLE_PIXELS / pixels).min(width).ceil();
            put!(&mut sizing, r#" data-least="{least}""#);
            if least > f64::from(Picture::NARROWEST_PAGE) {
                put!(&mut style, "min-width:{least}px;");
            }
        }
        if label.is_some() {
            put!(&mut style, "aspect-ratio:{width}/{height};--natural:{width}");
        }
        if !style.is_empty() {
            put!(&mut sizing, r#" style="{style}""#);
        }
        Self { corner: (bounds.low.0, bounds.high.1), scale, sizing }
    }

    fn picture(&self, drawing: &Drawing) -> Result<Picture> {
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture drawing" role="img" aria-label="{}" {}>"#,
            Escaped(&drawing.alt),
            self.sizing
        );
        Canvas { svg: &mut svg, origin: self.corner, scale: self.scale }.draw(drawing)?;
        svg.push_str("</svg>");
        Ok(Picture { svg })
    }
}

impl Drawing {
    pub fn picture(&self) -> Result<Picture> {
        self.check()?;
        View::of(self).picture(self)
    }

    /// All of one size and scale, with each point of the plane in the same place.
    pub(in crate::figure) fn pictures(drawings: &[&Self]) -> Result<Vec<Picture>, Mishap> {
        let mut all = Self::default();
        each_in_place(drawings, |drawing| {
            all.parts.extend_from_slice(&drawing.parts);
            drawing.check()
        })?;
        let view = View::of(&all);
        each_in_place(drawings, |drawing| view.picture(drawing))
    }

    /// Whether it has text that keeps its size as the drawing is scaled.
    fn has_labels(&self) -> bool {
        self.parts.iter().any(|part| matches!(*part.shape, Shape::Text { size: None, .. }))
    }

    /// The part of the plane that its picture shows, and the pixels to the unit.
    pub fn window(&self) -> (Bounds, f64) {
        let scale = self.scale(self.smallest_text());
        let Bounds { low, high } = self.bounds_with(LABEL_PIXELS / scale);
        let margin = (MARGIN / scale, MARGIN / scale);
        (Bounds::around(low, margin).join(Bounds::around(high, margin)), scale)
    }

    /// In units, among text that scales with the drawing.
    fn smallest_text(&self) -> Option<f64> {
        let size = |part: &Part| match &*part.shape {
            Shape::Text { size, .. } => Some((*size)? * part.zoom),
            Shape::Place { content, .. } => Some(content.smallest_text()? * part.zoom),
            _ => None,
        };
        self.parts.iter().filter_map(size).reduce(f64::min)
    }

    /// Pixels to the unit.
    fn scale(&self, smallest_text: Option<f64>) -> f64 {
        let (width, height) = self.bounds_with(0.0).size();
        let extent = width.max(height);
        if extent < 1e-9 {
            return UNIT_PIXELS;
        }
        // Boards keep one scale, so that those in neighbouring panels match.
        let is_board = self.parts.iter().any(|part| {
            matches!(*part.shape, Shape::Piece { .. } | Shape::Tiles { .. })
                || !part.style.class.is_empty()
        });
        let wanted = if is_board { UNIT_PIXELS } else { UNIT_PIXELS.max(SMALLEST / extent) };
        let for_text = |pixels: f64| smallest_text.map_or(0.0, |size| pixels / size);
        let fitted = wanted.max(for_text(14.0)).min(LARGEST / extent);
        fitted.max(for_text(12.0).min(wanted))
    }
}

struct Canvas<'a> {
    svg: &'a mut String,
    /// The point of the drawing at the SVG's origin.
    origin: Point,
    scale: f64,
}

impl Canvas<'_> {
    fn draw(&mut self, drawing: &Drawing) -> Result<()> {
        drawing.parts.iter().try_for_each(|part| {
            let before = self.svg.len();
            self.part(part)?;
            meter::spend(self.svg.len() - before)?;
            admit(self.svg)
        })
    }

    fn pixel(&self, (x, y): Point) -> Point {
        ((x - self.origin.0) * self.scale, (self.origin.1 - y) * self.scale)
    }

    fn part(&mut self, part: &Part) -> Result<()> {
        let (x, y) = self.pixel(part.offset);
        let scale = self.scale * part.zoom;
        let class = classes(part.style);
        let at = format!("{} {}", Short(x), Short(y));
        let pixels = |points: &[Point]| -> Vec<Point> {
            points.iter().map(|&point| self.pixel(part.place(point))).collect()
        };
        match &*part.shape {
            Shape::Circle { radius } => {
                let (x, y, radius) = (Short(x), Short(y), Short(radius * scale));
                put!(self.svg, r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#);
            }
            Shape::Box { size, rounding } => {
                let (width, height) = (size.0 * scale, size.1 * scale);
                let [x, y, width, height, rounding] =
                    [x - width / 2.0, y - height / 2.0, width, height, rounding * scale].map(Short);
                put!(
                    self.svg,
                    r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{rounding}"/>"#
                );
            }
            Shape::Polygon(points) => {
                let outline = straight(&pixels(points));
                put!(self.svg, r#"<path class="{class}" d="{outline}z"/>"#);
            }
            Shape::Path { points, smooth, head } => {
                let mut points = pixels(points);
                points.dedup();
                let is_fine = part.style.class.contains("edge");
                let head = head.then(|| arrowhead(&mut points, if is_fine { 8.0 } else { 11.0 }));
                let course = if *smooth { curved(&points) } else { straight(&points) };
                put!(self.svg, r#"<path class="{class}" d="{course}"/>"#);
                if let Some(Some(head)) = head {
                    let colour = part.style.colour.name();
                    put!(self.svg, r#"<path class="c-{colour} solid head" d="{head}z"/>"#);
                }
            }
            Shape::Text { text, size, anchor } => {
                let label = if size.is_none() { " label" } else { "" };
                let (x, y) = (Short(x), Short(y));
                put!(self.svg, r#"<text class="{class}{label}" x="{x}" y="{y}" dy=".35em""#);
                if let Some(size) = size {
                    put!(self.svg, r#" font-size="{}""#, Short(size * scale));
                }
                self.svg.push_str(match anchor {
                    Anchor::Start => "",
                    Anchor::Middle => r#" text-anchor="middle""#,
                    Anchor::End => r#" text-anchor="end""#,
                });
                put!(self.svg, "{}", Worded(text));
            }
            Shape::Piece { piece, radius } => put!(
                self.svg,
                r#"<g class="{class} piece {}" transform="translate({at}) scale({})">{}</g>"#,
                piece.name(),
                Short((radius * scale / 20.0).max(0.05)),
                piece.glyph()
            ),
            Shape::Tiles { block, markup, .. } => put!(
                self.svg,
                r#"<g class="tiles" transform="translate({at}) scale({:.4})">{markup}</g>"#,
                block * scale
            ),
            Shape::Place { name, index, content } => {
                put!(self.svg, r#"<g data-{name}="{index}" transform="translate({at})">"#);
                Canvas { svg: self.svg, origin: (0.0, 0.0), scale }.draw(content)?;
                self.svg.push_str("</g>");
            }
            Shape::Board(_) => {}
        }
        Ok(())
    }
}

fn classes(style: Style) -> String {
    let paint = match style.paint {
        Paint::Solid => "solid",
        Paint::Tint => "tint",
        Paint::Wash => "wash",
        Paint::Outline => "outline",
    };
    let dashed = if style.dashed { " dashed" } else { "" };
    format!("c-{} {paint}{dashed} {}", style.colour.name(), style.class).trim_end().to_owned()
}

fn straight(points: &[Point]) -> String {
    let mut path = String::new();
    for (index, &(x, y)) in points.iter().enumerate() {
        put!(&mut path, "{}{} {}", if index == 0 { 'M' } else { 'L' }, Short(x), Short(y));
    }
    path
}

/// A quadratic B-spline: it meets its ends, and only leans towards the points between.
fn curved(points: &[Point]) -> String {
    if points.len() < 3 {
        return straight(points);
    }
    let mut path = straight(&points[..1]);
    for index in 1..points.len() - 1 {
        let (control, next) = (points[index], points[index + 1]);
        let is_last = index + 2 == points.len();
        let end =
            if is_last { next } else { ((control.0 + next.0) / 2.0, (control.1 + next.1) / 2.0) };
        let [a, b, x, y] = [control.0, control.1, end.0, end.1].map(Short);
        put!(&mut path, "Q{a} {b} {x} {y}");
    }
    path
}

/// The outline of a head at the last point. The shaft is cut back so as not to blunt the tip.
fn arrowhead(points: &mut [Point], size: f64) -> Option<String> {
    let [.., from, tip] = points else { return None };
    let length = (tip.0 - from.0).hypot(tip.1 - from.1);
    if length < 1e-6 {
        return None;
    }
    let (dx, dy) = ((tip.0 - from.0) / length, (tip.1 - from.1) / length);
    let size = size.min(length.max(5.0));
    let end = *tip;
    let behind = |back: f64, aside: f64| {
        (end.0 - (dx * back + dy * aside) * size, end.1 - (dy * back - dx * aside) * size)
    };
    *tip = behind(0.7, 0.0);
    Some(straight(&[end, behind(1.0, 0.42), behind(0.8, 0.0), behind(1.0, -0.42)]))
}
