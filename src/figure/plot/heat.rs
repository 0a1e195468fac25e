//! A table of numbers as colours, from pale to deep.

use super::axis::{Extent, admit};
use super::chart::{Chart, GRAIN};
use super::{png, ticks};
use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::figure::svg::{Escaped, Short, put, text_width};

/// Lightness falls steadily along it, so it reads in grey and to colour-blind eyes.
const RAMP: [[u8; 3]; 5] =
    [[246, 242, 208], [158, 213, 178], [56, 164, 186], [38, 94, 165], [24, 32, 84]];
const LEVELS: u8 = 48;
/// Up to this many cells, each is a shape of its own. More make an image.
const DRAWN_CELLS: usize = 900;
const MAX_BLOCKS: usize = 500;
/// The width of the cells together, on the narrowest screen.
const PHONE_PIXELS: f64 = 256.0;

/// What the columns or the rows stand for.
#[derive(Clone, Debug)]
pub enum Side {
    /// Whole numbers, counting up by one.
    Numbers {
        first: i32,
        count: usize,
    },
    Names(Vec<String>),
}

impl Side {
    pub fn count(&self) -> usize {
        match self {
            Self::Numbers { count, .. } => *count,
            Self::Names(names) => names.len(),
        }
    }

    /// Where the cell at `index` starts.
    fn edge(&self, index: usize) -> f64 {
        let first = if let Self::Numbers { first, .. } = self { *first } else { 0 };
        f64::from(first) + index as f64 - 0.5
    }

    fn extend(&self, extent: &mut Extent) -> Result<()> {
        if let Self::Names(names) = self {
            extent.names.clone_from(names);
        }
        (extent.room, extent.is_flush) = (0.5, true);
        extent.include(self.edge(0) + 0.5).and(extent.include(self.edge(self.count()) - 0.5))
    }
}

#[derive(Clone, Debug)]
pub struct HeatMap {
    columns: Side,
    rows: Side,
    /// Row by row. NaN stands for no value.
    values: Vec<f64>,
    /// The values at the two ends of the colours.
    pub(super) range: (f64, f64),
    /// Whether the first row is at the top, as in a matrix.
    pub is_downward: bool,
    /// A text for each cell, shown if there is room; or none.
    pub texts: Vec<String>,
}

fn colour(level: u8) -> [u8; 3] {
    let place = f64::from(level.saturating_sub(1)) / f64::from(LEVELS - 1) * 4.0;
    let stop = (place as usize).min(3);
    std::array::from_fn(|channel| {
        let (from, to) = (f64::from(RAMP[stop][channel]), f64::from(RAMP[stop + 1][channel]));
        (from + (to - from) * (place - stop as f64)).round() as u8
    })
}

impl HeatMap {
    /// `values` go row by row, with NaN for a cell that has none.
    pub fn new(columns: Side, rows: Side, values: Vec<f64>) -> Result<Self> {
        if Some(values.len()) != columns.count().checked_mul(rows.count()) {
            bail!(
                "{} values do not fill {} rows of {}",
                values.len(),
                rows.count(),
                columns.count()
            );
        }
        let present = values.iter().filter(|value| !value.is_nan());
        let range =
            present.map(|&value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let Some((low, high)) = range else { bail!("this heat map has no values") };
        let range = (admit(low)?, admit(high)?);
        Ok(Self { columns, rows, values, range, is_downward: false, texts: Vec::new() })
    }

    pub(super) fn extend(&self, across: &mut Extent, up: &mut Extent) -> Result<()> {
        up.is_reversed = self.is_downward;
        self.columns.extend(across).and(self.rows.extend(up))
    }

    pub(super) fn describe(&self) -> String {
        let (low, high) = (ticks::rounded(self.range.0), ticks::rounded(self.range.1));
        let (width, height) = (self.columns.count(), self.rows.count());
        format!("a heat map {width} wide and {height} high, with values from {low} to {high}")
    }

    /// From 1 to `LEVELS`, or 0 for no value.
    fn level(&self, value: f64) -> u8 {
        let (low, high) = self.range;
        let share = if high > low { (value - low) / (high - low) } else { 0.5 };
        if value.is_nan() { 0 } else { 1 + (share * f64::from(LEVELS - 1)).round() as u8 }
    }

    /// The key to the colours, from x = 0 rightwards about y = 0.
    pub(super) fn key(&self) -> String {
        let (low, high) = (ticks::rounded(self.range.0), ticks::rounded(self.range.1));
        let start = (text_width(&low) * ticks::TEXT_PIXELS).round() + 4.0;
        let mut svg = format!(r#"<text dy=".35em">{low}</text><g class="heat">"#);
        for step in 0..LEVELS / 2 {
            let (x, [red, green, blue]) = (start + f64::from(step) * 5.0, colour(step * 2 + 1));
            put!(
                &mut svg,
                r##"<path d="M{x} -5h5v10h-5z" fill="#{red:02x}{green:02x}{blue:02x}"/>"##
            );
        }
        svg + &format!(r#"</g><text x="{}" dy=".35em">{high}</text>"#, start + 126.0)
    }

    pub(super) fn draw(&self, chart: &mut Chart, allowance: usize) -> Result<()> {
        meter::spend(self.values.len())?;
        // Only the cells that are wholly in view.
        let shown = |side: &Side, scale: &super::axis::Scale| -> Vec<usize> {
            let is_inside = |index| (-1e-9..=1.0 + 1e-9).contains(&scale.share(side.edge(index)));
            (0..side.count()).filter(|&index| is_inside(index) && is_inside(index + 1)).collect()
        };
        let (columns, rows) = (shown(&self.columns, &chart.x), shown(&self.rows, &chart.y));
        if columns.is_empty() || rows.is_empty() {
            bail!("the limits leave no cell of this heat map in view");
        }
        if columns.len() * rows.len() <= DRAWN_CELLS.min(allowance / 80) {
            self.draw_cells(&columns, &rows, chart)
        } else {
            self.draw_image(&columns, rows, allowance, chart)
        }
    }

    fn corner(&self, column: usize, row: usize, chart: &Chart) -> (f64, f64) {
        chart.unit((self.columns.edge(column), self.rows.edge(row)))
    }

    fn draw_cells(&self, columns: &[usize], rows: &[usize], chart: &mut Chart) -> Result<()> {
        let widest = self.texts.iter().map(|text| text_width(text)).fold(1.2, f64::max);
        // The largest text that fits a cell, when the map is `width` pixels wide.
        let fitting = |width: f64| {
            let cell = width.min(chart.size.0) / chart.x.span();
            Some(((cell - 2.0) / widest).min(12.0).floor()).filter(|&pixels| pixels >= 10.0)
        };
        let lettering = match (fitting(PHONE_PIXELS), fitting(ticks::ROOMY)) {
            (Some(pixels), _) => Some(("heat", pixels)),
            (None, Some(pixels)) if chart.size.0 >= ticks::ROOMY => Some(("heat spare", pixels)),
            _ => None,
        };
        let (mut cells, mut texts) = (Vec::new(), String::new());
        for (&row, &column) in rows.iter().flat_map(|row| columns.iter().map(move |c| (row, c))) {
            let index = row * self.columns.count() + column;
            let level = self.level(self.values[index]);
            if level == 0 {
                continue;
            }
            let (a, b) = (self.corner(column, row, chart), self.corner(column + 1, row + 1, chart));
            cells.push(([a, b], Some(colour(level))));
            if let Some(text) = self.texts.get(index) {
                let (x, y) = (Short((a.0 + b.0) * 50.0), Short(100.0 - (a.1 + b.1) * 50.0));
                let ground = if level > LEVELS * 3 / 5 { "on-deep" } else { "on-pale" };
                let text = Escaped(text);
                put!(
                    &mut texts,
                    r#"<text class="{ground}" x="{x}%" y="{y}%" dy=".35em">{text}</text>"#
                );
            }
        }
        if let Some((class, pixels)) = lettering.filter(|_| !texts.is_empty()) {
            put!(
                &mut chart.overlay,
                r#"<g class="{class}" font-size="{pixels}" text-anchor="middle">{texts}</g>"#
            );
        }
        chart.boxes("heat", cells.into_iter())
    }

    fn draw_image(
        &self,
        columns: &[usize],
        mut rows: Vec<usize>,
        allowance: usize,
        chart: &mut Chart,
    ) -> Result<()> {
        let a = self.corner(columns[0], rows[0], chart);
        let b = self.corner(columns[0] + columns.len(), rows[0] + rows.len(), chart);
        if !self.is_downward {
            rows.reverse();
        }
        let palette: Vec<_> = (0..=LEVELS).map(colour).collect();
        let mut most = MAX_BLOCKS;
        let address = loop {
            let (across, down) = (columns.len().min(most), rows.len().min(most));
            let part =
                |all: usize, parts: usize, at: usize| at * all / parts..(at + 1) * all / parts;
            let pixels = (0..across * down).map(|at| {
                let rows = &rows[part(rows.len(), down, at / across)];
                self.pooled(&columns[part(columns.len(), across, at % across)], rows)
            });
            let address = png::address(across, &pixels.collect::<Vec<_>>(), &palette)?;
            if address.len() <= allowance || most == 1 {
                break address;
            }
            most = most * 3 / 4;
        };
        let (width, height) = (chart.size.0 * GRAIN, chart.size.1 * GRAIN);
        let [x, y, width, height] = [
            a.0 * width,
            (1.0 - a.1.max(b.1)) * height,
            (b.0 - a.0) * width,
            (b.1 - a.1).abs() * height,
        ]
        .map(Short);
        let is_coarse = columns.len().max(rows.len()) <= 200;
        put!(
            &mut chart.body,
            r#"<image class="heat{}" x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" href="{address}"/>"#,
            if is_coarse { " coarse" } else { "" }
        );
        Ok(())
    }

    /// The level in a block that is furthest from the block's mean, so that a lone cell shows.
    fn pooled(&self, columns: &[usize], rows: &[usize]) -> u8 {
        let (mut low, mut high, mut sum, mut count) = (f64::INFINITY, f64::NEG_INFINITY, 0.0, 0.0);
        for row in rows {
            let start = row * self.columns.count() + columns[0];
            for &value in self.values[start..start + columns.len()].iter().filter(|v| !v.is_nan()) {
                (low, high, sum, count) =
                    (low.min(value), high.max(value), sum + value, count + 1.0);
            }
        }
        if count == 0.0 {
            return 0;
        }
        self.level(if high - sum / count > sum / count - low { high } else { low })
    }
}
