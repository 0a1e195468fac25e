use crate::support::Book;

const ESSAY: &str = "---\ntitle: Café\n---\n\n```quod\nfrom rules import f\ndef g(n):\n    return f(n)\n```\n\n[−84]{= g(-42)}\n";

#[test]
fn files_as_people_save_them_give_the_same_site() {
    let saved: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let sites = saved.map(|save| {
        let book = Book::of(save(ESSAY));
        book.write("book.toml", save("title = 'Été'\n[check]\nnumbers = 'deny'\n"));
        book.write("content/lib/rules.quod", save("def f(n):\n\treturn 2 * n\n")).site()
    });
    assert!(sites.iter().all(|site| *site == sites[0]));
}

#[test]
fn odd_names_are_pages_and_litter_is_not() {
    let book = Book::of("Words.");
    for litter in
        ["a.md~", ".a.md.swp", "#a.md#", ".#a.md", "a.md.bak", "._a.md", "~$a.md", ".hidden/a.md"]
    {
        book.write(&format!("content/{litter}"), "[2]{= 1}");
    }
    book.write("content/Jeu d'été.MD", "[1]{= 1}");
    let report = book.report(&[]);
    assert_eq!(
        (&report["ok"], &report["claims"][0]["file"]),
        (&true.into(), &"content/Jeu d'été.MD".into())
    );
}

#[test]
fn an_ambiguous_form_is_named_with_its_line() {
    for (essay, cause) in
        [(&b"Fine.\n\ncaf\xe9"[..], "Latin-1"), ("Fine.\n\n{{ “a” }}".as_bytes(), "curly")]
    {
        let error = &Book::of(essay).report(&[])["diagnostics"][0];
        assert!(
            error["line"] == 3 && error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}

#[cfg(unix)]
#[test]
fn no_path_or_link_reaches_outside_the_book() {
    let outside = |book: &Book| {
        book.write("../outside/secret.md", "x = 'hidden'");
        let run = book.expect(1, &["build"]);
        assert!(run.err.contains("outside the book") && !run.err.contains("hidden"), "{}", run.err);
    };
    outside(&Book::of("{{ read_lines('../../outside/secret.md') }}"));
    let book = Book::of("");
    outside(book.write(
        "content/a.md",
        format!("{{{{ read_lines({:?}) }}}}", book.path("../outside/secret.md")),
    ));
    for link in [
        "content/b.md",
        "content/rules.quod",
        "content/data.txt",
        "static/x",
        "templates/page.html",
        "book.toml",
    ] {
        let book = Book::of("Words.");
        std::fs::remove_file(book.write(link, "").path(link)).unwrap();
        std::os::unix::fs::symlink(book.path("../outside/secret.md"), book.path(link)).unwrap();
        outside(&book);
    }
    let book = Book::of("Words.");
    std::os::unix::fs::symlink(book.path("../outside"), book.path("static")).unwrap();
    outside(&book);
}

#[test]
fn notebooks_are_essays_whose_cells_are_only_shown() {
    for name in ["b.qmd", "b.Rmd"] {
        let book = Book::of(format!("[Next]({name})"));
        let path = format!("content/{name}");
        book.write(&path, "```{r}\nstop()\n```\n\n[4]{= 2 + 2}");
        assert!(book.expect(0, &["build"]).err.contains("shown, and not run"));
        assert!(book.read("public/b/index.html").contains("stop"));
        assert!(book.read("public/a/index.html").contains("href=\"../b/\""));
        book.write(&path, "[5]{= 2 + 2}").expect(1, &["check", &path]);
    }
}

#[test]
fn the_book_sets_the_dialect() {
    let book = Book::of("The set $\\\\{a\\\\}$ of $$n$$ things.");
    let warnings = book.expect(0, &["build"]).err;
    assert!(warnings.contains("\"github\"") && warnings.contains("\"jekyll\""), "{warnings}");
    book.write("book.toml", "dialect = 'jekyll'").expect(0, &["build", "--strict"]);
    let page = book.read("public/a/index.html");
    assert!(page.contains(">\\{a\\}<") && !page.contains("katex-display"));
    assert!(
        book.write("book.toml", "dialect = 'jekyl'").expect(1, &["build"]).err.contains("`jekyll`")
    );
}

#[test]
fn wiki_links_find_a_name_anywhere() {
    let book = Book::of("[[odd squares#The proof|see]] ![[p 1.svg|30]] [[Nowhere]]");
    book.write("content/notes/Odd Squares.md", "# Odd\n\n## The proof");
    let warnings = book.write("content/files/p 1.svg", "<svg/>").expect(0, &["build"]).err;
    assert!(warnings.contains("no page `Nowhere`"), "{warnings}");
    let page = book.read("public/a/index.html");
    for part in
        ["Odd%20Squares/#the-proof\">see<", "src=\"../files/p%201.svg\"", "width:30px", "Nowhere"]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn another_tools_post_fails_only_for_its_claims() {
    let book = Book::empty();
    let post =
        "---\nlayout: post\n---\n{% include a.html %} $\\E x$, $\\E \\eqref{far}$, [b](#c).\n\n";
    let run =
        book.write("post.md", format!("{post}[4]{{= 2 + 2}}")).expect(0, &["check", "post.md"]);
    assert!(run.err.contains("`\\E`") && !run.err.contains("Liquid"), "{}", run.err);
    for claim in ["[5]{= 2 + 2}", "$$\\E 2 = 2$$ {.check}", "::: {.claim uses=far}\n:::"] {
        book.write("post.md", format!("{post}{claim}")).expect(1, &["check", "post.md"]);
    }
    book.write("post.md", "$\\E x$").expect(1, &["check", "post.md"]);
}
