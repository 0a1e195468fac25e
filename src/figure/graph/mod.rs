//! Nodes and edges.

mod layers;
mod loops;

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use super::drawing::Shape;
use super::svg::{counted, listed, text_width};
use super::{Colour, Drawing, Paint, Point, Style};
use crate::base::fault::{Fault, Result, bail};

const TEXT_SIZE: f64 = 0.34;
const LABEL_SIZE: f64 = 0.3;
const NODE_HEIGHT: f64 = 0.74;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub label: String,
    pub colour: Option<Colour>,
    /// Shown small, in place of the label.
    pub drawing: Option<Drawing>,
}

/// `from` and `to` are indices of nodes.
#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<String>,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug, Default)]
pub enum Layout {
    /// In rows, with edges running down where they can.
    #[default]
    Layered,
    /// In columns, with edges running right where they can.
    Sideways,
    /// Clockwise from the top.
    Circular,
    /// One point for each node.
    Given(Vec<Point>),
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub directed: bool,
    pub layout: Layout,
}

/// Where the nodes stand, and the points that each edge passes on its way.
struct Placement {
    centres: Vec<Point>,
    bends: Vec<Vec<Point>>,
}

impl Graph {
    /// Refuses a graph too large to be read, so that a caller can stop gathering it.
    pub fn admit(nodes: usize, edges: usize) -> Result<()> {
        if nodes > 1_000 || edges > 5_000 {
            return Err(Fault::new("a drawn graph may have at most 1,000 nodes and 5,000 edges")
                .help("draw a smaller game, or a part of this one"));
        }
        Ok(())
    }

    pub fn drawing(&self) -> Result<Drawing> {
        let count = self.nodes.len();
        Self::admit(count, self.edges.len())?;
        if count == 0 {
            bail!("this graph has no nodes");
        }
        if self.edges.iter().any(|edge| edge.from >= count || edge.to >= count) {
            bail!("an edge of this graph ends at no node");
        }
        let sizes: Vec<Point> = self.nodes.iter().map(Node::size).collect();
        let room = self.label_room();
        let padded: Vec<Point> = sizes.iter().map(|size| (size.0 + room, size.1 + room)).collect();
        let spread = self.spread(&padded);
        let placement = self.place(&padded, spread)?;

        let mut drawing = Drawing::default();
        let mut labels = Drawing::default();
        let pairs: BTreeSet<_> = self.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        for (index, edge) in self.edges.iter().enumerate() {
            let is_returned = self.directed && pairs.contains(&(edge.to, edge.from));
            let points = self.route(index, is_returned, &placement, &sizes);
            if let Some(label) = &edge.label {
                let style = Style::solid(edge.colour.unwrap_or(Colour::Ink)).class("haloed");
                labels.add_text(label, middle_of(&points), LABEL_SIZE, style);
            }
            let style = match edge.colour {
                Some(colour) => Style::line(colour),
                None => Style::line(Colour::Grey).class("edge"),
            };
            drawing.add(
                Shape::Path { points, smooth: true, head: self.directed },
                (0.0, 0.0),
                style,
            );
        }
        for ((node, &centre), &size) in self.nodes.iter().zip(&placement.centres).zip(&sizes) {
            drawing = drawing.overlay(&node.drawing_at(centre, size))?;
        }
        drawing.add_all(labels);
        Ok(drawing.scaled(1.0 / spread).described(self.alt()))
    }

    /// How much longer the edges must be, for their labels not to hide their heads.
    fn label_room(&self) -> f64 {
        let labels = self.edges.iter().filter_map(|edge| edge.label.as_deref());
        labels.map(|label| text_width(label) * LABEL_SIZE + 0.2).fold(0.0, f64::max).min(1.5)
    }

    /// Given points may be in any unit. The graph is drawn with them this many times as far apart,
    /// to suit the size of its nodes, and then scaled back.
    fn spread(&self, sizes: &[Point]) -> f64 {
        let Layout::Given(points) = &self.layout else { return 1.0 };
        let widest = sizes.iter().map(|size| size.0.max(size.1)).fold(0.0, f64::max);
        let gaps = points
            .iter()
            .enumerate()
            .flat_map(|(index, a)| points[..index].iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1)));
        let nearest = gaps.filter(|&gap| gap > 1e-9).reduce(f64::min);
        nearest.map_or(1.0, |gap| gap.clamp(widest + 0.6, widest + 2.0) / gap)
    }

    fn place(&self, sizes: &[Point], spread: f64) -> Result<Placement> {
        let centres = match &self.layout {
            Layout::Layered => return layers::place(self, sizes),
            Layout::Sideways => {
                let turned: Vec<_> = sizes.iter().map(|&(width, height)| (height, width)).collect();
                let mut placement = layers::place(self, &turned)?;
                let points =
                    placement.centres.iter_mut().chain(placement.bends.iter_mut().flatten());
                points.for_each(|point| *point = (-point.1, -point.0));
                return Ok(placement);
            }
            Layout::Circular => {
                let count = sizes.len() as f64;
                let room = sizes.iter().map(|size| size.0.max(size.1)).fold(0.0, f64::max) + 0.8;
                let radius = room / (2.0 * (TAU / 2.0 / count.max(2.0)).sin());
                let angles = (0..sizes.len()).map(|index| TAU * index as f64 / count);
                angles.map(|angle| (radius * angle.sin(), radius * angle.cos())).collect()
            }
            Layout::Given(points) if points.len() == sizes.len() => {
                points.iter().map(|(x, y)| (x * spread, y * spread)).collect()
            }
            Layout::Given(points) => bail!("{} nodes have {} places", sizes.len(), points.len()),
        };
        Ok(Placement { centres, bends: vec![Vec::new(); self.edges.len()] })
    }

    /// The control points of an edge, from border to border.
    fn route(
        &self,
        index: usize,
        is_returned: bool,
        placed: &Placement,
        sizes: &[Point],
    ) -> Vec<Point> {
        let Edge { from, to, .. } = self.edges[index];
        let (start, end) = (placed.centres[from], placed.centres[to]);
        let mut bends = placed.bends[index].clone();
        if from == to {
            bends = loops::bends(from, &placed.centres, sizes, &self.lines(placed));
        } else if bends.is_empty() && is_returned {
            // Each of the two bows to its own left.
            let (dx, dy) = (end.0 - start.0, end.1 - start.1);
            let bow = 0.32 / dx.hypot(dy).max(0.32);
            bends.push((start.0 + dx / 2.0 - dy * bow, start.1 + dy / 2.0 + dx * bow));
        }
        let first = self.nodes[from].border(start, sizes[from], *bends.first().unwrap_or(&end));
        let last = self.nodes[to].border(end, sizes[to], *bends.last().unwrap_or(&start));
        [first].into_iter().chain(bends).chain([last]).collect()
    }

    /// The straight pieces that the edges roughly follow.
    fn lines(&self, placed: &Placement) -> Vec<[Point; 2]> {
        let mut lines = Vec::new();
        for (edge, bends) in self.edges.iter().zip(&placed.bends) {
            let points = [&[placed.centres[edge.from]], &bends[..], &[placed.centres[edge.to]]];
            lines.extend(points.concat().array_windows());
        }
        lines
    }

    fn alt(&self) -> String {
        let nodes = counted(self.nodes.len(), "node", "nodes");
        let edges = counted(self.edges.len(), "edge", "edges");
        let name = |node: usize| super::label::plain(&self.nodes[node].label);
        if self.edges.is_empty() || self.nodes.iter().any(|node| node.label.is_empty()) {
            return format!("A graph of {nodes} and {edges}.");
        }
        let list =
            self.edges.iter().map(|edge| format!("{} to {}", name(edge.from), name(edge.to)));
        format!("A graph of {nodes} and {edges}: {}.", listed(list))
    }
}

impl Node {
    const SHRINK: f64 = 0.7;

    fn size(&self) -> Point {
        match &self.drawing {
            Some(drawing) => {
                let (width, height) = drawing.bounds().size();
                (width * Self::SHRINK + 0.3, height * Self::SHRINK + 0.3)
            }
            None if self.label.is_empty() => (0.4, 0.4),
            None => ((text_width(&self.label) * TEXT_SIZE + 0.32).max(NODE_HEIGHT), NODE_HEIGHT),
        }
    }

    fn rounding(&self, size: Point) -> f64 {
        if self.drawing.is_some() { 0.15 } else { size.1 / 2.0 }
    }

    fn drawing_at(&self, centre: Point, size: Point) -> Drawing {
        let mut drawing = Drawing::default();
        let style = match self.colour {
            Some(colour) => Style::new(colour, Paint::Tint).class("node"),
            None => Style::new(Colour::Grey, Paint::Tint).class("node bare"),
        };
        drawing.add(Shape::Box { size, rounding: self.rounding(size) }, centre, style);
        if let Some(inner) = &self.drawing {
            let (x, y) = inner.bounds().centre();
            drawing.add_all(inner.clone().shifted((-x, -y)).scaled(Self::SHRINK).shifted(centre));
        } else if !self.label.is_empty() {
            drawing.add_text(&self.label, centre, TEXT_SIZE, Style::solid(Colour::Ink));
        }
        drawing
    }

    /// Where the line from the centre to `target` leaves the node, found by bisection.
    fn border(&self, centre: Point, size: Point, target: Point) -> Point {
        let rounding = self.rounding(size);
        let (dx, dy) = (target.0 - centre.0, target.1 - centre.1);
        let (mut inside, mut outside) = (0.0, 1.0);
        for _ in 0..24 {
            let share: f64 = (inside + outside) / 2.0;
            let across = ((dx * share).abs() - size.0 / 2.0 + rounding).max(0.0);
            let up = ((dy * share).abs() - size.1 / 2.0 + rounding).max(0.0);
            if across.hypot(up) < rounding + 0.04 { inside = share } else { outside = share }
        }
        (centre.0 + dx * inside, centre.1 + dy * inside)
    }
}

/// The point half way along the curve that `points` control.
fn middle_of(points: &[Point]) -> Point {
    let mean = |a: Point, b: Point| ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
    let half = points.len() / 2;
    if points.len().is_multiple_of(2) {
        mean(points[half - 1], points[half])
    } else {
        mean(points[half], mean(points[half - 1], points[half + 1]))
    }
}
