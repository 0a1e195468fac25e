//! `range`, for integers of any size.

use super::{Handle, Slice, Value};
use crate::base::fault::{Result, raise};
use crate::lang::syntax::BinaryOp::{Add, FloorDiv, Mod, Mul, Sub};
use crate::number::Number;

/// All three are integers, and the step is not zero.
pub struct Range {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

impl Range {
    pub fn value(start: &Value, stop: &Value, step: &Value) -> Result<Value> {
        let integer = |bound: &Value| match bound {
            Value::Int(small) => Ok(Value::Int(*small)),
            _ => bound.to_big("a bound of `range`").map(Value::from),
        };
        let range = Self { start: integer(start)?, stop: integer(stop)?, step: integer(step)? };
        if !range.step.truthy()? {
            raise!(Value, "the step of a range must not be zero");
        }
        Ok(Value::Range(Handle::new(range)))
    }

    pub fn count(&self) -> Result<Value> {
        let negated = self.start.binary(Sub, &self.stop)?.binary(FloorDiv, &self.step)?;
        let zero = Value::Int(0);
        if negated.precedes(&zero, false)? { zero.binary(Sub, &negated) } else { Ok(zero) }
    }

    /// The term with this index, whether or not the range goes that far.
    pub fn term(&self, index: &Value) -> Result<Value> {
        self.step.binary(Mul, index)?.binary(Add, &self.start)
    }

    fn holds_index(&self, index: &Value) -> Result<bool> {
        Ok(Value::Int(0).precedes(index, true)? && index.precedes(&self.count()?, false)?)
    }

    pub fn item(&self, index: &Value) -> Result<Value> {
        let mut place = Value::from(index.to_big("an index")?);
        if place.precedes(&Value::Int(0), false)? {
            place = place.binary(Add, &self.count()?)?;
        }
        if !self.holds_index(&place)? {
            raise!(Index, "index {} is outside this range", index.brief());
        }
        self.term(&place)
    }

    pub fn position(&self, item: &Value) -> Result<Option<Value>> {
        if let (Value::Int(item), Value::Int(start), Value::Int(stop), Value::Int(1)) =
            (item, &self.start, &self.stop, &self.step)
        {
            return Ok((start <= item && item < stop)
                .then(|| (i128::from(*item) - i128::from(*start)).into()));
        }
        let Some(Number::Int(_) | Number::Real(_)) = item.plain()?.as_number() else {
            return Ok(None);
        };
        let offset = item.binary(Sub, &self.start)?;
        let index = offset.binary(FloorDiv, &self.step)?;
        let is_term = !offset.binary(Mod, &self.step)?.truthy()?;
        Ok((is_term && self.holds_index(&index)?).then_some(index))
    }

    pub fn slice(&self, slice: Slice) -> Result<Value> {
        let start = self.term(&slice.start.into())?;
        let step = self.step.binary(Mul, &slice.step.into())?;
        Self::value(&start, &self.term(&slice.stop.into())?, &step)
    }

    pub fn reversed(&self) -> Result<Value> {
        let last = self.term(&self.count()?.binary(Sub, &Value::Int(1))?)?;
        let step = Value::Int(0).binary(Sub, &self.step)?;
        Self::value(&last, &self.start.binary(Add, &step)?, &step)
    }

    /// The same for all ranges with the same terms.
    pub fn identity(&self) -> Result<Value> {
        Ok(match self.count()? {
            Value::Int(0) => Value::tuple([]),
            Value::Int(1) => Value::tuple([self.start.clone()]),
            count => Value::tuple([self.start.clone(), self.step.clone(), count]),
        })
    }
}
