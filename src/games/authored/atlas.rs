//! Every position of an author's game, as `static/play/graph/atlas.js` reads it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::fault::{Fault, Result};
use crate::base::meter;

/// Before compression. A phone must hold it all.
const MOST_BYTES: usize = 40_000_000;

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
    pub moves: Vec<usize>,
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
        self.bytes += 4 * numbers + words;
        self.positions.push(position);
        if self.bytes > MOST_BYTES {
            return Err(Fault::new(
                "this game is too large to play: its positions take over 40 MB",
            )
            .help("choose a smaller start, or a simpler drawing"));
        }
        meter::spend(numbers + words)
    }

    /// Gives each position its distance from the nearest of `goals`, if it can reach one.
    pub fn measure_from(&mut self, goals: &[usize]) {
        let mut sources = vec![Vec::new(); self.positions.len()];
        for (from, position) in self.positions.iter().enumerate() {
            position.moves.iter().for_each(|&to| sources[to].push(from));
        }
        let mut queue: VecDeque<_> = goals.iter().map(|&goal| (goal, 0)).collect();
        while let Some((at, distance)) = queue.pop_front() {
            let position = &mut self.positions[at];
            if position.value != "win" {
                (position.value, position.distance) = ("win", distance);
                queue.extend(sources[at].iter().map(|&from| (from, distance + 1)));
            }
        }
    }

    /// The start and the positions one move on, without the moves of those.
    pub fn opening(&self) -> Self {
        let last = self.positions[0].moves.iter().copied().max().unwrap_or(0);
        let mut positions = self.positions[..=last].to_vec();
        for position in &mut positions[1..] {
            (position.moves, position.labels) = Default::default();
        }
        let used = positions.iter().flat_map(|position| &position.picture).max();
        let shapes = self.shapes[..used.map_or(0, |last| last + 1)].to_vec();
        Self { shapes, positions, ..Self::default() }
    }
}
