//! `heatmap`.

use std::sync::Arc;

use super::options::{self, PICTURE, is_collection, text_of, to_float};
use super::plot::{AXES, Chart};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::plot::{HeatMap, Mark, Side};
use crate::lang::syntax::BinaryOp;
use crate::lang::value::Args;
use crate::lang::value::Value;

const MAX_CELLS: usize = 25_000_000;
/// No more cells than this have room for their values.
const PRINTED_CELLS: usize = 256;

pub fn heatmap(args: Args) -> Result<Value> {
    let ([data], [xs, ys], options) =
        options::bind(args, ["data"], ["xs", "ys"], &[&["up"], AXES, PICTURE])?;
    let (xs, ys) = (xs.as_ref().map(places).transpose()?, ys.as_ref().map(places).transpose()?);
    let mut cells = Cells::default();
    let (columns, rows) = if data.is_callable() {
        let Some(xs) = xs else {
            return Err(Fault::new("a heat map of a function needs its xs and ys")
                .help("write `heatmap(f, 20, 20)`, or give two ranges"));
        };
        let ys = ys.as_ref().unwrap_or(&xs);
        admit(xs.len().saturating_mul(ys.len()))?;
        for y in ys {
            xs.iter().try_for_each(|x| cells.add(&data.call(&[x.clone(), y.clone()])?))?;
        }
        (side(&xs)?, side(ys)?)
    } else {
        let (width, height) = cells.add_rows(&data)?;
        let named = |given: Option<Vec<Value>>, count: usize, name: &str, lines: &str| match given {
            None => Ok(Side::Numbers { first: 0, count }),
            Some(given) if given.len() == count => side(&given),
            Some(given) => {
                bail!("`{name}` has length {}, but the number of {lines} is {count}", given.len())
            }
        };
        (named(xs, width, "xs", "columns")?, named(ys, height, "ys", "rows")?)
    };
    let mut map = HeatMap::new(columns, rows, cells.values)?;
    map.is_downward = !options.switch("up")?.unwrap_or(data.is_callable());
    if cells.exact.len() <= PRINTED_CELLS {
        map.texts = texts(&cells.exact)?;
    }
    Chart::value(Mark::Heat(Arc::new(map)), &options)
}

/// Short fractions are printed as they are, unless all are as well written as decimals.
fn texts(values: &[Value]) -> Result<Vec<String>> {
    const LONGEST_FRACTION: usize = 5;
    let is_whole = |value: &Value| matches!(value, Value::Int(_) | Value::None);
    let mut are_short = true;
    let mut are_decimal = true;
    for value in values.iter().filter(|value| !is_whole(value)) {
        let is_rational = value.as_number().is_some_and(|number| number.to_rational().is_some());
        are_short = are_short && is_rational && value.repr()?.len() <= LONGEST_FRACTION;
        are_decimal = are_decimal && value.binary(BinaryOp::Mul, &100.into())?.as_big().is_some();
    }
    let is_exact = are_short && !are_decimal;
    values
        .iter()
        .map(|value| value.format(if is_exact || is_whole(value) { "" } else { ".2g" }))
        .collect()
}

fn admit(cells: usize) -> Result<()> {
    if cells > MAX_CELLS {
        bail!("a heat map may have at most 25,000,000 cells");
    }
    Ok(())
}

fn places(given: &Value) -> Result<Vec<Value>> {
    if given.as_number().is_none() {
        return given.to_vec();
    }
    let count = given.to_count("a heat map's size")?;
    meter::allocate(count, size_of::<Value>())?;
    Ok((0..count).map(Value::from).collect())
}

fn side(places: &[Value]) -> Result<Side> {
    if let Some(&Value::Int(first)) = places.first()
        && let Ok(first) = i32::try_from(first)
        && places
            .iter()
            .zip(i64::from(first)..)
            .all(|(place, next)| matches!(*place, Value::Int(at) if at == next))
    {
        return Ok(Side::Numbers { first, count: places.len() });
    }
    Ok(Side::Names(places.iter().map(text_of).collect::<Result<_>>()?))
}

#[derive(Default)]
struct Cells {
    values: Vec<f64>,
    /// For the first cells only.
    exact: Vec<Value>,
}

impl Cells {
    fn add(&mut self, value: &Value) -> Result<()> {
        meter::spend(2)?;
        admit(self.values.len() + 1)?;
        self.values.push(if value.is_none() {
            f64::NAN
        } else {
            to_float(value, "a heat map's value")?
        });
        if self.exact.len() <= PRINTED_CELLS {
            self.exact.push(value.as_number().map_or(Value::None, Value::from));
        }
        Ok(())
    }

    /// Returns the width and the height.
    fn add_rows(&mut self, rows: &Value) -> Result<(usize, usize)> {
        if !is_collection(rows) {
            return Err(
                rows.mismatch("a heat map's data", "a list of rows, or a function of x and y")
            );
        }
        let (mut width, mut height) = (None, 0);
        rows.for_each(|row| {
            height += 1;
            if !is_collection(&row) {
                return Err(
                    row.mismatch(&format!("row {height} of the heat map"), "a list of numbers")
                );
            }
            meter::spend(4)?;
            let before = self.values.len();
            row.for_each(|value| self.add(&value))?;
            let found = self.values.len() - before;
            let first = *width.get_or_insert(found);
            if found != first {
                return Err(Fault::new(format!(
                    "row {height} of the heat map has length {found}, but row 1 has length {first}"
                ))
                .help("`None` stands for a missing value"));
            }
            Ok(())
        })?;
        Ok((width.unwrap_or(0), height))
    }
}
