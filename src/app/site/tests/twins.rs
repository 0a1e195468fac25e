//! Makes a false twin of every claim in the book, and sees each one refused.

use std::fs;
use std::path::Path;

use crate::app::site::{Build, Options, Project};
use crate::base::cache::Cache;
use crate::base::limits::{Cancel, Limits};
use crate::base::source::{SourceFile, Span};
use crate::book::{Claim, Verdict};
use crate::essay::{Directive, DirectiveKind, Typed};
use crate::lang::syntax::parse_block;

type Edit = (Span, String);

fn negated(span: Span, source: &SourceFile) -> Edit {
    (span, format!("not ({})", &source.text[span.range()]))
}

/// The least change that rounding cannot excuse: the last digit, or the first of a rough number.
fn mistyped(typed: &Typed, rough: bool, source: &SourceFile) -> Edit {
    let mut text = source.text[typed.span.range()].to_string();
    let is_digit = |letter: char| letter.is_ascii_digit();
    match if rough { text.find(is_digit) } else { text.rfind(is_digit) } {
        Some(at) => {
            let digit = text.as_bytes()[at] - b'0';
            let other = if digit < 8 { digit + 2 } else { digit - 2 };
            text.replace_range(at..=at, &other.to_string());
        }
        None => text = "ninety-seven".into(),
    }
    (typed.span, text)
}

fn twin(directive: &Directive, claim: &Claim, source: &SourceFile) -> Option<Edit> {
    Some(match &directive.kind {
        DirectiveKind::Checked { typed, rough, .. } if claim.value.is_some() => {
            mistyped(typed, *rough, source)
        }
        DirectiveKind::Checked { code, .. } => negated(code.whole(), source),
        DirectiveKind::Statement(statement) if let Some(formula) = &statement.formula => {
            let start = formula.tex.whole();
            (Span { end: start.start, ..start }, "0 < 0, ".into())
        }
        DirectiveKind::Statement(statement) => {
            let check = statement.check.as_ref()?;
            match statement.tables.first() {
                Some(table) => mistyped(table.rows.last()?.last()?, false, source),
                None => negated(parse_block(check, &Limits::default()).0.last()?.span, source),
            }
        }
        DirectiveKind::Block { .. } | DirectiveKind::Fill { .. } => return None,
    })
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

#[test]
fn every_claim_of_the_book_is_refused_when_altered() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    for name in ["book.toml", "content"] {
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name), &root.join(name));
    }
    let cache = Cache::at(root.join(".cache"), 1 << 32);
    let build = || -> Build {
        let options = Options { jobs: 2, cache: cache.clone(), ..Options::default() };
        Project::book(root, options).unwrap().build(&Cancel::default()).unwrap()
    };
    let honest = build();
    assert!(honest.pages.iter().flat_map(|page| page.claims()).all(|(_, claim)| claim.ok));

    // A claim binds no names, so one build can try every twin.
    for page in &honest.pages {
        let source = &page.checked.source;
        let mut edits: Vec<_> =
            page.claims().filter_map(|(directive, claim)| twin(directive, claim, source)).collect();
        edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = source.text.clone();
        for (span, altered) in edits {
            text.replace_range(span.range(), &altered);
        }
        fs::write(root.join(&source.path), text).unwrap();
    }

    let (altered, mut refused) = (build(), 0);
    assert!(!altered.is_ok());
    for (before, after) in honest.pages.iter().zip(&altered.pages) {
        assert_eq!(before.claims().count(), after.claims().count());
        for ((_, original), (directive, twin)) in before.claims().zip(after.claims()) {
            let source = &after.checked.source;
            let place = format!("{}:{}", source.path, source.position(directive.span.start).0);
            let has_lemmas =
                matches!(&directive.kind, DirectiveKind::Statement(own) if !own.uses.is_empty());
            let fitting: &[Verdict] = match original.verdict {
                Verdict::Unchecked => continue,
                // Its lemmas are altered too, so the prover may no longer use them.
                Verdict::Proved if has_lemmas => &[Verdict::Refuted, Verdict::Unknown],
                Verdict::Proved | Verdict::Verified => &[Verdict::Refuted],
                // A test settles nothing, so neither does its negation.
                Verdict::Tested => &[Verdict::Refuted, Verdict::Unknown],
                _ => &[Verdict::Proved, Verdict::Verified],
            };
            assert!(!twin.ok, "the twin at {place} passed");
            assert!(fitting.contains(&twin.verdict), "the twin at {place} is {:?}", twin.verdict);
            refused += 1;
        }
    }
    assert!(refused > 200, "only {refused} claims were altered");
}
