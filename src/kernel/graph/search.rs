//! A breadth-first search from one position, which may stop early and be resumed.
//!
//! Checking such a search is as much work as making it, so the kernel makes it. Positions are
//! listed as they are found, which is in order of distance, each with the one it was found from.

use std::rc::Rc;

use super::{Expansion, Id, Positions, Rules, View, stored};
use crate::base::cache::{Cache, Key};
use crate::base::fault::Result;

/// How far a search must go, if it does not run out of positions first.
pub enum Until<'a, P> {
    Complete,
    Finds(&'a P),
    /// It has more positions than this.
    Exceeds(usize),
}

pub struct Search<R: Rules> {
    rules: Rc<R>,
    view: View,
    positions: Positions<R::Position>,
    /// The start is its own parent.
    parents: Vec<Id>,
    expanded: usize,
}

impl<R: Rules> Search<R> {
    pub fn new(rules: Rc<R>, view: View, start: R::Position) -> Result<Self> {
        let mut positions = Positions::default();
        let parents = vec![positions.add(&*rules, start)?];
        Ok(Self { rules, view, positions, parents, expanded: 0 })
    }

    /// Nearest first.
    pub fn found(&self) -> &[R::Position] {
        self.positions.list()
    }

    pub fn find(&self, position: &R::Position) -> Option<usize> {
        self.positions.find(position).map(|id| id as usize)
    }

    /// Whether nothing else can be reached.
    pub fn is_complete(&self) -> bool {
        self.expanded == self.parents.len()
    }

    /// A shortest path from the start to `self.found()[index]`, both included.
    pub fn path_to(&self, mut index: usize) -> Vec<&R::Position> {
        let mut path = vec![&self.found()[index]];
        while index > 0 {
            index = self.parents[index] as usize;
            path.push(&self.found()[index]);
        }
        path.reverse();
        path
    }

    /// How many of the positions found lie at each distance.
    pub fn layers(&self) -> Vec<usize> {
        let mut sizes = vec![1];
        let mut layer_start = 0;
        for (index, &parent) in self.parents.iter().enumerate().skip(1) {
            if parent as usize >= layer_start {
                layer_start = index;
                sizes.push(0);
            }
            let last = sizes.len() - 1;
            sizes[last] += 1;
        }
        sizes
    }

    /// After a fault, the search is as it was before.
    pub fn advance(&mut self, until: Until<R::Position>) -> Result<()> {
        let (found, expanded) = (self.parents.len(), self.expanded);
        let result = self.expand(until);
        self.rules.rest();
        result.inspect_err(|_| {
            self.positions.truncate(found);
            self.parents.truncate(found);
            self.expanded = expanded;
        })
    }

    fn expand(&mut self, until: Until<R::Position>) -> Result<()> {
        let mut expansion = Expansion::default();
        while !self.is_complete() {
            match until {
                Until::Finds(goal) if self.find(goal).is_some() => break,
                Until::Exceeds(count) if self.parents.len() > count => break,
                _ => self.rules.expand_first(
                    &self.found()[self.expanded..],
                    self.view,
                    &mut expansion,
                )?,
            }
            for next in expansion.next.drain(..).flatten() {
                if self.positions.add(&*self.rules, next)? as usize == self.parents.len() {
                    self.parents.push(self.expanded as Id);
                }
            }
            self.expanded += 1;
        }
        Ok(())
    }

    /// Keeps a complete search in the cache, with the steps that it took.
    pub fn store(&self, cache: &Cache, key: Key, steps: i64) {
        if self.is_complete() {
            stored::store(cache, key, steps, self.found(), &self.parents);
        }
    }

    /// Completes the search from the cache, which is trusted, and gives the steps that it took.
    pub fn load(&mut self, cache: &Cache, key: Key) -> Result<Option<i64>> {
        let found = self.parents.len();
        let loaded = stored::load(cache, key, &*self.rules, &mut self.positions, 0);
        if let Ok(Some((parents, _))) = &loaded {
            self.parents.clone_from(parents);
            self.expanded = parents.len();
        } else {
            self.positions.truncate(found);
        }
        Ok(loaded?.map(|(_, steps)| steps))
    }
}
