use super::*;
use crate::base::source::Sources;

const SHIPPED: [&str; 5] = ["en", "fr", "de", "es", "zh"];

#[test]
fn each_row_has_every_language_with_the_same_blanks() {
    for (key, row) in BUILT_IN.iter() {
        let texts = SHIPPED.map(|language| row.get(language).unwrap_or_else(|| panic!("{key}")));
        assert!(texts.iter().all(|text| blanks(text) == blanks(texts[0])), "{key}");
    }
}

#[test]
fn no_two_verdicts_read_alike() {
    for labels in SHIPPED.map(Labels::of) {
        let verdicts = crate::book::ledger::VERDICTS;
        let headings = verdicts.map(|verdict| &labels[verdict.name()]);
        for names in [headings, verdicts.map(|verdict| labels.verdict(verdict))] {
            assert_eq!(std::collections::BTreeSet::from(names).len(), verdicts.len());
        }
    }
}

#[test]
fn a_tag_falls_back_on_its_language_and_then_on_english() {
    for (language, theorem, is_right_to_left) in [
        ("fr-CA", "Théorème", false),
        ("DE_at", "Satz", false),
        ("zh-Hans-CN", "定理", false),
        ("fry", "Theorem", false),
        ("", "Theorem", false),
        ("ar-EG", "Theorem", true),
        ("az-Arab", "Theorem", true),
        ("ug-Latn", "Theorem", false),
    ] {
        let labels = Labels::of(language);
        assert_eq!((&labels["theorem"], labels.is_right_to_left()), (theorem, is_right_to_left));
    }
}

#[test]
fn a_replacement_keeps_the_key_and_the_blanks() {
    let text =
        "proof = 'Preuve'\nlemma.en = 'Step'\ntable.fr-CA = 'T'\ntheorm = ''\nquoted = '{t}'";
    let file = Sources::default().add("book.toml", text);
    let mut labels = Labels::of("fr-ca");
    let faults = labels.replace(&toml::from_str(text).unwrap(), &file, false);
    assert_eq!(["proof", "lemma", "table"].map(|key| &labels[key]), ["Preuve", "Lemme", "T"]);
    let lines: Vec<_> = faults.iter().map(|fault| file.position(fault.span.start).0).collect();
    assert_eq!(lines, [5, 4]);
}

#[test]
fn what_fills_a_blank_is_not_read_again() {
    let filled = Labels::default().fill("elsewhere", [("name", "{title}"), ("title", "{name}")]);
    assert_eq!(filled, "{title} of “{name}”");
}
