//! Lenstra's search for a factor: a point of an elliptic curve, multiplied by all small numbers,
//! vanishes modulo a prime for which the curve has a smooth order.

use dashu_base::Gcd;
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use primal_sieve::Primes;

/// The products that one curve takes, for each unit of its bound.
pub const PRODUCTS: usize = 36;
/// One prime of the order may be this many times the bound.
const REACH: usize = 50;
const STRIDE: usize = 210;

/// Its x is `x/z`.
#[derive(Clone)]
struct Point<'a> {
    x: Reduced<'a>,
    z: Reduced<'a>,
}

impl Point<'_> {
    fn plus(&self, other: &Self, difference: &Self) -> Self {
        let a = (&self.x - &self.z) * (&other.x + &other.z);
        let b = (&self.x + &self.z) * (&other.x - &other.z);
        Self { x: (&a + &b).sqr() * &difference.z, z: (a - b).sqr() * &difference.x }
    }
}

/// Montgomery's y² = x³ + Ax² + x, where (A + 2)/4 is `top/bottom`.
struct Curve<'a> {
    top: Reduced<'a>,
    bottom: Reduced<'a>,
}

impl<'a> Curve<'a> {
    fn twice(&self, point: &Point<'a>) -> Point<'a> {
        let (sum, difference) = ((&point.x + &point.z).sqr(), (&point.x - &point.z).sqr());
        let (gap, scaled) = (&sum - &difference, difference * &self.bottom);
        Point { x: sum * &scaled, z: (scaled + &gap * &self.top) * gap }
    }

    fn times(&self, point: &Point<'a>, count: usize) -> Point<'a> {
        let (mut low, mut high) = (point.clone(), self.twice(point));
        for bit in (0..count.ilog2()).rev() {
            let middle = low.plus(&high, point);
            (low, high) = match count >> bit & 1 {
                0 => (self.twice(&low), middle),
                _ => (middle, self.twice(&high)),
            };
        }
        low
    }
}

fn cube<'a>(x: &Reduced<'a>) -> Reduced<'a> {
    x.sqr() * x
}

/// Tries Suyama's curve of this number. `bound` is at least `STRIDE`.
pub fn find_divisor(n: &UBig, number: usize, bound: usize) -> Option<UBig> {
    let ring = ConstDivisor::new(n.clone());
    let sigma = ring.reduce(number + 6);
    let (u, v) = (sigma.sqr() - ring.reduce(5u8), sigma.dbl().dbl());
    let curve = Curve {
        top: cube(&(&v - &u)) * (u.clone().dbl() + &u + &v),
        bottom: cube(&u) * &v * ring.reduce(16u8),
    };
    let mut point = Point { x: cube(&u), z: cube(&v) };
    for prime in Primes::all().take_while(|prime| *prime <= bound) {
        point = curve.times(&point, prime.pow(bound.ilog(prime)));
    }
    // The last prime is a multiple of the stride, give or take an offset, and then their x agree.
    let offsets = (1..STRIDE / 2).filter(|offset| offset.gcd(STRIDE) == 1);
    let offsets = Vec::from_iter(offsets.map(|offset| curve.times(&point, offset)));
    let stride = curve.times(&point, STRIDE);
    let first = bound / STRIDE;
    let (mut here, mut next) = (curve.times(&stride, first), curve.times(&stride, first + 1));
    let mut gaps = point.z.clone();
    for _ in first..REACH * first {
        for offset in &offsets {
            gaps *= &here.x * &offset.z - &offset.x * &here.z;
        }
        let after = next.plus(&stride, &here);
        here = std::mem::replace(&mut next, after);
    }
    let divisors = [point.z, gaps].map(|multiple| multiple.residue().gcd(n));
    divisors.into_iter().find(|divisor| !divisor.is_one() && divisor != n)
}
