//! Takes linear constraints as the variables, so that monomials stand for their products.
//!
//! `n >= 5` becomes a shift, `a >= b >= c` becomes differences, and the sides of a triangle become
//! Ravi's substitution.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use super::farkas::{self, Arithmetic};
use super::fuel::Fuel;
use super::{Constraint, Polynomial, Refutation, Sign};

/// Each variable that was replaced, in order, and what it now stands for.
pub struct Change(Vec<(usize, Polynomial)>);

pub fn change(constraints: &mut [Constraint], fuel: &mut Fuel) -> Option<Change> {
    let mut done = BTreeSet::new();
    let mut steps = Vec::new();
    for index in facets(constraints, fuel) {
        let form = constraints[index].polynomial.clone();
        let Some(variable) = form.variables().into_iter().rfind(|x| !done.contains(x)) else {
            continue;
        };
        done.insert(variable);
        let new = Polynomial::variable(variable);
        if form != new {
            let value = &new + &(&new - &form).scaled(&(RBig::ONE / form.slope(variable)?));
            for constraint in constraints.iter_mut() {
                constraint.polynomial.substitute(variable, &value, fuel)?;
            }
            steps.push((variable, form));
        }
    }
    Some(Change(steps))
}

/// The linear inequalities that the others do not imply, shortest first.
fn facets(constraints: &[Constraint], fuel: &mut Fuel) -> Vec<usize> {
    let is_linear = |c: &Constraint| c.sign != Sign::Zero && c.polynomial.degree() == 1;
    let mut kept: Vec<_> = (0..constraints.len()).filter(|&i| is_linear(&constraints[i])).collect();
    kept.sort_by_key(|&i| {
        (constraints[i].polynomial.variables().len(), constraints[i].sign != Sign::Positive)
    });
    let mut system: Vec<_> = kept.iter().map(|&index| constraints[index].clone()).collect();
    for place in (0..kept.len()).rev() {
        let [_, denial] = Constraint::sides(&system[place].polynomial);
        let original = std::mem::replace(&mut system[place], denial);
        if farkas::refute(&system, Arithmetic::Exact, fuel).is_some() {
            system.remove(place);
            kept.remove(place);
        } else {
            system[place] = original;
        }
    }
    kept
}

impl Change {
    /// Writes a refutation in the old variables.
    pub fn undo(&self, refutation: &mut Refutation, fuel: &mut Fuel) -> Option<()> {
        match refutation {
            Refutation::Sum(sum) => sum.iter_mut().try_for_each(|summand| {
                self.restore(&mut summand.weight, fuel)?;
                self.restore(&mut summand.root, fuel)
            }),
            Refutation::Split { on, sides } => {
                self.restore(on, fuel)?;
                sides.iter_mut().try_for_each(|side| self.undo(side, fuel))
            }
        }
    }

    fn restore(&self, polynomial: &mut Polynomial, fuel: &mut Fuel) -> Option<()> {
        self.0.iter().rev().try_for_each(|(x, form)| polynomial.substitute(*x, form, fuel))
    }
}
