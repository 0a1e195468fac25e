//! Targets for a fuzzer: each takes any bytes, and panics only on a bug.
//!
//! `.fuzz/run` drives them with cargo-fuzz. They are in no ordinary build.

#[cfg(test)]
mod tests;

use std::fs;

use crate::app::site::{Options, Project};
use crate::base::context::Context;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::{Cancel, Limits};
use crate::base::source::Sources;
use crate::book::loose;
use crate::book::testing::{excerpt, with_page};
use crate::essay;
use crate::kernel::proof;
use crate::number::{Notation, Number, Numeral};
use crate::prove::automata as prove;

/// Low enough that no input takes long.
const LIMITS: &str = "steps = 200_000\nmemory = 50\nrecursion = 200\nnumber_size = 20_000
positions = 2_000\nautomaton_states = 2_000\nsolver_memory = 2\n";

pub fn run(target: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes).replace('\r', "");
    match target {
        "masking" => masking(&text),
        "directives" => directives(bytes),
        "language" => language(&text),
        "numerals" => numerals(&text),
        "certificates" => certificates(bytes),
        _ => panic!("there is no target `{target}`"),
    }
}

fn limits() -> Limits {
    toml::from_str(LIMITS).expect("they are valid")
}

fn assert_located(diagnostic: &Diagnostic, sources: &Sources) {
    let file = sources.get(diagnostic.span.file);
    assert!(file.text.get(diagnostic.span.range()).is_some(), "{diagnostic:?} points nowhere");
    assert!(diagnostic.render(sources, false).contains(&file.path));
}

/// Every directive, loose number and message has a place in the file.
fn masking(text: &str) {
    let (sources, limits) = (Sources::default(), Limits::default());
    let file = sources.add("a.md", text);
    let (document, diagnostics) = essay::parse(&file, &limits);
    diagnostics.iter().for_each(|diagnostic| assert_located(diagnostic, &sources));
    let loose = loose::find(
        &document,
        &file,
        &[],
        &limits,
        Notation::ENGLISH,
        &|_| false,
        &Default::default(),
    )
    .loose;
    let directives = document.directives.iter().map(|directive| directive.span);
    for span in directives.chain(loose.into_iter().map(|(span, _)| span)) {
        assert!(text.get(span.range()).is_some(), "{span:?} is not in the file");
    }
}

/// A whole build, which fails just when it gives a reason.
fn directives(essay: &[u8]) {
    let book = tempfile::tempdir().expect("a temporary folder");
    fs::create_dir(book.path().join("content"))
        .and_then(|()| fs::write(book.path().join("content/a.md"), essay))
        .and_then(|()| fs::write(book.path().join("book.toml"), format!("[limits]\n{LIMITS}")))
        .expect("it is writable");
    let options = Options { jobs: 1, ..Options::default() };
    let build = Project::book(book.path(), options)
        .and_then(|mut project| project.build(&Cancel::default()))
        .expect("no essay is an I/O failure");
    build.diagnostics.iter().for_each(|each| assert_located(each, &build.folder.sources));
    assert_eq!(build.is_ok(), !build.diagnostics.iter().any(Diagnostic::is_error));
    assert!(serde_json::from_str::<serde_json::Value>(&build.to_json()).is_ok());
}

/// Any code gives a value that can be printed, or a located error.
fn language(code: &str) {
    with_page(Context { limits: limits(), ..Context::default() }, |page, sources| {
        let code = excerpt(&sources, code);
        if let Err(fault) =
            page.show(&code, Ok).and_then(|value| value.shown("", Notation::ENGLISH))
        {
            assert_located(&fault.into_diagnostic(code.whole()), &sources);
        }
    });
}

/// The text is `NUMERAL;TOP;BOTTOM`. What `--fix` would write for the fraction agrees with it.
fn numerals(text: &str) {
    let mut parts = text.split(';');
    let typed = parts.next().unwrap_or_default();
    let mut whole = || parts.next().and_then(|part| part.parse::<i128>().ok()).unwrap_or(7);
    let Ok(value) = Number::fraction(whole().into(), whole().into()) else { return };
    for (is_tex, rough) in [(false, false), (false, true), (true, false), (true, true)] {
        let read = |text: &str| match is_tex {
            true => Numeral::read(&Numeral::plain_tex(text), true, Notation::ENGLISH),
            false => Numeral::read(text, false, Notation::ENGLISH),
        };
        let Some(numeral) = read(typed) else { continue };
        if let Ok(Some(mended)) = numeral.restyle(&value, rough) {
            let agrees = read(&mended).and_then(|again| again.agrees_with(&value, rough).ok());
            assert_eq!(agrees, Some(true), "{typed} became {mended}");
        }
    }
}

/// The bytes get a right checksum. If the kernel accepts them, the prover finds the same answer.
fn certificates(bytes: &[u8]) {
    let sealed = [bytes, blake3::hash(bytes).as_bytes()].concat();
    let limits = Limits { steps: 2_000_000, ..limits() };
    let Ok(accepted) = proof::check(sealed.clone(), &limits, &Cancel::default()) else { return };
    assert!(proof::verify(&sealed).is_ok());
    let context = Context { limits, certify: false, ..Context::default() };
    if let Ok(found) = prove::answer(&accepted.question, "", &context) {
        assert_eq!(found.least, accepted.least);
    }
}
