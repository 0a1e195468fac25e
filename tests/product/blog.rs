//! A blog that has come from another tool, and a book in another language.

use crate::support::Book;

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn nothing_of_a_draft_is_in_the_site() {
    let book = Book::of("---\ntags: [shared]\n---\nWords.");
    let place =
        "title: Secret\ntags: [shared, secret]\naliases: [/secret-was/]\nslug: secret\nmenu: true";
    book.write("content/b.md", format!("---\n{place}\ndraft: true\n---\n"))
        .write(
            "content/c/index.md",
            format!("---\n{place}\npublished: false\n---\n![](secret.png)"),
        )
        .write("content/c/secret.png", "")
        .write("content/d/_index.md", format!("---\n{place}\ndraft: true\n---\n"))
        .write("content/_drafts/e.md", format!("---\n{place}\n---\n"));
    let site = book.site();
    assert!(site.contains_key("tags/shared/index.html"));
    for (path, bytes) in &site {
        let whole = format!("{path} {}", String::from_utf8_lossy(bytes));
        assert!(!whole.to_lowercase().contains("secret"), "{path}");
    }
}

#[test]
fn a_slip_in_the_settings_is_told_at_its_line() {
    for (path, written, severity, message) in [
        ("book.toml", "[macros]\nx = \"a \\times b\"", "error", "single quotes"),
        ("book.toml", "[macros]\nx = \"\\neq\"", "error", "single quotes"),
        ("book.toml", "[macros]\nx = \"\\alpha\"", "error", "single quotes"),
        ("book.toml", "\nmacros = \"\\\\def\\\\x{\\theta}\"", "error", "single quotes"),
        ("book.toml", "\nbase_url = 'example.org/a'", "error", "https://example.org/a"),
        ("book.toml", "[labels]\ntheorm = 'Satz'", "error", "theorem"),
        ("templates/labels.toml", "\ntheorem = 3", "error", "a string"),
        ("content/a.md", "---\ntitle: Game #3\n---", "warning", "starts a comment"),
        ("content/a.md", "---\ndescription: #1 of all\n---", "warning", "starts a comment"),
    ] {
        let report = Book::of("Words.").write(path, written).report(&[]);
        let [fault] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report}") };
        assert!(fault["file"] == path && fault["line"] == 2, "{fault}");
        assert!(fault["severity"] == severity && fault.to_string().contains(message), "{fault}");
    }
    let book = Book::of("---\ntitle: 'Game #one' # why\ndescription: C# # why\n---\n$\\x$");
    book.write("book.toml", "macros = \"\\\\def\\\\x{\\\\times}\\n\\\\def\\\\y{}\"");
    book.expect(0, &["check", "--strict"]);
    assert!(book.expect(2, &["build", "--base-url", "example.org"]).err.contains("https://"));
}

#[test]
fn a_date_under_extra_prints_as_a_date() {
    let book = Book::of("Words.");
    book.write("book.toml", "[extra]\nsince = 2020-01-31\nall = [{ at = 1999-12-31 }]");
    book.write("templates/page.html", "{{ site.extra.since }} {{ site.extra.all[0].at }}");
    assert_eq!(text(&book.site()["a/index.html"]), "2020-01-31 1999-12-31");
}

const STATEMENTS: &str = "::: {.theorem #t}\nX\n\n```check\n1 < 2\n```\n:::\n\n::: {.proof}\nY\n:::\n\n\
    > [!WARNING]\n> Z\n\n| a |\n|---|\n| {{ (1, 2) }} |\n\n: A\n\nVoir @t.\n";

#[test]
fn the_books_language_words_the_site_but_not_the_report() {
    let book = Book::of(STATEMENTS);
    let english = book.report(&[]);
    book.write("book.toml", "language = 'fr-CA'");
    assert_eq!(book.report(&[])["claims"], english["claims"]);
    let site = book.site();
    let page = text(&site["a/index.html"]);
    for words in [">Théorème 1</a>", "Démonstration", "Avertissement", "Tableau 1", ">Vérifié<"]
    {
        assert!(page.contains(words), "{words}");
    }
    assert!(page.contains("data-verdict=\"verified\"") && !page.contains("dir="));
    for (path, bytes) in site.iter().filter(|(path, _)| path.ends_with(".html")) {
        for word in ["Theorem", "Proof", "Verified", "Claims", "Search", "Kernel", " the "] {
            assert!(!text(bytes).contains(word), "{word} in {path}");
        }
    }
}

#[test]
fn a_book_overrules_its_theme_and_the_theme_the_table() {
    let book = Book::of(STATEMENTS);
    book.write("book.toml", "language = 'ar'\n[labels]\ntheorem = 'مبرهنة'\ntable = '<T>'")
        .write("templates/labels.toml", "theorem = 'No'\nproof.ar = 'برهان'\nown.en = 'Mine'")
        .write("templates/head.html", "<meta name=\"{{ labels.own }}\">");
    let site = book.site();
    let page = text(&site["a/index.html"]);
    for part in ["dir=\"rtl\"", "مبرهنة 1", "برهان", "\"Mine\"", "&lt;T&gt; 1", "<bdi>(1, 2)</bdi>"]
    {
        assert!(page.contains(part), "{part}");
    }
}
