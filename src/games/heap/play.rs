//! Heap games. Their boards are small, so the script works out the losing cells itself.

use std::sync::Arc;

use serde_json::json;

use crate::base::fault::{Fault, Result};
use crate::figure::plot::{Axis, Kind, Layer, Mark, Plot, Series};
use crate::figure::{Cell, Colour, Drawing, Grid, Picture, Piece, Play, Room};
use crate::games::heap::Heaps;
use crate::games::playable::{count_in, figure, unused};
use crate::kernel::rules::heap::Ray;
use crate::lang::value::Args;
use crate::lang::value::Value;

const MODES: [(&str, &str); 3] = [("queen", "queen"), ("reveal", "reveal"), ("beams", "beams")];

pub fn play(game: &Heaps, args: Args) -> Result<Value> {
    let (_, [size, start, mode, caption, wide]) =
        args.bind(["game"], ["size", "start", "mode", "caption", "wide"])?;
    let mode = mode.map_or(Ok("queen"), |word| word.to_choice("`mode`", &MODES))?;
    let (usual, sizes) = if mode == "beams" { (2_000, 20..=20_000) } else { (12, 2..=40) };
    let size = size.map_or(Ok(usual), |size| count_in(size, "`size`", sizes))?;
    if mode != "queen" {
        unused(start, "start", "`mode=\"queen\"`")?;
    }
    let (start, opening) = match mode {
        "beams" => (slope(game)?, beams(game, size)?),
        "reveal" => ((0, 0), coloured(game, size)?),
        _ => {
            let start = start.map_or_else(|| winning_start(game, size), |at| to_cell(at, size))?;
            let queen = Drawing::piece((start.0 as f64, start.1 as f64), Piece::Queen, Colour::Ink);
            (start, grid(size)?.drawing().overlay(&queen)?.picture()?)
        }
    };
    let settings =
        json!({ "mode": mode, "rays": game.rules().rays(), "size": size, "start": start });
    let room = Room { kind: mode, board: (460, 460), extra: (0, 0) };
    let play = Play {
        script: "heap",
        settings: settings.to_string(),
        opening,
        maths: Vec::new(),
        room,
        assets: Vec::new(),
    };
    figure(play, caption, wide)
}

fn grid(size: usize) -> Result<Grid> {
    let mut grid = Grid::new(size, size)?;
    grid.axes = true;
    Ok(grid)
}

fn to_cell(value: &Value, size: usize) -> Result<(usize, usize)> {
    let [x, y] = value.unpack("`start`")?;
    let heap = |heap| count_in(heap, "each number in `start`", 0..=size - 1);
    Ok((heap(&x)?, heap(&y)?))
}

/// A far cell that the reader can win from, though not at once if that can be helped.
fn winning_start(game: &Heaps, size: usize) -> Result<(usize, usize)> {
    let mut chosen = ((false, false, 0), (size - 1, size - 1));
    for (x, y) in (0..size).flat_map(|x| (0..=x).map(move |y| (x, y))) {
        let cell = (x as u64, y as u64);
        let merit = (!game.losing(cell.0, cell.1)?, !game.rules().allows(cell, (0, 0)), x + y);
        chosen = chosen.max((merit, (x, y)));
    }
    Ok(chosen.1)
}

/// Readers without scripts cannot reveal the cells, so they see them all.
fn coloured(game: &Heaps, size: usize) -> Result<Picture> {
    let mut grid = grid(size)?;
    for (x, y) in (0..size).flat_map(|x| (0..size).map(move |y| (x, y))) {
        if game.losing(x as u64, y as u64)? {
            grid.set((x, y), Cell::Filled(Colour::Blue))?;
        }
    }
    grid.drawing().picture()
}

/// The (p, q) of a GDWN. Wythoff's game is the one with (1, 1).
fn slope(game: &Heaps) -> Result<(usize, usize)> {
    let rays = game.rules().rays();
    let is_all = |&&(p, q): &&Ray| {
        let expected = [(0, 1), (1, 0), (1, 1), (p, q), (q, p)];
        expected.iter().all(|ray| rays.contains(ray))
            && rays.iter().all(|ray| expected.contains(ray))
    };
    let found = rays.iter().filter(|&&(p, q)| 0 < p && p <= q && q < 100).find(is_all);
    found.map(|&(p, q)| (p as usize, q as usize)).ok_or_else(|| {
        Fault::new("`mode=\"beams\"` is for `wythoff`, or `gdwn(p, q)` with p and q below 100")
    })
}

fn beams(game: &Heaps, size: usize) -> Result<Picture> {
    let mut points = vec![(0.0, 0.0)];
    for pair in game.pairs(size as u64)?.to_vec()? {
        let [a, b] = pair.unpack("a pair")?;
        let (a, b) = (a.to_f64("a heap")?, b.to_f64("a heap")?);
        if b < size as f64 {
            points.extend([(a, b), (b, a)]);
        }
    }
    let axis = Axis { low: Some(0.0), high: Some(size as f64), ..Axis::default() };
    let mark = Mark::Series(Kind::Scatter, Arc::new(Series { points, ..Series::default() }));
    Plot {
        layers: vec![Layer { mark, label: None, colour: Some(Colour::Blue) }],
        x: axis.clone(),
        y: axis,
        equal: true,
        wide: false,
        alt: Some(format!("The losing positions with both heaps below {size}.")),
    }
    .picture()
}
