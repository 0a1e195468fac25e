//! The least solution that an automaton accepts, the first track being the most significant.
//!
//! The words on one track are tried in increasing order. Each keeps only the states that no smaller
//! word has reached, so the search is polynomial where a projection could be exponential.

use dashu_int::UBig;

use super::meter::Meter;
use super::project::Mover;
use crate::kernel::Failure;
use crate::logic::automatic::{Automaton, Numeration, State};

pub fn solution(
    solutions: &Automaton,
    tracks: usize,
    numeration: Numeration,
    meter: &mut Meter,
) -> Result<Option<Vec<UBig>>, Failure> {
    let mut values = Vec::new();
    while values.len() < tracks {
        let (mover, seen) = (Mover::new(solutions), vec![0; solutions.states()]);
        let search =
            Search { automaton: solutions, tracks, mover, meter, words: vec![(0, 0)], seen };
        let Some(digits) = search.least_after(&numeration.aligned(&values))? else {
            return Ok(None);
        };
        meter.spend(digits.len().saturating_mul(digits.len() / 8))?;
        values.push(numeration.value(&digits));
    }
    Ok((tracks > 0 || solutions.accepts(solutions.start)).then_some(values))
}

/// A word, and the states that it is the least to reach.
type Group = (usize, Vec<State>);

struct Search<'a, 'm, 'c> {
    automaton: &'a Automaton,
    tracks: usize,
    mover: Mover<'a>,
    meter: &'m mut Meter<'c>,
    /// Each is an earlier word and one more digit. The first is empty.
    words: Vec<(usize, u8)>,
    /// The last round in which each state was reached.
    seen: Vec<usize>,
}

impl Search<'_, '_, '_> {
    /// The least word on the track after those with the digits `fixed`.
    fn least_after(mut self, fixed: &[Vec<u8>]) -> Result<Option<Vec<u8>>, Failure> {
        // The word may be the longest, so first come any number of columns with the others at zero.
        self.mover.start(self.tracks, u32::MAX << (fixed.len() + 1), self.meter)?;
        self.mover.set.iter().for_each(|&state| self.seen[state as usize] = 1);
        let (mut groups, mut done) = (vec![(0, self.mover.set.clone())], 0);
        while let Some(group) = groups.get(done).cloned() {
            self.extend(&group, &vec![0; fixed.len()], 1, &mut groups)?;
            done += 1;
        }
        for at in 0..fixed.first().map_or(0, Vec::len) {
            let column: Vec<_> = fixed.iter().map(|digits| digits[at]).collect();
            for group in std::mem::take(&mut groups) {
                self.extend(&group, &column, 2 + at, &mut groups)?;
            }
        }
        let accepts =
            |(_, states): &&Group| states.iter().any(|&state| self.automaton.accepts(state));
        Ok(groups.iter().find(accepts).map(|&(word, _)| self.spell(word)))
    }

    /// Adds a group for each digit that may follow, beside this `column` on the earlier tracks.
    fn extend(
        &mut self,
        (word, states): &Group,
        column: &[u8],
        round: usize,
        groups: &mut Vec<Group>,
    ) -> Result<(), Failure> {
        for digit in 0..self.automaton.radix {
            self.mover.load(states);
            column.iter().for_each(|&fixed| self.mover.read(Some(fixed.into())));
            self.mover.read(Some(digit));
            (column.len() + 1..self.tracks).for_each(|_| self.mover.read(None));
            self.mover.pay(self.meter)?;
            let is_new =
                |&state: &State| std::mem::replace(&mut self.seen[state as usize], round) != round;
            self.mover.set.retain(is_new);
            if !self.mover.set.is_empty() {
                self.meter.admit(0, self.automaton.radix, 2 * size_of_val(&self.words[..]))?;
                groups.push((self.words.len(), self.mover.set.clone()));
                self.words.push((*word, digit as u8));
            }
        }
        Ok(())
    }

    fn spell(&self, word: usize) -> Vec<u8> {
        let path = std::iter::successors(Some(word), |&word| Some(self.words[word].0));
        let mut digits: Vec<_> =
            path.take_while(|&word| word > 0).map(|w| self.words[w].1).collect();
        digits.reverse();
        digits
    }
}
