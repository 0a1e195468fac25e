//! Which taps on the picture of an author's game make which move.

mod given;
mod guess;
mod places;
mod stacks;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Serialize;

use guess::Guesser;
use places::{HAIR, Place, PlaceKind, Places, Scene};

use crate::base::fault::Result;
use crate::figure::{Bounds, Marks};
use crate::lang::value::Value;

/// A game with more is played by its buttons alone.
const MOST_PLACES: usize = 2_500;

/// The places to tap for one of a position's moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Gesture {
    #[serde(rename = "move")]
    pub index: usize,
    pub places: Vec<usize>,
    /// The places may come in any order, and need only tell this move from the others.
    #[serde(rename = "loose", skip_serializing_if = "std::ops::Not::not")]
    pub is_loose: bool,
}

impl Gesture {
    fn ordered(index: usize, places: Vec<usize>) -> Self {
        Self { index, places, is_loose: false }
    }

    fn loose(index: usize, places: Vec<usize>) -> Self {
        Self { index, places, is_loose: true }
    }
}

/// A place as the reader meets it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub bounds: Bounds,
    /// Where a tap counts for it.
    pub reach: Bounds,
}

#[derive(Default)]
pub struct Taps {
    pub targets: Vec<Target>,
    /// For each position.
    pub gestures: Vec<Vec<Gesture>>,
}

impl Taps {
    /// Whether no piece ever has a choice of where to go, so that one tap can move it.
    pub fn is_eager(&self) -> bool {
        self.gestures.iter().all(|gestures| {
            let mut moves = BTreeMap::new();
            let mut carries =
                gestures.iter().filter(|each| !each.is_loose && each.places.len() > 1);
            carries.all(|each| *moves.entry(each.places[0]).or_insert(each.index) == each.index)
        })
    }
}

/// Is shown the picture of each position in turn, and then finds the taps.
#[derive(Default)]
pub struct Survey {
    places: Places,
    scenes: Vec<Scene>,
}

impl Survey {
    pub fn add(&mut self, marks: Marks) -> Result<()> {
        self.scenes.push(self.places.scene(marks)?);
        Ok(())
    }

    /// The gestures that the author gave for one position.
    pub fn read(
        &mut self,
        from: usize,
        taps: &Value,
        move_to: impl Fn(&Value) -> Result<Option<usize>>,
    ) -> Result<Vec<Gesture>> {
        given::gestures(&mut self.places, &self.scenes[from], taps, move_to)
    }

    pub fn given(self, gestures: Vec<Vec<Gesture>>, stage: Bounds) -> Taps {
        aimed(&self.places.all, gestures, stage, false)
    }

    pub fn guessed(mut self, moves: &[Vec<usize>], stage: Bounds) -> Result<Taps> {
        let mut guesser = Guesser::new(&mut self.places, &self.scenes, moves)?;
        let is_stacked = guesser.is_stacked()?;
        let all = (0..moves.len()).map(|from| guesser.gestures(from));
        let mut gestures = all.collect::<Result<Vec<_>>>()?;
        let mut places = self.places.all;
        // Where play only steps through a process, a tap anywhere takes the next step.
        if moves[1..].iter().all(|moves| moves.len() < 2) && is_long(moves) {
            for (gestures, _) in gestures.iter_mut().zip(moves).filter(|(_, to)| to.len() == 1) {
                *gestures = vec![Gesture::ordered(0, vec![places.len()])];
            }
            places.push(Place { kind: PlaceKind::Cell, bounds: stage });
        }
        Ok(aimed(&places, gestures, stage, is_stacked))
    }
}

/// Whether play can go on past a second move. In a shorter game, a pattern may be chance.
fn is_long(moves: &[Vec<usize>]) -> bool {
    let onward = |from: &usize| &moves[*from];
    moves[0].iter().flat_map(onward).flat_map(onward).next().is_some()
}

/// Keeps the places that some gesture uses, and gives each its reach.
fn aimed(all: &[Place], mut gestures: Vec<Vec<Gesture>>, stage: Bounds, is_stacked: bool) -> Taps {
    let mut numbers = BTreeMap::new();
    let mut used = Vec::new();
    for place in gestures.iter_mut().flatten().flat_map(|gesture| &mut gesture.places) {
        *place = *numbers.entry(*place).or_insert_with(|| {
            used.push(all[*place]);
            used.len() - 1
        });
    }
    if used.len() > MOST_PLACES {
        return Taps::default();
    }
    let target = |&Place { kind, bounds }: &Place| {
        let (x, y) = bounds.centre();
        let is_column = is_stacked || kind == PlaceKind::Chip;
        let mut target = Target { bounds, reach: bounds };
        if kind == PlaceKind::Spot {
            // A spot reaches half way to the next, and is marked large enough to see.
            let gaps = used.iter().map(|other| other.bounds.centre()).map(|(across, up)| {
                (across - x).abs().max(if is_column { 0.0 } else { (up - y).abs() })
            });
            let half = gaps.filter(|&gap| gap > HAIR).reduce(f64::min).unwrap_or(1.0) / 2.0;
            let least = if is_column { 0.0 } else { (0.7 * half).min(0.4) };
            target.bounds = bounds.join(Bounds::around((x, y), (least, least)));
            target.reach = bounds.join(Bounds::around((x, y), (half, half)));
        }
        if is_column {
            (target.reach.low.1, target.reach.high.1) = (stage.low.1, stage.high.1);
        }
        target
    };
    Taps { targets: used.iter().map(target).collect(), gestures }
}
