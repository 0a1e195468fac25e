//! What each relation means, digit by digit.

use std::cmp::Ordering;

use super::walk::{Definition, Walk};
use super::{Refusal, require};
use crate::logic::automatic::{Automaton, BitOp, Machine, Numeration, Relation};

const WRONG_DIGITS: &str = "a relation is used with digits that cannot express it";

/// `arguments[track]` says which argument of the relation lies on that track.
pub fn check(
    relation: &Relation,
    arguments: &[usize],
    witness: &Automaton,
    walk: &mut Walk,
) -> Result<(), Refusal> {
    let (numeration, tracks, all) = (walk.numeration, arguments.len(), u32::MAX);
    match relation {
        Relation::Linear { coefficients, low, high } => {
            let weights = arguments.iter().map(|&i| (coefficients[i], coefficients[i])).collect();
            let linear = Linear::new(numeration, weights, *low, *high);
            walk.compare(&linear, Sum::Open(0, 0), witness, tracks, all)
        }
        Relation::Constant(constant) | Relation::Above(constant) => {
            walk.spend_on(constant)?;
            let wanted =
                if let Relation::Above(_) = relation { Ordering::Greater } else { Ordering::Equal };
            let against = Against { digits: numeration.digits(constant), wanted };
            walk.compare(&against, (0, Ordering::Equal), witness, tracks, all)
        }
        Relation::Golden => {
            require(numeration == Numeration::Zeckendorf, WRONG_DIGITS)?;
            let weights = arguments.iter().map(|&i| [(-2, -1), (1, 1)][i]).collect();
            let difference = Linear::new(numeration, weights, Some(-1), 0);
            let golden = Golden { difference, x_track: usize::from(arguments[0] != 0) };
            walk.compare(&golden, (Sum::Open(0, 0), None), witness, tracks, all)
        }
        Relation::Bits(op) => {
            require(numeration == Numeration::Base(2), WRONG_DIGITS)?;
            walk.compare(&Bits { op: *op, arguments }, [false; 3], witness, tracks, all)
        }
        Relation::Digits(machine) => {
            require(numeration == Numeration::Base(machine.base), WRONG_DIGITS)?;
            walk.compare(machine, 0, witness, tracks, all)
        }
        Relation::Power(k) => {
            let period = numeration.exponent_of(*k).ok_or_else(|| Refusal(WRONG_DIGITS.into()))?;
            walk.compare(&Power { period }, None, witness, tracks, all)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// The sum if the numbers ended here. In Zeckendorf digits, also the sum with every digit one
    /// place lower, since a place is worth the two below it.
    Open(i64, i64),
    /// Whatever follows, the sum is at most `high`, and there is no `low`.
    Settled,
}

struct Linear {
    numeration: Numeration,
    /// What a last digit of 1 on each track adds to the two sums.
    weights: Vec<(i64, i64)>,
    /// The totals of the positive and of the negative coefficients, without sign.
    rise: i64,
    fall: i64,
    low: Option<i64>,
    high: i64,
}

impl Linear {
    fn new(numeration: Numeration, weights: Vec<(i64, i64)>, low: Option<i64>, high: i64) -> Self {
        let rise = weights.iter().map(|(weight, _)| *weight.max(&0)).sum();
        let fall = weights.iter().map(|(weight, _)| -weight.min(&0)).sum();
        Self { numeration, weights, rise, fall, low, high }
    }

    /// A value that the sum can never go below, if one is evident.
    ///
    /// Let P(j) be the worth of place j. Then j more digits spell less than P(j) on each track, so
    /// the sum ends at `fall` + g(j) or more, where g(j) is the present sum moved up j places, less
    /// `fall`·P(j). Now g obeys the recurrence of the places, so if it starts without a negative
    /// term, it never drops below its first terms.
    fn never_below(&self, sum: i64, lower: i64, fall: i64) -> Option<i64> {
        let least = match self.numeration {
            Numeration::Base(_) => sum - fall,
            Numeration::Zeckendorf => (sum - fall).min(sum + lower - 2 * fall),
        };
        (least >= 0).then_some(least + fall)
    }
}

impl Definition for Linear {
    type Memory = Sum;

    fn read(&self, memory: &Sum, track: usize, digit: usize) -> Option<Sum> {
        let Sum::Open(sum, lower) = *memory else { return Some(Sum::Settled) };
        let (weight, lower_weight) = self.weights[track];
        let (added, lower_added) = (weight * digit as i64, lower_weight * digit as i64);
        let (sum, lower) = match (self.numeration, track) {
            (Numeration::Base(base), 0) => (sum * base as i64 + added, 0),
            (Numeration::Base(_), _) => (sum + added, 0),
            (Numeration::Zeckendorf, 0) => (sum + lower + added, sum + lower_added),
            (Numeration::Zeckendorf, _) => (sum + added, lower + lower_added),
        };
        if track + 1 < self.weights.len() {
            return Some(Sum::Open(sum, lower));
        }
        let least = self.never_below(sum, lower, self.fall);
        let most = self.never_below(-sum, -lower, self.rise).map(|negated| -negated);
        match (least, most, self.low) {
            (Some(least), _, _) if least > self.high => None,
            (_, Some(most), Some(low)) if most < low => None,
            (_, Some(most), None) if most <= self.high => Some(Sum::Settled),
            _ => Some(Sum::Open(sum, lower)),
        }
    }

    fn accepts(&self, memory: &Sum) -> bool {
        let Sum::Open(sum, _) = *memory else { return true };
        self.low.is_none_or(|low| low <= sum) && sum <= self.high
    }
}

/// Compares a number with a constant: by length, and then by the first digit that differs.
struct Against {
    digits: Vec<u8>,
    wanted: Ordering,
}

impl Definition for Against {
    /// How many digits have been read after the leading zeros, up to one more than the constant
    /// has, and how they compare with as many of its own.
    type Memory = (usize, Ordering);

    fn read(&self, &(count, order): &Self::Memory, _: usize, digit: usize) -> Option<Self::Memory> {
        Some(match self.digits.get(count) {
            _ if count == 0 && digit == 0 => (0, Ordering::Equal),
            Some(&own) => (count + 1, order.then(digit.cmp(&own.into()))),
            None => (self.digits.len() + 1, Ordering::Greater),
        })
    }

    fn accepts(&self, &(count, order): &Self::Memory) -> bool {
        count.cmp(&self.digits.len()).then(order) == self.wanted
    }
}

/// Let s be x with its digits moved up one place. By Binet's formula, s − x·φ is the sum of
/// (−1/φ)^(j+2) over the places j of the ones in x. That is less than 1 in size and has the sign
/// of its largest term. So floor(x·φ) is s − 1 if the last one is in an even place, and else s.
struct Golden {
    /// y − s. A digit is worth at most twice as much in s as in x, as `never_below` needs.
    difference: Linear,
    x_track: usize,
}

impl Definition for Golden {
    /// The difference, and whether the last one of x, if it has any, is in an even place.
    type Memory = (Sum, Option<bool>);

    fn read(&self, (sum, even): &Self::Memory, track: usize, digit: usize) -> Option<Self::Memory> {
        let even = match (track == self.x_track, digit) {
            (false, _) => *even,
            (true, 0) => even.map(|even| !even),
            (true, _) => Some(true),
        };
        Some((self.difference.read(sum, track, digit)?, even))
    }

    fn accepts(&self, (sum, even): &Self::Memory) -> bool {
        matches!(sum, Sum::Open(sum, _) if *sum == -i64::from(*even == Some(true)))
    }
}

struct Bits<'a> {
    op: BitOp,
    arguments: &'a [usize],
}

impl Definition for Bits<'_> {
    /// The present column, by argument.
    type Memory = [bool; 3];

    fn read(&self, column: &[bool; 3], track: usize, digit: usize) -> Option<[bool; 3]> {
        let mut column = *column;
        column[self.arguments[track]] = digit == 1;
        let [x, y, z] = column;
        let expected = match self.op {
            BitOp::And => x & y,
            BitOp::Or => x | y,
            BitOp::Xor => x ^ y,
        };
        if track < 2 { Some(column) } else { (z == expected).then_some([false; 3]) }
    }

    fn accepts(&self, _: &[bool; 3]) -> bool {
        true
    }
}

/// A one, followed by a multiple of `period` zeros.
struct Power {
    period: u32,
}

impl Definition for Power {
    /// The zeros after the one, modulo the period.
    type Memory = Option<u32>;

    fn read(&self, zeros: &Option<u32>, _: usize, digit: usize) -> Option<Option<u32>> {
        match (zeros, digit) {
            (_, 0) => Some(zeros.map(|zeros| (zeros + 1) % self.period)),
            (None, 1) => Some(Some(0)),
            _ => None,
        }
    }

    fn accepts(&self, zeros: &Option<u32>) -> bool {
        *zeros == Some(0)
    }
}

impl Definition for Machine {
    type Memory = usize;

    fn read(&self, state: &usize, _: usize, digit: usize) -> Option<usize> {
        Some(self.next(*state, digit))
    }

    fn accepts(&self, state: &usize) -> bool {
        self.accepting[*state]
    }
}
