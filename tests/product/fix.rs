use std::fs;

use crate::support::Book;

/// Each line as typed, and as `--fix` must leave it.
const LINES: &[(&str, &str)] = &[
    (
        "é [85]{= 84}\t and [**101,746**]{= 101745}  ",
        "é [84]{= 84}\t and [**101,745**]{= 101745}  ",
    ),
    ("[9.30%]{= 0.093641} [2.5e-9]{= 3.14e-8}", "[9.36%]{= 0.093641} [3.1e-8]{= 3.14e-8}"),
    (
        "[Twelve]{= 13} [2.8 million]{= 2897559} [5/3]{= 8/5}",
        "[Thirteen]{= 13} [2.9 million]{= 2897559} [8/5]{= 8/5}",
    ),
    ("[1.6181…]{= phi} [1,300]{~ 1211}", "[1.6180…]{= phi} [1,200]{~ 1211}"),
    (
        "[(3, 6)]{= (3, 5)} [1, 1, 4, …]{= [1, 3, 4, 6]}",
        "[(3, 5)]{= (3, 5)} [1, 3, 4, …]{= [1, 3, 4, 6]}",
    ),
    (
        "$\\checked{1{,}000}{1024}, \\checked{\\frac{1}{2}}{2/3}$",
        "$\\checked{1{,}024}{1024}, \\checked{\\frac{2}{3}}{2/3}$",
    ),
    (
        "[<span style=\"width:5px\">5</span>, 7]{= (6, 7)} [<b>5</b>]{= 6} [\\-5]{= 6}",
        "[<span style=\"width:5px\">6</span>, 7]{= (6, 7)} [<b>6</b>]{= 6} [6]{= 6}",
    ),
    (
        "[[1](https://a.org/5), 5]{= (1, 6)} [100%]{~ 0.5} [1.000]{~ 1.49} $x = \\checked{5}{-3}$",
        "[[1](https://a.org/5), 6]{= (1, 6)} [50%]{~ 0.5} [1.490]{~ 1.49} $x = \\checked{-3}{-3}$",
    ),
    ("`[1]{= 2}`\n", "`[1]{= 2}`\n"),
    (
        "::: claim\n| a | b |\n|---|---|\n| 1 |  3 |\n\n```check\n[(1, 2)]\n```\n:::",
        "::: claim\n| a | b |\n|---|---|\n| 1 |  2 |\n\n```check\n[(1, 2)]\n```\n:::",
    ),
];

#[test]
fn stale_numbers_are_rewritten_in_their_style_and_no_other_byte() {
    let saved: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    let (stale, right): (Vec<_>, Vec<_>) = LINES.iter().copied().unzip();
    for save in saved {
        let book = Book::of(save(stale.join("\n")));
        assert!(
            book.expect(0, &["check", "--fix"]).out.contains("fixed content/a.md:1:4: 85 -> 84")
        );
        assert_eq!(fs::read(book.path("content/a.md")).unwrap(), save(right.join("\n")));
    }
}

#[test]
fn phrases_words_and_expected_refutations_are_never_rewritten() {
    let essay = "[Three is even]{= 3 % 2 == 0}, [I1]{= 'I2'}, [3]{= 3 == 4}, [1, 2]{= [1, 3, 4]}, [1]{= x}, [a, 1]{= ['b', 2]}.\n\n\
        ::: {.claim expect=refuted}\n| a |\n|---|\n| 1 |\n\n```check\n[(2,)]\n```\n:::\n";
    let book = Book::of(essay);
    book.expect(1, &["check", "--fix"]);
    assert_eq!(book.read("content/a.md"), essay);
}

#[test]
fn a_number_that_would_read_wrongly_is_left_with_the_reason() {
    let cases = [
        (r"$2\checked{\frac{1}{2}}{3}$", "another number"),
        (r"$1\checked{2}{3}$", "another number"),
        (r"$\checked{5}{-3}^2$", "`-3` could be misread"),
        (r"$x\checked{5}{-3}$", "`-3` could be misread"),
        ("-[5]{= -5}", "`-5` could be misread"),
        ("{{ 3 }}-[5]{= -5}", "`-5` could be misread"),
        ("{{ 1 }},[23]{= 234}", "`234` could be misread"),
        ("[1**2**]{= 13}", "markup"),
        ("[[5]{= 5}]{= 6}", "a directive"),
        ("[1,618]{= phi}", "a comma can only part thousands"),
        ("[1,617]{= phi}", "a comma can only part thousands"),
        ("[3,14]{= pi}", "a comma can only part thousands"),
        ("[1.024]{= 1024}", "decimals follow a point"),
    ];
    for (essay, reason) in cases {
        let book = Book::of(essay);
        let run = book.expect(1, &["check", "--fix"]);
        assert_eq!(book.read("content/a.md"), essay);
        assert!(run.err.contains(reason), "{essay}\n{}", run.err);
    }
}
