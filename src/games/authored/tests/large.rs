//! Games too large to list.

use super::limited;
use crate::base::limits::Limits;

const DOMINEERING: &str = include_str!("../../../../benches/compare/domineering.py");

fn few_positions(positions: u64) -> Limits {
    Limits { positions, ..Limits::default() }
}

#[test]
fn a_quick_win_is_found_beside_a_line_that_never_ends() {
    limited(few_positions(3000), |essay| {
        essay.run("def moves(n): return [n + 1, 4] if n > 9 else [n - 1] * (n > 0)");
        for make in ["impartial", "two_player"] {
            essay.gives(
                &format!("{make}(moves).value(10), {make}(moves).losing(10)"),
                "('win', False)",
            );
            assert!(essay.fails(&format!("{make}(moves).distance(10)"), &["`positions`"]));
        }
        essay.gives("impartial(lambda n: [n + 1, 0] if n else []).value(1)", "'win'");
        essay.gives(
            "impartial(lambda n: [n + 1, 0, -1][:3 * n] if n else [-1], misere=True).losing(1)",
            "False",
        );
        essay.run("g = two_player(lambda n: [n + 1, 0], outcome=lambda n: None if n else 'draw')");
        essay.gives("g.losing(1), g.value(1)", "(False, 'draw')");
        assert!(essay.fails("two_player(lambda n: [n + 1]).value(1)", &["`positions`"]));
    });
}

#[test]
fn domineering_is_decided_in_fewer_positions_than_it_has() {
    limited(few_positions(1000), |essay| {
        essay.run(DOMINEERING);
        essay.run("moves, start = domineering(4)\ng = two_player(moves)");
        let (_, grounds) = essay.page.claim(&essay.excerpt("g.value(start) == 'win'"), Ok).unwrap();
        assert!(matches!(&grounds.evidence.solved[..], [only] if only.starts_with("a strategy")));
        essay.gives("g.value(start), impartial(moves).losing(start)", "('win', False)");
        assert!(essay.fails("g.reachable(start)", &["`positions`"]));
    });
}

#[test]
fn a_loop_that_a_hunt_meets_is_a_draw() {
    // It is just too large to be listed at once, so the hunt is the first to meet its loop.
    limited(Limits::default(), |essay| {
        essay.run("def moves(n): return [(n + 1) % 100_001]");
        essay.gives("two_player(moves).value(0)", "'draw'");
    });
}

#[test]
fn a_loop_is_refused_unless_it_lies_beyond_what_a_large_game_needs() {
    limited(Limits::default(), |essay| {
        essay.run("def game(last): return impartial(lambda n: [0, min(n + 1, last)] if n else [])");
        essay.gives("game(1).value(1)", "'win'");
        essay.fails("game(1).losing(1)", &["1 -> 1"]);
        essay.gives("game(10**30).losing(1)", "False");
        essay.fails("impartial(lambda n: [min(n + 1, 100_100)]).losing(1)", &["100100 -> 100100"]);
    });
}
