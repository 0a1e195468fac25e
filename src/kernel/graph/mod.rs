//! Checks solutions of games that an author defines.
//!
//! No certificate here holds a move. The kernel asks [`Rules`] for the moves of every position,
//! once, and a solver has only to label the graph that this gives, or to pick out a part of it.

mod labels;
mod play;
mod positions;
mod search;
mod stored;
mod strategy;
mod symmetry;
mod table;

use std::hash::Hash;

pub use labels::{Grundy, Label, Standing};
pub use play::{best_moves, best_play};
pub use positions::{Id, Positions};
pub use search::{Search, Until};
pub use stored::Bytes;
pub use strategy::{Bounds, Strategy};
pub use symmetry::Symmetry;
pub use table::{END_OF_MOVE, Labelled, Region, Table};

use crate::base::fault::{Fault, Result};

/// How a finished game stands for the player whose turn it would be. The later is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Loss,
    Draw,
    Win,
}

impl Ending {
    pub fn for_opponent(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// What a move is taken to lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Positions,
    /// The position that `canonical` gives for it.
    Classes,
    /// Positions side by side. A move is made in just one of them.
    Parts,
}

/// All that the rules say of one position.
pub struct Expansion<P> {
    pub outcome: Option<Ending>,
    /// There are none after an outcome. Among parts, a `None` ends each move.
    pub next: Vec<Option<P>>,
}

impl<P> Default for Expansion<P> {
    fn default() -> Self {
        Self { outcome: None, next: Vec::new() }
    }
}

/// A game as its author wrote it. Equal positions must always get equal answers.
pub trait Rules {
    type Position: Clone + Eq + Hash + Bytes;

    fn moves(&self, from: &Self::Position, visit: &mut dyn FnMut(Self::Position)) -> Result<()>;

    /// The moves of a game in which one position may break into several.
    fn sums(&self, from: &Self::Position) -> Result<Vec<Vec<Self::Position>>>;

    /// The result, if the game stops here whatever moves there are.
    fn outcome(&self, at: &Self::Position) -> Result<Option<Ending>>;

    /// Whether a player with no move wins.
    fn is_misere(&self) -> bool;

    /// The position that stands for this one's class, or `None` if the game has no classes.
    fn canonical(&self, of: &Self::Position) -> Result<Option<Self::Position>>;

    fn show(&self, position: &Self::Position) -> String;

    /// Told of each position as it is stored, so that the budget can allow for large games.
    fn on_new_position(&self) {}

    /// As [`Rules::expand`], of the first position in a queue. The others will be asked about in
    /// turn until [`Rules::rest`] is called, so the rules may work ahead on other threads.
    fn expand_first(
        &self,
        queue: &[Self::Position],
        view: View,
        into: &mut Expansion<Self::Position>,
    ) -> Result<()> {
        self.expand(&queue[0], view, into)
    }

    fn rest(&self) {}

    fn expand(
        &self,
        from: &Self::Position,
        view: View,
        into: &mut Expansion<Self::Position>,
    ) -> Result<()> {
        into.next.clear();
        into.outcome = self.outcome(from)?;
        match view {
            _ if into.outcome.is_some() => {}
            View::Parts => into.next.extend(
                self.sums(from)?
                    .into_iter()
                    .flat_map(|sum| sum.into_iter().map(Some).chain([None])),
            ),
            _ => self.moves(from, &mut |next| into.next.push(Some(next)))?,
        }
        for next in into.next.iter_mut().flatten().filter(|_| view == View::Classes) {
            *next = self.class(next)?;
        }
        Ok(())
    }

    fn class(&self, of: &Self::Position) -> Result<Self::Position> {
        Ok(self.canonical(of)?.unwrap_or_else(|| of.clone()))
    }

    /// The moves that can be played: none once the game has stopped.
    fn playable(&self, from: &Self::Position, view: View) -> Result<Vec<Self::Position>> {
        let mut expansion = Expansion::default();
        self.expand(from, view, &mut expansion)?;
        Ok(expansion.next.into_iter().flatten().collect())
    }
}

#[cold]
fn refusal(reason: impl std::fmt::Display) -> Fault {
    Fault::unknown(format!("the kernel refused this game's solution: {reason}"))
        .note("this is a bug in quod")
}
