//! Finds the turns and reflections of the drawing that leave the game as it is.

use crate::kernel::fox::Symmetry;
use crate::kernel::rules::fox::{Points, Rules, each};

pub fn apply(symmetry: &Symmetry, set: Points) -> Points {
    each(set).map(|point| 1 << symmetry[point]).sum()
}

/// A group, with the identity first.
pub fn find(rules: &Rules) -> Vec<Symmetry> {
    let mut group: Vec<_> = (0..8)
        .filter_map(|way| rearrange(rules, way & 1 != 0, way & 2 != 0, way & 4 != 0))
        .filter(|symmetry| keeps_steps(rules, symmetry))
        .collect();
    group.sort();
    group.dedup();
    group
}

/// Works within the points' own bounds, as the drawing may have an empty margin.
fn rearrange(
    rules: &Rules,
    upside_down: bool,
    mirrored: bool,
    transposed: bool,
) -> Option<Symmetry> {
    let board = rules.board();
    let cells = || (0..board.size()).map(|point| board.cell(point));
    let (top, bottom) = (cells().map(|cell| cell.0).min()?, cells().map(|cell| cell.0).max()?);
    let (left, right) = (cells().map(|cell| cell.1).min()?, cells().map(|cell| cell.1).max()?);
    let moved = |(row, column)| {
        let down = if upside_down { bottom - row } else { row - top };
        let across = if mirrored { right - column } else { column - left };
        let (down, across) = if transposed { (across, down) } else { (down, across) };
        board.point_at((top + down, left + across))
    };
    cells().map(moved).collect()
}

/// A rigid motion keeps straight lines, so the jumps follow the steps.
fn keeps_steps(rules: &Rules, symmetry: &Symmetry) -> bool {
    symmetry.iter().enumerate().all(|(point, &image)| {
        let (here, there) = (rules.exits(point), rules.exits(image));
        apply(symmetry, here.fox_steps) == there.fox_steps
            && apply(symmetry, here.goose_steps) == there.goose_steps
    })
}
