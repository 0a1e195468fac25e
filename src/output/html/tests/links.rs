use super::*;

const WORKS: &str = r#"
@article{w07, author = {Wythoff, W. A.}, title = {A modification of the game of {Nim}},
  journal = {Nieuw Archief voor Wiskunde}, volume = 7, pages = {199--202}, year = 1907}
@book{one, author = {M{\"u}ller, A. and van Dam, B.}, title = {On $x^2$ & <y>}, year = 2001, publisher = {P}}
@misc{two, author = {M{\"u}ller, A. and van Dam, B.}, title = {Why?}, date = {2001-05}, eprint = {1234.5}, doi = {10.1/a}}
@misc{uncited, title = {Never}}
"#;

#[test]
fn a_link_may_name_the_source_or_the_address() {
    let links = [
        ("../b.md#part", "../../b/#part"),
        ("../b", "../../b/"),
        ("../../b/", "../../b/"),
        ("/b/index.html?x=1", "../../b/?x=1"),
        ("../b.html", "../../b/"),
        ("/", "../../"),
        ("/ledger/", "../../ledger/"),
        ("/claims.json", "../../claims.json"),
        ("<Été 1.MD>", "../../sub/%C3%89t%C3%A9%201/"),
        ("%C3%89t%C3%A9%201.MD#raw", "../../sub/%C3%89t%C3%A9%201/#raw"),
        ("paper.pdf#page=3", "../../sub/paper.pdf#page=3"),
        ("/logo.png", "../../logo.png"),
        ("../../static/logo.png", "../../logo.png"),
        ("a.md", "./"),
        ("index.html", "./"),
        ("https://example.org/?a&b", "https://example.org/?a&amp;b"),
    ];
    let text: String = links.iter().map(|(written, _)| format!("[x]({written})\n")).collect();
    let site = Fixture::new(&[
        (
            "content/sub/a.md",
            &format!("{text}\n<img\n  alt=x src='x.png'> <!-- <a href=\"no\"> -->"),
        ),
        ("content/b.md", "## Part"),
        ("content/sub/Été 1.MD", "<a id=\"raw\"></a>"),
        ("content/sub/paper.pdf", ""),
        ("content/sub/x.png", ""),
        ("content/sub/private.csv", ""),
        ("static/logo.png", ""),
    ])
    .site();
    let prose = between(file(&site, "sub/a/index.html"), "class=\"prose\"", "<!--")[0];
    assert_eq!(between(prose, "href=\"", "\""), links.map(|(_, url)| url));
    assert_has(prose, &["src='../../sub/x.png'"]);
    assert!(site.used_files.keys().eq(["logo.png", "sub/paper.pdf", "sub/x.png"]));
    assert_eq!(site.used_files["sub/x.png"], "content/sub/x.png");
}

const BROKEN: &str = "See @lemma-on.\n[page](bb.md)\n[anchor](b.md#prat)\n![image](no.png)\n\
    [@nobody]\n[here](#nowhere)\n[out](../../../etc/passwd)\n<a href=\"gone.html\">x</a>\n\n\
    # Again {#lemma-one}\n";

#[test]
fn every_broken_thing_is_reported_in_one_run() {
    let other = "## Part\n\n".to_owned() + &statement(".lemma #lemma-one", "");
    insta::assert_snapshot!(
        Fixture::new(&[("content/a.md", BROKEN), ("content/b.md", &other)]).faults().join("\n")
    );
}

#[test]
fn a_lone_file_is_not_blamed_for_what_cannot_be_known() {
    let mut book = Fixture::new(&[("post.md", BROKEN)]);
    book.settings.lone_file = true;
    insta::assert_snapshot!(book.faults().join("\n"));
}

#[test]
fn statements_share_a_counter_and_figures_have_their_own() {
    let first = "# First\n\n".to_owned()
        + &statement(".lemma #l", "")
        + &statement(".proof", "")
        + &statement(".theorem #t", "")
        + "```quod\npicture\n```\n\n```quod {#f}\npicture\n```\n\n```quod {#tbl}\ntable\n```\n\n\
           ![A cat](/icon.svg){#cat}\n\n| a |\n|---|\n| b |\n\n: Typed *by* hand {#typed}\n\n\
           ## Last part\n\n@l, @t, @f, @tbl, @cat, @typed, [@t], @last-part";
    let site = Fixture::new(&[("content/a.md", &first), ("content/b.md", "@t")]).site();
    let html = file(&site, "a/index.html");
    let names = between(html, "<a class=\"ref\"", "</a>").into_iter();
    let names: Vec<_> = names.map(|link| link.split_once('>').unwrap().1).collect();
    let expected =
        "Lemma 1, Theorem 2, Figure 1, Table 1, Figure 2, Table 2, Theorem 2, “Last part”";
    assert_eq!(names.join(", "), expected);
    assert_has(
        html,
        &["<b>Table 2.</b> Typed <em>by</em> hand</figcaption>", "<b>Figure 2.</b> A cat<"],
    );
    assert_has(file(&site, "b/index.html"), &["href=\"../a/#t\">Theorem 2 of “First”</a>"]);
}

#[test]
fn made_up_anchors_give_way_to_labels_and_are_local() {
    let text = "## Sum\n\n## Sum\n\n$$x \\label{sum}$$";
    let site = Fixture::new(&[("content/a.md", text), ("content/b.md", "## Sum")]).site();
    assert_eq!(between(file(&site, "a/index.html"), "<h2 id=\"", "\""), ["sum-1", "sum-2"]);
}

#[test]
fn citations_and_their_list() {
    let text = "As @w07 says [see @one, p. 3; @two].";
    let site = Fixture::new(&[("content/a.md", text), ("refs.bib", WORKS)]).site();
    let html = between(file(&site, "a/index.html"), "class=\"prose\">", "</article>")[0];
    let (start, rest) = html.split_once("<span class=\"katex\">").unwrap();
    insta::assert_snapshot!(format!("{start}[formula]{}", rest.rsplit_once("</span>").unwrap().1));
}
