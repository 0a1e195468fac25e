//! The methods of a game of Fox and Geese.

use super::positions::{SIDES, side_value, to_side};
use super::{FoxAndGeese, departures};
use crate::base::fault::{Result, bail};
use crate::base::meter;
use crate::figure::boards;
use crate::figure::builtins::{Sketch, options};
use crate::kernel::rules::fox::{Jump, Position, Side, contains};
use crate::lang::value::Value;
use crate::lang::value::{Args, Object};

/// Steps for one look into a table.
const LOOK_UP: usize = 3;
const CHAINED_JUMP: usize = 100;

impl Object for FoxAndGeese {
    fn type_name(&self) -> &'static str {
        "Fox and Geese game"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["points"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok((name == "points").then(|| Value::list(self.points.clone())))
    }

    fn methods(&self) -> &'static [&'static str] {
        &[
            "best_move",
            "count",
            "distance",
            "draw",
            "line",
            "longest",
            "moves",
            "position",
            "positions",
            "value",
            "winner",
            "wins",
        ]
    }

    fn call_method(&self, this: &Value, args: Args) -> Result<Value> {
        match args.name {
            "count" | "longest" => {
                let geese = self.flock_size(args.exactly(["k"])?[0])?;
                Ok(match args.name {
                    "count" => self.rules.board().arrangements(geese).into(),
                    _ => self.solved(geese)?.totals(geese).longest.into(),
                })
            }
            "wins" => {
                let ([geese], [to_move]) = args.bind(["k"], ["to_move"])?;
                Ok(self.wins(self.flock_size(geese)?, to_side(to_move)?)?.into())
            }
            "position" => {
                let ([drawing], [to_move]) = args.bind(["drawing"], ["to_move"])?;
                let drawing = drawing.to_str("the drawing")?;
                self.position_value(self.read_position(drawing, to_side(to_move)?)?)
            }
            "positions" => self.list(this.clone(), args),
            "draw" => self.draw(args),
            question => self.ask(question, self.to_position(args.exactly(["position"])?[0])?),
        }
    }

    fn is_hashable(&self) -> bool {
        true
    }

    fn repr(&self) -> Result<Option<String>> {
        let options = departures(self.rules.options()).map(|option| format!(", {option}"));
        Ok(Some(format!(
            "fox_and_geese(<{} points>{})",
            self.points.len(),
            String::from_iter(options)
        )))
    }
}

impl FoxAndGeese {
    fn ask(&self, question: &str, position: Position) -> Result<Value> {
        self.pay_for_moves(position)?;
        let each_move = 16 * LOOK_UP * (1 + position.flock_size());
        if question == "moves" {
            return self.positions_value(self.rules.moves(position));
        }
        let solution = self.solved(position.flock_size())?;
        match question {
            "distance" => Ok(solution.distance(position).into()),
            "winner" => Ok(side_value(solution.winner(position))),
            "value" if solution.winner(position) == position.to_move => Ok("win".into()),
            "value" => Ok("loss".into()),
            "best_move" => {
                meter::spend(each_move)?;
                solution
                    .best_move(position)
                    .map_or(Ok(Value::None), |next| self.position_value(next))
            }
            _ => {
                meter::spend(each_move * usize::from(solution.distance(position).unwrap_or(0)))?;
                solution.line(position).map_or(Ok(Value::None), |line| self.positions_value(line))
            }
        }
    }

    /// Pays for going through the moves of a position.
    pub(super) fn pay_for_moves(&self, position: Position) -> Result<()> {
        if position.to_move == Side::Fox && self.rules.options().chain_jumps {
            // A crowded board has more chains of jumps than any machine could list.
            for &Jump { over, onto } in &self.rules.exits(position.fox).jumps {
                if contains(position.geese, over) && !contains(position.geese, onto) {
                    meter::spend(CHAINED_JUMP)?;
                    let geese = position.geese & !(1 << over);
                    self.pay_for_moves(Position { geese, fox: onto, ..position })?;
                }
            }
        }
        meter::spend(4 * LOOK_UP)
    }

    fn list(&self, this: Value, args: Args) -> Result<Value> {
        let ([geese], [to_move, winner, distance]) =
            args.bind(["k"], ["to_move", "winner", "distance"])?;
        let (geese, to_move) = (self.flock_size(geese)?, to_side(to_move)?);
        let winner = winner.map(|word| word.to_choice("`winner`", &SIDES)).transpose()?;
        let distance = distance.map(|plies| plies.to_count("`distance`")).transpose()?;
        let steps = if to_move == Side::Geese { LOOK_UP } else { 4 * LOOK_UP };
        let mut positions = self.rules.positions(geese, to_move);
        Ok(Value::stream(move || {
            let Some(game) = this.downcast::<Self>() else { return Ok(None) };
            // Asked anew for each item, as whichever claim draws on the list rests on the table.
            let is_filtered = winner.is_some() || distance.is_some();
            let solution = is_filtered.then(|| game.solved(geese)).transpose()?;
            for position in positions.by_ref() {
                meter::spend(steps)?;
                if solution.as_ref().is_none_or(|known| known.has(position, winner, distance)) {
                    return game.position_value(position).map(Some);
                }
            }
            Ok(None)
        }))
    }

    fn draw(&self, args: Args) -> Result<Value> {
        let ([], [position, next, highlight], setting) =
            options::bind(args, [], ["position", "move", "highlight"], &[options::PICTURE])?;
        meter::spend(100 * self.points.len())?;
        let position = position.map(|position| self.to_position(&position)).transpose()?;
        let mut picture = self.picture(position);
        if let Some(next) = next {
            let Some(position) = position else { bail!("a `move` needs a position to start from") };
            picture.arrows.push(self.arrow(position, self.to_position(&next)?)?);
        }
        for point in highlight.map_or(Ok(Vec::new()), |points| points.to_vec())? {
            picture.highlights.push(self.to_point(&point)?);
        }
        Sketch::value(boards::fox_and_geese(&picture)?, &setting)
    }
}
