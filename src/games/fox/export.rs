//! One flock's table, laid out as the head of `static/play/fox/tables.js` describes.

use crate::base::fault::{Result, bail};
use crate::games::fox::solve::{Solution, apply};
use crate::kernel::fox::Symmetry;
use crate::kernel::rules::fox::{Point, Points, Position, Side, subsets};

/// The points that no symmetry takes to an earlier one.
pub fn dens(symmetries: &[Symmetry]) -> impl Iterator<Item = Point> {
    (0..symmetries[0].len()).filter(|&point| symmetries.iter().all(|map| map[point] >= point))
}

pub fn table(solution: &Solution, symmetries: &[Symmetry], geese: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for fox in dens(symmetries) {
        let fixing: Vec<_> = symmetries[1..].iter().filter(|map| map[fox] == fox).collect();
        // As numbers, sets rise in colexicographic order, and a gap for the fox keeps that order.
        for others in subsets(symmetries[0].len() - 1, geese) {
            let below: Points = (1 << fox) - 1;
            let geese = others & below | (others & !below) << 1;
            let is_first = fixing.iter().all(|map| apply(map, geese) >= geese);
            let position = Position { geese, fox, to_move: Side::Fox };
            let plies = if is_first { solution.distance(position) } else { None };
            let Ok(entry) = u8::try_from(plies.map_or(0, |plies| plies / 2 + 1)) else {
                bail!("this game has a win of more than 508 plies, which is too long to play")
            };
            bytes.push(entry);
        }
    }
    Ok(bytes)
}
