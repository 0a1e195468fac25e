//! An automaton for each relation. A linear constraint is compiled whole, not as a chain of adders.

use std::cmp::Ordering;

use super::draft::{Next, Shape, explore};
use super::meter::Meter;
use crate::kernel::Failure;
use crate::logic::automatic::{Automaton, BitOp, Numeration, Relation};

/// `arguments[track]` says which argument of the relation lies on that track.
pub fn atom(
    numeration: Numeration,
    relation: &Relation,
    arguments: &[usize],
    meter: &mut Meter,
) -> Result<Automaton, Failure> {
    let shape = Shape { numeration, tracks: arguments.len(), watched: u32::MAX };
    let unfit = || Failure::Invalid("the formula mixes two ways of writing numbers".into());
    match relation {
        Relation::Linear { coefficients, low, high } => {
            let weights: Vec<_> = arguments.iter().map(|&index| coefficients[index]).collect();
            linear(shape, &weights, low.unwrap_or(i64::MIN), *high, meter)
        }
        Relation::Constant(constant) => {
            meter.spend_on(constant)?;
            let digits = numeration.digits(constant);
            let read = |matched: usize, _, digit| match digits.get(matched) {
                Some(&wanted) if usize::from(wanted) == digit => Next::Open(matched + 1),
                _ if matched + digit == 0 => Next::Open(0),
                _ => Next::Reject,
            };
            explore(shape, meter, 0, read, |matched| matched == digits.len())
        }
        Relation::Above(bound) => {
            meter.spend_on(bound)?;
            let digits = numeration.digits(bound);
            // The state is how many more digits will pass the bound, and whether it is level so far.
            let read = |(needed, is_level): (usize, bool), _, digit: usize| {
                let own = if is_level { digits.get(digits.len() + 1 - needed) } else { None };
                let (needed, is_level) = match own.map(|&own| digit.cmp(&own.into())) {
                    _ if needed > digits.len() && digit == 0 => (needed, true),
                    Some(Ordering::Greater) => (needed - 2, false),
                    order => (needed - 1, order == Some(Ordering::Equal)),
                };
                if needed == 0 { Next::Accept } else { Next::Open((needed, is_level)) }
            };
            explore(shape, meter, (digits.len() + 1, true), read, |_| false)
        }
        Relation::Golden if numeration == Numeration::Zeckendorf => golden(shape, arguments, meter),
        Relation::Bits(op) if numeration == Numeration::Base(2) => {
            // Bit x + 2y + 4z is set if that column is right.
            let table: u8 = match op {
                BitOp::And => 0b1000_0111,
                BitOp::Or => 0b1110_0001,
                BitOp::Xor => 0b0110_1001,
            };
            let read = |column: usize, track: usize, digit: usize| match column
                | digit << arguments[track]
            {
                column if track < 2 => Next::Open(column),
                column if table >> column & 1 == 1 => Next::Open(0),
                _ => Next::Reject,
            };
            explore(shape, meter, 0, read, |_| true)
        }
        Relation::Power(k) => {
            let period = numeration.exponent_of(*k).ok_or_else(unfit)?;
            // It counts digits from the leading one, from 1 to the period and round again.
            let read = |count: u32, _, digit| match (count, digit) {
                (0, 0 | 1) => Next::Open(digit as u32),
                (_, 0) => Next::Open(count % period + 1),
                _ => Next::Reject,
            };
            explore(shape, meter, 0, read, |count| count == 1)
        }
        Relation::Digits(machine) if numeration == Numeration::Base(machine.base) => {
            let read = |state: usize, _, digit| Next::Open(machine.next(state, digit));
            explore(shape, meter, 0, read, |state| machine.accepting[state])
        }
        Relation::Golden | Relation::Bits(_) | Relation::Digits(_) => Err(unfit()),
    }
}

/// The state is the sum so far, until it has run too far from the bounds to come back.
fn linear(
    shape: Shape,
    weights: &[i64],
    low: i64,
    high: i64,
    meter: &mut Meter,
) -> Result<Automaton, Failure> {
    let up: i64 = weights.iter().filter(|&&weight| weight > 0).sum();
    let down: i64 = up - weights.iter().sum::<i64>();
    // At or past these the sum can only move further out, and has left the bounds behind.
    let ceiling = down.max(high + 1);
    let (floor, beneath) = match low {
        i64::MIN => (high.min(-up), Next::Accept),
        _ => ((low - 1).min(-up), Next::Reject),
    };
    // In Zeckendorf digits the second number is what the sum will be after a column of zeros.
    let read = |(mut sum, mut ahead): (i64, i64), track: usize, digit: usize| {
        let added = weights[track] * digit as i64;
        let (least, most) = if let Numeration::Base(base) = shape.numeration {
            sum = added + if track == 0 { sum * base as i64 } else { sum };
            (sum, sum)
        } else {
            if track == 0 {
                (sum, ahead) = (ahead, sum + ahead);
            }
            (sum, ahead) = (sum + added, ahead + 2 * added);
            (sum.min(ahead - down), sum.max(ahead + up))
        };
        match track + 1 == weights.len() {
            true if least >= ceiling => Next::Reject,
            true if most <= floor => beneath,
            _ => Next::Open((sum, ahead)),
        }
    };
    explore(shape, meter, (0, 0), read, |(sum, _)| (low..=high).contains(&sum))
}

/// floor(x·φ) is x with a zero appended, less one if x ends in a one and an even number of zeros.
fn golden(shape: Shape, arguments: &[usize], meter: &mut Meter) -> Result<Automaton, Failure> {
    /// No difference this large shrinks again.
    const FAR: i64 = 12;
    let read = |(mut gap, mut ahead, mut ending): (i64, i64, u8), track: usize, digit: usize| {
        if track == 0 {
            (gap, ahead) = (ahead, gap + ahead);
        }
        match (arguments[track], digit) {
            (0, 0) => ending = [0, 2, 1][usize::from(ending)],
            (0, _) => (gap, ahead, ending) = (gap + 2, ahead + 3, 1),
            (_, 0) => {}
            _ => (gap, ahead) = (gap - 1, ahead - 2),
        }
        if gap.abs() > FAR { Next::Reject } else { Next::Open((gap, ahead, ending)) }
    };
    explore(shape, meter, (0, 0, 0), read, |(gap, _, ending)| gap == i64::from(ending == 1))
}
