//! Rows of piles. Pile i stands on the point (i, 0).

use super::drawing::{Board, Shape};
use super::svg::listed;
use super::{Colour, Drawing, Paint, Style};
use crate::base::fault::{Result, bail};

const MAX_PILES: usize = 500;
/// Taller piles than this are drawn as bars, to scale.
const MAX_CHIPS: u64 = 40;
const BAR_HEIGHT: f64 = 6.0;
const CHIP_WIDTH: f64 = 0.76;
const CHIP_PITCH: f64 = 0.3;
const CHIP_GAP: f64 = 0.05;
/// How far above the ground a pile begins.
const FOOT: f64 = 0.07;

#[derive(Clone, Debug)]
pub struct Pile {
    pub chips: u64,
    pub colour: Colour,
    /// Written under the pile.
    pub label: Option<String>,
}

/// Leaves room for `width` piles of `height` chips, so that a game's positions keep one size.
pub fn piles(row: &[Pile], width: usize, height: u64) -> Result<Drawing> {
    let width = width.max(row.len());
    if width > MAX_PILES {
        bail!("a row may have at most {MAX_PILES} piles, and this has {width}");
    }
    let tallest = row.iter().map(|pile| pile.chips).fold(height, u64::max);
    let mut drawing = Drawing::default();
    // A game may end with no pile left, and the bare table is its picture.
    let table = vec![(-0.5, 0.0), (width.max(1) as f64 - 0.5, 0.0)];
    drawing.add_path(table, false, Style::line(Colour::Grey).class("ground"));

    let mut chips = Vec::from_iter(row.iter().map(|pile| pile.chips));
    chips.resize(width, 0);
    let pitch = if tallest <= MAX_CHIPS { CHIP_PITCH } else { BAR_HEIGHT / tallest as f64 };
    let board = Board::Piles { chips, foot: FOOT - CHIP_GAP / 2.0, pitch };
    drawing.add(Shape::Board(board), (0.0, 0.0), Style::solid(Colour::Ink));

    if height > 0 {
        let top = if tallest <= MAX_CHIPS { tallest as f64 * CHIP_PITCH } else { BAR_HEIGHT };
        let room = Style::solid(Colour::Paper).class("room");
        drawing.add(Shape::Circle { radius: 0.1 }, (0.0, top), room);
    }

    let widths = row.iter().flat_map(|pile| &pile.label).map(|text| super::svg::text_width(text));
    let text_size = (0.94 / widths.fold(1.0, f64::max)).clamp(0.2, 0.38);
    for (index, pile) in row.iter().enumerate() {
        let x = index as f64;
        let mut block = |bottom: f64, height: f64| {
            let shape = Shape::Box { size: (CHIP_WIDTH, height), rounding: 0.11 };
            let style = Style::new(pile.colour, Paint::Solid);
            drawing.add(shape, (x, FOOT + bottom + height / 2.0), style);
        };
        if tallest <= MAX_CHIPS {
            (0..pile.chips).for_each(|chip| block(chip as f64 * CHIP_PITCH, CHIP_PITCH - CHIP_GAP));
        } else if pile.chips > 0 {
            block(0.0, (BAR_HEIGHT * pile.chips as f64 / tallest as f64).max(0.04));
        }
        if let Some(label) = &pile.label {
            drawing.add_text(label, (x, -0.36), text_size, Style::solid(Colour::Ink));
        }
    }
    let sizes = listed(row.iter().map(|pile| pile.chips.to_string()));
    Ok(drawing.described(match row.len() {
        0 => "No piles.".to_owned(),
        1 => format!("A pile of {sizes}."),
        _ => format!("Piles of {sizes}."),
    }))
}
