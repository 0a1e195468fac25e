//! The data's area, drawn by plotters.

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::axis::Scale;
use super::ticks::Tick;
use crate::base::fault::{Fault, Result};
use crate::figure::Point;
use crate::figure::svg::put;

/// plotters works in whole units, so there are this many to a pixel.
pub const GRAIN: f64 = 8.0;
/// plotters knows only fixed colours. This one is taken out of its output, so that a class paints.
const THEMED: RGBColor = RGBColor(1, 2, 3);
const THEMED_ATTRIBUTES: [&str; 6] = [
    r##" fill="#010203""##,
    r##" stroke="#010203""##,
    r#" fill="none""#,
    r#" stroke="none""#,
    r#" opacity="1""#,
    r#" stroke-width="1""#,
];

type Context<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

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
        let mut svg = String::new();
        // plotters maps a range onto all but the last unit.
        let size = ((self.size.0 * GRAIN) as u32 + 1, (self.size.1 * GRAIN) as u32 + 1);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        ChartBuilder::on(&area)
            .build_cartesian_2d(0.0..1.0, 0.0..1.0)
            .and_then(|mut context| draw(&mut context))
            .and_then(|()| area.present())
            .map_err(|error| Fault::new(format!("this plot could not be drawn: {error}")))?;
        drop(area);

        let elements: String = svg.lines().skip(1).filter(|line| *line != "</svg>").collect();
        let elements = THEMED_ATTRIBUTES.iter().fold(elements, |svg, own| svg.replace(own, ""));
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
            let colour = colour.map_or(THEMED, |[red, green, blue]| RGBColor(red, green, blue));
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
