//! Decides primality by fixed witnesses, and checks certificates for the numbers beyond them.
//!
//! Let p be a prime factor of n, and q^e the power of a prime q in n − 1. If a^(n−1) is 1 modulo n
//! and a^((n−1)/q) is not 1 modulo p, then q^e divides p − 1. The same argument holds for n + 1, with
//! t + √D for a and "rational" for 1, in a group whose order is p + 1 or p − 1 according to D alone.
//! So p is 1 or n modulo the least common multiple of all those powers, and few such p are below √n.

use dashu_base::{BitTest, Gcd, SquareRoot};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::{Checked, Refusal};

const WITNESSES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
/// The least composite that passes the first four (Pomerance, Selfridge and Wagstaff, 1980).
const FOOLS_FOUR: u64 = 3_215_031_751;
/// The least composite that passes them all (Sorenson and Webster, 2017).
const FOOLS_ALL: u128 = 3_317_044_064_679_887_385_961_981;
/// How many multiples of the modulus may lie below √n.
pub const MOST_TRIALS: u32 = 1 << 14;

#[derive(Clone, Debug)]
pub struct Certificate {
    pub n: UBig,
    /// Prime factors of n − 1, each with its a.
    pub below: Vec<(Certificate, u64)>,
    /// Prime factors of n + 1, each with its t.
    pub above: Vec<(Certificate, u64)>,
    pub radicand: u64,
}

/// Whether `n` is prime, if the fixed witnesses decide that.
pub fn decide(n: &UBig) -> Option<bool> {
    if let Ok(word) = u64::try_from(n) {
        return Some(decide_word(word));
    }
    if WITNESSES.iter().any(|base| n % *base == 0) || WITNESSES.iter().any(|a| is_witness(n, *a)) {
        return Some(false);
    }
    (*n < UBig::from(FOOLS_ALL)).then_some(true)
}

pub fn decide_word(n: u64) -> bool {
    if let Some(prime) = WITNESSES.iter().find(|prime| n.is_multiple_of(**prime)) {
        return n == *prime;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let passes = |base: &u64| {
        let twos = (n - 1).trailing_zeros();
        let odd = (n - 1) >> twos;
        let step =
            |power, bit| times(times(power, power), if odd >> bit & 1 == 1 { *base } else { 1 });
        let first = (0..=odd.ilog2()).rev().fold(1, step);
        let squares = std::iter::successors(Some(first), |power| Some(times(*power, *power)));
        first == 1 || squares.take(twos as usize).any(|power| power == n - 1)
    };
    n > 1 && WITNESSES[..if n < FOOLS_FOUR { 4 } else { 13 }].iter().all(passes)
}

/// Whether `base` shows that `n` is composite, by the test of Miller and Rabin. `n` is the larger.
pub fn is_witness(n: &UBig, base: u64) -> bool {
    let ring = ConstDivisor::new(n.clone());
    let last = n - 1u8;
    let twos = last.trailing_zeros().unwrap_or(0);
    let first = ring.reduce(base).pow(&(&last >> twos));
    let is_one = first.residue().is_one();
    let squares = std::iter::successors(Some(first), |power| Some(power.sqr()));
    !is_one && squares.take(twos).all(|power| power.residue() != last)
}

fn is_coprime(a: &UBig, n: &UBig) -> bool {
    a.gcd(n).is_one()
}

/// Whether `a` shows that the power of `q` in n − 1 divides p − 1.
pub fn holds_below(n: &UBig, q: &UBig, a: u64) -> bool {
    let ring = ConstDivisor::new(n.clone());
    let part = ring.reduce(a).pow(&((n - 1u8) / q));
    part.pow(q).residue().is_one() && is_coprime(&(part - ring.reduce(1u8)).residue(), n)
}

/// Whether `t + √radicand` shows that the power of `q` in n + 1 divides the order of p's group.
pub fn holds_above(n: &UBig, q: &UBig, t: u64, radicand: u64) -> bool {
    let ring = ConstDivisor::new(n.clone());
    let (t, d) = (ring.reduce(t), ring.reduce(radicand));
    let irrational_part = |exponent: UBig| {
        let (mut x, mut y) = (ring.reduce(1u8), ring.reduce(0u8));
        for bit in (0..exponent.bit_len()).rev() {
            (x, y) = (x.sqr() + y.sqr() * &d, (x * y).dbl());
            if exponent.bit(bit) {
                (x, y) = (&x * &t + &y * &d, x + y * &t);
            }
        }
        y.residue()
    };
    is_coprime(&((t.sqr() - &d) * &d).dbl().residue(), n)
        && is_coprime(&irrational_part((n + 1u8) / q), n)
        && irrational_part(n + 1u8).is_zero()
}

/// The least common multiple of the powers of these primes in n − 1 and n + 1.
pub fn modulus(certificate: &Certificate) -> UBig {
    let part = |whole: UBig, primes: &[(Certificate, u64)]| {
        let mut rest = whole.clone();
        primes.iter().for_each(|(prime, _)| _ = rest.remove(&prime.n));
        whole / rest
    };
    let below = part(&certificate.n - 1u8, &certificate.below);
    let above = part(&certificate.n + 1u8, &certificate.above);
    &below / (&below).gcd(&above) * above
}

/// Gives the number, which is then prime.
pub fn check(certificate: &Certificate) -> Result<Checked<UBig>, Refusal> {
    let Certificate { n, below, above, radicand } = certificate;
    let require = |holds: bool, fault: &str| match holds {
        true => Ok(()),
        false => Err(Refusal(format!("in the certificate for {n}, {fault}"))),
    };
    if let Some(is_prime) = decide(n) {
        return require(is_prime, "the number is not prime").map(|()| Checked(n.clone()));
    }
    for (factor, a) in below {
        let q = check(factor)?;
        require(((n - 1u8) % &*q).is_zero() && holds_below(n, &q, *a), "a factor of n - 1 fails")?;
    }
    for (factor, t) in above {
        let q = check(factor)?;
        let holds = ((n + 1u8) % &*q).is_zero() && holds_above(n, &q, *t, *radicand);
        require(holds, "a factor of n + 1 fails")?;
    }
    let (modulus, root) = (modulus(certificate), n.sqrt());
    require(&modulus * MOST_TRIALS > root, "too little is factored")?;
    for mut divisor in [UBig::ONE, n % &modulus] {
        while divisor <= root {
            require(divisor <= UBig::ONE || !(n % &divisor).is_zero(), "there is a divisor")?;
            divisor += &modulus;
        }
    }
    Ok(Checked(n.clone()))
}
