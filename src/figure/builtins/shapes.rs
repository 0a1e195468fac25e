//! Outlines, arrows, pieces and text.

use super::options::{self, Options, PICTURE, is_collection, text_of, to_float, to_point};
use super::sketch::Sketch;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::plot::{Layer, Mark};
use crate::figure::{Anchor, Colour, Drawing, Paint, Piece, Point, Style};
use crate::lang::value::Args;
use crate::lang::value::Value;

const OUTLINE: &[&str] = &["colour", "fill", "dashed"];

fn style(options: &Options) -> Result<Style> {
    let paint = match options.get("fill").map(Value::plain).transpose()? {
        None | Some(Value::False) => Paint::Outline,
        Some(Value::True) => Paint::Tint,
        Some(fill) if fill.as_str() == Some("solid") => Paint::Solid,
        Some(other) => {
            let fault = other.mismatch("`fill`", "True, False or \"solid\"");
            return Err(fault.help("the colour is given by `colour=`"));
        }
    };
    let usual = if paint == Paint::Outline { Colour::Ink } else { Colour::Blue };
    Ok(Style {
        dashed: options.flag("dashed")?,
        ..Style::new(options.colour()?.unwrap_or(usual), paint)
    })
}

fn positive(value: &Value, what: &str) -> Result<f64> {
    let size = to_float(value, what)?;
    if size > 0.0 { Ok(size) } else { Err(value.mismatch(what, "above zero")) }
}

/// Points given one by one, or as one list.
fn points(args: Args, least: usize) -> Result<Vec<Point>> {
    let mut points = Vec::new();
    let mut add = |point: Value| {
        meter::spend(8)?;
        to_point(&point, "a point").map(|point| points.push(point))
    };
    match args.positional {
        [list] if is_collection(list) => list.for_each(add)?,
        several => several.iter().try_for_each(|point| add(point.clone()))?,
    }
    if points.len() < least {
        bail!("`{}` needs at least {least} points, but got {}", args.name, points.len());
    }
    Ok(points)
}

pub fn circle(args: Args) -> Result<Value> {
    let ([centre, radius], [], options) =
        options::bind(args, ["centre", "radius"], [], &[OUTLINE, PICTURE])?;
    let (centre, radius) = (to_point(&centre, "`centre`")?, positive(&radius, "`radius`")?);
    Sketch::value(Drawing::circle(centre, radius, style(&options)?), &options)
}

pub fn rectangle(args: Args) -> Result<Value> {
    let ([corner, opposite], [], options) =
        options::bind(args, ["corner", "opposite"], [], &[OUTLINE, PICTURE])?;
    let (corner, opposite) = (to_point(&corner, "`corner`")?, to_point(&opposite, "`opposite`")?);
    Sketch::value(Drawing::rectangle(corner, opposite, style(&options)?), &options)
}

pub fn polygon(args: Args) -> Result<Value> {
    let (_, options) = options::variadic(args, &[OUTLINE, PICTURE])?;
    Sketch::value(Drawing::polygon(points(args, 3)?, style(&options)?), &options)
}

pub fn arrow(args: Args) -> Result<Value> {
    let (_, options) = options::variadic(args, &[&["colour", "dashed"], PICTURE])?;
    Sketch::value(Drawing::path(points(args, 2)?, true, style(&options)?), &options)
}

pub fn piece(args: Args) -> Result<Value> {
    let ([at], [kind], options) = options::bind(args, ["at"], ["kind"], &[&["colour"], PICTURE])?;
    let (piece, colour) = to_piece(&kind.unwrap_or_else(|| "disc".into()))?;
    let drawing =
        Drawing::piece(to_point(&at, "`at`")?, piece, options.colour()?.unwrap_or(colour));
    Sketch::value(drawing, &options)
}

/// Reads a shape, a colour or both. Left to themselves, the two players' pieces differ in each.
pub fn to_piece(value: &Value) -> Result<(Piece, Colour)> {
    let (mut piece, mut colour) = (None, None);
    for word in value.to_str("a piece")?.split_whitespace() {
        match (Piece::ALL.into_iter().find(|piece| piece.name() == word), Colour::named(word)) {
            (Some(named), _) => piece = Some(named),
            (_, Some(named)) => colour = Some(named),
            _ => {
                let shapes = Piece::ALL.map(Piece::name);
                return Err(Fault::new(format!(
                    "\"{word}\" is neither a shape of piece nor a colour"
                ))
                .note(format!("the shapes are {}", shapes.join(", ")))
                .suggest(word, shapes.into_iter().chain(Colour::ALL.map(Colour::name))));
            }
        }
    }
    let piece =
        piece.unwrap_or(if colour == Some(Colour::Second) { Piece::Diamond } else { Piece::Disc });
    let usual = match piece {
        Piece::Diamond | Piece::Ring | Piece::Fox => Colour::Second,
        Piece::Queen => Colour::Ink,
        _ => Colour::First,
    };
    Ok((piece, colour.unwrap_or(usual)))
}

pub fn text(args: Args) -> Result<Value> {
    const ANCHORS: [(&str, Anchor); 4] = [
        ("left", Anchor::Start),
        ("centre", Anchor::Middle),
        ("center", Anchor::Middle),
        ("right", Anchor::End),
    ];
    let ([at, text], [size, align], options) =
        options::bind(args, ["at", "text"], ["size", "align"], &[&["colour"], PICTURE])?;
    let (at, text, colour) = (to_point(&at, "`at`")?, text_of(&text)?, options.colour()?);
    let size = size.map(|size| positive(&size, "`size`")).transpose()?;
    let anchor = align.map_or(Ok(Anchor::Middle), |align| align.to_choice("`align`", &ANCHORS))?;
    let drawing = Drawing::text(at, &text, size, anchor, colour.unwrap_or(Colour::Ink));
    let mut sketch = Sketch::new(drawing, &options)?;
    sketch.note = Some(Layer { mark: Mark::Note(at), label: Some(text), colour });
    Ok(Value::object(sketch))
}
