//! What `play` exports and refuses. The browser tests check that the scripts read it rightly.

use std::io::Read;

use serde_json::{Value as Json, json};

use crate::base::asset::Asset;
use crate::book::testing;
use crate::figure::{Body, Play};

const GAMES: &str = r#"
hunt = fox_and_geese("ooo\nooo\nooo")
take = impartial(lambda n: [n - k for k in (1, 2) if k <= n])
walk = puzzle(lambda n: [m for m in (n + 1, 2 * n) if m <= 12])
"#;

fn run(call: &str) -> Result<Play, String> {
    let play = testing::outcome(&format!("{GAMES}{call}"), |value| {
        let Body::Play(play) = crate::figure::Figure::of(&value).unwrap().unwrap().body else {
            panic!("no game")
        };
        Ok(play)
    });
    play.map_err(|error| error.message)
}

fn settings(call: &str) -> Json {
    serde_json::from_str(&run(call).unwrap().settings).unwrap()
}

fn unpacked(asset: &Asset) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&asset.bytes[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

fn atlas(call: &str) -> Json {
    serde_json::from_slice(&unpacked(&run(call).unwrap().assets[0])).unwrap()
}

fn column(atlas: &Json, field: &str) -> Json {
    atlas["positions"].as_array().unwrap().iter().map(|position| position[field].clone()).collect()
}

#[test]
fn the_stopping_threshold_comes_from_the_solver() {
    for (board, geese, fewest) in [("ooooo", 3, 2), (r".ooo.\nooooo\nooooo\nooooo\n.ooo.", 4, 4)] {
        let found = settings(&format!("play(fox_and_geese('{board}'), geese={geese})"));
        assert_eq!(found["fewest"], fewest);
        assert_eq!(found["tables"].as_array().unwrap().len(), geese - fewest + 1);
    }
}

#[test]
fn a_table_lists_the_first_of_each_symmetric_position() {
    // With the fox in the corner, the flocks are {1, 2}, {1, 3} and {2, 3}, and only the first
    // traps it. On the next point in, it always has a step or a jump.
    let play = run("play(fox_and_geese('oooo'), geese=2)").unwrap();
    assert_eq!(unpacked(&play.assets[0]), [1, 0, 0, 0, 0, 0]);
    assert_eq!(play, run("play(game=fox_and_geese('oooo'), geese=2)").unwrap());
}

#[test]
fn a_start_replaces_the_opening_of_its_own_size() {
    let found = settings(r"play(hunt, start='GGo\nGFG\nooG', flocks=[6])");
    assert_eq!(found["openings"][0], json!({"fox": 4, "geese": [0, 1, 3, 5, 8], "side": "geese"}));
    assert_eq!(found["openings"][1]["geese"], json!([3, 4, 5, 6, 7, 8]));
}

#[test]
fn the_queen_starts_on_a_winning_cell_off_the_diagonal() {
    assert_eq!(settings("play(wythoff, size=3)")["start"], json!([2, 2]));
    assert_eq!(settings("play(wythoff)")["start"], json!([11, 10]));
    assert_eq!(settings("play(gdwn(3, 2), mode='beams', size=50)")["start"], json!([2, 3]));
    assert_eq!(settings("play(wythoff, mode='beams', size=50)")["start"], json!([1, 1]));
}

#[test]
fn an_atlas_holds_moves_labels_and_values() {
    let found = atlas("play(take, 4, label=lambda n, m: n - m)");
    assert_eq!(column(&found, "name"), json!(["4", "3", "2", "1", "0"]));
    assert_eq!(column(&found, "moves"), json!([[1, 2], [2, 3], [3, 4], [4], []]));
    assert_eq!(column(&found, "value"), json!(["win", "loss", "win", "win", "loss"]));
    assert_eq!(column(&found, "distance"), json!([3, 2, 1, 1, 0]));
    assert_eq!(found["positions"][0]["labels"], json!(["1", "2"]));
    let opening = &settings("play(take, 4)")["opening"];
    assert_eq!(column(opening, "moves"), json!([[1, 2], [], []]));
}

#[test]
fn a_puzzle_stops_at_its_goal_and_knows_its_dead_ends() {
    for goal in ["11", "lambda n: n == 11"] {
        let found = atlas(&format!("play(walk, 9, goal={goal})"));
        assert_eq!(column(&found, "distance"), json!([2, 1, 0]));
    }
    let found = atlas("play(walk, 6, goal=7)");
    assert_eq!(column(&found, "value"), json!(["win", "win", "loss"]));
}

#[test]
fn the_longest_route_is_that_of_a_plain_search() {
    fn search(moves: &[Vec<usize>], from: usize) -> Option<usize> {
        let onward = moves[from].iter().filter_map(|&to| Some(1 + search(moves, to)?));
        if from == 0 { Some(0) } else { onward.max() }
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut moves =
            Vec::from_iter((0..9).map(|n| Vec::from_iter((0..n).filter(|_| random.bool()))));
        moves[8].push(0);
        let found =
            atlas(&format!("play(puzzle(lambda n: {moves:?}[n]), 8, goal=0, longest=True)"));
        for position in found["positions"].as_array().unwrap() {
            let expected = search(&moves, position["name"].as_str().unwrap().parse().unwrap());
            assert_eq!(position["value"] == "win", expected.is_some());
            assert_eq!(position["distance"], expected.unwrap_or(0));
        }
    }
    // A loop from which the goal is out of reach does no harm.
    let found = atlas("play(puzzle(lambda n: [[1, 2], [1], []][n]), 0, goal=2, longest=True)");
    assert_eq!(column(&found, "value"), json!(["win", "loss", "win"]));
}

#[test]
fn pictures_come_back_whole_with_their_text_escaped() {
    let call = "play(take, 2, draw=lambda n: grid([[f'<b>{n}']]))";
    let (found, opening) = (atlas(call), run(call).unwrap().opening.svg);
    let parts = found["positions"][0]["picture"].as_array().unwrap().iter();
    let shape = |part: &Json| found["shapes"][part.as_u64().unwrap() as usize].as_str().unwrap();
    assert_eq!(parts.map(shape).collect::<String>(), opening);
    assert!(!opening.contains("<b>"));
    assert!(!run("play(take, 2, draw=lambda n: '<b>')").unwrap().opening.svg.contains("<b>"));
}

#[test]
fn the_limits_hold_on_both_sides() {
    let chain = "puzzle(lambda n: [n - 1] if n else [])";
    let fan = "puzzle(lambda n: range(-n, 0))";
    for (call, largest) in [
        (format!("play({chain}, #)"), 49_999),
        (format!("play({fan}, #)"), 200),
        ("play(wythoff, size=#)".into(), 40),
        ("play(tsoro(#, 1))".into(), 20),
        ("play(tsoro(2, #), mode='game')".into(), 999),
    ] {
        assert!(run(&call.replace('#', &largest.to_string())).is_ok(), "{call}");
        assert!(run(&call.replace('#', &(largest + 1).to_string())).is_err(), "{call}");
    }
}

#[test]
fn mistakes_are_explained() {
    for (call, message) in [
        ("play()", "needs `game`"),
        ("play(3)", "must be a game"),
        ("play(hunt, geese=1)", "can never trap"),
        ("play(hunt, geese=6, flocks=[0])", "can never trap"),
        ("play(hunt, geese=9)", "cannot hold"),
        (r"play(hunt, geese=2, start='GGF\nooo\nooo')", "not both"),
        (r"play(fox_and_geese('oooooooo\n' * 8), geese=9)", "too large to play"),
        ("play(hunt, size=3)", "no parameter `size`"),
        ("play(wythoff, start=(12, 0))", "from 0 to 11"),
        ("play(wythoff, mode='reveal', start=(1, 1))", "`start` is only for"),
        ("play(heap_game([(1, 0), (0, 1)]), mode='beams')", "is for `wythoff`"),
        ("play(tsoro(3, 2), hole='I4')", "a hole must be"),
        ("play(tsoro(3, 2), size=(4, 4))", "`size` is only for"),
        ("play(take)", "needs `start`"),
        ("play(take, 3, goal=0)", "only for a puzzle"),
        ("play(take, 3, draw=lambda n: n)", "a drawing or a string"),
        ("play(walk, 1, first='computer')", "two players"),
        ("play(walk, 5, goal=2)", "cannot be reached"),
        ("play(walk, 5, longest=True)", "only for a puzzle with a `goal`"),
        ("play(puzzle(lambda n: [0, 1, 2]), 0, goal=2, longest=True)", "no longest route"),
        ("play(take, 3, taps=lambda n: {})", "all drawings"),
        ("play(take, 3, draw=piles, taps=lambda n: 3)", "a dict from places"),
        ("play(take, 3, draw=piles, taps=lambda n: {(0, 0): n})", "but no move does"),
        ("play(take, 3, draw=piles, taps=lambda n: {(9, 0): n - 1})", "outside the picture"),
        ("play(take, 3, draw=piles, taps=lambda n: {(): n - 1})", "a place"),
        ("play(take, 3, draw=piles, taps=lambda n: {'x': n - 1})", "no place in the picture"),
        (
            "play(take, 3, draw=lambda n: grid(['xx']), taps=lambda n: {'x': n - 1})",
            "more than one",
        ),
    ] {
        let found = run(call).unwrap_err();
        assert!(found.contains(message), "{call}: {found}");
    }
}
