//! The taps that are found for ordinary games. The browser tests tap them.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::book::testing;
use crate::figure::{Body, Figure};

const HELPERS: &str = r#"
def put(p, i, x): return p[:i] + x + p[i + 1:]
def swap(p, i, j): return put(put(p, i, p[j]), j, p[i])
def nim(p): return [p[:i] + (k,) + p[i + 1:] for i in range(len(p)) for k in range(p[i])]
def slides(p):
    gap = p.index("0")
    return [swap(p, i, gap) for i in range(4) if i ^ gap in (1, 2)]
"#;

/// The opening's gestures, each as its places and the position that it leads to. A place is its
/// column and row among all the game's places, from the top left.
fn taps(call: &str) -> String {
    let settings = testing::outcome(&format!("{HELPERS}{call}"), |value| {
        let Body::Play(play) = Figure::of(&value).unwrap().unwrap().body else { panic!("no game") };
        Ok(serde_json::from_str::<Json>(&play.settings).unwrap())
    });
    let settings = settings.unwrap_or_else(|error| panic!("{}", error.message));
    let list = |json: &Json| json.as_array().cloned().unwrap_or_default();
    let index = |json: &Json| json.as_u64().unwrap() as usize;
    let places = list(&settings["board"]["places"]);
    let rank = |place: &Json, axis: usize| {
        let centre = |place: &Json| {
            place[0][axis].as_f64().unwrap() + place[0][axis + 2].as_f64().unwrap() / 2.0
        };
        let before = places.iter().map(centre).filter(|&other| other < centre(place) - 1.0);
        BTreeSet::from_iter(before.map(|other| (other / 4.0).round() as i64)).len()
    };
    let positions = &settings["opening"]["positions"];
    let told = list(&positions[0]["gestures"]).into_iter().map(|gesture| {
        let route = list(&gesture["places"]).into_iter().map(|place| &places[index(&place)]);
        let mut route = Vec::from_iter(route.map(|at| format!("{}{}", rank(at, 0), rank(at, 1))));
        let to = index(&positions[0]["moves"][index(&gesture["move"])]);
        let is_loose = gesture["loose"] == true;
        if is_loose {
            route.sort();
        }
        let name = positions[to]["name"].as_str().unwrap().replace(['\'', '"', ' '], "");
        format!("{}={name}", route.join(if is_loose { "&" } else { ">" }))
    });
    Vec::from_iter(BTreeSet::from_iter(told)).join(" ")
}

#[test]
fn a_cell_is_tapped_however_it_is_marked() {
    let fill = "impartial(lambda p: [put(p, i, 'x') for i in range(3) if p[i] == '.'])";
    for draw in [
        "grid([p])",
        "grid([p], pieces={'x': 'cross'})",
        "grid([p], colours={'x': 'red'}, labels=False)",
        "grid([[None if c == 'x' else c for c in p + '.']])",
        "grid([p]).scale(1/2).shift(3, 3).above(text((0, 0), p))",
        "drawing([circle((i, 0), 0.4, fill=p[i] == 'x') + text((i, 0), i) for i in range(3)])",
        "drawing([piece((i, 0)) for i in range(3) if p[i] == '.'], circle((5, 0), 1 + p.count('x') / 9))",
        "graph([(0, 1), (1, 2)], layout='sideways', colours=lambda i: 'red' if p[i] == 'x' else None)",
    ] {
        let found = taps(&format!("play({fill}, '...', draw=lambda p: {draw})"));
        assert_eq!(found, "00=x.. 10=.x. 20=..x", "{draw}");
    }
}

#[test]
fn a_chip_is_taken_with_those_above_it_though_the_piles_are_sorted() {
    assert_eq!(taps("play(impartial(nim), (1, 2), draw=piles)"), "01=(0,2) 10=(1,1) 11=(1,0)");
    let sorted = "impartial(lambda p: {tuple(sorted(n for n in q if n)) for q in nim(p)})";
    assert_eq!(
        taps(&format!("play({sorted}, (2, 2), draw=piles)")),
        "00=(1,2) 01=(2,) 10=(1,2) 11=(2,)"
    );
    let bars = taps("play(impartial(lambda n: [k for k in (0, 30) if k < n]), 60, draw=piles)");
    assert!(bars.starts_with("00=30 0") && bars.ends_with("=0"), "{bars}");
}

#[test]
fn a_bite_is_one_tap_and_a_pair_is_two() {
    let chomp = "impartial(lambda p: [(min(p[0], k) if i == 0 else p[0], min(p[1], k)) for i in (0, 1) for k in range(p[i])])";
    let bar = "lambda p: grid(2, colours=lambda x, y: y < p[x])";
    assert_eq!(
        taps(&format!("play({chomp}, (2, 2), draw={bar})")),
        "00=(1,1) 01=(0,0) 10=(2,1) 11=(2,0)"
    );
    let kayles = "impartial(lambda p: [p[:i] + '.' * k + p[i + k:] for k in (1, 2) for i in (0, 1) if p[i:i + k] == 'o' * k])";
    assert_eq!(
        taps(&format!("play({kayles}, 'oo', draw=lambda p: grid([p]))")),
        "00&10=.. 00=.o 10=o."
    );
}

#[test]
fn a_piece_comes_before_its_destination() {
    for gap in ["'.'", "'0'"] {
        let draw =
            format!("lambda p: grid([p[:2].replace('0', {gap}), p[2:].replace('0', {gap})])");
        assert_eq!(
            taps(&format!("play(puzzle(slides), '1230', draw={draw})")),
            "01>11=1203 10>11=1032"
        );
    }
    let token = "lambda n: graph([(0, 1), (0, 2)], colours={n: 'red'})";
    let walk = "puzzle(lambda n: [] if n else [1, 2])";
    assert_eq!(taps(&format!("play({walk}, 0, draw={token})")), "10>01=1 10>21=2");
    let pegs = "puzzle(lambda p: {'oo..': ['..o.'], '..o.': []}[p])";
    assert_eq!(taps(&format!("play({pegs}, 'oo..', draw=lambda p: grid([p]))")), "00>10=..o.");
    let pour = "puzzle(lambda p: [(p[0] - 1, p[1] + 1)] if p[1] == 0 else [])";
    assert_eq!(taps(&format!("play({pour}, (2, 0), draw=piles)")), "00>11=(1,1)");
}

#[test]
fn an_author_names_places_by_point_or_by_text() {
    let call = |taps: &str| {
        format!(
            "play(puzzle(slides), '1230', draw=lambda p: grid([p[:2], p[2:]], axes=True), taps=lambda p: {taps})"
        )
    };
    let tile = "q[p.index('0')]";
    assert_eq!(taps(&call(&format!("{{{tile}: q for q in slides(p)}}"))), "01=1203 10=1032");
    assert_eq!(
        taps(&call(&format!("[(({tile}, '0'), q) for q in slides(p)]"))),
        "01>11=1203 10>11=1032"
    );
    assert_eq!(
        taps(&call("{(0, 1): slides(p)[0], (1.2, 0): slides(p)[1], (0, 0): None}")),
        "00=1032 11=1203"
    );
}
