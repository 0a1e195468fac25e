//! The built-ins that make tables, plots and drawings.

mod boards;

pub mod graph;
mod heatmap;
pub mod options;
mod plot;
mod series;
mod shapes;
mod sketch;
mod table;
#[cfg(test)]
mod tests;

pub use sketch::{Sketch, drawing as drawing_value, to_drawing};

use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::figure::{Body, Drawing, Figure};
use crate::lang::machine::Engine;
use crate::lang::value::Value;
use crate::lang::value::builtins;
use crate::lang::value::{Args, Object};

builtins! {
    pub static BUILTINS;

    /// A table of some rows.
    fn table(engine: &Engine, args: Args) { table::table(args, engine.session.notation) }

    /// Series, guides and shapes on one pair of axes.
    fn plot(args: Args) { plot::plot(args) }

    /// A series of points, joined.
    fn line(args: Args) { series::line(args) }

    /// A series of points.
    fn scatter(args: Args) { series::scatter(args) }

    /// A series of bars.
    fn bars(args: Args) { series::bars(args) }

    /// A grid of values, as colours.
    fn heatmap(args: Args) { heatmap::heatmap(args) }

    /// A straight line across a plot.
    fn guide(args: Args) { plot::guide(args) }

    /// A shaded part of a plot.
    fn shade(args: Args) { plot::shade(args) }

    /// Shapes and boards in one picture.
    fn drawing(args: Args) { sketch::compose(args) }

    /// A board of square cells.
    fn grid(args: Args) { boards::grid(args) }

    /// Heaps of counters.
    fn piles(args: Args) { boards::piles(args) }

    /// Nodes and the edges between them.
    fn graph(args: Args) { graph::graph(args) }

    /// A circle.
    fn circle(args: Args) { shapes::circle(args) }

    /// A rectangle.
    fn rectangle(args: Args) { shapes::rectangle(args) }

    /// A polygon.
    fn polygon(args: Args) { shapes::polygon(args) }

    /// An arrow.
    fn arrow(args: Args) { shapes::arrow(args) }

    /// A game's piece.
    fn piece(args: Args) { shapes::piece(args) }

    /// Words at a point.
    fn text(args: Args) { shapes::text(args) }

    /// Figures side by side.
    fn panels(args: Args) { panels(args) }
}

const MAX_PANELS: usize = 200;

/// A figure that can only be shown.
struct Finished(Figure);

impl Object for Finished {
    fn type_name(&self) -> &'static str {
        if matches!(self.0.body, Body::Table(_)) { "table" } else { "row of panels" }
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        meter::allocate(bytes_in(&self.0), 1)?;
        Ok(Some(Box::new(self.0.clone())))
    }
}

fn bytes_in(figure: &Figure) -> usize {
    match &figure.body {
        Body::Table(table) => {
            table.rows.iter().flatten().map(|cell| 64 + 2 * cell.text.len()).sum()
        }
        Body::Picture(picture) => picture.svg.len(),
        Body::Panels { panels, .. } => panels.iter().map(bytes_in).sum(),
        Body::Play(play) => play.opening.svg.len() + play.settings.len(),
    }
}

/// Drawings side by side, each over its caption.
pub fn captioned_panels(panels: Vec<(Drawing, String)>) -> Result<Value> {
    admit_panels(panels.len())?;
    let panel = |(drawing, caption): (Drawing, String)| {
        Ok(Figure { caption: Some(caption), wide: false, body: Body::Picture(drawing.picture()?) })
    };
    let panels = panels.into_iter().map(panel).collect::<Result<_>>()?;
    let body = Body::Panels { panels, columns: None };
    Ok(Value::object(Finished(Figure { caption: None, wide: false, body })))
}

fn admit_panels(count: usize) -> Result<()> {
    if count > MAX_PANELS {
        bail!("a figure may have at most {MAX_PANELS} panels");
    }
    Ok(())
}

fn panels(args: Args) -> Result<Value> {
    let (parts, options) = options::variadic(args, &[&["columns"], options::CAPTION])?;
    let columns = options.get("columns").map(|count| count.to_count("`columns`")).transpose()?;
    if let Some(count) = columns.filter(|count| !(1..=MAX_PANELS).contains(count)) {
        bail!("`columns` must be from 1 to {MAX_PANELS}, but it is {count}");
    }
    let mut panels = Vec::new();
    let mut add = |part: &Value, caption: Option<String>| {
        let Some(figure) = Figure::of(part)? else {
            return Err(part.mismatch("a panel", "a table, a plot or a drawing"));
        };
        let is_row = |figure: &Figure| matches!(figure.body, Body::Panels { .. });
        if matches!(&figure.body, Body::Panels { panels: inner, .. } if inner.iter().any(is_row)) {
            bail!("panels may hold panels, but no deeper");
        }
        admit_panels(panels.len() + 1)?;
        panels.push(Figure { caption: caption.or(figure.caption), wide: false, body: figure.body });
        Ok(())
    };
    options::for_each_part(parts, &mut |part| match part {
        Value::Dict(_) => {
            part.for_each(|key| add(&part.item(&key)?, Some(options::text_of(&key)?)))
        }
        _ => add(part, None),
    })?;
    if panels.is_empty() {
        bail!("`panels` needs at least one figure");
    }
    let body = match panels.as_slice() {
        // This is how a row that a game has drawn gets a caption.
        [Figure { caption: None, body: Body::Panels { panels, columns: own }, .. }] => {
            Body::Panels { panels: panels.clone(), columns: columns.or(*own) }
        }
        _ => Body::Panels { panels, columns },
    };
    Ok(Value::object(Finished(options.setting()?.around(body))))
}
