//! Primes, angles and matrices, against SymPy's and mpmath's stored answers.

use crate::support::Book;

#[test]
fn every_stored_answer_is_verified() {
    let claims = Vec::from_iter(include_str!("../numbers/answers.txt").lines());
    let essay: String = claims.iter().map(|claim| format!("[So]{{= {claim}}}\n\n")).collect();
    let report = Book::of(essay).report(&[]);
    let found = report["claims"].as_array().unwrap();
    let failed = claims.iter().zip(found).filter(|(_, found)| found["verdict"] != "verified");
    let failed = Vec::from_iter(failed.map(|(claim, _)| claim));
    assert!(failed.is_empty(), "{failed:#?}\n{}", report["diagnostics"]);
    assert_eq!(found.len(), claims.len());
}

#[test]
fn a_matrix_is_typeset_in_prose_and_in_a_formula() {
    for essay in ["{{ matrix([[1, 1/2], [3, 4]]) }}", "$\\val{matrix([[1, 1/2], [3, 4]])}^2$"] {
        let book = Book::of(essay);
        book.expect(0, &["build"]);
        let mut pages = book.site().into_values().filter_map(|bytes| String::from_utf8(bytes).ok());
        assert!(pages.any(|page| page.contains("<mtable") && page.contains("<mfrac")), "{essay}");
    }
}
