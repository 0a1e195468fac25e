//! Sums and products of terms.

use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::BitTest;
use dashu_ratio::RBig;

use super::{Atom, Grain, Kind, Monomial, Sign, Term};
use crate::base::meter;

/// A product of two terms is multiplied out only within these.
const MOST_PAIRS: usize = 100_000;
const MOST_BITS: usize = 200_000;
const MOST_DEGREE: u32 = 4000;

/// Terms are made whether or not steps are left, but no longer multiplied out. Whoever goes on
/// meets the limit at the next step.
pub(super) fn pay(steps: usize) -> bool {
    meter::spend(steps + 1).is_ok()
}

impl Term {
    /// The monomials must be in normal form, as those of other terms are.
    pub fn collect(parts: impl IntoIterator<Item = (Monomial, RBig)>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        pay(10 + 25 * parts.len());
        parts.sort_by(|a, b| a.0.cmp(&b.0));
        parts.dedup_by(|later, first| {
            let is_like = later.0 == first.0;
            if is_like {
                first.1 += &later.1;
            }
            is_like
        });
        parts.retain(|(_, factor)| !factor.is_zero());
        Self(parts.into())
    }

    pub fn of_monomial(monomial: &[(Atom, u32)]) -> Self {
        Self::collect([(monomial.to_vec(), RBig::ONE)])
    }

    pub fn total(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::collect(terms.into_iter().flat_map(|term| term.parts().to_vec()))
    }

    pub fn product(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|all, next| all * next).unwrap_or_else(|| Self::of(1))
    }

    pub fn scaled(&self, by: &RBig) -> Self {
        Self::collect(self.parts().iter().map(|(monomial, factor)| (monomial.clone(), factor * by)))
    }

    pub fn plus(&self, constant: i64) -> Self {
        self + Self::of(constant)
    }

    pub fn pow(&self, exponent: u64) -> Self {
        match exponent {
            0 => Self::of(1),
            1 => self.clone(),
            _ if self.parts().len() > 2 && exponent <= 64 => self.pow(exponent - 1) * self,
            _ => {
                let half = self.pow(exponent / 2);
                &half * &half * self.pow(exponent % 2)
            }
        }
    }

    fn bits(&self) -> usize {
        let bits =
            |(_, factor): &(_, RBig)| factor.numerator().bit_len() + factor.denominator().bit_len();
        self.parts().iter().map(bits).max().unwrap_or(0)
    }

    pub fn degree(&self) -> u32 {
        let degree = |(monomial, _): &(Monomial, _)| monomial.iter().map(|(_, power)| power).sum();
        self.parts().iter().map(degree).max().unwrap_or(0)
    }

    fn times(&self, other: &Self) -> Self {
        let pairs = self.parts().len() * other.parts().len();
        let bits = self.bits() + other.bits();
        let fits = pairs <= MOST_PAIRS
            && bits <= MOST_BITS
            && self.degree() + other.degree() <= MOST_DEGREE;
        if pairs > 0 && !(fits && pay(pairs * (25 + bits / 8 + bits * bits / 4096))) {
            return Self::atom(Kind::Times, vec![self.min(other).clone(), self.max(other).clone()]);
        }
        let mut parts = Vec::with_capacity(pairs);
        for (left, a) in self.parts() {
            for (right, b) in other.parts() {
                let (monomial, factor) = (merged(left, right), a * b);
                match (!left.is_empty() && !right.is_empty()).then(|| tidied(&monomial)).flatten() {
                    Some(tidy) => parts.extend_from_slice(tidy.scaled(&factor).parts()),
                    None => parts.push((monomial, factor)),
                }
            }
        }
        Self::collect(parts)
    }

    /// The factors that all its monomials share, of those that pass, and what is left.
    pub fn without_shared(&self, passes: impl Fn(&Atom) -> bool) -> (Monomial, Self) {
        let mut shared = self.parts().first().map_or(Vec::new(), |(first, _)| first.clone());
        shared.retain_mut(|(atom, least)| {
            let exponent = |(monomial, _): &(Monomial, _)| exponent_in(monomial, atom);
            *least = self.parts().iter().map(exponent).min().unwrap_or(0);
            *least > 0 && passes(atom)
        });
        let rest = |(monomial, factor): &(Monomial, RBig)| {
            Some((Self::divided(monomial, &shared)?, factor.clone()))
        };
        let rest = if shared.is_empty() {
            self.clone()
        } else {
            Self::collect(self.parts().iter().filter_map(rest))
        };
        (shared, rest)
    }

    pub fn divided(monomial: &Monomial, by: &Monomial) -> Option<Monomial> {
        let divides = by.iter().all(|(atom, exponent)| exponent_in(monomial, atom) >= *exponent);
        let rest = monomial
            .iter()
            .map(|(atom, exponent)| (atom.clone(), exponent - exponent_in(by, atom)));
        divides.then(|| rest.filter(|(_, exponent)| *exponent > 0).collect())
    }
}

fn exponent_in(monomial: &Monomial, atom: &Atom) -> u32 {
    monomial.iter().find(|(own, _)| own == atom).map_or(0, |(_, exponent)| *exponent)
}

fn merged(left: &Monomial, right: &Monomial) -> Monomial {
    let mut all = [&left[..], right].concat();
    all.sort_by(|a, b| b.0.cmp(&a.0));
    all.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        first.1 += if is_same { later.1 } else { 0 };
        is_same
    });
    all
}

/// The monomial with two of its factors made into one, if any two can be.
fn tidied(monomial: &Monomial) -> Option<Term> {
    for (at, (a, exponent)) in
        monomial.iter().enumerate().filter(|(_, (atom, _))| atom.height() > 0)
    {
        for (b, _) in &monomial[at + usize::from(*exponent == 1)..] {
            if let Some(one) = fused(a, b) {
                let both = merged(&vec![(a.clone(), 1)], &vec![(b.clone(), 1)]);
                let rest = Term::divided(monomial, &both)?;
                return Some(tidied(&rest).unwrap_or_else(|| Term::of_monomial(&rest)) * one);
            }
        }
    }
    None
}

/// `a` is no less than `b`.
fn fused(a: &Atom, b: &Atom) -> Option<Term> {
    match (a.kind(), a.parts(), b.kind(), b.parts()) {
        _ if a == b && a.sort().grain == Grain::Truth => Some(a.term()),
        (Kind::Inverse, [x], ..) if x.as_atom() == Some(b) && x.is_positive() => Some(Term::of(1)),
        (Kind::Sqrt, [x], ..) if a == b && x.sort().sign >= Sign::NonNegative => Some(x.clone()),
        (Kind::Sqrt, [x], Kind::Sqrt, [y])
            if x.as_constant().and(y.as_constant()).is_some()
                && x.is_positive()
                && y.is_positive() =>
        {
            Some((x * y).sqrt())
        }
        (Kind::Power, [x, m], Kind::Power, [y, n]) if m == n && x.is_unit() && y.is_unit() => {
            Some((x * y).power(m))
        }
        _ => None,
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $work:expr) => {
        operator!($trait, $method, $work, &Term, &Term);
        operator!($trait, $method, $work, &Term, Term);
        operator!($trait, $method, $work, Term, &Term);
        operator!($trait, $method, $work, Term, Term);
    };
    ($trait:ident, $method:ident, $work:expr, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Term;

            fn $method(self, other: $right) -> Term {
                let work: fn(&Term, &Term) -> Term = $work;
                work(&self, &other)
            }
        }
    };
}
pub(super) use operator;

operator!(Add, add, |a, b| Term::collect([a.parts(), b.parts()].concat()));
operator!(Sub, sub, |a, b| a.add(b.neg()));
operator!(Mul, mul, Term::times);

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self.scaled(&RBig::NEG_ONE)
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}
