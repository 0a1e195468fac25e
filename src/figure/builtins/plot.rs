//! Plots as values, their axes, and the parts that hold no data.

use std::sync::Arc;

use super::options::{self, Options, PICTURE, Setting, text_of, to_float, to_point};
use super::sketch::{self, Sketch};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::Body;
use crate::figure::plot::{Axis, Guide, Layer, Mark, Plot, Shade, TickFormat};
use crate::lang::syntax::BinaryOp;
use crate::lang::value::Value;
use crate::lang::value::{Args, Object};
use crate::number::FormatSpec;

pub const LAYER: &[&str] = &["label", "colour"];
pub const AXES: &[&str] = &[
    "xlabel", "ylabel", "xlim", "ylim", "xlog", "ylog", "xformat", "yformat", "xticks", "yticks",
    "equal",
];

#[derive(Clone, Default)]
pub struct Chart {
    pub plot: Plot,
    pub setting: Setting,
}

impl Object for Chart {
    fn type_name(&self) -> &'static str {
        "plot"
    }

    fn binary(&self, op: BinaryOp, other: &Value, reflected: bool) -> Result<Option<Value>> {
        let mut chart = self.clone();
        match other {
            _ if !matches!(op, BinaryOp::Add) => return Ok(None),
            // Where `sum` starts.
            Value::Int(0) if reflected => {}
            _ if reflected => return Ok(None),
            _ if other.downcast::<Sketch>().is_some_and(|sketch| sketch.note.is_none()) => {
                return sketch::overlay(&[Value::object(chart), other.clone()])
                    .map(Value::object)
                    .map(Some);
            }
            _ => chart.add(other)?,
        }
        Ok(Some(Value::object(chart)))
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        let picture = self.whole().picture()?;
        meter::allocate(picture.svg.len(), 8)?;
        Ok(Some(Box::new(self.setting.around(Body::Picture(picture)))))
    }
}

impl Chart {
    /// A plot of one part.
    pub fn value(mark: Mark, options: &Options) -> Result<Value> {
        let mut chart = Self::default();
        chart.plot.layers.push(Layer {
            mark,
            label: options.text("label")?,
            colour: options.colour()?,
        });
        chart.apply(options)?;
        Ok(Value::object(chart))
    }

    /// The plot as it is drawn.
    pub fn whole(&self) -> Plot {
        Plot { wide: self.setting.wide, ..self.plot.clone() }
    }

    fn add(&mut self, part: &Value) -> Result<()> {
        if let Some(note) = part.downcast::<Sketch>().and_then(|sketch| sketch.note.clone()) {
            self.plot.layers.push(note);
        } else if let Some(Self { plot, setting }) = part.downcast() {
            self.plot.layers.extend_from_slice(&plot.layers);
            merge(&mut self.plot.x, &plot.x);
            merge(&mut self.plot.y, &plot.y);
            self.plot.equal |= plot.equal;
            self.plot.alt = plot.alt.clone().or(self.plot.alt.take());
            self.setting.merge(setting);
        } else {
            let wanted = "made by `line`, `scatter`, `bars`, `heatmap`, `guide`, `shade` or `text`";
            let help = match part.downcast::<Sketch>() {
                Some(_) => "shapes go together in `drawing(…)`",
                None => "say how to draw the data, as in `plot(line(xs, ys))`",
            };
            return Err(part.mismatch("each part of a plot", wanted).help(help));
        }
        self.plot.admit()
    }

    fn apply(&mut self, options: &Options) -> Result<()> {
        merge(&mut self.plot.x, &read_axis(options, 'x')?);
        merge(&mut self.plot.y, &read_axis(options, 'y')?);
        self.plot.equal |= options.flag("equal")?;
        self.plot.alt = options.text("alt")?.or(self.plot.alt.take());
        self.setting.merge(&options.setting()?);
        Ok(())
    }
}

/// Takes whatever `later` says.
fn merge(axis: &mut Axis, later: &Axis) {
    let Axis { label, log, low, high, format, ticks } = later.clone();
    let earlier = std::mem::take(axis);
    *axis = Axis {
        label: label.or(earlier.label),
        log: log || earlier.log,
        low: low.or(earlier.low),
        high: high.or(earlier.high),
        format: if matches!(format, TickFormat::Plain) { earlier.format } else { format },
        ticks: ticks.or(earlier.ticks),
    };
}

fn read_axis(options: &Options, letter: char) -> Result<Axis> {
    let get = |option: &str| options.get(&format!("{letter}{option}"));
    let what = |option: &str| format!("`{letter}{option}`");
    let [low, high] =
        get("lim").map(|pair| pair.unpack(&what("lim"))).transpose()?.unwrap_or_default();
    let limit = |end: Value| (!end.is_none()).then(|| to_float(&end, &what("lim"))).transpose();
    let spec = get("format").map(|spec| spec.to_str(&what("format"))).transpose()?;
    let format = match spec {
        None => TickFormat::Plain,
        Some("%") => TickFormat::Percent,
        Some(spec) => TickFormat::Spec(Arc::new(FormatSpec::parse(spec)?)),
    };
    let tick = |ticks: &Value, at: &Value| {
        let place = to_float(at, "a tick")?;
        let text = match (ticks, spec) {
            (Value::Dict(_), _) => text_of(&ticks.item(at)?)?,
            (_, Some("%")) => text_of(&at.binary(BinaryOp::Mul, &100.into())?)? + "%",
            (_, Some(spec)) => at.format(spec)?,
            (_, None) if matches!(at, Value::Int(_)) => at.format(",")?,
            (_, None) => at.format(".6g")?,
        };
        Ok((place, text))
    };
    let ticks =
        |ticks: &Value| ticks.to_vec()?.iter().map(|at| tick(ticks, at)).collect::<Result<_>>();
    Ok(Axis {
        label: get("label").map(text_of).transpose()?,
        log: options.flag(&format!("{letter}log"))?,
        low: limit(low)?,
        high: limit(high)?,
        format,
        ticks: get("ticks").map(ticks).transpose()?,
    })
}

pub fn plot(args: Args) -> Result<Value> {
    let (parts, options) = options::variadic(args, &[AXES, PICTURE])?;
    let mut chart = Chart::default();
    options::for_each_part(parts, &mut |part| chart.add(part))?;
    chart.apply(&options)?;
    // Drawn once now, so that an error points at this call.
    chart.exhibit()?;
    Ok(Value::object(chart))
}

pub fn guide(args: Args) -> Result<Value> {
    let ([], [], options) =
        options::bind(args, [], [], &[&["x", "y", "slope", "intercept"], LAYER, AXES, PICTURE])
            .map_err(|fault| named_only(args, fault, "guide(y=1/2)"))?;
    let [x, y, slope, intercept] =
        ["x", "y", "slope", "intercept"].map(|name| options.number(name));
    let guide = match (x?, y?, slope?, intercept?) {
        (Some(x), None, None, None) => Guide::Vertical(x),
        (None, Some(y), None, None) => Guide::Horizontal(y),
        (None, None, Some(slope), intercept) => {
            Guide::Sloped { slope, intercept: intercept.unwrap_or(0.0) }
        }
        _ => bail!(
            "`guide` needs just one of `x`, `y` and `slope`; an `intercept` goes with a `slope`"
        ),
    };
    Chart::value(Mark::Guide(guide), &options)
}

pub fn shade(args: Args) -> Result<Value> {
    let ([], [], options) =
        options::bind(args, [], [], &[&["x", "y", "slope"], LAYER, AXES, PICTURE])
            .map_err(|fault| named_only(args, fault, "shade(x=(2, 5))"))?;
    let pair =
        |name| options.get(name).map(|pair| to_point(pair, &format!("`{name}`"))).transpose();
    let shade = match (pair("x")?, pair("y")?, pair("slope")?) {
        (Some((a, b)), None, None) => Shade::Across(a, b),
        (None, Some((a, b)), None) => Shade::Up(a, b),
        (None, None, Some((a, b))) => Shade::Sector(a, b),
        _ => bail!("`shade` needs just one of `x`, `y` and `slope`"),
    };
    Chart::value(Mark::Shade(shade), &options)
}

fn named_only(args: Args, fault: Fault, example: &str) -> Fault {
    if args.positional.is_empty() {
        return fault;
    }
    Fault::new(format!("`{}` takes its arguments by name", args.name))
        .help(format!("write, say, `{example}`"))
}
