use super::*;

fn shape(text: &str) -> String {
    let document = clean(text);
    let names = [
        ("DefinitionListDefinition", "dd"),
        ("DefinitionListTitle", "dt"),
        ("DefinitionList", "dl"),
    ];
    let whole = outline(&document.body, &document).replace("Paragraph", "p");
    names.iter().fold(whole, |text, (long, short)| text.replace(long, short))
}

#[test]
fn a_term_and_its_meanings_make_a_list() {
    for (text, expected) in [
        ("A\n: b", "dl(dt(A)dd(b))"),
        ("`$(`\n: b", "dl(dt(`$(`)dd(b))"),
        ("A\n\n:   b\nc", "dl(dt(A)dd(b\nc))"),
        ("A\nB\n: c\n: d\n\n$E$\n  :\t{{ f }}", "dl(dt(A)dt(B)dd(c)dd(d)dt(math<E>)dd(fill<f>))"),
        ("A\n:   b\n\n    {{ c }}\n\n: d\n\ne", "dl(dt(A)dd(p(b)p(fill<c>))dd(p(d)))p(e)"),
        ("A\n: b\n  : c", "dl(dt(A)dd(dl(dt(b)dd(c))))"),
        ("A\n: b\n+ c", "dl(dt(A)dd(b))List(Item(c))"),
        ("- A\n  : b\n- c", "List(Item(dl(dt(A)dd(b)))Item(c))"),
        ("> A\n> : b", "BlockQuote(dl(dt(A)dd(b)))"),
        ("::: remark\nA\n: b\n:::\nc", "Remark[](dl(dt(A)dd(b)))p(c)"),
        ("A\n:   b\n\n    ```quod\n    c\n    ```", "dl(dt(A)dd(p(b)quod<c\n>))"),
    ] {
        assert_eq!(shape(text), expected, "{text}");
    }
}

#[test]
fn other_colons_define_nothing() {
    for text in [
        "A\n:) b",
        "A\n:",
        ": b",
        "# A\n: b",
        "A\n\n    : b",
        "```\nA\n: b\n```",
        "$$f\n: A \\to B$$",
        "So $f\n: A$.",
        "So \\(f\n: A\\), `a\n: b` and {{ x\n: d }}.",
        "| A |\n|-|\n| b |\n\n: Caption",
        "A\n\n: Caption\n\n| A |\n|-|\n| b |",
        "::: remark\nA\n:::\n: b",
        "Une phrase qui est assez longue pour courir\nsur plus d'une ligne, et que voici\n: la fin.",
    ] {
        assert!(!shape(text).contains("dl("), "{text}");
    }
}
