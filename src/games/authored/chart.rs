//! A small game's whole graph, drawn by `graph`.

use super::game::{Game, Kind};
use crate::base::fault::Result;
use crate::figure::Graph;
use crate::kernel::graph::{Rules, View};
use crate::lang::syntax::Name;
use crate::lang::value::Args;
use crate::lang::value::Value;

/// Every keyword but `start` goes on to `graph`.
pub fn draw_graph(game: &Game, args: Args) -> Result<Value> {
    let (own, mut keywords): (Vec<(Name, Value)>, Vec<_>) =
        args.keywords.iter().cloned().partition(|(name, _)| &**name == "start");
    let [start] = Args { keywords: &own, ..args }.exactly(["start"])?;
    let classes = game.explore(start, |search| {
        Graph::admit(search.found().len(), 0).map(|()| search.found().to_vec())
    })?;

    let (mut edges, mut colours) = (Vec::new(), Vec::new());
    for (class, node) in classes.iter().zip(game.unpack_all(&classes)?) {
        let next = game.unpack_all(&game.rules.playable(class, View::Classes)?)?;
        edges.push((node.clone(), Value::list(next)));
        let colour = match game.kind {
            Kind::Puzzle => (*class == classes[0]).then_some("blue"),
            _ => match game.value(&node)? {
                "win" => Some("blue"),
                "loss" => Some("orange"),
                _ => Some("grey"),
            },
        };
        colours.push((node, colour.into()));
    }
    if !keywords.iter().any(|(name, _)| matches!(&**name, "colours" | "colors")) {
        keywords.push(("colours".into(), Value::dict(colours)?));
    }
    crate::figure::builtins::graph::graph(Args {
        positional: &[Value::dict(edges)?],
        keywords: &keywords,
        ..args
    })
}
