use std::fs;

use crate::support::{Book, tree};

const FAULTY: &str = r#"---
title: Faults
---

```quod
game = fox_and_geese(".ooo.\nooooo\nooooo\nooooo\n.ooo.")
def share(k): return game.wins(k) / game.count(k)
```

Four geese win from [85]{= game.wins(4)} arrangements, or [0.09%]{= share(4)}, in 1907.
Five win from {{ shar(5) }}, and [all squares are small]{= all(n * n < 99 for n in range(20))}.
See @nothing and {{ share(99) }}.

::: {.theorem #even}
Every number is even, or is a multiple of [three]{.given}.

```check
all(n % 2 == 0 or n % 3 == 0 for n in naturals(2))
```
:::
"#;

#[test]
fn one_run_reports_every_fault_in_each_format() {
    let book = Book::of(FAULTY);
    let human = book.expect(1, &["check"]);
    insta::assert_snapshot!("human", human.err + &human.out);
    insta::assert_snapshot!("json", book.expect(1, &["check", "--format", "json"]).out);
    insta::assert_snapshot!("github", book.expect(1, &["check", "--format", "github"]).out);
}

#[test]
fn a_wrong_call_exits_with_two() {
    let book = Book::of("Words.");
    let calls: [&[&str]; 8] = [
        &[],
        &["publish"],
        &["build", "nowhere"],
        &["build", "content"],
        &["check", "none.md"],
        &["check", "--jobs", "0"],
        &["check", "--format", "xml"],
        &["verify", "none"],
    ];
    calls.iter().for_each(|call| assert!(!book.expect(2, call).err.is_empty()));
    book.expect(1, &["verify", "book.toml"]);
}

#[test]
fn eval_prints_one_value() {
    let book = Book::empty();
    for (code, value) in
        [("-2**61", "-2305843009213693952"), ("0.1 + 0.2", "3/10"), ("x = 'a'\nx * 2", "aa")]
    {
        assert_eq!(book.expect(0, &["eval", code]).out, format!("{value}\n"));
    }
    assert!(
        book.expect(0, &["eval", "all(n < 9 for n in naturals(test_to=5))"])
            .out
            .starts_with("tested")
    );
    assert!(
        book.expect(1, &["eval", "any(n > 9 for n in naturals(test_to=5))"])
            .err
            .contains("unknown")
    );
    assert!(book.expect(1, &["eval", "1 / 0"]).err.contains("division by zero"));
}

#[test]
fn a_new_book_passes_strictly_and_nothing_is_overwritten() {
    let book = Book::empty();
    book.expect(0, &["init", "."]);
    for slug in ["river-crossing", "24-game", "part/three-cups"] {
        book.expect(0, &["new", slug]);
    }
    book.expect(0, &["check", "--strict"]);
    book.write("content/river-crossing.md", "Mine.");
    let before = tree(&book.path(""));
    for call in [["init", "."], ["new", "river-crossing"], ["new", "../outside"], ["new", ""]] {
        book.expect(2, &call);
    }
    assert_eq!(tree(&book.path("")), before);
}

#[test]
fn a_published_certificate_verifies() {
    let book = Book::of("[Doubles are even]{= all((n + n) % 2 == 0 for n in naturals)}.");
    book.site();
    let claims: serde_json::Value = serde_json::from_str(&book.read("public/claims.json")).unwrap();
    let path = format!("public/{}", claims["claims"][0]["certificates"][0].as_str().unwrap());
    assert!(book.expect(0, &["verify", &path]).out.contains("for n in naturals"));
    let bytes = fs::read(book.path(&path)).unwrap();
    book.write(&path, &bytes[..bytes.len() - 1]).expect(1, &["verify", &path]);
}

#[test]
fn skipping_the_kernel_is_said_in_the_report_and_on_the_page() {
    let book = Book::of("```quod\nn = wythoff.grundy(3, 5)\n```\n\n[0]{= n}");
    for (flags, certified) in [(&["--no-certify"][..], false), (&[], true)] {
        let report = book.report(flags);
        assert_eq!([&report["certified"], &report["claims"][0]["certified"]], [certified; 2]);
        assert_eq!(
            book.expect(0, &[&["build"], flags].concat()).out.contains("not certified"),
            !certified
        );
    }
}

#[test]
fn loose_numbers_warn_deny_or_are_off() {
    let book = Book::of("84 ".repeat(30));
    let run = book.expect(0, &["check"]);
    assert_eq!(run.err.matches("warning: loose number").count(), 20);
    assert!(run.err.contains("content/a.md: 30 loose numbers"));
    assert_eq!(book.report(&[])["loose_numbers"].as_array().unwrap().len(), 30);
    book.expect(1, &["check", "--strict"]);
    book.write("book.toml", "[check]\nnumbers = 'deny'").expect(1, &["check"]);
    book.write("book.toml", "[check]\nnumbers = 'deny'\ngiven = ['84']").expect(0, &["check"]);
    book.write("book.toml", "[check]\nnumbers = 'off'").expect(0, &["check", "--strict"]);
}

#[test]
fn faults_in_the_settings_are_located() {
    let book = Book::of("Words.");
    for (settings, line, words) in [
        ("title = 'a'\ntitel = 'b'", 2, "did you mean `title`?"),
        ("[limits]\n\nstep = 5", 3, "did you mean `steps`?"),
        ("[check]\nnumbers = 'denny'", 2, "did you mean `deny`?"),
        ("title = 3", 1, "string"),
        ("title = “a”", 1, "curly"),
        ("[limits]\nsteps = -1", 2, "-1"),
        ("new_key = 1\nformat = 2", 2, "newer quod"),
    ] {
        let error = &book.write("book.toml", settings).report(&[])["diagnostics"][0];
        assert_eq!(
            (&error["file"], &error["line"]),
            (&"book.toml".into(), &line.into()),
            "{error}"
        );
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[test]
fn a_lone_file_needs_no_book_and_one_in_a_book_uses_its_settings() {
    let book = Book::empty();
    book.write("post.md", "[2]{= len(read_lines('two.txt'))} and [a link](/elsewhere/).")
        .write("two.txt", "a\nb\n");
    assert_eq!(book.report(&["post.md"])["claims"][0]["verdict"], "verified");
    book.expect(0, &["check", "post.md"]);
    book.write("book.toml", "macros = '\\newcommand{\\G}{G}'").write("content/a.md", "$\\G$");
    book.write("content/b.md", "[1]{= 2}").expect(0, &["check", "content/a.md"]);
}

#[test]
fn colour_is_for_terminals_and_timings_name_their_lines() {
    let book = Book::of("Words.\n[1]{= 2}");
    let plain = book.expect(1, &["check", "--timings"]).err;
    assert!(!plain.contains('\x1b') && plain.contains("ms  content/a.md:2"));
    let colours = |no_colour| {
        let run =
            book.command(&["check"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_colour).output();
        run.unwrap().stderr.contains(&0x1b)
    };
    assert!(colours("") && !colours("1"));
    assert!(book.expect(0, &["completions", "bash"]).out.contains("--no-certify"));
}

#[test]
fn raised_limits_are_named_before_anything_runs() {
    use std::io::{BufRead, BufReader};
    let book = Book::of("Words.");
    assert_eq!(book.write("book.toml", "[limits]\nsteps = 99").expect(0, &["check"]).err, "");
    book.write("book.toml", "[limits]\nsteps = 1_000_000_000_000_000\nmemory = 9\nnesting = 201");
    book.expect(0, &["check", "--strict"]);
    book.write("content/a.md", "```quod\nwhile True: pass\n```");
    for call in [&["build"][..], &["check", "content/a.md"], &["serve", "--port", "0"]] {
        let mut run = book.command(call).stderr(std::process::Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(run.stderr.take().unwrap()).lines().next();
        run.kill().and_then(|()| run.wait()).unwrap();
        assert_eq!(
            line.unwrap().unwrap(),
            "note: book.toml raises its limits: `nesting` from 200 to 201, \
             `steps` from 2000000000 to 1000000000000000"
        );
    }
}

#[test]
fn a_message_costs_the_same_however_long_its_line_or_its_value() {
    let large = "```quod\ns = 'é' * 100_000\n```\n\n";
    for (head, fault, times, most) in [
        ("", "é [2]{= 1} ", 100, 1_000),
        ("", "é [2]{= 1} ", 1_000, 1_000),
        ("", "{{ é }} $\\é$ ", 500, 2_000),
        (large, "[2]{= int(s)} [a]{= s} ", 20, 30_000),
    ] {
        let book = Book::of(head.to_string() + &fault.repeat(times));
        for format in ["human", "json", "github"] {
            let run = book.expect(1, &["check", "--format", format]);
            let size = run.out.len() + run.err.len();
            assert!(size < most * times, "{size} bytes of {format} for {times} of {fault}");
        }
    }
    let errors =
        Book::of("Words.\n".to_string() + &"é ".repeat(2_000) + "[2]{= 1}").run(&["check"]);
    assert!(errors.err.contains("content/a.md:2:4002") && errors.err.contains("é [2]{= 1}"));
}
