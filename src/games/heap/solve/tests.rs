use super::job::Job;
use super::*;
use crate::base::cache::Cache;
use crate::base::limits::Limits;
use crate::kernel::Solved;
use crate::kernel::heap::{Cell, GrundyTable, LosingCells, check_grundy, check_losing};
use crate::kernel::rules::heap::Ray;

const WYTHOFF: [Ray; 3] = [(1, 0), (0, 1), (1, 1)];

fn rules(rays: &[Ray]) -> HeapRules {
    HeapRules::new(rays.to_vec()).unwrap()
}

fn gdwn(p: u32, q: u32) -> HeapRules {
    rules(&[&WYTHOFF[..], &[(p, q), (q, p)]].concat())
}

/// A game that shares no tables with other tests.
fn private(rules: HeapRules) -> HeapGame {
    HeapGame::new(rules, &Shelf::default())
}

fn random_rules(random: &mut fastrand::Rng) -> HeapRules {
    let mut rays: Vec<Ray> =
        (0..random.u8(1..4)).map(|_| (random.u32(..5), random.u32(..5))).collect();
    rays.retain(|&ray| ray != (0, 0));
    rays.push([(0, 1), (0, 1), (0, 2), (0, 3), (1, 0), (2, 1)][random.usize(..6)]);
    if random.bool() {
        rays.extend(rules(&rays).mirrored().rays());
    }
    rules(&rays)
}

fn naive_grundy(rules: &HeapRules, width: u64, height: u64) -> Vec<Vec<u32>> {
    let mut table = vec![Vec::new(); width as usize];
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let mut seen: Vec<u32> =
            rules.moves(x, y).map(|(a, b)| table[a as usize][b as usize]).collect();
        seen.sort_unstable();
        table[x as usize].push(seen.iter().fold(0, |mex, &value| mex + u32::from(value == mex)));
    }
    table
}

/// The losing cells of a rectangle in order, found by striking out all that can move to each.
fn naive_losing(rules: &HeapRules, width: u32, height: u32) -> Vec<Cell> {
    let (mut wins, mut cells) = (vec![vec![false; height as usize]; width as usize], Vec::new());
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        if !wins[x as usize][y as usize] {
            cells.push([x, y]);
            for &(u, v) in rules.rays() {
                let line = (1..).map(|t| (x + t * u, y + t * v));
                (line.take_while(|&(a, b)| a < width && b < height))
                    .for_each(|(a, b)| wins[a as usize][b as usize] = true);
            }
        }
    }
    cells
}

fn solve_losing(rules: &HeapRules, width: u32) -> LosingCells {
    scan::scan(rules, width, u64::MAX, &mut Job::new(&Context::default(), 0)).unwrap()
}

fn accepts(rules: &HeapRules, table: LosingCells) -> bool {
    check_losing(rules, table, &mut |_| true).is_ok()
}

fn limit_of<T>(outcome: Result<T, Failure>) -> Option<&'static str> {
    match outcome {
        Err(Failure::TooLarge { limit, .. }) => Some(limit),
        _ => None,
    }
}

#[test]
fn reference_pairs() {
    let context = Context::default();
    let first = |rules, count: usize| {
        private(rules).pairs(count as u64, &context).unwrap().pairs()[..count].to_vec()
    };
    assert_eq!(first(gdwn(1, 2), 7), [[1, 3], [2, 6], [4, 5], [7, 10], [8, 14], [9, 17], [11, 25]]);
    assert_eq!(first(gdwn(2, 3), 6), [[1, 2], [3, 6], [4, 8], [5, 7], [9, 16], [10, 18]]);
    assert_eq!(
        first(gdwn(3, 5), 10)[4..],
        [[9, 14], [10, 16], [11, 18], [12, 22], [13, 24], [15, 23]]
    );
    assert_eq!(first(rules(&WYTHOFF[..2]), 3), [[1, 1], [2, 2], [3, 3]]);
    for (n, [a, b]) in (1u64..).zip(first(rules(&WYTHOFF), 20_000)) {
        assert_eq!((u64::from(a), u64::from(b - a)), (n.midpoint((5 * n * n).isqrt()), n));
    }
}

#[test]
fn the_millionth_pair() {
    let context = Context { certify: false, ..Context::default() };
    let columns = private(gdwn(1, 2)).pairs(1_000_000, &context).unwrap();
    assert_eq!(columns.pairs()[999_999], [1_585_381, 3_563_676]);
    assert!(matches!(columns.table(), Solved::Uncertified(_)));
}

#[test]
fn small_positions_match_the_naive_solver() {
    let (mut random, context) = (fastrand::Rng::with_seed(2), Context::default());
    for _ in 0..40 {
        let rules = random_rules(&mut random);
        let (width, height) = [(16, 16), (4, 100), (100, 4)][random.usize(..3)];
        let (game, naive) = (private(rules.clone()), naive_grundy(&rules, width, height));
        for _ in 0..60 {
            let (x, y) = (random.u64(..width), random.u64(..height));
            let value = naive[x as usize][y as usize];
            assert_eq!(game.grundy(x, y, &context), Ok(value), "{rules:?} {x} {y}");
            assert_eq!(game.losing(x, y, &context), Ok(value == 0), "{rules:?} {x} {y}");
            let mut wins: Vec<_> = rules.moves(x, y).collect();
            wins.retain(|&(a, b)| naive[a as usize][b as usize] == 0);
            wins.sort_unstable();
            wins.dedup();
            assert_eq!(game.winning_moves(x, y, &context), Ok(wins), "{rules:?} {x} {y}");
        }
    }
}

#[test]
fn columns_match_the_naive_solver() {
    let (mut random, context) = (fastrand::Rng::with_seed(3), Context::default());
    for _ in 0..30 {
        let rules = random_rules(&mut random);
        let (game, naive) = (private(rules.clone()), naive_losing(&rules, 300, 400));
        if rules.least_vertical().is_none() && rules.mirrored().least_vertical().is_none() {
            continue;
        }
        for &[x, y] in naive.iter().rev().take(20) {
            for y in y.saturating_sub(1)..=y {
                let expected = naive.binary_search(&[x, y]).is_ok();
                assert_eq!(game.losing(x.into(), y.into(), &context), Ok(expected), "{rules:?}");
            }
        }
        if rules.least_vertical().is_some() {
            let table = solve_losing(&rules, 300);
            let kept = |&&[x, y]: &&Cell| y < 400 && (x <= y || !rules.extends_nim());
            assert!(table.cells.iter().filter(kept).eq(naive.iter().filter(kept)), "{rules:?}");
            assert!(accepts(&rules, table), "{rules:?}");
        }
    }
}

#[test]
fn unsymmetric_games_have_pairs_or_say_why_not() {
    let context = Context::default();
    let pairs = |rays: &[Ray]| private(rules(rays)).pairs(20, &context);
    for rays in [&[(1, 0), (0, 1), (1, 1), (2, 1)][..], &[(0, 2), (1, 0)], &[(0, 2), (2, 0)]] {
        let mut naive = naive_losing(&rules(rays), 80, 300);
        naive.retain(|&[a, b]| 0 < a && a <= b);
        assert_eq!(pairs(rays).unwrap().pairs()[..20], naive[..20]);
    }
    for rays in [&[(0, 1)][..], &[(0, 1), (2, 0)], &[(0, 1), (1, 1)], &[(1, 0)], &[(2, 1), (1, 2)]]
    {
        assert!(matches!(pairs(rays), Err(Failure::Invalid(_))), "{rays:?}");
    }
}

#[test]
fn far_positions_and_long_rays_are_cheap() {
    let context = Context::default();
    let game = private(gdwn(1, u32::MAX));
    assert_eq!(game.losing(u64::MAX, 5, &context), Ok(false));
    assert_eq!(game.winning_moves(5, 1 << 40, &context), Ok(vec![(5, 3)]));
    assert_eq!(game.grundy(0, 20_000, &context), Ok(20_000));
}

#[test]
fn damaged_lists_of_losing_cells_are_refused() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut games = vec![rules(&WYTHOFF), gdwn(2, 3), rules(&WYTHOFF[..2])];
    games.extend((0..12).map(|_| random_rules(&mut random)));
    for rules in games.iter().filter(|rules| rules.least_vertical().is_some()) {
        let whole = solve_losing(rules, 24);
        let refused = |damage: &dyn Fn(&mut Vec<Cell>)| {
            let mut table = whole.clone();
            damage(&mut table.cells);
            assert!(table == whole || !accepts(rules, table.clone()), "{rules:?} {table:?}");
        };
        for at in 0..whole.cells.len() {
            for bit in [1, 2, 8, 256] {
                refused(&|cells| cells[at][0] ^= bit);
                refused(&|cells| cells[at][1] ^= bit);
            }
            refused(&|cells| cells[at].reverse());
            refused(&|cells| cells.truncate(at));
            refused(&|cells| cells.swap(at, at / 2));
            refused(&|cells| cells.insert(at, cells[at]));
            refused(&|cells| _ = cells.remove(at));
        }
        refused(&|cells| cells.push([24, 99]));
        refused(&|cells| *cells = solve_losing(&gdwn(1, 2), 24).cells);
        assert!(!accepts(rules, LosingCells { columns: 48, ..whole.clone() }));
        assert!(check_losing(rules, whole, &mut |_| false).is_err());
    }
    assert!(!accepts(&rules(&[(1, 1)]), LosingCells { columns: 1, cells: vec![[0, 0]] }));
}

#[test]
fn damaged_grundy_tables_are_refused() {
    let solve = |rules| grid::fill(rules, 70, 3, &mut Job::new(&Context::default(), 0)).unwrap();
    let (rules, other) = (gdwn(1, 2), rules(&WYTHOFF));
    let accepts = |table| check_grundy(&rules, table, &mut |_| true).is_ok();
    let whole = solve(&rules);
    assert!(accepts(whole.clone()));
    for (at, bit) in (0..whole.values.len()).flat_map(|at| [(at, 1), (at, 64), (at, 1 << 31)]) {
        let mut table = whole.clone();
        table.values[at] ^= bit;
        assert!(!accepts(table));
    }
    assert!(!accepts(solve(&other)));
    assert!(!accepts(GrundyTable { height: 3, values: Vec::new() }));
    assert!(!accepts(GrundyTable { height: 3, values: whole.values[..100].to_vec() }));
    for height in [0, 1, 2, 70] {
        assert!(!accepts(GrundyTable { height, ..whole.clone() }));
    }
}

#[test]
fn both_sides_of_each_limit() {
    let with = |limits| Context { limits, ..Context::default() };
    let context = with(Limits { solver_memory: 1, ..Limits::default() });
    let game = private(rules(&WYTHOFF));
    assert!(game.pairs(60_000, &context).is_ok());
    assert!(game.pairs(70_000, &context).is_ok(), "doubling must not cost an answer that fits");
    for count in [130_000, 1 << 40, u64::MAX] {
        assert_eq!(limit_of(game.pairs(count, &context)), Some("solver_memory"));
        assert_eq!(limit_of(game.losing(count, count, &context)), Some("solver_memory"));
        assert_eq!(limit_of(game.grundy(count, count, &context)), Some("solver_memory"));
    }
    let context = with(Limits { steps: 2_000, ..Limits::default() });
    let game = private(rules(&WYTHOFF));
    assert!(game.grundy(10, 10, &context).is_ok());
    assert_eq!(limit_of(game.grundy(100, 100, &context)), Some("steps"));
    context.cancel.request();
    assert_eq!(game.pairs(10, &context).err(), Some(Failure::Cancelled));
}

#[test]
fn growing_questions_solve_few_tables_and_threads_share_them() {
    let (context, shelf) = (Context::default(), Shelf::default());
    let ask = || {
        let game = HeapGame::new(gdwn(4, 7), &shelf);
        let mut tables: Vec<_> =
            (1..3000).map(|count| game.pairs(count, &context).unwrap()).collect();
        tables.dedup_by(|a, b| Arc::ptr_eq(a, b));
        assert!(tables.len() < 10);
        (game, tables.pop().unwrap())
    };
    let (first, second) = std::thread::scope(|scope| (scope.spawn(ask).join().unwrap(), ask()));
    assert!(Arc::ptr_eq(&first.1, &second.1));
}

#[test]
fn a_warm_cache_gives_the_same_tables_and_only_for_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let cached =
        || Context { cache: Cache::at(folder.path().into(), 1 << 30), ..Context::default() };
    let ask = |rules, context: &Context| {
        let game = private(rules);
        let cells = game.pairs(20_000, context)?.table().cells.clone();
        // The last column holds only a mirror image.
        let [a, b] = cells[19_000].map(u64::from);
        let far = private(game.rules().clone()).losing(b, a + b, context)?;
        Ok::<_, Failure>((cells, far, game.grundy(127, 100, context)?))
    };
    let cold = ask(gdwn(1, 2), &cached()).unwrap();
    // A cancelled run can only answer from the cache.
    let stopped = cached();
    stopped.cancel.request();
    assert_eq!(ask(gdwn(1, 2), &stopped), Ok(cold));
    assert_eq!(ask(gdwn(1, 3), &stopped), Err(Failure::Cancelled));
    ask(gdwn(1, 3), &Context { certify: false, ..cached() }).unwrap();
    assert_eq!(ask(gdwn(1, 3), &stopped), Err(Failure::Cancelled));
}

#[test]
fn a_move_from_the_highest_cell_to_the_corner_is_seen() {
    for height in 2..9 {
        let table = || LosingCells { columns: 2, cells: vec![[0, 0], [1, height]] };
        // Each flatter ray takes one cell of the second column.
        let passes = |steepest| {
            let rays = Vec::from_iter((0..=steepest).map(|v| (1, v)).chain([(0, 1)]));
            check_losing(&rules(&rays), table(), &mut |_| true).is_ok()
        };
        assert!(passes(height - 1) && !passes(height));
    }
}

#[test]
fn a_table_answers_only_for_its_own_game_or_the_mirror_image_and_only_within_itself() {
    let (mut random, context) = (fastrand::Rng::with_seed(5), Context::default());
    for _ in 0..40 {
        let own = random_rules(&mut random);
        let values = grid::fill(&own, 9, 4, &mut Job::new(&context, 0)).unwrap();
        let grid = check_grundy(&own, values, &mut |_| true).unwrap();
        let columns = own.least_vertical().map(|_| {
            let checked = check_losing(&own, solve_losing(&own, 6), &mut |_| true).unwrap();
            Columns::new(Solved::Certified(checked))
        });
        for game in [own.clone(), own.mirrored(), random_rules(&mut random)] {
            let naive = naive_grundy(&game, 12, 12);
            let value = |(x, y): (u64, u64)| naive[x as usize][y as usize];
            for at @ (x, y) in (0..12).flat_map(|x| (0..12).map(move |y| (x, y))) {
                let lies_within = |width, height| {
                    game == own && x < width && y < height
                        || game == own.mirrored() && y < width && x < height
                };
                assert_eq!(grid.grundy(&game, at), lies_within(9, 4).then(|| value(at)));
                let Some(columns) = &columns else { continue };
                let is_held = lies_within(columns.table().columns.into(), 12);
                assert_eq!(columns.loses(&game, at), is_held.then(|| value(at) == 0));
                let wins = winning_moves(&game, at, |to| Ok::<_, ()>(value(to) == 0)).ok();
                let is_quick = is_held && own.extends_nim();
                assert_eq!(columns.winning_moves(&game, at), wins.filter(|_| is_quick));
            }
        }
    }
}

#[test]
fn a_table_from_the_cache_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let context = Context { cache: Cache::at(folder.path().into(), 1 << 30), ..Context::default() };
    let solve = || private(gdwn(1, 2)).pairs(20_000, &context).unwrap();
    assert!(matches!(solve().table(), Solved::Certified(_)));
    assert!(matches!(solve().table(), Solved::Cached(_)));
}
