//! The orbit of a map: a puzzle with one move from each position.

use super::game::{Game, Kind};
use super::written::{Definition, Shape};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::graph::{Rules, View};
use crate::lang::machine::Engine;
use crate::lang::value::Object;
use crate::lang::value::Value;

struct Orbit {
    /// Each once, in the order met.
    positions: Vec<Value>,
    tail: usize,
}

pub fn orbit(engine: &Engine, map: &Value, start: &Value) -> Result<Value> {
    let moves = map.to_function("`f`")?;
    let game = Game::new(
        engine,
        Kind::Puzzle,
        Definition { moves, shape: Shape::Map, ..Default::default() },
    )?;
    game.explore(start, |search| {
        let found = search.found();
        let again = game.rules.playable(&found[found.len() - 1], View::Positions)?;
        let tail = again.first().and_then(|again| search.find(again));
        let tail = tail.ok_or_else(|| Fault::new("`f` gave two answers for one position"))?;
        Ok(Value::object(Orbit { positions: game.unpack_all(found)?, tail }))
    })
}

impl Orbit {
    fn period(&self) -> usize {
        self.positions.len() - self.tail
    }

    fn list_from(&self, first: usize) -> Result<Value> {
        meter::allocate(self.positions.len() - first, size_of::<Value>())?;
        Ok(Value::list(self.positions[first..].iter().cloned()))
    }
}

impl Object for Orbit {
    fn type_name(&self) -> &'static str {
        "orbit"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["cycle", "period", "positions", "tail"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok(Some(match name {
            "cycle" => self.list_from(self.tail)?,
            "period" => self.period().into(),
            "positions" => self.list_from(0)?,
            "tail" => self.tail.into(),
            _ => return Ok(None),
        }))
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("<orbit with tail {} and period {}>", self.tail, self.period())))
    }

    fn held(&self) -> Vec<Value> {
        self.positions.clone()
    }
}
