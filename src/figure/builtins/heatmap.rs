//! `heatmap`.

use std::sync::Arc;

use super::options::{self, PICTURE, is_collection, text_of, to_float};
use super::plot::{AXES, Chart};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::plot::{HeatMap, Mark, Side};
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
    if cells.texts.len() <= PRINTED_CELLS {
        map.texts = cells.texts;
    }
    Chart::value(Mark::Heat(Arc::new(map)), &options)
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
    texts: Vec<String>,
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
        if self.texts.len() <= PRINTED_CELLS {
            let is_whole = matches!(value, Value::Int(_) | Value::None);
            let number = value.as_number().map_or(Value::None, Value::from);
            self.texts.push(number.format(if is_whole { "" } else { ".2g" })?);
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
