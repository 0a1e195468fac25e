//! Statements that need more than automata, and certificates that must not pass.

use super::{Judge, Outcome, on_page};
use crate::kernel::deduction::{Certificate, Rule, Step, Theorem};
use crate::kernel::verify;
use crate::logic::term::{Draft, Kind, Sort, Term, Variable};
use crate::prove::deduction::certificate;

const PRELUDE: &str = include_str!("../../../../tests/cases/theorems-prelude.quod");
const BANK: &str = include_str!("../../../../tests/cases/theorems.tsv");

fn check_bank(kinds: &[&str]) {
    let rows = BANK
        .lines()
        .skip(2)
        .map(|row| <[&str; 3]>::try_from(Vec::from_iter(row.split('\t'))).unwrap());
    let rows = Vec::from_iter(rows.filter(|[kind, ..]| kinds.contains(kind)));
    assert!(rows.len() > 10);
    on_page(PRELUDE, |judge| {
        let wrong = Vec::from_iter(rows.iter().filter_map(|[_, truth, claim]| {
            match (*truth, judge.outcome(claim)) {
                ("true", Outcome::True(_)) | ("false", Outcome::False(_)) => None,
                ("never", Outcome::False(_) | Outcome::Unknown(_) | Outcome::Error(_)) => None,
                (_, outcome) => Some(format!("{claim}\n{outcome:?}")),
            }
        }));
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    });
}

#[test]
fn sums_loops_and_recurrences_get_their_verdicts() {
    check_bank(&["sum", "loop", "recurrence", "binomial"]);
}

#[test]
fn residues_identities_and_inequalities_get_their_verdicts() {
    check_bank(&["residue", "growth", "algebra", "inequality"]);
}

#[test]
fn recursions_on_digits_and_games_get_their_verdicts() {
    check_bank(&["digits", "game"]);
}

#[test]
fn what_is_left_open_is_written_out() {
    on_page("", |judge| {
        let Outcome::Unknown(text) =
            judge.outcome("all(sum(1 / k**2 for k in range(1, n)) < 2 for n in naturals)")
        else {
            panic!("it needs a lemma")
        };
        assert!(
            text.contains("the step from n to n + 1") && text.contains("to show: sum("),
            "{text}"
        );
    });
}

impl Judge {
    fn certificate_of(&self, claim: &str) -> Certificate {
        let (_, grounds) = self.page.check(&self.excerpt(claim), Ok).unwrap();
        Certificate::read(&grounds.evidence.certificates[0].file.bytes).unwrap()
    }
}

fn passes(theorems: &[Theorem]) -> bool {
    verify(&certificate("", theorems)).is_ok()
}

#[test]
fn no_proof_passes_for_a_false_claim_or_without_its_last_step() {
    let pairs = [
        ("sum(range(n + 1)) == n * (n + 1) / 2", "n in naturals"),
        ("fib(n) * fib(n + 2) - fib(n + 1)**2 == (-1)**(n + 1)", "n in naturals"),
        ("sum(comb(n, k) for k in range(n + 1)) == 2**n", "n in naturals"),
        ("(n**3 - n) % 6 == 0", "n in integers"),
        ("n * n + 1 >= 2 * n", "n in reals"),
        ("wins(n) == (n % 4 != 0)", "n in naturals"),
    ];
    on_page(PRELUDE, |judge| {
        for (body, clause) in pairs {
            let theorems = judge.certificate_of(&format!("all({body} for {clause})")).theorems;
            assert!(passes(&theorems), "{body}");
            let damaged = |damage: &dyn Fn(&mut Theorem)| {
                let mut copy = theorems.clone();
                damage(copy.last_mut().unwrap());
                copy
            };
            assert!(!passes(&damaged(&|last| drop(last.steps.pop()))), "{body}");
            assert!(!passes(&damaged(&|last| last.claim = !&last.claim)), "{body}");
            // It now also says that n is never 1, and each step in turn is bent as well.
            let falsify = |last: &mut Theorem| {
                let (variables, body) = last.claim.opened(0);
                last.claim =
                    (body & Term::from(&variables[0]).plus(-1).truth()).for_all(&variables);
            };
            for at in 0..theorems.last().unwrap().steps.len() {
                let bend = |last: &mut Theorem| {
                    falsify(last);
                    last.steps[at]
                        .terms
                        .iter_mut()
                        .for_each(|term| *term = term.plus(at as i64 % 2));
                };
                assert!(!passes(&damaged(&bend)), "{body}");
            }
        }
    });
}

#[test]
fn a_lemma_must_come_before_its_use() {
    let n = Variable { serial: 1, name: "n".into(), sort: Sort::NATURAL };
    let claim = Term::from(&n).truth().for_all([&n]);
    let steps = vec![
        Step { rule: Rule::Lemma, terms: vec![claim.clone()] },
        Step { rule: Rule::Instance(1), terms: vec![Term::of(0)] },
    ];
    let theorem = Theorem { claim, steps };
    assert!(verify(&certificate("", &[theorem.clone(), theorem])).unwrap_err().0.contains("lemma"));
}

#[test]
fn a_recursion_that_does_not_end_proves_nothing() {
    let n = Variable { serial: 1, name: "n".into(), sort: Sort::INTEGER };
    let body = Term::apply(&Kind::Unknown(0, Sort::INTEGER), &[(&n).into()]).unwrap().plus(1);
    let draft =
        Draft { name: "f".into(), parameters: vec![n.clone()], result: Sort::INTEGER, body };
    let call = draft.define(&true.into(), &[(&n).into()]).unwrap().call(&[Term::of(0)]);
    let theorem = Theorem {
        claim: false.into(),
        steps: vec![Step { rule: Rule::Recall, terms: vec![call] }],
    };
    assert!(verify(&certificate("", &[theorem])).unwrap_err().0.contains("shown to end"));
}
