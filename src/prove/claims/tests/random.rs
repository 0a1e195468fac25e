//! Random claims, decided by the prover and by running them.

use super::{Outcome, on_page};

const PRELUDE: &str = "
def clamp(x, low=0, *, high=4):
    if x < low: return low
    if x > high: x = high
    return x
def spread(a, b):
    if a > b: a, b = b, a
    gap = 0
    for step in (1, 2):
        if a + step <= b: gap += step
    return gap
def twice(f, x): return f(f(x))
TABLE = [3, -1, 4, 1, -5]
";

#[derive(Clone, Copy, PartialEq)]
enum Digits {
    Plain,
    Golden,
    Binary,
    Ternary,
}

struct Writer {
    random: fastrand::Rng,
    digits: Digits,
    names: Vec<String>,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            let name = self.names[self.random.usize(..self.names.len())].clone();
            return if self.random.u8(..4) == 0 {
                format!("({})", self.random.i32(-3..8))
            } else {
                name
            };
        }
        let (a, b) = (self.number(depth - 1), self.number(self.random.clone().u32(..depth)));
        let constant = self.pick(&["2", "3", "(-2)", "(-3)"]);
        match (self.random.u8(..20), self.digits) {
            (0, _) => format!("({a} + {b})"),
            (1, _) => format!("({a} - {b})"),
            (2, _) => format!("({constant} * {a})"),
            (3, _) => format!("({a} // {constant})"),
            (4, _) => format!("({a} % {constant})"),
            (5, _) => {
                format!("{}({a} / {constant} + 1/2)", self.pick(&["floor", "ceil", "int", "round"]))
            }
            (6, _) => format!("{}({a}, {b})", self.pick(&["min", "max", "spread", "clamp"])),
            (7, _) => format!("{}({a} - 2)", self.pick(&["abs", "-", "~", "clamp", "(-1) ** "])),
            (8, _) => format!("({a} if {} else {b})", self.truth(depth - 1)),
            (9, _) => format!("({} * {a})", self.truth(depth - 1)),
            (10, _) => format!("({a} {} {b})", self.pick(&["and", "or"])),
            (11, _) => format!("TABLE[{a}]"),
            (12, _) => format!("twice(lambda w: w - {b}, {a})"),
            (13, _) => format!("sum(w for w in ({a}, 2, {b}) if w > 1)"),
            (14, _) => format!("({a} % 2 * {b})"),
            (_, Digits::Plain) => format!("({a} {} 1)", self.pick(&["<<", ">>"])),
            (_, Digits::Golden) => {
                let slope = self.pick(&["phi", "phi**2", "(1 - phi)", "sqrt(5)", "phi / 2"]);
                format!("{}({a} * {slope})", self.pick(&["floor", "ceil"]))
            }
            (_, Digits::Binary) => format!("(abs({a}) {} abs({b}))", self.pick(&["^", "&", "|"])),
            (_, Digits::Ternary) => format!("floor_power({a} + 1, 3)"),
        }
    }

    fn truth(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let (a, b) = (self.number(depth), self.number(inner));
        let order = self.pick(&["<", "<=", "==", "!=", ">", ">="]);
        match self.random.u8(..if depth == 0 { 1 } else { 10 }) {
            0 | 1 => format!("({a} {order} {b})"),
            2 => format!(
                "({} {} {})",
                self.truth(inner),
                self.pick(&["and", "or", "==", "^"]),
                self.truth(depth - 1)
            ),
            3 => format!("(not 0 <= {a} {order} {b})"),
            4 => format!("(({a}, n) {order} ({b}, m))"),
            5 => format!(
                "({a} in {})",
                self.pick(&["(1, n, 4)", "range(m, 9, 2)", "range(n, -4, -3)", "{0, 3}"])
            ),
            6 if self.digits == Digits::Golden => format!("({a} {order} phi * {b} - 1/2)"),
            6 if self.digits == Digits::Ternary => format!("is_power({a}, 9)"),
            _ => {
                let (name, low) = (format!("k{}", self.names.len()), self.number(0));
                self.names.push(name.clone());
                let (element, filter) = (self.truth(inner), self.truth(0));
                self.names.pop();
                let (quantifier, step) =
                    (self.pick(&["all", "any"]), self.pick(&["1", "1", "2", "-1"]));
                format!(
                    "{quantifier}({element} for {name} in range({low} - 1, {b}, {step}) if {filter})"
                )
            }
        }
    }
}

#[test]
fn the_prover_agrees_with_evaluation_on_bounded_claims() {
    let rounds =
        std::env::var("QUOD_TEST_ROUNDS").ok().and_then(|n| n.parse().ok()).unwrap_or(160u64);
    on_page(PRELUDE, move |judge| {
        let (mut holds, mut fails, mut errors) = (0, 0, 0);
        for seed in 0..rounds {
            let digits =
                [Digits::Plain, Digits::Golden, Digits::Binary, Digits::Ternary][seed as usize % 4];
            let random = fastrand::Rng::with_seed(seed);
            let mut writer = Writer { random, digits, names: vec!["n".into(), "m".into()] };
            let (body, quantifier) = (writer.truth(2), writer.pick(&["all", "any"]));
            let run = judge
                .outcome(&format!("{quantifier}({body} for n in range(7) for m in range(-2, 5))"));
            let claim = format!(
                "{quantifier}({body} for n in naturals if n < 7 for m in naturals(-2) if m < 5)"
            );
            match (judge.outcome(&claim), run) {
                (Outcome::Error(proved), Outcome::Error(run)) => {
                    assert_eq!(proved.lines().next(), run.lines().next(), "{claim}");
                    errors += 1;
                }
                // An error that a short circuit inside a quantifier skips still stops a proof.
                (Outcome::Unknown(reason), _) if body.contains(" for k") => {
                    assert!(reason.contains("this happens at"), "{claim}\n{reason}");
                }
                (proved, run) => {
                    assert_eq!(proved, run, "{claim}");
                    *(if matches!(run, Outcome::True(_)) { &mut holds } else { &mut fails }) += 1;
                }
            }
        }
        assert!(holds > rounds / 5 && fails > rounds / 5 && errors > 0, "{holds} {fails} {errors}");
    });
}
