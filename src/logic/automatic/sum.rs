//! Integer combinations of integer-valued symbols.

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_int::IBig;

/// A place in the table of an [`Arithmetic`](super::Arithmetic).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(super) usize);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// No coefficient is zero.
    pub(super) parts: BTreeMap<Symbol, IBig>,
    pub(super) constant: IBig,
}

impl From<Symbol> for Sum {
    fn from(symbol: Symbol) -> Self {
        Self { parts: [(symbol, IBig::ONE)].into(), constant: IBig::ZERO }
    }
}

impl Sum {
    pub fn of(constant: impl Into<IBig>) -> Self {
        Self { parts: BTreeMap::new(), constant: constant.into() }
    }

    pub fn as_constant(&self) -> Option<&IBig> {
        self.parts.is_empty().then_some(&self.constant)
    }

    pub(super) fn as_symbol(&self) -> Option<Symbol> {
        let (&symbol, _) = self.parts.first_key_value()?;
        (*self == symbol.into()).then_some(symbol)
    }

    pub fn is_zero(&self) -> bool {
        self.parts.is_empty() && self.constant.is_zero()
    }

    /// The coefficients and the constant.
    pub(super) fn numbers(&self) -> impl Iterator<Item = &IBig> {
        self.parts.values().chain([&self.constant])
    }

    pub(super) fn bits(&self) -> usize {
        self.numbers().map(|number| number.bit_len() + 64).sum()
    }

    /// Applies `change` to each coefficient and to the constant.
    pub(super) fn map(&self, change: impl Fn(&IBig) -> IBig) -> Self {
        let parts = self.parts.iter().map(|(&symbol, factor)| (symbol, change(factor)));
        let parts = parts.filter(|(_, factor)| !factor.is_zero()).collect();
        Self { parts, constant: change(&self.constant) }
    }

    pub fn times(&self, factor: &IBig) -> Self {
        self.map(|number| number * factor)
    }

    pub fn negated(&self) -> Self {
        self.map(|number| -number)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut total = self.clone();
        for (&symbol, factor) in &other.parts {
            *total.parts.entry(symbol).or_default() += factor;
        }
        total.parts.retain(|_, factor| !factor.is_zero());
        total.constant += &other.constant;
        total
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }
}
