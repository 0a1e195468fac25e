//! The built-ins that make tables, plots and drawings.

mod boards;
mod controls;
mod explore;
#[cfg(test)]
mod explore_tests;
pub mod graph;
mod heatmap;
pub mod options;
mod panels;
mod plot;
mod series;
mod shapes;
mod sketch;
mod table;
#[cfg(test)]
mod tests;

pub use panels::captioned_panels;
pub use sketch::{Sketch, drawing as drawing_value, to_drawing};

use crate::lang::machine::Engine;
use crate::lang::value::{Args, builtins};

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
    fn panels(args: Args) { panels::panels(args) }

    /// A figure with a slider or a menu for each keyword.
    fn explore(engine: &Engine, args: Args) { explore::explore(args, engine.session.notation) }
}
