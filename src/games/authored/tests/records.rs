//! Named tuples, frozen dataclasses and members of enums as positions.

use super::essay;

const KINDS: [&str; 5] = [
    "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass P:\n    a: int\n    b: int
    def __post_init__(self): object.__setattr__(self, 'total', self.a + self.b)",
    "from collections import namedtuple\nP = namedtuple('P', 'a b')",
    "from typing import NamedTuple\nclass P(NamedTuple):\n    a: int\n    b: int",
    "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass P:\n    a: int\n    b: int",
    "from dataclasses import dataclass\nfrom functools import cached_property
@dataclass(frozen=True)\nclass P:\n    a: int\n    b: int
    @cached_property\n    def total(self): return self.a + self.b",
];

#[test]
fn a_game_of_records_is_the_game_of_their_fields() {
    let mut random = fastrand::Rng::with_seed(8);
    // The larger size is shared out among workers.
    for (kind, size) in KINDS.iter().flat_map(|kind| [(kind, 5), (kind, 11)]) {
        let mut take = || format!("({}, {})", random.u8(1..4), random.u8(0..3));
        let takes = format!("[(1, 0), (0, 1), {}, {}]", take(), take());
        essay(|essay| {
            essay.run(kind);
            essay.run(&format!(
                "
def after(a, b): return [(a - u, b - v) for u, v in {takes} if u <= a and v <= b]
def moves(p):
    passes = [p] if getattr(p, 'total', p.a + p.b) == 3 else []
    return [P(*q) for q in after(p.a, p.b)] + passes
plain = two_player(lambda p: after(*p) + [p] * (sum(p) == 3))
named = two_player(moves)
start = ({size} * {size}, {size})
def same(records, pairs):
    return all(type(p) is P for p in records) and [(p.a, p.b) for p in records] == pairs"
            ));
            for claim in [
                "named.distance(P(*start)) == plain.distance(start)",
                "same(named.reachable(P(*start)), plain.reachable(start))",
                "same(named.line(P(*start)), plain.line(start))",
                "all(named.value(P(*p)) == plain.value(p) for p in plain.reachable((9, 4)))",
            ] {
                assert!(essay.run(claim).truthy().unwrap(), "{kind}\n{claim}");
            }
        });
    }
}

#[test]
fn records_are_the_same_position_exactly_when_they_are_equal() {
    essay(|essay| {
        essay.run(
            "
from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum
Pair = namedtuple('Pair', 'a b')
@dataclass(frozen=True)
class Left:
    a: int
@dataclass(frozen=True)
class Right:
    a: int
@dataclass(frozen=True)
class Noted:
    a: int
    note: str = field(compare=False)
@dataclass
class Loose:
    a: int
@dataclass(frozen=True)
class Tagged:
    a: int
    def __repr__(self): return f'{self.a} {vars(self)}'
tagged = Tagged(1)
object.__setattr__(tagged, 'tag', 'x')
class Side(IntEnum):
    FIRST = 1
class Piece(IntEnum):
    KING = 1
class Mark(StrEnum):
    X = 'x'
class Colour(Enum):
    RED = 1
class Hand(frozenset): pass
every = [Pair(1, 2), (1, 2), Pair(2, 1), Left(1), Left(True), Right(1), (1,), Left(Pair(1, 2)),
         Left((1, 2)), Noted(1, 'x'), Noted(1, 'y'), Noted(2, 'x'), frozenset([Left(1), Right(1)]),
         Tagged(1), tagged, 1, Side.FIRST, Piece.KING, Colour.RED, (Side.FIRST, Piece.KING, True),
         (1, 1, 1), 'x', Mark.X, Left(Piece.KING), Hand([Side.FIRST, 2]), frozenset([1, 2])]
def count(p, q): return len(puzzle(lambda at: [q]).reachable(p))",
        );
        essay.gives("[(p, q) for p in every for q in every if count(p, q) != 2 - (p == q)]", "[]");
        essay.gives("[p for p in every if repr(orbit(lambda q: q, p).cycle) != repr([p])]", "[]");
        essay.fails("puzzle(lambda p: []).layers(Loose(1))", &["unhashable"]);
    });
}
