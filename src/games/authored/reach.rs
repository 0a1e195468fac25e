//! All that play can reach from a start, and how far each position is from a puzzle's goal.

use std::collections::VecDeque;

use super::Game;
use crate::base::fault::{Fault, Result};
use crate::lang::value::{Entries, Value};

const MOST_POSITIONS: usize = 50_000;
const MOST_MOVES: usize = 200;

/// Positions are in the order of a breadth-first search, so the start comes first.
#[derive(Default)]
pub struct Reach {
    pub positions: Vec<Value>,
    pub moves: Vec<Vec<usize>>,
    pub goals: Vec<usize>,
    numbers: Entries,
}

impl Reach {
    /// Play stops at a goal, so nothing past one is listed.
    pub fn explore(
        game: &Game,
        start: &Value,
        is_goal: impl Fn(&Value) -> Result<bool>,
    ) -> Result<Self> {
        let too_large = |reason: String| {
            Fault::new(format!("this game is too large to play: {reason}"))
                .help("choose a smaller start")
        };
        let mut reach = Self::default();
        reach.admit(game.position(start)?)?;
        while let Some(position) = reach.positions.get(reach.moves.len()).cloned() {
            let is_goal = is_goal(&position)?;
            reach.goals.extend(is_goal.then_some(reach.moves.len()));
            let nexts = if is_goal { Vec::new() } else { game.moves(&position)? };
            if nexts.len() > MOST_MOVES {
                let position = position.brief();
                return Err(too_large(format!("{position} has more than {MOST_MOVES} moves")));
            }
            let moves = nexts.into_iter().map(|next| reach.admit(next)).collect::<Result<_>>()?;
            if reach.positions.len() > MOST_POSITIONS {
                return Err(too_large("more than 50,000 positions can be reached".into()));
            }
            reach.moves.push(moves);
        }
        Ok(reach)
    }

    fn admit(&mut self, position: Value) -> Result<usize> {
        if let Some(known) = self.number(&position)? {
            return Ok(known);
        }
        self.numbers.insert(position.clone(), self.positions.len().into())?;
        self.positions.push(position);
        Ok(self.positions.len() - 1)
    }

    pub fn number(&self, position: &Value) -> Result<Option<usize>> {
        self.numbers.get(position)?.map(|known| known.to_count("a position's number")).transpose()
    }

    /// The fewest moves from each position to a goal, if it can reach one.
    pub fn shortest(&self) -> Vec<Option<u32>> {
        self.measure(vec![1; self.positions.len()])
    }

    /// The most moves from each position to a goal, if it can reach one.
    pub fn longest(&self) -> Result<Vec<Option<u32>>> {
        let shortest = self.shortest();
        let hopeful =
            |moves: &Vec<usize>| moves.iter().filter(|&&to| shortest[to].is_some()).count();
        let longest = self.measure(self.moves.iter().map(hopeful).collect());
        if longest[0].is_none() {
            return Err(Fault::new(
                "this puzzle has no longest route, since play can go round a loop",
            )
            .help("keep the places already visited in the position, and forbid a return"));
        }
        Ok(longest)
    }

    /// Works back from the goals. A position is measured once so many of its moves have been.
    fn measure(&self, mut awaited: Vec<usize>) -> Vec<Option<u32>> {
        let mut sources = vec![Vec::new(); self.positions.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&to| sources[to].push(from));
        }
        let mut distances = vec![None; self.positions.len()];
        let mut queue: VecDeque<_> = self.goals.iter().map(|&goal| (goal, 0)).collect();
        while let Some((at, distance)) = queue.pop_front() {
            distances[at] = Some(distance);
            for &from in &sources[at] {
                if awaited[from] == 1 {
                    queue.push_back((from, distance + 1));
                }
                awaited[from] = awaited[from].saturating_sub(1);
            }
        }
        distances
    }
}
