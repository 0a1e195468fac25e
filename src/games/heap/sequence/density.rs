//! Counts of the terms below `n`, and the density: that count divided by `n`.
//!
//! These speak of the whole sequence, so they refuse an `n` that an unlisted term might lie below.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::bound::{Bound, Fraction};
use super::terms::{Rest, Sequence, push};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;

impl Sequence {
    fn require_known_below(&self, n: i64) -> Result<()> {
        match self.rest() {
            Rest::Nothing => Ok(()),
            Rest::AtLeast(least) if n <= least => Ok(()),
            Rest::AtLeast(least) => Err(Fault::new(format!(
                "these {} terms settle the count below n only up to n = {least}, not at {n}",
                self.count()
            ))
            .help(
                "compute more terms, or if there are no more, use `sequence(terms, complete=True)`",
            )),
            Rest::Unknown => Err(Fault::new(format!(
                "a later term of this sequence might lie below {n}, so the count is not settled"
            ))
            .help("to count only the terms at hand, use `sequence(terms, complete=True)`")),
        }
    }

    pub fn count_below(&self, n: i64) -> Result<usize> {
        self.require_known_below(n)?;
        if !self.is_sorted() {
            return Ok(self.numbers()?.filter(|&term| term < n).count());
        }
        self.first_at_least(n)
    }

    /// Splits `range` into stretches `first..=last` of one count, and visits each in order.
    fn for_each_stretch(
        &self,
        range: RangeInclusive<i64>,
        mut visit: impl FnMut(i64, i64, i64) -> Result<()>,
    ) -> Result<()> {
        let (mut first, last) = range.into_inner();
        if first < 1 || last < first {
            bail!("a density needs a range with 1 <= first <= last, not {first} to {last}");
        }
        self.require_known_below(last)?;
        let sorted = if self.is_sorted() {
            self.clone()
        } else {
            meter::allocate(self.count(), size_of::<i64>())?;
            meter::spend(10 * self.count())?;
            let mut terms: Vec<i64> = self.numbers()?.filter(|&term| term < last).collect();
            terms.sort_unstable();
            Self::of_numbers(terms, Rest::Nothing)
        };
        let (before, within) = (sorted.count_below(first)?, sorted.count_below(last)?);
        meter::spend(2 * (within - before))?;
        for count in before..within {
            let term = sorted.number(count);
            if first <= term {
                visit(count as i64, first, term)?;
                first = term + 1;
            }
        }
        visit(within as i64, first, last)
    }

    /// The least density in `range` if `side` is `Less`, or the greatest if it is `Greater`.
    pub fn extreme_density(&self, range: RangeInclusive<i64>, side: Ordering) -> Result<Fraction> {
        let mut best = Fraction(if side.is_lt() { i64::MAX } else { 0 }, 1);
        self.for_each_stretch(range, |count, first, last| {
            let density = Fraction(count, if side.is_lt() { last } else { first });
            if density.compare(best) == side {
                best = density;
            }
            Ok(())
        })?;
        Ok(best)
    }

    /// Every `n` in `range` whose density lies strictly on `side` of `bound`.
    pub fn density_beyond(
        &self,
        bound: &Bound,
        range: RangeInclusive<i64>,
        side: Ordering,
    ) -> Result<Self> {
        let mut found = Vec::new();
        self.for_each_stretch(range, |count, first, last| {
            // The density falls along a stretch, so one end speaks for all of it.
            let likeliest = if side.is_lt() { last } else { first };
            if bound.place(Fraction(count, likeliest))? == side {
                meter::spend(2 * (last - first) as usize)?;
                for n in first..=last {
                    if bound.place(Fraction(count, n))? == side {
                        push(&mut found, n)?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self::of_numbers(found, Rest::Nothing))
    }
}
