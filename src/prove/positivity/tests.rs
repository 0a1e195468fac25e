use std::iter::Peekable;
use std::str::Chars;

use dashu_int::IBig;
use dashu_ratio::RBig;
use fastrand::Rng;

use super::fuel::Fuel;
use super::{Constraint, Effort, Polynomial, Refutation, Sign, refute};

const FUEL: u64 = 300_000_000;

fn number(value: i64) -> Polynomial {
    Polynomial::constant(value.into())
}

/// Reads polynomials as they are written by hand, numbering letters as they first appear.
struct Reader<'a> {
    text: Peekable<Chars<'a>>,
    letters: Vec<char>,
}

impl Reader<'_> {
    fn eat(&mut self, expected: char) -> bool {
        while self.text.next_if_eq(&' ').is_some() {}
        self.text.next_if_eq(&expected).is_some()
    }

    fn digits(&mut self) -> String {
        std::iter::from_fn(|| self.text.next_if(char::is_ascii_digit)).collect()
    }

    fn power(&mut self) -> Option<Polynomial> {
        let base = if self.eat('(') {
            let inner = self.sum();
            assert!(self.eat(')'));
            inner
        } else if let Some(letter) = self.text.next_if(char::is_ascii_alphabetic) {
            if !self.letters.contains(&letter) {
                self.letters.push(letter);
            }
            Polynomial::variable(self.letters.iter().position(|&known| known == letter)?)
        } else {
            Polynomial::constant(self.digits().parse::<IBig>().ok()?.into())
        };
        let exponent = if self.eat('^') { self.digits().parse().unwrap() } else { 1 };
        Some((0..exponent).fold(number(1), |power, _| &power * &base))
    }

    fn sum(&mut self) -> Polynomial {
        let mut total = number(0);
        loop {
            let mut term = number(if self.eat('-') { -1 } else { 1 });
            self.eat('+');
            let Some(first) = self.power() else { return total };
            term = std::iter::from_fn(|| self.power()).fold(&term * &first, |a, b| &a * &b);
            if self.eat('/') {
                term = term.scaled(&(RBig::ONE / self.power().unwrap().as_constant().unwrap()));
            }
            total = &total + &term;
        }
    }

    fn constraint(&mut self) -> Constraint {
        let left = self.sum();
        let relation = (self.eat('<'), self.eat('>'), self.eat('='));
        let difference = &left - &self.sum();
        let sign = match relation {
            (false, false, true) => Sign::Zero,
            (_, _, true) => Sign::NonNegative,
            _ => Sign::Positive,
        };
        Constraint { polynomial: if relation.0 { -&difference } else { difference }, sign }
    }
}

/// The hypotheses of a statement, and the negation of its goal.
fn system(statement: &str) -> Vec<Constraint> {
    let text = statement.trim().trim_start_matches("=>").replace("=>", ",");
    let mut reader = Reader { text: text.chars().peekable(), letters: Vec::new() };
    let mut system = vec![reader.constraint()];
    while reader.eat(',') {
        system.push(reader.constraint());
    }
    assert_eq!(reader.text.next(), None, "{statement}");
    let goal = system.last_mut().unwrap();
    goal.polynomial = -&goal.polynomial;
    goal.sign = if goal.sign == Sign::Positive { Sign::NonNegative } else { Sign::Positive };
    system
}

fn statements(label: &str) -> Vec<&'static str> {
    let lines = include_str!("statements.txt").lines();
    let found: Vec<_> = lines.filter_map(|l| l.strip_prefix(label)?.strip_prefix(':')).collect();
    assert!(!found.is_empty());
    found
}

fn value(polynomial: &Polynomial, point: &[RBig]) -> RBig {
    polynomial.0.iter().fold(RBig::ZERO, |total, (monomial, coefficient)| {
        total + monomial.iter().fold(coefficient.clone(), |t, &(x, e)| t * point[x].pow(e as isize))
    })
}

/// Checks a refutation by its values at far-flung points, with none of the algebra of the search.
fn verify(refutation: &Refutation, known: &[Constraint]) {
    let sum = match refutation {
        Refutation::Sum(sum) => sum,
        Refutation::Split { on, sides } => {
            let above = Constraint { polynomial: on.clone(), sign: Sign::NonNegative };
            let below = Constraint { polynomial: &number(0) - on, sign: Sign::Positive };
            verify(&sides[0], &[known, &[above]].concat());
            return verify(&sides[1], &[known, &[below]].concat());
        }
    };
    let mut rng = Rng::with_seed(1);
    let points = [(); 3].map(|()| [(); 12].map(|()| RBig::from(rng.i64(..))));
    let mut totals = [RBig::ZERO; 3];
    let mut is_strict = false;
    for summand in sum {
        let factors = || summand.constraints.iter().map(|&index| &known[index]);
        let is_constant = |polynomial: &Polynomial| polynomial.0.keys().eq([&Vec::new()]);
        if factors().all(|factor| factor.sign != Sign::Zero) {
            assert!(is_constant(&summand.weight) && value(&summand.weight, &[]) > RBig::ZERO);
        }
        is_strict |= is_constant(&summand.root) && factors().all(|f| f.sign == Sign::Positive);
        for (total, point) in totals.iter_mut().zip(&points) {
            let start = value(&summand.weight, point) * value(&summand.root, point).sqr();
            *total += factors().fold(start, |product, f| product * value(&f.polynomial, point));
        }
    }
    assert!(totals.iter().all(|total| *total == totals[0]));
    assert!(totals[0] < RBig::ZERO || (totals[0].is_zero() && is_strict));
}

fn is_refuted(system: &[Constraint], effort: Effort, mut fuel: u64) -> bool {
    refute(system, effort, &mut fuel).inspect(|found| verify(found, system)).is_some()
}

fn assert_proved(label: &str, effort: Effort) {
    for statement in statements(label) {
        assert!(is_refuted(&system(statement), effort, FUEL), "{statement}");
    }
}

#[test]
fn linear_statements_are_proved() {
    assert_proved("linear", Effort::Linear);
}

#[test]
fn products_prove_their_statements() {
    assert_proved("products", Effort::Products);
}

#[test]
fn squares_prove_their_statements() {
    assert_proved("squares", Effort::Squares);
}

#[test]
fn more_effort_proves_no_less() {
    assert_proved("linear", Effort::Products);
    assert_proved("products", Effort::Squares);
}

#[test]
fn false_statements_are_not_proved() {
    for statement in statements("false") {
        assert!(!is_refuted(&system(statement), Effort::Squares, 3_000_000), "{statement}");
    }
}

fn random(rng: &mut Rng, variables: usize, degree: usize, terms: usize) -> Polynomial {
    (0..terms).fold(number(0), |sum, _| {
        let start = number(rng.i64(1..=5) * if rng.bool() { 1 } else { -1 });
        let factors =
            (0..rng.usize(..=degree)).map(|_| Polynomial::variable(rng.usize(..variables)));
        &sum + &factors.fold(start, |term, factor| &term * &factor)
    })
}

/// Constraints that hold at a point, most of them only just.
fn satisfiable(rng: &mut Rng, variables: usize, degree: usize, count: usize) -> Vec<Constraint> {
    let point: Vec<_> = (0..variables).map(|_| RBig::from(rng.i8(-9..9)) / RBig::from(7)).collect();
    let constraint = |_| {
        let shape = random(rng, variables, degree, 3);
        let sign =
            [Sign::Zero, Sign::NonNegative, Sign::NonNegative, Sign::Positive][rng.usize(..4)];
        let slack = RBig::from(u8::from(sign == Sign::Positive)) / RBig::from(1000);
        Constraint {
            polynomial: &shape + &Polynomial::constant(slack - value(&shape, &point)),
            sign,
        }
    };
    (0..count).map(constraint).collect()
}

#[test]
fn satisfiable_systems_are_never_refuted() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let system = satisfiable(rng, 1 + seed as usize % 4, 3, 4);
        // This is the search before its own check, which would hide a wrong answer.
        let found = super::strategy::search(&system, Effort::Squares, &mut Fuel::new(500_000));
        assert!(found.is_none(), "seed {seed}");
    }
}

#[test]
fn linear_consequences_are_found() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut system = satisfiable(rng, 10, 1, 19);
        let sum = system
            .iter()
            .fold(number(0), |sum, c| &sum - &(&c.polynomial * &number(rng.i64(0..3))));
        system.push(Constraint { polynomial: sum, sign: Sign::Positive });
        assert!(is_refuted(&system, Effort::Linear, 200_000), "seed {seed}");
    }
}

fn sum_of_squares(seed: u64) -> [Constraint; 1] {
    let rng = &mut Rng::with_seed(seed);
    let variables = rng.usize(2..=3);
    let roots = (0..rng.usize(1..=4)).map(|_| random(rng, variables, 2, 3));
    let polynomial = roots.fold(number(0), |sum, root| &sum - &(&root * &root));
    [Constraint { polynomial, sign: Sign::Positive }]
}

#[test]
fn sums_of_squares_are_not_negative() {
    for seed in 0..30 {
        assert!(is_refuted(&sum_of_squares(seed), Effort::Squares, FUEL), "seed {seed}");
    }
}

/// Products of `x² - k` and `x - k` change sign only where `x²` is an integer, so their signs
/// there and in between can be worked out in integers.
#[test]
fn one_variable_is_decided() {
    let x = Polynomial::variable(0);
    let mut refuted = 0;
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        // Each point is given as `2x|x|`.
        let mut solutions: Vec<i64> = (-20..=20).collect();
        let mut system = Vec::new();
        for _ in 0..rng.usize(1..=4) {
            let unit = if rng.bool() { 1 } else { -1 };
            let factors: Vec<_> =
                (0..rng.usize(1..=4)).map(|_| (rng.bool(), rng.i64(-2..=3))).collect();
            let sign = [Sign::Zero, Sign::NonNegative, Sign::Positive][rng.usize(..3)];
            let polynomial = factors.iter().fold(number(unit), |product, &(is_square, k)| {
                &product * &(&if is_square { &x * &x } else { x.clone() } - &number(k))
            });
            solutions.retain(|&at| {
                let value = factors.iter().fold(unit, |product, &(is_square, k)| {
                    product * if is_square { at.abs() - 2 * k } else { at - 2 * k * k.abs() }
                });
                if value == 0 { sign != Sign::Positive } else { value > 0 && sign != Sign::Zero }
            });
            system.push(Constraint { polynomial, sign });
        }
        assert_eq!(is_refuted(&system, Effort::Squares, FUEL), solutions.is_empty(), "seed {seed}");
        let direct = super::univariate::refute(&system, 0, &mut Fuel::new(FUEL));
        assert_eq!(direct.inspect(|found| verify(found, &system)).is_some(), solutions.is_empty());
        refuted += usize::from(solutions.is_empty());
    }
    assert!((30..120).contains(&refuted));
}

#[test]
fn the_check_refuses_a_refutation_of_other_constraints() {
    for (statement, twin) in [
        ("x > y => x > y", "x >= y => x > y"),
        ("x = 1 => x <= 1", "x >= 1 => x <= 1"),
        ("=> (x^2 - 2)^2 >= 0", "=> (x^2 - 2)^2 > 0"),
        ("=> x^4 - 4x + 3 >= 0", "=> x^4 - 5x + 3 >= 0"),
        ("x >= 0, y >= 0 => x y >= 0", "x >= 0 => x >= 0"),
    ] {
        let found = refute(&system(statement), Effort::Squares, &mut { FUEL }).unwrap();
        assert!(!super::check::holds(&found, &system(twin), &mut Fuel::new(FUEL)), "{twin}");
    }
}

#[test]
fn the_search_stops_when_its_fuel_runs_out() {
    let system = system("x^2 + y^2 + z^2 = 49 => 2x + 3y + 6z <= 49");
    let mut left = FUEL;
    assert!(refute(&system, Effort::Squares, &mut left).is_some());
    let needed = FUEL - left;
    assert!(is_refuted(&system, Effort::Squares, needed));
    for share in 0..20 {
        assert!(!is_refuted(&system, Effort::Squares, needed * share / 20));
    }
}

#[test]
fn extreme_input_is_no_trouble() {
    let huge = RBig::from(10).pow(400);
    let monomials = [
        vec![(0, u32::MAX)],
        vec![(0, 4001), (1, 2)],
        vec![(0, 4001)],
        vec![(usize::MAX, 3)],
        vec![(1, 1), (0, 1), (0, 0)],
        vec![(0, 1), (1, 2)],
    ];
    for monomial in monomials {
        for coefficient in [RBig::ZERO, RBig::ONE / &huge, -&huge] {
            let mut system = system("x >= 1, y^2 <= x y - 1 => y^4 + x^2 >= 0");
            system[2].polynomial.0.insert(monomial.clone(), coefficient);
            system[2].sign = Sign::NonNegative;
            let mut fuel = 1_000_000;
            if let Some(found) = refute(&system, Effort::Squares, &mut fuel) {
                assert!(super::check::holds(&found, &system, &mut Fuel::new(FUEL)));
            }
        }
    }
    assert!(!is_refuted(&[], Effort::Squares, FUEL));
}
