//! Our own SVG, made ready to leave the page whose styles paint it.

mod selector;
mod sheet;
mod svg;

pub use selector::Step;
pub use sheet::{Rgb, Sheet, Styles};
pub use svg::{Element, numbers};

/// Room on each side for strokes and text that reach past the edge, in pixels.
const MARGIN: f64 = 4.0;

/// A picture, and where it stands in a canvas that holds the text around it too.
pub struct Canvas {
    pub root: Element,
    pub size: (f64, f64),
    pub origin: (f64, f64),
    pub inner_size: (f64, f64),
}

impl Canvas {
    pub fn of(svg: &str) -> Self {
        let root = Element::parse(svg);
        let style = root.get("style").unwrap_or_default();
        let padding = style.split(';').find_map(|each| each.strip_prefix("padding:"));
        let padding = numbers(&padding.unwrap_or_default().replace("px", ""));
        let [top, right, bottom, left] =
            <[f64; 4]>::try_from(padding).unwrap_or_default().map(|side| side + MARGIN);
        let inner_size = (root.number("width"), root.number("height"));
        let size = (left + inner_size.0 + right, top + inner_size.1 + bottom);
        Self { root, size, origin: (left, top), inner_size }
    }

    pub fn description(&self) -> &str {
        self.root.get("aria-label").unwrap_or_default()
    }
}
