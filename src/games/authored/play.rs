//! A game or puzzle that an author defines. Its rules cannot run in a browser, so all of its
//! positions are exported.

use serde_json::json;

use super::atlas::{Atlas, Position};
use crate::base::fault::{Fault, Result, bail};
use crate::figure::{Anchor, Body, Colour, Drawing, Figure, Picture, Play, Room};
use crate::games::authored::{Game, Kind};
use crate::games::playable::{compressed, figure, unused};
use crate::kernel::graph::Standing;
use crate::lang::value::Args;
use crate::lang::value::{Entries, Value};

const MOST_POSITIONS: usize = 50_000;
const MOST_MOVES: usize = 200;
const FIRST: [(&str, &str); 2] = [("reader", "reader"), ("computer", "computer")];

/// What a position looks like.
enum Look {
    Text(String),
    Drawn(Picture),
}

/// All that can be reached from the start, which comes first.
#[derive(Default)]
struct Reach {
    positions: Vec<Value>,
    moves: Vec<Vec<usize>>,
    goals: Vec<usize>,
}

pub fn play(game: &Game, args: Args) -> Result<Value> {
    let ([_, start], [draw, label, goal, players, first, caption, wide]) = args.bind(
        ["game", "start"],
        ["draw", "label", "goal", "players", "first", "caption", "wide"],
    )?;
    let kind = match (game.kind, goal) {
        (Kind::Puzzle, Some(_)) => "puzzle",
        (Kind::Puzzle, None) => "sandbox",
        _ => unused(goal, "goal", "a puzzle").map(|()| "game")?,
    };
    if game.kind == Kind::Puzzle {
        unused(players, "players", "a game of two players")?;
        unused(first, "first", "a game of two players")?;
    }
    let first = first.map_or(Ok("reader"), |word| word.to_choice("`first`", &FIRST))?;
    let players = players.map(to_players).transpose()?;
    let draw = draw.map(|draw| draw.to_function("`draw`")).transpose()?;
    let label = label.map(|label| label.to_function("`label`")).transpose()?;

    let reach = explore(game, start, goal)?;
    if kind == "puzzle" && reach.goals.is_empty() {
        return Err(Fault::new("this puzzle's goal cannot be reached from its start")
            .help("leave out `goal` to let the reader explore"));
    }
    let mut atlas = chart(game, &reach, draw.as_ref(), label.as_ref())?;
    atlas.measure_from(&reach.goals);
    let asset = compressed(&serde_json::to_vec(&atlas).map_err(|e| Fault::new(e.to_string()))?)?;
    let settings = json!({
        "kind": kind,
        "opening": atlas.opening(),
        "atlas": asset.path,
        "players": players,
        "first": first,
    });
    let opening = match look(draw.as_ref(), &reach.positions[0])? {
        Look::Drawn(picture) => picture,
        Look::Text(text) => lettered(&text)?,
    };
    let play = Play {
        script: "graph",
        settings: settings.to_string(),
        opening,
        room: Room::default(),
        assets: vec![asset],
    };
    figure(play, caption, wide)
}

fn to_players(value: &Value) -> Result<[String; 2]> {
    let [first, second] = value.unpack("`players`")?;
    Ok([first.to_str("a player's name")?.into(), second.to_str("a player's name")?.into()])
}

/// Play stops at a goal, so nothing past one is listed.
fn explore(game: &Game, start: &Value, goal: Option<&Value>) -> Result<Reach> {
    let is_goal = |position: &Value| match goal {
        Some(test) if test.is_callable() => ask(test, "goal", &[position])?.truthy(),
        Some(goal) => game.position(goal)?.equals(position),
        None => Ok(false),
    };
    let too_large = |reason: String| {
        Fault::new(format!("this game is too large to play: {reason}"))
            .help("choose a smaller start")
    };
    let mut reach = Reach { positions: vec![game.position(start)?], ..Reach::default() };
    let mut numbers = Entries::default();
    numbers.insert(reach.positions[0].clone(), 0.into())?;
    while let Some(position) = reach.positions.get(reach.moves.len()).cloned() {
        let mut moves = Vec::new();
        let is_goal = is_goal(&position)?;
        reach.goals.extend(is_goal.then_some(reach.moves.len()));
        for next in if is_goal { Vec::new() } else { game.moves(&position)? } {
            if let Some(known) = numbers.get(&next)? {
                moves.push(known.to_count("a position's number")?);
                continue;
            }
            moves.push(reach.positions.len());
            numbers.insert(next.clone(), reach.positions.len().into())?;
            reach.positions.push(next);
        }
        if moves.len() > MOST_MOVES {
            return Err(too_large(format!(
                "{} has more than {MOST_MOVES} moves",
                position.brief()
            )));
        }
        if reach.positions.len() > MOST_POSITIONS {
            return Err(too_large("more than 50,000 positions can be reached".into()));
        }
        reach.moves.push(moves);
    }
    Ok(reach)
}

fn chart(game: &Game, reach: &Reach, draw: Option<&Value>, label: Option<&Value>) -> Result<Atlas> {
    let mut atlas = Atlas::default();
    for (at, moves) in reach.positions.iter().zip(&reach.moves) {
        let is_puzzle = game.kind == Kind::Puzzle;
        let (value, distance) = match if is_puzzle { Standing::Loss(0) } else { game.standing(at)? }
        {
            Standing::Win(distance) => ("win", distance),
            Standing::Loss(distance) => ("loss", distance),
            Standing::Draw => ("draw", 0),
        };
        let mut labels = Vec::new();
        if let Some(label) = label {
            for &to in moves {
                labels.push(ask(label, "label", &[at, &reach.positions[to]])?.to_text()?);
            }
        }
        let (name, svg) = match look(draw, at)? {
            Look::Text(text) => (text, String::new()),
            Look::Drawn(picture) => (at.brief(), picture.svg),
        };
        let (moves, picture) = (moves.clone(), Vec::new());
        atlas.add(Position { name, picture, moves, labels, value, distance }, &svg)?;
    }
    Ok(atlas)
}

/// Calls one of the author's functions. An error names the position.
fn ask(function: &Value, name: &str, positions: &[&Value]) -> Result<Value> {
    let arguments = Vec::from_iter(positions.iter().copied().cloned());
    function.call(&arguments).map_err(|fault| {
        let given = Vec::from_iter(arguments.iter().map(Value::brief)).join(" and ");
        fault.note(format!("`{name}` had been given {given}"))
    })
}

fn look(draw: Option<&Value>, position: &Value) -> Result<Look> {
    let Some(draw) = draw else { return position.to_text().map(Look::Text) };
    let drawn = ask(draw, "draw", &[position])?;
    if let Some(text) = drawn.as_str() {
        return Ok(Look::Text(text.into()));
    }
    if let Some(Figure { body: Body::Picture(picture), .. }) = Figure::of(&drawn)? {
        return Ok(Look::Drawn(picture));
    }
    bail!(
        "`draw` must give a drawing or a string, but for {} it gave {}",
        position.brief(),
        drawn.kind()
    )
}

fn lettered(text: &str) -> Result<Picture> {
    let mut drawing = Drawing::default();
    for (row, line) in text.split('\n').enumerate() {
        let at = (0.0, -0.7 * row as f64);
        drawing =
            drawing.overlay(&Drawing::text(at, line, Some(0.5), Anchor::Middle, Colour::Ink))?;
    }
    drawing.described(format!("The opening position: {text}")).picture()
}
