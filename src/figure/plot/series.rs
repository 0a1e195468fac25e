//! Lines, points and bars. Each series has a dash, shape or fill of its own as well as a colour.

use super::chart::{Chart, GRAIN};
use super::thin::{Bitmap, Envelope};
use super::{Kind, Series, clip};
use crate::base::fault::Result;
use crate::base::meter;
use crate::figure::svg::{Short, put};
use crate::figure::{Colour, Point};

/// A marker is a stroke of next to no length, whose cap gives its shape; so it keeps its size as
/// the plot stretches. These are a disc, a diamond and a square.
const MARKERS: [(&str, &str, i64); 3] =
    [("round", "h0", 0), ("cornered", "l1 1", 1), ("cornered", "h0", 0)];
const MARKER_BYTES: usize = 14;
const BAR_BYTES: usize = 56;

pub struct Pen {
    pub kind: Kind,
    pub colour: Colour,
    /// How many series of this kind came before.
    pub turn: usize,
    /// In bytes of SVG.
    pub allowance: usize,
}

/// The least distance between neighbouring bars.
pub fn bar_pitch(series: &Series) -> f64 {
    if !series.names.is_empty() {
        return 1.0;
    }
    let mut xs: Vec<f64> = series.points.iter().map(|point| point.0).collect();
    xs.sort_by(f64::total_cmp);
    let gaps = xs.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    gaps.reduce(f64::min).unwrap_or(1.0)
}

impl Pen {
    /// `group` is the pitch of the plot's bars, and how many series share it.
    pub fn draw(&self, series: &Series, group: (f64, usize), chart: &mut Chart) -> Result<()> {
        match self.kind {
            Kind::Line { dots: false, .. } => self.line(series, self.allowance, chart),
            Kind::Line { dots: true, .. } => {
                self.line(series, self.allowance / 2, chart)?;
                self.points(series, self.allowance / 2, chart);
                Ok(())
            }
            Kind::Scatter => {
                self.points(series, self.allowance, chart);
                Ok(())
            }
            Kind::Bars => self.bars(series, group, chart),
        }
    }

    /// The mark beside this series' name, from x = 0 to 22 about y = 0.
    pub fn sample(&self) -> String {
        let line = format!(r#"<path class="{}" d="M0 0h22"/>"#, self.line_class());
        let marker =
            self.markers(&format!("M11 0{}", MARKERS[self.turn % 3].1.replace('1', ".1")), 8.0);
        match self.kind {
            Kind::Line { dots: false, .. } => line,
            Kind::Line { dots: true, .. } => line + &marker,
            Kind::Scatter => marker,
            Kind::Bars => {
                format!(
                    r#"<rect class="{}" x="8" y="-6" width="12" height="12"/>"#,
                    self.bar_class()
                )
            }
        }
    }

    fn line_class(&self) -> String {
        let dash = match self.kind {
            Kind::Line { dashed: Some(dashed), .. } => usize::from(dashed),
            // The shapes of the dots tell such lines apart.
            Kind::Line { dots: true, .. } => 0,
            _ => self.turn % 5,
        };
        format!("c-{} curve dash-{dash}", self.colour.name())
    }

    fn bar_class(&self) -> String {
        format!("c-{} {}", self.colour.name(), ["solid", "tint", "tint dashed"][self.turn % 3])
    }

    fn line(&self, series: &Series, allowance: usize, chart: &mut Chart) -> Result<()> {
        let trace = |chart: &Chart, visit: &mut dyn FnMut(Point, bool)| {
            for points in series.strokes() {
                clip::line(points.iter().map(|&point| chart.unit(point)), &mut *visit);
            }
        };
        let thinned = |column: f64| {
            let mut envelope = Envelope::new(chart.size.0 / column, allowance);
            trace(chart, &mut |point, starts| envelope.add(point, starts));
            envelope.finish()
        };
        // Wider columns would cut the corners of a line that turns back.
        let runs_right = series.points.is_sorted_by(|a, b| a.0 <= b.0);
        let columns: &[f64] = if runs_right { &[1.0, 2.0, 3.0] } else { &[1.0] };
        if let Some(strokes) = columns.iter().find_map(|&column| thinned(column)) {
            let is_busy = strokes.iter().map(Vec::len).sum::<usize>() as f64 > chart.size.0 * 2.5;
            return chart.lines(&(self.line_class() + if is_busy { " busy" } else { "" }), strokes);
        }

        // The line doubles back or breaks too often for that, so keep the pixels that it inks.
        let mut bitmap = Bitmap::new(chart.size);
        let (mut pen, mut paid) = ((0.0, 0.0), Ok(()));
        trace(chart, &mut |point, starts| {
            if paid.is_ok() {
                paid = meter::spend(bitmap.stroke(if starts { point } else { pen }, point) / 2);
            }
            pen = point;
        });
        paid?;
        self.stipple(&bitmap, 1.4, allowance, chart);
        Ok(())
    }

    fn points(&self, series: &Series, allowance: usize, chart: &mut Chart) {
        let shown =
            || series.points.iter().map(|&at| chart.unit(at)).filter(|&at| clip::is_inside(at));
        let count = shown().count();
        let diameter = (30.0 / (count as f64).powf(0.3)).clamp(2.0, 8.0);
        if count * MARKER_BYTES <= allowance {
            chart.body += &self.markers(&self.marker_path(shown(), chart), diameter);
            return;
        }
        let mut bitmap = Bitmap::new(chart.size);
        shown().for_each(|point| bitmap.dot(point));
        // The dots of a crowd are small, and an outlier among them would be taken for dust.
        let strays = bitmap.strays((allowance / 16 / MARKER_BYTES).min(60));
        chart.body += &self.markers(&self.marker_path(strays.into_iter(), chart), 4.5);
        self.stipple(&bitmap, diameter, allowance, chart);
    }

    fn marker_path(&self, points: impl Iterator<Item = Point>, chart: &Chart) -> String {
        let (_, stroke, drift) = MARKERS[self.turn % 3];
        let (mut path, mut pen) = (String::new(), (0, 0));
        for (x, y) in points {
            let [x, y] =
                [x * chart.size.0, (1.0 - y) * chart.size.1].map(|at| (at * GRAIN).round() as i64);
            put!(&mut path, "m{} {}{stroke}", x - pen.0, y - pen.1);
            pen = (x + drift, y + drift);
        }
        path
    }

    fn markers(&self, path: &str, diameter: f64) -> String {
        if path.is_empty() {
            return String::new();
        }
        let (cap, ..) = MARKERS[self.turn % 3];
        let width = if cap == "round" { diameter } else { diameter * 0.86 };
        let markers = |colour: Colour, width: f64| {
            let (colour, width) = (colour.name(), Short(width));
            format!(r#"<path class="c-{colour} dots {cap}" stroke-width="{width}" d="{path}"/>"#)
        };
        // After three shapes come the same three, hollow.
        let is_hollow = self.turn % 6 >= 3 && width > 5.0 && path.len() * 2 <= self.allowance / 2;
        let hole = if is_hollow { markers(Colour::Paper, width - 3.0) } else { String::new() };
        markers(self.colour, width) + &hole
    }

    fn stipple(&self, bitmap: &Bitmap, diameter: f64, allowance: usize, chart: &mut Chart) {
        let (path, block) = bitmap.dots(allowance);
        let (scale, shift) = (block as f64 * GRAIN, (block - 1) as f64 * GRAIN / 2.0);
        put!(
            &mut chart.body,
            r#"<path class="c-{} dots round{}" stroke-width="{}" transform="matrix({scale} 0 0 {scale} {shift} {shift})" d="M0 0{path}"/>"#,
            self.colour.name(),
            // One crowd must not hide another.
            if self.turn > 0 { " sheer" } else { "" },
            Short(diameter.max(block as f64 * 1.15)),
        );
    }

    fn bars(
        &self,
        series: &Series,
        (pitch, sharers): (f64, usize),
        chart: &mut Chart,
    ) -> Result<()> {
        let width = pitch * 0.76 / sharers as f64;
        let offset = width * (self.turn as f64 - sharers as f64 / 2.0);
        let base = chart.y.share(0.0).clamp(0.0, 1.0);
        // Bars too thin to see are pooled, and a pool reaches as high and as low as any of its bars.
        let columns = (chart.size.0 as usize).min(self.allowance / BAR_BYTES).max(1);
        let is_pooled = series.points.len() * sharers * 2 > columns;
        let mut pools = vec![(base, base); if is_pooled { columns } else { 0 }];
        let mut bars = Vec::new();
        for &(x, y) in &series.points {
            let (left, right) = (chart.x.share(x + offset), chart.x.share(x + offset + width));
            let top = chart.y.share(y).clamp(0.0, 1.0);
            if right < 0.0 || left > 1.0 {
                continue;
            }
            if is_pooled {
                let column = |share: f64| ((share * columns as f64) as usize).min(columns - 1);
                for pool in &mut pools[column(left)..=column(right)] {
                    *pool = (pool.0.min(top), pool.1.max(top));
                }
            } else {
                let right = right.max(left + 1.0 / chart.size.0);
                bars.push([(left.max(0.0), base), (right.min(1.0), top)]);
            }
        }
        let side = |column: usize| column as f64 / columns as f64;
        let pools = pools.iter().enumerate().filter(|(_, (low, high))| low < high);
        bars.extend(pools.map(|(at, &(low, high))| [(side(at), low), (side(at + 1), high)]));
        let class = match (is_pooled, sharers) {
            (false, _) => self.bar_class(),
            (true, 1) => format!("c-{} pooled", self.colour.name()),
            (true, _) => format!("c-{} pooled sheer", self.colour.name()),
        };
        chart.boxes(&class, bars.into_iter().map(|corners| (corners, None)))
    }
}
