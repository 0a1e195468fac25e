use super::*;

#[test]
fn a_whole_page() {
    let text = "---\ntitle: A *title*\ndescription: In short.\nauthor: An Author\ndate: 2020-02-03\n---\n\
        Text.[^a]\n\n## One\n\n- [x] done[^b]\n\n### Inner\n\n```rust\nlet s = \"<\"; // why\n```\n\n\
        ## Two\n\n```quod {.show .wide}\nplay\n```\n\n[^a]: Plain.\n[^b]: With a list:\n\n    - item\n";
    let mut book = Fixture::new(&[("content/a.md", text), ("content/b.md", "More words.")]);
    book.settings.base_url = Some("https://example.org/sub".into());
    let site = book.site();
    insta::assert_snapshot!("page", file(&site, "a/index.html"));
    insta::assert_snapshot!("front", between(file(&site, "index.html"), "<main", "</main>")[0]);
    let lists = ["feed.xml", "sitemap.xml", "search.json"].map(|path| file(&site, path));
    insta::assert_snapshot!("lists", lists.concat());
    assert!(site.files.contains_key("games/1.bin"));
}

#[test]
fn values_are_text_everywhere() {
    let text = "---\ntitle: '{{ hostile }}'\n---\n{{ hostile }} {{ 2305843009213693951 }} `{{ x }}`\n\n\
        ```quod\ntable\n```\n\n[it]{= hostile} {{ surd }}";
    let site = Fixture::new(&[("content/a.md", text)]).site();
    let html = file(&site, "a/index.html");
    assert_has(html, &["2305843009213693951", "<code>{{ x }}</code>", "<msqrt>"]);
    for (start, end) in [("<title>", " ·"), ("<h1>", "<"), ("<td>", "<")] {
        assert_eq!(between(html, start, end)[0], HOSTILE_ESCAPED);
    }
    // A heading and a caption may hold maths, and nothing else.
    let (before, after) = HOSTILE_ESCAPED.split_once("$x$").unwrap();
    for (start, end) in [("<th>", "</th>"), ("1.</b> ", "</figcaption>")] {
        let words = between(html, start, end)[0];
        assert!(
            words.starts_with(&format!("{before}<span class=\"katex\">")) && words.ends_with(after)
        );
    }
    for path in ["a/index.html", "index.html", "ledger/index.html", "feed.xml"] {
        assert!(!file(&site, path).contains("<b>*a*"), "{path}");
    }
    let index: serde_json::Value = serde_json::from_str(file(&site, "search.json")).unwrap();
    assert_eq!(index[0]["title"], HOSTILE);
}

#[test]
fn every_address_resolves_under_a_sub_path() {
    let mut book =
        Fixture::new(&[("content/x/a.md", "$x$ [1]{= proved}"), ("content/index.md", "Hello.")]);
    book.settings.base_url = Some("https://example.org/sub/".into());
    let site = book.site();
    let mut seen = 0;
    for path in site.files.keys().filter(|path| path.ends_with(".html") || path.ends_with(".css")) {
        let text = file(&site, path);
        let urls = [
            between(text, " href=\"", "\""),
            between(text, " src=\"", "\""),
            between(text, "url(", ")"),
        ];
        for url in urls.concat().into_iter().filter(|url| !url.starts_with(['#', '"'])) {
            let url = url.split('#').next().unwrap().trim_start_matches("https://example.org");
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let whole = url.strip_prefix("/sub/").map_or(format!("{folder}/{url}"), str::to_owned);
            assert!(!url.starts_with('/') || url.starts_with("/sub/"), "{url} in {path}");
            let mut parts = Vec::new();
            for part in whole.split('/').filter(|part| !["", "."].contains(part)) {
                if part == ".." { assert!(parts.pop().is_some()) } else { parts.push(part) }
            }
            parts.extend(url.ends_with('/').then_some("index.html"));
            let target = parts.join("/");
            assert!(site.files.contains_key(&target) || target == "claims.json", "{url} in {path}");
            seen += 1;
        }
    }
    assert!(seen > 80);
}

#[test]
fn an_empty_book_has_a_front_page() {
    assert_has(file(&Fixture::new(&[]).site(), "index.html"), &["<h1>Book</h1>"]);
}

#[test]
fn reading_order_is_by_order_then_newest_then_name() {
    let site = Fixture::new(&[
        ("content/a.md", ""),
        ("content/b.md", "---\ndate: 2001-01-01\n---"),
        ("content/c.md", "---\ndate: 2002-01-01\n---"),
        ("content/d.md", "---\norder: 10\n---"),
        ("content/e.md", "---\norder: 2\n---"),
    ])
    .site();
    assert_eq!(
        between(file(&site, "index.html"), "<h2><a href=\"./", "/"),
        ["e", "d", "c", "b", "a"]
    );
    assert_has(
        file(&site, "c/index.html"),
        &["rel=\"prev\" href=\"../d/\"", "rel=\"next\" href=\"../b/\""],
    );
}

#[test]
fn the_authors_page_wins_over_a_generated_one() {
    let site =
        Fixture::new(&[("content/ledger.md", "Mine."), ("content/search/index.md", "Also.")])
            .site();
    assert_has(file(&site, "ledger/index.html"), &["Mine.", "../ledger_/", "../search_/"]);
    assert_has(file(&site, "ledger_/index.html"), &["Ledger of claims"]);
    assert_has(file(&site, "search/index.html"), &["Also."]);
}

#[test]
fn two_things_at_one_path_are_an_error() {
    let cases: [&[&str]; 5] = [
        &["content/a.md", "content/a/index.md"],
        &["content/a.md", "content/a.MD"],
        &["content/a.md", "static/a/index.html"],
        &["content/feed.xml.md"],
        &["static/claims.json"],
    ];
    let faults = cases.map(|paths| {
        Fixture::new(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>()).faults()
    });
    insta::assert_snapshot!(faults.concat().join("\n"));
}

#[test]
fn the_theme_is_replaced_file_by_file() {
    let site = Fixture::new(&[
        ("content/a.md", "---\nextra:\n  mood: <calm>\n---\nText."),
        (
            "templates/page.html",
            "{% extends \"base.html\" %}{% block main %}{{ page.extra.mood }}{% endblock %}",
        ),
        ("static/theme.css", ""),
    ])
    .site();
    assert_has(file(&site, "a/index.html"), &["&lt;calm&gt;", "class=\"masthead\""]);
    assert!(!site.files.contains_key("theme.css") && site.files.contains_key("essay.css"));
    assert_eq!(site.used_files["theme.css"], "static/theme.css");
}

#[test]
fn template_errors_are_located_and_told_once() {
    let cases = [
        "\n{% if %}",
        "\n\n{{ page.titel }}",
        "{% extends \"gone.html\" %}",
        "\n{{ root | nosuch }}",
    ];
    let faults = cases.map(|text| {
        Fixture::new(&[("content/a.md", ""), ("content/b.md", ""), ("templates/page.html", text)])
            .faults()
    });
    insta::assert_snapshot!(faults.concat().join("\n"));
}

#[test]
fn an_essay_may_choose_its_cover() {
    let block = |class: &str, code: &str| format!("```quod {{{class}}}\n{code}\n```\n\n");
    let cover = block(".cover", "panels");
    let text = block("", "picture") + &cover + &block("", "picture");
    let site = Fixture::new(&[("content/a.md", &text)]).site();
    assert_eq!(between(file(&site, "index.html"), "<svg class=\"", "\""), ["panel"]);
    assert_has(file(&site, "a/index.html"), &["class=\"panels\" style=\"--columns:2\""]);
    assert_has(&faults(&cover.repeat(2)).concat(), &["a.md:5:", "already this essay's `.cover`"]);
    assert_has(&faults(&block(".cover", "table")).concat(), &["warning: this `.cover` has no"]);
}
