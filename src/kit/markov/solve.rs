//! The untrusted solver for chains.

use super::equations::Equations;
use crate::base::fault::Result;
use crate::kernel::chain::{Chain, LongRun};
use crate::number::Number;

/// A chain, with one *root* in each set of states that it never leaves. An end is such a set.
pub struct Rooted<'a> {
    chain: &'a Chain,
    /// For each place, a root that it leads to.
    root_of: Vec<usize>,
}

impl<'a> Rooted<'a> {
    pub fn new(chain: &'a Chain) -> Self {
        let size = chain.rows().len();
        let mut sources = vec![Vec::new(); size];
        for (from, row) in chain.rows().iter().enumerate() {
            row.iter().for_each(|(to, _)| sources[*to].push(from));
        }
        // A first pass leaves seeds that lead to no earlier seed. Taken backwards, those that lead
        // to no later one either can reach only what leads back to them.
        let seed_of = flood(&sources, 0..size);
        let root_of = flood(&sources, (0..size).rev().filter(|&at| seed_of[at] == at));
        Self { chain, root_of }
    }

    /// A place from which the chain never stops.
    pub fn trap(&self) -> Option<usize> {
        self.roots().find(|&root| !self.chain.rows()[root].is_empty())
    }

    /// There must be no trap.
    pub fn times(&self) -> Result<Vec<Number>> {
        let ones = self.chain.rows().iter().map(|row| i64::from(!row.is_empty()).into());
        Equations::new(ones.collect(), self.steps())?.solve()
    }

    pub fn long_run(&self) -> Result<LongRun> {
        let zeros = vec![Number::from(0); self.root_of.len()];
        let mut start = zeros.clone();
        start[0] = 1.into();
        let mut excess = self.visits(start.clone())?;
        let mut shares = zeros.clone();
        self.roots().for_each(|root| shares[root] = excess[root].clone());
        if self.trap().is_some() {
            // Each root shares out the chance of reaching it, by the visits on a trip back to it.
            let mut departures = zeros.clone();
            for root in self.roots() {
                let row = &self.chain.rows()[root];
                departures[root] = i64::from(row.is_empty()).into();
                row.iter().for_each(|(to, chance)| departures[*to] = chance.clone());
            }
            let trips = self.visits(departures)?;
            let mut lengths = zeros;
            for (visits, &root) in trips.iter().zip(&self.root_of) {
                lengths[root] = lengths[root].add(visits)?;
            }
            for (at, &root) in self.root_of.iter().enumerate() {
                shares[at] = excess[root].mul(&trips[at])?.div(&lengths[root])?;
                start[at] = start[at].sub(&shares[at])?;
            }
            excess = self.visits(start)?;
        }
        Ok(LongRun { shares, excess })
    }

    /// The expected visits to each place up to the first root, from a start with these weights.
    fn visits(&self, start: Vec<Number>) -> Result<Vec<Number>> {
        Equations::new(start, self.steps().map(|(from, to, chance)| (to, from, chance)))?.solve()
    }

    fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.root_of.len()).filter(|&at| self.root_of[at] == at)
    }

    /// Those that do not start at a root.
    fn steps(&self) -> impl Iterator<Item = (usize, usize, &Number)> {
        let rows = self.chain.rows().iter().enumerate();
        rows.filter(|&(from, _)| self.root_of[from] != from)
            .flat_map(|(from, row)| row.iter().map(move |(to, chance)| (from, *to, chance)))
    }
}

/// For each place, the first of the seeds that it leads to.
fn flood(sources: &[Vec<usize>], seeds: impl Iterator<Item = usize>) -> Vec<usize> {
    const DRY: usize = usize::MAX;
    let mut seed_of = vec![DRY; sources.len()];
    for seed in seeds {
        let mut pending = vec![seed];
        while let Some(at) = pending.pop() {
            if seed_of[at] == DRY {
                seed_of[at] = seed;
                pending.extend(&sources[at]);
            }
        }
    }
    seed_of
}
