//! Terms: polynomials with rational coefficients, over atoms whose parts are terms again.
//!
//! A formula is a term that is 0 or 1. Every operation has a value everywhere, and every
//! constructor gives a normal form of the same value, so that most identities hold by sight.
//! What would be too large to multiply out stays an atom.

mod atom;
mod binders;
mod cases;
mod definition;
mod functions;
mod integers;
mod logic;
mod print;
mod replace;
mod ring;
mod sort;

use std::collections::BTreeSet;
use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

pub use atom::{Atom, Binder, Kind, MOST_HEIGHT, Variable};
pub use definition::{Definition, Draft};
pub use sort::{Grain, Sign, Sort};

use crate::number::{Number, Surd};

/// Atoms with their exponents, the greatest first, so that monomials compare lexicographically.
pub type Monomial = Vec<(Atom, u32)>;

/// Its monomials rise, and no coefficient is zero.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Term(Rc<[(Monomial, RBig)]>);

pub type Formula = Term;

impl Term {
    pub fn of(constant: impl Into<RBig>) -> Self {
        Self::collect([(Monomial::new(), constant.into())])
    }

    /// `None` for a number that is only known as an interval.
    pub fn of_number(number: &Number) -> Option<Self> {
        let Number::Surd(Surd { p, q, d, r }) = number else {
            return number.to_rational().map(Self::of);
        };
        let root = Self::atom(Kind::Sqrt, vec![Self::of(d.clone())]);
        Some((Self::of(p.clone()) + root * Self::of(q.clone())) * Self::of(r.clone()).inverse())
    }

    pub fn parts(&self) -> &[(Monomial, RBig)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn constant_part(&self) -> RBig {
        let first = self.0.first().filter(|(monomial, _)| monomial.is_empty());
        first.map_or(RBig::ZERO, |(_, constant)| constant.clone())
    }

    pub fn as_constant(&self) -> Option<RBig> {
        self.0.last().is_none_or(|(monomial, _)| monomial.is_empty()).then(|| self.constant_part())
    }

    pub fn as_integer(&self) -> Option<IBig> {
        let (above, below) = self.as_constant()?.into_parts();
        below.is_one().then_some(above)
    }

    pub fn as_small(&self) -> Option<i64> {
        self.as_integer()?.try_into().ok()
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        match &*self.0 {
            [(monomial, factor)] if let ([(atom, 1)], true) = (&monomial[..], factor.is_one()) => {
                Some(atom)
            }
            _ => None,
        }
    }

    /// Those that are factors of its monomials, with repeats.
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.0.iter().flat_map(|(monomial, _)| monomial).map(|(atom, _)| atom)
    }

    /// Each atom at any depth, once, after those inside it. Definitions are not entered.
    pub fn all_atoms<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Vec<Atom> {
        fn visit<'a>(term: &'a Term, seen: &mut FxHashSet<&'a Atom>, all: &mut Vec<Atom>) {
            ring::pay(4 * term.0.len());
            for atom in term.atoms() {
                if seen.insert(atom) {
                    atom.open_parts().iter().for_each(|part| visit(part, seen, all));
                    all.push(atom.clone());
                }
            }
        }
        let (mut seen, mut all) = Default::default();
        terms.into_iter().for_each(|term| visit(term, &mut seen, &mut all));
        all
    }

    pub fn variables(&self) -> BTreeSet<Variable> {
        self.atoms().flat_map(Atom::variables).cloned().collect()
    }

    pub fn mentions(&self, variable: &Variable) -> bool {
        self.atoms().any(|atom| atom.variables().contains(variable))
    }

    /// No variable of its has a greater serial.
    pub fn newest(&self) -> u64 {
        self.atoms().filter_map(|atom| Some(atom.variables().last()?.serial)).max().unwrap_or(0)
    }

    pub fn height(&self) -> u32 {
        self.atoms().map(Atom::height).max().unwrap_or(0)
    }

    /// The coefficient of each power of a factor, from the 0th up.
    pub fn by_powers_of(&self, factor: &Atom) -> Vec<Self> {
        let mut powers = vec![Vec::new()];
        for (monomial, coefficient) in self.parts() {
            let mut rest = monomial.clone();
            let place = rest.iter().position(|(atom, _)| atom == factor);
            let exponent = place.map_or(0, |at| rest.remove(at).1 as usize);
            powers.resize(powers.len().max(exponent + 1), Vec::new());
            powers[exponent].push((rest, coefficient.clone()));
        }
        powers.into_iter().map(Self::collect).collect()
    }

    /// The constant `a` and the term `b` for which it is `a * factor + b`.
    pub fn linear_in(&self, factor: &Atom) -> Option<(RBig, Self)> {
        let [rest, slope] = &self.by_powers_of(factor)[..] else { return None };
        Some((slope.as_constant()?, rest.clone()))
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Self {
        Self(Rc::new([(vec![(atom, 1)], RBig::ONE)]))
    }
}

impl From<&Variable> for Term {
    fn from(variable: &Variable) -> Self {
        variable.atom().into()
    }
}

impl From<bool> for Term {
    fn from(holds: bool) -> Self {
        Self::of(u8::from(holds))
    }
}
