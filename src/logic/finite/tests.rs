//! The circuit is trusted, so it is held against the machine at every choice of many small claims.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::book::testing::{excerpt, with_page};
use crate::lang::syntax::{ExprKind, StmtKind};

/// `I`, `B`, `L` and `S` stand for an integer, a truth, a list and a set. The first few are leaves.
#[rustfmt::skip]
const INTEGERS: &[&str] = &[
    "c[0]", "c[1]", "c[-1]", "n", "2", "0", "c[2]", "m", "(I + I)", "(I - I)", "(I * I)",
    "(I + I + I)", "(I % 3)", "(I // 2)", "(6 // I)", "-I", "abs(I)", "(3 * (I + I))",
    "(I if B else I)", "c[I]", "c[I % 4]", "(L + [1])[0]", "L[I]", "len(L)", "len(S)", "sum(L)",
    "sum(B for x in L)", "sum(x for x in L if B)", "max(L, default=I)", "min(I, I, I)",
    "min([1] + L, key=lambda x: -x)", "L.count(I)", "(L + [1]).index(1)", "prod(L[:2])", "int(B)",
    "(B + B)", "next((x for x in L if x > I), I)", "d.get(I, I)", "len(d)", "sum(d.values())",
    "TABLE[I % 3]", "Counter(L)[I]", "len(Counter(c))", "reduce(lambda a, x: a - x, L, I)",
    "twice(I)", "depth(I % 3, c)", "(I or I)", "(I and I)", "(lambda x, y=I: x - y)(I)",
    "word(c).count('a')", "len(f'{I}')",
];
#[rustfmt::skip]
const TRUTHS: &[&str] = &[
    "c[0] == c[1]", "c[2] > 0", "n < 2", "True", "c[3] != 1", "n == m", "c[1] <= c[3]", "m > c[0]",
    "(I == I)", "(I < I)", "(I >= I)", "(I != I)", "(I <= I < I)", "(not B)", "(B and B)",
    "(B or B)", "(I in L)", "(I not in S)", "(I in d)", "(I in range(1, 3))", "(L == L)",
    "(L != L)", "(L < L)", "(tuple(L) >= c)", "(S == S)", "(S <= S)", "(S > S)", "bool(L)",
    "all(x < I for x in L)", "any(x == I for x in L)", "any(L)", "((I, I) in {(0, 1), (1, 1)})",
    "(I in (x + 1 for x in L))", "('ab' in word(c))", "word(c).endswith('ba')",
    "(word(c)[1:] < word(L))", "(d == dict(zip(L, L)))", "S.isdisjoint(L)", "(d.get(I) is None)",
    "(L == c)", "(sum(L) >= sum(c))",
];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "xs", "list(c)", "[c[0], 1]", "[]", "ys", "[2, 0, 1]", "list(c[1:])", "xs[:2]", "[I, I]",
    "(L + L)", "(L * 2)", "L[::-1]", "L[I:]", "L[1:3]", "[x + I for x in L]",
    "[x for x in L if B]", "[x for x in L if x != I]", "sorted(L)", "sorted(S, reverse=True)",
    "sorted(L, key=lambda x: x % 2)", "list(S)", "list(d)", "list(reversed(L))",
    "[a - b for a, b in zip(L, L)]", "(L if B else L)", "[i * x for i, x in enumerate(L)]",
    "[a + b for a, b in combinations(L[:3], 2)]", "list(range(I % 4))",
    "[b - a for a, b in pairwise(L)]", "list(map(abs, L))", "list(filter(None, L))",
    "list(accumulate(L))", "[*L, I]", "list(until(L, I))", "[k + v for k, v in d.items()]",
    "list(chain(L, S))", "[a * b for a, b in product(L[:2], c[:2])]",
];
#[rustfmt::skip]
const SETS: &[&str] = &[
    "seen", "set(c)", "{c[0], c[1]}", "{1, 2}", "set()", "{c[3]}", "set(xs)", "{0}", "set(L)",
    "{I, I}", "{x % 2 for x in L}", "(S | S)", "(S & S)", "(S - S)", "(S ^ S)", "S.union(L)",
];
/// `T` is an indented block.
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "n = I", "m += I", "xs.append(I)", "seen.add(I)", "d[I] = I", "ys[I % 3] += 1", "n, m = m, I",
    "xs = L", "if B:T", "if B:T\nelse:T", "if B:T\nelif B:T\nelse:T", "for m in L[:3]:T",
    "for n in range(2):T\nelse:T",
    "for m in c:\n    if B: break\n    if B: continue\n    n += m\nelse:T", "if B: return I",
    "for m in until(c, I):\n    if B: return L\n    n -= m",
    "k = I % 3\nwhile k > 0:\n    k -= 1\n    n += k", "assert B", "xs[I] = I", "ys = xs",
    "xs += L", "xs.extend(x + 1 for x in L[:2])", "if xs: n = xs.pop()", "xs.sort()",
    "xs.insert(I, I)", "xs.reverse()", "seen.discard(I)", "seen ^= S", "n, *xs = L", "bump(ys, I)",
    "grid[I % 2][0] = I", "ys = grid[I % 2]", "d.setdefault(I, I)", "if I in xs: xs.remove(1)",
    "for m, n in zip(ys, xs):\n    ys[1] = m + 1",
    "for m, n in enumerate(ys):\n    ys[-1] = n + m",
    "g = (x + n for x in ys)\nn += 1\nys[0] = 2\nm = sum(g)",
    "def inner():\n    nonlocal n\n    n += I\nif B: inner()",
    "g = reversed(ys)\nys[0] = I\nxs = list(g)", "g = iter([1, 2])\nn = next(g)\nm = next(g)",
    "e = defaultdict(list)\nfor m in c: e[m % 2].append(m)\nxs = e[I]\nn = len(e)",
    "e = defaultdict(int)\nif B: e[I] += 2\nm = e[I] + sum(e.values())\nxs = list(e)",
    "try:\n    n = 1 // I\nexcept ZeroDivisionError:\n    n = 7",
];

const PRELUDE: &str = "
from functools import cache, reduce
TABLE = {0: 2, 1: 0, 2: 5}
def word(items): return ''.join('ab'[x % 2] for x in items)
@cache
def twice(x): return 2 * x
def depth(k, c): return 0 if k == 0 else c[k] + depth(k - 1, c)
def bump(items, by): items[0] += by
def until(items, stop):
    for x in items:
        if x == stop: return
        yield x
def rows(): return [[0, 1, 2]] * 2
";

fn expand(random: &mut Rng, forms: &[&str], depth: usize) -> String {
    let form = forms[random.usize(..if depth == 0 { 8 } else { forms.len() })];
    let (below, letters) = (depth.saturating_sub(1), Vec::from_iter(form.chars()));
    let piece = |(at, &letter): (usize, &char)| {
        let is_word = |at: usize| letters.get(at).is_some_and(char::is_ascii_alphabetic);
        match letter {
            _ if is_word(at + 1) || at > 0 && is_word(at - 1) => letter.into(),
            'I' => expand(random, INTEGERS, below),
            'B' => format!("({})", expand(random, TRUTHS, below)),
            'L' => expand(random, LISTS, below),
            'S' => expand(random, SETS, below),
            'T' => format!("\n{}", expand(random, STATEMENTS, below)).replace('\n', "\n    "),
            _ => letter.into(),
        }
    };
    letters.iter().enumerate().map(piece).collect()
}

fn program(random: &mut Rng) -> String {
    let mut body = String::from(
        "\nn, m, xs, ys, seen, d, grid = c[1], 1, [c[2]], [0, 1, 0], {c[0]}, {1: c[3]}, rows()",
    );
    for _ in 0..random.usize(0..4) {
        body += &format!("\n{}", expand(random, STATEMENTS, 2));
    }
    let result = [INTEGERS, TRUTHS, LISTS, SETS][random.usize(..4)];
    body += &format!("\nreturn {}, n, m, xs, ys, seen, d, grid", expand(random, result, 2));
    let source = [
        "product(range(3), repeat=4)",
        "permutations(range(4))",
        "product([0, 1], [2, -1, 0], [1], [3, 1])",
        "permutations([0, 1, 1, 2, 3], 4)",
        "combinations(range(6), 4)",
        "combinations_with_replacement(range(3), 4)",
    ];
    format!(
        "def f(c):{}\ndef choices(): return {}\n",
        body.replace('\n', "\n    "),
        source[random.usize(..source.len())]
    )
}

/// `right` compares with what the machine gave, and `wrong` with what it gave for another choice.
const CLAIMS: &str = "
def outcome(c):
    try: return f(c)
    except Exception: return None
ANSWERS = {c: outcome(c) for c in choices()}
def right(c): return f(c) == ANSWERS[c]
def wrong(c): return f(c) == ANSWERS[min(ANSWERS)]
[(choices, test, lambda test=test: any(test(c) for c in choices())) for test in (right, wrong)]
";

#[derive(Default, Debug)]
struct Tally {
    agreed: usize,
    failed: usize,
    /// The hazards that held where the machine had an answer.
    refused: BTreeMap<String, usize>,
}

fn compare(claim: &Value, few: usize, code: &str, tally: &mut Tally) -> Result<()> {
    let [choices, test, Value::Function(claim)] = claim.unpack("a claim")? else { panic!() };
    let StmtKind::Return(Some(call)) = &claim.syntax().body[0].kind else { panic!() };
    let ExprKind::Call(_, given) = &call.kind else { panic!() };
    let ExprKind::Comprehension(comprehension) = &given[0].value.kind else { panic!() };
    let locals = vec![(claim.syntax().parameters[0].var.local().unwrap().clone(), test.clone())];
    let namespace = &claim.unit.namespace;
    let question = Question { is_any: true, comprehension, first_clause: 0, locals, namespace };
    let engine: &dyn std::any::Any = &*claim.unit.runner;
    let Value::Stream(stream) = choices.call(&[])? else { panic!() };
    let selection = stream.selection(Selection::clone).unwrap();
    let lowering = Lowering::new(engine.downcast_ref().unwrap(), few);
    let Ok(puzzle) = meter::with_allowance(2_000_000, || lowering.claim(&question, &selection))
    else {
        *tally.refused.entry("too slow".into()).or_default() += selection.size as usize;
        return Ok(());
    };

    let sizes = puzzle.picks.iter().map(Vec::len);
    let mut listed = Vec::new();
    for mut rank in 0..sizes.clone().product() {
        let picks = Vec::from_iter(sizes.clone().map(|size| (rank % size, rank /= size).0));
        let is_picked =
            |wire| puzzle.picks.iter().zip(&picks).any(|(bits, &at)| bits[at] == Bit::of(wire));
        let wires = puzzle.circuit.evaluate(is_picked);
        if !puzzle.is_choice.holds(&wires) {
            continue;
        }
        let c = selection.tuple(&picks);
        let hazard = puzzle.hazards.iter().find(|hazard| hazard.when.holds(&wires));
        match (test.call(std::slice::from_ref(&c)), hazard) {
            (Ok(answer), None) => {
                assert_eq!(
                    answer.truthy()?,
                    puzzle.decides.holds(&wires),
                    "at {c:?} with {few} in\n{code}"
                );
                tally.agreed += 1;
            }
            (Err(fault), None) => {
                panic!("{} at {c:?} with {few} is no hazard in\n{code}", fault.message())
            }
            (Ok(_), Some(hazard)) => {
                *tally.refused.entry(hazard.fault.message().into()).or_default() += 1
            }
            (Err(_), Some(_)) => tally.failed += 1,
        }
        listed.push(c);
    }
    let sorted = |items| Value::sort(items, None, false).map(Value::list);
    assert!(sorted(listed)?.equals(&sorted(Value::Stream(stream).to_vec()?)?)?, "{code}");
    Ok(())
}

#[test]
fn the_circuit_agrees_with_the_machine_at_every_choice() {
    let rounds = std::env::var("QUOD_FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..rounds {
        let code = program(&mut Rng::with_seed(seed));
        with_page(Default::default(), |page, sources| {
            let check = |claims: Value| {
                // With none few, every function is followed. With some, small calls are tabulated.
                let few = [0, 9][seed as usize % 2];
                claims.for_each(|claim| compare(&claim, few, &code, &mut tally))
            };
            let block = excerpt(&sources, &format!("{PRELUDE}{code}{CLAIMS}"));
            if let Err(fault) = page.show(&block, check) {
                panic!("{} in\n{code}", fault.message());
            }
        });
    }
    // Some statements are there to be refused, but most programs must be followed.
    assert!(
        tally.failed > 0 && tally.agreed > 4 * tally.refused.values().sum::<usize>(),
        "{tally:?}"
    );
}
