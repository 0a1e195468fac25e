//! The text around a plot. The `<svg>` is the data's area, and the text hangs in its padding.

use super::Plot;
use super::chart::{Chart, GRAIN};
use super::guides::Notes;
use super::ticks::{self, ROOMY, TEXT_PIXELS, Tick};
use crate::figure::svg::{Escaped, Short, Worded, put, text_width};
use crate::figure::{Point, label};

/// The width of the whole plot on the narrowest screen. Text is laid out to fit it.
const PHONE: f64 = 288.0;
const LINE: f64 = 19.0;
const LABEL_PIXELS: f64 = 14.0;
/// A longer tick is cut short.
const TICK_PIXELS: f64 = 130.0;

/// An entry in the legend.
pub struct Key {
    pub label: String,
    pub sample: String,
}

pub struct Frame<'a> {
    pub plot: &'a Plot,
    pub chart: Chart,
    pub ticks: (Vec<Tick>, Vec<Tick>),
    pub keys: Vec<Key>,
    pub notes: Notes,
    pub alt: String,
}

/// The room for text on each side of the data, in pixels.
#[derive(Clone, Copy, Default)]
pub struct Margins([f64; 4]);

impl Margins {
    pub fn max(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| self.0[side].max(other.0[side])))
    }
}

/// A plot that lacks only its margins, which may be wider than it needs.
pub struct Layout {
    pub margins: Margins,
    size: Point,
    is_rigid: bool,
    alt: String,
    data: String,
    heading: String,
    text: String,
}

impl Layout {
    pub fn svg(&self, Margins([top, right, bottom, left]): Margins) -> String {
        let Self { size: (width, height), data, heading, text, .. } = self;
        let rigid = if self.is_rigid { " rigid" } else { "" };
        let (alt, sides, rise) = (Escaped(&self.alt), left + right, self.margins.0[0]);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture plot{rigid}" role="img" aria-label="{alt}" width="{width}" height="{height}" "#
        );
        put!(
            &mut svg,
            r#"style="padding:{top}px {right}px {bottom}px {left}px;max-width:calc(100% - {sides}px);aspect-ratio:{width}/{height}">"#
        );
        put!(
            &mut svg,
            r#"{data}<g transform="translate(-{left} -{rise})">{heading}</g>{text}</svg>"#
        );
        svg
    }
}

impl Frame<'_> {
    pub fn lay_out(mut self) -> Layout {
        self.ticks.0.iter_mut().chain(&mut self.ticks.1).for_each(shorten);
        let (width, height) = self.chart.size;
        let (across, up) = &self.ticks;
        let is_rigid = self.plot.equal || self.plot.heat().is_some();
        let mut left = up.iter().map(Tick::width).fold(0.0, f64::max) + 9.0;
        let slot = (PHONE - left - 8.0).min(width) / across.len() as f64;
        let folds = |tick: &Tick| {
            let lines = wrapped(&tick.text, slot);
            lines.len() <= 3 && lines.iter().all(|line| text_width(line) * TEXT_PIXELS < slot)
        };
        let is_named = !self.chart.x.names.is_empty();
        let is_slanted = is_named && !across.iter().all(folds);
        let fold_at = (is_named && !is_slanted).then_some(slot);
        let mut right: f64 = 8.0;
        for tick in across.iter().filter(|_| fold_at.is_none()) {
            let reach = tick.width() * if is_slanted { 0.77 } else { 0.5 };
            left = left.max(reach - tick.share * PHONE / 2.0);
            if !is_slanted {
                right = right.max(reach - (1.0 - tick.share) * PHONE / 2.0);
            }
        }
        let (left, right) = (left.ceil(), right.ceil());
        let narrow = width.min(PHONE - left - right).max(40.0);

        let (heading, top) = self.heading();
        let mut text = String::new();
        self.write_upright_ticks(&mut text);
        let bottom = match fold_at {
            Some(slot) => self.write_folded_names(slot, &mut text),
            None if is_slanted => self.write_slanted_names(&mut text),
            None => self.write_numbers(narrow, &mut text),
        };
        let bottom = self.write_footing(bottom, &mut text);
        let low = (height * narrow / width).max(if is_rigid { 0.0 } else { 190.0 });
        self.notes.write((narrow, low), &mut text);

        let data = format!(
            r#"<svg viewBox="0 0 {} {}" preserveAspectRatio="none">{}</svg>{}"#,
            width * GRAIN,
            height * GRAIN,
            self.chart.body,
            self.chart.overlay,
        );
        let margins = Margins([top, right, bottom, left]);
        Layout { margins, size: self.chart.size, is_rigid, alt: self.alt, data, heading, text }
    }

    /// The legend and the name of the upright axis, and their height.
    fn heading(&self) -> (String, f64) {
        let (mut svg, mut y) = (String::new(), 0.0);
        if let Some(map) = self.plot.heat() {
            put!(&mut svg, r#"<g transform="translate(0 9)">{}</g>"#, map.key());
            y += LINE + 6.0;
        }
        let mut x = 0.0;
        for Key { label, sample } in &self.keys {
            let lines = wrapped(label, PHONE - 28.0);
            let width = 28.0 + text_width(label) * TEXT_PIXELS;
            if x > 0.0 && x + width > PHONE {
                (x, y) = (0.0, y + LINE);
            }
            put!(
                &mut svg,
                r#"<g class="key" transform="translate({} {})">{sample}"#,
                Short(x),
                y + 9.0
            );
            for (index, line) in lines.iter().enumerate() {
                let (y, line) = (index as f64 * LINE, Worded(line));
                put!(&mut svg, r#"<text x="28" y="{y}" dy=".35em"{line}"#);
            }
            svg.push_str("</g>");
            (x, y) = (x + width + 12.0, y + lines.len().saturating_sub(1) as f64 * LINE);
        }
        if !self.keys.is_empty() {
            y += LINE + 6.0;
        }
        for line in self.plot.y.label.iter().flat_map(|label| wrapped(label, PHONE)) {
            put!(&mut svg, r#"<text class="title" y="{}"{}"#, y + 13.0, Worded(&line));
            y += LINE;
        }
        (svg, y + 12.0)
    }

    fn write_upright_ticks(&self, svg: &mut String) {
        svg.push_str(r#"<g class="ticks" text-anchor="end">"#);
        for tick in &self.ticks.1 {
            let (y, text) = (Short(100.0 - tick.share * 100.0), Worded(&tick.text));
            put!(svg, r#"<text x="-8" y="{y}%" dy=".35em"{text}"#);
        }
        svg.push_str("</g>");
    }

    /// Returns how far the text reaches below the data, as do the next two.
    fn write_numbers(&self, narrow: f64, svg: &mut String) -> f64 {
        let across = &self.ticks.0;
        let always = ticks::stride(across, self.chart.size.0.min(ROOMY));
        let on_phones = ticks::stride(across, narrow).next_multiple_of(always);
        svg.push_str(r#"<g class="ticks" text-anchor="middle">"#);
        for (index, tick) in across.iter().enumerate().step_by(always) {
            let (x, text) = (Short(tick.share * 100.0), Worded(&tick.text));
            let spare = if index % on_phones == 0 { "" } else { r#" class="spare""# };
            put!(svg, r#"<text{spare} x="{x}%" y="100%" dy="19"{text}"#);
        }
        svg.push_str("</g>");
        24.0
    }

    fn write_folded_names(&self, slot: f64, svg: &mut String) -> f64 {
        let mut deepest = 19;
        svg.push_str(r#"<g class="ticks" text-anchor="middle">"#);
        for tick in &self.ticks.0 {
            for (line, dy) in wrapped(&tick.text, slot).iter().zip((19..).step_by(15)) {
                let (x, line) = (Short(tick.share * 100.0), Worded(line));
                put!(svg, r#"<text x="{x}%" y="100%" dy="{dy}"{line}"#);
                deepest = deepest.max(dy);
            }
        }
        svg.push_str("</g>");
        f64::from(deepest + 5)
    }

    fn write_slanted_names(&self, svg: &mut String) -> f64 {
        svg.push_str(r#"<g class="ticks" text-anchor="end">"#);
        for tick in &self.ticks.0 {
            let (x, text) = (Short(tick.share * 100.0), Worded(&tick.text));
            put!(
                svg,
                r#"<svg x="{x}%" y="100%"><text transform="translate(4 14) rotate(-40)"{text}</svg>"#
            );
        }
        svg.push_str("</g>");
        (20.0 + self.ticks.0.iter().map(Tick::width).fold(0.0, f64::max) * 0.65).ceil()
    }

    fn write_footing(&self, mut bottom: f64, svg: &mut String) -> f64 {
        for line in self.plot.x.label.iter().flat_map(|label| wrapped(label, PHONE - 50.0)) {
            bottom += LINE;
            let (dy, line) = (bottom - 2.0, Worded(&line));
            put!(
                svg,
                r#"<text class="title" x="50%" y="100%" dy="{dy}" text-anchor="middle"{line}"#
            );
        }
        bottom + 3.0
    }
}

fn shorten(tick: &mut Tick) {
    if tick.width() > TICK_PIXELS {
        let mut width = 0.0;
        let fits = |c: &char| {
            width += text_width(c.encode_utf8(&mut [0; 4])) * TEXT_PIXELS;
            width < TICK_PIXELS - TEXT_PIXELS
        };
        tick.text = label::plain(&tick.text).chars().take_while(fits).chain(['…']).collect();
    }
}

fn wrapped(text: &str, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in label::words(text) {
        match lines.last_mut() {
            Some(line) if (text_width(line) + text_width(word)) * LABEL_PIXELS < width => {
                *line += " ";
                *line += word;
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
