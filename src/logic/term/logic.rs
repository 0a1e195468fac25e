//! Comparisons and connectives.

use std::ops::{BitAnd, BitOr, Not};

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::ring::operator;
use super::{Atom, Formula, Grain, Kind, Monomial, Sign, Sort, Term};
use crate::number::gcd;

/// A longer conjunction is not merged into another, so that one can grow a part at a time.
const MOST_MERGED: usize = 32;

impl Term {
    pub fn as_bool(&self) -> Option<bool> {
        match self.parts() {
            [] => Some(false),
            [(monomial, factor)] if monomial.is_empty() && factor.is_one() => Some(true),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.is_zero()
    }

    /// The atom of a formula, and whether the formula affirms it.
    pub fn as_literal(&self) -> Option<(&Atom, bool)> {
        let (monomial, affirms) = match self.parts() {
            [(monomial, factor)] if factor.is_one() => (monomial, true),
            [(first, one), (monomial, factor)]
                if first.is_empty() && one.is_one() && *factor == RBig::NEG_ONE =>
            {
                (monomial, false)
            }
            _ => return None,
        };
        let [(atom, 1)] = &monomial[..] else { return None };
        (atom.sort().grain == Grain::Truth).then_some((atom, affirms))
    }

    /// Where it is not zero.
    pub fn truth(&self) -> Formula {
        if self.sort().grain == Grain::Truth { self.clone() } else { Self::of(1) - self.vanishes() }
    }

    pub fn equals(&self, other: &Self) -> Formula {
        (self - other).vanishes()
    }

    pub fn at_most(&self, other: &Self) -> Formula {
        (other - self).non_negative()
    }

    pub fn below(&self, other: &Self) -> Formula {
        !other.at_most(self)
    }

    /// A positive multiple in a standard form. Over integers, the coefficients are coprime
    /// integers, though the constant may be a fraction. The flag says so.
    fn standard(&self) -> (Self, bool) {
        let (_, rest) = self.without_shared(|atom| atom.sort().sign == Sign::Positive);
        let varying = || rest.parts().iter().filter(|(monomial, _)| !monomial.is_empty());
        let is_integral = varying().all(|(monomial, _)| Sort::of_monomial(monomial).is_integer());
        let size = match varying().next_back() {
            Some(_) if is_integral => common_measure(varying().map(|(_, factor)| factor)),
            last => last.map_or(RBig::ONE, |(_, factor)| factor.clone().abs()),
        };
        (rest.scaled(&(RBig::ONE / size)), is_integral)
    }

    pub fn leads_negative(&self) -> bool {
        self.parts().last().is_some_and(|(_, factor)| *factor < RBig::ZERO)
    }

    /// Settles a comparison of a constant, or of a term with one truth in it and nothing else.
    fn by_truth(&self, holds: impl Fn(&RBig) -> bool) -> Option<Formula> {
        let Some(atom) = self.atoms().next() else {
            return Some(holds(&self.constant_part()).into());
        };
        let (slope, rest) = (atom.sort().grain == Grain::Truth).then(|| self.linear_in(atom))??;
        let low = rest.as_constant()?;
        Some(Self::choose(&atom.term(), &holds(&(&low + slope)).into(), &holds(&low).into()))
    }

    pub fn vanishes(&self) -> Formula {
        let (own, is_integral) = self.standard();
        let own = if own.leads_negative() { -own } else { own };
        match own.parts() {
            _ if let Some(settled) = own.by_truth(RBig::is_zero) => settled,
            [(a, minus), (b, _)]
                if let Some(gap) = congruence(a, b)
                    .filter(|_| *minus == RBig::NEG_ONE && own.parts()[1].1.is_one()) =>
            {
                gap.vanishes()
            }
            _ if own.is_positive() || is_integral && !own.is_integer() => false.into(),
            [(monomial, _)] if own.as_atom().is_none() => {
                Self::any(monomial.iter().map(|(atom, _)| atom.term().vanishes()))
            }
            _ => Self::atom(Kind::Zero, vec![own]),
        }
    }

    pub fn non_negative(&self) -> Formula {
        let (own, is_integral) = self.standard();
        let own = if is_integral { own.floor() } else { own };
        let opposite = if is_integral { (-&own).plus(-1) } else { -&own };
        match (own.sort().sign, (-&own).sort().sign) {
            _ if let Some(settled) = own.by_truth(|value| *value >= RBig::ZERO) => settled,
            (Sign::NonNegative | Sign::Positive, _) => true.into(),
            (_, Sign::Positive) => false.into(),
            (_, Sign::NonNegative) => own.vanishes(),
            _ if is_integral && own.plus(1).is_natural() => !own.plus(1).vanishes(),
            _ if is_integral && own.leads_negative() => {
                !Self::atom(Kind::NonNegative, vec![opposite])
            }
            _ => Self::atom(Kind::NonNegative, vec![own]),
        }
    }

    /// The parts keep their order, since a later one may have a value only if the earlier hold.
    pub fn all(given: impl IntoIterator<Item = Formula>) -> Formula {
        let mut parts = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for formula in
            given.into_iter().map(|formula| formula.truth()).filter(|formula| !formula.is_true())
        {
            let is_merged =
                |atom: &&Atom| *atom.kind() == Kind::And && atom.parts().len() <= MOST_MERGED;
            for part in formula
                .as_atom()
                .filter(is_merged)
                .map_or(std::slice::from_ref(&formula), Atom::parts)
            {
                if part.is_false() || parts.contains(&!part) {
                    return false.into();
                }
                parts.insert(part.clone());
            }
        }
        match parts.len() {
            0 | 1 => parts.pop().unwrap_or_else(|| true.into()),
            _ => Self::atom(Kind::And, parts.into_iter().collect()),
        }
    }

    pub fn any(given: impl IntoIterator<Item = Formula>) -> Formula {
        !Self::all(given.into_iter().map(Not::not))
    }

    pub fn implies(&self, other: &Formula) -> Formula {
        !self | other
    }

    /// The formulas whose conjunction it is.
    pub fn conjuncts(&self) -> Vec<Formula> {
        match self.as_atom() {
            Some(atom) if *atom.kind() == Kind::And => {
                atom.parts().iter().flat_map(Self::conjuncts).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub fn choose(test: &Formula, then: &Self, otherwise: &Self) -> Self {
        let test = test.truth();
        match (test.as_bool(), then.as_bool(), otherwise.as_bool()) {
            (Some(holds), ..) => if holds { then } else { otherwise }.clone(),
            _ if let Some(gap) = (then - otherwise).as_constant() => otherwise + test.scaled(&gap),
            _ if test.as_atom().is_none() => Self::choose(&!test, otherwise, then),
            _ if then.sort().with(otherwise.sort()).grain != Grain::Truth => {
                let is_shared = |part: &&(Monomial, RBig)| {
                    !part.0.is_empty() && otherwise.parts().binary_search(part).is_ok()
                };
                match Self::collect(then.parts().iter().filter(is_shared).cloned()) {
                    none if none.is_zero() => {
                        Self::atom(Kind::If, vec![test, then.clone(), otherwise.clone()])
                    }
                    shared => {
                        Self::choose(&test, &(then - &shared), &(otherwise - &shared)) + shared
                    }
                }
            }
            (_, Some(true), _) => test | otherwise,
            (_, _, Some(true)) => test.implies(then),
            _ => (&test & then) | (!&test & otherwise),
        }
    }

    /// Whether all of `lower` are natural numbers that come before `upper` in a dictionary.
    pub fn descends(lower: &[Self], upper: &[Self]) -> Formula {
        let pairs = lower.iter().zip(upper).rev();
        let is_less =
            pairs.fold(Self::from(false), |later, (a, b)| a.below(b) | (a.equals(b) & later));
        Self::all(lower.iter().map(|part| part.belongs_to(Sort::NATURAL))) & is_less
    }
}

/// For two remainders by one number: the remainder of the difference, which is 0 if they are equal.
fn congruence(a: &Monomial, b: &Monomial) -> Option<Term> {
    let ([(a, 1)], [(b, 1)]) = (&a[..], &b[..]) else { return None };
    match (a.kind(), a.parts(), b.kind(), b.parts()) {
        (Kind::Remainder, [x, m], Kind::Remainder, [y, n]) if m == n => Some((y - x).remainder(m)),
        _ => None,
    }
}

/// The largest number of which all these are whole multiples. They must not all be zero.
pub(super) fn common_measure<'a>(numbers: impl Iterator<Item = &'a RBig>) -> RBig {
    let (above, below) = numbers.fold((IBig::ZERO, UBig::ONE), |(above, below), next| {
        let shared = gcd(&below.clone().into(), &next.denominator().clone().into());
        (gcd(&above, next.numerator()).into(), below / shared * next.denominator())
    });
    RBig::from_parts(above.unsigned_abs().into(), below)
}

operator!(BitAnd, bitand, |a, b| Term::all([a.clone(), b.clone()]));
operator!(BitOr, bitor, |a, b| Term::any([a.clone(), b.clone()]));

impl Not for &Term {
    type Output = Formula;

    fn not(self) -> Formula {
        Term::of(1) - self.truth()
    }
}

impl Not for Term {
    type Output = Formula;

    fn not(self) -> Formula {
        !&self
    }
}
