//! A term means what it means when it is run.

use super::{Outcome, WYTHOFF, on_page};

#[test]
fn numbers_may_be_negative_fractional_or_huge() {
    on_page(WYTHOFF, |judge| {
        judge.refutes("all(n - 1 >= 0 for n in naturals)", "n = 0");
        judge.refutes("all(n > -3 for n in naturals(-5))", "n = -5");
        judge.proves(
            "all((n - 7) // -2 == -((n - 6) // 2) and -2 < (n - 7) % -2 <= 0 for n in naturals)",
        );
        judge.proves("all(n / 3 + n / 6 == 0.5 * n and n % (1/2) == 0 for n in naturals)");
        judge.refutes("all(n / 2 == n // 2 for n in naturals)", "n = 1");
        judge.proves(
            "all(int(-n / 2) == -(n // 2) and ceil(n / 2) == (n + 1) >> 1 for n in naturals)",
        );
        judge.proves(
            "all(floor(-n * phi) == -A(n) - 1 and ceil(n * phi) == A(n) + 1 for n in naturals(1))",
        );
        judge.proves("all(floor(n / phi) == A(n) - n and n * sqrt(20) != m for n in naturals(1) for m in naturals)");
        judge.proves("all(10 * A(n) <= A(10 * n) < 10 * A(n) + 10 for n in naturals)");
        judge.proves("all((n > 2) + (n > 5) + True == 1 + min(n // 3, 2) for n in naturals)");
        judge.refutes("all(n + 1 < 10**50 for n in naturals)", &format!("n = {}", "9".repeat(50)));
        judge.refutes("all(10**40 * n < 10**42 + 1 for n in naturals)", "n = 101");
        judge.proves("all(n % 2 * m + (1 - n % 2) * m == m for n in naturals for m in naturals)");
        judge.proves("all(gcd(n % 6, 6) == 6 or n % 6 != 0 for n in naturals)");
    });
}

#[test]
fn a_short_circuit_guards_what_follows() {
    on_page("", |judge| {
        judge.proves("all(n == 0 or n ^ (n - 1) > 0 for n in naturals)");
        judge.proves("all(not 0 < n <= floor_power(n, 2) - 1 for n in naturals)");
        judge.proves("all((1, 2, 3)[n] == n + 1 if n < 3 else True for n in naturals)");
        judge.proves("all(n >= 0 or 1 / 0 for n in naturals)");
        judge.proves("all((n or 7) > 0 and (n and 7) in (0, 7) for n in naturals)");
        judge.proves("all(any(k == 0 or n // (k - 1) > 0 for k in range(3)) for n in naturals)");
    });
}

#[test]
fn tuples_compare_unpack_and_index() {
    let prelude = "
def ordered(x, y): return (x, y) if x <= y else (y, x)
def hole(n): return ('I', n) if n < 10 else ('O', n - 10)
def moves(x): return [x - k for k in (1, 2) if k <= x]
def ends(*items):
    first, *_, last = items
    return first, last
";
    on_page(prelude, |judge| {
        judge.proves("all(ordered(x, y) == tuple(sorted([y, x])) != [x, y] for x in naturals for y in naturals)");
        judge.refutes("all((x, y) < (3, 2) for x in naturals for y in naturals)", "x = 3, y = 2");
        judge.proves(
            "all((n,) < (n, 0) and ends(n, 1, 2, -n) == (n, 5, -n)[::2] for n in naturals)",
        );
        judge.refutes("all(hole(n) != ('O', 3) for n in naturals)", "n = 13");
        judge.proves("all({'I': 0, 'O': 10}[hole(n)[0]] + hole(n)[-1] == n for n in naturals)");
        judge.proves("all(divmod(n, 3) == (n // 3, n % 3) and [4, 5, 6][n % 3 - 3] == 4 + n % 3 for n in naturals)");
        judge.proves("all((x % 3 == 0) == all(y % 3 != 0 for y in moves(x)) for x in naturals)");
        judge.proves(
            "all(len(moves(x)) == min(x, 2) == len(range(max(x - 2, 0), x)) for x in naturals)",
        );
        judge.proves("all(sum(i * v for i, v in enumerate((n, n, n))) == 3 * n for n in naturals)");
        judge.proves("all(sum(map(max, permutations((n, 0, 1), 2))) == 2 * (n + max(n, 1) + 1) for n in naturals)");
        judge.proves("all(a < b for n in naturals(1) for a, b in pairwise([0, n, 2 * n]))");
        judge.proves("all(sum(n > k for k in range(40)) % 2 == min(n, 40) % 2 for n in naturals)");
        judge.proves("all((n in range(20, 2, -6)) == (n in {8, 14, 20}) for n in naturals)");
    });
}

#[test]
fn functions_bind_and_close_over_names_as_they_do_when_run() {
    let prelude = "
def shift(n, by=1, *, times=2): return n + by * times
def adder(k): return lambda n: n + k
def compose(f, g): return lambda n: f(g(n))
def below(P, n): return any(P(m) for m in range(n))
def late(n):
    total = 0
    for k in range(4):
        if n < k: return total
        total += k
    else:
        def rest(extra=n): return total + extra
    return rest() - n
@cache
def half(n): return n // 2
";
    on_page(prelude, |judge| {
        judge.proves(
            "all(shift(n) == shift(times=1, by=2, n=n) == shift(n - 4, 3) for n in naturals)",
        );
        judge.proves(
            "all(compose(compose(adder(n), half), adder(n))(n) == 2 * n for n in naturals)",
        );
        judge.proves(
            "all(below(lambda a: below(lambda b: b == 3, a), n) == (n > 4) for n in naturals)",
        );
        judge.proves("all(late(n) == (0, 1, 3, 6)[min(n, 3)] for n in naturals)");
        judge.refutes("n = 100\nall(n < 7 for n in naturals)", "n = 7");
        judge.refutes("abs = lambda x: x\nall(abs(-n) >= 0 for n in naturals)", "n = 1");
        judge.proves("least = min\nall(least(n, 3) <= 3 for n in naturals)");
        judge.refutes("def any(items): return False\nall(any((n, 1)) for n in naturals)", "n = 0");
        judge.proves("def f(naturals, n): return all(k < 3 + n for k in naturals)\nall(f([2], n) for n in naturals)");
    });
}

#[test]
fn the_example_is_the_first_in_the_order_of_the_clauses() {
    on_page("", |judge| {
        judge.refutes("all(n + m < 9 for n in naturals for m in naturals)", "n = 0, m = 9");
        judge.refutes("all(n % k < 4 for k in (2, 7, 5) for n in naturals)", "k = 7, n = 4");
        judge.refutes("all(n % k < 4 for n in naturals for k in (2, 7, 5))", "n = 4, k = 7");
        judge.refutes(
            "all(k % 5 != 1 for n in naturals(9) for k in range(n, -n, -2))",
            "n = 9, k = 1",
        );
        judge.refutes(
            "all(a - b < 9 for n in naturals for a, b in [(n, 0), (n / 2, -n)] for s in 'xy')",
            "n = 6, a = 3, b = -6, s = 'x'",
        );
        judge.refutes(
            "all(k < 10**9 for n in naturals for k in range(10**12))",
            "n = 0, k = 1000000000",
        );
        judge.refutes("all(n * k != 91 for n in naturals(2) for k in range(100))", "n = 7, k = 13");
        let witness =
            judge.outcome("any(n % 7 == 3 and n % 5 == m for n in naturals for m in naturals(4))");
        assert_eq!(witness, Outcome::True("n = 24, m = 4".into()));
        judge.refutes("any(2 * n == 2 * m + 1 for n in naturals for m in naturals)", "");
        judge.proves("all(any(m > n and is_power(m, 10) for m in naturals) for n in naturals)");
    });
}

#[test]
fn powers_agree_with_their_definition() {
    on_page("", |judge| {
        judge.proves("not is_power(0, 3) and not is_power(-3, 3) and is_power(1, 3) and is_power(7**99, 7**9)");
        let claim = "all(floor_power(n, k) == max(k**j for j in range(9) if k**j <= n) \
                     for n in range(1, 300) for k in (2, 3, 10))";
        judge.proves(claim);
        judge.proves("all(is_power(n, k=2) == (n > 0 and n & (n - 1) == 0) for n in naturals)");
        judge.proves("all(is_power(n - 5, 4) <= is_power(n - 5, 2) for n in naturals)");
        judge.refutes("all(floor_power(n, 3) % 100 != 1 for n in naturals(3))", "n = 3486784401");
    });
}
