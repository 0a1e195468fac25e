use super::*;

#[test]
fn claims_and_their_panels() {
    let text = format!(
        "Geese win from [84]{{= 84}} places, and [it holds]{{= skipped}}.\n\n{}{}{}{}",
        statement(".lemma #a name=\"First\"", "tested"),
        statement(".theorem uses=a", "proved"),
        statement(".claim expect=refuted", "refuted"),
        statement(".conjecture", ""),
    );
    let site = Fixture::new(&[("content/a.md", &text)]).site();
    assert!(site.files.contains_key("proofs/1.proof"));
    insta::assert_snapshot!("essay", essay(&text));
    insta::assert_snapshot!(
        "ledger",
        between(file(&site, "ledger/index.html"), "<main", "</main>")[0]
    );
}

const EVERYWHERE: &str = r#"---
title: "[1]{= 1} title"
description: "[2]{= 2}"
toc: true
---
## Head [3]{= 3}

[outer [4]{= 4}]{= verified}, [a link [5]{= 5}](#top), [[linked](#top)]{= verified}.[^n] Again.[^n]
$\checked{6}{6}$, $\checked{7}{7} + \checked{8}{8}$ and [so $\checked{9}{9}$]{= tested}.

$$x = \checked{10}{10}$$

| [11]{= 11} |
|---|
| [12]{= 12}[^m] |

```quod {caption="[13]{= 13}"}
picture
```

::: {.proof name="[14]{= 14}"}
Done.

```check
verified
```
:::

[^n]: Note [15]{= 15}.
[^m]: Note [16]{= 16}.
"#;

#[test]
fn each_claim_has_one_mark_one_button_and_one_panel() {
    let book = Fixture::new(&[("content/a.md", EVERYWHERE), ("content/b.md", "Next.")]);
    let (site, claims) = (book.site(), book.pages[0].outcomes.len() - 1);
    let html = file(&site, "a/index.html");
    assert_eq!(claims, 20);
    assert_eq!(html.matches("data-verdict=").count(), claims);
    assert_eq!(html.matches(" popover ").count(), claims);
    assert_eq!(html.matches("popovertarget=").count(), 2 * claims);
    assert_eq!(file(&site, "ledger/index.html").matches("data-verdict=").count(), claims);
    for other in ["index.html", "b/index.html"] {
        assert!(!file(&site, other).contains("data-verdict"));
    }
    let ids = between(html, " id=\"", "\"");
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), ids.len());
    for wanted in [between(html, "popovertarget=\"", "\""), between(html, " for=\"", "\"")].concat()
    {
        assert!(ids.contains(&wanted), "{wanted}");
    }
}

#[test]
fn controls_never_nest_and_paragraphs_hold_no_blocks() {
    let html = essay(EVERYWHERE);
    for (start, end) in [("<a ", "</a>"), ("<label", "</label>"), ("<summary", "</summary>")] {
        for inside in
            html.match_indices(start).map(|(at, _)| html[at + 1..].split(end).next().unwrap())
        {
            assert!(["<a ", "<label", "<button", "<input"].iter().all(|tag| !inside.contains(tag)));
        }
    }
    for inside in between(&html, "<p>", "</p>") {
        assert!(["<div", "<p ", "<pre", "<dl"].iter().all(|tag| !inside.contains(tag)), "{inside}");
    }
}

#[test]
fn a_definition_is_printed_once_however_many_claims_use_it() {
    let html = essay(&"[so]{= verified} ".repeat(50));
    assert_eq!(html.matches("href=\"#quod-code-0\"").count(), 50);
    assert_eq!(html.matches("'body'").count(), 1);
}

#[test]
fn an_uncertified_build_says_so_on_every_page() {
    let mut book = Fixture::new(&[("content/a.md", "Text.")]);
    assert!(!file(&book.site(), "a/index.html").contains("uncertified"));
    book.settings.certified = false;
    let site = book.site();
    for page in ["index.html", "a/index.html", "ledger/index.html"] {
        assert_has(file(&site, page), &["The kernel was skipped"]);
    }
}

#[test]
fn weakness_spreads_through_uses_and_across_essays() {
    let first = "# First\n\n".to_owned()
        + &statement(".lemma #false expect=refuted", "refuted")
        + &statement(".lemma #tried", "tested")
        + &statement(".lemma #sound", "verified")
        + &statement(".theorem #middle uses=\"false sound\"", "verified");
    let second = statement(".corollary uses=middle", "verified")
        + &statement(".proof uses=tried", "")
        + &statement(".corollary uses=sound", "verified");
    let site = Fixture::new(&[("content/a.md", &first), ("content/b.md", &second)]).site();
    insta::assert_snapshot!(
        between(file(&site, "b/index.html"), "<p class=\"uses", "</p>").join("\n")
    );
    let caution = "Leans indirectly on Lemma 1 of “First”, which is refuted.";
    assert_has(file(&site, "ledger/index.html"), &[caution]);
}

#[test]
fn the_worst_support_is_named_at_the_end_of_a_long_chain() {
    let mut text = statement(".lemma #s0 expect=refuted", "refuted");
    text.extend((1..=300).map(|n| statement(&format!(".lemma #s{n} uses=s{}", n - 1), "")));
    let html = essay(&text);
    let last = between(&html, "<p class=\"uses", "</p>").pop().unwrap();
    assert_has(last, &["Lemma 1</a>, which is <strong>refuted", "other unproved statements"]);
}

#[test]
fn bad_uses_are_errors() {
    let first = statement(".lemma #a uses=b", "")
        + &statement(".lemma #selfish uses=selfish", "")
        + &statement(".lemma uses=\"selfis eq\"", "")
        + "$$x$$ {#eq}";
    let book = Fixture::new(&[
        ("content/a.md", &first),
        ("content/b.md", &statement(".lemma #b uses=a", "")),
    ]);
    insta::assert_snapshot!(book.faults().join("\n"));
}

#[test]
fn a_statement_with_no_check_says_how_it_is_argued() {
    let lemmas = statement(".lemma #a", "proved")
        + &statement(".lemma #b", "proved")
        + &statement(".lemma #c", "tested");
    let proof = statement(".proof", "");
    let cases = [
        (
            statement(".theorem uses=\"a b\"", "") + &proof,
            "Argued in prose from Lemma 1 and Lemma 2 (each proved).",
        ),
        (
            statement(".theorem", "") + &statement(".proof uses=a", ""),
            "Argued in prose from Lemma 1 (proved).",
        ),
        (
            format!(":::: {{.theorem uses=c}}\nWords.\n\n{proof}::::\n"),
            "Argued in prose. Leans on Lemma 3, which is only tested.",
        ),
        (statement(".corollary uses=a", ""), "Drawn, by an unchecked step, from Lemma 1 (proved)."),
        (statement(".conjecture uses=a", ""), ""),
        (statement(".theorem", "") + "Words.\n\n" + &proof, ""),
    ];
    for (text, remark) in cases {
        let site = Fixture::new(&[("content/a.md", &(lemmas.clone() + &text))]).site();
        let line = between(file(&site, "ledger/index.html"), "verdict=\"unchecked\"", "</li>")[0];
        assert_eq!(between(line, "<small>", "</small>").concat(), remark);
        let page = file(&site, "a/index.html");
        assert_has(page, &[">Unchecked</button>"]);
        assert_eq!(page.contains("Cited, conjectured"), remark.is_empty(), "{text}");
    }
    assert!(!essay(&(statement(".theorem", "proved") + &proof)).contains("Argued"));
}

#[test]
fn only_an_expected_refutation_is_tallied_as_on_purpose() {
    let expected = statement(".claim expect=refuted", "refuted");
    for (more, on_purpose) in [("", true), ("[so]{= failed}", false)] {
        let site = Fixture::new(&[("content/a.md", &(expected.clone() + more))]).site();
        for page in ["index.html", "a/index.html"] {
            assert_eq!(file(&site, page).contains("refuted on purpose"), on_purpose);
        }
    }
}

#[test]
fn only_short_values_are_kept_on_one_line() {
    let html =
        essay("[(3, 5)]{= 1}, [1, 2, 3, 5, 8, 13, 21, 34, 55]{= 1} and [it is]{= verified}.");
    assert_eq!(between(&html, "class=\"checked is-verified", "\""), [" unbroken", "", ""]);
}
