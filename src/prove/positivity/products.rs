//! Linear arithmetic over products of constraints, chosen for the terms that they could cancel.

use std::collections::BTreeSet;

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

use super::farkas::{self, Arithmetic};
use super::fuel::Fuel;
use super::polynomial::{exponent, product, quotient};
use super::signs::Signs;
use super::{Constraint, Monomial, Polynomial, Refutation, Sign, Summand, check};

const MAX_FACTS: usize = 900;
const MAX_MONOMIALS: usize = 450;
const MAX_PRODUCTS: usize = 60;
const MAX_RESULTANTS: usize = 24;
const FEW_TERMS: usize = 40;

/// A monomial, and whether its coefficient is positive.
type Term = (Monomial, bool);

struct Pool<'a> {
    given: &'a [Constraint],
    signs: Signs<'a>,
    /// The given constraints, and then their consequences.
    facts: Vec<Constraint>,
    /// Each fact as a sum.
    reasons: Vec<Vec<Summand>>,
    /// The facts of which multiples are taken.
    bases: Vec<usize>,
    monomials: BTreeSet<Monomial>,
    /// Terms that no monomial can cancel, each with the base that it came from.
    obstacles: BTreeSet<(Term, usize)>,
    multiples: FxHashSet<(usize, Term)>,
    squares: BTreeSet<(Monomial, Monomial, RBig)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Given,
    Resultants,
    Multiples,
    Products,
    /// Also sets each base against its own terms, which seldom helps.
    AllMultiples,
}

pub fn refute(given: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    use Round::*;
    let mut pool = Pool::new(given);
    let mut solved = 0;
    for round in [Given, Resultants, Multiples, Products, AllMultiples, AllMultiples] {
        // A full pool ends the growth, but is still worth solving.
        let is_full = pool.grow(round, fuel).is_none();
        if pool.facts.len() > solved
            && let Some(sum) = farkas::refute(&pool.facts, Arithmetic::Guided, fuel)
        {
            return Some(Refutation::Sum(sum.into_iter().flat_map(|s| pool.explain(s)).collect()));
        }
        solved = pool.facts.len();
        if is_full {
            break;
        }
    }
    None
}

fn times(left: &[Summand], right: &[Summand]) -> Vec<Summand> {
    left.iter().flat_map(|a| right.iter().map(|b| a.times(b))).collect()
}

/// The highest exponent of a variable, and the polynomial that multiplies that power.
fn lead(polynomial: &Polynomial, variable: usize) -> (u32, Polynomial) {
    let top = polynomial.0.keys().map(|monomial| exponent(monomial, variable)).max().unwrap_or(0);
    let terms = polynomial.0.iter();
    let terms = terms.filter_map(|(m, c)| Some((quotient(m, &vec![(variable, top)])?, c.clone())));
    (top, Polynomial(terms.collect()))
}

impl<'a> Pool<'a> {
    fn new(given: &'a [Constraint]) -> Self {
        let signs = Signs::new(given);
        let mut pool = Self {
            given,
            facts: given.to_vec(),
            reasons: (0..given.len()).map(|i| vec![Summand::product(RBig::ONE, vec![i])]).collect(),
            bases: (0..given.len()).filter(|&index| !signs.imply(&given[index])).collect(),
            signs,
            monomials: BTreeSet::new(),
            obstacles: BTreeSet::new(),
            multiples: FxHashSet::default(),
            squares: BTreeSet::new(),
        };
        for base in pool.bases.clone() {
            pool.multiples.insert((base, (Vec::new(), true)));
            pool.note(&given[base].polynomial, base);
            if given[base].sign == Sign::Zero {
                pool.note(&-&given[base].polynomial, base);
            }
        }
        pool
    }

    fn explain(&self, part: Summand) -> Vec<Summand> {
        let bare = vec![Summand { constraints: Vec::new(), ..part }];
        part.constraints.iter().fold(bare, |sum, &fact| times(&sum, &self.reasons[fact]))
    }

    fn note(&mut self, polynomial: &Polynomial, base: usize) {
        for (monomial, coefficient) in &polynomial.0 {
            let is_positive = *coefficient > RBig::ZERO;
            self.monomials.insert(monomial.clone());
            if is_positive || self.signs.of(monomial).is_none() {
                self.obstacles.insert(((monomial.clone(), is_positive), base));
            }
        }
    }

    fn add(&mut self, reason: Vec<Summand>, value: Polynomial) -> Option<usize> {
        if self.facts.len() >= MAX_FACTS || self.monomials.len() >= MAX_MONOMIALS {
            return None;
        }
        let sign = reason.iter().filter_map(|summand| check::sign(summand, self.given)).max()?;
        self.facts.push(Constraint { polynomial: value, sign });
        self.reasons.push(reason);
        Some(self.facts.len() - 1)
    }

    /// A fact times a polynomial, as a sum, if the signs allow that.
    fn multiple(&self, fact: usize, by: &Polynomial, fuel: &mut Fuel) -> Option<Vec<Summand>> {
        fuel.spend(100 * by.0.len() * self.reasons[fact].len())?;
        let multiplier = if self.facts[fact].sign == Sign::Zero {
            vec![Summand { weight: by.clone(), root: Polynomial::one(), constraints: Vec::new() }]
        } else {
            self.signs.show(by).then_some(())?;
            by.0.iter().map(|(monomial, c)| self.signs.summand(monomial, c.clone())).collect()
        };
        Some(times(&multiplier, &self.reasons[fact]))
    }

    fn grow(&mut self, round: Round, fuel: &mut Fuel) -> Option<()> {
        match round {
            Round::Given => return Some(()),
            Round::Resultants => return self.add_resultants(fuel),
            Round::Products => self.add_products(fuel)?,
            Round::Multiples | Round::AllMultiples => self.add_multiples(round, fuel)?,
        }
        self.add_squares(fuel)
    }

    /// Fourier and Motzkin's step, with polynomials as multipliers: cancels the highest power of a
    /// variable between two facts. That is the usual step of an induction, at any degree.
    fn add_resultants(&mut self, fuel: &mut Fuel) -> Option<()> {
        let mut queue = self.bases.clone();
        let mut next = 0;
        while let Some(&fact) = queue.get(next) {
            for &base in &self.bases.clone()[..next.min(self.bases.len())] {
                for variable in self.facts[base].polynomial.variables() {
                    if queue.len() < self.bases.len() + MAX_RESULTANTS
                        && let Some((reason, value)) = self.resultant([fact, base], variable, fuel)
                    {
                        queue.push(self.add(reason, value)?);
                    }
                }
            }
            next += 1;
        }
        Some(())
    }

    fn resultant(
        &self,
        pair: [usize; 2],
        variable: usize,
        fuel: &mut Fuel,
    ) -> Option<(Vec<Summand>, Polynomial)> {
        let [left, right] = pair.map(|fact| &self.facts[fact].polynomial);
        fuel.spend(left.price() + right.price())?;
        let (top, a) = lead(left, variable);
        let (other_top, b) = lead(right, variable);
        (top == other_top && self.reasons[pair[0]].len() <= FEW_TERMS).then_some(())?;
        [(-&b, a.clone()), (b, -&a)].iter().find_map(|(b, a)| {
            let reason = [self.multiple(pair[0], b, fuel)?, self.multiple(pair[1], a, fuel)?];
            let value = &left.times(b, fuel)? + &right.times(a, fuel)?;
            (value.0.len() <= 2 * FEW_TERMS).then(|| (reason.concat(), value))
        })
    }

    /// Multiplies each base by the monomials that set one of its terms against an obstacle.
    fn add_multiples(&mut self, round: Round, fuel: &mut Fuel) -> Option<()> {
        let obstacles = self.obstacles.clone();
        for base in self.bases.clone() {
            let Constraint { polynomial, sign } = self.facts[base].clone();
            fuel.spend(3 * obstacles.len() * polynomial.0.len())?;
            let mut wanted = BTreeSet::new();
            let targets = obstacles.iter().filter(|o| o.1 != base || round == Round::AllMultiples);
            for ((target, is_positive), _) in targets {
                for (monomial, coefficient) in &polynomial.0 {
                    let is_opposed = (*coefficient > RBig::ZERO) != *is_positive;
                    if (is_opposed || sign == Sign::Zero)
                        && let Some(factor) = quotient(target, monomial)
                        && (sign == Sign::Zero || self.signs.of(&factor).is_some())
                    {
                        wanted.insert((factor, is_opposed));
                    }
                }
            }
            for (factor, is_positive) in wanted {
                if self.multiples.insert((base, (factor.clone(), is_positive))) {
                    let unit = if is_positive { RBig::ONE } else { RBig::NEG_ONE };
                    let by = Polynomial::term(factor, unit);
                    fuel.spend(polynomial.price())?;
                    let value = polynomial.times(&by, fuel)?;
                    self.note(&value, base);
                    self.add(self.multiple(base, &by, fuel)?, value)?;
                }
            }
        }
        Some(())
    }

    /// Adds products of inequalities, fewest factors first, of about the degree of the system.
    fn add_products(&mut self, fuel: &mut Fuel) -> Option<()> {
        let limit = self.given.iter().map(|fact| fact.polynomial.degree()).max()?.max(3);
        let mut factors = self.bases.clone();
        factors.retain(|&index| self.given[index].sign != Sign::Zero);
        let mut queue: Vec<_> = factors.iter().map(|&index| (index, index)).collect();
        let mut next = 0;
        while let Some(&(fact, last)) = queue.get(next) {
            next += 1;
            for &factor in factors.iter().filter(|&&factor| factor >= last) {
                let [left, right] = [fact, factor].map(|index| &self.facts[index].polynomial);
                let is_small = next <= factors.len() && left.0.len() * right.0.len() <= FEW_TERMS;
                if (is_small || left.degree() + right.degree() <= limit)
                    && queue.len() < factors.len() + MAX_PRODUCTS
                {
                    let value = left.times(right, fuel)?;
                    self.note(&value, self.facts.len());
                    let index =
                        self.add(times(&self.reasons[fact], &self.reasons[factor]), value)?;
                    self.multiples.insert((index, (Vec::new(), true)));
                    self.bases.push(index);
                    queue.push((index, factor));
                }
            }
        }
        Some(())
    }

    /// Adds the square of a binomial wherever an obstacle lies midway between two monomials.
    fn add_squares(&mut self, fuel: &mut Fuel) -> Option<()> {
        let terms: BTreeSet<_> = self.obstacles.iter().map(|pair| pair.0.clone()).collect();
        let mut ends: Vec<_> = self.monomials.iter().cloned().collect();
        ends.retain(|monomial| self.signs.of(monomial).is_some());
        let room = self.facts.len() + MAX_FACTS / 6;
        for (middle, is_positive) in terms {
            fuel.spend(2 * ends.len())?;
            let double = product(&middle, &middle);
            for low in &ends {
                let Some(high) = quotient(&double, low) else { continue };
                if *low >= high || !self.monomials.contains(&high) || self.facts.len() > room {
                    continue;
                }
                let mut ratios = vec![if is_positive { RBig::NEG_ONE } else { RBig::ONE }];
                fuel.spend(5 * self.given.len())?;
                for Constraint { polynomial, .. } in self.given {
                    if let [Some(a), Some(b), Some(c)] =
                        [low, &middle, &high].map(|monomial| polynomial.0.get(monomial))
                    {
                        ratios.extend([b / (a + a), (c + c) / b]);
                    }
                }
                for ratio in ratios {
                    if self.squares.insert((low.clone(), high.clone(), ratio.clone())) {
                        self.add_square(low, &middle, ratio, fuel)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Adds `low * (1 + ratio * middle / low)²`, written without a fraction.
    fn add_square(
        &mut self,
        low: &Monomial,
        middle: &Monomial,
        ratio: RBig,
        fuel: &mut Fuel,
    ) -> Option<()> {
        let excess = low.iter().map(|&(x, power)| (x, power.saturating_sub(exponent(middle, x))));
        let first: Monomial = excess.filter(|power| power.1 > 0).collect();
        let common = quotient(low, &product(&first, &first))?;
        let mut root = Polynomial::term(quotient(&product(middle, &first), low)?, ratio);
        root.add_term(first, RBig::ONE);
        fuel.spend(250)?;
        let value = &root.times(&root, fuel)? * &Polynomial::term(common.clone(), RBig::ONE);
        let square = Summand { root, ..Summand::product(RBig::ONE, Vec::new()) };
        self.note(&value, self.facts.len());
        self.add(vec![square.times(&self.signs.summand(&common, RBig::ONE))], value).map(drop)
    }
}
