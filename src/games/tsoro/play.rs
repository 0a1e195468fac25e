//! Tsoro. The reader may change the board and the rules, so the script plays every turn itself.

use serde_json::json;

use crate::base::fault::{Result, bail};
use crate::figure::{Anchor, Cell, Colour, Drawing, Grid, Picture, Play, Room, boards};
use crate::games::playable::{count_in, figure, unused};
use crate::games::tsoro::{ENDINGS, Tsoro};
use crate::kernel::rules::tsoro::{Board, Options};
use crate::lang::value::Args;
use crate::lang::value::Value;

const MODES: [(&str, &str); 3] = [("turn", "turn"), ("matrix", "matrix"), ("game", "game")];
const MOST_HOLES: usize = 20;
const MOST_PEBBLES: u128 = 999;

pub fn play(game: &Tsoro, args: Args) -> Result<Value> {
    let (_, [mode, hole, size, caption, wide]) =
        args.bind(["game"], ["mode", "hole", "size", "caption", "wide"])?;
    let mode = mode.map_or(Ok("turn"), |word| word.to_choice("`mode`", &MODES))?;
    let (holes, pebbles) = (game.opening.holes(), game.opening.own()[0]);
    if holes > MOST_HOLES || pebbles > MOST_PEBBLES {
        bail!(
            "a playable board has at most {MOST_HOLES} holes in a row and {MOST_PEBBLES} pebbles in a hole"
        );
    }
    if mode == "game" {
        unused(hole, "hole", "`mode=\"turn\"` and `mode=\"matrix\"`")?;
    }
    if mode != "matrix" {
        unused(size, "size", "`mode=\"matrix\"`")?;
    }
    let hole = hole.map(|name| game.hole(name)).transpose()?;
    let size = size.map_or(Ok((MOST_HOLES, 20)), to_size)?;
    let opening = match mode {
        "matrix" => matrix(size, game.options)?,
        _ => {
            let (pebbles, highlights) = (vec![pebbles as u64; 4 * holes], Vec::from_iter(hole));
            boards::tsoro(&boards::Tsoro { pebbles, highlights })?.picture()?
        }
    };
    let Options { capture_from_empty, relay_inner, ending } = game.options;
    let options = json!({
        "captureFromEmpty": capture_from_empty,
        "relayInner": relay_inner,
        "ending": ENDINGS.iter().find(|(_, meaning)| *meaning == ending).map(|(word, _)| word),
    });
    let setup = json!({ "holes": holes, "pebbles": pebbles as u64, "options": options });
    let settings = json!({ "mode": mode, "setup": setup, "hole": hole, "size": size }).to_string();
    let board = if mode == "matrix" { matrix_pixels(size) } else { (1, 0) };
    let room = Room { kind: mode, board, extra: (0, 0) };
    figure(
        Play { script: "tsoro", settings, opening, maths: Vec::new(), room, assets: Vec::new() },
        caption,
        wide,
    )
}

fn to_size(value: &Value) -> Result<(usize, usize)> {
    let [holes, pebbles] = value.unpack("`size`")?;
    Ok((
        count_in(&holes, "the holes in `size`", 2..=MOST_HOLES)?,
        count_in(&pebbles, "the pebbles in `size`", 1..=40)?,
    ))
}

/// A small matrix has larger cells.
fn matrix_pixels((most_holes, most_pebbles): (usize, usize)) -> (usize, usize) {
    let pitch = if most_holes > 13 { 26 } else { 36 };
    (pitch * (most_holes + 1).max(6), pitch * (most_pebbles + 2))
}

/// Holes from 2 run across, and pebbles from 1 run down.
fn matrix((most_holes, most_pebbles): (usize, usize), options: Options) -> Result<Picture> {
    let mut grid = Grid::new(most_holes - 1, most_pebbles)?;
    let mut numbers = Drawing::default();
    for (holes, pebbles) in (2..=most_holes).flat_map(|n| (1..=most_pebbles).map(move |m| (n, m))) {
        let (x, y) = (holes - 2, most_pebbles - pebbles);
        let winners = Board::opening(holes, pebbles as u128)?.chihwangu(options)?.len();
        if winners > 0 {
            grid.set((x, y), Cell::Filled(Colour::Blue))?;
            grid.label((x, y), winners.to_string())?;
        }
        for (number, at, is_edge) in [
            (holes, (x as f64, y as f64 + 1.0), pebbles == 1),
            (pebbles, (-1.0, y as f64), holes == 2),
        ] {
            if is_edge {
                let text =
                    Drawing::text(at, &number.to_string(), Some(0.5), Anchor::Middle, Colour::Grey);
                numbers = numbers.overlay(&text)?;
            }
        }
    }
    let alt =
        "How many holes give Chihwangu, with holes in a row across and pebbles in a hole down.";
    grid.drawing().overlay(&numbers)?.described(alt).picture()
}
