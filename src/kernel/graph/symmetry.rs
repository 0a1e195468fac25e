//! Checks that `canonical=` may stand in for the game itself.
//!
//! Write c for the map. For every position p that real moves reach from the one asked about,
//! p and c(p) must have the same outcome, and their moves must lead to the same set of classes.
//! Pairing p with c(p) is then a bisimulation between the game and its quotient: any play in
//! one can be copied move for move in the other. So values, distances, Grundy values and loops
//! agree, and the quotient reaches just the classes of the positions that the game reaches.
//!
//! Nothing less will do. The rules are a black box, so a position that is never looked at could
//! have any moves at all, even if it lies many moves away from every representative.

use std::hash::Hash;

use super::{Ending, Expansion, Id, Positions, Rules, View};
use crate::base::fault::{Fault, Result};

/// All that matters about a position: its outcome, and the sorted classes that it moves to.
#[derive(Clone, PartialEq)]
struct Conduct {
    outcome: Option<Ending>,
    classes: Vec<Id>,
}

/// The real positions at which `canonical=` has been checked. No move leads out of them.
pub struct Symmetry<P> {
    real: Positions<P>,
    /// The class of each real position.
    class_of: Vec<Id>,
    classes: Positions<P>,
    /// The conduct of each class's representative, once it has been needed.
    models: Vec<Option<Conduct>>,
}

impl<P> Default for Symmetry<P> {
    fn default() -> Self {
        let (real, classes) = Default::default();
        Self { real, class_of: Vec::new(), classes, models: Vec::new() }
    }
}

impl<P: Clone + Eq + Hash> Symmetry<P> {
    /// Checks every position that can be reached from `start` and has not been checked before.
    pub fn certify(&mut self, rules: &impl Rules<Position = P>, start: &P) -> Result<()> {
        let result = self.walk(rules, start);
        rules.rest();
        result.inspect_err(|_| *self = Self::default())
    }

    fn walk(&mut self, rules: &impl Rules<Position = P>, start: &P) -> Result<()> {
        let mut next = self.class_of.len();
        self.visit(rules, start.clone())?;
        while let Some(position) = self.real.list().get(next).cloned() {
            let mut expansion = Expansion::default();
            rules.expand_first(&self.real.list()[next..], View::Positions, &mut expansion)?;
            let conduct = Self::conduct(expansion, |after| self.visit(rules, after))?;
            let class = self.class_of[next] as usize;
            let representative = self.classes.list()[class].clone();
            if position != representative {
                let model = self.model(rules, class)?;
                if conduct != model {
                    return Err(self.mismatch(
                        rules,
                        [&position, &representative],
                        [conduct, model],
                    ));
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// Queues a real position, if it is new, and gives its class.
    fn visit(&mut self, rules: &impl Rules<Position = P>, position: P) -> Result<Id> {
        let id = self.real.add(rules, position)? as usize;
        if id == self.class_of.len() {
            let class = rules.class(&self.real.list()[id])?;
            self.class_of.push(self.classes.add(rules, class)?);
        }
        Ok(self.class_of[id])
    }

    fn model(&mut self, rules: &impl Rules<Position = P>, class: usize) -> Result<Conduct> {
        self.models.resize(self.classes.list().len(), None);
        if let Some(model) = &self.models[class] {
            return Ok(model.clone());
        }
        let mut expansion = Expansion::default();
        rules.expand(&self.classes.list()[class], View::Classes, &mut expansion)?;
        let model = Self::conduct(expansion, |after| self.classes.add(rules, after))?;
        Ok(self.models[class].insert(model).clone())
    }

    fn conduct(expansion: Expansion<P>, class_of: impl FnMut(P) -> Result<Id>) -> Result<Conduct> {
        let Expansion { outcome, next } = expansion;
        let mut classes = next.into_iter().flatten().map(class_of).collect::<Result<Vec<_>>>()?;
        classes.sort_unstable();
        classes.dedup();
        Ok(Conduct { outcome, classes })
    }

    #[cold]
    fn mismatch(
        &self,
        rules: &impl Rules<Position = P>,
        pair: [&P; 2],
        conducts: [Conduct; 2],
    ) -> Fault {
        let names = pair.map(|position| rules.show(position));
        let only_from = |side: usize| {
            let others = &conducts[1 - side].classes;
            let class = conducts[side].classes.iter().find(|c| others.binary_search(c).is_err())?;
            let class = rules.show(&self.classes.list()[*class as usize]);
            Some(format!("only {} has a move to the class of {class}", names[side]))
        };
        let difference = match only_from(0).or_else(|| only_from(1)) {
            Some(difference) if conducts[0].outcome == conducts[1].outcome => difference,
            _ => "their outcomes differ".to_owned(),
        };
        let [position, representative] = &names;
        Fault::new(format!(
            "`canonical` is no symmetry of this game: it sends {position} to {representative}, \
             but {difference}"
        ))
        .help("it may only merge positions with the same outcome and moves to the same classes")
    }
}
