//! The operators.

use dashu_base::BitTest;
use dashu_int::IBig;

use super::{Dict, Meaning, Tuple, Value, percent};
use crate::base::fault::{Result, bail, raise};
use crate::base::meter;
use crate::lang::syntax::{BinaryOp, UnaryOp};
use crate::number::{self, Number};

/// The methods for each operator: on the left, on the right, and in place.
const METHODS: [[&str; 3]; 13] = [
    ["__add__", "__radd__", "__iadd__"],
    ["__sub__", "__rsub__", "__isub__"],
    ["__mul__", "__rmul__", "__imul__"],
    ["__truediv__", "__rtruediv__", "__itruediv__"],
    ["__floordiv__", "__rfloordiv__", "__ifloordiv__"],
    ["__mod__", "__rmod__", "__imod__"],
    ["__pow__", "__rpow__", "__ipow__"],
    ["__and__", "__rand__", "__iand__"],
    ["__or__", "__ror__", "__ior__"],
    ["__xor__", "__rxor__", "__ixor__"],
    ["__lshift__", "__rlshift__", "__ilshift__"],
    ["__rshift__", "__rrshift__", "__irshift__"],
    ["__matmul__", "__rmatmul__", "__imatmul__"],
];

/// The result, if it is a machine word too.
#[inline(always)]
pub fn small_binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    let rounds_up = |rest: i64| rest != 0 && (rest < 0) != (b < 0);
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => (a.checked_rem(b)? == 0).then(|| a / b),
        BinaryOp::FloorDiv if b == 2 => Some(a >> 1),
        BinaryOp::Mod if b > 0 && b & (b - 1) == 0 => Some(a & (b - 1)),
        BinaryOp::FloorDiv => Some(a.checked_div(b)? - i64::from(rounds_up(a % b))),
        BinaryOp::Mod => a.checked_rem(b).map(|rest| if rounds_up(rest) { rest + b } else { rest }),
        BinaryOp::Pow => a.checked_pow(u32::try_from(b).ok()?),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
        BinaryOp::ShiftLeft => ((0..64).contains(&b) && (a << b) >> b == a).then(|| a << b),
        BinaryOp::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
        BinaryOp::MatMul => None,
    }
}

impl Value {
    pub fn unary(&self, op: UnaryOp) -> Result<Self> {
        if let Some(result) =
            self.special(["__neg__", "__pos__", "__invert__"][op as usize], &[])?
        {
            return Ok(result);
        }
        Ok(match (op, self) {
            (UnaryOp::Minus, Self::Int(small)) => (-i128::from(*small)).into(),
            (UnaryOp::Minus, Self::Infinity(sign)) => Self::Infinity(-sign),
            (UnaryOp::Minus, Self::Object(object)) if let Some(own) = object.negated()? => own,
            (UnaryOp::Minus, _) => self.to_number("what follows `-`")?.neg()?.into(),
            (UnaryOp::Plus, Self::Infinity(_)) => self.clone(),
            (UnaryOp::Plus, _) => self.to_number("what follows `+`")?.into(),
            (UnaryOp::Invert, Self::Int(small)) => Self::Int(!small),
            (UnaryOp::Invert, _) => {
                Self::Int(-1).binary(BinaryOp::Sub, &self.to_big("what follows `~`")?.into())?
            }
        })
    }

    #[inline(always)]
    pub fn binary(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        if let (Self::Int(a), Self::Int(b)) = (self, other)
            && let Some(result) = small_binary(op, *a, *b)
        {
            return Ok(Self::Int(result));
        }
        self.boxed_binary(op, other)
    }

    pub fn boxed_binary(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        let [left, right, _] = METHODS[op as usize];
        if (self.class().is_some() || other.class().is_some())
            && let Some(result) = self.either_special([left, right], other)?
        {
            return Ok(result);
        }
        self.own_binary(op, other)
    }

    /// What the built-in types would give, whatever their classes do.
    pub fn own_binary(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        use BinaryOp::{Add, And, Mod, Mul, Or, Sub, Xor};
        match (op, self, other) {
            (Add, Self::Tuple(a), Self::Tuple(b)) => {
                meter::allocate(a.len() + b.len(), size_of::<Self>())?;
                Ok(Self::Tuple(Tuple::joined(a, b)))
            }
            (Add, Self::List(a), Self::List(b)) => Ok(Self::list(join(&a.read(), &b.read())?)),
            (Add, Self::Str(a), Self::Str(b)) => {
                meter::allocate(a.len() + b.len(), 1).map(|()| Self::Str(a.joined(b)))
            }
            (_, Self::Number(a), Self::Number(b)) => on_numbers(op, a, b),
            (_, Self::Number(a), Self::Int(b)) => on_numbers(op, a, &(*b).into()),
            (_, Self::Int(a), Self::Number(b)) => on_numbers(op, &(*a).into(), b),
            (_, Self::Truth(_), _) | (_, _, Self::Truth(_)) => {
                self.plain()?.binary(op, &other.plain()?)
            }
            (And | Or | Xor, ..) if let (Some(a), Some(b)) = (self.as_bool(), other.as_bool()) => {
                Ok(Self::from(small_binary(op, a.into(), b.into()) == Some(1)))
            }
            (_, _, Self::Int(_)) if let Some(a) = self.as_bool() => {
                Self::Int(a.into()).binary(op, other)
            }
            (_, Self::Int(_), _) if let Some(b) = other.as_bool() => {
                self.binary(op, &Self::Int(b.into()))
            }
            (And | Or | Xor | Sub, Self::Set(a), Self::Set(b) | Self::FrozenSet(b)) => {
                Ok(Self::Set(Dict::new(a.read().combine(op, &b.read())?)))
            }
            (And | Or | Xor | Sub, Self::FrozenSet(a), Self::Set(b) | Self::FrozenSet(b)) => {
                Ok(Self::FrozenSet(Dict::new(a.read().combine(op, &b.read())?)))
            }
            (Or, Self::Dict(a), Self::Dict(b)) => {
                Ok(Self::Dict(Dict::new(a.read().combine(op, &b.read())?)))
            }
            (Mod, Self::Str(template), _) => percent::format(template, other).map(Self::from),
            (_, Self::Object(a), _) if let Some(result) = a.binary(op, other, false)? => Ok(result),
            (_, _, Self::Object(b)) if let Some(result) = b.binary(op, self, true)? => Ok(result),
            (Mul, Self::Tuple(_) | Self::List(_) | Self::Str(_), times) => self.repeat(times),
            (Mul, times, Self::Tuple(_) | Self::List(_) | Self::Str(_)) => other.repeat(times),
            (Add, ..) if self.acts_as_list() && other.acts_as_list() => {
                Ok(Self::list(join(&self.to_vec()?, &other.to_vec()?)?))
            }
            // A union of types is a tuple of them, which `isinstance` takes too.
            (Or, ..) if self.is_type() && other.is_type() => {
                Ok(Self::pair(self.clone(), other.clone()))
            }
            _ if let Some([a, b]) = self.bases(other) => a.own_binary(op, b),
            _ => match (self.as_number(), other.as_number()) {
                (Some(a), Some(b)) => on_numbers(op, &a, &b),
                _ if self.is_numeric() && other.is_numeric() => with_infinity(op, self, other),
                _ => raise!(
                    Type,
                    "`{}` cannot join {} and {}",
                    op.symbol(),
                    self.kind(),
                    other.kind()
                ),
            },
        }
    }

    fn is_type(&self) -> bool {
        match self {
            Self::Tuple(types) => {
                types.len() == 2 && !matches!(types[1], Self::Tuple(_)) && types[1].is_type()
            }
            _ => matches!(self, Self::Class(_) | Self::None) || self.meaning().is_type(),
        }
    }

    /// Grows a list or a string in place, if nothing else holds it.
    #[inline]
    pub fn try_extend(&mut self, more: &Self) -> Result<bool> {
        match (self, more) {
            (Self::List(list), Self::List(more))
                if list.is_only() && list.is_plain() && more.is_plain() =>
            {
                let (true, more) = (list.guard.is_current() && !list.is(more), more.read()) else {
                    return Ok(false);
                };
                meter::allocate(more.len(), size_of::<Self>())?;
                list.write()?.extend_from_slice(&more);
                Ok(true)
            }
            (Self::Str(text), Self::Str(more)) => {
                meter::allocate(more.len(), 2)?;
                Ok(text.try_push(more))
            }
            _ => Ok(false),
        }
    }

    /// One step of a sum or a product.
    #[inline(always)]
    pub fn absorb(&mut self, op: BinaryOp, term: Self) -> Result<()> {
        let total = self.binary(op, &term)?;
        self.put(total);
        term.discard();
        Ok(())
    }

    /// `+=` and its kin, which change a list, set or dict in place.
    pub fn update(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        let [left, _, in_place] = METHODS[op as usize];
        if let Some(class) = self.class() {
            let result = self.special(in_place, std::slice::from_ref(other))?;
            if let Some(result) =
                result.filter(|result| result.meaning() != Meaning::NotImplemented)
            {
                return Ok(result);
            }
            if class.find(left).is_some() && !matches!(self, Self::List(_) | Self::Set(_)) {
                return self.binary(op, other);
            }
        }
        self.own_update(op, other)
    }

    pub fn own_update(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        match (op, self, other) {
            (BinaryOp::Add, Self::List(list), _) => {
                let more = other.to_vec()?;
                list.write()?.extend(more);
            }
            (BinaryOp::Or, Self::Set(a), Self::Set(b) | Self::FrozenSet(b))
            | (BinaryOp::Or, Self::Dict(a), Self::Dict(b)) => a.absorb(b)?,
            (BinaryOp::Or, Self::Dict(dict), _) => other.to_vec()?.iter().try_for_each(|pair| {
                let [key, value] = pair.unpack("an entry of a dict")?;
                dict.insert(key, value)
            })?,
            (BinaryOp::Sub, Self::Set(a), Self::Set(b) | Self::FrozenSet(b)) => {
                let members = Vec::from_iter(b.read().keys().cloned());
                meter::spend(3 * members.len())?;
                a.write()?;
                members.iter().try_for_each(|member| a.remove(member).map(drop))?;
            }
            (_, Self::Object(object), _) if object.update(op, other)? => {}
            (_, Self::List(_) | Self::Set(_), _) => match (self, self.own_binary(op, other)?) {
                (Self::List(list), Self::List(new)) => {
                    *list.write()? = std::mem::take(&mut *new.write()?)
                }
                (Self::Set(set), Self::Set(new)) => {
                    set.replace(std::mem::take(&mut *new.write()?))?
                }
                (_, result) => return Ok(result),
            },
            _ => return self.binary(op, other),
        }
        Ok(self.clone())
    }

    fn repeat(&self, times: &Self) -> Result<Self> {
        let times = times.to_int("the number of repeats")?.max(0) as usize;
        if let Self::Str(text) = self {
            meter::allocate(text.len(), times)?;
            return Ok(text.repeat(times).into());
        }
        let once = self.to_vec()?;
        let count = once.len().saturating_mul(times);
        meter::allocate(count, size_of::<Self>())?;
        let mut items = Vec::with_capacity(count);
        items.extend(once.iter().cycle().take(count).map(Self::clone));
        Ok(if let Self::List(_) = self { Self::list(items) } else { Self::tuple_of(items) })
    }
}

fn join(left: &[Value], right: &[Value]) -> Result<Vec<Value>> {
    meter::allocate(left.len() + right.len(), size_of::<Value>())?;
    Ok(left.iter().chain(right).map(Value::clone).collect())
}

fn on_numbers(op: BinaryOp, a: &Number, b: &Number) -> Result<Value> {
    let result = match (op, a, b) {
        (BinaryOp::Add, ..) => a.add(b)?,
        (BinaryOp::Sub, ..) => a.sub(b)?,
        (BinaryOp::Mul, ..) => a.mul(b)?,
        (BinaryOp::Div, ..) => a.div(b)?,
        (BinaryOp::FloorDiv, ..) => a.floor_div(b)?,
        (BinaryOp::Mod, ..) => a.modulo(b)?,
        (BinaryOp::Pow, ..) => a.pow(b)?,
        (_, Number::Int(a), Number::Int(b)) => Number::Int(on_bits(op, a, b)?),
        _ => raise!(Type, "`{}` needs two integers", op.symbol()),
    };
    Ok(result.into())
}

fn on_bits(op: BinaryOp, a: &IBig, b: &IBig) -> Result<IBig> {
    number::pay_for_sum(a.bit_len().max(b.bit_len()))?;
    let places = usize::try_from(b).unwrap_or(usize::MAX);
    Ok(match op {
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ if *b < IBig::ZERO => raise!(Value, "a shift must not be negative"),
        BinaryOp::ShiftRight => a >> places.min(a.bit_len() + 1),
        _ if a.is_zero() => IBig::ZERO,
        _ => number::pay_for_sum(a.bit_len().saturating_add(places)).map(|()| a << places)?,
    })
}

/// Both are numbers, and one is infinite.
fn with_infinity(op: BinaryOp, a: &Value, b: &Value) -> Result<Value> {
    let sign = |value: &Value| {
        value.numeric_order(&Value::Int(0)).map(|order| order.map_or(0, |o| o as i64))
    };
    let infinite = |value: &Value| if let Value::Infinity(sign) = value { *sign } else { 0 };
    let result = match op {
        BinaryOp::Add => (infinite(a) + infinite(b)).signum(),
        BinaryOp::Sub => (infinite(a) - infinite(b)).signum(),
        BinaryOp::Div if infinite(a) == 0 => return Ok(Value::Int(0)),
        BinaryOp::Div if sign(b)? == 0 => raise!(ZeroDivision, "division by zero"),
        BinaryOp::Div if infinite(b) != 0 => 0,
        BinaryOp::Mul | BinaryOp::Div => sign(a)? * sign(b)?,
        BinaryOp::Pow if infinite(a) > 0 && sign(b)? > 0 => 1,
        _ => 0,
    };
    if result == 0 {
        bail!("`{} {} {}` has no value here", a.brief(), op.symbol(), b.brief());
    }
    Ok(Value::Infinity(result))
}
