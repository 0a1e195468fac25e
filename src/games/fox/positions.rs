//! Positions as the language sees them, `(fox, geese, to_move)`, and as pictures.

use super::FoxAndGeese;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::boards;
use crate::kernel::rules::fox::{Point, Points, Position, Side, contains, each, rows_of};
use crate::lang::value::Value;

pub const SIDES: [(&str, Side); 2] = [("geese", Side::Geese), ("fox", Side::Fox)];

/// The geese move first unless `to_move` says otherwise.
pub fn to_side(to_move: Option<&Value>) -> Result<Side> {
    to_move.map_or(Ok(Side::Geese), |word| word.to_choice("`to_move`", &SIDES))
}

pub fn side_value(side: Side) -> Value {
    SIDES[usize::from(side == Side::Fox)].0.into()
}

impl FoxAndGeese {
    pub(super) fn position_value(&self, position: Position) -> Result<Value> {
        meter::allocate(position.flock_size() + 3, size_of::<Value>())?;
        let geese = Value::tuple(each(position.geese).map(|point| self.points[point].clone()));
        Ok(Value::tuple([self.points[position.fox].clone(), geese, side_value(position.to_move)]))
    }

    pub(super) fn positions_value(&self, positions: Vec<Position>) -> Result<Value> {
        let values = positions.into_iter().map(|position| self.position_value(position));
        Ok(Value::list(values.collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn to_point(&self, value: &Value) -> Result<Point> {
        let [row, column] = value.unpack("a point")?;
        let cell = (row.to_count("a row")?, column.to_count("a column")?);
        self.rules.board().point_at(cell).ok_or_else(|| {
            Fault::new(format!("this board has no point at {cell:?}"))
                .help("a point is (row, column), counted from 0 at the top left of the drawing")
        })
    }

    /// Takes a tuple, or a drawing with the geese to move.
    pub fn to_position(&self, value: &Value) -> Result<Position> {
        if let Some(drawing) = value.as_str() {
            return self.read_position(drawing, Side::Geese);
        }
        let help = "a position is (fox, geese, to_move); `.position` makes one from a drawing";
        let [fox, flock, to_move] = value.unpack("a position").map_err(|fault| fault.help(help))?;
        let (fox, mut geese): (_, Points) = (self.to_point(&fox)?, 0);
        flock.for_each(|goose| {
            meter::spend(4)?;
            let point = self.to_point(&goose)?;
            if point == fox || contains(geese, point) {
                bail!("two pieces stand on {:?}", self.rules.board().cell(point));
            }
            geese |= 1 << point;
            Ok(())
        })?;
        Ok(Position { geese, fox, to_move: to_side(Some(&to_move))? })
    }

    /// Reads the board's drawing with `F` for the fox and `G` for each goose.
    pub fn read_position(&self, drawing: &str, to_move: Side) -> Result<Position> {
        meter::spend(drawing.len())?;
        let refuse = |message: String| {
            Fault::new(message)
                .help("copy the board, and write `F` for the fox and `G` for each goose")
        };
        let (board, rows) = (self.rules.board(), rows_of(drawing));
        if rows.len() != board.height || rows.iter().any(|row| row.chars().count() != board.width) {
            let (height, width) = (board.height, board.width);
            return Err(refuse(format!(
                "a position needs {height} rows of {width}, like the board"
            )));
        }
        let (mut foxes, mut geese) = (Vec::new(), 0);
        for (row, text) in rows.iter().enumerate() {
            for (column, mark) in text.chars().enumerate() {
                match (mark, board.point_at((row, column))) {
                    ('.', None) | ('o', Some(_)) => {}
                    ('F', Some(point)) => foxes.push(point),
                    ('G', Some(point)) => geese |= 1 << point,
                    (_, point) => {
                        let there = if point.is_some() { "a point" } else { "no point" };
                        let row = row + 1;
                        return Err(refuse(format!(
                            "row {row} has {mark:?} where the board has {there}"
                        )));
                    }
                }
            }
        }
        match foxes[..] {
            [fox] => Ok(Position { geese, fox, to_move }),
            _ => Err(refuse(format!("a position needs one fox, but this has {}", foxes.len()))),
        }
    }

    /// The board, with the pieces of `position` if there is one.
    pub fn picture(&self, position: Option<Position>) -> boards::FoxAndGeese {
        let (board, rules) = (self.rules.board(), &self.rules);
        let lines_from = |from| {
            each(rules.exits(from).fox_steps).filter(move |&to| from < to).map(move |to| (from, to))
        };
        boards::FoxAndGeese {
            points: each(board.points()).map(|point| board.cell(point)).collect(),
            lines: each(board.points()).flat_map(lines_from).collect(),
            fox: position.map(|position| position.fox),
            geese: each(position.map_or(0, |position| position.geese)).collect(),
            ..boards::FoxAndGeese::default()
        }
    }

    /// The piece that moves between two positions: where from, and where to.
    pub(super) fn arrow(&self, before: Position, after: Position) -> Result<(Point, Point)> {
        let left = each(before.geese & !after.geese).next();
        let entered = each(after.geese & !before.geese).next();
        self.pay_for_moves(before)?;
        if !self.rules.moves(before).contains(&after) {
            bail!("no move leads from this position to the one given as `move`");
        }
        Ok(left.zip(entered).unwrap_or((before.fox, after.fox)))
    }
}
