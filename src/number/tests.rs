use super::*;

fn ratio(top: i64, bottom: i64) -> Number {
    Number::fraction(top.into(), bottom.into()).unwrap()
}

fn root(n: i64) -> Number {
    Number::from(n).sqrt().unwrap()
}

fn fixed(number: &Number, places: usize) -> String {
    FormatSpec::parse(&format!(".{places}f")).unwrap().format_number(number).unwrap()
}

fn read(text: &str) -> Option<Numeral> {
    match text.strip_prefix('$') {
        Some(tex) => Numeral::read(&Numeral::plain_tex(tex), true, Notation::ENGLISH),
        None => Numeral::read(text, false, Notation::ENGLISH),
    }
}

#[test]
fn constants_have_their_known_digits() {
    assert_eq!(fixed(&Number::pi(), 40), "3.1415926535897932384626433832795028841972");
    assert_eq!(fixed(&Number::e(), 40), "2.7182818284590452353602874713526624977572");
    assert_eq!(fixed(&Number::from(2).log().unwrap(), 30), "0.693147180559945309417232121458");
    assert_eq!(fixed(&Number::phi(), 30), "1.618033988749894848204586834366");
    let almost_whole = Number::pi().mul(&root(163)).unwrap().exp().unwrap();
    assert_eq!(fixed(&almost_whole, 14), "262537412640768743.99999999999925");
    assert_eq!(Number::pi().to_text().unwrap(), "3.14159…");
    assert_eq!(Number::from(-30).exp().unwrap().to_text().unwrap(), "9.35762…e-14");
}

#[test]
fn intervals_never_separate_equal_numbers() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3 {
        let x = ratio(random.i64(1..5000), random.i64(1..500));
        let cubed = x.pow(&ratio(1, 3)).unwrap().pow(&3.into()).unwrap();
        for same in [x.log().unwrap().exp().unwrap(), cubed] {
            assert!(same.compare(&x).map_or_else(|fault| fault.is_unknown(), Ordering::is_eq));
            let above = x.add(&ratio(1, 10).pow(&200.into()).unwrap()).unwrap();
            assert!(same.compare(&above).unwrap().is_lt());
        }
    }
}

#[test]
fn intervals_agree_with_floats() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let (top, bottom) = (random.i64(1..40_000), random.i64(1000..90_000));
        let (x, float) = (ratio(top, bottom), top as f64 / bottom as f64);
        let cases = [
            (x.log(), float.ln()),
            (x.exp(), float.exp()),
            (x.neg().unwrap().exp(), (-float).exp()),
            (x.pow(&ratio(-2, 7)), float.powf(-2.0 / 7.0)),
            (Number::pi().div(&x.neg().unwrap()), -std::f64::consts::PI / float),
        ];
        for (exact, float) in cases {
            assert!((exact.unwrap().to_f64().unwrap() - float).abs() <= 1e-9 * float.abs());
        }
    }
}

#[test]
fn surds_obey_the_laws_of_a_field() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let d = root(random.i64(2..30));
        let mut surd = || {
            let part = ratio(random.i64(-9..9), random.i64(1..9)).mul(&d).unwrap();
            part.add(&ratio(random.i64(-20..20), random.i64(1..9))).unwrap()
        };
        let (a, b) = (surd(), surd());
        if !b.is_zero() {
            assert!(a.div(&b).unwrap().mul(&b).unwrap().sub(&a).unwrap().is_zero());
        }
        assert!(a.mul(&a).unwrap().sqrt().unwrap().sub(&a.abs().unwrap()).unwrap().is_zero());
        let floor = Number::Int(a.floor().unwrap());
        assert!(floor.compare(&a).unwrap().is_le());
        assert!(floor.add(&1.into()).unwrap().compare(&a).unwrap().is_gt());
        assert_eq!(floor.to_f64().unwrap(), a.to_f64().unwrap().floor());
    }
}

#[test]
fn a_large_square_factor_does_not_hide_an_equality() {
    let (hidden, plain) = (root(2 * 1009 * 1009), root(2).mul(&1009.into()).unwrap());
    assert!(hidden.compare(&plain).unwrap().is_eq());
    let (Number::Surd(hidden), Number::Surd(plain)) = (hidden, plain) else { panic!() };
    assert_eq!(hidden.identity(), plain.identity());
}

#[test]
fn typed_numbers_hold_only_to_their_last_digit() {
    let phi = Number::phi();
    let cases = [
        ("84", ratio(84, 1), ratio(85, 1)),
        ("84", ratio(169, 2), ratio(8451, 100)),
        ("85", ratio(169, 2), ratio(8449, 100)),
        ("−3", ratio(-3, 1), ratio(3, 1)),
        ("101,745", ratio(101_745, 1), ratio(101, 1)),
        ("101\u{2009}745", ratio(101_745, 1), ratio(101_744, 1)),
        ("1,200", ratio(1200, 1), ratio(1211, 1)),
        ("9.36%", ratio(76_220, 813_960), ratio(936, 100)),
        ("5/3", ratio(5, 3), ratio(1_666_667, 1_000_000)),
        ("2.5e-9", ratio(254, 100_000_000_000), ratio(256, 100_000_000_000)),
        ("2.9 million", ratio(2_897_559, 1), ratio(2_849_999, 1)),
        ("two million", ratio(2_000_000, 1), ratio(2_000_001, 1)),
        ("Eighty-four", ratio(84, 1), ratio(80, 1)),
        ("a hundred and five", ratio(105, 1), ratio(100, 1)),
        ("two thirds", ratio(2, 3), ratio(67, 100)),
        ("nine per cent", ratio(936, 10_000), ratio(9, 1)),
        ("0", ratio(0, 1), ratio(1, 1000)),
        ("0.00%", ratio(0, 1), ratio(1, 1_000_000_000)),
        ("1.6180…", phi.clone(), ratio(161_799, 100_000)),
        ("-1.61...", phi.neg().unwrap(), ratio(-162, 100)),
        ("1.62", phi.clone(), ratio(1614, 1000)),
        ("$101{,}745", ratio(101_745, 1), ratio(101_746, 1)),
        ("$-\\tfrac{1}{2}", ratio(-1, 2), ratio(1, 2)),
        ("$9.36\\,\\%", ratio(936, 10_000), ratio(937, 10_000)),
        ("$1.5 \\times 10^{8}", ratio(154_000_000, 1), ratio(156_000_000, 1)),
        ("$10^7", ratio(10_000_000, 1), ratio(10_000_001, 1)),
    ];
    for (text, right, wrong) in cases {
        let numeral = read(text).expect(text);
        assert!(numeral.agrees_with(&right, false).unwrap(), "{text}");
        assert!(!numeral.agrees_with(&wrong, false).unwrap(), "{text}");
    }
}

#[test]
fn rough_numbers_drop_only_trailing_zeros() {
    let cases = [
        ("twelve hundred", ratio(1250, 1), ratio(1251, 1)),
        ("1,201", ratio(1201, 1), ratio(1202, 1)),
        ("0.0%", ratio(5, 10_000), ratio(6, 10_000)),
        ("10/20", ratio(1, 2), ratio(51, 100)),
        ("1.60…", ratio(1609, 1000), ratio(161, 100)),
    ];
    for (text, right, wrong) in cases {
        assert!(read(text).unwrap().agrees_with(&right, true).unwrap(), "{text}");
        assert!(!read(text).unwrap().agrees_with(&wrong, true).unwrap(), "{text}");
    }
}

#[test]
fn doubtful_text_is_no_number() {
    let texts = [
        "",
        "-",
        "1,23",
        "12,3456",
        "0,500",
        "1.2.3",
        "1.",
        "1/0",
        "84 geese",
        "--3",
        "1e",
        "1 1/2",
        "1.5/2",
        "one two",
        "twenty twenty",
        "twenty-third",
        "third",
        "a",
        "hundred hundred",
        "five and six",
        "$1\\frac12",
        "$10^12",
        "$\\frac{1}{2}3",
        "$\\frac{1}{2}^2",
        "$\\sqrt{4}",
        "$2 \\times 3",
        "1.+5",
    ];
    for text in texts {
        assert!(read(text).is_none(), "{text}");
    }
}

#[test]
fn a_replacement_keeps_the_style() {
    let cases = [
        ("85", ratio(84, 1), "84"),
        ("101,746", ratio(1_101_745, 1), "1,101,745"),
        ("9.37%", ratio(76_220, 813_960), "9.36%"),
        ("Nine", ratio(21, 1), "Twenty-one"),
        ("1.6181...", Number::phi(), "1.6180..."),
        ("3.1 million", ratio(2_897_559, 1), "2.9 million"),
        ("2.5e-9", ratio(31, 1_000_000), "3.1e-5"),
        ("−4", ratio(-3, 1), "−3"),
        ("0.1", ratio(1, 500), "0.002"),
        ("$\\frac{4}{3}", ratio(-5, 3), "-\\frac{5}{3}"),
        ("$1{,}000.0\\%", ratio(12, 1), "1{,}200.0\\%"),
        ("$2 \\times 10^{3}", ratio(30_000, 1), "3 \\times 10^{4}"),
    ];
    for (text, value, wanted) in cases {
        assert_eq!(read(text).unwrap().restyle(&value, false).unwrap().as_deref(), Some(wanted));
    }
    let rough = read("thirteen hundred").unwrap().restyle(&ratio(101_745, 84), true).unwrap();
    assert_eq!(rough.as_deref(), Some("twelve hundred"));
}

#[test]
fn words_read_back() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let number = random.u64(..1 << 59) >> random.u32(..59);
        let text = words::write_whole(number, random.bool());
        assert_eq!(words::read_whole(&text), Some(number.into()), "{text}");
    }
}
