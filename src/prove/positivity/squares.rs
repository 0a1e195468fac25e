//! Positivstellensatz certificates: sums of squares times products of constraints.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::fuel::Fuel;
use super::gram::{self, Gram};
use super::polynomial::{degree, product};
use super::signs::Signs;
use super::span::Span;
use super::{Constraint, Monomial, Polynomial, Refutation, Sign, Summand, check, variables};

const EXTRA_DEGREE: usize = 4;
const MAX_PRODUCTS: usize = 130;
const MAX_MONOMIALS: usize = 3100;
const MAX_CELLS: usize = 20_000;

struct Problem<'a> {
    constraints: &'a [Constraint],
    variables: Vec<usize>,
    /// Then so is some certificate, if there is one.
    is_homogeneous: bool,
}

pub fn refute(constraints: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    let polynomials = || constraints.iter().map(|constraint| &constraint.polynomial);
    let is_homogeneous =
        polynomials().all(|p| p.0.keys().map(degree).min().unwrap_or(0) == p.degree());
    let variables = variables(constraints).into_iter().collect();
    let problem = Problem { constraints, variables, is_homogeneous };
    let mut degrees: Vec<_> = polynomials().map(Polynomial::degree).filter(|&d| d > 1).collect();
    degrees = degrees.into_iter().flat_map(|least| least..=least + EXTRA_DEGREE).collect();
    degrees.sort_unstable();
    degrees.dedup();
    degrees.into_iter().find_map(|degree| problem.refute(degree, fuel))
}

impl Problem<'_> {
    fn refute(&self, limit: usize, fuel: &mut Fuel) -> Option<Refutation> {
        let mut multiples = Vec::new();
        let mut span = Span::default();
        for (index, Constraint { polynomial, sign }) in self.constraints.iter().enumerate() {
            if *sign == Sign::Zero && (1..=limit).contains(&polynomial.degree()) {
                for monomial in self.monomials(limit - polynomial.degree(), fuel)? {
                    let multiple =
                        polynomial.times(&Polynomial::term(monomial.clone(), RBig::ONE), fuel)?;
                    span.insert(multiples.len(), multiple, fuel)?;
                    multiples.push((index, monomial));
                }
            }
        }
        let mut sum = gram::cancel(self.grams(limit, &span, fuel)?, &span, fuel)?;
        if !multiples.is_empty() {
            let mut weights = vec![Polynomial::default(); self.constraints.len()];
            for (label, weight) in span.cancel(check::total(&sum, self.constraints, fuel)?, fuel)? {
                let (index, monomial) = &multiples[label];
                weights[*index].add_term(monomial.clone(), weight);
            }
            for (index, weight) in weights.into_iter().enumerate().filter(|w| !w.1.0.is_empty()) {
                sum.push(Summand { weight, root: Polynomial::one(), constraints: vec![index] });
            }
        }
        Some(Refutation::Sum(sum))
    }

    /// The monomials up to a degree or, if the problem is homogeneous, of just that degree.
    fn monomials(&self, limit: usize, fuel: &mut Fuel) -> Option<Vec<Monomial>> {
        let mut all = vec![Vec::new()];
        for &variable in &self.variables {
            for index in 0..all.len() {
                for exponent in 1..=limit - degree(&all[index]) {
                    fuel.spend(8)?;
                    (all.len() < MAX_MONOMIALS).then_some(())?;
                    all.push(product(&all[index], &vec![(variable, exponent as u32)]));
                }
            }
        }
        all.retain(|monomial| !self.is_homogeneous || degree(monomial) == limit);
        Some(all)
    }

    /// Products of distinct inequalities, fewest factors first, each with largest coefficient one.
    fn products(&self, limit: usize, fuel: &mut Fuel) -> Option<Vec<(Summand, Polynomial)>> {
        let mut products = vec![(Summand::product(RBig::ONE, Vec::new()), Polynomial::one())];
        let mut next = 0;
        while let Some((reason, value)) = products.get(next).cloned() {
            next += 1;
            let start = reason.constraints.last().map_or(0, |last| last + 1);
            for (index, Constraint { polynomial, sign }) in
                self.constraints.iter().enumerate().skip(start)
            {
                if *sign != Sign::Zero
                    && value.degree() + polynomial.degree() <= limit
                    && products.len() < MAX_PRODUCTS
                {
                    let value = value.times(polynomial, fuel)?;
                    let unit = RBig::ONE / value.0.values().map(|c| c.clone().abs()).max()?;
                    let value = value.scaled(&unit);
                    products.push((reason.times(&Summand::product(unit, vec![index])), value));
                }
            }
        }
        let is_strict = |index: usize| self.constraints[index].sign == Sign::Positive;
        for (reason, value) in products.clone() {
            // As a square this is there already, but not as a strict summand.
            if matches!(reason.constraints[..], [only] if is_strict(only))
                && value.0.len() > 1
                && (limit.saturating_sub(1)..=limit).contains(&(2 * value.degree()))
            {
                products.push((reason.times(&reason), value.times(&value, fuel)?));
            }
        }
        Some(products)
    }

    fn grams(&self, limit: usize, equations: &Span, fuel: &mut Fuel) -> Option<Vec<Gram>> {
        let signs = Signs::new(self.constraints);
        let mut grams = Vec::new();
        let mut cells = 0;
        for (reason, value) in self.products(limit, fuel)? {
            let room = limit - value.degree();
            if self.is_homogeneous && room % 2 == 1 {
                continue;
            }
            let mut basis = self.monomials(room / 2, fuel)?;
            basis.retain(|monomial| !equations.leads_with(monomial));
            cells += basis.len() * (basis.len() + 1) / 2;
            (cells <= MAX_CELLS).then_some(())?;
            if check::sign(&reason, self.constraints) == Some(Sign::Positive) {
                let before = grams.len();
                for root in basis.iter().filter(|root| signs.of(root) == Some(Sign::Positive)) {
                    let square = product(root, root);
                    grams.push(Gram {
                        reason: reason.times(&signs.summand(&square, RBig::ONE)),
                        value: value.times(&Polynomial::term(square, RBig::ONE), fuel)?,
                        basis: vec![Polynomial::one()],
                        is_strict: true,
                    });
                }
                if basis.len() == 1 && grams.len() > before {
                    continue;
                }
            }
            let basis = basis.into_iter().map(|root| Polynomial::term(root, RBig::ONE)).collect();
            grams.push(Gram { reason, value, basis, is_strict: false });
        }
        grams.iter().any(|gram| gram.is_strict).then_some(grams)
    }
}
