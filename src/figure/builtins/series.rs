//! `line`, `scatter` and `bars`. Points are read one at a time, straight into floats.

use std::sync::Arc;

use super::options::{self, PICTURE, is_collection, text_of, to_float};
use super::plot::{AXES, Chart, LAYER};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::plot::{Kind, Mark, Series};
use crate::lang::value::Args;
use crate::lang::value::Value;

const MAX_POINTS: usize = 30_000_000;

pub fn line(args: Args) -> Result<Value> {
    series(args, &["dots", "dashed"], |options| {
        Ok(Kind::Line { dots: options.flag("dots")?, dashed: options.switch("dashed")? })
    })
}

pub fn scatter(args: Args) -> Result<Value> {
    series(args, &[], |_| Ok(Kind::Scatter))
}

pub fn bars(args: Args) -> Result<Value> {
    series(args, &[], |_| Ok(Kind::Bars))
}

fn series(args: Args, own: &[&str], kind: fn(&options::Options) -> Result<Kind>) -> Result<Value> {
    let ([xs], [ys], options) = options::bind(args, ["xs"], ["ys"], &[own, LAYER, AXES, PICTURE])?;
    let kind = kind(&options)?;
    if !is_collection(&xs) && !matches!(xs, Value::Dict(_)) {
        let fault =
            xs.mismatch(&format!("the data of `{}`", args.name), "a list or other iterable");
        return Err(
            fault.help(format!("give points, or xs and then ys: `{}(range(10), f)`", args.name))
        );
    }
    let mut reader = Reader::default();
    let is_pair = |value: &Value| matches!(value, Value::Tuple(items) if items.len() == 2);
    match &ys {
        None if matches!(xs, Value::Dict(_)) => xs.for_each(|x| reader.add(&x, &xs.item(&x)?))?,
        None => xs.for_each(|item| reader.add_item(&item))?,
        Some(end) if matches!(kind, Kind::Line { .. }) && is_pair(&xs) && is_pair(end) => {
            reader.add_item(&xs)?;
            reader.add_item(end)?;
        }
        Some(ys) if ys.is_callable() => {
            xs.for_each(|x| reader.add(&x, &ys.call(std::slice::from_ref(&x))?))?
        }
        Some(ys) => reader.add_in_step(&xs, ys)?,
    }
    if reader.series.points.is_empty() {
        bail!("`{}` got no points to draw", args.name);
    }
    Chart::value(Mark::Series(kind, Arc::new(reader.series)), &options)
}

#[derive(Default)]
struct Reader {
    series: Series,
    /// Gaps included.
    seen: usize,
    /// Whether the items so far were pairs, and not bare ys.
    has_pairs: Option<bool>,
}

impl Reader {
    fn add_item(&mut self, item: &Value) -> Result<()> {
        if item.is_none() {
            return self.add(item, item);
        }
        let is_pair = is_collection(item);
        if *self.has_pairs.get_or_insert(is_pair) != is_pair {
            bail!("these data mix pairs with single values, first at index {}", self.seen);
        }
        match item {
            Value::Tuple(pair) if pair.len() == 2 => self.add(&pair[0], &pair[1]),
            _ if is_pair => item.unpack("a point").and_then(|[x, y]| self.add(&x, &y)),
            _ => self.add(&self.seen.into(), item),
        }
    }

    fn add_in_step(&mut self, xs: &Value, ys: &Value) -> Result<()> {
        let lengths = xs.known_length().zip(ys.known_length());
        if let Some((xs, ys)) = lengths.filter(|(xs, ys)| xs != ys) {
            bail!("there are {xs} xs but {ys} ys");
        }
        let (mut xs, mut ys) = (xs.iterate()?, ys.iterate()?);
        loop {
            match (xs.advance()?, ys.advance()?) {
                (Some(x), Some(y)) => self.add(&x, &y)?,
                (None, None) => return Ok(()),
                (Some(_), None) => bail!("the ys end after {}, but the xs go on", self.seen),
                (None, Some(_)) => bail!("the xs end after {}, but the ys go on", self.seen),
            }
        }
    }

    fn add(&mut self, x: &Value, y: &Value) -> Result<()> {
        meter::spend(4)?;
        let index = self.seen;
        self.seen += 1;
        if self.seen > MAX_POINTS {
            return Err(Fault::new("a series may have at most 30,000,000 points")
                .help("take every tenth one, as with `[::10]`"));
        }
        let Series { points, breaks, names } = &mut self.series;
        if y.is_none() {
            if breaks.last() != Some(&points.len()) {
                breaks.push(points.len());
            }
            return Ok(());
        }
        let is_name = matches!(x, Value::Str(_) | Value::Tuple(_));
        if !points.is_empty() && names.is_empty() == is_name {
            bail!("the xs mix names with numbers, first at index {index}");
        }
        if is_name {
            names.push(text_of(x)?);
        }
        let float = |value, what| {
            to_float(value, what)
                .map_err(|fault| fault.note(format!("at index {index} of the data")))
        };
        points.push((if is_name { 0.0 } else { float(x, "an x")? }, float(y, "a y")?));
        Ok(())
    }
}
