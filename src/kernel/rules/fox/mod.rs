//! Fox and Geese on any drawn board.
//!
//! The geese win when the fox, on its turn, has no move. Nothing else is a win for them: not
//! endless play, and not a position in which they cannot move themselves.

mod board;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use board::{Board, MOST_POINTS, Point, Points, contains, each, rows_of, subsets};

/// Which points have diagonal lines through them, by the parity of row + column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Diagonals {
    None,
    Even,
    Odd,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub diagonals: Diagonals,
    /// A fox that can jump may not step.
    pub must_capture: bool,
    /// After a jump the fox may jump again, or stop.
    pub chain_jumps: bool,
    /// Geese may step towards the last row of the drawing.
    pub geese_retreat: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            diagonals: Diagonals::None,
            must_capture: false,
            chain_jumps: false,
            geese_retreat: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Geese,
    Fox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub geese: Points,
    pub fox: Point,
    pub to_move: Side,
}

impl Position {
    pub fn flock_size(self) -> usize {
        self.geese.count_ones() as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jump {
    pub over: Point,
    pub onto: Point,
}

/// Where pieces may go from one point, if nothing is in the way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exits {
    pub fox_steps: Points,
    pub goose_steps: Points,
    pub jumps: Vec<Jump>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    board: Board,
    options: Options,
    exits: Vec<Exits>,
}

const ORTHOGONAL: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
const DIAGONAL: [(isize, isize); 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];

impl Rules {
    pub fn new(board: Board, options: Options) -> Self {
        let exits = (0..board.size()).map(|point| exits_from(&board, options, point)).collect();
        Self { board, options, exits }
    }

    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    #[inline]
    pub fn options(&self) -> Options {
        self.options
    }

    /// The moves below know the board only through these.
    #[inline]
    pub fn exits(&self, point: Point) -> &Exits {
        &self.exits[point]
    }

    /// Every arrangement of this many geese, in a fixed order.
    pub fn positions(&self, geese: usize, to_move: Side) -> impl Iterator<Item = Position> + use<> {
        let points = self.board.points();
        subsets(self.board.size(), geese).flat_map(move |geese| {
            each(points & !geese).map(move |fox| Position { geese, fox, to_move })
        })
    }

    /// The positions that one move leads to, in a fixed order and without repeats.
    pub fn moves(&self, position: Position) -> Vec<Position> {
        let Position { geese, fox, to_move } = position;
        let mut moves = Vec::new();
        match to_move {
            Side::Geese => self.goose_moves(geese, |geese| {
                if !contains(geese, fox) {
                    moves.push(Position { geese, fox, to_move: Side::Fox });
                }
            }),
            Side::Fox => self.fox_moves(geese, fox, |geese, fox| {
                moves.push(Position { geese, fox, to_move: Side::Geese });
            }),
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Visits the flock after each step of one goose. A step is legal unless it lands on the fox.
    pub fn goose_moves(&self, geese: Points, mut visit: impl FnMut(Points)) {
        for from in each(geese) {
            for to in each(self.exits[from].goose_steps & !geese) {
                visit(geese & !(1 << from) | 1 << to);
            }
        }
    }

    /// Visits the flock and the fox after each move of the fox.
    pub fn fox_moves(&self, geese: Points, fox: Point, mut visit: impl FnMut(Points, Point)) {
        let can_capture = self.captures(geese, fox, &mut visit);
        if !(can_capture && self.options.must_capture) {
            each(self.exits[fox].fox_steps & !geese).for_each(|to| visit(geese, to));
        }
    }

    /// Returns whether there was any capture.
    fn captures(&self, geese: Points, fox: Point, visit: &mut impl FnMut(Points, Point)) -> bool {
        let mut any = false;
        for &Jump { over, onto } in &self.exits[fox].jumps {
            if contains(geese, over) && !contains(geese, onto) {
                any = true;
                let rest = geese & !(1 << over);
                visit(rest, onto);
                if self.options.chain_jumps {
                    self.captures(rest, onto, visit);
                }
            }
        }
        any
    }
}

fn exits_from(board: &Board, options: Options, point: Point) -> Exits {
    let (row, column) = board.cell(point);
    let has_diagonals = match options.diagonals {
        Diagonals::None => false,
        Diagonals::Even => (row + column) % 2 == 0,
        Diagonals::Odd => (row + column) % 2 == 1,
        Diagonals::All => true,
    };
    let mut exits = Exits::default();
    for &(down, right) in ORTHOGONAL.iter().chain(DIAGONAL.iter().filter(|_| has_diagonals)) {
        let along = |steps: isize| {
            let row = row.checked_add_signed(steps * down)?;
            board.point_at((row, column.checked_add_signed(steps * right)?))
        };
        let Some(next) = along(1) else { continue };
        exits.fox_steps |= 1 << next;
        if options.geese_retreat || down <= 0 {
            exits.goose_steps |= 1 << next;
        }
        exits.jumps.extend(along(2).map(|onto| Jump { over: next, onto }));
    }
    exits
}
