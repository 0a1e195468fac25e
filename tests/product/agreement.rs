//! Programs that cache, alias and mutate. What the prover says of one must be what running it says.

use crate::support::Book;

const PIECES: &[&str] = &[
    "table[0] = #",
    "table.append(#)",
    "alias = table",
    "alias = row(#)",
    "alias = boxed()['list']",
    "alias[0] = #",
    "alias = list(alias)",
    "row(#)[0] = #",
    "boxed()['list'][0] = #",
    "shift = #",
    "warm = [f(n) for n in range(6)]",
    "warm = applied(peek, #)",
    "def peek(n): return n + alias[0]",
    "bump(alias)",
    "warm = flagged(#, True)",
];

const TERMS: &[&str] = &[
    "row(n)[0]",
    "table[0]",
    "alias[0]",
    "shift",
    "peek(n)",
    "applied(peek, n)",
    "boxed()['list'][0]",
    "flagged(n, 1)",
    "kept(n)",
];

fn program(random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&str]| {
        let mut piece = choices[random.usize(..choices.len())].to_owned();
        while piece.contains('#') {
            piece = piece.replacen('#', &random.u8(..4).to_string(), 1);
        }
        piece
    };
    let cache = pick(&["@cache\n", ""]);
    let body = format!("{} + {}", pick(TERMS), pick(TERMS));
    let mut code = format!(
        "table, shift = [1, 2], 0\nalias = [3]\n@cache\ndef row(n): return [n]\n\
         @cache\ndef boxed(): return {{'list': [2]}}\n@cache\ndef applied(rule, n): return rule(n)\n\
         @cache\ndef flagged(n, flag): return n + (flag is True)\n\
         def peek(n): return n + table[0]\ndef kept(n, own=[1]): return n + own[0]\n\
         def bump(items): items[0] += 1\n{cache}def f(n): return {body}\n"
    );
    for _ in 0..4 {
        code += &(pick(PIECES) + "\n");
    }
    format!(
        "```quod\n{code}```\n\n```quod\nseen = [f(n) for n in range(6)]\n```\n\n\
         [a]{{= all(f(n) == seen[n] for n in naturals if n < 6)}}\n"
    )
}

#[test]
fn the_prover_never_contradicts_evaluation() {
    let book = Book::of("");
    let programs: Vec<_> =
        (0..300).map(|seed| program(&mut fastrand::Rng::with_seed(seed))).collect();
    for (seed, program) in programs.iter().enumerate() {
        book.write(&format!("content/p{seed}.md"), program);
    }
    let report = book.report(&[]);
    let count = |verdict: &str| {
        let claims = report["claims"].as_array().unwrap().iter();
        claims.filter(|claim| claim["verdict"] == verdict).count()
    };
    let messages = report["diagnostics"].to_string();
    assert!(count("refuted") == 0 && !messages.contains("disagree"), "{messages}");
    assert!(count("proved") > 60 && messages.matches("is frozen").count() > 60);
}
