//! `tsoro`, and the sowings that make up a turn.

pub mod play;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::builtins;
use crate::figure::{Drawing, boards};
use crate::kernel::rules::tsoro::{Board, Ending, Options, Pebbles, Sowing, TurnEnd};
use crate::lang::value::Value;
use crate::lang::value::builtins;
use crate::lang::value::{Args, Object};

builtins! {
    pub static BUILTINS;

    /// Tsoro on a board of some size.
    fn tsoro(args: Args) { tsoro(args) }
}

pub const ENDINGS: [(&str, Ending); 3] = [
    ("no_pebbles", Ending::NoPebbles),
    ("no_inner_pebbles", Ending::NoInnerPebbles),
    ("only_singles", Ending::OnlySingles),
];

pub struct Tsoro {
    pub opening: Board,
    pub options: Options,
}

/// One sowing, with the board as it stands after any capture.
struct Step {
    sowing: Sowing,
    board: Board,
}

fn tsoro(args: Args) -> Result<Value> {
    let ([holes, pebbles], [capture_from_empty, relay_inner, ending]) =
        args.bind(["holes", "pebbles"], ["capture_from_empty", "relay_inner", "ending"])?;
    let flag = |given: Option<&Value>, what| given.map_or(Ok(false), |flag| flag.to_bool(what));
    let options = Options {
        capture_from_empty: flag(capture_from_empty, "`capture_from_empty`")?,
        relay_inner: flag(relay_inner, "`relay_inner`")?,
        ending: ending
            .map_or(Ok(Ending::NoPebbles), |word| word.to_choice("`ending`", &ENDINGS))?,
    };
    let opening = Board::opening(holes.to_count("`holes`")?, to_pebbles(pebbles)?)?;
    Ok(Value::object(Tsoro { opening, options }))
}

fn to_pebbles(value: &Value) -> Result<Pebbles> {
    let what = "the number of pebbles in a hole";
    Pebbles::try_from(value.to_big(what)?)
        .map_err(|_| value.mismatch(what, "at least 0 and below 2**128"))
}

/// The side of the player to move, then the other.
fn position_of(board: &Board) -> Result<Value> {
    meter::allocate(4 * board.holes(), size_of::<Value>())?;
    let side = |holes: &[Pebbles]| Value::tuple(holes.iter().map(|&pebbles| pebbles.into()));
    Ok(Value::tuple([side(board.own()), side(board.other())]))
}

fn draw(board: &Board, highlights: Vec<usize>) -> Result<Drawing> {
    meter::spend(400 * board.holes())?;
    let counts = board.own().iter().chain(board.other()).map(|&count| u64::try_from(count).ok());
    let Some(pebbles) = counts.collect() else {
        bail!("these holes hold too many pebbles to draw")
    };
    boards::tsoro(&boards::Tsoro { pebbles, highlights })
}

impl Tsoro {
    /// The opening position if none is given.
    fn board(&self, position: Option<&Value>) -> Result<Board> {
        let size = self.opening.own().len();
        meter::allocate(2 * size, size_of::<Pebbles>())?;
        let Some(position) = position else { return Ok(self.opening.clone()) };
        let side = |side: &Value| {
            if side.known_length() != Some(size) {
                bail!("each side of this board lists {size} holes, but one is {}", side.brief());
            }
            side.to_vec()?.iter().map(to_pebbles).collect::<Result<Vec<_>>>()
        };
        let [own, other] = position.unpack("a Tsoro position")?;
        Board::new(side(&own)?, side(&other)?)
    }

    pub fn hole(&self, name: &Value) -> Result<usize> {
        name.as_str().and_then(|name| self.opening.hole_named(name)).ok_or_else(|| {
            let last = self.opening.holes();
            name.mismatch(
                "a hole",
                &format!("one of \"I1\" to \"I{last}\" or \"O1\" to \"O{last}\""),
            )
        })
    }

    fn names(&self, holes: Vec<usize>) -> Value {
        Value::list(holes.into_iter().map(|hole| self.opening.hole_name(hole).into()))
    }

    fn trace(&self, before: &Board, hole: usize) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let end = before.clone().play(hole, self.options, |sowing, board| {
            meter::allocate(4 * board.holes(), size_of::<Pebbles>())?;
            steps.push(Step { sowing, board: board.clone() });
            Ok(())
        })?;
        if end == TurnEnd::Endless { Err(before.endless(hole)) } else { Ok(steps) }
    }

    fn draw_turn(&self, before: &Board, hole: usize) -> Result<Value> {
        let lift = format!("Lift {}.", before.hole_name(hole));
        let mut panels = vec![(draw(before, vec![hole])?, lift)];
        for Step { sowing, board } in self.trace(before, hole)? {
            let reached = format!("Sow {} to {}", sowing.hand, board.hole_name(sowing.hole));
            let caption = match sowing.captured {
                0 => format!("{reached}."),
                captured => format!("{reached}, take {captured}."),
            };
            panels.push((draw(&board, vec![sowing.hole])?, caption));
        }
        builtins::captioned_panels(panels)
    }
}

impl Object for Tsoro {
    fn type_name(&self) -> &'static str {
        "Tsoro game"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["holes", "pebbles", "start"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok(match name {
            "holes" => Some(self.opening.holes().into()),
            "pebbles" => Some(self.opening.own()[0].into()),
            "start" => Some(position_of(&self.opening)?),
            _ => None,
        })
    }

    fn methods(&self) -> &'static [&'static str] {
        &["after", "chihwangu", "draw", "draw_turn", "moves", "playable", "trace"]
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        let options = self.options;
        match args.name {
            "draw" => {
                let ([], [position, highlight]) = args.bind([], ["position", "highlight"])?;
                let names = match highlight {
                    Some(name @ Value::Str(_)) => vec![name.clone()],
                    Some(names) => names.to_vec()?,
                    None => Vec::new(),
                };
                let holes = names.iter().map(|name| self.hole(name)).collect::<Result<_>>()?;
                Ok(builtins::drawing_value(draw(&self.board(position)?, holes)?))
            }
            "after" | "draw_turn" | "trace" => {
                let ([hole], [position]) = args.bind(["hole"], ["position"])?;
                let (hole, board) = (self.hole(hole)?, self.board(position)?);
                match args.name {
                    "after" => position_of(&board.after(hole, options)?),
                    "draw_turn" => self.draw_turn(&board, hole),
                    _ => Ok(Value::list(self.trace(&board, hole)?.into_iter().map(Value::object))),
                }
            }
            _ => {
                let ([], [position]) = args.bind([], ["position"])?;
                let board = self.board(position)?;
                match args.name {
                    "chihwangu" => Ok(self.names(board.chihwangu(options)?)),
                    "playable" => Ok(self.names(board.playable(options))),
                    _ => {
                        let after = |hole| position_of(&board.after(hole, options)?);
                        let next = board.playable(options).into_iter().map(after);
                        Ok(Value::list(next.collect::<Result<Vec<_>>>()?))
                    }
                }
            }
        }
    }

    fn repr(&self) -> Result<Option<String>> {
        let Options { capture_from_empty, relay_inner, ending } = self.options;
        let mut parts = vec![self.opening.holes().to_string(), self.opening.own()[0].to_string()];
        parts.extend(capture_from_empty.then(|| "capture_from_empty=True".into()));
        parts.extend(relay_inner.then(|| "relay_inner=True".into()));
        let named = ENDINGS[1..].iter().filter(|(_, meaning)| *meaning == ending);
        parts.extend(named.map(|(word, _)| format!("ending='{word}'")));
        Ok(Some(format!("tsoro({})", parts.join(", "))))
    }
}

impl Object for Step {
    fn type_name(&self) -> &'static str {
        "sowing"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["board", "captured", "hand", "hole", "index", "start"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        let Sowing { from, hand, hole, captured } = self.sowing;
        Ok(match name {
            "board" => Some(position_of(&self.board)?),
            "captured" => Some(captured.into()),
            "hand" => Some(hand.into()),
            "hole" => Some(self.board.hole_name(hole).into()),
            "index" => Some(hole.into()),
            "start" => Some(self.board.hole_name(from).into()),
            _ => None,
        })
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        let Some(other) = other.downcast::<Self>() else {
            let fault = Fault::new(format!("a sowing cannot be compared with {}", other.kind()));
            return Err(fault.help("compare one of its parts, such as `.hole`"));
        };
        meter::spend(self.board.holes())?;
        Ok(Some((self.sowing, &self.board) == (other.sowing, &other.board)))
    }

    fn repr(&self) -> Result<Option<String>> {
        let Sowing { from, hand, hole, captured } = self.sowing;
        let (from, hole) = (self.board.hole_name(from), self.board.hole_name(hole));
        let capture = if captured > 0 { format!(" and take {captured}") } else { String::new() };
        Ok(Some(format!("sow {hand} from {from} to {hole}{capture}")))
    }
}

#[cfg(test)]
mod tests {
    use crate::games::heap::sequence::tests::{fails, gives};

    #[test]
    fn turns_and_positions() {
        gives("tsoro(4, 3).chihwangu()", "['I1', 'O4']");
        gives(
            "tsoro(4, 3).trace('O4')[:2]",
            "[sow 3 from O4 to I3 and take 6, sow 6 from I3 to I1 and take 6]",
        );
        gives("tsoro(2, 1).after('I1')", "((0, 1, 1, 0), (1, 3, 2, 0))");
        gives("tsoro(1, 1).moves(((0, 1), (1, 1)))", "[((1, 1), (1, 0))]");
        gives("tsoro(1, 1, capture_from_empty=True).chihwangu(((0, 1), (1, 1)))", "['O1']");
        gives("two_player(tsoro(1, 1).moves).distance(tsoro(1, 1).start)", "1");
        gives("tsoro(3, 10**30).trace('I1')[0].hand == 10**30", "True");
    }

    #[test]
    fn bad_input_is_explained() {
        fails("tsoro(2, 2**64).draw()", "too many pebbles");
        fails("tsoro(2, 1).draw(highlight=['I1', 'O3'])", "a hole must be");
        fails("tsoro(0, 1)", "at least one hole");
        fails("tsoro(1, 0)", "at least one pebble");
        fails("tsoro(2, -1)", "at least 0");
        fails("tsoro(2, 2**127)", "fewer than 2**128");
        fails("tsoro(10**18, 1)", "memory");
        fails("tsoro(2, 1, ending='soon')", "no_pebbles");
        fails("tsoro(2, 1).trace('I3')", "a hole must be");
        fails("tsoro(2, 1).moves(((1, 1), (1, 1)))", "lists 4 holes");
        fails("tsoro(1, 1).trace('I1', ((0, 1), (1, 1)))", "I1 is empty");
        fails("tsoro(4, 3).trace('I1')[0] == 'I4'", "cannot be compared");
        fails("tsoro(1, 1, relay_inner=True).trace('I1', ((3, 1), (0, 1)))", "never ends");
    }
}
