//! What the form of a term shows about its values.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::{Binder, Formula, Kind, Monomial, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Grain {
    Real,
    Integer,
    /// 0 or 1.
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Sign {
    Any,
    NonNegative,
    Positive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Sort {
    pub grain: Grain,
    pub sign: Sign,
}

impl Sort {
    pub const REAL: Self = Self { grain: Grain::Real, sign: Sign::Any };
    pub const INTEGER: Self = Self { grain: Grain::Integer, sign: Sign::Any };
    pub const NATURAL: Self = Self { grain: Grain::Integer, sign: Sign::NonNegative };
    pub const COUNTING: Self = Self { grain: Grain::Integer, sign: Sign::Positive };
    pub const TRUTH: Self = Self { grain: Grain::Truth, sign: Sign::NonNegative };

    /// The narrowest sort that holds both.
    pub fn with(self, other: Self) -> Self {
        Self { grain: self.grain.min(other.grain), sign: self.sign.min(other.sign) }
    }

    pub fn is_within(self, other: Self) -> bool {
        self.with(other) == other
    }

    pub fn is_integer(self) -> bool {
        self.grain >= Grain::Integer
    }

    pub(super) fn of_monomial(monomial: &Monomial) -> Self {
        monomial.iter().fold(Self::COUNTING, |all, (atom, exponent)| {
            let least = if exponent % 2 == 0 { Sign::NonNegative } else { Sign::Any };
            all.with(Self { sign: atom.sort().sign.max(least), ..atom.sort() })
        })
    }

    pub(super) fn of_atom(kind: &Kind, parts: &[Term]) -> Self {
        let sort = |at: usize| parts[at].sort();
        let integer = |sign| Self { grain: Grain::Integer, sign };
        let real = |sign| Self { grain: Grain::Real, sign };
        let is_natural = |term: &Term| term.sort().is_within(Self::NATURAL);
        let positive_if = |holds| if holds { Sign::Positive } else { Sign::NonNegative };
        match kind {
            Kind::Variable(variable) => variable.sort,
            Kind::Bound(_, sort) | Kind::Unknown(_, sort) => *sort,
            Kind::Function { result, .. } => result.with(Self::TRUTH),
            Kind::Call => sort(0),
            Kind::NonNegative | Kind::Zero | Kind::And | Kind::IsPower(_) | Kind::Accepts(_) => {
                Self::TRUTH
            }
            Kind::Binder(Binder::All(_)) => Self::TRUTH,
            Kind::Binder(Binder::Sum) => sort(1).with(Self::NATURAL),
            Kind::Binder(Binder::Product) => sort(1).with(Self::COUNTING),
            Kind::Binder(Binder::Least) | Kind::Gcd | Kind::Bits(_) => Self::NATURAL,
            Kind::FloorPower(_) => integer(positive_if(sort(0).sign == Sign::Positive)),
            Kind::If => sort(1).with(sort(2)),
            Kind::Times => sort(0).with(sort(1)).with(Self::COUNTING),
            Kind::Floor => integer(sort(0).sign.min(Sign::NonNegative)),
            Kind::Remainder if sort(1).sign == Sign::Positive => Self::NATURAL,
            Kind::Remainder => Self::INTEGER,
            Kind::Inverse => real(sort(0).sign),
            Kind::Sqrt => real(sort(0).sign.max(Sign::NonNegative)),
            Kind::Power if is_natural(&parts[1]) => sort(0).with(Self::COUNTING),
            Kind::Power => real(sort(0).sign),
            Kind::Factorial => Self::COUNTING,
            Kind::OverFactorial => real(positive_if(is_natural(&parts[0]))),
            Kind::Comb => {
                integer(positive_if(is_natural(&parts[1]) && is_natural(&(&parts[0] - &parts[1]))))
            }
        }
    }
}

impl Term {
    pub fn sort(&self) -> Sort {
        if let Some(holds) = self.as_bool() {
            return Sort {
                sign: if holds { Sign::Positive } else { Sign::NonNegative },
                ..Sort::TRUTH
            };
        } else if let Some(atom) = self.as_atom() {
            return atom.sort();
        } else if self.as_literal().is_some() {
            return Sort::TRUTH;
        }
        let mut all = Sort::NATURAL;
        let (mut least, mut exceeds_least) = (RBig::ZERO, false);
        for (monomial, factor) in self.parts() {
            let own = Sort::of_monomial(monomial);
            all = all.with(own);
            if !factor.denominator().is_one() {
                all.grain = Grain::Real;
            }
            if *factor < RBig::ZERO && !monomial.is_empty() {
                all.sign = Sign::Any;
            } else if own == Sort::COUNTING {
                least += factor;
            } else {
                exceeds_least |= own.sign == Sign::Positive;
            }
        }
        let sign = match all.sign {
            _ if least < RBig::ZERO => Sign::Any,
            Sign::Any => Sign::Any,
            _ if exceeds_least || !least.is_zero() => Sign::Positive,
            _ => Sign::NonNegative,
        };
        Sort { sign, ..all }
    }

    pub fn is_integer(&self) -> bool {
        self.sort().is_integer()
    }

    pub fn is_natural(&self) -> bool {
        self.sort().is_within(Sort::NATURAL)
    }

    pub fn is_positive(&self) -> bool {
        self.sort().sign == Sign::Positive
    }

    /// Where its value is one of the sort.
    pub fn belongs_to(&self, sort: Sort) -> Formula {
        let grain = match sort.grain {
            Grain::Real => true.into(),
            Grain::Integer => self.equals(&self.floor()),
            Grain::Truth => self.equals(&self.truth()),
        };
        let zero = Self::default();
        grain
            & match sort.sign {
                Sign::Any => true.into(),
                Sign::NonNegative => zero.at_most(self),
                Sign::Positive => zero.below(self),
            }
    }
}
