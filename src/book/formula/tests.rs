use super::*;
use crate::base::context::Context;
use crate::base::limits::Limits;
use crate::base::meter;
use crate::base::source::{Excerpt, Sources};
use crate::book::testing::{excerpt, with_page};
use crate::book::tex::{self, Fallible, Token};
use crate::lang::resolve;
use crate::number::Notation;

/// Knows the numbers `a`, `b` and `n`, and the function `F`.
struct Few;

impl Vocabulary for Few {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        match name {
            "a" | "b" | "n" => Some(Meaning::Number),
            "F" => Some(Meaning::Function),
            _ => None,
        }
    }

    fn built_in(&self, name: &str) -> String {
        name.into()
    }
}

fn lex(source: &Excerpt) -> Vec<Token<'static>> {
    let token =
        |(at, text): (usize, &str)| tex::typed_token(text, source.span(at..at + text.len()));
    tex::split(&source.text).map(token).collect()
}

fn steps(tex: &str) -> Fallible<Vec<String>> {
    let source = excerpt(&Sources::default(), tex);
    let reading = read_claim(&lex(&source), source.whole(), &Few, Notation::ENGLISH)?;
    Ok(reading.steps.into_iter().map(|step| step.code).collect())
}

#[test]
fn formulas_are_read_as_they_are_drawn() {
    let cases = [
        (r"2ab^2 = -a^2", "2 * a * b**2 == -a**2"),
        (r"{a+b}^2 = 1{2}", "a + b**2 == 12"),
        (
            r"n2^{n-1} \le \dfrac{n!}{2!\,3!}.",
            "n * 2**(n - 1) <= factorial(n) / (factorial(2) * factorial(3))",
        ),
        (r"F_n^2 = F^2_{n+1} F(n)", "F(n)**2 == F(n + 1)**2 * F(n)"),
        (r"{n \choose 2} = {a \over b}", "comb(n, 2) == a / b"),
        (r"2|a| = \bigl|a - |b|\bigr|", "2 * abs(a) == abs(a - abs(b))"),
        (r"3 | n", "n % 3 == 0"),
        (r"1{,}000 = 1\,000 = 1,000", "1000 == 1000; 1000 == 1000"),
        (r"\gcd(12,345) = 2\tfrac12", "gcd(12, 345) == 2 + 1 / 2"),
        (r"\sum_{k=1}^n k + 1 > 0", "sum(k for k in range(1, n + 1)) + 1 > 0"),
        (r"a \equiv b \equiv 1 \pmod{7}", "(a - b) % 7 == 0; (b - 1) % 7 == 0"),
        (r"a = 1 \qquad b = 2", "a == 1; b == 2"),
        (
            r"\begin{aligned} a &= 1 \\ &\quad - b \\ -b &= 2 && \text{by $n$} \end{aligned}",
            "a == 1 - b; -b == 2",
        ),
    ];
    for (tex, code) in cases {
        assert_eq!(steps(tex).unwrap().join("; "), code, "{tex}");
    }
}

#[test]
fn what_has_two_readings_or_none_is_refused() {
    let sides = r"1/2n ¦ 6 \div 2(1+2) ¦ a/b/n ¦ 2^10 ¦ F_10 ¦ 1 + 2 + \dots + n ¦ n!! ¦ 2^n! ¦ a^b^n
        ¦ a + b \bmod n ¦ a \bmod b + n ¦ \sum_{k=1}^n k \bmod 2 ¦ \log 100 ¦ \ln a/2 ¦ \sin^{-1} a
        ¦ \ln(a)^2 ¦ \prod_{k=1}^n k \cdot 2 ¦ \sum_{n=1}^3 n + n ¦ [a/2] ¦ \frac12^2 ¦ 2\frac32
        ¦ a \pm b ¦ x ¦ a_n ¦ \pi(10) ¦ 2\,3 ¦ 2 \quad 3 ¦ 0.\overline{3} ¦ 1.2.3 ¦ 007 ¦ 101_2 ¦ a, b
        ¦ \sum_{k=1}^\infty k ¦ \mathbf{a} ¦ \cancel{2} ¦ (a ¦ \frac{a}";
    for side in sides.split('¦') {
        assert!(steps(&format!("{side} = 1")).is_err(), "{side}");
    }
    for tex in ["", "a", r"a \equiv b", r"a = b \pmod 3", r"a \approx b", r"a = b \text{ is false}"]
    {
        assert!(steps(tex).is_err(), "{tex}");
    }
}

fn random_code(random: &mut fastrand::Rng, depth: usize) -> String {
    const LEAVES: [&str; 8] = ["a", "b", "n", "1", "2", "3", "12", "0.5"];
    const FORMS: &str = "(@ + @)¦(@ - @)¦(@ * @)¦(@ * @)¦(@ / @)¦(@ // @)¦(@ % @)¦(-@)¦(@**2)¦(2**@)¦\
        abs(@)¦floor(@)¦ceil(@)¦factorial(@)¦comb(@, @)¦gcd(@, @)¦min(@, @)¦max(@, @)¦F(@)¦\
        sum(k * @ for k in range(1, n + 1))¦prod(j + @ for j in range(3))¦(@ if a < b else @)";
    if depth == 0 {
        return LEAVES[random.usize(..LEAVES.len())].into();
    }
    let forms: Vec<_> = FORMS.split('¦').collect();
    let mut parts = forms[random.usize(..forms.len())].split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |code, part| {
        let depth = random.usize(..depth);
        code + &random_code(random, depth) + part
    })
}

#[test]
fn random_code_keeps_its_value_when_typeset_and_read_back() {
    with_page(Context::default(), |page, sources| {
        page.show(&excerpt(&sources, "a, b, n = 3, -2, 4\ndef F(x): return 3 * x + 1"), |_| Ok(()))
            .unwrap();
        let value = |code: &str| page.fill(&excerpt(&sources, code), None, |value, _| value.repr());
        let mut random = fastrand::Rng::with_seed(14);
        let mut compared = 0;
        for _ in 0..1_000 {
            let code = random_code(&mut random, 3);
            let Ok(wanted) = value(&code) else { continue };
            let expr = resolve::expression(&excerpt(&sources, &code), &meter::limits()).unwrap();
            let source = excerpt(&sources, &typeset(&expr, &|_| false).unwrap());
            let read = read_value(&lex(&source), source.whole(), &Few, Notation::ENGLISH);
            let read = read.unwrap_or_else(|error| panic!("{}: {}", source.text, error.message));
            assert_eq!(value(&read).unwrap(), wanted, "{code} as {} as {read}", source.text);
            compared += 1;
        }
        assert!(compared > 600);
    });
}

#[test]
fn a_statement_is_typeset_with_its_ranges_and_its_own_names() {
    let set = |code: &str, taken: &str| {
        let expr = resolve::expression(&excerpt(&Sources::default(), code), &Limits::default());
        typeset(&expr.unwrap(), &|name| name == taken).map(|tex| tex.replace("\\allowbreak", ""))
    };
    assert_eq!(
        set("all(sum(k for k in range(n)) < n**2 for n in naturals(1) if n != 3)", "").unwrap(),
        r"\text{for all }\text{integers }n \ge 1\text{ with }n \ne 3\text{:}\quad \sum_{k=0}^{n - 1} k < n^{2}"
    );
    assert_eq!(set("comb(4, 2) == 6", "comb").unwrap(), r"\mathrm{comb}(4, 2) = 6");
    assert_eq!(set("xs[1:] == ys", ""), None);
}

/// `QUOD_FUZZ_ROUNDS` makes it run for longer.
#[test]
fn any_tex_is_refused_in_its_place_or_read_as_code() {
    let parts: Vec<_> = r"1 2 0 . , {,} \, a n k F e \pi + - \cdot / \div ^ _ { } { } ( ) [ ] | ! = = < \mid
        \equiv \pmod \bmod \mod \approx \ldots \% \frac \binom \sqrt \sum_{k=1}^n \prod_{k|n} \sum \ln
        \log_2 \gcd \left \right \lfloor \rfloor \not \over \text{ \text{if} \text{odd} $ & \\ \quad
        \begin{cases} \end{cases} \begin{aligned} \end{aligned} \begin \underbrace \label é ²"
        .split_whitespace()
        .collect();
    let rounds = std::env::var("QUOD_FUZZ_ROUNDS").map_or(20_000, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(3);
    let mut read = 0;
    for _ in 0..rounds {
        let mut pieces = vec!["a", "+", "2", "=", "n"];
        for _ in 0..random.usize(1..9) {
            pieces.insert(random.usize(..=pieces.len()), parts[random.usize(..parts.len())]);
        }
        let tex = pieces.join(" ");
        match steps(&tex) {
            Err(error) => assert!(tex.get(error.span.range()).is_some(), "{tex}"),
            Ok(steps) => {
                let code = excerpt(&Sources::default(), &steps.join(" and "));
                assert!(resolve::expression(&code, &Limits::default()).is_ok(), "{tex}");
                read += 1;
            }
        }
    }
    assert!(read > rounds / 100);
}

#[test]
fn deep_formulas_are_refused() {
    for opener in ["(", "{", r"\sqrt", r"\ln ", "|", r"\sum_{k=1}^2", r"\not", r"\begin{aligned}"] {
        assert!(steps(&(opener.repeat(2_000) + "1 = 1")).is_err(), "{opener}");
    }
}
