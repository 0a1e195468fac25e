//! `quod export`. That pdflatex and Hugo take what it writes is for `tests/export/run` to show.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::{Book, repository, tree};

const MARKUPS: [&str; 2] = ["markdown", "latex"];

fn export(book: &Book, path: &str, to: &str) -> BTreeMap<String, Vec<u8>> {
    book.expect(0, &["export", path, "--to", to, "--out", to]);
    tree(&book.path(to))
}

fn exported(essay: &str, to: &str) -> String {
    let book = Book::of(essay);
    export(&book, ".", to);
    book.read(if to == "latex" { "latex/a.tex" } else { "markdown/a.md" })
}

/// The text of each file that `is_shown`, and the names of the rest.
fn every_form(to: &str, is_shown: fn(&str) -> bool) -> String {
    let book = Book::empty();
    for (path, bytes) in tree(&repository().join("tests/export/book")) {
        book.write(&path, bytes);
    }
    let listing = export(&book, ".", to).into_iter().map(|(path, bytes)| match is_shown(&path) {
        true => format!("==== {path}\n{}", String::from_utf8(bytes).unwrap()),
        false => format!("==== {path}\n"),
    });
    listing.collect()
}

#[test]
fn every_form_as_markdown() {
    let is_shown = |path: &str| path.ends_with(".md") || path.ends_with("picture.svg");
    insta::assert_snapshot!("markdown", every_form("markdown", is_shown));
}

#[test]
fn every_form_as_latex() {
    let is_shown = |path: &str| [".tex", ".bib", ".bbl"].iter().any(|end| path.ends_with(end));
    insta::assert_snapshot!("latex", every_form("latex", is_shown));
}

#[test]
fn nothing_is_written_or_changed_unless_the_book_holds() {
    for to in MARKUPS {
        let book = Book::of("It is [4]{= 2 + 2}, and 17 is loose.");
        let call = ["export", "--to", to, "--out", to];
        book.expect(1, &[&call[..], &["--strict"]].concat());
        assert!(!book.path(to).exists());
        let before = export(&book, ".", to);
        for essay in ["It is [5]{= 2 + 2}.", r"$\nonesuch$", "[a](b.md)", "{{ 1 / 0 }}"] {
            book.write("content/a.md", essay).expect(1, &call);
            assert_eq!(tree(&book.path(to)), before);
        }
    }
}

#[test]
fn nothing_of_the_authors_is_overwritten() {
    for (to, made) in MARKUPS.into_iter().zip(["b.md", "b.tex"]) {
        let book = Book::of("Words.");
        book.write("mine/notes.txt", "Mine.");
        for out in [".", "content", "content/out", "mine"] {
            book.expect(2, &["export", "--to", to, "--out", out]);
        }
        export(&book, ".", to);
        book.write(&format!("{to}/{made}"), "Mine.");
        assert_eq!(export(&book, ".", to)[made], b"Mine.");
        book.write("content/b.md", "More.").expect(2, &["export", "--to", to, "--out", to]);
        assert_eq!(book.read(&format!("{to}/{made}")), "Mine.");
    }
}

#[test]
fn what_is_private_stays_at_home() {
    let essay = "---\nnote: 'a %%swordfish%%'\n---\n\nA %%swordfish%% $x % swordfish\ny$ [@k].\n";
    for to in MARKUPS {
        let book = Book::of(essay);
        book.write("content/draft.md", "---\ndraft: true\n---\nswordfish")
            .write("content/data.csv", "swordfish")
            .write("a.bib", "@book{k, title={T}, annote={swordfish}} @book{swordfish, title={U}}");
        for (path, bytes) in export(&book, ".", to) {
            assert!(!String::from_utf8_lossy(&bytes).contains("swordfish"), "{path}");
        }
        let run = book.expect(2, &["export", "content/draft.md", "--to", to, "--out", "one"]);
        assert!(run.err.contains("is a draft") && !book.path("one").exists());
    }
}

#[test]
fn one_file_needs_its_book_only_if_it_refers_to_it() {
    let book = Book::of("By @b.");
    book.write("content/b.md", "# B\n\n::: {.definition #b}\nWords.\n:::\n");
    let files = export(&book, "content/a.md", "markdown");
    assert_eq!(Vec::from_iter(files.keys()), [".quod-site", "a.md"]);
    assert!(book.read("markdown/a.md").contains("By Definition 1 of “B”."));
    book.write("content/c.md", "[1]{= 2}");
    book.expect(1, &["export", "content/a.md", "--to", "latex", "--out", "latex"]);
    assert!(export(&book, "content/b.md", "latex").contains_key("b.tex"));
}

#[test]
fn a_file_in_no_book_takes_its_images_and_no_other_essay() {
    let book = Book::empty();
    book.write("post.md", "![A](img/a.png) [b](b.md) [c](.c.txt) [d](../d/)")
        .write("img/a.png", b"\x89PNG")
        .write("b.md", "")
        .write(".c.txt", "");
    let files = export(&book, "post.md", "markdown");
    assert_eq!(Vec::from_iter(files.keys()), [".quod-site", "img/a.png", "post.md"]);
    assert!(book.read("markdown/post.md").contains("[b](b.md) [c](.c.txt) [d](../d/)"));
    assert!(export(&book, "post.md", "latex").contains_key("post-figures/a.png"));
}

#[test]
fn another_tools_tags_go_back_to_it_and_are_never_lost_in_silence() {
    let post = "A {% include a_b.html x=\"*\" %} b.\n\n{{< youtube id >}}\n";
    let book = Book::empty();
    book.write("post.md", post);
    export(&book, "post.md", "markdown");
    assert_eq!(book.read("markdown/post.md"), format!("---\n---\n\n{post}"));
    let run = book.expect(0, &["export", "post.md", "--to", "latex", "--out", "latex"]);
    assert!(run.err.contains("post.md:1:3") && run.err.contains("post.md:3:1"), "{}", run.err);
    assert!(exported("`{{ a }}`", "markdown").contains("render_with_liquid: false"));
}

#[test]
fn a_verdict_says_no_more_than_was_shown() {
    let essay = "Here [all are small]{= all(n < 99 for n in naturals(test_to=9))}.";
    for to in MARKUPS {
        assert!(exported(essay, to).contains("(Tested, not proved"), "{to}");
        let book = Book::of(essay);
        book.expect(0, &["export", "--to", to, "--out", to, "--no-certify"]);
        let text = String::from_utf8(tree(&book.path(to)).into_values().flatten().collect());
        assert!(text.unwrap().contains("uncertified draft"), "{to}");
    }
}

#[test]
fn what_pdflatex_cannot_set_gets_a_located_message() {
    let book = Book::of("Fine: φ ō.\nNot 中.\n\n![A](a.svg)\n\n{{ '😀' }}\n\n<video></video>\n");
    book.write("content/a.svg", "<svg/>");
    let run = book.expect(0, &["export", "--to", "latex", "--out", "out"]);
    for place in ["a.md:2:5", "a.md:4:1", "a.md:6:5", "a.md:8:1"] {
        assert!(run.err.contains(place), "{place}\n{}", run.err);
    }
    assert!(run.out.contains("4 warnings"), "{}", run.out);
    book.write("content/a.pdf", "%PDF");
    assert!(export(&book, ".", "latex").contains_key("a-figures/a.pdf"));
    book.expect(1, &["export", "--to", "latex", "--out", "strict", "--strict"]);
}

#[test]
fn the_books_language_and_dialect_are_kept() {
    let book = Book::of("::: {.theorem}\n$x$\n\n```check\nTrue\n```\n:::\n");
    book.write("book.toml", "language = 'de'\ndialect = 'jekyll'\n");
    MARKUPS.iter().for_each(|to| drop(export(&book, ".", to)));
    assert!(book.read("markdown/a.md").contains("**Satz 1**"));
    assert!(book.read("markdown/a.md").contains("$$x$$"));
    assert!(book.read("latex/a.tex").contains("\\newtheorem{theorem}[statement]{Satz}"));
}

fn random_texts(count: usize) -> Vec<String> {
    let signs: Vec<_> = "\\*_`[]()<>&#!|~^${}@+-=:.\"'%;1 1aé".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let text =
        |_| String::from_iter((0..random.usize(1..7)).map(|_| signs[random.usize(..signs.len())]));
    let texts = (0..count).map(text).map(|text| text.trim().to_owned());
    texts.filter(|text| !text.is_empty()).collect()
}

/// Shows each text in `frame`, where `X` stands for it.
fn exported_texts(texts: &[String], frame: &str, to: &str) -> String {
    let fill = |place| frame.replace('X', &format!("{{{{ texts[{place}] }}}}")) + "\n\n";
    let list = serde_json::to_string(texts).unwrap();
    let fills = String::from_iter((0..texts.len()).map(fill));
    exported(&format!("~~~~~~~~quod\ntexts = {list}\n~~~~~~~~\n\n{fills}"), to)
}

#[test]
fn computed_text_stays_text_in_markdown() {
    let texts = random_texts(400);
    let options = Options::all() - Options::ENABLE_WIKILINKS;
    for (frame, reading, marks) in [
        ("X", "X", 0),
        ("a\nX", "aX", 0),
        ("XX", "XX", 0),
        ("*aX*.", "aX.", 1),
        ("X[X](https://example.org)X", "XXX", 1),
        ("| X |\n|---|", "X", 3),
    ] {
        let markdown = exported_texts(&texts, frame, "markdown");
        let mut read = String::new();
        let mut opened = 0;
        for event in Parser::new_ext(markdown.split_once("---\n\n").unwrap().1, options) {
            match event {
                // An apostrophe within a word is left for the other tool to curl.
                Event::Text(text) => read += &text.replace('’', "'"),
                Event::Start(Tag::Paragraph) | Event::End(_) | Event::SoftBreak => {}
                _ => opened += 1,
            }
        }
        let expected = String::from_iter(texts.iter().map(|text| reading.replace('X', text)));
        assert_eq!(read, expected, "{frame}");
        assert_eq!(opened, marks * texts.len(), "{frame}");
    }
}

#[test]
fn computed_text_stays_text_in_latex() {
    let texts = random_texts(400);
    let latex = exported_texts(&texts, "X", "latex");
    let mut body = latex.split_once("\\maketitle").unwrap().1.replace("\\end{document}", "");
    for name in ["backslash", "asciicircum", "asciitilde", "asciigrave", "quotesingle"] {
        body = body.replace(&format!("\\text{name}{{}}"), "?");
    }
    for sign in ["\\#", "\\$", "\\%", "\\&", "\\_", "\\{", "\\}"] {
        body = body.replace(sign, "?");
    }
    let body = body.replace("{}", "");
    assert!(!body.contains(['\\', '#', '$', '%', '&', '_', '{', '}', '^', '~', '`']), "{body}");
    let lengths = body.trim().split("\n\n").map(|text| text.chars().count());
    assert!(lengths.eq(texts.iter().map(|text| text.chars().count())));
}

#[test]
fn a_definition_list_stays_one() {
    let essay = "Nim\n$N$\n: A game.\n: A heap.\n\nMex\n\n: Least.\n\n  Of {{ 1 + 1 }}.";
    let markdown = exported(essay, "markdown");
    let list = "Nim, $N$\n:   A game.\n:   A heap.\n\nMex\n:   Least.\n\n    Of 2.";
    assert!(markdown.contains(list), "{markdown}");
    let latex = exported(essay, "latex");
    let item = "\\textbf{Mex}\\par\\nopagebreak\nLeast.\n\nOf 2.\n\\end{description}";
    assert!(latex.contains(item), "{latex}");
}

#[test]
fn an_embed_is_found_by_its_name() {
    let picture =
        std::fs::read(repository().join("tests/export/book/content/two tones.png")).unwrap();
    let book = Book::of("![[far away.png]]");
    book.write("content/files/deep/far away.png", &picture);
    for to in MARKUPS {
        assert!(export(&book, ".", to).values().any(|bytes| *bytes == picture), "{to}");
    }
}

#[test]
fn markdown_inside_html_keeps_its_styles_and_links() {
    let markdown = exported("<p markdown=1>**a** `<b>` [*c*](https://d.org/?e&f)</p>", "markdown");
    let html = "<strong>a</strong> <code>&#60;b&#62;</code> <a href=\"https://d.org/?e&#38;f\"><em>c</em></a>";
    assert!(markdown.contains(html), "{markdown}");
}

#[test]
fn bibtex_gets_whole_names_and_plain_addresses() {
    let book = Book::of("[@k]");
    let entry = r"@book{k, title={T}, doi={10.1/a\_b{\_}c},
        author={Erd\H os, P. and Mart\'\i n, A. and C. Gau\ss and Wac\l aw, B.}}";
    export(book.write("works.bib", entry), ".", "latex");
    let written = book.read("latex/a.bib");
    let names = r"{Erd\H{o}s, P. and Mart\'\i{}n, A. and C. Gau\ss and Wac\l{}aw, B.}";
    assert!(written.contains(names) && written.contains("{10.1/a_b_c}"), "{written}");
}
