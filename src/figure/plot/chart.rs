//! The data's area, drawn by plotters.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::axis::Scale;
use super::backend::Elements;
use super::ticks::Tick;
use crate::base::fault::{Fault, Result};
use crate::figure::Point;
use crate::figure::svg::put;

/// plotters works in whole units, so there are this many to a pixel.
pub const GRAIN: f64 = 8.0;
/// No colour of its own, so that a class paints it.
const THEMED: RGBAColor = TRANSPARENT;

type Context<'a, 'b> = ChartContext<'a, Elements<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::convert::Infallible>>;

/// All that is drawn is given in the unit square, with y up.
pub struct Chart {
    pub x: Scale,
    pub y: Scale,
    /// In pixels, at the plot's natural size.
    pub size: Point,
    /// Markup that stretches with the plot, in units of one `GRAIN`th of a pixel.
    pub body: String,
    /// Markup that does not, placed by percentages.
    pub overlay: String,
}

impl Chart {
    pub fn new(x: Scale, y: Scale, size: Point) -> Self {
        Self { x, y, size, body: String::new(), overlay: String::new() }
    }

    pub fn unit(&self, (x, y): Point) -> Point {
        (self.x.share(x), self.y.share(y))
    }

    fn layer(&mut self, class: &str, draw: impl FnOnce(&mut Context) -> Drawn) -> Result<()> {
        let mut elements = String::new();
        // plotters maps a range onto all but the last unit.
        let size = ((self.size.0 * GRAIN) as u32 + 1, (self.size.1 * GRAIN) as u32 + 1);
        let area = Elements { svg: &mut elements, size }.into_drawing_area();
        ChartBuilder::on(&area)
            .build_cartesian_2d(0.0..1.0, 0.0..1.0)
            .and_then(|mut context| draw(&mut context))
            .map_err(|error| Fault::new(format!("this plot could not be drawn: {error}")))?;
        drop(area);

        if !elements.is_empty() {
            put!(&mut self.body, r#"<g class="{class}">{elements}</g>"#);
        }
        Ok(())
    }

    pub fn lines(&mut self, class: &str, strokes: Vec<Vec<Point>>) -> Result<()> {
        self.layer(class, |context| {
            let mut strokes = strokes.into_iter();
            strokes.try_for_each(|points| {
                context.draw_series(LineSeries::new(points, THEMED)).map(drop)
            })
        })
    }

    pub fn polygon(&mut self, class: &str, corners: Vec<Point>) -> Result<()> {
        self.layer(class, |context| context.plotting_area().draw(&Polygon::new(corners, THEMED)))
    }

    /// Each box is two opposite corners, and a colour unless the class gives it.
    pub fn boxes(
        &mut self,
        class: &str,
        boxes: impl Iterator<Item = ([Point; 2], Option<[u8; 3]>)>,
    ) -> Result<()> {
        let boxes = boxes.map(|(corners, colour)| {
            let colour =
                colour.map_or(THEMED, |[red, green, blue]| RGBColor(red, green, blue).into());
            Rectangle::new(corners, colour.filled())
        });
        self.layer(class, |context| context.draw_series(boxes).map(drop))
    }

    /// Draws the lines behind the data.
    pub fn rule(&mut self, across: &[Tick], up: &[Tick]) -> Result<()> {
        let level = |y: f64| vec![(0.0, y), (1.0, y)];
        let mut lines: Vec<_> = up.iter().map(|tick| level(tick.share)).collect();
        if self.x.names.is_empty() && !self.x.has_bars {
            lines.extend(across.iter().map(|tick| vec![(tick.share, 0.0), (tick.share, 1.0)]));
        }
        self.lines("mesh", lines)?;
        let zero = self.y.share(0.0);
        self.lines("axis", vec![level(if (0.0..=1.0).contains(&zero) { zero } else { 0.0 })])
    }
}
