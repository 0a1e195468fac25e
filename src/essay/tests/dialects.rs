//! The habits of GitHub and Jekyll that clash with ours.

use super::*;

fn tree(dialect: Dialect, text: &str) -> String {
    let file = Sources::default().add("a.md", text);
    let origin = Origin { dialect: Some(dialect), ..Origin::default() };
    let (document, faults) = parse_from(origin, &file, &Limits::default());
    assert_eq!(faults, [], "{text}");
    outline(&document.body, &document)
}

#[test]
fn a_doubled_backslash_is_one() {
    for (typed, tex) in [
        (r"\\{a\\} 50\\% + \\#S", r"\{a\} 50\% + \#S"),
        (r"\left\\{a\right. \\alpha", r"\left\{a\right. \alpha"),
        (r"a &#124; b &lt; c", "a | b < c"),
        (r"a\_1 \text{b\_c}", r"a_1 \text{b\_c}"),
        (
            r"\begin{matrix}a\\\\b\\c\\&\\{d}\end{matrix}",
            r"\begin{matrix}a\\b\\c\\&\\{d}\end{matrix}",
        ),
        (r"\{a\} \|b\|", r"\{a\} \|b\|"),
    ] {
        let text = format!("${typed}$");
        for dialect in [Dialect::GitHub, Dialect::Jekyll] {
            assert_eq!(tree(dialect, &text), format!("Paragraph(math<{tex}>)"));
        }
        assert_eq!(tree(Dialect::Quod, &text), format!("Paragraph(math<{typed}>)"));
    }
    assert_eq!(tree(Dialect::GitHub, r"$$\\{a\\}$$"), r"Paragraph(display<\{a\}>)");
    assert_eq!(tree(Dialect::Jekyll, r"$$a\\{b}$$"), r"Paragraph(display<a\\{b}>)");
}

#[test]
fn double_dollars_in_a_sentence_stay_there() {
    for (text, expected) in [
        ("$$n$$ is $$m$$.", "math<n> is math<m>."),
        ("$ n $ or $a_1 $, at 5 $ or $6 a $b$", "math<n> or math<a_1>, at 5 $ or $6 a math<b>"),
        (
            r"\begin{equation}\Big\\{a\\}\end{equation}",
            r"display<\begin{equation}\Big\{a\}\end{equation}>",
        ),
        ("So\n$$n$$\nholds", "So\ndisplay<n>\nholds"),
        ("So $$\nn\n$$ and $$m$$ {#a}", "So display<n> and display<m>#a"),
    ] {
        assert_eq!(tree(Dialect::Jekyll, text), format!("Paragraph({expected})"));
    }
    assert_eq!(tree(Dialect::Quod, "a $$n$$ b"), "Paragraph(a display<n> b)");
}

#[test]
fn the_front_matter_overrides_the_book_even_in_the_title() {
    let document = clean("---\ntitle: a $$n$$ b\ndialect: jekyll\n---");
    assert_eq!(outline(document.front.title.as_ref().unwrap(), &document), "a math<n> b");
    assert_eq!(
        tree(Dialect::Jekyll, "---\ndialect: quod\n---\na $$n$$"),
        "Paragraph(a display<n>)"
    );
}

#[test]
fn a_table_keeps_its_cells_and_its_bars() {
    assert!(
        tree(Dialect::GitHub, "| $a\\|b$ |\n|-|\n| $c\\|d$ |")
            .contains("(math<a|b>))TableRow(TableCell(math<c|d>")
    );
    assert_outlines(&[(
        "|a ($)|b ($)|\n|-|-|\n|5$|6$|\n|$\\|x\\|$|$a|b$|",
        "Table(TableHead(TableCell(a ($))TableCell(b ($)))TableRow(TableCell(5$)TableCell(6$))\
         TableRow(TableCell(math<\\|x\\|>)TableCell(math<a|b>)))",
    )]);
}
