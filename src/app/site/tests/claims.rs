//! What a claim records for the reader, and how verdicts combine.

use crate::app::site::{Options, Project};
use crate::base::limits::Cancel;
use crate::book::Claim;

fn claims(essay: &str) -> Vec<Claim> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("page.md");
    std::fs::write(&file, essay).unwrap();
    let build = Project::page(&file, Options::default()).unwrap().build(&Cancel::default());
    build.unwrap().pages[0].claims().map(|(_, claim)| claim.clone()).collect()
}

fn claim(code: &str) -> Claim {
    claims(&format!("[It holds]{{= {code}}}")).remove(0)
}

#[test]
fn every_pair_of_verdicts_combines_as_its_table_says() {
    let operands = [
        "all(n < 5 for n in range(3))",
        "all(n < 1 for n in range(3))",
        "all(n >= 0 for n in naturals)",
        "all(n < 9 for n in naturals)",
        "all(n < 9 for n in naturals(test_to=5))",
        "any(n > 9 for n in naturals(test_to=5))",
    ];
    // The first letter of each verdict, with a word for each left operand.
    for (form, expected) in [
        ("L and R", "vrprtu rrrrrr prprtu rrrrrr trtrtu ururuu"),
        ("L or R", "vvvvvv vrprtu pppppp vrprtu tttttt tututu"),
        ("not (L and R)", "rvrput vvvvvv rvrput pppppp uvuput tvtptt"),
        ("not (L or R)", "rrrrrr rvrput rrrrrr rprput uuuuuu ututut"),
    ] {
        let row = |left| {
            let spans = operands.map(|right| {
                format!("[It]{{= {}}}\n", form.replace('L', left).replace('R', right))
            });
            claims(&spans.concat())
                .iter()
                .map(|claim| &claim.verdict.name()[..1])
                .collect::<String>()
        };
        assert_eq!(operands.map(row).join(" "), expected, "{form}");
    }
}

#[test]
fn a_claim_says_which_ranges_it_covered() {
    let ranges = |code: &str| claim(code).ranges.join("; ");
    assert_eq!(ranges("all(n > 0 for n in range(1, 1001))"), "n from 1 to 1,000");
    assert_eq!(ranges("all(n < 0 for n in range(-100, -98))"), "n from -100 to -99");
    assert_eq!(ranges("all(n > 0 for n in range(1, 9, 2))"), "");
    assert_eq!(ranges("all(m <= n for n in range(3) for m in range(n + 1))"), "n from 0 to 2");
    assert_eq!(
        ranges("all(m + n > 0 for n in range(1, 3) for m in naturals(test_to=4))"),
        "n from 1 to 2; m from 0 to 4"
    );
    assert_eq!(
        claim("all(m >= 0 for n in range(20) for m in naturals(test_to=n))").ranges.len(),
        8
    );
    let many = (0..20).map(|k| format!("all(n >= 0 for n in naturals(test_to={k}))"));
    assert_eq!(claim(&Vec::from_iter(many).join(" and ")).ranges.len(), 8);
}

#[test]
fn a_claim_keeps_its_witness_and_any_value_short_enough_to_show() {
    let pair = |name: &str, value: &str| (name.to_string(), value.to_string());
    assert_eq!(claim("any(n * n == 49 for n in range(9))").witness, [pair("n", "7")]);
    assert_eq!(claim("any(2 * n == 98 for n in naturals)").witness, [pair("n", "49")]);
    let nested = claim("all(all(m < n + 5 for m in naturals) for n in range(3))");
    assert_eq!(nested.counterexample, [pair("n", "0")]);
    let shown =
        claims("[0, 1, 2]{= range(3)} [0, 1, …]{= list(range(900))} [0, 1, …]{= range(10**9)}");
    assert_eq!(
        Vec::from_iter(shown.iter().map(|claim| claim.value.is_some())),
        [true, false, false]
    );
}
