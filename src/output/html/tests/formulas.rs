use super::*;
use crate::base::source::Excerpt;

/// The TeX that reached KaTeX, formula by formula.
fn tex(markdown: &str) -> Vec<String> {
    let html = essay(markdown);
    let sources = between(&html, "application/x-tex\">", "</annotation>").into_iter();
    sources.map(|tex| tex.replace("&gt;", ">").replace("&amp;", "&")).collect()
}

#[test]
fn tex_reaches_the_renderer_unchanged() {
    let text = r"$\bar{u}_{i} = \bar{v}_{i}$ and $f*g*h$";
    assert_eq!(tex(text), [r"\bar{u}_{i} = \bar{v}_{i}", "f*g*h"]);
    assert!(!essay(text).contains("<em>"));
    let matrix = essay(r"$$\begin{pmatrix} a & b \\ c & d \end{pmatrix}$$");
    assert_eq!(matrix.matches("<mtr>").count(), 2);
}

#[test]
fn lines_of_a_display_are_not_markdown() {
    let text = "$$\np^2\n=\n- 2pq\n\n+ q^2\n> -1\n$$\n";
    assert_eq!(tex(text).len(), 1);
    assert!(["<h2", "<ul", "<blockquote"].iter().all(|tag| !essay(text).contains(tag)));
}

#[test]
fn bars_stay_in_their_cell_and_prices_stay_text() {
    let table = essay("| a | b |\n|---|---|\n| $|x|$ | next |\n");
    assert_eq!(table.matches("<td>").count(), 2);
    assert_has(&table, &["<td>next</td>"]);
    let text = "A ticket costs $3 and the prize is $50, so buy $n$ tickets.";
    assert_eq!(tex(text), ["n"]);
    assert_has(&essay(text), &["costs $3 and the prize is $50"]);
}

#[test]
fn rows_are_numbered_one_by_one() {
    let html = essay(
        "\\begin{align}\na &= b \\label{one} \\\\\nc &= d \\nonumber \\\\\ne &= f \\label{two}\n\
         \\end{align}\n\n$$x \\tag{P} \\label{p}$$\n\n$$y$$ {#y}\n\n\
         See $\\eqref{one}$, \\eqref{two}, \\ref{p}, @y, \\\\ref{no} and $z \\eqref{p}$.",
    );
    assert_eq!(between(&html, "row-anchor\" id=\"", "\""), ["one", "two", "p", "y"]);
    assert_eq!(html.matches("row-tag").count(), 4);
    let links = between(&html, "<a class=\"ref\" href=\"#", "</a>");
    assert_eq!(links, ["one\">(1)", "two\">(2)", "p\">P", "y\">Equation (3)"]);
    assert_has(&html, &["\\ref{no}", "z {\\text{(P)}}"]);
}

#[test]
fn every_environment_of_rows_is_typeset() {
    for (name, rows) in [("equation", 1), ("gather", 2), ("multline", 1), ("align*", 0)] {
        let body = if name == "equation" { "a" } else { "a \\\\ b" };
        let html = essay(&format!("$$\\begin{{{name}}} {body} \\end{{{name}}}$$"));
        assert_eq!(html.matches("row-tag").count(), rows, "{name}");
    }
}

#[test]
fn a_value_is_bracketed_only_where_it_must_be() {
    let half = r"-\frac{1}{2}";
    let bracketed = format!(r"{{\left({half}\right)}}");
    assert_eq!(tex(r"$x = \val{-1/2}$"), [format!("x = {{{half}}}")]);
    assert_eq!(tex(r"$2^{\val{-1/2}}$"), [format!("2^{{{{{half}}}}}")]);
    assert_eq!(tex(r"$\val{-1/2}^2$"), [format!("{bracketed}^2")]);
    assert_eq!(tex(r"$3 - \val{-1/2}$"), [format!("3 - {bracketed}")]);
    assert_eq!(tex(r"$x\val{-1/2}$"), [format!("x{bracketed}")]);
}

#[test]
fn habits_from_latex_and_other_tools_work() {
    assert_eq!(
        tex(r"$\mbox{if } \mathbbm{1} \+ a\[0\]\qedhere$"),
        [r"\text{if } \mathbb{1} + a[0]"]
    );
    let rows = tex(r"$$\begin{eqnarray*} a &=& b \\ &<& c \end{eqnarray*}$$");
    assert_has(&rows[0], &[r"a &= b \\ &&lt; c"]);
}

#[test]
fn a_bare_radicand_is_braced() {
    assert_eq!(tex(r"$\sqrt5 + \sqrt[3]\frac12$"), [r"\sqrt{5} + \sqrt[3]{\frac12}"]);
}

#[test]
fn macros_come_from_the_book_the_page_and_earlier_formulas() {
    let page = "---\nmacros: '\\DeclareMathOperator{\\mex}{mex}'\n---\n\
        $$\\newcommand{\\twice}[1]{#1#1}$$\n\n$\\mex \\twice{\\Nat}$";
    let mut book = Fixture::new(&[("content/a.md", page), ("content/b.md", "$\\Nat \\mex$")]);
    let macros = "\\newcommand{\\Nat}{\\mathbb{N}}";
    book.macros = Some(Excerpt::new(book.settings.config.file, 0, macros));
    let site = book.render_with(&mut Memo::default());
    assert_has(file(&site, "a/index.html"), &[r">\operatorname{mex}\mathbb{N}\mathbb{N}<"]);
    assert_eq!(site.diagnostics.len(), 1);
    assert_has(&book.faults()[0], &["content/b.md:1:7: unknown TeX command `\\mex`"]);
}

#[test]
fn errors_point_into_the_formula() {
    let deep = format!("${}x{}$", "{".repeat(300), "}".repeat(300));
    let cases = [
        "> $$\n> a +\n> b \\alpah\n> $$",
        "$é + x^1^2$",
        "$\\frac{1}$",
        "$$\\newcommand{\\a}{\\a\\a} \\a$$",
        "$\\href{https://example.org}{x}$",
        "$$x \\label{a} \\nosuch$$ so \\eqref{a} and \\eqref{b}",
        "$x \\label{a}$",
        "$C\\_{10} = 50% x$",
        "$$\\begin{alignat}{99999999999} a & b \\end{alignat}$$",
        &deep,
    ];
    insta::assert_snapshot!(cases.map(|case| faults(case).join("\n")).join("\n"));
}

#[test]
fn formulas_as_deep_as_the_limit_are_typeset() {
    let text = format!("${}x{}$", "\\frac1{".repeat(150), "}".repeat(150));
    assert_eq!(essay(&text).matches("<mfrac>").count(), 150);
}

#[test]
fn no_way_of_nesting_overflows_the_stack() {
    let accents = format!("$x{}$", "\u{301}".repeat(1_000));
    let switches = format!("${}x$", r"\color{red}\bf ".repeat(90));
    let groups = format!("${}x{}$", r"{\bgroup}".repeat(150), "}".repeat(150));
    let fences = format!("${}x{}$", r"\left(".repeat(150), r"\right)".repeat(150));
    for text in [accents, switches, groups, fences] {
        assert_has(&essay(&text), &["katex-html"]);
    }
    assert_has(&faults(&format!("${}x$", "x+".repeat(10_000)))[0], &["too long"]);
}

#[test]
fn no_soup_of_tex_panics() {
    let pieces: Vec<_> =
        r"\frac \sqrt { } ^ _ x 1 é & \\ \left( \right) [ ] # \def\a \a \tag \label
        \eqref{a} \begin{align} \end{align} \text \newcommand \let \color \over \nonumber \verb|"
            .split_whitespace()
            .collect();
    let mut random = fastrand::Rng::with_seed(6);
    let mut text = String::new();
    for _ in 0..600 {
        let soup: Vec<_> =
            (0..random.usize(1..9)).map(|_| *random.choice(&pieces).unwrap()).collect();
        text += &format!("```math\n{}\n```\n\n", soup.join(" "));
    }
    let faults = faults(&text);
    assert!(faults.len() > 100);
    assert_eq!(faults.iter().find(|fault| fault.contains("cannot be typeset")), None);
}

#[test]
fn maths_in_a_title_is_typeset_on_the_page_and_readable_elsewhere() {
    let page =
        "---\ntitle: 'Why $\\varphi^2 = \\frac{1+\\sqrt5}{2}$?'\ntoc: true\n---\n## On $x_1$\n";
    let site = Fixture::new(&[("content/a.md", page)]).site();
    let html = file(&site, "a/index.html");
    assert_has(html, &["<title>Why φ² = (1+√5)/2? · Book</title>"]);
    assert_has(file(&site, "feed.xml"), &["<title>Why φ² = (1+√5)/2?</title>"]);
    for (start, end) in [("<h1>", "</h1>"), ("<h2", "</h2>"), ("class=\"contents\"", "</nav>")] {
        assert_has(between(html, start, end)[0], &["class=\"katex\""]);
    }
}

#[test]
fn macros_have_the_scope_that_katex_gives_them() {
    for (tex, expanded) in [
        (
            r"\providecommand{\alpha}{X}\providecommand{\dots}{X}\providecommand{\b}{Y}\alpha\dots",
            r"\alpha\dots",
        ),
        (
            r"\definecolor{sea}{rgb}{0, 0.5, 1}\textcolor{sea}x\color{red}y",
            r"\textcolor{#0080ff}x\color{red}y",
        ),
        (r"\providecommand{\new}{Y}\new", "Y"),
        (r"\def\a{1}{\def\a{2}\a}\a", "{2}1"),
        (r"{\gdef\a{2}\global\def\c{3}}\a\c", "{}23"),
    ] {
        assert!(essay(&format!("${tex}$")).contains(&format!(">{expanded}</annotation>")), "{tex}");
    }
    let height = |factor: &str| {
        let array = r"\begin{array}{c}a\end{array}";
        essay(&format!("$\\renewcommand{{\\arraystretch}}{{{factor}}}$ ${array}$"))
    };
    assert!(height("2").contains("height:2.4em") && height("1").contains("height:1.2em"));
}
