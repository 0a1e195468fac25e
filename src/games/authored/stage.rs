//! The one frame in which all of a game's positions are shown, and the room that it all takes.

use super::atlas::{Atlas, Position, Rectangle};
use crate::figure::{Bounds, Room};

/// The width of the text on a phone and on a wide page, in pixels.
const PAGES: [f64; 2] = [310.0, 620.0];
/// Past this many moves, a button with a label shows no picture.
const FEW_MOVES: usize = 12;
const PLOT_HEIGHT: f64 = 400.0;

/// What a picture shows of the plane, and its pixels to the unit.
pub type Window = (Bounds, f64);

#[derive(Clone, Copy)]
pub struct Stage {
    pub bounds: Bounds,
    scale: f64,
}

impl Stage {
    /// There is none for drawings that wander so far that each would be a speck in it.
    pub fn around(windows: &[Window]) -> Option<Self> {
        let side = |bounds: Bounds| bounds.size().0.max(bounds.size().1);
        let bounds = windows.iter().map(|window| window.0).reduce(Bounds::join)?;
        let &(largest, scale) = windows.iter().max_by(|a, b| side(a.0).total_cmp(&side(b.0)))?;
        (side(bounds) < 4.0 * side(largest)).then_some(Self { bounds, scale })
    }

    /// A part of the plane, in the stage's pixels.
    pub fn rectangle(self, part: Bounds) -> Rectangle {
        rectangle(part, (self.bounds, self.scale))
    }

    /// The `viewBox` that puts a picture in its place on the stage, if its own does not.
    pub fn view(self, window: Window) -> Option<Rectangle> {
        (window.0 != self.bounds).then(|| rectangle(self.bounds, window))
    }

    pub fn window(self) -> Window {
        (self.bounds, self.scale)
    }
}

fn rectangle(part: Bounds, (whole, scale): Window) -> Rectangle {
    let (width, height) = part.size();
    [part.low.0 - whole.low.0, whole.high.1 - part.high.1, width, height]
        .map(|units| (units * scale * 10.0).round() / 10.0)
}

/// Whether the button of a move shows the position that it leads to. With a label, it need not
/// in a long list, and where there is no choice it would give the next step away.
pub fn has_thumbnails(atlas: &Atlas) -> bool {
    let all = &atlas.positions;
    let has_choices = all[1..].iter().any(|position| position.moves.len() > 1);
    let most_labels = all.iter().map(|position| position.labels.len()).max().unwrap_or(0);
    most_labels == 0 || has_choices && most_labels <= FEW_MOVES
}

/// Room for the largest of `windows`, for the longest text and for the buttons of the moves.
/// The sizes are those of `static/play/play.css`.
pub fn room(atlas: &Atlas, windows: &[Window]) -> Room {
    let pixels =
        windows.iter().map(|(bounds, scale)| (bounds.size().0 * scale, bounds.size().1 * scale));
    let (width, height) = pixels.fold((1.0, 0.0), |a: (f64, f64), b| (a.0.max(b.0), a.1.max(b.1)));
    // A drawing that is played on is larger than one that is only read.
    let zoom = (340.0 / height).clamp(1.0, 1.5);
    let thumbnail = has_thumbnails(atlas).then(|| (44.0 * width / height).min(110.0));
    let is_plotted = windows.is_empty() && !atlas.positions[0].picture.is_empty();
    let plot = if is_plotted { PLOT_HEIGHT } else { 0.0 };
    let [narrow, wide] = PAGES.map(|page| {
        let texts = atlas.positions.iter().filter(|position| position.picture.is_empty());
        let text = texts.map(|position| text_height(&position.name, page)).fold(plot, f64::max);
        (text + offers_height(atlas, thumbnail, page)).ceil() as usize
    });
    let board = ((width * zoom).round() as usize, (height * zoom).round() as usize);
    Room { kind: "graph", board, extra: (narrow, wide) }
}

fn letters(text: &str) -> f64 {
    text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64
}

fn text_height(text: &str, page: f64) -> f64 {
    let lines = text.split('\n').map(|line| (15.0 * letters(line) / page).ceil().max(1.0));
    24.0 + 34.0 * lines.sum::<f64>()
}

/// A long list scrolls, and shows part of a row to say so.
fn offers_height(atlas: &Atlas, thumbnail: Option<f64>, page: f64) -> f64 {
    const GAP: f64 = 6.0;
    let mut pitch = 44.0 + GAP;
    let mut most_rows = 1.0_f64;
    for Position { moves, labels, .. } in &atlas.positions {
        let mut rows = 1.0;
        let mut used = 0.0;
        for (index, &to) in moves.iter().enumerate() {
            let Position { name, picture, .. } = &atlas.positions[to];
            let (width, height) = match thumbnail {
                None => (0.0, 0.0),
                Some(_) if picture.is_empty() => {
                    (7.0 * letters(name), 17.0 * name.lines().count() as f64)
                }
                Some(width) => (width, 44.0),
            };
            // Under the picture go the label and a hint.
            let (label, lines) =
                labels.get(index).map_or((0.0, 1.0), |text| (7.0 * letters(text), 2.0));
            let width = width.max(label).max(30.0) + 14.0 + GAP;
            if used > 0.0 && used + width > page {
                rows += 1.0;
                used = 0.0;
            }
            used += width;
            pitch = pitch.max(height + 17.0 * lines + 10.0 + GAP);
        }
        most_rows = most_rows.max(rows);
    }
    most_rows.min((200.0 / pitch).floor().max(1.0) + 0.45) * pitch + GAP
}
