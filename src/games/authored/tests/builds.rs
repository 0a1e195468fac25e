//! Neither the cache nor the number of workers may change anything that a page is told.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::base::cache::Cache;
use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::base::meter;
use crate::base::source::{Folder, Sources};
use crate::book::{LIBRARY, testing};
use crate::lang::machine::{Page, Session};

#[derive(Debug, PartialEq)]
struct Report {
    /// What a claim gave and rests on, or how it failed.
    said: String,
    steps_left: i64,
}

/// Runs a page of one block and some claims. A block that has a line `---` starts with `lib.quod`.
fn build(context: Context, jobs: usize, code: &str, claims: &[&str]) -> Vec<Report> {
    let (book, sources) = (tempfile::tempdir().unwrap(), Arc::<Sources>::default());
    let (file, block) = code.split_once("\n---\n").unwrap_or(("", code));
    std::fs::write(book.path().join("lib.quod"), file).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(meter::stack_size(&context.limits));
    let session = Session {
        context,
        notation: Default::default(),
        folder: Arc::new(Folder::open(book.path(), 1, sources.clone()).unwrap()),
        shared: Arc::default(),
        library: &LIBRARY,
    };
    pool.num_threads(jobs).build().unwrap().install(|| {
        let page = Page::new(&session, "a.md");
        let shown = |fault: crate::base::fault::Fault| {
            fault.into_diagnostic(testing::excerpt(&sources, "").whole()).render(&sources, false)
        };
        if let Err(fault) = page.show(&testing::excerpt(&sources, block), Ok) {
            panic!("{}", shown(fault));
        }
        let report = |claim: &&str| {
            let said = match page.claim(&testing::excerpt(&sources, claim), |value| value.repr()) {
                Ok((value, grounds)) => format!("{value} {:?}", grounds.evidence.solved),
                Err(fault) => shown(fault),
            };
            Report { said, steps_left: meter::steps_left() }
        };
        claims.iter().map(report).collect()
    })
}

fn answers(cache: Cache, code: &str, claims: &[&str]) -> Vec<String> {
    let reports = build(Context { cache, ..Context::default() }, 2, code, claims);
    reports.into_iter().map(|report| report.said).collect()
}

fn cache_at(folder: &Path) -> Cache {
    Cache::at(folder.into(), 1 << 30)
}

/// Counts the entries that `work` reads, given a cache with no room to write in.
fn entries_read(folder: &Path, work: impl FnOnce(Cache)) -> usize {
    let entries = || std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    for entry in entries() {
        let file = std::fs::File::options().write(true).open(entry.path()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    work(Cache::at(folder.into(), 0));
    let last_use = |entry: std::fs::DirEntry| entry.metadata().unwrap().modified().unwrap();
    entries().map(last_use).filter(|&used| used > SystemTime::UNIX_EPOCH).count()
}

/// Each defines a `step()` that depends on the digit written for `#`.
const STEPS: &[&str] = &[
    "def step(): return #",
    "K = #\ndef step(): return K",
    "def inner(): return #\ndef step(): return inner()",
    "def step(k=#): return k",
    "def step(*, k=#): return k",
    "def make(k): return lambda: k\nstep = make(#)",
    "a, b = [(2, 3), (3, 2), (4, 2)][# - 2]\ndef step(): return a",
    "T = {'k': [0, (1, #)]}\ndef step(): return T['k'][1][1]",
    "T = dict.fromkeys([#, 2, 3, 4])\ndef step(): return next(iter(T))",
    "T = [1]\nT.append(#)\ndef step(): return T[-1]",
    "T = {1, #}\ndef step(): return max(T)",
    "T = range(#)\ndef step(): return len(T)",
    "T = 'x' * 900 + '#' + 'x' * 900\ndef step(): return int(T[900])",
    "K = 10**200 + # * 10**100\ndef step(): return K // 10**100 % 10",
    "K = 1 / (10**200 + # * 10**100)\ndef step(): return K.denominator // 10**100 % 10",
    "K = 10**200 + # * 10**100 + sqrt(2)\ndef step(): return floor(K) // 10**100 % 10",
    "K = [1, True, (1,)][# - 2]\ndef step(): return {'1': 2, 'True': 3}.get(str(K), 4)",
    "f = [min, max, sum][# - 2]\ndef step(): return f([2, 3])",
    "count = [list.count, tuple.count, str.count][# - 2]
def works(items):
    try: return count(items, 'a')
    except Exception: return 0
def step(): return 2 + works(['a']) + 2 * works('a')",
    "T = [[], []] if # == 2 else [[]] * #\ndef step(): return 2 + (T[0] is T[1]) * len(T)",
    "def step(): return step.k\nstep.k = #",
    "@cache\ndef step(): return #",
    "from functools import partial\nstep = partial(abs, #)",
    "class C:\n    k = #\ndef step(): return C.k",
    "class C:\n    def k(self): return #\nstep = C().k",
    "class B:\n    k = #\nclass C(B): pass\ndef step(): return C().k",
    "class C:\n    @property\n    def k(self): return #\ndef step(): return C().k",
    "class C: pass\nc = C()\nc.k = #\ndef step(): return c.k",
    "from dataclasses import dataclass\n@dataclass\nclass C:\n    k: int = #\ndef step(): return C().k",
    "from collections import namedtuple\nC = namedtuple('C', 'k', defaults=[#])\ndef step(): return C().k",
    "from enum import Enum\nclass C(Enum):\n    K = #\ndef step(): return C.K.value",
    "from enum import IntEnum\nclass C(IntEnum):\n    K = #\ndef step(): return C.K",
    "T = defaultdict(lambda: #)\ndef step(): return T.default_factory()",
    "def step(): return #\n---\nfrom lib import step",
    "K = #\ndef step(): return K\n---\nfrom lib import *",
    "K = #\n---\nimport lib\ndef step(): return lib.K",
    "K = #\n---\nimport lib\ndef step(): return getattr(lib, 'K')",
];

/// These load a file, ask a solver or hold an interval, so their games are never cached.
const UNNAMED_STEPS: &[&str] = &[
    "K = #\n---\ndef step():\n    import lib\n    return lib.K",
    "other = impartial(lambda n: range(min(n, #)))\ndef step(): return other.grundy(9)",
    "K = pi * #\ndef step(): return floor(K / 3)",
];

const GAME: &str = "
def moves(n): return [n - k for k in (1, step()) if k <= n]
game = impartial(moves)";

const QUESTIONS: [&str; 3] = [
    "[game.grundy(1100 - n) for n in range(30)]",
    "game.distance(1100), game.line(1100)[:9]",
    "game.reachable(1100)[:9]",
];

/// Makes edits at random, with one cache for all of them.
fn warm_equals_cold(steps: &[&str], is_cached: bool) {
    let mut random = fastrand::Rng::with_seed(9);
    let folder = tempfile::tempdir().unwrap();
    for step in steps {
        let mut digits = ["2", "3", "4"];
        random.shuffle(&mut digits);
        let [before, after] = [0, 1].map(|at| step.replace('#', digits[at]) + GAME);
        let question = [QUESTIONS[random.usize(..QUESTIONS.len())]];
        let first = answers(cache_at(folder.path()), &before, &question);
        let cold = answers(Cache::default(), &after, &question);
        assert_ne!(first, cold, "the edit must matter: {after}");
        assert_eq!(answers(cache_at(folder.path()), &after, &question), cold, "{after}");
        let undo = |cache| assert_eq!(answers(cache, &before, &question), first, "{before}");
        assert_eq!(entries_read(folder.path(), undo), usize::from(is_cached), "{before}");
    }
}

#[test]
fn an_edit_to_anything_that_the_rules_reach_is_seen() {
    warm_equals_cold(STEPS, true);
    warm_equals_cold(UNNAMED_STEPS, false);
}

#[test]
fn games_and_questions_that_share_their_rules_keep_their_own_answers() {
    let mut random = fastrand::Rng::with_seed(10);
    let folder = tempfile::tempdir().unwrap();
    let code = "def moves(n): return [n - k for k in (1, 2) if k <= n]
games = [impartial(moves), impartial(moves, misere=True), two_player(moves),
         two_player(moves, outcome=lambda n: 'draw' if n == 1 else None),
         two_player(moves, canonical=lambda n: n)]";
    let mut claims = Vec::new();
    for game in 0..5 {
        for start in [1050, 2200] {
            claims.push(format!("games[{game}].losing({start}), games[{game}].distance({start})"));
        }
        claims.push(format!("len(games[{game}].reachable(1050))"));
    }
    for _ in 0..4 {
        random.shuffle(&mut claims);
        let claims = Vec::from_iter(claims[..10].iter().map(String::as_str));
        let warm = Context { cache: cache_at(folder.path()), ..Context::default() };
        assert_eq!(build(warm, 2, code, &claims), build(Context::default(), 2, code, &claims));
    }
}

#[test]
fn a_name_that_gets_its_value_between_questions_is_seen() {
    let folder = tempfile::tempdir().unwrap();
    // The second question has only its symmetry left to check, over enough positions for workers.
    let code = "
def moves(n):
    if n >= 9000: return [n - 1] if n > 9000 + LATE else []
    return [m if n > 0 else -m for m in (2 * abs(n), 2 * abs(n) + 1) if m < 2400]
game = two_player(moves, canonical=abs)
game.value(1), game.value(-1)
LATE = #";
    for (late, distance) in [("1", "1499 "), ("2", "1498 ")] {
        let said =
            answers(cache_at(folder.path()), &code.replace('#', late), &["game.distance(10500)"]);
        assert!(said[0].starts_with(distance), "{said:?}");
    }
}

#[test]
fn a_draft_build_leaves_nothing_for_a_certified_one() {
    let folder = tempfile::tempdir().unwrap();
    let code = format!("def step(): return 2{GAME}");
    let draft = Context { certify: false, cache: cache_at(folder.path()), ..Context::default() };
    build(draft, 2, &code, &QUESTIONS[..2]);
    assert_eq!(entries_read(folder.path(), |cache| drop(answers(cache, &code, &QUESTIONS))), 0);
}

#[test]
fn what_the_rules_rest_on_is_lost_by_neither_a_worker_nor_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    // Through a standard module, the rules reach a solver that no snapshot of them shows.
    let code = "import math
def moves(n):
    if n == 2500: math.wythoff.grundy(1, 1)
    return [m for m in (2 * n, 2 * n + 1) if m < 3000]";
    for _ in 0..2 {
        let said = answers(cache_at(folder.path()), code, &["impartial(moves).grundy(1)"]);
        assert!(said[0].contains("the Grundy values of Wythoff's game"), "{said:?}");
    }
}

#[test]
fn answers_errors_and_steps_are_the_same_for_any_number_of_jobs() {
    let mut random = fastrand::Rng::with_seed(11);
    for steps in [Limits::default().steps, 1_000_000] {
        let (factor, unlucky) = (random.u32(3..9), random.u32(1500..2000));
        let code = format!(
            "
@cache
def twist(n): return sum(range(n)) % 7
def moves(n): return [m for m in (2 * n, 2 * n + 1, {factor} * n + twist(n % 50)) if m < 2500]
def ends(n): return {{0: 'draw', 1: 'win'}}.get(n % 97) if n > 200 else None
game = two_player(moves, outcome=ends, canonical=lambda n: n)
def slow(n): return moves(n) if n < 1200 else [m for m in moves(n) if sum(k for k in range(50000))]"
        );
        let failing = format!("puzzle(lambda n: moves(n) * (1 // (n - {unlucky}) + 2)).layers(1)");
        let claims = [
            "game.value(1), game.line(1), game.reachable(1)[::50]",
            "impartial(moves).grundy(1)",
            "puzzle(moves).path(1, 2499)",
            "len(puzzle(lambda n: [] if n == range(2) else moves(n) + [range(2)] * (n == 1700)).reachable(1))",
            &failing,
            if steps == 1_000_000 { "impartial(slow).grundy(1)" } else { "True" },
        ];
        let context =
            Context { limits: Limits { steps, ..Limits::default() }, ..Context::default() };
        let alone = build(context.clone(), 1, &code, &claims);
        assert!(alone[..4].iter().all(|report| !report.said.contains("error")), "{alone:?}");
        assert!(alone[4].said.contains(&format!("the position {unlucky}")), "{alone:?}");
        assert_eq!(alone[5].said.contains("`steps`"), steps == 1_000_000, "{alone:?}");
        for jobs in [2, 5] {
            assert_eq!(build(context.clone(), jobs, &code, &claims), alone);
        }
    }
}

#[test]
fn a_strategy_is_the_same_warm_or_cold_and_for_any_number_of_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let code = "
def moves(n): return [n - 1, n - 2][:n] + [9000] * (n % 3 > 0) if n < 9000 else range(n + 1, n + 5)
game = two_player(moves)";
    let claims = ["game.losing(1501)", "game.value(2800), game.value(1501)", "game.value(2802)"];
    let limits = Limits { positions: 4000, ..Limits::default() };
    let run =
        |cache, jobs| build(Context { cache, limits, ..Context::default() }, jobs, code, &claims);
    let cold = run(Cache::default(), 1);
    assert!(cold.iter().all(|report| report.said.contains("a strategy")), "{cold:?}");
    assert_eq!(run(cache_at(folder.path()), 3), cold);
    assert!(entries_read(folder.path(), |cache| assert_eq!(run(cache, 2), cold)) >= 2);
}
