//! Checks that no assignment satisfies some clauses, from a proof in the steps of LRAT.
//!
//! Each step adds a clause, and names earlier ones. With the new clause's literals all false, each
//! named clause in turn must force one literal, until one is false. So the new clause follows from
//! them. A proof is complete once the empty clause follows.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Checked, Refusal, Stored};
use crate::base::cache::Key;

/// Literals as in DIMACS: a variable's number, negated where the variable is to be false.
pub type Clause = Box<[i32]>;

/// The clauses with this digest cannot all be satisfied.
#[derive(Debug, PartialEq)]
pub struct Refutation(pub [u8; 32]);

impl Refutation {
    pub fn of(clauses: &[Clause]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for clause in clauses {
            hasher.update(&clause.len().to_le_bytes()).update(bytemuck::cast_slice(clause));
        }
        Self(hasher.finalize().into())
    }

    pub fn key(&self) -> Key {
        Key::new("clauses/1", &self.0)
    }
}

impl Stored for Refutation {
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed(&self.0)
    }

    fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }
}

/// Takes a proof a step at a time, so that the whole of it is never held.
pub struct Checker {
    statement: Refutation,
    /// The given clauses that have no number yet.
    given: std::vec::IntoIter<Clause>,
    known: FxHashMap<i64, Clause>,
    /// For each literal, the last step that made it false.
    falsified: Vec<u64>,
    step: u64,
    is_complete: bool,
}

fn place(literal: i32) -> usize {
    2 * literal.unsigned_abs() as usize + usize::from(literal < 0)
}

impl Checker {
    pub fn new(clauses: Vec<Clause>) -> Self {
        let last = clauses.iter().flatten().map(|&literal| place(literal)).max().unwrap_or(0);
        Self {
            statement: Refutation::of(&clauses),
            given: clauses.into_iter(),
            known: FxHashMap::default(),
            falsified: vec![0; (last | 1) + 1],
            step: 0,
            is_complete: false,
        }
    }

    /// Gives the next of the given clauses a number.
    pub fn number(&mut self, id: i64) {
        self.known.extend(self.given.next().map(|clause| (id, clause)));
    }

    pub fn forget(&mut self, id: i64) {
        self.known.remove(&id);
    }

    pub fn derive(&mut self, id: i64, clause: &[i32], hints: &[i64]) -> Result<(), Refusal> {
        let refusal = |why: &str| Err(Refusal(format!("clause {id} {why}")));
        self.step += 1;
        for &literal in clause {
            match self.falsified.get_mut(place(literal)) {
                Some(step) if literal != 0 => *step = self.step,
                _ => return refusal("has an unknown variable"),
            }
        }
        for hint in hints {
            let Some(reason) = self.known.get(hint) else {
                return refusal("cites an unknown clause");
            };
            let mut open =
                reason.iter().filter(|&&literal| self.falsified[place(literal)] != self.step);
            match open.next() {
                Some(&forced) if open.all(|&other| other == forced) => {
                    self.falsified[place(-forced)] = self.step;
                }
                Some(_) => return refusal("cites a clause that forces nothing"),
                None => {
                    self.is_complete |= clause.is_empty();
                    self.known.insert(id, clause.into());
                    return Ok(());
                }
            }
        }
        refusal("does not follow from those that it cites")
    }

    pub fn finish(self) -> Result<Checked<Refutation>, Refusal> {
        match self.is_complete {
            true => Ok(Checked(self.statement)),
            false => Err(Refusal("the proof ends before the empty clause".into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Step = (Vec<i32>, Vec<i64>);

    fn accepts(clauses: &[Vec<i32>], steps: &[Step]) -> bool {
        let mut checker = Checker::new(clauses.iter().map(|clause| clause[..].into()).collect());
        let count = clauses.len() as i64;
        (1..=count).for_each(|id| checker.number(id));
        let mut numbered = steps.iter().zip(count + 1..);
        numbered.all(|((clause, hints), id)| checker.derive(id, clause, hints).is_ok())
            && checker.finish().is_ok()
    }

    #[test]
    fn a_damaged_proof_is_refused() {
        let clauses = [vec![1, 2], vec![-1, 2], vec![1, -2], vec![-1, -2]];
        let proof = |first: Step, second: Step| accepts(&clauses, &[first, second]);
        assert!(proof((vec![2], vec![1, 2]), (vec![], vec![5, 3, 4])));
        assert!(!proof((vec![2], vec![1]), (vec![], vec![5, 3, 4])));
        assert!(!proof((vec![-2], vec![1, 2]), (vec![], vec![5, 3, 4])));
        assert!(!proof((vec![2], vec![1, 2]), (vec![], vec![6, 3, 4])));
        assert!(!proof((vec![2], vec![1, 2]), (vec![], vec![3, 4])));
        assert!(!proof((vec![2, 9], vec![1, 2]), (vec![], vec![5, 3, 4])));
        assert!(!proof((vec![2], vec![1, 2]), (vec![1], vec![5, 3])));
        assert!(!accepts(&clauses[..3], &[(vec![2], vec![1, 2]), (vec![], vec![4, 3, 4])]));
    }

    #[test]
    fn no_proof_refutes_clauses_that_can_be_satisfied() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut derived = 0;
        for _ in 0..300 {
            let mut clause = |least| -> Vec<i32> {
                (0..random.usize(least..3))
                    .map(|_| [-3, -2, -1, 1, 2, 3][random.usize(..6)])
                    .collect()
            };
            // Each has a true literal when every variable is true.
            let mut clauses = Vec::from_iter((0..12).map(|_| clause(1)));
            clauses.retain(|clause| clause.iter().any(|&literal| literal > 0));
            let guesses = Vec::from_iter((0..60).map(|_| clause(0)));
            let mut checker =
                Checker::new(clauses.iter().map(|clause| clause[..].into()).collect());
            (0..12).for_each(|id| checker.number(id));
            for guess in guesses {
                let hints = [(); 3].map(|()| random.i64(0..14));
                if checker.derive(random.i64(0..14), &guess, &hints).is_ok() {
                    assert!(guess.iter().any(|&literal| literal > 0), "{guess:?} from {clauses:?}");
                    derived += 1;
                }
            }
            assert!(checker.finish().is_err());
        }
        assert!(derived > 300, "only {derived} steps were accepted");
    }
}
