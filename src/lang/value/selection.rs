//! The tuples of `product`, `permutations` and `combinations`, in Python's order.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Source, Value};
use crate::base::fault::Result;
use crate::base::meter;
use crate::number::superscript;

/// How the places in the pools that one tuple draws on are related.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Free,
    Distinct,
    /// Each exceeds the one before by at least `gap`.
    Rising {
        gap: usize,
    },
}

#[derive(Clone)]
pub struct Selection {
    /// Taken in turn, and again from the first. Only [`Rule::Free`] has several.
    pools: Rc<[Vec<Value>]>,
    pub places: usize,
    pub rule: Rule,
    /// How many tuples there are, or the most that it can hold.
    pub size: u64,
    /// The places in the pools of the next tuple. With `Distinct`, the unused ones follow.
    next: Option<Vec<usize>>,
}

impl Selection {
    pub fn new(pools: Vec<Vec<Value>>, places: usize, rule: Rule) -> Result<Self> {
        let mut selection = Self { pools: pools.into(), places, rule, size: 0, next: None };
        let pool = selection.pools.first().map_or(0, Vec::len);
        let has_any = match rule {
            Rule::Free => selection.pools.iter().all(|pool| !pool.is_empty()),
            Rule::Distinct => places <= pool,
            Rule::Rising { gap } => places.saturating_sub(1) * gap < pool,
        };
        if has_any || places == 0 {
            meter::allocate(places, size_of::<usize>())?;
            selection.size = selection.count();
            selection.next = Some(match rule {
                Rule::Free => vec![0; places],
                Rule::Distinct => (0..pool).collect(),
                Rule::Rising { gap } => (0..places).map(|at| at * gap).collect(),
            });
        }
        Ok(selection)
    }

    pub fn pool(&self, place: usize) -> &[Value] {
        &self.pools[place % self.pools.len()]
    }

    /// As the number of ways to take some things from so many.
    fn binomial(&self, gap: usize) -> (usize, usize) {
        (self.pool(0).len() + self.places.saturating_sub(1) * (1 - gap), self.places)
    }

    fn count(&self) -> u64 {
        let sizes = (0..self.places).map(|at| self.pool(at).len() as u64);
        let count = match self.rule {
            Rule::Free => sizes.into_iter().try_fold(1, u64::checked_mul),
            Rule::Distinct => {
                sizes.zip(0..).map(|(size, used)| size - used).try_fold(1, u64::checked_mul)
            }
            Rule::Rising { gap } => {
                let (from, taken) = self.binomial(gap);
                (0..taken.min(from - taken)).try_fold(1u64, |ways, at| {
                    (u128::from(ways) * (from - at) as u128 / (at + 1) as u128).try_into().ok()
                })
            }
        };
        count.unwrap_or(u64::MAX)
    }

    /// Whether a search may be quicker than a list.
    pub fn is_long(&self) -> bool {
        self.size > 1 << 12
    }

    /// As `2³⁵ choices`.
    pub fn describe(&self) -> String {
        let pool = self.pool(0).len();
        match self.rule {
            Rule::Free => {
                let mut powers = BTreeMap::<usize, i64>::new();
                (0..self.places)
                    .for_each(|at| *powers.entry(self.pool(at).len()).or_default() += 1);
                let power = |(size, times)| match times {
                    1 => format!("{size}"),
                    _ => format!("{size}{}", superscript(times)),
                };
                let factors = powers.into_iter().filter(|(size, _)| *size > 1).map(power);
                format!("{} choices", Vec::from_iter(factors).join(" × "))
            }
            Rule::Distinct if self.places == pool => format!("{pool}! orders"),
            Rule::Distinct => format!("{pool}!/{}! choices", pool - self.places),
            Rule::Rising { gap } => {
                let (from, taken) = self.binomial(gap);
                format!("C({from}, {taken}) choices")
            }
        }
    }

    pub fn tuple(&self, picks: &[usize]) -> Value {
        let mut pools = self.pools.iter().cycle();
        let item = |&at: &usize| pools.next().map_or(Value::None, |pool| pool[at].clone());
        Value::tuple(picks[..self.places].iter().map(item))
    }

    /// Whether the tuple with these places has been given already.
    pub fn has_passed(&self, picks: &[usize]) -> bool {
        self.next.as_ref().is_none_or(|next| picks < &next[..self.places])
    }

    pub fn into_stream(self) -> Value {
        Value::from_source(Box::new(self))
    }

    fn advance(&mut self) -> Option<()> {
        let (picks, places, pools) = (self.next.as_mut()?, self.places, &self.pools);
        match self.rule {
            Rule::Free => {
                let at = (0..places).rfind(|&at| picks[at] + 1 < pools[at % pools.len()].len())?;
                picks[at] += 1;
                picks[at + 1..].fill(0);
            }
            Rule::Distinct => {
                // With the unused tail in falling order, the next arrangement differs in its head.
                picks[places..].reverse();
                let pivot = picks.windows(2).rposition(|pair| pair[0] < pair[1])?;
                let successor = picks.iter().rposition(|&pick| pick > picks[pivot])?;
                picks.swap(pivot, successor);
                picks[pivot + 1..].reverse();
            }
            Rule::Rising { gap } => {
                let has_room =
                    |&at: &usize| picks[at] + (places - 1 - at) * gap + 1 < pools[0].len();
                let at = (0..places).rfind(has_room)?;
                picks[at] += 1;
                (at + 1..places).for_each(|next| picks[next] = picks[next - 1] + gap);
            }
        }
        Some(())
    }
}

impl Source for Selection {
    fn next(&mut self) -> Result<Option<Value>> {
        let Some(picks) = &self.next else { return Ok(None) };
        meter::allocate(picks.len(), size_of::<Value>())?;
        let tuple = self.tuple(picks);
        if self.advance().is_none() {
            self.next = None;
        }
        Ok(Some(tuple))
    }

    fn selection(&self) -> Option<&Selection> {
        Some(self)
    }
}
