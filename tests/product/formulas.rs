//! Arithmetic that is checked without being asked.

use crate::support::Book;

fn slips(formula: &str, flags: &[&str]) -> Vec<String> {
    let report = Book::of(format!("So {formula}.\n")).report(flags);
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    let slips = diagnostics.filter(|each| each["message"].as_str().unwrap().contains("arithmetic"));
    slips.map(|each| each["severity"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_slip_is_a_warning_and_under_strict_an_error() {
    let formulas = r"$7 \times 8 = 54$, $1 < 2 < 2$, $3 \mid 10$, $\frac13 \approx 0.34$, $9 \equiv 1 \pmod 7$";
    assert_eq!(slips(formulas, &[]), ["warning"; 5]);
    assert_eq!(slips(formulas, &["--strict"]), ["error"; 5]);
}

#[test]
fn what_is_true_or_may_be_meant_another_way_is_no_slip() {
    let formulas = r"$7 \times 8 = 56$, $x + 1 = 0$, [$1 + 1 = 0$]{.given}, ~~$2 + 2 = 5$~~, $5 != 3$,
        $2^{10} \approx 1000$, $\sqrt2 = 1.414$, $17 = 2 \bmod 5$, $17 = 2 \pmod 5$, $101_2 = 5$,
        $(12)(23) = (123)$, $\left(\frac27\right) = 1$, $2^{-1} \equiv 4 \pmod 7$, $1/0 = 1$,
        $1 = 0.999\ldots$, $9^{9^{9^9}} = 1$, $$1 + 1 = 0$$ {.given}";
    assert_eq!(slips(formulas, &["--strict"]), [""; 0]);
}
