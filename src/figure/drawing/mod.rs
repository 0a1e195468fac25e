//! Drawings made of parts. One unit is the side of a grid's cell, and y points up.

mod glyphs;
mod marks;
mod render;

use std::sync::Arc;

pub(super) use marks::Board;
pub use marks::{Mark, MarkKind, Marks, Stack};

use super::svg::{Short, text_width};
use super::{Colour, label};
use crate::base::fault::{Fault, Result, bail};

pub type Point = (f64, f64);

const MAX_PARTS: usize = 100_000;
const MAX_COORDINATE: f64 = 1e12;

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// From the bottom up.
    parts: Vec<Part>,
    alt: String,
    /// Whether the author wrote the alt text, which then stands for whatever is added.
    is_titled: bool,
}

#[derive(Clone, Debug)]
struct Part {
    shape: Arc<Shape>,
    style: Style,
    offset: Point,
    zoom: f64,
}

#[derive(Debug)]
pub(super) enum Shape {
    Circle {
        radius: f64,
    },
    /// Centred on the origin.
    Box {
        size: Point,
        rounding: f64,
    },
    Polygon(Vec<Point>),
    Path {
        points: Vec<Point>,
        smooth: bool,
        head: bool,
    },
    /// With no `size`, the text is as large as a caption whatever the drawing's scale.
    Text {
        text: String,
        size: Option<f64>,
        anchor: Anchor,
    },
    Piece {
        piece: Piece,
        radius: f64,
    },
    /// Markup in units of `block`, with y down from the top left corner, which is the origin.
    Tiles {
        size: Point,
        block: f64,
        markup: String,
    },
    /// Parts that a script finds by `data-{name}="{index}"`.
    Place {
        name: &'static str,
        index: usize,
        content: Drawing,
    },
    /// Unseen.
    Board(Board),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub colour: Colour,
    pub paint: Paint,
    pub dashed: bool,
    /// More classes, for the style sheet and for scripts.
    pub class: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paint {
    Solid,
    /// A pale fill inside an outline.
    Tint,
    /// A pale fill alone.
    Wash,
    Outline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Disc,
    Diamond,
    Square,
    Triangle,
    Ring,
    Cross,
    Star,
    Queen,
    Fox,
    Goose,
}

impl Style {
    pub const fn new(colour: Colour, paint: Paint) -> Self {
        Self { colour, paint, dashed: false, class: "" }
    }

    pub const fn line(colour: Colour) -> Self {
        Self::new(colour, Paint::Outline)
    }

    pub const fn solid(colour: Colour) -> Self {
        Self::new(colour, Paint::Solid)
    }

    pub(super) const fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn around((x, y): Point, (across, up): Point) -> Self {
        Self { low: (x - across, y - up), high: (x + across, y + up) }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            low: (self.low.0.min(other.low.0), self.low.1.min(other.low.1)),
            high: (self.high.0.max(other.high.0), self.high.1.max(other.high.1)),
        }
    }

    fn of(all: impl Iterator<Item = Self>) -> Self {
        all.reduce(Self::join).unwrap_or(Self::around((0.0, 0.0), (0.0, 0.0)))
    }

    pub fn size(self) -> Point {
        (self.high.0 - self.low.0, self.high.1 - self.low.1)
    }

    pub fn centre(self) -> Point {
        ((self.low.0 + self.high.0) / 2.0, (self.low.1 + self.high.1) / 2.0)
    }
}

impl Part {
    fn place(&self, (x, y): Point) -> Point {
        (self.offset.0 + x * self.zoom, self.offset.1 + y * self.zoom)
    }

    /// `label_size` is the size, in units, of text that has none of its own.
    fn bounds(&self, label_size: f64) -> Bounds {
        let origin = (0.0, 0.0);
        let own = match &*self.shape {
            Shape::Circle { radius } | Shape::Piece { radius, .. } => {
                Bounds::around(origin, (*radius, *radius))
            }
            Shape::Box { size, .. } => Bounds::around(origin, (size.0 / 2.0, size.1 / 2.0)),
            Shape::Polygon(points) | Shape::Path { points, .. } => {
                Bounds::of(points.iter().map(|&point| Bounds::around(point, origin)))
            }
            Shape::Text { text, size, anchor } => {
                let size = size.unwrap_or(label_size / self.zoom);
                let half = text_width(text) * size / 2.0;
                let middle = match anchor {
                    Anchor::Start => half,
                    Anchor::Middle => 0.0,
                    Anchor::End => -half,
                };
                Bounds::around((middle, 0.0), (half, size * 0.6))
            }
            Shape::Tiles { size, .. } => Bounds { low: (0.0, -size.1), high: (size.0, 0.0) },
            Shape::Place { content, .. } => content.bounds_with(label_size / self.zoom),
            Shape::Board(_) => Bounds::around(origin, origin),
        };
        Bounds { low: self.place(own.low), high: self.place(own.high) }
    }
}

impl Drawing {
    pub(super) fn add(&mut self, shape: Shape, at: Point, style: Style) {
        self.parts.push(Part { shape: Arc::new(shape), style, offset: at, zoom: 1.0 });
    }

    pub(super) fn add_path(&mut self, points: Vec<Point>, head: bool, style: Style) {
        self.add(Shape::Path { points, smooth: false, head }, (0.0, 0.0), style);
    }

    pub(super) fn add_text(&mut self, text: &str, at: Point, size: f64, style: Style) {
        let (text, size) = (text.to_owned(), Some(size));
        self.add(Shape::Text { text, size, anchor: Anchor::Middle }, at, style);
    }

    pub(super) fn add_all(&mut self, other: Self) {
        self.parts.extend(other.parts);
    }

    fn single(shape: Shape, at: Point, style: Style, alt: &str) -> Self {
        let mut drawing = Self::default();
        drawing.add(shape, at, style);
        drawing.described(alt)
    }

    pub fn circle(centre: Point, radius: f64, style: Style) -> Self {
        Self::single(Shape::Circle { radius }, centre, style, "A circle.")
    }

    pub fn rectangle(corner: Point, opposite: Point, style: Style) -> Self {
        let size = ((corner.0 - opposite.0).abs(), (corner.1 - opposite.1).abs());
        let centre = Bounds { low: corner, high: opposite }.centre();
        Self::single(Shape::Box { size, rounding: 0.0 }, centre, style, "A rectangle.")
    }

    pub fn polygon(points: Vec<Point>, style: Style) -> Self {
        Self::single(Shape::Polygon(points), (0.0, 0.0), style, "A polygon.")
    }

    /// Straight lines through `points`, with an arrow's `head` at the last if asked.
    pub fn path(points: Vec<Point>, head: bool, style: Style) -> Self {
        let alt = if head { "An arrow." } else { "A line." };
        Self::single(Shape::Path { points, smooth: false, head }, (0.0, 0.0), style, alt)
    }

    pub fn text(at: Point, text: &str, size: Option<f64>, anchor: Anchor, colour: Colour) -> Self {
        let shape = Shape::Text { text: text.to_owned(), size, anchor };
        Self::single(shape, at, Style::solid(colour), &format!("“{}”.", label::plain(text)))
    }

    /// A piece that fills a cell.
    pub fn piece(at: Point, piece: Piece, colour: Colour) -> Self {
        let alt = format!(
            "A {} ({}) at ({}, {}).",
            piece.name(),
            colour.name(),
            Short(at.0),
            Short(at.1)
        );
        Self::single(Shape::Piece { piece, radius: 0.36 }, at, Style::solid(colour), &alt)
    }

    /// Replaces the alt text.
    pub fn described(self, alt: impl Into<String>) -> Self {
        Self { alt: alt.into(), ..self }
    }

    /// Gives the author's own alt text.
    pub fn titled(self, alt: String) -> Self {
        Self { alt: label::plain(&alt), is_titled: true, ..self }
    }

    /// A measure of the work in copying and measuring it.
    pub fn weight(&self) -> usize {
        let weight = |part: &Part| match &*part.shape {
            Shape::Polygon(points) | Shape::Path { points, .. } => points.len(),
            Shape::Text { text, .. } => text.len() / 8,
            Shape::Place { content, .. } => content.weight(),
            Shape::Board(Board::Cells(cells)) => cells.len() / 8,
            _ => 0,
        };
        self.parts.len() + self.parts.iter().map(weight).sum::<usize>()
    }

    pub fn shifted(mut self, (across, up): Point) -> Self {
        for part in &mut self.parts {
            part.offset = (part.offset.0 + across, part.offset.1 + up);
        }
        self
    }

    /// Larger by a positive `factor`, about the origin.
    pub fn scaled(mut self, factor: f64) -> Self {
        for part in &mut self.parts {
            part.offset = (part.offset.0 * factor, part.offset.1 * factor);
            part.zoom *= factor;
        }
        self
    }

    /// Draws `top` over this drawing, in the same coordinates.
    pub fn overlay(mut self, top: &Self) -> Result<Self> {
        const MAX_JOINED_ALT: usize = 400;
        if self.parts.len() + top.parts.len() > MAX_PARTS {
            return Err(Fault::new(format!("a drawing may have at most {MAX_PARTS} parts"))
                .help("`scatter`, `heatmap` and `grid` show any amount of data"));
        }
        self.parts.extend_from_slice(&top.parts);
        if top.is_titled && !self.is_titled {
            return Ok(self.titled(top.alt.clone()));
        }
        let is_wanted = top.is_titled == self.is_titled && self.alt.len() < MAX_JOINED_ALT;
        if is_wanted && !self.alt.contains(&top.alt) {
            self.alt = format!("{} {}", self.alt, top.alt).trim_start().to_owned();
        }
        Ok(self)
    }

    /// Puts `right` a `gap` to the right, centred or else standing on the same line.
    pub fn beside(self, right: &Self, gap: f64, is_centred: bool) -> Result<Self> {
        let (own, other) = (self.bounds(), right.bounds());
        let level = |bounds: Bounds| if is_centred { bounds.centre().1 } else { bounds.low.1 };
        let shift = (own.high.0 + gap - other.low.0, level(own) - level(other));
        self.overlay(&right.clone().shifted(shift))
    }

    /// Puts `lower` a `gap` below, centred.
    pub fn above(self, lower: &Self, gap: f64) -> Result<Self> {
        let (own, other) = (self.bounds(), lower.bounds());
        let shift = (own.centre().0 - other.centre().0, own.low.1 - gap - other.high.1);
        self.overlay(&lower.clone().shifted(shift))
    }

    /// The bounds at the usual scale.
    pub(super) fn bounds(&self) -> Bounds {
        self.bounds_with(render::LABEL_PIXELS / render::UNIT_PIXELS)
    }

    fn bounds_with(&self, label_size: f64) -> Bounds {
        Bounds::of(self.parts.iter().map(|part| part.bounds(label_size)))
    }

    fn check(&self) -> Result<()> {
        if self.parts.is_empty() {
            bail!("this drawing is empty");
        }
        let fits = |(x, y): Point| x.abs() <= MAX_COORDINATE && y.abs() <= MAX_COORDINATE;
        for part in &self.parts {
            // `min` and `max` pass over a NaN, so the bounds would hide one.
            let points = match &*part.shape {
                Shape::Polygon(points) | Shape::Path { points, .. } => points.as_slice(),
                _ => &[],
            };
            let Bounds { low, high } = part.bounds(0.0);
            if !(fits(low) && fits(high) && points.iter().all(|&point| fits(point))) {
                bail!("a part of this drawing lies more than 10^12 units from the origin");
            }
            if part.zoom < 1.0 / MAX_COORDINATE {
                bail!("a part of this drawing is scaled too small to draw");
            }
        }
        Ok(())
    }
}
