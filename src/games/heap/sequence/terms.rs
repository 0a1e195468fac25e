//! The storage of a long sequence, and views of it that copy nothing.

use std::rc::Rc;
use std::sync::Arc;

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::heap::Columns;

/// Terms lie strictly within this of zero, so the difference of two never overflows.
const TERM_LIMIT: i128 = 1 << 62;

/// What is known of the terms that come after the listed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// There are none.
    Nothing,
    AtLeast(i64),
    Unknown,
}

enum Terms {
    Table(Arc<Columns>),
    Pairs(Vec<[i64; 2]>),
    Numbers(Vec<i64>),
}

struct Store {
    terms: Terms,
    len: usize,
    /// The first members never fall.
    is_sorted: bool,
    /// No second member is less than its first.
    is_upper: bool,
    /// Speaks of the first members.
    rest: Rest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Both,
    First,
    Second,
}

/// Numbers or pairs, taken at even steps from a store. A number is stored as a first member.
#[derive(Clone)]
pub struct Sequence {
    store: Rc<Store>,
    part: Part,
    start: usize,
    step: isize,
    len: usize,
}

pub fn term(value: i128) -> Result<i64> {
    if value.unsigned_abs() < TERM_LIMIT as u128 { Ok(value as i64) } else { Err(too_large()) }
}

pub fn too_large() -> Fault {
    Fault::new("a sequence holds only integers below 2**62 in size")
        .help("use a list for larger ones")
}

/// Appends to a list that is still growing, within the page's memory.
#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    if list.len() == list.capacity() {
        meter::allocate(list.len(), size_of::<T>())?;
    }
    list.push(item);
    Ok(())
}

impl Sequence {
    /// The first `len` pairs of a game.
    pub fn of_table(columns: Arc<Columns>, len: usize) -> Self {
        let rest = Rest::AtLeast(columns.floor_after(len) as i64);
        let store =
            Store { terms: Terms::Table(columns), len, is_sorted: true, is_upper: true, rest };
        Self::whole(store, Part::Both)
    }

    pub fn of_pairs(pairs: Vec<[i64; 2]>, rest: Rest) -> Self {
        let (len, is_sorted) = (pairs.len(), pairs.is_sorted_by_key(|pair| pair[0]));
        let is_upper = pairs.iter().all(|[a, b]| a <= b);
        Self::whole(
            Store { terms: Terms::Pairs(pairs), len, is_sorted, is_upper, rest },
            Part::Both,
        )
    }

    pub fn of_numbers(numbers: Vec<i64>, rest: Rest) -> Self {
        let (len, is_sorted) = (numbers.len(), numbers.is_sorted());
        let store = Store { terms: Terms::Numbers(numbers), len, is_sorted, is_upper: false, rest };
        Self::whole(store, Part::First)
    }

    fn whole(store: Store, part: Part) -> Self {
        Self { part, start: 0, step: 1, len: store.len, store: Rc::new(store) }
    }

    pub fn count(&self) -> usize {
        self.len
    }

    pub fn is_of_pairs(&self) -> bool {
        self.part == Part::Both
    }

    #[inline]
    fn stored(&self, index: usize) -> [i64; 2] {
        match &self.store.terms {
            Terms::Table(columns) => columns.pairs()[index].map(i64::from),
            Terms::Pairs(pairs) => pairs[index],
            Terms::Numbers(numbers) => [numbers[index], 0],
        }
    }

    #[inline]
    pub fn pair(&self, index: usize) -> [i64; 2] {
        self.stored(self.start.wrapping_add_signed(index as isize * self.step))
    }

    #[inline]
    pub fn number(&self, index: usize) -> i64 {
        self.pair(index)[usize::from(self.part == Part::Second)]
    }

    /// One pass over the pairs, paid for in advance.
    pub fn pairs(&self) -> Result<impl Iterator<Item = [i64; 2]> + Clone> {
        meter::spend(self.len)?;
        Ok((0..self.len).map(|index| self.pair(index)))
    }

    /// One pass over the numbers, paid for in advance.
    pub fn numbers(&self) -> Result<impl Iterator<Item = i64> + Clone> {
        meter::spend(self.len)?;
        Ok((0..self.len).map(|index| self.number(index)))
    }

    pub fn column(&self, part: Part) -> Self {
        Self { part, ..self.clone() }
    }

    /// `len` terms from index `start`, which must all be within this sequence.
    pub fn every(&self, start: usize, step: isize, len: usize) -> Self {
        // A step that is never taken may be huge, and must not be multiplied further.
        let step = if len > 1 { step } else { step.clamp(-1, 2) };
        Self {
            start: self.start.wrapping_add_signed((start as isize).wrapping_mul(self.step)),
            step: self.step.saturating_mul(step),
            len,
            ..self.clone()
        }
    }

    /// Whether the numbers are known never to fall, without a look at them.
    pub fn is_sorted(&self) -> bool {
        self.store.is_sorted && self.part != Part::Second && self.step > 0
    }

    /// In a sorted sequence, the index of the first number or first member that is `n` or more.
    pub fn first_at_least(&self, n: i64) -> Result<usize> {
        meter::spend(30)?;
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.number(middle) < n { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }

    /// The indices of a pair, or of the number `wanted[0]`.
    pub fn positions(&self, wanted: [i64; 2]) -> Result<impl Iterator<Item = usize>> {
        let near = match self.is_sorted() {
            true => {
                self.first_at_least(wanted[0])?..self.first_at_least(wanted[0].saturating_add(1))?
            }
            false => 0..self.len,
        };
        meter::spend(near.len())?;
        Ok(near.filter(move |&index| match self.part {
            Part::Both => self.pair(index) == wanted,
            _ => self.number(index) == wanted[0],
        }))
    }

    /// For pairs, it speaks of the first members. A slice is the start of all that follows it.
    pub fn rest(&self) -> Rest {
        let Store { len, is_sorted, is_upper, rest, .. } = *self.store;
        let end = self.start.saturating_add(self.len);
        match rest {
            Rest::Nothing => rest,
            _ if self.step != 1 || (self.part == Part::Second && !is_upper) => Rest::Unknown,
            Rest::AtLeast(_) if end >= len => rest,
            Rest::AtLeast(_) if is_sorted => Rest::AtLeast(self.stored(end)[0]),
            _ => Rest::Unknown,
        }
    }

    /// The rest of a sequence that is worked out term by term from this one.
    pub fn derived_rest(&self) -> Rest {
        if self.rest() == Rest::Nothing { Rest::Nothing } else { Rest::Unknown }
    }
}
