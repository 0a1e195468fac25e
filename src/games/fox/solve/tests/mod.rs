mod damage;
mod oracle;

use super::*;
use crate::base::cache::Cache;
use crate::base::limits::Limits;
use crate::kernel::fox::{Cells, Totals};
use crate::kernel::rules::fox::{Board, Diagonals, Options, Side};

const SMALL: &str = ".ooo./ooooo/ooooo/ooooo/.ooo.";
const CROSS: &str = "..ooo../..ooo../ooooooo/ooooooo/ooooooo/..ooo../..ooo..";

fn rules(drawing: &str, options: Options) -> Rules {
    Rules::new(Board::parse(&drawing.replace('/', "\n")).unwrap(), options)
}

fn plain(drawing: &str) -> Rules {
    rules(drawing, Options::default())
}

fn totals(wins_geese_to_move: u64, wins_fox_to_move: u64, longest: u16) -> Totals {
    Totals { wins_geese_to_move, wins_fox_to_move, longest }
}

#[test]
fn small_flocks_have_the_known_totals() {
    let solution = solve(&plain(SMALL), 6, &Context::default()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|geese| solution.totals(geese)), [Totals::default(); 4]);
    assert_eq!(solution.totals(4), totals(84, 12, 1));
    assert_eq!(solution.totals(5), totals(2_088, 312, 7));
    assert_eq!(solution.totals(6), totals(76_220, 13_520, 51));
    let cross = solve(&plain(CROSS), 4, &Context::default()).unwrap().totals(4);
    assert_eq!((cross.wins_geese_to_move, cross.wins_fox_to_move), (76, 12));
}

#[test]
fn a_win_may_be_longer_than_a_byte_can_count() {
    let ladder = solve(&plain("oooooooooooo/oooooooooooo"), 4, &Context::default()).unwrap();
    assert_eq!(ladder.totals(4), totals(209_304, 159_652, 297));
    let stored = Table::from_bytes(ladder.tables()[4].to_bytes().into()).unwrap();
    let longest = ladder.rules().positions(4, Side::Geese).map(|at| stored.plies(at.geese, at.fox));
    assert_eq!(longest.max(), Some(Some(297)));
}

#[test]
fn symmetries_come_from_the_drawing_and_the_rules() {
    let count = |drawing, options| symmetry::find(&rules(drawing, options)).len();
    let even = Options { diagonals: Diagonals::Even, ..Options::default() };
    assert_eq!(count(SMALL, Options::default()), 8);
    assert_eq!(count(SMALL, Options { geese_retreat: false, ..Options::default() }), 2);
    assert_eq!(count(SMALL, even), 8);
    assert_eq!(count("oooo/oooo/oooo/oooo", even), 4);
    assert_eq!(count("..../.ooo/.ooo", Options::default()), 4);
    assert_eq!(count("ooo", Options::default()), 2);
    assert_eq!(count("ooo/o..", Options::default()), 1);
}

#[test]
fn rows_are_counted_rightly_before_they_are_made() {
    for drawing in [SMALL, "oooo/oooo/oooo", "ooo/oo./o..", "o"] {
        let rules = plain(drawing);
        let group = symmetry::find(&rules);
        for geese in 0..=rules.board().size() {
            let rows = Layout::new(&rules, geese, &group).rows();
            assert_eq!(Layout::count_rows(&rules, geese, &group), rows as u128);
        }
    }
}

#[test]
fn memory_is_limited_before_any_work() {
    let fits = |drawing: &str, geese, limit| {
        let rules = plain(drawing);
        admit(&rules, geese, &symmetry::find(&rules), limit).is_ok()
    };
    let default = Limits::default().solver_memory;
    assert!(fits(CROSS, 11, default) && !fits(CROSS, 12, default) && fits(CROSS, 13, 14_000));
    let limited = |solver_memory| {
        let limits = Limits { solver_memory, ..Limits::default() };
        solve(&plain("oooo"), 2, &Context { limits, ..Context::default() }).err()
    };
    assert_eq!(limited(1), None);
    assert!(matches!(limited(0), Some(Failure::TooLarge { limit: "solver_memory", .. })));
    let huge = solve(&plain(&"oooooooo/".repeat(8)), 64, &Context::default());
    assert!(matches!(huge, Err(Failure::TooLarge { .. })));
}

#[test]
fn a_cancelled_job_stops_and_leaves_nothing_behind() {
    let (rules, stopped) = (plain("ooooo/oo.oo"), Context::default());
    stopped.cancel.request();
    assert_eq!(solve(&rules, 3, &stopped).err(), Some(Failure::Cancelled));
    assert!(solve(&rules, 3, &Context::default()).is_ok());
}

#[test]
fn pages_share_tables_but_a_draft_shares_none_with_a_certified_build() {
    let rules = plain("ooooo/o.o.o");
    let table = |certify| {
        solve(&rules, 2, &Context { certify, ..Context::default() }).unwrap().tables()[2].clone()
    };
    let (draft, first, second) = (table(false), table(true), table(true));
    assert!(Arc::ptr_eq(&first, &second));
    assert!(matches!((&*draft, &*first), (Solved::Uncertified(_), Solved::Certified(_))));
}

#[test]
fn finished_flock_sizes_come_back_from_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let rules = plain("oooo/oooo/oo..");
    for certify in [false, true] {
        let cache = Cache::at(folder.path().into(), 1 << 20);
        let context = Context { certify, cache, ..Context::default() };
        let cold = solve(&rules, 5, &context).unwrap().tables()[5].to_bytes().into_owned();
        // Any search or check would now stop.
        context.cancel.request();
        assert_eq!(solve(&rules, 5, &context).unwrap().tables()[5].to_bytes(), cold);
        assert_eq!(solve(&rules, 6, &context).err(), Some(Failure::Cancelled));
        let strict = solve(&rules, 5, &Context { certify: true, ..context });
        assert_eq!(strict.is_ok(), certify);
    }
}

#[test]
fn a_wrong_draft_in_the_cache_is_solved_again() {
    let folder = tempfile::tempdir().unwrap();
    let context = Context { cache: Cache::at(folder.path().into(), 1 << 20), ..Context::default() };
    let (rules, key) = (plain("oo.o"), Key::new("test", b""));
    let job = Job {
        rules: &rules,
        symmetries: &symmetry::find(&rules),
        smaller: &[],
        detail: Detail::Distances,
        context: &context,
    };
    let wrong = Table { totals: totals(3, 3, 1), ..job.solve().unwrap() };
    context.cache.store(key, &wrong.to_bytes());
    assert_eq!(job.run(key).unwrap().totals, totals(0, 1, 0));
}

#[test]
fn best_play_takes_exactly_the_distance() {
    let rules = plain("oooo/oooo/ooo.");
    let solution = solve(&rules, 5, &Context::default()).unwrap();
    for start in
        [Side::Geese, Side::Fox].into_iter().flat_map(|side| rules.positions(5, side)).step_by(7)
    {
        let Some(line) = solution.line(start) else {
            assert!(solution.best_move(start).is_none_or(|next| solution.distance(next).is_none()));
            continue;
        };
        assert_eq!(solution.distance(start), Some(line.len() as u16 - 1));
        assert!(line.windows(2).all(|pair| rules.moves(pair[0]).contains(&pair[1])));
        let end = line[line.len() - 1];
        assert!(end.to_move == Side::Fox && rules.moves(end).is_empty());
    }
}

#[test]
fn a_table_is_no_surer_than_the_smaller_ones_that_it_was_checked_against() {
    let folder = tempfile::tempdir().unwrap();
    let context = Context { cache: Cache::at(folder.path().into(), 1 << 20), ..Context::default() };
    let rules = plain("oooo/oooo/o..o");
    let is_cached = |table: &Arc<Solved<Table>>| matches!(**table, Solved::Cached(_));
    assert!(!solve(&rules, 3, &context).unwrap().tables().iter().any(is_cached));
    let grown = solve(&rules, 5, &context).unwrap();
    assert!(grown.is_certified() && grown.tables().iter().all(is_cached));

    let draft = solve(&rules, 5, &Context { certify: false, ..Context::default() }).unwrap();
    assert!(!draft.is_certified());
    assert_eq!(grown.tables()[5].to_bytes(), draft.tables()[5].to_bytes());
    let smaller = Vec::from_iter(draft.tables()[..5].iter().map(|table| &**table));
    let last = Table::from_bytes(draft.tables()[5].to_bytes().into()).unwrap();
    let refusal = kernel::fox::check(&rules, last, &smaller, &|_| true).err().unwrap();
    assert_eq!(refusal.0, "a smaller table is unchecked");

    // What was checked on top of the cache has been kept too.
    drop(grown);
    context.cancel.request();
    assert!(solve(&rules, 5, &context).is_ok());
}

#[test]
fn questions_go_only_to_the_tables_of_their_own_game() {
    let rules = plain("ooo/oo.");
    let solution = solve(&rules, 2, &Context::default()).unwrap();
    assert!(Solution::new(&rules, solution.tables().into()).is_ok());
    assert!(Solution::new(&plain("ooo/.oo"), solution.tables().into()).is_err());
    assert!(Solution::new(&rules, solution.tables()[1..].into()).is_err());
    assert!(Solution::new(&rules, Vec::new()).is_err());
}
