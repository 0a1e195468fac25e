//! Searches for a certificate that a number is prime, for the kernel to check.

use dashu_base::{BitTest, SquareRoot};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::factor::{self, Effort, may_be_prime, pay};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::Failure;
use crate::kernel::prime::{self, Certificate, MOST_TRIALS};

/// How hard n − 1 and n + 1 are factored, in each attempt.
const EFFORTS: [Effort; 4] =
    [Effort::Trial, Effort::Curves(0), Effort::Curves(12), Effort::Curves(80)];
/// At least half of all bases suit a prime, though the smallest need not.
const BASES: u64 = 2000;

pub fn is_prime(n: &UBig) -> Result<bool> {
    if may_be_prime(n)? { confirm(n).map(|()| true) } else { Ok(false) }
}

/// Fails unless the kernel finds that `n` is prime.
pub fn confirm(n: &UBig) -> Result<()> {
    for effort in EFFORTS {
        if let Some(certificate) = search(n, effort)? {
            return Ok(prime::check(&certificate).map(drop).map_err(Failure::Refused)?);
        }
    }
    let message = format!("a number of {} bits seems prime, but no proof was found", n.bit_len());
    Err(Fault::unknown(message).note("a proof needs enough factors of n - 1 and n + 1"))
}

/// The kernel's work repeats the search's, so the search pays for both.
pub fn search(n: &UBig, effort: Effort) -> Result<Option<Certificate>> {
    meter::check_stack()?;
    let mut found = Certificate { n: n.clone(), below: Vec::new(), above: Vec::new(), radicand: 0 };
    if n.bit_len() <= 64 || prime::decide(n).is_some() {
        return Ok(Some(found));
    }
    let mut factors = Vec::new();
    for neighbour in [n - 1u8, n + 1u8] {
        let primes = factor::split(neighbour.clone(), effort)?;
        let is_above = neighbour > *n;
        factors.extend(primes.into_iter().map(|(q, count)| (q.pow(count), q, is_above)));
    }
    factors.sort();
    while !is_enough(&found) {
        let Some((_, q, is_above)) = factors.pop() else { return Ok(None) };
        let Some(factor) = search(&q, effort)? else { continue };
        if is_above { &mut found.above } else { &mut found.below }.push((factor, 0));
    }
    pay(n, 2 * usize::try_from(n.sqrt() / prime::modulus(&found)).unwrap_or(usize::MAX / 2))?;
    with_bases(found)
}

fn is_enough(certificate: &Certificate) -> bool {
    prime::modulus(certificate) * MOST_TRIALS > certificate.n.sqrt()
}

fn with_bases(mut found: Certificate) -> Result<Option<Certificate>> {
    let n = &found.n;
    let first = |suits: &dyn Fn(u64) -> bool| -> Result<Option<u64>> {
        for base in 2..BASES {
            pay(n, 8 * n.bit_len())?;
            if suits(base) {
                return Ok(Some(base));
            }
        }
        Ok(None)
    };
    let ring = ConstDivisor::new(n.clone());
    let is_no_square = |d: u64| !ring.reduce(d).pow(&(n >> 1)).residue().is_one();
    let Some(radicand) = first(&is_no_square)? else { return Ok(None) };
    for (q, base) in &mut found.below {
        let Some(a) = first(&|a| prime::holds_below(n, &q.n, a))? else { return Ok(None) };
        *base = a;
    }
    for (q, base) in &mut found.above {
        let Some(t) = first(&|t| prime::holds_above(n, &q.n, t, radicand))? else {
            return Ok(None);
        };
        *base = t;
    }
    Ok(Some(Certificate { radicand, ..found }))
}
