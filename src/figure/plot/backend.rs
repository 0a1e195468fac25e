//! What plotters draws on: bare SVG elements, which the class of their group paints.

use std::convert::Infallible;

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind,
};

use crate::figure::svg::put;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub struct Elements<'a> {
    pub svg: &'a mut String,
    pub size: (u32, u32),
}

impl Elements<'_> {
    fn through(&mut self, element: &str, points: impl IntoIterator<Item = BackendCoord>) -> Drawn {
        put!(self.svg, r#"<{element} points=""#);
        for (x, y) in points {
            put!(self.svg, "{x},{y} ");
        }
        self.svg.push_str(r#""/>"#);
        Ok(())
    }
}

impl DrawingBackend for Elements<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    /// A box keeps its colour, unless that is transparent.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _is_filled: bool,
    ) -> Drawn {
        let (width, height) = (right - left, bottom - top);
        put!(self.svg, r#"<rect x="{left}" y="{top}" width="{width}" height="{height}""#);
        let BackendColor { rgb: (red, green, blue), alpha } = style.color();
        if alpha > 0.0 {
            put!(self.svg, r##" fill="#{red:02X}{green:02X}{blue:02X}""##);
        }
        self.svg.push_str("/>");
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Drawn {
        self.through("polyline", points)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        _: &S,
    ) -> Drawn {
        self.through("polygon", corners)
    }
}
