//! Round numbers along an axis. Each is a whole number times a power of ten, so its text is exact.

use super::axis::{Axis, Scale, TickFormat};
use crate::base::fault::{Result, bail};
use crate::figure::svg::text_width;
use crate::number::{Number, group_digits, superscript};

pub const TEXT_PIXELS: f64 = 13.0;
pub const UPRIGHT_STEPS: f64 = 6.0;
/// Below this width the style sheet hides spare ticks.
pub const ROOMY: f64 = 420.0;
const MAX_GIVEN: usize = 100;

#[derive(Debug)]
pub struct Tick {
    /// Along the axis, from 0 to 1.
    pub share: f64,
    pub text: String,
}

impl Tick {
    pub fn width(&self) -> f64 {
        text_width(&self.text) * TEXT_PIXELS
    }
}

#[derive(Clone, Copy)]
enum Notation {
    Digits,
    Millions,
    Powers,
}

/// `digits` times ten to the `power`.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    digits: i64,
    power: i32,
}

impl Step {
    /// The least of …, 1, 2, 5, 10, … that is no smaller than a positive `size`.
    pub fn at_least(size: f64) -> Self {
        let power = size.log10().floor() as i32;
        let steps = [1, 2, 5].map(|digits| Self { digits, power });
        let fits = steps.into_iter().find(|step| step.size() >= size * (1.0 - 1e-9));
        fits.unwrap_or(Self { digits: 1, power: power + 1 })
    }

    pub fn size(self) -> f64 {
        self.digits as f64 * 10_f64.powi(self.power)
    }

    fn magnitude(self) -> i32 {
        self.power + self.digits.unsigned_abs().checked_ilog10().unwrap_or(0) as i32
    }

    fn trimmed(mut self) -> Self {
        while self.digits != 0 && self.digits % 10 == 0 {
            self = Self { digits: self.digits / 10, power: self.power + 1 };
        }
        self
    }

    fn decimal(self) -> String {
        if self.digits == 0 {
            return "0".to_owned();
        }
        let places = self.power.min(0).unsigned_abs() as usize;
        let zeros = "0".repeat(self.power.max(0) as usize);
        let digits = format!("{:0>1$}{zeros}", self.digits.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let (sign, point) =
            (if self.digits < 0 { "−" } else { "" }, if places > 0 { "." } else { "" });
        format!("{sign}{}{point}{fraction}", group_digits(whole, ',', 3))
    }

    fn scientific(self) -> String {
        let (Self { digits, power }, magnitude) = (self.trimmed(), self.magnitude());
        let raised = superscript(magnitude.into());
        let lead = Self { digits, power: power - magnitude }.decimal();
        match (digits, magnitude) {
            (0, _) | (_, 0) => lead,
            (1, 1) => "10".to_owned(),
            (1, _) => format!("10{raised}"),
            (-1, _) => format!("−10{raised}"),
            _ => format!("{lead}×10{raised}"),
        }
    }

    fn text(self, format: &TickFormat, notation: Notation) -> Result<String> {
        Ok(match format {
            TickFormat::Plain => match notation {
                Notation::Powers => self.scientific(),
                Notation::Millions if self.digits != 0 => {
                    Self { power: self.power - 6, ..self }.trimmed().decimal() + "M"
                }
                _ => self.decimal(),
            },
            TickFormat::Percent => {
                let percent = Self { power: self.power + 2, ..self };
                let is_long = !(-6..9).contains(&percent.magnitude());
                if is_long { percent.scientific() + "%" } else { percent.decimal() + "%" }
            }
            TickFormat::Spec(spec) => {
                let unit = Number::from(10).pow(&Number::from(i64::from(self.power)))?;
                spec.format_number(&Number::from(self.digits).mul(&unit)?)?
            }
        })
    }
}

/// A value to four digits or to the unit, for alt text and keys.
pub fn rounded(value: f64) -> String {
    if value.abs() < 1e-300 {
        return "0".to_owned();
    }
    let magnitude = value.abs().log10().floor() as i32;
    let is_plain = (-4..12).contains(&magnitude);
    let power = if is_plain { (magnitude - 3).min(0) } else { magnitude - 3 };
    let step = Step { digits: (value / 10_f64.powi(power)).round() as i64, power }.trimmed();
    if is_plain { step.decimal() } else { step.scientific() }
}

pub fn up(scale: &Scale, axis: &Axis, height: f64) -> Result<Vec<Tick>> {
    // The rows of a heat map can be marked more closely than numbers should be.
    let has_few_rows = !scale.names.is_empty() || (scale.has_bars && scale.span() <= 13.0);
    let most = if has_few_rows { height / 32.0 } else { (height / 36.0).min(7.4) };
    choose(scale, axis, most.max(2.0))
}

/// As many as fit side by side. Names are all kept while they would fit on a slant.
pub fn across(scale: &Scale, axis: &Axis, width: f64) -> Result<Vec<Tick>> {
    if !scale.names.is_empty() {
        return choose(scale, axis, 16.0);
    }
    let mut most = if scale.is_whole && scale.span() < 13.0 { 13.0 } else { 8.0 };
    loop {
        let ticks = choose(scale, axis, most)?;
        if most <= 2.0 || stride(&ticks, width.min(ROOMY)) == 1 {
            return Ok(ticks);
        }
        most -= 1.0;
    }
}

/// Showing one tick in this many keeps their texts apart along `width` pixels.
pub fn stride(ticks: &[Tick], width: f64) -> usize {
    let are_apart = |a: &Tick, b: &Tick| {
        let reach = (a.width() + b.width()) / 2.0;
        (a.share - b.share).abs() * width >= reach + (reach / 6.0).min(8.0)
    };
    let fits = |&stride: &usize| ticks.iter().zip(&ticks[stride..]).all(|(a, b)| are_apart(a, b));
    (1..ticks.len()).find(fits).unwrap_or(ticks.len().max(1))
}

/// Ticks that cut the axis into at most `most` steps.
fn choose(scale: &Scale, axis: &Axis, most: f64) -> Result<Vec<Tick>> {
    let mut ticks: Vec<(f64, String)> = if let Some(given) = &axis.ticks {
        if given.len() > MAX_GIVEN {
            bail!("an axis may have at most {MAX_GIVEN} ticks, and this has {}", given.len());
        }
        given.clone()
    } else if scale.names.is_empty() {
        let (steps, notation) = round_numbers(scale, most);
        let tick = |step: Step| Ok((step.size(), step.text(&axis.format, notation)?));
        steps.into_iter().map(tick).collect::<Result<_>>()?
    } else {
        let stride = (scale.names.len() as f64 / most).ceil() as usize;
        let names = scale.names.iter().enumerate().step_by(stride);
        names.map(|(index, name)| (index as f64, name.clone())).collect()
    };
    ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ticks = ticks.into_iter().map(|(value, text)| Tick { share: scale.share(value), text });
    Ok(ticks.filter(|tick| (-1e-3..=1.001).contains(&tick.share)).collect())
}

fn round_numbers(scale: &Scale, most: f64) -> (Vec<Step>, Notation) {
    if scale.log && scale.span() >= 0.9 {
        let leads: &[i64] = if scale.span() * 3.0 <= most.min(6.5) { &[1, 2, 5] } else { &[1] };
        let stride = Step::at_least((scale.span() / most).max(1.0)).size() as i32;
        let powers =
            (scale.low.floor() as i32..=scale.high.ceil() as i32).filter(|p| p % stride == 0);
        let steps =
            powers.flat_map(|power| leads.iter().map(move |&digits| Step { digits, power }));
        let is_long = scale.high >= 5.0 || scale.low < -3.5;
        return (steps.collect(), if is_long { Notation::Powers } else { Notation::Digits });
    }
    let (start, end) = (scale.value_at(0.0), scale.value_at(1.0));
    let (low, high) = (start.min(end), start.max(end));
    let least = if scale.is_whole { 1.0 } else { (high.abs() * 1e-15).max(1e-300) };
    let step = Step::at_least(((high - low) / most).max(least));
    let (first, last) = ((low / step.size()).floor() as i64, (high / step.size()).ceil() as i64);
    let steps = (first..=last).take(32).map(|count| Step { digits: count * step.digits, ..step });
    let notation = match low.abs().max(high.abs()) {
        1.2e6..1e9 if step.power >= 5 => Notation::Millions,
        1e-4..1e9 => Notation::Digits,
        _ => Notation::Powers,
    };
    (steps.collect(), notation)
}
