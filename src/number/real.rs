//! Numbers that are known only as a recipe, worked out to more digits on demand.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::interval::Interval;
use super::{Number, expansion, pay_for_product, pay_for_sum};
use crate::base::fault::{Fault, Result};
use crate::base::meter;

const FIRST_BITS: usize = 64;
/// About 4,900 decimal places.
const LAST_BITS: usize = 1 << 14;
/// Algebraic numbers get more, since enough bits always settle them.
pub const LAST_ALGEBRAIC_BITS: usize = 1 << 16;
/// An interval that is this narrow and settles nothing is probably at a tie.
const TIE_BITS: usize = 80;

#[derive(Clone, Debug)]
pub struct Real(Rc<Node>);

#[derive(Debug)]
struct Node {
    operation: Operation,
    nature: Nature,
    finest: RefCell<Option<Interval>>,
}

/// What a number is made from. Each kind allows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    Algebraic,
    /// Also from π and arctangents.
    Angular,
    Other,
}

impl Number {
    pub(super) fn nature(&self) -> Nature {
        if let Self::Real(real) = self { real.nature() } else { Nature::Algebraic }
    }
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
    Sin(Number),
    /// The cosine of this multiple of π.
    CosPi(RBig),
    Atan(Number),
}

impl Drop for Node {
    fn drop(&mut self) {
        meter::release(std::mem::replace(&mut self.operation, Operation::Pi));
    }
}

impl Real {
    fn new(operation: Operation) -> Self {
        let own = match operation {
            Operation::Pi | Operation::Atan(_) => Nature::Angular,
            Operation::Exp(_) | Operation::Log(_) | Operation::Sin(_) => Nature::Other,
            _ => Nature::Algebraic,
        };
        let nature = operation.operands().map(Number::nature).fold(own, Nature::max);
        Self(Rc::new(Node { operation, nature, finest: RefCell::new(None) }))
    }

    pub(super) fn operation(&self) -> &Operation {
        &self.0.operation
    }

    pub(super) fn nature(&self) -> Nature {
        self.0.nature
    }

    /// Tells it from all others that are alive.
    pub(super) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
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

    pub(super) fn sign(&self) -> Result<Ordering> {
        self.known_sign()?.ok_or_else(|| self.unsettled("how these numbers compare"))
    }

    /// `None` if it cannot be told from zero, nor shown to be zero.
    pub(super) fn known_sign(&self) -> Result<Option<Ordering>> {
        let mut is_tried = false;
        self.refine(|interval| match interval.sign() {
            None if self.ties_with(IBig::ZERO, &interval, &mut is_tried)? => {
                Ok(Some(Ordering::Equal))
            }
            sign => Ok(sign),
        })
    }

    pub(super) fn floor(&self) -> Result<IBig> {
        let mut is_tried = false;
        let floor = self.refine(|interval| {
            let floor = &interval.high >> interval.bits;
            let is_settled = floor == &interval.low >> interval.bits
                || self.ties_with(floor.clone(), &interval, &mut is_tried)?;
            Ok(is_settled.then_some(floor))
        })?;
        floor.ok_or_else(|| self.unsettled("which way this number rounds"))
    }

    /// The integer that it is shown to equal.
    pub(super) fn shown_integer(&self) -> Result<Option<IBig>> {
        let Some(interval) = self.enclose(4 * FIRST_BITS)? else { return Ok(None) };
        let whole = &interval.high >> interval.bits;
        let is_inside = &whole << interval.bits >= interval.low;
        Ok((is_inside && self.ties_with(whole.clone(), &interval, &mut false)?).then_some(whole))
    }

    /// Whether it is shown to equal `whole`. That is costly, so it is tried once, when it is likely.
    fn ties_with(&self, whole: IBig, interval: &Interval, is_tried: &mut bool) -> Result<bool> {
        let is_narrow = interval.width().bit_len() + TIE_BITS <= interval.bits;
        if !is_narrow || std::mem::replace(is_tried, true) {
            return Ok(false);
        }
        expansion::is_shown_zero(&Number::Real(self.clone()).sub(&Number::Int(whole))?)
    }

    fn last_bits(&self) -> usize {
        if self.nature() == Nature::Algebraic { LAST_ALGEBRAIC_BITS } else { LAST_BITS }
    }

    fn refine<T>(
        &self,
        mut answer: impl FnMut(Interval) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut bits = FIRST_BITS;
        while bits <= self.last_bits() {
            if let Some(interval) = self.enclose(bits)?
                && let Some(answer) = answer(interval)?
            {
                return Ok(Some(answer));
            }
            bits *= 2;
        }
        Ok(None)
    }

    fn unsettled(&self, question: &str) -> Fault {
        Fault::unknown(format!("intervals of {} bits cannot settle {question}", self.last_bits()))
            .help("this may be a tie that cannot be shown; claim `abs(a - b) < 1e-50` for `a == b`")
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
    pub fn operands(&self) -> impl Iterator<Item = &Number> {
        let operands = match self {
            Self::Pi | Self::CosPi(_) => [None, None],
            Self::Add(a, b) | Self::Sub(a, b) | Self::Mul(a, b) | Self::Div(a, b) => {
                [Some(a), Some(b)]
            }
            Self::Abs(a)
            | Self::Root(a, _)
            | Self::Exp(a)
            | Self::Log(a)
            | Self::Sin(a)
            | Self::Atan(a) => [Some(a), None],
        };
        operands.into_iter().flatten()
    }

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
            Self::Sin(a) => enclose(a, bits)?.map(|a| a.sin()).transpose()?,
            Self::CosPi(times) => {
                let times = Interval::ratio(times.numerator(), times.denominator().as_ibig(), bits);
                Some(Interval::pi(bits)?.mul(&times)?.cos()?)
            }
            Self::Atan(a) => enclose(a, bits)?.map(|a| a.atan()).transpose()?,
        })
    }
}

pub fn enclose(number: &Number, bits: usize) -> Result<Option<Interval>> {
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
    let close = real.refine(|Interval { low, high, bits }| {
        let width = (high - &low).bit_len();
        let is_close = low.bit_len() > width + 40 || bits > width + 1100;
        Ok(is_close.then(|| RBig::from_parts(low, UBig::ONE << bits)))
    })?;
    close.ok_or_else(|| real.unsettled("the size of this number"))
}
