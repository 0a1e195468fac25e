use super::*;
use crate::essay::Label;

fn blog(pages: &[(&str, &str)]) -> Fixture {
    let mut book = Fixture::new(&[]);
    for (path, front) in pages {
        book.write(&format!("content/{path}"), &format!("---\n{front}\n---\nWords."));
    }
    book
}

/// The site's pages, but for those that every site has.
fn pages(site: &Rendered) -> Vec<&str> {
    let usual = ["404.html", "index.html", "ledger/index.html", "search/index.html"];
    let paths = site.files.keys().map(String::as_str);
    paths.filter(|path| path.contains(".htm") && !usual.contains(path)).collect()
}

#[test]
fn front_matter_chooses_the_address() {
    for (path, front, expected) in [
        ("posts/a.md", "slug: Été 1", "posts/Été 1/index.html"),
        ("posts/a/index.md", "slug: 2048", "posts/2048/index.html"),
        ("posts/a.md", "slug: b\npermalink: /c/d", "c/d/index.html"),
        ("posts/a.md", "url: /caf%C3%A9/index.html", "café/index.html"),
        ("posts/a.md", "url: https://example.org/", "posts/a/index.html"),
        ("posts/_index.md", "title: Posts", "posts/index.html"),
        ("2020-01-31-a.md", "title: A", "2020-01-31-a/index.html"),
        (
            "_posts/2020-01-31-a.md",
            "permalink: /:categories/:year/:month/:day/:title.html",
            "2020/01/31/a.html",
        ),
        (
            "2020-01-31-a/index.md",
            "permalink: :categories/:year-:slug/\ncategories: X y",
            "x/y/2020-a/index.html",
        ),
    ] {
        assert_eq!(pages(&blog(&[(path, front)]).site()), [expected], "{front}");
    }
}

#[test]
fn the_books_permalink_is_for_dated_essays() {
    let mut book = blog(&[
        ("2020-01-31-a.md", "slug: b"),
        ("c.md", "title: C"),
        ("d.md", "date: 2021-01-01\nmenu: true"),
    ]);
    book.settings.permalink =
        Some(Label { name: "/:year/:title/".into(), span: book.settings.config });
    assert_eq!(pages(&book.site()), ["2020/b/index.html", "c/index.html", "d/index.html"]);
}

#[test]
fn a_file_name_gives_the_date_that_front_matter_does_not() {
    let names = ["2020-01-31-a.md", "2020-02-30-b.md", "2020-03-01_c/index.md", "2020-04-011.md"];
    let mut book = blog(&names.map(|name| (name, "toc: false")));
    book.write("content/2020-05-01-d.md", "---\ndate: 1999-01-01\n---");
    let site = book.site();
    let front = file(&site, "index.html");
    assert_eq!(between(front, "datetime=\"", "\""), ["2020-03-01", "2020-01-31", "1999-01-01"]);
    assert_has(front, &["/\">a</a>", "/\">2020-02-30-b</a>"]);
}

#[test]
fn links_follow_a_page_that_has_moved() {
    let mut book = blog(&[("p/b.md", "permalink: /b.html\naliases: [/old/]\ntags: [t]")]);
    let links = "[x](../b.md) [x](../b) [x](/b.html) [x](/old) [x](/tags/t/) ![x](x.png)";
    book.write("content/p/a/index.md", &format!("---\nslug: z\n---\n{links}"));
    book.write("content/p/a/x.png", "");
    let site = book.site();
    let prose = between(file(&site, "p/z/index.html"), "class=\"prose\"", "</div>")[0];
    let mut expected = vec!["../../b.html"; 4];
    expected.push("../../tags/t/");
    assert_eq!(between(prose, "href=\"", "\""), expected);
    assert_has(prose, &["src=\"../../p/a/x.png\""]);
    assert_has(file(&site, "b.html"), &["href=\"./theme.css\""]);
}

#[test]
fn a_former_address_redirects() {
    let front = "aliases: [/x/y.html, old, ../up/, a, old/]\nredirect_from: jekyll";
    let mut book = blog(&[("p/a.md", front)]);
    book.settings.base_url = Some("https://example.org/sub".into());
    let site = book.site();
    let expected =
        ["jekyll/index.html", "p/a/index.html", "p/old/index.html", "up/index.html", "x/y.html"];
    assert_eq!(pages(&site), expected);
    assert_has(
        file(&site, "x/y.html"),
        &["0; url=../p/a/\"", "canonical\" href=\"https://example.org/sub/p/a/\""],
    );
    assert_eq!(between(file(&site, "sitemap.xml"), "/sub/", "<"), ["", "p/a/", "ledger/"]);
}

#[test]
fn a_tag_lists_its_pages_and_they_link_to_it() {
    let site = blog(&[
        ("a.md", "tags: [Game Theory, game-theory, C++, 'C#', '<b>']"),
        ("b.md", "tags: game theory, 2048\norder: 1"),
        ("2020-01-01-c.md", "tags: x y"),
    ])
    .site();
    let tags = ["2048", "b", "c%2B%2B", "c-sharp", "game-theory", "x", "y"];
    assert_eq!(between(file(&site, "tags/index.html"), "href=\"../tags/", "/"), tags);
    let list = file(&site, "tags/game-theory/index.html");
    assert_eq!(between(list, "<h2><a href=\"../../", "/"), ["b", "a"]);
    let links = between(file(&site, "a/index.html"), "rel=\"tag\" href=\"../tags/", "</a>");
    assert_eq!(
        links,
        ["game-theory/\">Game Theory", "c%2B%2B/\">C++", "c-sharp/\">C#", "b/\">&lt;b&gt;"]
    );
    assert_has(file(&site, "feed.xml"), &["<category term=\"&lt;b&gt;\"/>"]);
    let own = blog(&[("a.md", "tags: [x]"), ("tags.md", "title: Mine")]).site();
    assert_has(file(&own, "tags/index.html"), &["<h1>Mine"]);
}

#[test]
fn a_page_in_the_menu_or_over_a_section_is_outside_the_reading_order() {
    let site = blog(&[
        ("a.md", "menu: false"),
        ("about.md", "title: About\nmenu: true"),
        ("p/_index.md", "title: Posts\nmenu: main\nweight: 1"),
        ("p/b.md", "title: B"),
    ])
    .site();
    for path in ["a/index.html", "index.html", "ledger/index.html"] {
        let menu = between(file(&site, path), "<nav", "</nav>")[0];
        assert_eq!(between(menu, "/\">", "<"), ["Posts", "About", "Claims", "Search"]);
    }
    assert_eq!(between(file(&site, "index.html"), "<h2><a href=\"./", "\""), ["a/", "p/b/"]);
    assert_eq!(between(file(&site, "p/index.html"), "<h2><a href=\"../", "\""), ["p/b/"]);
    assert_has(file(&site, "a/index.html"), &["rel=\"next\" href=\"../p/b/\""]);
    assert!(
        !file(&site, "feed.xml").contains("About") && file(&site, "search.json").contains("About")
    );
}

#[test]
fn a_bad_address_is_an_error_at_its_line() {
    for (front, message) in [
        ("slug: ../../x", "leads out of the site"),
        ("permalink: /a/%2e%2e/%2E%2E/x", "leads out of the site"),
        ("permalink: https://example.org/x", "leads out of the site"),
        ("aliases: [//example.org]", "leads out of the site"),
        ("redirect_from: ../x", "leads out of the site"),
        ("aliases: ['..\\x']", "cannot hold"),
        ("aliases: ['/?p=1']", "cannot hold `?`"),
        ("permalink: /.git/x", "hidden file"),
        ("permalink: /index.html/x", "for a folder"),
        ("permalink: /:year/", "needs the page's `date`"),
        ("permalink: /:week/", "does not know `:week`"),
        ("tags: ['../x']", "cannot name a page"),
        ("tags: ['?']", "cannot name a page"),
        ("tags: [own]", "`content/tags/own.md` is in its way"),
        ("slug: b", "`content/b.md` is in its way"),
        ("permalink: /c.html/x", "`content/c.md` is in its way"),
        ("permalink: /404.html", "the site's file `404.html` is in its way"),
        ("aliases: [/b/index.html]", "`content/b.md` is in its way"),
        ("aliases: [/was]", "is in its way"),
        ("aliases: [/theme.css]", "the site's file `theme.css` is in its way"),
        ("aliases: [/]", "a page that quod makes"),
        ("aliases: [/ledger/]", "a page that quod makes"),
        ("aliases: [/tags/t]", "a page that quod makes"),
        ("aliases: [/B/]", "warning: `B/` is left out"),
    ] {
        let others =
            [("b.md", "aliases: was"), ("c.md", "url: /c.html"), ("tags/own.md", "tags: t")];
        let faults = blog(&[&others[..], &[("z.md", front)]].concat()).faults();
        assert!(
            faults.len() == 1 && faults[0].starts_with("content/z.md:2:"),
            "{front}: {faults:?}"
        );
        assert_has(&faults[0], &[message]);
    }
}

#[test]
fn a_picture_for_link_previews_has_a_whole_url() {
    for (image, url) in [
        ("a.png", "https://example.org/sub/a.png"),
        ("{path: /a.png}", "https://example.org/sub/a.png"),
        ("https://cdn.example.org/a.png", "https://cdn.example.org/a.png"),
    ] {
        let mut book = blog(&[("a.md", &format!("image: {image}"))]);
        book.settings.base_url = Some("https://example.org/sub".into());
        assert_eq!(
            between(file(&book.site(), "a/index.html"), "og:image\" content=\"", "\""),
            [url]
        );
    }
}
