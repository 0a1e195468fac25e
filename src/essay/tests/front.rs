use serde_json::json;

use super::*;

#[test]
fn yaml_and_toml_say_the_same() {
    let yaml = "---\ntitle: On *$\\pi$*\ndescription: '{{ n }} wins'\nauthors: [A, {name: B}]\n\
        date: 2024-02-29T10:00:00Z\norder: -2\ndraft: true\ntoc: false\ngiven: '# geese'\n\
        macros: |\n  \\def\\a{b}\n  \\def\\c{d}\ntags: [x, 1]\nextra: {k: v}\n---\n{{ m }}";
    let toml = "+++\ntitle = 'On *$\\pi$*'\ndescription = '{{ n }} wins'\nauthor = ['A', 'B']\n\
        date = 2024-02-29\nweight = -2\ndraft = true\ntoc = false\ngiven = ['# geese']\n\
        macros = '''\n\\def\\a{b}\n\\def\\c{d}\n'''\ntags = ['x', 1]\n[extra]\nk = 'v'\n+++\n{{ m }}";
    for text in [yaml, toml] {
        let document = clean(text);
        let front = &document.front;
        assert_eq!(outline(front.title.as_ref().unwrap(), &document), "On Emphasis(math<\\pi>)");
        assert_eq!(outline(front.description.as_ref().unwrap(), &document), "fill<n> wins");
        assert_eq!(outline(&document.body, &document), "Paragraph(fill<m>)");
        assert_eq!(front.authors, ["A", "B"]);
        assert_eq!(front.given, ["# geese"]);
        assert_eq!(front.date.as_deref(), Some("2024-02-29"));
        assert_eq!((front.order, front.draft, front.toc), (Some(-2), true, Some(false)));
        let macros = front.macros.as_ref().unwrap();
        assert_eq!(macros.text, "\\def\\a{b}\n\\def\\c{d}\n");
        assert_eq!(&text[macros.span(10..19).range()], "\\def\\c{d}");
        assert_eq!(json!(front.extra), json!({"tags": ["x", 1], "k": "v"}));
    }
}

#[test]
fn yaml_text_stays_as_typed() {
    for title in ["1.10", "No", "007"] {
        let document = clean(&format!("---\ntitle: {title}\ngiven: [{title}]\n---"));
        assert_eq!(outline(document.front.title.as_ref().unwrap(), &document), title);
        assert_eq!(document.front.given, [title]);
    }
}

#[test]
fn an_opening_rule_is_not_front_matter() {
    assert_outlines(&[
        ("---\nA rule\n---", "RuleHeading(A rule)"),
        ("---\n\nNote: {{ n }}\n\n---", "RuleParagraph(Note: fill<n>)Rule"),
        ("+++\na", "+++\na"),
        ("---\n---\na", "a"),
        ("---\n# A comment\n---\na", "a"),
        ("\n---\nlayout: '{{ site.x }}'\ndata: 1\nheight: 2\ntitle:\n...\na", "a"),
    ]);
}
