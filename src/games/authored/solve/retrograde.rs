//! Wins, losses and draws by retrograde analysis: results spread backwards, nearest first.

use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::graph::{Ending, Id, Region, Rules, Standing, Table};

/// The news, for position `to`, that one of its moves leads to a decided position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct News {
    distance: u32,
    is_loss: bool,
    to: Id,
}

/// What is known of a region, with its positions numbered from zero.
#[derive(Default)]
struct Analysis {
    /// `Draw` until decided.
    labels: Vec<Standing>,
    /// How many moves of each position are not yet known to let the opponent win.
    hopes: Vec<u32>,
    /// News from positions that earlier questions solved.
    from_outside: Vec<News>,
    /// Decided positions, in order of distance.
    decided: Vec<Id>,
}

/// Labels the table's region.
pub fn solve<R: Rules>(table: &Table<R, Standing>) -> Result<Vec<Standing>> {
    let mut analysis = Analysis::default();
    (0..table.region().size()).for_each(|at| analysis.take_in(table.region(), at, table.labels()));
    analysis.spread(table.region())
}

impl Analysis {
    fn take_in(&mut self, region: &Region, at: usize, known: &[Standing]) {
        let id = at as Id;
        let moves = region.moves(at);
        let stuck = if region.is_misere { Ending::Win } else { Ending::Loss };
        let label = match region.outcome(at).or(moves.is_empty().then_some(stuck)) {
            Some(Ending::Win) => Standing::Win(0),
            Some(Ending::Loss) => Standing::Loss(0),
            Some(Ending::Draw) | None => Standing::Draw,
        };
        if label != Standing::Draw {
            self.decided.push(id);
        }

        // Of the moves that leave the region, only the best loss and the slowest win matter.
        let (mut degree, mut can_hold) = (0, false);
        let (mut quickest, mut slowest) = (u32::MAX, None);
        for &next in moves {
            match known.get(next as usize) {
                Some(&Standing::Loss(distance)) => quickest = quickest.min(distance),
                Some(&Standing::Win(distance)) => slowest = slowest.max(Some(distance)),
                Some(Standing::Draw) => can_hold = true,
                None => degree += 1,
            }
        }
        if quickest != u32::MAX {
            self.from_outside.push(News { distance: quickest, is_loss: true, to: id });
            can_hold = true;
        }
        self.from_outside.extend(slowest.map(|distance| News { distance, is_loss: false, to: id }));
        self.labels.push(label);
        self.hopes.push(degree + u32::from(can_hold) + u32::from(slowest.is_some()));
    }

    fn spread(mut self, region: &Region) -> Result<Vec<Standing>> {
        let (starts, sources) = reverse_moves(region)?;
        let mut from_outside = std::mem::take(&mut self.from_outside);
        from_outside.sort_unstable();
        let mut from_outside = from_outside.into_iter().peekable();
        let mut told = 0;
        loop {
            let inside = self.decided.get(told).map(|&id| match self.labels[id as usize] {
                Standing::Loss(distance) => (id as usize, distance, true),
                Standing::Win(distance) => (id as usize, distance, false),
                Standing::Draw => unreachable!("a decided position is no draw"),
            });
            let is_due = |news: &News| inside.is_none_or(|(_, next, _)| news.distance <= next);
            if let Some(news) = from_outside.next_if(is_due) {
                self.tell(news);
            } else if let Some((id, distance, is_loss)) = inside {
                told += 1;
                for &to in &sources[starts[id]..starts[id + 1]] {
                    self.tell(News { distance, is_loss, to });
                }
            } else {
                return Ok(self.labels);
            }
        }
    }

    fn tell(&mut self, News { distance, is_loss, to }: News) {
        let (label, hopes) = (&mut self.labels[to as usize], &mut self.hopes[to as usize]);
        if *label != Standing::Draw {
            return;
        }
        *hopes -= 1;
        if is_loss || *hopes == 0 {
            *label =
                if is_loss { Standing::Win(distance + 1) } else { Standing::Loss(distance + 1) };
            self.decided.push(to);
        }
    }
}

/// A counting sort: the positions that move to `id` are `sources[starts[id]..starts[id + 1]]`.
fn reverse_moves(region: &Region) -> Result<(Vec<usize>, Vec<Id>)> {
    let inner = |at: usize| {
        region.moves(at).iter().filter_map(|&id| (id as usize).checked_sub(region.first))
    };
    let mut starts = vec![0; region.size() + 1];
    (0..region.size()).flat_map(inner).for_each(|target| starts[target] += 1);
    for id in 1..starts.len() {
        starts[id] += starts[id - 1];
    }
    meter::allocate(starts[region.size()], size_of::<Id>())?;
    let mut sources = vec![0; starts[region.size()]];
    for source in 0..region.size() {
        for target in inner(source) {
            starts[target] -= 1;
            sources[starts[target]] = source as Id;
        }
    }
    Ok((starts, sources))
}
