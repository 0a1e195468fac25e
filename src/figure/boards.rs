//! The boards of the built-in games, marked so that a script can bring them to life.

use super::drawing::Shape;
use super::svg::{counted, listed, text_width};
use super::{Colour, Drawing, Paint, Piece, Point, Style};
use crate::base::fault::{Result, bail};

const ORIGIN: Point = (0.0, 0.0);

/// A position of Fox and Geese. Every `usize` but a row or column is an index into `points`.
#[derive(Clone, Debug, Default)]
pub struct FoxAndGeese {
    /// The row and column of each point, with row 0 at the top.
    pub points: Vec<(usize, usize)>,
    pub lines: Vec<(usize, usize)>,
    pub fox: Option<usize>,
    pub geese: Vec<usize>,
    /// Moves, from and to.
    pub arrows: Vec<(usize, usize)>,
    pub highlights: Vec<usize>,
}

/// Each point is a `<g data-point="INDEX">` moved to its place. It holds a `.spot`, and perhaps a
/// `.highlight` and a `.piece.fox` or `.piece.goose`, which fits any other point as it is.
pub fn fox_and_geese(board: &FoxAndGeese) -> Result<Drawing> {
    const PITCH: f64 = 1.3;
    let FoxAndGeese { points, lines, fox, geese, arrows, highlights } = board;
    let ends = lines.iter().chain(arrows).flat_map(|(from, to)| [from, to]);
    if let Some(stray) =
        ends.chain(fox).chain(geese).chain(highlights).find(|&&point| point >= points.len())
    {
        bail!("this board has no point {stray}");
    }
    let place = |point: usize| (points[point].1 as f64 * PITCH, points[point].0 as f64 * -PITCH);

    let mut drawing = Drawing::default();
    for &(from, to) in lines {
        let style = Style::line(Colour::Grey).class("track");
        drawing.add_path(vec![place(from), place(to)], false, style);
    }
    for index in 0..points.len() {
        let mut content = Drawing::default();
        // Unseen, it keeps the picture one size wherever the pieces stand.
        let room = Style::solid(Colour::Paper).class("room");
        content.add(Shape::Circle { radius: 0.6 }, ORIGIN, room);
        if highlights.contains(&index) {
            let style = Style::new(Colour::Yellow, Paint::Tint).class("highlight");
            content.add(Shape::Circle { radius: 0.56 }, ORIGIN, style);
        }
        let spot = Style::solid(Colour::Grey).class("spot");
        content.add(Shape::Circle { radius: 0.1 }, ORIGIN, spot);
        let piece = match index {
            _ if *fox == Some(index) => Some((Piece::Fox, Colour::Second)),
            _ if geese.contains(&index) => Some((Piece::Goose, Colour::First)),
            _ => None,
        };
        if let Some((piece, colour)) = piece {
            content.add(Shape::Piece { piece, radius: 0.41 }, ORIGIN, Style::solid(colour));
        }
        drawing.add(Shape::Place { name: "point", index, content }, place(index), room);
    }
    for &(from, to) in arrows.iter().filter(|(from, to)| points[*from] != points[*to]) {
        let (from, to) = (place(from), place(to));
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let along = |distance: f64| {
            let share = distance / length;
            (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
        };
        let style = Style::line(Colour::Ink).class("move");
        let mut points = vec![along(0.46), along(length - 0.12)];
        if length > 1.5 * PITCH {
            // A jump bows round the piece that it takes.
            let (x, y) = along(length / 2.0);
            let aside = ((from.1 - to.1) / length, (to.0 - from.0) / length);
            points[0] = (along(0.36).0 + aside.0 * 0.3, along(0.36).1 + aside.1 * 0.3);
            points.insert(1, (x + aside.0 * 1.05, y + aside.1 * 1.05));
        }
        drawing.add(Shape::Path { points, smooth: true, head: true }, ORIGIN, style);
    }

    let name =
        |&point: &usize| format!("row {} column {}", points[point].0 + 1, points[point].1 + 1);
    let mut alt = format!("A Fox and Geese board of {}.", counted(points.len(), "point", "points"));
    if let Some(fox) = fox {
        alt += &format!(" The fox is at {}.", name(fox));
    }
    if !geese.is_empty() {
        let flock = counted(geese.len(), "goose is", "geese are");
        alt += &format!(" {flock} at {}.", listed(geese.iter().map(name)));
    }
    for (from, to) in arrows.iter().take(8) {
        alt += &format!(" An arrow runs from {} to {}.", name(from), name(to));
    }
    Ok(drawing.described(alt))
}

/// A position of Tsoro with N holes to a row.
#[derive(Clone, Debug, Default)]
pub struct Tsoro {
    /// The near player's holes in sowing order, I1 to IN then O1 to ON; then the far player's
    /// in the same order. The far side is the near side turned half round, so the near Ik faces
    /// the far I(N + 1 - k).
    pub pebbles: Vec<u64>,
    /// Indices into `pebbles`.
    pub highlights: Vec<usize>,
}

/// Each hole is a `<g data-hole="INDEX">` moved to its place. It holds a `circle.hole`, which is
/// also `.empty` or `.highlight` if it is so, and a `text.count`.
pub fn tsoro(board: &Tsoro) -> Result<Drawing> {
    const PITCH: f64 = 1.08;
    const MAX_ROW: usize = 200;
    let Tsoro { pebbles, highlights } = board;
    let row = pebbles.len() / 4;
    if row == 0 || row * 4 != pebbles.len() {
        bail!("a Tsoro board has four equal rows, which {} holes cannot make", pebbles.len());
    }
    if row > MAX_ROW {
        bail!("a Tsoro board of {row} holes to a row is too long to draw; the most is {MAX_ROW}");
    }
    if let Some(stray) = highlights.iter().find(|&&hole| hole >= pebbles.len()) {
        bail!("this board has no hole {stray}");
    }

    let mut drawing = Drawing::default();
    let middle = (row - 1) as f64 * PITCH / 2.0;
    // The names of the near inner holes lie between the two sides.
    for (colour, y) in [(Colour::First, -0.5), (Colour::Second, 2.22)] {
        let side = Shape::Box { size: (row as f64 * PITCH + 0.16, 2.2), rounding: 0.56 };
        drawing.add(side, (middle, y), Style::new(colour, Paint::Wash).class("side"));
    }
    for (index, &count) in pebbles.iter().enumerate() {
        let (rank, step) = (index / row, index % row);
        let column = if rank == 0 || rank == 3 { step } else { row - 1 - step };
        let (x, y) = (column as f64 * PITCH, [0.0, -1.0, 1.72, 2.72][rank]);
        let colour = if rank < 2 { Colour::First } else { Colour::Second };
        let class = match (highlights.contains(&index), count) {
            (true, 0) => "hole empty highlight",
            (true, _) => "hole highlight",
            (false, 0) => "hole empty",
            (false, _) => "hole",
        };
        let style = Style::new(colour, Paint::Tint).class(class);
        let mut content = Drawing::default();
        content.add(Shape::Circle { radius: 0.42 }, ORIGIN, style);
        let digits = count.to_string();
        let size = (0.76 / text_width(&digits)).min(0.44);
        content.add_text(&digits, ORIGIN, size, Style::solid(Colour::Ink).class("count"));
        drawing.add(Shape::Place { name: "hole", index, content }, (x, y), style);
        if rank < 2 {
            let name = format!("{}{}", ["I", "O"][rank], step + 1);
            let at = (x, [0.84, -1.86][rank]);
            drawing.add_text(&name, at, 0.34, Style::solid(Colour::Grey));
        }
    }

    let rows =
        ["Near inner", "Near outer", "Far inner", "Far outer"].iter().zip(pebbles.chunks(row));
    let rows =
        rows.map(|(name, row)| format!(" {name} row: {}.", listed(row.iter().map(u64::to_string))));
    Ok(drawing.described(format!("A Tsoro board.{}", rows.collect::<String>())))
}
