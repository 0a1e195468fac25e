//! Runs the directives of one page, in order.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::equations::Equation;
use super::judge::{self, Judgement};
use super::{Findings, Outcome, Verdict, captions, formula};
use crate::base::fault::Result;
use crate::base::meter;
use crate::base::source::{Excerpt, SourceFile};
use crate::essay::{Directive, DirectiveId, DirectiveKind, Document, StatementCheck, Typed};
use crate::figure::Figure;
use crate::lang::machine::Page;
use crate::lang::machine::Session;
use crate::lang::value::Value;
use crate::number::Notation;
use crate::prove::claims::with_lemmas;

/// Call on a thread with a stack of `meter::stack_size`.
pub fn run(
    document: &Document,
    file: &SourceFile,
    session: &Session,
    macros: Option<&Excerpt>,
) -> Findings {
    let formulas = formula::expand(document, macros, &session.context.limits, &|math, _| {
        math.claim().is_some()
    });
    let formulas: FxHashMap<_, _> =
        formulas.into_iter().map(|each| (each.math.claim(), each)).collect();
    let owners = owners_of_formulas(document);
    let count = document.directives.len();
    let mut outcomes = vec![Outcome::Nothing; count];
    let mut findings = Findings {
        compared_values: vec![false; count],
        timings: vec![Duration::ZERO; count],
        ..Findings::default()
    };
    let page = Page::new(session, &file.path);
    let notation = session.notation;
    for index in running_order(document) {
        if session.context.cancel.is_requested() {
            break;
        }
        let (Directive { span, kind }, start) = (&document.directives[index], Instant::now());
        let mut record = |Judgement { claim, compared_values, diagnostics }| {
            findings.compared_values[index] = compared_values;
            findings.diagnostics.extend(diagnostics);
            Ok(Outcome::Claim(Box::new(claim)))
        };
        let outcome = match kind {
            DirectiveKind::Block { code, .. } => {
                findings.diagnostics.extend(captions::idle_claims(code, &session.context.limits));
                block(&page, code, notation)
            }
            DirectiveKind::Fill { code, spec } => page
                .fill(code, spec.as_ref(), |value, spec| value.shown(spec, notation))
                .map(Outcome::Value),
            DirectiveKind::Checked { code, typed, rough } => {
                record(judge::span(&page, file, *span, code, typed, *rough, notation))
            }
            DirectiveKind::Statement(statement) => {
                let uses = statement.uses.iter().map(|id| owners.get(&**id).copied().unwrap_or(id));
                record(with_lemmas(&page.engine, statement.id.as_deref(), uses, || {
                    let written = formulas.get(&Some(DirectiveId(index)));
                    let judgement = match statement.formula.as_ref().zip(written) {
                        Some((check, written)) => {
                            let equation = Equation { page: &page, file, check, place: *span };
                            equation.judge(written.math, &written.tokens, &outcomes)
                        }
                        None => judge::statement(&page, file, *span, statement),
                    };
                    let holds =
                        matches!(judgement.claim.verdict, Verdict::Proved | Verdict::Verified);
                    (judge::against_expectation(judgement, statement, *span), holds)
                }))
            }
        };
        match outcome.and_then(reserve_room) {
            Ok(outcome) => outcomes[index] = outcome,
            Err(fault) => findings.diagnostics.extend(judge::report(fault, *span)),
        }
        findings.timings[index] = start.elapsed();
    }
    Findings { outcomes: Arc::new(outcomes), reads: page.engine.reads(), ..findings }
}

/// A formula that gives a statement its verdict may have an id too, and `uses` may name either.
fn owners_of_formulas(document: &Document) -> FxHashMap<&str, &str> {
    let pairs = document.directives.iter().filter_map(|directive| match &directive.kind {
        DirectiveKind::Statement(StatementCheck {
            id: Some(id), formula: Some(formula), ..
        }) => Some((formula.id.as_deref()?, id.as_str())),
        _ => None,
    });
    pairs.collect()
}

/// Rendering escapes, indexes and copies what a page shows, and that counts as the page's memory.
fn reserve_room(outcome: Outcome) -> Result<Outcome> {
    const BYTES_PER_BYTE_SHOWN: usize = 24;
    let shown = match &outcome {
        Outcome::Value(shown) => shown.text.len(),
        Outcome::Figure(figure) => figure.size(),
        Outcome::Nothing | Outcome::Claim(_) => 0,
    };
    meter::reserve(shown.saturating_mul(BYTES_PER_BYTE_SHOWN)).map(|()| outcome)
}

fn block(page: &Page, code: &Excerpt, notation: Notation) -> Result<Outcome> {
    let display = |value: Value| match Figure::of(&value)? {
        Some(figure) => Ok(Outcome::Figure(figure.into())),
        None if value.is_none() => Ok(Outcome::Nothing),
        None => value.shown("", notation).map(Outcome::Value),
    };
    let text = code.text.trim_end();
    let last_line = code.span(text.rfind('\n').map_or(0, |at| at + 1)..text.len());
    page.show(code, |value| display(value).map_err(|fault| fault.at(last_line)))
}

/// Set-up blocks first, and then each piece of code where it stands.
fn running_order(document: &Document) -> Vec<usize> {
    let mut order: Vec<_> = (0..document.directives.len()).collect();
    order.sort_by_key(|&index| match &document.directives[index] {
        Directive { kind: DirectiveKind::Block { setup: true, .. }, span } => (false, span.start),
        Directive {
            kind: DirectiveKind::Statement(StatementCheck { check: Some(code), .. }),
            ..
        } => (true, code.whole().start),
        // After the values that stand in it.
        Directive {
            kind: DirectiveKind::Statement(StatementCheck { formula: Some(formula), .. }),
            ..
        } => (true, formula.tex.whole().end),
        Directive { span, .. } => (true, span.start),
    });
    order
}

/// A hash of all in the page that its outcomes depend on, which a prose edit leaves alone.
pub fn fingerprint(document: &Document) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    let mut feed = |part: &dyn std::fmt::Debug| _ = hasher.update(format!("{part:?};").as_bytes());
    let seen = |typed: &Typed| (typed.text.clone(), typed.is_tex);
    let text = |code: &Option<Excerpt>| code.as_ref().map(|code| code.text.clone());
    feed(&running_order(document));
    feed(&text(&document.front.macros));
    formula::each_formula(document, &mut |math, _| {
        if math.claim().is_some() || formula::defines_macros(math) {
            feed(&(math.claim(), &math.tex.text));
        }
    });
    for directive in &document.directives {
        match &directive.kind {
            DirectiveKind::Block { code, .. } => feed(&("block", &code.text)),
            DirectiveKind::Fill { code, spec } => feed(&("fill", &code.text, text(spec))),
            DirectiveKind::Checked { code, typed, rough } => {
                feed(&("span", &code.text, seen(typed), rough))
            }
            DirectiveKind::Statement(StatementCheck {
                id,
                check,
                uses,
                formula,
                expect_refuted,
                tables,
                ..
            }) => {
                feed(&("statement", id, text(check), expect_refuted, uses, tables.len()));
                feed(&formula.as_ref().map(|formula| (text(&formula.clauses), &formula.id)));
                for row in tables.iter().flat_map(|table| &table.rows) {
                    feed(&Vec::from_iter(row.iter().map(seen)));
                }
            }
        }
    }
    hasher.finalize()
}
