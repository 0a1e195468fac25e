use crate::support::Book;

fn book_in(language: &str, essay: &str) -> Book {
    let book = Book::of(essay);
    book.write("book.toml", format!("title = \"Test\"\nlanguage = \"{language}\"\n"));
    book
}

fn column(book: &Book, list: &str, key: &str) -> Vec<String> {
    let report = book.report(&[]);
    let entries = report[list].as_array().unwrap().iter();
    entries.map(|entry| entry[key].as_str().unwrap().to_string()).collect()
}

#[test]
fn numerals_are_read_in_the_language_of_the_book() {
    let cases = [
        ("de", "[1,618]{= phi} [3,14]{= pi} [1.024]{= 1024} [1.234,5 %]{= 12.345}", "verified"),
        ("de", r"$\checked{3{,}14}{pi}$ [3.14]{= pi} [1,61…]{= phi} [(3,5)]{= (3, 5)}", "verified"),
        ("de-AT", "[1,5; 2,5]{= [1.5, 2.5]} [1,41…, 1,73…]{= [sqrt(2), sqrt(3)]}", "verified"),
        (
            "de",
            r"[1,618]{= 1618} [1.618]{= phi} [1,5]{= [1, 5]} $\checked{1{,}024}{1024}$",
            "refuted",
        ),
        ("de", "[1,234.5]{= 1234.5} [2 billion]{= 2e9}", "unknown"),
        ("fr", "[1 234,5]{= 1234.5} [1.618]{= phi}", "verified"),
        ("de-CH", "[1'234.5]{= 1234.5} [1.618]{= phi}", "verified"),
        ("es-MX", "[1,618]{= 1618} [1.618]{= phi}", "verified"),
    ];
    for (language, essay, verdict) in cases {
        let verdicts = column(&book_in(language, essay), "claims", "verdict");
        assert!(verdicts.len() > 1, "{essay}");
        assert!(verdicts.iter().all(|each| each == verdict), "{essay}: {verdicts:?}");
    }
}

#[test]
fn fills_tables_fixes_and_loose_numbers_follow_the_language() {
    let essay = "A {{ 1234.5:,.2f }} B {{ pi }} C {{ 'v1.5' }} D $\\val{phi:.3f}$ E 2,5 \
        [1,619]{= phi} [1.025]{= 1024}\n\n```quod\ntable([(0.125,)], columns=['x'], formats='.3f')\n```\n";
    let book = book_in("de", essay);
    book.expect(0, &["check", "--fix"]);
    assert!(book.read("content/a.md").contains("[1,618]{= phi} [1.024]{= 1024}"));
    assert_eq!(column(&book, "loose_numbers", "text"), ["2,5"]);
    let page = String::from_utf8(book.site()["a/index.html"].clone()).unwrap();
    for wanted in ["A 1.234,50 B 3,14159… C v1.5", "1{,}618", ">0,125<"] {
        assert!(page.contains(wanted), "{wanted}");
    }
    book_in("de", "{{ 3 }},{{ 5 }}").expect(1, &["check"]);
    for language in ["fr", "de-CH"] {
        book_in(language, "$\\val{1234.5:,.2f}$").expect(0, &["build", "--strict"]);
    }
}

/// Each kind of member, as code and as typed. Trying every pair would run out of steps.
#[test]
fn the_cost_of_a_typed_set_grows_with_its_size() {
    type Typing = fn(u32) -> String;
    let kinds: [(&str, Typing); 6] = [
        ("n", |n| n.to_string()),
        ("n + 1/3", |n| format!("{n}.33")),
        ("n + 2/3", |n| format!("{n}.66…")),
        ("(n % 40, n // 40)", |n| format!("({}, {})", n % 40, n / 40)),
        ("frozenset({n, -1})", |n| format!("{{{n}, -1}}")),
        ("f'w{n}'", |n| format!("w{n}")),
    ];
    let mut order: Vec<u32> = (0..2000).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    for (member, typing) in kinds {
        let typed = Vec::from_iter(order.iter().map(|n| typing(*n))).join(", ");
        let span = |from| {
            format!("[{typed}]{{= {{{member} for n in range({from}, {from} + 2000)}} }}\n\n")
        };
        let book = Book::of(span(0) + &span(1));
        book.write("book.toml", "title = \"Test\"\n[limits]\nsteps = 8000000\n");
        assert_eq!(column(&book, "claims", "verdict"), ["verified", "refuted"], "{member}");
    }
}
