//! The walk over a picture's SVG.

use base64::Engine;

use super::path::{Matrix, Point, trace};
use super::pdf::{Page, Short};
use crate::output::export::picture::{Canvas, Element, Rgb, Sheet, Step, Styles, numbers};

/// Places and sizes are in points, from the bottom left.
pub struct Label {
    pub text: String,
    /// If it holds maths.
    pub source: Option<String>,
    /// On the baseline.
    pub at: Point,
    /// Which part of it is there: `l`, `c` or `r`.
    pub end: char,
    pub size: f64,
    pub angle: f64,
    pub colour: Rgb,
    pub is_bold: bool,
    pub has_halo: bool,
}

struct Painter<'a> {
    sheet: &'a Sheet,
    /// Points to the pixel.
    scale: f64,
    page: Page,
    labels: Vec<Label>,
    path: Vec<Step<'a>>,
}

pub fn paint(canvas: &Canvas, sheet: &Sheet, scale: f64) -> (Page, Vec<Label>) {
    let size = (canvas.size.0 * scale, canvas.size.1 * scale);
    let (x, y) = canvas.origin;
    let matrix = Matrix([scale, 0.0, 0.0, -scale, x * scale, size.1 - y * scale]);
    let path = vec![(&canvas.root, None)];
    let styles = sheet.apply(&path, &Styles::default());
    let mut painter = Painter { sheet, scale, page: Page::new(size), labels: Vec::new(), path };
    painter.children(&canvas.root, &styles, matrix, canvas.inner_size);
    (painter.page, painter.labels)
}

impl<'a> Painter<'a> {
    /// `viewport` is what percentages are of.
    fn children(
        &mut self,
        parent: &'a Element,
        outer: &Styles<'a>,
        matrix: Matrix,
        viewport: Point,
    ) {
        let mut before = None;
        for element in parent.elements() {
            self.path.push((element, before.replace(element)));
            let styles = self.sheet.apply(&self.path, outer);
            let matrix = matrix.transformed(element.get("transform").unwrap_or_default());
            match &*element.name {
                "g" => self.children(element, &styles, matrix, viewport),
                "svg" => self.viewport(element, &styles, matrix, viewport),
                "text" => self.label(element, &styles, matrix, viewport),
                "image" => self.image(element, matrix),
                _ => self.shape(&trace(element, matrix), &styles, matrix),
            }
            self.path.pop();
        }
    }

    fn viewport(
        &mut self,
        element: &'a Element,
        styles: &Styles<'a>,
        matrix: Matrix,
        outer: Point,
    ) {
        let (x, y) = place(element, ["x", "y"], outer, 0.0);
        let size = match numbers(element.get("viewbox").unwrap_or_default())[..] {
            [_, _, width, height] => (width, height),
            _ => outer,
        };
        let matrix = matrix.then([outer.0 / size.0, 0.0, 0.0, outer.1 / size.1, x, y]);
        self.children(element, styles, matrix, size);
    }

    fn label(&mut self, element: &Element, styles: &Styles, matrix: Matrix, viewport: Point) {
        let size = styles.number("font-size").unwrap_or(15.0);
        let (x, y) = place(element, ["x", "y"], viewport, size);
        let (dx, dy) = place(element, ["dx", "dy"], viewport, size);
        let opacity = opacity(styles, "fill-opacity");
        let colour = self.sheet.paint(styles, "fill").unwrap_or_default();
        self.labels.push(Label {
            text: element.text(),
            source: element.get("data-tex").map(String::from),
            at: matrix.apply((x + dx, y + dy)),
            end: match styles.get("text-anchor") {
                "middle" => 'c',
                "end" => 'r',
                _ => 'l',
            },
            size: (size * matrix.scale()).clamp(1.0, 500.0),
            angle: matrix.degrees(),
            colour: colour.map(|channel| 1.0 - (1.0 - channel) * opacity),
            is_bold: styles.number("font-weight").is_some_and(|weight| weight >= 600.0),
            has_halo: element.has_class("haloed"),
        });
    }

    fn image(&mut self, element: &Element, matrix: Matrix) {
        let data = element.get("href").and_then(|url| url.strip_prefix("data:image/png;base64,"));
        let png = data.and_then(|data| base64::engine::general_purpose::STANDARD.decode(data).ok());
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| element.number(name));
        if let Some(png) = png {
            self.page.image(&png, matrix.then([width, 0.0, 0.0, -height, x, y + height]).0);
        }
    }

    fn shape(&mut self, outline: &str, styles: &Styles, matrix: Matrix) {
        let [fill, stroke] = ["fill", "stroke"].map(|property| self.sheet.paint(styles, property));
        let operator = match (fill, stroke) {
            _ if outline.is_empty() => return,
            (None, None) => return,
            (Some(_), None) => "f",
            (None, Some(_)) => "S",
            (Some(_), Some(_)) => "B",
        };
        let rgb = |colour: Rgb| colour.map(|channel| Short(channel).to_string()).join(" ");
        let mut setup =
            self.page.opacity(["fill-opacity", "stroke-opacity"].map(|own| opacity(styles, own)));
        setup.extend(fill.map(|fill| format!("{} rg ", rgb(fill))));
        if let Some(stroke) = stroke {
            let is_fixed = styles.get("vector-effect") == "non-scaling-stroke";
            let scale = if is_fixed { self.scale } else { matrix.scale() };
            let width = Short(styles.number("stroke-width").unwrap_or(1.0) * scale);
            let dashes = numbers(styles.get("stroke-dasharray")).into_iter();
            let dashes =
                Vec::from_iter(dashes.map(|dash| Short(dash * scale).to_string())).join(" ");
            let caps =
                ["round", "square"].iter().position(|cap| *cap == styles.get("stroke-linecap"));
            let cap = caps.map_or(0, |place| place + 1);
            setup += &format!("{} RG {width} w {cap} J 1 j [{dashes}] 0 d", rgb(stroke));
        }
        self.page.content += &format!("q {setup}\n{outline}{operator} Q\n");
    }
}

fn opacity(styles: &Styles, property: &str) -> f64 {
    [property, "opacity"].iter().filter_map(|name| styles.number(name)).product()
}

fn place(element: &Element, [across, down]: [&str; 2], viewport: Point, em: f64) -> Point {
    let length = |name: &str, whole: f64| {
        let written = element.get(name).unwrap_or_default();
        let unit = match () {
            _ if written.ends_with('%') => whole / 100.0,
            _ if written.ends_with("em") => em,
            _ => 1.0,
        };
        numbers(written).first().map_or(0.0, |number| number * unit)
    };
    (length(across, viewport.0), length(down, viewport.1))
}
