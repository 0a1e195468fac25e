//! Every position of an author's game, as `static/play/graph/atlas.js` reads it.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::taps::Gesture;
use crate::base::fault::{Fault, Result};
use crate::base::meter;

/// Before compression. A phone must hold it all.
const MOST_BYTES: usize = 40_000_000;

/// A left edge, a top edge, a width and a height, with y down.
pub type Rectangle = [f64; 4];

/// Positions are in the order of a breadth-first search from the start.
#[derive(Default, Serialize)]
pub struct Atlas {
    shapes: Vec<String>,
    pub positions: Vec<Position>,
    #[serde(skip)]
    shape_numbers: FxHashMap<String, usize>,
    #[serde(skip)]
    bytes: usize,
}

#[derive(Clone, Default, Serialize)]
pub struct Position {
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub picture: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<Rectangle>,
    pub moves: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gestures: Vec<Gesture>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    pub value: &'static str,
    pub distance: u32,
}

impl Atlas {
    /// Pictures of one game share most of their tags, so each tag is stored once.
    pub fn add(&mut self, mut position: Position, svg: &str) -> Result<()> {
        for shape in svg.split_inclusive('>') {
            let number = self.shape_numbers.get(shape).copied().unwrap_or(self.shapes.len());
            if number == self.shapes.len() {
                self.shape_numbers.insert(shape.into(), number);
                self.shapes.push(shape.into());
                self.bytes += shape.len();
            }
            position.picture.push(number);
        }
        let numbers = position.picture.len() + position.moves.len();
        let words = position.name.len() + position.labels.iter().map(String::len).sum::<usize>();
        self.positions.push(position);
        self.grow(numbers, words)
    }

    /// Gives each position its view of the stage, and its gestures.
    pub fn stage(
        &mut self,
        views: impl Iterator<Item = Option<Rectangle>>,
        gestures: Vec<Vec<Gesture>>,
    ) -> Result<()> {
        let numbers = gestures.iter().flatten().map(|gesture| 1 + gesture.places.len()).sum();
        self.positions.iter_mut().zip(views).for_each(|(position, view)| position.view = view);
        self.positions.iter_mut().zip(gestures).for_each(|(position, all)| position.gestures = all);
        self.grow(numbers, 0)
    }

    fn grow(&mut self, numbers: usize, words: usize) -> Result<()> {
        self.bytes += 4 * numbers + words;
        if self.bytes > MOST_BYTES {
            return Err(Fault::new(
                "this game is too large to play: its positions take over 40 MB",
            )
            .help("choose a smaller start, or a simpler drawing"));
        }
        meter::spend(numbers + words)
    }

    /// The start and the positions one move on, without the moves of those.
    pub fn opening(&self) -> Self {
        let last = self.positions[0].moves.iter().copied().max().unwrap_or(0);
        let mut positions = self.positions[..=last].to_vec();
        for position in &mut positions[1..] {
            (position.moves, position.labels, position.gestures) = Default::default();
        }
        let used = positions.iter().flat_map(|position| &position.picture).max();
        let shapes = self.shapes[..used.map_or(0, |last| last + 1)].to_vec();
        Self { shapes, positions, ..Self::default() }
    }
}
