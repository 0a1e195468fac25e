//! Inverses, roots, powers and factorials.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{Atom, Kind, Term};
use crate::number::Number;

/// Past these, a constant power or factorial stays an atom, and a factorial is not unrolled.
const MOST_EXPONENT: i64 = 100_000;
const MOST_FACTORIAL: i64 = 3000;
const MOST_UNROLLED: i64 = 64;

impl Term {
    /// `a` and `b * sqrt(d)`, if it is their sum, with rationals for all three and `d` no square.
    fn as_surd(&self) -> Option<(Self, Self)> {
        let rational = Self::of(self.constant_part());
        let rest = self - &rational;
        let is_root = |atom: &Atom| {
            *atom.kind() == Kind::Sqrt
                && atom.parts()[0]
                    .as_constant()
                    .is_some_and(|d| matches!(Number::from(d).sqrt(), Ok(Number::Surd(_))))
        };
        let is_plain = rest.parts().len() <= 1 && rest.degree() <= 1 && rest.atoms().all(is_root);
        is_plain.then_some((rational, rest))
    }

    /// Whether it is plainly a constant other than zero.
    pub fn is_unit(&self) -> bool {
        !self.is_zero() && self.height() <= 1 && self.as_surd().is_some()
    }

    pub fn inverse(&self) -> Self {
        let Some((_, size)) = self.parts().last() else { return Self::default() };
        let scale = RBig::ONE / size;
        if self.as_constant().is_some() {
            return Self::of(scale);
        } else if let Some((a, b)) = self.as_surd()
            && let Some(norm) = (&a * &a - &b * &b).as_constant()
        {
            return (a - b) * Self::of(norm).inverse();
        }
        let (shared, rest) = self.scaled(&scale).without_shared(|_| true);
        let of_atom = |(atom, exponent): &(Atom, u32)| {
            let inverse = match (atom.kind(), atom.parts()) {
                (Kind::Inverse, [inner]) => inner.clone(),
                (Kind::Power, [base, exponent]) if base.is_unit() => base.inverse().power(exponent),
                _ if self.as_atom().is_none() => atom.term().inverse(),
                _ => Self::atom(Kind::Inverse, vec![atom.term()]),
            };
            inverse.pow((*exponent).into())
        };
        let last = match shared.is_empty() {
            true => Self::atom(Kind::Inverse, vec![rest]),
            false => rest.inverse(),
        };
        (Self::product(shared.iter().map(of_atom)) * last).scaled(&scale)
    }

    pub fn sqrt(&self) -> Self {
        let root =
            |constant: RBig| Self::of_number(&Number::from(constant.max(RBig::ZERO)).sqrt().ok()?);
        self.as_constant()
            .and_then(root)
            .unwrap_or_else(|| Self::atom(Kind::Sqrt, vec![self.clone()]))
    }

    fn signed_pow(&self, exponent: &IBig) -> Option<Self> {
        let exponent = i64::try_from(exponent)
            .ok()
            .filter(|exponent| exponent.unsigned_abs() <= MOST_EXPONENT as u64)?;
        Some(if exponent < 0 { self.inverse() } else { self.clone() }.pow(exponent.unsigned_abs()))
    }

    /// `0 ** 0` is 1.
    pub fn power(&self, exponent: &Self) -> Self {
        let exponent = exponent.floor();
        self.rewritten_power(&exponent)
            .unwrap_or_else(|| Self::atom(Kind::Power, vec![self.clone(), exponent]))
    }

    fn rewritten_power(&self, exponent: &Self) -> Option<Self> {
        if let Some(constant) = exponent.as_integer() {
            return self.signed_pow(&constant);
        } else if let Some(base) = self.as_bool() {
            return Some(if base { self.clone() } else { exponent.vanishes() });
        }
        match (self.parts(), self.as_atom().map(|atom| (atom.kind(), atom.parts()))) {
            (_, Some((Kind::Inverse, [inner]))) => return Some(inner.power(exponent).inverse()),
            (_, Some((Kind::Power, [base, inner]))) => {
                return Some(base.power(&(inner * exponent)));
            }
            ([(monomial, factor)], None) if !self.is_unit() => {
                let powers = monomial
                    .iter()
                    .map(|(atom, times)| atom.term().power(exponent).pow((*times).into()));
                return Some(Self::product(powers) * Self::of(factor.clone()).power(exponent));
            }
            _ => {}
        }
        // An exponent may be taken apart unless a part could divide by zero.
        let parts = || exponent.parts().iter().map(|part| Self::collect([part.clone()]));
        let is_single = matches!(exponent.parts(), [(_, factor)] if factor.is_one());
        if is_single
            || !(self.is_unit() || self.is_positive() || parts().all(|part| part.is_natural()))
        {
            return None;
        }
        let powers = exponent.parts().iter().map(|(monomial, times)| match self.is_unit() {
            true => Some(self.signed_pow(times.numerator())?.power(&Self::of_monomial(monomial))),
            false => self.power(&Self::of_monomial(monomial)).signed_pow(times.numerator()),
        });
        Some(Self::product(powers.collect::<Option<Vec<_>>>()?))
    }

    pub fn factorial(&self) -> Self {
        let n = self.floor();
        let offset = i64::try_from(n.constant_part().numerator()).unwrap_or(i64::MAX);
        let rising = |from: &Self| Self::product((1..=offset).map(|step| from.plus(step)));
        match n.as_integer() {
            Some(_) if offset <= MOST_FACTORIAL && n.as_small().is_some() => {
                rising(&Self::default())
            }
            None if (1..=MOST_UNROLLED).contains(&offset) && n.plus(-offset).is_natural() => {
                rising(&n.plus(-offset)) * n.plus(-offset).factorial()
            }
            _ => Self::atom(Kind::Factorial, vec![n]),
        }
    }

    pub fn over_factorial(&self) -> Self {
        match self.floor() {
            n if (-&n).is_positive() => Self::default(),
            n if n.as_integer().is_some() => n.factorial().inverse(),
            n => Self::atom(Kind::OverFactorial, vec![n]),
        }
    }

    /// 0 unless `0 <= k <= n`.
    pub fn comb(&self, k: &Self) -> Self {
        let (n, k) = (self.floor(), k.floor());
        let short = k.as_small().min((&n - &k).as_small()).filter(|short| *short <= MOST_FACTORIAL);
        match short {
            _ if (-&k).is_positive() || (&k - &n).is_positive() => Self::default(),
            Some(short) => {
                Self::product((0..short).map(|step| n.plus(-step)))
                    * Self::of(short).over_factorial()
            }
            None if k.is_zero() || k == n => n.non_negative(),
            None => Self::atom(Kind::Comb, vec![n, k]),
        }
    }
}
