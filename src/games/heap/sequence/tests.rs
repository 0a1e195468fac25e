use crate::base::context::Context;
use crate::base::fault::Result;
use crate::book::testing::{excerpt, with_page};

/// Runs `setup` and then `claim` on one page. Gives the claim's value, and the tables behind it.
pub fn run(setup: &str, claim: &str) -> Result<(String, Vec<String>), String> {
    let attempt = |page: crate::lang::machine::Page, sources: std::sync::Arc<_>| -> Result<_> {
        page.show(&excerpt(&sources, setup), Ok)?;
        let (text, grounds) = page.claim(&excerpt(&sources, claim), |value| value.to_text())?;
        Ok((text, grounds.evidence.solved))
    };
    with_page(Context::default(), |page, sources| {
        attempt(page, sources).map_err(|fault| format!("{fault:?}"))
    })
}

#[track_caller]
pub fn gives(code: &str, expected: &str) {
    assert_eq!(run("", code).unwrap().0, expected, "{code}");
}

#[track_caller]
pub fn fails(code: &str, words: &str) {
    let fault = format!("{:?}", run("", code).expect_err(code));
    assert!(fault.contains(words), "{code}: {fault}");
}

const AGAINST_LISTS: &str = "
def mex(xs, n): return mex(xs, n + 1) if n in xs else n

def numbers(xs, bound):
    s = sequence(xs, complete=True)
    assert s == xs and xs == s and list(s) == xs and str(s) == str(xs) and s + [1] == xs + [1]
    assert s.partial_sums() == [sum(xs[:k + 1]) for k in range(len(xs))]
    assert s.gaps() == [b - a for a, b in zip(xs, xs[1:])]
    assert (s.sum(), s.min(), s.max()) == (sum(xs), min(xs), max(xs))
    assert s.distinct() == (len(set(xs)) == len(xs))
    assert s.increasing() == (xs == sorted(set(xs)))
    assert [s.mex(), s.mex(3)] == [mex(xs, 0), mex(xs, 3)]
    for view, plain in [(s, xs), (s[::-1], xs[::-1]), (s[1::2][::-1][1:], xs[1::2][::-1][1:]), (s[99:], [])]:
        assert view == plain and view[::10**30][::-10**30] == plain[:1]
        for n in [0, 3, 7, True, 1/2, 'a']:
            assert (n in view, view.count(n)) == (n in plain, plain.count(n))
            assert n not in plain or view.index(n) == plain.index(n)
    density = {n: sum(x < n for x in xs) / n for n in range(2, 15)}
    assert {n: s.density(n) for n in density} == density
    assert (s.least_density(2, 14), s.greatest_density(2, 14)) == (min(density.values()), max(density.values()))
    assert s.density_below(bound, 2, 14) == [n for n in density if density[n] < bound]
    assert s.density_above(bound, 2, 14) == [n for n in density if density[n] > bound]
    return True

def pairs(ps, bound):
    s, used = sequence(ps), [n for pair in ps for n in pair]
    assert s == ps and (s.a, s.b) == ([a for a, b in ps], [b for a, b in ps]) and s.mex(1) == mex(used, 1)
    assert s.differences(2) == [b - 2 * a for a, b in ps] and ps[-1] in s and list(ps[-1]) not in s
    assert s.complementary() == (min(used) > 0 and len(set(used)) == len(used) and mex(used, 1) > max(s.a))
    assert (s.least_ratio(), s.greatest_ratio()) == (min(b / a for a, b in ps), max(b / a for a, b in ps))
    assert s.ratio_below(bound) == [(a, b) for a, b in ps if b / a < bound]
    assert s.ratio_above(bound) == [(a, b) for a, b in ps if b / a > bound]
    assert s.ratio_between(bound, bound + 1) == [(a, b) for a, b in ps if bound <= b / a <= bound + 1]
    return True
";

#[test]
fn every_method_agrees_with_plain_lists() {
    let mut random = fastrand::Rng::with_seed(5);
    let bounds =
        ["1/2", "1", "1/phi", "pi/4", "1/2 + 1/10**30", "1/2 - 1/10**30", "-200*phi", "10**30"];
    let mut calls = vec!["pairs(list(gdwn(1, 2).pairs(20)), 2)".to_string()];
    for bound in bounds.into_iter().cycle().take(64) {
        let mut numbers: Vec<i64> = (0..random.u8(1..8)).map(|_| random.i64(-2..12)).collect();
        numbers.extend((random.u8(..4) == 0).then_some(1 << 50));
        if random.bool() {
            numbers.sort_unstable();
        }
        let pair = |_| (random.choice([-2, 1, 2, 3, 4]).unwrap(), random.i64(0..7));
        let pairs: Vec<_> = (0..1 + numbers.len() / 3).map(pair).collect();
        calls.push(format!("numbers({numbers:?}, {bound}), pairs({pairs:?}, {bound})"));
    }
    assert_eq!(run(AGAINST_LISTS, &format!("all([{}])", calls.join(", "))).unwrap().0, "True");
}

#[test]
fn a_count_that_is_given_never_changes_with_more_terms() {
    let views = ["p.a", "p.b", "p[2:].b", "p[:5].b", "p.ratio_above(2).a", "p.ratio_below(2).b"];
    for game in ["gdwn(1, 2)", "heap_game([(0, 2), (1, 0)])"] {
        for view in views {
            let count = |pairs, n| {
                let whole = if pairs > 9 { view.replace("[:5]", "") } else { view.into() };
                run(&format!("p = {game}.pairs({pairs})"), &format!("{whole}.count_below({n})"))
            };
            let answered: Vec<_> = (1..20).filter_map(|n| Some((n, count(9, n).ok()?.0))).collect();
            assert!((2..19).contains(&answered.len()), "{game} {view}");
            for (n, answer) in answered {
                assert_eq!(answer, count(60, n).unwrap().0, "{game} {view} {n}");
            }
        }
    }
}

#[test]
fn questions_beyond_the_listed_terms_are_refused() {
    gives("wythoff.pairs(3).b.count_below(5)", "1");
    fails("wythoff.pairs(3).b.count_below(6)", "only up to n = 5");
    fails("wythoff.pairs(9).a.least_density(1, 100)", "only up to");
    fails("wythoff.pairs(9).a.density_below(1, 1, 100)", "only up to");
    fails("wythoff.pairs(9).a[::2].density(2)", "not settled");
    fails("wythoff.pairs(9).differences().count_below(2)", "not settled");
    fails("sequence([1, 5, 9]).count_below(10)", "only up to n = 9");
    fails("sequence([5, 1, 9]).count_below(2)", "not settled");
    fails("sequence([(1, 9), (5, 2)]).ratio_above(1).b.count_below(3)", "not settled");
    gives("sequence(wythoff.pairs(3).b, complete=True).count_below(100)", "3");
}

#[test]
fn bad_input_is_explained() {
    fails("sequence([1, (2, 3)])", "must be an integer");
    fails("sequence([(2, 3), 1])", "must have 2 items");
    fails("sequence([1/2])", "must be an integer");
    fails("sequence([2**62])", "below 2**62");
    fails("sequence([2**61] * 2).partial_sums()", "below 2**62");
    fails("sequence([(2**61, 1)]).differences(-2**62)", "below 2**62");
    fails("sequence([]).increasing()", "at least one term");
    fails("sequence([(0, 1)]).least_ratio()", "no ratio");
    fails("sequence([(1, 1)]).ratio_between(2, 1)", "less than");
    fails("sequence([1], complete=True).least_density(3, 2)", "first <= last");
    fails("sequence([1], complete=True).density(0)", "n >= 1");
    fails("sequence([1], complete=True).density_below(1, 1, 10**18)", "steps");
    gives("sequence([1 - 2**62, 2**62 - 1]).distinct()", "True");
}
