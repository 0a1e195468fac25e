//! The solver against the most naive search there is.

use std::collections::BTreeMap;

use super::*;
use crate::kernel::rules::fox::Position;

/// Finds the wins in 0, 1, 2, … plies by looking at every position each time.
fn naive(rules: &Rules, most_geese: usize) -> BTreeMap<Position, Option<u16>> {
    let all: Vec<_> = (0..=most_geese)
        .flat_map(|geese| [Side::Geese, Side::Fox].map(|side| rules.positions(geese, side)))
        .flatten()
        .collect();
    let number: HashMap<_, _> = all.iter().zip(0usize..).collect();
    let moves: Vec<Vec<_>> =
        all.iter().map(|&from| rules.moves(from).iter().map(|to| number[to]).collect()).collect();
    let mut distances = vec![None; all.len()];
    for plies in 0.. {
        let is_won = |&next: &usize| distances[next].is_some();
        let follows = |&at: &usize| match all[at].to_move {
            Side::Geese => moves[at].iter().any(is_won),
            Side::Fox => moves[at].iter().all(is_won),
        };
        let found: Vec<_> = (0..all.len()).filter(|at| !is_won(at) && follows(at)).collect();
        if found.is_empty() {
            break;
        }
        found.into_iter().for_each(|at| distances[at] = Some(plies));
    }
    all.iter().copied().zip(distances).collect()
}

fn compare(rules: &Rules, most_geese: usize) {
    let expected = naive(rules, most_geese);
    let certified = solve(rules, most_geese, &Context::default()).unwrap();
    let (context, mut tables) = (Context::default(), Vec::new());
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for _ in 0..=most_geese {
        let job = Job {
            rules,
            symmetries: &[(0..rules.board().size()).collect()],
            smaller: &tables,
            detail: Detail::Distances,
            context: &context,
        };
        let table = one_thread.install(|| job.solve()).unwrap();
        tables.push(Arc::new(Solved::Uncertified(table)));
    }
    let mut counted = vec![Totals::default(); most_geese + 1];
    let without_symmetry = Solution::new(rules, tables).unwrap();
    for (&position, &distance) in &expected {
        assert_eq!(certified.distance(position), distance, "{position:?} in {rules:?}");
        assert_eq!(without_symmetry.distance(position), distance, "{position:?} in {rules:?}");
        let totals = &mut counted[position.flock_size()];
        match (distance, position.to_move) {
            (None, _) => {}
            (Some(_), Side::Fox) => totals.wins_fox_to_move += 1,
            (Some(plies), Side::Geese) => {
                totals.wins_geese_to_move += 1;
                totals.longest = totals.longest.max(plies);
            }
        }
    }
    let draft = count(rules, most_geese, &Context { certify: false, ..context }).unwrap();
    for (geese, counted) in counted.into_iter().enumerate() {
        assert_eq!(draft.wins(geese, Side::Geese), Some(counted.wins_geese_to_move));
        assert_eq!(draft.wins(geese, Side::Fox), Some(counted.wins_fox_to_move));
        assert_eq!([certified.totals(geese), without_symmetry.totals(geese)], [counted; 2]);
    }
}

#[test]
fn random_boards_under_every_set_of_options() {
    let mut random = fastrand::Rng::with_seed(21);
    let kinds = [Diagonals::None, Diagonals::Even, Diagonals::Odd, Diagonals::All];
    for case in 0..32 {
        let options = Options {
            diagonals: kinds[case % 4],
            must_capture: case & 4 != 0,
            chain_jumps: case & 8 != 0,
            geese_retreat: case & 16 != 0,
        };
        let (height, width) =
            random.choice([(3, 3), (3, 3), (2, 5), (5, 2), (3, 4), (1, 8)]).unwrap();
        let mut places = vec![vec!['o'; width]; height];
        while places.concat().iter().filter(|&&place| place == 'o').count() > 9
            || random.u8(..3) == 0
        {
            // The first point stays, so that there is a board.
            let at = random.usize(1..height * width);
            places[at / width][at % width] = '.';
        }
        let drawing: Vec<String> = places.into_iter().map(String::from_iter).collect();
        let rules = rules(&drawing.join("/"), options);
        compare(&rules, rules.board().size());
    }
}

#[test]
fn the_smallest_boards_and_ones_in_pieces() {
    for drawing in ["o", "oo", "o.o", "oo.oo/.....", "o.o/.o./o.o"] {
        let rules = plain(drawing);
        compare(&rules, rules.board().size());
    }
}

#[test]
fn boards_that_fill_a_word() {
    let stairs: Vec<_> =
        (0..32).map(|row| format!("{}oo{}", ".".repeat(row), ".".repeat(31 - row))).collect();
    compare(&plain(&stairs.join("/")), 1);
    compare(&rules(&"o/".repeat(64), Options { geese_retreat: false, ..Options::default() }), 1);
}
