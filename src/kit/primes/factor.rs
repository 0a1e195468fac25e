//! Splits a number into factors that pass for primes.

use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::curve;
use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::prime;

const TRIAL_BITS: usize = 12;
/// Steps of the walk between two greatest common divisors.
const BATCH: usize = 64;
/// A factor that a walk this long misses is found sooner by curves.
const LONGEST_WALK: usize = 1 << 12;
/// For composites that were built to pass the fixed witnesses.
const MORE_WITNESSES: [u64; 4] = [43, 1_009, 1_000_003, 1_000_000_007];

#[derive(Clone, Copy)]
pub enum Effort {
    /// Only the small factors are found.
    Trial,
    /// A factor that so many curves do not split is left out.
    Curves(usize),
    Unbounded,
}

/// Pays for `count` products modulo `n`.
pub fn pay(n: &UBig, count: usize) -> Result<()> {
    let words = n.bit_len() / 64 + 1;
    meter::spend(count.saturating_mul(6 + words * words.isqrt() * 2))
}

/// If false, `n` is certainly not prime.
pub fn may_be_prime(n: &UBig) -> Result<bool> {
    if let Ok(word) = u64::try_from(n) {
        return meter::spend(2 * word.bit_len()).map(|()| prime::decide_word(word));
    }
    pay(n, 100)?;
    if (2..1000u32).any(|divisor| n % divisor == 0) {
        return Ok(false);
    }
    for base in MORE_WITNESSES {
        pay(n, n.bit_len())?;
        if prime::is_witness(n, base) {
            return Ok(false);
        }
    }
    pay(n, 13 * n.bit_len()).map(|()| prime::decide(n) != Some(false))
}

/// `n` is positive.
pub fn split(mut n: UBig, effort: Effort) -> Result<BTreeMap<UBig, usize>> {
    let mut factors = BTreeMap::new();
    for divisor in std::iter::once(2).chain((3..1u32 << TRIAL_BITS).step_by(2)) {
        if n < UBig::from(divisor * divisor) {
            break;
        }
        meter::spend(2 + n.bit_len() / 64)?;
        if &n % divisor == 0 {
            pay(&n, 4)?;
            factors.extend(n.remove(&divisor.into()).map(|count| (divisor.into(), count)));
        }
    }
    let mut pending = Vec::from_iter((!n.is_one()).then_some((n, 1)));
    while let Some((part, count)) = pending.pop() {
        if matches!(effort, Effort::Trial) && part.bit_len() > 2 * TRIAL_BITS {
            break;
        } else if may_be_prime(&part)? {
            *factors.entry(part).or_default() += count;
        } else if let Some((root, degree)) = as_power(&part)? {
            pending.push((root, count * degree));
        } else if let Some(divisor) = find_divisor(&part, effort)? {
            pending.extend([(part / &divisor, count), (divisor, count)]);
        }
    }
    Ok(factors)
}

/// `n` has no small factor.
fn as_power(n: &UBig) -> Result<Option<(UBig, usize)>> {
    for degree in (2..=n.bit_len() / TRIAL_BITS).filter(|each| prime::decide_word(*each as u64)) {
        pay(n, 64)?;
        let root = n.nth_root(degree);
        if root.pow(degree) == *n {
            return Ok(Some((root, degree)));
        }
    }
    Ok(None)
}

fn find_divisor(n: &UBig, effort: Effort) -> Result<Option<UBig>> {
    let mut divisor = walk(n)?;
    let mut tried = 0;
    while divisor.is_none() && !matches!(effort, Effort::Curves(most) if tried >= most) {
        let bound = 420 + 100 * tried;
        pay(n, curve::PRODUCTS * bound).map_err(|fault| {
            fault.note(format!("a factor of {} bits has not been split", n.bit_len()))
        })?;
        divisor = curve::find_divisor(n, tried, bound);
        tried += 1;
    }
    Ok(divisor)
}

/// By Pollard's rho, in Brent's form: the walk x → x² + c repeats modulo a factor first.
fn walk(n: &UBig) -> Result<Option<UBig>> {
    let ring = ConstDivisor::new(n.clone());
    let mut shift = ring.reduce(1u8);
    let mut batch = BATCH;
    let mut walked = 0usize;
    let (mut anchor, mut walker) = (ring.reduce(2u8), ring.reduce(2u8));
    while walked < LONGEST_WALK {
        pay(n, 2 * batch + 16)?;
        let mut gaps = ring.reduce(1u8);
        for _ in 0..batch {
            walker = walker.sqr() + &shift;
            gaps *= &walker - &anchor;
            walked += 1;
            if walked.is_power_of_two() {
                anchor = walker.clone();
            }
        }
        let divisor = gaps.residue().gcd(n);
        if divisor == *n {
            // All the factors came at once, so take another walk, and look more often.
            shift += ring.reduce(1u8);
            batch = batch.div_ceil(2);
            walked = 0;
        } else if !divisor.is_one() {
            return Ok(Some(divisor));
        }
    }
    Ok(None)
}
