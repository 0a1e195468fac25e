//! What a drawing shows where. A playable game compares these to find where a move happens.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::render::{LABEL_PIXELS, UNIT_PIXELS};
use super::{Bounds, Drawing, Paint, Part, Point, Shape};
use crate::figure::Colour;

/// What a grid or a row of piles is made of, which its shapes do not tell.
#[derive(Debug)]
pub(in crate::figure) enum Board {
    Cells(Vec<(Point, Option<Colour>)>),
    Piles { chips: Vec<u64>, foot: f64, pitch: f64 },
}

/// From what is most like a playing piece to what is least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkKind {
    Solid,
    /// A shape that is empty or has no colour, as a vacant place often is.
    Hollow,
    Text,
    ColouredCell,
    PlainCell,
    Line,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    pub bounds: Bounds,
    /// Equal for marks that differ only in where they are.
    pub look: u64,
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stack {
    pub chips: u64,
    /// Where the lowest chip lies, or would.
    pub lowest: Bounds,
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub all: Vec<Mark>,
    pub stacks: Vec<Stack>,
}

impl Drawing {
    pub fn marks(&self) -> Marks {
        let mut marks = Marks::default();
        self.parts.iter().for_each(|part| marks.add(part));
        marks
    }
}

impl Marks {
    fn add(&mut self, part: &Part) {
        let cover = |centre: Point, (across, up): Point| {
            Bounds::around(part.place(centre), (across * part.zoom, up * part.zoom))
        };
        match &*part.shape {
            Shape::Board(Board::Cells(cells)) => {
                self.all.extend(cells.iter().map(|&(at, colour)| Mark {
                    kind: colour.map_or(MarkKind::PlainCell, |_| MarkKind::ColouredCell),
                    bounds: cover(at, (0.5, 0.5)),
                    look: colour.map_or(0, |colour| 1 + colour as u64),
                    text: None,
                }));
            }
            Shape::Board(Board::Piles { chips, foot, pitch }) => {
                self.stacks.extend(chips.iter().enumerate().map(|(x, &chips)| Stack {
                    chips,
                    lowest: cover((x as f64, foot + pitch / 2.0), (0.5, pitch / 2.0)),
                }));
            }
            Shape::Place { content, .. } => {
                for inner in &content.parts {
                    let offset = part.place(inner.offset);
                    self.add(&Part { offset, zoom: inner.zoom * part.zoom, ..inner.clone() });
                }
            }
            Shape::Tiles { .. } => {}
            _ => self.all.push(Mark::of(part)),
        }
    }
}

impl Mark {
    fn of(part: &Part) -> Self {
        let bounds = part.bounds(LABEL_PIXELS / UNIT_PIXELS);
        let rounded = |(x, y): Point| ((x * 1e3).round() as i64, (y * 1e3).round() as i64);
        let mut look = FxHasher::default();
        let shape = std::mem::discriminant(&*part.shape);
        (shape, part.style.colour as u8, part.style.paint as u8, part.style.dashed).hash(&mut look);
        rounded(bounds.size()).hash(&mut look);
        let is_hollow = part.style.paint == Paint::Outline
            || matches!(part.style.colour, Colour::Grey | Colour::Paper);
        let (kind, text) = match &*part.shape {
            Shape::Text { text, .. } => (MarkKind::Text, Some(text.clone())),
            Shape::Path { .. } => (MarkKind::Line, None),
            _ if is_hollow => (MarkKind::Hollow, None),
            _ => (MarkKind::Solid, None),
        };
        text.hash(&mut look);
        match &*part.shape {
            Shape::Piece { piece, .. } => (*piece as u8).hash(&mut look),
            Shape::Polygon(points) | Shape::Path { points, .. } => {
                for (x, y) in points.iter().map(|&point| part.place(point)) {
                    rounded((x - bounds.low.0, y - bounds.low.1)).hash(&mut look);
                }
            }
            _ => {}
        }
        Self { kind, bounds, look: look.finish(), text }
    }
}
