//! Reference lines, shaded regions and their labels.

use super::axis::{Extent, admit};
use super::chart::Chart;
use super::ticks::TEXT_PIXELS;
use super::{Layer, Series, clip};
use crate::base::fault::Result;
use crate::figure::svg::{Short, Worded, put, text_width};
use crate::figure::{Colour, Point};

#[derive(Clone, Copy, Debug)]
pub enum Guide {
    Vertical(f64),
    Horizontal(f64),
    Sloped { slope: f64, intercept: f64 },
}

/// The region between two values, in either order.
#[derive(Clone, Copy, Debug)]
pub enum Shade {
    Across(f64, f64),
    Up(f64, f64),
    /// Between two slopes, right of the origin.
    Sector(f64, f64),
}

/// The line y = slope·x + intercept from the share `start` to the right edge. A log axis bends it.
fn course(chart: &Chart, slope: f64, intercept: f64, start: f64) -> Vec<Point> {
    let steps = if chart.x.log || chart.y.log { 48 } else { 1 };
    let point = |step: i32| {
        let share = start + (1.0 - start) * f64::from(step) / f64::from(steps);
        (share, chart.y.share(slope * chart.x.value_at(share) + intercept))
    };
    (0..=steps).map(point).collect()
}

impl Guide {
    pub(super) fn extend(self, across: &mut Extent, up: &mut Extent) -> Result<()> {
        match self {
            Self::Vertical(x) => across.include(x),
            Self::Horizontal(y) => up.include(y),
            Self::Sloped { slope, intercept } => admit(slope).and(admit(intercept)).map(drop),
        }
    }

    pub(super) fn draw(
        self,
        layer: &Layer,
        data: &[&Series],
        chart: &mut Chart,
        notes: &mut Notes,
    ) -> Result<()> {
        let points = match self {
            Self::Vertical(x) => vec![(chart.x.share(x), 0.0), (chart.x.share(x), 1.0)],
            Self::Horizontal(y) => vec![(0.0, chart.y.share(y)), (1.0, chart.y.share(y))],
            Self::Sloped { slope, intercept } => course(chart, slope, intercept, 0.0),
        };
        let mut shown = Vec::new();
        clip::line(points, |point, _| shown.push(point));
        let (Some(&start), Some(&end)) = (shown.first(), shown.last()) else { return Ok(()) };
        if layer.label.is_some() {
            let mut places = vec![(end, Stand::Over), (end, Stand::Under)];
            if let Self::Horizontal(_) = self {
                places.extend([(start, Stand::Over), (start, Stand::Under)]);
            }
            let clearest =
                places.into_iter().min_by_key(|&(at, stand)| crowding(at, stand, data, chart));
            let (at, stand) = clearest.unwrap_or((end, Stand::Over));
            notes.add(layer, at, stand);
        }
        chart.lines(&format!("c-{} guide", layer.colour.unwrap_or(Colour::Ink).name()), vec![shown])
    }
}

/// Roughly how much of the data runs through a label at `at`.
fn crowding(at: Point, stand: Stand, data: &[&Series], chart: &Chart) -> usize {
    let across = if at.0 > 0.3 { (at.0 - 0.4, at.0) } else { (at.0, at.0 + 0.4) };
    let up = if stand == Stand::Over { (at.1, at.1 + 0.1) } else { (at.1 - 0.1, at.1) };
    if up.0 < 0.0 {
        return usize::MAX;
    }
    let meets = |(low, high): (f64, f64), a: f64, b: f64| a.max(b) > low && a.min(b) < high;
    let crossings = data.iter().map(|series| {
        let links = series.points.windows(2).step_by(series.points.len() / 500 + 1);
        let links = links.map(|link| (chart.unit(link[0]), chart.unit(link[1])));
        links.filter(|(a, b)| meets(across, a.0, b.0) && meets(up, a.1, b.1)).count()
    });
    crossings.sum()
}

impl Shade {
    pub(super) fn extend(self, across: &mut Extent, up: &mut Extent) -> Result<()> {
        match self {
            Self::Across(a, b) => across.include(a).and(across.include(b)),
            Self::Up(a, b) => up.include(a).and(up.include(b)),
            Self::Sector(a, b) => admit(a).and(admit(b)).map(drop),
        }
    }

    pub(super) fn draw(self, layer: &Layer, chart: &mut Chart, notes: &mut Notes) -> Result<()> {
        let across = |x: f64| chart.x.share(x).clamp(0.0, 1.0);
        let corners = clip::polygon(match self {
            Self::Across(a, b) => {
                vec![(across(a), 0.0), (across(b), 0.0), (across(b), 1.0), (across(a), 1.0)]
            }
            Self::Up(a, b) => {
                let (a, b) = (chart.y.share(a), chart.y.share(b));
                vec![(0.0, a), (1.0, a), (1.0, b), (0.0, b)]
            }
            Self::Sector(a, b) => {
                let side = |slope| course(chart, slope, 0.0, across(0.0));
                side(a).into_iter().chain(side(b).into_iter().rev()).collect()
            }
        });
        if corners.is_empty() {
            return Ok(());
        }
        // The label goes by the middle of the edge where the region leaves the plot.
        let reach = |point: &&Point| match self {
            Self::Across(..) => point.1,
            Self::Up(..) => point.0,
            Self::Sector(..) => point.0.max(point.1),
        };
        let furthest = corners.iter().map(|point| reach(&point)).fold(0.0, f64::max);
        let ends: Vec<_> = corners.iter().filter(|point| reach(point) > furthest - 1e-6).collect();
        let mean = |part: fn(&Point) -> f64| {
            ends.iter().map(|&end| part(end)).sum::<f64>() / ends.len() as f64
        };
        let stand = if let Self::Across(..) = self { Stand::Hanging } else { Stand::Level };
        notes.add(layer, (mean(|end| end.0), mean(|end| end.1)), stand);
        let colour = layer.colour.unwrap_or(Colour::Yellow);
        chart.polygon(&format!("c-{} shade", colour.name()), corners)
    }
}

/// Where a label stands, against its point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stand {
    Over,
    Level,
    Under,
    /// Under it, and centred if there is room.
    Hanging,
}

/// Labels within the plot.
#[derive(Default)]
pub struct Notes(Vec<(Point, Stand, String, Colour)>);

impl Notes {
    pub fn add(&mut self, layer: &Layer, at: Point, stand: Stand) {
        if let Some(label) = layer.label.as_ref().filter(|_| clip::is_inside(at)) {
            self.0.push((at, stand, label.clone(), layer.colour.unwrap_or(Colour::Ink)));
        }
    }

    /// Each label stands beside its point, moved down past any other that it would cover when the
    /// plot is only `size` pixels large.
    pub fn write(&self, size: Point, svg: &mut String) {
        const LINE: f64 = 15.0;
        let mut taken: Vec<(f64, f64, f64)> = Vec::new();
        for ((x, y), stand, text, colour) in &self.0 {
            let width = text_width(text) * TEXT_PIXELS;
            let (at, level) = (x * size.0, (1.0 - y) * size.1);
            let (left, placing) = match stand {
                Stand::Hanging if at.min(size.0 - at) > width / 2.0 => {
                    (at - width / 2.0, r#"text-anchor="middle""#)
                }
                _ if at > width + 6.0 || *x > 0.5 => {
                    (at - 6.0 - width, r#"dx="-6" text-anchor="end""#)
                }
                _ => (at + 6.0, r#"dx="6""#),
            };
            let wished: f64 = match stand {
                Stand::Over => -6.0,
                Stand::Level => 4.5,
                Stand::Under | Stand::Hanging => LINE,
            };
            let mut drop = wished.max(LINE - level - 2.0);
            let covers = |drop: f64, &(from, to, other): &(f64, f64, f64)| {
                from < left + width && left < to && (level + drop - other).abs() < LINE
            };
            while taken.iter().any(|other| covers(drop, other)) {
                drop += LINE / 3.0;
            }
            taken.push((left, left + width, level + drop));
            put!(
                svg,
                r#"<text class="c-{} note haloed" x="{}%" y="{}%" dy="{}" {}{}"#,
                colour.name(),
                Short(x * 100.0),
                Short((1.0 - y) * 100.0),
                Short(drop),
                placing,
                Worded(text)
            );
        }
    }
}
