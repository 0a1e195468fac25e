//! Games as an author writes them.

mod builds;
mod large;
mod records;

use std::sync::Arc;

use super::packing::Packer;
use crate::base::context::Context;
use crate::base::fault::Result;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Sources};
use crate::book::testing;
use crate::lang::machine::Page;
use crate::lang::value::Value;

struct Essay {
    page: Page,
    sources: Arc<Sources>,
}

fn essay_with(context: Context, test: impl FnOnce(&Essay) + Send) {
    testing::with_page(context, |page, sources| test(&Essay { page, sources }));
}

fn essay(test: impl FnOnce(&Essay) + Send) {
    essay_with(Context::default(), test);
}

fn limited(limits: Limits, test: impl FnOnce(&Essay) + Send) {
    essay_with(Context { limits, ..Context::default() }, test);
}

impl Essay {
    fn excerpt(&self, code: &str) -> Excerpt {
        testing::excerpt(&self.sources, code)
    }

    fn attempt(&self, code: &str) -> Result<Value> {
        self.page.show(&self.excerpt(code), Ok)
    }

    #[track_caller]
    fn run(&self, code: &str) -> Value {
        self.attempt(code).unwrap()
    }

    #[track_caller]
    fn gives(&self, code: &str, expected: &str) {
        assert_eq!(self.run(code).repr().unwrap(), expected, "{code}");
    }

    /// Gives whether the verdict would be `unknown`.
    #[track_caller]
    fn fails(&self, code: &str, words: &[&str]) -> bool {
        let fault = self.attempt(code).expect_err(code);
        let is_unknown = fault.is_unknown();
        let said = fault.into_diagnostic(self.excerpt("").whole()).render(&self.sources, false);
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
        is_unknown
    }
}

const KAYLES: &str = "
def bowl(n):
    return [tuple(row for row in (a, n - k - a) if row) for k in (1, 2) for a in range(n - k + 1)]
def knock(p):
    return [p[:i] + '.' * k + p[i + k:] for k in (1, 2) for i in range(len(p)) if p[i:i + k] == 'o' * k]
def rows(p): return [len(row) for row in p.split('.') if row]
";

#[test]
fn packing_keeps_values_and_their_equality() {
    essay(|essay| {
        let values = essay.run(
            "
atoms = [None, False, True, 0, 1, 2, 127, 128, -1, -64, 2**63 - 1, -2**63, 2**63, -2**200, 1/2, -7/3,
         2**70/3, phi, 1 + 1/phi, sqrt(2), '', ' ', 'a', '~', '\\n', '0', 'ab', 'é', 'x' * 200, (), range(0),
         range(3, 3), range(2), abs, frozenset()]
few = [0, False, 1, True, 'a', (), (1,), frozenset([0])]
(atoms + [(a,) for a in atoms] + [(a, b) for a in few for b in few] + [(0,) * n for n in (15, 16, 17, 300)]
    + [frozenset([a, b]) for a in few for b in few] + [frozenset([abs, min]), frozenset([min, abs])])",
        );
        let (values, packer) = (values.to_vec().unwrap(), Packer::default());
        let packed: Vec<_> = values.iter().map(|value| packer.pack(value).unwrap()).collect();
        for (value, bytes) in values.iter().zip(&packed) {
            let back = packer.unpack(bytes).unwrap();
            assert!(back.same_key(value).unwrap(), "{value:?}");
            let is_rare = ["range", "built-in"].iter().any(|name| value.brief().contains(name));
            assert!(is_rare || back.repr().unwrap() == value.repr().unwrap(), "{value:?}");
            for (other, other_bytes) in values.iter().zip(&packed) {
                assert_eq!(
                    bytes == other_bytes,
                    value.same_key(other).unwrap(),
                    "{value:?}, {other:?}"
                );
            }
        }
    });
}

#[test]
fn sums_agree_with_the_game_played_pin_by_pin() {
    essay(|essay| {
        essay.run(KAYLES);
        essay.gives(
            "
def agrees(misere):
    parts, whole = impartial(bowl, sums=True, misere=misere), impartial(knock, misere=misere)
    return all(parts.losing(rows(p)) == whole.losing(p) and parts.value(rows(p)) == whole.value(p)
               and parts.distance(rows(p)) == whole.distance(p)
               and (misere or parts.grundy(rows(p)) == whole.grundy(p))
               and set(parts.winning_moves(rows(p))) == {tuple(sorted(rows(q))) for q in whole.winning_moves(p)}
               for p in whole.reachable('ooooooo'))
agrees(False), agrees(True)",
            "(True, True)",
        );
    });
}

#[test]
fn best_play_hurries_delays_and_stops() {
    essay(|essay| {
        essay.run(
            "
edges = {0: [], 1: [0], 2: [1], 3: [2, 0, 0], 4: [2], 5: [1, 4], 6: [1, 7], 7: [6], 8: [0], 9: [0]}
g = two_player(lambda p: edges[p], outcome=lambda p: {8: 'draw', 9: 'win'}.get(p))",
        );
        essay.gives("g.moves(3), g.winning_moves(3), g.best_moves(3)", "([2, 0], [2, 0], [0])");
        essay.gives("g.value(5), g.distance(5), g.line(5)", "('loss', 4, [5, 4, 2, 1, 0])");
        essay.gives("g.value(6), g.distance(6), g.line(6)", "('draw', None, [6, 7, 6])");
        essay.gives("g.value(8), g.line(8), g.reachable(8)", "('draw', [8], [8])");
        essay.gives("g.value(9), g.distance(9), g.winning_moves(9)", "('win', 0, [])");
    });
}

#[test]
fn paths_are_real_and_goals_may_be_functions() {
    essay(|essay| {
        essay.run("ring = puzzle(lambda n: [(n + 1) % 7, (n - 1) % 7], canonical=lambda n: min(n, -n % 7))");
        essay.gives(
            "ring.layers(0), ring.path(0, 5), ring.path(3, 3)",
            "([1, 1, 1, 1], [0, 6, 5], [3])",
        );
        essay.gives("ring.path(0, lambda n: ring.distance(n, 4) == 1)", "[0, 6, 5]");
        essay.gives("ring.path(0, lambda n: n > 7), ring.distance(0, 7)", "(None, None)");
        essay.gives("puzzle(lambda n: [n + 1, 2 * n]).distance(1, lambda n: n % 1000 == 0)", "14");
    });
}

#[test]
fn orbits_have_a_tail_and_a_period() {
    essay(|essay| {
        essay
            .run("def shape(f, start):\n  o = orbit(f, start)\n  return o.tail, o.period, o.cycle");
        essay.gives("shape(abs, 3), shape(abs, -3)", "((0, 1, [3]), (1, 1, [3]))");
        essay.gives("shape(lambda n: 3 * n + 1 if n % 2 else n // 2, 27)", "(109, 3, [4, 2, 1])");
        essay.gives("shape(lambda side: not side, 0)", "(0, 2, [0, True])");
    });
}

#[test]
fn a_mistake_in_the_rules_shows_the_position() {
    essay(|essay| {
        for (code, words) in [
            ("impartial(lambda n: [6 // (n - 2)]).grundy(5)", ["zero", "the position 2"]),
            ("puzzle(lambda n: [[n, 0]]).layers(4)", ["[4, 0]", "the position 4"]),
            ("puzzle(lambda n: []).layers((1, [2]))", ["unhashable", "(1, [2])"]),
            ("puzzle(lambda n: None).layers(4)", ["not None", "the position 4"]),
            ("puzzle(lambda p: p + '!').layers('a')", ["a collection", "the position 'a'"]),
            ("two_player(lambda n: [], lambda n: 'lose').value(3)", ["`loss`", "the position 3"]),
            ("two_player(lambda n: [], lambda n: False).value(3)", ["False", "the position 3"]),
            ("impartial(lambda n: [0], sums=True).grundy(3)", ["(p,)", "the position 3"]),
            ("impartial(lambda n: [(n + 1) % 3]).losing(0)", ["loop", "0 -> 1 -> 2 -> 0"]),
            ("impartial(lambda n: [(n, 0)], sums=True).grundy(1)", ["loop", "1 -> 1"]),
            ("impartial(range, misere=True).grundy(1)", ["normal play", ".losing"]),
            ("impartial(range, canonical=lambda n: n % 2).grundy(4)", ["no symmetry", "4 to 0"]),
            ("orbit(lambda n: 1 // n, 2)", ["zero", "the position 0"]),
        ] {
            assert!(!essay.fails(code, &words), "{code}");
        }
    });
}

#[test]
fn rules_cannot_ask_about_their_own_game() {
    essay(|essay| {
        essay.run("g = impartial(lambda n: range(g.grundy(n - 1)) if n > 2 else range(n))");
        essay.fails("g.grundy(3)", &["the game that they define", "the position 3"]);
        essay.gives("g.grundy(2)", "2");
    });
}

#[test]
fn what_the_rules_capture_is_frozen() {
    essay(|essay| {
        essay.run("takes = [1]\nend = 0\nrule = lambda n: [n - k for k in takes if k <= n]");
        essay.run("g = two_player(rule, outcome=lambda n: 'win' if n == end else None)");
        essay.fails("takes.append(2)", &["frozen"]);
        essay.fails("end = 1", &["frozen"]);
        essay.run("seen = []\nh = puzzle(lambda n: [seen.append(n)])");
        essay.fails("h.layers(0)", &["frozen"]);
        essay.run("exits = []\nroom = lambda: exits\nrooms = impartial(lambda room: room())");
        essay.gives("rooms.losing(room)", "True");
        essay.fails("exits.append(list)", &["frozen"]);
    });
}

#[test]
fn an_endless_game_is_unknown_under_each_limit_and_stays_usable() {
    let roomy = Limits::default();
    for (limits, limit, endless) in [
        (Limits { positions: 500, ..roomy }, "`positions`", "(p[0] + 1,)"),
        (Limits { steps: 100_000, ..roomy }, "`steps`", "(p[0] + 1,) * 99"),
        (Limits { memory: 2, ..roomy }, "`memory`", "(p[0] + 1, 'x' * 9999)"),
        (Limits { memory: 4, ..roomy }, "`memory`", "(p[0] + 1, range(p[0]))"),
    ] {
        limited(limits, |essay| {
            essay.run(&format!("g = impartial(lambda p: [{endless}] if p[0] else [])"));
            for question in ["g.grundy((1,))", "g.value((1,))", "g.reachable((1,))"] {
                assert!(essay.fails(question, &[limit, "had got as far as ("]));
                essay.gives("g.grundy((-2,)), g.distance((-3,))", "(0, 3)");
            }
        });
    }
}

#[test]
fn grants_let_a_large_game_finish_but_not_an_endless_loop() {
    limited(Limits { steps: 50_000, positions: 5_000, ..Limits::default() }, |essay| {
        essay.gives("impartial(lambda n: [n - 1] if n else []).grundy(4001)", "1");
        assert!(essay.fails("while True: orbit(lambda n: (n + 1) % 100, 0)", &["`steps`"]));
    });
}

#[test]
fn every_answer_records_what_it_rests_on() {
    for certify in [true, false] {
        essay_with(Context { certify, ..Context::default() }, |essay| {
            essay.run("nim = impartial(range)\ng = two_player(lambda n: range(nim.grundy(n)))");
            // The second time, neither game has anything left to solve.
            for _ in 0..2 {
                let (_, grounds) = essay.page.claim(&essay.excerpt("g.value(3)"), Ok).unwrap();
                assert_eq!(grounds.evidence.solved.len(), 2);
                assert_eq!(grounds.evidence.is_uncertified, !certify);
            }
        });
    }
}

#[test]
fn a_graph_is_coloured_by_value_and_joins_classes() {
    essay(|essay| {
        let svg =
            |code| format!("{:?}", crate::figure::Figure::of(&essay.run(code)).unwrap().unwrap());
        essay.run("def inward(n): return [n] if abs(n) == 3 else [m for m in (n - 1, n + 1) if abs(m) < abs(n) or abs(m) == 3]");
        assert_eq!(
            svg("two_player(inward, canonical=abs).draw_graph(-2, layout='sideways')"),
            svg(
                "graph({2: [1, 3], 1: [0], 3: [3], 0: []}, layout='sideways', colours={0: 'orange', 1: 'blue', 2: 'grey', 3: 'grey'})"
            ),
        );
        essay.fails("puzzle(lambda n: [(n + 1) % 1001]).draw_graph(0)", &["at most 1,000"]);
    });
}

#[test]
fn rules_may_not_draw_random_numbers() {
    essay(|essay| {
        essay.run(
            "
import random
from random import choice
own = random.Random(5)
def caught():
    try: return random.randint(0, 1)
    except Exception: return 0
def halves(n): return [m for m in (2 * n, 2 * n + 1) if m < 4000]",
        );
        let draws =
            ["random.random()", "choice([0, 1])", "own.randrange(2)", "random.seed(1)", "caught()"];
        // A late position is a worker's.
        for (draw, at) in draws.iter().flat_map(|draw| [(draw, 1), (draw, 1900)]) {
            let draw = format!("(n == {at} and {draw})");
            for question in [
                format!("impartial(lambda n: [{draw}, halves(n)][1]).grundy(1)"),
                format!("puzzle(lambda n: (m for m in halves(n) if {draw} != 7)).layers(1)"),
                format!("two_player(halves, outcome=lambda n: [{draw}, None][1]).value(1)"),
                format!("puzzle(halves, canonical=lambda n: [{draw}, n][1]).layers(1)"),
                format!("orbit(lambda n: [{draw}, (n + 1) % 2000][1], 1)"),
            ] {
                essay.fails(&question, &["may not draw random numbers"]);
            }
        }
    });
}
