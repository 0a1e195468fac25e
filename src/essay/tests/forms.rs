//! Every form of maths and directive, typed rightly.

use super::*;

#[test]
fn tex_reaches_the_tree_unchanged() {
    assert_outlines(&[
        (
            r"$\bar{u}_{i} = \bar{v}_{i}$ and $f*g*h$",
            r"math<\bar{u}_{i} = \bar{v}_{i}> and math<f*g*h>",
        ),
        (r"$\begin{pmatrix}1\\2\end{pmatrix}$", r"math<\begin{pmatrix}1\\2\end{pmatrix}>"),
        (r"\(a_1\) \[b_1\] $`c_1`$ $$d_1$$", "math<a_1> display<b_1> math<c_1> display<d_1>"),
        (r"\\(\\{a\_1\\}\\)", r"math<\{a_1\}>"),
        (
            r"$a$$b$ $\text{if $x$}$ $\$$ $a\ $",
            r"math<a>math<b> math<\text{if $x$}> math<\$> math<a\ >",
        ),
        ("*$n$*th, $n$'s \"$f'$\"", "Emphasis(math<n>)th, math<n>’s “math<f'>”"),
        ("$x^{{2}}$ $a <b> [c](d) @e$", "math<x^{{2}}> math<a <b> [c](d) @e>"),
        ("```math {#e}\na\n- b\n```", "display<a\n- b>#e"),
        ("$$ a $$ {#eq-a}.", "display<a>#eq-a."),
        ("# On $\\pi$ {#pi}", "Heading#pi(On math<\\pi>)"),
        ("# The set {1, 2}", "Heading(The set {1, 2})"),
    ]);
}

#[test]
fn a_displayed_formula_takes_in_any_line() {
    let body = "p^2\n=\n- 2pq\n+ q^2\n\n> -1\n1. x\n---\n|-|\n<p";
    for (open, close) in [("$$", "$$"), ("\\[", "\\]")] {
        let text = format!("So\n{open}\n{body}\n{close}\nholds.");
        let quoted = format!("> - {}", text.replace('\n', "\n>   "));
        let inside = format!("So\ndisplay<{body}>\nholds.");
        assert_outlines(&[
            (&text, &inside),
            (&quoted, &format!("BlockQuote(List(Item({inside})))")),
        ]);
    }
    for name in ["equation", "align", "gather", "align*"] {
        let text = format!(
            "\\begin{{{name}}}\na \\label{{a}} \\\\\n- b \\nonumber \\\\\n\nc \\tag{{P}}\n\\end{{{name}}}"
        );
        assert_outlines(&[(&text, &format!("display<{text}>"))]);
    }
}

#[test]
fn prices_code_and_addresses_are_not_maths() {
    assert_outlines(&[
        (
            "A ticket costs $3 and the prize is $50, so buy $n$ tickets.",
            "A ticket costs $3 and the prize is $50, so buy math<n> tickets.",
        ),
        (r"$5-$10, $ a $, \$a\$, \[ and \(", "$5-$10, $ a $, $a$, [ and ("),
        ("${{ a }}-${{ b }}", "$fill<a>-$fill<b>"),
        ("$5 for {{ a }} ($n$), $6 *$m$*", "$5 for fill<a> (math<n>), $6 Emphasis(math<m>)"),
        ("$5 for `$a$`", "$5 for `$a$`"),
        ("$5 at [a](http://b/$c$) <http://d/$e$>", "$5 at Link(a) Link(http://d/$e$)"),
        ("[a]\n\n[a]: /$b$ '$c$'", "Link(a)"),
        (r"[\[1\]](a)", "Link([1])"),
    ]);
}

#[test]
fn bars_in_maths_and_directives_do_not_split_a_cell() {
    let row = |cell| format!("| a | b |\n|-|-|\n| {cell} | 5 |");
    let table = |cell| {
        format!("Table(TableHead(TableCell(a)TableCell(b))TableRow(TableCell({cell})TableCell(5)))")
    };
    assert_outlines(&[
        (&row("$|x|$"), &table("math<|x|>")),
        (&row("{{ a | b }}"), &table("fill<a | b>")),
        (&row("[2 | 4]{= a | b}"), &table("check<2 | 4 = a | b>(2 | 4)")),
    ]);
}

#[test]
fn the_language_decides_where_an_expression_ends() {
    assert_outlines(&[
        ("{{ 2**61 - 1 }} {{a*b*c}}", "fill<2**61 - 1> fill<a*b*c>"),
        ("{{ share(7):.2% }} {{ n:, }}", "fill<share(7) as .2%> fill<n as ,>"),
        ("{{ {1: {2: 3}}[1][2:] }}", "fill<{1: {2: 3}}[1][2:]>"),
        ("{{ \"}} <b> * $ ` -- ...\" }}", "fill<\"}} <b> * $ ` -- ...\">"),
        ("> [7]{= a\n> + b}.", "BlockQuote(Paragraph(check<7 = a\n+ b>(7).))"),
        (r"\{{ x }} {1, {2}}", "{{ x }} {1, {2}}"),
        (r"$\val{-1/2}^2$", r"math<\val{-1/2}^2>fill<-1/2>"),
        (r"$\val{n % 3:,}$", r"math<\val{n % 3:,}>fill<n % 3 as ,>"),
        (r"$\checked{1{,}000}{~ n}$", r"math<\checked{1{,}000}{~ n}>check<1{,}000 ~ n>"),
        (r"$\check{a}{b} \xrightarrow[a]{=}$", r"math<\check{a}{b} \xrightarrow[a]{=}>"),
    ]);
}

#[test]
fn spans_nest_and_hold_markdown() {
    assert_outlines(&[
        ("[a [8]{~ n} _b_]{= p}", "check<a 8 b = p>(a check<8 ~ n>(8) Emphasis(b))"),
        ("**[8]{= n}**th [1907]{.given}", "Strong(check<8 = n>(8))th Given(1907)"),
        ("[2*3]{= a}, [4*5]{= b}", "check<2*3 = a>(2*3), check<4*5 = b>(4*5)"),
        ("[[8]{= n} wins](a)", "Link(check<8 = n>(8) wins)"),
        ("[[1, 2]]{= n}", "check<[1, 2] = n>([1, 2])"),
        (
            "<p>\n$a$ [8]{= n} {{ m }}\n</p>",
            "HtmlBlock(<p>\nmath<a> check<8 = n>(8) fill<m>\n</p>)",
        ),
    ]);
}

#[test]
fn typed_text_is_what_a_reader_sees_and_knows_its_place() {
    let cases = [
        ("[ **84** ]{= n}", "84", "84", false),
        ("[*$9.36\\%$*]{= n}", "9.36\\%", "9.36\\%", true),
        ("[`I1`]{= n}", "I1", "I1", false),
        ("[1.618... -- \"it's\"]{= n}", "1.618... -- \"it's\"", "1.618... -- \"it's\"", false),
        ("> [twelve\n> hundred]{= n}", "twelve hundred", "twelve\n> hundred", false),
        ("[1&thinsp;000]{= n}", "1\u{2009}000", "1&thinsp;000", false),
        ("[10<sup>3</sup>]{= n}", "10^3", "10<sup>3</sup>", false),
        ("[1{{ m }}]{= n}", "1\u{fffc}", "1{{ m }}", false),
        ("[$1\\val{m}$]{= n}", "1\u{fffc}", "1\\val{m}", true),
        ("> $$\n> \\checked{ 1.6 }{n}\n> $$", "1.6", "1.6", true),
        ("```quod {.setup caption=\"\\\"é\\\" [84]{= n}\"}\n```", "84", "84", false),
        ("---\ntitle: 'É''s\n  [84]{= n}'\n---", "84", "84", false),
        ("---\ntitle: >\n  é\n  [84]{= n}\n---", "84", "84", false),
        ("+++\ntitle = \"\\u00e9 $\\\\checked{84}{n}$\"\n+++", "84", "84", true),
    ];
    for (text, expected, source, is_tex) in cases {
        let document = clean(text);
        let found = document.directives.iter().find_map(|directive| match &directive.kind {
            DirectiveKind::Checked { typed, code, .. } => Some((typed, code)),
            _ => None,
        });
        let (typed, code) = found.unwrap();
        assert_eq!(
            (&*typed.text, &text[typed.span.range()], typed.is_tex),
            (expected, source, is_tex)
        );
        assert_eq!(&text[code.whole().range()], "n");
    }
}

#[test]
fn directives_in_code_and_comments_are_text() {
    let inline = "{{ a }} [8]{= n} $\\val{n}$";
    let texts = [
        format!("`{inline}`"),
        format!("a ``\n{inline} ` b``"),
        format!("> ````text\n> {inline}\n> ```quod\n> ```\n> :::\n> ````"),
        format!("a <!-- {inline} --> <code>{inline}</code>"),
        format!("<!--\n{inline}\n\n::: claim\n```quod\n-->"),
        format!("<div>\n<!--\n::: claim\n{inline}\n-->\n</div>"),
        format!("<script>\n{inline}\n</script>"),
        "$$\n% \\val{n}\na\n$$".to_string(),
    ];
    for text in texts {
        assert!(clean(&text).directives.is_empty(), "{text}");
    }
}

#[test]
fn blocks_stand_in_any_container() {
    assert_outlines(&[
        ("a\n```quod\nx\n```\nb", "Paragraph(a)quod<x\n>Paragraph(b)"),
        ("```{caption=\"a\" .quod}\nx\n```", "quod<x\n>(a)"),
        ("~~~ {#t .quod .setup}\nx\n~~~", "setup<x\n>#t"),
        (
            "> 1. ```quod\n>    if x:\n>      y\n>    ```",
            "BlockQuote(List(Item(quod<if x:\n  y\n>)))",
        ),
        (
            "<details>\n```quod\nx\n```\n</details>",
            "HtmlBlock(<details>\n)quod<x\n>HtmlBlock(</details>)",
        ),
        (
            "```quod {caption=\"*A* `b` $\\pi$ {{ f(\"}\") }} {c} #\"}\n```",
            "quod<>(Emphasis(A) `b` math<\\pi> fill<f(\"}\")> {c} #)",
        ),
    ]);
    let document = clean("```quod {.show .wide}\n```\n```quod\n```");
    assert!(matches!(document.body[0].kind, NodeKind::Block { show: true, wide: true, .. }));
    assert!(matches!(document.body[1].kind, NodeKind::Block { show: false, wide: false, .. }));
}

#[test]
fn statements_nest_and_own_their_checks() {
    assert_outlines(&[
        ("::: theorem\na\n:::\nb", "Theorem[]<>(Paragraph(a))Paragraph(b)"),
        (
            ":::: {.lemma #l name=\"On $n$\"} ::::\n::: proof\n- a\n:::\n```check\np\n```\n:::",
            "Lemma#l[On math<n>]<p\n>(Proof[](List(Item(a))))",
        ),
        ("> ::: example\n> ```check\n> p\n> ```\n> :::", "BlockQuote(Example[]<p\n>)"),
        ("::: remark\n<div>a</div>\n:::", "Remark[](HtmlBlock(<div>a</div>\n))"),
    ]);
}

#[test]
fn a_statement_gives_its_text_and_its_own_tables() {
    let text = "::: {.claim #c expect=refuted uses=\"a, @b\"}\nAll *$n$*\nof {{ m }}.\n\n\
        | k | w |\n|-|-|\n| 1 | **$2$** |\n| 3 |\n\n::: remark\n| x |\n|-|\n| 9 |\n:::\n```check\nrows\n```\n:::";
    let document = clean(text);
    let (NodeKind::Statement(statement), DirectiveKind::Statement(check)) =
        (&document.body[0].kind, &document.directives[0].kind)
    else {
        panic!("{document:?}");
    };
    assert_eq!(statement.uses.iter().map(|label| &label.name).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(document.body[0].span.range(), 0..text.len());
    assert_eq!((check.id.as_deref(), check.expect_refuted), (Some("c"), true));
    assert_eq!(check.text, "All $n$ of {{ m }}. k w 1 $2$ 3 x 9");
    let cells = check.tables.iter().flat_map(|table| &table.rows).flatten();
    let cells: Vec<_> =
        cells.map(|cell| (&*cell.text, &text[cell.span.range()], cell.is_tex)).collect();
    assert_eq!(cells, [("1", "1", false), ("2", "2", true), ("3", "3", false), ("", "", false)]);
}

#[test]
fn references_and_citations() {
    assert_outlines(&[
        (
            "@tbl-a. _@b_1_ (@c:d)",
            "Reference(\"tbl-a\"). Emphasis(Reference(\"b_1\")) (Reference(\"c:d\"))",
        ),
        (r"a@b.org http://c/@d \@e @ 5 @5", "a@b.org http://c/@d @e @ 5 @5"),
        ("[see @a, p. 3;\n-@b][@c]", "Normal<see|a|, p. 3>YearOnly<|b|>Normal<|c|>"),
        ("@a [*b* $c;d$; @e]", "InText<|a|, Emphasis(b) math<c;d>>Normal<|e|>"),
        ("由@eq-z可知，张三@example.com", "由Reference(\"eq-z\")可知，张三@example.com"),
        ("@thm-勾股。[@张2001博弈]", "Reference(\"thm-勾股\")。Normal<|张2001博弈|>"),
        (
            "[@https://doi.org/10.1/a] @{b(1)}",
            "Normal<|https://doi.org/10.1/a|> Reference(\"b(1)\")",
        ),
        ("[@a](b)", "Link(@a)"),
        ("[@a, {{ n }}]", "[Reference(\"a\"), fill<n>]"),
        (
            "a[^N]\n\n[^n]: b\n\n    {{ n }}",
            "Paragraph(aFootnoteReference(\"n\"))FootnoteDefinition(Paragraph(b)Paragraph(fill<n>))",
        ),
    ]);
}

#[test]
fn a_directive_that_indentation_made_code_draws_a_warning() {
    for directive in ["[8]{= x}", "{{ x }}", "$\\val{x}$", "```quod", "``` {.quod}", "::: claim"] {
        let (document, faults) = read(&format!("- /// tab\n\n      {directive}\n"));
        assert!(document.directives.is_empty());
        let [warning] = &faults[..] else { panic!("{directive}: {faults:?}") };
        assert!(!warning.is_error() && warning.message.contains("indentation"), "{directive}");
    }
}
