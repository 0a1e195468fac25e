use crate::support::Book;

/// The panel of the page's last claim.
fn last_panel(book: &Book) -> String {
    let page = String::from_utf8(book.site()["a/index.html"].clone()).unwrap();
    let panel = page.rsplit("class=\"evidence ").next().unwrap();
    panel.split("</dl>").next().unwrap().to_owned()
}

#[test]
fn evidence_shows_each_change_to_a_value_by_any_route() {
    let book = Book::of(
        "```quod\nT = [1]\nother = [2]\ndef bump(t): t[0] = wythoff.grundy(3, 4) + 3\nbump(T)\n\
         U = {'t': T}\nU['t'].append(7)\nother.append(3)\n```\n\n{{ len(U['t'].extend([8]) or T) }}\n\n\
         [It ends so]{= T == [5, 7, 8]}\n",
    );
    let panel = last_panel(&book);
    for shown in ["bump(T)", "def bump", ".append(7)", ".extend([8])", "Grundy"] {
        assert!(panel.contains(shown), "{shown} is not in {panel}");
    }
    assert!(!panel.contains("other"), "{panel}");
    book.expect(0, &["build", "--no-certify", "--fresh"]);
    assert!(book.read("public/a/index.html").contains("Skipped."));
}

#[test]
fn a_chain_of_blocks_gives_a_page_that_grows_with_the_chain() {
    let size = |count: usize| {
        let link = |n| format!("```quod\nx{n} = x{} + 1\n```\n\n[a]{{= x{n} > 0}}\n\n", n - 1);
        let essay = format!("```quod\nx0 = 0\n```\n\n{}", String::from_iter((1..=count).map(link)));
        let page = String::from_utf8(Book::of(essay).site()["a/index.html"].clone()).unwrap();
        assert_eq!(page.matches("<div id=\"quod-code-").count(), count + 1);
        page.len()
    };
    assert!(size(400) < 5 * size(100));
}

#[test]
fn what_a_page_shows_counts_against_its_memory() {
    for shown in ["{{ 'a' * 3_000_000 }}", &"{{ 'a' * 300_000 }}\n\n".repeat(10)] {
        let book = Book::of(shown);
        book.write("book.toml", "title = \"Test\"\n[limits]\nmemory = 40\n");
        assert!(book.expect(1, &["check"]).err.contains("`memory` limit"));
    }
}

#[test]
fn a_test_does_not_make_an_argued_theorem_look_worse() {
    let check = "```check\nall(n * n >= n for n in naturals(test_to=50))\n```\n";
    let book = Book::of(format!(
        "::: theorem\nA.\n\n{check}\n::: proof\nSo.\n:::\n:::\n\n::: lemma\nB.\n\n{check}:::\n"
    ));
    book.expect(0, &["build"]);
    let page = book.read("public/a/index.html");
    assert_eq!(page.matches("Argued in prose, and tested: n from 0 to 50.").count(), 1);
    assert_eq!(page.matches("Tested, not proved: n from 0 to 50.").count(), 1);
}
