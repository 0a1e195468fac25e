//! Tables, plots, boards and playable games as data, and their SVG.
//!
//! A picture names its colours and strokes by class, and `static/figure.css` paints them.

pub mod label;

mod svg;

mod texts;

mod explore;

mod colour;

mod raster;

mod drawing;

mod graph;

mod grid;

mod piles;

pub mod boards;

pub mod plot;

mod scene;

pub mod builtins;

#[cfg(test)]
mod tests;

pub use colour::Colour;
pub use drawing::{
    Anchor, Bounds, Drawing, Mark, MarkKind, Marks, Paint, Piece, Point, Stack, Style,
};
pub use explore::{Control, Explore, Widget};
pub use graph::{Edge, Graph, Layout, Node};
pub use grid::{Cell, Grid};
pub use piles::{Pile, piles};
pub use texts::MathText;

use crate::base::asset::Asset;
use crate::base::fault::{Fault, Result};
use crate::lang::value::{Shown, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// A [`label`], as are the headings of a table and the texts of a picture.
    pub caption: Option<String>,
    pub wide: bool,
    pub body: Body,
}

impl Figure {
    /// What a block that ends in this value displays, if that is a figure.
    pub fn of(value: &Value) -> Result<Option<Self>> {
        let Value::Object(object) = value else { return Ok(None) };
        Ok(object.exhibit()?.and_then(|shown| shown.downcast().ok()).map(|figure| *figure))
    }

    /// The bytes of text and markup that it puts on a page.
    pub fn size(&self) -> usize {
        self.caption.as_ref().map_or(0, String::len)
            + match &self.body {
                Body::Table(table) => {
                    let cells = table.rows.iter().flatten().map(|cell| &cell.text);
                    cells.chain(&table.headings).map(String::len).sum()
                }
                Body::Picture(picture) => picture.svg.len(),
                Body::Panels { panels, .. } => panels.iter().map(Self::size).sum(),
                Body::Play(play) => play.opening.svg.len() + play.settings.len(),
                Body::Explore(explore) => explore.opening().size(),
            }
    }

    /// Roughly its bytes as HTML, with its cells tagged and its maths typeset.
    fn weight(&self) -> usize {
        let mut formulas = 0;
        self.each_label(&mut |words| formulas += label::formulas(words).count());
        self.size() + 24 * self.cells() + 1_000 * formulas
    }

    fn cells(&self) -> usize {
        match &self.body {
            Body::Table(table) => table.rows.len() * table.aligns.len(),
            Body::Panels { panels, .. } => panels.iter().map(Self::cells).sum(),
            _ => 0,
        }
    }

    /// Visits all its words that may hold maths.
    pub fn each_label(&self, visit: &mut dyn FnMut(&str)) {
        self.caption.iter().for_each(|caption| visit(caption));
        match &self.body {
            Body::Table(table) => table.headings.iter().for_each(|heading| visit(heading)),
            Body::Picture(picture) => picture.maths().for_each(|text| visit(&text.source)),
            Body::Play(Play { opening, maths, .. }) => {
                opening.maths().for_each(|text| visit(&text.source));
                maths.iter().for_each(|source| visit(source));
            }
            Body::Panels { panels, .. } => panels.iter().for_each(|panel| panel.each_label(visit)),
            Body::Explore(Explore { controls, frames }) => {
                let words =
                    controls.iter().flat_map(|each| each.choices.iter().chain([&each.label]));
                words.for_each(|words| visit(words));
                frames.iter().for_each(|frame| frame.each_label(visit));
            }
        }
    }
}

/// What stopped the drawing of the figure at this place in a list.
type Mishap = (usize, Fault);

fn each_in_place<Item, Made>(
    items: impl IntoIterator<Item = Item>,
    mut make: impl FnMut(Item) -> Result<Made>,
) -> Result<Vec<Made>, Mishap> {
    let each = items.into_iter().enumerate();
    each.map(|(place, item)| make(item).map_err(|fault| (place, fault))).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Table(Table),
    Picture(Picture),
    /// Figures side by side, each over its own caption.
    Panels {
        panels: Vec<Figure>,
        /// The most to a row, if the author said.
        columns: Option<usize>,
    },
    Play(Play),
    /// Where nothing can move, print its opening frame, with that frame's caption and setting.
    Explore(Explore),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// One for each column, or none for a table with no header.
    pub headings: Vec<String>,
    pub aligns: Vec<Align>,
    pub rows: Vec<Vec<Shown>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// A finished plot or drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// One `<svg>` element with its alt text, safe to place in a page as it is. A printer typesets
    /// the texts that [`Picture::maths`] finds.
    pub svg: String,
}

/// A game that a script brings to life when the reader touches it.
#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    /// Names the script `static/play/<script>.js`.
    pub script: &'static str,
    /// What the script needs to start, as JSON.
    pub settings: String,
    /// What is shown until then, and to readers without scripts.
    pub opening: Picture,
    /// The source of each text with maths in it that the script may draw.
    pub maths: Vec<String>,
    pub room: Room,
    pub assets: Vec<Asset>,
}

/// What `static/play/play.css` needs to keep a live board's room for it, at any width.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// Names the board's controls.
    pub kind: &'static str,
    /// The board's full width and height, in pixels.
    pub board: (usize, usize),
    /// The height of what else depends on the game, on a narrow page and on a wide one.
    pub extra: (usize, usize),
}
