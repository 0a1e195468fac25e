use super::*;

#[test]
fn an_essay_reads_as_if_its_comments_were_not_there() {
    for (commented, plain) in [
        ("a %%b%% c", "a c"),
        ("a%%b%%%%c%%d", "ad"),
        ("%%a%%     *b*", "*b*"),
        ("a\n%%b%%\nc", "a\nc"),
        ("> a\n> %%b\n> b%%\n> c", "> a\n> c"),
        ("- a %%b\n- c%% d\n- e", "- a d\n- e"),
        ("a %%b\n\n# {{ c }}\n\nd%% {{ e }}\nf", "a {{ e }}\nf"),
        ("%%\n```mermaid\n%% a\n```\n:::\n%%\n# b", "# b"),
        ("%% `a $b %% c` d$", "c` d$"),
        ("# a {#b} %%c%%", "# a {#b}"),
        ("a|b\n-|-\n%%c|d%%\ne|f", "a|b\n-|-\ne|f"),
    ] {
        let [commented, plain] = [commented, plain].map(clean);
        assert_eq!(outline(&commented.body, &commented), outline(&plain.body, &plain));
    }
}

#[test]
fn code_and_tex_keep_their_signs() {
    assert_outlines(&[
        ("`%%a%%`", "`%%a%%`"),
        ("```\n%%time\n```", "CodeBlock(%%time\n)"),
        ("    %%a", "CodeBlock(%%a)"),
        ("$$a %% b\n$$", "display<a %% b>"),
        ("{{ '%%' }}", "fill<'%%'>"),
        ("\\%\\%a\\%% 5%", "%%a%% 5%"),
    ]);
}

#[test]
fn a_doubtful_comment_is_an_error() {
    for text in [
        "a %%b\n\nc",
        "# a %%b\n\nc%%",
        "%%%% a %%%%",
        "[a](b \"%%c%%\")",
        "<a title='%%b%%'>",
        "<!-- %%a%% -->",
        "[1 %%a%%]{= 1}",
        "a|b\n-|-\n`%%c%%|d`",
        "- a\n\n%%b%%\n\n    c %%d%%",
        "---\nauthor: A %%b%%\n---",
    ] {
        assert!(read(text).1.iter().any(Diagnostic::is_error), "{text}");
    }
}

#[test]
fn a_comment_is_hidden_or_is_an_error_whatever_it_holds() {
    let prose = ["\n", "\n\n", " ", "é", "> ", "- ", "# ", "*", "[", "]", "|", "\n|-|-|\n", "@a"];
    let others = ["`", "\n```\n", "$", "$$", "{{", "\n::: claim\n", "<div>", "<!--", "    "];
    let anything = [&prose[..], &others].concat();
    let mut random = fastrand::Rng::with_seed(4);
    let mut text = |parts: &[&str]| -> String {
        (0..random.usize(..6)).map(|_| parts[random.usize(..parts.len())]).collect()
    };
    let mut hidden = 0;
    for _ in 0..3_000 {
        let comment = format!("%%{}SECRET{}%%", text(&anything), text(&anything));
        let essay = format!("{}a{comment}{}", text(&prose), text(&prose));
        let (document, faults) = read(&essay);
        if !faults.iter().any(Diagnostic::is_error) {
            assert!(!format!("{document:?}").contains("SECRET"), "{essay:?}");
            hidden += 1;
        }
    }
    assert!(hidden > 1_500);
}
