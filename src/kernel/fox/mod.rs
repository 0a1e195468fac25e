//! Checks a solved table of Fox and Geese against the forward rules.
//!
//! With the fox to move, the distance to the trap is 0 if it has no move, and otherwise one more
//! than the greatest distance that it can move to. With the geese to move it is one more than the
//! least. "No win" counts as infinite. Only the true distances satisfy these equations, by
//! induction on the distance: a win must fall to a trap, so a loop cannot pass for one, and a
//! position that is not a win must keep an escape.
//!
//! The equations are checked for one flock in each row. That covers the others because each is
//! shown to be an image of its row's flock, under a symmetry that is shown to keep the rules.

mod solution;
mod table;

use rayon::prelude::*;

pub use solution::{Census, Solution};
pub use table::{Cells, Index, Symmetry, Table, Totals};

use super::{Cached, Checked, Refusal, Solved};
use crate::kernel::rules::fox::{Jump, MOST_POINTS, Point, Points, Rules, contains, each};

/// Rows checked between two reports of progress.
const BATCH: usize = 512;
const NEVER: u16 = u16::MAX;

/// How many times [`check`] goes through the rows.
pub const PASSES: usize = 3;

/// `smaller` holds the tables for 0, 1, 2, … geese, which captures lead to. `advance` hears of
/// each batch of rows, and returns false to give up.
///
/// The result is no surer than the smaller tables: it is `Cached` if any of them is.
pub fn check<I: Index>(
    rules: &Rules,
    table: Table<I>,
    smaller: &[&Solved<Table<I>>],
    advance: &(dyn Fn(usize) -> bool + Sync),
) -> Result<Solved<Table<I>>, Refusal> {
    let (size, rows) = (rules.board().size(), table.index.rows());
    require_game(rules, smaller.iter().map(|solved| &***solved).chain([&table]))?;
    require(smaller.iter().all(|table| table.is_certified()), "a smaller table is unchecked")?;
    require(Some(table.cells.low.len()) == rows.checked_mul(size), "the table has the wrong size")?;
    for symmetry in &table.symmetries {
        require(keeps_rules(rules, symmetry), "a symmetry does not keep the rules")?;
    }
    let report =
        |row: usize| require(!row.is_multiple_of(BATCH) || advance(BATCH), "the check was stopped");

    let mut weights = vec![0; rows];
    weights.par_iter_mut().enumerate().try_for_each(|(row, weight)| {
        *weight = flocks_in_row(&table, row)?;
        report(row)
    })?;
    let located: u64 = weights.iter().map(|&weight| u64::from(weight)).sum();
    require(located == rules.board().flocks(table.geese), "some flock has no row of its own")?;

    let mut fox_to_move = vec![NEVER; rows * size];
    fox_to_move.par_chunks_mut(size).enumerate().try_for_each(|(row, distances)| {
        derive_fox_to_move(&table, smaller, row, distances)?;
        report(row)
    })?;

    let check_row = |row| {
        report(row)?;
        check_geese_to_move(&table, &fox_to_move, row, weights[row].into())
    };
    let add = |a: Totals, b: Totals| {
        Ok(Totals {
            wins_geese_to_move: a.wins_geese_to_move + b.wins_geese_to_move,
            wins_fox_to_move: a.wins_fox_to_move + b.wins_fox_to_move,
            longest: a.longest.max(b.longest),
        })
    };
    let totals = (0..rows).into_par_iter().map(check_row).try_reduce(Totals::default, add)?;
    require(totals == table.totals, "the totals are not those of the table")?;
    if smaller.iter().all(|table| matches!(table, Solved::Certified(_))) {
        Ok(Solved::Certified(Checked(table)))
    } else {
        Ok(Solved::Cached(Cached(table)))
    }
}

/// The tables must be those of `rules`, for 0, 1, 2, … geese.
fn require_game<'a, I: 'a>(
    rules: &Rules,
    tables: impl Iterator<Item = &'a Table<I>>,
) -> Result<(), Refusal> {
    tables.enumerate().try_for_each(|(geese, table)| {
        require(table.rules == *rules && table.geese == geese, "a table is for another game")
    })
}

fn require(holds: bool, otherwise: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal(otherwise.into())) }
}

fn image(symmetry: &Symmetry, set: Points) -> Points {
    each(set).fold(0, |image, point| image | 1 << symmetry[point])
}

/// A permutation that takes every step to a step and every jump to a jump misses none of them,
/// since there are finitely many.
fn keeps_rules(rules: &Rules, symmetry: &Symmetry) -> bool {
    let size = rules.board().size();
    let mut sorted = symmetry.clone();
    sorted.sort_unstable();
    let keeps_exits = |point: Point| {
        let (here, there) = (rules.exits(point), rules.exits(symmetry[point]));
        let moved = |jump: &Jump| Jump { over: symmetry[jump.over], onto: symmetry[jump.onto] };
        image(symmetry, here.fox_steps) == there.fox_steps
            && image(symmetry, here.goose_steps) == there.goose_steps
            && here.jumps.iter().all(|jump| there.jumps.contains(&moved(jump)))
    };
    sorted.into_iter().eq(0..size) && (0..size).all(keeps_exits)
}

/// Counts the flocks that the index rightly sends to this row. No flock is counted in two rows,
/// so the index is right everywhere if the counts add up to the number of flocks.
fn flocks_in_row<I: Index>(table: &Table<I>, row: usize) -> Result<u32, Refusal> {
    let flock = table.index.flock(row);
    let on_board = flock & !table.rules.board().points() == 0;
    require(on_board && flock.count_ones() as usize == table.geese, "a row has no flock")?;
    let mut count = 0;
    for (number, symmetry) in table.symmetries.iter().enumerate() {
        let member = |(point, &image): (Point, _)| Points::from(contains(flock, image)) << point;
        let original = (0..).zip(symmetry).map(member).sum();
        count += u32::from(table.index.locate(original) == (row, number));
    }
    Ok(count)
}

fn derive_fox_to_move<I: Index>(
    table: &Table<I>,
    smaller: &[&Solved<Table<I>>],
    row: usize,
    distances: &mut [u16],
) -> Result<(), Refusal> {
    let flock = table.index.flock(row);
    for fox in each(table.rules.board().points() & !flock) {
        let (mut slowest, mut escapes) = (0, false);
        table.rules.fox_moves(flock, fox, |geese, fox| {
            let plies = if geese == flock {
                table.cell(row, fox)
            } else {
                smaller[geese.count_ones() as usize].plies(geese, fox)
            };
            escapes |= plies.is_none();
            slowest = slowest.max(plies.unwrap_or(0).saturating_add(1));
        });
        // Then adding one more ply cannot make a distance look like `NEVER`.
        require(slowest < NEVER - 1, "a distance is too great to check")?;
        distances[fox] = if escapes { NEVER } else { slowest };
    }
    Ok(())
}

/// Returns the totals for the `weight` flocks of the row.
fn check_geese_to_move<I: Index>(
    table: &Table<I>,
    fox_to_move: &[u16],
    row: usize,
    weight: u64,
) -> Result<Totals, Refusal> {
    let (flock, size) = (table.index.flock(row), table.rules.board().size());
    let mut quickest = [NEVER; MOST_POINTS];
    table.rules.goose_moves(flock, |geese| {
        let (next, symmetry) = table.index.locate(geese);
        let distances = &fox_to_move[next * size..][..size];
        // A point with a goose on it was left at `NEVER`, so a step onto the fox wins nothing.
        for (quickest, &fox) in quickest.iter_mut().zip(&table.symmetries[symmetry]) {
            *quickest = distances[fox].min(*quickest);
        }
    });
    let mut totals = Totals::default();
    for fox in each(table.rules.board().points() & !flock) {
        let plies = quickest[fox].checked_add(1);
        require(table.cell(row, fox) == plies, "a distance does not follow from the moves")?;
        totals.wins_geese_to_move += weight * u64::from(plies.is_some());
        totals.wins_fox_to_move += weight * u64::from(fox_to_move[row * size + fox] != NEVER);
        totals.longest = totals.longest.max(plies.unwrap_or(0));
    }
    Ok(totals)
}
