//! Best play, read off checked distances.

use std::collections::HashSet;

use super::{Rules, Standing, View};
use crate::base::fault::Result;

/// The moves that keep a position's value, by the quickest win or the slowest loss, each once.
pub fn best_moves<R: Rules>(
    rules: &R,
    from: &R::Position,
    standing: &impl Fn(&R::Position) -> Result<Standing>,
) -> Result<Vec<R::Position>> {
    let wanted = match standing(from)? {
        Standing::Win(0) | Standing::Loss(0) => return Ok(Vec::new()),
        Standing::Win(distance) => Standing::Loss(distance - 1),
        Standing::Loss(distance) => Standing::Win(distance - 1),
        Standing::Draw => Standing::Draw,
    };
    let mut seen = HashSet::new();
    let mut best = Vec::new();
    for next in rules.playable(from, View::Positions)? {
        if seen.insert(next.clone()) && standing(&next)? == wanted {
            best.push(next);
        }
    }
    Ok(best)
}

/// The positions as each player makes the first best move, until the game ends or repeats itself.
pub fn best_play<R: Rules>(
    rules: &R,
    from: R::Position,
    standing: &impl Fn(&R::Position) -> Result<Standing>,
) -> Result<Vec<R::Position>> {
    let mut seen = HashSet::new();
    let mut line = vec![from];
    while let Some(last) = line.last().filter(|&last| seen.insert(last.clone())) {
        let Some(next) = best_moves(rules, last, standing)?.into_iter().next() else { break };
        line.push(next);
    }
    Ok(line)
}
