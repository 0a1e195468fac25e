use super::*;
use crate::base::source::Sources;
use crate::essay::{self, DirectiveKind};

/// A directive is a checked value unless its code is `True`.
fn numbers(text: &str, book_given: &[&str]) -> Numbers {
    let file = Sources::default().add("a.md", text);
    let (document, faults) = essay::parse(&file, &Limits::default());
    assert_eq!(faults, [], "{text}");
    let is_checked_value = |id: DirectiveId| match &document.directives[id.0].kind {
        DirectiveKind::Checked { code, .. } => code.text != "True",
        DirectiveKind::Statement(statement) => {
            statement.check.as_ref().is_some_and(|code| code.text.trim() != "True")
        }
        _ => false,
    };
    let book_given: Vec<_> = book_given.iter().map(|pattern| pattern.to_string()).collect();
    find(
        &document,
        &file,
        &book_given,
        &Limits::default(),
        Notation::ENGLISH,
        &is_checked_value,
        &FxHashSet::default(),
    )
}

fn loose(text: &str) -> Vec<String> {
    numbers(text, &[]).loose.into_iter().map(|(_, text)| text).collect()
}

#[test]
fn each_form_is_one_number_as_typed_and_in_its_place() {
    let prose = "84|0|-3|−3|101,745|101\u{2009}745|9.36%|9\u{202f}%|5/3|2.5e-9|2.9 million|.5|½|10⁷|\
        1.6180…|1.6180...|three|Twenty-one|twelve hundred|one hundred and five|two thousand";
    let maths = "100|-100|0.5|101{,}745|101\\,745|9.36\\%";
    let cases =
        prose.split('|').map(|number| (number, format!("> *É* says\n> so: {number}, yes.")));
    for (number, text) in
        cases.chain(maths.split('|').map(|n| (n, format!("> $$\n> x = {n}\n> $$"))))
    {
        let found = numbers(&text, &[]).loose;
        assert_eq!(found.len(), 1, "{text}: {found:?}");
        assert_eq!((&text[found[0].0.range()], found[0].1.as_str()), (number, number));
    }
}

#[test]
fn neighbours_stay_apart() {
    assert_eq!(loose("So 1,2,3 and 3-5 or 6--7."), ["1", "2", "3", "3", "5", "6", "7"]);
    assert_eq!(loose("three and four, five six"), ["three", "four", "five", "six"]);
    assert_eq!(loose("the 20th of a 33-point board"), ["20", "33"]);
    assert_eq!(loose("[1]{.given}234 and [8]{= n}5"), ["234", "5"]);
    assert_eq!(loose("$x-100 + 2\\times300 + y400$"), ["100", "300", "400"]);
}

#[test]
fn names_code_addresses_and_small_numbers_are_not_loose() {
    let texts = [
        "one, two, zero, someone, threefold, the third, often",
        "I1, A002186, v1.2.3, x², $\\text{A002186}$",
        "`84` and <code>84</code>\n\n```text\n84\n```\n\n    84",
        "<https://a.org/84> https://a.org/84?n=5 www.a.org/84 [a](b/84 '85') doi:10.1000/84",
        "84. a\n85. b",
        "[@knuth1997, p. 84] and @eq-84 and a note[^84]\n\n[^84]: Here.",
        "$2^{10} + 99$ $$a \\\\[0.5em] b \\label{eq:100} \\tag{1.1} \\hspace{0.5cm} % 100\n$$",
        "<img width=\"300\"\n alt='a > 4'> <!-- 84 -->\n\n<style>\np { top: 84px }\n</style>",
        "{{ 84 }} $\\val{840} + \\checked{840}{n}$ [84]{= 84} [*eighty* four]{~ 84}",
        "# Part {#part-84}\n\n![A board](84.png){#fig-84}",
    ];
    for text in texts {
        assert_eq!(loose(text), [""; 0], "{text}");
    }
}

#[test]
fn dates_places_and_names_are_no_quantities() {
    let texts = [
        "## 2.1 Setup\n\n## 3. Results\n\n### 1.2.3 More",
        "Fig. 3, Figure 4, Sections 2 and 5, Table 12, § 7, see equation (14), chapter 9",
        "p. 5, pp. 199--202, page 31",
        "2018-09-30, 30 September 2018, September 30, 2018, Sept. 3rd, May 1907",
        "Smith (2016), (Smith and Jones, 2016a; Lee 1999), Knuth et al. 1997, Golin, M. (2016)",
        "SHA-256, GPT-4, RFC 2119",
    ];
    for text in texts {
        assert_eq!(loose(text), [""; 0], "{text}");
    }
}

#[test]
fn no_result_passes_for_a_label() {
    let cases = [
        ("## 84 positions are lost\n\n## 2.5 moves on average", "84 2.5"),
        ("It takes 2016 moves (2017), or in 1907 ways. Total (2016)", "2016 2017 1907 2016"),
        ("Figure 3 has 12 dots, and Table 2 84%", "12 84%"),
        ("Turn the page 40 times, for the figure 84", "40 84"),
        ("a prime p. 25 primes are smaller", "25"),
        ("In March 2000 players came. May 12 moves do?", "2000 12"),
        ("Wythoff found 2016, and N-1 is 5-3", "2016 1 5 3"),
    ];
    for (text, wanted) in cases {
        assert_eq!(loose(text).join(" "), wanted, "{text}");
    }
}

#[test]
fn every_place_that_a_reader_sees_is_searched() {
    let text = "---\ntitle: A 1\ndescription: B 2\n---\n# C 3\n\n[D 4](x)[^n]\n\n| 5 |\n|-|\n| 6 |\n\n\
        ```quod {caption=\"E 7\"}\n80\n```\n\n::: {.claim name=\"F 8\"}\nG 9\n:::\n\n\
        <div title=\"80\">\n10 &frac12; &minus;11\n</div>\n\n[^n]: H 12\n\n![I 13](x \"J 14\")";
    assert_eq!(loose(text).join(" "), "1 2 3 4 5 6 7 8 9 10 −11 12 13 14");
}

#[test]
fn a_phrase_or_a_statement_backs_no_number() {
    assert_eq!(loose("[all 7 of [84]{= n} win]{= True}"), ["7"]);
    assert_eq!(loose("$\\checked{x > 100}{True}$"), ["100"]);
    let table =
        |check| format!("::: claim\nOf 3:\n\n| 4 |\n|-|\n| 5 |\n\n```check\n{check}\n```\n:::");
    assert_eq!(loose(&table("True")), ["3", "4", "5"]);
    assert_eq!(loose(&table("rows")), ["3", "4"]);
}

#[test]
fn givens_are_counted_and_not_loose() {
    let cases = [
        ("in [1907, 1908 and one]{.given}", "", 2),
        ("Seven\n*GEESE* and two geese", "# geese", 1),
        ("$100$ geese, 2.9 million geese, twenty-one geese", "# geese", 3),
        ("lemma\u{a0}2.1", "Lemma #", 1),
        ("$n=100$ or n = 5", "$n = #$", 2),
        ("$n \\le 100$", "n \\le #", 1),
        ("pages 3--5 and pages 6-7", "pages #–#", 4),
        ("a 5% level", "#% level", 1),
        ("Wythoff's 1907 paper", "Wythoff's 1907", 1),
        ("{{ n }} by 5", "# by #", 1),
    ];
    for (text, pattern, given) in cases {
        let found = numbers(text, &[pattern]);
        assert_eq!((found.loose, found.given), (vec![], given), "{text}");
    }
}

#[test]
fn a_pattern_covers_whole_words_in_one_block() {
    let text =
        "---\ngiven: ['# geese', 1907]\n---\n3 or 4 geese, 5 geeseherds, 19070, 1907, 6\n\ngeese";
    let found = numbers(text, &[]);
    assert_eq!(
        found.loose.iter().map(|(_, text)| text).collect::<Vec<_>>(),
        ["3", "5", "19070", "6"]
    );
    assert_eq!(found.given, 2);
}

#[test]
fn any_text_gives_numbers_that_stand_in_the_file() {
    let parts: Vec<_> =
        "1|234|,|.|-|−|%|é|\u{2009}| |\n|$|\\|\\text{|\\label|\\\\[|{|}|<|>|<b|<!--|-->|&|&#x31;|\
        three|and|hundred|e|/|…|*|[|]{.given}|]{= n}|\\val{n}|\\checked{100}{True}|<div>|http://|²"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3_000 {
        let text: String =
            (0..random.usize(..16)).map(|_| parts[random.usize(..parts.len())]).collect();
        let file = Sources::default().add("a.md", text.as_str());
        let (document, _) = essay::parse(&file, &Limits::default());
        for (span, number) in find(
            &document,
            &file,
            std::slice::from_ref(&text),
            &Limits::default(),
            Notation::ENGLISH,
            &|_| false,
            &FxHashSet::default(),
        )
        .loose
        {
            assert!(text.get(span.range()).is_some() && !number.is_empty(), "{text:?}");
        }
    }
}

#[test]
fn no_script_or_markup_hides_a_number() {
    let cases = [
        (r"$\text{eighty-four} + ten$", "eighty-four"),
        ("Use the <pre> tag, and 77, but not <!-- a -->.", "77"),
        ("A <code> tag, then <b>77</b>", "77"),
        ("5 <code>6</code> 7", "5 7"),
        ("共有85种走法，占12.5%。", "85 12.5%"),
        ("温度为-3度，共three种", "-3 three"),
        ("見https://a.org/84，全部で８５通り", "８５"),
        ("총85개 و77", "85 77"),
        ("$3{,}14 + (3,14)$", "3{,}14"),
    ];
    for (text, wanted) in cases {
        assert_eq!(loose(text).join(" "), wanted, "{text}");
    }
}
