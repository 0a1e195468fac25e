use crate::support::Book;

/// The panel of the page's last claim.
fn last_panel(book: &Book) -> String {
    let page = String::from_utf8(book.site()["a/index.html"].clone()).unwrap();
    let panel = page.rsplit("class=\"evidence ").next().unwrap();
    panel.split("</dl>").next().unwrap().to_owned()
}

/// The details under one term of that panel, less their tags.
fn row(book: &Book, term: &str) -> Vec<String> {
    let panel = last_panel(book);
    let Some((_, rest)) = panel.split_once(&format!("<dt>{term}</dt>")) else { return Vec::new() };
    let words = |html: &str| {
        String::from_iter(html.split('<').map(|piece| piece.rsplit('>').next().unwrap()))
    };
    rest.split("<dt>").next().unwrap().split_terminator("</dd>").map(words).collect()
}

#[test]
fn evidence_says_how_the_text_rounds_a_value() {
    for (claim, expected) in [
        ("[91.02%]{= 20579 / 22610}", "91.0172…% is rounded to 91.02%"),
        ("$\\checked{33\\%}{1 / 3}$", "33.33…% is rounded to 33%"),
        ("[-0.67]{= -2 / 3}", "-0.6666… is rounded to -0.67"),
        ("[0.1]{= 1 / 8}", "0.125 is rounded to 0.1"),
        ("[3.14…]{= pi}", "3.1415… is cut short to 3.14…"),
        ("[1.618]{= (1 + sqrt(5)) / 2}", "1.61803… is rounded to 1.618"),
        ("[2.9 million]{~ 2897559}", "2.897… million is rounded to 2.9 million"),
        ("[twelve hundred]{~ 1211}", "1211 is rounded to twelve hundred"),
        ("[0.5, 0.33]{= [1 / 2, 1 / 3]}", "0.3333… is rounded to 0.33"),
        ("[12.5%]{= 1 / 8}", ""),
        ("[1/3]{= 1 / 3}", ""),
        ("[1,024]{= 2 ** 10}", ""),
    ] {
        assert_eq!(row(&Book::of(claim), "In the text").concat(), expected, "{claim}");
    }
    let book = Book::of("[0,33]{= 1 / 3}");
    book.write("book.toml", "language = 'de'");
    assert!(last_panel(&book).contains("0,3333…"));
}

#[test]
fn evidence_covers_no_more_than_was_tried() {
    for (code, expected) in [
        ("all(n < 9 for n in range(9))", "9 cases of the statement above, with n from 0 to 8"),
        ("any(n > 2 for n in range(9))", "4 cases, up to that one, in a search of n from 0 to 8"),
        ("not all(n for n in range(9))", "1 case, up to that one, in a search of n from 0 to 8"),
        ("all(n for n in [1, 2])", "2 cases of the statement above"),
        ("1 < 2", ""),
    ] {
        assert_eq!(row(&Book::of(format!("[So]{{= {code}}}")), "Covered").concat(), expected);
    }
}

#[test]
fn a_run_of_tables_takes_one_line_and_a_cut_list_says_so() {
    let rests_on = |code: &str| {
        let setup = "g = fox_and_geese('ooo\\nooo')\n@cache\ndef wins(k): return g.wins(k)";
        row(&Book::of(format!("```quod\n{setup}\n```\n\n[So]{{= {code}}}")), "Rests on")
    };
    let fox = "the solution of Fox and Geese on 6 points, \
               for all 156 arrangements of a fox and 0 to 3 geese";
    assert_eq!(rests_on("all(g.wins(k) >= 0 for k in range(4))"), [fox]);
    assert_eq!(rests_on("wins(2) + wins(3) + wins(1) >= 0"), [fox]);
    assert_eq!(
        rests_on("all(wythoff.pairs(n) and gdwn(1, 2).pairs(40 - n) for n in range(1, 31))"),
        ["the first 30 losing pairs of Wythoff's game", "the first 39 losing pairs of (1,2)-GDWN"]
    );
    let many = rests_on("all(gdwn(1, q).pairs(1) for q in range(2, 30))");
    assert_eq!((many.len(), &*many[12]), (13, "others, too many to list"));
}

#[test]
fn each_certificate_says_what_it_settles_and_its_command_works() {
    let parts = [
        ("Proves", "all(n % 2 == n * 3 % 2 for n in naturals)", "true"),
        ("Disproves", "all(n != 9 for n in naturals)", "false"),
        ("Proves", "any(n + n == 8 for n in naturals)", "true"),
        ("Proves", "all(n * (n + 1) % 2 == 0 for n in naturals)", "true"),
    ];
    let [a, b, c, d] = parts.map(|(_, code, _)| code);
    let book = Book::of(format!("[So]{{= {a} and not {b} and {c} and {d}}}"));
    let listed = row(&book, "Certificates");
    assert_eq!(listed.len(), parts.len());
    for (words, (verb, code, answer)) in listed.iter().zip(parts) {
        assert!(words.starts_with(&format!("{verb}{code}")), "{words}");
        let file = words.split_once("quod verify ").unwrap().1;
        let out = book.expect(0, &["verify", &format!("public/proofs/{file}")]).out;
        assert!(out.contains(code) && out.contains(&format!("is {answer}")), "{out}");
    }
}

#[test]
fn links_into_the_ledger_find_the_key_and_the_essay_wherever_the_ledger_is() {
    let book = Book::of("[4]{= 4}");
    book.write("content/ledger.md", "Mine.").write("content/deep/é b.md", "[So]{= 1 < 2}");
    let site = book.site();
    let text = |path: &str| String::from_utf8(site[path].clone()).unwrap();
    let ledger = text("ledger_/index.html");
    let pages = site.keys().filter(|path| path.starts_with("a/") || path.starts_with("deep/"));
    let mut anchors = std::collections::BTreeSet::new();
    for page in pages.map(|path| text(path)) {
        let links = page.split("../ledger_/#").skip(1);
        anchors.extend(links.map(|link| link.split('"').next().unwrap().to_owned()));
    }
    assert_eq!(anchors.len(), 3, "{anchors:?}");
    for anchor in anchors {
        assert_eq!(ledger.matches(&format!(" id=\"{anchor}\"")).count(), 1, "{anchor}");
    }
}

#[test]
fn the_ledger_quotes_a_statement_without_its_proof() {
    let book = Book::of(":::: theorem\nStated.\n\n::: proof\nArgued.\n:::\n::::\n");
    book.site();
    assert!(book.read("public/ledger/index.html").contains("Theorem 1</a>. Stated. <small>"));
}

#[test]
fn search_reads_the_cells_of_a_computed_table() {
    let book = Book::of("```quod\ntable([('many', 6 ** 8)], formats=[None, ','])\n```");
    book.site();
    assert!(book.read("public/search.json").contains("many · 1,679,616"));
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
