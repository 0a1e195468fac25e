mod choices;
mod meaning;
mod random;
mod refusals;
mod theorems;

use std::sync::Arc;

use crate::base::context::Context;
use crate::base::source::{Excerpt, Sources};
use crate::book::testing;
use crate::kernel::verify;
use crate::lang::machine::Page;
use crate::lang::value::Standing;
use crate::lang::value::Truth;

const WYTHOFF: &str = include_str!("../../../../tests/cases/prover-prelude.quod");
const CASES: &str = include_str!("../../../../tests/cases/prover.tsv");

/// A truth comes with its example, as `n = 1, m = 2`. A fault comes with the text that it points
/// at, then its notes and its help, each on a line.
#[derive(Debug, PartialEq)]
enum Outcome {
    True(String),
    False(String),
    Unknown(String),
    Error(String),
}

struct Judge {
    page: Page,
    sources: Arc<Sources>,
}

impl Judge {
    fn excerpt(&self, code: &str) -> Excerpt {
        testing::excerpt(&self.sources, code)
    }

    fn run(&self, code: &str) {
        self.page.show(&self.excerpt(code), Ok).unwrap();
    }

    fn outcome(&self, claim: &str) -> Outcome {
        let code = self.excerpt(claim);
        match self.page.check(&code, |value| Ok(Truth::of(&value).unwrap())) {
            Ok((truth, _)) => {
                assert!(!truth.is_tested(), "{claim}");
                let pairs =
                    truth.example.iter().map(|(name, v)| format!("{name} = {}", v.repr().unwrap()));
                let example = pairs.collect::<Vec<_>>().join(", ");
                if truth.holds { Outcome::True(example) } else { Outcome::False(example) }
            }
            Err(fault) => {
                let kind = if fault.is_unknown() { Outcome::Unknown } else { Outcome::Error };
                let found = fault.into_diagnostic(code.whole());
                let place =
                    format!("at `{}`", &self.sources.get(found.span.file).text[found.span.range()]);
                let lines = [found.message, place].into_iter().chain(found.notes).chain(found.help);
                kind(lines.collect::<Vec<_>>().join("\n"))
            }
        }
    }

    #[track_caller]
    fn proves(&self, claim: &str) {
        assert_eq!(self.outcome(claim), Outcome::True(String::new()), "{claim}");
    }

    #[track_caller]
    fn refutes(&self, claim: &str, example: &str) {
        assert_eq!(self.outcome(claim), Outcome::False(example.into()), "{claim}");
    }

    /// The code in a printed statement, which must have the same outcome as its claim.
    #[track_caller]
    fn code_in(&self, text: &str, claim: &str) -> String {
        let (code, verdict) = text.split_once("\n\n").unwrap();
        let expected = match self.outcome(claim) {
            Outcome::True(_) => "This statement is true.",
            _ => "This statement is false.",
        };
        assert!(verdict.starts_with(expected), "{claim}\n{text}");
        assert_eq!(self.outcome(code), self.outcome(claim), "{text}");
        code.into()
    }

    /// What `quod verify` prints for each certificate of a claim.
    fn statements(&self, claim: &str) -> Vec<String> {
        let (standing, grounds) = self
            .page
            .check(&self.excerpt(claim), |value| Ok(Truth::of(&value).unwrap().standing))
            .unwrap();
        assert_eq!(standing, Standing::Proved);
        assert!(!grounds.evidence.is_uncertified && !grounds.evidence.solved.is_empty());
        grounds.evidence.certificates.iter().map(|each| verify(&each.file.bytes).unwrap()).collect()
    }
}

fn on_page(prelude: &str, test: impl FnOnce(&Judge) + Send) {
    on_page_in(Context::default(), prelude, test);
}

fn on_page_in(context: Context, prelude: &str, test: impl FnOnce(&Judge) + Send) {
    testing::with_page(context, |page, sources| {
        let judge = Judge { page, sources };
        judge.run(prelude);
        test(&judge);
    });
}

fn cases() -> impl Iterator<Item = [&'static str; 3]> {
    let rows = CASES.lines().filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|row| Vec::from_iter(row.split('\t')).try_into().unwrap())
}

#[test]
fn the_reference_statements_get_their_verdicts_and_least_counterexamples() {
    on_page(WYTHOFF, |judge| {
        assert_eq!(cases().count(), 19);
        for [verdict, least, claim] in cases() {
            match (verdict, judge.outcome(claim)) {
                ("proved", Outcome::True(_)) => {}
                ("refuted", Outcome::False(example)) => {
                    assert_eq!(
                        example.split(',').next(),
                        Some(&*format!("n = {least}")),
                        "{claim}"
                    );
                }
                (_, other) => panic!("{claim}: {other:?}"),
            }
        }
    });
}

#[test]
fn a_printed_statement_is_code_with_the_same_verdict() {
    on_page(WYTHOFF, |judge| {
        let extra = [
            "any(n > 5 and n % 4 == 1 for n in naturals)",
            "all(is_power(floor_power(n, 9), 3) for n in naturals(1))",
        ];
        for claim in cases().map(|[.., claim]| claim).filter(|claim| claim.len() < 62).chain(extra)
        {
            let [text] = &judge.statements(claim)[..] else { panic!("{claim}") };
            judge.code_in(text, claim);
        }
    });
}

#[test]
fn each_relation_and_each_shared_part_is_printed() {
    on_page(WYTHOFF, |judge| {
        let claims = [
            "all(n < m or n > m + 2 or n + m >= 3 * m for n in naturals for m in naturals)",
            "any(n > 5 and m <= 7 and (m < n or n == 9) for n in naturals for m in naturals)",
            "all(n >= m for n in naturals for m in naturals)",
            "all(n < 3 if any(n == 2 * k for k in naturals) else n > 9 for n in naturals)",
            "all(any(n == 2 * k for k in range(n + 1)) for n in naturals)",
            "any(any(n == 2 * k for k in naturals) for n in naturals)",
            "all(n == n for n in naturals)",
        ];
        let printed = claims.map(|claim| {
            format!("{claim}\n{}\n", judge.code_in(&judge.statements(claim)[0], claim))
        });
        insta::assert_snapshot!(printed.join("\n"));
    });
}

#[test]
fn a_certificate_quotes_the_claim_and_the_functions_in_it() {
    on_page(
        "def f(n):\n    if n > 3:\n        return 2 * n\n    return n\n\nunused = 1",
        |judge| {
            let statements =
                judge.statements("all((f(n) + k) >= n for k in [5] for n in naturals)");
            let wording = "not what the kernel checked:\n> def f(n):\n>     if n > 3:\n>         return 2 * n\n\
            >     return n\n> all((f(n) + k) >= n for k in [5] for n in naturals)  # for k = 5";
            assert!(statements[0].ends_with(wording), "{}", statements[0]);
        },
    );
}

/// Only one sequence starts at 0 and always goes on to the least number that it and B have missed.
#[test]
fn the_automaton_for_phi_obeys_the_mex_rule() {
    on_page(WYTHOFF, |judge| {
        judge.proves("A(0) == 0 and all(A(n) < A(n + 1) for n in naturals)");
        judge.proves(
            "all(any(v in (A(m), A(m) + m) for m in range(n)) == (v < A(n)) \
                 for n in naturals for v in range(A(n) + 1))",
        );
    });
}

#[test]
fn a_rule_for_the_losing_positions_is_proved_from_the_rays() {
    on_page(WYTHOFF, |judge| {
        judge.proves("wythoff.losing_exactly(W)");
        judge.proves("heap_game([(1, 0), (0, 1)]).losing_exactly(lambda x, y: x == y)");
        judge.proves("heap_game([(2, 0), (0, 3)]).losing_exactly(lambda x, y: x // 2 == y // 3)");
        judge.refutes("gdwn(1, 2).losing_exactly(W)", "x = 1, y = 2");
        judge.refutes("wythoff.losing_exactly(lambda x, y: False)", "x = 0, y = 0");
        judge.refutes("wythoff.losing_exactly(lambda x, y: True)", "x = 0, y = 1");
        let nearly = "wythoff.losing_exactly(lambda x, y: W(x, y) and x != A(10**9))";
        judge.refutes(nearly, "x = 1618033988, y = 2618033988");
        let circular = judge.outcome("wythoff.losing_exactly(wythoff.losing)");
        assert!(matches!(circular, Outcome::Unknown(_)), "{circular:?}");
        let failing = judge.outcome("wythoff.losing_exactly(lambda x, y: W(x, y) or 0 / (x < 40))");
        assert!(
            matches!(&failing, Outcome::Error(text) if text.contains("x = 40, y = 0")),
            "{failing:?}"
        );
    });
}

#[test]
fn a_wide_statement_with_many_cases_stays_small() {
    let prelude = "
def count(N, s, h):
    if h >= 2 * N: return 0
    if s < N // 2:
        if h % 2 == 0: return N - 1 + s if h > N - 2 * s else s // 2
        return 2 * s if h < N else (N + s) // 2
    if N % 2 == 0: return max(h - s, 0) if h < N else abs(N - 2 * s)
    return min(h, s) + (h + s) % 2
";
    let mut context = Context::default();
    context.limits.automaton_states = 100_000;
    on_page_in(context, prelude, |judge| {
        judge.proves(
            "all(count(N, s, h) + count(N, t, g) <= 4 * N + s + t + h + g \
                 for N in naturals(4) for s in range(N) for t in range(s, N) \
                 for h in naturals for g in range(h))",
        );
    });
}
