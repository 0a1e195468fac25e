//! Chains against known answers and plain iteration, and the kernel against damaged answers.

use super::solve::Rooted;
use crate::base::fault::Result;
use crate::book::testing::outcome;
use crate::kernel::chain::{Chain, LongRun, Row, Rules};
use crate::number::Number;

struct Listed(Vec<Row>);

impl Rules for Listed {
    fn step(&self, state: usize) -> Result<Row> {
        Ok(self.0[state].clone())
    }

    fn show(&self, state: usize) -> String {
        state.to_string()
    }
}

fn random_chain(random: &mut fastrand::Rng) -> (Listed, Chain) {
    let size = random.usize(1..7);
    let mut row = |_| {
        let count = random.usize(0..4);
        let next = random.choose_multiple(0..size, count);
        let total = next.len() * (next.len() + 1) / 2;
        let chance = |weight: usize| Number::fraction(weight.into(), total.into()).unwrap();
        next.iter().zip(1..).map(|(&to, weight)| (to, chance(weight))).collect()
    };
    let rules = Listed((0..size).map(&mut row).collect());
    let chain = Chain::explore(&rules, 0, |_| Ok(())).unwrap();
    (rules, chain)
}

#[track_caller]
fn gives(code: &str, expected: &str) {
    assert_eq!(outcome(code, |value| value.repr()).unwrap(), expected, "{code}");
}

#[test]
fn the_long_run_is_what_many_steps_approach() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let (rules, chain) = random_chain(&mut random);
        let shares = chain.certify_long_run(Rooted::new(&chain).long_run().unwrap()).unwrap();
        // Staying put half the time keeps the long run, and smooths out any period.
        let mut weights = vec![0.0; rules.0.len()];
        weights[0] = 1.0;
        for _ in 0..3000 {
            for (from, weight) in weights.clone().into_iter().enumerate() {
                for (to, chance) in rough_row(&rules, from) {
                    weights[from] -= weight * chance / 2.0;
                    weights[to] += weight * chance / 2.0;
                }
            }
        }
        for (state, share) in shares.iter() {
            assert!((share.to_f64().unwrap() - weights[*state]).abs() < 1e-6);
        }
    }
}

fn rough_row(rules: &Listed, from: usize) -> impl Iterator<Item = (usize, f64)> {
    rules.0[from].iter().map(|(to, chance)| (*to, chance.to_f64().unwrap()))
}

#[test]
fn damaged_answers_are_refused() {
    let mut random = fastrand::Rng::with_seed(2);
    let nudged = |numbers: &[Number], at: usize| {
        let mut numbers = numbers.to_vec();
        numbers[at] = numbers[at].add(&Number::fraction(1.into(), 999.into()).unwrap()).unwrap();
        numbers
    };
    for _ in 0..300 {
        let (_, chain) = random_chain(&mut random);
        let rooted = Rooted::new(&chain);
        let LongRun { shares, excess } = rooted.long_run().unwrap();
        let submit = |shares| chain.certify_long_run(LongRun { shares, excess: excess.clone() });
        assert!(submit(shares.clone()).is_ok() && submit(shares[1..].to_vec()).is_err());
        assert!((0..shares.len()).all(|at| submit(nudged(&shares, at)).is_err()));
        let times = rooted.times().unwrap();
        assert_eq!(chain.certify_times(times.clone()).is_ok(), rooted.trap().is_none());
        assert!((0..times.len()).all(|at| chain.certify_times(nudged(&times, at)).is_err()));
    }
}

#[test]
fn a_stationary_distribution_that_the_start_does_not_lead_to_is_refused() {
    let half = Number::fraction(1.into(), 2.into()).unwrap();
    let rules = Listed(vec![vec![(1, half.clone()), (2, half)], vec![], vec![]]);
    let chain = Chain::explore(&rules, 0, |_| Ok(())).unwrap();
    let excess = Rooted::new(&chain).long_run().unwrap().excess;
    let shares = [0, 1, 0].map(Number::from).to_vec();
    assert!(chain.certify_long_run(LongRun { shares, excess }).is_err());
}

#[test]
fn known_chains_have_their_known_answers() {
    let ruin = "c = markov(lambda n: {n - 1: 1/2, n + 1: 1/2} if 0 < n < 30 else {})\n";
    gives(&format!("{ruin}all(c.expected_steps(n) == n * (30 - n) for n in range(31))"), "True");
    gives(&format!("{ruin}c.absorption(10) == {{0: 2/3, 30: 1/3}}"), "True");
    gives(&format!("{ruin}c.absorption(0), c.distribution(0, 10**12)"), "({0: 1}, {0: 1})");
    gives(&format!("{ruin}c.distribution(1, 2) == {{0: 1/2, 1: 1/4, 3: 1/4}}"), "True");
    let urn = "markov(lambda n: {n - 1: n / 4, n + 1: 1 - n / 4}).stationary(0)";
    gives(&format!("{urn} == {{n: comb(4, n) / 16 for n in range(5)}}"), "True");
    gives("markov(lambda n: {n + 1: 1}).distribution(0, 7)", "{7: 1}");
    gives(
        "markov(lambda n: {0: 1/phi, 1: 1/phi**2} if n else {}).expected_steps(1) == phi",
        "True",
    );
    let trap = "markov(lambda n: [{1: 1/3, 2: 2/3}, {}, {2: 1}][n])";
    gives(&format!("{trap}.absorption(0) == {{1: 1/3}}"), "True");
}

#[test]
fn a_mistake_is_named() {
    for (code, words) in [
        ("markov(lambda n: {0: 1/2, 1: 1/3}).absorption(0)", "from 0 add up to 5/6"),
        ("markov(lambda n: {0: 0}).distribution(0, 1)", "add up to 0"),
        ("markov(lambda n: {0: 2, 1: -1}).stationary(0)", "from 0 to 1 is negative"),
        ("markov(lambda n: {1 - n: 1}).expected_steps(0)", "is infinite"),
        ("markov(lambda n: [n]).absorption(0)", "a dict from next state"),
        ("markov(lambda n: {0: 'half'}).absorption(0)", "a chance must be"),
        ("markov(lambda n: {0: 1/pi, 1: 1 - 1/pi}).absorption(0)", "must be exact"),
        ("markov(lambda n: {}).absorption([0])", "unhashable"),
        ("markov(lambda n: {}).distribution(0, -1)", "the number of steps"),
        ("c = markov(lambda n: c.absorption(n))\nc.absorption(0)", "the chain that it defines"),
        ("p = [1]\nc = markov(lambda n: {0: p[0]})\nc.stationary(0)\np[0] = 2", "frozen"),
        ("import random\nmarkov(lambda n: {random.random(): 1}).absorption(0)", "may not draw"),
        ("markov(lambda n: {n + 1: 1}).draw_graph(0)", "at most 1,000"),
    ] {
        let said = outcome(code, |_| Ok(())).unwrap_err().message;
        assert!(said.contains(words), "{code}: {said}");
    }
}

#[test]
fn a_drawing_has_the_chances_on_its_arrows() {
    let drawn =
        |code| outcome(code, |value| Ok(format!("{:?}", crate::figure::Figure::of(&value)?)));
    assert_eq!(
        drawn("markov(lambda n: {0: 1/3, 1: 2/3, 2: 0} if n else {}).draw_graph(1)").unwrap(),
        drawn("graph([(1, 0, 1/3), (1, 1, 2/3)], colours={1: 'blue', 0: 'orange'})").unwrap(),
    );
}
