//! A board of up to 64 points, read from a drawing, and sets of its points.

use serde::{Deserialize, Serialize};

/// Points are numbered from 0, in reading order.
pub type Point = usize;

/// A set of points, one bit for each.
pub type Points = u64;

pub const MOST_POINTS: usize = Points::BITS as usize;

/// The points of a set, in rising order.
#[inline]
pub fn each(mut set: Points) -> impl Iterator<Item = Point> + Clone {
    std::iter::from_fn(move || {
        let point = (set != 0).then_some(set.trailing_zeros() as Point);
        set &= set.wrapping_sub(1);
        point
    })
}

#[inline]
pub fn contains(set: Points, point: Point) -> bool {
    set >> point & 1 == 1
}

/// The sets of `members` among the lowest `bits` bits, in rising order (Gosper's method).
pub fn subsets(bits: usize, members: usize) -> impl Iterator<Item = Points> + use<> {
    let first = (members <= bits).then(|| (1u128 << members) - 1);
    let next = move |&set: &u128| {
        let carried = set + (1u128.checked_shl(set.trailing_zeros())?);
        let next = carried | (set ^ carried) >> 2 >> set.trailing_zeros();
        (next >> bits == 0).then_some(next)
    };
    std::iter::successors(first, next).map(|set| set as Points)
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub height: usize,
    pub width: usize,
    /// The row and column of each point.
    cells: Vec<(usize, usize)>,
}

/// The rows of a drawing, less the blank lines around it and the indentation that they share.
pub fn rows_of(drawing: &str) -> Vec<&str> {
    let lines = drawing.trim_end().lines().map(str::trim_end);
    let rows: Vec<_> = lines.skip_while(|line| line.is_empty()).collect();
    let indent = |row: &&str| row.len() - row.trim_start_matches([' ', '\t']).len();
    let shared = rows.iter().filter(|row| !row.is_empty()).map(indent).min().unwrap_or(0);
    rows.iter().map(|row| row.get(shared..).unwrap_or("")).collect()
}

impl Board {
    /// Reads a drawing with `o` for a point and `.` for none.
    pub fn parse(drawing: &str) -> Result<Self, String> {
        let rows = rows_of(drawing);
        let width = rows.first().map_or(0, |row| row.len());
        let mut cells = Vec::new();
        for (row, text) in rows.iter().enumerate() {
            if let Some(stray) = text.chars().find(|mark| !matches!(mark, 'o' | '.')) {
                let name = if stray == ' ' { "a space".into() } else { format!("{stray:?}") };
                return Err(format!("row {} of the board contains {name}", row + 1));
            }
            if text.len() != width {
                let places = if text.len() == 1 { "place" } else { "places" };
                return Err(format!(
                    "the board is ragged: row {} has {} {places}, but row 1 has {width}",
                    row + 1,
                    text.len()
                ));
            }
            cells.extend(
                text.match_indices('o').map(|(column, _)| (row, column)).take(MOST_POINTS + 1),
            );
            if cells.len() > MOST_POINTS {
                let points = drawing.matches('o').count();
                return Err(format!(
                    "the board has {points} points, and the most is {MOST_POINTS}"
                ));
            }
        }
        if cells.is_empty() {
            return Err("the board has no points".into());
        }
        Ok(Self { height: rows.len(), width, cells })
    }

    /// How many points there are.
    #[inline]
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn points(&self) -> Points {
        Points::MAX >> (MOST_POINTS - self.size())
    }

    /// The row and column of a point, from 0 at the top left of the drawing.
    pub fn cell(&self, point: Point) -> (usize, usize) {
        self.cells[point]
    }

    pub fn point_at(&self, cell: (usize, usize)) -> Option<Point> {
        self.cells.binary_search(&cell).ok()
    }

    /// How many ways there are to place this many geese, without the fox.
    pub fn flocks(&self, geese: usize) -> u64 {
        let ways = |ways: u128, placed| {
            ways * self.size().saturating_sub(placed) as u128 / (placed as u128 + 1)
        };
        (0..geese).fold(1, ways) as u64
    }

    /// How many ways there are to place this many geese and the fox.
    pub fn arrangements(&self, geese: usize) -> u128 {
        u128::from(self.flocks(geese)) * self.size().saturating_sub(geese) as u128
    }
}
