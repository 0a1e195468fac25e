use super::*;

const WORKS: &str = include_str!("pandoc/works.bib");

/// The first paragraph, with no links and with each formula as its text.
fn paragraph(markdown: &str) -> String {
    let site = Fixture::new(&[("content/a.md", markdown), ("works.bib", WORKS)]).site();
    let prose = between(file(&site, "a/index.html"), "class=\"prose\">", "</article>")[0];
    let mut html = between(prose, "<p>", "</p>")[0].to_owned();
    while let Some((start, end)) = html.find("<math").zip(html.find("</math>")) {
        html.replace_range(start..end, "");
        html = html.replacen("</math>", "", 1);
    }
    let pieces = html.split_inclusive('>').map(|piece| match piece.rsplit_once('<') {
        Some((text, tag))
            if ["a ", "a>", "span"].iter().any(|t| tag.trim_start_matches('/').starts_with(t)) =>
        {
            text
        }
        _ => piece,
    });
    pieces.collect()
}

/// Under each line of `answers.txt` stands what Pandoc 2.17 makes of it, without its spans:
/// `pandoc -f markdown-example_lists --citeproc --csl style.csl --bibliography works.bib`.
#[test]
fn citations_read_as_in_pandoc() {
    for pair in include_str!("pandoc/answers.txt").trim().split("\n\n") {
        let (markdown, answer) = pair.split_once('\n').unwrap();
        assert_eq!(paragraph(markdown), answer, "{markdown}");
    }
}

#[test]
fn a_label_has_no_locator() {
    let text = "@t [@k], @t [sic], [@t, part *b*], @k [$\\ref{t}$], @k [a link](/)\n\n";
    assert_eq!(
        paragraph(&(text.to_owned() + &statement(".theorem #t", ""))),
        "Theorem 1 (Quill 2001), Theorem 1 [sic], Theorem 1, part <em>b</em>, Quill (2001, 1), \
         Quill (2001) a link"
    );
}

#[test]
fn a_formula_in_a_locator_has_the_pages_macros_and_its_faults_their_places() {
    assert_eq!(paragraph("---\nmacros: \\def\\two{2}\n---\n[@k, $\\two$]"), "(Quill 2001, 2)");
    let faults = Fixture::new(&[("content/a.md", "[@k, $\\no$]"), ("works.bib", WORKS)]).faults();
    assert!(faults.len() == 1 && faults[0].starts_with("content/a.md:1:7:"), "{faults:?}");
}

#[test]
fn a_reference_needs_no_space_in_chinese() {
    let text = "由@eq-z可知。\n\n$$x=0$$ {#eq-z}";
    assert_eq!(paragraph(text), "由Equation (1)可知。");
    assert_has(&faults("见@nosuch。").concat(), &["no label or citation `nosuch`"]);
}

#[test]
fn a_caption_may_cite_but_a_mere_description_is_text() {
    let book = |text| Fixture::new(&[("content/a.md", text), ("works.bib", WORKS)]);
    let site = book("![From [@k]](/icon.svg){#f}\n\n![By @someone](/icon.svg)").site();
    let html = file(&site, "a/index.html");
    assert_has(between(html, "<figcaption>", "</figcaption>")[0], &["From (<a", "Quill 2001</a>)"]);
    assert_has(html, &["alt=\"By @someone\"", "id=\"ref-k\""]);
    assert_eq!(book("![From [@nosuch], see @nolabel](/icon.svg){#f}").faults().len(), 2);
}
