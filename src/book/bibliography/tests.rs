use super::*;
use crate::base::source::Sources;
use crate::book::phrase::{Destination, Phrase, Piece};

/// The works with these keys, and each fault with its line.
fn cite(text: &str, keys: &[&str]) -> (Vec<Work>, Vec<String>) {
    let file = Sources::default().add("a.bib", text);
    let files = std::slice::from_ref(&file);
    let bibliography = Bibliography::new(files, None, &Limits::default(), &Labels::default());
    let mut faults = Vec::new();
    let works = bibliography.works(keys.iter().copied().collect(), &mut faults);
    faults.extend(bibliography.warnings());
    let tell = |fault: &Diagnostic| {
        assert!(text.get(fault.span.range()).is_some(), "{text}");
        format!("{}: {:?}: {}", file.position(fault.span.start).0, fault.severity, fault.message)
    };
    (works, faults.iter().map(tell).collect())
}

fn marked(phrase: &Phrase) -> String {
    let each = phrase.0.iter().map(|piece| match piece {
        Piece::Styled(face, inside) => format!("{face:?}({})", marked(inside)),
        Piece::Title(title) => format!("*{}*", marked(title)),
        Piece::Math(math, _) => format!("${math}$"),
        Piece::Link(text, Destination::Web(url)) => format!("[{text}]({url})"),
        other => Phrase::from(other.clone()).plain(),
    });
    each.collect()
}

#[track_caller]
fn entry(text: &str) -> String {
    let (works, faults) = cite(text, &["k"]);
    assert_eq!(faults, [""; 0], "{text}");
    marked(&works[0].description())
}

/// What an entry prints after its author and year.
#[track_caller]
fn details(fields: &str) -> String {
    entry(&format!("@misc{{k, author = {{A}}, year = 1, {fields}}}"))["A (1). ".len()..].into()
}

#[test]
fn text_reads_as_latex_prints_it() {
    for (typed, printed) in [
        (r"Garc{\'\i}a Garc\'{\i}a Garc\'\i a Garc{\'{i}}a", "García García García García"),
        (r#"Erd\H os, Dvo\v r\'ak, G\"odel, Fran{\c{c}}ois"#, "Erdős, Dvořák, Gödel, François"),
        (
            r"Sj\o{}gren Wac\l aw \AA{}berg Gau\ss, Nguy{\~{\^e}}n",
            "Sjøgren Wacław Åberg Gauß, Nguyễn",
        ),
        (r"Gel\cprime fand Gel$'$fand W\polhk{e}gier", "Gelʹfand Gelʹfand Węgier"),
        (r"Part~2: ``Nim''---1--2 \& 50\% of \$5", "Part\u{a0}2: “Nim”—1–2 & 50% of $5"),
        (r"Nguy\cftil{e}n {\unicode{8211}} Jean{-}Paul", "Nguyễn – Jean-Paul"),
        ("R&D, 5% of $500, a_b #1 <x>", "R&D, 5% of $500, a_b #1 <x>"),
        (r"\emph{a $x$} {\it b} {\rm c} {\bf d}e", "Emphasis(a $x$) Emphasis(b) c Bold(d)e"),
        (r"{{\(3x+1\)}}, $$y$$, $\germ p\sp 2$ \alpha", r"$3x+1$, $y$, $\mathfrak p^2$ $\alpha$"),
        ("<i>n</i>-cubes &amp; C<sub>2</sub>", "Emphasis(n)-cubes & CSubscript(2)"),
        (r#"<mml:math xmlns:mml="a"><mml:mi>q</mml:mi></mml:math>-sums"#, "q-sums"),
        (
            r"\url{https://a.org/~b--c\_d%20}",
            "[https://a.org/~b--c_d%20](https://a.org/~b--c_d%20)",
        ),
        (r"\href{http://a.org}{b} \href{javascript:c.d}{e}", "[b](http://a.org) e"),
        ("a\n   {b }\t c {\\noopsort{z}}d", "a b c d"),
    ] {
        assert_eq!(details(&format!("note = {{{typed}}}")), format!("{printed}."));
    }
}

#[test]
fn names_are_read_in_every_order() {
    for (typed, full, short) in [
        ("J.~H.~Conway AND Knuth, D.~E.", "J. H. Conway and D. E. Knuth", "Conway and Knuth"),
        (r"Gau\ss and Micha\l Nowak", "Gauß and Michał Nowak", "Gauß and Nowak"),
        (
            r"Bart van der Wa\l den and others",
            "Bart van der Wałden et al.",
            "van der Wałden et al.",
        ),
        (r"\v Simon \'Abel", "Šimon Ábel", "Ábel"),
        (
            "Lenstra, Jr., H. W. and Guy Steele Jr.",
            "H. W. Lenstra Jr. and Guy Steele Jr.",
            "Lenstra and Steele",
        ),
        ("{Barnes and Noble, Inc.}", "Barnes and Noble, Inc.", "Barnes and Noble, Inc."),
        ("family=Dam, given=Bo, prefix=van, useprefix=true", "Bo van Dam", "van Dam"),
        ("A and B and C", "A, B and C", "A et al."),
    ] {
        let text = format!("@book{{k, author = {{{typed}}}}}");
        assert_eq!(entry(&text), format!("{full} (n.d.)."));
        assert_eq!(cite(&text, &["k"]).0[0].names, short);
    }
}

#[test]
fn each_place_is_linked_once_and_as_it_is() {
    let doi = "[doi:10.1/a--b_c](https://doi.org/10.1/a--b_c)";
    let arxiv = "[arXiv:1206.4485](https://arxiv.org/abs/1206.4485)";
    for (fields, links) in [
        (r"doi = {10.1/a--b\_c}, url = {https://doi.org/10.1/a--b\_c}", doi),
        ("DOI={10.1/a--b_c}, url={http://dx.doi.org/10.1%2FA--B_C}", doi),
        ("eprint = {https://doi.org/10.1/a--b_c}", doi),
        ("eprint = {10.1/a--b_c}", doi),
        ("eprint = {1206.4485}, url = {http://arxiv.org/abs/1206.4485v2}", arxiv),
        ("journal = {arXiv preprint arXiv:1206.4485}", arxiv),
        (
            "note = {At http://a.org/~b--c.}, url = {http://a.org/~b--c}",
            "At [http://a.org/~b--c](http://a.org/~b--c).",
        ),
        ("note = {arXiv:1206.4485 [math]}, url = {http://arxiv.org/abs/1206.4485}", arxiv),
        ("arXiv = {arXiv:1206.4485}", arxiv),
        ("eprint = {1206.4485}, eprinttype = {hal}, url = {a.org/b}", "[a.org/b](https://a.org/b)"),
        ("eprint = {https://a.org/b.pdf}", "[a.org/b.pdf](https://a.org/b.pdf)"),
    ] {
        assert_eq!(details(fields), links);
    }
}

#[test]
fn a_file_may_hold_all_that_bibtex_and_biber_allow() {
    let text = r#"Kept by a@b.org. % @book{k, title = {No}}
        @Comment{jabref-meta: @book{k, title = {No}} }
        @Preamble{{\providecommand{\twice}[1]{#1#1}} # "\def\N{\mathbb{N}}"}
        @STRING(Ams = "Amer. " # {Math.})
        @InProceedings(k, % who
          AUTHOR = "G\"odel, K.", title = "\twice{a} {"} $\N$", month = sept, crossref = {P},
          abstract = {Erdos offered $500 \{ for it}, pages = {1-2},,)
        @proceedings{p, editor = {B. Roe}, title = {Games}, publisher = ams # " Soc.", year = 2001,
          doi = {10.1/whole}}"#;
    let expected = r#"K. Gödel (2001). aa " $\mathbb{N}$. In *Games*, edited by B. Roe, 1–2. Amer. Math. Soc."#;
    assert_eq!(entry(text), expected);
    assert_eq!(entry(&text.replace('\n', "\r\n")), expected);
    let thesis = "@phdthesis{k, author = {A}, title = {T}, school = {S}, date = {1999-05}}";
    assert_eq!(entry(thesis), "A (1999). *T*. PhD thesis. S.");
}

#[test]
fn only_the_works_cited_together_are_told_apart() {
    let people = ["Smith, John", "Smith, J.", "Smith, Anna", "Smith, Jane", "Öre, O.", "Zed, A."];
    let entry = |(place, name)| format!("@book{{{place}, author = {{{name}}}, year = 2001}}\n");
    let text: String = people.iter().enumerate().map(entry).collect();
    for (keys, expected) in [
        (&["1"][..], "Smith 2001"),
        (&["0", "1"], "Smith 2001a; Smith 2001b"),
        (&["0", "2"], "A. Smith 2001; J. Smith 2001"),
        (&["0", "3"], "Jane Smith 2001; John Smith 2001"),
        (&["0", "4", "5"], "Öre 2001; Smith 2001; Zed 2001"),
    ] {
        let works = cite(&text, keys).0.into_iter().map(|w| format!("{} {}", w.names, w.year));
        assert_eq!(Vec::from_iter(works).join("; "), expected);
    }
}

#[test]
fn a_fault_is_an_error_only_where_it_is_cited() {
    for (faulty, message) in [
        ("@book{a, title = {Open", "invalid BibTeX: this value is never closed"),
        ("@book{a, title = {Open}", "invalid BibTeX: this entry is never closed"),
        ("@book{a, title = Two words}", "invalid BibTeX: expected `name = {value}`"),
        ("@book{a, title = {x}} @book{a, title = {y}}", "the citation key `a` is repeated"),
        (
            "@book{a, crossref = {b}} @book{b, crossref = {a}}",
            "this entry's `crossref` leads in a circle",
        ),
        ("@book{a, title = s}", "there is no `@string` `s`"),
    ] {
        let text = format!("{faulty}\n@book{{k, title = {{T}}}}\n@book{{k, title = {{T}}}}");
        let (works, faults) = cite(&text, &["k"]);
        assert_eq!(marked(&works[0].description()), "*T* (n.d.).");
        assert!(faults.iter().all(|fault| fault.starts_with("1: Warning")), "{faults:?}");
        assert!(cite(&text, &["a"]).1.contains(&format!("1: Error: {message}")), "{text}");
    }
    let (works, faults) = cite("@book{k,\ntitle = {\\odd{T}}}", &["k"]);
    assert_eq!((&*works[0].names, &*faults[0]), ("T", "2: Warning: quod does not know `\\odd`"));
}

#[test]
fn no_text_panics_or_runs_away() {
    let doubling = "@string{s = s # s}\n".repeat(99);
    assert!(
        !cite(&format!("@string{{s = {{x}}}}{doubling}@book{{k, title = s}}"), &["k"]).1.is_empty()
    );
    let pieces = r#"{ } { } \ \' \v \it \url \href \emph \x $ \( \) " , ~ and é <i> </i> % # = @ \def\x{\x}"#;
    let pieces: Vec<_> = pieces.split(' ').chain([" ", "\n", "@a{", "}, title = {"]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1_000 {
        let soup: String =
            (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let (works, _) = cite(&format!("@a{{k, author = {{{soup}}}, url = {{{soup}}}}}"), &["k"]);
        assert!(!works[0].description().is_empty(), "{soup}");
    }
    let deep = format!("{}x{}", r"{\it\'".repeat(5_000), "}".repeat(5_000));
    assert!(details(&format!("note = {{{deep}}}")).contains('x'));
}

#[test]
fn an_entry_is_written_out_whole_and_without_its_private_fields() {
    let text = r"@string{j = {J.}} @book{p, date = {2001-05}}
        @article{k, author = {Erd\H os}, journaltitle = j, crossref = {p}, annote = {Dull}}";
    assert_eq!(
        cite(text, &["k"]).0[0].to_bibtex("k"),
        "@article{k,\n  author = {Erd\\H os},\n  year = {2001},\n  journal = {J.},\n}"
    );
}
