//! Grundy values by depth-first search, on a stack of its own.

use crate::base::fault::{Fault, Result};
use crate::kernel::graph::{END_OF_MOVE, Grundy, Id, Rules, Table, View};

/// How many positions of a loop a message shows.
const LOOP_SHOWN: usize = 6;

#[derive(Clone, Copy)]
enum State {
    Unseen,
    OnPath,
    Done(Grundy),
}

/// A position of the region on the current path.
struct Frame {
    at: usize,
    /// The next of its moves' parts to visit.
    cursor: usize,
}

/// Labels the table's region, all of which its first position leads to.
pub fn solve<R: Rules>(table: &Table<R, Grundy>) -> Result<Vec<Grundy>> {
    let region = table.region();
    let mut states = vec![State::Unseen; region.size()];
    let mut path = vec![Frame { at: 0, cursor: 0 }];
    let mut taken = Vec::new();
    while let Some(frame) = path.last_mut() {
        states[frame.at] = State::OnPath;
        let state = |id: Id| match table.labels().get(id as usize) {
            Some(&label) => State::Done(label),
            None => states[id as usize - region.first],
        };
        let moves = region.moves(frame.at);
        let is_open = |&part: &Id| part != END_OF_MOVE && !matches!(state(part), State::Done(_));
        let Some(ahead) = moves[frame.cursor..].iter().position(is_open) else {
            states[frame.at] = State::Done(match moves {
                [] => Grundy { value: u32::from(region.is_misere), rank: 0 },
                _ => least_excluded(moves, region.view, state, &mut taken),
            });
            path.pop();
            continue;
        };
        frame.cursor += ahead;
        let part = moves[frame.cursor];
        if let State::OnPath = state(part) {
            return Err(looping(table, &path, part));
        }
        path.push(Frame { at: part as usize - region.first, cursor: 0 });
    }
    let done = |state| if let State::Done(label) = state { Some(label) } else { None };
    Ok(states.into_iter().filter_map(done).collect())
}

fn least_excluded(
    parts: &[Id],
    view: View,
    state: impl Fn(Id) -> State,
    taken: &mut Vec<bool>,
) -> Grundy {
    // The answer is at most the number of moves, so larger values need no mark.
    taken.clear();
    taken.resize(parts.len(), false);
    let mut total = 0;
    let mut rank = 0;
    for &part in parts {
        if part != END_OF_MOVE
            && let State::Done(label) = state(part)
        {
            total ^= label.value as usize;
            rank = rank.max(label.rank + 1);
        }
        if (part == END_OF_MOVE || view != View::Parts)
            && let Some(mark) = taken.get_mut(std::mem::take(&mut total))
        {
            *mark = true;
        }
    }
    Grundy { value: taken.iter().take_while(|&&mark| mark).count() as u32, rank }
}

#[cold]
fn looping<R: Rules>(table: &Table<R, Grundy>, path: &[Frame], again: Id) -> Fault {
    let id = |frame: &Frame| (table.region().first + frame.at) as Id;
    let cycle = &path[path.iter().position(|frame| id(frame) == again).unwrap_or(0)..];
    let mut steps: Vec<_> =
        cycle.iter().take(LOOP_SHOWN).map(|frame| table.show(id(frame))).collect();
    if cycle.len() > LOOP_SHOWN {
        steps.push(format!("({} more)", cycle.len() - LOOP_SHOWN));
    }
    let again = table.show(again);
    Fault::new(format!("this game has a loop through {again}, so it has no Grundy values"))
        .note(format!("play can go {} -> {again}", steps.join(" -> ")))
        .help("`impartial` needs a game that always ends; `two_player` counts loops as draws")
}
