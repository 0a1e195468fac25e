//! The state of the search within one block, and the fox's half of each round.

use std::hint::select_unpredictable;

use super::Detail;
use super::bits::{SetMap, sift};
use super::captures::Captures;
use super::layout::{Block, Layout};
use super::space::{Plot, Row, Strip};
use super::unmoves::Losses;
use crate::kernel::fox::Totals;
use crate::kernel::rules::fox::{Points, Rules, each};

pub const NO_ALARM: u16 = u16::MAX;

/// Rows that go through each step of [`Part::settle`] together.
const BATCH: usize = 128;

/// What all the parts of a search share.
pub struct Setting<'a> {
    pub rules: &'a Rules,
    pub layout: &'a Layout,
    /// From a set of points to those a fox's step away.
    pub neighbours: SetMap,
    pub detail: Detail,
}

pub struct Part<'a> {
    setting: &'a Setting<'a>,
    block: &'a Block,
    plot: Plot<'a>,
    /// The least of the rows' alarms.
    pub alarm: u16,
    /// Positions not yet won with the geese to move.
    pub open: u64,
    /// Positions in which the fox, to move, escapes by a capture.
    escapes: u64,
}

impl<'a> Part<'a> {
    pub fn new(setting: &'a Setting, block: &'a Block, plot: Plot<'a>) -> Self {
        Self { setting, block, plot, alarm: NO_ALARM, open: 0, escapes: 0 }
    }

    /// Weighs the captures and finds the traps. Returns how many `losses` it wrote.
    #[inline(always)]
    pub fn start(&mut self, captures: &Captures, losses: &mut [Losses]) -> usize {
        let Setting { rules, neighbours, detail, .. } = self.setting;
        let (is_timed, mut count) = (*detail == Detail::Distances, 0);
        for (rank, &tail) in self.tails().iter().enumerate() {
            let (flock, first) = (self.flock(tail), rank * rules.board().size());
            let Plot { rows, alarms, delays, .. } = &mut self.plot;
            let prospects = captures.weigh(flock, |fox, plies| {
                if is_timed {
                    delays.raise(first + fox, plies.max(delays.get(first + fox)));
                }
            });
            let free = rules.board().points() & !flock;
            let forced = if rules.options().must_capture { prospects.any } else { 0 };
            let stepping = free & neighbours.of(free) & !forced;
            let cornered = free & !stepping & !prospects.escapes;
            let waiting = if is_timed { cornered & prospects.any } else { 0 };
            if cornered != waiting {
                losses[count] = Losses { tail, foxes: cornered ^ waiting };
                count += 1;
            }
            rows[rank] = Row { closed: !free, roaming: stepping & !prospects.escapes, waiting };
            alarms[rank] =
                each(waiting).map(|fox| delays.get(first + fox)).fold(NO_ALARM, u16::min);
            self.escapes += u64::from(prospects.escapes.count_ones());
        }
        self.open = self.positions();
        self.set_alarm();
        count
    }

    pub fn is_waiting(&self) -> bool {
        self.alarm != NO_ALARM
    }

    /// Records the `gains` that are new as wins in `plies`, and finds the `losses` in one more.
    /// Returns how many it wrote.
    #[inline(always)]
    pub fn settle(&mut self, gains: &mut [Points], plies: u16, losses: &mut [Losses]) -> usize {
        let Setting { rules, neighbours, detail, .. } = self.setting;
        let (tails, points) = (self.tails(), rules.board().points());
        let (mut stirred, mut changes) = ([0; BATCH], [(0, 0); BATCH]);
        let mut count = 0;
        // Short loops without branches let the processor fetch many rows at a time.
        for start in (0..tails.len()).step_by(BATCH) {
            let batch = start..tails.len().min(start + BATCH);
            let is_stirred = |rank| (rank, (gains[rank] != 0) | (self.plot.alarms[rank] == plies));
            let stirred = sift(batch.map(is_stirred), &mut stirred);
            for (&rank, change) in stirred.iter().zip(&mut changes) {
                let row = &mut self.plot.rows[rank];
                let won = std::mem::take(&mut gains[rank]) & !row.closed;
                row.closed |= won;
                let cornered = row.roaming & !neighbours.of(points & !row.closed);
                row.roaming ^= cornered;
                self.open -= u64::from(won.count_ones());
                *change = (won, cornered);
            }
            if *detail == Detail::Distances {
                for (&rank, (won, cornered)) in stirred.iter().zip(&mut changes) {
                    *cornered = self.time(rank, *won, *cornered, plies);
                }
            }
            let lost = stirred.iter().zip(&changes);
            let lost =
                lost.map(|(&rank, &(_, foxes))| (Losses { tail: tails[rank], foxes }, foxes != 0));
            count += sift(lost, &mut losses[count..]).len();
        }
        self.set_alarm();
        count
    }

    /// Writes a row's distances. Returns the points, just `cornered` or waiting, whose time is up.
    #[inline(always)]
    fn time(&mut self, rank: usize, won: Points, cornered: Points, plies: u16) -> Points {
        let first = rank * self.setting.rules.board().size();
        each(won).for_each(|fox| self.plot.cells.raise(first + fox, plies));
        let (mut waiting, mut alarm) = (self.plot.rows[rank].waiting, self.plot.alarms[rank]);
        let due = cornered | select_unpredictable(alarm == plies, waiting, 0);
        waiting &= !due;
        alarm = select_unpredictable(alarm == plies, NO_ALARM, alarm);
        for fox in each(due) {
            let delay = self.plot.delays.get(first + fox);
            waiting |= Points::from(delay > plies) << fox;
            alarm = alarm.min(select_unpredictable(delay > plies, delay, NO_ALARM));
        }
        (self.plot.rows[rank].waiting, self.plot.alarms[rank]) = (waiting, alarm);
        due & !waiting
    }

    pub fn count_into(&self, totals: &mut Totals) {
        let positions = self.positions();
        let roaming: u64 =
            self.plot.rows.iter().map(|row| u64::from(row.roaming.count_ones())).sum();
        totals.wins_geese_to_move += self.block.weight * (positions - self.open);
        totals.wins_fox_to_move += self.block.weight * (positions - self.escapes - roaming);
    }

    /// Without distances, every win is written as 1.
    pub fn into_cells(mut self) -> Strip<'a> {
        let board = self.setting.rules.board();
        if self.setting.detail == Detail::Wins {
            for (rank, &tail) in self.tails().iter().enumerate() {
                let won = self.plot.rows[rank].closed & board.points() & !self.flock(tail);
                each(won).for_each(|fox| self.plot.cells.raise(rank * board.size() + fox, 1));
            }
        }
        self.plot.cells
    }

    fn set_alarm(&mut self) {
        self.alarm = self.plot.alarms.iter().copied().min().unwrap_or(NO_ALARM);
    }

    fn tails(&self) -> &'a [u64] {
        &self.setting.layout.tails[self.block.geese_in_tail]
    }

    fn flock(&self, tail: u64) -> Points {
        self.block.head | self.setting.layout.to_points.of(tail)
    }

    fn positions(&self) -> u64 {
        let geese = self.block.head.count_ones() as usize + self.block.geese_in_tail;
        (self.tails().len() * (self.setting.rules.board().size() - geese)) as u64
    }
}
