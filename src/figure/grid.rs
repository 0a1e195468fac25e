//! Square boards. Cell (x, y) is centred on the point (x, y), with (0, 0) at the bottom left.

use super::drawing::{Board, Shape};
use super::svg::{Short, counted, put};
use super::{Anchor, Colour, Drawing, Style, raster};
use crate::base::fault::{Fault, Result, bail};

/// Up to this many cells a side, the lines between cells are drawn.
const RULED: usize = 80;
/// Past this many cells a side, cells are merged into blocks.
const MAX_BLOCKS: usize = 260;
/// The cells of a larger grid are too small to tap.
const MAX_TAPPED: usize = 2_500;
const MAX_BYTES: usize = 150_000;
const KINDS: usize = Colour::ALL.len() + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Not part of the board.
    Absent,
    Plain,
    Filled(Colour),
}

impl Cell {
    fn kind(self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Plain => 1,
            Self::Filled(colour) => 2 + colour as usize,
        }
    }
}

/// Pieces and arrows are drawings in the same coordinates, to be laid over the grid.
#[derive(Clone, Debug)]
pub struct Grid {
    width: usize,
    height: usize,
    cells: Vec<Cell>,
    labels: Vec<((usize, usize), String)>,
    /// Whether to number the columns and rows.
    pub axes: bool,
}

impl Grid {
    const MAX_CELLS: usize = 25_000_000;
    const MAX_LABELS: usize = 10_000;

    pub fn new(width: usize, height: usize) -> Result<Self> {
        if width == 0 || height == 0 {
            bail!("a grid needs at least one cell, and this is {width} by {height}");
        }
        if width.saturating_mul(height) > Self::MAX_CELLS {
            bail!("a grid may have at most 25,000,000 cells, and this is {width} by {height}");
        }
        let cells = vec![Cell::Plain; width * height];
        Ok(Self { width, height, cells, labels: Vec::new(), axes: false })
    }

    fn index(&self, (x, y): (usize, usize)) -> Result<usize> {
        if x >= self.width || y >= self.height {
            bail!("({x}, {y}) is outside this grid of {} by {}", self.width, self.height);
        }
        Ok((self.height - 1 - y) * self.width + x)
    }

    pub fn set(&mut self, at: (usize, usize), cell: Cell) -> Result<()> {
        let index = self.index(at)?;
        self.cells[index] = cell;
        Ok(())
    }

    pub fn label(&mut self, at: (usize, usize), text: String) -> Result<()> {
        self.index(at)?;
        if self.labels.len() == Self::MAX_LABELS {
            return Err(Fault::new("a grid may have at most 10,000 labels")
                .help("`heatmap` shows a large table of numbers as colours"));
        }
        self.labels.push((at, text));
        Ok(())
    }

    pub fn drawing(&self) -> Drawing {
        let mut counts = [0; KINDS];
        self.cells.iter().for_each(|cell| counts[cell.kind()] += 1);

        let mut drawing = Drawing::default();
        let corner = (-0.5, self.height as f64 - 0.5);
        drawing.add(self.tiles(&counts), corner, Style::solid(Colour::Ink));
        if self.cells.len() <= MAX_TAPPED {
            drawing.add(Shape::Board(self.board()), (0.0, 0.0), Style::solid(Colour::Ink));
        }
        let widths = self.labels.iter().map(|(_, text)| super::svg::text_width(text));
        let size = (0.86 / widths.fold(1.0, f64::max)).clamp(0.25, 0.46);
        for ((x, y), text) in &self.labels {
            drawing.add_text(text, (*x as f64, *y as f64), size, Style::solid(Colour::Ink));
        }
        if self.axes {
            self.number_sides(&mut drawing);
        }

        let mut alt = format!("A grid {} wide and {} high", self.width, self.height);
        for colour in Colour::ALL {
            let count = counts[Cell::Filled(colour).kind()];
            if count > 0 {
                put!(&mut alt, ", {} in {}", counted(count, "cell", "cells"), colour.name());
            }
        }
        if !self.labels.is_empty() {
            let labels = self
                .labels
                .iter()
                .map(|((x, y), text)| format!("{} at ({x}, {y})", super::label::plain(text)));
            put!(&mut alt, ", with {}", super::svg::listed(labels));
        }
        drawing.described(alt + ".")
    }

    fn board(&self) -> Board {
        let cells = self.cells.iter().enumerate().filter_map(|(index, cell)| {
            let at = ((index % self.width) as f64, (self.height - 1 - index / self.width) as f64);
            match *cell {
                Cell::Absent => None,
                Cell::Plain => Some((at, None)),
                Cell::Filled(colour) => Some((at, Some(colour))),
            }
        });
        Board::Cells(cells.collect())
    }

    fn tiles(&self, counts: &[usize; KINDS]) -> Shape {
        let side = self.width.max(self.height);
        let mut block = side.div_ceil(MAX_BLOCKS);
        let mut markup = self.blocks(block, counts);
        while markup.len() > MAX_BYTES {
            block += block.div_ceil(3);
            markup = self.blocks(block, counts);
        }
        if side <= RULED {
            let weight = Short((side as f64 * 0.003).clamp(0.04, 0.1));
            put!(&mut markup, r#"<path class="seams" stroke-width="{weight}" d=""#);
            (1..self.width).for_each(|x| put!(&mut markup, "M{x} 0v{}", self.height));
            (1..self.height).for_each(|y| put!(&mut markup, "M0 {y}h{}", self.width));
            markup.push_str(r#""/>"#);
        }
        Shape::Tiles { size: (self.width as f64, self.height as f64), block: block as f64, markup }
    }

    /// A block takes the colour in it that is rarest on the board, so a lone cell still shows.
    fn blocks(&self, block: usize, counts: &[usize; KINDS]) -> String {
        let (across, down) = (self.width.div_ceil(block), self.height.div_ceil(block));
        let rarity = |cell: Cell| match cell {
            Cell::Absent => 0,
            Cell::Plain => 1,
            Cell::Filled(_) => usize::MAX - counts[cell.kind()],
        };
        let mut blocks = vec![Cell::Absent; across * down];
        for (y, row) in self.cells.chunks(self.width).enumerate() {
            for (x, &cell) in row.iter().enumerate() {
                let shown = &mut blocks[y / block * across + x / block];
                if rarity(cell) > rarity(*shown) {
                    *shown = cell;
                }
            }
        }

        let runs = |is_set: &dyn Fn(Cell) -> bool| {
            raster::runs(across, down, 0, |x, y| is_set(blocks[y * across + x]))
        };
        let is_fine = self.width.max(self.height) > RULED;
        let fine = if is_fine { " fine" } else { "" };
        let board = runs(&|cell| cell != Cell::Absent);
        let mut markup = format!(r#"<path class="plain{fine}" d="M0 .5{board}"/>"#);
        let mut colours = Colour::ALL;
        colours.sort_by_key(|&colour| rarity(Cell::Filled(colour)));
        for colour in colours.into_iter().filter(|&c| counts[Cell::Filled(c).kind()] > 0) {
            let cells = runs(&|cell| cell == Cell::Filled(colour));
            put!(&mut markup, r#"<path class="c-{}{fine}" d="M0 .5{cells}"/>"#, colour.name());
        }
        markup
    }

    fn number_sides(&self, drawing: &mut Drawing) {
        let side = self.width.max(self.height);
        let most = match side {
            ..=100 => 14,
            101..=999 => 8,
            _ => 5,
        };
        let steps = (0..9).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_usize.pow(power)));
        let step = steps.into_iter().find(|step| side <= step * most).unwrap_or(side);
        // The text keeps its size as a large grid shrinks, so the gap must grow to match.
        let gap = (side as f64 / 12.0).max(1.0);
        let mut number = |value: usize, at, anchor| {
            let text = crate::number::group_digits(&value.to_string(), ',', 3);
            drawing.add(Shape::Text { text, size: None, anchor }, at, Style::solid(Colour::Grey));
        };
        for x in (0..self.width).step_by(step) {
            number(x, (x as f64, -0.5 - 0.36 * gap), Anchor::Middle);
        }
        for y in (0..self.height).step_by(step) {
            number(y, (-0.5 - 0.2 * gap, y as f64), Anchor::End);
        }
    }
}
