//! Word-parallel operations on sets of points.

use crate::kernel::rules::fox::{Point, each, subsets};

/// Takes a set to the union of a given set for each member, a byte at a time.
///
/// Shifts would be quicker on a narrow grid, but this serves any drawing and any symmetry.
pub struct SetMap {
    by_byte: Box<[[u64; 256]; 8]>,
    bits: usize,
}

impl SetMap {
    pub fn new(bits: usize, of_member: impl Fn(Point) -> u64) -> Self {
        let mut by_byte = Box::new([[0; 256]; 8]);
        for member in 0..bits {
            let (table, bit, image) =
                (&mut by_byte[member / 8], 1 << (member % 8), of_member(member));
            for lower in 0..bit {
                table[bit | lower] = table[lower] | image;
            }
        }
        Self { by_byte, bits }
    }

    #[inline(always)]
    pub fn of(&self, set: u64) -> u64 {
        let byte = |at: usize| self.by_byte[at][usize::from((set >> (8 * at)) as u8)];
        let mut image = byte(0) | byte(1) | byte(2);
        if self.bits > 24 {
            image |= byte(3) | byte(4);
            if self.bits > 40 {
                image |= byte(5) | byte(6) | byte(7);
            }
        }
        image
    }
}

/// Keeps the items that are paired with true, without a branch. All the items must fit the buffer.
#[inline(always)]
pub fn sift<T>(items: impl Iterator<Item = (T, bool)>, buffer: &mut [T]) -> &[T] {
    let mut kept = 0;
    for (item, keep) in items {
        buffer[kept] = item;
        kept += usize::from(keep);
    }
    &buffer[..kept]
}

/// Pascal's triangle, as `CHOOSE[n][k]`.
pub static CHOOSE: [[u64; 65]; 65] = {
    let mut choose = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        choose[n][0] = 1;
        let mut k = 1;
        while k <= n {
            choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    choose
};

/// Finds a set's place among the [`subsets`] of its size.
pub struct Ranks(Vec<u16>);

/// Sets within this many bits are ranked by one look-up, and their ranks fit 16 bits.
const DIRECT_BITS: usize = 18;

impl Ranks {
    /// For sets of at most `most` members among the lowest `bits` bits.
    pub fn new(bits: usize, most: usize) -> Self {
        let bits = bits.min(DIRECT_BITS);
        let mut ranks = vec![0; 1 << bits];
        for members in 0..=most {
            for (rank, set) in subsets(bits, members).enumerate() {
                ranks[set as usize] = rank as u16;
            }
        }
        Self(ranks)
    }

    #[inline(always)]
    pub fn of(&self, set: u64) -> usize {
        match usize::try_from(set).ok().and_then(|set| self.0.get(set)) {
            Some(&rank) => rank.into(),
            None => Self::summed(set),
        }
    }

    fn summed(set: u64) -> usize {
        each(set).zip(1..).map(|(member, place)| CHOOSE[member][place] as usize).sum()
    }
}
