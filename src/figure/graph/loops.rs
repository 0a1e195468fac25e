//! Where an edge from a node to itself goes.

use std::f64::consts::FRAC_PI_4;

use crate::figure::Point;

/// A loop's tip needs no more room than this.
const AMPLE: f64 = 0.6;

/// The bends of a loop on the side of a node that is farthest from other nodes and from `lines`.
pub fn bends(node: usize, centres: &[Point], sizes: &[Point], lines: &[[Point; 2]]) -> Vec<Point> {
    let (centre, size) = (centres[node], sizes[node]);
    let towards = |eighths: f64| {
        let (up, across) = (eighths * FRAC_PI_4).sin_cos();
        let reach = size.1 / 2.0;
        let straight = (size.0 / 2.0 - reach) * across.round();
        [(0.36, 0.3), (0.7, 0.0), (0.36, -0.3)].map(|(out, aside)| {
            let x = (reach + out) * across - aside * up;
            (centre.0 + straight + x, centre.1 + (reach + out) * up + aside * across)
        })
    };
    let room = |point: Point| {
        let others = centres.iter().zip(sizes).enumerate().filter(|&(other, _)| other != node);
        let from_nodes = others.map(|(_, (centre, size))| {
            let across = ((point.0 - centre.0).abs() - size.0 / 2.0).max(0.0);
            across.hypot(((point.1 - centre.1).abs() - size.1 / 2.0).max(0.0))
        });
        let from_lines = lines.iter().map(|&line| 0.1 + distance(point, line));
        from_nodes.chain(from_lines).fold(AMPLE, f64::min)
    };
    let sides = [1.0, 2.0, 3.0, 0.0, 4.0, 7.0, 6.0, 5.0].map(towards);
    let rooms = sides.map(|bends| bends.map(room).into_iter().fold(AMPLE, f64::min));
    let best = (0..sides.len()).fold(0, |best, at| if rooms[at] > rooms[best] { at } else { best });
    sides[best].to_vec()
}

fn distance(point: Point, [from, to]: [Point; 2]) -> f64 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let (x, y) = (point.0 - from.0, point.1 - from.1);
    let share = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
    (x - share * dx).hypot(y - share * dy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_keeps_clear_of_a_neighbour_on_any_side() {
        for step in 0..16 {
            let (y, x) = (f64::from(step) * FRAC_PI_4 / 2.0).sin_cos();
            let neighbour = (1.1 * x, 1.1 * y);
            let bends = bends(0, &[(0.0, 0.0), neighbour], &[(0.74, 0.74); 2], &[]);
            assert!(bends.iter().all(|&bend| distance(bend, [neighbour; 2]) > 0.8), "{step}");
        }
    }
}
