use super::*;
use crate::base::limits::Limits;

const PRELUDE: &str = include_str!("../../../../tests/cases/choices-prelude.quod");

/// With too few steps to list the smallest of them.
fn hurried() -> Context {
    Context { limits: Limits { steps: 100_000_000, ..Limits::default() }, ..Context::default() }
}

#[test]
fn puzzles_with_too_many_cases_to_list_are_settled() {
    on_page_in(hurried(), PRELUDE, |judge| {
        for row in include_str!("../../../../tests/cases/choices.tsv").lines() {
            let [name, expected, claim] = row.split('\t').collect::<Vec<_>>()[..] else { panic!() };
            match (judge.outcome(claim), expected) {
                (Outcome::True(_), "true") | (Outcome::False(_), "false") => {}
                (outcome, _) => panic!("{name}: {outcome:?}"),
            }
        }
    });
}

#[test]
fn the_evidence_says_what_was_covered_and_who_checked_it() {
    for certify in [true, false] {
        on_page_in(Context { certify, ..hurried() }, PRELUDE, |judge| {
            let claim =
                judge.excerpt("all(has_progression(c, 4) for c in product(range(2), repeat=35))");
            let (truth, grounds) =
                judge.page.check(&claim, |value| Ok(Truth::of(&value).unwrap())).unwrap();
            assert_eq!((truth.standing, truth.cases), (Standing::Computed, Some(1 << 35)));
            assert_eq!(truth.ranges, ["all 2³⁵ choices of c"]);
            assert!(grounds.evidence.solved[0].contains("all 2³⁵ choices"));
            assert_eq!(grounds.evidence.is_uncertified, !certify);
        });
    }
}

#[test]
fn an_early_case_is_the_one_that_a_list_finds() {
    on_page("", |judge| {
        judge.refutes("all(sum(c[-2:]) < 2 for c in product(range(2), repeat=3))", "c = (0, 1, 1)");
        let first = format!("c = ({}1, 1)", "0, ".repeat(48));
        judge.refutes("all(sum(c) < 2 for c in product(range(2), repeat=50))", &first);
        judge.refutes("all([sum(c) < 2 for c in product(range(2), repeat=50)])", &first);
        judge.proves("all([sum(c) < 51 for c in product(range(2), repeat=50)])");
        let last = format!("c = ({}1)", "1, ".repeat(49));
        judge.refutes("all([sum(c) < 50 for c in product(range(2), repeat=50)])", &last);
    });
}

#[test]
fn what_a_search_cannot_settle_never_passes() {
    let prelude = "
log = []
def noted(c):
    if all(c): log.append(c)
    return True
def caught(c):
    try: return 1 // (40 - sum(c)) < 5
    except ZeroDivisionError: return False
def spun(c):
    while all(c): pass
    return True
def grown(c):
    table = {c[0]: 1}
    keys = (key for key in table)
    table[5] = 1
    return sum(keys) > 0
def bits(): return product(range(2), repeat=40)
";
    let limits = Limits { steps: 8_000_000, conflicts: 500, ..Limits::default() };
    on_page_in(Context { limits, ..Context::default() }, prelude, |judge| {
        for (claim, reason) in [
            ("all(1 / (40 - sum(c)) > 0 for c in bits())", "this happens at (1, 1, 1"),
            ("all(c[sum(c)] < 2 for c in bits())", "this happens at (1, 1, 1"),
            ("all(not all(c) or [1] not in {c[0]: 1}.keys() for c in bits())", "as a key"),
            ("all(not all(c) or grown(c) for c in bits())", "going through"),
            ("all(noted(c) for c in bits())", "too many cases to list"),
            ("all(caught(c) for c in bits())", "this kind of statement"),
            ("all(spun(c) for c in bits())", "past 256 rounds"),
            ("all(c[0] < 2 for c in bits() if sum(c) > 40)", "vacuous"),
            ("all(c[0] < 2 for c in bits() if c[0] != c[1] != c[2] != c[0])", "vacuous"),
            (
                "all(f() < 1 for k in [0] for f in [lambda: c[k]] for c in bits())",
                "a later one's name",
            ),
            (
                "not any(all(a != b for a, b in combinations(c, 2)) for c in product(range(12), repeat=13))",
                "`conflicts`",
            ),
        ] {
            match judge.outcome(claim) {
                Outcome::Unknown(message) => {
                    assert!(message.contains(reason), "{claim}: {message}")
                }
                outcome => panic!("{claim}: {outcome:?}"),
            }
        }
    });
}

#[test]
fn an_iterator_that_was_searched_gives_no_stray_items() {
    on_page("", |judge| {
        let made = "cs = product(range(2), repeat=40)\n";
        judge.proves(&format!("{made}all(sum(c) < 41 for c in cs) and next(cs, None) is None"));
        let outcome =
            judge.outcome(&format!("{made}any(sum(c) == 39 for c in cs) and len(next(cs)) > 0"));
        assert!(
            matches!(&outcome, Outcome::Error(message) if message.contains("skipped")),
            "{outcome:?}"
        );
    });
}

/// Each `f` is false at the last choice alone, for a reason that a careless translation would miss.
#[test]
fn sharing_laziness_and_identity_never_hide_a_false_case() {
    let prelude = "
from enum import Enum
def rows(items):
    row = [0]
    for x in items:
        row[0] += x
        yield row
def passed_on(items): yield from rows(items)
def asks():
    todo = [1]
    yield todo
    yield len(todo)
def same(a, b): return a is b
class Side(Enum): A, B = 0, 1
class Loud(str):
    def upper(self): return '!'
class Odd:
    def __lt__(self, other): return True
    def __gt__(self, other): return False
@cache
def token(c): return Odd()
def noted(seen):
    seen.append(1)
    return len(seen) < 5
def sorted(items): return next(items)
def bits(n=30): return product(range(2), repeat=n)
";
    let bodies = [
        "return sum(row[0] for row in rows([1, 1, 1])) == 9",
        "return sum(row[0] for row in enumerate(rows([1, 1])) for row in row[1:]) == 4",
        "return all(row[0] == 30 for row, x in zip(passed_on(c), c))",
        "for x in asks():\n        if x == [1]: x.append(c[0])\n        else: return x == 1",
        "return [side.value for side in {list(Side)[c[0]], list(Side)[1 - c[1]]}] != [1, 0]",
        "pair = c[:2]\n    return not same(pair, pair)",
        "a = b = [c[0]]\n    return f'{a is b}' == 'False'",
        "return token(c) != token(c)",
        "return ''.join([Loud('a'), Loud('b')][x] for x in c)[0].upper() == '!'",
        "return (*c, Odd()) > (*c, Odd())",
        "return str(max({c[0], 5, 7} & {True})) == '1'",
        "log = []\n    sorted(log.append(x) for x in c)\n    return len(log) == 1",
        "return all(noted(seen) for seen in [[]] for d in bits(13))",
    ];
    let limits = Limits { steps: 2_000_000, ..Limits::default() };
    on_page_in(Context { limits, ..Context::default() }, prelude, |judge| {
        let never_passes = |claim: &str| {
            let outcome = judge.outcome(claim);
            assert!(
                matches!(outcome, Outcome::False(_) | Outcome::Unknown(_)),
                "{claim}: {outcome:?}"
            );
        };
        for body in bodies {
            let f = format!("def f(c):\n    {body}\n");
            judge.refutes(&format!("{f}bool(f((1,) * 30))"), "");
            never_passes(&format!("{f}all(not all(c) or f(c) for c in bits())"));
        }
        never_passes(
            "all(not all(c) or noted(seen) for c in bits() for seen in [[]] for d in bits(13) if all(c) or not any(d))",
        );
        never_passes(
            "all(not all(c) or next(rest, 0) for c in bits() for rest in [(x for x in c)] for d in bits(13) if all(c) or not any(d))",
        );
        never_passes(
            "def claim():\n    k = 0\n    def bump():\n        nonlocal k\n        if not k: k = 1\n        return True\n    \
             return all(bump() and not (k and all(c)) for c in bits())\nclaim()",
        );
        never_passes(
            "seen = []\ndef f(c):\n    if seen: return 0 < sum(c) < 30\n    return noted(seen)\nall([f(c) for c in bits()])",
        );
        judge.proves("all(a == b for c in bits() for a, b in zip((x for x in c), c))");
    });
}
