//! No mark around words hides them from the checks.

use crate::support::Book;

const CITATIONS: [&str; 7] =
    ["@k [p. 3, X]", "@t [X]", "[X @k]", "[@k, X]", "[@t, X]", "@k [see; *X* @k]", "a^[@k [X]]"];
const OTHERS: [&str; 8] = [
    "[[b|X]]",
    "a^[X]",
    "==X==",
    "> [!note] X\n> a",
    "!!! note \"X\"\n    a",
    "::: {.callout-note title=\"X\"}\na\n:::",
    "X\n: a",
    "a\n: X",
];

fn book(essay: &str) -> Book {
    let book = Book::of(essay);
    book.write("works.bib", "@book{k, author = {A. Doe}, title = {T}, year = 2001}");
    book.write("content/b.md", "::: {.remark #t}\nSo.\n:::");
    book
}

fn loose(essay: &str) -> String {
    let report = book(essay).report(&[]);
    let numbers = report["loose_numbers"].as_array().unwrap().iter();
    Vec::from_iter(numbers.map(|number| number["text"].as_str().unwrap())).join(" ")
}

#[test]
fn what_is_false_is_caught_in_any_of_them() {
    let frames = Vec::from_iter(CITATIONS.into_iter().chain(OTHERS));
    for (inside, message) in [
        ("$1 + 1 = 3$", "the arithmetic in"),
        ("[7]{= 8}", "refuted:"),
        ("[$1 + 1 = 3$]{.check}", "refuted:"),
        ("{{ 1 / 0 }}", "division by zero"),
    ] {
        let errors =
            book(&frames.join("\n\n").replace('X', inside)).expect(1, &["check", "--strict"]).err;
        assert_eq!(errors.matches(message).count(), frames.len(), "{errors}");
    }
}

#[test]
fn only_a_place_in_a_work_is_exempt() {
    let places = "@k [33] @k [pp. 33-35, 38 and passim] @k [chap. 3, no. 4] @k [Satz 4.1] @k [§ 12] \
        @k [S. 7 ff.] [see @k, 84] @t [p. 3] @t [$120 + 1 = 121$] [@t [84]]{.given}";
    assert_eq!(loose(places), "");
    let results = "## Part\n\n@t [81] @t [82 cases] [@t, 83] @part [84] @k [85 cases] \
        @k [p. 3, who found 86] @k [87%] @k [$n = 880$] [[b|b has 89]] [[#Part|90 ways]]";
    assert_eq!(loose(results), "81 82 83 84 85 86 87% 880 89 90");
    let errors = book("So @t [see *all* 84 cases].").expect(1, &["check", "--strict"]).err;
    assert!(errors.contains("a.md:1:18"), "{errors}");
}

#[test]
fn what_cannot_be_read_there_is_named() {
    for (essay, message) in [
        ("{% include a.html b=\"{{ 1 + 1 }}\" %}", "does not fill in"),
        ("{{< note \"[1]{= 2}\" >}}", "another tool's tag"),
        ("[[b|all $n$]]", "only plain words"),
    ] {
        let export = ["export", "--strict", "--to", "markdown", "--out", "out"];
        let errors = book(essay).expect(1, &export).err;
        assert!(errors.contains(message), "{errors}");
    }
}
