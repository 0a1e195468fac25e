//! Games that an author defines: `impartial`, `two_player`, `puzzle` and `orbit`.

mod allowance;
mod atlas;
mod chart;
mod crew;
mod game;
mod orbit;
mod packing;
pub mod play;
mod reach;
mod solve;
mod stage;
mod taps;
#[cfg(test)]
mod tests;
mod written;

pub use game::{Game, Kind};
use written::{Definition, Shape};

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::kernel::graph::Standing;
use crate::lang::machine::Engine;
use crate::lang::value::Value;
use crate::lang::value::builtins;
use crate::lang::value::{Args, Object, Recurrence, Worth};

builtins! {
    pub static BUILTINS;

    /// A game in which both players have the same moves, and play always ends.
    fn impartial(engine: &Engine, args: Args) { impartial(engine, args) }

    /// A game that may be drawn, or go on for ever.
    fn two_player(engine: &Engine, args: Args) { two_player(engine, args) }

    /// A game for one player.
    fn puzzle(engine: &Engine, args: Args) { puzzle(engine, args) }

    /// What a function makes of a start, again and again, until it repeats.
    fn orbit(engine: &Engine, f: &Value, start: &Value) { orbit::orbit(engine, f, start) }
}

/// A two-player game has all but the first.
const IMPARTIAL_METHODS: &[&str] = &[
    "grundy",
    "losing",
    "winning_moves",
    "value",
    "distance",
    "best_moves",
    "line",
    "moves",
    "reachable",
    "draw_graph",
];
const PUZZLE_METHODS: &[&str] = &["layers", "path", "distance", "moves", "reachable", "draw_graph"];

fn impartial(engine: &Engine, args: Args) -> Result<Value> {
    let ([moves], [misere, sums, canonical]) =
        args.bind(["moves"], ["misere", "sums", "canonical"])?;
    let flag = |given: Option<&Value>, what| given.map_or(Ok(false), |flag| flag.to_bool(what));
    let (is_misere, has_sums) = (flag(misere, "`misere`")?, flag(sums, "`sums`")?);
    if has_sums && canonical.is_some() {
        return Err(Fault::new("`canonical` cannot be combined with `sums=True`")
            .help("have `moves` give each part in its canonical form"));
    }
    let shape = if has_sums { Shape::Sums } else { Shape::Positions };
    let definition = Definition { is_misere, shape, ..definition(moves, canonical)? };
    Game::new(engine, Kind::Impartial, definition).map(Value::object)
}

fn two_player(engine: &Engine, args: Args) -> Result<Value> {
    let ([moves], [outcome, canonical]) = args.bind(["moves"], ["outcome", "canonical"])?;
    let outcome = outcome.map(|outcome| outcome.to_function("`outcome`")).transpose()?;
    let definition = Definition { outcome, ..definition(moves, canonical)? };
    Game::new(engine, Kind::TwoPlayer, definition).map(Value::object)
}

fn puzzle(engine: &Engine, args: Args) -> Result<Value> {
    let ([moves], [canonical]) = args.bind(["moves"], ["canonical"])?;
    Game::new(engine, Kind::Puzzle, definition(moves, canonical)?).map(Value::object)
}

fn definition(moves: &Value, canonical: Option<&Value>) -> Result<Definition> {
    Ok(Definition {
        moves: moves.to_function("`moves`")?,
        canonical: canonical.map(|canonical| canonical.to_function("`canonical`")).transpose()?,
        ..Definition::default()
    })
}

impl Object for Game {
    fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Impartial => "impartial game",
            Kind::TwoPlayer => "two-player game",
            Kind::Puzzle => "puzzle",
        }
    }

    fn methods(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Impartial => IMPARTIAL_METHODS,
            Kind::TwoPlayer => &IMPARTIAL_METHODS[1..],
            Kind::Puzzle => PUZZLE_METHODS,
        }
    }

    fn call_method(&self, _: &Value, args: Args) -> Result<Value> {
        let position = || args.exactly(["p"]).map(|[position]| position);
        let start = || args.exactly(["start"]).map(|[start]| start);
        let path =
            || args.exactly(["start", "goal"]).and_then(|[start, goal]| self.path(start, goal));
        Ok(match args.name {
            "grundy" => self.grundy(position()?)?.into(),
            "losing" => self.losing(position()?)?.into(),
            "value" => self.value(position()?)?.into(),
            "distance" if self.kind == Kind::Puzzle => path()?.map(|path| path.len() - 1).into(),
            "distance" => match self.standing(position()?)? {
                Standing::Win(distance) | Standing::Loss(distance) => distance.into(),
                Standing::Draw => Value::None,
            },
            "moves" => Value::list(self.moves(position()?)?),
            "winning_moves" => Value::list(self.winning_moves(position()?)?),
            "best_moves" => Value::list(self.best_moves(position()?)?),
            "line" => Value::list(self.line(position()?)?),
            "reachable" => Value::list(self.reachable(start()?)?),
            "draw_graph" => chart::draw_graph(self, args)?,
            "path" => path()?.map(Value::list).into(),
            "layers" => self.explore(start()?, |search| {
                meter::spend(search.found().len())?;
                Ok(Value::list(search.layers().into_iter().map(Value::from)))
            })?,
            name => bail!("a {} has no method `{name}`", self.type_name()),
        })
    }

    fn recurrence(&self, method: &str) -> Option<Recurrence> {
        let Definition { moves, canonical, is_misere, shape, .. } = &self.rules.definition;
        let has_parts = *shape == Shape::Sums;
        let worth = match (method, is_misere) {
            _ if self.kind != Kind::Impartial || canonical.is_some() => return None,
            ("losing", false) => Worth::Losing,
            ("losing", true) if !has_parts => Worth::LosingInMisere,
            ("grundy", false) => Worth::Grundy,
            _ => return None,
        };
        Some(Recurrence { moves: moves.clone(), worth, has_parts })
    }

    /// So that a cached function may take a game.
    fn is_hashable(&self) -> bool {
        true
    }

    fn held(&self) -> Vec<Value> {
        let Definition { moves, outcome, canonical, .. } = &self.rules.definition;
        [moves].into_iter().chain(outcome).chain(canonical).cloned().collect()
    }
}
