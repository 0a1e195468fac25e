//! What version 0.1.0 took or made still works. The samples in `tests/released` never change.

use std::collections::BTreeMap;

use crate::support::{Book, repository, tree};

fn stored(folder: &str) -> BTreeMap<String, Vec<u8>> {
    tree(&repository().join("tests/released").join(folder))
}

fn book_of(folders: &[&str]) -> Book {
    let book = Book::empty();
    for (path, bytes) in folders.iter().flat_map(|folder| stored(folder)) {
        book.write(&path, bytes);
    }
    book
}

#[test]
fn a_book_in_format_1_keeps_its_verdicts() {
    let report = book_of(&["book"]).report(&["--strict"]);
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    let verdicts: Vec<_> =
        report["claims"].as_array().unwrap().iter().map(|claim| &claim["verdict"]).collect();
    assert_eq!(
        verdicts,
        ["verified", "proved", "refuted", "verified", "verified", "verified", "proved"]
    );
}

#[test]
fn a_site_in_format_1_is_replaced_and_the_authors_files_stay() {
    let book = book_of(&["book"]);
    let manifest = String::from_utf8(stored("site").remove(".quod-site").unwrap()).unwrap();
    for path in manifest.lines().skip(1) {
        book.write(&format!("public/{path}"), "stale");
    }
    let site = book.write("public/.quod-site", manifest).write("public/CNAME", "mine").site();
    assert_eq!(site["CNAME"], b"mine");
    assert!(site.contains_key("golden/index.html") && !site.contains_key("mine.css"));
    assert!(site.values().all(|bytes| bytes != b"stale"));
}

#[test]
fn a_theme_sees_the_same_variables() {
    let book = book_of(&["book", "theme"]);
    assert!(book.site().contains_key("mine.css"));
    let pages = ["take-away", "golden"].map(|page| book.read(&format!("public/{page}/index.html")));
    let variables = pages.each_ref().map(|page| {
        let block = &page[page.find("<pre id=\"variables\">").unwrap()..];
        format!("{}</pre>\n", block.split("</pre>").next().unwrap())
    });
    assert_eq!(variables.concat(), String::from_utf8_lossy(&stored("")["variables.txt"]));
    for part in [
        "../mine.css",
        "content=\"calm\"",
        "href=\"#the-game\"",
        "data-verdict=\"proved\"",
        "Annals",
        "popover",
    ] {
        assert!(pages[0].contains(part), "{part}");
    }
}

#[test]
fn certificates_in_format_1_still_verify() {
    let book = book_of(&["proofs"]);
    for (file, answer) in [
        ("true-base.proof", "This statement is true."),
        ("true-fibonacci.proof", "This statement is true."),
        ("false-fibonacci.proof", "counterexample is n = 5."),
    ] {
        let run = book.expect(0, &["verify", file]);
        assert!(run.out.contains(answer), "{file}: {}", run.out);
    }
}
