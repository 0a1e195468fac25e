//! `grid` and `piles`.

use std::collections::BTreeSet;

use super::options::{self, Options, PICTURE, Rule, is_collection, text_of, to_optional_colour};
use super::shapes::to_piece;
use super::sketch::Sketch;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::{self, Cell, Colour, Drawing, Grid, Pile, Style};
use crate::lang::value::Args;
use crate::lang::value::Value;

type Place = (usize, usize);

/// A grid's size, and its entries if the author gave rows: row by row from the top.
struct Board {
    size: Place,
    entries: Option<Vec<Value>>,
}

pub fn grid(args: Args) -> Result<Value> {
    let own = ["colours", "labels", "pieces", "arrows", "axes"];
    let ([width], [height], options) =
        options::bind(args, ["width"], ["height"], &[&own, PICTURE])?;
    let board = match (width.as_number(), height) {
        (None, None) => Board::of_rows(&width)?,
        (_, height) => {
            let height = height.as_ref().unwrap_or(&width);
            let size = (width.to_count("a grid's width")?, height.to_count("a grid's height")?);
            Board { size, entries: None }
        }
    };
    let mut grid = Grid::new(board.size.0, board.size.1)?;
    meter::spend(board.size.0 * board.size.1)?;
    grid.axes = options.flag("axes")?;

    board.apply(&options, "colours", &mut |at, colour| match to_optional_colour(
        colour,
        Colour::Blue,
    )? {
        Some(colour) => grid.set(at, Cell::Filled(colour)),
        None => Ok(()),
    })?;
    let (mut pieces, mut occupied) = (Drawing::default(), BTreeSet::new());
    board.apply(&options, "pieces", &mut |at, kind| {
        let (piece, colour) = match kind.plain()? {
            Value::False => return Ok(()),
            Value::True => to_piece(&"disc".into())?,
            _ => to_piece(kind)?,
        };
        occupied.insert(at);
        let piece = Drawing::piece((at.0 as f64, at.1 as f64), piece, colour);
        std::mem::take(&mut pieces).overlay(&piece).map(|more| pieces = more)
    })?;
    let is_labelled =
        board.apply(&options, "labels", &mut |at, label| grid.label(at, text_of(label)?))?;
    for (at, entry) in board.entries() {
        if entry.is_none() {
            grid.set(at, Cell::Absent)?;
        } else if !is_labelled
            && !occupied.contains(&at)
            && !matches!(entry.as_str(), Some("." | " " | ""))
        {
            grid.label(at, text_of(entry)?)?;
        }
    }

    let mut drawing = grid.drawing().overlay(&pieces)?;
    for pair in options.get("arrows").map(Value::to_vec).transpose()?.unwrap_or_default() {
        let [from, to] = pair.unpack("an arrow")?;
        let (from, to) = (board.place(&from)?, board.place(&to)?);
        drawing = drawing.overlay(&arrow(from, to, &occupied)?)?;
    }
    Sketch::value(drawing, &options)
}

/// An arrow that keeps clear of the pieces at its ends.
fn arrow(from: Place, to: Place, occupied: &BTreeSet<Place>) -> Result<Drawing> {
    if from == to {
        bail!("an arrow must join two cells, but this one starts and ends at {from:?}");
    }
    let (dx, dy) = (to.0 as f64 - from.0 as f64, to.1 as f64 - from.1 as f64);
    let end = |at: Place, inwards: f64| {
        let share = inwards * if occupied.contains(&at) { 0.38 } else { 0.12 } / dx.hypot(dy);
        (at.0 as f64 + dx * share, at.1 as f64 + dy * share)
    };
    let arrow = Drawing::path(vec![end(from, 1.0), end(to, -1.0)], true, Style::line(Colour::Ink));
    Ok(arrow.described(format!("An arrow from {from:?} to {to:?}.")))
}

impl Board {
    fn of_rows(source: &Value) -> Result<Self> {
        let lines = |text: &str| Value::list(text.split_whitespace().map(Value::from));
        let rows = source.as_str().map_or(source.clone(), lines);
        if !is_collection(&rows) {
            return Err(source.mismatch("a grid", "given by its size or its rows"));
        }
        let (mut entries, mut size) = (Vec::new(), (0, 0));
        rows.for_each(|row| {
            size.1 += 1;
            if !is_collection(&row) && row.as_str().is_none() {
                return Err(row
                    .mismatch(&format!("row {} of the grid", size.1), "a list or a string")
                    .help("for a board of one row, write `grid([row])`"));
            }
            let row = row.to_vec()?;
            if size.1 > 1 && row.len() != size.0 {
                let message = format!(
                    "row {} of the grid has length {}, but row 1 has length {}",
                    size.1,
                    row.len(),
                    size.0
                );
                return Err(Fault::new(message).help("`None` stands for a missing cell"));
            }
            size.0 = row.len();
            entries.extend(row);
            Ok(())
        })?;
        Ok(Self { size, entries: Some(entries) })
    }

    fn entries(&self) -> impl Iterator<Item = (Place, &Value)> {
        let (width, height) = self.size;
        let entries = self.entries.iter().flatten().enumerate();
        entries.map(move |(index, entry)| ((index % width, height - 1 - index / width), entry))
    }

    fn place(&self, cell: &Value) -> Result<Place> {
        if !is_collection(cell) {
            return Err(cell.mismatch("a cell", "a pair such as (3, 5)"));
        }
        let [x, y] = cell.unpack("a cell")?;
        let (x, y) = (x.to_int("a cell's x")?, y.to_int("a cell's y")?);
        let (width, height) = self.size;
        match (usize::try_from(x), usize::try_from(y)) {
            (Ok(x), Ok(y)) if x < width && y < height => Ok((x, y)),
            _ => Err(Fault::new(format!("({x}, {y}) is outside this grid of {width} by {height}"))
                .help(format!("its cells run from (0, 0) to ({}, {})", width - 1, height - 1))),
        }
    }

    /// Visits each cell of which the option `name` says something. Returns whether it was given.
    fn apply(
        &self,
        options: &Options,
        name: &str,
        visit: &mut dyn FnMut(Place, &Value) -> Result<()>,
    ) -> Result<bool> {
        let Some(rule) = Rule::new(options, name)? else { return Ok(false) };
        let mut visit =
            |at: Place, said: Value| if said.is_none() { Ok(()) } else { visit(at, &said) };
        match (&rule, &self.entries) {
            (Rule::Off, _) => {}
            (Rule::Function(function), None) => {
                let (width, height) = self.size;
                for (x, y) in (0..height).rev().flat_map(|y| (0..width).map(move |x| (x, y))) {
                    visit((x, y), function.call(&[x.into(), y.into()])?)?;
                }
            }
            (Rule::Dict(cells) | Rule::Members(cells), None) => {
                cells.for_each(|cell| visit(self.place(&cell)?, rule.of(&cell)?))?;
            }
            (_, Some(_)) => {
                let is_function = matches!(rule, Rule::Function(_));
                for (at, entry) in self.entries().filter(|(_, entry)| !entry.is_none()) {
                    let by_place = if is_function { Value::None } else { rule.of(&at.into())? };
                    visit(at, if by_place.is_none() { rule.of(entry)? } else { by_place })?;
                }
            }
        }
        Ok(true)
    }
}

pub fn piles(args: Args) -> Result<Value> {
    let ([sizes], [], options) = options::bind(
        args,
        ["sizes"],
        [],
        &[&["colours", "colour", "labels", "width", "height"], PICTURE],
    )?;
    let sizes = if sizes.as_number().is_some() { vec![sizes] } else { sizes.to_vec()? };
    let count = sizes.len();
    let colours = by_pile(options.get("colours").or(options.get("colour")), "colours", count)?;
    let labels = match options.get("labels") {
        None | Some(Value::True) => sizes.clone(),
        Some(Value::False) => vec![Value::None; count],
        given => by_pile(given, "labels", count)?,
    };
    let pile = |index: usize| {
        Ok(Pile {
            chips: sizes[index].to_count("the size of a pile")? as u64,
            colour: to_optional_colour(&colours[index], Colour::Orange)?.unwrap_or(Colour::Blue),
            label: (!labels[index].is_none()).then(|| text_of(&labels[index])).transpose()?,
        })
    };
    let room = |name| options.get(name).map_or(Ok(0), |room| room.to_count(&format!("`{name}`")));
    let (width, height) = (room("width")?, room("height")?);
    let row: Vec<_> = (0..count).map(pile).collect::<Result<_>>()?;
    Sketch::value(figure::piles(&row, width, height as u64)?, &options)
}

/// An option's value for each pile, from a list, a dict by index, or one value for all.
fn by_pile(given: Option<&Value>, name: &str, count: usize) -> Result<Vec<Value>> {
    let values = match given {
        Some(dict @ Value::Dict(_)) => {
            let mut values = vec![Value::None; count];
            for key in dict.to_vec()? {
                values[key.to_index(count)?] = dict.item(&key)?;
            }
            values
        }
        Some(list) if is_collection(list) => list.to_vec()?,
        one => vec![one.cloned().unwrap_or_default(); count],
    };
    if values.len() != count {
        bail!("`{name}` has length {}, but `sizes` has length {count}", values.len());
    }
    Ok(values)
}
