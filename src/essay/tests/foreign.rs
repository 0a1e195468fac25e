//! Other tools' syntax, read into the one tree.

use super::*;

#[test]
fn every_spelling_of_a_callout_is_one_aside() {
    let titled = |fold| format!("Aside<tip {fold}>(Title(Emphasis(A) fill<x>)Paragraph(b))");
    for (fold, texts) in [
        (
            "Never",
            &[
                "::: {.callout-tip}\n\n## *A* {{ x }}\nb\n:::",
                "::: {.callout-tip title=\"*A* {{ x }}\"}\nb\n:::",
                ":::tip[*A* {{ x }}]\nb\n:::",
                "::: tip *A* {{ x }}\nb\n:::",
                "> [!TIP] *A* {{ x }}\n> b",
                "!!! tip \"*A* {{ x }}\"\n    b",
                "!!! tip \"*A* {{ x }}\"\n\n\tb",
            ][..],
        ),
        (
            "Closed",
            &[
                "::: {.callout-tip collapse=true}\n## *A* {{ x }}\nb\n:::",
                "> [!tip]- *A* {{ x }}\n>\n> b",
                "??? tip \"*A* {{ x }}\"\n    b",
            ],
        ),
        (
            "Open",
            &[
                "::: {.callout-tip collapse=false}\n## *A* {{ x }}\nb\n:::",
                ">[!tip]+ *A* {{ x }}\n>b",
                "???+ tip \"*A* {{ x }}\"\n    b",
            ],
        ),
    ] {
        for text in texts {
            let document = clean(text);
            let found = outline(&document.body, &document).replace(".callout-tip", "");
            assert_eq!(found, titled(fold), "{text}");
        }
    }
    assert_outlines(&[
        ("> [!NOTE]\n> > [!bug]\n> > a", "Aside<note Never>(Aside<bug Never>(Paragraph(a)))"),
        (
            "+ a\n!!! note \"\"\n    b\n+ c",
            "List(Item(a))Aside<note Never>(TitleParagraph(b))List(Item(c))",
        ),
        ("=== \"C\"\n    b", "Aside< Never>(Title(C)Paragraph(b))"),
        ("??? what is this", "??? what is this"),
        ("> a\n> [!NOTE]", "BlockQuote(Paragraph(a\n[!NOTE]))"),
        ("> [!a](b)", "BlockQuote(Paragraph(Link(!a)))"),
    ]);
}

#[test]
fn quarto_names_a_block_by_its_label() {
    assert_outlines(&[
        ("::: {#thm-a}\n\n## On $n$\nb\n:::", "Theorem#thm-a[On math<n>]<>(Paragraph(b))"),
        (
            "::: {#exr-a}\nb\n\n::: solution\nc\n:::\n:::",
            "Exercise#exr-a[](Paragraph(b)Solution[](Paragraph(c)))",
        ),
        ("::: {#def-a name=B}\n## c\n:::", "Definition#def-a[B](Heading(c))"),
        ("::: {.lemma #thm-a}\n## c\n:::", "Lemma#thm-a[]<>(Heading(c))"),
        ("::: {#eq-a}\n$$b$$\n:::", "Division(Paragraph(display<b>#eq-a))"),
        ("::: {#fig-a}\n![](b)\n\nc\n:::", "Figure#fig-a(Title(c)Paragraph(Image))"),
        ("::: {.columns #a}\nb\n:::", "Division#a.columns(Paragraph(b))"),
        ("::: hidden\na $\\def\\b{c}$\n\nd\n:::", "Division.hidden(Paragraph(math<\\def\\b{c}>))"),
        ("::: {.content-visible when-format=pdf}\na\n:::", "Division.content-visible"),
        ("::: {.content-hidden when-format=pdf}\na\n:::", "Division.content-hidden(Paragraph(a))"),
    ]);
}

#[test]
fn a_formula_beside_a_theorem_is_not_its_statement() {
    for beside in ["^[[$1=1$]{.check}]", "\n::: note\n[$1=1$]{.check}\n:::"] {
        for (own, is_checked) in [("", false), ("[$2=2$]{.check}", true)] {
            let document = clean(&format!("::: theorem\na{beside}\n{own}\n:::"));
            let DirectiveKind::Statement(check) = &document.directives[0].kind else { panic!() };
            let formula = check.formula.as_ref().map(|formula| &*formula.tex.text);
            assert_eq!(formula, is_checked.then_some("2=2"), "{beside}");
            assert_eq!(document.directives.len(), 2);
        }
    }
}

#[test]
fn latex_environments_are_statements() {
    let expected =
        "Theorem#t[On math<[n]>]<>(Paragraph(a fill<x>))Proof[](Paragraph(b))Paragraph(c)";
    for text in [
        "\\begin{theorem}[On $[n]$]\n\\label{t}\na {{ x }}\n\\end{theorem}\n\\begin{proof}\nb\n\\end{proof}\nc",
        "\\begin{thm*}[On $[n]$] \\label{t} a {{ x }}\\end{thm*}\\begin{proof}b \\end{proof} c",
    ] {
        let quoted = format!("> - {}", text.replace('\n', "\n>   "));
        assert_outlines(&[(text, expected)]);
        let inside = outline(&clean(&quoted).body, &clean(&quoted));
        let bare = |tree: &str| tree.replace("Paragraph", "").replace(['(', ')'], "");
        assert_eq!(bare(&inside), format!("BlockQuoteListItem{}", bare(expected)));
    }
    assert_outlines(&[
        ("\\begin{claim}\n```check\np\n```\n\\end{claim}", "Claim[]<p\n>"),
        ("\\begin{claim}[8]{= x}\\end{claim}", "Claim[]<>(Paragraph(check<8 = x>(8)))"),
        ("`\\end{proof}`", "`\\end{proof}`"),
        ("\\newcommand{\\a}{\nb}\nc", "Paragraph(display<\\newcommand{\\a}{\nb}>)Paragraph(c)"),
        ("\\@ref(thm:a) \\@ref(eq:b)", "math<\\ref{a}> math<\\eqref{eq:b}>"),
        ("$$a (\\#eq:b)$$", "display<a \\label{eq:b}>"),
        ("$a \\tag{1}$", "display<a \\tag{1}>"),
    ]);
}

#[test]
fn a_note_in_the_line_is_a_footnote() {
    let note = "Paragraph(aFootnoteReference(\"inline-note-1\").)FootnoteDefinition(Paragraph(Link(b) fill<x>))";
    assert_outlines(&[
        ("a^[[b](c) {{ x }}].", note),
        ("a<d-footnote>[b](c) {{ x }}</d-footnote>.", note),
        ("a[[b](c) {{ x }}]{.aside}.", note),
        ("2^[8]{= x} \\^[a] ^[b](c)", "2^check<8 = x>(8) ^[a] ^Link(b)"),
    ]);
    let document = clean("[1^[0]]{= x}");
    assert!(outline(&document.body, &document).contains("check<1 = x>"));
}

#[test]
fn attributes_belong_to_what_they_follow() {
    assert_outlines(&[
        ("![a](b){#c width=50% fig-align=left}", "Image#c=50%(a)"),
        ("![a](b) {#c}", "Image#c(a)"),
        ("![a](b){: .c width=\"250\" }", "Image.c=250px(a)"),
        ("![a][b]{#c}\n\n[b]: d", "Image#c(a)"),
        ("![a](b){width=\"1;color:red\"}", "Image(a)"),
        ("*[a](b){:target=\"_blank\"}* `c`{.py}", "Emphasis(Link(a)) `c`"),
        ("[a]{.smallcaps #b} [c]{.mark}", "Span#b.smallcaps(a) Highlight(c)"),
        ("f(x){ab=c} {.5, 1}", "f(x){ab=c} {.5, 1}"),
    ]);
    let caption = clean(": a $b$ {#c .d}");
    assert_eq!(outline(&caption.body, &caption), "Paragraph#c.d(: a math<b>)");
}

#[test]
fn bare_addresses_wiki_links_and_highlights() {
    assert_outlines(&[
        ("(http://a.b/c--d/_e_/(f)).", "(Link<http://a.b/c--d/_e_/(f)>(http://a.b/c--d/_e_/(f)))."),
        (
            "*www.a.b*，见https://a.b/@c。",
            "Emphasis(Link<https://www.a.b>(www.a.b))，见Link<https://a.b/@c>(https://a.b/@c)。",
        ),
        ("[http://a.b](c) http://a.b/{{ n }}", "Link(http://a.b) http://a.b/fill<n>"),
        ("[[A b]] [[A#B|c]] [[#B]]", "Wiki<A b#>(A b) Wiki<A#B>(c) Wiki<#B>(B)"),
        ("![[a.png|30]] ![[a.png|b]]", "Image=30px Image(b)"),
        ("[[1, 2]] [[a, b], [c, d]] [[a]](b)", "[[1, 2]] [[a, b], [c, d]] Link([a])"),
        ("a ^1b2c3d\n\nb ^1000", "Paragraph(a)Paragraph(b ^1000)"),
        ("==a *b* [8]{= x}==", "Highlight(a Emphasis(b) check<8 = x>(8))"),
        ("[==8==]{= x}", "check<8 = x>(Highlight(8))"),
        ("a==b, c==d == e ==> f <== g", "a==b, c==d == e ==> f <== g"),
    ]);
}

#[test]
fn template_tags_are_read_where_they_can_be() {
    for (text, address) in [
        ("[a]({{ site.baseurl }}/b)", "/b"),
        ("[a]({{ 'b' | relative_url }})", "/b"),
        ("[a]({{site.url}}{% link b.md %})", "/b.md"),
        ("[a]({% post_url 2020-01-02-b %})", "2020-01-02-b.md"),
        ("[a]({{< relref \"b.md#c\" >}})", "b.md#c"),
        ("[a]\n\n[a]: {{ site.url }}/b", "/b"),
        ("{{< figure\n  src=\"b c\" caption=\"$a$\"\n>}}", "b c"),
    ] {
        let document = clean(text);
        let NodeKind::Element(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) =
            &document.body[0].children[0].kind
        else {
            panic!("{text}");
        };
        assert_eq!(&**dest_url, address);
    }
    assert_outlines(&[
        ("<img src=\"{{ site.baseurl }}/a\">", "HtmlBlock(<img src=\"/a\">)"),
        ("{% raw %}\n$a$ {{ x }}\n{% endraw %}", "math<a> fill<x>"),
        ("a {% comment %}\n\n# b\n\n{% endcomment %} c", "a c"),
        ("{% highlight c %}\n{{ x }}\n\n{% endhighlight %}", "CodeBlock({{ x }}\n\n)"),
        ("{% m %}a_1{% em %} {{< katex display >}}b{{< /katex >}}", "math<a_1> display<b>"),
        (
            "```quod\npage = f()\n```\n{{ page.size }}",
            "quod<page = f()\n>Paragraph(fill<page.size>)",
        ),
        (
            "<div markdown=\"1\">\n*a*\n</div>",
            "HtmlBlock(<div markdown=\"1\">\n)Paragraph(Emphasis(a))HtmlBlock(</div>)",
        ),
        ("a<d-cite key=\"b, c\"></d-cite>", "a Normal<|b|>Normal<|c|>"),
        ("<p markdown=1>*a*</p>", "HtmlBlock(<p markdown=1>Emphasis(a)</p>)"),
        ("`<b>`{=html}\n```{=html}\n*a*\n```", "Paragraph(<b>)HtmlBlock(*a*\n)"),
    ]);
}

#[test]
fn a_guest_keeps_its_tags_and_loses_no_claim() {
    let text = "{% for p in site.posts %}{{ p.title }}{% endfor %} {{< note >}}[8]{= x}{{< /note >}}\n{: .a}\n\n::: fact\n[9]{= y}\n:::";
    let file = Sources::default().add("a.md", text);
    let (document, faults) =
        parse_from(Origin { is_guest: true, ..Origin::default() }, &file, &Limits::default());
    assert_eq!((faults, document.directives.len()), (vec![], 2));
}

#[test]
fn a_marker_asks_for_the_contents() {
    for marker in
        ["[TOC]", "[[_TOC_]]", "* TOC\n{:toc}", "{{< toc >}}", "---\ntoc:\n  - name: b\n---"]
    {
        let document = clean(&format!("{marker}\n\na"));
        assert_eq!(
            (document.front.toc, &*outline(&document.body, &document)),
            (Some(true), "Paragraph(a)")
        );
    }
}

#[test]
fn a_cell_is_shown_and_keeps_its_label() {
    for (cell, head) in [
        (
            "```{python}\n#| label: fig-a\n#| fig-cap: \"On $n$\"\n```",
            "Figure#fig-a(Title(On math<n>)CodeBlock(",
        ),
        ("```{r a, fig.cap='On $n$'}\nb\n```", "Figure#fig:a(Title(On math<n>)CodeBlock(b"),
        ("```{r a}\nb\n```", "CodeBlock(b"),
    ] {
        let file = Sources::default().add("a.Rmd", format!("{cell}\nH~2~O, 2^nd^"));
        let (document, faults) = parse(&file, &Limits::default());
        let tree = outline(&document.body, &document);
        assert!(
            tree.starts_with(head) && tree.ends_with("(H<sub>2</sub>O, 2<sup>nd</sup>)"),
            "{tree}"
        );
        assert!(matches!(&faults[..], [only] if only.message.ends_with("shown, and not run")));
    }
}

#[test]
fn comments_do_not_displace_the_title() {
    assert_outlines(&[
        (
            "<!-- a\nb -->\n<!-- c -->\n# d",
            "Heading(d)HtmlBlock(<!-- a\nb -->\n)HtmlBlock(<!-- c -->\n)",
        ),
        ("<!-- a --> b\n# c", "HtmlBlock(<!-- a --> b\n)Heading(c)"),
    ]);
}

#[test]
fn chinese_and_japanese_lines_join_with_no_space() {
    assert_outlines(&[
        ("一\n**二**。\na\n三", "一Strong(二)。a\n三"),
        ("> あ\n> い", "BlockQuote(Paragraph(あい))"),
        ("가\n나", "가\n나"),
    ]);
}
