use std::collections::{BTreeMap, HashSet};

use super::*;

fn winners(holes: usize, pebbles: Pebbles) -> Vec<String> {
    let board = Board::opening(holes, pebbles).unwrap();
    let winners = board.chihwangu(Options::default()).unwrap();
    winners.into_iter().map(|hole| board.hole_name(hole)).collect()
}

fn holes_reached(holes: usize, pebbles: Pebbles, start: &str) -> String {
    let (mut board, mut names) = (Board::opening(holes, pebbles).unwrap(), Vec::new());
    let start = board.hole_named(start).unwrap();
    let watch = |sowing: Sowing, board: &Board| {
        names.push(board.hole_name(sowing.hole));
        Ok(())
    };
    assert_eq!(board.play(start, Options::default(), watch).unwrap(), TurnEnd::CapturedAll);
    names.join(" ")
}

/// A turn played a pebble at a time, remembering every state.
fn naive_turn(board: &mut Board, mut at: usize, options: Options) -> TurnEnd {
    let n = board.holes();
    let mut hand = std::mem::take(&mut board.own[at]);
    let mut seen = HashSet::new();
    while seen.insert((board.clone(), at, hand)) {
        for _ in 0..hand {
            at = (at + 1) % (2 * n);
            board.own[at] += 1;
        }
        let was_empty = board.own[at] == 1;
        if at < n && board.other[n - 1 - at] > 0 && (!was_empty || options.capture_from_empty) {
            hand = board.other[n - 1 - at] + board.other[n + at];
            (board.other[n - 1 - at], board.other[n + at]) = (0, 0);
            if board.other.iter().all(|&pebbles| pebbles == 0) {
                return TurnEnd::CapturedAll;
            }
        } else if was_empty || (at < n && !options.relay_inner) {
            return TurnEnd::Stopped;
        } else {
            hand = std::mem::take(&mut board.own[at]);
        }
    }
    TurnEnd::Endless
}

#[test]
fn every_cell_of_wassenbergs_matrix_is_reproduced() {
    let mut listed = BTreeMap::new();
    for line in include_str!("matrix.tsv").lines().filter(|line| line.starts_with(char::is_numeric))
    {
        let fields: Vec<&str> = line.split('\t').collect();
        let holes: usize = fields[0].parse().unwrap();
        let mut names: Vec<String> = (fields[2].bytes())
            .map(|letter| match letter {
                b'a'..=b'z' => format!("I{}", letter - b'a' + 1),
                _ => format!("O{}", holes - usize::from(letter - b'A')),
            })
            .collect();
        names.sort();
        listed.insert((holes, fields[1].parse::<Pebbles>().unwrap()), names);
    }
    assert!(listed.len() > 50);
    for holes in 2..=20 {
        for pebbles in 1..=20 {
            let mut found = winners(holes, pebbles);
            found.sort();
            let expected = listed.remove(&(holes, pebbles)).unwrap_or_default();
            assert_eq!(found, expected, "{holes} holes, {pebbles} pebbles");
        }
    }
    assert!(listed.is_empty());
}

#[test]
fn known_boards() {
    assert_eq!(winners(4, 25), ["I1", "I4", "O1", "O3", "O4"]);
    assert_eq!(winners(5, 779).len(), 6);
    assert_eq!(holes_reached(12, 11, "I1"), "I12 I10 I8 I6 I4 I2 O12 O5 I11 I9 I7 I5 I3 I1");
    assert_eq!(holes_reached(4, 3, "O4"), "I3 I1 O3 I4 I2");
}

#[test]
fn turns_match_a_pebble_by_pebble_oracle() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut ends = Vec::new();
    for _ in 0..4000 {
        let (holes, most) = (random.usize(1..=3), random.choice([2, 3, 20]).unwrap());
        let mut side = || (0..2 * holes).map(|_| random.u128(0..=most)).collect();
        let board = Board::new(side(), side()).unwrap();
        let (capture_from_empty, relay_inner) = (random.bool(), random.bool());
        let options = Options { capture_from_empty, relay_inner, ..Options::default() };
        let Some(hole) = random.choice(board.playable(options)) else { continue };
        let (mut fast, mut naive) = (board.clone(), board.clone());
        let end = fast.play(hole, options, |_, _| Ok(())).unwrap();
        assert_eq!(end, naive_turn(&mut naive, hole, options), "{board:?} {hole} {options:?}");
        match board.after(hole, options) {
            Ok(next) => assert_eq!((next.other, next.own), (naive.own, naive.other)),
            Err(_) => assert!(end == TurnEnd::Endless && relay_inner),
        }
        ends.push(end);
    }
    for end in [TurnEnd::Stopped, TurnEnd::CapturedAll, TurnEnd::Endless] {
        assert!(ends.contains(&end), "no turn was {end:?}");
    }
}

#[test]
fn the_largest_hands_lose_no_pebble() {
    let most = Pebbles::MAX / 16;
    assert!(Board::opening(4, most + 1).is_err());
    for hole in 0..8 {
        let mut board = Board::opening(4, most).unwrap();
        let watch = |sowing: Sowing, board: &Board| {
            let on_board: Pebbles = board.own.iter().chain(&board.other).sum();
            assert_eq!(on_board + sowing.captured, 16 * most);
            Ok(())
        };
        board.play(hole, Options::default(), watch).unwrap();
    }
}

#[test]
fn each_ending_stops_the_game_where_it_says() {
    let playable = |own: [Pebbles; 4], ending| {
        let board = Board::new(own.into(), vec![1; 4]).unwrap();
        board.playable(Options { ending, ..Options::default() })
    };
    assert_eq!(playable([0, 0, 0, 1], Ending::NoPebbles), [3]);
    assert!(playable([0, 0, 0, 0], Ending::NoPebbles).is_empty());
    assert_eq!(playable([0, 1, 0, 5], Ending::NoInnerPebbles), [1, 3]);
    assert!(playable([0, 0, 5, 5], Ending::NoInnerPebbles).is_empty());
    assert_eq!(playable([1, 0, 2, 0], Ending::OnlySingles), [0, 2]);
    assert!(playable([1, 1, 1, 0], Ending::OnlySingles).is_empty());
}

#[test]
fn only_real_holes_have_names() {
    let board = Board::opening(3, 2).unwrap();
    assert_eq!(board.hole_named("O3"), Some(5));
    for name in ["", "I", "I0", "I4", "O4", "i1", "I01", "I+1", "X1", "é1", "I99999999999999999999"]
    {
        assert_eq!(board.hole_named(name), None, "{name}");
    }
}
