//! SVG's geometry, in the terms that PDF has.

use std::f64::consts::FRAC_PI_2;

use super::pdf::Short;
use crate::output::export::picture::{Element, numbers};

pub type Point = (f64, f64);

/// How far a Bézier curve's handles reach, for a quarter of a unit circle.
const QUARTER: f64 = 0.5523;

#[derive(Clone, Copy)]
pub struct Matrix(pub [f64; 6]);

impl Matrix {
    pub fn apply(self, (x, y): Point) -> Point {
        let [a, b, c, d, e, f] = self.0;
        (a * x + c * y + e, b * x + d * y + f)
    }

    /// `inner` acts first.
    pub fn then(self, inner: [f64; 6]) -> Self {
        let [a, b, c, d, ..] = self.0;
        let [p, q, r, s, x, y] = inner;
        let (e, f) = self.apply((x, y));
        Self([a * p + c * q, b * p + d * q, a * r + c * s, b * r + d * s, e, f])
    }

    /// `list` is the value of a `transform` attribute.
    pub fn transformed(self, list: &str) -> Self {
        let calls = list.split(')').filter_map(|call| call.split_once('('));
        calls.fold(self, |matrix, (name, arguments)| match (name.trim(), &numbers(arguments)[..]) {
            ("translate", &[x]) => matrix.then([1.0, 0.0, 0.0, 1.0, x, 0.0]),
            ("translate", &[x, y]) => matrix.then([1.0, 0.0, 0.0, 1.0, x, y]),
            ("scale", &[x, y] | &[x @ y]) => matrix.then([x, 0.0, 0.0, y, 0.0, 0.0]),
            ("matrix", &[a, b, c, d, e, f]) => matrix.then([a, b, c, d, e, f]),
            ("rotate", &[degrees]) => {
                let (sin, cos) = degrees.to_radians().sin_cos();
                matrix.then([cos, sin, -sin, cos, 0.0, 0.0])
            }
            _ => matrix,
        })
    }

    pub fn scale(self) -> f64 {
        self.0[0].hypot(self.0[1])
    }

    pub fn degrees(self) -> f64 {
        self.0[1].atan2(self.0[0]).to_degrees()
    }
}

/// The operators that trace a shape. Empty if the element is none.
pub fn trace(element: &Element, matrix: Matrix) -> String {
    let mut pen = Pen { out: String::new(), matrix, at: (0.0, 0.0), start: (0.0, 0.0) };
    let points = element.get("points").unwrap_or_default();
    match &*element.name {
        "path" => pen.follow(element.get("d").unwrap_or_default()),
        "polyline" => pen.follow(&format!("M{points}")),
        "polygon" => pen.follow(&format!("M{points}z")),
        "circle" => {
            let [x, y, radius] = ["cx", "cy", "r"].map(|name| element.number(name));
            pen.rounded((x, y), (x, y), radius);
        }
        "rect" => {
            let [x, y, width, height, radius] =
                ["x", "y", "width", "height", "rx"].map(|name| element.number(name));
            let radius = radius.min(width / 2.0).min(height / 2.0);
            pen.rounded(
                (x + radius, y + radius),
                (x + width - radius, y + height - radius),
                radius,
            );
        }
        _ => {}
    }
    pen.out
}

struct Pen {
    out: String,
    matrix: Matrix,
    at: Point,
    start: Point,
}

impl Pen {
    fn put(&mut self, points: &[Point], operator: &str) {
        for &point in points {
            let (x, y) = self.matrix.apply(point);
            self.out += &format!("{} {} ", Short(x), Short(y));
            self.at = point;
        }
        self.out.extend([operator, "\n"]);
    }

    fn line(&mut self, to: Point) {
        if to != self.at || !self.out.ends_with("m\n") {
            return self.put(&[to], "l");
        }
        // A marker is a line of no length, and PDF gives a square cap only to one with a direction.
        self.put(&[(to.0 + 0.02 / self.matrix.scale(), to.1)], "l");
        self.at = to;
    }

    /// The box between two centres of its rounded corners.
    fn rounded(&mut self, low: Point, high: Point, radius: f64) {
        let centres = [high, (low.0, high.1), low, (high.0, low.1)];
        for (turn, (x, y)) in (0..).zip(centres) {
            let (sin, cos) = (f64::from(turn) * FRAC_PI_2).sin_cos();
            let at = |out: f64, on: f64| {
                (x + radius * (out * cos - on * sin), y + radius * (out * sin + on * cos))
            };
            self.put(&[at(1.0, 0.0)], if turn == 0 { "m" } else { "l" });
            if radius > 0.0 {
                self.put(&[at(1.0, QUARTER), at(QUARTER, 1.0), at(0.0, 1.0)], "c");
            }
        }
        self.put(&[], "h");
    }

    fn follow(&mut self, data: &str) {
        let letters = data.chars().filter(char::is_ascii_alphabetic);
        let lists = data.split(|c: char| c.is_ascii_alphabetic()).skip(1);
        let mut handle = None;
        for (letter, list) in letters.zip(lists) {
            let command = letter.to_ascii_uppercase();
            let count = match command {
                'H' | 'V' => 1,
                'M' | 'L' | 'T' => 2,
                'Q' | 'S' => 4,
                'C' => 6,
                _ => {
                    self.put(&[], "h");
                    self.at = self.start;
                    continue;
                }
            };
            for (repeat, values) in numbers(list).chunks_exact(count).enumerate() {
                let command = if command == 'M' && repeat > 0 { 'L' } else { command };
                let origin = if letter.is_ascii_lowercase() { self.at } else { (0.0, 0.0) };
                handle = self.step(command, values, origin, handle);
            }
        }
    }

    /// Takes and gives the last handle, which a smooth curve mirrors.
    fn step(
        &mut self,
        command: char,
        values: &[f64],
        origin: Point,
        handle: Option<Point>,
    ) -> Option<Point> {
        let at = self.at;
        let point = |place: usize| (origin.0 + values[2 * place], origin.1 + values[2 * place + 1]);
        let mirrored = handle.map_or(at, |(x, y)| (2.0 * at.0 - x, 2.0 * at.1 - y));
        match command {
            'M' => {
                self.put(&[point(0)], "m");
                self.start = self.at;
            }
            'H' => self.line((origin.0 + values[0], at.1)),
            'V' => self.line((at.0, origin.1 + values[0])),
            'L' => self.line(point(0)),
            'Q' | 'T' => {
                let (handle, end) =
                    if command == 'Q' { (point(0), point(1)) } else { (mirrored, point(0)) };
                let near = |(x, y): Point| ((x + 2.0 * handle.0) / 3.0, (y + 2.0 * handle.1) / 3.0);
                self.put(&[near(at), near(end), end], "c");
                return Some(handle);
            }
            _ => {
                let points = match command {
                    'C' => [point(0), point(1), point(2)],
                    _ => [mirrored, point(0), point(1)],
                };
                self.put(&points, "c");
                return Some(points[1]);
            }
        }
        None
    }
}
