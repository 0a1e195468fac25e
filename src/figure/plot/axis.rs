//! What an axis shows, and where a value falls along it.

use std::sync::Arc;

use super::ticks;
use crate::base::fault::{Fault, Result, bail};
use crate::figure::label;
use crate::number::FormatSpec;

const LARGEST: f64 = 1e300;
/// Further from the plot than this many times its size is as good as infinitely far.
const FAR: f64 = 1e9;

/// What the author asks of an axis.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: Option<String>,
    pub log: bool,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub format: TickFormat,
    /// In place of automatic ticks: each a value and its text.
    pub ticks: Option<Vec<(f64, String)>>,
}

#[derive(Clone, Debug, Default)]
pub enum TickFormat {
    #[default]
    Plain,
    Percent,
    Spec(Arc<FormatSpec>),
}

/// What the data ask of an axis.
#[derive(Debug, Default)]
pub struct Extent {
    range: Option<(f64, f64)>,
    /// The same without the room that other plots need, for the alt text.
    own_range: Option<(f64, f64)>,
    has_fractions: bool,
    /// Half the width of a bar or cell.
    pub room: f64,
    pub is_padded: bool,
    /// Bars must start from zero.
    pub has_baseline: bool,
    /// A heat map fills the plot to its edges.
    pub is_flush: bool,
    pub is_reversed: bool,
    /// What stands at 0, 1, 2 and so on, if not those numbers.
    pub names: Vec<String>,
}

pub fn admit(value: f64) -> Result<f64> {
    if value.is_nan() || value.abs() > LARGEST {
        return Err(Fault::new("a plot cannot show a number past 10^300")
            .help("plot its logarithm instead"));
    }
    Ok(value)
}

impl Extent {
    pub fn named(names: Vec<String>) -> Self {
        let room = if names.is_empty() { 0.0 } else { 0.5 };
        Self { names, room, ..Self::default() }
    }

    pub fn include(&mut self, value: f64) -> Result<()> {
        let (low, high) = self.range.unwrap_or((admit(value)?, value));
        self.range = Some((low.min(value), high.max(value)));
        self.own_range = self.range;
        self.has_fractions |= value.fract() != 0.0;
        Ok(())
    }

    /// Makes room for all that `other` asks.
    pub fn cover(&mut self, other: &Self) {
        let ranges = self.range.into_iter().chain(other.range);
        self.range = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.has_fractions |= other.has_fractions;
        self.room = self.room.max(other.room);
        self.is_padded |= other.is_padded;
        self.has_baseline |= other.has_baseline;
    }
}

/// `low` and `high` are logarithms on a log axis.
#[derive(Debug)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub is_whole: bool,
    pub has_bars: bool,
    pub names: Vec<String>,
    is_reversed: bool,
    data: (f64, f64),
}

impl Scale {
    pub fn new(axis: &Axis, extent: Extent, name: &str) -> Result<Self> {
        let Some(data) = extent.range.or(axis.low.zip(axis.high)) else {
            return Err(Fault::new("this plot has no data to show")
                .help("add a `line`, `scatter` or `bars`, or give both `xlim` and `ylim`"));
        };
        if axis.log && (extent.is_flush || !extent.names.is_empty()) {
            bail!("the {name} axis counts names or cells, so it cannot be logarithmic");
        }
        // With a lower limit of the author's, smaller values are simply out of view.
        let least = axis.low.unwrap_or(data.0).min(axis.high.unwrap_or(data.1));
        if axis.log && least <= 0.0 {
            return Err(Fault::new(format!("the {name} axis is logarithmic, but reaches {least}"))
                .help(format!("leave such points out, or start `{name}lim` above zero")));
        }
        let place = |value: f64| if axis.log { value.log10() } else { value };
        let limit = |limit: Option<f64>| limit.map(admit).transpose().map(|at| at.map(place));
        let (given_low, given_high) = (limit(axis.low)?, limit(axis.high)?);
        let (low, high) = (given_low.unwrap_or(place(data.0)), given_high.unwrap_or(place(data.1)));
        let is_given = given_low.is_some() && given_high.is_some();
        if low > high || (is_given && is_flat(low, high)) {
            bail!(
                "`{name}lim` leaves no room: the axis must run from a smaller number to a larger"
            );
        }
        let (roomy_low, roomy_high) = if axis.log {
            log_limits(low, high, &extent)
        } else {
            linear_limits(low, high, &extent, name == "y")
        };
        let (low, high) = (given_low.unwrap_or(roomy_low), given_high.unwrap_or(roomy_high));
        if is_flat(low, high) {
            bail!("`{name}lim` leaves no room for the data");
        }
        let is_whole = !extent.has_fractions && (high - low >= 2.0 || extent.room > 0.0);
        let Extent { names, is_reversed, room, own_range, .. } = extent;
        Ok(Self {
            low,
            high,
            log: axis.log,
            is_whole,
            has_bars: room > 0.0,
            names,
            is_reversed,
            data: own_range.unwrap_or(data),
        })
    }

    pub fn span(&self) -> f64 {
        self.high - self.low
    }

    pub fn widen_to(&mut self, span: f64) {
        let extra = (span - self.span()).clamp(0.0, if self.log { 4.0 } else { LARGEST });
        let below = if self.low == 0.0 { 0.0 } else { extra / 2.0 };
        (self.low, self.high) = (self.low - below, self.high + extra - below);
    }

    /// 0 at the start of the axis and 1 at its end.
    pub fn share(&self, value: f64) -> f64 {
        let place = if self.log { value.max(0.0).log10() } else { value };
        let share = ((place - self.low) / self.span()).clamp(-FAR, FAR);
        if self.is_reversed { 1.0 - share } else { share }
    }

    pub fn value_at(&self, share: f64) -> f64 {
        let place = self.low + self.span() * if self.is_reversed { 1.0 - share } else { share };
        if self.log { 10_f64.powf(place).min(LARGEST) } else { place }
    }

    pub fn describe(&self, name: &str) -> String {
        let (first, last) = match (self.names.first(), self.names.last()) {
            (Some(first), Some(last)) => (label::plain(first), label::plain(last)),
            _ => (ticks::rounded(self.data.0), ticks::rounded(self.data.1)),
        };
        let name = label::plain(name);
        format!("{name}, from {first} to {last}{}", if self.log { " on a log scale" } else { "" })
    }
}

/// Whether floating point could not tell ticks apart between the two.
fn is_flat(low: f64, high: f64) -> bool {
    high - low <= (low.abs().max(high.abs()) * 1e-13).max(1e-290)
}

fn linear_limits(low: f64, high: f64, extent: &Extent, is_upright: bool) -> (f64, f64) {
    let (mut low, mut high) = (low - extent.room, high + extent.room);
    if extent.is_flush {
        return (low, high);
    }
    if extent.has_baseline {
        (low, high) = (low.min(0.0), high.max(0.0));
    }
    if is_flat(low, high) {
        let room = if low.abs() < 1e-280 { 1.0 } else { low.abs() / 2.0 };
        return (if low == 0.0 && extent.has_baseline { 0.0 } else { low - room }, high + room);
    }
    let span = high - low;
    if !is_upright {
        let pad = if extent.is_padded { span * 0.025 } else { 0.0 };
        let starts_at_zero = extent.room == 0.0 && (0.0..span * 0.05).contains(&low);
        return (if starts_at_zero { 0.0 } else { low - pad }, high + pad);
    }
    if (0.0..span / 4.0).contains(&low) {
        low = 0.0;
    }
    // The axis ends on a tick where one is near.
    let step = ticks::Step::at_least((high - low) / ticks::UPRIGHT_STEPS).size();
    let (floor, ceiling) = ((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step);
    (
        if low - floor < step * 0.7 { floor } else { low - span * 0.04 },
        if ceiling - high < step * 0.7 { ceiling } else { high + span * 0.04 },
    )
}

fn log_limits(low: f64, high: f64, extent: &Extent) -> (f64, f64) {
    if is_flat(low, high) || high - low < 1e-11 {
        return (low - 0.5, high + 0.5);
    }
    let pad = if extent.is_padded { (high - low) * 0.03 } else { 0.0 };
    let bottom = if extent.has_baseline { (low - 0.05).floor() } else { low - pad };
    (bottom, high + pad)
}
