//! The language against CPython's answers, which `tests/language/answers.py` stores.

use super::testing::{excerpt, with_page};
use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::lang::syntax::parse_expression;

/// Runs a program a case at a time. Gives the number of cases, and a line for each disagreement.
fn disagreements(program: &str) -> (usize, String) {
    with_page(Context::default(), |page, sources| {
        let run =
            |code: &str| page.show(&excerpt(&sources, code), Ok).and_then(|value| value.repr());
        let (mut cases, mut faults, mut setup) = (0, String::new(), String::new());
        for line in program.lines() {
            let (code, answer) =
                match (line.split_once("  # gives "), line.strip_suffix("  # fails")) {
                    (Some((code, answer)), _) => (code, Some(answer)),
                    (_, Some(code)) => (code, None),
                    _ => {
                        setup += &format!("{line}\n");
                        continue;
                    }
                };
            if let Err(fault) = run(&std::mem::take(&mut setup)) {
                faults += &format!("before {line}\n    {fault:?}\n");
            }
            cases += 1;
            // A failed block takes away the names that it might have changed. A fill does not.
            let code = excerpt(&sources, code);
            let result = match parse_expression(&code, &Limits::default()) {
                Ok(_) => page.fill(&code, None, |value, _| value.repr()),
                Err(_) => run(&code.text),
            };
            if result.as_deref().ok() != answer {
                faults += &format!("{line}\n    {result:?}\n");
            }
        }
        (cases, faults)
    })
}

#[test]
fn the_language_gives_the_answers_that_python_gives() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language/python");
    let (mut cases, mut faults) = (0, String::new());
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for program in text.split("\n##") {
            let (count, found) = disagreements(&format!("#{program}"));
            cases += count;
            faults += &found;
        }
    }
    assert!(faults.is_empty() && cases > 2000, "of {cases} cases:\n{faults}");
}

#[test]
fn a_wrong_answer_is_noticed() {
    for case in ["1 + 1  # gives 3", "1 / 0  # gives 0", "1  # fails", "x = y\n1  # gives 1"] {
        assert_ne!(disagreements(case).1, "", "{case}");
    }
}

#[test]
fn what_python_would_answer_differently_is_refused() {
    for code in [
        "'²'.isdigit()",
        "'٣'.isdecimal()",
        "'ß'.casefold()",
        "bool(len)",
        "class Seen: __get__ = None",
        "bool(x for x in [])",
        "f'{65:c}'",
        "int('0x1f', 0)",
        "[loop.append(loop) or loop == loop for loop in [[]]]",
    ] {
        assert_eq!(disagreements(&format!("{code}  # fails")), (1, String::new()));
    }
}
