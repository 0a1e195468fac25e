//! Floors, remainders and other functions of whole numbers.

use std::rc::Rc;

use dashu_base::{RemEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::logic::common_measure;
use super::ring::pay;
use super::{Kind, Monomial, Sort, Term};
use crate::logic::automatic::{BitOp, Machine};
use crate::number::gcd;

/// Steps of a division, or of Euclid's algorithm, on polynomials.
const MOST_ROUNDS: usize = 200;

impl Term {
    pub fn floor(&self) -> Self {
        if self.is_integer() {
            return self.clone();
        }
        let is_whole = |monomial| Sort::of_monomial(monomial).is_integer();
        let whole = self.parts().iter().filter(|(monomial, _)| is_whole(monomial));
        let whole = Self::collect(
            whole.map(|(monomial, factor)| (monomial.clone(), factor.floor().into())),
        );
        let constant = (self - &whole).constant_part();
        let varying = self - &whole - Self::of(constant.clone());
        let constant = match varying.parts() {
            [] => return whole,
            // It moves in steps of one size, so a smaller part of the constant never counts.
            parts if parts.iter().all(|(monomial, _)| is_whole(monomial)) => {
                let step =
                    common_measure(parts.iter().map(|(_, factor)| factor).chain([&RBig::ONE]));
                RBig::from((constant / &step).floor()) * step
            }
            _ => constant,
        };
        whole + Self::atom(Kind::Floor, vec![varying + Self::of(constant)])
    }

    /// The least number that makes all its coefficients whole.
    pub fn denominator(&self) -> UBig {
        common_measure(self.parts().iter().map(|(_, factor)| factor).chain([&RBig::ONE]))
            .denominator()
            .clone()
    }

    pub fn quotient(&self, by: &Self) -> Self {
        (self * by.inverse()).floor()
    }

    pub fn remainder(&self, by: &Self) -> Self {
        match by.as_integer() {
            _ if by.is_zero() || !self.is_integer() || !by.is_integer() => {
                self - by * self.quotient(by)
            }
            Some(modulus) if modulus < IBig::ZERO => -(-self).remainder(&-by),
            Some(modulus) => self.modulo(&modulus),
            None => match self.less_multiples_of(by) {
                rest if rest.is_zero() => rest,
                rest => Self::atom(Kind::Remainder, vec![rest, by.clone()]),
            },
        }
    }

    /// Of an integer term, by a positive constant.
    fn modulo(&self, modulus: &IBig) -> Self {
        let own = self.congruent(modulus);
        let varying = own.parts().iter().filter(|(monomial, _)| !monomial.is_empty());
        let shared =
            varying.fold(modulus.clone(), |all, (_, factor)| gcd(&all, factor.numerator()).into());
        if shared == *modulus {
            return own;
        } else if shared.is_one() {
            return Self::atom(Kind::Remainder, vec![own, Self::of(modulus.clone())]);
        }
        let offset = Self::of(own.constant_part().numerator() % &shared);
        let inner = (own - &offset).scaled(&RBig::from_parts_signed(IBig::ONE, shared.clone()));
        inner.remainder(&Self::of(modulus / &shared)).scaled(&shared.into()) + offset
    }

    /// An integer term with the same remainder, and no number as large as the modulus.
    fn congruent(&self, modulus: &IBig) -> Self {
        let simpler = |part @ (_, factor): &(Monomial, RBig)| {
            let modulus = modulus / gcd(modulus, factor.numerator());
            let whole = Self::collect([part.clone()]);
            let factors = whole.with_factors(|atom| match (atom.kind(), atom.parts()) {
                (Kind::Remainder, [inner, by])
                    if by.as_integer().is_some_and(|by| (by % &modulus).is_zero()) =>
                {
                    Some(inner.congruent(&modulus))
                }
                (Kind::Power, [base, exponent]) => Some(base.congruent(&modulus).power(exponent)),
                _ => None,
            });
            factors.unwrap_or(whole)
        };
        let reduced = |term: &Self| {
            Self::collect(term.parts().iter().map(|(monomial, factor)| {
                (monomial.clone(), factor.numerator().rem_euclid(modulus).into())
            }))
        };
        let simple = Self::total(reduced(self).parts().iter().map(simpler));
        if simple.is_integer() { reduced(&simple) } else { self.clone() }
    }

    /// What is left of a long division of integer terms.
    fn less_multiples_of(&self, by: &Self) -> Self {
        let Some((leading, size)) = by.parts().last() else { return self.clone() };
        let multiple = |(monomial, factor): &(Monomial, RBig)| {
            let times = RBig::from((factor / size).floor());
            Some((Self::divided(monomial, leading).filter(|_| !times.is_zero())?, times))
        };
        let mut rest = self.clone();
        for _ in 0..MOST_ROUNDS {
            let Some(multiple) = rest.parts().iter().rev().find_map(multiple) else { break };
            rest = rest - Self::collect([multiple]) * by;
        }
        rest
    }

    pub fn gcd(&self, other: &Self) -> Self {
        let upright = |term: Self| if term.leads_negative() { -term } else { term };
        let mut pair = [self.floor(), other.floor()].map(upright);
        if let [Some(a), Some(b)] = pair.each_ref().map(Self::as_integer) {
            return Self::of(gcd(&a, &b));
        }
        for _ in 0..MOST_ROUNDS {
            pair.sort_by(|a, b| a.parts().last().cmp(&b.parts().last()));
            let rest = upright(pair[1].less_multiples_of(&pair[0]));
            if rest == std::mem::replace(&mut pair[1], rest.clone()) {
                break;
            }
        }
        match &pair {
            [zero, other] if zero.is_zero() => Self::choose(&other.non_negative(), other, &-other),
            _ => Self::atom(Kind::Gcd, pair.into()),
        }
    }

    pub fn bitwise(&self, op: BitOp, other: &Self) -> Self {
        let (a, b) = (self.floor(), other.floor());
        match (a.as_integer().map(UBig::try_from), b.as_integer().map(UBig::try_from)) {
            (Some(Err(_)), _) | (_, Some(Err(_))) => Self::default(),
            (Some(Ok(a)), Some(Ok(b))) => Self::of(op.apply(&a, &b)),
            _ => Self::atom(Kind::Bits(op), vec![a.clone().min(b.clone()), a.max(b)]),
        }
    }

    /// The largest power of `k` that is at most its floor. `k` is at least 2.
    pub fn floor_power(&self, k: u64) -> Self {
        match self.floor().as_integer() {
            Some(n) if n < IBig::ONE => Self::default(),
            Some(n) => Self::of(UBig::from(k).pow(n.unsigned_abs().ilog(&k.into()))),
            None => Self::atom(Kind::FloorPower(k), vec![self.floor()]),
        }
    }

    pub fn is_power(&self, k: u64) -> Self {
        let n = self.floor();
        match n.as_integer() {
            Some(_) => (n.is_positive() && n.floor_power(k) == n).into(),
            None => Self::atom(Kind::IsPower(k), vec![n]),
        }
    }

    pub fn is_accepted_by(&self, machine: &Rc<Machine>) -> Self {
        match self.floor().as_integer().map(UBig::try_from) {
            Some(Err(_)) => false.into(),
            Some(Ok(n)) if pay(n.as_words().len().pow(2) * 64) => machine.accepts(&n).into(),
            _ => Self::atom(Kind::Accepts(machine.clone()), vec![self.floor()]),
        }
    }
}
