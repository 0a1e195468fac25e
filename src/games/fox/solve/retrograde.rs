//! Retrograde analysis of one flock size, outwards from the traps, two plies to a round.
//!
//! All the fox's points against one flock share a word. A round takes the positions that the fox
//! was last found to lose, takes back a move of the geese to find their new wins, and then finds
//! where the fox has no safe move left.

use rayon::prelude::*;

use super::bits::SetMap;
use super::captures::Captures;
use super::layout::Layout;
use super::part::{NO_ALARM, Part, Setting};
use super::space::{Frontier, Space, Strip};
use super::unmoves::Unmoves;
use super::{Detail, Table};
use crate::base::limits::Cancel;
use crate::base::progress::Progress;
use crate::games::fox::solve::wide::widely;
use crate::kernel::Failure;
use crate::kernel::fox::{Cells, Index, Symmetry, Totals};
use crate::kernel::rules::fox::Rules;

pub fn solve(
    rules: &Rules,
    symmetries: &[Symmetry],
    smaller: &[&Table],
    detail: Detail,
    cancel: &Cancel,
) -> Result<Table, Failure> {
    let (geese, size) = (smaller.len(), rules.board().size());
    let layout = Layout::new(rules, geese, symmetries);
    let neighbours = SetMap::new(size, |point| rules.exits(point).fox_steps);
    let setting = Setting { rules, layout: &layout, neighbours, detail };
    let captures = Captures::new(rules, smaller);
    let unmoves = Unmoves::new(rules, &layout, symmetries);
    let positions = (layout.rows() * (size - geese)) as u64;
    let progress = Progress::new(format!("Solving {geese} geese on {size} points"), 2 * positions);
    let going = || if cancel.is_requested() { Err(Failure::Cancelled) } else { Ok(()) };

    let mut space = Space::new(layout.rows(), size, detail);
    let (mut fresh, mut next) = (Frontier::new(&layout), Frontier::new(&layout));
    let plots = layout.blocks.par_iter().zip(space.plots(&layout));
    let started = plots.zip(fresh.rooms()).map(|((block, plot), (room, count))| {
        going()?;
        let mut part = Part::new(&setting, block, plot);
        *count = widely(
            #[inline(always)]
            || part.start(&captures, room),
        );
        progress.advance(part.open);
        Ok(part)
    });
    let mut parts = started.collect::<Result<Vec<_>, Failure>>()?;

    let (mut totals, mut plies) = (Totals::default(), 1);
    let open = |parts: &[Part]| parts.iter().map(|part| part.open).sum::<u64>();
    while !fresh.is_empty() || parts.iter().any(Part::is_waiting) {
        if plies == NO_ALARM {
            return Err(Failure::Invalid(format!("some win takes over {NO_ALARM} plies")));
        }
        let open_before = open(&parts);
        let blocks = parts.par_iter_mut().enumerate().zip(next.rooms());
        blocks.try_for_each_init(Vec::new, |gains, ((block, part), (room, count))| {
            // `settle` leaves the gains at zero.
            gains.resize(gains.len().max(room.len()), 0);
            let has_gains = part.open > 0
                && widely(
                    #[inline(always)]
                    || unmoves.gather(block, &fresh, gains),
                );
            let is_stirred = has_gains || part.alarm == plies;
            *count = if is_stirred {
                widely(
                    #[inline(always)]
                    || part.settle(gains, plies, room),
                )
            } else {
                0
            };
            going()
        })?;
        std::mem::swap(&mut fresh, &mut next);
        let won = open_before - open(&parts);
        if won > 0 && detail == Detail::Distances {
            totals.longest = plies;
        }
        progress.advance(won);
        plies += 2;
    }

    parts.iter().for_each(|part| part.count_into(&mut totals));
    let strips: Vec<_> = parts.into_par_iter().map(Part::into_cells).collect();
    let high = Strip::high_bytes(strips.into_iter());
    let cells = Cells { low: space.cells, high };
    let (rules, symmetries) = (rules.clone(), symmetries.to_vec());
    Ok(Table { rules, geese, symmetries, index: layout, cells, totals })
}
