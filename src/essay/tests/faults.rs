//! A slip is a located message, never prose.

use std::fmt::Write;

use super::*;

const SLIPS: &[&str] = &[
    "[84]{=x",
    "[84] {= x}",
    "[84]\n{~ x}",
    "[84]{ = x}",
    "[84]{x}",
    "[84]{.gven}",
    "[84] {.given}",
    "[84]{=}",
    "[84]{= x:.2f}",
    "[84](= x)",
    "[84]= x}",
    "84 { = x}",
    "``quod\nx\n``",
    "84]{= x}",
    "**84**{= x}",
    "_a [b_ c]{= x}",
    "{{ x }",
    "{ x }}",
    "{{ }}",
    "{{ f(x }}",
    "$ \\val{x} $",
    "$\\val x$",
    "$\\val{x$",
    "$\\checked{84}$",
    "$\\cheked{84}{x}$",
    "$\\check{84}{x}$",
    "$\\checked{\\val{x}}{y}$",
    "$5% \\val{x}$",
    "$n = [84]{= x}$",
    "$$\na\n\n{{ x }}",
    "\\begin{align}\na",
    "```Quod\n```",
    "```chek\n```",
    "```{quod}\n```",
    "```python {.quod}\n```",
    "```{#a quod}\n```",
    "```{caption=\"a\" .qoud}\n```",
    "```quod .show\n```",
    "```quod {show}\n```",
    "```quod {.shwo}\n```",
    "```quod {captoin=\"a\"}\n```",
    "```quod {caption=\"a}\n```",
    "```quod {caption=“a”}\n```",
    "```quod {#a #b}\n```",
    "```quod {.show\n```",
    "```quod\nx = 1",
    "```text\n{{ x }}",
    "a\n    ```quod\n    x\n    ```",
    "<!--\n{{ x }}",
    "```check\nx\n```",
    "::: claim\n```check\nx\n```\n```check\ny\n```\n:::",
    "::: claim\n\n    ```check\n    x\n    ```\n:::",
    "::: {.theorm}\n:::",
    "::: {#a uses=b}\n:::",
    "::: {.claim use=b check=c}\n:::",
    "::: {.callout-note}\na",
    "::: {.note icon=\"[8]{= x}\"}\n:::",
    "::: hidden\n[8]{= x}\n:::",
    "\\begin{lemma}\na",
    "\\begin{lemma}\na\n\\end{proof}",
    "a \\end{lemma}",
    "[84]{.given .big}",
    "[84]{value=x}",
    "[$1=2$]{#a .chek}",
    "$$1=2$$\n{: .check}",
    "::: check\n:::",
    "![a](b){title=\"[8]{= x}\"}",
    "{% include a.html text=\"[8]{= x}\" %}",
    "{{< figure src=\"a\" attr=\"[8]{= x}\" >}}",
    "{% comment %} a",
    "[1{{ page.zeros }}]{= 1}",
    "{% highlight c %}\n{{ x }}",
    "```{=html}\n[8]{= x}\n```",
    "---\ndialect: hugo\n---",
    "::: {.claim .lemma}\n:::",
    "::: claim Too few\n:::",
    "::: {.claim expect=refutd}\n```check\nx\n```\n:::",
    "::: {.claim expect=refuted}\n:::",
    "::: {.claim name=a name=b}\n:::",
    "::: claim\na",
    "> ::: claim\n\n:::",
    "a ::: {.claim}",
    "| a |\n|-|\n| b | {{ x }} |",
    "| a | b |\n|-|-|\n| `c | {{ x }}` |",
    "[^a]: {{ x }} [^a]",
    "[^a]\n\n[^a]: b\n\n[^A]: {{ x }}",
    "[a]({{ x }})",
    "[a](b \"[84]{= x}\")",
    "[a]: b \"{{ x }}\"",
    "![{{ x }}](a)",
    "<a title=\"{{ x }}\">",
    "---\ntitle: a",
    "---\ndraft: true\ntitle: é: b\n---",
    "---\ntitle: a\ntitle: b\n---",
    "---\ntitle: [a, b]\n---",
    "---\ntitle: \"$\\val{x}$\"\n---",
    "---\ntitle: a {{ x }\n---",
    "---\nsubtitle: a [84]{= x}\n---",
    "---\nmacros: '\\def\\a{\\val{x}}'\n---",
    "---\ndate: 2023-02-29\norder: first\ndraft: 3\n---",
    "+++\ntitle = a\n+++",
];

const DOUBTS: &[&str] = &[
    "It costs $$ a lot.",
    "::: fact\n:::",
    "::: {#thm-a .big type=b}\n:::",
    "So $ a \\in G $.",
    "[a]{.big}",
    "![a](b){width=5 left}",
    "a\n{: .note}",
    "{% include a.html %}{% if a %}b{% endif %}",
    "{{ page.title }}",
    "{{< video a >}} {{% note %}}b{{% /note %}} {{#include a.rs}}",
    "<d-math>a</d-math>",
    "![[Other]]",
    "```{r}\n1\n```\n```{python}\n2\n```",
    "```admonish\n[8]{= x}\n```",
    "```{=latex}\n\\clearpage\n```",
    "\\emph{a} \\begin{itemize}",
    "+---+\n| a |",
    "$\\\\{a\\\\}$ $\\\\#$",
    "Let $$n$$ be odd.",
    "| a |\n|-|\n| $P(A\\|B) P(B\\|A)$ |",
    "a[^b]",
    "[^a]: b",
    "```text\n```quod\n```",
    "---\ntitel: a\ngivens: b\nDate: c\n---",
    "---\ndate: 3 March 2020\n---",
];

#[test]
fn every_slip_is_reported_in_its_place() {
    let mut report = String::new();
    for text in SLIPS.iter().chain(DOUBTS) {
        let file = Sources::default().add("a.md", *text);
        let (_, faults) = parse(&file, &Limits::default());
        assert!(!faults.is_empty(), "{text}");
        assert_eq!(faults.iter().any(Diagnostic::is_error), SLIPS.contains(text), "{text}");
        writeln!(report, "{}", text.replace('\n', "⏎")).unwrap();
        for fault in faults {
            let (line, column) = file.position(fault.span.start);
            writeln!(report, "    {line}:{column} {}", fault.summary()).unwrap();
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn one_run_reports_every_fault_and_keeps_the_rest() {
    let (document, faults) = read("{{ a }\n\n[1]{= b}\n\n```chek\n```\n\n[2] {= c} {{ d }}");
    assert_eq!((faults.len(), document.directives.len()), (3, 2));
}

#[test]
fn nesting_is_bounded() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| "> ".repeat(depth) + "a",
        |depth| "- ".repeat(depth / 2) + "a",
        |depth| "::: claim\n".repeat(depth) + &":::\n".repeat(depth),
        |depth| "[".repeat(depth) + &"]{= x}".repeat(depth),
        |depth| "**".repeat(depth) + "a" + &"**".repeat(depth),
    ];
    for shape in shapes {
        clean(&shape(198));
        for depth in [202, 10_000] {
            let (_, faults) = read(&shape(depth));
            assert_eq!(faults.len(), 1, "{}", shape(2));
            assert!(faults[0].summary().contains("`nesting`"));
        }
    }
}

#[test]
fn endless_searching_is_cut_short() {
    for (opener, closer) in [("{{ (", ""), ("{{ ", "} } "), ("<!-- ", ""), ("$\\text{", "")] {
        let (_, faults) = read(&format!("a {}{}", opener.repeat(1_000), closer.repeat(1_000)));
        assert!(faults.iter().any(|fault| fault.message.contains("too much")), "{opener}");
    }
}
