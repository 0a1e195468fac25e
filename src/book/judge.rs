//! Assigns the verdict of one claim, and says why it fails if it does.

use super::typed::{self, Comparison};
use super::{Claim, Verdict};
use super::{formula, rows};
use crate::base::diagnostic::Diagnostic;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::{Excerpt, SourceFile, Span};
use crate::essay::{StatementCheck, Typed};
use crate::lang::machine::Grounds;
use crate::lang::machine::Page;
use crate::lang::resolve;
use crate::lang::syntax::{StmtKind, bound_vars};
use crate::lang::value::Standing;
use crate::lang::value::Truth;
use crate::lang::value::Value;
use crate::number::Notation;

/// Items of a list, and characters of any value, that the evidence shows.
const LONGEST_SHOWN: usize = 1000;
const MOST_ROUNDINGS: usize = 4;

pub const FRUITLESS_SEARCH: &str = "a search up to a bound found nothing, and that settles nothing";

pub struct Judgement {
    pub claim: Claim,
    /// Whether typed numbers were compared with values.
    pub compared_values: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Judgement {
    fn new(verdict: Verdict) -> Self {
        let claim = Claim {
            verdict,
            ok: !matches!(verdict, Verdict::Refuted | Verdict::Unknown),
            cases: None,
            counterexample: Vec::new(),
            witness: Vec::new(),
            formal: None,
            reading: None,
            value: None,
            roundings: Vec::new(),
            ranges: Vec::new(),
            solved: Vec::new(),
            seeds: Vec::new(),
            certified: true,
            definitions: Default::default(),
            certificates: Vec::new(),
        };
        Self { claim, compared_values: false, diagnostics: Vec::new() }
    }

    /// `place` is the claim's, and `code` that of its formal statement.
    fn of_truth(truth: &Truth, place: Span, code: Span) -> Self {
        let mut judgement = Self::new(match (truth.holds, truth.standing) {
            (true, Standing::Computed) => Verdict::Verified,
            (true, Standing::Proved) => Verdict::Proved,
            (true, Standing::Tested) => Verdict::Tested,
            (false, Standing::Tested) => Verdict::Unknown,
            (false, _) => Verdict::Refuted,
        });
        let claim = &mut judgement.claim;
        let example = truth.example.iter().map(|(name, value)| (name.to_string(), in_full(value)));
        match claim.verdict {
            Verdict::Refuted => claim.counterexample = example.collect(),
            Verdict::Verified | Verdict::Proved => claim.witness = example.collect(),
            _ => {}
        }
        (claim.cases, claim.ranges) = (truth.cases, truth.ranges.clone());
        judgement.diagnostics.extend(match claim.verdict {
            Verdict::Refuted if claim.counterexample.is_empty() => {
                let sides = truth.sides.as_ref().map_or(String::new(), |[left, right]| {
                    format!(": its sides are {left} and {right}")
                });
                let message = format!("refuted: this claim is false{sides}");
                Some(Diagnostic::error(place, message).label(code, "this is False"))
            }
            Verdict::Refuted => {
                let case: Vec<_> = claim
                    .counterexample
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect();
                let message = format!("refuted: this claim is false for {}", case.join(", "));
                Some(Diagnostic::error(place, message).label(code, "this is False"))
            }
            Verdict::Unknown => Some(
                Diagnostic::error(place, format!("unknown: {FRUITLESS_SEARCH}"))
                    .label(code, "this is neither shown nor refuted")
                    .help("raise `test_to`, or use `range` to make the claim finite"),
            ),
            _ => None,
        });
        judgement
    }

    /// Adds the last expression of `code` as typeset mathematics.
    fn set_out(mut self, page: &Page, code: &Excerpt) -> Self {
        let (statements, _) = resolve::block(code, &meter::limits());
        let own = bound_vars(&statements);
        let is_taken = |name: &str| {
            page.own_variable(name).is_some_and(|variable| !page.holds_built_in(&variable))
                || own.iter().any(|variable| *variable.name == *name)
        };
        if let Some(StmtKind::Expr(last)) = statements.last().map(|last| &last.kind) {
            self.claim.formal = formula::typeset(last, &is_taken);
        }
        self
    }

    fn of_differences(differences: Vec<Diagnostic>) -> Self {
        let verdict = if differences.is_empty() { Verdict::Verified } else { Verdict::Refuted };
        Self { compared_values: true, diagnostics: differences, ..Self::new(verdict) }
    }

    /// Adds what the claim rests on; a claim whose code failed is unknown.
    pub fn conclude(result: Result<(Self, Grounds)>, place: Span) -> Self {
        match result {
            Ok((mut judgement, Grounds { evidence, definitions })) => {
                let claim = &mut judgement.claim;
                (claim.solved, claim.certified) = (evidence.solved, !evidence.is_uncertified);
                claim.seeds = evidence.seeds;
                (claim.certificates, claim.definitions) = (evidence.certificates, definitions);
                judgement
            }
            // Its numbers are not reported as loose on top of the error.
            Err(fault) => Self {
                diagnostics: report(fault, place),
                compared_values: true,
                ..Self::new(Verdict::Unknown)
            },
        }
    }
}

/// The messages for a fault in the directive at `place`, less any that only echo an earlier one.
pub fn report(fault: Fault, place: Span) -> Vec<Diagnostic> {
    fault.each().filter(|each| !each.is_echo()).map(|each| explain(each, place)).collect()
}

fn explain(fault: Fault, place: Span) -> Diagnostic {
    let is_unknown = fault.is_unknown();
    let mut error = fault.into_diagnostic(place);
    if is_unknown {
        error.message.insert_str(0, "unknown: ");
    }
    error
}

/// A counterexample is given whole, however large, if it is a number.
fn in_full(value: &Value) -> String {
    value.as_number().and_then(|_| value.repr().ok()).unwrap_or_else(|| value.brief())
}

pub fn span(
    page: &Page,
    file: &SourceFile,
    place: Span,
    code: &Excerpt,
    typed: &Typed,
    rough: bool,
    notation: Notation,
) -> Judgement {
    let judge = |value: Value| {
        if let Some(truth) = Truth::of(&value) {
            if typed::is_number(typed, notation) {
                return Err(Fault::new(format!(
                    "`{}` is a number, but this expression is true or false",
                    typed.text
                ))
                .note("the number itself would go unchecked")
                .help("give the expression whose value it is")
                .at(code.whole()));
            }
            return Ok(Judgement::of_truth(&truth, place, code.whole()).set_out(page, code));
        }
        if value.is_none() {
            return Err(Fault::new("this expression gives None, which backs no text")
                .help("perhaps a function lacks its `return`")
                .at(code.whole()));
        }
        let comparison = Comparison::of(typed, &value, rough, &page.engine)?;
        let differences = comparison.difference.iter().map(|difference| {
            let error = Diagnostic::error(typed.span, format!("refuted: {difference}"))
                .label(typed.span, "typed here")
                .label(code.whole(), format!("this is {}", value.brief()));
            comparison.advise(error, typed, file)
        });
        let mut judgement = Judgement::of_differences(differences.collect());
        let is_short = value.known_length().is_none_or(|length| length <= LONGEST_SHOWN);
        let shown = is_short.then(|| value.shown("", notation).ok()).flatten();
        judgement.claim.value = shown.filter(|shown| shown.text.len() <= LONGEST_SHOWN);
        judgement.claim.roundings = comparison.roundings().take(MOST_ROUNDINGS).collect();
        Ok(judgement)
    };
    Judgement::conclude(page.claim(code, judge), place)
}

pub fn statement(
    page: &Page,
    file: &SourceFile,
    place: Span,
    statement: &StatementCheck,
) -> Judgement {
    match &statement.check {
        None => Judgement::new(Verdict::Unchecked),
        Some(code) => {
            let formal = code.span(0..code.text.trim_end().len());
            let judge = |value: Value| {
                if let Some(truth) = Truth::of(&value) {
                    return Ok(Judgement::of_truth(&truth, place, formal).set_out(page, code));
                }
                let table = rows::compare(&statement.tables, &value, file, &page.engine)
                    .map_err(|fault| fault.at(formal))?;
                let mut judgement = Judgement::of_differences(table.differences);
                (judgement.claim.cases, judgement.claim.counterexample) =
                    (Some(table.cells), table.first_place);
                Ok(judgement)
            };
            Judgement::conclude(page.check(code, judge), place)
        }
    }
}

/// Judges code that is known to be true or false.
pub fn truth(page: &Page, code: &Excerpt, place: Span) -> Judgement {
    let judge = |value: Value| {
        let truth =
            Truth::of(&value).ok_or_else(|| value.mismatch("a relation", "true or false"))?;
        Ok(Judgement::of_truth(&truth, place, code.whole()).set_out(page, code))
    };
    Judgement::conclude(page.claim(code, judge), place)
}

/// Turns a failure into a success, and the reverse, under `expect=refuted`.
pub fn against_expectation(
    mut judgement: Judgement,
    statement: &StatementCheck,
    place: Span,
) -> Judgement {
    if statement.expect_refuted {
        let verdict = judgement.claim.verdict;
        judgement.claim.ok = verdict == Verdict::Refuted;
        judgement.diagnostics = match verdict {
            Verdict::Refuted => Vec::new(),
            Verdict::Unknown => judgement.diagnostics,
            _ => vec![
                Diagnostic::error(
                    place,
                    format!(
                        "this statement is marked `expect=refuted`, but it is {}",
                        verdict.name()
                    ),
                )
                .help("mend its `check`, or remove the mark"),
            ],
        };
    }
    judgement
}
