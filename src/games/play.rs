//! `play`, which turns a game into a figure that the scripts in `static/play` bring to life.

use super::{authored, fox, heap, tsoro};
use crate::base::fault::{Fault, Result};
use crate::lang::value::{Args, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// A game that the reader can play. Each kind has parameters of its own.
    fn play(args: Args) { play(args) }
}

fn play(args: Args) -> Result<Value> {
    let named = || args.keywords.iter().find(|(name, _)| &**name == "game").map(|(_, game)| game);
    let Some(game) = args.positional.first().or_else(named) else {
        return Err(Fault::new("`play` needs `game`"));
    };
    if let Some(game) = game.downcast() {
        fox::play::play(game, args)
    } else if let Some(game) = game.downcast() {
        heap::play::play(game, args)
    } else if let Some(game) = game.downcast() {
        tsoro::play::play(game, args)
    } else if let Some(game) = game.downcast() {
        authored::play::play(game, args)
    } else {
        Err(game.mismatch("what `play` is given", "a game").help(
            "make one with `fox_and_geese`, `heap_game`, `tsoro`, `impartial`, `two_player` or `puzzle`",
        ))
    }
}
