//! Numbers that are known only as a recipe, worked out to more digits on demand.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::interval::Interval;
use super::{Number, pay_for_product, pay_for_sum};
use crate::base::fault::{Fault, Result};
use crate::base::meter;

const FIRST_BITS: usize = 64;
/// About 4,900 decimal places.
const LAST_BITS: usize = 1 << 14;

#[derive(Clone, Debug)]
pub struct Real(Rc<Node>);

#[derive(Debug)]
struct Node {
    operation: Operation,
    finest: RefCell<Option<Interval>>,
}

/// Whoever builds one has settled that its operands are in its domain.
#[derive(Debug)]
pub enum Operation {
    Pi,
    Add(Number, Number),
    Sub(Number, Number),
    Mul(Number, Number),
    Div(Number, Number),
    Abs(Number),
    Root(Number, usize),
    Exp(Number),
    Log(Number),
}

impl Drop for Node {
    fn drop(&mut self) {
        meter::release(std::mem::replace(&mut self.operation, Operation::Pi));
    }
}

impl Real {
    fn new(operation: Operation) -> Self {
        Self(Rc::new(Node { operation, finest: RefCell::new(None) }))
    }

    pub(super) fn pi() -> Self {
        Self::new(Operation::Pi)
    }

    pub(super) fn e() -> Self {
        Self::new(Operation::Exp(1.into()))
    }

    pub(super) fn of(operation: Operation) -> Result<Number> {
        meter::allocate(1, size_of::<Node>())?;
        Ok(Number::Real(Self::new(operation)))
    }

    pub(super) fn is_e(&self) -> bool {
        matches!(&self.0.operation, Operation::Exp(Number::Int(power)) if power.is_one())
    }

    /// Never equal: intervals cannot show that.
    pub(super) fn sign(&self) -> Result<Ordering> {
        self.settle("how these numbers compare", |interval| {
            let positive = (interval.low > IBig::ZERO).then_some(Ordering::Greater);
            positive.or((interval.high < IBig::ZERO).then_some(Ordering::Less))
        })
    }

    pub(super) fn floor(&self) -> Result<IBig> {
        self.settle("which way this number rounds", |Interval { low, high, bits }| {
            Some(low >> bits).filter(|floor| *floor == high >> bits)
        })
    }

    fn settle<T>(&self, question: &str, answer: impl Fn(Interval) -> Option<T>) -> Result<T> {
        let mut bits = FIRST_BITS;
        while bits <= LAST_BITS {
            if let Some(answer) = self.enclose(bits)?.and_then(&answer) {
                return Ok(answer);
            }
            bits *= 2;
        }
        Err(Fault::unknown(format!("intervals of {LAST_BITS} bits cannot settle {question}"))
            .help("intervals can show that two numbers differ, but never that they are equal"))
    }

    /// `None` if this many bits cannot keep an operand away from a pole.
    fn enclose(&self, bits: usize) -> Result<Option<Interval>> {
        if let Some(finest) = self.0.finest.borrow().as_ref().filter(|finest| finest.bits >= bits) {
            pay_for_sum(finest.bits)?;
            return Ok(Some(finest.clone().coarsen(bits)));
        }
        meter::check_stack()?;
        let interval = self.0.operation.enclose(bits)?;
        if interval.is_some() {
            self.0.finest.replace(interval.clone());
        }
        Ok(interval)
    }
}

impl Operation {
    fn enclose(&self, bits: usize) -> Result<Option<Interval>> {
        let both = |a, b| -> Result<_> { Ok(enclose(a, bits)?.zip(enclose(b, bits)?)) };
        Ok(match self {
            Self::Pi => Some(Interval::pi(bits)?),
            Self::Add(a, b) => both(a, b)?.map(|(a, b)| a.add(&b)),
            Self::Sub(a, b) => both(a, b)?.map(|(a, b)| a.add(&b.neg())),
            Self::Mul(a, b) => both(a, b)?.map(|(a, b)| a.mul(&b)).transpose()?,
            Self::Div(a, b) => {
                both(a, b)?.and_then(|(a, b)| Some(a.mul(&b.reciprocal()?))).transpose()?
            }
            Self::Abs(a) => enclose(a, bits)?.map(|a| a.abs()),
            Self::Root(a, degree) => enclose(a, bits)?.map(|a| a.root(*degree)).transpose()?,
            Self::Exp(a) => enclose(a, bits)?.map(|a| a.exp()).transpose()?,
            Self::Log(a) => enclose(a, bits)?.map(|a| a.log()).transpose()?.flatten(),
        })
    }
}

fn enclose(number: &Number, bits: usize) -> Result<Option<Interval>> {
    pay_for_product(bits, number.bits())?;
    Ok(Some(match number {
        Number::Int(whole) => Interval::ratio(whole, &IBig::ONE, bits),
        Number::Ratio(ratio) => {
            Interval::ratio(ratio.numerator(), ratio.denominator().as_ibig(), bits)
        }
        Number::Surd(surd) => {
            pay_for_product(bits, bits)?;
            let low = surd.floor_shifted(bits);
            Interval { high: &low + 1, low, bits }
        }
        Number::Real(real) => return real.enclose(bits),
    }))
}

/// A rational that agrees with `number` to some 40 bits, or is as near zero as a float can be.
pub fn approximate(number: &Number) -> Result<RBig> {
    let real = Real::new(Operation::Add(number.clone(), 0.into()));
    real.settle("the size of this number", |Interval { low, high, bits }| {
        let width = (high - &low).bit_len();
        let is_close = low.bit_len() > width + 40 || bits > width + 1100;
        is_close.then(|| RBig::from_parts(low, UBig::ONE << bits))
    })
}
