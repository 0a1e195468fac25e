//! What must never come out as proved.

use super::{Judge, Outcome, WYTHOFF, on_page, on_page_in};
use crate::base::context::Context;

impl Judge {
    #[track_caller]
    fn gives_up(&self, claim: &str, parts: &[&str]) {
        let Outcome::Unknown(text) = self.outcome(claim) else {
            panic!("{:?}", self.outcome(claim))
        };
        assert!(parts.iter().all(|part| text.contains(part)), "{claim}\n{text}");
    }

    #[track_caller]
    fn fails_at(&self, claim: &str, case: &str) {
        let Outcome::Error(text) = self.outcome(claim) else { panic!("{:?}", self.outcome(claim)) };
        assert!(
            text.lines().any(|line| line == format!("this happens at {case}")),
            "{claim}\n{text}"
        );
    }
}

#[test]
fn a_term_beyond_the_prover_is_pointed_at() {
    let prelude = format!(
        "{WYTHOFF}
def again(f, n): return again(lambda m: f(m), n)
def loop(n):
    while n > 0: n -= 1
    return True
"
    );
    on_page(&prelude, |judge| {
        for (body, place) in [
            ("n + pi > 3", "n + pi"),
            ("again(abs, n)", "again(lambda m: f(m), n)"),
            ("loop(n)", "while n > 0: n -= 1"),
            ("max(k for k in range(n + 1)) >= 0", "max(k for k in range(n + 1))"),
        ] {
            judge.gives_up(
                &format!("all({body} for n in naturals)"),
                &[&format!("at `{place}"), "test_to"],
            );
        }
    });
}

#[test]
fn a_name_that_changes_under_its_reader_is_not_followed() {
    let prelude = "
k = 0
def by_body(n):
    total = n
    for x in (total + i for i in (1, 2)): total = x
    return total
def by_target(n):
    for _, n in enumerate(n + i for i in (1, 2)): pass
    return n
def listed(n):
    for n in [n + i for i in (1, 2)]: pass
    for i in (n + i for i in (0,)): pass
    return i
";
    on_page(prelude, |judge| {
        for function in ["by_body", "by_target"] {
            judge.refutes(&format!("all({function}(n) == n + 2 for n in naturals)"), "n = 0");
            judge.gives_up(&format!("all({function}(n) == n + 3 for n in naturals)"), &["assigns"]);
        }
        judge.proves("all(listed(n) == n + 2 for n in naturals)");
        for clauses in [
            "for f in [lambda: k + n] for k in (1,)",
            "if k == 0 for f in [lambda: n] for k in (1,)",
            "for k in [k + 1] for f in [lambda: n]",
            "for f in [lambda: n] for n in (1,)",
        ] {
            judge.gives_up(&format!("all(f() == n for n in naturals {clauses})"), &["first use"]);
        }
        judge.proves("all(n != 2 * k + 1 for n in naturals if any(n == 2 * k for k in naturals) for k in naturals)");
        judge.proves("all(f(k) == k for n in naturals for f in [lambda k: k] for k in naturals)");
    });
}

#[test]
fn an_error_at_any_n_is_reported_there() {
    let prelude = "
def checked(n):
    assert n != 10**15
    return True
def unset(n):
    if n < 50: x = 1
    return x
def pair(n):
    a, b = (n, n) if n != 8 else (n, n, n)
    return True
";
    on_page(prelude, |judge| {
        for (body, n) in [
            ("checked(n)", "1000000000000000"),
            ("unset(n) == 1", "50"),
            ("pair(n)", "8"),
            ("n // (n < 9) >= 0", "9"),
            ("0 * (1 / (n < 9)) == 0", "9"),
            ("(1, 2, 3)[n] > 0", "3"),
            ("{0: 1, 1: 1}[n] == 1", "2"),
            ("floor_power(5 - n, 2) > 0", "5"),
            ("n < 4 or missing", "4"),
            ("n < 4 or checked(n, n)", "4"),
            ("n < 4 or n + None", "4"),
            ("n < 4 or n < 'a'", "4"),
            ("all(True for k in range(n / 2))", "1"),
            ("max(k for k in (5, 6) if k > n) > 0", "6"),
            ("any([True if k == 0 else 1 / (n < 2) for k in range(2)])", "2"),
        ] {
            judge.fails_at(&format!("all({body} for n in naturals)"), &format!("n = {n}"));
            judge
                .fails_at(&format!("not any(not ({body}) for n in naturals)"), &format!("n = {n}"));
        }
        judge.fails_at("all(True for n in naturals if checked(n))", "n = 1000000000000000");
        // A counterexample that comes first is met first.
        judge.refutes("all((1, 0, 3)[n] > 0 for n in naturals)", "n = 1");
    });
}

#[test]
fn none_and_negative_bits_are_never_proved() {
    on_page("def small(n):\n    if n < 10**9: return True", |judge| {
        judge.refutes("all(small(n) for n in naturals)", "n = 1000000000");
        judge.gives_up("all(small(n) != 5 for n in naturals)", &["returns None", "n = 1000000000"]);
        judge.gives_up("all((n - 1) ^ 0 == n - 1 for n in naturals)", &["negative", "n = 0"]);
        judge.gives_up("all((9 - n) | 1 != 0 for n in naturals)", &["negative", "n = 10"]);
        judge.refutes("all((9 - n) | 1 > 0 for n in naturals)", "n = 10");
    });
}

#[test]
fn a_tested_truth_is_not_laundered() {
    let prelude = "
tried = all(k * k >= k for k in naturals(0, test_to=5))
def near(n): return all(k < n + 9 for k in naturals(0, test_to=5))
";
    on_page(prelude, |judge| {
        for body in
            ["tried", "n < 0 or tried", "[tried][0 * n]", "(tried, n)[0]", "near(n)", "near(3)"]
        {
            judge.gives_up(&format!("all({body} for n in naturals)"), &["only tested"]);
        }
        judge.gives_up(
            "all(m < n + 9 for n in naturals for m in naturals(0, test_to=5))",
            &["only tested"],
        );
    });
}

#[test]
fn code_with_a_memory_is_not_run_once_for_all() {
    let prelude = "
seen = []
def bump():
    seen.append(1)
    return len(seen)
@cache
def box(): return []
def bump_box():
    box().append(1)
    return len(box())
numbers = iter(range(1, 9))
def grow(n):
    items = [0]
    if n > 5: items.append(1)
    return len(items)
def alias(n):
    a = b = [n]
    a += [n]
    return len(b)
def twice(n):
    once = (n for k in range(2))
    return sum(once) == sum(once)
def rebound(n):
    k = 1
    f = lambda: k + n
    k = 2
    return f() - n
def rebound_closed(n):
    k = 1
    f = lambda: k
    k = 2
    return f()
";
    on_page(prelude, |judge| {
        for body in
            ["bump() == 1", "next(numbers) == 1", "any(k + n > n for k in numbers)", "grow(n) >= 1"]
        {
            judge.gives_up(&format!("all({body} for n in naturals)"), &["the prover cannot"]);
        }
        for (body, example) in [
            ("alias(n) == 1", "n = 0"),
            ("twice(n)", "n = 1"),
            ("rebound(n) == 1", "n = 0"),
            ("rebound_closed(n) == 1", "n = 0"),
            ("[lambda: k + n for k in range(2)][0]() == n", "n = 0"),
        ] {
            judge.refutes(&format!("all({body} for n in naturals)"), example);
        }
        let remembered = judge.outcome("all(bump_box() == 1 for n in naturals)");
        assert!(matches!(remembered, Outcome::Error(error) if error.contains("frozen")));
        // Nothing was changed, and nothing is held any longer.
        judge.proves("bump() == 1 and next(numbers) == 1");
    });
}

#[test]
fn a_premise_that_nothing_satisfies_is_vacuous() {
    on_page("", |judge| {
        judge.gives_up("all(False for n in naturals if n % 4 == 1 and n % 2 == 0)", &["vacuous"]);
        judge.gives_up("all(False for n in naturals for m in range(n, n))", &["vacuous"]);
        judge.gives_up("not any(True for n in naturals for m in [])", &["vacuous"]);
        judge.proves("all(n > k for k in range(3) for n in naturals if k < n < 2)");
        judge.proves("all(all(False for m in range(-n)) for n in naturals)");
    });
}

#[test]
fn a_limit_is_named_and_cannot_be_negated_into_a_proof() {
    let mut context = Context::default();
    context.limits.automaton_states = 500;
    on_page_in(context, "", |judge| {
        judge.proves("all(n % 50 < 50 for n in naturals)");
        let paid = "all(any((n - 503 * a) % 499 == 0 for a in range(499)) for n in naturals)";
        judge.gives_up(paid, &["automaton_states", "test_to"]);
        judge.gives_up(&format!("not {paid}"), &["automaton_states"]);
    });
    let mut context = Context::default();
    context.limits.steps = 3_000_000;
    let doubling = (1..40).map(|i| format!("def f{i}(n): return f{0}(n) + f{0}(n + 1)\n", i - 1));
    on_page_in(
        context,
        &format!("def f0(n): return n\n{}", String::from_iter(doubling)),
        |judge| {
            judge.gives_up("all(f39(n) >= 0 for n in naturals)", &["steps"]);
        },
    );
}

#[test]
fn a_truth_is_never_taken_for_a_number() {
    let prelude = "
def even(n): return n == 0 or not even(n - 1)
def flag(n):
    seen = True
    for k in range(n): seen = seen
    return seen
";
    on_page(prelude, |judge| {
        judge.refutes("all(str(even(n)) in '01' for n in naturals)", "n = 0");
        judge.refutes("all(str(flag(n)) == '1' for n in naturals)", "n = 0");
    });
}
