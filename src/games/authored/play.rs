//! A game or puzzle that an author defines. Its rules cannot run in a browser, so all of its
//! positions are exported.

use std::collections::BTreeSet;

use serde_json::json;

use super::atlas::{Atlas, Position};
use super::reach::Reach;
use super::stage::{self, Stage, Window};
use super::taps::{Survey, Taps, Target};
use crate::base::fault::{Fault, Result, bail};
use crate::figure::builtins::{Sketch, to_drawing};
use crate::figure::{Anchor, Body, Colour, Drawing, Figure, Picture, Play};
use crate::games::authored::{Game, Kind};
use crate::games::playable::{compressed, figure, unused};
use crate::kernel::graph::Standing;
use crate::lang::value::{Args, Value};

const FIRST: [(&str, &str); 2] = [("reader", "reader"), ("computer", "computer")];

/// Each is typeset into the page. Those of later positions stay plain text.
const MOST_MATHS: usize = 300;

/// What a position looks like.
enum Look {
    Text(String),
    Drawn(Drawing),
    Plotted(Picture),
}

/// The author's functions.
struct Style {
    draw: Option<Value>,
    label: Option<Value>,
    taps: Option<Value>,
}

/// The pictures of all positions, with what is known of those that are drawings.
#[derive(Default)]
struct Chart {
    atlas: Atlas,
    windows: Vec<Window>,
    survey: Survey,
    /// The sources of their texts that hold maths.
    maths: BTreeSet<String>,
}

impl Chart {
    fn svg(&mut self, picture: Picture) -> String {
        for text in picture.maths() {
            if self.maths.len() < MOST_MATHS {
                self.maths.insert(text.source);
            }
        }
        picture.svg
    }
}

pub fn play(game: &Game, args: Args) -> Result<Value> {
    let ([_, start], [draw, label, goal, players, first, caption, wide, taps, longest]) = args
        .bind(
            ["game", "start"],
            ["draw", "label", "goal", "players", "first", "caption", "wide", "taps", "longest"],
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
    if kind != "puzzle" {
        unused(longest, "longest", "a puzzle with a `goal`")?;
    }
    let longest = longest.map_or(Ok(false), |flag| flag.to_bool("`longest`"))?;
    let first = first.map_or(Ok("reader"), |word| word.to_choice("`first`", &FIRST))?;
    let players = players.map(to_players).transpose()?;
    let function =
        |given: Option<&Value>, name| given.map(|given| given.to_function(name)).transpose();
    let style = Style {
        draw: function(draw, "`draw`")?,
        label: function(label, "`label`")?,
        taps: function(taps, "`taps`")?,
    };

    let reach = Reach::explore(game, start, |position| match goal {
        Some(test) if test.is_callable() => ask(test, "goal", &[position])?.truthy(),
        Some(goal) => game.position(goal)?.equals(position),
        None => Ok(false),
    })?;
    if kind == "puzzle" && reach.goals.is_empty() {
        return Err(Fault::new("this puzzle's goal cannot be reached from its start")
            .help("leave out `goal` to let the reader explore"));
    }
    let standings = standings(game, &reach, longest)?;
    let Chart { mut atlas, mut windows, survey, maths } = style.chart(&reach, &standings)?;
    let stage = Stage::around(&windows).filter(|_| windows.len() == reach.positions.len());
    let mut board = None;
    if let Some(stage) = stage {
        let taps = style.taps(game, &reach, survey, stage)?;
        let place =
            |target: &Target| [target.bounds, target.reach].map(|part| stage.rectangle(part));
        board = Some(json!({
            "view": stage.rectangle(stage.bounds),
            "places": Vec::from_iter(taps.targets.iter().map(place)),
            "eager": taps.is_eager(),
        }));
        atlas.stage(windows.iter().map(|&window| stage.view(window)), taps.gestures)?;
        windows = vec![stage.window()];
    } else {
        unused(taps, "taps", "a game whose positions are all drawings of one board")?;
    }

    let asset = compressed(&serde_json::to_vec(&atlas).map_err(|e| Fault::new(e.to_string()))?)?;
    let settings = json!({
        "kind": kind,
        "longest": longest,
        "opening": atlas.opening(),
        "atlas": asset.path,
        "board": board,
        "thumbnails": stage::has_thumbnails(&atlas),
        "players": players,
        "first": first,
    });
    let opening = match style.look(&reach.positions[0])? {
        Look::Text(text) => lettered(&text)?,
        Look::Drawn(drawing) => drawing.picture()?,
        Look::Plotted(picture) => picture,
    };
    let room = stage::room(&atlas, &windows);
    let settings = settings.to_string();
    let maths = Vec::from_iter(maths);
    figure(
        Play { script: "graph", settings, opening, maths, room, assets: vec![asset] },
        caption,
        wide,
    )
}

fn to_players(value: &Value) -> Result<[String; 2]> {
    let [first, second] = value.unpack("`players`")?;
    Ok([first.to_str("a player's name")?.into(), second.to_str("a player's name")?.into()])
}

/// A puzzle is won wherever its goal can be reached.
fn standings(game: &Game, reach: &Reach, longest: bool) -> Result<Vec<Standing>> {
    if game.kind != Kind::Puzzle {
        return reach.positions.iter().map(|position| game.standing(position)).collect();
    }
    let distances = if longest { reach.longest()? } else { reach.shortest() };
    Ok(distances.into_iter().map(|found| found.map_or(Standing::Loss(0), Standing::Win)).collect())
}

impl Style {
    fn chart(&self, reach: &Reach, standings: &[Standing]) -> Result<Chart> {
        let mut chart = Chart::default();
        for ((at, moves), standing) in reach.positions.iter().zip(&reach.moves).zip(standings) {
            let (value, distance) = match *standing {
                Standing::Win(distance) => ("win", distance),
                Standing::Loss(distance) => ("loss", distance),
                Standing::Draw => ("draw", 0),
            };
            let mut labels = Vec::new();
            if let Some(label) = &self.label {
                for &to in moves {
                    labels.push(ask(label, "label", &[at, &reach.positions[to]])?.to_text()?);
                }
            }
            let (name, svg) = match self.look(at)? {
                Look::Text(text) => (text, String::new()),
                Look::Plotted(picture) => (at.brief(), chart.svg(picture)),
                Look::Drawn(drawing) => {
                    let picture = drawing.picture()?;
                    chart.windows.push(drawing.window());
                    chart.survey.add(drawing.marks())?;
                    (at.brief(), chart.svg(picture))
                }
            };
            let moves = moves.clone();
            let position = Position { name, moves, labels, value, distance, ..Position::default() };
            chart.atlas.add(position, &svg)?;
        }
        Ok(chart)
    }

    fn taps(&self, game: &Game, reach: &Reach, mut survey: Survey, stage: Stage) -> Result<Taps> {
        let Some(taps) = &self.taps else { return survey.guessed(&reach.moves, stage.bounds) };
        let mut gestures = vec![Vec::new(); reach.positions.len()];
        for (from, moves) in reach.moves.iter().enumerate().filter(|(_, moves)| !moves.is_empty()) {
            let position = &reach.positions[from];
            let move_to = |next: &Value| {
                let number = reach.number(&game.position(next)?)?;
                Ok(moves.iter().position(|&to| Some(to) == number))
            };
            gestures[from] =
                survey.read(from, &ask(taps, "taps", &[position])?, move_to).map_err(|fault| {
                    fault.note(format!("`taps` had been given {}", position.brief()))
                })?;
        }
        Ok(survey.given(gestures, stage.bounds))
    }

    fn look(&self, position: &Value) -> Result<Look> {
        let Some(draw) = &self.draw else { return position.to_text().map(Look::Text) };
        let drawn = ask(draw, "draw", &[position])?;
        if let Some(text) = drawn.as_str() {
            return Ok(Look::Text(text.into()));
        }
        if drawn.downcast::<Sketch>().is_some() {
            return to_drawing(&drawn, "what `draw` gives").map(Look::Drawn);
        }
        if let Some(Figure { body: Body::Picture(picture), .. }) = Figure::of(&drawn)? {
            return Ok(Look::Plotted(picture));
        }
        bail!(
            "`draw` must give a drawing or a string, but for {} it gave {}",
            position.brief(),
            drawn.kind()
        )
    }
}

/// Calls one of the author's functions. An error names the position.
fn ask(function: &Value, name: &str, positions: &[&Value]) -> Result<Value> {
    let arguments = Vec::from_iter(positions.iter().copied().cloned());
    function.call(&arguments).map_err(|fault| {
        let given = Vec::from_iter(arguments.iter().map(Value::brief)).join(" and ");
        fault.note(format!("`{name}` had been given {given}"))
    })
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
