//! Questions about the listed terms of a sequence, each answered in a pass or two.

use std::cmp::Ordering;

use super::bound::Fraction;
use super::terms::{Part, Rest, Sequence, push, term};
use crate::base::fault::{Result, bail};
use crate::base::meter;

impl Sequence {
    fn collect(&self, len: usize, values: impl Iterator<Item = i128>) -> Result<Self> {
        meter::allocate(len, size_of::<i64>())?;
        let mut numbers = Vec::with_capacity(len);
        for value in values {
            numbers.push(term(value)?);
        }
        Ok(Self::of_numbers(numbers, self.derived_rest()))
    }

    pub fn partial_sums(&self) -> Result<Self> {
        let add = |sum: &mut i128, term| {
            *sum += i128::from(term);
            Some(*sum)
        };
        self.collect(self.count(), self.numbers()?.scan(0, add))
    }

    /// Each number but the first, less the one before it.
    pub fn gaps(&self) -> Result<Self> {
        let gaps = self.numbers()?.zip(self.numbers()?.skip(1)).map(|(a, b)| i128::from(b - a));
        self.collect(self.count().saturating_sub(1), gaps)
    }

    /// `b - slope * a` for each pair.
    pub fn differences(&self, slope: i64) -> Result<Self> {
        let difference = |[a, b]: [i64; 2]| i128::from(b) - i128::from(slope) * i128::from(a);
        self.collect(self.count(), self.pairs()?.map(difference))
    }

    pub fn is_increasing(&self) -> Result<bool> {
        Ok(self.numbers()?.is_sorted_by(|a, b| a < b))
    }

    /// Every number listed: for pairs, both members.
    fn members(&self) -> Result<impl Iterator<Item = i64> + Clone> {
        let (per_term, count) = (1 + usize::from(self.is_of_pairs()), self.count());
        meter::spend(2 * per_term * count)?;
        Ok((0..per_term * count).map(move |index| match self.is_of_pairs() {
            true => self.pair(index / 2)[index % 2],
            false => self.number(index),
        }))
    }

    /// Whether no number is listed twice.
    pub fn is_distinct(&self) -> Result<bool> {
        let mut members = self.members()?;
        let widen = |(least, most): (i64, i64), number: i64| (least.min(number), most.max(number));
        let (least, most) = members.clone().fold((0, 0), widen);
        let span = (most - least) as usize + 1;
        if span / 128 <= self.count() {
            let mut seen = Marks::new(span)?;
            return Ok(members.all(|number| seen.mark((number - least) as usize)));
        }
        meter::allocate(2 * self.count(), size_of::<i64>())?;
        meter::spend(20 * self.count())?;
        let mut sorted: Vec<i64> = members.collect();
        sorted.sort_unstable();
        Ok(sorted.is_sorted_by(|a, b| a < b))
    }

    /// The least number from `start` on that is not listed.
    pub fn mex(&self, start: i64) -> Result<i64> {
        let room = 2 * self.count() + 1;
        let mut seen = Marks::new(room)?;
        for number in self.members()?.filter(|&number| (0..room as i64).contains(&(number - start)))
        {
            seen.mark((number - start) as usize);
        }
        Ok(start + seen.first_unmarked() as i64)
    }

    /// Whether the pairs use positive numbers only, none twice, and all up to the greatest `a`.
    pub fn is_complementary(&self) -> Result<bool> {
        let greatest = self.pairs()?.map(|[a, _]| a).max().unwrap_or(0);
        Ok(self.members()?.all(|number| number > 0)
            && self.is_distinct()?
            && self.mex(1)? > greatest)
    }

    /// The least `b / a` if `side` is `Less`, or the greatest if it is `Greater`.
    pub fn extreme_ratio(&self, side: Ordering) -> Result<Fraction> {
        let mut best = ratio(self.pair(0))?;
        for pair in self.pairs()? {
            if ratio(pair)?.compare(best) == side {
                best = ratio(pair)?;
            }
        }
        Ok(best)
    }

    /// The pairs whose `b / a` passes `test`.
    pub fn with_ratio(&self, test: impl Fn(Fraction) -> Result<bool>) -> Result<Self> {
        let mut found = Vec::new();
        for pair in self.pairs()? {
            if test(ratio(pair)?)? {
                push(&mut found, pair)?;
            }
        }
        // One stray pair, even if it is left out, means that nothing is known of later seconds.
        let seconds_follow = self.column(Part::Second).rest() == self.rest();
        Ok(Self::of_pairs(found, if seconds_follow { self.rest() } else { Rest::Unknown }))
    }
}

#[inline]
fn ratio([a, b]: [i64; 2]) -> Result<Fraction> {
    if a == 0 {
        bail!("the pair (0, {b}) has no ratio b / a");
    }
    Ok(Fraction(b * a.signum(), a.abs()))
}

/// A set of the numbers below a size that is fixed in advance.
struct Marks(Vec<u64>);

impl Marks {
    fn new(size: usize) -> Result<Self> {
        meter::allocate(size / 64 + 1, size_of::<u64>())?;
        Ok(Self(vec![0; size / 64 + 1]))
    }

    /// Returns whether the number is new.
    #[inline]
    fn mark(&mut self, number: usize) -> bool {
        let (word, bit) = (&mut self.0[number / 64], 1 << (number % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn first_unmarked(&self) -> usize {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        full * 64 + self.0[full].trailing_ones() as usize
    }
}
