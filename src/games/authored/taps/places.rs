//! The places of a game's board, found from the pictures of all its positions.

use rustc_hash::FxHashMap;

use crate::base::fault::Result;
use crate::base::meter;
use crate::figure::{Bounds, Mark, MarkKind, Marks, Point, Stack};

/// Lengths that differ by less than this are the same.
pub const HAIR: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlaceKind {
    Cell,
    Chip,
    /// Where some shape of a drawing stands.
    Spot,
}

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub kind: PlaceKind,
    pub bounds: Bounds,
}

/// One position's picture. Its marks are numbers, in increasing order.
pub struct Scene {
    pub marks: Vec<usize>,
    pub stacks: Vec<Stack>,
}

/// A mark that a move took from a place, or put there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub place: usize,
    pub kind: MarkKind,
    pub look: u64,
    pub is_gain: bool,
}

type Key = (i64, i64);

pub fn key((x, y): Point) -> Key {
    ((x / HAIR).round() as i64, (y / HAIR).round() as i64)
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn contains(bounds: Bounds, (x, y): Point) -> bool {
    (bounds.low.0 - HAIR..=bounds.high.0 + HAIR).contains(&x)
        && (bounds.low.1 - HAIR..=bounds.high.1 + HAIR).contains(&y)
}

#[derive(Default)]
pub struct Places {
    pub all: Vec<Place>,
    numbers: FxHashMap<(PlaceKind, Key), usize>,
    cells: Vec<usize>,
    marks: Vec<Mark>,
    mark_numbers: FxHashMap<(u64, Key), usize>,
    /// The places of each mark that has been asked about.
    homes: FxHashMap<usize, Vec<usize>>,
}

impl Places {
    /// Every scene must be made before a place is asked for.
    pub fn scene(&mut self, Marks { all, stacks }: Marks) -> Result<Scene> {
        meter::spend(all.len())?;
        let mut marks = Vec::from_iter(all.into_iter().map(|mark| self.number(mark)));
        marks.sort_unstable();
        marks.dedup();
        Ok(Scene { marks, stacks })
    }

    fn number(&mut self, mark: Mark) -> usize {
        let identity = (mark.look, key(mark.bounds.centre()));
        let number = *self.mark_numbers.entry(identity).or_insert(self.marks.len());
        if number == self.marks.len() {
            if matches!(mark.kind, MarkKind::ColouredCell | MarkKind::PlainCell) {
                let known = self.all.len();
                let cell = self.place(PlaceKind::Cell, mark.bounds);
                self.cells.extend((cell == known).then_some(cell));
                self.homes.insert(number, vec![cell]);
            }
            self.marks.push(mark);
        }
        number
    }

    /// Whatever shares a centre is one place, large enough for all of it.
    fn place(&mut self, kind: PlaceKind, bounds: Bounds) -> usize {
        let number = *self.numbers.entry((kind, key(bounds.centre()))).or_insert(self.all.len());
        match self.all.get_mut(number) {
            Some(place) => place.bounds = place.bounds.join(bounds),
            None => self.all.push(Place { kind, bounds }),
        }
        number
    }

    pub fn centre(&self, place: usize) -> Point {
        self.all[place].bounds.centre()
    }

    /// The chip that has `below` others under it.
    pub fn chip(&mut self, Stack { lowest, .. }: Stack, below: u64) -> usize {
        let ((x, y), (width, height)) = (lowest.centre(), lowest.size());
        let centre = (x, y + below as f64 * height);
        self.place(PlaceKind::Chip, Bounds::around(centre, (width / 2.0, height / 2.0)))
    }

    fn cell_at(&self, point: Point) -> Option<usize> {
        let away = |&cell: &usize| distance(self.centre(cell), point);
        let cells = self.cells.iter().filter(|&&cell| contains(self.all[cell].bounds, point));
        cells.copied().min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    /// The cells that a mark covers, or the one that it lies in, or else a place of its own.
    fn home(&mut self, mark: usize) -> Result<&[usize]> {
        if !self.homes.contains_key(&mark) {
            meter::spend(self.cells.len())?;
            let bounds = self.marks[mark].bounds;
            let cells = self.cells.iter().copied();
            let mut home =
                Vec::from_iter(cells.filter(|&cell| contains(bounds, self.centre(cell))));
            if home.is_empty() {
                let cell = self.cell_at(bounds.centre());
                home.push(cell.unwrap_or_else(|| self.place(PlaceKind::Spot, bounds)));
            }
            self.homes.insert(mark, home);
        }
        Ok(&self.homes[&mark])
    }

    pub fn changes(&mut self, before: &Scene, after: &Scene) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (scene, other, is_gain) in [(before, after, false), (after, before, true)] {
            let mut others = other.marks.iter().peekable();
            for &mark in &scene.marks {
                while others.next_if(|&&other| other < mark).is_some() {}
                if others.peek() != Some(&&mark) {
                    let Mark { kind, look, .. } = self.marks[mark];
                    let home = self.home(mark)?;
                    changes.extend(home.iter().map(|&place| Change { place, kind, look, is_gain }));
                }
            }
        }
        meter::spend(changes.len())?;
        Ok(changes)
    }

    /// Whether a point is among the scene's marks, or close by.
    pub fn shows(&self, scene: &Scene, point: Point) -> bool {
        let whole = scene.marks.iter().map(|&mark| self.marks[mark].bounds).reduce(Bounds::join);
        whole.is_some_and(|Bounds { low, high }| {
            let margin = (0.25, 0.25);
            contains(Bounds::around(low, margin).join(Bounds::around(high, margin)), point)
        })
    }

    /// The place that an author means by a point.
    pub fn at(&mut self, scene: &Scene, point: Point) -> usize {
        if let Some(cell) = self.cell_at(point) {
            return cell;
        }
        let is_under = |stack: &&Stack| contains(stack.lowest, (point.0, stack.lowest.low.1));
        if let Some(&stack) = scene.stacks.iter().find(is_under) {
            let below = (point.1 - stack.lowest.low.1) / stack.lowest.size().1;
            return self.chip(stack, below as u64);
        }
        let marks = scene.marks.iter().map(|&mark| &self.marks[mark]);
        let shapes = marks.filter(|mark| mark.kind <= MarkKind::Hollow).map(|mark| mark.bounds);
        let shape = shapes
            .filter(|bounds| distance(bounds.centre(), point) < bounds.size().1 / 4.0)
            .min_by(|a, b| a.size().1.total_cmp(&b.size().1));
        self.place(PlaceKind::Spot, shape.unwrap_or(Bounds::around(point, (0.0, 0.0))))
    }

    /// Where a text is written. A cell's own text comes before the numbers round a grid.
    pub fn written(&self, scene: &Scene, text: &str) -> Vec<Point> {
        let marks = scene.marks.iter().map(|&mark| &self.marks[mark]);
        let found = marks.filter(|mark| mark.text.as_deref() == Some(text));
        let (inside, outside): (Vec<_>, _) = found
            .map(|mark| mark.bounds.centre())
            .partition(|&point| self.cell_at(point).is_some());
        if inside.is_empty() { outside } else { inside }
    }
}
