//! Primes, divisors and continued fractions.

mod certify;
mod curve;
mod factor;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use primal_sieve::Sieve;

use crate::base::fault::{Fault, Raised, Result};
use crate::base::meter;
use crate::kernel::prime;
use crate::lang::syntax::BinaryOp::Mul;
use crate::lang::value::{Value, builtins};
use crate::number::{self, Number};

builtins! {
    pub static BUILTINS;

    /// Whether `n` is prime. The answer is certain, or else unknown.
    fn is_prime(n: IBig) {
        match u64::try_from(&n) {
            Ok(word) => meter::spend(10 + 2 * word.bit_len()).map(|()| prime::decide_word(word)),
            Err(_) => UBig::try_from(n).map_or(Ok(false), |n| certify::is_prime(&n)),
        }
    }

    /// The primes that are less than a bound, in order.
    fn primes(below: Number) { primes(usize::try_from(below.ceil()?.max(IBig::ZERO)).unwrap_or(usize::MAX)) }

    /// A dict from each prime factor to its exponent, smallest first.
    fn factor(n: IBig) {
        Value::dict(factors(n, "factor")?.into_iter().map(|(prime, count)| (IBig::from(prime).into(), count.into())))
    }

    /// The positive divisors, in order.
    fn divisors(n: IBig) { divisors(&factors(n, "divisors")?) }

    /// How many of the numbers from 1 to `n` share no factor with it.
    fn totient(n: IBig) {
        factors(n, "totient")?.into_iter().try_fold(Value::Int(1), |total, (prime, count)| {
            total.binary(Mul, &IBig::from(prime.pow(count - 1) * (prime - 1u8)).into())
        })
    }

    /// The terms of the simple continued fraction, or as many as are asked for.
    fn continued_fraction(x: Number, terms: Option<usize>) { continued_fraction(x, terms) }
}

fn primes(below: usize) -> Result<Value> {
    // There are fewer than 2n/log₂n primes below n.
    meter::allocate(below / below.max(4).ilog2() as usize * 2, size_of::<Value>())?;
    meter::spend(below / 8)?;
    let sieve = Sieve::new(below.max(2));
    Ok(Value::list(sieve.primes_from(0).take_while(|prime| *prime < below).map(Value::from)))
}

fn factors(n: IBig, name: &str) -> Result<BTreeMap<UBig, usize>> {
    match UBig::try_from(n.clone()) {
        Ok(whole) if !whole.is_zero() => {
            let factors = factor::split(whole, factor::Effort::Unbounded)?;
            factors.keys().try_for_each(certify::confirm).map(|()| factors)
        }
        _ => {
            let fault = Value::from(n).mismatch(&format!("what `{name}` takes"), "1 or more");
            Err(fault.raising(Raised::Value))
        }
    }
}

fn divisors(factors: &BTreeMap<UBig, usize>) -> Result<Value> {
    let count = factors.values().fold(1usize, |count, times| count.saturating_mul(times + 1));
    let bits: usize = factors.iter().map(|(prime, times)| prime.bit_len() * times).sum();
    meter::allocate(count, 64 + bits / 8)?;
    let mut divisors = vec![UBig::ONE];
    for (prime, times) in factors {
        for at in 0..divisors.len() * times {
            number::pay_for_product(divisors[at].bit_len(), prime.bit_len())?;
            divisors.push(&divisors[at] * prime);
        }
    }
    divisors.sort();
    Ok(Value::list(divisors.into_iter().map(|divisor| IBig::from(divisor).into())))
}

fn continued_fraction(mut rest: Number, count: Option<usize>) -> Result<Value> {
    if count.is_none() && rest.to_rational().is_none() {
        return Err(Fault::new("this number's continued fraction may never end")
            .help("say how many terms you want, as in `continued_fraction(x, 10)`"));
    }
    let mut terms = Vec::new();
    while Some(terms.len()) != count {
        let whole = Number::Int(rest.floor()?);
        let fraction = rest.sub(&whole)?;
        terms.push(whole.into());
        if Some(terms.len()) == count || fraction.sign()?.is_eq() {
            break;
        }
        rest = Number::from(1).div(&fraction)?;
    }
    Ok(Value::list(terms))
}
