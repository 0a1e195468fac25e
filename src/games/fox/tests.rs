//! Fox and Geese as an author calls it.

use std::sync::Arc;

use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Sources};
use crate::book::testing;
use crate::lang::machine::Page;

const SETUP: &str = r#"
game = fox_and_geese("ooo\nooo\nooo")
almost = game.position("FGG\nGoo\noGo")
"#;

struct Essay {
    page: Page,
    sources: Arc<Sources>,
}

fn essay(context: Context, test: impl FnOnce(&Essay) + Send) {
    testing::with_page(context, |page, sources| {
        let essay = Essay { page, sources };
        assert_eq!(essay.run(SETUP), "None");
        test(&essay);
    });
}

impl Essay {
    fn excerpt(&self, code: &str) -> Excerpt {
        testing::excerpt(&self.sources, code)
    }

    /// The value, or the message of the error.
    fn run(&self, code: &str) -> String {
        let code = self.excerpt(code);
        let value = self.page.show(&code, Ok).and_then(|value| value.repr());
        value.unwrap_or_else(|fault| fault.into_diagnostic(code.whole()).message)
    }

    fn expect(&self, cases: &[(&str, &str)]) {
        for (code, expected) in cases {
            assert_eq!(self.run(code), *expected, "{code}");
        }
    }
}

#[test]
fn counts_hold_from_no_geese_to_a_full_board() {
    for certify in [true, false] {
        essay(Context { certify, ..Context::default() }, |essay| {
            essay.expect(&[
                ("[game.count(k) for k in (0, 4, 8, 9)]", "[9, 630, 9, 0]"),
                ("[game.wins(k) for k in (0, 4, 5, 8, 9)]", "[0, 48, 488, 0, 0]"),
                ("[game.wins(k, to_move='fox') for k in (0, 4, 5, 8, 9)]", "[0, 9, 340, 9, 0]"),
                ("[game.longest(k) for k in (0, 4, 5, 9)]", "[0, 1, 11, 0]"),
                ("list(game.positions(9, winner='fox'))", "[]"),
                ("fox_and_geese('o').wins(0, 'fox')", "1"),
                (r"fox_and_geese('ooo\nooo\nooo', geese_retreat=False).wins(4)", "36"),
            ]);
        });
    }
}

#[test]
fn each_option_reaches_the_rules() {
    essay(Context::default(), |essay| {
        let moves = |options: &str| {
            let game = format!(r"game = fox_and_geese('ooooo\nooooo', {options})");
            essay.run(&format!(
                "{game}\n{}",
                r"len(game.moves(game.position('FGoGo\nooooo', 'fox')))"
            ))
        };
        let options = ["", "must_capture=True", "chain_jumps=True"];
        assert_eq!(options.map(moves), ["2", "1", "3"]);
        let lines = ["none", "even", "odd", "all"].map(|word| format!("diagonals='{word}'"));
        assert_eq!(lines.map(|option| moves(&option)), ["2", "3", "2", "3"]);
    });
}

#[test]
fn a_position_has_a_value_a_distance_and_a_best_move() {
    essay(Context::default(), |essay| {
        essay.expect(&[
            ("almost", "((0, 0), ((0, 1), (0, 2), (1, 0), (2, 1)), 'geese')"),
            (
                "game.winner(almost), game.value(almost), game.distance(almost)",
                "('geese', 'win', 1)",
            ),
            (
                "trap = game.best_move(almost)\ntrap",
                "((0, 0), ((0, 1), (0, 2), (1, 0), (2, 0)), 'fox')",
            ),
            ("game.line(almost) == [almost, trap]", "True"),
            ("game.value(trap), game.distance(trap), game.best_move(trap)", "('loss', 0, None)"),
            ("free = (almost[0], set(almost[1]), 'fox')", "None"),
            ("game.winner(free), game.value(free), game.line(free)", "('fox', 'win', None)"),
            ("game.best_move(free)", "((2, 0), ((0, 1), (0, 2), (2, 1)), 'geese')"),
            (r"game.value('Foo\nooo\nooG')", "'loss'"),
        ]);
    });
}

#[test]
fn lists_agree_with_counts_and_with_single_questions() {
    essay(Context::default(), |essay| {
        let code = "
def agree(side):
    every = list(game.positions(5, side))
    won = list(game.positions(5, side, winner='geese'))
    assert len(set(every)) == game.count(5) and len(won) == game.wins(5, side)
    assert list(game.positions(5, side, 'fox')) == [p for p in every if game.distance(p) is None]
    return all(list(game.positions(5, side, distance=d)) == [p for p in won if game.distance(p) == d]
               for d in [0, 1, 2, 11, 65537])
agree('geese'), agree('fox')";
        assert_eq!(essay.run(code), "(True, True)");
        let lazy = "len(next(fox_and_geese('o' * 64).positions(30))[1])";
        assert_eq!(essay.run(lazy), "30");
    });
}

#[test]
fn every_use_of_a_table_is_evidence() {
    for certify in [true, false] {
        essay(Context { certify, ..Context::default() }, |essay| {
            let evidence = |code| essay.page.claim(&essay.excerpt(code), Ok).unwrap().1.evidence;
            let uses = [
                "game.wins(4)",
                "game.longest(4)",
                "game.value(almost)",
                "game.winner(almost)",
                "game.distance(almost)",
                "game.best_move(almost)",
                "game.line(almost)",
                "list(game.positions(4, distance=3))",
            ];
            // The second time round, nothing is solved.
            for code in uses.repeat(2) {
                let evidence = evidence(code);
                assert_eq!(
                    evidence.solved,
                    ["the solution of Fox and Geese on 9 points, \
                      for all 1,467 arrangements of a fox and 0 to 4 geese"]
                );
                assert_eq!(evidence.is_uncertified, !certify);
            }
            assert!(evidence("game.count(4), game.moves(almost)").solved.is_empty());
        });
    }
}

#[test]
fn a_drawing_shows_the_pieces_and_the_move() {
    essay(Context::default(), |essay| {
        let code =
            "game.draw(almost, move=game.best_move(almost), highlight=[(1, 1)], caption='Shut')";
        let crate::lang::value::Value::Object(drawing) =
            essay.page.show(&essay.excerpt(code), Ok).unwrap()
        else {
            panic!("not a drawing")
        };
        let figure =
            drawing.exhibit().unwrap().unwrap().downcast::<crate::figure::Figure>().unwrap();
        assert_eq!(figure.caption.as_deref(), Some("Shut"));
        let svg = format!("{:?}", figure.body);
        assert!(svg.contains("The fox is at row 1 column 1."), "{svg}");
        assert!(svg.contains("An arrow runs from row 3 column 2 to row 3 column 1."), "{svg}");
    });
}

#[test]
fn slips_are_explained() {
    essay(Context::default(), |essay| {
        essay.expect(&[
            (r"fox_and_geese('oo\no')", "the board is ragged: row 2 has 1 place, but row 1 has 2"),
            ("fox_and_geese(['oo'])", "the board must be a string, not a list"),
            ("game.wins(10)", "10 geese do not fit on a board of 9 points"),
            ("game.count(-1)", "the number of geese must not be negative, but it is -1"),
            ("game.value(((3, 0), [], 'fox'))", "this board has no point at (3, 0)"),
            ("game.value(((0, 0), [(0, 0)], 'fox'))", "two pieces stand on (0, 0)"),
            ("game.value(((0, 0), [(1, 1)] * 2, 'fox'))", "two pieces stand on (1, 1)"),
            ("game.position('Foo')", "a position needs 3 rows of 3, like the board"),
            (r"game.position('F.o\nooo\nooo')", "row 1 has '.' where the board has a point"),
            (r"game.position('FFo\nooo\nooo')", "a position needs one fox, but this has 2"),
            ("game.draw(move=almost)", "a `move` needs a position to start from"),
            (
                "game.draw(almost, almost)",
                "no move leads from this position to the one given as `move`",
            ),
        ]);
    });
}

#[test]
fn runaways_meet_a_limit() {
    let limits = Limits { steps: 300_000, ..Limits::default() };
    essay(Context { limits, ..Context::default() }, |essay| {
        let crowded = r"
huge = fox_and_geese('oooooooo\n' * 8, diagonals='all', chain_jumps=True)
huge.moves(((0, 0), [(r, c) for r, c in huge.points if r % 2 or c % 2], 'fox'))";
        let endless = "while True: fox_and_geese('ooo').wins(2)";
        for code in [crowded, endless, "len(list(huge.positions(30)))"] {
            assert!(essay.run(code).ends_with("past the `steps` limit"), "{code}");
        }
        assert!(essay.run("huge.wins(30)").ends_with("past the `solver_memory` limit"));
    });
}
