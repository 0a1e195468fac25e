use dashu_int::UBig;
use primal_sieve::Sieve;

use super::certify::search;
use super::factor::Effort;
use crate::kernel::prime::{Certificate, check, decide_word, holds_above, holds_below};

fn bare(n: UBig) -> Certificate {
    Certificate { n, below: Vec::new(), above: Vec::new(), radicand: 0 }
}

#[test]
fn the_witnesses_agree_with_the_sieve() {
    let sieve = Sieve::new(50_000);
    assert!((0..50_000).all(|n| decide_word(n as u64) == sieve.is_prime(n)));
}

#[test]
fn a_damaged_certificate_is_refused() {
    let damages: [fn(&mut Certificate); 5] = [
        |it| *it = bare(it.n.clone()),
        |it| it.below.iter_mut().chain(&mut it.above).for_each(|(_, base)| *base = 0),
        |it| it.below.push((bare(1_000_003u32.into()), 3)),
        |it| it.above.push((bare(4u8.into()), 3)),
        |it| it.n += 2u8,
    ];
    for n in [(UBig::ONE << 127) - 1u8, (UBig::from(3u8) << 189) + 1u8] {
        let sound = search(&n, Effort::Curves(0)).unwrap().unwrap();
        assert_eq!(*check(&sound).unwrap(), n);
        for damage in damages {
            let mut damaged = sound.clone();
            damage(&mut damaged);
            assert!(check(&damaged).is_err(), "{damaged:?}");
        }
    }
}

#[test]
fn the_composite_that_passes_every_fixed_witness_has_no_certificate() {
    let n = UBig::from(1_287_836_182_261u64) * UBig::from(2_575_672_364_521u64);
    assert!(check(&bare(n.clone())).is_err());
    assert!(search(&n, Effort::Curves(0)).unwrap().is_none_or(|found| check(&found).is_err()));
}

#[test]
fn what_a_base_shows_is_true_of_every_prime_factor() {
    let mut shown = 0;
    for n in (9..1500u64).step_by(2).filter(|n| !decide_word(*n)) {
        let primes = |of: u64| (2..=of).filter(move |p| of.is_multiple_of(*p) && decide_word(*p));
        let power = |q: u64, of: u64| dashu_base::Gcd::gcd(q.pow(of.ilog(q)), of);
        for base in 2..12 {
            for q in primes(n - 1).filter(|q| holds_below(&n.into(), &(*q).into(), base)) {
                assert!(primes(n).all(|p| (p - 1).is_multiple_of(power(q, n - 1))));
                shown += 1;
            }
            for q in primes(n + 1).filter(|q| holds_above(&n.into(), &(*q).into(), base, 5)) {
                let order = |p| if [1, 4].contains(&(p % 5)) { p - 1 } else { p + 1 };
                assert!(primes(n).all(|p| order(p) % power(q, n + 1) == 0));
                shown += 1;
            }
        }
    }
    assert!(shown > 10, "{shown}");
}
