//! Drawings as values, and the ways to put them together.

use super::options::{self, Options, PICTURE, Setting, to_float};
use super::plot::Chart;
use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::figure::plot::{Kind, Layer, Mark};
use crate::figure::{Body, Colour, Drawing, Style};
use crate::lang::syntax::BinaryOp;
use crate::lang::value::Value;
use crate::lang::value::{Args, Object};

/// What copying one part of a drawing costs.
const PART_BYTES: usize = 64;

#[derive(Default)]
pub struct Sketch {
    drawing: Drawing,
    setting: Setting,
    /// What it is inside a plot, if it is a lone text.
    pub note: Option<Layer>,
}

pub fn drawing(drawing: Drawing) -> Value {
    Value::object(Sketch { drawing, ..Sketch::default() })
}

/// A drawing, or a `line` or `scatter` without its axes.
pub fn to_drawing(value: &Value, what: &str) -> Result<Drawing> {
    if let Some(sketch) = value.downcast::<Sketch>() {
        return sketch.copy();
    }
    let Some(chart) = value.downcast::<Chart>() else {
        return Err(value.mismatch(what, "a drawing"));
    };
    chart
        .plot
        .layers
        .iter()
        .try_fold(Drawing::default(), |drawing, layer| drawing.overlay(&trace(layer)?))
}

fn trace(layer: &Layer) -> Result<Drawing> {
    let colour = layer.colour.unwrap_or(Colour::Ink);
    let (series, has_line, has_dots, dashed) = match &layer.mark {
        Mark::Series(Kind::Line { dots, dashed }, series) => (series, true, *dots, *dashed),
        Mark::Series(Kind::Scatter, series) => (series, false, true, None),
        _ => bail!("of the parts of a plot, only `line` and `scatter` can go in a drawing"),
    };
    if !series.names.is_empty() {
        bail!("a point in a drawing needs a number for its x, not a name");
    }
    meter::allocate(series.points.len(), PART_BYTES)?;
    let style = Style { dashed: dashed.unwrap_or(false), ..Style::line(colour) };
    let strokes = series
        .strokes()
        .filter(|_| has_line)
        .map(|points| Drawing::path(points.to_vec(), false, style));
    let dots = series.points.iter().filter(|_| has_dots);
    let dots = dots.map(|&at| Drawing::circle(at, 0.09, Style::solid(colour)).described("Dots."));
    strokes.chain(dots).try_fold(Drawing::default(), |drawing, part| drawing.overlay(&part))
}

impl Sketch {
    pub fn new(drawing: Drawing, options: &Options) -> Result<Self> {
        Self { drawing, ..Self::default() }.with(options)
    }

    pub fn value(drawing: Drawing, options: &Options) -> Result<Value> {
        Self::new(drawing, options).map(Value::object)
    }

    fn with(mut self, options: &Options) -> Result<Self> {
        if let Some(alt) = options.text("alt")? {
            self.drawing = self.drawing.titled(alt);
        }
        self.setting.merge(&options.setting()?);
        Ok(self)
    }

    pub(super) fn copy(&self) -> Result<Drawing> {
        meter::allocate(self.drawing.weight(), PART_BYTES)?;
        Ok(self.drawing.clone())
    }
}

impl Object for Sketch {
    fn type_name(&self) -> &'static str {
        "drawing"
    }

    fn methods(&self) -> &'static [&'static str] {
        &["shift", "scale", "beside", "above"]
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        let gap = |gap: Option<&Value>| gap.map_or(Ok(0.5), |gap| to_float(gap, "`gap`"));
        let drawing = match args.name {
            "shift" => {
                let [dx, dy] = args.exactly(["dx", "dy"])?;
                self.copy()?.shifted((to_float(dx, "`dx`")?, to_float(dy, "`dy`")?))
            }
            "scale" => {
                let [factor] = args.exactly(["factor"])?;
                match to_float(factor, "`factor`")? {
                    positive if positive > 0.0 => self.copy()?.scaled(positive),
                    _ => return Err(factor.mismatch("`factor`", "above zero")),
                }
            }
            "beside" => {
                let ([other], [distance, align]) = args.bind(["other"], ["gap", "align"])?;
                let choices = [("centre", true), ("center", true), ("bottom", false)];
                let is_centred =
                    align.map_or(Ok(true), |align| align.to_choice("`align`", &choices))?;
                self.copy()?.beside(&to_drawing(other, "`other`")?, gap(distance)?, is_centred)?
            }
            _ => {
                let ([other], [distance]) = args.bind(["other"], ["gap"])?;
                self.copy()?.above(&to_drawing(other, "`other`")?, gap(distance)?)?
            }
        };
        Ok(Value::object(Self { drawing, setting: self.setting.clone(), note: None }))
    }

    fn binary(&self, op: BinaryOp, other: &Value, reflected: bool) -> Result<Option<Value>> {
        let own = || Ok(Self { drawing: self.copy()?, setting: self.setting.clone(), note: None });
        match other {
            _ if !matches!(op, BinaryOp::Add) => Ok(None),
            // Where `sum` starts.
            Value::Int(0) if reflected => own().map(|own| Some(Value::object(own))),
            _ if reflected => Ok(None),
            _ => Ok(Some(Value::object(overlay(&[Value::object(own()?), other.clone()])?))),
        }
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        Ok(Some(Box::new(self.setting.around(Body::Picture(self.drawing.picture()?)))))
    }
}

pub fn overlay(parts: &[Value]) -> Result<Sketch> {
    let mut whole = Sketch::default();
    options::for_each_part(parts, &mut |part| {
        let top = to_drawing(part, "each part of a drawing")?;
        whole.drawing = std::mem::take(&mut whole.drawing).overlay(&top)?;
        if let Some(sketch) = part.downcast::<Sketch>() {
            whole.setting.merge(&sketch.setting);
        }
        Ok(())
    })?;
    Ok(whole)
}

pub fn compose(args: Args) -> Result<Value> {
    let (parts, options) = options::variadic(args, &[PICTURE])?;
    Ok(Value::object(overlay(parts)?.with(&options)?))
}
