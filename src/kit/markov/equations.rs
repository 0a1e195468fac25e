//! Sparse equations `x = c + Ax`, solved exactly by taking out one unknown at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::base::fault::Result;
use crate::number::Number;

/// The powers of A must tend to zero, and it has no negative entry, so no pivot vanishes.
pub struct Equations {
    terms: Vec<BTreeMap<usize, Number>>,
    /// For each unknown, the remaining equations that have a term in it.
    users: Vec<BTreeSet<usize>>,
    constants: Vec<Number>,
}

impl Equations {
    /// Each entry of A is its row, its column and its value.
    pub fn new<'a>(
        constants: Vec<Number>,
        entries: impl Iterator<Item = (usize, usize, &'a Number)>,
    ) -> Result<Self> {
        let size = constants.len();
        let mut equations = Self {
            terms: vec![BTreeMap::new(); size],
            users: vec![BTreeSet::new(); size],
            constants,
        };
        for (row, column, value) in entries {
            equations.add(row, column, value)?;
        }
        Ok(equations)
    }

    pub fn solve(mut self) -> Result<Vec<Number>> {
        let size = self.constants.len();
        let mut queue: BinaryHeap<_> = (0..size).map(|at| Reverse((self.cost(at), at))).collect();
        let mut is_out = vec![false; size];
        let mut order = Vec::new();
        while let Some(Reverse((cost, at))) = queue.pop() {
            if is_out[at] || cost != self.cost(at) {
                continue;
            }
            is_out[at] = true;
            order.push(at);
            let changed = self.take_out(at)?;
            queue.extend(changed.into_iter().map(|other| Reverse((self.cost(other), other))));
        }
        for &at in order.iter().rev() {
            for (&other, factor) in &self.terms[at] {
                self.constants[at] =
                    self.constants[at].add(&factor.mul(&self.constants[other])?)?;
            }
        }
        Ok(self.constants)
    }

    /// How many terms taking it out would write. The cheapest goes first, which keeps A sparse.
    fn cost(&self, at: usize) -> usize {
        self.terms[at].len() * self.users[at].len()
    }

    fn add(&mut self, row: usize, column: usize, value: &Number) -> Result<()> {
        let sum = self.terms[row].entry(column).or_insert_with(|| 0.into());
        *sum = sum.add(value)?;
        self.users[column].insert(row);
        Ok(())
    }

    /// Gives the unknowns whose cost this may have changed.
    fn take_out(&mut self, at: usize) -> Result<BTreeSet<usize>> {
        let mut terms = std::mem::take(&mut self.terms[at]);
        let mut users = std::mem::take(&mut self.users[at]);
        users.remove(&at);
        if let Some(own) = terms.remove(&at) {
            let rest = Number::from(1).sub(&own)?;
            for number in terms.values_mut().chain([&mut self.constants[at]]) {
                *number = number.div(&rest)?;
            }
        }
        for &user in &users {
            let Some(factor) = self.terms[user].remove(&at) else { continue };
            self.constants[user] = self.constants[user].add(&factor.mul(&self.constants[at])?)?;
            for (&other, value) in &terms {
                self.add(user, other, &factor.mul(value)?)?;
            }
        }
        for &other in terms.keys() {
            self.users[other].remove(&at);
            users.insert(other);
        }
        self.terms[at] = terms;
        Ok(users)
    }
}
