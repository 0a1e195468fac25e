//! What a build found, for people and for programs.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;

use super::Build;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::book::Verdict;
use crate::essay::{DirectiveKind, Typed};

const SCHEMA: u32 = 1;
const MOST_LOOSE_PRINTED: usize = 20;
const SLOWEST_PRINTED: usize = 10;

#[derive(Serialize)]
struct Report<'a> {
    schema: u32,
    ok: bool,
    certified: bool,
    claims: Vec<ClaimEntry<'a>>,
    loose_numbers: Vec<LooseEntry<'a>>,
    diagnostics: Vec<DiagnosticEntry>,
}

#[derive(Serialize)]
struct ClaimEntry<'a> {
    file: &'a str,
    line: usize,
    id: Option<&'a str>,
    text: &'a str,
    verdict: Verdict,
    ok: bool,
    cases: Option<u64>,
    counterexample: Option<Bindings<'a>>,
    certified: bool,
    certificates: Vec<&'a str>,
}

/// An object whose keys keep the order of the `for` clauses.
struct Bindings<'a>(&'a [(String, String)]);

impl Serialize for Bindings<'_> {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
struct LooseEntry<'a> {
    file: &'a str,
    line: usize,
    text: &'a str,
}

#[derive(Serialize)]
struct DiagnosticEntry {
    severity: Severity,
    file: String,
    line: usize,
    column: usize,
    message: String,
}

fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

impl Build {
    fn loose(&self) -> impl Iterator<Item = Diagnostic> {
        let numbers = self.pages.iter().flat_map(|page| &page.numbers.loose);
        numbers.map(|(span, text)| Diagnostic {
            severity: self.loose_severity,
            ..Diagnostic::warning(*span, format!("loose number: nothing backs `{text}`"))
                .help("check it with `[…]{= expr}`; mark a name, date or input with `[…]{.given}`")
        })
    }

    fn entries(&self) -> Vec<DiagnosticEntry> {
        let entry = |diagnostic: Diagnostic| {
            let (file, line, column) = self.place(diagnostic.span);
            DiagnosticEntry {
                severity: diagnostic.severity,
                file,
                line,
                column,
                message: diagnostic.summary(),
            }
        };
        self.diagnostics.iter().cloned().chain(self.loose()).map(entry).collect()
    }

    pub(super) fn place(&self, span: Span) -> (String, usize, usize) {
        let file = self.folder.sources.get(span.file);
        let (line, column) = file.position(span.start);
        (file.path.clone(), line, column)
    }

    pub fn to_json(&self) -> String {
        let (mut claims, mut loose_numbers) = (Vec::new(), Vec::new());
        for page in &self.pages {
            let source = &*page.checked.source;
            let (file, line) = (&*source.path, |span: Span| source.position(span.start).0);
            claims.extend(page.claims().map(|(directive, claim)| {
                let (id, text) = match &directive.kind {
                    DirectiveKind::Statement(statement) => {
                        (statement.id.as_deref(), &*statement.text)
                    }
                    DirectiveKind::Checked { typed, .. } if !typed.text.contains(Typed::FILL) => {
                        (None, &*typed.text)
                    }
                    DirectiveKind::Checked { typed, .. } => {
                        (None, &source.text[typed.span.range()])
                    }
                    _ => (None, ""),
                };
                ClaimEntry {
                    file,
                    line: line(directive.span),
                    id,
                    text,
                    verdict: claim.verdict,
                    ok: claim.ok,
                    cases: claim.cases,
                    counterexample: (!claim.counterexample.is_empty())
                        .then(|| Bindings(&claim.counterexample)),
                    certified: claim.certified,
                    certificates: claim.certificates.iter().map(|each| &*each.file.path).collect(),
                }
            }));
            let loose = page.numbers.loose.iter();
            loose_numbers.extend(loose.map(|(span, text)| LooseEntry {
                file,
                line: line(*span),
                text,
            }));
        }
        let (ok, certified, diagnostics) = (self.is_ok(), self.certified, self.entries());
        let report = Report { schema: SCHEMA, ok, certified, claims, loose_numbers, diagnostics };
        serde_json::to_string_pretty(&report).expect("all keys are strings") + "\n"
    }

    /// Workflow commands, with paths from the current folder, as GitHub needs them.
    pub fn to_annotations(&self) -> String {
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        let book = self.folder.root().strip_prefix(here).unwrap_or(Path::new(""));
        let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let mut out = String::new();
        for DiagnosticEntry { severity, file, line, column, message } in self.entries() {
            let level = if severity == Severity::Error { "error" } else { "warning" };
            let file =
                data(&book.join(file).to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
            _ = writeln!(out, "::{level} file={file},line={line},col={column}::{}", data(&message));
        }
        out
    }

    /// Each message over its source lines, with ANSI colours if `styled`.
    pub fn to_messages(&self, styled: bool) -> String {
        let mut out = String::new();
        for diagnostic in
            self.diagnostics.iter().cloned().chain(self.loose().take(MOST_LOOSE_PRINTED))
        {
            _ = writeln!(out, "{}\n", diagnostic.render(&self.folder.sources, styled));
        }
        let mut total = 0;
        for page in self.pages.iter().filter(|page| !page.numbers.loose.is_empty()) {
            total += page.numbers.loose.len();
            _ = writeln!(
                out,
                "{}: {}",
                page.checked.source.path,
                count(page.numbers.loose.len(), "loose number")
            );
        }
        if total > MOST_LOOSE_PRINTED {
            _ = writeln!(
                out,
                "only the first {MOST_LOOSE_PRINTED} are shown; `quod check --format json` lists all"
            );
        }
        out
    }

    /// What was left out. These names are private, so the JSON, which is published, has none.
    pub fn to_notes(&self) -> String {
        let mut drafts = self.drafts.clone();
        drafts.retain(|path| !self.bundled.contains(path));
        let lists = [
            ("as a draft", &drafts),
            (
                "with the draft `index.md` of its folder, unless it says `draft: false`",
                &self.bundled,
            ),
            ("as hidden", &self.withheld),
        ];
        let mut out = String::new();
        for (reason, paths) in lists.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            _ = writeln!(out, "note: left out {reason}: `{}`", paths.join("`, `"));
        }
        out
    }

    pub fn to_timings(&self) -> String {
        let timed = self
            .pages
            .iter()
            .flat_map(|page| page.findings.timings.iter().zip(&page.checked.document.directives));
        let mut timed: Vec<_> = timed.collect();
        timed.sort_by_key(|(time, _)| std::cmp::Reverse(**time));
        let mut out = String::from("slowest directives:\n");
        for (time, directive) in timed.into_iter().take(SLOWEST_PRINTED) {
            let (file, line, _) = self.place(directive.span);
            _ = writeln!(out, "{:>9.1} ms  {file}:{line}", time.as_secs_f64() * 1000.0);
        }
        out
    }

    /// The closing line.
    pub fn to_summary(&self) -> String {
        let mut verdicts = BTreeMap::new();
        for (_, claim) in self.pages.iter().flat_map(|page| page.claims()) {
            *verdicts
                .entry((claim.verdict, claim.verdict == Verdict::Refuted && claim.ok))
                .or_insert(0) += 1;
        }
        let tally = verdicts.iter().map(|((verdict, is_expected), amount)| {
            format!("{amount} {}{}", verdict.name(), if *is_expected { " as expected" } else { "" })
        });
        let mut claims = format!(
            "{} on {}",
            count(verdicts.values().sum(), "claim"),
            count(self.pages.len(), "page")
        );
        if !verdicts.is_empty() {
            _ = write!(claims, ": {}", Vec::from_iter(tally).join(", "));
        }
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let amounts = [
            (self.pages.iter().map(|page| page.numbers.given).sum(), "given number"),
            (self.pages.iter().map(|page| page.numbers.loose.len()).sum(), "loose number"),
            (self.drafts.len(), "unread draft"),
            (self.diagnostics.len() - errors, "warning"),
            (errors, "error"),
        ];
        let others = amounts
            .into_iter()
            .filter(|(amount, _)| *amount > 0)
            .map(|(amount, noun)| count(amount, noun));
        let caveat = (!self.certified).then(|| "not certified: the kernel was skipped".to_string());
        let parts: Vec<_> = std::iter::once(claims).chain(others).chain(caveat).collect();
        format!("{}: {}", if self.is_ok() { "ok" } else { "failed" }, parts.join("; "))
    }
}
