//! The linear span of some polynomials, in exact echelon form.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::fuel::{Fuel, price};
use super::polynomial::degree;
use super::{Monomial, Polynomial};

/// Each row is kept under its leading monomial, whose coefficient is one and which no earlier row
/// leads with. Its recipe is a linear form, with a variable for each polynomial that was inserted.
#[derive(Default)]
pub struct Span {
    rows: BTreeMap<Monomial, Row>,
}

struct Row {
    value: Polynomial,
    recipe: Polynomial,
}

/// Later variables lead, as they tend to be defined by the earlier ones.
fn leader<'a>(monomials: impl Iterator<Item = &'a Monomial>) -> Option<&'a Monomial> {
    monomials
        .max_by(|a, b| degree(a).cmp(&degree(b)).then_with(|| a.iter().rev().cmp(b.iter().rev())))
}

impl Span {
    pub fn leads_with(&self, monomial: &Monomial) -> bool {
        self.rows.contains_key(monomial)
    }

    pub fn insert(&mut self, label: usize, mut value: Polynomial, fuel: &mut Fuel) -> Option<()> {
        let mut recipe = Polynomial::variable(label);
        self.subtract(&mut value, Some(&mut recipe), fuel)?;
        if let Some(lead) = leader(value.0.keys()) {
            let unit = Polynomial::constant(RBig::ONE / &value.0[lead]);
            let row = Row { value: value.times(&unit, fuel)?, recipe: recipe.times(&unit, fuel)? };
            self.rows.insert(lead.clone(), row);
        }
        Some(())
    }

    pub fn remainder(&self, mut value: Polynomial, fuel: &mut Fuel) -> Option<Polynomial> {
        self.subtract(&mut value, None, fuel)?;
        Some(value)
    }

    /// The weight, by label, of each polynomial to add so that nothing is left.
    pub fn cancel(&self, mut value: Polynomial, fuel: &mut Fuel) -> Option<Vec<(usize, RBig)>> {
        let mut recipe = Polynomial::default();
        self.subtract(&mut value, Some(&mut recipe), fuel)?;
        value.0.is_empty().then_some(())?;
        recipe.0.into_iter().map(|(label, weight)| Some((label.first()?.0, weight))).collect()
    }

    fn subtract(
        &self,
        value: &mut Polynomial,
        mut recipe: Option<&mut Polynomial>,
        fuel: &mut Fuel,
    ) -> Option<()> {
        while let Some(lead) = leader(value.0.keys().filter(|m| self.leads_with(m))) {
            let row = &self.rows[lead];
            let factor = -&value.0[lead];
            fuel.spend(6 * value.0.len() + row.value.price() + row.value.0.len() * price(&factor))?;
            value.add_multiple(&factor, &row.value);
            if let Some(recipe) = &mut recipe {
                fuel.spend(row.recipe.price() + row.recipe.0.len() * price(&factor))?;
                recipe.add_multiple(&factor, &row.recipe);
            }
        }
        Some(())
    }
}
