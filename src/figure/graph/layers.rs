//! Sugiyama's layout: rank the nodes, thread long edges through the rows between, order each row
//! by its neighbours' mean place, then let the rows settle.

use std::collections::VecDeque;

use super::{Graph, Placement};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::figure::Point;

const MAX_SLOTS: usize = 50_000;
const SWEEPS: usize = 12;
const GAP: f64 = 0.36;

/// A node, or a long edge's way through a row.
#[derive(Default)]
struct Slot {
    rank: usize,
    width: f64,
    x: f64,
    above: Vec<usize>,
    below: Vec<usize>,
    /// Neighbours in its own row.
    level: Vec<usize>,
}

pub fn place(graph: &Graph, sizes: &[Point]) -> Result<Placement> {
    let ranks = longest_paths(graph).unwrap_or_else(|| shortest_paths(graph));
    let slot = |rank, width| Slot { rank, width, ..Slot::default() };
    let mut slots: Vec<Slot> =
        ranks.iter().zip(sizes).map(|(&rank, size)| slot(rank, size.0)).collect();

    let mut ways = Vec::new();
    for edge in &graph.edges {
        let is_upward = ranks[edge.from] > ranks[edge.to];
        let (top, bottom) = if is_upward { (edge.to, edge.from) } else { (edge.from, edge.to) };
        let first = slots.len();
        slots.extend((ranks[top] + 1..ranks[bottom]).map(|rank| slot(rank, 0.0)));
        if slots.len() > MAX_SLOTS {
            return Err(Fault::new("this graph has too many long edges to draw in layers")
                .help("try `layout=\"circular\"`, or draw a part of it"));
        }
        let mut way: Vec<usize> = (first..slots.len()).collect();
        if ranks[top] < ranks[bottom] {
            let chain: Vec<usize> = [top].into_iter().chain(way.clone()).chain([bottom]).collect();
            for link in chain.windows(2) {
                slots[link[0]].below.push(link[1]);
                slots[link[1]].above.push(link[0]);
            }
        } else if top != bottom {
            slots[top].level.push(bottom);
            slots[bottom].level.push(top);
        }
        if is_upward {
            way.reverse();
        }
        ways.push(way);
    }
    meter::spend(slots.len() * SWEEPS * 8)?;

    let mut rows = vec![Vec::new(); ranks.iter().max().map_or(0, |last| last + 1)];
    slots.iter().enumerate().for_each(|(index, slot)| rows[slot.rank].push(index));
    arrange(&mut rows, &mut slots);

    let levels = levels(&rows, &slots, sizes);
    let point = |&index: &usize| (slots[index].x, levels[slots[index].rank].0);
    let centres: Vec<Point> = (0..sizes.len()).map(|index| point(&index)).collect();
    let bends = graph.edges.iter().zip(&ways).map(|(edge, way)| {
        let (from, to) = (centres[edge.from], centres[edge.to]);
        let is_between = |&other: &usize| (slots[other].x - from.0) * (slots[other].x - to.0) < 0.0;
        let rank = ranks[edge.from];
        if rank == ranks[edge.to] && rows[rank].iter().any(is_between) {
            // Within a row, an edge arches over the nodes in its way, or under them going back.
            let lift = (sizes[edge.from].1 / 2.0 + 0.45).copysign(to.0 - from.0);
            let over = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + lift);
            return vec![over(0.25), over(0.75)];
        }
        // Two points in its first and last rows hold the curve clear of the nodes beside it.
        let lane = |(step, index): (usize, &usize)| {
            let ((x, y), height) = (point(index), levels[slots[*index].rank].1);
            let half = (height / 2.0).copysign(from.1 - to.1);
            let is_end = step == 0 || step + 1 == way.len();
            if is_end { vec![(x, y + half), (x, y - half)] } else { vec![(x, y)] }
        };
        way.iter().enumerate().flat_map(lane).collect()
    });
    Ok(Placement { bends: bends.collect(), centres })
}

/// Each node's edges, less those that close a cycle in a depth-first search.
fn forward_edges(graph: &Graph) -> Vec<Vec<usize>> {
    let count = graph.nodes.len();
    let (mut unexplored, mut forward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    graph.edges.iter().rev().for_each(|edge| unexplored[edge.from].push(edge.to));
    let (mut is_seen, mut is_on_trail) = (vec![false; count], vec![false; count]);
    for root in 0..count {
        let mut trail = if is_seen[root] { Vec::new() } else { vec![root] };
        while let Some(&node) = trail.last() {
            (is_seen[node], is_on_trail[node]) = (true, true);
            match unexplored[node].pop() {
                Some(to) if is_on_trail[to] => {}
                Some(to) => {
                    forward[node].push(to);
                    trail.extend((!is_seen[to]).then_some(to));
                }
                None => {
                    is_on_trail[node] = false;
                    trail.pop();
                }
            }
        }
    }
    forward
}

/// Ranks under which every edge runs down but for one in each cycle. With many cycles that would
/// string the nodes out in a line, so there are none.
fn longest_paths(graph: &Graph) -> Option<Vec<usize>> {
    let (count, next) = (graph.nodes.len(), forward_edges(graph));
    let links = graph.edges.iter().filter(|edge| edge.from != edge.to).count();
    let closing = links - next.iter().map(Vec::len).sum::<usize>();
    if !graph.directed || (closing > 0 && links > count + 2) {
        return None;
    }
    let mut waiting = vec![0; count];
    next.iter().flatten().for_each(|&to| waiting[to] += 1);
    let arrivals = waiting.clone();
    let mut order: Vec<usize> = (0..count).filter(|&node| waiting[node] == 0).collect();
    let mut ranks = vec![0_usize; count];
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        done += 1;
        for &to in &next[node] {
            ranks[to] = ranks[to].max(ranks[node] + 1);
            waiting[to] -= 1;
            if waiting[to] == 0 {
                order.push(to);
            }
        }
    }
    // A node with more edges out than in is drawn down to the nearest node it leads to.

    for &node in order.iter().rev().filter(|&&node| next[node].len() > arrivals[node]) {
        let lowest = next[node].iter().map(|&to| ranks[to]).min().unwrap_or(0);
        ranks[node] = ranks[node].max(lowest.saturating_sub(1));
    }
    Some(ranks)
}

/// Ranks by distance from the nodes that nothing leads to, or else from the first node.
fn shortest_paths(graph: &Graph) -> Vec<usize> {
    let count = graph.nodes.len();
    let (mut next, mut is_root) = (vec![Vec::new(); count], vec![graph.directed; count]);
    for edge in &graph.edges {
        next[edge.from].push(edge.to);
        is_root[edge.to] = false;
        if !graph.directed {
            next[edge.to].push(edge.from);
        }
    }
    let mut ranks: Vec<_> = is_root.iter().map(|&is_root| is_root.then_some(0)).collect();
    let mut queue: VecDeque<usize> = (0..count).filter(|&node| is_root[node]).collect();
    loop {
        while let Some(node) = queue.pop_front() {
            for &to in &next[node] {
                if ranks[to].is_none() {
                    ranks[to] = ranks[node].map(|rank| rank + 1);
                    queue.push_back(to);
                }
            }
        }
        let Some(unseen) = ranks.iter().position(Option::is_none) else { break };
        ranks[unseen] = Some(0);
        queue.push_back(unseen);
    }
    ranks.into_iter().flatten().collect()
}

fn arrange(rows: &mut [Vec<usize>], slots: &mut [Slot]) {
    rows.iter().for_each(|row| settle(row, &vec![0.0; row.len()], slots));
    for sweep in 0..2 * SWEEPS {
        let (is_downward, is_ordering) = (sweep % 2 == 0, sweep < SWEEPS);
        for step in 0..rows.len() {
            let rank = if is_downward { step } else { rows.len() - 1 - step };
            let wish = |&index: &usize| {
                let slot = &slots[index];
                let above = slot.above.iter().filter(|_| is_downward || !is_ordering);
                let below = slot.below.iter().filter(|_| !is_downward || !is_ordering);
                let add = |(sum, count), &other: &usize| (sum + slots[other].x, count + 1.0);
                let (sum, count) = above.chain(below).fold((0.0, 0.0), add);
                match (is_ordering, count > 0.0) {
                    (true, true) => {
                        // Of two children of one node, each takes the side that it has ties to.
                        let (beside, ties) = slot.level.iter().fold((0.0, 0.0), add);
                        (sum + beside * 0.05) / (count + ties * 0.05)
                    }
                    (true, false) => slot.x,
                    // A slight pull to the middle keeps unconnected parts from drifting off.
                    (false, _) => sum / (count + 0.02),
                }
            };
            if is_ordering {
                rows[rank].sort_by(|a, b| wish(a).total_cmp(&wish(b)));
            }
            let wishes: Vec<f64> = rows[rank].iter().map(wish).collect();
            settle(&rows[rank], &wishes, slots);
        }
    }
}

/// Puts a row as near its wishes as order and spacing allow, by pooling adjacent violators.
fn settle(row: &[usize], wishes: &[f64], slots: &mut [Slot]) {
    let mut edge = 0.0;
    let packed = row.iter().map(|&index| {
        edge += slots[index].width + GAP;
        edge - slots[index].width / 2.0
    });
    let packed: Vec<f64> = packed.collect();
    // Each pool is a run of slots that touch: the sum of their wished shifts, and their number.
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (wish, packed) in wishes.iter().zip(&packed) {
        let mut pool = (wish - packed, 1);
        while let Some(left) = pools.pop_if(|left| left.0 / left.1 as f64 > pool.0 / pool.1 as f64)
        {
            pool = (left.0 + pool.0, left.1 + pool.1);
        }
        pools.push(pool);
    }
    let shifts =
        pools.iter().flat_map(|&(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    for ((&index, packed), shift) in row.iter().zip(packed).zip(shifts) {
        slots[index].x = packed + shift;
    }
}

/// The level and height of each row. Rows joined by slanting edges stand further apart.
fn levels(rows: &[Vec<usize>], slots: &[Slot], sizes: &[Point]) -> Vec<(f64, f64)> {
    let mut top = 0.0;
    let level = |row: &Vec<usize>| {
        let height = row.iter().filter_map(|&index| sizes.get(index)).map(|size| size.1);
        let height = height.fold(0.0, f64::max);
        let reaches = row.iter().flat_map(|&index| {
            slots[index].below.iter().map(move |&other| (slots[other].x - slots[index].x).abs())
        });
        let level = top - height / 2.0;
        top -= height + (reaches.fold(0.0, f64::max) / 4.0).clamp(0.7, 2.5);
        (level, height)
    };
    rows.iter().map(level).collect()
}
