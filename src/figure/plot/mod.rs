//! Plots. plotters draws the data into an inner SVG that stretches with the page, while text and
//! strokes keep their size, so one plot suits a phone and a desk.

mod axis;
mod backend;
mod chart;
mod clip;
mod frame;
mod guides;
mod heat;
mod png;
mod series;
mod shared;
#[cfg(test)]
mod tests;
mod thin;
mod ticks;

use std::sync::Arc;

pub use axis::{Axis, TickFormat};
use axis::{Extent, Scale};
use chart::Chart;
pub use guides::{Guide, Shade};
pub use heat::{HeatMap, Side};

use super::svg::{counted, listed};
use super::{Colour, Point, label};
use crate::base::fault::{Fault, Result};

const MAX_LAYERS: usize = 100;
/// What all the series of a plot may take between them.
const DATA_BYTES: usize = 160_000;
/// A smaller share would blur a series, so a plot with more of them grows instead.
const MAX_SHARES: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// From the bottom up.
    pub layers: Vec<Layer>,
    pub x: Axis,
    pub y: Axis,
    /// Whether a unit is as long on one axis as on the other.
    pub equal: bool,
    pub wide: bool,
    pub alt: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub mark: Mark,
    pub label: Option<String>,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug)]
pub enum Mark {
    Series(Kind, Arc<Series>),
    Heat(Arc<HeatMap>),
    Guide(Guide),
    Shade(Shade),
    /// The layer's label, beside a point.
    Note(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// With no say on `dashed`, each line has a pattern of its own.
    Line {
        dots: bool,
        dashed: Option<bool>,
    },
    Scatter,
    Bars,
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub points: Vec<Point>,
    /// The points, by rising index, that a line does not join to the one before.
    pub breaks: Vec<usize>,
    /// A name for each point, to stand in place of its x; or none.
    pub names: Vec<String>,
}

impl Series {
    /// The unbroken runs of points.
    pub fn strokes(&self) -> impl Iterator<Item = &[Point]> {
        let starts = [0].into_iter().chain(self.breaks.iter().copied());
        let ends = self.breaks.iter().copied().chain([self.points.len()]);
        starts
            .zip(ends)
            .filter_map(|(start, end)| self.points.get(start..end))
            .filter(|run| !run.is_empty())
    }
}

impl Plot {
    pub fn admit(&self) -> Result<()> {
        if self.layers.len() > MAX_LAYERS {
            return Err(Fault::new(format!("a plot may have at most {MAX_LAYERS} parts"))
                .help("join several lines into one, with `None` between them"));
        }
        Ok(())
    }

    /// `layers` are its own, with their names placed.
    fn lay_out(&self, layers: &[Layer], across: Extent, up: Extent) -> Result<frame::Layout> {
        let (mut x, mut y) = (Scale::new(&self.x, across, "x")?, Scale::new(&self.y, up, "y")?);
        let size = self.size(&mut x, &mut y);
        let mut chart = Chart::new(x, y, size);
        let ticks =
            (ticks::across(&chart.x, &self.x, size.0)?, ticks::up(&chart.y, &self.y, size.1)?);
        if self.heat().is_none() {
            chart.rule(&ticks.0, &ticks.1)?;
        }

        let mut notes = guides::Notes::default();
        let keys = draw(layers, &mut chart, &mut notes)?;
        let alt = self.alt.as_deref().map_or_else(|| self.describe(&chart), label::plain);
        Ok(frame::Frame { plot: self, chart, ticks, keys, notes, alt }.lay_out())
    }

    fn heat(&self) -> Option<&HeatMap> {
        self.layers.iter().find_map(|layer| match &layer.mark {
            Mark::Heat(map) => Some(&**map),
            _ => None,
        })
    }

    /// The natural size of the data's area, in pixels.
    fn size(&self, x: &mut Scale, y: &mut Scale) -> Point {
        let room = if self.wide { (860.0, 560.0) } else { (560.0, 460.0) };
        let ratio = if self.heat().is_some() {
            (y.span() / x.span()).clamp(0.2, 2.0)
        } else if self.equal {
            // A sliver could not be read, so the shorter axis shows more.
            x.widen_to(y.span() / 3.0);
            y.widen_to(x.span() / 5.0);
            (y.span() / x.span()).clamp(0.2, 3.0)
        } else {
            return (room.0, if self.wide { 380.0 } else { 310.0 });
        };
        // A heat map of few cells is small, as a grid would be.
        let widest =
            if self.heat().is_some() { (x.span() * 52.0).clamp(160.0, room.0) } else { room.0 };
        let width = f64::min(widest, room.1 / ratio).round();
        (width, (width * ratio).round())
    }

    fn describe(&self, chart: &Chart) -> String {
        let parts = self.layers.iter().map(|layer| {
            let count = |series: &Series, one, many| counted(series.points.len(), one, many);
            let what = match &layer.mark {
                Mark::Series(Kind::Line { .. }, series) => {
                    format!("a line through {}", count(series, "point", "points"))
                }
                Mark::Series(Kind::Scatter, series) => count(series, "point", "points"),
                Mark::Series(Kind::Bars, series) => count(series, "bar", "bars"),
                Mark::Heat(map) => map.describe(),
                Mark::Guide(_) => "a reference line".to_owned(),
                Mark::Shade(_) => "a shaded region".to_owned(),
                Mark::Note(_) => "a note".to_owned(),
            };
            layer
                .label
                .as_ref()
                .map_or(what.clone(), |name| format!("{what} ({})", label::plain(name)))
        });
        let across = chart.x.describe(self.x.label.as_deref().unwrap_or("x"));
        let up = chart.y.describe(self.y.label.as_deref().unwrap_or("y"));
        format!("A plot of {}. Across: {across}. Up: {up}.", listed(parts))
    }
}

impl Mark {
    /// Tells the axes what they must show.
    fn extend(&self, across: &mut Extent, up: &mut Extent) -> Result<()> {
        match self {
            Self::Series(kind, series) => {
                crate::base::meter::spend(series.points.len())?;
                let room = if *kind == Kind::Bars { series::bar_pitch(series) / 2.0 } else { 0.0 };
                for &(x, y) in &series.points {
                    across.include(x)?;
                    up.include(y)?;
                }
                across.room = across.room.max(room);
                across.is_padded |= !matches!(kind, Kind::Line { dots: false, .. });
                up.has_baseline |= *kind == Kind::Bars;
                up.is_padded = true;
                Ok(())
            }
            Self::Heat(map) => map.extend(across, up),
            Self::Guide(guide) => guide.extend(across, up),
            Self::Shade(shade) => shade.extend(across, up),
            Self::Note((x, y)) => across.include(*x).and(up.include(*y)),
        }
    }
}

/// Draws the layers, shading first so that it hides nothing, and returns the legend.
fn draw(layers: &[Layer], chart: &mut Chart, notes: &mut guides::Notes) -> Result<Vec<frame::Key>> {
    let series = layers.iter().filter_map(|layer| match &layer.mark {
        Mark::Series(kind, series) => Some((layer, *kind, &**series)),
        _ => None,
    });
    let series: Vec<_> = series.collect();
    let heat = layers.iter().filter(|layer| matches!(layer.mark, Mark::Heat(_))).count();
    if heat > 1 {
        return Err(Fault::new("one heat map would hide the other").help("use `panels`"));
    }
    let allowance = DATA_BYTES / (series.len() + heat).clamp(1, MAX_SHARES);

    for layer in layers {
        if let Mark::Heat(map) = &layer.mark {
            map.draw(chart, allowance)?;
        }
    }
    for layer in layers {
        if let Mark::Shade(shade) = &layer.mark {
            shade.draw(layer, chart, notes)?;
        }
    }
    let bars = || series.iter().filter(|(_, kind, _)| *kind == Kind::Bars);
    let pitch = bars().map(|(.., series)| series::bar_pitch(series)).fold(f64::INFINITY, f64::min);
    let mut keys = Vec::new();
    for (index, &(layer, kind, data)) in series.iter().enumerate() {
        let is_alike =
            |other: Kind| std::mem::discriminant(&other) == std::mem::discriminant(&kind);
        let pen = series::Pen {
            kind,
            colour: layer.colour.unwrap_or(Colour::in_turn(index)),
            turn: series[..index].iter().filter(|(_, other, _)| is_alike(*other)).count(),
            allowance,
        };
        pen.draw(data, (pitch, bars().count()), chart)?;
        keys.extend(layer.label.clone().map(|label| frame::Key { label, sample: pen.sample() }));
    }
    let data: Vec<&Series> = series.iter().map(|&(.., data)| data).collect();
    for layer in layers {
        match &layer.mark {
            Mark::Guide(guide) => guide.draw(layer, &data, chart, notes)?,
            Mark::Note(at) => notes.add(layer, chart.unit(*at), guides::Stand::Over),
            _ => {}
        }
    }
    Ok(keys)
}
